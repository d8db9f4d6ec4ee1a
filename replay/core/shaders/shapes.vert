AT(location = 0) out vec2 place;
AT(location = 1) flat out vec2 stride;

void main() {
    vec2 corner = vec2(VERTEX % 3 == 1, VERTEX % 3 == 2);
    vec2 speck = vec2(VERTEX / 3 % 128, VERTEX / 384) * 8.0;
    vec2 pixel = vec2(2048.0, VERTEX + INSTANCE); // Outside the view.
    place = stride = vec2(0.0);
    if (SHAPE == 1) pixel = speck + 4.0; // Inside it, with no area.
    if (SHAPE == 2) pixel = speck + corner * 1.4; // Around the centre of one pixel.
    if (SHAPE == 3) pixel = corner * 2048.0; // Over the whole target.
    if (SHAPE >= 4) {
        // Squares that fill the target row by row. Each moves through the texture as a row of the table says.
        int tile = VERTEX / 6, side = SHAPE == 4 ? 64 : 21, across = 1024 / side;
        corner = VERTEX % 6 < 3 ? corner : 1.0 - corner;
        pixel = (vec2(tile % across, tile / across % across) + corner) * float(side);
        vec4 slopes = table[tile % 32];
        vec2 offset = (corner - 0.5) * float(side);
        place = 0.25 + 0.5 * fract(float(tile % 256) * vec2(0.755, 0.570)) + slopes.xy * offset.x + slopes.zw * offset.y;
        stride = slopes.xy * 0.3;
    }
    gl_Position = vec4(pixel / 512.0 - 1.0, 0.0, 1.0);
}
