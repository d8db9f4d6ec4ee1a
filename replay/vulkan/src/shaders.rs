//! Compiles a capture's pipelines, and asks the driver about their machine code.
//!
//! Nothing is allocated or submitted, so this works on a device that has no memory and runs nothing.

use crate::adapt::adapt;
use crate::bound::Bound;
use crate::checked_script::CheckedScript;
use crate::device::Device;
use crate::failed;
use crate::needs::SupportCheck;
use crate::objects::Objects;
use ash::vk::{self, PipelineCreateFlags, ShaderStageFlags};
use retake_format::{Call, Capture, Note, NoteKind, Value};
use retake_replay::shaders::{COMPILING, Compilation, Disassembly, Executable, Figure, Program, Stage};
use retake_replay::{Error, Progress, identity};
use retake_vulkan_schema::schedule::Work;
use retake_vulkan_schema::{Class, Fields, Script, event_kinds, field, field_mut, st};
use std::collections::{BTreeMap, HashMap};
use std::ffi::{CStr, FromBytesUntilNulError};

type Functions = ash::khr::pipeline_executable_properties::Device;

/// Pipelines, and what they are made from.
const MADE: [Class; 8] = [
    Class::SamplerYcbcrConversion,
    Class::Sampler,
    Class::DescriptorSetLayout,
    Class::PipelineLayout,
    Class::RenderPass,
    Class::ShaderModule,
    Class::PipelineCache,
    Class::Pipeline,
];
const STAGES: [(ShaderStageFlags, Stage); 14] = [
    (ShaderStageFlags::VERTEX, Stage::Vertex),
    (ShaderStageFlags::TESSELLATION_CONTROL, Stage::TessellationControl),
    (ShaderStageFlags::TESSELLATION_EVALUATION, Stage::TessellationEvaluation),
    (ShaderStageFlags::GEOMETRY, Stage::Geometry),
    (ShaderStageFlags::TASK_EXT, Stage::Task),
    (ShaderStageFlags::MESH_EXT, Stage::Mesh),
    (ShaderStageFlags::FRAGMENT, Stage::Fragment),
    (ShaderStageFlags::COMPUTE, Stage::Compute),
    (ShaderStageFlags::RAYGEN_KHR, Stage::RayGeneration),
    (ShaderStageFlags::INTERSECTION_KHR, Stage::Intersection),
    (ShaderStageFlags::ANY_HIT_KHR, Stage::AnyHit),
    (ShaderStageFlags::CLOSEST_HIT_KHR, Stage::ClosestHit),
    (ShaderStageFlags::MISS_KHR, Stage::Miss),
    (ShaderStageFlags::CALLABLE_KHR, Stage::Callable),
];

/// Each program, with its pipeline unless it is made of shader objects.
type Programs = Vec<(Option<u64>, Program)>;

/// Every shader that a draw uses, with whatever statistics the device gives. It loads a driver into this process.
pub fn compile_shaders(
    capture: &Capture,
    device: Option<&str>,
    disassembles: bool,
    progress: &Progress,
) -> Result<Compilation, Error> {
    let script = Script::read(capture)?;
    let source = CheckedScript::new(&script, Some(capture))?;
    let (device, mut programs) = (Device::new(&script, device)?, programs(&source)?);
    let mut missing = match describe_all(&device, &source, &mut programs, disassembles, progress) {
        Err(Error::Unavailable(why)) => vec![why],
        described => described.map(|()| Vec::new())?,
    };
    if programs.iter().any(|(pipeline, _)| pipeline.is_none()) {
        missing.push("Vulkan gives none for shader objects, which this frame uses".to_owned());
    }
    Ok(Compilation {
        driver: device.driver(),
        programs: programs.into_iter().map(|(_, program)| program).collect(),
        notes: missing.into_iter().map(|why| Note::new(NoteKind::Unsupported, "statistics", why)).collect(),
    })
}

fn programs(source: &CheckedScript) -> Result<Programs, Error> {
    let (script, mut events) = (source.script, 0..);
    let (mut users, mut identities) = (BTreeMap::<_, Vec<usize>>::new(), HashMap::new());
    for work in source.frames.iter().flatten() {
        let Work::Batch(commands) = work else { continue };
        let mut bound = Bound::default();
        for (position, kind) in commands.iter().zip(event_kinds(script, commands)) {
            bound.follow(&script.calls[*position]);
            let Some((_, event)) = kind.and_then(|kind| Some((kind, events.next()?))).filter(|it| it.0.is_draw())
            else {
                continue;
            };
            let mut shaders = Vec::new();
            for shader in bound.shaders(script)? {
                let code = source.bytes(shader.code)?;
                let id = *identities.entry(code.as_ptr()).or_insert_with(|| identity(code));
                shaders.extend(stages(shader.stage).into_iter().map(|stage| (stage, id)));
            }
            shaders.sort_unstable();
            shaders.dedup();
            users.entry((bound.pipeline(), shaders)).or_default().push(event);
        }
    }
    let program = |((pipeline, shaders), events)| (pipeline, Program { events, shaders, executables: Vec::new() });
    Ok(users.into_iter().map(program).collect())
}

pub fn stages(flags: ShaderStageFlags) -> Vec<Stage> {
    STAGES.into_iter().filter(|(flag, _)| flags.contains(*flag)).map(|(_, stage)| stage).collect()
}

fn describe_all(
    device: &Device,
    source: &CheckedScript,
    programs: &mut Programs,
    disassembles: bool,
    progress: &Progress,
) -> Result<(), Error> {
    if !device.offers.has(field::pipelineExecutableInfo) {
        return Err(Error::Unavailable(format!(
            "{} gives none, as it lacks VK_KHR_pipeline_executable_properties",
            device.driver().device
        )));
    }
    let (mut needs, mut creations) = (SupportCheck::new(device, source), Vec::new());
    for (position, call) in source.script.setup().iter().enumerate() {
        if call.created().is_some_and(|(class, _)| MADE.contains(&class)) {
            creations.extend(adapt(call).into_iter().inspect(|call| needs.add(call)).map(|call| (position, call)));
        }
    }
    needs.check()?;

    let (mut objects, total) = (Objects::new(device, source), creations.len());
    for (done, (position, mut call)) in creations.into_iter().enumerate() {
        progress.step(COMPILING, done, total)?;
        progress.enter_call(position);
        keep_statistics(&mut call, disassembles);
        objects.create(call)?;
    }
    let functions = Functions::new(&device.instance.api, &device.api);
    for (pipeline, program) in programs {
        let Some(pipeline) = pipeline else { continue };
        progress.step(COMPILING, 0, 0)?;
        program.executables = executables(&functions, objects.vk(Class::Pipeline, *pipeline)?, disassembles)
            .map_err(failed("reading a pipeline's statistics"))?;
    }
    Ok(())
}

/// Libraries get the flags too, since a linked pipeline may take its code from them as it is.
fn keep_statistics(call: &mut Call, disassembles: bool) {
    let mut flags = PipelineCreateFlags::CAPTURE_STATISTICS_KHR;
    if disassembles {
        flags |= PipelineCreateFlags::CAPTURE_INTERNAL_REPRESENTATIONS_KHR;
    }
    call.visit_mut(&mut |_, info| match info {
        Value::Struct(
            st::VkGraphicsPipelineCreateInfo | st::VkComputePipelineCreateInfo | st::VkRayTracingPipelineCreateInfoKHR,
            _,
        ) => {
            field_mut!(info, PipelineCreateInfo.flags).insert(flags);
        }
        Value::Struct(st::VkPipelineCreateFlags2CreateInfo, _) => {
            field_mut!(info, VkPipelineCreateFlags2CreateInfo.flags).insert(flags);
        }
        _ => {}
    });
}

fn executables(
    functions: &Functions,
    pipeline: vk::Pipeline,
    disassembles: bool,
) -> Result<Vec<Executable>, vk::Result> {
    // SAFETY: the pipeline is live, and the feature is enabled.
    let all =
        unsafe { functions.get_pipeline_executable_properties(&vk::PipelineInfoKHR::default().pipeline(pipeline)) }?;
    let describe = |(index, properties): (u32, &vk::PipelineExecutablePropertiesKHR)| {
        let which = vk::PipelineExecutableInfoKHR::default().pipeline(pipeline).executable_index(index);
        // SAFETY: the pipeline has this executable, and was made to keep its statistics.
        let statistics = unsafe { functions.get_pipeline_executable_statistics(&which) }?;
        Ok(Executable {
            name: text(properties.name_as_c_str()),
            stages: stages(properties.stages),
            subgroup_size: Some(properties.subgroup_size).filter(|size| *size > 0),
            statistics: statistics.iter().filter_map(|it| Some((text(it.name_as_c_str()), figure(it)?))).collect(),
            disassembly: if disassembles { disassembly(functions, &which)? } else { None },
        })
    };
    (0..).zip(&all).map(describe).collect()
}

fn figure(statistic: &vk::PipelineExecutableStatisticKHR) -> Option<Figure> {
    use vk::PipelineExecutableStatisticFormatKHR as Format;
    // SAFETY: the format names the member that the driver wrote.
    unsafe {
        match statistic.format {
            Format::BOOL32 => Some(Figure::Flag(statistic.value.b32 != 0)),
            Format::INT64 => Some(Figure::Signed(statistic.value.i64)),
            Format::UINT64 => Some(Figure::Unsigned(statistic.value.u64)),
            Format::FLOAT64 => Some(Figure::Real(statistic.value.f64)),
            _ => None,
        }
    }
}

/// The last form that is text: drivers list them in the order that the compiler makes them.
fn disassembly(
    functions: &Functions,
    which: &vk::PipelineExecutableInfoKHR,
) -> Result<Option<Disassembly>, vk::Result> {
    // SAFETY: the pipeline was made to keep these. With no buffers, the driver gives only their sizes.
    let mut forms = unsafe { functions.get_pipeline_executable_internal_representations(which) }?;
    let Some(last) = forms.iter().rposition(|form| form.is_text != 0 && form.data_size > 0) else { return Ok(None) };
    let (mut bytes, mut count) = (vec![0_u8; forms[last].data_size], forms.len() as u32);
    forms[last].p_data = bytes.as_mut_ptr().cast();
    let read = functions.fp().get_pipeline_executable_internal_representations_khr;
    // SAFETY: the one buffer that is given has the size that its form states.
    unsafe { read(functions.device(), which, &mut count, forms.as_mut_ptr()) }.result()?;
    Ok(Some(Disassembly { name: text(forms[last].name_as_c_str()), text: text(CStr::from_bytes_until_nul(&bytes)) }))
}

pub fn text(from_driver: Result<&CStr, FromBytesUntilNulError>) -> String {
    from_driver.unwrap_or_default().to_string_lossy().into_owned()
}
