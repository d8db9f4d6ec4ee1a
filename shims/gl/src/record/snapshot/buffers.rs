//! Buffer objects, and their mappings.

use super::{Recipe, Use, generate};
use crate::record::{Recorder, WatchedMapping};
use retake_gl_driver::buffers::{self, Buffer};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Part, Value, call, id};

const READ_BY_SHADERS: [u32; 4] =
    [GL_UNIFORM_BUFFER, GL_SHADER_STORAGE_BUFFER, GL_ATOMIC_COUNTER_BUFFER, GL_TEXTURE_BUFFER];
/// Mesa keeps these in cached system memory.
const FOR_PIXELS: [u32; 2] = [GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER];

impl Recorder<'_> {
    /// Read in the program's own context: nothing that it takes is compiled into a list or seen by a query.
    pub(super) fn buffer(&mut self, name: u32, how: Use) -> Option<Recipe> {
        buffers::exists(self.gl, name).then_some(())?;
        let Buffer { size, usage, storage, mapping } = buffers::describe(self.gl, name);
        let mut recipe = Recipe::default();
        let mut bytes = buffers::read(self.gl, name, 0, size).unwrap_or_else(|| {
            if mapping.is_none_or(|mapping| mapping.length < size) {
                recipe.gaps.push("the driver would not read it, or the part of it that is not mapped".into());
            }
            vec![0; size]
        });
        if let Some(mapping) = mapping {
            // The pointer may have writes that are not flushed yet, and only it can read a buffer that is locked.
            let mapped = bytes.get_mut(mapping.offset..mapping.offset + mapping.length)?;
            mapped.copy_from_slice(WatchedMapping::memory(&mapping));
            let watched = WatchedMapping::new(mapping, Some(mapped.to_vec()));
            self.capture.maps.extend(watched.map(|watched| ((self.context.group, name), watched)));
        }

        // Drivers place a buffer, and llvmpipe decides whether to wait for its readers, by the target that it is made on.
        let target = match how {
            Use::For(target) if READ_BY_SHADERS.contains(&target) || FOR_PIXELS.contains(&target) => target,
            _ => GL_ARRAY_BUFFER,
        };
        let bind = || call!(glBindBuffer(GL_ARRAY_BUFFER, name));
        let allocation = match storage {
            Some(flags) => call!(glBufferStorage(target, size, Value::Null, flags | GL_DYNAMIC_STORAGE_BIT)),
            None => call!(glBufferData(target, size, Value::Null, usage)),
        };
        let map = mapping.map(|mapping| {
            let access = mapping.access
                & !(GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT | GL_MAP_UNSYNCHRONIZED_BIT);
            call!(glMapBufferRange(GL_ARRAY_BUFFER, mapping.offset, mapping.length, access))
        });
        // Left bound, it would turn the pointers of later textures into offsets.
        let unbind = FOR_PIXELS.contains(&target).then(|| call!(glBindBuffer(target, 0)));
        let making = [generate(id::glGenBuffers, name), call!(glBindBuffer(target, name)), allocation];
        let contents = [bind(), call!(glBufferSubData(GL_ARRAY_BUFFER, 0, size, bytes))].into_iter().chain(map);
        Some(recipe.with(Part::Storage, making.into_iter().chain(unbind)).with(Part::Contents, contents))
    }
}
