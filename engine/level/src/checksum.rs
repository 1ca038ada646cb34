//! The checksums that tell the game whether stored results still fit the geometry.
//!
//! The level checksum adds coordinates to an integer, so its value depends on how the program that
//! computes it rounds. Each way is a [`Dialect`]. All are emulated with IEEE arithmetic alone, and
//! so give the same result on every platform.

use std::fmt;

use crate::{Level, PortalFlags, Room, Terrain};

/// The version of the table's algorithm, as it enters the checksums.
const VERSION_TERM: i32 = 25 << 24;
const CORNER_WEIGHT: usize = 16;
const FACE_WEIGHT: usize = 256;
const TWO_TO_THE_63: f64 = -(i64::MIN as f64);

/// How a build of the game rounds while it computes a checksum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// The x87 at 53 bits, as Visual C++ 6 sets it. Released levels were saved with this.
    #[default]
    Vc6,
    /// Each coordinate is rounded down first.
    Floor,
    /// Single precision throughout.
    Sse,
    /// The x87 at 64 bits.
    X87Extended,
    /// The x87 at 24 bits.
    X87Single,
}

impl Dialect {
    /// Every dialect.
    pub const ALL: &[Self] =
        &[Self::Vc6, Self::Floor, Self::Sse, Self::X87Extended, Self::X87Single];

    /// Its name on the command line and in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Vc6 => "vc6",
            Self::Floor => "floor",
            Self::Sse => "sse",
            Self::X87Extended => "x87-64",
            Self::X87Single => "x87-24",
        }
    }

    /// The builds of the game that compute it.
    pub fn builds(self) -> &'static str {
        match self {
            Self::Vc6 => "the retail Windows game, D3Edit and PiccuEngine",
            Self::Floor => "today's open-source port and the retail Macintosh game",
            Self::Sse => "the Windows source built by a current compiler",
            Self::X87Extended => "32-bit GCC builds",
            Self::X87Single => "the retail game under a driver that lowers the x87's precision",
        }
    }

    /// Adds one coordinate to the running total of a level checksum.
    #[inline]
    pub fn step(self, total: i32, coordinate: f32) -> i32 {
        match self {
            Self::Vc6 => low_word(f64::from(total) + f64::from(coordinate)),
            Self::Floor => total.wrapping_add(sse_floor(coordinate)),
            Self::Sse => sse_truncate(total as f32 + coordinate),
            Self::X87Extended => x87_step(total, coordinate, 64),
            Self::X87Single => x87_step(total, coordinate, 24),
        }
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The x87's conversion to a 64-bit integer, of which the game keeps the low half.
#[inline]
fn low_word(sum: f64) -> i32 {
    if sum.abs() < TWO_TO_THE_63 { sum as i64 as i32 } else { 0 }
}

/// SSE's conversion to a 32-bit integer, which gives the lowest one for whatever does not fit.
#[inline]
fn sse_truncate(value: f32) -> i32 {
    if value.abs() < -(i32::MIN as f32) { value as i32 } else { i32::MIN }
}

#[inline]
fn sse_floor(value: f32) -> i32 {
    let whole = sse_truncate(value);
    if whole != i32::MIN && whole as f32 > value { whole - 1 } else { whole }
}

/// The sum rounded once to `precision` bits, worked out exactly in fixed point.
fn x87_step(total: i32, coordinate: f32, precision: u32) -> i32 {
    const FRACTION_BITS: u32 = 94;
    const ONE: f64 = (1u128 << FRACTION_BITS) as f64;
    const WHOLE_FROM: f32 = (1u32 << f32::MANTISSA_DIGITS) as f32;
    if coordinate.is_nan() || f64::from(coordinate.abs()) > 2.0 * TWO_TO_THE_63 {
        return 0;
    }
    // Large coordinates are whole numbers, and need the room that the fraction would take.
    let (shift, scale) =
        if coordinate.abs() < WHOLE_FROM { (FRACTION_BITS, ONE) } else { (0, 1.0) };
    // One too small for the fraction still breaks a tie, so it must not become zero.
    let scaled = (f64::from(coordinate.abs()) * scale).ceil().copysign(coordinate.into());
    let exact = (i128::from(total) << shift) + scaled as i128;
    let whole = (round_to_even(exact.unsigned_abs(), precision) >> shift).cast_signed();
    i64::try_from(whole * exact.signum()).map_or(0, |sum| sum as i32)
}

fn round_to_even(magnitude: u128, precision: u32) -> u128 {
    let excess = (u128::BITS - magnitude.leading_zeros()).saturating_sub(precision);
    if excess == 0 {
        return magnitude;
    }
    let is_odd = magnitude >> excess & 1;
    (magnitude + (1 << (excess - 1)) - 1 + is_odd) >> excess << excess
}

impl Level {
    /// The checksum that the game compares with the two in the [`BoaChunk`](crate::BoaChunk).
    ///
    /// It covers the rooms' faces, the portal flags that matter to routes, and the terrain's heights.
    pub fn checksum(&self, dialect: Dialect) -> i32 {
        // Naming the dialect in each arm lifts the choice out of the inner loop.
        let rooms = match dialect {
            Dialect::Vc6 => self.sum_rooms(|total, x| Dialect::Vc6.step(total, x)),
            Dialect::Floor => self.sum_rooms(|total, x| Dialect::Floor.step(total, x)),
            other => self.sum_rooms(|total, x| other.step(total, x)),
        };
        rooms.wrapping_add(self.terrain.height_sum()).wrapping_add(VERSION_TERM)
    }

    // Each step depends on the total so far, so this cannot be reordered or split across threads.
    fn sum_rooms(&self, step: impl Fn(i32, f32) -> i32) -> i32 {
        let routing = PortalFlags::FLY_THROUGH | PortalFlags::BLOCKED | PortalFlags::REMOVABLE;
        let mut total = 0;
        for (number, room) in self.rooms.iter() {
            for (index, face) in room.faces.iter().enumerate() {
                for point in room.points(face) {
                    total = step(step(step(total, point.x), point.y), point.z);
                }
                let flags = |portal: usize| (room.portals[portal].flags & routing).bits() as usize;
                let stray =
                    || self.source.strays.portals.get(&(number, index)).copied().unwrap_or(0);
                let portal = face.portal.map_or_else(stray, |portal| portal + flags(portal));
                total = total.wrapping_add((CORNER_WEIGHT * face.corners.len() + portal) as i32);
            }
            total = room.count_terms(number).into_iter().fold(total, i32::wrapping_add);
        }
        total
    }

    /// The rooms whose checksum in the [`BoxCache`](crate::BoxCache) fits no dialect: those edited,
    /// added or deleted since the editor last built the level. Without a cache there are none.
    pub fn changed_rooms(&self) -> Vec<usize> {
        let Some(cache) = &self.boxes else { return Vec::new() };
        let has_changed = |&number: &usize| {
            let stored = cache.checksums.get(number).copied();
            match self.rooms.get(number) {
                Some(room) => {
                    let total = room.float_total(number);
                    !Dialect::ALL.iter().any(|&it| Some(room_checksum(total, it)) == stored)
                }
                None => stored.is_some_and(|stored| stored != 0),
            }
        };
        (0..self.rooms.slots().max(cache.checksums.len())).filter(has_changed).collect()
    }

    /// Whether there is a [`BoxCache`](crate::BoxCache) and it was made for these rooms.
    pub fn boxes_are_current(&self) -> bool {
        let Some(cache) = &self.boxes else { return false };
        let suits = |(boxes, room): (&Option<crate::RoomBoxes>, &Option<Room>)| match (boxes, room)
        {
            (Some(boxes), Some(room)) => boxes.suit(room),
            (boxes, room) => boxes.is_none() && room.is_none(),
        };
        cache.rooms.len() == self.rooms.slots()
            && cache.rooms.iter().zip(self.rooms.as_slice()).all(suits)
            && self.changed_rooms().is_empty()
    }
}

impl Room {
    /// The checksum that the [`BoxCache`](crate::BoxCache) holds for this room under `number`.
    pub fn checksum(&self, number: usize, dialect: Dialect) -> i32 {
        room_checksum(self.float_total(number), dialect)
    }

    fn float_total(&self, number: usize) -> f32 {
        let faces = self.faces.iter().fold(0.0, |total, face| {
            let total = self.points(face).fold(total, |total, it| total + it.x + it.y + it.z);
            total + (CORNER_WEIGHT * face.corners.len()) as f32
        });
        self.count_terms(number).into_iter().fold(faces, |total, term| total + term as f32)
    }

    fn count_terms(&self, number: usize) -> [i32; 3] {
        [FACE_WEIGHT * self.faces.len(), self.portals.len() << (number % 16), number]
            .map(|term| term as i32)
    }
}

/// The last addition is the only one that a dialect keeps wider than single precision.
fn room_checksum(total: f32, dialect: Dialect) -> i32 {
    let dialect = if dialect == Dialect::Floor { Dialect::Sse } else { dialect };
    dialect.step(VERSION_TERM, total)
}

impl Terrain {
    /// What [`Terrain::occlusion_stamp`] must be for the game to use the occlusion table.
    pub fn checksum(&self) -> i32 {
        let cell_numbers = (0..crate::terrain::CELLS as u32).sum::<u32>().cast_signed();
        self.height_sum().wrapping_add(cell_numbers).wrapping_add(1)
    }

    fn height_sum(&self) -> i32 {
        self.heights.iter().map(|&height| i32::from(height)).sum()
    }
}
