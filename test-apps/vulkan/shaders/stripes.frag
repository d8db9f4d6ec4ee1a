layout(binding = 1) readonly buffer Stripes { uint stripes[8]; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    colour = unpackUnorm4x8(stripes[min(int(uv.x * 8.0), 7)]);
}
