use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    for (name, text) in retake_gl_codegen::generate().map_err(|error| error.to_string())? {
        std::fs::write(folder.join(name), text)?;
    }
    Ok(())
}
