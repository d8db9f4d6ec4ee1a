//! Compiles the shaders with glslang, and lists them and the scenes.

#[path = "../registry.rs"]
mod registry;

use std::{env, fs, path::PathBuf, process::Command};

const PLANTED: &str = "../../cli/planted/shaders";

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    registry::write(&out);
    let mut arms = String::new();
    for (folder, head, version, target) in [
        ("shaders", "shaders/common.glsl", 450, "vulkan1.0"),
        ("shaders/rays", "shaders/rays/rays.glsl", 460, "vulkan1.2"),
        (PLANTED, &format!("{PLANTED}/planted.glsl"), 450, "vulkan1.0"),
    ] {
        println!("cargo::rerun-if-changed={folder}");
        let head = fs::read_to_string(head).unwrap();
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        for path in
            paths.filter(|path| path.extension().is_some_and(|kind| kind != "glsl" && kind != "spv" && kind != "sh"))
        {
            let name = path.file_name().unwrap().to_str().unwrap();
            let (source, binary) = (out.join(name), out.join(format!("{name}.spv")));
            fs::write(&source, format!("#version {version}\n{head}#line 1\n{}", fs::read_to_string(&path).unwrap()))
                .unwrap();
            let compiled = Command::new("glslangValidator")
                .args(["--target-env", target])
                .arg(source)
                .arg("-o")
                .arg(&binary)
                .output();
            let compiled = compiled.expect("glslangValidator is missing: install glslang-tools, or run scripts/test");
            assert!(compiled.status.success(), "{}", String::from_utf8_lossy(&compiled.stdout));
            arms += &format!("{name:?} => include_bytes!({binary:?}),");
        }
    }
    fs::write(out.join("shaders.rs"), format!("match name {{ {arms} _ => panic!(\"no shader {{name}}\") }}")).unwrap();
}
