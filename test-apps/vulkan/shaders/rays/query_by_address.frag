layout(push_constant) uniform Root { uvec2 world; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    QUERY(colour, accelerationStructureEXT(world), uv)
}
