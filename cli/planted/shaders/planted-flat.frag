layout(location = 0) out vec4 colour;
void main() {
    colour = vec4(fract(SEED * 0.37), 0.6, fract(SEED * 0.23), 0.1);
}
