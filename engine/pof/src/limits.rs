//! The most that a model may hold. Past these, a file is refused.

/// Bytes in a file.
pub const MAX_FILE_SIZE: usize = 256 << 20;
/// Chunks in a file.
pub const MAX_CHUNKS: usize = 1 << 16;
/// Polygon corners in a file.
pub const MAX_CORNERS: usize = 1 << 24;
/// Entries in all lists outside the BSP data, shield trees included.
pub const MAX_LIST_ENTRIES: usize = 1 << 21;
/// Findings listed for one file. Further ones are only counted.
pub const MAX_FINDINGS: usize = 1 << 20;
