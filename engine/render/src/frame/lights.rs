//! Moving lights, and the light that falls on objects.

use adit_formats::table::{self, LightFlags};
use adit_level::{Bounds, LightGrid, terrain};
use adit_scene::{Cone, Light, Object};
use glam::{UVec3, Vec3};

use super::Frame;
use crate::gpu::layout::{MAX_LIGHTS, light_block};
use crate::noise::{Dice, triangle_wave};
use crate::view::{View, Window};

impl Frame<'_> {
    /// Keeps the lights that matter most: those in view, nearest first.
    pub(super) fn gather_lights(&mut self, view: &View) {
        let objects = self.scene.objects.iter().zip(self.appearances).enumerate();
        let cast = objects.filter_map(|(index, (object, &appearance))| {
            let page = self.models.appearances[appearance].light.as_ref()?;
            (object.page_light && page.radius > 0.0)
                .then(|| page_light(page, object, index, self.scene.time))?
        });
        let usable = |light: &Light| {
            light.radius > 0.0 && light.position.is_finite() && light.color.is_finite()
        };
        let lights = &mut self.scratch.lights;
        lights.clear();
        lights.extend(self.scene.lights.iter().copied().chain(cast).filter(usable));
        lights.sort_by_cached_key(|light| {
            let in_view = view.may_see_sphere(Window::FULL, light.position, light.radius);
            (!in_view, (view.eye.distance(light.position) - light.radius) as i32)
        });
        lights.truncate(MAX_LIGHTS);
        self.list.lights.extend(lights.iter().map(light_block));
    }

    /// The first eight lights that reach into a box, as a record lists them.
    pub(super) fn lights_within(&self, bounds: Bounds) -> u64 {
        let reaches = |light: &Light| {
            let nearest = light.position.max(bounds.min).min(bounds.max);
            nearest.distance_squared(light.position) < light.radius * light.radius
        };
        let numbers = self.scratch.lights.iter().zip(1u64..).filter(|(light, _)| reaches(light));
        numbers.take(size_of::<u64>()).fold(0, |list, (_, number)| list << 8 | number)
    }

    /// The light on an object that is lit as a whole.
    pub(super) fn ambient(&self, object: &Object) -> Vec3 {
        let level = &self.stage.level;
        let baked = match object.room {
            Some(room) => {
                let from_corner = object.position - self.stage.rooms[room].bounds.min;
                let grid = level.rooms[room].light_grid.as_ref();
                grid.and_then(|grid| sample_grid(grid, from_corner)).unwrap_or(Vec3::ONE)
                    * self.brightness(room)
            }
            None if !self.settings.outdoors => Vec3::ONE,
            None => sunlight(&level.terrain, object.position),
        };
        let moving: Vec3 = self.scratch.lights.iter().map(|light| light.at(object.position)).sum();
        (baked + moving).clamp(Vec3::ZERO, Vec3::ONE)
    }

    /// The place and colour of what glints on an object: its strongest light, or else the sun.
    pub(super) fn glint(&self, object: &Object) -> Option<(Vec3, Vec3)> {
        let others = self.scratch.lights.iter().filter(|light| light.position != object.position);
        let strongest = others
            .map(|light| (light.position, light.at(object.position)))
            .filter(|(_, color)| color.max_element() > 0.0)
            .max_by(|(_, a), (_, b)| a.element_sum().total_cmp(&b.element_sum()));
        let sun = self.stage.level.terrain.sky.satellites.first().filter(|_| object.room.is_none());
        let sun = sun.map(|sun| (sun.position, sun.light / sun.light.max_element().max(1.0)));
        strongest.or(sun).filter(|(place, color)| place.is_finite() && color.is_finite())
    }
}

/// The light of an object's page at a time, if it is on.
fn page_light(page: &table::Light, object: &Object, salt: usize, time: f32) -> Option<Light> {
    let has = |flag| page.flags.contains(flag);
    let mut dice = Dice::at(time, salt);
    let slice = ((time / page.period).rem_euclid(1.0) * 8.0) as u32;
    if (has(LightFlags::FLICKERS) && dice.coin())
        || (has(LightFlags::PATTERN) && page.pattern >> slice & 1 == 0)
    {
        return None;
    }
    let wave = triangle_wave(time, page.period);
    let mut light = Light::new(object.position, page.radius, page.colour);
    if has(LightFlags::PULSES) {
        light.radius *= page.flicker + (1.0 - page.flicker) * wave;
    }
    if has(LightFlags::TWO_COLOURS) {
        light.color = page.colour.lerp(page.second_colour, wave);
    }
    if has(LightFlags::JITTERS) {
        light.radius += page.flicker * dice.between(-0.5, 0.5);
    }
    light.radius *= Light::OBJECT_REACH;
    light.cone = has(LightFlags::CONE)
        .then_some(Cone { direction: object.orientation.z_axis, cosine: page.cone_cosine });
    Some(light)
}

/// Blends the eight samples around a place, in a grid whose last sample is at `last`.
fn trilinear(place: Vec3, last: UVec3, sample: impl Fn(UVec3) -> Vec3) -> Vec3 {
    let place = place.max(Vec3::ZERO).min(last.as_vec3());
    let corners = (0..8).map(|corner| UVec3::new(corner & 1, corner >> 1 & 1, corner >> 2));
    let weighted = corners.map(|step| {
        let weight = (1.0 - (step.as_vec3() - place.fract()).abs()).element_product();
        weight * sample(place.as_uvec3().saturating_add(step).min(last))
    });
    weighted.sum()
}

fn sample_grid(grid: &LightGrid, from_corner: Vec3) -> Option<Vec3> {
    let [width, height, depth] = grid.size;
    if grid.samples.is_empty()
        || width.checked_mul(height)?.checked_mul(depth)? != grid.samples.len()
    {
        return None;
    }
    let last = UVec3::from_array(grid.size.map(|side| side as u32 - 1));
    Some(trilinear(from_corner / LightGrid::SPACING, last, |at| {
        let packed = grid.samples[(at.z as usize * height + at.y as usize) * width + at.x as usize];
        Vec3::new((packed >> 5).into(), (packed >> 2 & 7).into(), (packed & 3).into())
            / Vec3::new(7.0, 7.0, 3.0)
    }))
}

fn sunlight(ground: &terrain::Terrain, position: Vec3) -> Vec3 {
    let last = UVec3::new(terrain::SIDE as u32 - 1, u8::BITS, terrain::SIDE as u32 - 1);
    let spacing = Vec3::new(terrain::CELL_SIZE, terrain::SUNLIGHT_STEP, terrain::CELL_SIZE);
    trilinear(position / spacing, last, |at| {
        let bits = u16::from(ground.sunlight[at.z as usize * terrain::SIDE + at.x as usize]);
        Vec3::splat(((bits | 1 << u8::BITS) >> at.y & 1).into())
    })
}
