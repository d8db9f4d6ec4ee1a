// Stands before each shader, in both APIs. No draw has a vertex buffer: shapes are computed from the vertex's number.
#ifdef VULKAN
layout(push_constant) uniform Constants { float time; int variant; };
layout(binding = 0) uniform texture2D first;
layout(binding = 1) uniform texture2D second;
layout(binding = 2) uniform sampler smoothly;
#define SAMPLE(image, at) textureLod(sampler2D(image, smoothly), at, 0.0)
#define VERTEX int(gl_VertexIndex)
#define INSTANCE int(gl_InstanceIndex)
#define AT(index) layout(location = index)
#else
uniform float time;
uniform int variant;
uniform sampler2D first;
uniform sampler2D second;
#define SAMPLE(image, at) textureLod(image, at, 0.0)
#define VERTEX gl_VertexID
#define INSTANCE gl_InstanceID
#define AT(index)
#endif

const float TURN = 6.2831853;
const float ASPECT = 16.0 / 9.0;
const float ZOOM = 1.9;
const vec3 SUN = vec3(-0.5, 0.33, -0.8);
const vec3 SUNLIGHT = vec3(2.6, 1.55, 0.8);

// Integer arithmetic, so that every driver gets the same numbers.
float chance(int a, int b) {
    uint bits = uint(a) * 1597334677u ^ uint(b) * 3812015801u;
    bits = (bits ^ (bits >> 15u)) * 2246822519u;
    return float(bits >> 8u) / 16777216.0;
}

float smooth_noise(vec2 at) {
    ivec2 cell = ivec2(floor(at));
    vec2 blend = smoothstep(vec2(0.0), vec2(1.0), fract(at));
    float below = mix(chance(cell.x, cell.y), chance(cell.x + 1, cell.y), blend.x);
    float above = mix(chance(cell.x, cell.y + 1), chance(cell.x + 1, cell.y + 1), blend.x);
    return mix(below, above, blend.y);
}

float rough_noise(vec2 at, int octaves) {
    float sum = 0.0;
    float weight = 0.5;
    for (int octave = 0; octave < octaves; octave++) {
        sum += weight * smooth_noise(at);
        at = vec2(1.6 * at.x + 1.2 * at.y, 1.6 * at.y - 1.2 * at.x);
        weight *= 0.5;
    }
    return sum;
}

vec3 eye() {
    return vec3(11.0 * sin(time * 0.1), 3.0, 11.0 * cos(time * 0.1));
}

// Right, up and forward, for someone looking along `forward`.
mat3 axes(vec3 forward) {
    vec3 right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
    return mat3(right, cross(right, normalize(forward)), normalize(forward));
}

mat3 camera() {
    return axes(vec3(0.0, 2.6, 0.0) - eye());
}

vec4 from_camera(vec3 place) {
    vec3 seen = (place - eye()) * camera();
    return vec4(seen.x * ZOOM / ASPECT, seen.y * ZOOM, (seen.z - 0.5) * 1.002, seen.z);
}

vec3 from_sun(vec3 place) {
    return (place * axes(-SUN)) / vec3(9.0, 6.0, 40.0) + vec3(0.0, -0.2, 0.5);
}

// Variant 1 draws into the shadow map.
vec4 project(vec3 place) {
    return variant == 1 ? vec4(from_sun(place), 1.0) : from_camera(place);
}

// Where a vertex lies, from 0 to 1, in a grid of squares of two triangles each.
vec2 on_grid(int vertex, int columns, int rows) {
    int square = vertex / 6;
    int corner = vertex % 6;
    return vec2(float(square % columns + ((26 >> corner) & 1)), float(square / columns + ((52 >> corner) & 1)))
        / vec2(float(columns), float(rows));
}

vec3 clear_sky(vec3 direction) {
    float near_sun = max(dot(direction, normalize(SUN)), 0.0);
    vec3 air = mix(vec3(0.85, 0.36, 0.2), vec3(0.04, 0.1, 0.3), sqrt(clamp(direction.y * 2.2, 0.0, 1.0)));
    return air + SUNLIGHT * (0.12 * pow(near_sun, 12.0) + 0.4 * pow(near_sun, 200.0));
}
