//! `VK_EXT_device_generated_commands`, which is newer than `ash`.

use super::*;
use std::ffi::c_void;
use std::ptr::{from_ref, null};

/// A structure's header and the rest of it. `offset` is its type's number within the extension.
#[repr(C)]
struct Tagged<T>(vk::BaseInStructure<'static>, T);

fn tagged<T>(offset: i32, rest: T) -> Tagged<T> {
    let s_type = vk::StructureType::from_raw(1_000_572_000 + offset);
    Tagged(vk::BaseInStructure { s_type, ..Default::default() }, rest)
}

/// Members in the order of C. Each is as wide as C's, with its padding.
#[repr(C)]
struct Members<A, B = (), C = (), D = (), E = (), F = ()>(A, B, C, D, E, F);

pub enum Token {
    /// Chooses one of the set's pipelines.
    Pipeline,
    /// Sets this many bytes of push constants, from the start.
    Constants(u32),
    Vertices,
    Draw,
    Dispatch,
}

/// A layout, with all that executing it takes.
pub struct Generator {
    stages: vk::ShaderStageFlags,
    set: u64,
    pipeline: vk::Pipeline,
    layout: u64,
    sequences: u32,
    pub stream: Buffer,
    stream_range: [u64; 2],
    preprocess_range: [u64; 2],
}

impl Gpu {
    unsafe fn make<T>(&self, name: &std::ffi::CStr, info: &Tagged<T>) -> u64 {
        let create: extern "system" fn(vk::Device, *const c_void, usize, &mut u64) -> vk::Result = self.function(name);
        let mut made = 0;
        create(self.handle(), from_ref(info).cast(), 0, &mut made).result().unwrap();
        made
    }

    /// Each token is at its offset in a sequence. With a [`Token::Pipeline`], `pipeline` is the first of a set of four.
    pub unsafe fn generator(
        &self,
        stages: vk::ShaderStageFlags,
        pipeline: vk::Pipeline,
        tokens: &[(u32, Token)],
        [sequences, stride]: [u32; 2],
    ) -> Generator {
        let set = tokens.iter().any(|(_, token)| matches!(token, Token::Pipeline)).then(|| {
            let pipelines = tagged(10, Members(pipeline, 4_u32, (), (), (), ()));
            self.make(c"vkCreateIndirectExecutionSetEXT", &tagged(3, [0, from_ref(&pipelines) as u64]))
        });
        let describe = |(_, token): &(u32, Token)| match *token {
            Token::Pipeline => (0, [0, stages.as_raw(), 0]),
            Token::Constants(bytes) => (1, [vk::ShaderStageFlags::ALL.as_raw(), 0, bytes]),
            Token::Vertices => (4, [0; 3]),
            Token::Draw => (6, [0; 3]),
            Token::Dispatch => (9, [0; 3]),
        };
        let data: Vec<(u64, [u32; 3])> = tokens.iter().map(describe).collect();
        let token = |((offset, _), (kind, data)): (&(u32, _), &(u64, [u32; 3]))| {
            tagged(7, [*kind, data.as_ptr() as u64, (*offset).into()])
        };
        let tokens: Vec<_> = tokens.iter().zip(&data).map(token).collect();
        let explicit_preprocess = u32::from(stages == vk::ShaderStageFlags::COMPUTE);
        let info = Members(explicit_preprocess, stages, stride, self.layout, tokens.len() as u32, tokens.as_ptr());
        let layout = self.make(c"vkCreateIndirectCommandsLayoutEXT", &tagged(6, info));

        let bytes = (sequences * stride) as usize;
        let (stream, address) = self.buffer_with_address(bytes, vk::BufferUsageFlags2KHR::INDIRECT_BUFFER);
        let (set, stream_range) = (set.unwrap_or(0), [address, bytes as u64]);
        let generator =
            Generator { stages, set, pipeline, layout, sequences, stream, stream_range, preprocess_range: [0; 2] };
        let ask: extern "system" fn(vk::Device, *const c_void, &mut vk::MemoryRequirements2) =
            self.function(c"vkGetGeneratedCommandsMemoryRequirementsEXT");
        let mut needs = vk::MemoryRequirements2::default();
        generator.with_chain(tagged(2, [set, layout, sequences.into()]), |info| ask(self.handle(), info, &mut needs));
        let bytes = needs.memory_requirements.size;
        let (_, address) = self.buffer_with_address(bytes as usize, vk::BufferUsageFlags2KHR::from_raw(1 << 31));
        Generator { preprocess_range: [address, bytes], ..generator }
    }
}

impl Generator {
    /// Without a set, an info must name the pipeline.
    fn with_chain<T>(&self, mut info: Tagged<T>, call: impl FnOnce(*const c_void)) {
        let pipeline = tagged(13, self.pipeline);
        info.0.p_next = if self.set == 0 { from_ref(&pipeline).cast() } else { null() };
        call(from_ref(&info).cast());
    }

    fn with_info(&self, call: impl FnOnce(*const c_void)) {
        let (objects, sequences) = ([self.set, self.layout], u64::from(self.sequences));
        self.with_chain(
            tagged(4, Members(self.stages, objects, self.stream_range, self.preprocess_range, sequences, [0_u64; 2])),
            call,
        )
    }

    pub unsafe fn put(&self, gpu: &Gpu, index: u32, pipeline: vk::Pipeline) {
        let update: extern "system" fn(vk::Device, u64, u32, *const c_void) =
            gpu.function(c"vkUpdateIndirectExecutionSetPipelineEXT");
        update(gpu.handle(), self.set, 1, from_ref(&tagged(8, Members(index, pipeline, (), (), (), ()))).cast());
    }

    /// A stream that dispatches is preprocessed first, as a step of its own.
    pub unsafe fn execute(&self, commands: Commands) {
        let preprocess: extern "system" fn(vk::CommandBuffer, *const c_void, vk::CommandBuffer) =
            commands.gpu.function(c"vkCmdPreprocessGeneratedCommandsEXT");
        let execute: extern "system" fn(vk::CommandBuffer, vk::Bool32, *const c_void) =
            commands.gpu.function(c"vkCmdExecuteGeneratedCommandsEXT");
        let is_explicit = self.stages == vk::ShaderStageFlags::COMPUTE;
        if is_explicit {
            self.with_info(|info| preprocess(*commands, info, *commands));
            commands.barrier();
        }
        self.with_info(|info| execute(*commands, is_explicit.into(), info));
    }
}
