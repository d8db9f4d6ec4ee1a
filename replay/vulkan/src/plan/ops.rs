//! What a plan is made of.

use super::step::{Step, Unit};
use super::updated::Updated;
use ash::vk::ImageLayout as Layout;
use retake_format::Value;
use retake_vulkan_schema::images::Part;
use retake_vulkan_schema::{Class, Prepared};
use std::rc::Rc;

#[derive(Clone)]
pub enum Op<'a> {
    Host(Rc<HostOp<'a>>),
    Batch(Vec<Unit<'a>>),
    Present(u64),
}

/// What the host does. It is never timed.
pub enum HostOp<'a> {
    Buffer { id: u64, offset: u64, data: &'a Value },
    Descriptors { id: u64, offset: u64, bytes: Vec<u8> },
    Image { id: u64, layouts: Vec<Layout>, parts: Vec<(Part, &'a Value)> },
    UpdateSets { prepared: Prepared, updated: Updated, position: usize },
    OnDevice(Prepared),
    Command(Step<'a>),
    Sparse(crate::sparse::SparseOp<'a>),
    Structure(crate::rays::Restoration<'a>),
}

#[derive(Clone, Default)]
pub struct Plan<'a> {
    /// Each with whether the frames undo it, so that it must be done before every pass.
    pub setup: Rc<Vec<(HostOp<'a>, bool)>>,
    pub frames: Vec<Vec<Op<'a>>>,
}

impl<'a> Plan<'a> {
    pub fn units(&self) -> impl Iterator<Item = &Unit<'a>> {
        self.frames.iter().flatten().flat_map(|op| if let Op::Batch(units) = op { &units[..] } else { &[] })
    }
}

impl HostOp<'_> {
    /// The object that it writes.
    pub(super) fn target(&self) -> Option<(Class, u64)> {
        match self {
            Self::Buffer { id, .. } | Self::Descriptors { id, .. } => Some((Class::Buffer, *id)),
            Self::Image { id, .. } => Some((Class::Image, *id)),
            Self::UpdateSets { updated, .. } => Some((Class::DescriptorSet, updated.set)),
            Self::OnDevice(_) | Self::Command(_) | Self::Structure(_) => None,
            Self::Sparse(op) => Some(op.target()),
        }
    }
}
