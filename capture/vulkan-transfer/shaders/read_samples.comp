#version 450
#extension GL_EXT_samplerless_texture_functions : require
// Copies every sample of one layer into a buffer, as 32 bits a component.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) writeonly buffer Samples { uint words[]; };
layout(binding = 1) uniform TEXTURE source;
layout(push_constant) uniform Shape { uint width, height, samples, components; };

void main() {
    uvec2 texel = gl_GlobalInvocationID.xy;
    if (texel.x >= width || texel.y >= height) return;
    for (uint index = 0; index < samples; index++) {
        uvec4 bits = TO_BITS(texelFetch(source, ivec2(texel), int(index)));
        for (uint component = 0; component < components; component++) {
            words[((texel.y * width + texel.x) * samples + index) * components + component] = bits[component];
        }
    }
}
