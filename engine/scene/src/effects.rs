//! Lights, sprites, beams and lines.

use glam::{Vec3, Vec4};

use crate::Name;

/// A light that adds to lightmaps and objects for one frame. It casts no shadows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// Its centre.
    pub position: Vec3,
    /// The distance at which it has faded to nothing.
    pub radius: f32,
    /// What it adds at its centre. A negative colour darkens.
    pub color: Vec3,
    /// Set for a spotlight.
    pub cone: Option<Cone>,
}

/// The beam of a spotlight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cone {
    /// Its axis, of unit length.
    pub direction: Vec3,
    /// The cosine of the angle from the axis to its edge.
    pub cosine: f32,
}

impl Light {
    /// How much farther an object's light reaches than the radius on its page.
    pub const OBJECT_REACH: f32 = 1.5;

    /// A light that shines all round.
    pub fn new(position: Vec3, radius: f32, color: Vec3) -> Self {
        Self { position, radius, color, cone: None }
    }

    /// A ship's headlight.
    pub fn headlight(position: Vec3, direction: Vec3) -> Self {
        Self {
            cone: Some(Cone { direction, cosine: 0.75 }),
            ..Self::new(position, 150.0, Vec3::ONE)
        }
    }

    /// What it adds at `point`.
    pub fn at(&self, point: Vec3) -> Vec3 {
        let offset = point - self.position;
        let falloff = (1.0 - offset.length() / self.radius).max(0.0);
        let beam = self.cone.map_or(1.0, |Cone { direction, cosine }| {
            ((offset.normalize_or_zero().dot(direction) - cosine) / (1.0 - cosine)).max(0.0)
        });
        self.color * falloff * beam
    }
}

/// The picture on a sprite or a beam.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Picture {
    /// A soft white blob, or on a beam a soft white streak.
    #[default]
    Blob,
    /// Plain white.
    Solid,
    /// An `.ogf` or `.oaf` file. If it is missing, a blob in the fallback colour is drawn.
    File(Name),
    /// A texture page, with the same fallback.
    Texture(Name),
}

/// How a sprite or a beam is combined with what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// Adds light.
    #[default]
    Additive,
    /// Covers it, by its opacity.
    Alpha,
    /// Darkens it.
    Multiply,
}

/// An unlit picture that hides nothing. Walls hide it as if it were nearer by its half-width.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// Its centre.
    pub position: Vec3,
    /// Half of its width; the height follows the picture's shape.
    pub half_width: f32,
    /// What it shows.
    pub picture: Picture,
    /// Multiplies the picture; the fourth value is the opacity.
    pub color: Vec4,
    /// The colour of the blob that replaces a missing picture.
    pub fallback: Vec3,
    /// How it is combined with what is behind it.
    pub blend: Blend,
    /// How far its animation has played, from 0 to 1.
    pub progress: f32,
    /// Its turn on the screen, in radians.
    pub rotation: f32,
    /// The normal of the plane that it lies in, if it does not face the camera: a scorch mark, a
    /// flat explosion or a blast ring. It shows from both sides, just clear of a wall that it is on.
    pub normal: Option<Vec3>,
    /// Makes it a ring, clear at this share of its radius and at full opacity on its rim.
    pub hole: Option<f32>,
}

impl Sprite {
    /// An upright, white, additive sprite.
    pub fn new(position: Vec3, half_width: f32, picture: Picture) -> Self {
        Self {
            position,
            half_width,
            picture,
            color: Vec4::ONE,
            fallback: Vec3::ONE,
            blend: Blend::Additive,
            progress: 0.0,
            rotation: 0.0,
            normal: None,
            hole: None,
        }
    }
}

/// An unlit ribbon between two points, turned about its length to face the camera.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Beam {
    /// Its ends.
    pub ends: [Vec3; 2],
    /// Half of its width.
    pub half_width: f32,
    /// What it shows. A texture page is animated by the scene's time.
    pub picture: Picture,
    /// Multiplies the picture; the fourth value is the opacity, above 1 for extra brightness.
    pub color: Vec4,
    /// How it is combined with what is behind it.
    pub blend: Blend,
    /// How often the picture repeats from the first end to the second.
    pub tiles: f32,
    /// How far the picture has slid along it, in repeats.
    pub slide: f32,
    /// The half-width and the opacity at its second end, if they differ from those at its first.
    pub taper: Option<(f32, f32)>,
}

impl Beam {
    /// An additive streak of light.
    pub fn new(ends: [Vec3; 2], half_width: f32, color: Vec4) -> Self {
        let (picture, blend) = (Picture::Blob, Blend::Additive);
        Self { ends, half_width, picture, color, blend, tiles: 1.0, slide: 0.0, taper: None }
    }
}

/// A line one pixel wide.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// Its ends.
    pub ends: [Vec3; 2],
    /// Its colour and opacity.
    pub color: Vec4,
    /// Whether it shows through walls.
    pub on_top: bool,
    /// Whether its opacity falls to nothing at its second end.
    pub fades: bool,
}

impl Line {
    /// A line that walls hide.
    pub fn new(ends: [Vec3; 2], color: Vec4) -> Self {
        Self { ends, color, on_top: false, fades: false }
    }
}
