//! Every libc function that starts a program. Inside libc they call one another directly, so each needs its own hook.
//!
//! The functions are unsafe as their C originals are, and pass their arguments on unchanged but for the environment.
#![allow(clippy::missing_safety_doc)]

use crate::LAUNCH;
use crate::environment::Environment;
use libc::{c_char, c_int, c_void};
use std::ffi::CStr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

type Text = *const c_char;
type Arguments = *const Text;
type Opaque = *mut c_void;

unsafe extern "C" {
    static mut environ: Environment;
}

/// Defines each function as its `hook`, which is given the next definition as `real`.
macro_rules! hooks {
    ($(fn $name:ident($($arg:ident: $type:ty),*) -> $result:ty = |$real:ident| $hook:expr;)*) => {
        mod real {
            $(pub fn $name() -> usize {
                static FOUND: super::AtomicUsize = super::AtomicUsize::new(0);
                super::next_definition(&FOUND, concat!(stringify!($name), "\0"))
            })*
        }

        /// `dlsym` may not be called between `fork` and `exec`.
        pub fn find_real_functions() {
            $(real::$name();)*
            // SAFETY: this only clears the error that a function missing from an old libc has left.
            unsafe { libc::dlerror() };
        }

        $(#[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name($($arg: $type),*) -> $result {
            // SAFETY: the next definition has this signature, and the caller keeps the C function's contract.
            unsafe {
                let Some($real) = std::mem::transmute::<usize, Option<unsafe extern "C" fn($($type),*) -> $result>>(real::$name())
                else {
                    *libc::__errno_location() = libc::ENOSYS;
                    return -1_isize as $result;
                };
                $hook
            }
        })*
    };
}

hooks! {
    fn execve(path: Text, argv: Arguments, given: Environment) -> c_int
        = |real| start(path, Process::Same, given, |mended| real(path, argv, mended));
    fn execvpe(file: Text, argv: Arguments, given: Environment) -> c_int
        = |real| start(file, Process::Same, given, |mended| real(file, argv, mended));
    fn fexecve(file: c_int, argv: Arguments, given: Environment) -> c_int
        = |real| start(std::ptr::null(), Process::Same, given, |mended| real(file, argv, mended));
    fn execveat(folder: c_int, path: Text, argv: Arguments, given: Environment, flags: c_int) -> c_int
        = |real| start(path, Process::Same, given, |mended| real(folder, path, argv, mended, flags));
    fn posix_spawn(pid: Opaque, path: Text, actions: Opaque, options: Opaque, argv: Arguments, given: Environment) -> c_int
        = |real| start(path, Process::New, given, |mended| real(pid, path, actions, options, argv, mended));
    fn posix_spawnp(pid: Opaque, file: Text, actions: Opaque, options: Opaque, argv: Arguments, given: Environment) -> c_int
        = |real| start(file, Process::New, given, |mended| real(pid, file, actions, options, argv, mended));
    fn system(line: Text) -> c_int = |real| { mend_own_environment(); real(line) };
    fn popen(line: Text, mode: Text) -> Opaque = |real| { mend_own_environment(); real(line, mode) };
}

fn next_definition(found: &AtomicUsize, name: &str) -> usize {
    // Another library's constructor may start a program before this one's has run.
    if found.load(Relaxed) == 0 {
        // SAFETY: the name ends in a zero.
        found.store(unsafe { libc::dlsym(libc::RTLD_NEXT, name.as_ptr().cast()) } as usize, Relaxed);
    }
    found.load(Relaxed)
}

/// Where a program is about to run.
#[derive(PartialEq)]
enum Process {
    Same,
    New,
}

unsafe fn start(path: Text, process: Process, given: Environment, real: impl FnOnce(Environment) -> c_int) -> c_int {
    let Some(launch) = LAUNCH.get() else { return real(given) };
    // SAFETY: the path and the environment are the C caller's.
    unsafe {
        if !path.is_null() {
            launch.journal.note_starting(CStr::from_ptr(path), process == Process::Same);
        }
        if launch.journal.is_open() {
            launch.required.with_mended(given, |mended, _| real(mended))
        } else {
            real(given)
        }
    }
}

/// For the functions that take no environment, and for this process's own Vulkan loader. It may allocate.
pub unsafe fn mend_own_environment() {
    let Some(launch) = LAUNCH.get().filter(|launch| launch.journal.is_open()) else { return };
    // SAFETY: the first `count` entries are C strings, and `putenv` keeps the copies.
    unsafe {
        launch.required.with_mended(environ, |mended, count| {
            (0..count).for_each(|index| _ = libc::putenv(CStr::from_ptr(*mended.add(index)).to_owned().into_raw()));
        });
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn execv(path: Text, argv: Arguments) -> c_int {
    // SAFETY: this is how C defines it.
    unsafe { execve(path, argv, environ) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn execvp(file: Text, argv: Arguments) -> c_int {
    // SAFETY: this is how C defines it.
    unsafe { execvpe(file, argv, environ) }
}

/// `execle`, whose environment follows the null that ends its arguments.
unsafe extern "C" fn exec_with_trailing_environment(path: Text, argv: Arguments) -> c_int {
    // SAFETY: the C caller passed both.
    unsafe {
        let count = (0..).take_while(|index| !(*argv.add(*index)).is_null()).count();
        execve(path, argv, (*argv.add(count + 1)).cast())
    }
}

/// Rust cannot define variadic functions. With the return address lifted off, pushing the five argument registers
/// joins them to the arguments on the stack, as one array.
macro_rules! variadic {
    ($($name:ident => $with_array:ident,)*) => {$(
        #[unsafe(naked)]
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name() -> c_int {
            std::arch::naked_asm!(
                "pop rax", "push r9", "push r8", "push rcx", "push rdx", "push rsi",
                "mov rsi, rsp", "push rax",
                "call [rip + {}@GOTPCREL]",
                "pop rcx", "add rsp, 40", "push rcx", "ret",
                sym $with_array,
            )
        }
    )*};
}

variadic! {
    execl => execv,
    execlp => execvp,
    execle => exec_with_trailing_environment,
}
