// Multiplications and additions that cannot be folded away, in four chains so that their latency is hidden.
vec4 churn(vec4 a) {
    vec4 b = a.yzwx, c = a.zwxy + 0.5, d = a.wxyz + 0.25;
    for (int step = 0; step < 16; step++) {
        a = a * b + 0.1;
        b = b * c + 0.2;
        c = c * d + 0.3;
        d = d * a + 0.4;
    }
    return a + b + c + d;
}
