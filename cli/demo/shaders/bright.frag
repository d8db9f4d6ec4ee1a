AT(0) in vec2 uv;
AT(0) out vec4 colour;

void main() {
    colour = max(SAMPLE(first, uv) - 0.9, vec4(0.0));
}
