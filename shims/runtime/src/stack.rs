//! A copy of the calling thread's stack. The launcher unwinds it, because an unwinder may crash on a game's own fibers.

const HEADER_WORDS: usize = 6;
const PAGE: usize = 4096;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RawStack {
    /// As from [`thread_number`](crate::thread_number).
    pub thread: u32,
    pub at_ns: u64,
    /// The instruction, stack and frame pointers.
    pub registers: [u64; 3],
    /// From the stack pointer up.
    pub bytes: Vec<u8>,
}

impl RawStack {
    /// For a draw, of which a frame may have thousands.
    pub fn of_draw() -> Self {
        Self::take(0, 4)
    }

    /// At most so many pages of it.
    #[inline(never)]
    pub fn take(at_ns: u64, pages: usize) -> Self {
        let (ip, sp, bp): (u64, u64, u64);
        // SAFETY: it only reads registers. The outputs are named so that none of them is rbp.
        unsafe {
            std::arch::asm!("lea rax, [rip]", "mov rcx, rsp", "mov rdx, rbp", out("rax") ip, out("rcx") sp, out("rdx") bp)
        };
        let mut bytes = vec![0; pages * PAGE - sp as usize % PAGE];
        let local = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: bytes.len() };
        // The kernel stops at the first of these that is not mapped, where a plain copy would fault.
        let page = |number: usize| {
            let start = (sp as usize / PAGE + number) * PAGE;
            libc::iovec { iov_base: start.max(sp as usize) as _, iov_len: start + PAGE - start.max(sp as usize) }
        };
        let remote: Vec<libc::iovec> = (0..pages).map(page).collect();
        // SAFETY: `local` covers `bytes`.
        let read = unsafe { libc::process_vm_readv(libc::getpid(), &local, 1, remote.as_ptr(), pages as _, 0) };
        bytes.truncate(read.max(0) as usize);
        Self { thread: crate::thread_number(), at_ns, registers: [ip, sp, bp], bytes }
    }

    pub fn put(&self, out: &mut Vec<u8>) {
        let ([ip, sp, bp], length) = (self.registers, self.bytes.len() as u64);
        out.extend([self.thread.into(), self.at_ns, ip, sp, bp, length].into_iter().flat_map(u64::to_le_bytes));
        out.extend_from_slice(&self.bytes);
    }

    /// Those that were put one after another.
    pub fn read_all(mut bytes: &[u8]) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let words = bytes.split_off(..8 * HEADER_WORDS)?.as_chunks().0;
            let [thread, at_ns, ip, sp, bp, length] = std::array::from_fn(|at| u64::from_le_bytes(words[at]));
            Some(Self {
                thread: thread as u32,
                at_ns,
                registers: [ip, sp, bp],
                bytes: bytes.split_off(..length as usize)?.to_vec(),
            })
        })
    }
}
