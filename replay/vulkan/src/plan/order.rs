//! Refuses commands in an order that would make a driver follow a null pointer or step past its last subpass.

use super::step::Step;
use crate::objects::Objects;
use ash::vk;
use retake_vulkan_schema::rays::is_trace;
use retake_vulkan_schema::view::VkRenderPassBeginInfo;
use retake_vulkan_schema::{COMMANDS, Class, Operation, View, cmd};

#[derive(Default)]
pub struct Order {
    subpasses_left: Option<u32>,
    can_draw: bool,
    can_dispatch: bool,
    can_trace: bool,
}

impl Order {
    pub fn is_inside_pass(&self) -> bool {
        self.subpasses_left.is_some()
    }

    pub fn follow(&mut self, objects: &Objects, step: &Step) -> Result<(), &'static str> {
        let (operation, require) = (step.operation(), |holds: bool, problem| if holds { Ok(()) } else { Err(problem) });
        let has_shaders = step.call.command == cmd::vkCmdBindShadersEXT;
        let is_made_by = |point, command| {
            step.binds(point)
                .is_some_and(|id| objects.creation(Class::Pipeline, id).is_some_and(|call| call.command == command))
        };
        self.can_draw |= has_shaders || is_made_by(vk::PipelineBindPoint::GRAPHICS, cmd::vkCreateGraphicsPipelines);
        self.can_dispatch |= has_shaders || is_made_by(vk::PipelineBindPoint::COMPUTE, cmd::vkCreateComputePipelines);
        self.can_trace |= is_made_by(vk::PipelineBindPoint::RAY_TRACING_KHR, cmd::vkCreateRayTracingPipelinesKHR);
        require(
            self.subpasses_left.is_some() || !COMMANDS[step.call.command as usize].only_inside_pass,
            "it is outside a render pass",
        )?;
        require(self.can_draw || operation != Operation::Draw, "no pipeline is bound")?;
        let can_dispatch = if is_trace(step.call.command) { self.can_trace } else { self.can_dispatch };
        require(can_dispatch || operation != Operation::Dispatch, "no pipeline is bound")?;
        if step.begins_pass() {
            let subpasses = match VkRenderPassBeginInfo::of(&*step.call) {
                Some(begin) => begin.renderPass().info(objects).ok_or("its render pass does not exist")?.subpassCount(),
                None => 1,
            };
            require(
                self.subpasses_left.replace(subpasses.saturating_sub(1)).is_none(),
                "it is inside another render pass",
            )
        } else if operation == Operation::NextSubpass {
            self.subpasses_left = self.subpasses_left.and_then(|left| left.checked_sub(1));
            require(self.subpasses_left.is_some(), "there is no next subpass")
        } else {
            require(!step.ends_pass() || self.subpasses_left.take() == Some(0), "subpasses are left")
        }
    }
}
