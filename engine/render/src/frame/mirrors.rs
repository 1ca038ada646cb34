//! Mirror images, each drawn in a pass of its own and only where its mirror is.

use glam::{Vec2, Vec3, Vec4};

use super::outdoors::at_infinity;
use super::{Frame, Shot};
use crate::Shading;
use crate::gpu::pipelines::{Depth, Program, Style};
use crate::materials::Traits;
use crate::polygon::triangles;
use crate::view::{View, Window};
use crate::walk::Walk;

/// The most mirrors that reflect in one frame. Farther ones are opaque.
const MAX_MIRRORS: usize = 4;
/// The depth that nothing is nearer than.
const NEAREST: f32 = 1.0;

pub(super) struct Mirror {
    pub(super) room: usize,
    plane: Vec4,
    window: Window,
    triangles: Vec<[Vec3; 3]>,
    depth: f32,
}

/// The plane that cuts off an image: a little behind the mirror, so that no crack opens.
pub(super) fn clip_plane(mirror: Vec4) -> Vec4 {
    mirror + Vec4::W * 0.01
}

impl Frame<'_> {
    /// The face that gives a room's mirror its plane, if its texture can be one.
    pub(super) fn mirror_face(&self, room: usize) -> Option<usize> {
        let index = self.stage.level.rooms[room].mirror_face?;
        let face = self.stage.rooms[room].faces.get(index)?;
        self.materials[face.material].is(Traits::MAY_MIRROR).then_some(index)
    }

    /// The mirrors to draw images for, from far to near.
    pub(super) fn mirrors_in_view(&mut self, view: &View, walk: &Walk) -> Vec<Mirror> {
        if !self.settings.mirrors || self.identify || self.settings.shading == Shading::Wireframe {
            return Vec::new();
        }
        let in_view = |&room: &usize| self.mirror_in(room, view, &walk.sights[room].windows);
        let mut mirrors: Vec<_> = walk.rooms.iter().filter_map(in_view).collect();
        mirrors.sort_by(|a, b| a.depth.total_cmp(&b.depth));
        mirrors.truncate(MAX_MIRRORS);
        mirrors.reverse();
        mirrors
    }

    fn mirror_in(&mut self, number: usize, view: &View, windows: &[Window]) -> Option<Mirror> {
        let index = self.mirror_face(number)?;
        let (room, shapes) = (&self.stage.level.rooms[number], &self.stage.rooms[number].faces);
        let seen = windows.iter().copied().fold(Window::EMPTY, Window::union);
        let mut mirror = Mirror {
            room: number,
            plane: shapes[index].plane,
            window: Window::EMPTY,
            triangles: Vec::new(),
            depth: view.eye.distance(shapes[index].center),
        };
        for (face, shape) in room.faces.iter().zip(shapes) {
            let part_of_it = face.texture == room.faces[index].texture && !shape.corners.is_empty();
            if part_of_it && shape.distance(view.eye) > 0.0 {
                let window = view.window_around(room.points(face), &mut self.scratch.polygons);
                mirror.window = mirror.window.union(window);
                mirror.triangles.extend(triangles(room.points(face)));
            }
        }
        mirror.window = mirror.window.intersection(seen);
        (!mirror.window.is_empty() && shapes[index].distance(view.eye) > 0.0).then_some(mirror)
    }

    pub(super) fn mirror_image(
        &mut self,
        mirror: &Mirror,
        view: &View,
        shut: &[usize],
        main: &Walk,
        walk: &mut Walk,
    ) {
        // The pass starts with nothing able to pass the depth test, except where this opens it.
        let blank = self.plain(self.settings.background.extend(1.0));
        let corners = mirror.triangles.as_flattened().iter();
        let vertices =
            corners.map(|&point| blank.vertex(at_infinity(view.project(point)), Vec2::ZERO));
        self.list.push_flat(
            Style::blended(Program::Flat, Depth::Overwrite),
            blank.slot.array,
            vertices,
        );

        let view = &view.reflected(mirror.plane);
        walk.run(self.survey(view, shut), Some(mirror.room), mirror.window);
        let shot = Shot { view, walk, main, mirrors: &[mirror.room] };
        self.rooms(shot);
        self.objects(shot);
        self.effects(view);
        self.deferred();
        self.end_pass(view, NEAREST);
    }
}
