//! The level as a map: plain rooms, with lines where their walls bend.

use std::collections::BTreeMap;

use adit_level::terrain::SIDE;
use adit_scene::Chart;
use glam::{Vec3, Vec4};

use super::Frame;
use crate::RoomSet;
use crate::gpu::layout::{Record, fan};
use crate::gpu::pipelines::{Depth, Program, Style};
use crate::materials::Materials;
use crate::stage::shapes::{FaceShape, RoomShape, portal_is_drawn};
use crate::view::{View, Window};

const BACKDROP: Vec4 = Vec4::new(0.002, 0.005, 0.014, 1.0);
/// Faces whose normals agree better than this count as one wall.
const SAME_WALL: f32 = 0.94;
/// Multiplies the reversed depth of an edge, to lift it off its faces.
const LIFT: f32 = 1.01;
/// Edges shorter than this share of their depth are left out, as they would only blur the map.
const SHORTEST: f32 = 0.012;
/// Cells between the lines of the terrain's grid.
const GRID: usize = 4;

/// An edge that shows: its vertices, and the faces that meet there.
pub(super) struct Crease([u16; 2], [usize; 2]);

fn creases(room: &RoomShape) -> Vec<Crease> {
    let mut edges = BTreeMap::<[u16; 2], Vec<usize>>::new();
    for (index, face) in room.faces.iter().enumerate() {
        let corners = room.corners_of(face);
        for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            edges.entry([a.min(b), a.max(b)]).or_default().push(index);
        }
    }
    let bends = |(ends, faces): ([u16; 2], Vec<usize>)| {
        let pair = [faces[0], *faces.get(1)?];
        let [a, b] = pair.map(|face| &room.faces[face]);
        let flat = a.plane.truncate().dot(b.plane.truncate()) > SAME_WALL;
        (!flat || a.portal.is_some() != b.portal.is_some()).then_some(Crease(ends, pair))
    };
    edges.into_iter().filter_map(bends).collect()
}

/// How bright something is at a depth. The shader does the same for faces.
fn nearness(chart: &Chart, depth: f32) -> f32 {
    (chart.focus / depth.max(1.0)).clamp(0.3, 1.0).powi(2)
}

impl Frame<'_> {
    /// Draws the map, and returns the rooms that are in view.
    pub(super) fn chart(&mut self, view: &View, chart: &Chart) -> RoomSet {
        let stage = self.stage;
        let backdrop = self.plain(BACKDROP).quad(|corner| corner.extend(0.5).extend(1.0));
        self.list.push_quad(Depth::Ignore, &backdrop);
        let in_view = |&(&number, _): &(&usize, &Vec3)| {
            stage.level.rooms.get(number).is_some()
                && view.may_see_box(Window::FULL, stage.rooms[number].bounds)
        };
        let rooms: Vec<_> = chart.rooms.iter().filter(in_view).collect();
        for &(&number, &color) in &rooms {
            self.chart_faces(view, number, color);
        }
        for &(&number, &color) in &rooms {
            self.chart_edges(view, chart, number, color);
        }
        if let Some(color) = chart.ground {
            self.chart_ground(view, chart, color);
        }
        self.lines(view);
        self.end_pass(view, 0.0);
        let rooms = rooms.iter().map(|&(&number, _)| number).collect();
        RoomSet { rooms, outdoors: chart.ground.is_some() }
    }

    fn chart_faces(&mut self, view: &View, number: usize, color: Vec3) {
        /// Faces are darker than their edges.
        const SHADE: f32 = 0.3;
        self.store_record(number, &Record { tint: (color * SHADE).extend(1.0), ..Record::PLAIN });
        let (room, scene) = (&self.stage.level.rooms[number], self.scene);
        let shows = |face: &&FaceShape| {
            face.may_face(view.eye)
                && face.portal.is_none_or(|at| portal_is_drawn(scene, number, room, at.into()))
        };
        let faces = self.stage.rooms[number].faces.iter().filter(shows);
        self.stats.faces += faces.clone().count();
        let triangles = faces.flat_map(|face| fan(face.first_vertex, face.corners.len() as u32));
        let array = self.materials[Materials::WHITE].slot.array;
        self.list.push_rooms(Style::opaque(Program::Room), array, triangles);
    }

    fn chart_edges(&mut self, view: &View, chart: &Chart, number: usize, color: Vec3) {
        let (room, shape) = (&self.stage.level.rooms[number], &self.stage.rooms[number]);
        let creases = self.scratch.creases.entry(number).or_insert_with(|| creases(shape));
        let mut ends = Vec::new();
        for Crease(corners, faces) in creases {
            let [a, b] = corners.map(|corner| room.vertices[usize::from(corner)]);
            if faces.iter().any(|&face| shape.faces[face].distance(view.eye) > 0.0)
                && a.distance(b) > SHORTEST * view.depth(a)
            {
                ends.extend([a, b].map(|end| view.clip(end)).map(|end| end.with_z(end.z * LIFT)));
            }
        }
        let opacity = 0.8 * nearness(chart, view.depth(shape.bounds.center()));
        self.push_lines(Depth::Test, color.extend(opacity), ends);
    }

    fn chart_ground(&mut self, view: &View, chart: &Chart, color: Vec3) {
        let terrain = &self.stage.level.terrain;
        for (x, z) in
            (0..SIDE).step_by(GRID).flat_map(|x| (0..SIDE).step_by(GRID).map(move |z| (x, z)))
        {
            let from = terrain.point(x, z);
            let opacity =
                1.0 - from.distance(view.eye) / (self.settings.view_distance + chart.focus);
            if opacity > 0.0 {
                let [right, ahead] = [x, z].map(|cell| (cell + GRID).min(SIDE - 1));
                let ends = [from, terrain.point(right, z), from, terrain.point(x, ahead)];
                self.push_lines(Depth::Test, color.extend(opacity), ends.map(|end| view.clip(end)));
            }
        }
    }
}
