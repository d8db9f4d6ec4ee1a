AT(0) out vec2 corner;
AT(1) out vec3 glow;

void main() {
    int ember = VERTEX / 6;
    float age = fract(chance(ember, 1) + time * 0.1);
    float around = chance(ember, 2) * TURN + age * 5.0;
    float radius = 2.2 + 2.5 * age * chance(ember, 3) + chance(ember, 4);
    float size = 0.02 + 0.13 * pow(chance(ember, 5), 8.0);
    corner = on_grid(VERTEX % 6, 1, 1) * 2.0 - 1.0;
    glow = mix(vec3(0.3, 1.6, 2.6), vec3(2.6, 0.7, 0.2), age) * (1.0 - age);
    vec3 centre = vec3(radius * cos(around), 0.2 + 6.0 * age * age, radius * sin(around));
    gl_Position = from_camera(centre + camera() * vec3(corner * size, 0.0));
}
