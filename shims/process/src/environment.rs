//! Mends an environment that has lost what switches the shims on. After `new`, nothing here calls `malloc`.

use retake_runtime::{CONFIG_VARIABLE, Config, ListEntry, Placement};
use std::ffi::{CStr, c_char};
use std::ptr::null;

/// An array of `NAME=value` that ends in null. Linux takes a null array for an empty one.
pub type Environment = *const *const c_char;

/// Room for a few hundred variables. More take a mapping, which after `vfork` stays behind in the parent.
const STACK_WORDS: usize = 768;
const MAX_REQUIRED: usize = 8;

struct RequiredVariable {
    /// With its equals sign.
    name: String,
    entry: ListEntry,
}

/// The configuration, then the lists.
pub struct RequiredVariables(Vec<RequiredVariable>);

impl RequiredVariables {
    /// `is_masked` says that a container hides the layer's usual manifest.
    pub fn new(config: &Config, is_masked: bool) -> Option<Self> {
        let own = ListEntry {
            variable: CONFIG_VARIABLE.to_owned(),
            first: std::env::var(CONFIG_VARIABLE).ok()?,
            default: String::new(),
            placement: Placement::Always,
        };
        let lists = config.entries.iter().filter(|entry| is_masked || entry.placement != Placement::IfMasked);
        let required = |entry: ListEntry| RequiredVariable { name: format!("{}=", entry.variable), entry };
        Some(Self([own].into_iter().chain(lists.cloned()).take(MAX_REQUIRED).map(required).collect()))
    }

    /// Calls `start` with `given`, mended. The mended entries stand first, and `start` is told how many they are.
    ///
    /// # Safety
    /// `given` is a valid environment.
    pub unsafe fn with_mended<T>(&self, given: Environment, start: impl FnOnce(Environment, usize) -> T) -> T {
        // SAFETY: the array ends in null, and what it points to are C strings.
        let entries = || unsafe {
            let pointers = (0..).map_while(|index| (!given.is_null()).then(|| *given.add(index)));
            pointers.take_while(|entry| !entry.is_null()).map(|entry| CStr::from_ptr(entry))
        };
        let value = |need: &RequiredVariable| {
            entries().filter_map(|entry| entry.to_bytes().strip_prefix(need.name.as_bytes())).last()
        };
        // Another configuration is that of a launcher inside this one. An empty one is a program opting out.
        if value(&self.0[0]).is_some_and(|config| config != self.0[0].entry.first.as_bytes()) {
            return start(given, 0);
        }

        let mut mends: [Option<[&[u8]; 5]>; MAX_REQUIRED] = [None; _];
        for (mend, need) in mends.iter_mut().zip(&self.0) {
            let (found, entry) = (value(need), &need.entry);
            if entry.is_missing_from(found) {
                let rest = found.filter(|found| !found.is_empty()).unwrap_or(entry.default.as_bytes());
                let separator = if rest.is_empty() { "" } else { entry.separator() };
                *mend = Some([need.name.as_bytes(), entry.first.as_bytes(), separator.as_bytes(), rest, b"\0"]);
            }
        }
        let mends = || mends.iter().flatten();
        if mends().next().is_none() {
            return start(given, 0);
        }

        let pointers = entries().count() + MAX_REQUIRED + 1;
        let text_bytes: usize = mends().flatten().map(|part| part.len()).sum();
        with_scratch(pointers + text_bytes.div_ceil(size_of::<usize>()), |scratch| {
            let Some(scratch) = scratch else { return start(given, 0) };
            let (array, text) = scratch.split_at_mut(pointers);
            let mut text = text.as_mut_ptr().cast::<u8>();
            let mended = mends().map(|parts| {
                let entry = text.cast_const().cast();
                for part in parts {
                    // SAFETY: the scratch has room for every part.
                    unsafe {
                        text.copy_from_nonoverlapping(part.as_ptr(), part.len());
                        text = text.add(part.len());
                    }
                }
                entry
            });
            let kept = entries().filter(|entry| !mends().any(|parts| entry.to_bytes().starts_with(parts[0])));
            array.iter_mut().zip(mended.chain(kept.map(CStr::as_ptr))).for_each(|(slot, entry)| *slot = entry);
            start(array.as_ptr(), mends().count())
        })
    }
}

/// Lends `words` null pointers, if memory can be had.
fn with_scratch<T>(words: usize, work: impl FnOnce(Option<&mut [*const c_char]>) -> T) -> T {
    if words <= STACK_WORDS {
        return work(Some(&mut [null(); STACK_WORDS]));
    }
    let (bytes, access) = (words * size_of::<usize>(), libc::PROT_READ | libc::PROT_WRITE);
    // SAFETY: the mapping is new, zeroed and long enough. Unmapping it leaves `errno` as `work` set it.
    unsafe {
        let map = libc::mmap(std::ptr::null_mut(), bytes, access, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS, -1, 0);
        if map == libc::MAP_FAILED {
            return work(None);
        }
        let result = work(Some(std::slice::from_raw_parts_mut(map.cast(), words)));
        libc::munmap(map, bytes);
        result
    }
}
