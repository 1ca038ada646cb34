//! The viewer, and orientations as angles.

use glam::{DMat3, Mat3, Vec3};

/// The game's field of view, in degrees across a 4:3 picture.
pub const DEFAULT_FIELD_OF_VIEW: f32 = 72.0;

/// A viewer in left-handed space: +x right, +y up, +z forward.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The eye.
    pub position: Vec3,
    /// Columns right, up and forward.
    pub orientation: Mat3,
    /// The room that holds the eye, or `None` outdoors.
    pub room: Option<usize>,
    /// Degrees across a 4:3 picture. Pictures of other shapes keep the same vertical angle.
    pub field_of_view: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self::new(Vec3::ZERO, Mat3::IDENTITY, None)
    }
}

impl Camera {
    /// A camera with the game's field of view.
    pub fn new(position: Vec3, orientation: Mat3, room: Option<usize>) -> Self {
        Self { position, orientation, room, field_of_view: DEFAULT_FIELD_OF_VIEW }
    }

    /// The direction of view.
    pub fn forward(&self) -> Vec3 {
        self.orientation.z_axis
    }

    /// The tangent of half the vertical angle of view.
    pub fn vertical_tangent(&self) -> f32 {
        0.75 * (self.field_of_view.to_radians() / 2.0).tan()
    }

    /// The direction of the ray through a point of a picture `width` by `height` pixels, counted
    /// from its top left corner. It advances one unit along [`Self::forward`].
    pub fn ray(&self, x: f32, y: f32, width: u32, height: u32) -> Vec3 {
        let (width, height) = (width as f32, height as f32);
        let scale = self.vertical_tangent() / height;
        self.orientation * Vec3::new((2.0 * x - width) * scale, (height - 2.0 * y) * scale, 1.0)
    }
}

/// The orientation with these angles, in degrees. Positive heading turns right, positive pitch
/// lowers the nose and positive bank rolls left.
pub fn orientation(heading: f32, pitch: f32, bank: f32) -> Mat3 {
    // Systems differ in the last bit of their trigonometry. In double precision it is rounded away.
    let [heading, pitch, bank] = [heading, pitch, bank].map(|angle| f64::from(angle.to_radians()));
    DMat3::from_rotation_y(heading).as_mat3()
        * DMat3::from_rotation_x(pitch).as_mat3()
        * DMat3::from_rotation_z(bank).as_mat3()
}

/// Heading, pitch and bank in degrees: the inverse of [`orientation`].
pub fn angles(orientation: Mat3) -> [f32; 3] {
    /// Closer to vertical than this, heading and bank turn about the same axis.
    const VERTICAL: f64 = 1e-4;
    let DMat3 { x_axis: right, y_axis: up, z_axis: forward } = orientation.as_dmat3();
    let level = forward.x.hypot(forward.z);
    let (heading, bank) = if level < VERTICAL {
        ((-right.z).atan2(right.x), 0.0)
    } else {
        (forward.x.atan2(forward.z), right.y.atan2(up.y))
    };
    [heading, (-forward.y).atan2(level), bank].map(|angle| angle.to_degrees() as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heading_turns_right_pitch_looks_down_and_bank_rolls_left() {
        assert!(orientation(90.0, 0.0, 0.0).z_axis.abs_diff_eq(Vec3::X, 1e-6));
        assert!(orientation(0.0, 90.0, 0.0).z_axis.abs_diff_eq(Vec3::NEG_Y, 1e-6));
        assert!(orientation(0.0, 0.0, 90.0).y_axis.abs_diff_eq(Vec3::NEG_X, 1e-6));
    }

    #[test]
    fn angles_give_the_orientation_back_even_when_looking_straight_down() {
        for [h, p, b] in [[10.0, 20.0, 30.0], [-170.0, -80.0, 140.0], [40.0, 90.0, 25.0]] {
            let [heading, pitch, bank] = angles(orientation(h, p, b));
            assert!(orientation(heading, pitch, bank).abs_diff_eq(orientation(h, p, b), 1e-4));
        }
    }

    #[test]
    fn a_four_by_three_picture_spans_72_degrees() {
        let edge = Camera::default().ray(640.0, 240.0, 640, 480);
        assert!((edge.x.atan().to_degrees() - 36.0).abs() < 1e-3);
    }
}
