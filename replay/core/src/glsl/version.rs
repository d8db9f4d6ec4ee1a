//! Raises a shader to the least version that has storage buffers, where it means the same.

use super::{Dialect, preprocess};
use crate::listing::Stage;

const EXTENSIONS: [&str; 4] =
    ["shader_storage_buffer_object", "shader_image_load_store", "shading_language_420pack", "shader_bit_encoding"];
/// The fetches of GLSL ES 1.00, each with its successor and its parameters. They become functions, since a shader may
/// have a variable called `texture`.
const OLD_FETCHES: [(&str, &str, &str); 8] = [
    ("texture2D", "texture", "sampler2D s, highp vec2 p"),
    ("textureCube", "texture", "samplerCube s, highp vec3 p"),
    ("texture2DProj", "textureProj", "sampler2D s, highp vec3 p"),
    ("texture2DProj", "textureProj", "sampler2D s, highp vec4 p"),
    ("texture2DLod", "textureLod", "sampler2D s, highp vec2 p, highp float l"),
    ("textureCubeLod", "textureLod", "samplerCube s, highp vec3 p, highp float l"),
    // Only a fragment shader has a bias.
    ("texture2D", "texture", "sampler2D s, highp vec2 p, highp float l"),
    ("textureCube", "texture", "samplerCube s, highp vec3 p, highp float l"),
];

/// What a shader's first line says.
pub struct Version<'a> {
    line: &'a str,
    words: &'a str,
    number: u32,
    pub is_es: bool,
}

impl<'a> Version<'a> {
    /// `text` has no comments.
    pub fn of(text: &'a str, dialect: Dialect) -> Self {
        let (line, words) = preprocess::version(text).unwrap_or_default();
        let number = words.split_whitespace().next().and_then(|number| number.parse().ok());
        let number = number.unwrap_or(if dialect.is_es { 100 } else { 110 });
        Self { line, words, number, is_es: number == 100 || words.trim_end().ends_with("es") }
    }

    /// What must stand before the shader's own code, after its directives.
    pub fn declarations(&self, stage: Stage) -> String {
        let is_fragment = stage == Stage::Fragment;
        let fetches = OLD_FETCHES.iter().take(if is_fragment { 8 } else { 6 }).map(|(old, new, parameters)| {
            let arguments = if parameters.ends_with(" l") { "s, p, l" } else { "s, p" };
            format!("highp vec4 retake_{old}({parameters}) {{ return {new}({arguments}); }} ")
        });
        let output = is_fragment.then(|| "out highp vec4 retake_colours[1]; ".to_owned());
        fetches.chain(output).filter(|_| self.number == 100).collect()
    }

    pub fn raise(&self, text: &str, stage: Stage, dialect: Dialect) -> String {
        let mut out = match self.number {
            number if self.is_es => format!("#version {} es\n", number.max(310)),
            ..150 if dialect.has_fixed_function => "#version 150 compatibility\n".into(),
            ..150 => "#version 150\n".into(),
            _ => format!("#version {}\n", self.words),
        };
        out.extend(
            EXTENSIONS.iter().filter(|_| !self.is_es).map(|name| format!("#extension GL_ARB_{name} : enable\n")),
        );
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        for piece in text.replacen(self.line, "", 1).split_inclusive(|c| !is_word(c)) {
            let (word, after) = piece.split_at(piece.find(|c| !is_word(c)).unwrap_or(piece.len()));
            out.extend([self.renamed(word, stage).as_deref().unwrap_or(word), after]);
        }
        out
    }

    fn renamed(&self, word: &str, stage: Stage) -> Option<String> {
        let fetch = word.trim_end_matches("EXT");
        Some(match word {
            "__VERSION__" => self.number.to_string(),
            _ if self.number != 100 => return None,
            "varying" if stage == Stage::Vertex => "out".into(),
            "attribute" | "varying" => "in".into(),
            "gl_FragColor" => "retake_colours[0]".into(),
            "gl_FragData" => "retake_colours".into(),
            "gl_FragDepthEXT" => "gl_FragDepth".into(),
            _ if OLD_FETCHES.iter().any(|(old, ..)| *old == fetch) => format!("retake_{fetch}"),
            _ => return None,
        })
    }
}
