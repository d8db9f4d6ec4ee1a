#version 450
#extension GL_GOOGLE_include_directive : require
#include "arithmetic.glsl"

void main() {
    gl_Position = vec4(min(churn(vec4(1, 2, 3, 4) / float(gl_VertexIndex + 9)).xyz, -2.0), 1.0);
}
