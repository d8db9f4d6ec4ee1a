#extension GL_ARB_sparse_texture2 : enable
layout(binding = 0) uniform sampler2D picture;
layout(push_constant) uniform Window { ivec2 corner; int side; int level; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    vec4 texel;
    bool is_resident = sparseTexelsResidentARB(sparseTexelFetchARB(picture, corner + ivec2(uv * side), level, texel));
    colour = is_resident ? texel : vec4(1, 0, 1, 1);
}
