//! The dusk over the mine, and the ringed planet in it.

use glam::{Vec2, Vec3, ivec2, vec2, vec3};

use super::canvas::Dab;
use super::noise::{clouds, ramp, smooth, warped};

/// The colour of the dome's rim, which the level's own sky colour continues.
pub(crate) const LOW_SKY: Vec3 = vec3(0.2, 0.13, 0.26);
pub(crate) const HORIZON: Vec3 = vec3(0.72, 0.36, 0.22);

/// The dome seen from below, with the zenith in the middle.
pub(super) fn dome(at: Vec2) -> Dab {
    let down = 2.0 * at.distance(Vec2::splat(0.5));
    let wisps = ramp(0.45, 0.85, clouds(warped(at, 3, 0.12, 201), 4, 202)) * ramp(0.95, 0.6, down);
    Dab::flat(
        vec3(0.01, 0.02, 0.09).lerp(LOW_SKY, ramp(0.1, 0.96, down)) + vec3(0.2, 0.1, 0.17) * wisps,
    )
}

pub(super) fn planet(at: Vec2) -> Dab {
    const RADIUS: f32 = 0.225;
    const RING_TILT: f32 = 0.26;
    const TOWARDS_SUN: Vec3 = vec3(0.85, -0.2, 0.49);
    let point = vec2(0.94, 0.34).rotate(at - 0.5) / RADIUS;
    let on_disc = point.length_squared() < 1.0;
    let from_axis = vec2(point.x, point.y / RING_TILT).length();
    let in_ring = (1.35..1.8).contains(&from_axis) || (1.88..2.15).contains(&from_axis);
    if in_ring && (point.y > 0.0 || !on_disc) {
        let in_shadow =
            ramp(0.0, -0.2, point.y) * ramp(-1.7, -1.3, point.x) * ramp(0.0, -0.2, point.x);
        let grooves = 0.55 + 0.45 * smooth(vec2(from_axis, 0.0), ivec2(14, 1), 211);
        return Dab::flat((vec3(0.86, 0.74, 0.62) * grooves).lerp(LOW_SKY * 0.6, 0.9 * in_shadow));
    }
    if !on_disc {
        return Dab::flat(LOW_SKY).with_alpha(0.0);
    }
    let normal = point.extend((1.0 - point.length_squared()).sqrt());
    let latitude = point.y - RING_TILT * normal.z + 0.08 * clouds(point / 2.0, 5, 212);
    let belt = |cells: i32| smooth(vec2(0.0, latitude / 4.0), ivec2(1, cells), 213);
    let colour = vec3(0.72, 0.36, 0.2).lerp(vec3(1.0, 0.86, 0.66), 0.6 * belt(20) + 0.4 * belt(56));
    Dab::flat((LOW_SKY * 0.55).lerp(colour, ramp(-0.2, 0.85, normal.dot(TOWARDS_SUN))))
}
