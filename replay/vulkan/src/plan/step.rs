//! One command of a plan.

use crate::objects::Objects;
use ash::vk;
use retake_format::Call;
use retake_replay::Error;
use retake_vulkan_schema::generated::operation_of;
use retake_vulkan_schema::view::vkCmdBindPipeline;
use retake_vulkan_schema::{COMMANDS, Function, Operation, Prepared, View};
use smallvec::SmallVec;
use std::rc::Rc;

/// A `Cow` in two words, since a large frame has millions of calls that are replayed as they were captured.
pub enum StepCall<'a> {
    Captured(&'a Call),
    Changed(Box<Call>),
}

impl std::ops::Deref for StepCall<'_> {
    type Target = Call;

    fn deref(&self) -> &Call {
        match self {
            Self::Captured(call) => call,
            Self::Changed(call) => call,
        }
    }
}

/// One command, ready to be recorded.
pub struct Step<'a> {
    pub call: StepCall<'a>,
    pub prepared: Prepared,
    pub function: Function,
    /// Of the captured call that it stands for.
    pub position: usize,
    /// Its position among the outline's events.
    pub event: Option<usize>,
    /// It ends a piece of a pass that was cut, and a barrier must take the place of the pass's own ordering.
    pub ends_piece: bool,
    /// It is the replay's own, and gets this event's data ready. It is left out with that event, and is never timed.
    pub prepares: Option<usize>,
}

/// Steps that nothing may come between. A draw that is isolated has its own render pass around it.
pub type Unit<'a> = SmallVec<[Rc<Step<'a>>; 1]>;

impl Step<'_> {
    pub fn new(objects: &Objects, call: Call, position: usize, event: Option<usize>) -> Result<Self, Error> {
        let prepared = objects.prepare(&call).map_err(|error| at(position, error))?;
        Ok(Self {
            prepared,
            function: objects.device.function(call.command)?,
            call: StepCall::Changed(Box::new(call)),
            position,
            event,
            ends_piece: false,
            prepares: None,
        })
    }

    /// For a call whose addresses are this replay's already.
    pub fn unmoved(objects: &Objects, call: Call, position: usize, event: Option<usize>) -> Result<Self, Error> {
        let prepared = objects.prepare_unmoved(&call).map_err(|error| at(position, error))?;
        Ok(Self { prepared, ..Self::new(objects, call, position, event)? })
    }

    pub fn name(&self) -> &'static str {
        COMMANDS[self.call.command as usize].name
    }

    pub fn operation(&self) -> Operation {
        operation_of(&self.call)
    }

    pub fn begins_pass(&self) -> bool {
        self.operation() == Operation::BeginPass
    }

    pub fn ends_pass(&self) -> bool {
        self.operation() == Operation::EndPass
    }

    /// The pipeline that it binds at this point, if it does.
    pub fn binds(&self, point: vk::PipelineBindPoint) -> Option<u64> {
        vkCmdBindPipeline::of(&*self.call)
            .filter(|bind| bind.pipelineBindPoint() == point)
            .map(|bind| bind.pipeline().0)
    }
}

/// Says which call is at fault.
pub fn at(position: usize, error: Error) -> Error {
    match error {
        Error::Invalid(problem) => Error::Invalid(format!("in call {position}, {problem}")),
        other => other,
    }
}
