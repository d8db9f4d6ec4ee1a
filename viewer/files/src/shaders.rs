//! A shader as text to edit, and edited text as code for a replay.

use crate::{Error, tools};
use retake_replay::edits::{Code, without_line_directives};
use retake_replay::inspect::ShaderText;
use retake_replay::listing::Stage;
use std::ffi::OsString;
use std::io::Read;
use std::path::Path;

pub const MAX_BYTES: u64 = 16 << 20;
const SPIRV_MAGIC: [u8; 4] = 0x0723_0203_u32.to_le_bytes();

/// The first of each is the one that Retake writes.
const EXTENSIONS: [(Stage, &[&str]); 14] = [
    (Stage::Vertex, &["vert", "vs", "vsh", "vp"]),
    (Stage::TessellationControl, &["tesc", "tcs"]),
    (Stage::TessellationEvaluation, &["tese", "tes"]),
    (Stage::Geometry, &["geom", "gs", "gsh"]),
    (Stage::Fragment, &["frag", "fs", "fsh", "fp", "ps"]),
    (Stage::Compute, &["comp", "cs", "csh"]),
    (Stage::Task, &["task"]),
    (Stage::Mesh, &["mesh"]),
    (Stage::RayGeneration, &["rgen"]),
    (Stage::Intersection, &["rint"]),
    (Stage::AnyHit, &["rahit"]),
    (Stage::ClosestHit, &["rchit"]),
    (Stage::Miss, &["rmiss"]),
    (Stage::Callable, &["rcall"]),
];

pub fn extension(stage: Stage) -> &'static str {
    EXTENSIONS.iter().find(|(own, _)| *own == stage).map_or("glsl", |(_, extensions)| extensions[0])
}

/// A way to have a shader as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// What the program gave OpenGL, or what its compiler embedded in the SPIR-V.
    Source,
    Decompiled,
    Assembly,
}

impl Form {
    /// The best first.
    pub fn all_of(shader: &ShaderText) -> &'static [Self] {
        match (shader.spirv.is_empty(), &shader.embedded) {
            (true, _) => &[Self::Source],
            (false, Some(_)) => &[Self::Source, Self::Decompiled, Self::Assembly],
            (false, None) => &[Self::Decompiled, Self::Assembly],
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Source => "source",
            Self::Decompiled => "decompiled",
            Self::Assembly => "assembly",
        }
    }

    pub fn extension(self, stage: Stage) -> String {
        format!("{}{}", extension(stage), if self == Self::Assembly { ".spvasm" } else { "" })
    }

    pub fn text(self, shader: &ShaderText) -> Result<String, Error> {
        let made = match self {
            Self::Source => return Ok(shader.embedded.as_ref().unwrap_or(&shader.text).clone()),
            Self::Assembly => tools::DISASSEMBLER.run(&["-"], &shader.spirv)?,
            Self::Decompiled => {
                let mut arguments = vec!["--vulkan-semantics", "--no-es", "--version", "460", "--entry", &shader.entry];
                arguments.extend(shader.kind.iter().flat_map(|stage| ["--stage", extension(*stage)]).chain(["-"]));
                tools::DECOMPILER.run(&arguments, &shader.spirv)?
            }
        };
        Ok(String::from_utf8_lossy(&made).into_owned())
    }

    /// Makes `text` ready to stand in for `original`. An `#include` is looked for in `folder`.
    pub fn compile(self, text: &str, original: &ShaderText, folder: Option<&Path>) -> Result<Code, Error> {
        // The original's version is one that the program's device takes.
        let Some(&minor) = original.spirv.get(5) else {
            return if self == Self::Assembly { Err(no_spirv()) } else { Ok(Code::Glsl(text.to_owned())) };
        };
        if self == Self::Assembly {
            let code = tools::ASSEMBLER.run(&["--target-env", &format!("spv1.{minor}"), "-"], text.as_bytes())?;
            return checked(code, original);
        }
        let (stage, vulkan) = (original.kind.map_or("", extension), vulkan_version(minor));
        let flags = format!("--stdin -S {stage} -V --target-env {vulkan} --target-env spirv1.{minor}");
        let mut arguments: Vec<OsString> = flags.split(' ').map(Into::into).collect();
        arguments.extend(folder.map(|folder| OsString::from_iter(["-I".as_ref(), folder.as_os_str()])));
        tools::COMPILER.run(&arguments, without_line_directives(text).as_bytes()).map(Code::Spirv)
    }
}

fn vulkan_version(spirv_minor: u8) -> &'static str {
    match spirv_minor {
        0 => "vulkan1.0",
        1..=3 => "vulkan1.1",
        4 | 5 => "vulkan1.2",
        _ => "vulkan1.3",
    }
}

fn no_spirv() -> Error {
    Error::unfit("the draw's shader is GLSL for OpenGL, and SPIR-V cannot replace it")
}

/// A driver may crash on invalid SPIR-V. The validator is not heeded if it finds fault with the original too.
fn checked(code: Vec<u8>, original: &ShaderText) -> Result<Code, Error> {
    let validate = |code: &[u8]| {
        let version = vulkan_version(code.get(5).copied().unwrap_or(0));
        tools::VALIDATOR.run(&["--target-env", version, "--scalar-block-layout", "--allow-localsizeid", "-"], code)
    };
    match validate(&code) {
        Err(error @ Error::Rejected(_)) if validate(&original.spirv).is_ok() => Err(error),
        _ => Ok(Code::Spirv(code)),
    }
}

/// What a user's file holds.
pub struct ShaderFile {
    pub stage: Stage,
    contents: Contents,
}

enum Contents {
    Text(Form, String),
    Spirv(Vec<u8>),
}

impl ShaderFile {
    /// Its stage is named by an extension, as in `a.frag`, `a.frag.glsl` or `a.frag.spvasm`, or by SPIR-V itself.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let endings = || name.split('.').skip(1);
        let stage_of = |ending: &str| Some(EXTENSIONS.iter().find(|(_, all)| all.contains(&ending))?.0);
        let (named, bytes) = (endings().filter_map(stage_of).last(), read_bytes(path)?);
        let (stage, contents) = if bytes.starts_with(&SPIRV_MAGIC) {
            let module = retake_spirv::Module::parse(&bytes);
            let own = module.and_then(|module| EXTENSIONS.iter().find(|it| module.entry_for(it.0).is_some()));
            (named.or(own.map(|it| it.0)), Contents::Spirv(bytes))
        } else {
            let form = if endings().any(|ending| ending == "spvasm") { Form::Assembly } else { Form::Source };
            (named, Contents::Text(form, decode(&bytes)?))
        };
        let unknown =
            || Error::unfit("its name does not say which stage it is; end it in .vert, .frag or .comp, for example");
        Ok(Self { stage: stage.ok_or_else(unknown)?, contents })
    }

    pub fn compile(&self, original: &ShaderText, folder: &Path) -> Result<Code, Error> {
        match &self.contents {
            Contents::Text(form, text) => form.compile(text, original, Some(folder)),
            Contents::Spirv(_) if original.spirv.is_empty() => Err(no_spirv()),
            Contents::Spirv(code) => checked(code.clone(), original),
        }
    }
}

/// Text as an editor saved it.
pub fn read_text(path: &Path) -> Result<String, Error> {
    decode(&read_bytes(path)?)
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES { Err(Error::unfit("a shader may take 16 MiB at most")) } else { Ok(bytes) }
}

fn decode(bytes: &[u8]) -> Result<String, Error> {
    let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n");
    match () {
        () if text.trim().is_empty() => Err(Error::unfit("it is empty")),
        () if text.contains('\0') => Err(Error::unfit("it is neither SPIR-V nor text; save it as UTF-8")),
        () => Ok(text),
    }
}
