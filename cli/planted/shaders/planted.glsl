// Stands before each planted shader, in both APIs.
#ifdef VULKAN
layout(push_constant) uniform Constants { ivec2 constants; };
#define VERTEX gl_VertexIndex
#else
layout(location = 0) uniform ivec2 constants;
#define VERTEX gl_VertexID
#endif
#define ROUNDS constants.x
#define SEED float(constants.y)

// Bounded arithmetic that no compiler can shorten.
vec2 churn(vec2 value) {
    for (int i = 0; i < ROUNDS; i++) {
        value = fract(value.yx * value * 0.37 + value.yx * 0.61 + 0.13);
    }
    return value;
}
