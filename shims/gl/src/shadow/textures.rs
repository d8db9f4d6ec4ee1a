//! What a texture is a view of, and in ES its compressed texels, which cannot be read back.

use super::Shadow;
use super::lists::without_offsets;
use retake_gl_driver::Gl;
use retake_gl_driver::bindings::bound_texture;
use retake_gl_schema::{Args, Call, Command, id};

#[derive(Default)]
pub struct Texture {
    /// Its `glTextureView`, for as long as the original has a name.
    pub view: Option<Call>,
    /// The uploads that still show, in order.
    pub compressed: Vec<Call>,
}

pub fn watches(command: &Command) -> bool {
    matches!(
        command.canonical,
        id::glCompressedTexImage2D
            | id::glCompressedTexImage3D
            | id::glCompressedTexSubImage2D
            | id::glCompressedTexSubImage3D
    )
}

pub fn delete(shadow: &mut Shadow, names: Vec<u32>) {
    shadow.textures.retain(|name, texture| {
        texture.view.take_if(|view| names.contains(&Args::of(view).uint(2)));
        !names.contains(name)
    });
}

pub fn observe(gl: &Gl, shadow: &mut Shadow, call: &Call) {
    let args = Args::of(call);
    match args.command.canonical {
        id::glDeleteTextures => delete(shadow, args.objects().map(|(_, name)| name as u32).collect()),
        id::glTextureView => shadow.textures.entry(args.uint(0)).or_default().view = Some(call.clone()),
        _ if gl.profile.es && watches(args.command) => {
            let uploads = &mut shadow.textures.entry(bound_texture(gl, args.uint(0))).or_default().compressed;
            // Target and level, and for a part also its offsets and sizes.
            let region = if args.command.name.contains("Sub") { call.args.len() - 3 } else { 2 };
            uploads.retain(|earlier| earlier.args[..region] != call.args[..region]);
            uploads.extend(without_offsets(gl, call));
        }
        _ => {}
    }
}
