//! The table in memory, and the questions that the game asks of it.

use adit_level::{BoaChunk, Connection, Level, Location, PortalFlags, terrain};

use crate::exits::{self, Exit};
use crate::{Error, Notice, Status, Textures, paths};

/// The flags of an entry: the high byte of its stored word.
pub(crate) mod flag {
    use adit_level::BoaChunk;

    pub(crate) const VISIBLE: u8 = (BoaChunk::VISIBLE >> 8) as u8;
    pub(crate) const AUDIBLE: u8 = (BoaChunk::AUDIBLE >> 8) as u8;
    pub(crate) const MAY_BE_BLOCKED: u8 = (BoaChunk::MAY_BE_BLOCKED >> 8) as u8;
    pub(crate) const TOO_NARROW: u8 = (BoaChunk::TOO_NARROW >> 8) as u8;
}

/// What a table index stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// An indoor room.
    Indoor,
    /// The outside of a building.
    External,
    /// A terrain region that is in use, by number.
    Region(usize),
    /// A region that is not.
    SpareRegion,
    /// A gap in the room numbers, or an index past the table.
    Unused,
}

impl Place {
    /// Whether routes can start, end or pass here.
    pub fn is_node(self) -> bool {
        matches!(self, Self::Indoor | Self::Region(_))
    }

    /// Region 0 holds the high ground between the others, and so counts as next to all of them.
    pub(crate) fn share_high_ground(a: Self, b: Self) -> bool {
        matches!((a, b), (Self::Region(0), Self::Region(_)) | (Self::Region(_), Self::Region(0)))
    }
}

/// A level's table. Questions take table indices: see [`Table::index`].
///
/// An index that is unused or out of range gets the answer "no", never a panic. Methods that take
/// a level must be given the table's own, whose portal flags may have changed since.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub(crate) places: Vec<Place>,
    /// Indexed `to * side + from`, since all routes to one place form a tree that is walked together.
    pub(crate) hops: Vec<u16>,
    pub(crate) flags: Vec<u8>,
    /// By room number and portal.
    pub(crate) costs: Vec<Vec<f32>>,
    pub(crate) regions: Vec<Vec<Connection>>,
    pub(crate) mines: usize,
    pub(crate) has_visibility: bool,
}

impl Table {
    /// The most room numbers that a table in memory can have.
    pub const MAX_ROOMS: usize = 8192;
    /// The most room numbers that a stored table can have: its hops have ten bits.
    pub const MAX_STORED_ROOMS: usize = BoaChunk::NEXT_HOP as usize - BoaChunk::REGIONS;

    /// Builds everything but visibility on the current rayon pool, and brings the level's path
    /// points, small-portal flags, mine numbers and terrain regions up to date.
    ///
    /// Up to the game's 400 rooms the result is the 1999 editor's, bit for bit. Past that, routes
    /// are as short, but ties may fall differently.
    pub fn build(level: &mut Level, textures: &Textures) -> Result<(Self, Vec<Notice>), Error> {
        require_rooms(level, Self::MAX_ROOMS)?;
        let trusts_stored_costs = Status::of(level).paths_fit();
        Ok(paths::build(level, textures, trusts_stored_costs))
    }

    /// The table to play a level with: the stored one if it fits the geometry in any dialect, and
    /// otherwise a [built](Table::build) one. Unless visibility is sound, everything is visible.
    pub fn load(level: &mut Level, textures: &Textures) -> Result<(Self, Vec<Notice>), Error> {
        let status = Status::of(level);
        match Self::stored(level).filter(|_| status.paths_fit()) {
            Some(table) => Ok((Self { has_visibility: status.visibility_fits(), ..table }, vec![])),
            None => Self::build(level, textures),
        }
    }

    /// The number of indices.
    pub fn side(&self) -> usize {
        self.places.len()
    }

    /// What an index stands for.
    pub fn place(&self, index: usize) -> Place {
        self.places.get(index).copied().unwrap_or(Place::Unused)
    }

    /// The index of a room, or of a cell's region. A place that does not exist gets an unused one.
    pub fn index(&self, level: &Level, location: Location) -> usize {
        let first_region = self.side() - BoaChunk::REGIONS;
        match location {
            Location::Room(number) if number < first_region => number,
            Location::Terrain(cell) if cell < terrain::CELLS => {
                first_region + level.terrain.region(cell)
            }
            _ => self.side(),
        }
    }

    /// Whether the visible bits count. If not, everything is visible.
    pub fn has_visibility(&self) -> bool {
        self.has_visibility
    }

    /// Replaces the visible bits with what `sees` says of each pair of indices.
    pub fn set_visibility(&mut self, sees: impl Fn(usize, usize) -> bool) {
        for (to, flags) in self.flags.chunks_mut(self.places.len()).enumerate() {
            for (from, flags) in flags.iter_mut().enumerate() {
                *flags = *flags & !flag::VISIBLE | if sees(from, to) { flag::VISIBLE } else { 0 };
            }
        }
        self.has_visibility = true;
    }

    /// Whether `to` may be seen from `from`.
    pub fn visible(&self, from: usize, to: usize) -> bool {
        !self.has_visibility || from == to || self.has(from, to, flag::VISIBLE)
    }

    /// How many unordered pairs of distinct indoor rooms have their visible bit set.
    pub fn visible_pairs(&self) -> usize {
        let indoor = |end| (0..end).filter(|&index| self.places[index] == Place::Indoor);
        let seen_before = |a| indoor(a).filter(move |&b| self.has(a, b, flag::VISIBLE)).count();
        indoor(self.side()).map(seen_before).sum()
    }

    /// Whether sound carries, doors and glass aside.
    pub fn audible(&self, from: usize, to: usize) -> bool {
        self.has(from, to, flag::AUDIBLE)
    }

    /// Whether the route has a door, breakable glass, a force field or a removable block.
    pub fn may_be_blocked(&self, from: usize, to: usize) -> bool {
        self.has(from, to, flag::MAY_BE_BLOCKED)
    }

    /// Whether the route has a portal that is too small for robots.
    pub fn too_narrow(&self, from: usize, to: usize) -> bool {
        self.has(from, to, flag::TOO_NARROW)
    }

    #[inline]
    fn entry(&self, from: usize, to: usize) -> Option<usize> {
        let is_used = |index| self.place(index) != Place::Unused;
        (is_used(from) && is_used(to)).then(|| to * self.side() + from)
    }

    fn has(&self, from: usize, to: usize, flag: u8) -> bool {
        self.entry(from, to).is_some_and(|entry| self.flags[entry] & flag != 0)
    }

    /// The next place on the way, if there is a route and it has not ended.
    #[inline]
    pub fn next_hop(&self, from: usize, to: usize) -> Option<usize> {
        let hop = usize::from(self.hops[self.entry(from, to)?]);
        (hop != from && self.place(hop) != Place::Unused).then_some(hop)
    }

    /// Every place on the route, both ends included. A damaged table's loops count as no route.
    pub fn route(&self, from: usize, to: usize) -> Option<Vec<usize>> {
        self.entry(from, to)?;
        let onward = |&at: &usize| if at == to { None } else { self.next_hop(at, to) };
        let route: Vec<_> = std::iter::successors(Some(from), onward).take(self.side()).collect();
        (route.last() == Some(&to)).then_some(route)
    }

    /// The exits of a room or region in order, passable or not.
    pub fn exits<'a>(&'a self, level: &'a Level, index: usize) -> impl Iterator<Item = Exit> + 'a {
        exits::exits(level, &self.regions, index)
    }

    /// The distance from a room's centre to an exit, or `None` if the exit can never be passed.
    /// Crossing the terrain costs nothing.
    pub fn cost(&self, index: usize, exit: usize) -> Option<f32> {
        let cost = self.costs.get(index).and_then(|costs| costs.get(exit)).copied().unwrap_or(0.0);
        (cost >= 0.0).then_some(cost)
    }

    /// Whether robots and sound can take an exit of `index` as the level stands. Doors aside.
    pub fn is_passable(&self, level: &Level, index: usize, exit: &Exit) -> bool {
        let flags = exit.side(level).flags;
        exits::is_open(flags)
            && !flags.contains(PortalFlags::SMALL)
            && self.cost(index, exit.number).is_some()
    }

    /// The first passable exit from a place to its neighbour.
    pub fn exit_towards(&self, level: &Level, from: usize, neighbour: usize) -> Option<Exit> {
        let mut exits = self.exits(level, from);
        exits.find(|exit| exit.to == neighbour && self.is_passable(level, from, exit))
    }

    /// The length of the route from `b` to `a` inside the places between them, unless it is over
    /// `limit`. As in the game, a shut portal makes the length too small rather than unknown.
    pub fn distance(&self, level: &Level, a: usize, b: usize, limit: Option<f32>) -> Option<f32> {
        let cost = |from, to| self.cost(from, self.exit_towards(level, from, to)?.number);
        self.route_length(b, a, limit.unwrap_or(f32::INFINITY), |at, next| {
            (cost(at, next), cost(next, at))
        })
    }

    /// Adds up a route, given the costs of each hop's way out and way back.
    #[inline]
    pub(crate) fn route_length(
        &self,
        from: usize,
        to: usize,
        limit: f32,
        costs: impl Fn(usize, usize) -> (Option<f32>, Option<f32>),
    ) -> Option<f32> {
        self.entry(from, to)?;
        if from == to || Place::share_high_ground(self.places[from], self.places[to]) {
            return Some(0.0);
        }
        let (mut at, mut length) = (from, 0.0);
        for _ in 0..self.side() {
            let next = self.next_hop(at, to)?;
            let (out, back) = match (at == from, next == to, costs(at, next)) {
                (true, false, (_, Some(back))) => (0.0, back),
                (false, false, (Some(out), Some(back))) => (out, back),
                (false, true, (Some(out), _)) => (out, 0.0),
                _ => (0.0, 0.0),
            };
            length = add_hop(length, out, back);
            if length > limit || next == to {
                return (length <= limit).then_some(length);
            }
            at = next;
        }
        None
    }
}

/// The editor's x87 added both costs before it rounded, and ties between routes depend on that.
#[inline]
pub(crate) fn add_hop(length: f32, out: f32, back: f32) -> f32 {
    (f64::from(length) + f64::from(out) + f64::from(back)) as f32
}

pub(crate) fn require_rooms(level: &Level, most: usize) -> Result<(), Error> {
    match level.rooms.slots() {
        slots if slots > most => Err(Error::TooManyRooms { highest: slots - 1, limit: most - 1 }),
        _ => Ok(()),
    }
}

/// What each index of a level's table stands for.
pub(crate) fn places(level: &Level, regions_in_use: usize) -> Vec<Place> {
    let rooms = level.rooms.as_slice().iter().map(|slot| match slot {
        Some(room) if room.is_external() => Place::External,
        Some(_) => Place::Indoor,
        None => Place::Unused,
    });
    let region =
        |number| if number < regions_in_use { Place::Region(number) } else { Place::SpareRegion };
    rooms.chain((0..BoaChunk::REGIONS).map(region)).collect()
}
