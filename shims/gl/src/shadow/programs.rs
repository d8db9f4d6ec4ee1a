//! Programs as they were linked. By the time of a capture, their shaders may be changed or gone.

use super::{CompiledShader, Shadow};
use retake_gl_driver::Gl;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Args, Call, Command, Value, call, id};

/// A program, or a shader that the driver would not describe truly.
#[derive(Default)]
pub struct Program {
    /// The calls that the next link or compile will heed.
    pub settings: Vec<Call>,
    pub linked: Option<Linked>,
    /// A shader as it was compiled, if its present source does not tell that.
    pub compiled: Option<CompiledShader>,
}

#[derive(Default)]
pub struct Linked {
    pub settings: Vec<Call>,
    pub stages: Vec<CompiledShader>,
    /// The `glProgramBinary` that stood for a link.
    pub binary: Option<Call>,
}

impl Program {
    pub fn attached_shaders(gl: &Gl, program: u32) -> Vec<u32> {
        let mut shaders = vec![0_u32; gl.uint_of(id::glGetProgramiv, &[program, GL_ATTACHED_SHADERS]) as usize];
        // SAFETY: the driver is told how many there is room for.
        unsafe {
            gl.fill(&call!(glGetAttachedShaders(program, shaders.len(), Value::Null, Value::Null)), &mut shaders)
        };
        shaders
    }
}

pub fn watches(command: &Command) -> bool {
    matches!(
        command.canonical,
        id::glLinkProgram
            | id::glCreateShaderProgramv
            | id::glProgramBinary
            | id::glShaderBinary
            | id::glSpecializeShader
            | id::glBindAttribLocation
            | id::glBindFragDataLocation
            | id::glBindFragDataLocationIndexed
            | id::glTransformFeedbackVaryings
            | id::glProgramParameteri
            | id::glCreateProgram
            | id::glCreateShader
            | id::glDeleteProgram
            | id::glDeleteShader
            | id::glDeleteObjectARB
    )
}

/// Whether the later call leaves nothing of the earlier.
fn replaces(later: &Call, earlier: &Call) -> bool {
    let key = |call: &Call| {
        let args = Args::of(call);
        (args.command.canonical, args.value(&["name", "pname"]).cloned())
    };
    key(later) == key(earlier)
}

pub fn observe(gl: &Gl, shadow: &mut Shadow, call: &Call) {
    let args = Args::of(call);
    let exists =
        |name: u32| [call!(glIsProgram(name)), call!(glIsShader(name))].iter().any(|call| gl.is(call) == Some(true));
    match args.command.canonical {
        id::glDeleteProgram | id::glDeleteShader | id::glDeleteObjectARB => {
            shadow.doomed.extend(Some(args.uint(0)).filter(|name| shadow.programs.contains_key(name)));
            for name in shadow.doomed.extract_if(.., |name| !exists(*name)) {
                shadow.programs.remove(&name);
            }
        }
        // The name of a doomed program may be given out again before its end has been noticed.
        id::glCreateProgram | id::glCreateShader => {
            shadow.programs.remove(&(call.result.as_u64().unwrap_or(0) as u32));
        }
        id::glLinkProgram => {
            let shaders = Program::attached_shaders(gl, args.uint(0));
            let stages = shaders.into_iter().map(|shader| CompiledShader::of_shader(gl, shadow, shader)).collect();
            let program = shadow.programs.entry(args.uint(0)).or_default();
            program.linked = Some(Linked { settings: program.settings.clone(), stages, binary: None });
        }
        id::glCreateShaderProgramv => {
            let name = call.result.as_u64().unwrap_or(0) as u32;
            let source = call.args[2].children().iter().filter_map(Value::as_text).flatten().copied().collect();
            let settings = vec![call!(glProgramParameteri(name, GL_PROGRAM_SEPARABLE, GL_TRUE))];
            let stages = vec![CompiledShader::of_source(args.uint(0), source, shadow)];
            let linked = Some(Linked { settings: settings.clone(), stages, binary: None });
            shadow.programs.insert(name, Program { settings, linked, compiled: None });
        }
        id::glProgramBinary => {
            shadow.programs.entry(args.uint(0)).or_default().linked =
                (args.count(3) > 0).then(|| Linked { binary: Some(call.clone()), ..Linked::default() });
        }
        _ => {
            for (_, name) in args.objects() {
                let settings = &mut shadow.programs.entry(name as u32).or_default().settings;
                settings.retain(|earlier| !replaces(call, earlier));
                settings.push(call.clone());
            }
        }
    }
}
