//! The colours that the page and the viewer share. Each reads on both light and dark, under black text.

use retake_analysis::Unit;
use retake_analysis::gaps::Cause;

pub const BUSY: [u8; 3] = [0x4c, 0xb7, 0x82];
pub const IDLE: [u8; 3] = [0xf0, 0x71, 0x67];
pub const OWN_CODE: [u8; 3] = [0xf2, 0xb8, 0x80];
pub const DRIVER: [u8; 3] = [0x6c, 0xc0, 0xd8];
pub const LABEL: [u8; 3] = [0xb8, 0xd8, 0xa0];
const NEUTRAL: [u8; 3] = [0x9a, 0xa3, 0xb0];

/// `None` is an event that was not examined.
pub fn unit(unit: Option<Unit>) -> [u8; 3] {
    match unit {
        Some(Unit::Vertex) => [0x5a, 0xa9, 0xf2],
        Some(Unit::Raster) => [0x45, 0xc4, 0xc0],
        Some(Unit::Fragment) => [0xf5, 0x9a, 0x42],
        Some(Unit::Texture) => [0xb3, 0x8c, 0xf2],
        Some(Unit::Blend) => [0xf0, 0x86, 0xb8],
        Some(Unit::Memory) => [0xdc, 0xc4, 0x4a],
        Some(Unit::Compute) => [0x8f, 0xc9, 0x5a],
        Some(Unit::Overhead) => [0xc0, 0x9a, 0x80],
        None => NEUTRAL,
    }
}

pub fn cause(cause: Cause) -> [u8; 3] {
    match cause {
        Cause::Present => [0x7f, 0x9c, 0xf5],
        Cause::Compile => [0xf0, 0x86, 0xb8],
        Cause::Upload => [0xdc, 0xc4, 0x4a],
        Cause::Wait => [0xf5, 0x9a, 0x42],
        Cause::Driver => DRIVER,
        Cause::OwnCode => OWN_CODE,
        Cause::NoCore => [0xb3, 0x8c, 0xf2],
        Cause::Io => [0x45, 0xc4, 0xc0],
        Cause::Sleep => NEUTRAL,
    }
}
