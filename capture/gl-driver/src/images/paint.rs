//! Fills by drawing what cannot be uploaded to: surfaces, renderbuffers and single samples.

use super::{ImageCopier, Level, Plane, set_uniform};
use crate::Gl;
use crate::framebuffers::Image;
use retake_gl_schema::call;
use retake_gl_schema::constants::*;

fn shader(plane: &Plane) -> String {
    let (output, body) = match (plane.aspect, plane.data_type) {
        (GL_DEPTH, _) => ("", "gl_FragDepth = uintBitsToFloat(texel.r);"),
        (GL_STENCIL, _) => ("", "if ((texel.r & uint(bit)) != uint(bit)) discard;"),
        (_, GL_UNSIGNED_BYTE) => ("out vec4 colour;", "colour = vec4(texel) / 255.0;"),
        (_, GL_INT) => ("out ivec4 colour;", "colour = ivec4(texel);"),
        (_, GL_UNSIGNED_INT) => ("out uvec4 colour;", "colour = texel;"),
        _ => ("out vec4 colour;", "colour = uintBitsToFloat(texel);"),
    };
    format!(
        "uniform highp usampler2D image; uniform int bit; {output}
        void main() {{ uvec4 texel = texelFetch(image, ivec2(gl_FragCoord.xy), 0); {body} }}"
    )
}

impl ImageCopier {
    /// Writes a plane to one sample of an image, or to all of them. `None` if the driver will not.
    pub fn paint(&mut self, image: Image, sample: Option<u32>, plane: &Plane) -> Option<()> {
        let program = self.use_program(shader(plane)).filter(|_| plane.is_whole())?;
        let bits = if plane.data_type == GL_UNSIGNED_BYTE { 8 } else { 32 };
        let (internal_format, colour) = match (plane.aspect, bits) {
            (GL_COLOR, 8) => (GL_RGBA8UI, [bits; 4]),
            (GL_COLOR, _) => (GL_RGBA32UI, [bits; 4]),
            (_, 8) => (GL_R8UI, [bits, 0, 0, 0]),
            _ => (GL_R32UI, [bits, 0, 0, 0]),
        };
        let Plane { width, height, .. } = *plane;
        let shape = Level { width, height, internal_format, colour, numbers: GL_UNSIGNED_INT, ..Level::default() };
        let transfer = shape.transfer(self.gl.profile.es);
        self.with_texture(&shape, |copier, source| {
            let (format, data_type, bytes) = (transfer.format, transfer.data_type, plane.bytes.clone());
            copier.gl.run(&call!(glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, format, data_type, bytes)));
            copier.with_framebuffer(GL_FRAMEBUFFER, |copier| {
                if image == Image::Surface {
                    copier.gl.run(&call!(glBindFramebuffer(GL_FRAMEBUFFER, 0)));
                } else {
                    copier.attach(GL_FRAMEBUFFER, image, plane.aspect)?;
                }
                copier.gl.run(&call!(glBindTexture(GL_TEXTURE_2D, source)));
                draw(&copier.gl, program, sample, plane).then_some(())
            })
        })
    }
}

fn draw(gl: &Gl, program: u32, sample: Option<u32>, plane: &Plane) -> bool {
    let colour = plane.aspect == GL_COLOR;
    gl.run_all(&[
        call!(glViewport(0, 0, plane.width, plane.height)),
        call!(glColorMask(colour, colour, colour, colour)),
        call!(glClampColor(GL_CLAMP_FRAGMENT_COLOR, false)),
    ]);
    if let Some(sample) = sample {
        gl.run_all(&[call!(glEnable(GL_SAMPLE_MASK)), call!(glSampleMaski(0, 1_u32 << (sample % 32)))]);
    }
    let cover = || gl.succeeds(&call!(glDrawArrays(GL_TRIANGLES, 0, 3)));
    let drawn = match plane.aspect {
        GL_DEPTH => {
            gl.run_all(&[call!(glEnable(GL_DEPTH_TEST)), call!(glDepthFunc(GL_ALWAYS))]);
            cover()
        }
        // A shader cannot write stencil everywhere, so each bit is cleared and then set where the plane has it.
        GL_STENCIL => {
            gl.run_all(&[call!(glEnable(GL_STENCIL_TEST)), call!(glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE))]);
            let pass = |bit: u32, written: u32, reference: u32| {
                set_uniform(gl, program, "bit", bit);
                gl.run_all(&[call!(glStencilMask(written)), call!(glStencilFunc(GL_ALWAYS, reference, 0xff))]);
                cover()
            };
            let used = plane.bytes.iter().fold(0, |used, value| used | u32::from(*value));
            pass(0, 0xff, 0)
                && (0..8).map(|shift| 1 << shift).filter(|bit| used & bit != 0).all(|bit| pass(bit, bit, 0xff))
        }
        _ => cover(),
    };
    gl.run_all(&[GL_SAMPLE_MASK, GL_DEPTH_TEST, GL_STENCIL_TEST].map(|capability| call!(glDisable(capability))));
    gl.run_all(&[call!(glColorMask(true, true, true, true)), call!(glStencilMask(0xff))]);
    drawn
}
