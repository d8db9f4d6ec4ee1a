#version 450

layout(binding = 0) uniform sampler2D source;
layout(location = 0) out vec4 colour;

void main() {
    // A tiler may drop what an opaque triangle covers, unless it can discard.
    if (gl_FragCoord.x < 0.0) discard;
    colour = vec4(0);
    for (int tap = 0; tap < 8; tap++) colour += textureLod(source, (gl_FragCoord.xy + float(tap) * 0.7) / 512.0, 0.0) / 8.0;
}
