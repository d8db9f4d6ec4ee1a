AT(0) in vec2 uv;
AT(0) out vec4 colour;

// Marches through a layer of cloud, from below.
void main() {
    vec3 ray = normalize(camera() * vec3((uv * 2.0 - 1.0) * vec2(ASPECT, 1.0), ZOOM));
    vec3 behind = clear_sky(ray) + SUNLIGHT * 8.0 * smoothstep(0.9990, 0.9994, dot(ray, normalize(SUN)));
    vec3 cloud = vec3(0.0);
    float clear = 1.0;
    for (int layer = 0; layer < 12; layer++) {
        float rise = float(layer) / 12.0;
        vec2 at = 1.8 * ray.xz * (1.0 + 0.35 * rise) / (abs(ray.y) + 0.12) + time * 0.05;
        float density = 0.5 * smoothstep(0.48, 0.75, rough_noise(at, 4) - 0.3 * (rise - 0.4) * (rise - 0.4));
        cloud += clear * density * mix(SUNLIGHT * 0.45, vec3(0.2, 0.14, 0.24), sqrt(rise));
        clear *= 1.0 - density;
    }
    colour = vec4(mix(behind, behind * clear + cloud, smoothstep(0.0, 0.15, ray.y)), 1.0);
}
