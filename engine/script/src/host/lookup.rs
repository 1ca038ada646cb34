//! From the names in a script to the numbers that it passes around, and back.

use std::collections::HashMap;
use std::rc::Rc;

use adit_dallas::Type;
use adit_level::{Level, Name, ObjectType};
use adit_vfs::names::fold;
use adit_world::Object;

use crate::value::{handle, raw};
use crate::{Context, NONE};

/// The world takes sounds and textures by name, with or without a table. Scripts get a number
/// for each name that they ask about.
#[derive(Default)]
pub(super) struct Interned {
    pub(super) names: Vec<Rc<str>>,
    numbers: HashMap<String, i32>,
}

impl Interned {
    /// Texture numbers travel in 16 bits.
    const MOST: usize = i16::MAX as usize;

    pub(super) fn of(names: &[Rc<str>]) -> Self {
        let mut interned = Self::default();
        names.iter().for_each(|name| _ = interned.number(name));
        interned
    }

    pub(super) fn name(&self, number: i32) -> Option<Rc<str>> {
        self.names.get(usize::try_from(number).ok()?).cloned()
    }

    pub(super) fn number(&mut self, name: &str) -> i32 {
        let key = fold(name);
        if !name.is_empty() && self.names.len() < Self::MOST && !self.numbers.contains_key(&key) {
            self.numbers.insert(key.clone(), self.names.len() as i32);
            self.names.push(name.into());
        }
        self.numbers.get(&key).copied().unwrap_or(NONE)
    }
}

/// The number and name of each room, trigger, path, matcen or goal, or the handle and name of
/// each object or door, as the level has them.
pub(crate) fn named_in(level: &Level, kind: Type) -> Vec<(i32, &Name)> {
    fn counted<'a>(names: impl Iterator<Item = &'a Name>) -> Vec<(i32, &'a Name)> {
        (0..).zip(names).collect()
    }
    let objects = level.objects.iter();
    let objects =
        objects.filter(|object| kind != Type::Door || object.object_type == ObjectType::DOOR);
    let mut named = match kind {
        Type::Object | Type::Door => objects.map(|o| (raw(o.handle), &o.name)).collect(),
        Type::Room => {
            level.rooms.iter().map(|(number, room)| (number as i32, &room.name)).collect()
        }
        Type::Trigger => counted(level.triggers.iter().map(|trigger| &trigger.name)),
        Type::Path => counted(level.paths.iter().map(|path| &path.name)),
        Type::Matcen => counted(level.generators.iter().map(|matcen| &matcen.name)),
        Type::Goal => counted(level.goals.list.iter().map(|goal| &goal.name)),
        _ => Vec::new(),
    };
    named.retain(|(_, name)| !name.is_empty());
    named
}

impl Context<'_> {
    /// The handle or number of the first thing of this type and name, in any case, or [`NONE`].
    /// Every sound and texture name has a number, which holds for this level.
    pub fn find(&self, kind: Type, name: &str) -> i32 {
        match kind {
            Type::Sound | Type::Texture => self.host.names.borrow_mut().number(name),
            Type::Object => raw(self.world.find_object(name)),
            Type::Goal
                if let Some(goal) = self.world.find_goal(name).filter(|_| !name.is_empty()) =>
            {
                goal as i32
            }
            Type::Door => {
                let mut doors =
                    self.world.objects().filter(|o| o.object_type() == ObjectType::DOOR);
                let found =
                    doors.find(|door| !name.is_empty() && adit_bytes::text::same(&door.name, name));
                raw(found.map(Object::handle))
            }
            _ => {
                let mut named = named_in(self.world.level(), kind).into_iter();
                named.find(|(_, own)| own.matches(name)).map_or(NONE, |(number, _)| number)
            }
        }
    }

    /// The name behind a result of [`Context::find`].
    pub fn name_of(&self, kind: Type, number: i32) -> Option<Rc<str>> {
        match kind {
            Type::Sound | Type::Texture => self.host.names.borrow().name(number),
            Type::Object | Type::Door => {
                let name = self.world.object(handle(number))?.name.as_str();
                (!name.is_empty()).then(|| name.into())
            }
            _ => {
                let mut named = named_in(self.world.level(), kind).into_iter();
                named.find(|(own, _)| *own == number).map(|(_, name)| name.text().into())
            }
        }
    }
}
