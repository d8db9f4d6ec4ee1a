//! Finds the cheapest way of timing a draw that tells the truth on this device, by trying each on draws of known cost.
//!
//! A draw's true cost is what it takes as the only work of a submit.

use crate::checked_script::CheckedScript;
use crate::device::Device;
use crate::player::Player;
use crate::script_builder::ScriptBuilder;
use crate::timers::{Method, time_batches, time_events};
use ash::vk;
use retake_replay::timing::{choose_method, summarise, summarise_passes, worst_error};
use retake_replay::{Error, Progress};
use retake_vulkan_schema::{Script, make};

/// Vertices, and steps in each vertex and each fragment at scale 1. Unlike neighbours show who is charged for whom.
const DRAWS: [(u32, u32, u32); 5] = [(3, 0, 4), (0, 0, 0), (3, 0, 1), (12_000, 16, 0), (3, 0, 8)];
/// Draws of nothing, after the others, whose readings are the floor.
const EMPTY_DRAWS: usize = 9;
const LONG_ENOUGH_NS: u64 = 6_000_000;
const MAX_SCALE: u32 = 2048;
const ROUNDS: usize = 5;

pub struct Verdict {
    pub method: Method,
    pub floor_ns: u64,
    /// As a fraction.
    pub error: f64,
}

pub fn run(device: &Device, methods: &[Method], progress: &Progress) -> Result<Verdict, Error> {
    // The test's own calls are not the capture's, so a crash must not be blamed on one of those.
    let (quiet, mut scale) = (Progress::default(), 4);
    loop {
        progress.report("testing the timer", 0, 0);
        let scripts = [script(scale, true)?, script(scale, false)?];
        let sources = [CheckedScript::new(&scripts[0], None)?, CheckedScript::new(&scripts[1], None)?];
        let mut alone = Player::new(device, &sources[0], &quiet)?;
        // The first pass compiles the shaders.
        time_batches(&mut alone)?;
        let longest_ns = time_batches(&mut alone)?[DRAWS.len() - 1].min(time_batches(&mut alone)?[DRAWS.len() - 1]);
        if longest_ns < LONG_ENOUGH_NS && scale < MAX_SCALE {
            scale = (scale * (LONG_ENOUGH_NS / longest_ns.max(1) + 1).clamp(2, 16) as u32).min(MAX_SCALE);
            continue;
        }

        let (mut together, mut floors) = (Player::new(device, &sources[1], &quiet)?, Vec::new());
        let (method, error) = choose_method(methods, |method| {
            let (plan, mut truths, mut readings) = (method.plan(&mut together)?, Vec::new(), Vec::new());
            for round in 0..ROUNDS {
                progress.report("testing the timer", round, ROUNDS);
                truths.push(time_batches(&mut alone)?);
                readings.push(time_events(&mut together, &plan, method)?.into_iter().flatten().collect());
            }
            let ((truth, _), (read, floor_ns)) = (costs(&truths), costs(&readings));
            floors.push((method, floor_ns));
            Ok(worst_error(&truth, &read))
        })?;
        let floor_ns =
            floors.iter().filter(|(tried, _)| *tried == method).map(|(_, floor_ns)| *floor_ns).min().unwrap_or(0);
        return Ok(Verdict { method, floor_ns, error });
    }
}

/// What each of [`DRAWS`] took above the floor, and the floor.
fn costs(passes: &[Vec<u64>]) -> (Vec<u64>, u64) {
    let floor_ns =
        summarise(&passes.iter().flat_map(|pass| &pass[DRAWS.len()..]).copied().collect::<Vec<_>>(), 0).gpu_ns;
    (summarise_passes(passes, floor_ns)[..DRAWS.len()].iter().map(|timing| timing.gpu_ns).collect(), floor_ns)
}

fn script(scale: u32, is_each_alone: bool) -> Result<Script, Error> {
    let (mut builder, stages) = (ScriptBuilder::new(), vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT);
    let constants = make!(VkPushConstantRange { stageFlags: stages, size: 8 });
    let layout = builder.add(make!(vkCreatePipelineLayout(pCreateInfo: make!(VkPipelineLayoutCreateInfo { pPushConstantRanges: [constants] }))));
    let pipeline = builder.pipeline(
        layout,
        include_bytes!("../shaders/self_test.vert.spv"),
        include_bytes!("../shaders/self_test.frag.spv"),
        true,
    );
    let draws = DRAWS.into_iter().chain([(0, 0, 0); EMPTY_DRAWS]).map(|(vertices, vertex_steps, fragment_steps)| {
        let steps = [vertex_steps * scale, fragment_steps * scale].map(u32::to_le_bytes);
        [
            make!(vkCmdBindPipeline(pipeline: pipeline)),
            make!(vkCmdPushConstants(layout: layout, stageFlags: stages, pValues: steps.as_flattened())),
            make!(vkCmdDraw(vertexCount: vertices.max(3), instanceCount: 1, firstVertex: if fragment_steps > 0 { 0 } else { 3 })),
        ]
    });
    if is_each_alone {
        draws.for_each(|draw| builder.submit(builder.in_pass(draw)));
    } else {
        builder.submit(builder.in_pass(draws.flatten()));
    }
    builder.finish()
}
