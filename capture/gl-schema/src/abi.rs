//! Calls of any signature, by the System V calling convention of x86-64.
//!
//! Integers and pointers fill six registers, floats eight others, and what is left goes on the stack, eight bytes
//! each. A callee ignores what it does not expect, so one function type serves every command.

#[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
compile_error!("Retake's OpenGL support is written for Linux on x86-64");

use crate::Command;

pub const MAX_PARAMS: usize = 23;
const INTEGER_REGISTERS: usize = 6;
const FLOAT_REGISTERS: usize = 8;

/// A call's arguments in order, each in the low bits of a word.
pub type Words = [u64; MAX_PARAMS];

#[repr(C)]
#[derive(Default)]
pub struct Registers {
    pub integers: [u64; INTEGER_REGISTERS],
    pub floats: [u64; FLOAT_REGISTERS],
}

/// The two registers that a result may be in.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Returned {
    pub integer: u64,
    pub float: f64,
}

/// Too large for registers, so passing it by value lays it on the stack.
#[repr(C)]
#[derive(Default)]
struct Stack([u64; MAX_PARAMS - INTEGER_REGISTERS]);

enum Place {
    Integer(usize),
    Float(usize),
    Stack(usize),
}

fn places(command: &Command) -> impl Iterator<Item = Place> {
    let (mut integers, mut floats, mut stack) = (0..INTEGER_REGISTERS, 0..FLOAT_REGISTERS, 0..);
    command.params.iter().filter_map(move |param| {
        let register =
            if param.kind.is_float() { floats.next().map(Place::Float) } else { integers.next().map(Place::Integer) };
        register.or_else(|| stack.next().map(Place::Stack))
    })
}

fn scatter(command: &Command, words: &Words) -> (Registers, Stack) {
    let (mut registers, mut stack) = (Registers::default(), Stack::default());
    for (word, place) in words.iter().zip(places(command)) {
        match place {
            Place::Integer(register) => registers.integers[register] = *word,
            Place::Float(register) => registers.floats[register] = *word,
            Place::Stack(slot) => stack.0[slot] = *word,
        }
    }
    (registers, stack)
}

impl Registers {
    /// `None` for a command that needs the stack too.
    pub fn holding(command: &Command, words: &Words) -> Option<Self> {
        places(command).all(|place| !matches!(place, Place::Stack(_))).then(|| scatter(command, words).0)
    }

    /// # Safety
    /// These are valid arguments for `function`, and all that it takes.
    #[inline]
    pub unsafe fn call(&self, function: usize) {
        type Any = unsafe extern "C" fn(u64, u64, u64, u64, u64, u64, f64, f64, f64, f64, f64, f64, f64, f64);
        let (i, f) = (self.integers, self.floats.map(f64::from_bits));
        // SAFETY: every argument is where the callee's own signature puts it.
        unsafe {
            let function = std::mem::transmute::<usize, Any>(function);
            function(i[0], i[1], i[2], i[3], i[4], i[5], f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7])
        }
    }
}

/// # Safety
/// `stack` points at the stack arguments of a call of `command`.
pub unsafe fn gather(command: &Command, registers: &Registers, stack: *const u64) -> Words {
    let mut words = [0; MAX_PARAMS];
    for (word, place) in words.iter_mut().zip(places(command)) {
        *word = match place {
            Place::Integer(register) => registers.integers[register],
            Place::Float(register) => registers.floats[register],
            // SAFETY: the caller pushed a word for each parameter that got no register.
            Place::Stack(slot) => unsafe { stack.add(slot).read() },
        };
    }
    words
}

/// # Safety
/// `function` implements `command`, and `words` are valid arguments for it.
pub unsafe fn invoke(function: usize, command: &Command, words: &Words) -> Returned {
    #[rustfmt::skip]
    type Any = unsafe extern "C" fn(u64, u64, u64, u64, u64, u64, f64, f64, f64, f64, f64, f64, f64, f64, Stack) -> Returned;
    if command.params.len() <= INTEGER_REGISTERS && !command.params.iter().any(|param| param.kind.is_float()) {
        type Plain = unsafe extern "C" fn(u64, u64, u64, u64, u64, u64) -> Returned;
        // SAFETY: most commands take only a few integers, which are in order already.
        return unsafe {
            std::mem::transmute::<usize, Plain>(function)(words[0], words[1], words[2], words[3], words[4], words[5])
        };
    }
    let (registers, stack) = scatter(command, words);
    let (i, f) = (registers.integers, registers.floats.map(f64::from_bits));
    // SAFETY: every argument is where the callee's own signature puts it.
    unsafe {
        let function = std::mem::transmute::<usize, Any>(function);
        function(i[0], i[1], i[2], i[3], i[4], i[5], f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7], stack)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{COMMANDS, id};

    #[test]
    fn every_command_fits() {
        assert_eq!(COMMANDS.iter().map(|command| command.params.len()).max(), Some(MAX_PARAMS));
    }

    #[test]
    fn mixed_arguments_reach_a_c_function() {
        extern "C" fn map2(a: u32, b: f64, c: f64, d: i32, e: i32, f: f64, g: f64, h: i32, i: i32, j: u64) -> u64 {
            u64::from((a, b, c, d, e, f, g, h, i, j) == (1, 2.0, 3.0, 4, 5, 6.0, 7.0, 8, 9, 10))
        }
        extern "C" fn blit(_: i32, _: i32, _: i32, _: i32, _: i32, f: i32, g: i32, _: i32, _: u32, j: u32) -> u64 {
            u64::from((f, g, j) == (6, 7, 10))
        }
        for (function, command) in [(map2 as *const (), id::glMap2d), (blit as *const (), id::glBlitFramebuffer)] {
            let command = Command::get(command);
            let mut words = [0; MAX_PARAMS];
            for (number, (word, param)) in (1..).zip(words.iter_mut().zip(command.params)) {
                *word = if param.kind.is_float() { (number as f64).to_bits() } else { number };
            }
            assert_eq!(unsafe { invoke(function as usize, command, &words) }.integer, 1, "{}", command.name);
        }
    }
}
