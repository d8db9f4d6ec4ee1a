//! The little that OpenGL will not tell, kept as it goes by. All of it goes when its object does.

mod ati;
pub mod condition;
mod fonts;
pub mod groups;
pub mod layers;
mod lists;
pub mod orphans;
mod programs;
pub mod shaders;
pub mod textures;

pub use ati::AtiState;
pub use fonts::font_lists;
pub use lists::{List, ListInProgress};
pub use programs::{Linked, Program};
pub use shaders::CompiledShader;
pub use textures::Texture;

use retake_gl_driver::Gl;
use retake_gl_schema::abi::Words;
use retake_gl_schema::{Args, Call, Command, id, raise};
use std::collections::{BTreeMap, HashMap};

/// One share group's.
#[derive(Default)]
pub struct Shadow {
    pub lists: BTreeMap<u32, List>,
    pub programs: HashMap<u32, Program>,
    /// Programs and shaders that were deleted while in use, and so still exist.
    doomed: Vec<u32>,
    pub named_strings: shaders::NamedStrings,
    pub textures: HashMap<u32, Texture>,
    pub ati_shaders: HashMap<u32, Vec<Call>>,
}

pub fn watches(command: &Command) -> bool {
    [orphans::watches, layers::watches, condition::watches, textures::watches, is_rare]
        .iter()
        .any(|watches| watches(command))
}

/// Whether following this call may keep something about a texture or a framebuffer.
pub fn may_describe_object(command: &Command) -> bool {
    command.canonical == id::glTextureView
        || [layers::watches, textures::watches, textures::takes_outside_storage].iter().any(|watches| watches(command))
}

fn is_rare(command: &Command) -> bool {
    lists::watches(command)
        || programs::watches(command)
        || shaders::watches(command)
        || ati::watches(command)
        || command.canonical == id::glTextureView
        || textures::takes_outside_storage(command)
}

/// Whether following this call takes queries. Those make a threaded driver wait, so frequent calls need none.
pub fn asks_the_driver(gl: &Gl, command: &Command) -> bool {
    is_rare(command) || (gl.profile.es && textures::watches(command))
}

/// For a call that needs no queries and is not being recorded.
pub fn note_deletions(shadow: &mut Shadow, command: &'static Command, words: &Words) {
    if command.canonical == id::glDeleteTextures && !shadow.textures.is_empty() {
        // SAFETY: the driver has just read as many names.
        let names = unsafe { raise::array::<u32>(words[1], (words[0] as i32).max(0) as usize) };
        textures::delete(shadow, names);
    }
}

/// Takes in one call that succeeded, or the calls from a `glBegin` to its `glEnd`.
pub fn observe(gl: &Gl, shadow: &mut Shadow, list: &mut Option<ListInProgress>, ati: &mut AtiState, calls: Vec<Call>) {
    if let Some(list) = list {
        lists::compile(gl, list, &calls);
    }
    let Some(call) = calls.last() else { return };
    match Args::of(call).command {
        command if lists::watches(command) => lists::observe(shadow, list, call),
        command if programs::watches(command) => programs::observe(gl, shadow, call),
        command if shaders::watches(command) => shaders::observe(gl, shadow, call),
        command if ati::watches(command) => ati::observe(shadow, ati, call),
        _ => textures::observe(gl, shadow, call),
    }
}
