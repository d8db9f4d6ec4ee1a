layout(binding = 0) uniform texture2D pictures[];
layout(set = 1, binding = 0) uniform sampler filtering;
layout(push_constant) uniform Choice { uint slot; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    colour = texture(sampler2D(pictures[slot], filtering), uv) + vec4(0.125);
}
