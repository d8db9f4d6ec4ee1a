layout(constant_id = 7) const float BLUE = 0.7;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    colour = vec4(uv, BLUE, 1);
}
