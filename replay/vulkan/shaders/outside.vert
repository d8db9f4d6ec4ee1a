#version 450

void main() {
    gl_Position = vec4(gl_VertexIndex + 2, gl_VertexIndex & 1, 0, 1);
}
