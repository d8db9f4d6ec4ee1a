AT(0) out vec3 place;
AT(1) out vec3 normal;
AT(2) out vec4 material;

void main() {
    vec2 angles = on_grid(VERTEX, 24, 12) * vec2(TURN, TURN / 2.0);
    float around = float(INSTANCE) * TURN / 12.0 + 0.3;
    float radius = 0.35 + 0.35 * chance(INSTANCE, 7);
    normal = vec3(sin(angles.y) * cos(angles.x), cos(angles.y), sin(angles.y) * sin(angles.x));
    place = vec3(4.8 * cos(around), radius, 4.8 * sin(around)) + radius * normal;
    material = vec4(0.5 + 0.4 * cos(vec3(around) + vec3(0.0, 2.0, 4.0)), 0.25);
    gl_Position = project(place);
}
