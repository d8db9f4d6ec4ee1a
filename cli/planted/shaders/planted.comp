layout(local_size_x = 64) in;
layout(binding = 1, std430) buffer Results { float results[]; };
void main() {
    results[gl_GlobalInvocationID.x] = churn(vec2(float(gl_GlobalInvocationID.x) * 0.001, SEED * 0.1)).x;
}
