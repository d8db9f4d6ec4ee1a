//! EGL has no accumulation buffers, so the replay keeps them in its own memory. Like Mesa's, they hold 16 signed bits a
//! channel, and round towards zero.

use super::Player;
use retake_format::NoteKind;
use retake_gl_driver::framebuffers::Image;
use retake_gl_driver::images::Plane;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Args, Value, id};
use retake_replay::Error;
use std::collections::HashMap;

const ONE: f32 = i16::MAX as f32;

/// By surface, bottom row first. A pixel is `None` until the pass has cleared or loaded it.
#[derive(Default)]
pub struct Accumulation(HashMap<u32, Vec<Option<[i16; 4]>>>);

/// Whether the call clears an accumulation buffer or works on one.
pub fn accumulates(args: Args) -> bool {
    args.command.id == id::glAccum || (args.command.id == id::glClear && args.uint(0) & GL_ACCUM_BUFFER_BIT != 0)
}

fn decode(colour: u8, is_srgb: bool) -> f32 {
    if is_srgb { fast_srgb8::srgb8_to_f32(colour) } else { f32::from(colour) * (1.0 / 255.0) }
}

fn encode(colour: f32, is_srgb: bool) -> u8 {
    if is_srgb { fast_srgb8::f32_to_srgb8(colour) } else { (colour * 255.0).round_ties_even() as u8 }
}

fn sum(operation: u32, value: f32, held: i16, colour: f32) -> i16 {
    let scaled = |factor: f32| (factor * (value * ONE)) as i32 as i16;
    match operation {
        GL_LOAD => scaled(colour),
        GL_ACCUM => held.wrapping_add(scaled(colour)),
        GL_ADD => held.wrapping_add(scaled(1.0)),
        GL_MULT => (f32::from(held) * value) as i32 as i16,
        _ => held,
    }
}

impl Player<'_> {
    /// Does what a call that [`accumulates`] does to the buffer of the surface being drawn to.
    pub(super) fn accumulate(&mut self, args: Args) -> Result<(), Error> {
        let (gl, surface) = (self.contexts.gl()?, self.contexts.binding().draw);
        if gl.uint(GL_DRAW_FRAMEBUFFER_BINDING) != 0 {
            return Ok(());
        }
        let [clear, mask] = [GL_ACCUM_CLEAR_VALUE, GL_COLOR_WRITEMASK]
            .map(|pname| gl.get::<f32>(id::glGetFloatv, &[pname]).unwrap_or_default());
        let (width, height) = self.contexts.surface_size(surface);
        let scissored = self.scissored_pixels(width, height)?;
        let mut pixels = self.accumulation.0.remove(&surface).unwrap_or_default();
        pixels.resize(width as usize * height as usize, None);

        if let [_, Value::F32(value)] = *args.values {
            let read = self.contexts.in_twin(surface, |copier| copier.surface(width, height, GL_COLOR))?;
            let mut plane: Plane = read.ok_or_else(|| Error::Driver("it would not read the window back".into()))?;
            let (operation, colours, mut is_whole) = (args.uint(0), plane.bytes.as_chunks_mut::<4>().0, true);
            // Mesa converts whenever the window can do sRGB, whether or not that is switched on.
            let by_mesa = self.script.stream.capture.description().driver.version.contains("Mesa");
            let converts = by_mesa && self.script.surfaces.get(&surface).is_some_and(|(_, srgb)| *srgb);
            let is_srgb = |channel: usize| converts && channel < 3;
            for at in scissored {
                is_whole &= operation == GL_LOAD || pixels[at].is_some();
                let held = pixels[at].unwrap_or_default();
                pixels[at] = Some(std::array::from_fn(|channel| {
                    sum(operation, value, held[channel], decode(colours[at][channel], is_srgb(channel)))
                }));
                for channel in (0..4).filter(|channel| operation == GL_RETURN && mask[*channel] != 0.0) {
                    colours[at][channel] = encode(f32::from(held[channel]) * (value / ONE), is_srgb(channel));
                }
            }
            if operation == GL_RETURN {
                self.contexts.in_twin(surface, |copier| copier.paint(Image::Surface, None, &plane))?;
            }
            if !is_whole {
                let detail = "the frame uses what earlier frames left in it, which cannot be read";
                self.note(NoteKind::Unsupported, "accumulation buffer", detail);
            }
        } else {
            let cleared = std::array::from_fn(|channel| (((65535.0 * clear[channel]) as i32 - 1) / 2) as i16);
            scissored.for_each(|at| pixels[at] = Some(cleared));
        }
        self.accumulation.0.insert(surface, pixels);
        Ok(())
    }

    fn scissored_pixels(&self, width: u32, height: u32) -> Result<impl Iterator<Item = usize> + use<>, Error> {
        let gl = self.contexts.gl()?;
        let scissor = gl.get::<i32>(id::glGetIntegerv, &[GL_SCISSOR_BOX]).filter(|_| gl.is_enabled(GL_SCISSOR_TEST));
        let [columns, rows] = [(0, width), (1, height)].map(|(axis, side)| {
            let edges = scissor
                .map_or([0, i32::MAX], |scissor| [scissor[axis], scissor[axis].saturating_add(scissor[axis + 2])]);
            let [start, end] = edges.map(|edge| edge.clamp(0, side as i32) as usize);
            start..end
        });
        Ok(rows.flat_map(move |row| columns.clone().map(move |column| row * width as usize + column)))
    }
}
