//! Retake's own commands.

use super::Player;
use crate::script::{Binding, Key};
use retake_format::NoteKind;
use retake_gl_driver::arrays::Array;
use retake_gl_driver::buffers::{self, Mapping};
use retake_gl_driver::framebuffers::{self, Image};
use retake_gl_driver::images::{self, Plane};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Class, Value, call, id};
use retake_replay::Error;
use std::collections::HashMap;

const LOG_BYTES: u32 = 400;

/// The replay's own mapped buffers.
#[derive(Default)]
pub struct Mappings {
    open: HashMap<Key, Mapping>,
    /// What the mapping call at each position maps, as the first pass found.
    calls: HashMap<usize, (Key, Mapping)>,
}

impl Mappings {
    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    pub fn opened(&mut self, position: usize, address: u64) {
        if let Some((buffer, mapping)) = self.calls.get(&position) {
            self.open.insert(*buffer, Mapping { address, ..*mapping });
        }
    }
}

impl Player<'_> {
    pub(super) fn execute_pseudo(&mut self, position: usize) -> Result<(), Error> {
        let (script, args) = (self.script, self.script.args(position));
        let data = args
            .values
            .last()
            .map(|value| script.stream.capture.bytes(value))
            .transpose()?
            .flatten()
            .unwrap_or_default();
        match args.command.id {
            id::retakeMakeCurrent => self.contexts.switch_to(Binding::of(args)).and_then(|()| self.imitate_es()),
            id::retakeLinked => self.confirm_link(position),
            id::retakeClientArray => self.point_at(position, data),
            id::retakeMappedWrite => self.write_mapped(position, data),
            id::retakePaint => self.paint(position, data),
            id::retakeQueryResult => self.give_result(position),
            _ => Ok(()),
        }
    }

    fn confirm_link(&mut self, position: usize) -> Result<(), Error> {
        let program = self.lower(position)?.words[0] as u32;
        self.locations.forget(self.script.key(self.contexts.binding().context, Class::Program, 0).0, program);
        let gl = self.contexts.gl()?;
        if !self.is_checking() || gl.uint_of(id::glGetProgramiv, &[program, GL_LINK_STATUS]) != 0 {
            return Ok(());
        }
        let (log, _) = gl.text(id::glGetProgramInfoLog, &[program], LOG_BYTES);
        let log = self.checks.compiler_log.take().unwrap_or(log);
        let (name, device) = (self.script.args(position).uint(0), self.contexts.driver().device);
        Err(Error::Unavailable(format!(
            "program {name} does not link on {device}: {}",
            String::from_utf8_lossy(&log).trim().replace('\n', " ")
        )))
    }

    /// Keeps the first compiler error, which says more than the link that fails because of it.
    pub(super) fn keep_compiler_log(&mut self, position: usize) -> Result<(), Error> {
        let shader = self.lower(position)?.words[0] as u32;
        let gl = self.contexts.gl()?;
        if gl.uint_of(id::glGetShaderiv, &[shader, GL_COMPILE_STATUS]) == 0 {
            self.checks.compiler_log = Some(gl.text(id::glGetShaderInfoLog, &[shader], LOG_BYTES).0);
        }
        Ok(())
    }

    fn point_at(&mut self, position: usize, data: &[u8]) -> Result<(), Error> {
        let args = self.script.args(position);
        let [kind, index, size, data_type, mode, stride] = [0, 1, 2, 3, 4, 5].map(|position| args.uint(position));
        let is_es_half = data_type == GL_HALF_FLOAT_OES && self.contexts.context()?.stands_in_for_es;
        let data_type = if is_es_half { GL_HALF_FLOAT } else { data_type };
        let array = Array { kind, index, size, data_type, mode, stride, ..Array::default() };
        let start = data.as_ptr() as u64;
        let gl = self.contexts.gl()?;
        let previous_set = array.select().map(|select| {
            let previous = gl.known_uint(GL_CLIENT_ACTIVE_TEXTURE);
            gl.run(&select);
            call!(glClientActiveTexture(previous))
        });
        // With no buffer bound, an offset is an address.
        let previous_buffer = call!(glBindBuffer(GL_ARRAY_BUFFER, gl.known_uint(GL_ARRAY_BUFFER_BINDING)));
        let pointer = array.pointer_call(Value::Offset(start.wrapping_sub(args.int(6) as u64)));
        gl.run(&call!(glBindBuffer(GL_ARRAY_BUFFER, 0)));
        let is_taken = match pointer {
            Some(pointer) if self.is_checking() => gl.succeeds(&pointer),
            pointer => pointer.map(|pointer| gl.run(&pointer)).is_some(),
        };
        [previous_buffer].iter().chain(&previous_set).for_each(|call| _ = gl.run(call));
        if !is_taken {
            // The next draw would read wherever the array pointed before.
            return Err(self.script.invalid(position, "the driver does not take an array of this kind"));
        }
        if self.is_checking() {
            self.checks.client_arrays.insert((kind, index), start..start + data.len() as u64);
        }
        Ok(())
    }

    pub(super) fn describe_new_mapping(&mut self, position: usize) -> Result<(), Error> {
        let args = self.script.args(position);
        if args.command.result == retake_gl_schema::Kind::Opaque
            && let Some(buffer) = self.subject(args, Class::Buffer)?
            && let Some(mapping) = self.current_mapping(buffer)?
        {
            self.mappings.calls.insert(position, (buffer, mapping));
            self.mappings.opened(position, mapping.address);
        }
        Ok(())
    }

    pub(super) fn current_mapping(&self, buffer: Key) -> Result<Option<Mapping>, Error> {
        let gl = self.contexts.gl()?;
        let live =
            self.names.entries.get(&buffer).map(|entry| entry.live as u32).filter(|live| buffers::exists(gl, *live));
        Ok(live.and_then(|live| buffers::describe(gl, live).mapping))
    }

    fn write_mapped(&mut self, position: usize, data: &[u8]) -> Result<(), Error> {
        let args = self.script.args(position);
        let buffer = self.script.key(self.contexts.binding().context, Class::Buffer, args.uint(0).into());
        let mapping =
            if self.is_checking() { self.current_mapping(buffer)? } else { self.mappings.open.get(&buffer).copied() };
        let place = mapping.filter(|mapping| mapping.address != 0 && mapping.access & GL_MAP_WRITE_BIT != 0).and_then(
            |mapping| {
                let start = args.count(1).checked_sub(mapping.offset)?;
                (start.checked_add(data.len())? <= mapping.length).then_some(mapping.address + start as u64)
            },
        );
        let place = place.ok_or_else(|| self.script.invalid(position, "it writes outside what is mapped"))?;
        // SAFETY: the range is inside a mapping that is open.
        unsafe { (place as *mut u8).copy_from_nonoverlapping(data.as_ptr(), data.len()) };
        if self.is_checking() {
            self.note_change(position)?;
        }
        Ok(())
    }

    fn paint(&mut self, position: usize, data: &[u8]) -> Result<(), Error> {
        let (args, name) = (self.script.args(position), self.lower(position)?.words[1] as u32);
        let plane = Plane {
            aspect: args.uint(4),
            data_type: args.uint(5),
            width: args.uint(6),
            height: args.uint(7),
            bytes: data.to_vec(),
        };
        if !plane.is_whole() {
            return Err(self.script.invalid(position, "its pixels do not match its size"));
        }
        let (image, surface) = match args.class(1) {
            Some(Class::Surface) => (Image::Surface, name),
            Some(Class::Renderbuffer) => (Image::Renderbuffer(name), 0),
            _ => (Image::Texture { name, level: 0, layer: Some(args.uint(2)) }, 0),
        };
        let sample = u32::try_from(args.int(3)).ok();
        if self.contexts.in_twin(surface, |copier| copier.paint(image, sample, &plane))?.is_none() {
            let subject = format!("{} {}", args.class(1).map_or("image", Class::name), args.uint(1));
            self.note(NoteKind::Unsupported, subject, "this driver would not draw its earlier contents into it");
        }
        Ok(())
    }

    /// Runs the query around one covered pixel, or around nothing.
    fn give_result(&mut self, position: usize) -> Result<(), Error> {
        let (args, query) = (self.script.args(position), self.lower(position)?.words[0]);
        let gl = self.contexts.gl()?;
        let program = images::link(gl, images::COVERING_TRIANGLE, "void main() {}");
        let [framebuffer, array] = [id::glGenFramebuffers, id::glGenVertexArrays].map(|maker| gl.generate(maker));
        let image = framebuffers::with_bound(gl, framebuffer, || {
            let image = framebuffers::attach_canvas(gl, 1);
            gl.run_all(&[
                call!(glBindVertexArray(array)),
                call!(glUseProgram(program)),
                call!(glBeginQuery(args.uint(1), query)),
                call!(glDrawArrays(GL_TRIANGLES, 0, if args.uint(2) == 0 { 0 } else { 3 })),
                call!(glEndQuery(args.uint(1))),
                call!(glUseProgram(0)),
                call!(glDeleteProgram(program)),
            ]);
            image
        });
        gl.delete(id::glDeleteFramebuffers, framebuffer);
        gl.delete(id::glDeleteRenderbuffers, image);
        gl.delete(id::glDeleteVertexArrays, array);
        Ok(())
    }
}
