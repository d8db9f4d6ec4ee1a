//! Keeps from the program what could not be captured if it used it: some extensions, and program binaries.
//! Nor does it learn that a context that it asked for without errors has them.

use crate::platform::ContextRecipe;
use retake_gl_driver::Gl;
use retake_gl_schema::abi::Words;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Command, HIDDEN_EXTENSIONS, id};
use std::collections::HashMap;
use std::ffi::{CStr, CString};
use std::sync::{LazyLock, Mutex};

/// For a program that cannot do without its binaries.
const KEEP_BINARIES: &str = "RETAKE_KEEP_PROGRAM_BINARIES";

/// The driver's indices of the extensions that the program may see.
#[derive(Default)]
pub struct Extensions(Vec<u32>);

fn is_hidden(extension: &str) -> bool {
    HIDDEN_EXTENSIONS.iter().any(|hidden| hidden.0 == extension)
}

impl Extensions {
    pub fn of(gl: &Gl) -> Self {
        Self((0..).zip(gl.extensions()).filter(|(_, name)| !is_hidden(name)).map(|(index, _)| index).collect())
    }
}

pub fn watches(command: &Command) -> bool {
    matches!(command.id, id::glGetString | id::glGetStringi)
}

pub fn changes_integer(pname: u32) -> bool {
    matches!(pname, GL_NUM_EXTENSIONS | GL_NUM_PROGRAM_BINARY_FORMATS | GL_CONTEXT_FLAGS)
}

pub fn before(extensions: &Extensions, command: &Command, words: &mut Words) {
    if command.id == id::glGetStringi && words[0] as u32 == GL_EXTENSIONS {
        words[1] = extensions.0.get(words[1] as u32 as usize).copied().unwrap_or(u32::MAX).into();
    }
    // Some programs load their cached binaries though no format is offered. An empty one fails as one from an older
    // driver does, with no error, and the program then compiles its sources.
    if command.canonical == id::glProgramBinary && std::env::var_os(KEEP_BINARIES).is_none_or(|value| value.is_empty())
    {
        words[3] = 0;
    }
}

/// The result to give the program.
pub fn after(extensions: &Extensions, recipe: &ContextRecipe, command: &Command, words: &Words, result: u64) -> u64 {
    let answer = match (command.id, words[0] as u32) {
        // SAFETY: the driver returned a terminated string.
        (id::glGetString, GL_EXTENSIONS) if result != 0 => {
            return filtered(unsafe { CStr::from_ptr(result as *const _) });
        }
        (id::glGetIntegerv, GL_NUM_EXTENSIONS) => extensions.0.len() as i32,
        (id::glGetIntegerv, GL_NUM_PROGRAM_BINARY_FORMATS) => 0,
        (id::glGetIntegerv, GL_CONTEXT_FLAGS) if recipe.asked_for_no_errors() => {
            // SAFETY: the driver has just written its own answer there.
            GL_CONTEXT_FLAG_NO_ERROR_BIT as i32 | unsafe { (words[1] as *const i32).read_unaligned() }
        }
        _ => return result,
    };
    // SAFETY: the driver has just written its own answer there.
    unsafe { (words[1] as *mut i32).write_unaligned(answer) };
    result
}

/// Programs keep the pointer, so each list is kept for good.
fn filtered(list: &CStr) -> u64 {
    static LISTS: LazyLock<Mutex<HashMap<CString, CString>>> = LazyLock::new(Mutex::default);
    let Ok(mut lists) = LISTS.lock() else { return list.as_ptr() as u64 };
    let visible = lists.entry(list.to_owned()).or_insert_with(|| {
        let names = list.to_string_lossy();
        CString::new(names.split_inclusive(' ').filter(|name| !is_hidden(name.trim())).collect::<String>())
            .unwrap_or_default()
    });
    visible.as_ptr() as u64
}
