#version 450
#extension GL_GOOGLE_include_directive : require
#include "arithmetic.glsl"

layout(location = 0) out vec4 colour;

void main() {
    // A tiler may drop what an opaque triangle covers, unless it can discard.
    if (gl_FragCoord.x < 0.0) discard;
    colour = churn(gl_FragCoord * 0.001);
}
