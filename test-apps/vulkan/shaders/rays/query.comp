layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform accelerationStructureEXT world;
layout(binding = 1, rgba8) writeonly uniform image2D picture;
void main() {
    vec4 colour;
    QUERY(colour, world, (vec2(gl_GlobalInvocationID.xy) + 0.5) / vec2(imageSize(picture)))
    imageStore(picture, ivec2(gl_GlobalInvocationID.xy), colour);
}
