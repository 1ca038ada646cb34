//! Terrain and sky.

use std::f32::consts::{FRAC_PI_2, TAU};

use adit_level::terrain::{Satellite, SatelliteFlags, Sky, SkyFlags};
use adit_level::{Bounds, surface_axes};
use adit_scene::Blend;
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use super::air::color_of;
use super::brush::Brush;
use super::list::{Draw, Geometry, Quad};
use super::{Frame, Shot};
use crate::gpu::layout::{FlatVertex, Record};
use crate::gpu::pipelines::{Depth, Program, Style};
use crate::materials::builtin::{Builtin, RING_RIM};
use crate::materials::texels::bytes;
use crate::materials::{Source, Usage};
use crate::noise::Dice;
use crate::stage::texture_name;
use crate::view::{View, Window};

const DOME_RADIUS: f32 = 1250.0;
const SECTORS: u32 = 16;
/// Rings of the dome that are textured. One more fades to the horizon.
const TEXTURED_RINGS: u32 = 4;
const STARS: usize = 600;
/// Only so many stars lie above this elevation, where they would crowd.
const HIGH_STARS: (usize, f32) = (75, 57.0 * TAU / 360.0);
const STAR_COLORS: [u32; 6] = [0xFFFFFF, 0xFFFFFF, 0xFFFFFF, 0xFFC8C8, 0xFFC8FF, 0xFFFFC8];
/// The opacity of a satellite's halo and of the air in front of it.
const VEIL: f32 = 0.4;

/// A projected point, moved behind everything that can be drawn.
pub(super) fn at_infinity(projected: Vec3) -> Vec4 {
    const FARTHEST: f32 = 1e-6;
    Vec4::new(projected.x, projected.y, FARTHEST * projected.z, projected.z)
}

fn direction(heading: f32, elevation: f32) -> Vec3 {
    Vec3::new(heading.sin() * elevation.cos(), elevation.sin(), heading.cos() * elevation.cos())
}

impl Frame<'_> {
    pub(super) fn terrain(&mut self, shot: Shot<'_>) {
        let Some(ground) = &self.stage.ground else { return };
        let window = shot.walk.outdoors.iter().copied().fold(Window::EMPTY, Window::union);
        if window.is_empty() {
            return;
        }
        let range = self.settings.view_distance;
        let lights = self.lights_within(Bounds::around([shot.view.eye]).grown(range));
        let record = Record { lights, ..self.air(shot, None, range) };
        self.store_record(self.stage.rooms.len(), &record);
        let rich = record.is_rich() && !self.identify;
        let style = Style { cutout: true, rich, ..Style::opaque(Program::Room) };
        // Outside its window, ground that cuts through rooms must not show.
        let scissor = Some(window.pixels(self.size));
        for tile in &ground.tiles {
            if shot.view.nearest_depth(tile.bounds) < range
                && shot.view.may_see_box(window, tile.bounds)
            {
                let array = self.materials.show(tile.material).slot.array;
                self.list.push(Draw {
                    scissor,
                    ..Draw::new(style, Geometry::Ground, array, tile.indices.clone())
                });
            }
        }
    }

    /// Draws the sky wherever nothing opaque is.
    pub(super) fn sky(&mut self, shot: Shot<'_>) {
        if shot.walk.outdoors.is_empty() {
            return;
        }
        let sky = &self.stage.level.terrain.sky;
        let below = match sky.flags.contains(SkyFlags::FOG) {
            _ if !sky.textured => sky.sky_color,
            true => sky.fog_color,
            false => sky.horizon_color,
        };
        self.fill_sky(color_of(below).extend(1.0));
        self.dome(shot.view, sky);
        if sky.flags.contains(SkyFlags::STARS) {
            self.stars(shot.view, sky);
        }
        if sky.flags.contains(SkyFlags::SATELLITES) {
            sky.satellites.iter().for_each(|satellite| self.satellite(shot.view, sky, satellite));
        }
        if self.scene.sky_flash > 0.0 {
            self.fill_sky(Vec4::new(0.8, 0.8, 1.0, 0.8 * self.scene.sky_flash.min(1.0)));
        }
    }

    fn fill_sky(&mut self, color: Vec4) {
        let quad = self.plain(color).quad(|corner| at_infinity(corner.extend(1.0)));
        self.list.push_quad(Depth::Test, &quad);
    }

    /// How far a part of the sky has turned, in radians of heading.
    fn turn(&self, sky: &Sky, flag: SkyFlags) -> f32 {
        let turn = -(sky.rotation_rate * self.scene.time).to_radians();
        if sky.flags.contains(flag) && turn.is_finite() { turn } else { 0.0 }
    }

    fn dome(&mut self, view: &View, sky: &Sky) {
        let center = Vec3::Y * ((sky.radius - 2500.0) / 4.0 - 350.0 - view.eye.y / 2.0);
        let turn = self.turn(sky, SkyFlags::ROTATE_DOME);
        let vertex = |brush: &Brush, ring: u32, sector: u32| {
            let heading = TAU * (sector % SECTORS) as f32 / SECTORS as f32;
            let elevation = FRAC_PI_2 * (1.0 - ring as f32 / (TEXTURED_RINGS + 1) as f32);
            let offset = center + DOME_RADIUS * direction(heading + turn, elevation);
            let uv = 0.5 + Vec2::from_angle(heading) * ring as f32 / (2 * TEXTURED_RINGS) as f32;
            brush.vertex(at_infinity(view.project_direction(offset)), uv)
        };
        let mut bands = Vec::new();
        if sky.textured {
            let tint = color_of(if sky.flags.contains(SkyFlags::FOG) {
                sky.fog_color
            } else {
                sky.sky_color
            });
            let name = texture_name(&self.stage.level, sky.dome_texture);
            let material =
                self.materials.shown(Source::Page(name, Usage::Dome(bytes(tint.extend(1.0)))));
            let brush = Brush::new(&material, self.scene.time, Vec4::ONE, Blend::Alpha);
            let brush = Brush { mode: FlatVertex::OPAQUE, ..brush };
            bands.extend((0..TEXTURED_RINGS).map(|ring| (ring, [brush; 2])));
        }
        let gradient =
            [sky.sky_color, sky.horizon_color].map(|color| self.plain(color_of(color).extend(1.0)));
        bands.push((TEXTURED_RINGS, gradient));
        for (ring, [upper, lower]) in bands {
            for sector in 0..SECTORS {
                let corners = [
                    vertex(&upper, ring, sector),
                    vertex(&upper, ring, sector + 1),
                    vertex(&lower, ring + 1, sector + 1),
                    vertex(&lower, ring + 1, sector),
                ];
                self.list.push_quad(Depth::Test, &Quad { array: upper.slot.array, corners });
            }
        }
    }

    fn stars(&mut self, view: &View, sky: &Sky) {
        let (mut dice, turn) = (Dice::new(0), self.turn(sky, SkyFlags::ROTATE_STARS));
        let (high_stars, high) = HIGH_STARS;
        for star in 0..STARS {
            let heading = dice.between(0.0, TAU);
            let elevation = if star < high_stars {
                dice.between(high, FRAC_PI_2)
            } else {
                dice.between(0.0, high)
            };
            let projected = view.project_direction(direction(heading + turn, elevation));
            if Window::FULL.outcode(projected) == 0 && projected.z > 0.0 {
                let own = (2.0 * elevation.sin()).clamp(0.2, 1.0);
                let color = color_of(sky.horizon_color)
                    .lerp(color_of(STAR_COLORS[star % STAR_COLORS.len()]), own);
                // On a pixel's centre, a star covers that pixel on every adapter.
                let center = (((projected.xy() / projected.z + 1.0) / view.pixel).floor() + 0.5)
                    * view.pixel
                    - 1.0;
                let place =
                    |corner: Vec2| at_infinity((center + corner * view.pixel / 2.0).extend(1.0));
                self.list.push_quad(Depth::Test, &self.plain(color.extend(1.0)).quad(place));
            }
        }
    }

    fn satellite(&mut self, view: &View, sky: &Sky, satellite: &Satellite) {
        let toward = (satellite.position - view.eye).normalize_or_zero();
        let (center, (right, up)) = (toward * 3.0 * sky.radius, surface_axes(-toward));
        let quad = |brush: Brush, half_width: f32| {
            let offset =
                |corner: Vec2| (right * corner.x + up * corner.y * brush.aspect) * half_width;
            brush.quad(|corner| at_infinity(view.project_direction(center + offset(corner))))
        };
        if satellite.flags.contains(SatelliteFlags::HALO) {
            let color = satellite.light / satellite.light.max_element().max(1.0);
            let ring = self.materials.shown(Source::Builtin(Builtin::Ring));
            let brush = Brush::new(&ring, 0.0, color.extend(VEIL), Blend::Alpha);
            self.list.push_quad(Depth::Test, &quad(brush, RING_RIM * satellite.size));
        }
        let name = texture_name(&self.stage.level, satellite.texture);
        let material = self.materials.shown(Source::Page(name, Usage::Satellite));
        let body = Brush::as_paged(&material, self.scene.time, 1.0);
        self.list.push_quad(Depth::Test, &quad(body, satellite.size));
        if satellite.flags.contains(SatelliteFlags::ATMOSPHERE) {
            let color = color_of(sky.sky_color).extend(1.0) * VEIL;
            let air = Brush { color, mode: FlatVertex::SILHOUETTE, ..body };
            self.list.push_quad(Depth::Test, &quad(air, satellite.size));
        }
    }
}
