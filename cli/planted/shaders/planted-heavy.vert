layout(location = 0) out vec2 uv;
void main() {
    uv = vec2(0.0);
    // To the right of the screen, so that nothing is rasterised.
    gl_Position = vec4(churn(vec2(float(VERTEX) * 0.001, SEED * 0.1)) + vec2(2.0, 0.0), 0.0, 1.0);
}
