#version 450
// Writes one sample of each texel from a buffer. Stencil takes a draw for each bit, as not every device can export it.

layout(binding = 0) readonly buffer Samples { uint words[]; };
layout(push_constant) uniform Shape { uint width, height, samples, components, index, bit; };
#ifdef COLOUR
layout(location = 0) out COLOUR colour;
#endif

void main() {
    uvec2 texel = uvec2(gl_FragCoord.xy);
    uint at = ((texel.y * width + texel.x) * samples + index) * components;
    gl_SampleMask[0] = 1 << index;
#if defined(COLOUR)
    colour = FROM_BITS(uvec4(words[at], words[at + 1], words[at + 2], words[at + 3]));
#elif defined(DEPTH)
    gl_FragDepth = uintBitsToFloat(words[at]);
#else
    if ((words[at] & bit) == 0) discard;
#endif
}
