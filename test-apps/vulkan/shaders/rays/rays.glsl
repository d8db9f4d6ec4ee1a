// Stands before each shader of this folder. The bindings are those of `Rays::set_layout`.
#extension GL_EXT_ray_query : enable
#extension GL_EXT_ray_tracing : enable
#extension GL_EXT_buffer_reference_uvec2 : enable
// Rays run along z, from the plane that a cell shows.
#define RAY(uv) vec3((uv) * 2.0 - 1.0, -1), 0.0, vec3(0, 0, 1), 9.0
#define QUERY(colour, world, uv) { \
    rayQueryEXT query; \
    rayQueryInitializeEXT(query, world, gl_RayFlagsOpaqueEXT, 0xff, RAY(uv)); \
    while (rayQueryProceedEXT(query)) rayQueryGenerateIntersectionEXT(query, 0.5); \
    uint kind = rayQueryGetIntersectionTypeEXT(query, true); \
    colour = vec4(0.1, 0.1, 0.1, 1); \
    if (kind != gl_RayQueryCommittedIntersectionNoneEXT) \
        colour.rb = vec2(rayQueryGetIntersectionInstanceIdEXT(query, true) + 1, kind) / 4.0; \
    if (kind == gl_RayQueryCommittedIntersectionTriangleEXT) \
        colour.g = rayQueryGetIntersectionBarycentricsEXT(query, true).x; \
}
