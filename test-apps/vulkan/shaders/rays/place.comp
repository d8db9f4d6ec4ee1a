// Gives an instance its bottom level, whose address comes inverted so that it lies nowhere in the program's data.
struct Instance { float transform[12]; uint fields[2]; uvec2 reference; };
layout(binding = 2) buffer Instances { Instance instances[]; };
layout(push_constant) uniform Placing { uvec2 inverted; uint index; };
void main() {
    instances[index].reference = ~inverted;
}
