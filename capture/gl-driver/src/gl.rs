//! Calls into one context, through the generated tables.
//!
//! A query answers `None` when the context lacks the command or raises an error. That is how every table in this crate
//! learns what a context supports, so the error flag must be clear beforehand.

use crate::Profile;
use bytemuck::Pod;
use retake_format::Driver;
use retake_gl_schema::abi::{MAX_PARAMS, Words, invoke};
use retake_gl_schema::constants::*;
use retake_gl_schema::lower::{Verbatim, lower};
use retake_gl_schema::pixels::PixelStore;
use retake_gl_schema::size::PointerState;
use retake_gl_schema::{Args, COMMAND_COUNT, Call, Command, PointerBase, Value, call, id, make};
use std::cell::OnceCell;
use std::ffi::CStr;

/// More than any query of fixed size returns: the polygon stipple has 32 words.
pub const MAX_ANSWER: usize = 32;
/// A driver may keep one flag for each kind of error, and a lost context reports errors for ever.
const MAX_ERROR_FLAGS: usize = 8;

pub struct Gl {
    pub profile: Profile,
    load: fn(&'static Command) -> usize,
    functions: Vec<OnceCell<usize>>,
}

impl Gl {
    /// # Safety
    /// A context is current, and `load` gives its functions, or 0. The same context must be current whenever this is
    /// used.
    pub unsafe fn new(load: fn(&'static Command) -> usize) -> Self {
        let functions = vec![OnceCell::new(); COMMAND_COUNT];
        // These are in every context that they are asked of, and are needed to learn which one this is.
        for basic in [id::glGetString, id::glGetStringi, id::glGetIntegerv, id::glGetError] {
            functions[basic as usize].get_or_init(|| load(Command::get(basic)));
        }
        let mut gl = Self { profile: Profile::default(), load, functions };
        let version = gl.string(&call!(glGetString(GL_VERSION)));
        let Profile { es, version: number, .. } = Profile::parse(&version, 0, 0, "");
        // No error may be raised here: the program's own could be pending.
        let asked = |wanted: bool, pname: u32| if wanted { gl.known_uint(pname) } else { 0 };
        let mask = asked(!es && number >= 32, GL_CONTEXT_PROFILE_MASK);
        let flags = asked(number >= if es { 32 } else { 30 }, GL_CONTEXT_FLAGS);
        gl.profile.version = number;
        gl.profile = Profile::parse(&version, mask, flags, &gl.extensions().join(" "));
        gl
    }

    /// In the driver's order.
    pub fn extensions(&self) -> Vec<String> {
        if self.profile.version < 30 {
            return self.string(&call!(glGetString(GL_EXTENSIONS))).split_whitespace().map(str::to_owned).collect();
        }
        (0..self.known_uint(GL_NUM_EXTENSIONS))
            .map(|index| self.string(&call!(glGetStringi(GL_EXTENSIONS, index))))
            .collect()
    }

    /// The function for a command or for an alias of it, if the context has one.
    pub fn function(&self, command: u32) -> Option<usize> {
        let find = || self.profile.offered(Command::get(command)).map_or(0, self.load);
        Some(*self.functions[command as usize].get_or_init(find)).filter(|function| *function != 0)
    }

    pub fn has(&self, command: u32) -> bool {
        self.function(command).is_some()
    }

    /// # Safety
    /// `words` are valid arguments.
    pub unsafe fn invoke(&self, command: u32, words: &Words) -> Option<u64> {
        // SAFETY: the function is this command's.
        self.function(command).map(|function| unsafe { invoke(function, Command::get(command), words) }.integer)
    }

    /// Makes a call of Retake's own making, whose data is as long as its arguments say. Never pass one from a file.
    /// Does nothing if the context lacks the command.
    pub fn run(&self, call: &Call) -> u64 {
        let lowered = lower(Args::of(call), &mut Verbatim);
        // SAFETY: the pointers are to the call's own data, which outlives it.
        unsafe { self.invoke(call.command, &lowered.words) }.unwrap_or(0)
    }

    /// Runs the calls, and ignores their errors.
    pub fn run_all<'a>(&self, calls: impl IntoIterator<Item = &'a Call>) {
        for call in calls {
            self.run(call);
        }
        self.take_error();
    }

    pub fn succeeds(&self, call: &Call) -> bool {
        self.run(call);
        self.take_error().is_none() && self.has(call.command)
    }

    /// Runs a call whose last argument is where the driver writes.
    ///
    /// # Safety
    /// `output` is large enough.
    pub unsafe fn fill<T: Pod>(&self, call: &Call, output: &mut [T]) -> bool {
        let mut lowered = lower(Args::of(call), &mut Verbatim);
        lowered.words[call.args.len() - 1] = output.as_mut_ptr() as u64;
        // SAFETY: the caller's promise.
        unsafe { self.invoke(call.command, &lowered.words) }.is_some() && self.take_error().is_none()
    }

    /// Clears the error flags, and returns the first.
    pub fn take_error(&self) -> Option<u32> {
        // SAFETY: it has no arguments.
        let next = || unsafe { self.invoke(id::glGetError, &[0; MAX_PARAMS]) }.map(|error| error as u32);
        let errors = std::iter::from_fn(|| next().filter(|error| *error != GL_NO_ERROR));
        errors.take(MAX_ERROR_FLAGS).reduce(|first, _| first)
    }

    /// Like [`Self::get`], for a query that cannot fail. It leaves the error flags alone.
    pub fn ask<T: Pod>(&self, getter: u32, args: &[u32]) -> Option<[T; MAX_ANSWER]> {
        assert_eq!(args.len() + 1, Command::get(getter).params.len(), "arguments of {}", Command::get(getter).name);
        let (mut words, mut answer) = ([0; MAX_PARAMS], [T::zeroed(); MAX_ANSWER]);
        words.iter_mut().zip(args).for_each(|(word, arg)| *word = (*arg).into());
        words[args.len()] = answer.as_mut_ptr() as u64;
        // SAFETY: a getter takes numbers and then its output, which has room for any answer of fixed size.
        unsafe { self.invoke(getter, &words) }.map(|_| answer)
    }

    /// The answer of a getter that takes `args` and then an array of `T`, for a query of fixed size.
    pub fn get<T: Pod>(&self, getter: u32, args: &[u32]) -> Option<[T; MAX_ANSWER]> {
        self.ask(getter, args).filter(|_| self.take_error().is_none())
    }

    /// The first number of an integer getter's answer, or 0.
    pub fn uint_of(&self, getter: u32, args: &[u32]) -> u32 {
        self.get::<u32>(getter, args).map_or(0, |answer| answer[0])
    }

    pub fn int(&self, pname: u32) -> Option<i32> {
        self.get(id::glGetIntegerv, &[pname]).map(|answer| answer[0])
    }

    /// 0 where the context has no such state.
    pub fn uint(&self, pname: u32) -> u32 {
        self.uint_of(id::glGetIntegerv, &[pname])
    }

    /// For state that the context surely has. It leaves the error flags alone.
    pub fn known_uint(&self, pname: u32) -> u32 {
        self.known_uint_of(id::glGetIntegerv, &[pname])
    }

    pub fn known_uint_of(&self, getter: u32, args: &[u32]) -> u32 {
        self.ask::<u32>(getter, args).map_or(0, |answer| answer[0])
    }

    /// The answer of a command that returns a `GLboolean`.
    pub fn is(&self, call: &Call) -> Option<bool> {
        let answer = self.run(call) as u8 != 0;
        (self.take_error().is_none() && self.has(call.command)).then_some(answer)
    }

    /// False where the context has no such capability.
    pub fn is_enabled(&self, capability: u32) -> bool {
        self.is(&call!(glIsEnabled(capability))) == Some(true)
    }

    /// The answer of `glGetString` or `glGetStringi`.
    fn string(&self, call: &Call) -> String {
        let address = self.run(call) as *const std::ffi::c_char;
        if address.is_null() {
            return String::new();
        }
        // SAFETY: it is a static string.
        unsafe { CStr::from_ptr(address) }.to_string_lossy().into_owned()
    }

    /// The text from a getter whose parameters end in a buffer's size, some outputs, and the buffer; with the first
    /// number of each of those outputs. It leaves the error flags alone.
    pub fn text(&self, getter: u32, args: &[u32], capacity: u32) -> (Vec<u8>, [u32; 3]) {
        let (mut words, mut text, mut outputs) = ([0; MAX_PARAMS], vec![0_u8; capacity as usize + 1], [0_u32; 3]);
        let addresses = outputs.each_mut().map(|output| std::ptr::from_mut(output) as u64);
        let given = args.iter().chain([&capacity]).map(|arg| u64::from(*arg));
        words.iter_mut().zip(given.chain(addresses)).for_each(|(word, arg)| *word = arg);
        words[Command::get(getter).params.len() - 1] = text.as_mut_ptr() as u64;
        // SAFETY: the driver writes at most `capacity` bytes, and one number to each other output.
        unsafe { self.invoke(getter, &words) };
        text.truncate(text.iter().position(|byte| *byte == 0).unwrap_or(0));
        (text, outputs)
    }

    /// A new name from a `glGen*` command, or 0.
    pub fn generate(&self, generator: u32) -> u32 {
        self.uint_of(generator, &[1])
    }

    /// Deletes one object with a `glDelete*s` command.
    pub fn delete(&self, deleter: u32, name: u32) {
        self.run(&make(deleter, vec![Value::Int(1), Value::Array(vec![Value::Handle(name.into())])]));
    }

    /// Mesa gathers the vertices of `glBegin` and of lists across calls, and a timestamp does not send them on.
    /// Deleting no lists does.
    pub fn send_gathered_vertices(&self) {
        if self.profile.compatibility() {
            self.run(&call!(glDeleteLists(1, 0)));
        }
    }

    /// Makes a driver that gathers a pass start on it. Unlike `glFlush`, this shows nothing in a window's front buffer.
    pub fn end_pass(&self) {
        let fence = self.run(&call!(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)));
        self.run(&call!(glDeleteSync(fence)));
    }

    pub fn driver(&self) -> Driver {
        let string = |name: u32| self.string(&call!(glGetString(name)));
        Driver { vendor: string(GL_VENDOR), device: string(GL_RENDERER), version: string(GL_VERSION) }
    }
}

impl PointerState for Gl {
    fn has_buffer(&self, source: PointerBase) -> bool {
        source.binding().is_some_and(|binding| self.uint(binding) != 0)
    }

    fn unpack(&self) -> PixelStore {
        let get = |pname: u32| self.uint(pname) as usize;
        let block = [
            GL_UNPACK_COMPRESSED_BLOCK_WIDTH,
            GL_UNPACK_COMPRESSED_BLOCK_HEIGHT,
            GL_UNPACK_COMPRESSED_BLOCK_DEPTH,
            GL_UNPACK_COMPRESSED_BLOCK_SIZE,
        ];
        PixelStore {
            alignment: get(GL_UNPACK_ALIGNMENT),
            row_length: get(GL_UNPACK_ROW_LENGTH),
            image_height: get(GL_UNPACK_IMAGE_HEIGHT),
            skip_pixels: get(GL_UNPACK_SKIP_PIXELS),
            skip_rows: get(GL_UNPACK_SKIP_ROWS),
            skip_images: get(GL_UNPACK_SKIP_IMAGES),
            block: if self.profile.es { [0; 4] } else { block.map(get) },
        }
    }
}
