//! The guest's address space: pages with rights, checked on every access.

use std::ops::Range;

use crate::Trap;
use crate::decode::LONGEST_INSTRUCTION;

/// The unit of mapping and of rights, in bytes.
pub const PAGE_SIZE: u32 = 4096;
const PAGE: usize = PAGE_SIZE as usize;
const PAGE_COUNT: usize = 1 << 20;
const WITHIN_PAGE: u32 = PAGE_SIZE - 1;
/// In a page's entry, beside its [`Access`].
const MAPPED: u32 = 0x100;

bitflags::bitflags! {
    /// What the guest may do with a page.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Access: u8 {
        /// Read it.
        const READ = 1;
        /// Write it.
        const WRITE = 2;
        /// Run it.
        const EXECUTE = 4;
        /// Jump into it, to leave the machine.
        const GATE = 8;
    }
}

/// Four gigabytes of addresses, none of them mapped at first.
pub struct Memory {
    /// For each page, its offset in `frames`, with its rights in the low bits.
    entries: Box<[u32; PAGE_COUNT]>,
    frames: Vec<u8>,
    /// The page that each frame holds.
    owners: Vec<Option<u32>>,
    free_frames: Vec<u32>,
    /// Set when instructions that were decoded may no longer be there.
    pub(crate) code_changed: bool,
}

impl Default for Memory {
    fn default() -> Self {
        let entries = vec![0; PAGE_COUNT].try_into().expect("the length is that of the array");
        let (frames, owners, free_frames) = Default::default();
        Self { entries, frames, owners, free_frames, code_changed: true }
    }
}

/// The numbers of the pages that hold these bytes, unless they run past the last address.
fn pages(address: u32, size: u32) -> Option<Range<usize>> {
    let first = (address / PAGE_SIZE) as usize;
    let Some(last) = size.checked_sub(1) else { return Some(first..first) };
    Some(first..(address.checked_add(last)? / PAGE_SIZE) as usize + 1)
}

fn rights(entry: u32) -> Access {
    Access::from_bits_truncate(entry as u8)
}

impl Memory {
    /// Maps zeros at the pages that hold these bytes.
    ///
    /// # Errors
    /// If one of them is mapped already. Nothing is mapped then.
    pub fn map(&mut self, address: u32, size: u32, access: Access) -> Result<(), Trap> {
        if !self.is_free(address, size) {
            return Err(Trap::NoRoom(address));
        }
        for page in pages(address, size).unwrap_or_default() {
            let start = self.free_frames.pop().unwrap_or_else(|| {
                self.owners.push(None);
                (self.owners.len() as u32 - 1) * PAGE_SIZE
            });
            self.owners[start as usize / PAGE] = Some(page as u32);
            self.entries[page] = start | MAPPED | u32::from(access.bits());
        }
        self.frames.resize(self.owners.len() * PAGE, 0);
        Ok(())
    }

    /// Unmaps the pages that hold these bytes.
    pub fn unmap(&mut self, address: u32, size: u32) {
        for page in pages(address, size).unwrap_or_default() {
            let entry = std::mem::take(&mut self.entries[page]);
            if entry != 0 {
                let start = entry & !WITHIN_PAGE;
                self.frames[start as usize..][..PAGE].fill(0);
                self.owners[start as usize / PAGE] = None;
                self.free_frames.push(start);
                self.code_changed |= rights(entry).contains(Access::EXECUTE);
            }
        }
    }

    /// Sets the rights of those pages that hold these bytes and are mapped.
    pub fn protect(&mut self, address: u32, size: u32, access: Access) {
        for entry in &mut self.entries[pages(address, size).unwrap_or_default()] {
            if *entry != 0 && rights(*entry) != access {
                self.code_changed |= rights(*entry).contains(Access::EXECUTE);
                *entry = *entry & !0xFF | u32::from(access.bits());
            }
        }
    }

    /// The rights of the page at `address`, if it is mapped.
    pub fn access(&self, address: u32) -> Option<Access> {
        let entry = self.entry(address);
        (entry != 0).then(|| rights(entry))
    }

    /// Whether all of these bytes are mapped with at least these rights.
    pub fn allows(&self, address: u32, size: u32, access: Access) -> bool {
        let allows = |&entry: &u32| entry != 0 && rights(entry).contains(access);
        pages(address, size).is_some_and(|pages| self.entries[pages].iter().all(allows))
    }

    /// Whether none of these bytes is mapped.
    pub fn is_free(&self, address: u32, size: u32) -> bool {
        pages(address, size).is_some_and(|pages| self.entries[pages].iter().all(|&e| e == 0))
    }

    /// The address, rights and contents of each mapped page, from the lowest.
    pub fn pages(&self) -> Vec<(u32, Access, &[u8])> {
        let frames = self.owners.iter().zip(self.frames.chunks(PAGE));
        let page =
            |number: u32, bytes| (number * PAGE_SIZE, rights(self.entries[number as usize]), bytes);
        let mut pages: Vec<_> =
            frames.filter_map(|(owner, bytes)| Some(page((*owner)?, bytes))).collect();
        pages.sort_unstable_by_key(|page| page.0);
        pages
    }

    #[inline(always)]
    fn entry(&self, address: u32) -> u32 {
        self.entries[(address / PAGE_SIZE) as usize]
    }

    /// Where `size` bytes lie in `frames`, if they are in one page that has these rights.
    #[inline(always)]
    fn locate(&self, address: u32, size: usize, needed: u32) -> Option<Range<usize>> {
        let (entry, offset) = (self.entry(address), address & WITHIN_PAGE);
        let start = (entry & !WITHIN_PAGE | offset) as usize;
        (entry & needed != 0 && offset as usize + size <= PAGE).then_some(start..start + size)
    }

    /// Reads `N` bytes.
    #[inline(always)]
    pub fn read<const N: usize>(&self, address: u32) -> Result<[u8; N], Trap> {
        let place = self.locate(address, N, Access::READ.bits().into());
        match place.and_then(|place| self.frames.get(place)?.first_chunk()) {
            Some(bytes) => Ok(*bytes),
            None => self.read_across_pages(address),
        }
    }

    #[cold]
    #[inline(never)]
    fn read_across_pages<const N: usize>(&self, address: u32) -> Result<[u8; N], Trap> {
        let mut bytes = [0; N];
        self.read_into(address, &mut bytes).map(|()| bytes)
    }

    /// Writes `N` bytes.
    #[inline(always)]
    pub fn write<const N: usize>(&mut self, address: u32, bytes: [u8; N]) -> Result<(), Trap> {
        let place = self.locate(address, N, Access::WRITE.bits().into());
        match place.and_then(|place| self.frames.get_mut(place)?.first_chunk_mut()) {
            Some(place) => *place = bytes,
            None => self.write_across_pages(address, bytes)?,
        }
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn write_across_pages<const N: usize>(&mut self, to: u32, bytes: [u8; N]) -> Result<(), Trap> {
        self.write_from(to, &bytes)
    }

    /// Reads a 32-bit number.
    #[inline(always)]
    pub fn read_u32(&self, address: u32) -> Result<u32, Trap> {
        self.read(address).map(u32::from_le_bytes)
    }

    /// Writes a 32-bit number.
    #[inline(always)]
    pub fn write_u32(&mut self, address: u32, value: u32) -> Result<(), Trap> {
        self.write(address, value.to_le_bytes())
    }

    /// The bytes from `address` to the end of its page.
    pub fn rest_of_page(&self, address: u32) -> Result<&[u8], Trap> {
        let size = PAGE - address as usize % PAGE;
        let place = self.locate(address, size, Access::READ.bits().into());
        Ok(&self.frames[place.ok_or(Trap::Read(address))?])
    }

    /// These bytes, if they are writable and in one page.
    pub(crate) fn within_page(&mut self, address: u32, size: u32) -> Option<&mut [u8]> {
        let place =
            self.locate(address, size.min(PAGE_SIZE + 1) as usize, Access::WRITE.bits().into())?;
        self.frames.get_mut(place)
    }

    /// Fills `bytes` from memory.
    pub fn read_into(&self, mut address: u32, mut bytes: &mut [u8]) -> Result<(), Trap> {
        while !bytes.is_empty() {
            let page = self.rest_of_page(address)?;
            let part;
            (part, bytes) = bytes.split_at_mut(page.len().min(bytes.len()));
            part.copy_from_slice(&page[..part.len()]);
            address = address.wrapping_add(part.len() as u32);
        }
        Ok(())
    }

    /// Writes `bytes`, as far as the first page that is not writable.
    pub fn write_from(&mut self, address: u32, bytes: &[u8]) -> Result<(), Trap> {
        self.copy_in(address, bytes, Access::WRITE.bits().into())
    }

    /// Writes `bytes` to mapped pages, whatever their rights.
    pub fn patch(&mut self, address: u32, bytes: &[u8]) -> Result<(), Trap> {
        self.code_changed = true;
        self.copy_in(address, bytes, MAPPED)
    }

    fn copy_in(&mut self, mut address: u32, mut bytes: &[u8], needed: u32) -> Result<(), Trap> {
        while !bytes.is_empty() {
            let part;
            (part, bytes) = bytes.split_at(bytes.len().min(PAGE - address as usize % PAGE));
            let place = self.locate(address, part.len(), needed).ok_or(Trap::Write(address))?;
            self.frames[place].copy_from_slice(part);
            address = address.wrapping_add(part.len() as u32);
        }
        Ok(())
    }

    /// The bytes at `address`, and how many of them are executable.
    pub(crate) fn code_at(&self, address: u32) -> ([u8; LONGEST_INSTRUCTION], usize) {
        let executable = Access::EXECUTE.bits().into();
        let mut window = [0; LONGEST_INSTRUCTION];
        if let Some(place) = self.locate(address, LONGEST_INSTRUCTION, executable) {
            window.copy_from_slice(&self.frames[place]);
            return (window, LONGEST_INSTRUCTION);
        }
        for (count, byte) in window.iter_mut().enumerate() {
            match self.locate(address.wrapping_add(count as u32), 1, executable) {
                Some(place) => *byte = self.frames[place.start],
                None => return (window, count),
            }
        }
        (window, LONGEST_INSTRUCTION)
    }
}
