//! Where something is and which way it faces.

use glam::{Mat3, Vec3};

/// A room, a terrain cell or nowhere, as the file stores it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Location(pub u32);

impl Location {
    /// In no room and over no cell.
    pub const NOWHERE: Self = Self(u32::MAX);
    const OUTDOORS: u32 = 1 << 31;

    /// Over the terrain cell `z * 256 + x`.
    pub fn outdoors(cell: u16) -> Self {
        Self(Self::OUTDOORS | u32::from(cell))
    }

    /// The room, if indoors.
    pub fn room(self) -> Option<u16> {
        u16::try_from(self.0).ok()
    }

    /// Whether this is a terrain cell.
    pub fn is_outdoors(self) -> bool {
        self != Self::NOWHERE && self.0 & Self::OUTDOORS != 0
    }
}

/// A place and an orientation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// The room or cell that holds `position`.
    pub location: Location,
    /// The centre.
    pub position: Vec3,
    /// Columns right, up and forward.
    pub orientation: Mat3,
}

impl Pose {
    /// Whether the numbers can be a pose at all. Damage and old bugs leave ones that cannot.
    pub fn is_sound(&self) -> bool {
        const FARTHEST: f32 = 1e7;
        const SLACK: f32 = 0.25;
        let near_one = |value: f32| (value - 1.0).abs() < SLACK;
        let Mat3 { x_axis, y_axis, z_axis } = self.orientation;
        self.position.abs().cmplt(Vec3::splat(FARTHEST)).all()
            && [x_axis, y_axis, z_axis].iter().all(|axis| near_one(axis.length_squared()))
            && near_one(self.orientation.determinant())
    }

    /// Turned to face `target`, upright. Unchanged where that has no one answer.
    #[must_use]
    pub fn facing(self, target: Vec3) -> Self {
        let forward = (target - self.position).normalize_or_zero();
        match Vec3::Y.cross(forward).try_normalize() {
            Some(right) => {
                Self { orientation: Mat3::from_cols(right, forward.cross(right), forward), ..self }
            }
            None => self,
        }
    }
}
