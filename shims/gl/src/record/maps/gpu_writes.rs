//! Which bytes of buffers a call may have the GPU write.

use crate::record::Recorder;
use retake_gl_driver::Gl;
use retake_gl_driver::bindings::bound_buffer;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Args, Call, Class, Kind, Part, Role, Trait, id};
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

const WHOLE: Range<usize> = 0..usize::MAX;
/// More than any driver has.
const MAX_IMAGE_UNITS: usize = 1024;

/// The buffers that draws can write to.
#[derive(Default)]
pub struct Writable {
    /// By context, target and index. Feedback objects and textures keep their own buffers, so there the name is the index.
    bound: BTreeMap<(u32, u32, u32), (u32, Range<usize>)>,
    /// The texture of each image unit that has one, by context and unit.
    images: BTreeMap<(u32, u32), u32>,
    /// By share group and program: whether it may write to a storage block.
    programs: HashMap<(u32, u32), bool>,
}

fn range_of(args: Args) -> Range<usize> {
    let place = args.named(&["writeOffset", "offset"]).zip(args.named(&["size"]));
    place.map_or(WHOLE, |(offset, size)| offset as usize..offset.saturating_add(size) as usize)
}

/// The bytes that a texture shows of a buffer, if it is a buffer's.
fn viewed_range(gl: &Gl, texture: u32) -> Option<(u32, Range<usize>)> {
    let get = |pname: u32| gl.uint_of(id::glGetTextureLevelParameteriv, &[texture, 0, pname]);
    let buffer = Some(get(GL_TEXTURE_BUFFER_DATA_STORE_BINDING)).filter(|buffer| *buffer != 0)?;
    let [offset, size] = [GL_TEXTURE_BUFFER_OFFSET, GL_TEXTURE_BUFFER_SIZE].map(|pname| get(pname) as usize);
    Some((buffer, if size == 0 { WHOLE } else { offset..offset + size }))
}

impl Writable {
    fn bind_image(&mut self, unit: (u32, u32), texture: u32) {
        if texture == 0 {
            self.images.remove(&unit)
        } else {
            self.images.insert(unit, texture)
        };
    }

    /// Takes in each call that is recorded, the setup's too.
    pub fn follow(&mut self, context: u32, call: &Call) {
        let args = Args::of(call);
        let buffers = || args.objects().filter(|object| object.0 == Class::Buffer).map(|object| object.1 as u32);
        let target = match args.command.canonical {
            id::glBindImageTexture => return self.bind_image((context, args.uint(0)), args.uint(1)),
            id::glBindImageTextures => {
                let names = args.value(&["textures"]).map_or(&[][..], |names| names.children());
                let name = |index: usize| names.get(index).and_then(|name| name.as_u64()).unwrap_or(0) as u32;
                let units = (args.uint(0)..=u32::MAX).take(args.count(1).min(MAX_IMAGE_UNITS));
                return units.enumerate().for_each(|(index, unit)| self.bind_image((context, unit), name(index)));
            }
            id::glLinkProgram => return self.programs.retain(|key, _| key.1 != args.uint(0)),
            id::glTransformFeedbackBufferBase | id::glTransformFeedbackBufferRange => GL_TRANSFORM_FEEDBACK_BUFFER,
            _ if args.command.change == Some((Class::Texture, Part::Storage)) => GL_TEXTURE_BUFFER,
            _ if args.command.has(Trait::BindsBuffers) && args.values.len() > 2 => args.uint(0),
            _ => return,
        };
        match target {
            GL_TRANSFORM_FEEDBACK_BUFFER | GL_TEXTURE_BUFFER => {
                self.bound.extend(buffers().map(|buffer| ((context, target, buffer), (buffer, WHOLE))))
            }
            GL_SHADER_STORAGE_BUFFER | GL_ATOMIC_COUNTER_BUFFER => {
                match args.value(&["buffers"]) {
                    Some(names) => {
                        let names = (args.uint(1)..).zip(names.children());
                        self.bound.extend(names.map(|(index, name)| {
                            ((context, target, index), (name.as_u64().unwrap_or(0) as u32, WHOLE))
                        }))
                    }
                    None => _ = self.bound.insert((context, target, args.uint(1)), (args.uint(2), range_of(args))),
                }
            }
            _ => {}
        }
    }
}

impl Recorder<'_> {
    pub(super) fn written_by(&mut self, args: Args) -> Vec<(u32, Range<usize>)> {
        let command = args.command;
        if let Some(result) = self.query_destination(args) {
            return vec![result];
        }
        match command.role {
            Role::Clear | Role::Transfer if command.change == Some((Class::Buffer, Part::Contents)) => {
                vec![(self.buffer_of(args), range_of(args))]
            }
            Role::Transfer if command.params.iter().any(|param| matches!(param.kind, Kind::Output(_))) => {
                Some(bound_buffer(self.gl, GL_PIXEL_PACK_BUFFER))
                    .filter(|it| *it != 0)
                    .map(|it| (it, WHOLE))
                    .into_iter()
                    .collect()
            }
            Role::Draw | Role::Dispatch | Role::Begin | Role::CallList => self.written_by_shaders(),
            _ => Vec::new(),
        }
    }

    fn written_by_shaders(&mut self) -> Vec<(u32, Range<usize>)> {
        let (gl, shadow, context) = (self.gl, self.shadow, self.context);
        let Writable { bound, images, programs } = &mut self.capture.maps.writable;
        let images = || images.range((context.id, 0)..=(context.id, u32::MAX)).map(|it| *it.1);
        // A translator's whole ring of constants may be some texture's buffer, so the driver is asked where it can be.
        let can_ask = gl.has(id::glGetTextureLevelParameteriv);
        let mut written = Vec::from_iter(images().filter(|_| can_ask).filter_map(|texture| viewed_range(gl, texture)));
        for target in
            [GL_SHADER_STORAGE_BUFFER, GL_ATOMIC_COUNTER_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER, GL_TEXTURE_BUFFER]
        {
            let mut ranges =
                bound.range((context.id, target, 0)..=(context.id, target, u32::MAX)).map(|it| it.1.clone()).peekable();
            let is_written = ranges.peek().is_some()
                && match target {
                    GL_SHADER_STORAGE_BUFFER => {
                        let program = gl.uint(GL_CURRENT_PROGRAM);
                        *programs.entry((context.group, program)).or_insert_with(|| {
                            let linked = shadow.programs.get(&program).and_then(|known| known.linked.as_ref());
                            linked.is_none_or(|it| {
                                it.binary.is_some() || it.stages.iter().any(|it| it.may_write_blocks())
                            })
                        })
                    }
                    GL_TRANSFORM_FEEDBACK_BUFFER => gl.int(GL_TRANSFORM_FEEDBACK_ACTIVE) != Some(0),
                    GL_TEXTURE_BUFFER => !can_ask && images().next().is_some(),
                    _ => true,
                };
            written.extend(ranges.take_while(|_| is_written));
        }
        written
    }
}
