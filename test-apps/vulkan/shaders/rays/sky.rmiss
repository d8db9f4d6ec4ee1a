layout(shaderRecordEXT) buffer Record { vec4 tint; };
layout(location = 0) rayPayloadInEXT vec4 colour;
void main() {
    colour = tint * 0.4;
}
