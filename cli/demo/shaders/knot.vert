AT(0) out vec3 place;
AT(1) out vec3 normal;
AT(2) out vec4 material;

vec3 path(float along) {
    float radius = 1.5 + 0.65 * cos(3.0 * along);
    return vec3(radius * cos(2.0 * along + time), radius * sin(2.0 * along + time) + 3.0, 0.9 * sin(3.0 * along));
}

void main() {
    vec2 angles = on_grid(VERTEX, 192, 16) * TURN;
    vec3 centre = path(angles.x);
    vec3 ahead = path(angles.x + 0.05) - centre;
    vec3 side = normalize(cross(ahead, centre - vec3(0.0, 3.0, 0.0)));
    normal = side * cos(angles.y) + normalize(cross(side, ahead)) * sin(angles.y);
    place = centre + 0.36 * normal;
    material = vec4(0.95, 0.62, 0.25, 0.9);
    gl_Position = project(place);
}
