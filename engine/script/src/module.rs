//! What the host asks of a module, be it interpreted, built in or compiled.

use std::rc::Rc;

use adit_bytes::{Reader, Writer};
use adit_level::Handle;
use adit_vfs::names;
use adit_world::World;

use crate::{Error, Event, Osiris, Reply};

/// The host and its world, lent to a module for one call.
///
/// Nearly everything done through it can raise events, which reach modules before the call
/// returns. So a module keeps its state in cells, and holds no borrow of it across such a call.
pub struct Context<'a> {
    /// The host.
    pub host: &'a Osiris,
    /// The running level.
    pub world: &'a mut World,
}

/// One script of a module, bound to one receiver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instance {
    /// The script's id in its module.
    pub script: i32,
    /// Whatever [`Module::create`] returned.
    pub token: usize,
}

/// A set of scripts. The methods follow the entry points of a compiled module.
#[allow(unused_variables)]
pub trait Module {
    /// The stem of its file's name.
    fn name(&self) -> &str;

    /// Prepares it, once the level's objects exist. If this fails, nothing else is called.
    fn start(&self, cx: &mut Context) -> Result<(), Error> {
        Ok(())
    }

    /// Ends its life.
    fn stop(&self, cx: &mut Context) {}

    /// Whether a game module stays until the level ends, even with no object left to serve.
    fn stays_loaded(&self) -> bool {
        false
    }

    /// The script for every object or door of a kind.
    fn kind_script(&self, cx: &mut Context, kind: &str, is_door: bool) -> Option<i32> {
        None
    }

    /// A level module's script for the trigger on a face.
    fn trigger_script(&self, cx: &mut Context, room: usize, face: usize) -> Option<i32> {
        None
    }

    /// A level module's scripts for particular objects. The level's own script has the id 0.
    fn object_scripts(&self, cx: &mut Context) -> Vec<(Handle, i32)> {
        Vec::new()
    }

    /// Makes an instance of a script, and returns the [`Instance::token`].
    fn create(&self, cx: &mut Context, script: i32) -> Option<usize> {
        Some(0)
    }

    /// Ends an instance.
    fn destroy(&self, cx: &mut Context, instance: Instance) {}

    /// Answers an event.
    fn event(&self, cx: &mut Context, instance: Instance, event: &mut Event) -> Reply;

    /// Has the script of the guide-bot `me` carry out a command or, with `None`, give the number
    /// and the words of each that it offers.
    fn ask_guide(
        &self,
        cx: &mut Context,
        instance: Instance,
        me: i32,
        command: Option<u8>,
    ) -> Vec<(u8, String)> {
        Vec::new()
    }

    /// State for which the game's saves have no place. Empty if there is none.
    fn unlisted(&self) -> Vec<u8> {
        Vec::new()
    }

    /// Takes back what [`Module::unlisted`] gave, even if empty, before [`Module::restore`].
    fn restore_unlisted(&self, saved: &mut Reader) -> adit_bytes::Result<()> {
        Ok(())
    }

    /// Brings the script memory that it keeps a copy of up to date, as that is about to be saved.
    fn before_save(&self, cx: &Context) {}

    /// Is told that all state has been saved, or restored.
    fn after_state(&self) {}

    /// Saves the state of the module as a whole.
    fn save(&self, cx: &mut Context, out: &mut Writer) {}

    /// Reads what [`Module::save`] wrote.
    fn restore(&self, cx: &mut Context, saved: &mut Reader) -> adit_bytes::Result<()> {
        Ok(())
    }

    /// Answers `EVT_SAVESTATE`, for the object `me` or for [`crate::NONE`].
    fn save_instance(&self, cx: &mut Context, instance: Instance, me: i32, out: &mut Writer) {}

    /// Answers `EVT_RESTORESTATE`. It must read just what [`Module::save_instance`] wrote.
    fn restore_instance(
        &self,
        cx: &mut Context,
        instance: Instance,
        me: i32,
        saved: &mut Reader,
    ) -> adit_bytes::Result<()> {
        Ok(())
    }
}

/// Supplies the game modules that the table's pages name, other than the built-in `generic`.
pub trait Loader {
    /// The module with this lower-case stem, not yet started, if there is one.
    fn load(&self, stem: &str) -> Result<Option<Rc<dyn Module>>, Error>;

    /// Whether it is asked for `generic` too. The built-in one serves if it has none that starts.
    fn replaces_generic(&self) -> bool {
        false
    }
}

/// The name by which a module is known: that of its file, in lower case and without extension.
pub(crate) fn stem(file_name: &str) -> String {
    names::fold(names::stem(names::bare(file_name)))
}
