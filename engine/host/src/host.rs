//! What the table's functions work with.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;

use adit_level::{Handle, ObjectType};
use adit_script::{Context, NONE};
use adit_vfs::{File, names};
use adit_world::Object;

use crate::Arguments;
use crate::arguments::Parameter;
use crate::files::Files;
use crate::pointer::Memory;

/// The type that tells a module that an object or a kind does not exist.
const NO_TYPE: i32 = 255;

/// What a loaded module has on the host's side.
pub struct Home {
    pub(crate) file: File,
    /// The name of its file, in lower case and without extension.
    pub(crate) stem: String,
    pub(crate) level: Option<String>,
    pub(crate) common: Rc<Common>,
    /// Its `OBJ_NONE`.
    pub(crate) no_type: i32,
    /// The checksum that it has named in refusing ours.
    pub(crate) wanted_checksum: Cell<Option<u32>>,
}

impl Home {
    /// The home of the module in `file`, which is that of the level with this file name, if any.
    pub fn new(file: File, level: Option<&str>, common: Rc<Common>) -> Self {
        let (stem, level) = (names::fold(names::stem(file.name())), level.map(str::to_owned));
        Self { file, stem, level, common, no_type: NO_TYPE, wanted_checksum: Cell::new(None) }
    }

    /// The same, for a module built with the headers of Adit 0.1, in which `OBJ_NONE` is -1.
    #[must_use]
    pub fn with_first_headers(self) -> Self {
        Self { no_type: NONE, ..self }
    }

    /// Where the module comes from.
    pub fn file(&self) -> &File {
        &self.file
    }
}

/// What the modules from one place share, since they pass files to each other.
#[derive(Default)]
pub struct Common {
    pub(crate) files: RefCell<Files>,
    /// The objects that rays pass through, until a module says otherwise.
    pub(crate) unseen: RefCell<Vec<Handle>>,
    pub(crate) folders: RefCell<Vec<PathBuf>>,
}

impl Common {
    /// Adds a folder in which modules look for files that the mounts lack.
    pub fn search_folder(&self, folder: impl Into<PathBuf>) {
        let (folder, mut folders) = (folder.into(), self.folders.borrow_mut());
        folders.retain(|other| *other != folder);
        folders.insert(0, folder);
    }
}

/// The host, as one module sees it during one of its calls.
pub(crate) struct Host<'a> {
    pub(crate) cx: Context<'a>,
    pub(crate) home: &'a Home,
    pub(crate) memory: &'a Memory<'a>,
    pub(crate) arguments: &'a mut dyn Arguments,
}

/// A negative index becomes one that nothing has.
pub(crate) fn index(number: impl TryInto<usize>) -> usize {
    number.try_into().unwrap_or(usize::MAX)
}

impl<'a> Host<'a> {
    /// The call's next argument.
    pub(crate) fn next<T: Parameter<'a>>(&mut self) -> Option<T> {
        T::take(self)
    }

    /// Logs, once, that the engine has nothing behind `what`.
    pub(crate) fn unserved<T>(&self, what: &str) -> Option<T> {
        let message =
            format!("compiled scripts use {what}, which is not supported and does nothing");
        self.cx.host.warn_once(&message);
        None
    }

    pub(crate) fn object(&self, handle: Handle) -> Option<&Object> {
        self.cx.world.object(handle)
    }

    pub(crate) fn object_mut(&mut self, handle: Handle) -> Option<&mut Object> {
        self.cx.world.object_mut(handle)
    }

    /// The handle, unless it is stale.
    pub(crate) fn living(&self, handle: Handle) -> Option<Handle> {
        self.object(handle).map(Object::handle)
    }

    /// Succeeds for the pilot's ship, and for one of its shots.
    pub(crate) fn pilot(&self, handle: Handle) -> Option<()> {
        self.cx.world.stands_for_pilot(handle).then_some(())
    }

    /// An object's id: that of its kind, or for the ship its player's slot.
    pub(crate) fn id_of(&self, object: &Object) -> i32 {
        let id = (object.object_type() != ObjectType::PLAYER)
            .then(|| self.cx.kind_id(object.object_type(), object.kind_name()));
        id.flatten().unwrap_or(0)
    }

    /// Whether an object is present, of a type and, unless that is -1, an id.
    pub(crate) fn is_of(&self, object_type: i32, id: i32) -> impl Fn(&Object) -> bool + use<> {
        let wanted = ObjectType(object_type as u8);
        let name = self.cx.kind_name(wanted, id);
        let is_any = id == NONE || wanted == ObjectType::PLAYER && id == 0;
        move |object| {
            i32::from(object.object_type().0) == object_type
                && object.is_present()
                && (is_any
                    || name.as_ref().is_some_and(|name| names::same(name, object.kind_name())))
        }
    }
}
