//! Command buffers, submitting and waiting.

use super::*;
use crate::gpu::Family;
use std::slice::from_ref;

pub const ALL_COMMANDS: vk::PipelineStageFlags = vk::PipelineStageFlags::ALL_COMMANDS;
pub const GRAPHICS: vk::PipelineBindPoint = vk::PipelineBindPoint::GRAPHICS;
pub const ONE_TIME: vk::CommandBufferUsageFlags = vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT;
pub const REUSABLE: vk::CommandBufferUsageFlags = vk::CommandBufferUsageFlags::empty();
const ANY_ACCESS: vk::AccessFlags =
    vk::AccessFlags::from_raw(vk::AccessFlags::MEMORY_READ.as_raw() | vk::AccessFlags::MEMORY_WRITE.as_raw());

/// A dependency of everything on everything.
pub fn full_dependency(src_subpass: u32, dst_subpass: u32) -> vk::SubpassDependency {
    let stages =
        |subpass| if subpass == vk::SUBPASS_EXTERNAL { ALL_COMMANDS } else { vk::PipelineStageFlags::ALL_GRAPHICS };
    vk::SubpassDependency { src_subpass, dst_subpass, ..Default::default() }
        .src_stage_mask(stages(src_subpass))
        .dst_stage_mask(stages(dst_subpass))
        .src_access_mask(ANY_ACCESS)
        .dst_access_mask(ANY_ACCESS)
}

impl Gpu {
    pub unsafe fn semaphore(&self) -> vk::Semaphore {
        self.create_semaphore(&Default::default(), None).unwrap()
    }

    pub unsafe fn fence(&self, signalled: bool) -> vk::Fence {
        let flags = if signalled { vk::FenceCreateFlags::SIGNALED } else { vk::FenceCreateFlags::empty() };
        self.create_fence(&vk::FenceCreateInfo::default().flags(flags), None).unwrap()
    }

    pub unsafe fn wait(&self, fence: vk::Fence) {
        self.wait_for_fences(&[fence], true, u64::MAX).unwrap();
    }

    pub unsafe fn command_pool(&self) -> vk::CommandPool {
        let info = vk::CommandPoolCreateInfo::default().flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
        self.create_command_pool(&info, None).unwrap()
    }

    pub unsafe fn commands_from(&'static self, pool: vk::CommandPool, level: vk::CommandBufferLevel) -> Commands {
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).level(level).command_buffer_count(1);
        Commands { gpu: self, handle: self.allocate_command_buffers(&info).unwrap()[0] }
    }

    pub unsafe fn commands(&'static self) -> Commands {
        self.commands_from(self.pool, vk::CommandBufferLevel::PRIMARY)
    }

    /// Submits with no semaphores and no fence.
    pub unsafe fn submit(&self, commands: Commands) {
        let info = vk::SubmitInfo::default().command_buffers(from_ref(&commands.handle));
        self.queue_submit(self.queue, &[info], vk::Fence::null()).unwrap();
    }

    /// Records, submits and waits.
    pub unsafe fn now(&'static self, body: impl FnOnce(Commands)) {
        self.now_on(Family { index: 0, queue: self.queue, pool: self.pool }, body);
    }

    pub unsafe fn now_on(&'static self, Family { queue, pool, .. }: Family, body: impl FnOnce(Commands)) {
        let commands = self.commands_from(pool, vk::CommandBufferLevel::PRIMARY).record(ONE_TIME, |commands| {
            body(commands);
            commands.barrier();
        });
        let info = vk::SubmitInfo::default().command_buffers(from_ref(&commands.handle));
        self.queue_submit(queue, &[info], vk::Fence::null()).unwrap();
        self.queue_wait_idle(queue).unwrap();
        self.free_command_buffers(pool, &[*commands]);
    }
}

#[derive(Clone, Copy)]
pub struct Commands {
    pub gpu: &'static Gpu,
    pub handle: vk::CommandBuffer,
}

impl std::ops::Deref for Commands {
    type Target = vk::CommandBuffer;

    fn deref(&self) -> &vk::CommandBuffer {
        &self.handle
    }
}

impl Commands {
    pub unsafe fn record(self, flags: vk::CommandBufferUsageFlags, body: impl FnOnce(Self)) -> Self {
        self.record_as(vk::CommandBufferBeginInfo::default().flags(flags), body)
    }

    pub unsafe fn record_as(self, info: vk::CommandBufferBeginInfo, body: impl FnOnce(Self)) -> Self {
        self.gpu.begin_command_buffer(*self, &info).unwrap();
        body(self);
        self.gpu.end_command_buffer(*self).unwrap();
        self
    }

    /// Everything waits for everything.
    pub unsafe fn barrier(self) {
        let all = vk::MemoryBarrier::default().src_access_mask(ANY_ACCESS).dst_access_mask(ANY_ACCESS);
        self.gpu.cmd_pipeline_barrier(*self, ALL_COMMANDS, ALL_COMMANDS, Default::default(), &[all], &[], &[]);
    }

    pub unsafe fn transition(self, image: Image, old: Layout, new: Layout) {
        self.transition_part(image, first_part(image.format), old, new);
    }

    pub unsafe fn transition_part(self, image: Image, part: vk::ImageSubresourceRange, old: Layout, new: Layout) {
        let barrier = vk::ImageMemoryBarrier::default().src_access_mask(ANY_ACCESS).dst_access_mask(ANY_ACCESS);
        let barrier = barrier.image(image.handle).subresource_range(part).old_layout(old).new_layout(new);
        self.gpu.cmd_pipeline_barrier(*self, ALL_COMMANDS, ALL_COMMANDS, Default::default(), &[], &[], &[barrier]);
    }

    /// Replaces an image's texels, and leaves it ready to sample.
    pub unsafe fn upload(self, texels: Buffer, image: Image) {
        let layout = Layout::TRANSFER_DST_OPTIMAL;
        self.transition(image, Layout::UNDEFINED, layout);
        self.gpu.cmd_copy_buffer_to_image(*self, texels.handle, image.handle, layout, &[whole_copy(image.size)]);
        self.transition(image, layout, Layout::SHADER_READ_ONLY_OPTIMAL);
    }

    pub unsafe fn viewport(self, area: vk::Rect2D) {
        let (x, y) = (area.offset.x as f32, area.offset.y as f32);
        let (width, height) = (area.extent.width as f32, area.extent.height as f32);
        self.gpu.cmd_set_viewport(*self, 0, &[vk::Viewport { x, y, width, height, min_depth: 0.0, max_depth: 1.0 }]);
        self.gpu.cmd_set_scissor(*self, 0, &[area]);
    }

    /// Sets the viewport to one cell of the picture, counted from the top left.
    pub unsafe fn cell(self, index: u32) -> Self {
        let [x, y] = scene_kit::cell_corner(index).map(|at| at as i32);
        self.viewport(area(CELL).offset(vk::Offset2D { x, y }));
        self
    }

    pub unsafe fn set(self, set: vk::DescriptorSet) -> Self {
        self.gpu.cmd_bind_descriptor_sets(*self, GRAPHICS, self.gpu.layout, 0, &[set], &[]);
        self
    }

    pub unsafe fn vertices(self, buffer: vk::Buffer, offset: u64) -> Self {
        self.gpu.cmd_bind_vertex_buffers(*self, 0, &[buffer], &[offset]);
        self
    }

    pub unsafe fn constants<T: bytemuck::Pod>(self, values: &[T]) -> Self {
        self.gpu.cmd_push_constants(*self, self.gpu.layout, vk::ShaderStageFlags::ALL, 0, bytemuck::cast_slice(values));
        self
    }

    /// One draw of three vertices.
    pub unsafe fn draw(self, pipeline: vk::Pipeline) {
        self.gpu.cmd_bind_pipeline(*self, GRAPHICS, pipeline);
        self.gpu.cmd_draw(*self, 3, self.gpu.options.instances, 0, 0);
    }

    /// One draw, of a triangle whose angle and colour tell `steps`. More steps lie farther away.
    pub unsafe fn spin(self, spinner: vk::Pipeline, steps: u32) {
        let depth = (steps % 30) as f32 * 0.03 + 0.05;
        self.constants(&[&hue(steps), triangle(steps).as_flattened(), &[depth]].concat()).draw(spinner);
    }
}
