//! Builds the shims and lists them for `include_bytes!`, because `cargo install` installs no libraries.

#[path = "build/old_glibc.rs"]
mod old_glibc;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Each shim's package, and the library that it builds.
const SHIMS: &[(&str, &str)] = &[
    ("retake-shim-gl", "libretake_gl.so"),
    ("retake-shim-process", "libretake_process.so"),
    ("retake-shim-vulkan", "libretake_vulkan.so"),
];

const FLAGS: [&str; 3] = [
    "--cfg=embedded_shim",
    // A shim means its own functions, even if the program has something else of the same name.
    "-Clink-arg=-Wl,-Bsymbolic",
    // Before glibc 2.34, `dlsym` and threads had libraries of their own.
    "-Clink-arg=-Wl,--no-as-needed,-l:libdl.so.2,-l:libpthread.so.0",
];

fn main() {
    let out = PathBuf::from(variable("OUT_DIR"));
    // OUT_DIR is TARGET/PROFILE/build/PACKAGE/out. One folder beside the profiles serves them all.
    let libraries = build(&out.ancestors().nth(4).unwrap_or(&out).join("shims"));

    let mut table = String::new();
    for (_, library) in SHIMS {
        let (built, path) = (libraries.join(library), out.join(library));
        let relaxed =
            old_glibc::relax(&fs::read(&built).expect("the shim was built")).expect("the shim is an ELF file");
        fs::write(&path, relaxed).expect("OUT_DIR is writable");
        writeln!(table, "({library:?}, include_bytes!({path:?})),").unwrap();
        watch_sources(&built.with_extension("d"));
    }
    fs::write(out.join("shims.rs"), format!("&[{table}]")).expect("OUT_DIR is writable");
    println!("cargo::rerun-if-changed=../../Cargo.toml");
    println!("cargo::rerun-if-changed=../../Cargo.lock");
}

/// Returns the folder with the libraries.
fn build(target_folder: &Path) -> PathBuf {
    let profile = if variable("PROFILE") == "release" { "shim" } else { "shim-dev" };
    let mut cargo = Command::new(variable("CARGO"));
    cargo.args(["build", "--profile", profile]).arg("--target-dir").arg(target_folder);
    cargo.args(SHIMS.iter().flat_map(|(package, _)| ["--package", package]));
    // Clippy's wrapper and the outer build's flags would make the profiles rebuild each other's shims.
    cargo
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .env_remove("CLIPPY_ARGS")
        .env("CARGO_ENCODED_RUSTFLAGS", FLAGS.join("\x1f"));
    cargo.env("CARGO_BUILD_BUILD_DIR", target_folder);
    let mut libraries = target_folder.to_owned();
    if variable("TARGET") != variable("HOST") {
        cargo.args(["--target", &variable("TARGET")]);
        libraries.push(variable("TARGET"));
    }
    assert!(cargo.status().expect("cargo runs").success(), "the shims did not build");
    libraries.join(profile)
}

/// Cargo lists a library's sources as a make rule, with a backslash before each space in a path.
fn watch_sources(rule: &Path) {
    let rule = fs::read_to_string(rule).expect("cargo lists the sources beside the library");
    for source in rule.trim_end().replace("\\ ", "\0").split(' ').skip(1) {
        println!("cargo::rerun-if-changed={}", source.replace('\0', " "));
    }
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"))
}
