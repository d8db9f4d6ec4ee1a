#version 450

layout(push_constant) uniform Cost { int vertex_steps, fragment_steps; };
layout(location = 0) out vec4 colour;

void main() {
    float sum = gl_FragCoord.x * 0.01 + gl_FragCoord.y;
    for (int step = 0; step < fragment_steps; step++) sum = fract(sum * 1.37 + 0.11);
    colour = vec4(vec3(sum), 0.5);
}
