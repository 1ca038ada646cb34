//! The machine that a level's modules share, with what lies in its memory.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use adit_x86::{Access, Machine, PAGE_SIZE, Register, Trap};
use serde::{Deserialize, Serialize};

use crate::heap::Heap;
use crate::layout::*;
use crate::stop::Outcome;
use crate::system::{self, Behaviour, Function};
use crate::{Image, Import, MOST_HEAP};

/// The most bytes in a string that a module gives to the system.
pub(crate) const LONGEST_STRING: u32 = 64 << 10;
/// The most bytes that a level's images may take together.
pub(crate) const ALL_IMAGES: u32 = 64 << 20;

/// An image that is in memory.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Placed {
    pub(crate) name: String,
    pub(crate) base: u32,
    pub(crate) size: u32,
    pub(crate) fingerprint: u32,
    /// Its place in [`THREAD_DATA`].
    thread_slot: Option<u32>,
    /// Why it was stopped, if it was.
    pub(crate) stopped: Option<String>,
}

impl Placed {
    pub(crate) fn range(&self) -> Range<u32> {
        self.base..self.base.saturating_add(self.size)
    }
}

/// All that a saved game needs besides the memory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct State {
    #[serde(deserialize_with = "crate::bounded::list")]
    pub(crate) placed: Vec<Placed>,
    /// What each of [`IMPORT_GATES`] stands for.
    #[serde(deserialize_with = "crate::bounded::list")]
    pub(crate) imports: Vec<Import>,
    pub(crate) heap: Heap,
    pub(crate) system: system::State,
}

#[derive(Default)]
pub(crate) struct Machinery {
    pub(crate) machine: Machine,
    pub(crate) state: State,
    /// For each of [`State::placed`], by its name.
    pub(crate) images: BTreeMap<String, Rc<Image>>,
    /// For each of [`State::imports`].
    pub(crate) functions: Vec<Option<Function>>,
    /// The count of instructions at which the call in progress is stopped.
    pub(crate) limit: u64,
    pub(crate) game_time: f32,
    pub(crate) lines_printed: u32,
    pub(crate) unprinted: Vec<u8>,
}

impl Machinery {
    /// One with a stack and a thread, but no image.
    pub(crate) fn new() -> Self {
        let mut machinery = Self::default();
        machinery.prepare_memory().expect("the fixed parts of the layout do not overlap");
        machinery.prepare_registers();
        machinery
    }

    fn prepare_memory(&mut self) -> Result<(), Trap> {
        let (memory, data) = (&mut self.machine.memory, Access::READ | Access::WRITE);
        for (range, access) in [(STACK, data), (SYSTEM, data), (GATES, Access::GATE)] {
            memory.map(range.start, range.end - range.start, access)?;
        }
        let fields = [
            (THREAD_BLOCK, u32::MAX), // The chain of exception handlers, which is empty.
            (THREAD_BLOCK + 4, STACK.end),
            (THREAD_BLOCK + 8, STACK.start),
            (THREAD_BLOCK + 0x18, THREAD_BLOCK),
            (THREAD_BLOCK + 0x20, 1), // The numbers of the process and the thread.
            (THREAD_BLOCK + 0x24, 1),
            (THREAD_BLOCK + 0x2C, THREAD_DATA.start),
            (THREAD_BLOCK + 0x30, PROCESS_BLOCK),
            (PROCESS_BLOCK + 0x10, ZEROS), // The process's parameters.
        ];
        fields.into_iter().try_for_each(|(address, value)| memory.write_u32(address, value))?;
        system::prepare_data(memory)
    }

    /// Between calls the registers are always these, so they need not be saved.
    pub(crate) fn prepare_registers(&mut self) {
        /// A function may read arguments that it was not given.
        const SPARE: u32 = 256;
        self.machine.registers[Register::Esp] = STACK.end - SPARE;
        self.machine.registers.set_fs_base(THREAD_BLOCK);
    }

    pub(crate) fn image_at(&self, address: u32) -> Option<&Placed> {
        self.state.placed.iter().find(|placed| placed.range().contains(&address))
    }

    pub(crate) fn placed(&mut self, name: &str) -> Option<&mut Placed> {
        self.state.placed.iter_mut().find(|placed| placed.name == name)
    }

    /// Maps a fresh copy of an image and binds its imports. Gives the name that it has here.
    pub(crate) fn load(&mut self, name: &str, image: &Rc<Image>) -> Outcome<String> {
        let mut name = name.to_owned();
        while self.images.contains_key(&name) {
            name.push('\'');
        }
        let (base, size, fingerprint) = (self.base_for(image)?, image.size(), image.fingerprint);
        self.machine.memory.map(base, size, Access::READ)?;
        self.images.insert(name.clone(), image.clone());
        let (thread_slot, stopped) = (None, None);
        self.state.placed.push(Placed {
            name: name.clone(),
            base,
            size,
            fingerprint,
            thread_slot,
            stopped,
        });
        self.link(&name, base, image).inspect_err(|_| self.unload(&name)).map(|()| name)
    }

    fn base_for(&self, image: &Image) -> Outcome<u32> {
        let (placed, size) = (&self.state.placed, image.size());
        if placed.iter().map(|placed| placed.size).sum::<u32>() + size > ALL_IMAGES {
            return Err(
                format!("a level's modules may take {} MiB together", ALL_IMAGES >> 20).into()
            );
        }
        let is_free = |base: &u32| {
            let overlaps =
                |taken: Range<u32>| *base < taken.end && taken.start < base.saturating_add(size);
            base.is_multiple_of(PAGE_SIZE)
                && !RESERVED.into_iter().chain(placed.iter().map(Placed::range)).any(overlaps)
        };
        let others = IMAGES.step_by(GRANULE as usize).take_while(|_| image.relocations.is_some());
        let base = [image.preferred_base].into_iter().chain(others).find(is_free);
        Ok(base.ok_or_else(|| {
            format!(
                "it has no relocations, and its address {:#010x} is taken",
                image.preferred_base
            )
        })?)
    }

    fn link(&mut self, name: &str, base: u32, image: &Image) -> Outcome {
        self.machine.memory.patch(base, &image.relocated(base))?;
        for (page, rights) in (base..).step_by(PAGE_SIZE as usize).zip(&image.page_rights) {
            self.machine.memory.protect(page, PAGE_SIZE, *rights);
        }
        let mut numbers: BTreeMap<_, _> = self.state.imports.iter().cloned().zip(0..).collect();
        for (import, place) in &image.imports {
            let function = import.function();
            let number = *numbers.entry(import.clone()).or_insert_with(|| {
                self.state.imports.push(import.clone());
                self.functions.push(function);
                self.functions.len() as u32 - 1
            });
            let gate = Some(IMPORT_GATES.start + number * GATE_SIZE)
                .filter(|gate| IMPORT_GATES.contains(gate));
            let address = match function.map(|function| function.behaviour) {
                Some(Behaviour::Data(address)) => address,
                _ => gate.ok_or("the level's modules have too many imports")?,
            };
            self.machine.memory.patch(base + place, &address.to_le_bytes())?;
        }
        image
            .thread_directory
            .map_or(Ok(()), |place| self.give_thread_data(name, base.saturating_add(place)))
    }

    /// The directory's callbacks are not needed: they prepare for threads and their ends.
    fn give_thread_data(&mut self, name: &str, directory: u32) -> Outcome {
        let field = |number: u32| self.machine.memory.read_u32(directory.wrapping_add(4 * number));
        let (start, end, index, zeros) = (field(0)?, field(1)?, field(2)?, field(4)?);
        let template = self.peek(start, end.saturating_sub(start))?;
        let is_free =
            |slot: &u32| self.state.placed.iter().all(|placed| placed.thread_slot != Some(*slot));
        let slot = THREAD_DATA.step_by(4).find(is_free).ok_or("too many modules are loaded")?;
        let block = self
            .allocate(slot, zeros.saturating_add(template.len() as u32))
            .ok_or("its memory is full")?;
        self.placed(name).into_iter().for_each(|placed| placed.thread_slot = Some(slot));
        self.machine.memory.write_from(block, &template)?;
        self.machine.memory.write_u32(slot, block)?;
        Ok(self.machine.memory.patch(index, &((slot - THREAD_DATA.start) / 4).to_le_bytes())?)
    }

    pub(crate) fn unload(&mut self, name: &str) {
        self.images.remove(name);
        for placed in self.state.placed.extract_if(.., |placed| placed.name == name) {
            self.machine.memory.unmap(placed.base, placed.size);
            placed.thread_slot.into_iter().for_each(|owner| _ = self.state.heap.free_all(owner));
        }
    }

    pub(crate) fn allocate(&mut self, owner: u32, size: u32) -> Option<u32> {
        self.state.heap.allocate(&mut self.machine.memory, owner, size)
    }

    /// Takes work that is done for a module off the instructions that it has left.
    pub(crate) fn charge(&mut self, count: u64) -> Outcome {
        self.limit = self.limit.saturating_sub(count);
        if self.machine.executed > self.limit { Err(Trap::Exhausted.into()) } else { Ok(()) }
    }

    /// Clearing is cheap, and must leave a module the instructions to fill its whole heap.
    pub(crate) fn charge_for_zeros(&mut self, size: u32) -> Outcome {
        self.charge((size / 16).into())
    }

    /// Reads memory free of charge.
    pub(crate) fn peek(&self, address: u32, size: u32) -> Outcome<Vec<u8>> {
        if size > MOST_HEAP {
            return Err(format!("{size} bytes at {address:#010x} are more than it can have").into());
        }
        let mut bytes = vec![0; size as usize];
        self.machine.memory.read_into(address, &mut bytes)?;
        Ok(bytes)
    }

    pub(crate) fn read(&mut self, address: u32, size: u32) -> Outcome<Vec<u8>> {
        let bytes = self.peek(address, size)?;
        self.charge(size.div_ceil(4).into()).map(|()| bytes)
    }

    pub(crate) fn write(&mut self, address: u32, bytes: &[u8]) -> Outcome {
        self.machine.memory.write_from(address, bytes)?;
        self.charge(bytes.len().div_ceil(4) as u64)
    }

    /// The bytes from `address` up to the first `end`, but no more than `most`.
    pub(crate) fn bytes_before(&mut self, address: u32, end: u8, most: u32) -> Outcome<Vec<u8>> {
        let mut bytes = Vec::new();
        while bytes.len() < most as usize {
            let page =
                self.machine.memory.rest_of_page(address.wrapping_add(bytes.len() as u32))?;
            let page = &page[..page.len().min(most as usize - bytes.len())];
            let found = memchr::memchr(end, page);
            bytes.extend_from_slice(&page[..found.unwrap_or(page.len())]);
            if found.is_some() {
                break;
            }
        }
        self.charge(bytes.len() as u64).map(|()| bytes)
    }

    pub(crate) fn string(&mut self, address: u32, most: Option<u32>) -> Outcome<Vec<u8>> {
        let string =
            self.bytes_before(address, 0, most.unwrap_or(u32::MAX).min(LONGEST_STRING + 1))?;
        if string.len() > LONGEST_STRING as usize {
            return Err(format!(
                "the string at {address:#010x} is longer than {LONGEST_STRING} bytes"
            )
            .into());
        }
        Ok(string)
    }
}
