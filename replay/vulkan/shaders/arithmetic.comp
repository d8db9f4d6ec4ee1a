#version 450
#extension GL_GOOGLE_include_directive : require
#include "arithmetic.glsl"

layout(local_size_x = 64) in;
layout(binding = 1) writeonly buffer Results { float results[]; };

void main() {
    results[gl_GlobalInvocationID.x] = dot(churn(vec4(1, 2, 3, 4) / float(gl_GlobalInvocationID.x + 9)), vec4(1));
}
