#version 450
// Copies the shader binding tables of a VkTraceRaysIndirectCommand2KHR, with the replay's handles. The target gets a
// command that names the copies, and then each of them at the next multiple of 256 bytes. Groups go by table in y.
#extension GL_GOOGLE_include_directive : require
#include "translate.glsl"
// In units of 256 bytes.
layout(constant_id = 7) const uint ROOM = 0;

const uint WIDTH = 22, COMMAND_WORDS = 25;

// Where the table's address lies in the command. Its size follows, and but for the first table, its stride.
uint place(uint table) {
    return table == 0 ? 0 : 6 * table - 2;
}

uint bytes(uint table) {
    Words command = Words(SOURCE);
    return (command.at[place(table)] | command.at[place(table) + 1]) == 0 ? 0 : command.at[place(table) + 2];
}

uint start(uint table) {
    uint units = 1;
    for (uint before = 0; before < table; before++) units += bytes(before) / 256 + uint(bytes(before) % 256 != 0);
    return units;
}

void main() {
    Words command = Words(SOURCE), changed = Words(TARGET);
    bool fits = start(4) <= ROOM;
    if (gl_GlobalInvocationID.xy == uvec2(0)) {
        for (uint word = 0; word < COMMAND_WORDS; word++) changed.at[word] = command.at[word];
        for (uint table = 0; table < 4; table++) {
            uvec2 address = bytes(table) == 0 ? uvec2(0) : plus(TARGET, 256 * start(table));
            changed.at[place(table)] = address.x;
            changed.at[place(table) + 1] = address.y;
        }
        if (!fits) changed.at[WIDTH] = 0;
    }
    uint table = gl_WorkGroupID.y, size = fits ? bytes(table) : 0;
    uint stride = table == 0 || command.at[place(table) + 4] == 0 ? size : command.at[place(table) + 4];
    uint records = size == 0 ? 0 : (size - 1) / stride + 1;
    uvec2 from = uvec2(command.at[place(table)], command.at[place(table) + 1]), to = plus(TARGET, 256 * start(table));
    for (uint record = gl_GlobalInvocationID.x; record < records; record += STEP) {
        uint offset = record * stride;
        translate(plus(from, offset), plus(to, offset), min(stride, size - offset) / 4, 0, 8);
    }
}
