//! The software drivers that tests run on, whatever GPU the machine has.

use std::path::PathBuf;

/// Selects llvmpipe and lavapipe. A variable that is already set wins, so that tests can be run on another Mesa.
pub(crate) fn mesa() -> Vec<(&'static str, String)> {
    let by_architecture = format!("/usr/share/vulkan/icd.d/lvp_icd.{}.json", std::env::consts::ARCH);
    let lavapipe = first_of([by_architecture.into(), "/usr/share/vulkan/icd.d/lvp_icd.json".into()]);
    [
        ("LIBGL_ALWAYS_SOFTWARE", "1".to_owned()),
        ("__GLX_VENDOR_LIBRARY_NAME", "mesa".to_owned()),
        ("__EGL_VENDOR_LIBRARY_FILENAMES", "/usr/share/glvnd/egl_vendor.d/50_mesa.json".to_owned()),
        ("VK_ICD_FILENAMES", lavapipe.expect("lavapipe is missing: install mesa-vulkan-drivers")),
    ]
    .map(|(name, usual)| (name, std::env::var(name).unwrap_or(usual)))
    .into()
}

/// The manifest of SwiftShader, a Vulkan driver unrelated to Mesa. It ships with every Chromium.
pub fn swiftshader() -> String {
    let folders = ["/usr/lib/chromium", "/opt/google/chrome", "/snap/chromium/current/usr/lib/chromium-browser"];
    let usual = folders.map(|folder| PathBuf::from(folder).join("vk_swiftshader_icd.json"));
    std::env::var("SWIFTSHADER_ICD").ok().or_else(|| first_of(usual)).expect(
        "SwiftShader is missing: install Chromium or Chrome, or set SWIFTSHADER_ICD to a vk_swiftshader_icd.json",
    )
}

fn first_of<const N: usize>(paths: [PathBuf; N]) -> Option<String> {
    paths.into_iter().find(|path| path.exists()).map(|path| path.display().to_string())
}
