struct Light { vec3 colour; float reach; };
layout(binding = 2) uniform Material { vec4 tint; mat2 turn; Light lights[2]; };
layout(push_constant) uniform Constants { vec4 paint; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    if (paint.a < 0.0) discard;
    colour = tint.x + turn[1].y + lights[1].reach > 0.0 ? paint : vec4(uv, 0, 0);
}
