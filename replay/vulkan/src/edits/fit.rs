//! Whether a user's shader can stand in a pipeline for another. A driver checks none of this, and may crash instead.

use crate::objects::Objects;
use crate::pipelines::StageShader;
use crate::shaders;
use ash::vk::ShaderStageFlags as Stage;
use retake_replay::Error;
use retake_spirv::{Module, UsedResource, Varying, binding_name};
use retake_vulkan_schema::spirv::Requirements;

/// In the order that they run.
const ORDER: [Stage; 7] = [
    Stage::VERTEX,
    Stage::TESSELLATION_CONTROL,
    Stage::TESSELLATION_EVALUATION,
    Stage::GEOMETRY,
    Stage::TASK_EXT,
    Stage::MESH_EXT,
    Stage::FRAGMENT,
];
/// More than any device has.
const PUSH_BYTES: usize = 4096;

/// The code, under the old shader's entry point. A refusal has a line for each fault.
pub fn fitted(objects: &Objects, all: &[StageShader], old: &StageShader, code: &[u8]) -> Result<Vec<u32>, Error> {
    let refusal = |why: String| Error::Request(why);
    let new = Module::parse(code).ok_or_else(|| refusal("it is not SPIR-V that Retake can read".into()))?;
    let stage = shaders::stages(old.stage).pop().ok_or_else(|| refusal("Retake does not know the stage".into()))?;
    let entry =
        new.entry_for(stage).ok_or_else(|| refusal(format!("it has no entry point for the {} stage", stage.name())))?;
    let (before, mut faults) = (old.parse(objects)?, Vec::new());

    let needs = Requirements::of(code).map(|it| it.capabilities).unwrap_or_default();
    let lacking = needs.iter().filter(|it| !it.enablers.is_empty() && !objects.device.offers.has_any(it.enablers));
    faults.extend(lacking.map(|it| format!("it needs SPIR-V's {}, which the program's device was not given", it.name)));
    let had = before.resources();
    for UsedResource { resource, name, .. } in new.used_resources() {
        let place = binding_name(resource.set, resource.binding);
        let what = name.map_or(place.clone(), |name| format!("\"{name}\" at {place}"));
        let there: Vec<_> = had.iter().filter(|it| (it.set, it.binding) == (resource.set, resource.binding)).collect();
        match there.iter().find(|it| it.kind == resource.kind).or(there.first()) {
            None => faults.push(format!("it uses {what}, which the draw's own shader does not have")),
            Some(own) if own.kind != resource.kind => faults
                .push(format!("it takes {what} for a {:?}, and the draw has a {:?} there", resource.kind, own.kind)),
            Some(own) if own.count.zip(resource.count).is_some_and(|(had, wanted)| wanted > had) => {
                faults.push(format!("its array {what} is longer than the draw's"))
            }
            Some(_) => {}
        }
    }
    if pushed_bytes(&new) > pushed_bytes(&before) {
        faults.push(format!(
            "it takes {} bytes of push constants, and the draw's own shader takes {}",
            pushed_bytes(&new),
            pushed_bytes(&before)
        ));
    }

    let position = |shader: &StageShader| ORDER.iter().position(|stage| *stage == shader.stage);
    let earlier = all.iter().filter(|it| position(it) < position(old)).max_by_key(|it| position(it));
    let given =
        [before.inputs(), earlier.map(|it| it.parse(objects)).transpose()?.map(|it| it.outputs()).unwrap_or_default()]
            .concat();
    faults.extend(
        unmatched(new.inputs(), &given).map(|input| format!("it reads {input}, which the stage before does not give")),
    );
    if let Some(later) = all.iter().filter(|it| position(it) > position(old)).min_by_key(|it| position(it)) {
        let (mut taken, had) = (later.parse(objects)?.inputs(), before.outputs());
        taken.retain(|input| had.iter().any(|own| own.location == input.location && own.kind == input.kind));
        faults.extend(
            unmatched(taken, &new.outputs())
                .map(|input| format!("it does not give {input}, which the next stage reads")),
        );
    }
    if !faults.is_empty() {
        return Err(refusal(faults.join("\n")));
    }
    new.with_entry_renamed(entry, &old.entry).ok_or_else(|| refusal("it has no header".into()))
}

fn pushed_bytes(module: &Module) -> usize {
    let members = module
        .blocks()
        .into_iter()
        .filter(|block| block.place.is_none())
        .flat_map(|block| module.members(&block, PUSH_BYTES));
    let size = |it: &retake_replay::inspect::variables::Member| match it.shape.columns {
        1 => it.shape.rows * it.shape.number.bytes(),
        columns => it.matrix_stride * if it.is_row_major { it.shape.rows } else { columns },
    };
    members.map(|it| it.offset + size(&it)).max().unwrap_or(0)
}

/// In words, those that are used and not given.
fn unmatched(wanted: Vec<Varying>, given: &[Varying]) -> impl Iterator<Item = String> {
    let is_given = |it: &Varying| given.iter().any(|own| (own.location, &own.kind) == (it.location, &it.kind));
    wanted.into_iter().filter(move |it| it.is_used && !is_given(it)).map(|Varying { location, name, kind, .. }| {
        format!("a {kind}{} at location {location}", name.map(|name| format!(" \"{name}\"")).unwrap_or_default())
    })
}
