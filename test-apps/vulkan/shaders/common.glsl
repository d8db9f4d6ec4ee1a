// Stands before each shader of this folder. The bindings are those of `Gpu::set_layout`.
#extension GL_EXT_buffer_reference : enable
#extension GL_EXT_nonuniform_qualifier : enable
#define SPIN_CONSTANTS layout(push_constant) uniform Spin { vec4 tint; vec2 corners[3]; float depth; };
