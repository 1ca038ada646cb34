//! How much of a level its views show, and further views of what they miss.

use std::collections::BTreeMap;

use adit_level::{FaceFlags, Level, Room, terrain};
use adit_scene::{Camera, orientation};
use glam::{Vec3, vec3};
use rayon::prelude::*;

use super::shell::{Hit, Shell};
use super::{is_behind_ground, looking_along, rounded, viewpoints};
use crate::case::Viewpoint;

/// The rays across and down a picture.
const GRID: [u32; 2] = [32, 24];
/// A face is shown if so many rays meet it: 0.4% of the picture, where 0.1% fails a case.
const LEAST_RAYS: usize = 3;
/// The same outdoors, where what lies behind a wall is often ground of much the same shade.
const LEAST_RAYS_OUTDOORS: usize = 12;
/// The views that each room starts with.
const FIRST_VIEWS: usize = 2;
/// The most faces of one room that a camera is aimed at.
const MOST_ATTEMPTS: usize = 120;

/// Views of every room, and what they show.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Coverage {
    /// By room number.
    pub views: BTreeMap<usize, Vec<Viewpoint>>,
    /// The faces that are drawn: all but open portals and floating triggers.
    pub faces: usize,
    /// Their area.
    pub area: f32,
    /// Those that no view of their room shows large enough to fail a case, the largest first.
    pub missed: Vec<MissedFace>,
}

/// A face that no view shows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MissedFace {
    /// The room's number.
    pub room: usize,
    /// The face's number in it.
    pub face: usize,
    /// Its area.
    pub area: f32,
}

impl Coverage {
    /// Adds views to each room until they show `share` of its area, from 0 to 1, or it has `most`.
    pub fn of(level: &Level, share: f32, most: usize) -> Self {
        let first: Vec<_> = viewpoints(level, most.min(FIRST_VIEWS)).into_iter().collect();
        let rooms = first.into_par_iter().map(|(number, views)| {
            let mut survey = Survey::new(level, number);
            let (faces, area) = (survey.unseen.len(), survey.unseen_area());
            let views = survey.complete(views, area * (1.0 - share), most);
            (number, views, faces, area, survey.unseen)
        });
        let mut all = Self::default();
        for (room, views, faces, area, unseen) in rooms.collect::<Vec<_>>() {
            all.views.insert(room, views);
            (all.faces, all.area) = (all.faces + faces, all.area + area);
            all.missed.extend(unseen.into_iter().map(|(face, area)| MissedFace {
                room,
                face,
                area,
            }));
        }
        all.missed.sort_by(|a, b| b.area.total_cmp(&a.area));
        all
    }

    /// The shares of the faces and of the area that are shown, from 0 to 1.
    pub fn shares(&self) -> [f32; 2] {
        let area = self.missed.iter().map(|face| face.area).sum::<f32>();
        let missed = [(self.missed.len() as f32, self.faces as f32), (area, self.area)];
        missed.map(|(part, whole)| if whole > 0.0 { 1.0 - part / whole } else { 1.0 })
    }
}

struct Survey<'a> {
    level: &'a Level,
    number: usize,
    room: &'a Room,
    shell: Shell,
    /// The other buildings, if this is one, each with the middle and radius of a sphere around it.
    neighbours: Vec<(Vec3, f32, Shell)>,
    /// The area of each face that is not yet shown.
    unseen: BTreeMap<usize, f32>,
}

impl<'a> Survey<'a> {
    fn new(level: &'a Level, number: usize) -> Self {
        let room = &level.rooms[number];
        let areas = room.faces.iter().enumerate().filter_map(|(index, face)| {
            let portal = face.portal.and_then(|portal| room.portals.get(portal));
            let is_drawn = portal
                .is_none_or(|it| it.flags.contains(adit_level::PortalFlags::RENDERED))
                && !face.flags.contains(FaceFlags::FLOATING_TRIGGER);
            let points: Vec<Vec3> = room.points(face).collect();
            let fan =
                points.windows(2).map(|edge| (edge[0] - points[0]).cross(edge[1] - points[0]));
            let area = fan.sum::<Vec3>().length() / 2.0;
            (is_drawn && area.is_normal()).then_some((index, area))
        });
        let is_neighbour = |&(index, other): &(usize, &Room)| {
            index != number && room.is_external() && other.is_external()
        };
        let neighbours = level.rooms.iter().filter(is_neighbour).map(|(_, other)| {
            let bounds = other.bounds();
            (bounds.center(), bounds.size().length() / 2.0, Shell::of(other))
        });
        let (neighbours, unseen) = (neighbours.collect(), areas.collect());
        Self { level, number, room, shell: Shell::of(room), neighbours, unseen }
    }

    fn unseen_area(&self) -> f32 {
        self.unseen.values().sum()
    }

    fn complete(&mut self, mut views: Vec<Viewpoint>, spare: f32, most: usize) -> Vec<Viewpoint> {
        for view in &views {
            self.shown_by(view).iter().for_each(|face| _ = self.unseen.remove(face));
        }
        let mut largest: Vec<_> = self.unseen.clone().into_iter().collect();
        largest.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut attempts = 0;
        for (face, area) in largest {
            if views.len() >= most || self.unseen_area() <= spare || attempts == MOST_ATTEMPTS {
                break;
            } else if !self.unseen.contains_key(&face) {
                continue;
            }
            attempts += 1;
            let gain =
                |shown: &[usize]| shown.iter().filter_map(|it| self.unseen.get(it)).sum::<f32>();
            let tried = self.views_of(face, area).map(|view| (view, self.shown_by(&view)));
            let good = tried.filter(|(_, shown)| shown.contains(&face));
            if let Some((view, shown)) = good.max_by(|a, b| gain(&a.1).total_cmp(&gain(&b.1))) {
                shown.iter().for_each(|face| _ = self.unseen.remove(face));
                views.push(view);
            }
        }
        views
    }

    /// Cameras that look at a face from far and near, and from the middle of its room.
    fn views_of(&self, face: usize, area: f32) -> impl Iterator<Item = Viewpoint> {
        let face = &self.room.faces[face];
        let (middle, normal) = (self.room.face_center(face), self.room.normal(face));
        let is_outdoors = self.room.is_external();
        let inward = (self.room.center() - middle).normalize_or_zero();
        let slanted = (normal + if is_outdoors { Vec3::Y } else { inward }).normalize_or(normal);
        let far = if is_outdoors { 4.0 } else { 8.0 };
        let ways = [(normal, far), (slanted, far), (normal, 2.0)];
        ways.into_iter().filter_map(move |(direction, sizes)| {
            let free =
                self.shell.cast(middle + direction * 0.05, direction).map(|hit| hit.distance);
            let free = free.or(is_outdoors.then_some(f32::MAX))?;
            let position = rounded(middle + direction * (0.85 * free).min(sizes * area.sqrt()));
            let ground = self.level.terrain.height_at(position).filter(|_| is_outdoors);
            let room = (!is_outdoors).then_some(self.number);
            let view = Viewpoint::Camera { position, angles: looking_along(-direction), room };
            (position.is_finite() && ground.is_none_or(|y| y < position.y)).then_some(view)
        })
    }

    fn shown_by(&self, view: &Viewpoint) -> Vec<usize> {
        let Viewpoint::Camera { position, angles: [heading, pitch, bank], .. } = *view else {
            return Vec::new();
        };
        let (camera, [across, down]) =
            (Camera::new(position, orientation(heading, pitch, bank), None), GRID);
        let rays = (0..across * down).map(|at| {
            camera.ray((at % across) as f32 + 0.5, (at / across) as f32 + 0.5, across, down)
        });
        let hits = rays.filter_map(|ray| self.shell.cast(position, ray)).filter(|hit| {
            hit.from_front && !(self.room.is_external() && self.is_hidden(position, hit))
        });
        let mut faces: Vec<usize> = hits.map(|hit| hit.face).collect();
        faces.sort_unstable();
        let runs = faces.chunk_by(|a, b| a == b);
        let least = if self.room.is_external() { LEAST_RAYS_OUTDOORS } else { LEAST_RAYS };
        runs.filter(|rays| rays.len() >= least).map(|rays| rays[0]).collect()
    }

    /// Whether the ground or another building is in the way.
    fn is_hidden(&self, eye: Vec3, hit: &Hit) -> bool {
        let blocks = |(middle, radius, shell): &(Vec3, f32, Shell)| {
            (*middle - eye).reject_from(hit.direction).length() <= *radius
                && shell.cast(eye, hit.direction).is_some_and(|it| it.distance < hit.distance)
        };
        is_behind_ground(self.level, eye, hit) || self.neighbours.iter().any(blocks)
    }
}

/// Views straight down that between them show all the ground, if the level has an outdoors.
pub fn terrain_viewpoints(level: &Level) -> Vec<Viewpoint> {
    const TILES: usize = 8;
    const CELLS: usize = terrain::SIDE / TILES;
    if !level.rooms.iter().any(|(_, room)| room.is_external()) {
        return Vec::new();
    }
    let tile = |index: usize| {
        let (x, z) = (index % TILES * CELLS, index / TILES * CELLS);
        let corners =
            (0..CELLS * CELLS).map(|at| level.terrain.point(x + at % CELLS, z + at / CELLS));
        let top = corners.fold(0.0, |top: f32, corner| top.max(corner.y));
        let middle = level.terrain.point(x + CELLS / 2, z + CELLS / 2);
        let half = middle.x - level.terrain.point(x, z).x;
        let position =
            rounded(vec3(middle.x, top + half / Camera::default().vertical_tangent(), middle.z));
        Viewpoint::Camera { position, angles: [0.0, 90.0, 0.0], room: None }
    };
    (0..TILES * TILES).map(tile).collect()
}
