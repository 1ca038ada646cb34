//! A level as the solver sees it: areas with walls in them, joined by one-way gates.
//!
//! Each indoor room is an area with the room's number. The outdoors is one more, which holds the
//! faces of all external rooms and the ground.

use std::ops::Range;
use std::sync::OnceLock;

use adit_level::{Face, FaceFlags, Level, Room};
use glam::DVec3;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::Settings;
use super::bvh::Bvh;
use super::ground::Ground;
use super::hulls;
use super::margins::{DISORDER, FLAT, TWIN};
use super::occluders::Blocker;
use super::pieces::{Outline, Pieces};
use super::polygon::{Line, Polygon, edges};
use super::shaft::Patch;
use super::sheet::Seams;

#[derive(Debug)]
pub(super) struct Space<'a> {
    pub(super) areas: Vec<Area>,
    /// Sorted by the area that they leave.
    pub(super) gates: Vec<Gate>,
    /// By room number, whether the room's faces belong to the outdoors.
    pub(super) external: Vec<bool>,
    ground: Option<Ground<'a>>,
}

#[derive(Debug)]
pub(super) struct Area {
    pub(super) walls: Vec<Wall>,
    /// Worked out when a proof first needs them.
    pub(super) seams: OnceLock<Seams>,
    pub(super) exits: Range<usize>,
    /// Over the walls, then the exits.
    pub(super) tree: Bvh,
}

#[derive(Debug)]
pub(super) struct Wall {
    /// Grown a little, to close cracks.
    pub(super) polygon: Polygon,
    /// The corners as the level has them, where neighbours join on.
    pub(super) outline: SmallVec<[DVec3; 4]>,
    pub(super) blocker: Blocker,
}

/// A flat, convex part of a portal, crossed along its normal.
#[derive(Clone, Debug)]
pub(super) struct Gate {
    pub(super) polygon: Polygon,
    pub(super) patch: Patch,
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) way: Way,
    /// Whether all of it is portal, so that a line through it surely leaves the area.
    pub(super) is_exact: bool,
    /// No other gate has it.
    pub(super) number: usize,
    /// The number of the gate on the portal's other side, if the two are alike.
    pub(super) twin: Option<usize>,
}

/// Who can look through a gate. The two sides of a portal may differ, or one may be missing, and
/// a pair is visible if either room sees the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    Both,
    /// It is a portal of the area that it leaves.
    Forward,
    /// It is a portal of the area that it enters, so it serves someone looking the other way.
    Backward,
}

pub(super) enum Obstacle<'a> {
    Wall(&'a Wall),
    Exit(&'a Gate),
}

impl Way {
    /// Who can look through both gates.
    pub(super) fn shared_with(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Both, way) | (way, Self::Both) => Some(way),
            _ => (self == other).then_some(self),
        }
    }
}

impl Gate {
    fn new(mut polygon: Polygon, from: usize, to: usize, is_exact: bool) -> Self {
        for corner in &mut polygon.corners {
            *corner -= polygon.plane.normal * polygon.plane.height(*corner);
        }
        let patch = Patch::around(&polygon);
        Self { patch, polygon, from, to, way: Way::Forward, is_exact, number: 0, twin: None }
    }

    /// Whether `line` runs the way that the gate is crossed.
    #[inline(always)]
    pub(super) fn faces(&self, line: &Line) -> bool {
        self.polygon.plane.normal.dot(line.along) > 0.0
    }

    /// Whether the planes allow a line to cross `earlier` and then this gate.
    pub(super) fn may_follow(&self, earlier: &Self) -> bool {
        // Gates that face the same way can share a plane, with a room of no depth between them.
        let slack = if self.is_turned_like(earlier) { -DISORDER } else { FLAT };
        earlier.polygon.plane.heights(&self.polygon.corners).1 > slack
            && self.polygon.plane.heights(&earlier.polygon.corners).0 < -slack
    }

    /// Whether a line could cross this gate clearly before `other`.
    pub(super) fn may_precede(&self, other: &Self) -> bool {
        other.polygon.plane.heights(&self.polygon.corners).0 < -DISORDER
            && self.polygon.plane.heights(&other.polygon.corners).1 > DISORDER
    }

    /// Whether the gate overlaps `other` and hardly rises from it.
    pub(super) fn lies_on(&self, other: &Self) -> bool {
        self.is_turned_like(other)
            && other.polygon.plane.heights(&self.polygon.corners).1 < DISORDER
            && !self.is_beside(other)
            && !other.is_beside(self)
    }

    /// Whether the gate lies wholly outside one of the edges of `other`.
    fn is_beside(&self, other: &Self) -> bool {
        edges(&other.polygon.corners).any(|(a, b)| {
            let inward = other.polygon.plane.normal.cross(b - a).normalize_or_zero();
            self.polygon.corners.iter().all(|&corner| inward.dot(corner - a) < FLAT)
        })
    }

    fn is_turned_like(&self, other: &Self) -> bool {
        self.polygon.plane.normal.dot(other.polygon.plane.normal) > 0.99
    }

    fn is_twin_of(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.polygon.corners, &other.polygon.corners);
        let is_shared = |a: &DVec3| theirs.iter().any(|b| a.distance_squared(*b) <= TWIN * TWIN);
        (self.from, self.to, ours.len()) == (other.to, other.from, theirs.len())
            && self.polygon.plane.normal.dot(other.polygon.plane.normal) < 0.0
            && ours.iter().all(is_shared)
    }
}

impl<'a> Space<'a> {
    pub(super) fn new(level: &'a Level, settings: &Settings) -> Self {
        let outdoors = level.rooms.slots();
        let rooms: Vec<(usize, &Room)> = level.rooms.iter().collect();
        let parts: Vec<(Vec<Wall>, Vec<Gate>)> = rooms
            .par_iter()
            .with_max_len(1)
            .map(|&(number, room)| {
                let vertices: Vec<DVec3> = room.vertices.iter().map(|v| v.as_dvec3()).collect();
                (walls_of(number, room, &vertices, settings), gates_of(level, number, &vertices))
            })
            .collect();
        let mut walls: Vec<Vec<Wall>> = (0..=outdoors).map(|_| Vec::new()).collect();
        let mut gates = Vec::new();
        for (&(number, _), (room_walls, room_gates)) in rooms.iter().zip(parts) {
            match &mut walls[area_of(level, number)] {
                none if none.is_empty() => *none = room_walls,
                others => others.extend(room_walls),
            }
            gates.extend(room_gates);
        }
        let gates = paired(gates);
        let first_exit = |area: usize| gates.partition_point(|gate| gate.from < area);
        let areas = walls.into_par_iter().with_max_len(1).enumerate().map(|(area, walls)| {
            let exits = first_exit(area)..first_exit(area + 1);
            let polygons = walls.iter().map(|wall| &wall.polygon);
            let polygons = polygons.chain(gates[exits.clone()].iter().map(|gate| &gate.polygon));
            Area {
                tree: Bvh::new(polygons.map(|polygon| polygon.corners.as_slice())),
                walls,
                seams: OnceLock::new(),
                exits,
            }
        });
        let ground = (!settings.portals_only).then(|| Ground::new(&level.terrain));
        let external =
            (0..outdoors).map(|room| level.rooms.get(room).is_some_and(Room::is_external));
        Self { areas: areas.collect(), gates, external: external.collect(), ground }
    }

    pub(super) fn outdoors(&self) -> usize {
        self.areas.len() - 1
    }

    pub(super) fn exits(&self, area: usize) -> impl Iterator<Item = &Gate> {
        self.gates[self.areas[area].exits.clone()].iter()
    }

    /// What has this index in the area's tree.
    #[inline(always)]
    pub(super) fn obstacle(&self, area: usize, index: usize) -> Obstacle<'_> {
        let Area { walls, exits, .. } = &self.areas[area];
        match walls.get(index) {
            Some(wall) => Obstacle::Wall(wall),
            None => Obstacle::Exit(&self.gates[exits.start + index - walls.len()]),
        }
    }

    pub(super) fn ground_in(&self, area: usize) -> Option<&Ground<'a>> {
        self.ground.as_ref().filter(|_| area == self.outdoors())
    }
}

/// The area of a room that is in use.
pub(super) fn area_of(level: &Level, room: usize) -> usize {
    if level.rooms[room].is_external() { level.rooms.slots() } else { room }
}

/// The area beyond each of a room's portals that leads to another, with the portal's face.
pub(super) fn openings(level: &Level, room: usize) -> impl Iterator<Item = (usize, usize)> {
    level.rooms[room].portals.iter().filter_map(move |portal| {
        let beyond = portal.room.filter(|&beyond| level.rooms.get(beyond).is_some())?;
        Some((area_of(level, beyond), portal.face)).filter(|&(to, _)| to != area_of(level, room))
    })
}

fn outline(face: &Face, vertices: &[DVec3]) -> Outline {
    let corners = face.corners.iter().map(|corner| u32::from(corner.vertex));
    let is_usable = |vertex: u32| vertices.get(vertex as usize).is_some_and(|v| v.is_finite());
    if corners.clone().all(is_usable) { corners.collect() } else { Outline::new() }
}

fn walls_of(number: usize, room: &Room, vertices: &[DVec3], settings: &Settings) -> Vec<Wall> {
    if settings.portals_only {
        return Vec::new();
    }
    let mut pieces = Pieces::new(vertices, room.faces.len());
    for (index, face) in room.faces.iter().enumerate() {
        let is_open = face.portal.is_some()
            || room.portals.iter().any(|portal| portal.face == index)
            || face.flags.intersects(FaceFlags::FLOATING_TRIGGER | FaceFlags::VOLUMETRIC)
            || settings.see_through.get(usize::from(face.texture)) == Some(&true);
        if !is_open {
            pieces.add_wall(index, outline(face, vertices));
        }
    }
    let walls = pieces.joined().into_iter().map(|piece| Wall {
        polygon: piece.polygon.grown(),
        outline: piece.outline.iter().map(|&vertex| vertices[vertex as usize]).collect(),
        blocker: Blocker::Face { room: number, face: piece.face },
    });
    walls.collect()
}

fn gates_of(level: &Level, number: usize, vertices: &[DVec3]) -> Vec<Gate> {
    let faces = &level.rooms[number].faces;
    let mut openings: Vec<(usize, usize)> = openings(level, number).collect();
    openings.sort_unstable();
    openings.dedup();
    let mut gates = Vec::new();
    for into_one_area in openings.chunk_by(|a, b| a.0 == b.0) {
        let mut pieces = Pieces::new(vertices, into_one_area.len());
        for &(_, index) in into_one_area {
            if let Some(face) = faces.get(index) {
                pieces.add_opening(index, outline(face, vertices));
            }
        }
        let (from, to) = (area_of(level, number), into_one_area[0].0);
        let parts = hulls::covering(pieces.joined().into_iter().map(|piece| piece.polygon));
        gates.extend(
            parts
                .into_iter()
                .map(|part| Gate::new(part.polygon.flipped(), from, to, part.is_exact)),
        );
    }
    gates
}

/// Marks the gates that have a twin, and gives the others one for looking the other way.
fn paired(mut gates: Vec<Gate>) -> Vec<Gate> {
    let key = |gate: &Gate| (gate.from, gate.to);
    gates.sort_by_key(key);
    (0..).zip(&mut gates).for_each(|(number, gate)| gate.number = number);
    let mut added = Vec::new();
    for index in 0..gates.len() {
        let gate = &gates[index];
        let back = (gate.to, gate.from);
        let mut opposite = gates[gates.partition_point(|other| key(other) < back)..]
            .iter()
            .take_while(|other| key(other) == back);
        if let Some(twin) = opposite.find(|other| gate.is_twin_of(other) && other.is_twin_of(gate))
        {
            (gates[index].twin, gates[index].way) = (Some(twin.number), Way::Both);
        } else {
            let reversed = Gate::new(gate.polygon.flipped(), gate.to, gate.from, gate.is_exact);
            added.push(Gate { way: Way::Backward, number: gates.len() + added.len(), ..reversed });
        }
    }
    gates.extend(added);
    gates.sort_by_key(key);
    gates
}
