//! Where things lie in the address space that a level's modules share.
//!
//! Saved games hold these addresses, so they must not change. The first megabyte is left unmapped,
//! which catches null pointers and an overflow of the stack.

use std::ops::Range;

pub(crate) const STACK: Range<u32> = 0x0010_0000..0x0020_0000;
pub(crate) const HEAP: Range<u32> = 0x0100_0000..0x0500_0000;
/// What `VirtualAlloc` gives.
pub(crate) const REGIONS: Range<u32> = 0x0800_0000..0x1000_0000;
/// Where images go that cannot have the base that they prefer.
pub(crate) const IMAGES: Range<u32> = 0x1000_0000..0x7000_0000;
/// Images and regions start at multiples of this.
pub(crate) const GRANULE: u32 = 0x1_0000;

/// Addresses that lead out of the machine, one for each function.
pub(crate) const GATES: Range<u32> = 0x7FF0_0000..0x7FF2_0000;
pub(crate) const RETURN_GATE: u32 = GATES.start;
pub(crate) const HOST_GATES: Range<u32> = 0x7FF0_1000..0x7FF0_2000;
pub(crate) const IMPORT_GATES: Range<u32> = 0x7FF1_0000..GATES.end;
pub(crate) const GATE_SIZE: u32 = 4;

/// What Windows and the C library keep for a program.
pub(crate) const SYSTEM: Range<u32> = 0x7FFD_0000..0x7FFD_4000;
pub(crate) const THREAD_BLOCK: u32 = SYSTEM.start;
pub(crate) const LAST_ERROR: u32 = THREAD_BLOCK + 0x34;
pub(crate) const PROCESS_BLOCK: u32 = SYSTEM.start + 0x1000;
/// 1024 zeros: an empty string, an empty list or a record of nothing.
pub(crate) const ZEROS: u32 = SYSTEM.start + 0x2000;
/// For each image with data of the thread's own, where that is.
pub(crate) const THREAD_DATA: Range<u32> = SYSTEM.start + 0x2400..SYSTEM.start + 0x2800;
pub(crate) const LIBRARY_DATA: u32 = SYSTEM.start + 0x3000;

pub(crate) const RESERVED: [Range<u32>; 3] =
    [0..STACK.end + GRANULE, HEAP.start..REGIONS.end, GATES.start..u32::MAX];
