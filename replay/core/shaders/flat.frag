AT(location = 0) out vec4 colours[4];

void main() {
    // A tiler may drop what an opaque triangle covers, unless it can discard.
    if (gl_FragCoord.x < 0.0) discard;
    colours[0] = colours[1] = colours[2] = colours[3] = vec4(0.2, 0.4, 0.6, 0.5);
}
