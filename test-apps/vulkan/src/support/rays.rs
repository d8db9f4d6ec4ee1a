//! Acceleration structures, and the descriptors that name them.

use super::*;
use crate::Features;
use ash::khr;
use std::slice::from_ref;
use vk::{AccelerationStructureTypeKHR as Level, BufferUsageFlags as BufferUsage, DescriptorType as Type};

pub const BUILD: vk::BuildAccelerationStructureModeKHR = vk::BuildAccelerationStructureModeKHR::BUILD;
pub const UPDATE: vk::BuildAccelerationStructureModeKHR = vk::BuildAccelerationStructureModeKHR::UPDATE;
pub const QUERY: [&str; 2] = ["fill.vert", "query.frag"];
/// Of structures, and above any device's for scratch memory and shader binding tables.
pub const RAY_ALIGNMENT: u64 = 256;

impl Scene {
    pub(crate) const fn with_ray_queries(draws: u64, start: unsafe fn(&'static Gpu) -> DrawFrame) -> Self {
        Self {
            extensions: &[
                khr::acceleration_structure::NAME,
                khr::deferred_host_operations::NAME,
                khr::ray_query::NAME,
                khr::push_descriptor::NAME,
            ],
            features: |features| {
                features.add_structures();
                features.add(vk::PhysicalDeviceRayQueryFeaturesKHR::default().ray_query(true));
            },
            ..Self::on_newer_driver("VK_KHR_acceleration_structure", draws, start)
        }
    }
}

impl Features {
    pub fn add_structures(&mut self) {
        self.v12.buffer_device_address = vk::TRUE;
        self.add(vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default().acceleration_structure(true));
    }
}

/// What a structure is built from: the address of the items, and their number.
#[derive(Clone, Copy)]
pub enum Shape {
    Triangles(u64, u32),
    Boxes(u64, u32),
    Instances(u64, u32),
    InstancePointers(u64, u32),
}

impl Shape {
    fn level(self) -> Level {
        if matches!(self, Self::Triangles(..) | Self::Boxes(..)) { Level::BOTTOM_LEVEL } else { Level::TOP_LEVEL }
    }

    /// Calls `apply` with a build that lacks its structures and scratch, and with the number of its primitives.
    fn describe<T>(self, apply: impl FnOnce(vk::AccelerationStructureBuildGeometryInfoKHR, u32) -> T) -> T {
        use vk::{AccelerationStructureGeometryDataKHR as Data, BuildAccelerationStructureFlagsKHR as Flags};
        let (Self::Triangles(device_address, count)
        | Self::Boxes(device_address, count)
        | Self::Instances(device_address, count)
        | Self::InstancePointers(device_address, count)) = self;
        let items = vk::DeviceOrHostAddressConstKHR { device_address };
        let (kind, data) = match self {
            Self::Triangles(..) => {
                let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
                    .vertex_format(vk::Format::R32G32_SFLOAT)
                    .vertex_data(items)
                    .vertex_stride(8)
                    .max_vertex(3 * count - 1)
                    .index_type(vk::IndexType::NONE_KHR);
                (vk::GeometryTypeKHR::TRIANGLES, Data { triangles })
            }
            Self::Boxes(..) => {
                let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default().data(items).stride(24);
                (vk::GeometryTypeKHR::AABBS, Data { aabbs })
            }
            _ => {
                let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default()
                    .array_of_pointers(matches!(self, Self::InstancePointers(..)));
                (vk::GeometryTypeKHR::INSTANCES, Data { instances: instances.data(items) })
            }
        };
        let geometries = [vk::AccelerationStructureGeometryKHR::default().geometry_type(kind).geometry(data)];
        let info = vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(self.level()).geometries(&geometries);
        apply(info.flags(Flags::ALLOW_UPDATE | Flags::ALLOW_COMPACTION), count)
    }
}

#[derive(Clone, Copy)]
pub struct Structure {
    pub handle: vk::AccelerationStructureKHR,
    pub address: u64,
}

impl Structure {
    /// An instance of it at half its size, in one of the four corners of a cell, with that number's hit group.
    pub fn in_corner(self, corner: u32) -> vk::AccelerationStructureInstanceKHR {
        let [x, y] = [corner % 2, corner / 2].map(|side| side as f32 - 0.5);
        vk::AccelerationStructureInstanceKHR {
            transform: vk::TransformMatrixKHR { matrix: [0.5, 0.0, 0.0, x, 0.0, 0.5, 0.0, y, 0.0, 0.0, 1.0, 0.0] },
            instance_custom_index_and_mask: vk::Packed24_8::new(0, 0xff),
            instance_shader_binding_table_record_offset_and_flags: vk::Packed24_8::new(corner, 0),
            acceleration_structure_reference: vk::AccelerationStructureReferenceKHR { device_handle: self.address },
        }
    }
}

/// A device that has acceleration structures.
pub struct Rays {
    pub gpu: &'static Gpu,
    pub functions: khr::acceleration_structure::Device,
    scratch: u64,
}

impl Rays {
    pub unsafe fn new(gpu: &'static Gpu) -> &'static Self {
        let functions = khr::acceleration_structure::Device::new(&gpu.instance, gpu);
        let scratch = addressed(gpu, 1 << 20, BufferUsage::STORAGE_BUFFER, LOCAL).1;
        Box::leak(Box::new(Self { gpu, functions, scratch }))
    }

    /// A mapped buffer for builds and traces to read, and its address.
    pub unsafe fn input<T>(&self, items: &[T]) -> (Buffer, u64) {
        self.mapped(items, ANY_USE | BufferUsage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR)
    }

    pub unsafe fn mapped<T>(&self, items: &[T], usage: BufferUsage) -> (Buffer, u64) {
        let (buffer, address) = addressed(self.gpu, size_of_val(items) as u64, usage, HOST);
        let mapped = self.gpu.map(buffer.memory, 0);
        mapped.copy_from(items.as_ptr().cast(), size_of_val(items));
        (Buffer { mapped, ..buffer }, address)
    }

    pub unsafe fn triangle(&self, steps: u32) -> Shape {
        Shape::Triangles(self.input(&triangle(steps)).1, 1)
    }

    pub unsafe fn square(&self) -> Shape {
        Shape::Boxes(self.input(&[-0.8_f32, -0.8, -0.6, 0.8, 0.8, 0.0]).1, 1)
    }

    /// One in each corner.
    pub unsafe fn instances(&self, bottoms: &[Structure]) -> Shape {
        let instances: Vec<_> = (0..).zip(bottoms).map(|(corner, bottom)| bottom.in_corner(corner)).collect();
        Shape::Instances(self.input(&instances).1, instances.len() as u32)
    }

    pub unsafe fn size(&self, shape: Shape) -> u64 {
        let (mut sizes, on_device) = (Default::default(), vk::AccelerationStructureBuildTypeKHR::DEVICE);
        shape.describe(|info, count| {
            self.functions.get_acceleration_structure_build_sizes(on_device, &info, &[count], &mut sizes)
        });
        sizes.acceleration_structure_size
    }

    pub unsafe fn storage(&self, size: u64) -> vk::Buffer {
        addressed(self.gpu, size, BufferUsage::ACCELERATION_STRUCTURE_STORAGE_KHR, LOCAL).0.handle
    }

    pub unsafe fn structure_in(&self, buffer: vk::Buffer, place: std::ops::Range<u64>, level: Level) -> Structure {
        let info = vk::AccelerationStructureCreateInfoKHR::default().buffer(buffer).ty(level);
        let info = info.offset(place.start).size(place.end - place.start);
        let handle = self.functions.create_acceleration_structure(&info, None).unwrap();
        let info = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(handle);
        Structure { handle, address: self.functions.get_acceleration_structure_device_address(&info) }
    }

    /// One with a buffer of its own, not yet built.
    pub unsafe fn structure_for(&self, shape: Shape) -> Structure {
        let size = self.size(shape);
        self.structure_in(self.storage(size), 0..size, shape.level())
    }

    pub unsafe fn built(&self, shape: Shape) -> Structure {
        let structure = self.structure_for(shape);
        self.gpu.now(|commands| self.build(commands, BUILD, structure, shape));
        structure
    }

    /// Later commands wait for it. An update is made in place.
    pub unsafe fn build(
        &self,
        commands: Commands,
        mode: vk::BuildAccelerationStructureModeKHR,
        target: Structure,
        shape: Shape,
    ) {
        shape.describe(|info, count| {
            let source = if mode == UPDATE { target.handle } else { vk::AccelerationStructureKHR::null() };
            let info = info.mode(mode).src_acceleration_structure(source).dst_acceleration_structure(target.handle);
            let info = info.scratch_data(vk::DeviceOrHostAddressKHR { device_address: self.scratch });
            let range = vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count);
            self.functions.cmd_build_acceleration_structures(*commands, &[info], &[&[range]]);
        });
        commands.barrier();
    }

    /// Later commands wait for it.
    pub unsafe fn copy(&self, commands: Commands, mode: vk::CopyAccelerationStructureModeKHR, ends: [Structure; 2]) {
        let info = vk::CopyAccelerationStructureInfoKHR::default().src(ends[0].handle).dst(ends[1].handle);
        self.functions.cmd_copy_acceleration_structure(*commands, &info.mode(mode));
        commands.barrier();
    }

    /// A structure, a storage image and a storage buffer, at bindings 0 to 2.
    pub unsafe fn set_layout(&self, flags: vk::DescriptorSetLayoutCreateFlags) -> vk::DescriptorSetLayout {
        let bindings: Vec<_> = (0..).zip(KINDS).map(|(index, kind)| binding(index, kind, 1)).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().flags(flags).bindings(&bindings);
        self.gpu.create_descriptor_set_layout(&info, None).unwrap()
    }

    /// A set of that layout, with only its structure written.
    pub unsafe fn set(&self, layout: vk::DescriptorSetLayout, top: Structure) -> vk::DescriptorSet {
        let sizes = KINDS.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 });
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let set = self.gpu.set_from(self.gpu.create_descriptor_pool(&info, None).unwrap(), layout);
        describe_structure(top, |write| self.gpu.update_descriptor_sets(&[write.dst_set(set)], &[]));
        set
    }

    /// Writes the set's storage image or storage buffer.
    pub unsafe fn update(&self, set: vk::DescriptorSet, bound: Bound) {
        let binding = if matches!(bound, Bound::StorageImage(_)) { 1 } else { 2 };
        self.gpu
            .describe(bound, |write| self.gpu.update_descriptor_sets(&[write.dst_set(set).dst_binding(binding)], &[]));
    }

    pub unsafe fn compute_pipeline(&self, shader: &str, layout: vk::PipelineLayout) -> vk::Pipeline {
        let stage = self.gpu.stage(shader, vk::ShaderStageFlags::COMPUTE);
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        self.gpu.create_compute_pipelines(vk::PipelineCache::null(), &[info], None).unwrap()[0]
    }
}

unsafe fn addressed(gpu: &Gpu, size: u64, usage: BufferUsage, kind: vk::MemoryPropertyFlags) -> (Buffer, u64) {
    let (handle, needs) = gpu.unbound_buffer(size as usize, usage | BufferUsage::SHADER_DEVICE_ADDRESS);
    let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
    let memory = gpu.allocate_memory(&gpu.allocation_info(needs, kind).push_next(&mut flags), None).unwrap();
    gpu.bind_buffer_memory(handle, memory, 0).unwrap();
    let address = gpu.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(handle));
    (Buffer { handle, memory, mapped: std::ptr::null_mut() }, address)
}

const LOCAL: vk::MemoryPropertyFlags = vk::MemoryPropertyFlags::DEVICE_LOCAL;
const KINDS: [Type; 3] = [Type::ACCELERATION_STRUCTURE_KHR, Type::STORAGE_IMAGE, Type::STORAGE_BUFFER];

/// Calls `apply` with the write that binds a structure, which names no set yet.
pub fn describe_structure(top: Structure, apply: impl FnOnce(vk::WriteDescriptorSet)) {
    let mut link =
        vk::WriteDescriptorSetAccelerationStructureKHR::default().acceleration_structures(from_ref(&top.handle));
    apply(vk::WriteDescriptorSet::default().descriptor_type(KINDS[0]).descriptor_count(1).push_next(&mut link));
}
