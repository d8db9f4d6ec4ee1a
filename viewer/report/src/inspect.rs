//! What `retake inspect` prints. Scripts read the JSON: fields may be added, but never renamed.

use crate::terminal::Page;
use retake_analysis::text::{bytes, label};
use retake_replay::PictureCheck;
use retake_replay::inspect::mesh::{RESTART, Topology, Vertices};
use retake_replay::inspect::variables::shortest;
use retake_replay::inspect::{DrawDetails, Setting, Usage, Variable};
use serde::Serialize;

/// Of each block, in the terminal.
const UNIFORMS: usize = 40;

#[derive(Serialize)]
pub struct Document<'a> {
    pub draw: usize,
    pub call: &'a str,
    /// Its marker, or else its pass.
    pub place: &'a str,
    pub picture: &'a PictureCheck,
    #[serde(flatten)]
    pub bound: Bound<'a>,
    pub mesh: Option<Mesh<'a>>,
    /// The program's functions that made the call, the innermost first, if the capture has them.
    pub stack: Vec<retake_format::live::Function>,
}

#[derive(Serialize)]
pub struct Bound<'a> {
    state: Vec<&'a Setting>,
    shaders: Vec<Shader<'a>>,
    images: Vec<Image<'a>>,
    buffers: Vec<Buffer<'a>>,
    uniforms: &'a [Variable],
    /// What is left out, and why.
    pub gaps: Vec<String>,
}

#[derive(Serialize)]
struct Shader<'a> {
    stage: &'a str,
    id: String,
    name: Option<&'a str>,
    text: &'a str,
}

#[derive(Serialize)]
struct Image<'a> {
    binding: &'a str,
    variable: Option<&'a str>,
    resource: Option<&'a str>,
    is_written: bool,
    format: &'a str,
    width: u32,
    height: u32,
    levels: u32,
    layers: u32,
    sampler: Option<&'a str>,
}

#[derive(Serialize)]
struct Buffer<'a> {
    binding: &'a str,
    resource: Option<&'a str>,
    offset: u64,
    bytes: u64,
}

/// The draw's first vertices, in its own order.
#[derive(Serialize)]
pub struct Mesh<'a> {
    topology: Topology,
    vertices: usize,
    instances: usize,
    /// As they are stored. `null` starts a new primitive.
    indices: Vec<Option<u32>>,
    attributes: Vec<Attribute<'a>>,
}

#[derive(Serialize)]
struct Attribute<'a> {
    name: &'a str,
    format: &'a str,
    is_per_instance: bool,
    /// One for each vertex or instance that is shown; `null` beyond the buffer's end.
    values: Vec<Option<Vec<f64>>>,
}

impl<'a> Bound<'a> {
    pub fn new(details: &'a DrawDetails, usage: &'a Usage) -> Self {
        let resource = |key: u64| usage.resources.get(&key).map(|it| it.title());
        let shaders = details.shaders.iter().map(|it| Shader {
            stage: &it.stage,
            id: retake_analysis::shaders::name(it.id),
            name: it.name.as_deref(),
            text: it.embedded.as_deref().unwrap_or(&it.text),
        });
        let images = details.images.iter().map(|it| Image {
            binding: &it.binding,
            variable: it.variable.as_deref(),
            resource: resource(it.slice.resource),
            is_written: it.is_target || it.is_stored_to,
            format: &it.format,
            width: it.width,
            height: it.height,
            levels: it.levels,
            layers: it.layers,
            sampler: it.sampler.as_deref(),
        });
        let buffers = details.buffers.iter().map(|it| Buffer {
            binding: &it.binding,
            resource: resource(it.resource),
            offset: it.offset,
            bytes: it.bytes,
        });
        Self {
            state: details.state.iter().filter(|setting| setting.group != Setting::UNIFORMS).collect(),
            shaders: shaders.collect(),
            images: images.collect(),
            buffers: buffers.collect(),
            uniforms: &details.uniforms,
            gaps: details.gaps.clone(),
        }
    }
}

impl<'a> Mesh<'a> {
    pub fn new(all: &'a Vertices, shown: usize) -> Self {
        let attributes = all.attributes.iter().map(|it| {
            let value =
                |at: u32| Some(it.values.get(at as usize)?.iter().take(it.components).copied().map(shortest).collect());
            let values = match it.is_per_instance {
                true => (0..it.values.len().min(shown) as u32).map(value).collect(),
                false => all.order.iter().copied().take(shown).map(value).collect(),
            };
            Attribute { name: &it.name, format: &it.format, is_per_instance: it.is_per_instance, values }
        });
        let indices =
            all.indices.iter().zip(&all.order).take(shown).map(|(index, at)| (*at != RESTART).then_some(*index));
        Self {
            topology: all.topology,
            vertices: all.order.iter().filter(|at| **at != RESTART).count(),
            instances: all.instances.len(),
            indices: indices.collect(),
            attributes: attributes.collect(),
        }
    }
}

/// Such as "(1, 0.5, 0)", or a number alone.
pub fn numbers(values: &[f64]) -> String {
    let number =
        |it: &f64| if *it == 0.0 || (1e-5..1e10).contains(&it.abs()) { it.to_string() } else { format!("{it:e}") };
    let all = values.iter().map(number).collect::<Vec<_>>().join(", ");
    if values.len() == 1 { all } else { format!("({all})") }
}

impl Document<'_> {
    pub fn text(&self) -> String {
        let (mut page, bound) = (Page::default(), &self.bound);
        page.line(format!(
            "Draw {}: {}{}",
            self.draw,
            self.call,
            if self.place.is_empty() { String::new() } else { format!(", in {}", self.place) }
        ));
        self.picture.warning().iter().for_each(|warning| page.paragraph("", warning));
        let mut section = |title: &str, rows: Vec<(String, String)>| {
            if !rows.is_empty() {
                page.line("");
                page.line(title);
            }
            rows.iter().for_each(|(name, value)| page.paragraph(&format!("  {:<30} ", label(name, 60)), value));
        };
        section(
            "Called from",
            self.stack.iter().map(|it| (it.module.clone(), retake_analysis::functions::title_of(it))).collect(),
        );
        let shader =
            |it: &Shader| (it.stage.into(), it.name.map_or(it.id.clone(), |name| format!("{name} ({})", it.id)));
        section("Shaders", bound.shaders.iter().map(shader).collect());
        let image = |it: &Image| {
            let mut parts = Vec::from_iter(it.resource.map(str::to_owned));
            parts.push(format!("{}×{} {}", it.width, it.height, it.format));
            let counts = [(it.levels, "levels"), (it.layers, "layers")];
            parts.extend(counts.iter().filter(|it| it.0 > 1).map(|(count, noun)| format!("{count} {noun}")));
            parts.extend(it.sampler.map(str::to_owned).into_iter().chain(it.is_written.then(|| "written".into())));
            (it.variable.map_or(it.binding.into(), |name| format!("{name} ({})", it.binding)), parts.join(", "))
        };
        section("Images", bound.images.iter().map(image).collect());
        let buffer = |it: &Buffer| {
            let name = it.resource.map(|name| format!("{name}, ")).unwrap_or_default();
            (it.binding.into(), format!("{name}{}, from byte {}", bytes(it.bytes), it.offset))
        };
        section("Buffers", bound.buffers.iter().map(buffer).collect());
        for block in bound.uniforms.chunk_by(|one, next| one.block == next.block) {
            let title =
                if block[0].block.is_empty() { "Uniforms".into() } else { format!("Block: {}", block[0].block) };
            let rows = block.iter().take(UNIFORMS).map(|it| (format!("{} {}", it.kind, it.name), numbers(&it.value)));
            let more = block
                .len()
                .checked_sub(UNIFORMS + 1)
                .map(|more| (format!("and {} more", more + 1), "--json lists them".into()));
            section(&title, rows.chain(more).collect());
        }
        if let Some(mesh) = &self.mesh {
            let index = |it: &Option<u32>| it.map_or("restart".into(), |index| index.to_string());
            let indices = mesh.indices.iter().map(index).collect::<Vec<_>>().join(" ");
            let value = |it: &Option<Vec<f64>>| it.as_deref().map_or("-".into(), numbers);
            let attribute = |it: &Attribute| {
                (format!("{} ({})", it.name, it.format), it.values.iter().map(value).collect::<Vec<_>>().join(" "))
            };
            let rows = (!indices.is_empty()).then(|| ("indices".into(), indices)).into_iter();
            let title = format!("The first of its {} vertices", mesh.vertices);
            section(&title, rows.chain(mesh.attributes.iter().map(attribute)).collect());
        }
        for group in bound.state.chunk_by(|one, next| one.group == next.group) {
            section(
                &format!("State: {}", group[0].group),
                group.iter().map(|it| (it.name.clone(), it.value.clone())).collect(),
            );
        }
        for gap in &bound.gaps {
            page.paragraph("Left out: ", gap);
        }
        page.0
    }
}
