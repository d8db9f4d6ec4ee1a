layout(location = 0) out vec2 uv;
void main() {
    int place = (VERTEX / 3 + constants.y * 37) % (128 * 128);
    uv = (vec2(place % 128, place / 128) + vec2(VERTEX % 3 == 1, VERTEX % 3 == 2) * 0.9) / 128.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
