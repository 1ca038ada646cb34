//! What faces are made of: a texture, how it is laid on, and how it behaves in light.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use crate::math::{Plane, face_axes, span};

/// The size of one repeat of a texture in the level editors.
const USUAL_TILE: f32 = 20.0;
const USUAL_REFLECTANCE: Vec3 = Vec3::splat(0.4);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mapping {
    Tiled(f32),
    Panels(f32),
    Strip,
    Fitted,
}

/// A texture name, the way it is mapped, and what the light baker needs to know about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub(crate) texture: Arc<str>,
    mapping: Mapping,
    pub(crate) glow: Vec3,
    pub(crate) reflectance: Vec3,
    pub(crate) lightmapped: bool,
    pub(crate) casts_shadow: bool,
    pub(crate) corona: bool,
    pub(crate) shiny: bool,
}

impl Material {
    /// An opaque, lit material that repeats `texture` every 20 units.
    pub fn new(texture: &str) -> Self {
        Self {
            texture: texture.into(),
            mapping: Mapping::Tiled(USUAL_TILE),
            glow: Vec3::ZERO,
            reflectance: USUAL_REFLECTANCE,
            lightmapped: true,
            casts_shadow: true,
            corona: false,
            shiny: false,
        }
    }

    /// The name of the texture.
    pub fn texture(&self) -> &str {
        &self.texture
    }

    /// Repeats every `size` units of world space, so that neighbours in one plane line up.
    #[must_use]
    pub fn tiled(self, size: f32) -> Self {
        Self { mapping: Mapping::Tiled(size), ..self }
    }

    /// Covers each face with a whole number of repeats of about `size` units.
    #[must_use]
    pub fn panels(self, size: f32) -> Self {
        Self { mapping: Mapping::Panels(size), ..self }
    }

    /// Fits the texture's height across each face and repeats it along the longest edge.
    #[must_use]
    pub fn strip(self) -> Self {
        Self { mapping: Mapping::Strip, ..self }
    }

    /// Stretches the texture once over each face.
    #[must_use]
    pub fn fitted(self) -> Self {
        Self { mapping: Mapping::Fitted, ..self }
    }

    /// Gives off light. A surface that sees nothing else gets `colour`; small lamps need far more than 1.
    #[must_use]
    pub fn glowing(self, colour: Vec3) -> Self {
        Self { glow: colour, ..self }
    }

    /// The share of each colour that it throws back into the room.
    #[must_use]
    pub fn reflecting(self, reflectance: Vec3) -> Self {
        Self { reflectance, ..self }
    }

    /// Has no lightmap, and so is drawn at full brightness.
    #[must_use]
    pub fn unlit(self) -> Self {
        Self { lightmapped: false, ..self }
    }

    /// Lets light through, as glass, grates and flames do.
    #[must_use]
    pub fn shadowless(self) -> Self {
        Self { casts_shadow: false, ..self }
    }

    /// Marks its faces for a corona.
    #[must_use]
    pub fn with_corona(self) -> Self {
        Self { corona: true, ..self }
    }

    /// Has the baker store the sources of highlights on its faces.
    #[must_use]
    pub fn shiny(self) -> Self {
        Self { shiny: true, ..self }
    }

    /// The functions that give u and v on a face with these corners.
    pub(crate) fn map(&self, corners: &[DVec3], normal: DVec3) -> [Plane; 2] {
        let (right, up) = face_axes(normal);
        let size = match self.mapping {
            Mapping::Tiled(size) => {
                return [right, -up]
                    .map(|axis| Plane::through(DVec3::ZERO, axis / f64::from(size)));
            }
            Mapping::Panels(size) => Some(f64::from(size)),
            Mapping::Strip | Mapping::Fitted => None,
        };
        let edges =
            corners.iter().zip(corners.iter().cycle().skip(1)).map(|(from, to)| *to - *from);
        let longest = edges
            .max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
            .unwrap_or(right)
            .normalize();
        let is_rather_upright = longest.dot(up).abs() > longest.dot(right).abs();
        let across = if is_rather_upright && self.mapping != Mapping::Strip {
            longest.cross(normal)
        } else {
            longest
        };
        let across = if across.dot(right) < 0.0 { -across } else { across };
        let down = normal.cross(across);
        let [(left, far_right), (top, bottom)] =
            [across, down].map(|axis| span(corners.iter().copied(), axis));
        let size = size.or((self.mapping == Mapping::Strip).then_some(bottom - top));
        [(across, left, far_right - left), (down, top, bottom - top)].map(
            |(axis, start, length)| {
                let scale = size.map_or(1.0, |size| (length / size).round().max(1.0)) / length;
                Plane { normal: axis * scale, offset: start * scale }
            },
        )
    }
}

/// The materials of a volume's faces, chosen by the way each face looks.
#[derive(Clone, Debug)]
pub struct Finish {
    floor: Material,
    wall: Material,
    ceiling: Material,
    slope: Material,
}

impl Finish {
    /// One material for the faces that look up, one for those that look down, and one for the rest.
    pub fn new(floor: &Material, wall: &Material, ceiling: &Material) -> Self {
        Self {
            floor: floor.clone(),
            wall: wall.clone(),
            ceiling: ceiling.clone(),
            slope: wall.clone(),
        }
    }

    /// Another material for the faces that lean by 25 to 60 degrees, such as bevels.
    #[must_use]
    pub fn with_slopes(self, slope: &Material) -> Self {
        Self { slope: slope.clone(), ..self }
    }

    pub(crate) fn facing(&self, normal: DVec3) -> &Material {
        const SINE_25: f64 = 0.423;
        const SINE_60: f64 = 0.866;
        match normal.y {
            rise if rise > SINE_60 => &self.floor,
            rise if rise < -SINE_60 => &self.ceiling,
            rise if rise.abs() > SINE_25 => &self.slope,
            _ => &self.wall,
        }
    }
}

impl From<&Material> for Finish {
    fn from(material: &Material) -> Self {
        Self::new(material, material, material)
    }
}

impl From<&Finish> for Finish {
    fn from(finish: &Finish) -> Self {
        finish.clone()
    }
}

impl From<&str> for Finish {
    fn from(texture: &str) -> Self {
        Self::from(&Material::new(texture))
    }
}

impl From<&str> for Material {
    fn from(texture: &str) -> Self {
        Self::new(texture)
    }
}

impl From<&Material> for Material {
    fn from(material: &Material) -> Self {
        material.clone()
    }
}
