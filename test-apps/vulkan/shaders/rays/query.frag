layout(binding = 0) uniform accelerationStructureEXT world;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    QUERY(colour, world, uv)
}
