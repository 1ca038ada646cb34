//! The ids by which compiled scripts know kinds of object, weapon and door.

use adit_level::ObjectType;
use adit_vfs::names::same;
use adit_world::SHOT;

use crate::{Context, NONE};

/// The game moves these pages to the front, and scripts compare ids with their places.
const FIXED: [&str; 3] = ["GuideBot", "ChaffChunk", "GuideBotRed"];

impl Context<'_> {
    /// The names that have an id whatever scripts ask for, which is their place here.
    fn page_names(&self, object_type: ObjectType) -> Vec<&str> {
        let pages = self.world.data().pages();
        match object_type {
            SHOT => pages.weapons.iter().map(|page| &*page.name).collect(),
            ObjectType::DOOR => pages.doors.iter().map(|page| &*page.name).collect(),
            _ => {
                let names = pages.generics.iter().map(|page| &*page.name);
                let others = names.filter(|name| !FIXED.iter().any(|fixed| same(fixed, name)));
                FIXED.into_iter().chain(others).collect()
            }
        }
    }

    /// The id of a kind. One without a page gets a number too, since the world has defaults.
    pub fn kind_id(&self, object_type: ObjectType, name: &str) -> Option<i32> {
        let listed = self.page_names(object_type);
        listed.iter().position(|own| same(own, name)).map(|id| id as i32).or_else(|| {
            let number = self.host.unlisted_kinds.borrow_mut().number(name);
            (number != NONE).then(|| listed.len() as i32 + number)
        })
    }

    /// The name behind an id.
    pub fn kind_name(&self, object_type: ObjectType, id: i32) -> Option<String> {
        let listed = self.page_names(object_type);
        match listed.get(usize::try_from(id).ok()?) {
            Some(name) => Some((*name).to_owned()),
            None => {
                Some(self.host.unlisted_kinds.borrow().name(id - listed.len() as i32)?.to_string())
            }
        }
    }

    /// The type of a kind that has a page, or that the level has placed.
    pub fn kind_type(&self, name: &str) -> Option<ObjectType> {
        let level = self.world.level();
        let paged = self.world.data().generic(name).map(|page| ObjectType(page.class.0));
        paged.or_else(|| {
            let mut placed = level.objects.iter().filter(|object| object.object_type.is_generic());
            let found = placed.find(|it| level.kind_name(it).is_some_and(|own| own.matches(name)));
            found.map(|object| object.object_type)
        })
    }
}
