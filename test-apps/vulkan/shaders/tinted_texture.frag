layout(binding = 0) uniform sampler2D picture;
layout(binding = 2) uniform Tint { vec4 tint; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    colour = mix(texture(picture, uv * 1.25), tint, 0.25);
}
