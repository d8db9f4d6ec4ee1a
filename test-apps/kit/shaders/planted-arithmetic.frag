layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    colour = vec4(churn(uv) * 0.2 + uv * 0.8, fract(SEED * 0.23), 1.0);
}
