AT(0) out vec2 uv;

// One triangle over the whole target, behind everything else.
void main() {
    uv = vec2(float(VERTEX & 1), float(VERTEX >> 1)) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.99999, 1.0);
}
