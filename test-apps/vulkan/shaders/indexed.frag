layout(binding = 0) uniform sampler2D pictures[];
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    colour = textureLod(pictures[nonuniformEXT(min(int(uv.x * 2.0), 1) * 5 + 1)], uv, 0.0);
}
