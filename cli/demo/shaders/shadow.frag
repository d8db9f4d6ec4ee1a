AT(0) in vec3 place;
AT(0) out vec4 colour;

// Nearness to the sun, so that a map cleared to zero casts no shadow.
void main() {
    colour = vec4(1.0 - from_sun(place).z);
}
