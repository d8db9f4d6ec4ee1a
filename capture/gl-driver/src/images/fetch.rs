//! Reads a texture through a shader: the only way for samples, and in ES for anything that cannot be drawn to.

use super::plane::Texel;
use super::{ImageCopier, Level, set_uniform};
use crate::state::textures;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Value, call, id};

/// The direction that hits texel `at` of face `layer % 6`, from table 8.19 of the OpenGL 4.6 specification.
const CUBE_DIRECTION: &str = "vec3 direction(ivec2 at, int size) {
    vec2 st = (vec2(at) + 0.5) / float(size) * 2.0 - 1.0;
    vec3 faces[6] = vec3[6](vec3(1.0, -st.y, -st.x), vec3(-1.0, -st.y, st.x), vec3(st.x, 1.0, st.y),
        vec3(st.x, -1.0, -st.y), vec3(st.x, -st.y, 1.0), vec3(-st.x, -st.y, -1.0));
    return faces[layer % 6];
}";

#[derive(Clone, Copy)]
pub struct TexelOrigin {
    pub texture: u32,
    pub target: u32,
    pub level: u32,
    /// Counts a cube map's faces too.
    pub layer: u32,
    pub sample: u32,
    pub aspect: u32,
}

fn shader(source: &TexelOrigin, shape: &Level) -> Option<String> {
    let (sampler, fetch) = match source.target {
        GL_TEXTURE_2D => ("2D", "texelFetch(image, at, 0)"),
        GL_TEXTURE_2D_ARRAY => ("2DArray", "texelFetch(image, ivec3(at, layer), 0)"),
        GL_TEXTURE_3D => ("3D", "texelFetch(image, ivec3(at, layer), 0)"),
        GL_TEXTURE_2D_MULTISAMPLE => ("2DMS", "texelFetch(image, at, sample_index)"),
        GL_TEXTURE_2D_MULTISAMPLE_ARRAY => ("2DMSArray", "texelFetch(image, ivec3(at, layer), sample_index)"),
        GL_TEXTURE_CUBE_MAP => ("Cube", "textureLod(image, direction(at, width), 0.0)"),
        GL_TEXTURE_CUBE_MAP_ARRAY => {
            ("CubeArray", "textureLod(image, vec4(direction(at, width), float(layer / 6)), 0.0)")
        }
        _ => return None,
    };
    let (prefix, to_bits) = match (source.aspect, shape.numbers) {
        (GL_STENCIL, _) | (GL_COLOR, GL_UNSIGNED_INT) => ("u", "uvec4"),
        (GL_COLOR, GL_INT) => ("i", "uvec4"),
        _ => ("", "floatBitsToUint"),
    };
    Some(format!(
        "uniform highp {prefix}sampler{sampler} image; uniform int layer, sample_index, width; out uvec4 bits;
        {CUBE_DIRECTION}
        void main() {{ ivec2 at = ivec2(gl_FragCoord.xy); bits = {to_bits}({fetch}); }}"
    ))
}

impl ImageCopier {
    pub(super) fn fetch(&mut self, source: &TexelOrigin, shape: &Level) -> Option<Vec<Texel>> {
        let program = self.use_program(shader(source, shape)?)?;
        for (name, value) in [("layer", source.layer), ("sample_index", source.sample), ("width", shape.width)] {
            set_uniform(&self.gl, program, name, value);
        }
        let Level { width, height, .. } = *shape;
        let bits = Level {
            width,
            height,
            internal_format: GL_RGBA32UI,
            colour: [32; 4],
            numbers: GL_UNSIGNED_INT,
            ..Level::default()
        };
        self.with_texture(&bits, |copier, output| {
            copier.with_framebuffer(GL_FRAMEBUFFER, |Self { gl, .. }| {
                gl.run(&call!(glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, output, 0)));
                gl.run(&call!(glBindTexture(source.target, source.texture)));
                // The texture is the program's own, so what is changed to expose one raw level is put back.
                let parameters = textures::texture(gl, source.target);
                let stencil_mode = if source.aspect == GL_STENCIL { GL_STENCIL_INDEX } else { GL_DEPTH_COMPONENT };
                let exposing = [
                    (GL_TEXTURE_BASE_LEVEL, source.level),
                    (GL_TEXTURE_MAX_LEVEL, source.level),
                    (GL_TEXTURE_SWIZZLE_R, GL_RED),
                    (GL_TEXTURE_SWIZZLE_G, GL_GREEN),
                    (GL_TEXTURE_SWIZZLE_B, GL_BLUE),
                    (GL_TEXTURE_SWIZZLE_A, GL_ALPHA),
                    (GL_DEPTH_STENCIL_TEXTURE_MODE, stencil_mode),
                ];
                gl.run_all(&exposing.map(|(pname, value)| call!(glTexParameteri(source.target, pname, value))));
                let sampler = gl.generate(id::glGenSamplers);
                gl.run_all(&[
                    call!(glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST)),
                    call!(glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST)),
                    call!(glBindSampler(0, sampler)),
                    call!(glViewport(0, 0, width, height)),
                ]);
                let mut texels = vec![[0; 4]; shape.pixels()];
                let read = call!(glReadPixels(0, 0, width, height, GL_RGBA_INTEGER, GL_UNSIGNED_INT, Value::Null));
                // SAFETY: there is a texel of four words for each pixel.
                let fetched =
                    gl.succeeds(&call!(glDrawArrays(GL_TRIANGLES, 0, 3))) && unsafe { gl.fill(&read, &mut texels) };
                gl.delete(id::glDeleteSamplers, sampler);
                gl.run_all(parameters.iter().flat_map(|setting| &setting.calls));
                fetched.then_some(texels)
            })
        })
    }
}
