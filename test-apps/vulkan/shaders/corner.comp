layout(local_size_x = 1) in;
layout(buffer_reference, buffer_reference_align = 8) buffer Corners { vec2 corners[]; };
layout(push_constant) uniform Move { Corners target; vec2 step; };
void main() {
    target.corners[gl_GlobalInvocationID.x] += step;
}
