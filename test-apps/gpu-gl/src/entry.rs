//! Receives a call of any OpenGL command, and passes one on to Mesa.

use crate::{calls, vendor};
use retake_gl_schema::abi::{MAX_PARAMS, Registers, Returned, Words, gather, invoke};
use retake_gl_schema::{Args, COMMAND_COUNT, Command, id, raise};
use std::ffi::CString;
use std::sync::OnceLock;

const STUB_BYTES: usize = 32;

// One stub for each command. It pushes the command's id, which so becomes the first argument on the stack.
std::arch::global_asm!(
    ".pushsection .text",
    ".balign {bytes}",
    ".globl test_gpu_stubs",
    ".hidden test_gpu_stubs",
    "test_gpu_stubs:",
    ".rept {count}",
    ".byte 0x68",
    ".long (. - test_gpu_stubs) / {bytes}",
    "call {arrive}",
    "add rsp, 8",
    "ret",
    ".fill {bytes} - 15, 1, 0xcc",
    ".endr",
    ".popsection",
    bytes = const STUB_BYTES,
    count = const COMMAND_COUNT,
    arrive = sym arrive,
);

unsafe extern "C" {
    fn test_gpu_stubs();
}

/// `None` for a command that goes straight to Mesa.
pub fn stub(command: &'static Command) -> Option<usize> {
    calls::is_modelled(command).then(|| test_gpu_stubs as *const () as usize + STUB_BYTES * command.id as usize)
}

#[repr(C)]
struct Stack {
    command: u64,
    return_address: u64,
    args: [u64; MAX_PARAMS],
}

#[rustfmt::skip]
extern "C" fn arrive(
    a: u64, b: u64, c: u64, d: u64, e: u64, f: u64,
    s: f64, t: f64, u: f64, v: f64, w: f64, x: f64, y: f64, z: f64,
    stack: Stack,
) -> Returned {
    let registers = Registers { integers: [a, b, c, d, e, f], floats: [s, t, u, v, w, x, y, z].map(f64::to_bits) };
    let command = Command::get(stack.command as u32);
    // SAFETY: those are the words above the program's return address.
    calls::handle(&Call { command, words: unsafe { gather(command, &registers, stack.args.as_ptr()) } })
}

/// A call of the program's, or of this library's own making.
pub struct Call {
    pub command: &'static Command,
    pub words: Words,
}

impl Call {
    pub fn new(command: u32, args: &[u64]) -> Self {
        Self { command: Command::get(command), words: std::array::from_fn(|at| args.get(at).copied().unwrap_or(0)) }
    }

    pub fn uint(&self, position: usize) -> u32 {
        self.words[position] as u32
    }

    /// The first of these parameters that the command has, if it is a number.
    pub fn named(&self, names: &[&str]) -> Option<u64> {
        let values = raise::scalars(self.command, &self.words);
        Args { command: self.command, values: &values }.named(names).map(|number| number.max(0) as u64)
    }

    /// Writes the answer of a getter whose last parameter points at a `T`.
    pub fn answer<T>(&self, value: T) {
        // SAFETY: the program has made room for the answer.
        unsafe { (self.words[self.command.params.len() - 1] as *mut T).write_unaligned(value) }
    }

    pub fn forward(&self) -> Returned {
        static FUNCTIONS: [OnceLock<usize>; COMMAND_COUNT] = [const { OnceLock::new() }; COMMAND_COUNT];
        let find = || vendor::mesa_address(&CString::new(self.command.name).unwrap());
        // SAFETY: the arguments are the program's, or this library's for the same command.
        unsafe { invoke(*FUNCTIONS[self.command.id as usize].get_or_init(find), self.command, &self.words) }
    }
}

/// One number of Mesa's state, which the context must have.
pub fn integer(pname: u32) -> u32 {
    let mut answer = 0_u32;
    Call::new(id::glGetIntegerv, &[pname.into(), &raw mut answer as u64]).forward();
    answer
}
