//! The `.d3l` file: a header, then tagged chunks.

mod caches;
mod chunks;
mod codec;
mod formats;
mod gameplay;
mod lightmaps;
mod objects;
mod packed;
mod read;
mod rooms;
mod strays;
mod terrain;
mod words;
mod write;

use std::fmt;
use std::sync::Arc;

const MAGIC: [u8; 4] = *b"D3LV";

/// The file that a level was read from. Writing takes from it what the typed data has no place
/// for: the order of chunks, unknown chunks, unused bytes and unusual packing.
#[derive(Clone, Default)]
pub(crate) struct Source {
    bytes: Option<Arc<[u8]>>,
    pub(crate) strays: strays::Strays,
}

// Levels are equal when their data is, wherever they came from.
impl PartialEq for Source {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} bytes", self.bytes.as_ref().map(|bytes| bytes.len()))
    }
}
