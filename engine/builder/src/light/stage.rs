//! What shines and what casts shadows in a level.

use std::collections::BTreeSet;

use adit_level::{Level, Terrain, terrain};
use glam::Vec3;

use super::Lighting;
use super::source::{CLEARANCE, FAINTEST, Light};
use super::tracer::Tracer;
use crate::builder::Builder;
use crate::math::Bounds;
use crate::surface::Surface;

/// Glowing faces light rooms up to this many portals away.
const GLOW_PORTALS: usize = 2;

/// A room by its number, or `None` for the outdoors, of which external rooms are a part.
pub(super) type Space = Option<usize>;

pub(super) struct Stage<'a> {
    pub lighting: &'a Lighting,
    pub terrain: &'a Terrain,
    pub tracer: Tracer,
    /// The room, face number and surface of each of the tracer's owners.
    pub faces: Vec<(usize, usize, &'a Surface)>,
    builder: &'a Builder,
    level: &'a Level,
    glows: Vec<Vec<Light>>,
    buildings: Vec<usize>,
    towards_sun: Vec3,
}

impl<'a> Stage<'a> {
    pub(super) fn new(
        level: &'a Level,
        builder: &'a Builder,
        surfaces: &[Vec<&'a Surface>],
        lighting: &'a Lighting,
    ) -> Self {
        let numbered = surfaces.iter().enumerate().flat_map(|(room, faces)| {
            faces.iter().enumerate().map(move |(face, surface)| (room, face, *surface))
        });
        let faces: Vec<_> =
            numbered.filter(|(.., surface)| surface.material.casts_shadow).collect();
        Self {
            lighting,
            terrain: &level.terrain,
            tracer: Tracer::new(faces.iter().map(|(.., surface)| &surface.polygon).enumerate()),
            faces,
            builder,
            level,
            glows: surfaces
                .iter()
                .map(|faces| faces.iter().flat_map(|surface| Light::from_glow(surface)).collect())
                .collect(),
            buildings: level
                .rooms
                .iter()
                .filter(|(_, room)| room.is_external())
                .map(|(number, _)| number)
                .collect(),
            towards_sun: lighting.towards_sun.normalize_or(Vec3::Y),
        }
    }

    pub(super) fn has_outdoors(&self) -> bool {
        !self.buildings.is_empty()
    }

    pub(super) fn ambient(&self, space: Space) -> Vec3 {
        space.map_or(self.lighting.sky, |room| {
            self.builder.drafts[room].ambient.unwrap_or(self.lighting.ambient)
        })
    }

    /// The lamps that may reach into a box in `space`.
    pub(super) fn lamps_for(&self, space: Space, bounds: Bounds) -> Vec<Light> {
        let mut rooms: BTreeSet<usize> =
            space.map_or_else(|| self.buildings.iter().copied().collect(), |room| [room].into());
        for _ in 0..GLOW_PORTALS {
            let beyond: Vec<usize> = rooms
                .iter()
                .flat_map(|&room| &self.level.rooms[room].portals)
                .filter_map(|portal| portal.room)
                .collect();
            rooms.extend(beyond);
        }
        let (low, high) = (bounds.low.as_vec3(), bounds.high.as_vec3());
        let all =
            self.builder.lights.iter().chain(rooms.iter().flat_map(|&room| &self.glows[room]));
        all.filter(|lamp| lamp.position.max(low).min(high).distance(lamp.position) < lamp.range)
            .copied()
            .collect()
    }

    /// The light from lamps and the sun on a surface, or with no normal on something that turns to each.
    pub(super) fn direct(&self, lamps: &[Light], point: Vec3, normal: Option<Vec3>) -> Vec3 {
        let facing = normal.map_or(1.0, |normal| normal.dot(self.towards_sun));
        let sun = if facing > 0.0 && self.is_sunlit(point) {
            self.lighting.sun * facing
        } else {
            Vec3::ZERO
        };
        lamps.iter().fold(sun, |sum, lamp| sum + self.lamplight(lamp, point, normal))
    }

    #[inline]
    pub(super) fn lamplight(&self, lamp: &Light, point: Vec3, normal: Option<Vec3>) -> Vec3 {
        let offset = lamp.position - point;
        let distance = offset.length().max(CLEARANCE);
        let towards = offset / distance;
        let light = lamp.colour
            * (normal.map_or(1.0, |normal| normal.dot(towards)).max(0.0)
                * lamp.share(-towards, distance));
        let arrives =
            light.max_element() >= FAINTEST && !self.tracer.is_blocked(point, towards, distance);
        if arrives { light } else { Vec3::ZERO }
    }

    pub(super) fn is_sunlit(&self, point: Vec3) -> bool {
        self.has_outdoors()
            && !self.tracer.is_blocked(point, self.towards_sun, f32::INFINITY)
            && !self.is_behind_hills(point)
    }

    /// Whether the way to the sun goes into the ground. A way that starts under it, in a mine, first has to come out.
    fn is_behind_hills(&self, point: Vec3) -> bool {
        let step = self.towards_sun * terrain::CELL_SIZE;
        let way = (1..2 * terrain::SIDE)
            .map(|steps| point + step * steps as f32)
            .take_while(|point| point.y < terrain::MAX_HEIGHT);
        let is_buried = way.map_while(|point| Some(point.y < self.terrain.height_at(point)?));
        let starts_buried = self.terrain.height_at(point).is_some_and(|ground| point.y < ground);
        is_buried.skip_while(|&buried| buried && starts_buried).any(|buried| buried)
    }
}
