// No reading of this text tells how much it fetches, or that it never takes the sine. OpenGL's scene shares it.
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
vec4 tap(sampler2D from, vec2 at) { return texture(from, at); }
void main() {
    colour = vec4(0);
    int turns = int(gl_FragCoord.x) % 2 == 0 ? 24 : 40;
    for (int turn = 0; turn < turns; turn++) colour += tap(picture, uv * 32.0 + float(turn) / 64.0) / 64.0;
    if (uv.x > 2.0) colour = sin(colour);
}
