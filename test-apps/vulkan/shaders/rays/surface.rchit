layout(shaderRecordEXT) buffer Record { vec4 tint; };
layout(location = 0) rayPayloadInEXT vec4 colour;
layout(location = 1) callableDataEXT vec4 shaded;
hitAttributeEXT vec2 place;
void main() {
    shaded = vec4(tint.rg, place.x, 1);
    executeCallableEXT(0, 1);
    colour = shaded;
}
