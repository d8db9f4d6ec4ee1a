layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1) buffer Ages { uint ages[]; };
layout(binding = 3, rgba8) uniform image2D picture;
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    uint age = ages[at.y * 16 + at.x] += uint(at.x + 1);
    imageStore(picture, at, vec4(imageLoad(picture, at).gb, float(age * 3 % 256) / 255.0, 1));
}
