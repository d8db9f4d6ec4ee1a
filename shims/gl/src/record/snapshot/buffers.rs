//! Buffer objects, and their mappings.

use super::{Recipe, Use, generate};
use crate::record::Recorder;
use crate::record::maps::memory_of;
use retake_format::Section;
use retake_gl_driver::buffers::{self, Buffer, Mapping};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, Class, Part, Value, call, id};

const READ_BY_SHADERS: [u32; 4] =
    [GL_UNIFORM_BUFFER, GL_SHADER_STORAGE_BUFFER, GL_ATOMIC_COUNTER_BUFFER, GL_TEXTURE_BUFFER];
/// Mesa keeps these in cached system memory.
const FOR_PIXELS: [u32; 2] = [GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER];

/// A buffer that was partly mapped when the frame first named it. Until it is unmapped, nothing can read or change the
/// rest, so its contents wait for that.
pub struct LockedBuffer {
    size: usize,
    mapping: Mapping,
    mapped: Vec<u8>,
}

fn map_again(mapping: Mapping) -> Call {
    let once = GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT | GL_MAP_UNSYNCHRONIZED_BIT;
    call!(glMapBufferRange(GL_ARRAY_BUFFER, mapping.offset, mapping.length, mapping.access & !once))
}

impl Recorder<'_> {
    /// Read in the program's own context: nothing that it takes is compiled into a list or seen by a query. Its parts
    /// are written at once, so that a large mapping is copied only once.
    pub(super) fn buffer(&mut self, name: u32, how: Use) -> Option<Recipe> {
        buffers::exists(self.gl, name).then_some(())?;
        let Buffer { size, usage, storage, mapping } = buffers::describe(self.gl, name);
        // Drivers place a buffer, and llvmpipe decides whether to wait for its readers, by the target that it is made on.
        let target = match how {
            Use::For(target) if READ_BY_SHADERS.contains(&target) || FOR_PIXELS.contains(&target) => target,
            _ => GL_ARRAY_BUFFER,
        };
        let allocation = match storage {
            Some(flags) => call!(glBufferStorage(target, size, Value::Null, flags | GL_DYNAMIC_STORAGE_BIT)),
            None => call!(glBufferData(target, size, Value::Null, usage)),
        };
        // Left bound, it would turn the pointers of later textures into offsets.
        let unbind = FOR_PIXELS.contains(&target).then(|| call!(glBindBuffer(target, 0)));
        let making = [generate(id::glGenBuffers, name), call!(glBindBuffer(target, name)), allocation];
        let making = making.into_iter().chain(unbind).chain(self.label(Class::Buffer, name));
        self.write_parts(Class::Buffer, name, &[(Part::Storage, making.collect())]);

        // The pointer may have writes that are not flushed yet, and only it can read a buffer that is locked.
        let mapped = mapping.map(|mapping| (mapping, memory_of(&mapping).to_vec()));
        match &mapped {
            Some((mapping, bytes)) if bytes.len() == size => self.write_contents(name, bytes, Some(*mapping)),
            Some((mapping, mapped)) if !mapping.is_persistent() => {
                let locked = LockedBuffer { size, mapping: *mapping, mapped: mapped.clone() };
                self.capture.locked.insert((self.context.group, name), locked);
            }
            _ => self.read_around(name, size, mapped.as_ref().map(|(mapping, bytes)| (*mapping, &bytes[..]))),
        }
        mapped.into_iter().for_each(|(mapping, copy)| self.watch_mapping(name, mapping, Some(copy)));
        Some(Recipe::default())
    }

    fn read_around(&mut self, name: u32, size: usize, mapped: Option<(Mapping, &[u8])>) {
        let bytes = buffers::read(self.gl, name, 0, size).unwrap_or_else(|| {
            self.unsupported(format!("buffer {name}"), "the driver would not read it");
            vec![0; size]
        });
        self.write_around(name, bytes, mapped);
    }

    fn write_around(&mut self, name: u32, mut bytes: Vec<u8>, mapped: Option<(Mapping, &[u8])>) {
        if let Some((mapping, mapped)) = mapped {
            bytes[mapping.offset..][..mapping.length].copy_from_slice(mapped);
        }
        self.write_contents(name, &bytes, mapped.map(|it| it.0));
    }

    fn write_contents(&mut self, name: u32, bytes: &[u8], mapping: Option<Mapping>) {
        self.write_parts(Class::Buffer, name, &[(Part::Contents, vec![call!(glBindBuffer(GL_ARRAY_BUFFER, name))])]);
        let data = if bytes.is_empty() { Value::Bytes(Vec::new()) } else { Value::Null };
        self.capture.recording.call_with_data(
            Section::Setup,
            &call!(glBufferSubData(GL_ARRAY_BUFFER, 0, bytes.len(), data)),
            bytes,
        );
        mapping.into_iter().for_each(|mapping| self.write(Section::Setup, &map_again(mapping)));
    }

    /// Call when a buffer's mapping has ended. If its storage has too, the frame never saw the rest.
    pub fn unlock(&mut self, name: u32, has_storage: bool) {
        let Some(LockedBuffer { size, mapping, mapped }) = self.capture.locked.remove(&(self.context.group, name))
        else {
            return;
        };
        match has_storage {
            true => self.read_around(name, size, Some((mapping, &mapped))),
            false => self.write_around(name, vec![0; size], Some((mapping, &mapped))),
        }
    }

    /// For those that are still mapped as the capture ends.
    pub fn give_up_on_locked_buffers(&mut self) {
        let names: Vec<_> =
            self.capture.locked.keys().filter(|key| key.0 == self.context.group).map(|key| key.1).collect();
        names.into_iter().for_each(|name| self.unlock(name, false));
    }
}
