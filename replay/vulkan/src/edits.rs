//! Makes a plan with a user's edits in it.

mod fit;

use crate::bound::Bound;
use crate::objects::Objects;
use crate::pipelines::{RAY_STAGES, StageShader, replace_shaders};
use crate::plan::{Op, Plan, Step, Unit};
use crate::{experiments, shaders};
use retake_replay::edits::{Change, Code, Message, Refusal, ScopedEdit};
use retake_replay::experiments::Experiment;
use retake_replay::listing::Stage;
use retake_replay::{Error, identity};
use retake_vulkan_schema::handle::{VkImageView, VkSampler};
use retake_vulkan_schema::view::{VkDescriptorSetLayoutBinding, VkImageViewCreateInfo};
use retake_vulkan_schema::{Class, Fields, View, make, set};
use smallvec::smallvec;
use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;
use std::rc::Rc;

/// The ids of the replay's own objects that stand for some of the capture's.
pub type Substitutes = HashMap<(Class, u64), u64>;

pub struct Edited<'a> {
    pub plan: Plan<'a>,
    /// Those that descriptor sets may hold.
    pub in_sets: Substitutes,
    pub notes: Vec<String>,
}

pub fn make<'a>(
    objects: &mut Objects<'a>,
    plan: &Plan<'a>,
    edits: &[ScopedEdit],
) -> Result<Result<Edited<'a>, Refusal>, Error> {
    let (mut substitutes, mut notes) = (Substitutes::new(), Vec::new());
    for (position, edit) in edits.iter().enumerate() {
        let made = match &edit.change {
            Change::Shader { stage, code } => replace_shader(objects, edit, (*stage, code), &mut substitutes),
            Change::TextureSize(_) | Change::Anisotropy(_) => limit(objects, edit, &mut substitutes, &mut notes),
            Change::Skip | Change::NoBlending => Ok(()),
        };
        match made {
            // Nothing has been recorded, so a driver's refusal leaves the player as it was.
            Err(Error::Request(why) | Error::Driver(why)) => {
                return Ok(Err(Refusal { edit: position, messages: why.lines().map(Message::plain).collect() }));
            }
            made => made?,
        }
    }
    let of_kind = |wanted: Change| {
        BTreeSet::from_iter(edits.iter().filter(|it| it.change == wanted).flat_map(|it| &it.events).copied())
    };
    let (skipped, unblended, mut plan) = (of_kind(Change::Skip), of_kind(Change::NoBlending), plan.clone());
    for op in plan.frames.iter_mut().flatten() {
        if let Op::Batch(units) = op {
            units.retain(|unit| {
                !unit.iter().any(|step| step.event.or(step.prepares).is_some_and(|event| skipped.contains(&event)))
            });
            units.iter_mut().flatten().try_for_each(|step| substitute(objects, step, &substitutes))?;
            *units = without_blending(objects, units, &unblended)?;
        }
    }
    substitutes.retain(|(class, _), _| matches!(class, Class::Sampler | Class::ImageView));
    Ok(Ok(Edited { plan, in_sets: substitutes, notes }))
}

fn substitute(objects: &Objects, step: &mut Rc<Step>, substitutes: &Substitutes) -> Result<(), Error> {
    let mut is_changed = false;
    step.call.visit_handles(|_, class, id| is_changed |= substitutes.contains_key(&(class, id)));
    if is_changed {
        let mut call = step.call.clone();
        call.map_handles(|_, class, id| substitutes.get(&(class, id)).copied().unwrap_or(id));
        *step = Rc::new(Step { prepares: step.prepares, ..Step::new(objects, call, step.position, step.event)? });
    }
    Ok(())
}

fn without_blending<'a>(
    objects: &mut Objects,
    units: &[Unit<'a>],
    events: &BTreeSet<usize>,
) -> Result<Vec<Unit<'a>>, Error> {
    let (mut bound, mut out) = (Bound::default(), Vec::new());
    for unit in units {
        unit.iter().for_each(|step| bound.follow(&step.call));
        let is_wanted = unit[0].event.is_some_and(|event| events.contains(&event)) && bound.blends(objects);
        let change = is_wanted
            .then(|| experiments::change_draw(objects, &bound, Experiment::NoBlending))
            .transpose()?
            .flatten()
            .unwrap_or_default();
        let own = |call| Step::new(objects, call, unit[0].position, None).map(|step| smallvec![Rc::new(step)]);
        let [apply, undo] =
            [change.apply, change.undo].map(|calls| calls.into_iter().map(own).collect::<Result<Vec<_>, _>>());
        out.extend(apply?.into_iter().chain([unit.clone()]).chain(undo?));
    }
    Ok(out)
}

fn replace_shader(
    objects: &mut Objects,
    edit: &ScopedEdit,
    (stage, code): (Stage, &Code),
    substitutes: &mut Substitutes,
) -> Result<(), Error> {
    let Code::Spirv(code) = code else {
        return Err(Error::Request("a Vulkan capture takes SPIR-V, and this is text".into()));
    };
    let (source, purpose, mut done) =
        (objects.source, format!("shader {} for {}", identity(code), edit.shader), BTreeSet::new());
    let is_it = |shader: &StageShader| {
        shaders::stages(shader.stage) == [stage]
            && source.bytes(shader.code).is_ok_and(|code| identity(code) == edit.shader)
    };
    let mut replace = |bound: &Bound| {
        let owner = bound.pipeline().map(|pipeline| (Class::Pipeline, pipeline));
        let owner = owner.or_else(|| Some((Class::ShaderEXT, bound.shader_object(stage)?)));
        let Some(owner) = owner.filter(|(_, id)| done.insert(*id)) else { return Ok(()) };
        let all = bound.shaders(source.script)?;
        let Some(old) = all.iter().find(|shader| is_it(shader)) else { return Ok(()) };
        if old.stage.intersects(RAY_STAGES) {
            return Err(Error::Request("Retake cannot change the shaders of a ray pipeline".into()));
        }
        let words = fit::fitted(objects, &all, old, code)?;
        let variant = match substitutes.get(&owner).copied().unwrap_or(owner.1) {
            pipeline if owner.0 == Class::Pipeline => {
                objects.pipeline_variant(pipeline, &purpose, &mut |objects, info| {
                    replace_shaders(objects, info, &|_, shader| Ok(is_it(shader).then(|| words.clone())))
                })?
            }
            shader => objects.cached(format!("object {shader}: {purpose}"), |objects| {
                let missing = || Error::Invalid(format!("VkShaderEXT {shader} does not exist"));
                let mut call = objects.creation(Class::ShaderEXT, shader).ok_or_else(missing)?.clone();
                let bytes: &[u8] = bytemuck::cast_slice(&words);
                set!(&mut call, VkShaderCreateInfoEXT { pCode: bytes });
                objects.create_own(call)
            })?,
        };
        substitutes.insert(owner, variant);
        Ok(())
    };
    let mut result = Ok(());
    Bound::walk(source, |event, bound| {
        if edit.events.binary_search(&event).is_ok() {
            result = replace(bound);
        }
        if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    result
}

fn limit(
    objects: &mut Objects,
    edit: &ScopedEdit,
    substitutes: &mut Substitutes,
    notes: &mut Vec<String>,
) -> Result<(), Error> {
    let (script, mut has_immutable) = (objects.source.script, false);
    if objects.source.descriptors.all().next().is_some() {
        return Err(Error::Request("Retake cannot change textures or samplers in descriptor buffers or heaps".into()));
    }
    for (class, id) in script.setup().iter().filter_map(Fields::created) {
        let (mut info, made) = (
            retake_vulkan_schema::layouts::Creations::info(objects, class, id).clone(),
            format!("{id} with {:?}", edit.change),
        );
        let call = match (class, &edit.change) {
            (Class::Sampler, &Change::Anisotropy(most))
                if VkSampler(id)
                    .info(script)
                    .is_some_and(|it| it.anisotropyEnable() && it.maxAnisotropy() > most as f32) =>
            {
                set!(&mut info, VkSamplerCreateInfo { anisotropyEnable: most > 1, maxAnisotropy: most as f32 });
                make!(vkCreateSampler(pCreateInfo: info))
            }
            (Class::ImageView, &Change::TextureSize(side)) => {
                let view = VkImageView(id).info(script).filter(|view| edit.textures.contains(&view.image().0));
                let Some(range) = view.and_then(|view| smaller_levels(objects, view, side)) else { continue };
                set!(&mut info, VkImageViewCreateInfo { subresourceRange: range });
                make!(vkCreateImageView(pCreateInfo: info))
            }
            (Class::DescriptorSetLayout, Change::Anisotropy(_)) => {
                info.visit(&mut |_, value| {
                    let samplers =
                        VkDescriptorSetLayoutBinding::of(value).into_iter().flat_map(|it| it.pImmutableSamplers());
                    has_immutable |= samplers.filter_map(|it| it.info(script)).any(|it| it.anisotropyEnable());
                });
                continue;
            }
            _ => continue,
        };
        substitutes.insert((class, id), objects.cached(made, |objects| objects.create_own(call))?);
    }
    notes.extend(has_immutable.then(|| "samplers that are part of a layout keep their anisotropy".to_owned()));
    Ok(())
}

/// The view's range from its first level that is no larger than `side`, or from its last. `None` if that is all of it.
fn smaller_levels(objects: &Objects, view: VkImageViewCreateInfo, side: u32) -> Option<retake_format::Value> {
    let (shape, range) = (view.image().shape(objects)?, view.subresourceRange());
    let levels = range.baseMipLevel()..range.baseMipLevel().saturating_add(range.levelCount()).min(shape.mips);
    let first =
        levels.clone().find(|level| shape.extent[0].max(shape.extent[1]) >> level <= side).or(levels.clone().last())?;
    let mut range = range.to_value();
    set!(&mut range, VkImageSubresourceRange { baseMipLevel: first, levelCount: levels.end - first });
    (first > levels.start).then_some(range)
}
