AT(0) in vec2 uv;
AT(0) out vec4 colour;

// Variant 0 blurs across, and variant 1 down.
void main() {
    vec2 stride = variant == 0 ? vec2(1.0 / 240.0, 0.0) : vec2(0.0, 1.0 / 135.0);
    vec4 sum = vec4(0.0);
    for (int tap = -6; tap <= 6; tap++) {
        sum += SAMPLE(first, uv + stride * float(tap)) * exp(-float(tap * tap) / 16.0);
    }
    colour = sum / 6.9;
}
