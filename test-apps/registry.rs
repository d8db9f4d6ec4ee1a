//! Part of each scene package's build script: lists the files of `src/scenes` as `(name, scene)` pairs.

use std::{fs, path::Path};

pub fn write(out: &Path) {
    println!("cargo::rerun-if-changed=src/scenes");
    let files = fs::read_dir("src/scenes").unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut modules: Vec<_> = files.filter_map(|file| Some(file.strip_suffix(".rs")?.to_owned())).collect();
    modules.sort();
    let entries = modules.iter().map(|module| format!("({:?}, {module}::SCENE),", module.replace('_', "-")));
    fs::write(out.join("scenes.rs"), format!("&[{}]", entries.collect::<String>())).unwrap();
}
