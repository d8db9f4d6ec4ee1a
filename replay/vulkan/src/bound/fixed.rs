//! A draw's fixed state, whether its pipeline holds it or a command has set it.

use super::Bound;
use ash::vk::{self, DynamicState as State, PrimitiveTopology as Kind};
use retake_format::Value;
use retake_replay::inspect::Screen;
use retake_replay::inspect::mesh::Topology;
use retake_vulkan_schema::layouts::Creations;
use retake_vulkan_schema::view::{VertexAttribute, VertexBinding, VkRect2D, VkViewport};
use retake_vulkan_schema::{Fields, View, cmd, field};

/// A state, the command that sets it, and the names of its field.
pub type Fixed = (State, u32, &'static [&'static str]);

pub const CULL_MODE: Fixed = (State::CULL_MODE, cmd::vkCmdSetCullMode, &[field::cullMode]);
pub const DEPTH_TEST: Fixed = (State::DEPTH_TEST_ENABLE, cmd::vkCmdSetDepthTestEnable, &[field::depthTestEnable]);
pub const STENCIL_TEST: Fixed =
    (State::STENCIL_TEST_ENABLE, cmd::vkCmdSetStencilTestEnable, &[field::stencilTestEnable]);
pub const DEPTH_BIAS: Fixed = (State::DEPTH_BIAS_ENABLE, cmd::vkCmdSetDepthBiasEnable, &[field::depthBiasEnable]);
pub const DEPTH_BOUNDS: Fixed =
    (State::DEPTH_BOUNDS_TEST_ENABLE, cmd::vkCmdSetDepthBoundsTestEnable, &[field::depthBoundsTestEnable]);
pub const COMPARISON: Fixed = (State::DEPTH_COMPARE_OP, cmd::vkCmdSetDepthCompareOp, &[field::depthCompareOp]);
pub const RESTART: Fixed =
    (State::PRIMITIVE_RESTART_ENABLE, cmd::vkCmdSetPrimitiveRestartEnable, &[field::primitiveRestartEnable]);
pub const SCISSORS: [Fixed; 2] = [
    (State::SCISSOR_WITH_COUNT, cmd::vkCmdSetScissorWithCount, &[field::pScissors]),
    (State::SCISSOR, cmd::vkCmdSetScissor, &[field::pScissors]),
];
const VIEWPORTS: [Fixed; 2] = [
    (State::VIEWPORT_WITH_COUNT, cmd::vkCmdSetViewportWithCount, &[field::pViewports]),
    (State::VIEWPORT, cmd::vkCmdSetViewport, &[field::pViewports]),
];
const FRONT_FACE: Fixed = (State::FRONT_FACE, cmd::vkCmdSetFrontFace, &[field::frontFace]);
const TOPOLOGY: Fixed =
    (State::PRIMITIVE_TOPOLOGY, cmd::vkCmdSetPrimitiveTopology, &[field::topology, field::primitiveTopology]);
const PATCH_POINTS: Fixed =
    (State::PATCH_CONTROL_POINTS_EXT, cmd::vkCmdSetPatchControlPointsEXT, &[field::patchControlPoints]);
const FROM_MINUS_ONE: Fixed =
    (State::DEPTH_CLIP_NEGATIVE_ONE_TO_ONE_EXT, cmd::vkCmdSetDepthClipNegativeOneToOneEXT, &[field::negativeOneToOne]);

impl<'a> Bound<'a> {
    /// Of an array, its first item. Of several rows, the first that is dynamic.
    fn value<'v>(&'v self, objects: &'v dyn Creations, rows: &[Fixed]) -> Option<&'v Value> {
        let (mut found, names) = (None, rows[0].2);
        let mut look = |field: &retake_vulkan_schema::Field, value: &'v Value| {
            if names.contains(&field.name) && *value != Value::Null {
                found.get_or_insert(if let Value::Array(items) = value { items.first() } else { Some(value) });
            }
        };
        let starts_later = |call: &&retake_format::Call| super::elements_set(call).is_some_and(|(first, _)| first > 0);
        let set = rows.iter().find_map(|(state, command, _)| {
            self.dynamic(objects, *state, *command).into_iter().rfind(|it| !starts_later(it))
        });
        match set {
            Some(call) => call.visit(&mut look),
            None => self.parts(objects).into_iter().for_each(|part| part.visit(&mut look)),
        }
        found.flatten()
    }

    /// 0 where the draw has no such state.
    pub fn number(&self, objects: &dyn Creations, row: Fixed) -> u32 {
        self.value(objects, &[row]).and_then(Value::as_u64).unwrap_or(0) as u32
    }

    pub fn topology(&self, objects: &dyn Creations) -> Topology {
        match Kind::from_raw(self.number(objects, TOPOLOGY) as i32) {
            Kind::LINE_LIST => Topology::Lines,
            Kind::LINE_STRIP => Topology::LineStrip,
            Kind::TRIANGLE_LIST => Topology::Triangles,
            Kind::TRIANGLE_STRIP => Topology::TriangleStrip,
            Kind::TRIANGLE_FAN => Topology::TriangleFan,
            Kind::LINE_LIST_WITH_ADJACENCY => Topology::LinesWithAdjacency,
            Kind::LINE_STRIP_WITH_ADJACENCY => Topology::LineStripWithAdjacency,
            Kind::TRIANGLE_LIST_WITH_ADJACENCY => Topology::TrianglesWithAdjacency,
            Kind::TRIANGLE_STRIP_WITH_ADJACENCY => Topology::TriangleStripWithAdjacency,
            Kind::PATCH_LIST => Topology::of_patches(self.number(objects, PATCH_POINTS)),
            _ => Topology::Points,
        }
    }

    /// That of the first viewport.
    pub fn scissor(&self, objects: &dyn Creations) -> [std::ops::Range<u32>; 2] {
        self.value(objects, &SCISSORS).and_then(VkRect2D::of).map_or([0..u32::MAX, 0..u32::MAX], sides_of)
    }

    /// For a target of this size, with no depths.
    pub fn screen(&self, objects: &dyn Creations, size: [u32; 2]) -> Option<Screen> {
        let viewport = self.value(objects, &VIEWPORTS).and_then(VkViewport::of)?;
        let (wide, high, deep) =
            (viewport.width() / 2.0, viewport.height() / 2.0, viewport.maxDepth() - viewport.minDepth());
        let near = if self.number(objects, FROM_MINUS_ONE) != 0 { -1.0 } else { 0.0 };
        let deep = deep / (1.0 - near);
        let mode = vk::CullModeFlags::from_raw(self.number(objects, CULL_MODE));
        let mut culls = [vk::CullModeFlags::BACK, vk::CullModeFlags::FRONT].map(|face| mode.contains(face));
        if self.number(objects, FRONT_FACE) as i32 == vk::FrontFace::CLOCKWISE.as_raw() {
            culls.reverse();
        }
        let offset = [viewport.x() + wide, viewport.y() + high, viewport.minDepth() - near * deep];
        Some(Screen {
            size,
            scale: [wide, high, deep],
            offset,
            near,
            scissor: self.scissor(objects),
            culls,
            depth: None,
        })
    }

    pub fn vertex_input<'v>(
        &'v self,
        objects: &'v dyn Creations,
    ) -> (Vec<VertexAttribute<'v>>, Vec<VertexBinding<'v>>) {
        let (mut attributes, mut bindings) = (Vec::new(), Vec::new());
        let mut look = |_: &retake_vulkan_schema::Field, value: &'v Value| {
            attributes.extend(VertexAttribute::of(value));
            bindings.extend(VertexBinding::of(value));
        };
        match self.dynamic(objects, State::VERTEX_INPUT_EXT, cmd::vkCmdSetVertexInputEXT).pop() {
            Some(call) => call.visit(&mut look),
            None => self.parts(objects).into_iter().for_each(|part| part.visit(&mut look)),
        }
        (attributes, bindings)
    }

    /// The buffer, the offset and the stride of a binding.
    pub fn vertex_buffer(&self, objects: &dyn Creations, binding: VertexBinding) -> Option<(u64, u64, u64)> {
        let (buffer, offset) = self.vertices.get(&binding.binding())?;
        let stride = self
            .strides
            .get(&binding.binding())
            .filter(|_| self.is_dynamic(objects, State::VERTEX_INPUT_BINDING_STRIDE));
        Some((*buffer, *offset, stride.copied().unwrap_or(binding.stride().into())))
    }

    /// The buffer, the offset, and the bytes of an index.
    pub fn index_buffer(&self) -> Option<(u64, u64, usize)> {
        let bytes = match self.index_type {
            vk::IndexType::UINT16 => 2,
            vk::IndexType::UINT32 => 4,
            _ => 1,
        };
        self.indices.map(|(buffer, offset)| (buffer, offset, bytes))
    }
}

pub fn sides_of(area: VkRect2D) -> [std::ops::Range<u32>; 2] {
    let side = |start: i32, length: u32| start.max(0) as u32..length.saturating_add_signed(start);
    [side(area.offset().x(), area.extent().width()), side(area.offset().y(), area.extent().height())]
}
