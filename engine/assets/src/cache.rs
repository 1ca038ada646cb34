//! Values made once for each name, however many threads ask.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use adit_vfs::names;

type Slots<T> = HashMap<String, Arc<OnceLock<T>>>;

pub(crate) struct Cache<T>(Mutex<Slots<T>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Cache<T> {
    /// The value for `name`, in any letter case. Other names stay available while it is made.
    pub(crate) fn get(&self, name: &str, make: impl FnOnce() -> T) -> T {
        let slot = Arc::clone(self.slots().entry(names::fold(name)).or_default());
        slot.get_or_init(make).clone()
    }

    pub(crate) fn names_where(&self, test: impl Fn(&T) -> bool) -> Vec<String> {
        let slots = self.slots();
        let passing = slots.iter().filter(|(_, slot)| slot.get().is_some_and(&test));
        passing.map(|(name, _)| name.clone()).collect()
    }

    fn slots(&self) -> MutexGuard<'_, Slots<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
