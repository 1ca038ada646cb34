//! Allocation, through Windows and through the C library.

use adit_x86::{Access, PAGE_SIZE};

use super::Behaviour::{Echoes, Gives, Runs};
use super::{Call, LibraryRow, WindowsRow};
use crate::heap::{self, PROCESS_HEAP};
use crate::layout::{GATES, GRANULE};
use crate::stop::Outcome;

const IN_PLACE_ONLY: u32 = 0x10;
const COMMITTED: u32 = 0x1000;
const RELEASE: u32 = 0x8000;
const FREE: u32 = 0x1_0000;

pub(super) const WINDOWS_FUNCTIONS: &[WindowsRow] = &[
    ("GetProcessHeap", 0, Gives(PROCESS_HEAP)),
    (
        "HeapCreate",
        3,
        Runs(|call| {
            let created = &mut call.machinery().state.system.heaps_created;
            *created = created.wrapping_add(1);
            Ok(*created | 1 << 30)
        }),
    ),
    (
        "HeapDestroy",
        1,
        Runs(|call| {
            let (owner, mut machinery) = (call.word()?, call.machinery());
            let count =
                if owner == PROCESS_HEAP { 0 } else { machinery.state.heap.free_all(owner) };
            machinery.charge(count as u64).map(|()| 1)
        }),
    ),
    (
        "HeapAlloc",
        3,
        Runs(|call| call.words().and_then(|[heap, _, size]| call.allocate(heap, size))),
    ),
    (
        "HeapReAlloc",
        4,
        Runs(|call| {
            let [heap, flags, block, size] = call.words()?;
            call.reallocate(heap, block, size, flags & IN_PLACE_ONLY == 0)
        }),
    ),
    ("HeapSize", 3, Runs(|call| call.words().map(|[_, _, block]| call.block_size(block)))),
    ("HeapFree", 3, Runs(|call| call.words().map(|[_, _, block]| call.free(block) | 1))),
    ("HeapValidate", 3, Gives(1)),
    ("HeapSetInformation", 4, Gives(1)),
    ("HeapQueryInformation", 5, Gives(0)),
    (
        "LocalAlloc GlobalAlloc",
        2,
        Runs(|call| call.words().and_then(|[_, size]| call.allocate(PROCESS_HEAP, size))),
    ),
    ("LocalLock GlobalLock", 1, Echoes),
    ("LocalUnlock GlobalUnlock", 1, Gives(0)),
    ("LocalFree GlobalFree", 1, Runs(free)),
    ("VirtualAlloc", 4, Runs(virtual_alloc)),
    ("VirtualFree", 3, Runs(virtual_free)),
    ("VirtualProtect", 4, Runs(virtual_protect)),
    ("VirtualQuery", 3, Runs(virtual_query)),
    ("FlushInstructionCache", 3, Gives(1)),
    (
        "IsBadReadPtr",
        2,
        Runs(|call| call.words().and_then(|[at, size]| call.lacks(at, size, Access::READ))),
    ),
    (
        "IsBadWritePtr",
        2,
        Runs(|call| call.words().and_then(|[at, size]| call.lacks(at, size, Access::WRITE))),
    ),
    ("IsBadCodePtr", 1, Runs(|call| call.word().and_then(|at| call.lacks(at, 1, Access::empty())))),
];

pub(super) const FUNCTIONS: &[LibraryRow] = &[
    // The decorated names are C++'s `new` and `delete`.
    (
        "malloc _malloc_crt _malloc_dbg ??2@YAPAXI@Z ??_U@YAPAXI@Z",
        Runs(|call| call.word().and_then(|size| call.allocate(PROCESS_HEAP, size))),
    ),
    (
        "calloc _calloc_crt _calloc_dbg",
        Runs(|call| {
            call.words()
                .and_then(|[count, size]| call.allocate(PROCESS_HEAP, count.saturating_mul(size)))
        }),
    ),
    (
        "realloc _realloc_crt _realloc_dbg",
        Runs(|call| match call.words()? {
            [0, size] => call.allocate(PROCESS_HEAP, size),
            [block, 0] => Ok(call.free(block)),
            [block, size] => call.reallocate(PROCESS_HEAP, block, size, true),
        }),
    ),
    ("free _free_dbg ??3@YAXPAX@Z ??_V@YAXPAX@Z", Runs(free)),
    ("_msize", Runs(|call| call.word().map(|block| call.block_size(block)))),
    ("_callnewh", Gives(0)),
];

impl Call<'_, '_> {
    /// Gives a block of zeros, or 0.
    pub(super) fn allocate(&self, owner: u32, size: u32) -> Outcome<u32> {
        let mut machinery = self.machinery();
        let Some(block) = machinery.allocate(owner, size) else { return Ok(0) };
        machinery.charge_for_zeros(size).map(|()| block)
    }

    fn reallocate(&self, owner: u32, block: u32, size: u32, may_move: bool) -> Outcome<u32> {
        let old_size = {
            let machinery = &mut *self.machinery();
            if machinery.state.heap.resize(&mut machinery.machine.memory, block, size) {
                return Ok(block);
            }
            machinery.state.heap.size(block).filter(|_| may_move)
        };
        let Some(old_size) = old_size else { return Ok(0) };
        let moved = self.allocate(owner, size)?;
        if moved != 0 {
            self.write(moved, &self.read(block, old_size.min(size))?)?;
            self.free(block);
        }
        Ok(moved)
    }

    /// Gives 0. What is no block is passed over, since old modules free some twice.
    fn free(&self, block: u32) -> u32 {
        self.machinery().state.heap.free(block);
        0
    }

    fn block_size(&self, block: u32) -> u32 {
        self.machinery().state.heap.size(block).unwrap_or(u32::MAX)
    }

    fn lacks(&self, address: u32, size: u32, access: Access) -> Outcome<u32> {
        let mut machinery = self.machinery();
        machinery.charge((size.min(heap::MOST_HEAP) / PAGE_SIZE).into())?;
        Ok((!machinery.machine.memory.allows(address, size, access)).into())
    }
}

fn free(call: &mut Call) -> Outcome<u32> {
    call.word().map(|block| call.free(block))
}

/// Windows' constants for the rights to a page.
const PROTECTIONS: [(u32, Access); 8] = {
    let (read_write, read_execute) =
        (Access::READ.union(Access::WRITE), Access::READ.union(Access::EXECUTE));
    let all = read_write.union(Access::EXECUTE);
    [
        (1, Access::empty()),
        (2, Access::READ),
        (4, read_write),
        (8, read_write),
        (0x20, read_execute),
        (0x10, read_execute),
        (0x40, all),
        (0x80, all),
    ]
};

fn access(protection: u32) -> Option<Access> {
    PROTECTIONS.iter().find(|row| row.0 == protection & 0xFF).map(|row| row.1)
}

fn protection(access: Option<Access>) -> u32 {
    PROTECTIONS.iter().find(|row| Some(row.1) == access).map_or(1, |row| row.0)
}

/// A region has its pages from the start, so committing changes no more than their rights.
fn virtual_alloc(call: &mut Call) -> Outcome<u32> {
    let ([address, size, _, protection], machinery) = (call.words()?, &mut *call.machinery());
    let access = access(protection).unwrap_or(Access::READ) | Access::READ | Access::WRITE;
    let (heap, memory) = (&mut machinery.state.heap, &mut machinery.machine.memory);
    let region = match address {
        0 => heap.reserve(memory, size, access),
        _ => heap
            .is_reserved(address, size)
            .then(|| memory.protect(address, size, access))
            .map(|()| address),
    };
    machinery.charge_for_zeros(region.map_or(0, |_| size.max(GRANULE)))?;
    Ok(region.unwrap_or(0))
}

fn virtual_free(call: &mut Call) -> Outcome<u32> {
    let ([address, size, kind], machinery) = (call.words()?, &mut *call.machinery());
    let (heap, memory) = (&mut machinery.state.heap, &mut machinery.machine.memory);
    if kind & RELEASE != 0 {
        heap.release(memory, address);
    } else if heap.is_reserved(address, size) {
        heap::zero(memory, address, size);
        machinery.charge_for_zeros(size)?;
    }
    Ok(1)
}

fn virtual_protect(call: &mut Call) -> Outcome<u32> {
    /// Code has to be decoded again afterwards.
    const COST: u64 = 10_000;
    let [address, size, wanted, old] = call.words()?;
    let is_own = address.saturating_add(size) < GATES.start
        && call.lacks(address, size, Access::empty())? == 0;
    let Some(wanted) = access(wanted).filter(|_| is_own) else { return Ok(0) };
    let before = protection(call.machinery().machine.memory.access(address));
    call.write_u32(old, before)?;
    let mut machinery = call.machinery();
    machinery.machine.memory.protect(address, size, wanted);
    machinery.charge(COST).map(|()| 1)
}

fn virtual_query(call: &mut Call) -> Outcome<u32> {
    const MOST_PAGES: u32 = 4096;
    let [address, record] = call.words()?;
    let (page, mut machinery) = (address - address % PAGE_SIZE, call.machinery());
    let access_at =
        |number: u32| machinery.machine.memory.access(page.wrapping_add(number * PAGE_SIZE));
    let (access, pages) =
        (access_at(0), (0..MOST_PAGES).take_while(|n| access_at(*n) == access_at(0)).count());
    let base = machinery.image_at(address).map_or(page - page % GRANULE, |image| image.base);
    let (rights, state) = (protection(access), if access.is_some() { COMMITTED } else { FREE });
    let fields =
        [page, base, rights, pages as u32 * PAGE_SIZE, state, rights, 0].map(u32::to_le_bytes);
    machinery.charge(pages as u64)?;
    machinery.write(record, fields.as_flattened()).map(|()| size_of_val(&fields) as u32)
}
