//! Lets a library that was linked against a new glibc load with 2.17, the oldest that Rust supports.
//!
//! The linker asks for the newest version of each function, though the old one does the same. The functions that are
//! really new are weak references, or have stand-ins in the shims' runtime.

use object::LittleEndian as Le;
use object::read::elf::ElfFile64;

const NEWEST_MINOR: u32 = 17;
const UNVERSIONED: u16 = 1;
/// Offsets in `Elf64_Vernaux`.
const HASH: std::ops::Range<usize> = 0..4;
const NAME: std::ops::Range<usize> = 8..12;

/// The library with no need for a version after 2.17.
pub fn relax(library: &[u8]) -> object::Result<Vec<u8>> {
    let sections = *ElfFile64::<Le>::parse(library)?.elf_section_table();
    let mut relaxed = library.to_vec();
    let (Some((mut needs, names)), Some((symbols, _))) =
        (sections.gnu_verneed(Le, library)?, sections.gnu_versym(Le, library)?)
    else {
        return Ok(relaxed);
    };
    let names = sections.strings(Le, library, names)?;
    let offset = |part: *const u8| part.addr() - library.as_ptr().addr();
    while let Some((_, mut versions)) = needs.next()? {
        let (mut old, mut new) = (None, Vec::new());
        while let Some(version) = versions.next()? {
            let name = String::from_utf8_lossy(version.name(Le, names)?);
            let minor = name.strip_prefix("GLIBC_2.").and_then(|rest| rest.split('.').next()?.parse::<u32>().ok());
            let record = object::bytes_of(version);
            match minor {
                Some(minor) if minor > NEWEST_MINOR => new.push(record),
                _ => old = Some(record),
            }
        }
        let Some(old) = old else { continue };
        for record in new {
            // The record becomes a second request for an old version, and its symbols take whatever version there is.
            for field in [HASH, NAME] {
                relaxed[offset(record.as_ptr())..][field.clone()].copy_from_slice(&old[field]);
            }
            let index = &record[6..8];
            for symbol in symbols.iter().map(object::bytes_of).filter(|symbol| *symbol == index) {
                relaxed[offset(symbol.as_ptr())..][..2].copy_from_slice(&UNVERSIONED.to_le_bytes());
            }
        }
    }
    Ok(relaxed)
}
