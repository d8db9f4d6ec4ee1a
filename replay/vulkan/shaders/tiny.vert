#version 450
// Each triangle covers the centre of one pixel of a 512×512 target.

void main() {
    int triangle = gl_VertexIndex / 3, corner = gl_VertexIndex % 3;
    vec2 pixel = vec2(triangle % 256, triangle / 256) * 2.0 + vec2(corner & 1, corner >> 1) * 1.4;
    gl_Position = vec4(pixel / 256.0 - 1.0, 0, 1);
}
