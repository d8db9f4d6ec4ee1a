layout(buffer_reference) readonly buffer Tints { vec4 tints[]; };
layout(buffer_reference) readonly buffer Table { Tints far; };
layout(push_constant) uniform Root { Table table; uint index; };
layout(location = 0) out vec4 colour;
void main() {
    colour = table.far.tints[index];
}
