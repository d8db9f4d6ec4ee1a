// Each invocation reads shared memory 8 times on average. OpenGL's scene shares it.
layout(local_size_x = 64) in;
struct Particle { vec4 place; vec4 speed; };
layout(std430, binding = 1) buffer Particles { uint moved[4]; Particle particles[]; };
layout(binding = 0) uniform highp sampler2D picture;
shared float near[64];
void main() {
    uint own = gl_GlobalInvocationID.x, lane = gl_LocalInvocationIndex;
    Particle particle = particles[own];
    near[lane] = particle.place.x;
    barrier();
    for (uint other = 0u; other < lane % 2u * 16u; other++) particle.speed.x += near[(lane + other) % 64u];
    particle.place += textureLod(picture, particle.speed.xy, 0.0);
    particles[own] = particle;
    if (lane < 16u) atomicAdd(moved[0], 1u);
}
