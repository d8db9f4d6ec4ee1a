AT(0) in vec2 uv;
AT(0) out vec4 colour;

void main() {
    vec2 at = uv;
#ifdef VULKAN
    // Vulkan shows the first row at the top.
    at.y = 1.0 - at.y;
#endif
    vec3 light = SAMPLE(first, at).rgb + 0.8 * SAMPLE(second, at).rgb;
    light *= 1.0 - 0.9 * dot(at - 0.5, at - 0.5);
    colour = vec4(pow(1.0 - exp(-1.3 * light), vec3(1.0 / 1.9)), 1.0);
}
