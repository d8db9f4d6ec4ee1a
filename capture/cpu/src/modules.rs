//! The programs and libraries in a process, both ELF and Wine's PE, and the unwinding of stacks through them.

use framehop::x86_64::{CacheX86_64, UnwindRegsX86_64, UnwinderX86_64};
use framehop::{ModuleSectionInfo, Unwinder};
use memmap2::{Mmap, MmapMut};
use object::{Object, ObjectSection, ObjectSegment};
use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::ops::{Deref, Range};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::Arc;

const MAX_DEPTH: usize = 128;
const VDSO: &str = "[vdso]";

pub struct Module {
    /// As the process has it, which in a container is not where the launcher finds it.
    pub path: PathBuf,
    pub root: PathBuf,
    pub data: Arc<Mmap>,
    pub addresses: Range<u64>,
    /// What the file calls the first of those.
    pub stated_base: u64,
}

/// Part of a module's file.
#[derive(Clone)]
struct Bytes(Arc<Mmap>, Range<usize>);

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0[self.1.clone()]
    }
}

struct Sections<'a>(&'a Module, &'a object::File<'a>);

impl ModuleSectionInfo<Bytes> for Sections<'_> {
    fn base_svma(&self) -> u64 {
        self.0.stated_base
    }

    fn section_svma_range(&mut self, name: &[u8]) -> Option<Range<u64>> {
        self.1
            .section_by_name_bytes(name)
            .map(|section| section.address()..section.address().saturating_add(section.size()))
    }

    fn section_data(&mut self, name: &[u8]) -> Option<Bytes> {
        let (start, length) = self.1.section_by_name_bytes(name)?.file_range()?;
        let range = start as usize..start.checked_add(length)? as usize;
        self.0.data.get(range.clone()).map(|_| Bytes(Arc::clone(&self.0.data), range))
    }
}

pub struct Modules {
    pid: u32,
    /// By their first address.
    loaded: BTreeMap<u64, Arc<Module>>,
    /// The lines of the process's map that have been looked at.
    seen: HashSet<String>,
    unwinder: UnwinderX86_64<Bytes>,
    cache: CacheX86_64,
}

impl Modules {
    pub fn new(pid: u32) -> Self {
        let (loaded, seen, unwinder, cache) = Default::default();
        Self { pid, loaded, seen, unwinder, cache }
    }

    pub fn at(&self, address: u64) -> Option<&Arc<Module>> {
        self.loaded.range(..=address).next_back().map(|(_, module)| module).filter(|it| it.addresses.contains(&address))
    }

    /// Takes in what has been loaded since. What is known stays so when the process ends.
    pub fn refresh(&mut self) {
        let Ok(map) = std::fs::read(format!("/proc/{}/maps", self.pid)) else { return };
        let map = String::from_utf8_lossy(&map);
        // Each module begins with a private mapping of its file's first page.
        let firsts =
            map.lines().filter(|line| line.contains("p 00000000 ") && (line.contains(" /") || line.ends_with(VDSO)));
        let earlier = std::mem::replace(&mut self.seen, firsts.clone().map(str::to_owned).collect());
        firsts.filter(|line| !earlier.contains(*line)).for_each(|line| _ = self.load(line));
    }

    fn load(&mut self, line: &str) -> Option<()> {
        let (start, end) = line.split(' ').next()?.split_once('-')?;
        let [start, end] = [start, end].map(|address| u64::from_str_radix(address, 16).ok());
        let (start, path) = (start?, PathBuf::from(line.splitn(6, ' ').last()?.trim_start()));
        let root = PathBuf::from(format!("/proc/{}/root", self.pid));
        let data = match path.strip_prefix("/") {
            Ok(inside) => {
                let file = root.join(inside);
                // SAFETY: the file is only read, and a program's files are not rewritten while it runs.
                unsafe { Mmap::map(&File::open(file.is_file().then_some(&file)?).ok()?) }.ok()?
            }
            Err(_) => own_vdso((end? - start) as usize)?,
        };
        let data = Arc::new(data);
        let file = object::File::parse(&data[..]).ok()?;
        let first = file.segments().map(|segment| segment.address() & !0xfff).min()?;
        let stated_base = if file.format() == object::BinaryFormat::Pe { file.relative_address_base() } else { first };
        let last = file.segments().map(|segment| segment.address().saturating_add(segment.size())).max()?;
        let addresses = start..start.checked_add(last.checked_sub(stated_base)?)?;
        // Some linkers map the first page once for each segment.
        if self.at(start).is_some_and(|known| known.path == path) {
            return None;
        }
        let overlapping = self.loaded.extract_if(..addresses.end, |_, old| old.addresses.end > start);
        overlapping.for_each(|(old, _)| self.unwinder.remove_module(old));
        let module = Module { path, root, data: Arc::clone(&data), addresses: addresses.clone(), stated_base };
        self.unwinder.add_module(framehop::Module::new(String::new(), addresses, start, Sections(&module, &file)));
        self.loaded.insert(start, Arc::new(module));
        Some(())
    }

    /// An address inside each call, the innermost first. It ends where the copy of the stack does.
    pub fn unwind(&mut self, [ip, sp, bp]: [u64; 3], stack: &[u8]) -> Vec<u64> {
        let mut read = |address: u64| {
            let word = address.checked_sub(sp).and_then(|offset| stack.get(offset as usize..)?.first_chunk());
            word.map(|word| u64::from_ne_bytes(*word)).ok_or(())
        };
        let mut frames = self.unwinder.iter_frames(ip, UnwindRegsX86_64::new(ip, sp, bp), &mut self.cache, &mut read);
        std::iter::from_fn(|| frames.next().ok()?).map(|frame| frame.address_for_lookup()).take(MAX_DEPTH).collect()
    }
}

/// Every 64-bit process has the same one.
fn own_vdso(length: usize) -> Option<Mmap> {
    let mut copy = MmapMut::map_anon(length).ok()?;
    // SAFETY: it only answers.
    let address = unsafe { libc::getauxval(libc::AT_SYSINFO_EHDR) };
    File::open("/proc/self/mem").ok()?.read_exact_at(&mut copy, address).ok()?;
    copy.make_read_only().ok()
}
