//! From room to room: the BOA table's route, and a fresh search when that is barred.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use adit_assets::GameData;
use adit_boa::{Exit, Place, Status, Table, TextureTraits, Textures};
use adit_formats::table::{TextureFlags, named};
use adit_level::{Handle, Level, Location, PortalFlags};
use glam::Vec3;

use crate::World;
use crate::space::Area;

/// A door at least this far open bars nobody's route.
pub(super) const OPEN_ENOUGH: f32 = 0.5;

/// What the BOA needs to know of a level's textures.
pub fn boa_textures(level: &Level, data: &GameData) -> Textures {
    let as_it_stands = |name: &str| {
        // A texture without a page is unknown, which is not the same as opaque.
        let is_procedural = data.texture_page(name)?.procedural.is_some();
        let adit_assets::TextureTraits { breakable, force_field, see_through, fly_through, .. } =
            data.texture_traits(name)?;
        let see_through = see_through || is_procedural;
        Some(TextureTraits { breakable, force_field, see_through, fly_through })
    };
    let look_up = |name: &str| {
        let (page, mut traits) = (data.texture_page(name)?, as_it_stands(name)?);
        if page.flags.contains(TextureFlags::DESTROYABLE) {
            let wrecked = named(&page.destroyed).and_then(as_it_stands);
            traits.see_through |= wrecked.is_some_and(|it| it.see_through || it.fly_through);
        }
        Some(traits)
    };
    if data.has_game_table() {
        Textures::from_table(level, look_up)
    } else {
        Textures::from_add_on(level, look_up)
    }
}

/// The stored table if it fits, or else one built on a copy of the level.
pub(crate) fn table(level: &mut Arc<Level>, data: &GameData) -> Result<Table, adit_boa::Error> {
    let status = Status::of(level);
    let Some(mut table) = Table::stored(level).filter(|_| status.paths_fit()) else {
        let textures = boa_textures(level, data);
        return Ok(Table::build(Arc::make_mut(level), &textures)?.0);
    };
    if !status.visibility_fits() {
        table.set_visibility(|_, _| true);
    }
    Ok(table)
}

/// The crossing of one portal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hop {
    pub(crate) from: Area,
    pub(crate) to: Area,
    pub(crate) center: Vec3,
    /// The unit vector out through the portal.
    pub(crate) onward: Vec3,
    index: usize,
    exit: Exit,
}

impl World {
    /// The room-to-room table in use.
    pub fn boa(&self) -> &Table {
        &self.fixed.table
    }

    pub(crate) fn index_of(&self, location: Location) -> usize {
        self.boa().index(self.level(), location)
    }

    pub(crate) fn may_see(&self, from: Location, to: Location) -> bool {
        self.boa().visible(self.index_of(from), self.index_of(to))
    }

    pub(crate) fn is_audible(&self, from: Location, to: Location) -> bool {
        self.boa().audible(self.index_of(from), self.index_of(to))
    }

    fn hops_from(&self, index: usize) -> impl Iterator<Item = Hop> {
        let area = |index| Some(index).filter(|&index| self.boa().place(index) == Place::Indoor);
        self.boa().exits(self.level(), index).map(move |exit| {
            let (room, side) = (&self.level().rooms[exit.room], exit.side(self.level()));
            let (center, onward) = (room.portal_center(side), -room.normal(&room.faces[side.face]));
            Hop { from: area(index), to: area(exit.to), center, onward, index, exit }
        })
    }

    /// The stored route. Where several portals join two rooms, it takes the first that `suits`.
    pub(crate) fn stored_hops(
        &self,
        from: Location,
        to: Location,
        suits: impl Fn(&Hop) -> bool,
    ) -> Option<Vec<Hop>> {
        let (table, [from, to]) = (self.boa(), [from, to].map(|place| self.index_of(place)));
        let is_outdoors = |index| matches!(table.place(index), Place::Region(_));
        let is_high_ground = |index| table.place(index) == Place::Region(0);
        if is_outdoors(from) && is_high_ground(to) || is_high_ground(from) && is_outdoors(to) {
            return Some(Vec::new());
        }
        let route = table.route(from, to)?;
        let pairs = route.windows(2).filter(|pair| !pair.iter().all(|&index| is_outdoors(index)));
        let hop = |pair: &[usize]| {
            self.hops_from(pair[0])
                .filter(|hop| hop.exit.to == pair[1])
                .min_by_key(|hop| !suits(hop))
        };
        pairs.map(hop).collect()
    }

    fn hop_flags(&self, hop: &Hop) -> PortalFlags {
        self.portal_flags(hop.exit.room, hop.exit.portal).unwrap_or_default()
    }

    pub(crate) fn carries_sound(&self, hop: &Hop) -> bool {
        let flags = self.hop_flags(hop);
        !(flags.is_barrier() || flags.intersects(PortalFlags::BLOCKED | PortalFlags::SMALL))
            && self.boa().cost(hop.index, hop.exit.number).is_some()
    }

    /// The length of the way across the place between two hops.
    pub(crate) fn crossing_cost(&self, into: &Hop, out: &Hop) -> f32 {
        let back = self.hops_from(out.index).find(|hop| hop.exit.to == into.index);
        let cost = |hop: &Hop| self.boa().cost(hop.index, hop.exit.number).unwrap_or(0.0);
        back.as_ref().map_or(0.0, cost) + cost(out)
    }

    /// Whether an object fits here, and no glass, force field, block or locked door stops it.
    pub(crate) fn admits(&self, hop: &Hop, traveller: Handle) -> bool {
        let face = hop.exit.side(self.level()).face;
        let door =
            hop.to.and_then(|room| self.door_in(room)).filter(|door| door.opening() < OPEN_ENOUGH);
        let opens = |door| self.can_open_door(door, traveller);
        let flags = self.hop_flags(hop);
        let is_barred = self.is_solid(hop.exit.room, face)
            || flags.contains(PortalFlags::BLOCKED)
            || flags.contains(PortalFlags::SMALL) && self.is_too_narrow(hop, traveller);
        !is_barred && door.and_then(|door| door.object).is_none_or(opens)
    }

    /// Whether an opening, with any others to the same room, is surely narrower than an object.
    fn is_too_narrow(&self, hop: &Hop, traveller: Handle) -> bool {
        let (room, side) = (&self.level().rooms[hop.exit.room], hop.exit.side(self.level()));
        let alike = room.portals.iter().filter(|other| other.room == side.room);
        let points: Vec<Vec3> =
            alike.flat_map(|other| room.points(&room.faces[other.face])).collect();
        let width = |across: Vec3| {
            let reach =
                |way: Vec3| points.iter().map(|point| point.dot(way)).fold(f32::MIN, f32::max);
            reach(across) + reach(-across)
        };
        let corners = room.points(&room.faces[side.face]);
        let edges = corners.clone().zip(corners.cycle().skip(1));
        let needed = 2.0 * self.object(traveller).map_or(0.0, super::planning_radius);
        edges
            .filter_map(|(a, b)| hop.onward.cross(b - a).try_normalize())
            .any(|across| width(across) < needed)
    }

    /// The stored route if it is open and roomy, else the shortest such, else an open one through
    /// small portals, else the stored one all the same.
    pub(crate) fn hops(&self, from: Location, to: Location, traveller: Handle) -> Option<Vec<Hop>> {
        let is_open = |hop: &Hop| self.admits(hop, traveller);
        let is_roomy =
            |hop: &Hop| is_open(hop) && !self.hop_flags(hop).contains(PortalFlags::SMALL);
        let stored = self.stored_hops(from, to, is_roomy);
        if stored.as_ref().is_some_and(|hops| hops.iter().all(is_roomy)) {
            return stored;
        }
        let is_outdoors = from.room().is_none() && to.room().is_none();
        let searched =
            self.search_hops(from, to, is_roomy).or_else(|| self.search_hops(from, to, is_open));
        searched.or(stored).or(is_outdoors.then(Vec::new))
    }

    /// Dijkstra's search, backwards from the goal, so that every room on the way agrees on it.
    fn search_hops(
        &self,
        from: Location,
        to: Location,
        suits: impl Fn(&Hop) -> bool,
    ) -> Option<Vec<Hop>> {
        let (side, [from, to]) = (self.boa().side(), [from, to].map(|place| self.index_of(place)));
        let mut arrivals: Vec<Vec<Hop>> = vec![Vec::new(); side];
        for hop in (0..side).flat_map(|index| self.hops_from(index)).filter(suits) {
            arrivals.get_mut(hop.exit.to)?.push(hop);
        }
        let mut best: Vec<Option<(u64, Hop)>> = vec![None; side];
        let mut queue = BinaryHeap::from([Reverse((0_u64, to))]);
        while let Some(Reverse((length, index))) = queue.pop() {
            let onward = best.get(index)?.map(|(_, hop)| hop.center);
            for hop in arrivals[index].iter().filter(|hop| hop.index != to) {
                let across = onward.map_or(0.0, |next| next.distance(hop.center));
                let length = length + 1 + u64::from(across as u32);
                if best[hop.index].is_none_or(|(shortest, _)| length < shortest) {
                    best[hop.index] = Some((length, *hop));
                    queue.push(Reverse((length, hop.index)));
                }
            }
        }
        let next = |index: usize| best.get(index).copied().flatten().map(|(_, hop)| hop);
        let hops = std::iter::successors(next(from), |hop| next(hop.exit.to));
        Some(hops.take(side).collect()).filter(|_| from == to || next(from).is_some())
    }
}
