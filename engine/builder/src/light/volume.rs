//! The light that falls on moving objects, and on the ground.

use adit_level::terrain::{self, CELL_SIZE, Grid, SIDE, SUNLIGHT_STEP};
use adit_level::{LightGrid, Room};
use glam::{Vec3, vec3};
use rayon::prelude::*;

use super::exposed;
use super::stage::Stage;
use crate::builder::Draft;
use crate::math::Bounds;

/// What the editors store for a sample outside its room.
const OUTSIDE_ROOM: u8 = 1;

pub(super) fn light_grid(
    stage: &Stage,
    number: usize,
    room: &Room,
    draft: &Draft,
) -> Option<LightGrid> {
    if room.is_external() {
        return None;
    }
    let bounds = room.bounds();
    let size = (bounds.size() / LightGrid::SPACING).to_array().map(|extent| extent as usize + 1);
    let lamps = stage.lamps_for(Some(number), draft.bounds);
    let sample = |index: usize| {
        let steps = vec3(
            (index % size[0]) as f32,
            (index / size[0] % size[1]) as f32,
            (index / size[0] / size[1]) as f32,
        );
        // Samples on the walls themselves would fall in or out by chance.
        let point = (bounds.min + steps * LightGrid::SPACING).move_towards(bounds.center(), 1.0);
        if !draft.contains(point.as_dvec3()) {
            return OUTSIDE_ROOM;
        }
        let light = exposed(stage.direct(&lamps, point, None) + stage.ambient(Some(number)) * 2.0);
        let [red, green, blue] = (light * vec3(7.0, 7.0, 3.0)).round().as_u8vec3().into();
        red << 5 | green << 2 | blue
    };
    Some(LightGrid {
        size,
        samples: (0..size.iter().product()).into_par_iter().map(sample).collect(),
    })
}

/// The four planes of ground light, and the sunlight bits.
pub(super) fn ground_light(stage: &Stage) -> ([Grid; 4], Grid) {
    let ground = stage.terrain;
    let row = |z: usize| {
        let ends = [
            vec3(0.0, 0.0, z as f32),
            vec3(SIDE as f32, terrain::MAX_HEIGHT / CELL_SIZE, z as f32 + 1.0),
        ];
        let lamps = stage.lamps_for(None, Bounds::of(ends.map(|end| (end * CELL_SIZE).as_dvec3())));
        (0..SIDE).map(move |x| {
            let [low, along_x, along_z, high] =
                [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dz)| ground.point(x + dx, z + dz));
            let normal = (along_z - along_x).cross(high - low).normalize();
            let centre = low.midpoint(high) + Vec3::Y;
            let light = exposed(
                stage.direct(&lamps, centre, Some(normal))
                    + stage.ambient(None) * (0.5 + 0.5 * normal.y),
            );
            let is_lit = |bit: &u8| {
                let point = low.with_y(f32::from(*bit) * SUNLIGHT_STEP);
                point.y >= low.y && stage.is_sunlit(point)
            };
            // What is lit at one height is taken to be lit at all above it, and so is the ground below the lowest sample.
            let lowest = (low.y / SUNLIGHT_STEP).ceil() as u8;
            let sunlight = (lowest..8)
                .find(is_lit)
                .map_or(0, |bit| if bit == lowest { u8::MAX } else { u8::MAX << bit });
            (light, if lowest >= 8 { u8::MAX } else { sunlight })
        })
    };
    let cells: Vec<(Vec3, u8)> = (0..SIDE).into_par_iter().flat_map_iter(row).collect();
    let (mut planes, mut sunlight): ([Grid; 4], Grid) = Default::default();
    for (cell, (light, bits)) in cells.into_iter().enumerate() {
        for (plane, value) in
            planes.iter_mut().zip([light.element_sum() / 3.0, light.x, light.y, light.z])
        {
            // The game keeps five bits, and without the rest the planes pack far better.
            plane[cell] = ((value * 31.0).round() as u8) << 3;
        }
        sunlight[cell] = bits;
    }
    (planes, sunlight)
}
