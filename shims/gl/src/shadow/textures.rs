//! What a texture is a view of, whether others share it, and in ES its compressed texels, which cannot be read back.

use super::Shadow;
use super::lists::without_offsets;
use retake_gl_driver::Gl;
use retake_gl_driver::bindings::bound_texture;
use retake_gl_schema::{Args, Call, Command, Role, id};

#[derive(Default)]
pub struct Texture {
    /// Its `glTextureView`, for as long as the original has a name.
    pub view: Option<Call>,
    /// The uploads that still show, in order.
    pub compressed: Vec<Call>,
    pub has_had_views: bool,
    /// Its texels may change through an EGL image or another API.
    pub is_shared_outside: bool,
}

impl Texture {
    pub fn original(&self) -> Option<u32> {
        self.view.as_ref().map(|view| Args::of(view).uint(2))
    }
}

/// Whether a command gives a texture an EGL image.
pub fn attaches_image(command: &Command) -> bool {
    matches!(
        command.id,
        id::glEGLImageTargetTexture2DOES | id::glEGLImageTargetTexStorageEXT | id::glEGLImageTargetTextureStorageEXT
    )
}

pub fn takes_outside_storage(command: &Command) -> bool {
    let is_imported = || command.name.starts_with("glTex") && command.name.contains("StorageMem");
    matches!(command.role, Role::Unsupported(_)) && (attaches_image(command) || is_imported())
}

/// The texture that such a call gives storage to.
pub fn receiver(gl: &Gl, args: Args) -> u32 {
    args.named(&["texture"]).map_or_else(|| bound_texture(gl, args.uint(0)), |name| name as u32)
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
    let deleted: Vec<_> = names.iter().filter_map(|name| shadow.textures.remove(name)).collect();
    if deleted.iter().any(|texture| texture.has_had_views) {
        for texture in shadow.textures.values_mut() {
            texture.view.take_if(|view| names.contains(&Args::of(view).uint(2)));
        }
    }
}

pub fn observe(gl: &Gl, shadow: &mut Shadow, call: &Call) {
    let args = Args::of(call);
    match args.command.canonical {
        id::glDeleteTextures => delete(shadow, args.objects().map(|(_, name)| name as u32).collect()),
        id::glTextureView => {
            shadow.textures.entry(args.uint(0)).or_default().view = Some(call.clone());
            shadow.textures.entry(args.uint(2)).or_default().has_had_views = true;
        }
        _ if takes_outside_storage(args.command) => {
            shadow.textures.entry(receiver(gl, args)).or_default().is_shared_outside = true
        }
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
