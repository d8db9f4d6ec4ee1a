//! A texture of each target, mipmaps with a base level, a swizzled view and a sampler object, all bound once.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 8, start);

unsafe fn start(app: &App) -> DrawFrame {
    let (rgba, byte, texels) = (gl::RGBA, gl::UNSIGNED_BYTE, noise(4 * 8 * 8 * 6, 1));
    let mut programs = Vec::new();
    let mut next_unit = |sampler: &str, expression: &str| {
        let unit = programs.len() as u32;
        programs.push(app.fill(&format!("layout(binding = {unit}) uniform {sampler} s;"), expression));
        gl::ActiveTexture(gl::TEXTURE0 + unit);
        unit
    };
    next_unit("sampler1D", "texture(s, uv.x)");
    empty_texture(gl::TEXTURE_1D);
    gl::TexImage1D(gl::TEXTURE_1D, 0, gl::SRGB8_ALPHA8 as i32, 8, 0, rgba, byte, pointer(&texels));

    for (target, sampler, depth) in
        [(gl::TEXTURE_3D, "sampler3D", "uv.x"), (gl::TEXTURE_2D_ARRAY, "sampler2DArray", "uv.x * 5.0")]
    {
        next_unit(sampler, &format!("texture(s, vec3(uv, {depth}))"));
        empty_texture(target);
        gl::TexImage3D(target, 0, gl::RGB5_A1 as i32, 8, 8, 6, 0, rgba, byte, pointer(&texels));
    }

    next_unit("samplerCube", "texture(s, vec3(uv * 4.0 - 2.0, 1))");
    empty_texture(gl::TEXTURE_CUBE_MAP);
    (0..6).for_each(|face| image(gl::TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, 8, pointer(&pattern(8, face))));

    next_unit("sampler2DRect", "texture(s, uv * 7.0)");
    empty_texture(gl::TEXTURE_RECTANGLE);
    image(gl::TEXTURE_RECTANGLE, 0, 7, pointer(&texels));

    next_unit("usamplerBuffer", "vec4(texelFetch(s, int(uv.y * 16.0))) / 255.0");
    gl::BindTexture(gl::TEXTURE_BUFFER, generate(gl::GenTextures));
    gl::TexBuffer(gl::TEXTURE_BUFFER, gl::RGBA8UI, buffer(gl::TEXTURE_BUFFER, &texels));

    let unit = next_unit("sampler2D", "textureLod(s, uv * 1.5, uv.x * 2.0)");
    let mipmapped = empty_texture(gl::TEXTURE_2D);
    gl::TexStorage2D(gl::TEXTURE_2D, 4, gl::RGBA8, 16, 16);
    for (level, side) in [(1, 8), (2, 4), (3, 2)] {
        gl::TexSubImage2D(gl::TEXTURE_2D, level, 0, 0, side, side, rgba, byte, pointer(&pattern(8, level as u32)));
    }
    gl::TexParameteri(gl::TEXTURE_2D, gl::TEXTURE_BASE_LEVEL, 1);
    let sampler = generate(gl::GenSamplers);
    gl::BindSampler(unit, sampler);
    gl::SamplerParameteri(sampler, gl::TEXTURE_WRAP_T, gl::CLAMP_TO_BORDER as i32);
    gl::SamplerParameterfv(sampler, gl::TEXTURE_BORDER_COLOR, hue(3).as_ptr());

    next_unit("sampler2D", "texture(s, uv)");
    let view = generate(gl::GenTextures);
    gl::TextureView(view, gl::TEXTURE_2D, mipmapped, gl::SRGB8_ALPHA8, 2, 1, 0, 1);
    gl::BindTexture(gl::TEXTURE_2D, view);
    gl::TexParameteri(gl::TEXTURE_2D, gl::TEXTURE_SWIZZLE_R, gl::BLUE as i32);
    Box::new(move |frame| {
        clear(frame);
        gl::TextureSubImage2D(mipmapped, 2, frame as i32 % 4, 1, 1, 1, rgba, gl::FLOAT, pointer(&hue(frame)));
        for (index, &program) in (0..).zip(&programs) {
            cell(index);
            fill(program);
        }
    })
}
