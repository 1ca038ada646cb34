//! What scripts keep from one level of a mission to the next: flags and shared memory.

use std::cell::{Cell, RefCell};

use adit_bytes::text::same;
use adit_bytes::{Reader, Result, Writer, text};

use crate::Bytes;

/// The state of a mission's scripts. Give the same one to the host of each level.
#[derive(Debug, Default)]
pub struct Mission {
    pub(crate) flags: Cell<u32>,
    pub(crate) memory: RefCell<SharedMemory>,
}

/// Why [`Mission::allocate`] gave no block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AllocationError {
    /// The size is 0, or more than scripts may have.
    NoMemory,
    /// A block with that key exists, and has another size.
    OtherSize,
}

/// A block of mission memory.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Block {
    /// The number of its script's name in the high half, and its own in the low.
    pub handle: i32,
    /// The key that its script gave it.
    pub key: u32,
    /// How many times it is attached.
    pub references: u16,
    /// Whether it goes once nothing is attached.
    pub freed: bool,
    /// Its contents.
    pub bytes: Bytes,
}

#[derive(Debug, Default)]
pub(crate) struct SharedMemory {
    last_name: u16,
    last_block: u16,
    names: Vec<(u16, String)>,
    pub(crate) blocks: Vec<Block>,
}

fn block_handle(name: u16, block: u16) -> i32 {
    i32::from(name) << 16 | i32::from(block)
}

impl Mission {
    const SECRET_LEVEL_FLAG: i32 = 32;

    fn mask(number: i32) -> u32 {
        if (1..=32).contains(&number) { 1 << (number - 1) } else { 0 }
    }

    /// Whether a flag, from 1 to 32, is set.
    pub fn flag(&self, number: i32) -> bool {
        self.flags.get() & Self::mask(number) != 0
    }

    /// Sets or clears a flag. Other numbers than 1 to 32 are ignored.
    pub fn set_flag(&self, number: i32, on: bool) {
        let mask = Self::mask(number);
        self.flags.update(|flags| if on { flags | mask } else { flags & !mask });
    }

    pub(crate) fn send_to_secret_level(&self, on: bool) {
        self.set_flag(Self::SECRET_LEVEL_FLAG, on);
    }

    /// Whether a script asked for the secret level to come next. Asking clears the request.
    pub fn take_secret_level(&self) -> bool {
        let asked = self.flag(Self::SECRET_LEVEL_FLAG);
        self.send_to_secret_level(false);
        asked
    }

    /// The handle of the block that `script` keeps under `key`.
    pub fn find(&self, script: &str, key: u32) -> Option<i32> {
        let memory = self.memory.borrow();
        let name = i32::from(memory.number_of(script)?);
        memory.blocks.iter().find(|b| b.handle >> 16 == name && b.key == key).map(|b| b.handle)
    }

    /// The block with this handle.
    pub fn block(&self, handle: i32) -> Option<Block> {
        self.memory.borrow().blocks.iter().find(|block| block.handle == handle).cloned()
    }

    /// Makes a block of zeros, or finds the one that has this key and size.
    pub fn allocate(&self, script: &str, key: u32, size: usize) -> Result<i32, AllocationError> {
        if let Some(block) = self.find(script, key).and_then(|handle| self.block(handle)) {
            let fits = block.bytes.size() == size;
            return if fits { Ok(block.handle) } else { Err(AllocationError::OtherSize) };
        }
        self.memory.borrow_mut().allocate(script, key, size).ok_or(AllocationError::NoMemory)
    }

    /// Counts one more user of a block, and returns its contents.
    pub fn attach(&self, handle: i32) -> Option<Bytes> {
        self.change(handle, |block| block.references = block.references.saturating_add(1));
        self.block(handle).map(|block| block.bytes)
    }

    /// Counts one user fewer.
    pub fn detach(&self, handle: i32) {
        self.change(handle, |block| block.references = block.references.saturating_sub(1));
    }

    /// Frees a block once it has no users.
    pub fn free(&self, handle: i32) {
        self.change(handle, |block| block.freed = true);
    }

    fn change(&self, handle: i32, change: impl FnOnce(&mut Block)) {
        let blocks = &mut self.memory.borrow_mut().blocks;
        blocks.iter_mut().find(|block| block.handle == handle).map(change);
        blocks.retain(|block| !block.freed || block.references > 0);
    }
}

impl SharedMemory {
    fn number_of(&self, script: &str) -> Option<u16> {
        self.names.iter().find(|(_, name)| same(name, script)).map(|found| found.0)
    }

    fn allocate(&mut self, script: &str, key: u32, size: usize) -> Option<i32> {
        let bytes = Bytes::within_budget(size, self.blocks.iter().map(|block| &block.bytes))?;
        self.last_block = self.last_block.checked_add(1)?;
        if self.number_of(script).is_none() {
            self.last_name = self.last_name.checked_add(1).filter(|n| i16::try_from(*n).is_ok())?;
            self.names.push((self.last_name, script.to_owned()));
        }
        let handle = block_handle(self.number_of(script)?, self.last_block);
        self.blocks.push(Block { handle, key, references: 0, freed: false, bytes });
        Some(handle)
    }

    pub(crate) fn save(&self, out: &mut Writer) -> Result<()> {
        out.u16(self.last_name);
        out.u16(self.last_block);
        for (number, name) in &self.names {
            let name = text::encode(name);
            out.u8(1);
            out.u16(*number);
            out.u8(Writer::fit(name.len(), "the length of a script's name")?);
            out.bytes(&name);
            for block in self.blocks.iter().filter(|block| block.handle >> 16 == i32::from(*number))
            {
                out.u8(1);
                out.u16(block.handle as u16);
                out.u8(block.freed.into());
                out.u16(block.references);
                out.u32(block.key);
                out.count(block.bytes.size(), "bytes")?;
                out.bytes(&block.bytes.to_vec());
            }
            out.u8(0);
        }
        out.u8(0);
        Ok(())
    }

    pub(crate) fn restore(saved: &mut Reader) -> Result<Self> {
        let (last_name, last_block) = (saved.u16()?, saved.u16()?);
        let mut memory = Self { last_name, last_block, ..Self::default() };
        while saved.u8()? != 0 {
            let (name, length) = (saved.u16()?, saved.u8()?);
            memory.names.push((name, text::decode_name(saved.bytes(length.into())?).into_owned()));
            while saved.u8()? != 0 {
                let (handle, freed) = (block_handle(name, saved.u16()?), saved.u8()? != 0);
                let (references, key, size) =
                    (saved.u16()?, saved.u32()?, saved.count(1, "bytes")?);
                let bytes =
                    Bytes::read(saved, size, memory.blocks.iter().map(|block| &block.bytes))?;
                memory.blocks.push(Block { handle, key, references, freed, bytes });
            }
        }
        Ok(memory)
    }
}
