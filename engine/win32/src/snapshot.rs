//! A copy of all that the modules' machine holds, from which a game goes on exactly.

use std::collections::BTreeMap;
use std::rc::Rc;

use adit_x86::{Access, PAGE_SIZE};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::layout::{GATES, STACK, SYSTEM};
use crate::machinery::{ALL_IMAGES, Machinery, Placed, State};
use crate::{Image, Import, MOST_HEAP};

const MOST_BYTES: u32 = MOST_HEAP
    + ALL_IMAGES
    + (STACK.end - STACK.start)
    + (SYSTEM.end - SYSTEM.start)
    + (GATES.end - GATES.start);
const PAGE: usize = PAGE_SIZE as usize;

/// An address, its rights, and its bytes unless they are still those of its image, or zeros.
type Page = (u32, u8, Option<ByteBuf>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    state: State,
    executed: u64,
    #[serde(deserialize_with = "crate::bounded::list")]
    pages: Vec<Page>,
}

/// What the images' pages hold when they have just been mapped.
struct Fresh(Vec<(u32, Vec<u8>)>);

impl Fresh {
    fn new(placed: &[Placed], images: &BTreeMap<String, Rc<Image>>) -> Self {
        let fresh =
            |placed: &Placed| Some((placed.base, images.get(&placed.name)?.relocated(placed.base)));
        Self(placed.iter().filter_map(fresh).collect())
    }

    fn page(&self, address: u32) -> Option<&[u8]> {
        self.0.iter().find_map(|(base, bytes)| {
            bytes.get(address.checked_sub(*base)? as usize..)?.get(..PAGE)
        })
    }
}

impl Snapshot {
    pub(crate) fn of(machinery: &Machinery) -> Self {
        let fresh = Fresh::new(&machinery.state.placed, &machinery.images);
        let page = |(address, rights, bytes): (u32, Access, &[u8])| {
            let has_changed = bytes != fresh.page(address).unwrap_or(&[0; PAGE]);
            (address, rights.bits(), has_changed.then(|| ByteBuf::from(bytes)))
        };
        let pages = machinery.machine.memory.pages().into_iter().map(page).collect();
        Self { state: machinery.state.clone(), executed: machinery.machine.executed, pages }
    }

    /// The name of an image that is loaded now but was not when this was made, or differed.
    pub(crate) fn misfit(&self, now: &Machinery) -> Option<String> {
        let facts = |placed: &Placed| (placed.name.clone(), placed.fingerprint, placed.size);
        let was_there =
            |placed: &&Placed| self.state.placed.iter().any(|then| facts(then) == facts(placed));
        now.state.placed.iter().find(|placed| !was_there(placed)).map(|placed| placed.name.clone())
    }

    /// A machine in this state, with the images of `now`. Gives `None` if the state is damaged.
    pub(crate) fn revive(self, now: &Machinery) -> Option<Machinery> {
        let Self { mut state, executed, pages } = self;
        let sizes: u64 = state.placed.iter().map(|placed| u64::from(placed.size)).sum();
        let is_sound = pages.len() <= MOST_BYTES as usize / PAGE
            && sizes <= ALL_IMAGES.into()
            && state.placed.iter().all(|placed| placed.range().end <= GATES.start)
            && executed < 1 << 62;
        is_sound.then_some(())?;
        state.heap = state.heap.checked()?;
        let is_misfit = |placed: &Placed| {
            now.images.get(&placed.name).is_some_and(|image| image.size() != placed.size)
        };
        (!state.placed.iter().any(is_misfit)).then_some(())?;
        let fresh = Fresh::new(&state.placed, &now.images);
        let functions = state.imports.iter().map(Import::function).collect();
        let mut revived =
            Machinery { state, functions, images: now.images.clone(), ..Machinery::default() };
        (revived.machine.executed, revived.lines_printed) = (executed, now.lines_printed);
        revived.prepare_registers();
        for (address, rights, bytes) in pages {
            let memory = &mut revived.machine.memory;
            memory.map(address, PAGE_SIZE, Access::from_bits(rights)?).ok()?;
            let bytes = bytes.as_deref().map(Vec::as_slice).or_else(|| fresh.page(address));
            memory.patch(address, bytes.unwrap_or_default()).ok()?;
        }
        // A module that stayed loaded with no object to serve is not loaded again.
        let names: Vec<_> = revived.state.placed.iter().map(|placed| placed.name.clone()).collect();
        names
            .iter()
            .filter(|name| !now.images.contains_key(*name))
            .for_each(|name| revived.unload(name));
        Some(revived)
    }
}
