//! What the test GPU has seen, for tests to read: one line for each thing, in the file that a variable names.

use std::fs::File;
use std::io::Write;
use std::sync::LazyLock;

pub const VARIABLE: &str = "RETAKE_TEST_GPU_LOG";
/// Starts a line about something that a real driver would not forgive.
pub const FAULT: &str = "fault: ";

static FILE: LazyLock<Option<File>> = LazyLock::new(|| {
    let path = std::env::var_os(VARIABLE)?;
    Some(File::options().create(true).append(true).open(path).expect(VARIABLE))
});

/// Must come before the replayer confines itself, after which it can open no file for writing.
pub extern "C" fn open() {
    LazyLock::force(&FILE);
}

pub fn line(text: &str) {
    if let Some(mut file) = FILE.as_ref() {
        // One write keeps the lines of several processes apart.
        file.write_all(format!("{text}\n").as_bytes()).expect(VARIABLE);
    }
}

pub fn fault(text: &str) {
    line(&format!("{FAULT}{text}"));
}
