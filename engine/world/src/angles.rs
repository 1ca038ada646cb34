//! Orientations and the game's angle units.
//!
//! The world takes its trigonometry from `libm`, not from the platform, so that a flight gives the
//! same run on every machine.

use std::f32::consts::TAU;

use glam::{Mat3, Vec2, Vec3};

/// Angle units in a full turn.
pub(crate) const TURN: f32 = adit_formats::model::ANGLE_UNITS;
pub(crate) const QUARTER_TURN: f32 = TURN / 4.0;
pub(crate) const HALF_TURN: f32 = TURN / 2.0;
pub(crate) const UNITS_PER_RADIAN: f32 = TURN / TAU;

/// The rotation by (pitch, heading, bank) in angle units.
pub(crate) fn rotation(angles: Vec3) -> Mat3 {
    composed((angles / UNITS_PER_RADIAN).to_array().map(libm::sincosf))
}

/// The same as the game computes it: in whole units, and with sines read off the chords between
/// 256 points of the circle. What that loses adds up over a flight. The result needs tidying.
pub(crate) fn coarse_rotation(angles: Vec3) -> Mat3 {
    const CHORD: f32 = TURN / 256.0;
    let point = |index: f32| Vec2::from(libm::sincosf(index * CHORD / UNITS_PER_RADIAN));
    composed((angles.trunc() / CHORD).to_array().map(|along| {
        let index = along.floor();
        point(index).lerp(point(index + 1.0), along - index).into()
    }))
}

/// The rotation with these sines and cosines of pitch, heading and bank.
fn composed([(sp, cp), (sh, ch), (sb, cb)]: [(f32, f32); 3]) -> Mat3 {
    let heading = Mat3::from_cols(Vec3::new(ch, 0.0, -sh), Vec3::Y, Vec3::new(sh, 0.0, ch));
    let pitch = Mat3::from_cols(Vec3::X, Vec3::new(0.0, cp, sp), Vec3::new(0.0, -sp, cp));
    let bank = Mat3::from_cols(Vec3::new(cb, sb, 0.0), Vec3::new(-sb, cb, 0.0), Vec3::Z);
    heading * pitch * bank
}

/// The (pitch, heading, bank) of an orientation, each within half a turn of 0.
pub(crate) fn angles_of(orientation: Mat3) -> Vec3 {
    let towards = bearing(orientation.z_axis);
    towards.with_z(libm::atan2f(orientation.x_axis.y, orientation.y_axis.y) * UNITS_PER_RADIAN)
}

/// The (pitch, heading, 0) that turns +z towards `direction`.
pub(crate) fn bearing(direction: Vec3) -> Vec3 {
    let level = direction.with_y(0.0).length();
    let pitch = libm::atan2f(-direction.y, level);
    Vec3::new(pitch, libm::atan2f(direction.x, direction.z), 0.0) * UNITS_PER_RADIAN
}

/// The orientation that looks along `forward` with its top as near to `up` as can be.
/// Any input gives a sound orientation.
pub(crate) fn looking(forward: Vec3, up: Vec3) -> Mat3 {
    let forward = forward.normalize_or(Vec3::Z);
    let across = up.normalize_or(Vec3::Y).cross(forward);
    let clear = across.length_squared() > 1e-8;
    let right = if clear { across.normalize() } else { forward.any_orthonormal_vector() };
    Mat3::from_cols(right, forward.cross(right), forward)
}

/// Removes the drift of repeated rotations.
pub(crate) fn tidy(orientation: Mat3) -> Mat3 {
    looking(orientation.z_axis, orientation.y_axis)
}

/// Turns `from` towards looking along `forward` with `up` on top, by at most `limit` angle units.
pub(crate) fn turn_towards(from: Mat3, forward: Vec3, up: Vec3, limit: f32) -> Mat3 {
    let wanted = looking(forward, up);
    let needed = angles_of(from.transpose() * wanted);
    if needed.length() <= limit {
        return wanted;
    }
    tidy(from * rotation(needed.normalize_or_zero() * limit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positive_angles_lower_the_nose_turn_right_and_roll_left() {
        assert!(rotation(Vec3::X * QUARTER_TURN).z_axis.abs_diff_eq(Vec3::NEG_Y, 1e-6));
        assert!(rotation(Vec3::Y * QUARTER_TURN).z_axis.abs_diff_eq(Vec3::X, 1e-6));
        assert!(rotation(Vec3::Z * QUARTER_TURN).y_axis.abs_diff_eq(Vec3::NEG_X, 1e-6));
    }

    #[test]
    fn angles_read_back_from_their_rotation() {
        let angles = Vec3::new(-5000.0, 30000.0, 12345.0);
        assert!(angles_of(rotation(angles)).abs_diff_eq(angles, 0.1));
    }

    #[test]
    fn any_matrix_is_tidied_into_a_rotation() {
        for odd in [Mat3::ZERO, Mat3::NAN, Mat3::from_cols(Vec3::Y, Vec3::Y, Vec3::Y)] {
            assert!((tidy(odd).determinant() - 1.0).abs() < 1e-5);
        }
    }
}
