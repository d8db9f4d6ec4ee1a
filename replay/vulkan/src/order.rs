//! Refuses commands in an order that would make a driver follow a null pointer or step past its last subpass.

use crate::objects::Objects;
use crate::plan::Step;
use ash::vk;
use retake_vulkan_schema::layouts::Creations;
use retake_vulkan_schema::{COMMANDS, Class, Fields, cmd};

#[derive(Default)]
pub struct Order {
    subpasses_left: Option<u64>,
    can_draw: bool,
    can_dispatch: bool,
}

impl Order {
    pub fn is_inside_pass(&self) -> bool {
        self.subpasses_left.is_some()
    }

    pub fn follow(&mut self, objects: &Objects, step: &Step) -> Result<(), &'static str> {
        let (name, require) = (step.name(), |holds: bool, problem| if holds { Ok(()) } else { Err(problem) });
        let has_shaders = step.call.command == cmd::vkCmdBindShadersEXT;
        let is_made_by = |point, command| {
            step.binds(point)
                .is_some_and(|id| objects.creation(Class::Pipeline, id).is_some_and(|call| call.command == command))
        };
        self.can_draw |= has_shaders || is_made_by(vk::PipelineBindPoint::GRAPHICS, cmd::vkCreateGraphicsPipelines);
        self.can_dispatch |= has_shaders || is_made_by(vk::PipelineBindPoint::COMPUTE, cmd::vkCreateComputePipelines);
        require(
            self.subpasses_left.is_some() || !COMMANDS[step.call.command as usize].only_inside_pass,
            "it is outside a render pass",
        )?;
        require(self.can_draw || !name.starts_with("vkCmdDraw"), "no pipeline is bound")?;
        require(self.can_dispatch || !name.starts_with("vkCmdDispatch"), "no pipeline is bound")?;
        if step.begins_pass() {
            let subpasses = objects.info(Class::RenderPass, step.call.info().u64("renderPass")).u64("subpassCount");
            require(
                self.subpasses_left.replace(subpasses.saturating_sub(1)).is_none(),
                "it is inside another render pass",
            )
        } else if name.starts_with("vkCmdNextSubpass") {
            self.subpasses_left = self.subpasses_left.and_then(|left| left.checked_sub(1));
            require(self.subpasses_left.is_some(), "there is no next subpass")
        } else {
            require(!step.ends_pass() || self.subpasses_left.take() == Some(0), "subpasses are left")
        }
    }
}
