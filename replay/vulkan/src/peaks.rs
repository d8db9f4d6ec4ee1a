//! The workloads that find a device's peak rates. Each is one batch of a script, whose work is repeated to scale it.

use crate::checked_script::CheckedScript;
use crate::device::Device;
use crate::plan::Op;
use crate::player::{Player, Presenting};
use crate::script_builder::{self, ScriptBuilder};
use crate::timers::{Method, Stopwatch};
use ash::vk::{self, DescriptorType, ShaderStageFlags as ShaderStage};
use retake_format::Call;
use retake_replay::peaks::{self, Peaks, Recipe, Sample, TEXTURE_SIDE, Workload};
use retake_replay::player::MeasurePeaks;
use retake_replay::{Error, Progress};
use retake_spirv::{Inputs, Module};
use retake_vulkan_schema::make;

const COPY_BYTES: u64 = peaks::COPY_BYTES as u64;

macro_rules! shader {
    ($name:literal) => {
        &include_bytes!(concat!("../shaders/", $name, ".spv"))[..]
    };
}

pub fn with_workloads(device: &Device, measure: &mut MeasurePeaks) -> Result<Peaks, Error> {
    let mut builder = ScriptBuilder::new();
    let parts = Parts::new(&mut builder);
    let units = Workload::ALL.map(|workload| {
        let (commands, units) = parts.workload(&mut builder, workload);
        builder.submit(commands);
        units
    });
    let (script, quiet) = (builder.finish()?, Progress::default());
    let (source, mut player) = (CheckedScript::new(&script, None)?, None);
    measure(&mut |workload, scale| {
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
        player.record(|recorder| {
            stopwatch.queries.prepare(recorder);
            let steps = batch
                .iter()
                .flatten()
                .flat_map(|step| std::iter::repeat_n(step, if step.event.is_some() { scale as usize } else { 1 }));
            stopwatch.time(recorder, Method::Isolated, 0, |recorder| steps.for_each(|step| recorder.step(step)));
            Ok(())
        })?;
        let gpu_ns = stopwatch.laps(&player.objects)?.pop().and_then(|(_, ns)| ns);
        Ok(gpu_ns.zip(units[position]).map(|(gpu_ns, units)| Sample { units: units * f64::from(scale), gpu_ns }))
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

    /// The commands of its recipe, and the units of work that they do. Its shaders are the recipe's, compiled.
    fn workload(&self, builder: &mut ScriptBuilder, workload: Workload) -> (Vec<Call>, Option<f64>) {
        let units = |code: &[u8]| {
            let cost = Module::parse(code)?.cost("main", &Inputs::default())?;
            Some(workload.units_with(cost.arithmetic))
        };
        match workload.recipe() {
            Recipe::Draw { vertices, draws, .. } => {
                let (vertex, fragment) = match workload {
                    Workload::Vertices => (shader!("outside.vert"), shader!("flat.frag")),
                    Workload::VertexArithmetic => (shader!("arithmetic.vert"), shader!("flat.frag")),
                    Workload::Triangles | Workload::Draws => (shader!("tiny.vert"), shader!("flat.frag")),
                    Workload::FragmentArithmetic => (shader!("cover.vert"), shader!("arithmetic.frag")),
                    Workload::Fetches => (shader!("cover.vert"), shader!("fetches.frag")),
                    _ => (shader!("cover.vert"), shader!("flat.frag")),
                };
                let pipeline = builder.pipeline(self.layout, vertex, fragment, workload == Workload::BlendedPixels);
                let draws = vec![make!(vkCmdDraw(vertexCount: vertices, instanceCount: 1)); draws as usize];
                let commands = self.bind(vk::PipelineBindPoint::GRAPHICS, pipeline).into_iter().chain(draws);
                let costed = if workload == Workload::VertexArithmetic { vertex } else { fragment };
                (builder.in_pass(commands), units(costed))
            }
            Recipe::Dispatch { groups, .. } => {
                let code = shader!("arithmetic.comp");
                let stage = builder.stage(ShaderStage::COMPUTE, code);
                let info = make!(VkComputePipelineCreateInfo { stage: stage, layout: self.layout });
                let pipeline = builder.add(make!(vkCreateComputePipelines(pCreateInfos: [info])));
                let dispatch = make!(vkCmdDispatch(groupCountX: groups, groupCountY: 1, groupCountZ: 1));
                (
                    self.bind(vk::PipelineBindPoint::COMPUTE, pipeline).into_iter().chain([dispatch]).collect(),
                    units(code),
                )
            }
            Recipe::Copy => {
                let [from, to] = self.buffers;
                // Memory that was never written may all be one page of zeros.
                builder.setup.push(make!(retakeBufferContents(buffer: from, pData: &vec![1; COPY_BYTES as usize][..])));
                let region = make!(VkBufferCopy { size: COPY_BYTES });
                (
                    vec![make!(vkCmdCopyBuffer(srcBuffer: from, dstBuffer: to, pRegions: [region]))],
                    Some(workload.units()),
                )
            }
        }
    }

    fn bind(&self, point: vk::PipelineBindPoint, pipeline: u64) -> [Call; 2] {
        [
            make!(vkCmdBindPipeline(pipelineBindPoint: point, pipeline: pipeline)),
            make!(vkCmdBindDescriptorSets(pipelineBindPoint: point, layout: self.layout, pDescriptorSets: [self.set])),
        ]
    }
}
