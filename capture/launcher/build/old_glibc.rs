//! Lets a library that was linked against a new glibc load with 2.17, the oldest that Rust supports.
//!
//! The linker asks for the newest version of each function, though the old one does the same. The functions that are
//! really new are weak references, or have stand-ins in the shims' runtime.

use object::LittleEndian as Le;
use object::read::elf::ElfFile64;

const NEWEST_MINOR: u32 = 17;
/// On x86-64, each of glibc's libraries has it.
const FIRST_VERSION: &str = "GLIBC_2.2.5";
const UNVERSIONED: u16 = 1;
/// Offsets in `Elf64_Vernaux`.
const HASH: std::ops::Range<usize> = 0..4;
const INDEX: std::ops::Range<usize> = 6..8;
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
    let (mut first, mut new) = (None, Vec::new());
    while let Some((_, mut versions)) = needs.next()? {
        while let Some(version) = versions.next()? {
            let name = String::from_utf8_lossy(version.name(Le, names)?);
            let minor = name.strip_prefix("GLIBC_2.").and_then(|rest| rest.split('.').next()?.parse::<u32>().ok());
            if name == FIRST_VERSION {
                first = Some(object::bytes_of(version));
            } else if minor > Some(NEWEST_MINOR) {
                new.push(object::bytes_of(version));
            }
        }
    }
    let first = first.expect("every library uses something of glibc's first version");
    for record in new {
        // The record becomes another request for the first version, and its symbols take whatever version there is.
        for field in [HASH, NAME] {
            relaxed[offset(record.as_ptr())..][field.clone()].copy_from_slice(&first[field]);
        }
        for symbol in symbols.iter().map(object::bytes_of).filter(|symbol| **symbol == record[INDEX]) {
            relaxed[offset(symbol.as_ptr())..][..2].copy_from_slice(&UNVERSIONED.to_le_bytes());
        }
    }
    Ok(relaxed)
}
