//! The exported OpenGL functions. Each jumps through one of two tables, and swapping them is a single store.

use super::{front_buffer, intercept};
use retake_gl_schema::abi::{MAX_PARAMS, Registers, Returned, gather};
use retake_gl_schema::{COMMAND_COUNT, Command, id, with_all_commands};
use std::arch::naked_asm;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

type Table = [AtomicPtr<()>; COMMAND_COUNT];

/// A slot leads to the driver once its command has been called and has proved to be of no interest.
static IDLE: Table = [const { AtomicPtr::new(trampoline as *mut ()) }; COMMAND_COUNT];
static WATCHING: Table = [const { AtomicPtr::new(trampoline as *mut ()) }; COMMAND_COUNT];
static ACTIVE: AtomicPtr<Table> = AtomicPtr::new((&raw const IDLE).cast_mut());

macro_rules! export {
    ($($name:ident $id:literal)*) => {
        $(
            #[unsafe(naked)]
            #[unsafe(no_mangle)]
            extern "C" fn $name() {
                // No OpenGL function is variadic, so `rax` is as free as `r11`.
                naked_asm!(
                    concat!("mov r11d, ", $id),
                    "mov rax, [rip + {active}]",
                    concat!("jmp qword ptr [rax + 8 * ", $id, "]"),
                    active = sym ACTIVE,
                )
            }
        )*
        /// By id: OpenGL's commands sort before Retake's own.
        static STUBS: &[extern "C" fn()] = &[$($name),*];
    };
}
with_all_commands!(export);

pub fn stub(command: &Command) -> Option<usize> {
    STUBS.get(command.id as usize).map(|stub| *stub as usize)
}

/// Whether every call comes to [`intercept`], or only those whose idle slot still does.
pub fn watch_everything(everything: bool) {
    ACTIVE.store(std::ptr::from_ref(if everything { &WATCHING } else { &IDLE }).cast_mut(), Relaxed);
}

pub fn bypass(command: &Command, function: usize) {
    let function = match command.id {
        id::glGetIntegerv => get_integers as *mut (),
        id::glDrawBuffer => front_buffer::draw_buffer as *mut (),
        id::glDrawBuffers => front_buffer::draw_buffers as *mut (),
        _ => function as *mut (),
    };
    IDLE[command.id as usize].store(function, Relaxed);
}

/// Makes the next call of a command come to [`intercept`] again.
pub fn catch(command: u32) {
    IDLE[command as usize].store(trampoline as *mut (), Relaxed);
}

/// Too hot to intercept, but a few of its answers are changed.
extern "C" fn get_integers(pname: u32, answer: *mut i32) {
    let command = Command::get(id::glGetIntegerv);
    if crate::hide::changes_integer(pname) {
        let mut words = [0; MAX_PARAMS];
        words[..2].copy_from_slice(&[pname.into(), answer as u64]);
        intercept::call(command, words);
    } else {
        // SAFETY: this is in the table only once the driver's function has been found.
        unsafe {
            std::mem::transmute::<usize, extern "C" fn(u32, *mut i32)>(crate::real::function(command))(pname, answer)
        }
    }
}

/// Lays the argument registers out as [`Registers`], and calls [`arrive`] with the command's id from `r11`.
#[unsafe(naked)]
extern "C" fn trampoline() {
    naked_asm!(
        ".cfi_startproc",
        "sub rsp, 120",
        ".cfi_adjust_cfa_offset 120",
        "mov [rsp], rdi",
        "mov [rsp + 8], rsi",
        "mov [rsp + 16], rdx",
        "mov [rsp + 24], rcx",
        "mov [rsp + 32], r8",
        "mov [rsp + 40], r9",
        "movq [rsp + 48], xmm0",
        "movq [rsp + 56], xmm1",
        "movq [rsp + 64], xmm2",
        "movq [rsp + 72], xmm3",
        "movq [rsp + 80], xmm4",
        "movq [rsp + 88], xmm5",
        "movq [rsp + 96], xmm6",
        "movq [rsp + 104], xmm7",
        "mov edi, r11d",
        "mov rsi, rsp",
        "lea rdx, [rsp + 128]",
        "call {arrive}",
        "add rsp, 120",
        ".cfi_adjust_cfa_offset -120",
        "ret",
        ".cfi_endproc",
        arrive = sym arrive,
    )
}

extern "C" fn arrive(id: u32, registers: &Registers, stack: *const u64) -> Returned {
    let command = Command::get(id);
    // SAFETY: `stack` is just above the return address of the program's call.
    intercept::call(command, unsafe { gather(command, registers, stack) })
}
