//! What each event reads and writes, from the calls alone.

use crate::bound::Bound;
use crate::checked_script::CheckedScript;
use crate::pipelines::StageShader;
use crate::targets::{self, ImageSlice};
use ash::vk::ImageAspectFlags as Aspect;
use retake_format::{Call, EventKind};
use retake_replay::inspect::{Access, EventUsage, Resource, Slice, Usage, Use};
use retake_replay::{Error, identity};
use retake_spirv::{Module, UsedResource, binding_name};
use retake_vulkan_schema::handle::{VkBuffer, VkImage, VkImageView};
use retake_vulkan_schema::view::{VkDebugUtilsObjectNameInfoEXT, retakePresentedImage};
use retake_vulkan_schema::{Class, Fields, Operation, Script, View, cmd, field, operation};
use std::collections::HashMap;
use std::ops::ControlFlow;

/// The program's names for its objects, by their ids.
pub fn labels(script: &Script) -> HashMap<u64, String> {
    let named = script.calls.iter().filter_map(VkDebugUtilsObjectNameInfoEXT::of);
    named
        .filter_map(|info| Some((info.objectHandle(), info.pObjectName().filter(|it| !it.is_empty())?.into_owned())))
        .collect()
}

/// Its label, or its pipeline's, or what it calls itself.
pub fn shader_name(
    labels: &HashMap<u64, String>,
    bound: &Bound,
    shader: &StageShader,
    module: Option<&Module>,
) -> Option<String> {
    let label = [Some(shader.module), bound.pipeline()].into_iter().find_map(|id| labels.get(&id?));
    label.cloned().or_else(|| module?.name(&shader.entry)).map(retake_replay::names::with_short_digest)
}

pub fn slice(image: &ImageSlice) -> Slice {
    Slice { resource: image.image, level: image.part.mip, layer: image.part.layer + image.slice }
}

pub fn find(source: &CheckedScript) -> Result<Usage, Error> {
    let mut finder = Finder { source, usage: Usage::default(), labels: labels(source.script), shaders: HashMap::new() };
    let mut failure = Ok(());
    Bound::walk(source, |event, bound| {
        failure = finder.add(event, bound);
        if failure.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    let presented = source.script.calls.iter().rev().find_map(retakePresentedImage::of).map(|it| it.image().0);
    presented.into_iter().for_each(|image| finder.describe(image));
    failure
        .map(|()| Usage { presented: presented.map(|resource| Slice { resource, ..Slice::default() }), ..finder.usage })
}

struct Finder<'a> {
    source: &'a CheckedScript<'a>,
    usage: Usage,
    labels: HashMap<u64, String>,
    /// By the address of their code: their identity, and their descriptors if the code can be read.
    shaders: HashMap<usize, (u64, Option<Vec<UsedResource>>)>,
}

impl Finder<'_> {
    fn add(&mut self, event: usize, bound: &Bound) -> Result<(), Error> {
        let (script, event) = (self.source.script, &self.source.outline.events[event]);
        let (call, mut usage) = (&script.calls[event.call], EventUsage::default());
        let as_target = |image: ImageSlice| {
            let Slice { resource, level, layer } = slice(&image);
            let access = if image.part.aspect == Aspect::COLOR { Access::ColourTarget } else { Access::DepthTarget };
            Use { resource, access, part: (image.shape.layers == 1 || layer > 0).then_some([level, layer]) }
        };
        if let Some((begin, subpass)) = bound.pass() {
            let all = || targets::targets(script, begin, subpass).into_iter();
            match operation(call.command) {
                Operation::BeginPass => usage.uses.extend(targets::cleared(script, begin).into_iter().map(as_target)),
                Operation::EndPass | Operation::NextSubpass => {
                    let ended = subpass - usize::from(operation(call.command) == Operation::NextSubpass);
                    let written = targets::resolved_to(script, begin, ended).into_iter().map(as_target);
                    usage.uses.extend(written.map(|it| Use { access: Access::Write, ..it }));
                    usage.uses.extend(
                        targets::targets(script, begin, ended).iter().map(|it| Use::whole(it.image, Access::Read)),
                    );
                }
                _ if call.command == cmd::vkCmdClearAttachments => {
                    usage.uses.extend(all().filter(|it| clears(call, it)).map(as_target))
                }
                _ if event.kind == EventKind::Draw => {
                    let tests = bound.tests_depth(script) || bound.may_write_depth_or_stencil(script);
                    usage.uses.extend(all().filter(|it| it.part.aspect == Aspect::COLOR || tests).map(as_target));
                }
                _ => {}
            }
        }
        call.visit_handles(|field, class, id| {
            let is_written = [field::image, field::dstImage, field::dstBuffer].contains(&field.name);
            let access = if is_written { Access::Write } else { Access::Read };
            usage
                .uses
                .extend((id != 0 && matches!(class, Class::Image | Class::Buffer)).then(|| Use::whole(id, access)));
        });
        if event.kind.is_draw() {
            self.add_inputs(bound, &mut usage)?;
        }
        usage.uses.iter().for_each(|it| self.describe(it.resource));
        self.usage.events.push(usage);
        Ok(())
    }

    fn add_inputs(&mut self, bound: &Bound, usage: &mut EventUsage) -> Result<(), Error> {
        let (script, mut used, mut is_known) = (self.source.script, HashMap::<String, bool>::new(), true);
        for shader in bound.shaders(script)? {
            let code = self.source.bytes(shader.code)?;
            let (id, resources) = self.shaders.entry(code.as_ptr() as usize).or_insert_with(|| {
                let (id, module) = (identity(code), Module::parse(code));
                self.usage
                    .shader_names
                    .extend(shader_name(&self.labels, bound, &shader, module.as_ref()).map(|name| (id, name)));
                (id, module.map(|module| module.used_resources()))
            });
            usage.shaders.extend(crate::shaders::stages(shader.stage).pop().map(|stage| (stage, *id)));
            is_known &= resources.is_some();
            for it in resources.iter().flatten() {
                *used.entry(binding_name(it.resource.set, it.resource.binding)).or_default() |= it.may_write;
            }
        }
        let images = bound
            .views()
            .into_iter()
            .filter_map(|(name, view)| Some((name, VkImageView(view).info(script)?.image().0)));
        for (name, id) in images.chain(bound.buffers().into_iter().map(|(name, buffer, _)| (name, buffer))) {
            let may_write = used.get(name.split('[').next().unwrap_or_default()).copied();
            let may_write = may_write.or((!is_known || !name.starts_with("set ")).then_some(false));
            usage
                .uses
                .extend(may_write.map(|writes| Use::whole(id, if writes { Access::Write } else { Access::Read })));
        }
        Ok(())
    }

    fn describe(&mut self, id: u64) {
        let script = self.source.script;
        self.usage.resources.entry(id).or_insert_with(|| {
            let label = self.labels.get(&id).cloned();
            match VkImage(id).shape(script) {
                Some(shape) => Resource {
                    name: format!("VkImage {id}"),
                    label,
                    format: shape.format.name.trim_start_matches("VK_FORMAT_").into(),
                    size: [shape.extent[0], shape.extent[1], shape.extent[2].max(shape.layers)],
                    levels: shape.mips,
                    samples: shape.samples,
                    bytes: shape.parts().map(|part| shape.part_bytes(part)).sum(),
                },
                None => {
                    let bytes = VkBuffer(id).info(script).map_or(0, |info| info.size());
                    Resource { name: format!("VkBuffer {id}"), label, bytes, ..Resource::default() }
                }
            }
        });
    }
}

/// Whether `vkCmdClearAttachments` names the target's aspect.
fn clears(call: &Call, target: &ImageSlice) -> bool {
    let mut aspects = 0;
    call.visit(&mut |field, value| aspects |= value.as_u64().filter(|_| field.name == field::aspectMask).unwrap_or(0));
    target.shape.format.whole().intersects(Aspect::from_raw(aspects as u32))
}
