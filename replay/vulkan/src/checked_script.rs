//! What is replayed: a script, its data, and the order of its work. It needs no device.

use crate::address_ranges::AddressRanges;
use crate::bounds::SparseLayouts;
use crate::descriptor_memory::Catalogue;
use retake_format::{Capture, Loan, Outline, Value};
use retake_replay::Error;
use retake_vulkan_schema::schedule::{ScheduledBatch, Work, schedule_with_batches};
use retake_vulkan_schema::spirv::Requirements;
use retake_vulkan_schema::view::VkShaderCreateInfoEXT;
use retake_vulkan_schema::{COMMANDS, Fields, Script, View, field, outline_of};

pub struct CheckedScript<'a> {
    pub script: &'a Script,
    /// `None` for a script of the replayer's own, which has no blobs.
    pub capture: Option<&'a Capture>,
    pub frames: Vec<Vec<Work>>,
    pub batches: Vec<ScheduledBatch>,
    pub sparse: SparseLayouts,
    pub outline: Outline,
    /// What each shader asks for.
    pub shaders: Vec<Requirements>,
    pub ranges: AddressRanges,
    pub descriptors: Catalogue<'a>,
}

impl<'a> CheckedScript<'a> {
    /// Refuses a script whose calls reach outside their objects.
    pub fn new(script: &'a Script, capture: Option<&'a Capture>) -> Result<Self, Error> {
        let ((frames, batches), sparse) = (schedule_with_batches(script)?, SparseLayouts::default());
        let mut source = Self {
            script,
            capture,
            outline: outline_of(script, &frames),
            frames,
            batches,
            sparse,
            shaders: Vec::new(),
            ranges: AddressRanges::of(script),
            descriptors: Catalogue::of(script),
        };
        for (position, call) in script.calls.iter().enumerate() {
            crate::bounds::check(script, call).map_err(|problem| source.invalid(position, problem))?;
            crate::bounds::rays::addresses(&source.ranges, call)
                .map_err(|problem| source.invalid(position, problem))?;
            source.sparse.follow(script, call).map_err(|problem| source.invalid(position, problem))?;
        }
        crate::bounds::descriptor_memory::check(&source)?;
        for (position, call) in script.setup().iter().enumerate() {
            if VkShaderCreateInfoEXT::of(call).is_some_and(|info| info.codeType() != ash::vk::ShaderCodeTypeEXT::SPIRV)
            {
                return Err(Error::Unavailable("the frame uses a shader object in one driver's binary form".into()));
            }
            let mut codes = Vec::new();
            call.visit(&mut |field, value| codes.extend((field.name == field::pCode).then_some(value)));
            for code in codes {
                let shader = Requirements::of(source.bytes(code)?);
                source.shaders.push(shader.ok_or_else(|| source.invalid(position, "its code is not SPIR-V"))?);
            }
        }
        Ok(source)
    }

    /// Empty for a value that holds no data.
    pub fn bytes<'b>(&self, value: &'b Value) -> Result<&'b [u8], Error>
    where
        'a: 'b,
    {
        Ok(match (value, self.capture) {
            (Value::Bytes(bytes), _) => bytes,
            (Value::Blob(id), Some(capture)) => capture.blob(*id)?,
            (Value::Blob(_), None) => return Err(Error::Invalid("it names a blob, and has no file".into())),
            _ => &[],
        })
    }

    /// The same, for data that is copied at once.
    pub fn lend<'b>(&'b self, value: &'b Value) -> Result<Loan<'b>, Error> {
        match self.capture {
            Some(capture) => Ok(capture.lend_bytes(value)?),
            None => self.bytes(value).map(Loan::Kept),
        }
    }

    pub fn invalid(&self, position: usize, problem: impl std::fmt::Display) -> Error {
        let name = COMMANDS[self.script.calls[position].command as usize].name;
        Error::Invalid(format!("call {position}, {name}: {problem}"))
    }
}
