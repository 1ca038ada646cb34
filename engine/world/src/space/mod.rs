//! The level's fixed geometry, prepared for sweeps and for knowing which room a point is in.
//!
//! Rooms are neither convex nor disjoint, so a position alone does not name a room. Everything
//! that moves carries its [`Location`] along. A sweep tests the room that it starts in and each
//! room behind an open portal that it touches; the outdoors counts as one more room, made of the
//! ground and every building's skin.

pub(crate) mod mesh;
mod outdoors;
mod tracking;
mod vicinity;

use adit_level::sweep::{Hit, Sweep};
use adit_level::{Bounds, FaceFlags, Handle, Level, Location, Room};
use glam::Vec3;
use smallvec::{SmallVec, smallvec};

use mesh::{Mesh, Piece, Reach};
pub(crate) use outdoors::cell_under;
pub(crate) use vicinity::Vicinity;

/// The area of the smallest hole in a shell that matters.
const SMALLEST_HOLE: f32 = 50.0;

/// What a sweep can run into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Surface {
    /// A face of a room or building.
    Face {
        /// The room's number.
        room: usize,
        /// The index of the face there.
        face: usize,
    },
    /// The ground of this terrain cell.
    Ground(usize),
    /// The sky's ceiling or the edge of the level.
    Boundary,
    /// An object.
    Object(Handle),
}

/// Where a sweep ends early.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The share of the way that is clear, from 0 to 1.
    pub fraction: f32,
    /// The point that is touched.
    pub point: Vec3,
    /// The unit vector from there to the sphere's centre.
    pub normal: Vec3,
    /// What is touched.
    pub surface: Surface,
    /// The normal of another surface that is touched at the same moment.
    pub(crate) twin: Option<Vec3>,
}

impl Contact {
    pub(crate) fn new(Hit { fraction, normal, point }: Hit, surface: Surface) -> Self {
        Self { fraction, point, normal, surface, twin: None }
    }

    /// Replaces `nearest` if this contact comes sooner.
    pub(crate) fn keep_if_sooner(self, nearest: &mut Option<Self>) {
        match nearest {
            Some(other) if self.fraction > other.fraction => {}
            Some(other) if self.fraction == other.fraction => {
                other.twin = other.twin.or(Some(self.normal));
            }
            _ => *nearest = Some(self),
        }
    }
}

/// A room by number, or `None` for the outdoors.
pub(crate) type Area = Option<usize>;
pub(crate) type Areas = SmallVec<[Area; 3]>;

/// One side of a portal.
#[derive(Debug)]
pub(crate) struct Opening {
    pub(crate) room: usize,
    pub(crate) face: usize,
    pub(crate) beyond: Area,
    pub(crate) pieces: Vec<Piece>,
    pub(crate) bounds: Bounds,
}

#[derive(Debug, Default)]
struct RoomShape {
    mesh: Mesh,
    /// By face, whether it is part of the closed surface around the room.
    is_shell: Vec<bool>,
    openings: Vec<Opening>,
    /// The pieces of its floating triggers.
    tripwires: Vec<Piece>,
    /// Whether a face is missing from the shell, leaving a hole that a ship might fit through.
    leaks: bool,
}

#[derive(Debug)]
pub(crate) struct Space {
    /// By room number. Buildings give their openings to `entrances`.
    rooms: Vec<RoomShape>,
    buildings: Vec<usize>,
    entrances: Vec<Opening>,
    /// The height of the lowest thing in the level.
    floor: f32,
}

impl Space {
    pub(crate) fn new(level: &Level) -> Self {
        let mut space =
            Self { rooms: Vec::new(), buildings: Vec::new(), entrances: Vec::new(), floor: 0.0 };
        space.rooms.resize_with(level.rooms.slots(), RoomShape::default);
        for (number, room) in level.rooms.iter() {
            let mut shape = RoomShape::new(level, number, room);
            if room.is_external() {
                space.buildings.push(number);
                space.entrances.extend(shape.openings.drain(..).filter(|o| o.beyond.is_some()));
            }
            space.floor = space.floor.min(shape.mesh.bounds().min.y);
            space.rooms[number] = shape;
        }
        space
    }

    pub(crate) fn bounds(&self, room: usize) -> Bounds {
        self.rooms.get(room).map_or(Bounds::EMPTY, |shape| shape.mesh.bounds())
    }

    pub(crate) fn openings(&self, area: Area) -> &[Opening] {
        area.map_or(&self.entrances, |room| self.rooms.get(room).map_or(&[], |r| &r.openings))
    }

    /// Whether one portal leads from one area to the other.
    pub(crate) fn adjoins(&self, from: Area, to: Area) -> bool {
        self.openings(from).iter().any(|opening| opening.beyond == to)
    }

    /// Whether two places are in one area, or in two that adjoin.
    pub(crate) fn is_close(&self, a: Location, b: Location) -> bool {
        a.room() == b.room() || self.adjoins(a.room(), b.room())
    }

    /// The areas that a sweep touches, its own first. `is_open` judges a portal's room and face.
    pub(crate) fn areas(
        &self,
        sweep: &Sweep,
        from: Location,
        is_open: impl Fn(usize, usize) -> bool,
    ) -> Areas {
        let bounds = Reach::bounds_of(sweep);
        let mut areas: Areas = smallvec![from.room()];
        let mut next = 0;
        while let Some(&area) = areas.get(next) {
            next += 1;
            for opening in self.openings(area) {
                if bounds.overlaps(opening.bounds)
                    && !areas.contains(&opening.beyond)
                    && Reach::new(sweep).meets(opening.bounds)
                    && is_open(opening.room, opening.face)
                {
                    areas.push(opening.beyond);
                }
            }
        }
        areas
    }

    /// The rooms whose faces are in some areas.
    #[inline]
    fn rooms_of<'a>(&'a self, areas: &'a [Area]) -> impl Iterator<Item = usize> {
        let buildings = if areas.contains(&None) { &self.buildings[..] } else { &[] };
        areas.iter().flatten().chain(buildings).copied()
    }

    /// The first face in `areas` that the sweep touches and that `stops` it, given the room, the
    /// face and the point touched.
    pub(crate) fn first_face(
        &self,
        sweep: &Sweep,
        areas: &[Area],
        vicinity: Option<&Vicinity>,
        stops: impl Fn(usize, usize, Vec3) -> bool,
    ) -> Option<Contact> {
        let mut nearest: Option<Contact> = None;
        self.visit_near(sweep, self.rooms_of(areas), vicinity, |room, piece| {
            if let Some(hit) = piece.hit(sweep)
                && nearest.is_none_or(|other| hit.fraction <= other.fraction)
                && stops(room, piece.face, hit.point)
            {
                let surface = Surface::Face { room, face: piece.face };
                Contact::new(hit, surface).keep_if_sooner(&mut nearest);
            }
        });
        nearest
    }

    /// The first face in `areas` that the sweep touches from behind and that `stops` it.
    pub(crate) fn first_back(
        &self,
        sweep: &Sweep,
        areas: &[Area],
        stops: impl Fn(usize, usize, Vec3) -> bool,
    ) -> Option<Contact> {
        let mut nearest = None;
        self.visit_near(sweep, self.rooms_of(areas), None, |room, piece| {
            if let Some(hit) =
                piece.hit_from_behind(sweep).filter(|hit| stops(room, piece.face, hit.point))
            {
                Contact::new(hit, Surface::Face { room, face: piece.face })
                    .keep_if_sooner(&mut nearest);
            }
        });
        nearest
    }

    /// The room and face of each floating trigger in `areas` that a point crosses from the front.
    pub(crate) fn tripped(&self, from: Vec3, to: Vec3, areas: &[Area]) -> Vec<(usize, usize)> {
        let mut faces = Vec::new();
        for room in self.rooms_of(areas) {
            for piece in self.rooms.get(room).iter().flat_map(|shape| &shape.tripwires) {
                let (before, after) = (piece.height(from), piece.height(to));
                let crosses = before >= 0.0 && after < 0.0;
                if crosses && piece.is_under(from.lerp(to, before / (before - after))) {
                    faces.push((room, piece.face));
                }
            }
        }
        faces
    }
}

impl RoomShape {
    fn new(level: &Level, number: usize, room: &Room) -> Self {
        let mut shape = Self::default();
        let mut all = Vec::new();
        for (index, face) in room.faces.iter().enumerate() {
            let pieces = Piece::cut(&room.points(face).collect::<Vec<_>>(), index);
            let floats = face.flags.contains(FaceFlags::FLOATING_TRIGGER);
            shape.is_shell.push(!floats && !face.flags.contains(FaceFlags::NOT_SHELL));
            if floats {
                shape.tripwires.extend(pieces);
                continue;
            }
            if let Some(beyond) = face.portal.and_then(|portal| room.portals[portal].room) {
                shape.openings.push(Opening {
                    room: number,
                    face: index,
                    beyond: Some(beyond).filter(|&room| !level.rooms[room].is_external()),
                    bounds: pieces.iter().fold(Bounds::EMPTY, |all, p| all.union(p.bounds)),
                    pieces: pieces.clone(),
                });
            }
            all.extend(pieces);
        }
        // The faces of a closed surface cancel out.
        let shell = all.iter().filter(|piece| shape.is_shell[piece.face]);
        let gap = shell.map(|piece| piece.area_vector()).sum::<Vec3>().length();
        Self { mesh: Mesh::new(all), leaks: gap > SMALLEST_HOLE, ..shape }
    }
}
