struct Particle { place: vec2f, speed: vec2f }

@group(0) @binding(0) var<storage, read_write> particles: array<Particle>;

@compute @workgroup_size(16)
fn advance(@builtin(local_invocation_index) index: u32) {
    let pull = vec2f(cos(f32(index)), sin(f32(index))) * (0.2 + 0.05 * f32(index)) - particles[index].place;
    particles[index].speed += 0.1 * pull;
    particles[index].place += 0.5 * particles[index].speed;
}

@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var smoothly: sampler;

struct Corner { @builtin(position) position: vec4f, @location(0) uv: vec2f }

@vertex
fn place(@builtin(vertex_index) index: u32, @location(0) centre: vec2f) -> Corner {
    let uv = vec2f(f32(index == 1u), f32(index == 2u));
    return Corner(vec4f(centre + (uv - 0.3) * 0.5, 0.5, 1.0), uv);
}

@fragment
fn shade(corner: Corner) -> @location(0) vec4f {
    return textureSample(picture, smoothly, corner.uv);
}
