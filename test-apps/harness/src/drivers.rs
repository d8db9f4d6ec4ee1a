//! The software drivers that tests run on, whatever GPU the machine has.

use crate::Sandbox;
use std::path::PathBuf;
use std::process::Command;

const NEWER_MESA_SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/install-newer-mesa");

/// Selects llvmpipe and lavapipe. A variable that is already set wins, so that tests can be run on another Mesa.
pub(crate) fn mesa() -> Vec<(&'static str, String)> {
    [
        ("LIBGL_ALWAYS_SOFTWARE", "1".to_owned()),
        ("__GLX_VENDOR_LIBRARY_NAME", "mesa".to_owned()),
        ("__EGL_VENDOR_LIBRARY_FILENAMES", "/usr/share/glvnd/egl_vendor.d/50_mesa.json".to_owned()),
        ("VK_ICD_FILENAMES", lavapipe()),
    ]
    .map(|(name, usual)| (name, std::env::var(name).unwrap_or(usual)))
    .into()
}

/// The manifest of Mesa's Vulkan driver, or of the one that the environment selects in its place.
pub fn lavapipe() -> String {
    let names = [format!("lvp_icd.{}.json", std::env::consts::ARCH), "lvp_icd.json".to_owned()];
    let usual = names.map(|name| PathBuf::from("/usr/share/vulkan/icd.d").join(name));
    let chosen = std::env::var("VK_ICD_FILENAMES").ok();
    chosen.or_else(|| first_of(usual)).expect("lavapipe is missing: install mesa-vulkan-drivers")
}

/// Gives every later command the lavapipe, the validation layer and the loader of `scripts/install-newer-mesa`.
pub fn use_newer_lavapipe(sandbox: &mut Sandbox) {
    let manifest = format!("{}/share/vulkan/icd.d/lvp_icd.{}.json", use_newer_layers(sandbox), std::env::consts::ARCH);
    sandbox.set("VK_ICD_FILENAMES", manifest);
}

/// The same but for the driver. Returns the folder that holds them all.
pub fn use_newer_layers(sandbox: &mut Sandbox) -> String {
    let answer = Command::new(NEWER_MESA_SCRIPT).arg("--where").output().unwrap();
    let prefix = String::from_utf8(answer.stdout).unwrap().trim_end().to_owned();
    let layers = first_of([format!("{prefix}/share/vulkan/explicit_layer.d").into()]);
    sandbox.prepend("VK_ADD_LAYER_PATH", &layers.expect("the newer Mesa is missing: run scripts/install-newer-mesa"));
    sandbox.prepend("LD_LIBRARY_PATH", &format!("{prefix}/lib"));
    prefix
}

/// The manifest of SwiftShader, a Vulkan driver unrelated to Mesa. It ships with every Chromium.
pub fn swiftshader() -> String {
    let folders = ["/usr/lib/chromium", "/opt/google/chrome", "/snap/chromium/current/usr/lib/chromium-browser"];
    let usual = folders.map(|folder| PathBuf::from(folder).join("vk_swiftshader_icd.json"));
    std::env::var("SWIFTSHADER_ICD").ok().or_else(|| first_of(usual)).expect(
        "SwiftShader is missing: install Chromium or Chrome, or set SWIFTSHADER_ICD to a vk_swiftshader_icd.json",
    )
}

/// Whether the selected Vulkan driver has an extension or a feature, by the word of a tool other than Retake.
pub fn offers(sandbox: &Sandbox, name: &str) -> bool {
    sandbox.run(&["vulkaninfo"]).ok().stdout.lines().any(|line| {
        let words: Vec<_> = line.split_whitespace().collect();
        matches!(words[..], [first, ":", "extension", ..] | [first, "=", "true"] if first == name)
    })
}

fn first_of<const N: usize>(paths: [PathBuf; N]) -> Option<String> {
    paths.into_iter().find(|path| path.exists()).map(|path| path.display().to_string())
}
