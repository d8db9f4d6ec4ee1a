//! Runs the probes that find the device's peaks.

use crate::objects::{Attachments, Objects};
use crate::plan::Step;
use crate::player::Player;
use crate::script_builder::{self, PipelineState};
use crate::textures::Source;
use crate::timers::{Method, Stopwatch};
use crate::{own_objects, placement, resources};
use ash::vk::{
    self, DescriptorType, ImageAspectFlags as Aspect, ImageLayout as Layout, ImageUsageFlags as Usage,
    PipelineBindPoint, ShaderStageFlags,
};
use retake_format::{Call, Value};
use retake_replay::listing::Stage;
use retake_replay::peaks::Effort;
use retake_replay::probes::{Command, Probe, Program, STORAGE_BYTES, Setup, TARGET_SIDE, TEXTURE_SIDE, Target};
use retake_replay::{Error, Progress};
use retake_vulkan_schema::{Class, format, make, set};

const TABLE_BYTES: u64 = 512;
/// In the order of their bindings.
const DESCRIPTORS: [DescriptorType; 4] = [
    DescriptorType::UNIFORM_BUFFER,
    DescriptorType::COMBINED_IMAGE_SAMPLER,
    DescriptorType::STORAGE_BUFFER,
    DescriptorType::STORAGE_IMAGE,
];

/// `game` has made a pass.
pub fn time(game: &mut Player, sources: &[Source], probe: &Probe, effort: Effort) -> Result<Option<f64>, Error> {
    let (setup, objects) = (probe.setup(), &game.objects);
    if let Probe::Copy(bytes) = *probe {
        // A copy that spilled into system memory would give the peak of the bus.
        let types = objects.device.memory.memory_types_as_slice();
        let local = placement::memory_types(vk::MemoryPropertyFlags::DEVICE_LOCAL, !0, types).first().copied();
        let with_copy = objects.allocations().chain(local.map(|kind| (kind, 2 * u64::from(bytes))));
        if placement::beyond_video_memory(with_copy, &objects.device.memory) > 0 {
            return Ok(None);
        }
    }
    let Some(source) = setup.source.map(|number| sources[number]) else {
        // Objects last as long as their player, and these may be large.
        return run(&mut Player::without_frames(&game.objects, game.progress), probe, &setup, None, effort);
    };
    let Some([there, back]) = game.record(|recorder| Ok(source.transitions(recorder)))?.1 else { return Ok(None) };
    record(game, there)?;
    let least_ns = run(game, probe, &setup, Some(source), effort)?;
    record(game, back).map(|()| least_ns)
}

fn record(player: &mut Player, calls: Vec<Call>) -> Result<(), Error> {
    let all = |recorder: &mut crate::player::CommandRecorder| {
        calls.into_iter().try_for_each(|call| recorder.call(call, Progress::OWN_CALL).map(|()| recorder.job.barrier()))
    };
    player.record(all).map(drop)
}

fn run(
    player: &mut Player,
    probe: &Probe,
    setup: &Setup,
    source: Option<Source>,
    effort: Effort,
) -> Result<Option<f64>, Error> {
    let prepared = match *probe {
        Probe::Copy(bytes) => Bench::for_copy(&mut player.objects, bytes),
        _ => Bench::for_shaders(&mut player.objects, setup, source),
    };
    // The device may lack the memory, or the format.
    let Ok(bench) = prepared.inspect_err(|error| tracing::debug!(?probe, %error, "cannot set a probe up")) else {
        return Ok(None);
    };
    record(player, bench.filling)?;
    effort.least_ns(|scale| {
        let (command, times) = probe.commands(scale);
        let work = match command {
            Command::Draw { vertices, instances } => make!(vkCmdDraw(vertexCount: vertices, instanceCount: instances)),
            Command::Dispatch { groups: [x, y] } => {
                make!(vkCmdDispatch(groupCountX: x, groupCountY: y, groupCountZ: 1))
            }
            Command::Copy { bytes } => {
                let ([from, to], region) = (bench.buffers, make!(VkBufferCopy { size: u64::from(bytes) }));
                make!(vkCmdCopyBuffer(srcBuffer: from, dstBuffer: to, pRegions: [region]))
            }
        };
        let calls = bench
            .before
            .iter()
            .map(|call| (call, 1))
            .chain([(&work, times)])
            .chain(bench.after.iter().map(|call| (call, 1)));
        let step = |(call, times): (&Call, u32)| {
            Ok((Step::new(&player.objects, call.clone(), Progress::OWN_CALL, None)?, times))
        };
        let steps = calls.map(step).collect::<Result<Vec<_>, Error>>()?;
        let mut stopwatch = Stopwatch::new(&mut player.objects, 1)?;
        player.record(|recorder| {
            stopwatch.queries.prepare(recorder);
            stopwatch.time(recorder, Method::Isolated, 0, |recorder| {
                steps.iter().for_each(|(step, times)| (0..*times).for_each(|_| recorder.step(step)));
            });
            Ok(())
        })?;
        Ok(stopwatch.laps(&player.objects)?.pop().and_then(|(_, ns)| ns))
    })
}

/// The commands around a probe's work.
#[derive(Default)]
struct Bench {
    /// They run once, and are not timed.
    filling: Vec<Call>,
    before: Vec<Call>,
    after: Vec<Call>,
    /// A copy's source and destination.
    buffers: [u64; 2],
}

impl Bench {
    fn for_copy(objects: &mut Objects, bytes: u32) -> Result<Self, Error> {
        let mut buffer = |name| own_objects::buffer(objects, name, bytes.into());
        let buffers = [buffer("source")?, buffer("destination")?];
        // Memory that was never written may all be one page of zeros.
        let fill = make!(vkCmdFillBuffer(dstBuffer: buffers[0], size: u64::from(bytes), data: 0x3a5c_7e91_u32));
        Ok(Self { filling: vec![fill], buffers, ..Self::default() })
    }

    fn for_shaders(objects: &mut Objects, setup: &Setup, source: Option<Source>) -> Result<Self, Error> {
        let table = own_objects::buffer(objects, "table", TABLE_BYTES)?;
        let storage = own_objects::buffer(objects, "storage", STORAGE_BYTES.into())?;
        let usage = Usage::SAMPLED | Usage::STORAGE | Usage::TRANSFER_DST;
        let (texture, view) = image(objects, "texture", script_builder::FORMAT, TEXTURE_SIDE, 1, usage)?;
        let linear = make!(VkSamplerCreateInfo { magFilter: vk::Filter::LINEAR, minFilter: vk::Filter::LINEAR });
        let sampler = own_objects::once(objects, "bilinear sampler", make!(vkCreateSampler(pCreateInfo: linear)))?;
        let own = Source { view, sampler, layout: Layout::GENERAL };
        let described = |it: Source| {
            make!(VkDescriptorImageInfo { sampler: it.sampler, imageView: it.view, imageLayout: it.layout })
        };
        let whole = |buffer: u64| make!(VkDescriptorBufferInfo { buffer: buffer, range: vk::WHOLE_SIZE });
        let infos = [whole(table), described(source.unwrap_or(own)), whole(storage), described(own)];
        let (set_layout, set) = own_objects::descriptor_set(objects, "probes", DESCRIPTORS.into_iter().zip(infos))?;
        let layout =
            make!(vkCreatePipelineLayout(pCreateInfo: make!(VkPipelineLayoutCreateInfo { pSetLayouts: [set_layout] })));
        let layout = own_objects::once(objects, "layout of probes", layout)?;

        let range = make!(VkImageSubresourceRange { aspectMask: Aspect::COLOR, levelCount: 1, layerCount: 1 });
        let copy = make!(VkBufferImageCopy {
            imageSubresource: make!(VkImageSubresourceLayers { aspectMask: Aspect::COLOR, layerCount: 1 }),
            imageExtent: make!(VkExtent3D { width: TEXTURE_SIDE, height: TEXTURE_SIDE, depth: 1 }),
        });
        let filling = vec![
            make!(vkCmdUpdateBuffer(dstBuffer: table, pData: &setup.table[..])),
            make!(vkCmdFillBuffer(dstBuffer: storage, size: u64::from(STORAGE_BYTES))),
            own_objects::transitions([(texture, range, Layout::UNDEFINED, Layout::GENERAL)]),
            make!(vkCmdCopyBufferToImage(srcBuffer: storage, dstImage: texture, dstImageLayout: Layout::GENERAL, pRegions: [copy])),
        ];

        let draws = setup.program.shaders.len() > 1;
        let (pass, begin) = draws.then(|| render_pass(objects, &setup.target)).transpose()?.unzip();
        let pipeline = objects.cached(format!("pipeline for {:?}", setup.program), |objects| {
            pipeline(objects, &setup.program, layout, pass, &setup.target)
        })?;
        let point = if draws { PipelineBindPoint::GRAPHICS } else { PipelineBindPoint::COMPUTE };
        let binds = [
            make!(vkCmdBindPipeline(pipelineBindPoint: point, pipeline: pipeline)),
            make!(vkCmdBindDescriptorSets(pipelineBindPoint: point, layout: layout, pDescriptorSets: [set])),
        ];
        let after = Vec::from_iter(draws.then(|| make!(vkCmdEndRenderPass())));
        Ok(Self { filling, before: binds.into_iter().chain(begin).collect(), after, ..Self::default() })
    }
}

/// With its view.
fn image(
    objects: &mut Objects,
    name: &str,
    kind: vk::Format,
    side: u32,
    samples: u32,
    usage: Usage,
) -> Result<(u64, u64), Error> {
    let image = objects.cached(format!("probes' {name}"), |objects| {
        let mut call = script_builder::image(side, usage);
        set!(&mut call, VkImageCreateInfo { format: kind, samples: samples });
        let image = objects.create_own(call)?;
        resources::give_memory(objects, &[(Class::Image, image)]).map(|()| image)
    })?;
    let aspect = format(kind.as_raw() as u32).map_or(Aspect::COLOR, |format| format.whole());
    let mut view = script_builder::view(image);
    let range = make!(VkImageSubresourceRange { aspectMask: aspect, levelCount: 1, layerCount: 1 });
    set!(&mut view, VkImageViewCreateInfo { format: kind, subresourceRange: range });
    Ok((image, own_objects::once(objects, &format!("view of probes' {name}"), view)?))
}

/// With the command that begins it. What the target held is not loaded.
fn render_pass(objects: &mut Objects, target: &Target) -> Result<(u64, Call), Error> {
    let colours = target.colours.iter().map(|it| (*it, Usage::COLOR_ATTACHMENT, Layout::COLOR_ATTACHMENT_OPTIMAL));
    let depth = target.depth.map(|it| (it, Usage::DEPTH_STENCIL_ATTACHMENT, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL));
    let (mut views, mut attachments, mut references) = (Vec::new(), Vec::new(), Vec::new());
    for (position, (kind, usage, layout)) in (0_u32..).zip(colours.chain(depth)) {
        let kind = if kind == 0 { script_builder::FORMAT } else { vk::Format::from_raw(kind as i32) };
        views.push(image(objects, &format!("target {position}"), kind, TARGET_SIDE, target.samples, usage)?.1);
        references.push(make!(VkAttachmentReference { attachment: position, layout: layout }));
        attachments.push(make!(VkAttachmentDescription {
            format: kind,
            samples: target.samples,
            loadOp: vk::AttachmentLoadOp::DONT_CARE,
            stencilLoadOp: vk::AttachmentLoadOp::DONT_CARE,
            finalLayout: layout
        }));
    }
    let depth = references.pop_if(|_| target.depth.is_some()).unwrap_or(Value::Null);
    let subpass = make!(VkSubpassDescription { pColorAttachments: references, pDepthStencilAttachment: depth });
    let info = make!(VkRenderPassCreateInfo { pAttachments: attachments, pSubpasses: [subpass] });
    let pass = own_objects::once(objects, "pass of probes", make!(vkCreateRenderPass(pCreateInfo: info)))?;
    let framebuffer = objects.framebuffer(pass, Attachments { views, size: [TARGET_SIDE, TARGET_SIDE, 1] })?;
    let area = script_builder::square(TARGET_SIDE);
    let begin = make!(VkRenderPassBeginInfo { renderPass: pass, framebuffer: framebuffer, renderArea: area });
    Ok((pass, make!(vkCmdBeginRenderPass(pRenderPassBegin: begin))))
}

fn pipeline(
    objects: &mut Objects,
    program: &Program,
    layout: u64,
    pass: Option<u64>,
    target: &Target,
) -> Result<u64, Error> {
    let entries = [0_u32, 1, 2].map(|id| make!(VkSpecializationMapEntry { constantID: id, offset: 4 * id, size: 4 }));
    let data = program.constants.map(u32::to_le_bytes);
    let constants = make!(VkSpecializationInfo { pMapEntries: entries, pData: data.as_flattened() });
    let mut stages = Vec::new();
    for shader in &program.shaders {
        let stage = match shader.stage() {
            Stage::Fragment => ShaderStageFlags::FRAGMENT,
            Stage::Compute => ShaderStageFlags::COMPUTE,
            _ => ShaderStageFlags::VERTEX,
        };
        let module = own_objects::shader_module(objects, shader.spirv())?;
        stages.push(make!(VkPipelineShaderStageCreateInfo {
            stage: stage,
            module: module,
            pName: "main",
            pSpecializationInfo: &constants
        }));
    }
    objects.create_own(match pass {
        Some(pass) => script_builder::pipeline(stages, &PipelineState { layout, pass, side: TARGET_SIDE, target }),
        None => make!(vkCreateComputePipelines(pCreateInfos: [make!(VkComputePipelineCreateInfo { stage: stages.remove(0), layout: layout })])),
    })
}
