//! What the table's functions work with.

use std::cell::RefCell;
use std::rc::Rc;

use adit_level::{Handle, Location, ObjectType};
use adit_script::{Context, NONE, Value};
use adit_vfs::{File, names};
use adit_world::{Object, SHOT};

use crate::files::Files;

/// What a loaded module has on the host's side.
pub(crate) struct Home {
    pub(crate) file: File,
    /// The name of its file, in lower case and without extension.
    pub(crate) stem: String,
    /// The file name of the level whose module it is.
    pub(crate) level: Option<String>,
    pub(crate) common: Rc<Common>,
}

/// What the modules from one place share, since they pass handles and ids to each other.
#[derive(Default)]
pub(crate) struct Common {
    pub(crate) files: RefCell<Files>,
    /// Folders to look for files in, after the mounts.
    pub(crate) folders: RefCell<Vec<std::path::PathBuf>>,
    /// The kinds that no page describes, numbered after those that one does.
    unlisted_kinds: RefCell<Vec<String>>,
}

/// The host, as one module sees it during one of its calls.
pub(crate) struct Host<'a> {
    pub(crate) cx: Context<'a>,
    pub(crate) home: &'a Home,
}

/// Calls a standard function, as `standard!(host, aName(argument, …))`.
macro_rules! standard {
    ($host:expr, $name:ident($($argument:expr),*)) => {{
        let arguments = [$(crate::host::Passed::value($argument)),*];
        $host.call(stringify!($name), &arguments)
    }};
}
pub(crate) use standard;

/// A C value as an argument of a standard function.
pub(crate) trait Passed {
    fn value(self) -> Value;
}

macro_rules! passed {
    ($($kind:ty => $through:ty),*) => {$(
        impl Passed for $kind {
            fn value(self) -> Value {
                (self as $through).into()
            }
        }
    )*};
}
passed!(i8 => i32, u8 => i32, i16 => i32, i32 => i32, u32 => i32, bool => i32);
passed!(f32 => f32, &str => &str);

pub(crate) fn handle(raw: i32) -> Handle {
    Handle(raw.cast_unsigned())
}

pub(crate) fn raw(handle: impl Into<Option<Handle>>) -> i32 {
    handle.into().map_or(NONE, |handle| handle.0.cast_signed())
}

pub(crate) fn index(number: impl TryInto<usize>) -> Option<usize> {
    number.try_into().ok()
}

pub(crate) fn number_or_none(index: Option<usize>) -> i32 {
    index.map_or(NONE, |index| index as i32)
}

pub(crate) fn location(room: i32) -> Location {
    Location::from_bits(room.cast_unsigned())
}

pub(crate) fn room_number(location: Location) -> i32 {
    location.to_bits().cast_signed()
}

impl Host<'_> {
    pub(crate) fn call(&mut self, name: &str, arguments: &[Value]) -> Value {
        self.cx.call(name, arguments).unwrap_or(Value::Int(0))
    }

    /// Logs, once, that the engine has nothing behind `what`.
    pub(crate) fn unserved<T>(&self, what: &str) -> Option<T> {
        let message =
            format!("compiled scripts use {what}, which is not supported and does nothing");
        self.cx.host.warn_once(&message);
        None
    }

    pub(crate) fn object(&self, raw: i32) -> Option<&Object> {
        self.cx.world.object(handle(raw))
    }

    pub(crate) fn object_mut(&mut self, raw: i32) -> Option<&mut Object> {
        self.cx.world.object_mut(handle(raw))
    }

    pub(crate) fn ship(&self) -> i32 {
        raw(self.cx.world.player().ship())
    }

    /// Succeeds for the pilot's ship, and for one of its shots.
    pub(crate) fn pilot(&mut self, object: i32) -> Option<()> {
        standard!(self, qObjIsPlayerOrPlayerWeapon(object)).flag().then_some(())
    }

    /// The names of the pages that objects of a type come from. An id is a place in this list.
    fn page_names(&self, object_type: ObjectType) -> Vec<&str> {
        let pages = self.cx.world.data().pages();
        match object_type {
            SHOT => pages.weapons.iter().map(|page| &*page.name).collect(),
            ObjectType::DOOR => pages.doors.iter().map(|page| &*page.name).collect(),
            _ => pages.generics.iter().map(|page| &*page.name).collect(),
        }
    }

    /// The id of a kind. One without a page gets a number too, since the world has defaults.
    pub(crate) fn kind_id(&self, object_type: ObjectType, name: &str) -> Option<i32> {
        let listed = self.page_names(object_type);
        let id = listed.iter().position(|own| own.eq_ignore_ascii_case(name)).or_else(|| {
            let mut unlisted = self.home.common.unlisted_kinds.borrow_mut();
            let known = unlisted.iter().position(|own| names::same(own, name));
            if known.is_none() && !name.is_empty() && unlisted.len() < i16::MAX as usize {
                unlisted.push(name.to_owned());
                return Some(listed.len() + unlisted.len() - 1);
            }
            Some(listed.len() + known?)
        });
        id.map(|id| id as i32)
    }

    /// The name behind an id.
    pub(crate) fn kind_name(&self, object_type: ObjectType, id: i32) -> Option<String> {
        let (listed, id) = (self.page_names(object_type), index(id)?);
        match id.checked_sub(listed.len()) {
            None => Some(listed[id].to_owned()),
            Some(beyond) => self.home.common.unlisted_kinds.borrow().get(beyond).cloned(),
        }
    }

    /// An object's id: that of its kind, or for the ship its player's slot.
    pub(crate) fn id_of(&self, object: &Object) -> i32 {
        let id = (raw(object.handle()) != self.ship())
            .then(|| self.kind_id(object.object_type(), object.kind_name()));
        id.flatten().unwrap_or(0)
    }

    /// The type of a kind that has a page, or that the level has placed.
    pub(crate) fn kind_type(&self, name: &str) -> Option<ObjectType> {
        let (world, level) = (&*self.cx.world, self.cx.world.level());
        let mut placed = level.objects.iter().filter(|object| object.object_type.is_generic());
        let paged = world.data().generic(name).map(|page| ObjectType(page.class.0));
        paged.or_else(|| {
            Some(
                placed
                    .find(|o| level.kind_name(o).is_some_and(|own| own.matches(name)))?
                    .object_type,
            )
        })
    }

    /// Whether an object is of a type and, unless that is -1, an id.
    pub(crate) fn is_of(&self, object_type: i32, id: i32) -> impl Fn(&Object) -> bool + use<> {
        let wanted = ObjectType(object_type as u8);
        let (name, is_ship) = (self.kind_name(wanted, id), wanted == ObjectType::PLAYER && id == 0);
        move |object| {
            let is_kind =
                name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(object.kind_name()));
            i32::from(object.object_type().0) == object_type
                && object.is_present()
                && (id == NONE || is_ship || is_kind)
        }
    }
}
