// Copies records of words, each with one key changed: a structure's address, or a shader group's handle.
// Everything is given as constants, so that the program's descriptors and push constants stay as they are.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
layout(local_size_x = 64) in;
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint at[]; };

layout(constant_id = 0) const uint SOURCE_LOW = 0;
layout(constant_id = 1) const uint SOURCE_HIGH = 0;
layout(constant_id = 2) const uint TARGET_LOW = 0;
layout(constant_id = 3) const uint TARGET_HIGH = 0;
// Each is a key and then what it becomes. They are sorted by their first word, then their second, and so on.
layout(constant_id = 4) const uint PAIRS_LOW = 0;
layout(constant_id = 5) const uint PAIRS_HIGH = 0;
layout(constant_id = 6) const uint PAIR_COUNT = 0;

#define SOURCE uvec2(SOURCE_LOW, SOURCE_HIGH)
#define TARGET uvec2(TARGET_LOW, TARGET_HIGH)
#define STEP (gl_NumWorkGroups.x * gl_WorkGroupSize.x)

uvec2 plus(uvec2 address, uint bytes) {
    uint low = address.x + bytes;
    return uvec2(low, address.y + uint(low < bytes));
}

void translate(uvec2 from, uvec2 to, uint words, uint key, uint key_words) {
    Words source = Words(from), target = Words(to), pairs = Words(uvec2(PAIRS_LOW, PAIRS_HIGH));
    for (uint word = 0; word < words; word++) target.at[word] = source.at[word];
    uint low = 0, high = key + key_words <= words ? PAIR_COUNT : 0;
    while (low < high) {
        uint middle = (low + high) / 2, pair = middle * 2 * key_words, word = 0;
        while (word + 1 < key_words && pairs.at[pair + word] == source.at[key + word]) word++;
        if (pairs.at[pair + word] < source.at[key + word]) {
            low = middle + 1;
        } else if (pairs.at[pair + word] > source.at[key + word]) {
            high = middle;
        } else {
            for (word = 0; word < key_words; word++) target.at[key + word] = pairs.at[pair + key_words + word];
            high = low;
        }
    }
}
