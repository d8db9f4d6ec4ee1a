//! What the first pass does around each call: nothing reaches the driver that would make it read or write memory that
//! the capture does not hold, and no error that the program did not have goes unsaid.

use super::Player;
use retake_format::{Catalog, NoteKind};
use retake_gl_driver::arrays;
use retake_gl_driver::draws::{self, Reach};
use retake_gl_schema::constants::*;
use retake_gl_schema::lower::check_sizes;
use retake_gl_schema::pixels::{PixelStore, pixel_bits};
use retake_gl_schema::size::PointerState;
use retake_gl_schema::{Args, CATALOG, Kind, PointerBase, Role, Value, id};
use retake_replay::Error;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// The most that one call may read back into client memory.
const MAX_OUTPUT_BYTES: usize = 4 << 30;

#[derive(Default)]
pub struct Checks {
    /// The positions of the calls that no pass makes.
    pub skipped: HashSet<usize>,
    /// The addresses behind each client array, by its kind and index.
    pub client_arrays: HashMap<(u32, u32), Range<u64>>,
    /// The mode of the list being compiled.
    pub compiling: Option<u32>,
    pub compiler_log: Option<Vec<u8>>,
    in_primitive: bool,
}

pub fn enumerant(value: u32) -> String {
    CATALOG.enumerant("ErrorCode", value.into()).map_or_else(|| format!("{value:#x}"), str::to_owned)
}

/// Stands in where the driver may not be asked, between `glBegin` and `glEnd`.
struct NoBuffers;

impl PointerState for NoBuffers {
    fn has_buffer(&self, _: PointerBase) -> bool {
        false
    }

    fn unpack(&self) -> PixelStore {
        PixelStore::default()
    }
}

impl Player<'_> {
    pub(super) fn check_before(&mut self, position: usize) -> Result<(), Error> {
        let (script, args) = (self.script, self.script.args(position));
        let command = args.command;
        // Nothing was read for a call that failed, and it did nothing. Calls of plain numbers may fail halfway.
        let is_plain = !command.params.iter().any(|param| param.kind.is_pointer())
            && args.objects().all(|object| object.0.keeps_its_name());
        let failed =
            script.failed(position) && !(is_plain && matches!(command.role, Role::End | Role::CallList | Role::Plain));
        let unread = command
            .params
            .iter()
            .zip(args.values)
            .any(|pair| matches!(pair, (param, Value::Opaque) if matches!(param.kind, Kind::Data(..))));
        let unsupported = unread || matches!(command.role, Role::Unsupported(_));
        if failed || unsupported {
            return self.skip(position, (!failed).then_some("Retake cannot replay it"));
        }
        self.check_offered(args)?;

        let in_primitive = self.checks.in_primitive;
        let switches_restart = matches!(command.id, id::glEnableClientState | id::glDisableClientState)
            && args.uint(0) == GL_PRIMITIVE_RESTART_NV;
        if in_primitive
            && !matches!(command.role, Role::Vertex | Role::CallList | Role::End)
            && command.id != id::glEndList
            && !switches_restart
        {
            // It can only have been an error, which the program got at glEnd.
            return self.skip(position, None);
        }
        let resolver = self.resolver()?;
        let state: &dyn PointerState = if in_primitive { &NoBuffers } else { resolver.gl };
        check_sizes(args, &resolver, state).map_err(|fault| script.invalid(position, &fault))?;
        if !in_primitive {
            self.check_index_buffer(position)?;
            self.check_client_arrays(position)?;
            self.provide_output(position)?;
            self.note_change(position)?;
            self.contexts.gl()?.take_error();
        }
        Ok(())
    }

    pub(super) fn check_after(&mut self, position: usize) -> Result<(), Error> {
        let command = self.script.args(position).command;
        self.checks.in_primitive = match command.role {
            Role::Begin => true,
            Role::End => false,
            _ => self.checks.in_primitive && command.id != id::glEndList,
        };
        if self.checks.in_primitive {
            return Ok(());
        }
        if let Some(error) = self.contexts.gl()?.take_error().filter(|_| !self.script.failed(position)) {
            let detail = format!("call {position} raised {} here, and not in the program", enumerant(error));
            self.note(NoteKind::Unsupported, command.name, detail);
        }
        if matches!(command.canonical, id::glCompileShader | id::glCompileShaderIncludeARB) {
            self.keep_compiler_log(position)?;
        }
        self.describe_new_mapping(position)
    }

    fn skip(&mut self, position: usize, reason: Option<&str>) -> Result<(), Error> {
        self.checks.skipped.insert(position);
        let name = self.script.args(position).command.name;
        let said = self
            .script
            .stream
            .capture
            .description()
            .notes
            .iter()
            .any(|note| note.kind == NoteKind::Unsupported && note.subject == name);
        if let Some(reason) = reason.filter(|_| !said) {
            self.note(NoteKind::Unsupported, name, reason);
        }
        Ok(())
    }

    /// A command that the program's driver did not advertise either is tried all the same.
    fn check_offered(&self, args: Args) -> Result<(), Error> {
        let captured = self.script.contexts.get(&self.contexts.binding().context).map(|spec| &spec.profile);
        if self.contexts.gl()?.has(args.command.id)
            || captured.and_then(|profile| profile.offered(args.command)).is_none()
        {
            return Ok(());
        }
        let (driver, needed) = (self.contexts.driver(), args.command.providers.join(" or "));
        Err(Error::Unavailable(format!(
            "the frame uses {}, which needs {needed}; {} has {}",
            args.command.name, driver.device, driver.version
        )))
    }

    /// Mesa follows a null pointer when an indirect draw's index buffer has no storage.
    fn check_index_buffer(&mut self, position: usize) -> Result<(), Error> {
        let (args, gl) = (self.script.args(position), self.contexts.gl()?);
        let is_indexed_and_indirect = ["type", "indirect"].iter().all(|name| args.command.position(name).is_some());
        if is_indexed_and_indirect
            && gl.uint_of(id::glGetBufferParameteriv, &[GL_ELEMENT_ARRAY_BUFFER, GL_BUFFER_SIZE]) == 0
        {
            return self.skip(position, Some("its index buffer is empty"));
        }
        Ok(())
    }

    fn check_client_arrays(&mut self, position: usize) -> Result<(), Error> {
        let (script, args) = (self.script, self.script.args(position));
        let (mut reach, resolver) = (Some(Reach::default()), self.resolver()?);
        let gl = resolver.gl;
        let elements = || {
            let primitive = (position..script.stream.calls.len()).map(|position| script.args(position));
            let length = if args.command.role == Role::Begin { usize::MAX } else { 1 };
            let calls = primitive.take(length).take_while(|args| args.command.role != Role::End);
            calls.filter(|args| args.command.canonical == id::glArrayElement).map(|args| args.int(0))
        };
        if !draws::reads_arrays(args) && elements().next().is_none() {
            return Ok(());
        }
        let in_client_memory: Vec<_> = arrays::enabled(gl).into_iter().filter(|array| array.buffer == 0).collect();
        if in_client_memory.is_empty() || !(gl.profile.es || gl.profile.compatibility()) {
            return Ok(());
        }
        if draws::reads_arrays(args) {
            reach = draws::reach(gl, args, &resolver);
        }
        let restart = draws::restart_index(gl, 4);
        let Some(mut reach) = reach else {
            return self.skip(position, Some("it reads client arrays, and how far cannot be worked out"));
        };
        elements().for_each(|element| reach.add_element(element, restart));
        for array in in_client_memory {
            let (read, held) = (reach.bytes(&array), self.checks.client_arrays.get(&(array.kind, array.index)));
            let [start, end] = [read.start, read.end].map(|offset| array.pointer.wrapping_add(offset as u64));
            if !read.is_empty() && !held.is_some_and(|held| held.start <= start && start <= end && end <= held.end) {
                return Err(script.invalid(position, "it reads more of a client array than the capture holds"));
            }
        }
        Ok(())
    }

    /// Gives a read-back somewhere to go.
    fn provide_output(&mut self, position: usize) -> Result<(), Error> {
        let (args, gl) = (self.script.args(position), self.contexts.gl()?);
        let Some((Kind::Output(source), Value::Opaque | Value::Null)) =
            args.command.params.last().map(|param| param.kind).zip(args.values.last())
        else {
            return Ok(());
        };
        let count = |name: &str| args.named(&[name]).unwrap_or(0).max(0) as usize;
        let bytes = match args.command.canonical {
            _ if gl.has_buffer(source) => None,
            id::glReadPixels | id::glReadnPixels => {
                let [alignment, row_length, skip_pixels, skip_rows] =
                    [GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS]
                        .map(|pname| gl.uint(pname) as usize);
                let pack = PixelStore { alignment, row_length, skip_pixels, skip_rows, ..PixelStore::default() };
                pixel_bits(args.uint(4), args.uint(5))
                    .and_then(|bits| pack.bytes(bits, count("width"), count("height"), None))
            }
            id::glSelectBuffer | id::glFeedbackBuffer => Some(4 * count("size")),
            _ if source == PointerBase::Client => Some(count("size")),
            // Reading a texture or a query's result changes nothing, and its size is not in the call.
            _ => None,
        };
        match bytes.filter(|bytes| *bytes <= MAX_OUTPUT_BYTES) {
            Some(bytes) => drop(self.outputs.insert(position, vec![0; bytes.max(1)])),
            None => self.skip(position, None)?,
        }
        Ok(())
    }
}
