//! Whether the layer records an instance, or stands aside.

use ash::vk;
use retake_runtime::{Config, Layer, names};
use std::ffi::CStr;

/// Engines that implement OpenGL, and whether the system's GLX may lead to each.
const OPENGL_ENGINES: [(&str, bool); 2] = [("zink", true), ("angle", false)];

/// The program's name, unless the launcher has no use for this instance.
///
/// # Safety
/// Each of the info's names must be null or a string.
pub unsafe fn recorded_as(info: Option<&vk::ApplicationInfo>) -> Option<String> {
    let config = Config::from_environment()?;
    // SAFETY: the caller's promise.
    let given = unsafe { info.map(|info| [info.application_name_as_c_str(), info.engine_name_as_c_str()]) };
    let [application, engine] = given.unwrap_or_default().map(|name| name.map(CStr::to_string_lossy));
    let is_recorded = match config.layer {
        Some(layer) => layer == Layer::Vulkan,
        None => !engine.is_some_and(|engine| is_beneath_gl_shim(&engine)),
    };
    Some(names::of_this_process(application.as_deref())).filter(|name| is_recorded && config.wants(name))
}

/// An engine that is linked into the program, or loaded where the OpenGL shim is not, is seen only as Vulkan.
fn is_beneath_gl_shim(engine: &str) -> bool {
    let is_named = |(name, _): &(&str, bool)| engine.split(' ').any(|word| word.eq_ignore_ascii_case(name));
    let Some((_, serves_glx)) = OPENGL_ENGINES.into_iter().find(is_named) else { return false };
    // SAFETY: the OpenGL shim defines the function so, and is never unloaded. Null becomes `None`.
    let is_above: Option<extern "C" fn(bool) -> bool> =
        unsafe { std::mem::transmute(libc::dlsym(libc::RTLD_DEFAULT, c"retake_gl_is_above".as_ptr())) };
    is_above.is_some_and(|is_above| is_above(serves_glx))
}
