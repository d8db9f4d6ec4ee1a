//! The vertices that a draw reads from the program's memory.

use retake_gl_driver::draws::{self, Reach};
use retake_gl_driver::{Gl, arrays, buffers};
use retake_gl_schema::lower::Verbatim;
use retake_gl_schema::{Args, Call, Command, call, id, raise};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WhichArrays {
    Client,
    /// Buffers too, with the calls that enable each array: a display list takes its copy of all of them.
    All,
}

/// The calls that give a draw, or a primitive's `glArrayElement` calls, their arrays. `None` if that cannot be done.
pub fn supply(gl: &Gl, calls: &[Call], which: WhichArrays) -> Option<Vec<Call>> {
    let draw = calls.first().map(Args::of).filter(|args| draws::reads_arrays(*args));
    let elements = || calls.iter().filter(|call| Command::get(call.command).canonical == id::glArrayElement);
    if draw.is_none() && elements().next().is_none() {
        return Some(Vec::new());
    }
    let mut wanted = arrays::enabled(gl);
    wanted.retain(|array| which == WhichArrays::All || array.buffer == 0);
    if wanted.is_empty() {
        return Some(Vec::new());
    }
    let mut reach = draw.map_or(Some(Reach::default()), |draw| draws::reach(gl, draw, &Verbatim))?;
    let restart = draws::restart_index(gl, 4);
    elements().for_each(|call| reach.add_element(Args::of(call).int(0), restart));

    let mut supplied = Vec::new();
    for array in wanted {
        let range = reach.bytes(&array);
        let start = array.pointer.checked_add(range.start as u64)?;
        let data = match array.buffer {
            0 => read_client_memory(start, range.len()),
            buffer => buffers::read(gl, buffer, start as usize, range.len())?,
        };
        if which == WhichArrays::All {
            supplied.extend(array.select().into_iter().chain([array.enable_call()]));
        }
        let arrays::Array { kind, index, size, data_type, mode, stride, .. } = array;
        supplied.push(call!(retakeClientArray(
            kind,
            index,
            size,
            data_type,
            mode,
            stride,
            range.start,
            data.len(),
            data
        )));
    }
    Some(supplied)
}

/// Games leave arrays enabled with stale pointers, and get away with it when no shader reads them. So the kernel
/// does the reading, and what is not mapped comes out as zeros.
fn read_client_memory(address: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0_u8; length];
    let local = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: length };
    let remote = libc::iovec { iov_base: address as *mut _, iov_len: length };
    // SAFETY: it writes no more than `length` bytes to `bytes`.
    let read = unsafe { libc::process_vm_readv(libc::getpid(), &local, 1, &remote, 1, 0) };
    if read < 0 && std::io::Error::last_os_error().raw_os_error() != Some(libc::EFAULT) {
        // SAFETY: a sandbox forbids that call, which leaves the program's word that the array is there.
        return unsafe { raise::array(address, length) };
    }
    bytes
}
