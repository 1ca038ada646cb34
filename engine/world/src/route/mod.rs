//! Finding the way to a room, an object or a goal.

mod detour;
mod hops;
mod marker;
mod robots;

use adit_level::{GoalFlags, GoalItem, GoalItemKind, Handle, Location};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use detour::Leg;
pub(crate) use detour::Spot;
pub use hops::boa_textures;
pub(crate) use hops::table;
pub use marker::RouteMarker;

use crate::objects::class::SHIP_WALL_SHARE;
use crate::space::cell_under;
use crate::{Object, World};

/// How many rooms ahead a route is steered round obstacles. Travellers plan again in each room.
const FINE_LEGS: usize = 2;
/// How far past a portal its waypoint lies.
const PAST_PORTAL: f32 = 3.0;
/// Models are much slimmer than their spheres, so no way is planned for a sphere larger than this.
const WIDEST: f32 = 6.0;

pub(crate) fn planning_radius(object: &Object) -> f32 {
    if object.radius > 0.0 { (object.radius * SHIP_WALL_SHARE).min(WIDEST) } else { 0.0 }
}

/// Somewhere to go.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Destination {
    /// The path point of the room with this number.
    Room(usize),
    /// Wherever this object is.
    Object(Handle),
    /// The first unfinished item of the goal with this number.
    Goal(usize),
    /// A point, and what it is in.
    Point(Vec3, Location),
}

/// A way through the level.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub(crate) spots: Vec<Spot>,
    rooms: Vec<Option<usize>>,
    is_open: bool,
}

impl Route {
    /// The points to fly through. In the first two rooms nothing lies between them; further on
    /// they are the centres of portals.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.spots.iter().map(|&(point, _)| point)
    }

    /// The rooms that it enters, in order. `None` is the outdoors.
    pub fn rooms(&self) -> &[Option<usize>] {
        &self.rooms
    }

    /// False if glass, a force field, too narrow a gap or a door that the traveller cannot open is
    /// in the way.
    pub fn is_open(&self) -> bool {
        self.is_open
    }
}

impl World {
    /// The way for an object, by the BOA's stored route. If that is barred and there is another,
    /// it is the other. `None` if the destination has no place or nothing leads there.
    pub fn route(&self, traveller: Handle, destination: Destination) -> Option<Route> {
        let object = self.object(traveller)?;
        let (end, sought) = self.place_to_seek(object, destination)?;
        let hops = self.hops(object.location, end.1, traveller)?;
        let radius = planning_radius(object);
        let located = |point, area: Option<usize>| {
            area.map_or(Location::Terrain(cell_under(point)), Location::Room)
        };
        let past = hops.iter().map(|hop| (hop.center + hop.onward * PAST_PORTAL, hop.to));
        let targets = past.map(|(point, area)| (point, located(point, area))).chain([end]);
        let mut spots = Vec::new();
        for (number, target @ (point, location)) in targets.enumerate() {
            let is_last = number == hops.len();
            let reach = sought.and_then(|handle| self.object(handle)).map_or(0.0, |o| o.radius);
            let tolerance = if is_last { 2.0 * radius + reach + 1.0 } else { f32::INFINITY };
            let leg =
                Leg { traveller, sought, radius, target: point, area: location.room(), tolerance };
            let is_passable = hops.get(number).is_none_or(|hop| self.admits(hop, traveller));
            let from = spots.last().copied().unwrap_or((object.position(), object.location));
            let way =
                (number < FINE_LEGS && is_passable).then(|| self.detour(&leg, from)).flatten();
            spots.extend(way.unwrap_or_else(|| vec![target]));
        }
        spots.push(end);
        spots.dedup_by_key(|&mut (point, _)| point);
        let is_open = hops.iter().all(|hop| self.admits(hop, traveller));
        Some(Route { spots, rooms: hops.iter().map(|hop| hop.to).collect(), is_open })
    }

    /// Where a destination is, and the object there if it is one.
    pub(crate) fn place_to_seek(
        &self,
        traveller: &Object,
        destination: Destination,
    ) -> Option<(Spot, Option<Handle>)> {
        let spot = match destination {
            Destination::Point(point, location) => (point, location),
            Destination::Room(number) => {
                let room = self.level().rooms.get(number).filter(|room| !room.is_external())?;
                (room.path_point, Location::Room(number))
            }
            Destination::Object(handle) => {
                let object = self.object(handle)?;
                return Some(((object.position(), object.location), Some(handle)));
            }
            Destination::Goal(number) => {
                let goal =
                    self.goals().get(number).filter(|g| !g.flags.contains(GoalFlags::NO_PLACE))?;
                let mut items = goal.items.iter().filter(|item| !item.done);
                return items.find_map(|item| {
                    self.place_to_seek(traveller, self.item_place(traveller, item)?)
                });
            }
        };
        crate::space::mesh::is_sane(spot.0).then_some((spot, None))
    }

    fn item_place(&self, traveller: &Object, item: &GoalItem) -> Option<Destination> {
        let index = usize::try_from(item.target).ok();
        match item.kind {
            GoalItemKind::ROOM => index.map(Destination::Room),
            GoalItemKind::OBJECT => Some(Destination::Object(Handle(item.target.cast_unsigned()))),
            GoalItemKind::TRIGGER => {
                let trigger = self.level().triggers.get(index?)?;
                self.level()
                    .trigger_face(trigger)
                    .map(|_| self.beyond_face(trigger.room, trigger.face))
            }
            GoalItemKind::TERRAIN_CELL => self.nearest_threshold(traveller, true),
            GoalItemKind::ANY_ROOM => self.nearest_threshold(traveller, false),
            _ => None,
        }
    }

    /// A point just through a face, or at it if it is a wall.
    fn beyond_face(&self, number: usize, face: usize) -> Destination {
        let room = &self.level().rooms[number];
        let (center, normal) =
            (room.face_center(&room.faces[face]), room.normal(&room.faces[face]));
        let front = center + normal / 2.0;
        let point =
            if self.is_solid(number, face) { front } else { center - normal * 2.0 * PAST_PORTAL };
        Destination::Point(point, self.follow(front, self.location_in(number, front), point))
    }

    /// The nearest way between indoors and outdoors that can be reached.
    fn nearest_threshold(&self, traveller: &Object, outward: bool) -> Option<Destination> {
        let rooms = &self.level().rooms;
        let mut ways: Vec<(f32, usize, usize)> = Vec::new();
        for (number, room) in rooms.iter().filter(|(_, room)| room.is_external() != outward) {
            let leads_across = |side: &&adit_level::Portal| {
                side.room.is_some_and(|r| rooms[r].is_external() == outward)
            };
            let distance = |side| room.portal_center(side).distance(traveller.position());
            ways.extend(
                room.portals
                    .iter()
                    .filter(leads_across)
                    .map(|side| (distance(side), number, side.face)),
            );
        }
        ways.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut places = ways.iter().map(|&(_, room, face)| self.beyond_face(room, face));
        places.find(|place| match *place {
            Destination::Point(_, location) => {
                location.room().is_none() == outward
                    && self.stored_hops(traveller.location, location, |_| true).is_some()
            }
            _ => false,
        })
    }
}
