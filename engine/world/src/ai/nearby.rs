//! The objects around a place, as far as openings lead.

use adit_level::{Bounds, Handle, Location, ObjectType, PortalFlags};
use glam::Vec3;
use smallvec::{SmallVec, smallvec};

use crate::space::Opening;
use crate::{Object, World};

const MOST_ROOMS: usize = 20;

type Rooms = SmallVec<[usize; MOST_ROOMS]>;

impl Object {
    /// Whether it is the ship or an AI.
    pub(super) fn is_actor(&self) -> bool {
        self.ai.in_control && !self.is_wreck || self.object_type() == ObjectType::PLAYER
    }
}

impl World {
    /// Up to `most` objects that pass a test and reach into the cube of half-side `reach` around a
    /// point, those in nearer rooms first. Indoors the search spreads through portals to at most 20
    /// rooms, and unless `through_barriers` it stops at shut doors and at what bars a portal.
    /// Outdoors it enters no room.
    pub fn nearby(
        &self,
        centre: Vec3,
        location: Location,
        reach: f32,
        most: usize,
        through_barriers: bool,
        test: impl Fn(&Object) -> bool,
    ) -> Vec<Handle> {
        let cube = Bounds { min: centre, max: centre }.grown(reach.max(0.0));
        let candidates = self.objects_within(cube).filter(|object| test(object));
        let found = self.by_room(candidates, cube, location, through_barriers);
        found.into_iter().take(most).map(|(_, object)| object.handle).collect()
    }

    /// What [`Self::nearby`] finds of the other actors around one.
    pub(super) fn actors_near(
        &self,
        object: &Object,
        reach: f32,
        most: usize,
    ) -> impl Iterator<Item = &Object> + use<'_> {
        let cube = Bounds { min: object.position(), max: object.position() }.grown(reach.max(0.0));
        let is_other = |other: &&Object| other.handle != object.handle && other.is_actor();
        let candidates = self.objects_to_meet(cube, false).filter(is_other);
        self.by_room(candidates, cube, object.location, false).into_iter().take(most).map(|it| it.1)
    }

    /// Those of some objects that a search reaches, each after the rank of its room.
    fn by_room<'a>(
        &self,
        candidates: impl Iterator<Item = &'a Object>,
        cube: Bounds,
        location: Location,
        through_barriers: bool,
    ) -> SmallVec<[(usize, &'a Object); 12]> {
        let (mut rooms, mut found) = (Rooms::new(), SmallVec::new());
        for object in candidates.filter(|object| object.is_present()) {
            let rank = match (location.room(), object.location.room()) {
                (here, there) if here == there => Some(0),
                (Some(here), Some(there)) => {
                    if rooms.is_empty() {
                        rooms = self.rooms_around(here, cube, through_barriers);
                    }
                    rooms.iter().position(|&room| room == there)
                }
                _ => None,
            };
            if let Some(rank) = rank {
                found.push((rank, object));
            }
        }
        if !rooms.is_empty() {
            found.sort_by_key(|(rank, _)| *rank);
        }
        found
    }

    fn rooms_around(&self, start: usize, cube: Bounds, through_barriers: bool) -> Rooms {
        let mut rooms: Rooms = smallvec![start];
        let mut next = 0;
        while let Some(&room) = rooms.get(next) {
            next += 1;
            for opening in self.fixed.space.openings(Some(room)) {
                if let Some(beyond) = opening.beyond
                    && rooms.len() < MOST_ROOMS
                    && cube.overlaps(opening.bounds)
                    && !rooms.contains(&beyond)
                    && (through_barriers || !self.is_barred(opening))
                {
                    rooms.push(beyond);
                }
            }
        }
        rooms
    }

    pub(super) fn opening_flags(&self, opening: &Opening) -> PortalFlags {
        let portal = self.level().rooms[opening.room].faces[opening.face].portal;
        portal.and_then(|portal| self.portal_flags(opening.room, portal)).unwrap_or_default()
    }

    fn is_barred(&self, opening: &Opening) -> bool {
        let flags = self.opening_flags(opening);
        let door = opening.beyond.and_then(|room| self.door_in(room));
        flags.is_barrier()
            || flags.contains(PortalFlags::BLOCKED)
            || door.is_some_and(|door| door.opening() == 0.0)
    }
}
