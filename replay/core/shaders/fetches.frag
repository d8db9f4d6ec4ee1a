// The digits of OPERATION are the number of fetches, the number of the access, and 1 if only one channel is used.
#define TAPS (OPERATION / 100)
#define ACCESS (OPERATION / 10 % 10)
#if SAMPLER == 0
#define KIND sampler2D
#define FETCH(at) (ACCESS == 0 ? texture(source, at) : ACCESS == 1 ? textureLod(source, at, 0.0) : texelFetch(source, ivec2(fract(at) * size), 0))
#elif SAMPLER == 1
#define KIND sampler2DArray
#define FETCH(at) (ACCESS == 0 ? texture(source, vec3(at, 0.0)) : textureLod(source, vec3(at, 0.0), 0.0))
#elif SAMPLER == 2
#define KIND sampler3D
#define FETCH(at) (ACCESS == 0 ? texture(source, vec3(at, 0.4)) : textureLod(source, vec3(at, 0.4), 0.0))
#elif SAMPLER == 3
#define KIND samplerCube
#define FETCH(at) (ACCESS == 0 ? texture(source, vec3(at - 0.5, 0.5)) : textureLod(source, vec3(at - 0.5, 0.5), 0.0))
#elif SAMPLER == 4
#define KIND sampler2DShadow
#define FETCH(at) vec4(texture(source, vec3(at, 0.5)))
#else
#define KIND sampler2DArrayShadow
#define FETCH(at) vec4(texture(source, vec4(at, 0.0, 0.5)))
#endif

AT(binding = 1) uniform highp KIND source;
AT(location = 0) in vec2 place;
AT(location = 1) flat in vec2 stride;
AT(location = 0) out vec4 colour;

void main() {
    if (gl_FragCoord.x < 0.0) discard;
    vec2 size = vec2(textureSize(source, 0).xy), second = place + stride, third = second + stride, fourth = third + stride;
    vec4 sum = TAPS > 0 ? FETCH(place) : gl_FragCoord.xyxy * vec4(0.0006, 0.0007, 0.0008, 0.0009);
    if (TAPS > 1) sum += FETCH(second);
    if (TAPS > 2) sum += FETCH(third);
    if (TAPS > 3) sum += FETCH(fourth);
    colour = OPERATION % 10 == 1 ? sum.xxxx : sum;
}
