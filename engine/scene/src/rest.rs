//! A level as it was saved, before anything has moved.

use adit_level::{Level, Location};

use crate::{Camera, Look, Object, ObjectClass, Scene};

impl Scene {
    /// The level at time 0, with its robots, power-ups, clutter, buildings and doors as placed.
    pub fn at_rest(level: &Level, camera: Camera) -> Self {
        let objects = (0..level.objects.len()).filter_map(|index| Object::placed_in(level, index));
        Self { objects: objects.collect(), ..Self::new(camera) }
    }
}

impl Object {
    /// The level's object with this index, if it is of a type that can be seen.
    pub fn placed_in(level: &Level, index: usize) -> Option<Self> {
        let placed = level.objects.get(index)?;
        // A player start is only a place.
        let class = ObjectClass::of(placed.object_type);
        let class =
            class.filter(|class| !matches!(class, ObjectClass::Ship | ObjectClass::Weapon))?;
        let look = level.kind_name(placed).map_or(Look::StandIn, |n| class.look(n.text().into()));
        let plain =
            Self::new(look, placed.position, placed.upright_orientation(), placed.location.room());
        Some(Self { class, placed: Some(index), ..plain })
    }
}

impl Camera {
    /// The view from the player start with this number, if the level has it.
    pub fn at_start(level: &Level, number: usize) -> Option<Self> {
        level.player_start(number).map(|start| Self::at_object(level, start))
    }

    /// The view from a placed object, such as a player start or a viewpoint of the editor.
    pub fn at_object(level: &Level, object: &adit_level::Object) -> Self {
        let room = match object.location {
            Location::Room(room) if level.rooms.get(room).is_some_and(|r| !r.is_external()) => {
                Some(room)
            }
            _ => None,
        };
        Self::new(object.position, object.upright_orientation(), room)
    }
}
