layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    colour = vec4(churn(uv) * 0.04 + uv * 0.96, fract(SEED * 0.23), 1.0);
}
