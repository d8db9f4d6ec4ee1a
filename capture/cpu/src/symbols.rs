//! From addresses to functions, files and lines. Nothing is looked up over the network.

use crate::modules::Module;
use crate::owners::owner;
use gimli::UnwindSection;
use object::{Object, ObjectSection, ObjectSymbol};
use retake_format::live::{Function, Owner, Stacks};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// An address, and the module that it lies in.
pub type Place = (u64, Option<Arc<Module>>);

#[derive(Default)]
pub struct Symbols {
    /// By the module's address in the launcher, which holding it keeps unique.
    tables: HashMap<usize, Table>,
}

struct Table {
    module: Arc<Module>,
    name: String,
    debug: Option<addr2line::Loader>,
    /// By address.
    symbols: Vec<(u64, String)>,
    known: HashMap<u64, Vec<Function>>,
}

/// Gives each function and each stack one position.
#[derive(Default)]
pub struct Interner {
    pub stacks: Stacks,
    functions: HashMap<Function, u32>,
    known: HashMap<Vec<u32>, u32>,
}

impl Symbols {
    pub fn intern(&mut self, places: &[Place], into: &mut Interner) -> u32 {
        let (mut frames, unknown) =
            (Vec::new(), [Function { name: "generated code".into(), owner: Owner::System, ..Function::default() }]);
        for (address, module) in places {
            let functions = module.as_ref().map_or(&unknown[..], |module| {
                self.tables
                    .entry(Arc::as_ptr(module) as usize)
                    .or_insert_with(|| Table::new(module))
                    .functions(*address)
            });
            for function in functions {
                frames.push(into.functions.get(function).copied().unwrap_or_else(|| {
                    into.stacks.functions.push(function.clone());
                    *into.functions.entry(function.clone()).or_insert(into.stacks.functions.len() as u32 - 1)
                }));
            }
        }
        *into.known.entry(frames).or_insert_with_key(|frames| {
            into.stacks.stacks.push(frames.clone());
            into.stacks.stacks.len() as u32 - 1
        })
    }
}

impl Table {
    fn new(module: &Arc<Module>) -> Self {
        let name = module.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let (own, is_programs) = (object::File::parse(&module.data[..]).ok(), owner(&name, "", None) == Owner::Program);
        let mut symbols = own.as_ref().map(symbols_of).unwrap_or_default();
        let paths = [module.root.join(module.path.strip_prefix("/").unwrap_or(&module.path)), module.path.clone()];
        let has_lines = own.as_ref().is_some_and(Object::has_debug_symbols);
        let separate = own.as_ref().filter(|_| !has_lines && is_programs).and_then(|own| debug_file(own, &paths));
        if let Some((_, bytes)) = &separate {
            symbols.extend(object::File::parse(&bytes[..]).iter().flat_map(symbols_of));
        }
        symbols.sort();
        // A container's file of that name may not be the host's.
        let is_same = |path: &PathBuf| path.metadata().is_ok_and(|file| file.len() == module.data.len() as u64);
        let with_lines =
            separate.map(|(path, _)| path).or(paths.into_iter().find(is_same).filter(|_| has_lines && is_programs));
        let debug = with_lines.and_then(|path| addr2line::Loader::new(path).ok());
        Self { module: Arc::clone(module), name, debug, symbols, known: HashMap::new() }
    }

    /// Those that were inlined come first.
    fn functions(&mut self, address: u64) -> &[Function] {
        if !self.known.contains_key(&address) {
            let found = self.find(address - self.module.addresses.start + self.module.stated_base);
            self.known.insert(address, found);
        }
        &self.known[&address]
    }

    fn find(&self, address: u64) -> Vec<Function> {
        let function = |name: String, place: Option<addr2line::Location>| {
            let (file, line) = place.map_or((None, None), |place| (place.file, place.line));
            let name = plain(&name);
            Function {
                owner: owner(&self.name, &name, file),
                name,
                module: self.name.clone(),
                file: file.map(Into::into),
                line,
            }
        };
        let (mut found, mut frames) =
            (Vec::new(), self.debug.as_ref().and_then(|debug| debug.find_frames(address).ok()));
        while let Some(frame) = frames.as_mut().and_then(|frames| frames.next().ok()?) {
            let name = frame.function.and_then(|name| Some(name.demangle().ok()?.into_owned()));
            found.push(function(name.unwrap_or_else(|| self.symbol(address)), frame.location));
        }
        found.extend(found.is_empty().then(|| function(self.symbol(address), None)));
        found
    }

    /// In a stripped file, the symbol before an address is usually another function's.
    fn symbol(&self, address: u64) -> String {
        let start = object::File::parse(&self.module.data[..]).ok().and_then(|file| function_start(&file, address));
        let before = self.symbols[..self.symbols.partition_point(|(own, _)| *own <= address)].last();
        match before.filter(|(own, _)| start.map_or(address - own < 4096, |start| *own >= start)) {
            Some((_, name)) => addr2line::demangle_auto(name.into(), None).into_owned(),
            None => format!("{}+{:#x}", self.name, start.unwrap_or(address).wrapping_sub(self.module.stated_base)),
        }
    }
}

/// Without its parameters, or the ending that a compiler gave a copy of it.
fn plain(name: &str) -> String {
    let (name, mut depth) = (name.split(" [clone").next().unwrap_or(name), 0);
    let mut opens = name.char_indices().rev().filter(|(_, character)| {
        depth += i32::from(*character == ')') - i32::from(*character == '(');
        *character == '(' && depth == 0
    });
    let has_parameters = name.trim_end_matches(" const").ends_with(')');
    let name = opens.next().filter(|(at, _)| has_parameters && *at > 0).map_or(name, |(at, _)| &name[..at]);
    [".constprop.", ".isra.", ".part.", ".cold", ".llvm."]
        .iter()
        .fold(name, |name, end| name.split(end).next().unwrap_or(name))
        .to_owned()
}

fn symbols_of(file: &object::File) -> Vec<(u64, String)> {
    let defined = file
        .symbols()
        .chain(file.dynamic_symbols())
        .filter(|it| it.kind() == object::SymbolKind::Text && it.is_definition());
    let exported = file.exports().into_iter().flatten().flatten().filter(|_| file.format() == object::BinaryFormat::Pe);
    let exported = exported.filter_map(|it| match (it.target(), it.name()) {
        (object::ExportTarget::Address { address }, object::NameOrOrdinal::Name(name)) => {
            Some((address, String::from_utf8_lossy(name).into_owned()))
        }
        _ => None,
    });
    defined.filter_map(|symbol| Some((symbol.address(), symbol.name().ok()?.to_owned()))).chain(exported).collect()
}

/// From the tables for unwinding, which stripping leaves.
fn function_start(file: &object::File, address: u64) -> Option<u64> {
    if let Some(table) = file.section_by_name(".pdata") {
        let (entries, offset) =
            (table.data().ok()?.as_chunks::<12>().0, address.checked_sub(file.relative_address_base())?);
        let word = |entry: &[u8; 12], at: usize| u64::from(u32::from_le_bytes(entry.as_chunks().0[at]));
        let entry = entries[..entries.partition_point(|entry| (1..=offset).contains(&word(entry, 0)))].last()?;
        return (offset < word(entry, 1)).then(|| word(entry, 0) + file.relative_address_base());
    }
    let (index, frames) = (file.section_by_name(".eh_frame_hdr")?, file.section_by_name(".eh_frame")?);
    let bases = gimli::BaseAddresses::default().set_eh_frame_hdr(index.address()).set_eh_frame(frames.address());
    let index = gimli::EhFrameHdr::new(index.data().ok()?, gimli::LittleEndian).parse(&bases, 8).ok()?;
    let frames = gimli::EhFrame::new(frames.data().ok()?, gimli::LittleEndian);
    Some(
        index
            .table()?
            .fde_for_address(&frames, &bases, address, gimli::EhFrame::cie_from_offset)
            .ok()?
            .initial_address(),
    )
}

/// Where GDB looks for it. One that a link names must have the link's checksum.
fn debug_file(file: &object::File, paths: &[PathBuf; 2]) -> Option<(PathBuf, memmap2::Mmap)> {
    // SAFETY: the file is only read.
    let open =
        |path: PathBuf| Some((path.clone(), unsafe { memmap2::Mmap::map(&std::fs::File::open(&path).ok()?) }.ok()?));
    let system = Path::new("/usr/lib/debug");
    let by_id = || {
        let id: String = file.build_id().ok()??.iter().map(|byte| format!("{byte:02x}")).collect();
        let cached = || open(std::env::home_dir()?.join(format!(".cache/debuginfod_client/{id}/debuginfo")));
        open(system.join(format!(".build-id/{}/{}.debug", id.get(..2)?, id.get(2..)?))).or_else(cached)
    };
    let by_link = || {
        let (name, checksum) = file.gnu_debuglink().ok()??;
        let (name, mirrored) = (str::from_utf8(name).ok()?, system.join(paths[1].parent()?.strip_prefix("/").ok()?));
        let folders = paths.iter().filter_map(|path| path.parent()).flat_map(|it| [it.to_owned(), it.join(".debug")]);
        folders
            .chain([mirrored])
            .filter_map(|folder| open(folder.join(name)))
            .find(|(_, bytes)| crc32fast::hash(bytes) == checksum)
    };
    by_id().or_else(by_link)
}

#[test]
fn a_name_loses_its_parameters_and_nothing_else() {
    let names = [
        "World::step(float, void (*)(int)) const [clone .cold]",
        "(anonymous namespace)::f",
        "step.constprop.0",
        "A::operator()(int)",
    ];
    assert_eq!(names.map(plain), ["World::step", "(anonymous namespace)::f", "step", "A::operator()"]);
}
