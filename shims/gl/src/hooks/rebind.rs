//! Corrects the two bindings that the loader gets wrong for a preloaded library.
//!
//! A library's *variable* named like an OpenGL function is bound to the shim's function, and writing to it crashes. A
//! library opened with `RTLD_DEEPBIND` has its *calls* bound past the shim. `dlopen` cannot be wrapped, as it heeds who
//! calls it. So this runs before each new library's constructors, and again when the program looks something up.

use super::lookup;
use crate::{real, reentry};
use libc::{Elf64_Phdr, Elf64_Sym, c_int, c_void, dl_phdr_info};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CStr, CString};
use std::ops::{ControlFlow, Range};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const DT_PLTRELSZ: usize = 2;
const DT_STRTAB: usize = 5;
const DT_SYMTAB: usize = 6;
const DT_RELA: usize = 7;
const DT_RELASZ: usize = 8;
const DT_JMPREL: usize = 23;
const DT_RELACOUNT: usize = 0x6fff_fff9;
const R_X86_64_64: u32 = 1;
const R_X86_64_GLOB_DAT: u32 = 6;
const R_X86_64_JUMP_SLOT: u32 = 7;
const STT_OBJECT: u8 = 1;
const PAGE_BYTES: usize = 4096;

#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = on_load;
static IS_LOADED: AtomicBool = AtomicBool::new(false);

extern "C" fn on_load() {
    IS_LOADED.store(true, Relaxed);
    new_libraries();
}

/// The C library's start-up code for each shared object calls this if anything defines it, as a hook for `gprof`. By then
/// the object is relocated, and its constructors have yet to run.
#[unsafe(no_mangle)]
extern "C" fn __gmon_start__() {
    if IS_LOADED.load(Relaxed) {
        new_libraries();
    }
}

static SEEN: Mutex<Seen> = Mutex::new(Seen { changes: (0, 0), libraries: BTreeSet::new() });

struct Seen {
    /// How many libraries the process had loaded and unloaded at the last look.
    changes: (u64, u64),
    /// By the address of their headers.
    libraries: BTreeSet<usize>,
}

#[repr(C)]
struct Relocation {
    offset: usize,
    kind: u32,
    symbol: u32,
    addend: usize,
}

struct Library {
    /// The address of its headers, and its path.
    identity: (usize, CString),
    /// The pages that the loader has made read-only.
    protected: Range<usize>,
    references: Vec<Reference>,
}

/// A word that holds the address of something with one of the shim's names.
struct Reference {
    name: CString,
    word: usize,
    is_variable: bool,
    /// The library's own definition; later, the address that the word should hold.
    target: Option<usize>,
}

/// Costs one step through the loader's list when nothing has been loaded since the last call.
pub extern "C" fn new_libraries() {
    // The driver's own lookups may come with its locks held.
    if reentry::is_inside() {
        return;
    }
    let mut found = unseen_libraries();
    if found.is_empty() {
        return;
    }
    // This waits for any thread that is still relocating them. Opening them would too, but might run their
    // constructors out of turn.
    real::library_of(0);
    let references = || found.iter().flat_map(|library| &library.references);
    let variables: BTreeMap<_, _> =
        references().filter_map(|found| Some((found.name.clone(), found.target?))).collect();
    for Reference { name, is_variable, target, .. } in found.iter_mut().flat_map(|library| &mut library.references) {
        // SAFETY: the name is terminated.
        let look_up = |scope| Some(unsafe { real::dlsym()(scope, name.as_ptr()) } as usize).filter(|found| *found != 0);
        *target = match is_variable {
            true => target.or(variables.get(name).copied()).or_else(|| look_up(libc::RTLD_NEXT)),
            false => look_up(libc::RTLD_DEFAULT).filter(|found| real::is_ours(*found)),
        };
    }
    // SAFETY: this only clears what a failed lookup has left.
    unsafe { libc::dlerror() };
    each_object(|object, path| {
        let is_this =
            |library: &&Library| (library.identity.0, &*library.identity.1) == (object.dlpi_phdr as usize, path);
        // SAFETY: it is still loaded, and stays so during the visit.
        found.iter().filter(is_this).for_each(|library| unsafe { library.rebind() });
        ControlFlow::Continue(())
    });
}

/// `visit` runs under one of the loader's locks: no object is unloaded meanwhile, and it must not call the loader.
fn each_object<F: FnMut(&dl_phdr_info, &CStr) -> ControlFlow<()>>(mut visit: F) {
    unsafe extern "C" fn relay<F: FnMut(&dl_phdr_info, &CStr) -> ControlFlow<()>>(
        object: *mut dl_phdr_info,
        _: usize,
        visit: *mut c_void,
    ) -> c_int {
        // SAFETY: the loader passes a live object with a name, and the pointer below.
        unsafe { (*visit.cast::<F>())(&*object, CStr::from_ptr((*object).dlpi_name)) }.is_break().into()
    }
    // SAFETY: `relay` is given the closure that it expects.
    unsafe { libc::dl_iterate_phdr(Some(relay::<F>), (&raw mut visit).cast()) };
}

fn unseen_libraries() -> Vec<Library> {
    let (mut found, mut is_executable) = (Vec::new(), true);
    each_object(|object, path| {
        // The loader's lock is held, so this one is free unless a fork has left it taken.
        let Ok(mut seen) = SEEN.try_lock() else { return ControlFlow::Break(()) };
        // The executable comes first. Its own symbols win over the shim's, so it needs nothing.
        if std::mem::take(&mut is_executable) {
            let before = std::mem::replace(&mut seen.changes, (object.dlpi_adds, object.dlpi_subs));
            if before == seen.changes {
                return ControlFlow::Break(());
            } else if before.1 != object.dlpi_subs {
                seen.libraries.clear();
            }
        } else if seen.libraries.insert(object.dlpi_phdr as usize) && !lookup::implements_opengl(path) {
            // SAFETY: the object stays mapped during the visit.
            found.extend(unsafe { Library::read(object, path) }.filter(|library| !library.references.is_empty()));
        }
        ControlFlow::Continue(())
    });
    found
}

impl Library {
    unsafe fn read(object: &dl_phdr_info, path: &CStr) -> Option<Self> {
        let base = object.dlpi_addr as usize;
        // SAFETY: the object has that many headers.
        let headers = unsafe { std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) };
        let span = |header: &Elf64_Phdr| {
            let start = base.wrapping_add(header.p_vaddr as usize);
            start..start + header.p_memsz as usize
        };
        let segment = |kind: u32| headers.iter().find(|header| header.p_type == kind).map(span);
        let is_data = |word: &usize| {
            let mut writable =
                headers.iter().filter(|header| header.p_type == libc::PT_LOAD && header.p_flags & libc::PF_W != 0);
            writable.any(|header| span(header).contains(word))
        };

        let dynamic = segment(libc::PT_DYNAMIC)?;
        // SAFETY: that segment is pairs of a tag and a value.
        let dynamic = unsafe { std::slice::from_raw_parts(dynamic.start as *const [usize; 2], dynamic.len() / 16) };
        let value =
            |tag: usize| dynamic.iter().take_while(|pair| pair[0] != 0).find(|pair| pair[0] == tag).map(|pair| pair[1]);
        // The loader has added the base already, unless the segment is read-only.
        let address = |tag: usize| value(tag).map(|address| if address < base { base + address } else { address });
        let table = |start: usize, bytes: usize| match address(start).zip(value(bytes)) {
            // SAFETY: the loader has read the same table.
            Some((start, bytes)) => unsafe {
                std::slice::from_raw_parts(start as *const Relocation, bytes / size_of::<Relocation>())
            },
            None => &[],
        };

        let (symbols, names) = (address(DT_SYMTAB)? as *const Elf64_Sym, address(DT_STRTAB)?);
        let with_symbols = table(DT_RELA, DT_RELASZ).iter().skip(value(DT_RELACOUNT).unwrap_or(0));
        let references = with_symbols.chain(table(DT_JMPREL, DT_PLTRELSZ)).filter_map(|relocation| {
            let is_address = matches!(relocation.kind, R_X86_64_64 | R_X86_64_GLOB_DAT | R_X86_64_JUMP_SLOT);
            // SAFETY: such a relocation names a symbol, whose name is in the table of strings.
            let symbol =
                (is_address && relocation.addend == 0).then(|| unsafe { &*symbols.add(relocation.symbol as usize) })?;
            // SAFETY: as above.
            let name = unsafe { CStr::from_ptr((names + symbol.st_name as usize) as *const _) };
            let (is_variable, is_imported) = (symbol.st_info & 0xf == STT_OBJECT, symbol.st_shndx == 0);
            let word = Some(base.wrapping_add(relocation.offset)).filter(|word| word % 8 == 0);
            let target = (!is_imported).then(|| base.wrapping_add(symbol.st_value as usize));
            let matters = (is_variable || is_imported) && (name == c"dlsym" || lookup::stand_in(name).is_some());
            Some(Reference {
                word: word.filter(|word| matters && is_data(word))?,
                name: name.to_owned(),
                is_variable,
                target,
            })
        });
        let protected = segment(libc::PT_GNU_RELRO)
            .map_or(0..0, |span| span.start & !(PAGE_BYTES - 1)..span.end & !(PAGE_BYTES - 1));
        Some(Self {
            identity: (object.dlpi_phdr as usize, path.to_owned()),
            protected,
            references: references.collect(),
        })
    }

    unsafe fn rebind(&self) {
        for Reference { word, is_variable, target, .. } in &self.references {
            // SAFETY: the word is aligned, and lies in the library's data.
            unsafe {
                let bound = (*word as *const usize).read_volatile();
                if let Some(target) = target.filter(|target| *target != bound && (!is_variable || real::is_ours(bound)))
                {
                    self.write(*word, target);
                }
            }
        }
    }

    unsafe fn write(&self, word: usize, value: usize) {
        let page = (word & !(PAGE_BYTES - 1)) as *mut c_void;
        // SAFETY: the page is the library's own, and is left as it was found.
        unsafe {
            let protect = |access| !self.protected.contains(&word) || libc::mprotect(page, PAGE_BYTES, access) == 0;
            if protect(libc::PROT_READ | libc::PROT_WRITE) {
                (word as *mut usize).write_volatile(value);
                protect(libc::PROT_READ);
            }
        }
    }
}
