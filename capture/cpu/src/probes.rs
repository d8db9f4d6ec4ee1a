//! What `/proc` says of one thread.

use retake_format::live::State;
use std::fs::File;
use std::os::unix::fs::{FileExt, FileTypeExt};
use std::path::PathBuf;

pub struct Prober {
    folder: PathBuf,
    schedule: File,
    /// Only a debugger's rights open it, which a launcher has over what it started.
    call: Option<File>,
    status: File,
    /// Its id where it runs, which in a container is another.
    pub own_id: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    pub at_ns: u64,
    /// Since it began: on a core, and waiting for one.
    pub ran_ns: u64,
    pub waited_ns: u64,
    /// `Running` stands for `Ready` too.
    pub state: State,
}

pub fn threads_of(pid: u32) -> Vec<u32> {
    let entries = std::fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

fn read<'a>(file: &File, buffer: &'a mut [u8]) -> Option<&'a [u8]> {
    let length = file.read_at(buffer, 0).ok()?;
    Some(&buffer[..length])
}

impl Prober {
    pub fn open(pid: u32, tid: u32) -> Option<Self> {
        let folder = PathBuf::from(format!("/proc/{pid}/task/{tid}"));
        let open = |name: &str| File::open(folder.join(name)).ok();
        let facts = String::from_utf8_lossy(&std::fs::read(folder.join("status")).ok()?).into_owned();
        let ids = facts.lines().find_map(|line| line.strip_prefix("NSpid:"));
        let own_id = ids.and_then(|ids| ids.split_whitespace().last()?.parse().ok()).unwrap_or(tid);
        Some(Self { schedule: open("schedstat")?, call: open("syscall"), status: open("stat")?, own_id, folder })
    }

    pub fn name(&self) -> Option<String> {
        Some(String::from_utf8_lossy(&std::fs::read(self.folder.join("comm")).ok()?).trim_end().to_owned())
    }

    /// `None` once the thread has ended. One that has not run since `last` is still in the same wait.
    pub fn probe(&self, at_ns: u64, last: Option<&Probe>) -> Option<Probe> {
        let mut buffer = [0; 512];
        let mut times = str::from_utf8(read(&self.schedule, &mut buffer)?).ok()?.split(' ').map(str::parse::<u64>);
        let (ran_ns, waited_ns) = (times.next()?.ok()?, times.next()?.ok()?);
        // A thread's name may hold brackets.
        let state = match read(&self.status, &mut buffer)?.rsplit(|byte| *byte == b')').next()?.get(1)? {
            b'R' => State::Running,
            b'D' => State::Io,
            _ => match last.filter(|last| last.ran_ns == ran_ns && last.state != State::Running) {
                Some(last) => last.state,
                None => self.wait().unwrap_or(State::Waiting),
            },
        };
        Some(Probe { at_ns, ran_ns, waited_ns, state })
    }

    fn wait(&self) -> Option<State> {
        let mut buffer = [0; 256];
        let mut words = str::from_utf8(read(self.call.as_ref()?, &mut buffer)?).ok()?.split(' ');
        let call: i64 = words.next()?.parse().ok()?;
        let arguments: Vec<u64> =
            words.map_while(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok()).collect();
        let is_stream = || {
            let file = self.folder.join(format!("fd/{}", arguments.first()?)).metadata().ok()?.file_type();
            Some(file.is_fifo() || file.is_socket() || !(file.is_file() || file.is_block_device()))
        };
        Some(match call {
            libc::SYS_nanosleep | libc::SYS_clock_nanosleep => State::Asleep,
            libc::SYS_select | libc::SYS_pselect6 if *arguments.first()? == 0 => State::Asleep,
            libc::SYS_poll | libc::SYS_ppoll if *arguments.get(1)? == 0 => State::Asleep,
            libc::SYS_futex if *arguments.get(3)? == 0 => State::Locked,
            libc::SYS_read | libc::SYS_readv | libc::SYS_write | libc::SYS_writev if is_stream()? => State::Pipe,
            libc::SYS_recvfrom | libc::SYS_recvmsg | libc::SYS_connect => State::Pipe,
            libc::SYS_read | libc::SYS_readv | libc::SYS_pread64 | libc::SYS_preadv | libc::SYS_openat => State::Io,
            libc::SYS_write | libc::SYS_writev | libc::SYS_pwrite64 | libc::SYS_fsync | libc::SYS_fdatasync => {
                State::Io
            }
            libc::SYS_flock | libc::SYS_io_getevents | libc::SYS_io_uring_enter => State::Io,
            _ => State::Waiting,
        })
    }
}
