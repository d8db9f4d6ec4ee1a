layout(buffer_reference) readonly buffer Node;
layout(buffer_reference) readonly buffer Node { vec4 tint; Node next; };
layout(push_constant) uniform Root { Node first; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    colour = uv.x < 0.5 ? first.tint : first.next.tint;
}
