//! The host: its state, and its life from a level's start to its end.

mod binding;
mod dispatch;
mod guard;
mod kinds;
mod lookup;
mod save;
mod trace;

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use adit_world::World;

pub use guard::{MOST_NESTED_EVENTS, MOST_WORK_PER_EVENT};
pub(crate) use lookup::named_in;
pub use trace::TraceDetail;

use crate::memory::Chunk;
use crate::standard::{Pending, Shared};
use crate::timers::Timers;
use crate::{Context, Error, Loader, Mission, Module};

/// What a host is made from. The default runs doors and powerups only.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Setup {
    /// The level's script.
    pub level_module: Option<Rc<dyn Module>>,
    /// Where game modules come from, other than the built-in one.
    pub loader: Option<Rc<dyn Loader>>,
    /// What earlier levels of the mission left.
    pub mission: Rc<Mission>,
    /// Whether to keep a trace for [`Osiris::take_trace`], and how full a one.
    pub trace: Option<TraceDetail>,
}

impl Setup {
    /// A setup that runs `module` as the level's script.
    pub fn with_level_module(module: impl Module + 'static) -> Self {
        Self { level_module: Some(Rc::new(module)), ..Self::default() }
    }
}

/// The script host of one running level.
#[derive(Default)]
pub struct Osiris {
    setup: Setup,
    bindings: RefCell<binding::Bindings>,
    guard: guard::Guard,
    names: RefCell<lookup::Interned>,
    /// The kinds that no page describes, numbered after those that one does.
    unlisted_kinds: RefCell<lookup::Interned>,
    trace: RefCell<trace::Trace>,
    warned: RefCell<HashSet<String>>,
    pub(crate) timers: RefCell<Timers>,
    pub(crate) chunks: RefCell<Vec<Chunk>>,
    pub(crate) shared: RefCell<Shared>,
    pub(crate) pending: RefCell<Pending>,
}

impl Osiris {
    /// Loads the level's module and becomes the scripts of `world`, which should not have started.
    ///
    /// # Errors
    /// If the level's module refuses to start. The world is then left with the scripts that it had.
    pub fn attach(world: &mut World, setup: Setup) -> Result<Rc<Self>, Error> {
        let host = Rc::new(Self { setup, ..Self::default() });
        host.context(world).load_level_module()?;
        world.set_scripts(host.clone());
        Ok(host)
    }

    /// Ends the level's scripts, without an event, and stops every module.
    pub fn end(&self, world: &mut World) {
        self.context(world).unload_all();
        self.timers.take();
        self.pending.take();
    }

    /// What modules use to act on the host and `world`.
    pub fn context<'a>(&'a self, world: &'a mut World) -> Context<'a> {
        Context { host: self, world }
    }

    /// What outlasts the level.
    pub fn mission(&self) -> &Rc<Mission> {
        &self.setup.mission
    }

    /// Logs a warning, unless it has been logged for this level.
    pub fn warn_once(&self, message: &str) {
        const MOST_REMEMBERED: usize = 1000;
        let mut warned = self.warned.borrow_mut();
        if warned.len() < MOST_REMEMBERED && !warned.contains(message) {
            log::warn!("{message}");
            warned.insert(message.to_owned());
        }
    }

    /// The warnings logged so far, sorted.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings: Vec<_> = self.warned.borrow().iter().cloned().collect();
        warnings.sort();
        warnings
    }
}
