SPIN_CONSTANTS
layout(location = 0) out vec2 uv;
void main() {
    uv = corners[gl_VertexIndex] * 0.5 + 0.5;
    gl_Position = vec4(corners[gl_VertexIndex], depth, 1);
}
