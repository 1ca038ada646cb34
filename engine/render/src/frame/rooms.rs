//! The faces of rooms.

use adit_level::{PortalFlags, Room};
use glam::Vec4;

use super::{Deferred, Frame, Shot};
use crate::Shading;
use crate::gpu::layout::{Record, fan};
use crate::gpu::pipelines::{Depth, Program, Style};
use crate::materials::{Materials, Traits};
use crate::stage::shapes::{FaceShape, portal_is_drawn};
use crate::view::Window;

/// Opaque faces are batched by texture array and by these two switches of the shader.
const CUTOUT: usize = 1;
const RICH: usize = 2;
const BATCHES_PER_ARRAY: usize = 4;

const WALL_LINE: Vec4 = Vec4::new(0.55, 0.65, 0.75, 1.0);
const PORTAL_LINE: Vec4 = Vec4::new(1.0, 0.6, 0.1, 1.0);

/// The room being drawn.
struct Place<'a> {
    number: usize,
    room: &'a Room,
    rich: bool,
    foggy: bool,
    /// The texture of its mirror faces.
    mirror: Option<u16>,
}

impl Frame<'_> {
    /// Draws the opaque faces of the rooms in a shot, and defers the others.
    pub(super) fn rooms(&mut self, shot: Shot<'_>) {
        self.scratch.solid_faces.clear();
        for &number in &shot.walk.rooms {
            if shot.view.may_see_box(Window::FULL, self.stage.rooms[number].bounds) {
                self.room(shot, number);
            }
        }
        for (index, batch) in self.scratch.batches.iter_mut().enumerate() {
            let (cutout, rich) = (index & CUTOUT != 0, index & RICH != 0);
            let style = shot.styled(Style { cutout, rich, ..Style::opaque(Program::Room) });
            self.list.push_rooms(style, index / BATCHES_PER_ARRAY, batch.drain(..));
        }
    }

    fn room(&mut self, shot: Shot<'_>, number: usize) {
        let stage = self.stage;
        let (room, shape) = (&stage.level.rooms[number], &stage.rooms[number]);
        let record = self.room_record(shot, number);
        self.store_record(number, &record);
        let place = Place {
            number,
            room,
            rich: record.is_rich() && !self.identify,
            foggy: record.fog_density > 0.0 && shot.view.mirror.is_none() && !self.identify,
            mirror: self.mirror_face(number).map(|face| room.faces[face].texture),
        };

        // Four bits for each window say beyond which of its edges a vertex lies.
        let whole =
            room.door.is_some() || (shot.view.mirror.is_none() && shot.mirrors.contains(&number));
        let windows = if whole { &[Window::FULL] } else { &shot.walk.sights[number].windows[..] };
        self.scratch.outcodes.clear();
        self.scratch.outcodes.extend(room.vertices.iter().map(|&vertex| {
            let point = shot.view.project(vertex);
            windows.iter().fold(0, |codes, window| codes << 4 | u64::from(window.outcode(point)))
        }));
        let low_bits = windows.iter().fold(0, |bits, _| bits << 4 | 1);

        for (index, face) in shape.faces.iter().enumerate() {
            if face.corners.is_empty() || !face.may_face(shot.view.eye) {
                continue;
            }
            let outcodes = &self.scratch.outcodes;
            let beyond =
                shape.corners_of(face).iter().fold(!0, |all, &at| all & outcodes[usize::from(at)]);
            let outside_each = (beyond | beyond >> 1 | beyond >> 2 | beyond >> 3) & low_bits;
            if outside_each != low_bits {
                self.face(shot, &place, index, face);
            }
        }
    }

    fn room_record(&self, shot: Shot<'_>, number: usize) -> Record {
        let bounds = self.stage.rooms[number].bounds;
        let farthest = 2.0 * shot.view.depth(bounds.center()) - shot.view.nearest_depth(bounds);
        let brightness = self.brightness(number);
        let air = self.air(shot, Some(number), farthest);
        Record {
            tint: Vec4::new(brightness, brightness, brightness, 1.0),
            fog: air.fog.with_w(air.fog.w * brightness),
            lights: self.lights_within(bounds),
            ..air
        }
    }

    fn face(&mut self, shot: Shot<'_>, place: &Place<'_>, index: usize, face: &FaceShape) {
        if self.settings.shading == Shading::Wireframe {
            return self.outline(shot, place.room, index, face);
        }
        let corners = face.corners.len() as u32;
        let is_open =
            |portal: u16| !portal_is_drawn(self.scene, place.number, place.room, portal.into());
        let (material, first_vertex) = match face.portal.is_some_and(is_open) {
            true if place.foggy => (Materials::CLEAR, face.first_clear_vertex()),
            true => return,
            false => (face.material, face.first_vertex),
        };
        let is_mirror = material != Materials::CLEAR
            && place.mirror.is_some_and(|texture| place.room.faces[index].texture == texture);
        let reflects = is_mirror && shot.mirrors.contains(&place.number);
        if reflects && shot.view.mirror.is_some() {
            return;
        }
        self.stats.faces += 1;
        let is_barrier = |portal: u16| {
            let flags = place.room.portals[usize::from(portal)].flags;
            material != Materials::CLEAR && !flags.contains(PortalFlags::FLY_THROUGH)
        };
        let is_barrier = face.portal.is_none_or(is_barrier);
        let material = self.materials.show(material);
        if is_barrier && !material.is(Traits::FLY_THROUGH) {
            self.scratch.solid_faces.push((place.number, index));
        }
        let (array, holes) = (material.slot.array, material.is(Traits::HAS_HOLES));
        let rich = place.rich || (face.highlight != 0 && !self.identify);
        // The holes of a grate are where the room's fog ends, so they must be drawn too.
        let blends =
            material.is(Traits::TRANSLUCENT) || (holes && place.foggy && face.portal.is_some());

        if reflects {
            // Drawn before all else, it keeps what is behind the mirror off the image.
            let style = Style { rich: true, ..Style::blended(Program::Room, Depth::Write) };
            self.list.push_rooms(style, array, fan(first_vertex, corners));
        } else if blends && !is_mirror && !self.identify {
            let style =
                shot.styled(Style { rich: true, ..Style::blended(Program::Room, Depth::Test) });
            let item = Deferred::Face { style, array, first_vertex, corners };
            self.scratch.deferred.push((shot.view.depth(face.center), item));
        } else {
            let batch =
                array * BATCHES_PER_ARRAY + usize::from(holes) * CUTOUT + usize::from(rich) * RICH;
            if batch >= self.scratch.batches.len() {
                self.scratch.batches.resize_with(batch + 1, Vec::new);
            }
            self.scratch.batches[batch].extend(fan(first_vertex, corners));
        }
    }

    fn outline(&mut self, shot: Shot<'_>, room: &Room, index: usize, face: &FaceShape) {
        if face.distance(shot.view.eye) > 0.0 {
            let points = room.points(&room.faces[index]).map(|point| shot.view.clip(point));
            let ends = points.clone().zip(points.cycle().skip(1)).flat_map(<[Vec4; 2]>::from);
            self.push_lines(
                Depth::Ignore,
                if face.portal.is_some() { PORTAL_LINE } else { WALL_LINE },
                ends,
            );
            self.stats.faces += 1;
        }
    }
}
