//! What the modules of one level share: their machine, and the game's memory that lies in it.
//!
//! The game saves a module only through its own handlers, which lose its globals, its heap and the
//! state of `rand`. Adit runs those handlers too, and also saves a [`Snapshot`]. Once a save or a
//! restore has ended, the machine is replaced by that, which undoes what the handlers did in it.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use adit_script::{Bytes, Osiris};
use serde::{Deserialize, Serialize};

use crate::machinery::Machinery;
use crate::process::Process;
use crate::snapshot::Snapshot;

/// The owner of the heap's blocks that the game has allocated.
pub(crate) const GAME: u32 = 0;

/// Script and mission memory, by the host's address, each with the guest's address of its copy.
type Copies = HashMap<*mut u8, (Bytes, u32)>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedSpace {
    snapshot: Snapshot,
    /// For each piece of [`Osiris::all_memory`].
    #[serde(deserialize_with = "crate::bounded::list")]
    copies: Vec<Option<u32>>,
}

#[derive(Default)]
pub(crate) struct Space {
    pub(crate) process: Process,
    copies: RefCell<Copies>,
    /// What the first module to be saved will write.
    unwritten: RefCell<Option<SavedSpace>>,
    /// What takes over when the save or the restore ends.
    next: RefCell<Option<(Machinery, Copies)>>,
}

impl Space {
    /// Where the modules find a piece of the game's memory. From now on the copy is what counts.
    pub(crate) fn place(&self, bytes: &Bytes) -> Option<u32> {
        let mut copies = self.copies.borrow_mut();
        if let Some((_, address)) = copies.get(&bytes.as_ptr()) {
            return Some(*address);
        }
        let mut machinery = self.process.machinery();
        let address = machinery.allocate(GAME, bytes.size().try_into().ok()?)?;
        machinery.machine.memory.write_from(address, &bytes.to_vec()).ok()?;
        copies.insert(bytes.as_ptr(), (bytes.clone(), address));
        Some(address)
    }

    /// Frees the copies of what the game has freed.
    pub(crate) fn sweep(&self, host: &Osiris) {
        let living: HashSet<_> = host.all_memory().iter().map(Bytes::as_ptr).collect();
        let mut machinery = self.process.machinery();
        _ = machinery.charge(living.len() as u64 / 4);
        for (_, (_, address)) in self.copies.borrow_mut().extract_if(|at, _| !living.contains(at)) {
            machinery.state.heap.free(address);
        }
    }

    /// Tells the game what the modules have written to their copies.
    pub(crate) fn copy_back(&self) {
        let machinery = self.process.machinery();
        for (bytes, address) in self.copies.borrow().values() {
            machinery
                .peek(*address, bytes.size() as u32)
                .iter()
                .for_each(|copy| bytes.fill_from(copy));
        }
    }

    pub(crate) fn begin_save(&self, host: &Osiris) {
        if self.unwritten.borrow().is_some() {
            return;
        }
        self.sweep(host);
        self.copy_back();
        let address = |bytes: &Bytes| Some(self.copies.borrow().get(&bytes.as_ptr())?.1);
        let copies = host.all_memory().iter().map(address).collect();
        let saved = SavedSpace { snapshot: Snapshot::of(&self.process.machinery()), copies };
        self.prepare(host, saved.clone());
        self.unwritten.replace(Some(saved));
    }

    pub(crate) fn take_unwritten(&self) -> Option<SavedSpace> {
        self.unwritten.take()
    }

    /// Gives `None` if what was saved is damaged.
    pub(crate) fn begin_restore(&self, host: &Osiris, saved: SavedSpace) -> Option<()> {
        let misfit = saved.snapshot.misfit(&self.process.machinery());
        let Some(name) = misfit else { return self.prepare(host, saved) };
        self.next.take();
        host.warn_once(&format!(
            "this game was saved with another build of {name}, so the modules keep only what \
             they saved themselves"
        ));
        Some(())
    }

    fn prepare(&self, host: &Osiris, saved: SavedSpace) -> Option<()> {
        let machinery = saved.snapshot.revive(&self.process.machinery())?;
        let pairs = host.all_memory().into_iter().zip(saved.copies);
        let copies = pairs.filter_map(|(bytes, address)| Some((bytes.as_ptr(), (bytes, address?))));
        self.next.replace(Some((machinery, copies.collect())));
        Some(())
    }

    /// Whether a snapshot is about to take over.
    pub(crate) fn is_changing(&self) -> bool {
        self.next.borrow().is_some()
    }

    /// Ends a save or a restore.
    pub(crate) fn settle(&self) {
        self.unwritten.take();
        if let Some((machinery, copies)) = self.next.take() {
            *self.process.machinery() = machinery;
            self.copies.replace(copies);
        }
    }
}

impl Drop for Space {
    /// Mission memory outlasts the level.
    fn drop(&mut self) {
        self.copy_back();
    }
}
