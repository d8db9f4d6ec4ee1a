//! The keys by which answers name images and buffers. They are made of the capture's names, which last from pass to pass.

use crate::player::Player;
use retake_gl_driver::framebuffers::Image;
use retake_gl_schema::Class;
use retake_gl_schema::constants::*;
use retake_replay::inspect::Slice;

const CLASSES: [Class; 4] = [Class::Surface, Class::Texture, Class::Renderbuffer, Class::Buffer];
/// In the name of an object that has been deleted and is still bound, which is then the driver's.
const DELETED: u64 = 1 << 32;

/// Of an object that the current context knows by the driver's name.
pub fn of(player: &Player, class: Class, live: u32) -> u64 {
    let group = player.script.key(player.contexts.binding().context, class, 0).0;
    pack(class, group, player.captured_name(class, live.into()).unwrap_or(DELETED | u64::from(live)))
}

pub fn pack(class: Class, group: u32, name: u64) -> u64 {
    let class = CLASSES.iter().position(|own| *own == class).unwrap_or(CLASSES.len()) as u64;
    (u64::from(group) << 3 | class) << 33 | name
}

pub fn of_surface(surface: u32, aspect: u32) -> u64 {
    pack(Class::Surface, u32::from(aspect != GL_COLOR), surface.into())
}

pub fn slice(player: &Player, image: Image, aspect: u32) -> Slice {
    match image {
        Image::Surface => Slice { resource: of_surface(player.contexts.binding().draw, aspect), ..Slice::default() },
        Image::Renderbuffer(name) => Slice { resource: of(player, Class::Renderbuffer, name), ..Slice::default() },
        Image::Texture { name, level, layer } => {
            Slice { resource: of(player, Class::Texture, name), level, layer: layer.unwrap_or(0) }
        }
    }
}

/// The class, the share group and the capture's name. For a surface, the group is 1 if it is the depth.
pub fn unpack(key: u64) -> Option<(Class, u32, u64)> {
    Some((*CLASSES.get((key >> 33 & 7) as usize)?, (key >> 36) as u32, key & (2 * DELETED - 1)))
}

/// The image as the current context knows it, if it does.
pub fn image(player: &Player, Slice { resource, level, layer }: Slice) -> Option<Image> {
    let (class, group, name) = unpack(resource)?;
    let live = || if name >= DELETED { Some(name as u32) } else { player.live_name((group, class, name)) };
    match class {
        Class::Surface => (name == u64::from(player.contexts.binding().draw)).then_some(Image::Surface),
        Class::Renderbuffer => live().map(Image::Renderbuffer),
        _ => live().map(|name| Image::Texture { name, level, layer: Some(layer) }),
    }
}
