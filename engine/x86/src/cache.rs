//! Decoded instructions, kept in blocks that run from an address to the next jump.

use std::collections::HashMap;

use crate::decode::{Form, LONGEST_INSTRUCTION, Op};
use crate::{Access, Memory};

const LONGEST_BLOCK: usize = 64;
/// Beyond this the cache starts afresh. It bounds the memory that hostile code can take.
const MOST_OPS: usize = 1 << 19;
const RECENT_BLOCKS: usize = 1 << 15;

#[derive(Clone, Copy, Debug, Default)]
struct Block {
    address: u32,
    first: u32,
    /// 0 in a place of [`Cache::recent`] that is not in use.
    count: u32,
}

/// An instruction in a writable page, with the bytes that it was decoded from.
type Changeable = (([u8; LONGEST_INSTRUCTION], usize), Op);

pub(crate) struct Cache {
    ops: Vec<Op>,
    blocks: HashMap<u32, Block>,
    /// A front for `blocks` that needs no hashing.
    recent: Box<[Block; RECENT_BLOCKS]>,
    changeable: Vec<Option<Changeable>>,
}

impl Default for Cache {
    fn default() -> Self {
        let (ops, blocks, changeable) = Default::default();
        let recent = vec![Block::default(); RECENT_BLOCKS]
            .try_into()
            .expect("the length is that of the array");
        Self { ops, blocks, changeable, recent }
    }
}

#[inline(always)]
fn place(address: u32) -> usize {
    (address ^ address >> 15) as usize % RECENT_BLOCKS
}

fn is_changeable(memory: &Memory, address: u32, length: usize) -> bool {
    let ends = [address, address.wrapping_add(length.saturating_sub(1) as u32)];
    ends.iter().any(|&end| memory.access(end).is_some_and(|it| it.contains(Access::WRITE)))
}

impl Cache {
    pub(crate) fn clear(&mut self) {
        self.ops.clear();
        for (address, _) in self.blocks.drain() {
            self.recent[place(address)] = Block::default();
        }
    }

    /// The instructions to run at `address`. There are none where there is no code.
    #[inline(always)]
    pub(crate) fn at(&mut self, address: u32, memory: &Memory) -> &[Op] {
        let block = self.recent[place(address)];
        if block.address == address && block.count != 0 {
            self.ops(block)
        } else {
            self.find(address, memory)
        }
    }

    #[inline(always)]
    fn ops(&self, block: Block) -> &[Op] {
        &self.ops[block.first as usize..block.first as usize + block.count as usize]
    }

    #[inline(never)]
    fn find(&mut self, address: u32, memory: &Memory) -> &[Op] {
        if !memory.access(address).is_some_and(|access| access.contains(Access::EXECUTE)) {
            return &[];
        }
        if is_changeable(memory, address, LONGEST_INSTRUCTION) {
            return self.single(address, memory);
        }
        let block = self.blocks.get(&address).copied();
        let block = block.unwrap_or_else(|| self.decode(address, memory));
        self.recent[place(address)] = block;
        self.ops(block)
    }

    /// Code that can rewrite itself is taken an instruction at a time, and compared each time.
    fn single(&mut self, address: u32, memory: &Memory) -> &[Op] {
        self.changeable.resize(RECENT_BLOCKS, None);
        let (code, kept) = (memory.code_at(address), &mut self.changeable[place(address)]);
        kept.take_if(|(bytes, op)| *bytes != code || op.at != address);
        let (_, op) = kept.get_or_insert_with(|| (code, Op::decode(&code.0[..code.1], address)));
        std::slice::from_ref(op)
    }

    fn decode(&mut self, address: u32, memory: &Memory) -> Block {
        if self.ops.len() + LONGEST_BLOCK > MOST_OPS {
            self.clear();
        }
        let (first, mut at) = (self.ops.len(), address);
        while self.ops.len() - first < LONGEST_BLOCK {
            let (window, available) = memory.code_at(at);
            let op = Op::decode(&window[..available], at);
            // What is no instruction here may become one when the next page is mapped.
            let must_wait = op.form == Form::Invalid || is_changeable(memory, at, available);
            if at != address && must_wait {
                break;
            }
            self.ops.push(op);
            at = op.end();
            if op.ends_block() {
                break;
            }
        }
        let block = Block { address, first: first as u32, count: (self.ops.len() - first) as u32 };
        self.blocks.insert(address, block);
        block
    }
}
