#extension GL_EXT_samplerless_texture_functions : enable
layout(binding = 0) uniform texture2D heap[];
layout(push_constant) uniform Place { uint index; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    colour = texelFetch(heap[index], ivec2(uv * 16.0), 0);
}
