// What lets one text serve both APIs. OpenGL is given the constants as definitions, and binds everything at 0.
#ifdef VULKAN
layout(constant_id = 0) const int SHAPE = 0;
layout(constant_id = 1) const int OPERATION = 0;
#define AT(place) layout(place)
#define VERTEX gl_VertexIndex
#define INSTANCE gl_InstanceIndex
#define HAS_STORAGE 1
#else
#define AT(place)
#define VERTEX gl_VertexID
#define INSTANCE gl_InstanceID
#endif

AT(binding = 0) layout(std140) uniform Table { vec4 table[32]; };
