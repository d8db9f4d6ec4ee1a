//! The workloads that find a device's peak rates. Each is one batch of a script, whose work is repeated to scale it.

use crate::checked_script::CheckedScript;
use crate::device::Device;
use crate::plan::Op;
use crate::player::{Player, Presenting};
use crate::script_builder::{self, SIDE, ScriptBuilder};
use crate::timers::{Method, Stopwatch};
use ash::vk::{self, DescriptorType, ShaderStageFlags as ShaderStage};
use retake_format::Call;
use retake_replay::peaks::{Peaks, Sample, Workload, cached_or_measured};
use retake_replay::{Error, MeasureRequest, Progress};
use retake_spirv::{Inputs, Module};
use retake_vulkan_schema::make;

const PIXELS: f64 = (SIDE * SIDE) as f64;
const VERTICES: u32 = 48 << 10;
const TEXTURE_SIDE: u32 = 256;
const FETCHES: f64 = 8.0;
const GROUPS: u32 = 1024;
const GROUP_SIZE: f64 = 64.0;
const COPY_BYTES: u64 = 32 << 20;
const DRAWS: usize = 64;

macro_rules! shader {
    ($name:literal) => {
        &include_bytes!(concat!("../shaders/", $name, ".spv"))[..]
    };
}

pub fn peaks(device: &Device, request: &MeasureRequest, progress: &Progress) -> Result<Peaks, Error> {
    let mut builder = ScriptBuilder::new();
    let parts = Parts::new(&mut builder);
    let units = Workload::ALL.map(|workload| {
        let (commands, units) = parts.workload(&mut builder, workload);
        builder.submit(commands);
        units
    });
    let (script, quiet) = (builder.finish()?, Progress::default());
    let (source, mut player) = (CheckedScript::new(&script, None)?, None);
    cached_or_measured("vulkan", &device.driver(), request, progress, |workload, scale| {
        let player = match &mut player {
            Some(player) => player,
            None => {
                let player = player.insert(Player::new(device, &source, &quiet)?);
                player.play(&player.plan(), &mut Presenting)?;
                player
            }
        };
        let (plan, mut stopwatch) = (player.plan(), Stopwatch::new(&mut player.objects, 1)?);
        let position = Workload::ALL.iter().position(|each| *each == workload).unwrap_or(0);
        let Some(Op::Batch(batch)) = plan.frames[0].iter().filter(|op| matches!(op, Op::Batch(_))).nth(position) else {
            return Ok(None);
        };
        player.record(|stage| {
            stopwatch.queries.prepare(stage);
            let steps = batch
                .iter()
                .flatten()
                .flat_map(|step| std::iter::repeat_n(step, if step.event.is_some() { scale as usize } else { 1 }));
            stopwatch.time(stage, Method::Isolated, 0, |stage| steps.for_each(|step| stage.step(step)));
            Ok(())
        })?;
        Ok(stopwatch
            .laps(&player.objects)?
            .pop()
            .map(|(_, gpu_ns)| Sample { units: units[position] * f64::from(scale), gpu_ns }))
    })
}

/// What the workloads share.
struct Parts {
    layout: u64,
    set: u64,
    buffers: [u64; 2],
}

impl Parts {
    fn new(builder: &mut ScriptBuilder) -> Self {
        let (image, layout) = (
            builder.add(script_builder::image(TEXTURE_SIDE, vk::ImageUsageFlags::SAMPLED)),
            vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        );
        let texels: Vec<_> =
            (0..4 * TEXTURE_SIDE * TEXTURE_SIDE).map(|index| (index.wrapping_mul(2_654_435_761) >> 24) as u8).collect();
        builder.setup.push(make!(retakeImageLayouts(image: image, pLayouts: [layout])));
        builder
            .setup
            .push(make!(retakeImageContents(image: image, aspect: vk::ImageAspectFlags::COLOR, pData: &texels[..])));
        let view = builder.add(script_builder::view(image));
        let sampler = make!(VkSamplerCreateInfo { magFilter: vk::Filter::LINEAR, minFilter: vk::Filter::LINEAR });
        let sampler = builder.add(make!(vkCreateSampler(pCreateInfo: sampler)));
        let buffer = make!(VkBufferCreateInfo { size: COPY_BYTES, usage: vk::BufferUsageFlags::STORAGE_BUFFER });
        let buffers = [(); 2].map(|()| builder.add(make!(vkCreateBuffer(pCreateInfo: &buffer))));

        let (sampled, stored) = (DescriptorType::COMBINED_IMAGE_SAMPLER, DescriptorType::STORAGE_BUFFER);
        let bindings =
            [(0, sampled, ShaderStage::FRAGMENT), (1, stored, ShaderStage::COMPUTE)].map(|(number, kind, stage)| {
                make!(VkDescriptorSetLayoutBinding {
                    binding: number,
                    descriptorType: kind,
                    descriptorCount: 1,
                    stageFlags: stage
                })
            });
        let set_layout = builder.add(make!(vkCreateDescriptorSetLayout(pCreateInfo: make!(VkDescriptorSetLayoutCreateInfo { pBindings: bindings }))));
        let set = builder.add(make!(vkAllocateDescriptorSets(pAllocateInfo: make!(VkDescriptorSetAllocateInfo { pSetLayouts: [set_layout] }))));
        let texture = make!(VkDescriptorImageInfo { sampler: sampler, imageView: view, imageLayout: layout });
        let storage = make!(VkDescriptorBufferInfo { buffer: buffers[0], range: COPY_BYTES });
        builder.setup.push(make!(vkUpdateDescriptorSets(pDescriptorWrites: [
            make!(VkWriteDescriptorSet { dstSet: set, descriptorType: sampled, pImageInfo: [texture] }),
            make!(VkWriteDescriptorSet { dstSet: set, dstBinding: 1, descriptorType: stored, pBufferInfo: [storage] }),
        ])));
        let layout = builder.add(
            make!(vkCreatePipelineLayout(pCreateInfo: make!(VkPipelineLayoutCreateInfo { pSetLayouts: [set_layout] }))),
        );
        Self { layout, set, buffers }
    }

    /// Its commands, and the units of work that they do.
    fn workload(&self, builder: &mut ScriptBuilder, workload: Workload) -> (Vec<Call>, f64) {
        let arithmetic = |code| {
            Module::parse(code)
                .and_then(|module| module.cost("main", &Inputs::default()))
                .map_or(0.0, |cost| cost.arithmetic)
        };
        let (cover, tiny, flat) = (shader!("cover.vert"), shader!("tiny.vert"), shader!("flat.frag"));
        let (heavy_vertex, heavy_fragment, heavy_compute) =
            (shader!("arithmetic.vert"), shader!("arithmetic.frag"), shader!("arithmetic.comp"));
        let (vertex, fragment, vertices, draws, units) = match workload {
            Workload::Vertices => (shader!("outside.vert"), flat, VERTICES, 1, VERTICES.into()),
            Workload::VertexArithmetic => {
                (heavy_vertex, flat, VERTICES, 1, f64::from(VERTICES) * arithmetic(heavy_vertex))
            }
            Workload::Triangles => (tiny, flat, VERTICES, 1, (VERTICES / 3).into()),
            Workload::Pixels | Workload::BlendedPixels => (cover, flat, 3, 1, PIXELS),
            Workload::FragmentArithmetic => (cover, heavy_fragment, 3, 1, PIXELS * arithmetic(heavy_fragment)),
            Workload::Fetches => (cover, shader!("fetches.frag"), 3, 1, PIXELS * FETCHES),
            Workload::Draws => (tiny, flat, 3, DRAWS, DRAWS as f64),
            Workload::ComputeArithmetic => {
                let info = make!(VkComputePipelineCreateInfo {
                    stage: builder.stage(ShaderStage::COMPUTE, heavy_compute),
                    layout: self.layout
                });
                let binds = self.bind(
                    vk::PipelineBindPoint::COMPUTE,
                    builder.add(make!(vkCreateComputePipelines(pCreateInfos: [info]))),
                );
                let dispatch = make!(vkCmdDispatch(groupCountX: GROUPS, groupCountY: 1, groupCountZ: 1));
                return (
                    binds.into_iter().chain([dispatch]).collect(),
                    f64::from(GROUPS) * GROUP_SIZE * arithmetic(heavy_compute),
                );
            }
            Workload::Bytes => {
                let [from, to] = self.buffers;
                // Memory that was never written may all be one page of zeros.
                builder.setup.push(make!(retakeBufferContents(buffer: from, pData: &vec![1; COPY_BYTES as usize][..])));
                let copy = make!(vkCmdCopyBuffer(srcBuffer: from, dstBuffer: to, pRegions: [make!(VkBufferCopy { size: COPY_BYTES })]));
                return (vec![copy], 2.0 * COPY_BYTES as f64);
            }
        };
        let pipeline = builder.pipeline(self.layout, vertex, fragment, workload == Workload::BlendedPixels);
        let draws = vec![make!(vkCmdDraw(vertexCount: vertices, instanceCount: 1)); draws];
        (builder.in_pass(self.bind(vk::PipelineBindPoint::GRAPHICS, pipeline).into_iter().chain(draws)), units)
    }

    fn bind(&self, point: vk::PipelineBindPoint, pipeline: u64) -> [Call; 2] {
        [
            make!(vkCmdBindPipeline(pipelineBindPoint: point, pipeline: pipeline)),
            make!(vkCmdBindDescriptorSets(pipelineBindPoint: point, layout: self.layout, pDescriptorSets: [self.set])),
        ]
    }
}
