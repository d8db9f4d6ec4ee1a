//! Shaders as they were compiled. Their source may be replaced afterwards, and so may the strings that they included.

use super::Shadow;
use retake_gl_driver::Gl;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Args, Call, Command, Value, call, id};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The `glNamedStringARB` of each name. Shaders share one copy until a string changes.
pub type NamedStrings = Arc<BTreeMap<Vec<u8>, Call>>;

#[derive(Clone)]
pub struct CompiledShader {
    kind: u32,
    source: Vec<u8>,
    /// `glShaderBinary` and `glSpecializeShader`, in place of source.
    binary: Vec<Call>,
    included: NamedStrings,
    /// Its `glCompileShaderIncludeARB`, which has the search paths.
    compile: Option<Call>,
}

fn source(gl: &Gl, shader: u32) -> Vec<u8> {
    gl.text(id::glGetShaderSource, &[shader], gl.uint_of(id::glGetShaderiv, &[shader, GL_SHADER_SOURCE_LENGTH])).0
}

fn is_compiled(gl: &Gl, shader: u32) -> bool {
    gl.uint_of(id::glGetShaderiv, &[shader, GL_COMPILE_STATUS]) != 0
}

fn source_call(shader: u32, source: Vec<u8>) -> Call {
    call!(glShaderSource(shader, 1, vec![Value::Text(source)], Value::Null))
}

impl CompiledShader {
    pub fn of_source(kind: u32, source: Vec<u8>, shadow: &Shadow) -> Self {
        let includes = !shadow.named_strings.is_empty() && source.windows(7).any(|word| word == b"include");
        let included = if includes { Arc::clone(&shadow.named_strings) } else { Arc::default() };
        Self { kind, source, binary: Vec::new(), included, compile: None }
    }

    pub fn of_shader(gl: &Gl, shadow: &Shadow, shader: u32) -> Self {
        let known = shadow.programs.get(&shader);
        known.and_then(|known| known.compiled.clone()).unwrap_or_else(|| {
            let compiled =
                Self::of_source(gl.uint_of(id::glGetShaderiv, &[shader, GL_SHADER_TYPE]), source(gl, shader), shadow);
            let binary = known.filter(|_| compiled.source.is_empty()).map(|known| known.settings.clone());
            Self { binary: binary.unwrap_or_default(), ..compiled }
        })
    }

    /// False only if each storage block is plainly declared `readonly`.
    pub fn may_write_blocks(&self) -> bool {
        let declares_writable = |declaration: &[u8]| {
            let words = declaration.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
            words.take_while(|word| *word != b"readonly").any(|word| word == b"buffer")
        };
        let mut declarations = self.source.split(|byte| b";}\n".contains(byte));
        !self.binary.is_empty() || !self.included.is_empty() || declarations.any(declares_writable)
    }

    /// The calls that make a shader as it is now: compiled or not, and perhaps with newer source.
    pub fn calls_of_shader(gl: &Gl, shadow: &Shadow, shader: u32) -> Vec<Call> {
        let compiled = Self::of_shader(gl, shadow, shader);
        let newer = Some(source(gl, shader)).filter(|source| *source != compiled.source);
        let made = compiled.calls(shader, is_compiled(gl, shader));
        made.into_iter().chain(newer.map(|source| source_call(shader, source))).collect()
    }

    /// The calls that make this shader under a name.
    pub fn calls(&self, name: u32, compiled: bool) -> Vec<Call> {
        let handle = || Value::Handle(name.into());
        let renamed = |mut call: Call| {
            match Command::get(call.command).canonical {
                id::glShaderBinary => call.args[..2].clone_from_slice(&[Value::Int(1), Value::Array(vec![handle()])]),
                _ => call.args[0] = handle(),
            }
            call
        };
        let mut calls = vec![Call { result: handle(), ..call!(glCreateShader(self.kind)) }];
        calls.extend(self.binary.iter().cloned().map(renamed));
        if !self.source.is_empty() {
            calls.push(source_call(name, self.source.clone()));
            calls.extend(self.included.values().cloned());
            calls.extend(compiled.then(|| self.compile.clone().map_or_else(|| call!(glCompileShader(name)), renamed)));
        }
        calls
    }
}

pub fn watches(command: &Command) -> bool {
    matches!(
        command.canonical,
        id::glShaderSource
            | id::glCompileShader
            | id::glCompileShaderIncludeARB
            | id::glNamedStringARB
            | id::glDeleteNamedStringARB
    )
}

/// Call before `glShaderSource`, while the driver still has the source that was compiled. Its queries may raise errors.
pub fn keep_compiled(gl: &Gl, shadow: &mut Shadow, shader: u32) {
    if is_compiled(gl, shader) {
        let compiled = CompiledShader::of_shader(gl, shadow, shader);
        shadow.programs.entry(shader).or_default().compiled = Some(compiled);
    }
}

pub fn observe(gl: &Gl, shadow: &mut Shadow, call: &Call) {
    let args = Args::of(call);
    match args.command.canonical {
        id::glShaderSource => {}
        id::glNamedStringARB => _ = Arc::make_mut(&mut shadow.named_strings).insert(args.text(2).into(), call.clone()),
        id::glDeleteNamedStringARB => _ = Arc::make_mut(&mut shadow.named_strings).remove(args.text(1)),
        compiler => {
            let shader = args.uint(0);
            shadow.programs.entry(shader).and_modify(|known| known.compiled = None);
            if !shadow.named_strings.is_empty() {
                let compile = (compiler == id::glCompileShaderIncludeARB).then(|| call.clone());
                let compiled = CompiledShader { compile, ..CompiledShader::of_shader(gl, shadow, shader) };
                if !compiled.included.is_empty() {
                    shadow.programs.entry(shader).or_default().compiled = Some(compiled);
                }
            }
        }
    }
}
