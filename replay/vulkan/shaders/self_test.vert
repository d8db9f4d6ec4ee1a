#version 450
// The first triangle covers the target, and all others have no area.

layout(push_constant) uniform Cost { int vertex_steps, fragment_steps; };

void main() {
    float sum = float(gl_VertexIndex);
    for (int step = 0; step < vertex_steps; step++) sum = fract(sum * 1.37 + 0.11);
    gl_Position = vec4(gl_VertexIndex == 1 ? 3.0 : -1.0, gl_VertexIndex == 2 ? 3.0 : -1.0, fract(sum), 1.0);
}
