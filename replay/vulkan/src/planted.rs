//! Times draws of known cost. A draw's true cost is what it takes as the only work of a submit.

use crate::checked_script::CheckedScript;
use crate::device::Device;
use crate::player::Player;
use crate::script_builder::ScriptBuilder;
use crate::timers::{Method, time_batches, time_events};
use ash::vk;
use retake_replay::player::Planted;
use retake_replay::{Error, Progress};
use retake_vulkan_schema::{Script, make};

/// Of the shaders' loops.
const FRAGMENT_STEPS: u32 = 4;
const VERTEX_STEPS: u32 = 64;

pub fn time(device: &Device, draws: &[Planted], passes: &[Option<Method>]) -> Result<Vec<Vec<Option<u64>>>, Error> {
    // These calls are not the capture's, so a crash must not be blamed on one of those.
    let quiet = Progress::default();
    let scripts = [script(draws, true)?, script(draws, false)?];
    let checked = [CheckedScript::new(&scripts[0], None)?, CheckedScript::new(&scripts[1], None)?];
    let (mut alone, mut together) = (Player::new(device, &checked[0], &quiet)?, None);
    let pass = |method: &Option<Method>| {
        let Some(method) = *method else { return time_batches(&mut alone) };
        let player = match &mut together {
            Some(player) => player,
            None => together.insert(Player::new(device, &checked[1], &quiet)?),
        };
        let plan = if method == Method::Isolated { player.isolated(|_| true)? } else { player.plan() };
        time_events(player, &plan, method, &[])
    };
    passes.iter().map(pass).collect()
}

pub fn script(draws: &[Planted], is_each_alone: bool) -> Result<Script, Error> {
    let (mut builder, stages) = (ScriptBuilder::new(), vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT);
    let constants = make!(VkPushConstantRange { stageFlags: stages, size: 8 });
    let layout = make!(VkPipelineLayoutCreateInfo { pPushConstantRanges: [constants] });
    let layout = builder.add(make!(vkCreatePipelineLayout(pCreateInfo: layout)));
    let pipeline = builder.pipeline(
        layout,
        include_bytes!("../shaders/self_test.vert.spv"),
        include_bytes!("../shaders/self_test.frag.spv"),
        true,
    );
    let draws = draws.iter().map(|draw| {
        // Only the first three vertices make a triangle with any area.
        let (first, vertices, instances, steps) = match *draw {
            Planted::Empty => (3, 3, 1, [0, 0]),
            Planted::Pixels(instances) => (0, 3, instances, [0, FRAGMENT_STEPS]),
            Planted::Triangles(triangles) => (3, 3 * triangles, 1, [VERTEX_STEPS, 0]),
        };
        let steps = steps.map(u32::to_le_bytes);
        [
            make!(vkCmdBindPipeline(pipeline: pipeline)),
            make!(vkCmdPushConstants(layout: layout, stageFlags: stages, pValues: steps.as_flattened())),
            make!(vkCmdDraw(vertexCount: vertices, instanceCount: instances, firstVertex: first)),
        ]
    });
    if is_each_alone {
        draws.for_each(|draw| builder.submit(builder.in_pass(draw)));
    } else {
        builder.submit(builder.in_pass(draws.flatten()));
    }
    builder.finish()
}
