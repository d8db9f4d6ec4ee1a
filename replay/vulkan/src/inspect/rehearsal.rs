//! Runs a draw once more than the program did, on a few pixels and writing nothing.

use crate::bound::{Bound, fixed};
use crate::objects::Objects;
use crate::pipelines::{Rewrite, replace_shaders};
use crate::trace_buffer::Change;
use ash::vk::{DynamicState as State, PipelineBindPoint};
use retake_format::{Call, Value};
use retake_replay::Error;
use retake_replay::inspect::Fate;
use retake_vulkan_schema::view::VkGraphicsPipelineCreateInfo;
use retake_vulkan_schema::{Fields, View, cmd, field, make, set};

/// Each is set to 0: always, or unless its test is wanted.
const SWITCHES: [(Option<Fate>, fixed::Fixed); 8] = [
    (
        None,
        (
            State::COLOR_WRITE_MASK_EXT,
            cmd::vkCmdSetColorWriteMaskEXT,
            &[field::colorWriteMask, field::pColorWriteMasks],
        ),
    ),
    (None, (State::DEPTH_WRITE_ENABLE, cmd::vkCmdSetDepthWriteEnable, &[field::depthWriteEnable])),
    (None, (State::STENCIL_WRITE_MASK, cmd::vkCmdSetStencilWriteMask, &[field::writeMask])),
    (Some(Fate::Culled), fixed::CULL_MODE),
    (
        Some(Fate::Discarded),
        (State::ALPHA_TO_COVERAGE_ENABLE_EXT, cmd::vkCmdSetAlphaToCoverageEnableEXT, &[field::alphaToCoverageEnable]),
    ),
    (Some(Fate::StencilFailed), fixed::STENCIL_TEST),
    (Some(Fate::DepthFailed), fixed::DEPTH_TEST),
    (Some(Fate::DepthFailed), fixed::DEPTH_BOUNDS),
];

pub struct Rehearsal<'r> {
    /// How many of [`Fate::TESTS`] stay on.
    pub tests: usize,
    /// With none, no pixel is drawn.
    pub pixel: Option<[u32; 2]>,
    /// What is done to the shaders, and a name for it.
    pub shaders: (&'r str, &'r Rewrite<'r>),
}

impl Rehearsal<'_> {
    /// With shader objects, the shaders stay as they are.
    pub fn change(&self, objects: &mut Objects, bound: &Bound) -> Result<Change, Error> {
        let ([x, y], side) = (self.pixel.unwrap_or_default(), u32::from(self.pixel.is_some()));
        let area = make!(VkRect2D {
            offset: make!(VkOffset2D { x: x as i32, y: y as i32 }),
            extent: make!(VkExtent2D { width: side, height: side })
        });
        let rows = self.switches().chain(fixed::SCISSORS);
        let mut undo: Vec<Call> =
            rows.flat_map(|(state, command, _)| bound.dynamic(objects, state, command)).cloned().collect();
        let mut apply = undo.clone();
        for call in &mut apply {
            self.switch_off(call);
            call.visit_mut(&mut |field, value| {
                if field.name == field::pScissors && matches!(value, Value::Struct(..)) {
                    *value = area.clone();
                }
            });
        }
        let Some(pipeline) = bound.pipeline() else { return Ok(Change { placing: None, apply, undo }) };
        // A scissor in the pipeline would make it another pipeline for each pixel.
        let has_fixed_scissor = !fixed::SCISSORS.iter().any(|row| bound.is_dynamic(objects, row.0));
        let purpose = format!("rehearsal with {} tests, {}", self.tests, self.shaders.0);
        let variant = objects.pipeline_variant(pipeline, &purpose, &mut |objects, info| {
            self.switch_off(info);
            if has_fixed_scissor {
                free_scissor(info);
            }
            replace_shaders(objects, info, self.shaders.1)
        })?;
        let bind =
            |pipeline| make!(vkCmdBindPipeline(pipelineBindPoint: PipelineBindPoint::GRAPHICS, pipeline: pipeline));
        apply.insert(0, bind(variant));
        if has_fixed_scissor {
            let parts = bound.parts(objects).into_iter().filter_map(VkGraphicsPipelineCreateInfo::of);
            let count = parts.filter_map(|part| part.pViewportState()).map(|state| state.scissorCount()).max();
            apply.push(make!(vkCmdSetScissor(pScissors: vec![area; count.unwrap_or(1).max(1) as usize])));
        }
        undo.insert(0, bind(pipeline));
        Ok(Change { placing: None, apply, undo })
    }

    fn switches(&self) -> impl Iterator<Item = fixed::Fixed> {
        SWITCHES.into_iter().filter(|(test, _)| test.is_none_or(|test| !test.is_among(self.tests))).map(|(_, row)| row)
    }

    fn switch_off(&self, holder: &mut impl Fields) {
        holder.visit_mut(&mut |field, value| {
            if value.as_u64().is_some() && self.switches().any(|(_, _, names)| names.contains(&field.name)) {
                *value = Value::Uint(0);
            }
        });
    }
}

fn free_scissor(info: &mut Value) {
    let Some(part) = VkGraphicsPipelineCreateInfo::of(info).filter(|part| part.pViewportState().is_some()) else {
        return;
    };
    let own = part.pDynamicState().into_iter().flat_map(|list| list.pDynamicStates());
    let list = make!(VkPipelineDynamicStateCreateInfo { pDynamicStates: Vec::from_iter(own.chain([State::SCISSOR])) });
    set!(info, VkGraphicsPipelineCreateInfo { pDynamicState: list });
}
