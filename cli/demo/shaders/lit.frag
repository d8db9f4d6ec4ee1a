AT(0) in vec3 place;
AT(1) in vec3 normal;
AT(2) in vec4 material;
AT(0) out vec4 colour;

float sunlit(vec3 spot) {
    vec3 mapped = from_sun(spot);
    float lit = 0.0;
    for (int tap = 0; tap < 4; tap++) {
        vec2 shift = (vec2(float(tap % 2), float(tap / 2)) - 0.5) / 400.0;
        lit += 1.0 - smoothstep(0.0, 0.02, SAMPLE(first, mapped.xy * 0.5 + 0.5 + shift).x - (1.0 - mapped.z));
    }
    return max(abs(mapped.x), abs(mapped.y)) < 1.0 ? lit / 4.0 : 1.0;
}

void main() {
    vec3 facing = normalize(normal);
    vec3 view = normalize(place - eye());
    vec3 bounce = reflect(view, facing);
    vec3 sun = SUNLIGHT * sunlit(place + 0.08 * facing);
    vec3 ambient = mix(vec3(0.16, 0.09, 0.06), vec3(0.16, 0.2, 0.36), facing.y * 0.5 + 0.5);
    vec3 matte = sun * max(dot(facing, normalize(SUN)), 0.0) + ambient;
    vec3 mirrored = mix(vec3(0.2, 0.11, 0.06), clear_sky(bounce), smoothstep(-0.15, 0.05, bounce.y));
    float glint = 6.0 * material.a * pow(max(dot(bounce, normalize(SUN)), 0.0), 60.0);
    vec3 surface = material.rgb * mix(matte, 1.5 * mirrored, material.a) + sun * glint;
    float haze = 1.0 - exp(-pow(distance(place, eye()) / 75.0, 2.0));
    colour = vec4(mix(surface, 0.55 * clear_sky(view), haze), 1.0);
}
