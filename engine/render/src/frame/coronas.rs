//! The glow around lamps. A frame depends on no earlier one, so it appears without fading in.

use adit_level::terrain::CELL_SIZE;
use adit_scene::Blend;
use glam::Vec3;

use super::brush::Brush;
use super::{Frame, Shot};
use crate::Shading;
use crate::gpu::pipelines::Depth;
use crate::materials::{Source, Traits};
use crate::models::Body;
use crate::polygon::{area_and_centroid, pierces, triangles};
use crate::stage::FaceKey;
use crate::view::View;

const IMAGES: [&str; 4] = ["StarFlare6.ogf", "HeadlightFlare.ogf", "StarFlare.ogf", "SunFlare.ogf"];
/// The most coronas in a frame, and the most that are tested for being hidden.
const MAX_CORONAS: usize = 100;
const MAX_RAYS: usize = 400;
const FULL_STRENGTH: f32 = 0.4;
/// How far in front of its face a corona is.
const LIFT: f32 = 0.25;

struct Corona {
    center: Vec3,
    half_width: f32,
    color: Vec3,
    style: u8,
    outdoors: bool,
}

impl Frame<'_> {
    pub(super) fn coronas(&mut self, shot: Shot<'_>) {
        if !self.settings.coronas || self.settings.shading != Shading::Full {
            return;
        }
        let candidates =
            self.scratch.solid_faces.iter().filter_map(|&key| self.corona(shot.view, key));
        let seen = candidates.take(MAX_RAYS).filter(|corona| !self.is_hidden(shot, corona));
        let mut seen: Vec<_> = seen.take(MAX_CORONAS).collect();
        seen.sort_by_key(|corona| corona.style);
        for corona in seen {
            let image = IMAGES[usize::from(corona.style) % IMAGES.len()];
            let material = self.materials.shown(Source::File(image.into()));
            let brush = Brush::new(&material, 0.0, corona.color.extend(1.0), Blend::Additive);
            self.list.push_quad(
                Depth::Ignore,
                &brush.sprite(shot.view, corona.center, corona.half_width, 0.0),
            );
        }
    }

    fn corona(&self, view: &View, (number, index): FaceKey) -> Option<Corona> {
        let shape =
            Some(&self.stage.rooms[number].faces[index]).filter(|shape| shape.has_corona)?;
        let material = Some(&self.materials[shape.material])
            .filter(|lamp| lamp.is(Traits::EMISSIVE) && !lamp.is(Traits::TRANSLUCENT))?;
        let room = &self.stage.level.rooms[number];
        let mut points = room.points(&room.faces[index]);
        let (area, centroid) = area_and_centroid(points.clone());
        let (normal, half_width) = (shape.plane.truncate(), 2.0 * area.sqrt());
        let center = centroid + LIFT * normal;
        let facing = normal.dot((view.eye - points.next()?).normalize_or_zero());
        let far_enough = ((view.eye.distance(center) / half_width - 5.0) / 15.0).clamp(0.0, 1.0);
        let strength = 2.0 * facing * far_enough;
        (strength > 0.0).then(|| Corona {
            center,
            half_width,
            color: material.emission * FULL_STRENGTH * self.brightness(number) * strength.min(1.0),
            style: material.corona_style,
            outdoors: room.is_external(),
        })
    }

    fn is_hidden(&self, shot: Shot<'_>, corona: &Corona) -> bool {
        let (eye, center) = (shot.view.eye, corona.center);
        let in_the_open = corona.outdoors && self.scene.camera.room.is_none();
        self.wall_between(eye, center)
            || self.object_between(eye, center)
            || (in_the_open && self.ground_between(eye, center))
    }

    /// Whatever hides a point in view is among the solid faces drawn, glass included.
    fn wall_between(&self, eye: Vec3, point: Vec3) -> bool {
        let ray = point - eye;
        self.scratch.solid_faces.chunk_by(|a, b| a.0 == b.0).any(|faces| {
            let (room, shapes) =
                (&self.stage.level.rooms[faces[0].0], &self.stage.rooms[faces[0].0]);
            let [low, high] = [shapes.bounds.min - LIFT, shapes.bounds.max + LIFT]
                .map(|corner| (corner - eye) / ray);
            let misses_room =
                low.min(high).max_element().max(0.0) > low.max(high).min_element().min(1.0);
            !misses_room
                && faces.iter().any(|&(_, index)| {
                    let shape = &shapes.faces[index];
                    shape.distance(point) < 0.0
                        && shape.distance(eye) > 0.0
                        && triangles(room.points(&room.faces[index]))
                            .any(|triangle| pierces(eye, ray, triangle))
                })
        })
    }

    /// Models count as balls of half their radius, and doors as walls while they are shut.
    fn object_between(&self, eye: Vec3, point: Vec3) -> bool {
        let (direction, length) = (point - eye).normalize_and_length();
        self.scene.objects.iter().zip(self.appearances).any(|(object, &appearance)| {
            let appearance = &self.models.appearances[appearance];
            let Body::Model(model, _) = appearance.body else { return false };
            let radius = self.models.list[model].radius;
            let radius = match object.room.and_then(|room| self.door_opening(room)) {
                Some(opening) if appearance.seals => radius * (1.0 - opening),
                _ => radius / 2.0,
            };
            let along = (object.position - eye).dot(direction);
            !object.is_viewer
                && (0.0..length).contains(&along)
                && (eye + direction * along).distance(object.position) < radius
        })
    }

    fn ground_between(&self, eye: Vec3, point: Vec3) -> bool {
        let steps = (eye.distance(point).min(self.settings.view_distance) / CELL_SIZE) as u16;
        (1..steps).map(|step| eye.lerp(point, f32::from(step) / f32::from(steps))).any(|place| {
            self.stage.level.terrain.height_at(place).is_some_and(|height| place.y < height)
        })
    }
}
