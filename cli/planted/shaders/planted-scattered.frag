layout(binding = 0) uniform sampler2D texels;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    vec4 sum = vec4(uv, fract(SEED * 0.1), 1.0);
    // Each read decides where the next one goes.
    for (int i = 0; i < ROUNDS; i++) {
        sum = textureLod(texels, sum.xy + uv, 0.0);
    }
    colour = vec4(sum.rgb * 0.04 + vec3(uv, fract(SEED * 0.37)) * 0.96, 1.0);
}
