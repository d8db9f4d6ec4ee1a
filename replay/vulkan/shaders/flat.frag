#version 450

layout(location = 0) out vec4 colour;

void main() {
    // A tiler may drop what an opaque triangle covers, unless it can discard.
    if (gl_FragCoord.x < 0.0) discard;
    colour = vec4(0.2, 0.4, 0.6, 0.5);
}
