layout(input_attachment_index = 0, binding = 0) uniform subpassInput earlier;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    colour = subpassLoad(earlier).gbra * vec4(uv, 1, 1);
}
