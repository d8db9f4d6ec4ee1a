//! What a file may hold. A reader refuses more before it allocates anything.

/// Arrays and structures inside one another. A Vulkan `pNext` chain takes one level a link.
pub const MAX_DEPTH: usize = 256;
/// Values in one section's calls: a frame of 100,000 draws has about 5 million.
pub const MAX_VALUES: usize = 1 << 27;
/// Uncompressed bytes in one chunk.
pub const MAX_CHUNK_BYTES: usize = 8 << 20;
/// Uncompressed bytes of the index.
pub const MAX_INDEX_BYTES: usize = 256 << 20;
/// Uncompressed bytes of all streams together.
pub const MAX_DATA_BYTES: u64 = 64 << 30;
/// Pixels along one side of a stored picture.
pub const MAX_PICTURE_SIDE: u32 = 32768;
/// A stream up to this size is unpacked whole. A larger one is unpacked in windows of about the second size.
pub const KEPT_STREAM_BYTES: u64 = 256 << 20;
pub const WINDOW_BYTES: u64 = 64 << 20;
