//! Entry points for commands that the tables lack, such as those newer than the registry.
//!
//! Their signatures are not known. So each is a stub that keeps every argument as it is, notes the call, and jumps on.

use crate::commands::CommandBuffer;
use crate::{frames, lock};
use retake_vulkan_schema::{FORWARDED, Function};
use std::ffi::CStr;
use std::sync::{Mutex, OnceLock};

/// The registry has about 150 commands that the tables lack.
const STUBS: usize = 1024;
const STUB_BYTES: usize = 16;
/// These leave nothing that a frame could use without naming it.
const HARMLESS: [&str; 4] = ["vkGet", "vkEnumerate", "vkDestroy", "vkCreate"];

struct Target {
    name: String,
    next: Function,
}

static TARGETS: [OnceLock<Target>; STUBS] = [const { OnceLock::new() }; _];
static ADDING: Mutex<()> = Mutex::new(());

std::arch::global_asm!(
    ".pushsection .text.retake_untracked, \"ax\", @progbits",
    ".balign {stub_bytes}",
    ".globl retake_untracked_stubs",
    ".hidden retake_untracked_stubs",
    "retake_untracked_stubs:",
    ".set retake_stub, 0",
    ".rept {stubs}",
    "mov eax, offset retake_stub",
    "jmp 2f",
    ".balign {stub_bytes}",
    ".set retake_stub, retake_stub + 1",
    ".endr",
    "2:",
    ".irp register, rdi, rsi, rdx, rcx, r8, r9",
    "push \\register",
    ".endr",
    // Room for the eight registers of floats, and eight bytes that align the stack.
    "sub rsp, 72",
    ".irp number, 0, 1, 2, 3, 4, 5, 6, 7",
    "movq [rsp + 8 * \\number], xmm\\number",
    ".endr",
    "mov rsi, rax",
    "call {called}",
    ".irp number, 0, 1, 2, 3, 4, 5, 6, 7",
    "movq xmm\\number, [rsp + 8 * \\number]",
    ".endr",
    "add rsp, 72",
    ".irp register, r9, r8, rcx, rdx, rsi, rdi",
    "pop \\register",
    ".endr",
    "jmp rax",
    ".popsection",
    stubs = const STUBS,
    stub_bytes = const STUB_BYTES,
    called = sym called,
);

unsafe extern "C" {
    static retake_untracked_stubs: [[u8; STUB_BYTES]; STUBS];
}

/// What to give the program for a device's command that has no hook: `next` itself, if that does no harm.
pub fn entry_point(name: &CStr, next: Function) -> Function {
    let name = name.to_string_lossy();
    if FORWARDED.binary_search(&&*name).is_ok() || HARMLESS.iter().any(|start| name.starts_with(start)) {
        return next;
    }
    let _adding = lock(&ADDING);
    let is_ours = |target: &OnceLock<Target>| {
        let target = target.get_or_init(|| Target { name: name.to_string(), next });
        target.name == name && std::ptr::fn_addr_eq(target.next, next)
    };
    // With every stub taken, the program must still run. The picture check is then all that can tell.
    TARGETS.iter().position(is_ours).map_or(next, |stub| {
        // SAFETY: the stub takes whatever `next` takes.
        unsafe { std::mem::transmute::<*const u8, Function>(retake_untracked_stubs[stub].as_ptr()) }
    })
}

unsafe extern "C" fn called(receiver: u64, stub: usize) -> Function {
    let target = TARGETS[stub].get().expect("a stub is handed out once it has a target");
    if target.name.starts_with("vkCmd") {
        // SAFETY: the program is recording the buffer.
        unsafe { CommandBuffer::of(receiver).record_untracked(&target.name) };
    } else {
        frames::untracked_call(receiver, &target.name);
    }
    target.next
}

#[cfg(test)]
mod tests {
    use super::*;

    type Many = extern "C" fn(u64, f32, u64, u64, u64, u64, u64, f64, u64, u64) -> f64;

    #[test]
    fn every_argument_reaches_the_driver_in_registers_and_on_the_stack() {
        let digits: Many = {
            #[allow(clippy::too_many_arguments)]
            extern "C" fn digits(
                a: u64,
                b: f32,
                c: u64,
                d: u64,
                e: u64,
                f: u64,
                g: u64,
                h: f64,
                i: u64,
                j: u64,
            ) -> f64 {
                let all = [a, b as u64, c, d, e, f, g, h as u64, i, j];
                all.iter().fold(0.0, |number, digit| number * 10.0 + *digit as f64)
            }
            digits
        };
        // SAFETY: the stub has the type of the function behind it.
        let stub = unsafe {
            entry_point(c"vkFirstOfThem", std::mem::transmute::<Many, Function>(digits));
            std::mem::transmute::<Function, Many>(entry_point(
                c"vkDigits",
                std::mem::transmute::<Many, Function>(digits),
            ))
        };
        assert!(!std::ptr::fn_addr_eq(stub, digits));
        assert_eq!(stub(1, 2.0, 3, 4, 5, 6, 7, 8.0, 9, 1), 1_234_567_891.0);
    }
}
