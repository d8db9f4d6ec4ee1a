//! Names for passes and shaders that the program did not label.

use crate::Work;
use crate::inspect::{Access, Resource, Usage};
use crate::listing::Stage;
use retake_format::{EventKind, Outline, Range, RangeKind};

/// A draw of no more vertices than two triangles have, which covers this much of its target, is full-screen.
const FULL_SCREEN: (u64, f64) = (6, 0.9);
const SHADER_ENDINGS: [&str; 17] = [
    "vert", "frag", "comp", "geom", "tesc", "tese", "glsl", "hlsl", "slang", "vs", "fs", "ps", "vsh", "fsh", "vp",
    "fp", "shader",
];
/// A shader names itself in its first lines.
const HEAD_LINES: usize = 60;

/// Replaces the numbers that the outline gave its passes. `work` may be empty.
pub fn name_passes(outline: &mut Outline, usage: &Usage, work: &[Work]) {
    let names: Vec<_> = outline.ranges.iter().map(|range| name_of(outline, range, usage, work)).collect();
    for (range, name) in outline.ranges.iter_mut().zip(names) {
        range.name = name.unwrap_or(std::mem::take(&mut range.name));
    }
}

fn is_numbered(name: &str) -> bool {
    let follows =
        |word: &str| name.strip_prefix(word).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    name == Range::DISPATCHES || follows("framebuffer ") || (follows("pass ") && name.contains('×'))
}

fn name_of(outline: &Outline, range: &Range, usage: &Usage, work: &[Work]) -> Option<String> {
    if range.kind != RangeKind::Pass || !is_numbered(&range.name) {
        return None;
    }
    let of_kind = |wanted: fn(EventKind) -> bool| {
        range.events.clone().filter(move |event| outline.events.get(*event).is_some_and(|it| wanted(it.kind)))
    };
    let draws: Vec<usize> = of_kind(EventKind::is_draw).collect();
    let first = usage.events.get(draws.first().copied().or(of_kind(|kind| kind == EventKind::Clear).next())?)?;
    let images = |access: Access| -> Vec<(&Resource, u32)> {
        let uses = first.uses.iter().filter(|it| it.access == access);
        let found = uses.filter_map(|it| Some((usage.resources.get(&it.resource)?, it.slice().level)));
        found.filter(|(resource, _)| resource.is_image()).collect()
    };
    let (colours, depths) = (images(Access::ColourTarget), images(Access::DepthTarget));
    let label = || colours.iter().chain(&depths).next()?.0.label.clone();
    if let Some(label) = first.target_label.clone().or_else(label) {
        return Some(label);
    }
    let what = if range.name == Range::DISPATCHES {
        let written = images(Access::Write);
        let written =
            written.first().map(|(image, level)| format!(", {} {}", size(image, *level), short_format(&image.format)));
        format!("compute{}", written.unwrap_or_default())
    } else {
        let (image, level) = colours.first().or(depths.first())?;
        let is_full = !draws.is_empty() && draws.iter().all(|draw| work.get(*draw).is_some_and(is_full_screen));
        let formats: Vec<String> = colours.iter().map(|(image, _)| short_format(&image.format)).collect();
        let formats = if formats.is_empty() { "depth only".to_owned() } else { formats.join(" + ") };
        let is_presented = usage.presented.is_some_and(|it| first.uses.first().is_some_and(|own| own.writes(it)));
        let target = if is_presented { "window".to_owned() } else { format!("{} {formats}", size(image, *level)) };
        format!("{}{target}", if is_full { "full-screen, " } else { "" })
    };
    Some(shader_names(usage, &draws).map_or(what.clone(), |names| format!("{names}: {what}")))
}

/// A format of Vulkan's as OpenGL would spell it, where all its channels are alike: RGBA16F for R16G16B16A16_SFLOAT.
pub fn short_format(name: &str) -> String {
    let name = name.trim_start_matches("VK_FORMAT_").trim_start_matches("GL_");
    let shorten = || {
        let (channels, kind) = name.strip_suffix("_PACK32").unwrap_or(name).split_once('_')?;
        let endings =
            [("UNORM", ""), ("SRGB", " sRGB"), ("SFLOAT", "F"), ("UFLOAT", "F"), ("UINT", "UI"), ("SINT", "I")];
        let ending = endings.iter().find(|(own, _)| *own == kind)?.1;
        let bits: Vec<&str> = channels.split(char::is_alphabetic).skip(1).collect();
        let letters = channels.replace(|c: char| c.is_ascii_digit(), "");
        let is_even = bits.iter().all(|it| !it.is_empty() && *it == bits[0]);
        Some(if is_even { format!("{letters}{}{ending}", bits.first()?) } else { format!("{channels}{ending}") })
    };
    shorten().unwrap_or_else(|| name.to_owned())
}

fn size(image: &Resource, level: u32) -> String {
    match image.level_size(level) {
        [width, height] if width == height => format!("{width}²"),
        [width, height] => format!("{width}×{height}"),
    }
}

fn is_full_screen(work: &Work) -> bool {
    let covered = work.fragments.or(work.samples_passed);
    work.vertices.is_some_and(|vertices| vertices <= FULL_SCREEN.0)
        && covered.is_some_and(|covered| covered as f64 >= FULL_SCREEN.1 * work.target_pixels as f64)
}

/// Of the draws' fragment or compute shaders, if all have one and they are one or two.
fn shader_names(usage: &Usage, draws: &[usize]) -> Option<String> {
    let mut names = Vec::new();
    for draw in draws {
        let shaders = &usage.events.get(*draw)?.shaders;
        let (_, id) = shaders.iter().find(|(stage, _)| matches!(stage, Stage::Fragment | Stage::Compute))?;
        let name = usage.shader_names.get(id)?.as_str();
        names.extend((!names.contains(&name)).then_some(name));
        names.get(2).is_none().then_some(())?;
    }
    (!names.is_empty()).then(|| names.join(", "))
}

/// A file's name without its folders, and without the endings of a shader.
pub fn of_file(path: &str) -> Option<String> {
    let mut name = path.trim().rsplit(['/', '\\']).next()?;
    while let Some((stem, _)) = name.rsplit_once('.').filter(|(_, end)| *end == "spv" || SHADER_ENDINGS.contains(end)) {
        name = stem;
    }
    (!name.is_empty()).then(|| name.to_owned())
}

/// A translator names a shader by its stage and a digest, whose first digits are enough to find its dumped file.
pub fn with_short_digest(mut name: String) -> String {
    let start = name.trim_end_matches(|c: char| c.is_ascii_hexdigit()).len();
    if name.len() - start >= 32 {
        name.truncate(start + 8);
    }
    name
}

/// What a shader's text calls it: in `#define SHADER_NAME`, or as a file's name in a comment or a `#line`.
pub fn in_source(source: &str) -> Option<String> {
    let lines = || source.lines().take(HEAD_LINES).map(str::trim);
    let defined = lines().find_map(|line| line.strip_prefix("#define SHADER_NAME ").map(str::trim));
    let remarks = lines().filter(|line| ["//", "/*", "*", "#line"].iter().any(|start| line.starts_with(start)));
    let mut words = remarks.flat_map(|line| line.split([' ', '\t', '"', ',', '(', ')', '*']));
    let is_file = |word: &&str| word.rsplit_once('.').is_some_and(|(_, end)| SHADER_ENDINGS.contains(&end));
    defined.or_else(|| words.find(is_file)).and_then(of_file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_are_spelt_alike_in_both_apis() {
        let formats = [
            "VK_FORMAT_R16G16B16A16_SFLOAT",
            "B8G8R8A8_SRGB",
            "B10G11R11_UFLOAT_PACK32",
            "R32_UINT",
            "BC1_RGB_UNORM_BLOCK",
            "RGBA8",
        ];
        assert_eq!(
            formats.map(short_format),
            ["RGBA16F", "BGRA8 sRGB", "B10G11R11F", "R32UI", "BC1_RGB_UNORM_BLOCK", "RGBA8"]
        );
    }

    #[test]
    fn only_a_digest_is_shortened() {
        let names = ["FS_5e397b30c280e72fa6fb57898f54ea1223e5a397", "façade_0123456789abcdef"];
        assert_eq!(names.map(|name| with_short_digest(name.into())), ["FS_5e397b30", names[1]]);
    }

    #[test]
    fn a_shader_is_named_by_its_file_or_its_definition() {
        let sources = [
            "#version 330\n//data/shaders/bloom.frag\n",
            "#line 1 \"C:\\fx\\ssao.ps.hlsl\"",
            "// see notes.txt\n#define SHADER_NAME MeshPhong\n",
            "// Blurs it.\nvec4 a = b.frag;",
        ];
        let names = sources.map(in_source);
        assert_eq!(names.each_ref().map(Option::as_deref), [Some("bloom"), Some("ssao"), Some("MeshPhong"), None]);
    }
}
