// Many operations of one kind, in any stage. OPERATION is the number of a ShaderOp, 100 for a mixture, or 101 for none.
#ifdef IS_COMP
#ifdef VULKAN
layout(local_size_x_id = 2) in;
#else
layout(local_size_x = GROUP_SIZE) in;
#endif
#define ACCESS
AT(binding = 3) layout(rgba8) readonly uniform highp image2D loaded;
AT(binding = 3) layout(rgba8) writeonly uniform highp image2D stored;
shared float near_narrow[256];
shared vec4 near_wide[96];
#else
#define ACCESS readonly
#endif
#if HAS_STORAGE
AT(binding = 2) layout(std430) ACCESS buffer Storage { vec4 wide[16384]; float narrow[16384]; uint counts[16384]; };
#endif

// Twelve numbers are in flight, which hides their latency. They feed one another, or a compiler might finish one before
// it begins the next. Their values stay small.
vec4 work(vec4 a, int index) {
    vec4 b = a.yzwx + 0.1, c = a.zwxy + 0.2, d = a.wxyz, e = d + 0.3;
    if (OPERATION == 0 || OPERATION == 100)
        for (int k = 0; k < 32; k++) { vec4 t = a; a = a * b.yzwx + 0.2; b = b * c.yzwx + 0.2; c = c * t.yzwx + 0.2; }
    if (OPERATION == 1) for (int k = 0; k < 8; k++) { d = 1.0 / (d + 0.5); e = 1.0 / (e + 0.6); }
    if (OPERATION == 2 || OPERATION == 100) for (int k = 0; k < 6; k++) { d = exp2(-d); e = log2(e + 2.0); }
    if (OPERATION == 3) for (int k = 0; k < 6; k++) { d = sin(d); e = cos(e); }
    if (OPERATION == 4) for (int k = 0; k < 16; k++) a += table[(index >> 6 & 15) + k];
#if HAS_STORAGE
    if (OPERATION == 5) for (int k = 0; k < 16; k++) a.x += narrow[(index & 63) + 64 * k];
    if (OPERATION == 6) for (int k = 0; k < 16; k++) a += wide[(index & 63) + 64 * k];
#endif
#ifdef IS_COMP
    int lane = index & 63, own = index & 1023;
    if (OPERATION == 7) for (int k = 0; k < 16; k++) narrow[own + 1024 * k] = a.x;
    if (OPERATION == 8) for (int k = 0; k < 16; k++) wide[own + 1024 * k] = a;
    if (OPERATION == 9 || OPERATION == 12) near_narrow[lane] = a.x;
    if (OPERATION == 9) for (int k = 1; k < 32; k++) a.x += near_narrow[lane + 5 * k];
    if (OPERATION == 10) near_wide[lane] = a;
    if (OPERATION == 10) for (int k = 1; k < 32; k++) a += near_wide[lane + k];
    if (OPERATION == 11) for (int k = 0; k < 16; k++) atomicAdd(counts[own + 1024 * k], 1u);
    if (OPERATION == 15) for (int k = 0; k < 32; k++) near_narrow[lane + 5 * k] = a.x;
    if (OPERATION == 16) for (int k = 0; k < 32; k++) near_wide[lane + k] = a;
    // Stores that nothing reads could be dropped.
    if (OPERATION == 15) a.x = near_narrow[index >> 6 & 255];
    if (OPERATION == 16) a = near_wide[index >> 6 & 63];
    if (OPERATION == 13) for (int k = 0; k < 16; k++) a += imageLoad(loaded, ivec2(lane, k));
    if (OPERATION == 14) for (int k = 0; k < 16; k++) imageStore(stored, ivec2(own & 255, own / 256 * 16 + k), a);
#endif
    return a + b + c + d + e;
}

const vec4 SEED = vec4(0.00011, 0.00012, 0.00013, 0.00014);

#if defined IS_VERT
void main() {
    vec4 result = work(fract(float(VERTEX + INSTANCE) * SEED) * 0.3, VERTEX);
    gl_Position = vec4(2.0, result.xy + result.zw, 1.0);
}
#elif defined IS_FRAG
AT(location = 0) out vec4 colour;

void main() {
    if (gl_FragCoord.x < 0.0) discard;
    colour = work(gl_FragCoord.xyyx * SEED, int(gl_FragCoord.x));
}
#else
void main() {
    if (OPERATION != 101) {
        int index = int(gl_GlobalInvocationID.x);
        vec4 result = work(fract(float(index) * SEED) * 0.3, index);
        // Compilers merge barriers that have no access between them.
        if (OPERATION == 12) for (int k = 0; k < 16; k++) { barrier(); result.x += near_narrow[(index & 63) + k]; }
        if (dot(result, result) == 1234.5) counts[0] = 1u;
    }
}
#endif
