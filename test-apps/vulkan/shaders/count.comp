layout(local_size_x = 1) in;
layout(binding = 1) buffer Stripes { uint stripes[8]; };
layout(binding = 2) uniform Step { uint step; };
void main() {
    uint index = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    uint mixed = step + index;
    for (int turn = 0; turn < 1000; turn++) mixed = (mixed ^ mixed >> 13) * 0x9e3779b1u;
    if (index < 8) stripes[index] = stripes[index] * 5 + mixed;
}
