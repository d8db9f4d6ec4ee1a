AT(0) out vec3 place;
AT(1) out vec3 normal;
AT(2) out vec4 material;

float height(vec2 at) {
    float hills = rough_noise(at * 0.07 + 3.0, 6);
    return 22.0 * hills * hills * smoothstep(9.0, 55.0, length(at)) + 0.35 * rough_noise(at * 0.6, 3) - 0.2;
}

void main() {
    vec2 polar = on_grid(VERTEX, 192, 96);
    vec2 at = 70.0 * polar.y * polar.y * vec2(cos(polar.x * TURN), sin(polar.x * TURN));
    place = vec3(at.x, height(at), at.y);
    normal = vec3(place.y - height(at + vec2(0.2, 0.0)), 0.2, place.y - height(at + vec2(0.0, 0.2)));
    material = vec4(0.5, 0.33, 0.22, 0.0);
    gl_Position = project(place);
}
