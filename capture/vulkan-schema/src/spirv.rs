//! Just enough of SPIR-V to learn what a shader asks of a device.

use crate::{CAPABILITIES, Capability};

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;
const OP_EXTENSION: u32 = 10;
const OP_CAPABILITY: u32 = 17;
const OP_CONVERT_U_TO_ACCELERATION_STRUCTURE: u32 = 4447;

#[derive(Default)]
pub struct Requirements {
    /// The major and the minor version of SPIR-V.
    pub version: (u8, u8),
    pub capabilities: Vec<&'static Capability>,
    pub extensions: Vec<String>,
    /// It finds acceleration structures by their addresses.
    pub converts_to_structures: bool,
}

impl Requirements {
    /// `None` unless `code` is a header and a run of whole instructions.
    pub fn of(code: &[u8]) -> Option<Self> {
        let (words, []) = code.as_chunks::<4>() else { return None };
        let (header, mut rest) = words.split_at_checked(HEADER_WORDS)?;
        (u32::from_le_bytes(header[0]) == MAGIC).then_some(())?;
        let mut found = Self { version: (header[1][2], header[1][1]), ..Self::default() };
        while let Some(first) = rest.first().map(|word| u32::from_le_bytes(*word)) {
            let operands = rest.split_off(..(first >> 16) as usize)?.get(1..)?;
            match first & 0xffff {
                OP_CAPABILITY => {
                    let number = u32::from_le_bytes(*operands.first()?);
                    found.capabilities.extend(CAPABILITIES.iter().find(|capability| capability.number == number));
                }
                OP_EXTENSION => {
                    let name = String::from_utf8_lossy(operands.as_flattened());
                    found.extensions.push(name.trim_end_matches('\0').to_owned());
                }
                OP_CONVERT_U_TO_ACCELERATION_STRUCTURE => found.converts_to_structures = true,
                _ => {}
            }
        }
        Some(found)
    }

    /// Whether the shader can reach buffers or acceleration structures through device addresses.
    pub fn uses_addresses(&self) -> bool {
        self.converts_to_structures
            || self.capabilities.iter().any(|capability| capability.name == "PhysicalStorageBufferAddresses")
    }
}
