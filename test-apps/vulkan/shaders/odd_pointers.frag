#extension GL_EXT_buffer_reference_uvec2 : enable
layout(buffer_reference, buffer_reference_align = 4) readonly buffer Words { uint words[]; };
layout(push_constant) uniform Root { uint low; uint between; uint high; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    Words root = Words(uvec2(low, high));
    uvec2 places[3] = {
        uvec2(root.words[1], root.words[2]),
        uvec2(root.words[6], root.words[4]),
        ~uvec2(root.words[8], root.words[9]),
    };
    int band = int(uv.x * 4.0);
    bool is_untouched = root.words[10] == ~root.words[12] && root.words[11] == ~root.words[13];
    colour = band < 3 ? unpackUnorm4x8(Words(places[band]).words[0]) : vec4(0, is_untouched, 0, 1);
}
