AT(0) in vec2 corner;
AT(1) in vec3 glow;
AT(0) out vec4 colour;

void main() {
    float near = max(1.0 - length(corner), 0.0);
    colour = vec4(glow * near * near, 0.0);
}
