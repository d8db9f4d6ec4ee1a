#version 450
// Copies a top level's instances into a plain array, with the replay's addresses of their bottom levels.
#extension GL_GOOGLE_include_directive : require
#include "translate.glsl"
layout(constant_id = 7) const uint COUNT = 0;
layout(constant_id = 8) const uint HAS_POINTERS = 0;

void main() {
    for (uint index = gl_GlobalInvocationID.x; index < COUNT; index += STEP) {
        uvec2 instance = plus(SOURCE, 64 * index);
        if (HAS_POINTERS != 0) instance = uvec2(Words(SOURCE).at[2 * index], Words(SOURCE).at[2 * index + 1]);
        translate(instance, plus(TARGET, 64 * index), 16, 14, 2);
    }
}
