//! Memory that scripts ask the host for, so that it is saved with the game.

use std::cell::Cell;
use std::rc::Rc;

use adit_bytes::{Reader, Result, Writer};
use adit_world::Receiver;

use crate::value::{handle, raw};
use crate::{Event, EventId, Osiris};

/// The most bytes that a level's scripts may have, and again a mission's.
pub const MOST_SCRIPT_MEMORY: usize = 64 << 20;
/// The most pieces that it may come in.
pub const MOST_ALLOCATIONS: usize = 16_384;

/// The unit of allocation, for an alignment that suits any C type.
type Word = u128;
const WORD: usize = size_of::<Word>();

/// Bytes at a fixed address, which compiled modules may read and write. Clones share them.
#[derive(Clone, Debug)]
pub struct Bytes {
    words: Rc<[Cell<Word>]>,
    size: usize,
}

impl Bytes {
    pub(crate) fn within_budget<'a>(
        size: usize,
        others: impl ExactSizeIterator<Item = &'a Self>,
    ) -> Option<Self> {
        let has_room = others.len() < MOST_ALLOCATIONS
            && (1..=MOST_SCRIPT_MEMORY - others.map(Self::size).sum::<usize>()).contains(&size);
        has_room.then(|| Self { words: vec![Cell::new(0); size.div_ceil(WORD)].into(), size })
    }

    pub(crate) fn read<'a>(
        saved: &mut Reader,
        size: usize,
        others: impl ExactSizeIterator<Item = &'a Self>,
    ) -> Result<Self> {
        let bytes = Self::within_budget(size, others);
        let bytes = bytes.ok_or_else(|| saved.invalid("more memory than scripts may have"))?;
        bytes.fill_from(saved.bytes(size)?);
        Ok(bytes)
    }

    /// How many there are.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Their address, valid for reads and writes while this or a clone lives.
    pub fn as_ptr(&self) -> *mut u8 {
        self.words.as_ptr().cast_mut().cast()
    }

    /// A copy of them.
    pub fn to_vec(&self) -> Vec<u8> {
        self.words.iter().flat_map(|word| word.get().to_ne_bytes()).take(self.size).collect()
    }

    /// Overwrites their start.
    pub fn fill_from(&self, source: &[u8]) {
        for (word, part) in self.words.iter().zip(source.chunks(WORD)) {
            let mut bytes = word.get().to_ne_bytes();
            bytes[..part.len()].copy_from_slice(part);
            word.set(Word::from_ne_bytes(bytes));
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    pub(crate) owner: Receiver,
    id: u16,
    bytes: Bytes,
}

impl Osiris {
    /// Gives `size` bytes of zeros that last until their owner or the level ends. When a game is
    /// restored, the owner is sent [`EventId::MEMRESTORE`] with `id` and their new address.
    pub fn allocate(&self, owner: Receiver, id: u16, size: usize) -> Option<Bytes> {
        let mut chunks = self.chunks.borrow_mut();
        let bytes = Bytes::within_budget(size, chunks.iter().map(|chunk| &chunk.bytes))?;
        chunks.push(Chunk { owner, id, bytes: bytes.clone() });
        Some(bytes)
    }

    /// Frees what [`Osiris::allocate`] gave at this address.
    pub fn free(&self, address: *const u8) {
        self.chunks.borrow_mut().retain(|chunk| chunk.bytes.as_ptr().cast_const() != address);
    }

    /// All script memory and then all mission memory, in an order that saving and restoring keep.
    pub fn all_memory(&self) -> Vec<Bytes> {
        let mut all: Vec<_> =
            self.chunks.borrow().iter().map(|chunk| chunk.bytes.clone()).collect();
        let mut blocks = self.mission().memory.borrow().blocks.clone();
        blocks.sort_by_key(|block| block.handle);
        all.extend(blocks.into_iter().map(|block| block.bytes));
        all
    }

    /// The memory that `owner` has under `id`.
    pub fn memory(&self, owner: Receiver, id: u16) -> Option<Bytes> {
        let chunks = self.chunks.borrow();
        chunks.iter().rfind(|c| c.owner == owner && c.id == id).map(|chunk| chunk.bytes.clone())
    }
}

const OWNED_BY_OBJECT: u8 = 0;
const OWNED_BY_TRIGGER: u8 = 1;
const OWNED_BY_LEVEL: u8 = 2;

impl Chunk {
    pub(crate) fn save_all(chunks: &[Self], out: &mut Writer) -> Result<()> {
        for chunk in chunks {
            out.count(chunk.bytes.size, "bytes")?;
            let (kind, owner) = match chunk.owner {
                Receiver::Object(object) => (OWNED_BY_OBJECT, Some(raw(object))),
                Receiver::Trigger(number) => (OWNED_BY_TRIGGER, Some(number as i32)),
                Receiver::Level => (OWNED_BY_LEVEL, None),
            };
            out.u8(kind);
            owner.into_iter().for_each(|owner| out.i32(owner));
            out.i32(chunk.id.into());
            out.bytes(&chunk.bytes.to_vec());
        }
        out.i32(0);
        Ok(())
    }

    pub(crate) fn restore_all(saved: &mut Reader) -> Result<Vec<Self>> {
        let mut chunks = Vec::<Self>::new();
        while let size @ 1.. = saved.count(1, "bytes")? {
            let owner = match saved.u8()? {
                OWNED_BY_OBJECT => Receiver::Object(handle(saved.i32()?)),
                OWNED_BY_TRIGGER => Receiver::Trigger(saved.i32()? as usize),
                OWNED_BY_LEVEL => Receiver::Level,
                other => return Err(saved.invalid(format!("{other} is no kind of owner"))),
            };
            let id = saved.i32()? as u16;
            let bytes = Bytes::read(saved, size, chunks.iter().map(|chunk| &chunk.bytes))?;
            chunks.push(Self { owner, id, bytes });
        }
        Ok(chunks)
    }

    /// The event that tells the owner where the chunk now is.
    pub(crate) fn announcement(&self) -> Event {
        let address = self.bytes.as_ptr().expose_provenance() as u64;
        Event::new(
            EventId::MEMRESTORE,
            &[self.id.into(), 0, address as i32, (address >> 32) as i32],
        )
    }
}
