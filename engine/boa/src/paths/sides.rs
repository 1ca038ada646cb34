//! Each side of a portal by itself: whether it can ever be passed, at what cost, and how wide it is.

use adit_level::{BoaChunk, Bounds, Face, Level, PortalFlags, Room, surface_axes};
use glam::Vec3;

use crate::textures::is_made_force_field;
use crate::{Textures, chunk};

/// The cost of a side that can never be passed.
const IMPASSABLE: f32 = -1.0;
/// Robots do not fit through anything narrower or lower.
const ROBOT_SIZE: f32 = 6.0;
/// The editor's coarse angle tables can put a span this close to that size on either side of it.
const SPAN_DOUBT: f32 = ROBOT_SIZE * 0.0005;

pub(super) struct Side {
    pub(super) center: Vec3,
    /// The distance from the room's centre, or negative.
    pub(super) cost: f32,
    pub(super) is_small: bool,
    /// Nothing says whether it can be broken, so it was taken as impassable.
    pub(super) is_guess: bool,
}

pub(super) struct SideRules<'a> {
    pub(super) level: &'a Level,
    pub(super) textures: &'a Textures,
    trusted_table: Option<&'a BoaChunk>,
}

impl<'a> SideRules<'a> {
    pub(super) fn new(level: &'a Level, textures: &'a Textures, trusts_stored_costs: bool) -> Self {
        Self {
            level,
            textures,
            trusted_table: chunk::usable(level).filter(|_| trusts_stored_costs),
        }
    }

    pub(super) fn measure(&self, number: usize, room: &Room) -> Vec<Side> {
        let room_center = room.center();
        let measure = |(index, portal): (usize, &adit_level::Portal)| {
            let (face, center) = (&room.faces[portal.face], room.portal_center(portal));
            let passable = self.may_open(number, room, index);
            let cost = if passable == Some(true) { cost(room_center, center) } else { IMPASSABLE };
            let span = least_span(room, face);
            let is_small = match self.trusted_table {
                Some(_) if (span - ROBOT_SIZE).abs() < SPAN_DOUBT => {
                    portal.flags.contains(PortalFlags::SMALL)
                }
                _ => span < ROBOT_SIZE,
            };
            Side { center, cost, is_small, is_guess: passable.is_none() }
        };
        room.portals.iter().enumerate().map(measure).collect()
    }

    /// Whether the stored table was built for this room with the same sides passable.
    pub(super) fn were_stored(&self, number: usize, sides: &[Side]) -> bool {
        self.trusted_table.is_some_and(|table| {
            let stored = chunk::live_costs(table, number, sides.len());
            stored.iter().zip(sides).all(|(&cost, side)| (cost >= 0.0) == (side.cost >= 0.0))
        })
    }

    /// Whether a side is open or might open one day, if that is known.
    fn may_open(&self, number: usize, room: &Room, index: usize) -> Option<bool> {
        let portal = &room.portals[index];
        let block = portal.flags & (PortalFlags::BLOCKED | PortalFlags::REMOVABLE);
        if portal.room.is_none() || block == PortalFlags::BLOCKED {
            return Some(false);
        }
        if !portal.flags.is_barrier() {
            return Some(true);
        }
        let texture = room.faces[portal.face].texture;
        let is_field = is_made_force_field(self.level, texture);
        let by_game = self.textures.traits(texture).map(|it| it.breakable || it.force_field);
        let by_costs = || {
            let costs = chunk::live_costs(self.trusted_table?, number, room.portals.len());
            costs.get(index).map(|&cost| cost >= 0.0)
        };
        by_game.map(|opens| opens || is_field).or_else(by_costs).or(is_field.then_some(true))
    }
}

/// Subtracts in single precision and takes the length in double, as the editor's x87 did.
fn cost(room_center: Vec3, side_center: Vec3) -> f32 {
    let length = (room_center - side_center).as_dvec3().length() as f32;
    if length.is_finite() { length } else { 0.0 }
}

/// The game measures along the world's level and upright directions, not along the shape.
fn least_span(room: &Room, face: &Face) -> f32 {
    let (right, up) = surface_axes(room.normal(face));
    let origin = room.points(face).next().unwrap_or_default();
    let flat =
        room.points(face).map(|it| Vec3::new((it - origin).dot(right), (it - origin).dot(up), 0.0));
    let size = Bounds::around(flat).size();
    size.x.min(size.y)
}
