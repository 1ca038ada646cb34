//! What runs a compiled module's code.

use adit_bytes::{Reader, Writer};
use adit_script::Context;

use crate::{Guest, Home};

/// A function that a module exports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntryPoint {
    /// `InitializeDLL`
    Initialize,
    /// `ShutdownDLL`
    ShutDown,
    /// `GetGOScriptID`
    KindScript,
    /// `CreateInstance`
    Create,
    /// `DestroyInstance`
    Destroy,
    /// `CallInstanceEvent`
    Event,
    /// `SaveRestoreState`
    SaveOrRestore,
    /// `GetTriggerScriptID`
    TriggerScript,
    /// `GetCOScriptList`
    ObjectScripts,
}

impl EntryPoint {
    /// All of them. `entry as usize` is its place here.
    pub const ALL: [Self; 9] = [
        Self::Initialize,
        Self::ShutDown,
        Self::KindScript,
        Self::Create,
        Self::Destroy,
        Self::Event,
        Self::SaveOrRestore,
        Self::TriggerScript,
        Self::ObjectScripts,
    ];

    fn signature(self) -> (&'static str, usize) {
        match self {
            Self::Initialize => ("InitializeDLL", 1),
            Self::ShutDown => ("ShutdownDLL", 0),
            Self::KindScript => ("GetGOScriptID", 2),
            Self::Create => ("CreateInstance", 1),
            Self::Destroy => ("DestroyInstance", 2),
            Self::Event => ("CallInstanceEvent", 4),
            Self::SaveOrRestore => ("SaveRestoreState", 2),
            Self::TriggerScript => ("GetTriggerScriptID", 2),
            Self::ObjectScripts => ("GetCOScriptList", 2),
        }
    }

    /// Its name in C.
    pub fn name(self) -> &'static str {
        self.signature().0
    }

    /// How many arguments it takes. Each is an integer or a pointer.
    pub fn argument_count(self) -> usize {
        self.signature().1
    }

    /// Whether only a level's module needs it.
    pub fn is_for_levels(self) -> bool {
        matches!(self, Self::TriggerScript | Self::ObjectScripts)
    }
}

/// A loaded module whose entry points can be called. It passes the module's calls to
/// [`call`](crate::call).
#[allow(unused_variables)]
pub trait Machine: Guest {
    /// The address that the module calls for this place in the table.
    fn function_address(&self, place: usize) -> u64;

    /// The address of `size` bytes of zeros, aligned for any C type, unless there is no room.
    fn allocate(&self, size: usize) -> Option<u64>;

    /// Frees what [`Machine::allocate`] gave.
    fn release(&self, address: u64);

    /// Whether the module exports this.
    fn has(&self, entry: EntryPoint) -> bool;

    /// Calls an entry point that it has, and gives the register that holds the result.
    ///
    /// # Errors
    /// Why the module had to be stopped.
    fn enter(
        &self,
        cx: &mut Context,
        home: &Home,
        entry: EntryPoint,
        arguments: &[u64],
    ) -> Result<u64, String>;

    /// Does what must come before `InitializeDLL`.
    fn start(&self, cx: &mut Context, home: &Home) -> Result<(), String> {
        Ok(())
    }

    /// Does what must come after `ShutdownDLL`.
    fn stop(&self, cx: &mut Context, home: &Home) {}

    /// Whether it will run none of the module's code again, and has said why.
    fn is_stopped(&self) -> bool {
        false
    }

    /// Brings the pieces given to [`Guest::place`] up to date, as they are about to be saved.
    fn before_save(&self, cx: &Context) {}

    /// Is told that all state has been saved, or restored.
    fn after_state(&self) {}

    /// Adds its own state to what the module has saved.
    fn save(&self, cx: &Context, out: &mut Writer) {}

    /// Reads what [`Machine::save`] wrote.
    fn restore(&self, cx: &Context, saved: &mut Reader) -> adit_bytes::Result<()> {
        Ok(())
    }
}
