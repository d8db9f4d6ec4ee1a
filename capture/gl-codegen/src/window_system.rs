//! Accounts for every function of GLX and EGL. One that no row explains fails the build.

use crate::overrides::{Row, row};
use crate::{Error, registry};
use fast_glob::glob_match;
use std::collections::HashSet;

/// Over names without `glX` or `egl`. The rule is `hooked` for a function that the shim has by hand, `harmless` for one
/// that it leaves alone, or else the method of the shim that is told of each call.
#[rustfmt::skip]
const FUNCTIONS: &[Row] = &[
    row("{GetProcAddress*,Get{,Platform}Display{,EXT},Initialize,Terminate,ReleaseThread}", "hooked", "leads to contexts"),
    row("{Create{,New}Context,CreateContext{AttribsARB,WithConfigSGIX},DestroyContext,Make{,Context}Current*}", "hooked", "makes or binds a context"),
    row("{CreateWindow,Create{,Platform}WindowSurface*,CreatePbuffer,{Create,Destroy}Pixmap}", "hooked", "tells windows from other drawables"),
    row("{SwapBuffers{,MscOML,WithDamage*},UseXFont}", "hooked", "is recorded"),
    row("CreateImage{,KHR}", "shared_image", "another context may then draw to a texture"),
    row("BindTexImage{,EXT}", "bound_drawable", "a texture gets a drawable's pixels"),
    row("{ClientWaitSync*,WaitSync*,WaitClient,WaitGL}", "waited", "shared images and mapped memory may change after it"),
    row("{WaitX,WaitNative}", "note_in_frame", "what the window system itself draws on a drawable during the frame is not captured"),
    row("{CopySubBufferMESA,PostSubBufferNV,SwapBuffersRegion*}", "note", "it shows part of a window and ends no frame; try --boundary flush"),
    row("{CopyContext,CopyBufferSubDataNV,NamedCopyBufferSubDataNV,CopyImageSubDataNV,BlitContextFramebufferAMD}", "note", "a copy between two contexts is not recorded"),
    row("{{Create,Make}AssociatedContext*,ImportContextEXT}", "note", "the calls of such a context are not recorded"),
    row("{StreamConsumerAcquire*,StreamAcquireImageNV,Compositor*,BindVideo*,AssociateDMPbufferSGIX,CreateGLXVideoSourceSGIX}", "note", "images from a stream or a video device are not captured"),
    row("LockSurfaceKHR", "note", "what is written to a locked surface is not captured"),
    row("{Get*,Query*,Choose*,Enumerate*,IsDirect,CopyBuffers,Export*,Dup*}", "harmless", "only asks"),
    row("{SwapInterval*,*Swap{Barrier,Group}*,DelayBeforeSwapNV,CushionSGI,WaitFor{Msc,Sbc}OML,WaitVideoSyncSGI,ResetFrameCountNV,PresentationTimeANDROID}", "harmless", "only paces frames"),
    row("{Create*Pbuffer*,Create*Pixmap*,CreateStreamProducerSurfaceKHR,SurfaceAttrib,SetDamageRegionKHR}", "harmless", "a drawable is read when the frame first uses it"),
    row("{Create{DRMImage,NativeClientBuffer,WaylandBuffer}*,{Bind,Unbind}WaylandDisplayWL}", "harmless", "an image is read through the texture that it is given to"),
    row("{Destroy*,Delete*,Free*,Release*,Unlock*}", "harmless", "ends something that a replay does not have"),
    row("{Create*Sync*,*ignalSync*,FenceNV}", "harmless", "a replay runs all contexts in order"),
    row("{*Stream*,*Video*,*Channel*,*Hyperpipe*,Output*AttribEXT,Set3DfxModeMESA,SelectEvent*}", "harmless", "concerns the way to the screen"),
    row("{BindAPI,DebugMessageControlKHR,LabelObjectKHR,SetBlobCacheFuncsANDROID}", "harmless", "changes no rendering"),
];

/// A macro that hands the functions to one of the shim's.
pub fn generate() -> Result<String, Error> {
    let registry = registry::parse(&[include_str!("../registry/glx.xml"), include_str!("../registry/egl.xml")])?;
    let (mut hooked, mut told, mut unruled, mut used) = (String::new(), String::new(), Vec::new(), HashSet::new());
    for (name, command) in &registry.commands {
        let (platform, stem) = name.split_at(3);
        let Some(Row { pattern, rule, reason }) = FUNCTIONS.iter().find(|row| glob_match(row.pattern, stem)) else {
            unruled.push(name.clone());
            continue;
        };
        used.insert(*pattern);
        match *rule {
            "harmless" => {}
            "hooked" => hooked += &format!("super::{}::{name}, ", platform.to_lowercase()),
            method => {
                // The shim passes each argument on as a word.
                if command.params.iter().any(|param| param.pointers == 0 && param.base.contains("float")) {
                    unruled.push(name.clone());
                }
                let params: Vec<_> = (0..command.params.len()).map(|at| format!("word{at}")).collect();
                told += &format!("fn {name}({}) => {method}({reason:?});\n", params.join(", "));
            }
        }
    }
    let unmatched: Vec<_> = FUNCTIONS.iter().map(|row| row.pattern).filter(|pattern| !used.contains(pattern)).collect();
    match (unruled.is_empty(), unmatched.is_empty()) {
        (false, _) => Err(Error::Unruled(unruled)),
        (_, false) => Err(Error::Unmatched(unmatched)),
        _ => Ok(format!(
            "#[doc(hidden)] #[macro_export] macro_rules! window_system {{ ($listed:ident) => {{ $listed! {{ [{hooked}]\n{told} }} }} }}"
        )),
    }
}
