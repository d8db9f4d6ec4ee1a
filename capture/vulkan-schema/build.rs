use std::path::PathBuf;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets it"));
    let generated = retake_vulkan_codegen::generate();
    std::fs::write(folder.join("tables.rs"), generated.tables)?;
    std::fs::write(folder.join("coverage.tsv"), generated.coverage)
}
