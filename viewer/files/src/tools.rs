//! The distribution's programs for SPIR-V.

use crate::Error;
use retake_replay::edits::Message;
use std::ffi::OsStr;
use std::io::{ErrorKind, Seek, Write};
use std::process::Command;

pub struct Tool {
    program: &'static str,
    package: &'static str,
    /// The flag that names its result, if it has one.
    output: Option<&'static str>,
}

pub const COMPILER: Tool = Tool { program: "glslangValidator", package: "glslang-tools", output: Some("-o") };
pub const DECOMPILER: Tool = Tool { program: "spirv-cross", package: "spirv-cross", output: Some("--output") };
pub const ASSEMBLER: Tool = Tool { program: "spirv-as", package: "spirv-tools", output: Some("-o") };
pub const DISASSEMBLER: Tool = Tool { program: "spirv-dis", package: "spirv-tools", output: Some("-o") };
pub const VALIDATOR: Tool = Tool { program: "spirv-val", package: "spirv-tools", output: None };

impl Tool {
    /// With `input` as its standard input.
    pub fn run(&self, arguments: &[impl AsRef<OsStr>], input: &[u8]) -> Result<Vec<u8>, Error> {
        let (mut given, result) = (tempfile::tempfile()?, tempfile::NamedTempFile::new()?);
        given.write_all(input)?;
        given.rewind()?;
        let mut command = Command::new(self.program);
        command.args(self.output.iter().flat_map(|flag| [flag.as_ref(), result.path().as_os_str()]));
        let ended = command.args(arguments).stdin(given).output().map_err(|error| match error.kind() {
            ErrorKind::NotFound => Error::Missing { program: self.program, package: self.package },
            _ => error.into(),
        })?;
        if ended.status.success() {
            return Ok(std::fs::read(result.path())?);
        }
        let log = [ended.stdout, ended.stderr].concat();
        let mut messages = Message::of_log(&String::from_utf8_lossy(&log).replace("ERROR: stdin:", "ERROR: 0:"));
        // The rest only count those, or follow from them.
        if messages.iter().any(|message| message.line.is_some()) {
            messages.retain(|message| message.line.is_some() && !message.text.contains("compilation terminated"));
        }
        messages.extend(
            messages.is_empty().then(|| Message::plain(format!("{} ended with {}", self.program, ended.status))),
        );
        Err(Error::Rejected(messages))
    }
}
