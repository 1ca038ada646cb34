//! Decoded instructions, kept in blocks that run from an address to the next branch.
//!
//! A script's frame runs through far more code than the host's caches hold, and most of it once.
//! So blocks lie in the order in which they were first run, and each remembers which came next.

use std::collections::HashMap;

use crate::decode::{Brief, Form, LONGEST_INSTRUCTION, Op, Operand};
use crate::{Access, Memory};

const LONGEST_BLOCK: usize = 64;
/// Beyond this the cache starts afresh. It bounds the memory that hostile code can take.
const MOST_OPS: usize = 1 << 19;
const RECENT_BLOCKS: usize = 1 << 12;
/// The block that stands for all that is outside the cache. Coming from there is mostly a return.
const OUTSIDE: u32 = 0;

/// Instructions to run one after another.
pub(crate) struct Run<'a> {
    pub(crate) briefs: &'a [Brief],
    pub(crate) ops: &'a [Op],
    /// The address of the last.
    pub(crate) last: u32,
    /// The address after it.
    pub(crate) end: u32,
}

#[derive(Clone, Copy)]
struct Block {
    address: u32,
    last: u32,
    end: u32,
    first_op: u32,
    op_count: u8,
    ending: Form,
    /// The blocks that it last jumped to and fell or returned into. They are only guesses.
    next: [u32; 2],
}

/// An instruction in a writable page, after the bytes that it was decoded from, and its end.
type Changeable = (([u8; LONGEST_INSTRUCTION], usize), (Op, u32), Brief);

pub(crate) struct Cache {
    ops: Vec<Op>,
    /// One for each of `ops`.
    briefs: Vec<Brief>,
    blocks: Vec<Block>,
    by_address: HashMap<u32, u32>,
    /// A front for `by_address` that needs no hashing.
    recent: [u32; RECENT_BLOCKS],
    current: u32,
    /// A ring of the blocks whose calls have not returned.
    callers: [u32; 256],
    depth: u8,
    changeable: Vec<Option<Changeable>>,
}

impl Default for Cache {
    fn default() -> Self {
        let (ending, next) = (Form::Return, [OUTSIDE; 2]);
        Self {
            ops: Vec::new(),
            briefs: Vec::new(),
            blocks: vec![Block {
                address: 0,
                last: 0,
                end: 0,
                first_op: 0,
                op_count: 0,
                ending,
                next,
            }],
            by_address: HashMap::new(),
            recent: [OUTSIDE; _],
            current: OUTSIDE,
            callers: [OUTSIDE; _],
            depth: 0,
            changeable: Vec::new(),
        }
    }
}

fn place(address: u32) -> usize {
    (address ^ address >> 12) as usize % RECENT_BLOCKS
}

fn is_changeable(memory: &Memory, address: u32, length: usize) -> bool {
    let ends = [address, address.wrapping_add(length.saturating_sub(1) as u32)];
    ends.iter().any(|&end| memory.access(end).is_some_and(|it| it.contains(Access::WRITE)))
}

impl Cache {
    pub(crate) fn clear(&mut self) {
        *self = Self::default();
    }

    /// What to run at `address`, which the last run has led to, unless there is no code.
    #[inline(always)]
    pub(crate) fn at(&mut self, address: u32, memory: &Memory) -> Option<Run<'_>> {
        let mut from = self.current;
        match self.blocks[from as usize].ending {
            Form::Call | Form::CallThroughMemory => {
                self.depth = self.depth.wrapping_add(1);
                self.callers[usize::from(self.depth)] = from;
            }
            Form::Return => {
                from = self.callers[usize::from(self.depth)];
                self.depth = self.depth.wrapping_sub(1);
            }
            _ => {}
        }
        let before = &self.blocks[from as usize];
        let way = usize::from(before.end == address);
        self.current = before.next[way];
        if self.starts_at(self.current, address) {
            return Some(self.run());
        }
        self.find(address, memory, from, way)
    }

    #[inline(always)]
    fn starts_at(&self, block: u32, address: u32) -> bool {
        block != OUTSIDE && self.blocks[block as usize].address == address
    }

    #[inline(always)]
    fn run(&self) -> Run<'_> {
        let Block { last, end, first_op, op_count, .. } = self.blocks[self.current as usize];
        let part = first_op as usize..first_op as usize + usize::from(op_count);
        Run { briefs: &self.briefs[part.clone()], ops: &self.ops[part], last, end }
    }

    #[inline(never)]
    fn find(&mut self, address: u32, memory: &Memory, from: u32, way: usize) -> Option<Run<'_>> {
        self.current = OUTSIDE;
        memory.access(address).filter(|access| access.contains(Access::EXECUTE))?;
        let mut block = self.recent[place(address)];
        if !self.starts_at(block, address) {
            if is_changeable(memory, address, LONGEST_INSTRUCTION) {
                return Some(self.single(address, memory));
            }
            let known = self.by_address.get(&address).copied();
            block = known.unwrap_or_else(|| self.decode(address, memory));
        }
        if let Some(before) = self.blocks.get_mut(from as usize) {
            before.next[way] = block;
        }
        (self.current, self.recent[place(address)]) = (block, block);
        Some(self.run())
    }

    /// Code that can rewrite itself is taken an instruction at a time, and compared each time.
    fn single(&mut self, address: u32, memory: &Memory) -> Run<'_> {
        self.changeable.resize(RECENT_BLOCKS, None);
        let (code, kept) = (memory.code_at(address), &mut self.changeable[place(address)]);
        kept.take_if(|(bytes, (op, _), _)| *bytes != code || op.at != address);
        let (_, (op, end), brief) = kept.get_or_insert_with(|| {
            let decoded = Op::decode(&code.0[..code.1], address);
            (code, decoded, decoded.0.brief())
        });
        Run {
            briefs: std::slice::from_ref(brief),
            ops: std::slice::from_ref(op),
            last: address,
            end: *end,
        }
    }

    fn decode(&mut self, address: u32, memory: &Memory) -> u32 {
        if self.ops.len() + LONGEST_BLOCK > MOST_OPS {
            self.clear();
        }
        let (first_op, ending, next) = (self.ops.len() as u32, Form::Nothing, [OUTSIDE; 2]);
        let mut block =
            Block { address, last: address, end: address, first_op, op_count: 0, ending, next };
        while usize::from(block.op_count) < LONGEST_BLOCK {
            let (window, available) = memory.code_at(block.end);
            let (mut op, mut end) = Op::decode(&window[..available], block.end);
            // What is no instruction here may become one when the next page is mapped.
            let must_wait = op.form == Form::Invalid || is_changeable(memory, op.at, available);
            if block.op_count != 0 && must_wait {
                break;
            }
            // Unoptimised code is full of short jumps forward, and the block goes on after them.
            if op.form == Form::Jump && op.operands[0] == Operand::Immediate && op.immediate > op.at
            {
                (op.form, end) = (Form::Nothing, op.immediate);
            }
            self.ops.push(op);
            self.briefs.push(op.brief());
            (block.last, block.end, block.ending) = (op.at, end, op.form);
            block.op_count += 1;
            if op.ends_block() {
                break;
            }
        }
        let number = self.blocks.len() as u32;
        self.blocks.push(block);
        self.by_address.insert(address, number);
        number
    }
}
