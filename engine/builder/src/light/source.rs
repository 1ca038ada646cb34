//! Lamps and glowing faces, and how much light they send to a point.

use std::f32::consts::PI;

use glam::Vec3;

use crate::math::Pose;
use crate::polygon::Polygon;
use crate::surface::Surface;

/// Light weaker than this, an eighth of a lightmap's smallest step, is left out.
pub(super) const FAINTEST: f32 = 0.004;
/// Glowing faces are cut into pieces no longer than this, each of which shines from its centre.
const LONGEST_PIECE: f64 = 14.0;
/// Rays start this far from a face, so as not to meet it.
pub(super) const CLEARANCE: f32 = 0.08;

/// An invisible source of baked light.
#[derive(Clone, Copy, Debug)]
pub struct Light {
    pub(super) position: Vec3,
    pub(super) colour: Vec3,
    pub(super) range: f32,
    spread: Spread,
}

#[derive(Clone, Copy, Debug)]
enum Spread {
    Even,
    Cone { axis: Vec3, cosine: f32 },
    Face { normal: Vec3, area: f32 },
}

impl Light {
    /// Shines all round: `colour` at the source, fading to nothing at `range`.
    pub fn point(position: Vec3, colour: Vec3, range: f32) -> Self {
        Self { position, colour, range, spread: Spread::Even }
    }

    /// Narrows it to a soft cone that reaches `degrees` from the line to `target`.
    #[must_use]
    pub fn aimed(self, target: Vec3, degrees: f32) -> Self {
        Self {
            spread: Spread::Cone {
                axis: (target - self.position).normalize_or(Vec3::NEG_Y),
                cosine: crate::sin_cos(degrees).1,
            },
            ..self
        }
    }

    pub(crate) fn placed(self, pose: &Pose) -> Self {
        let turn = |direction: Vec3| pose.turn(direction.as_dvec3()).as_vec3();
        let spread = match self.spread {
            Spread::Even => Spread::Even,
            Spread::Cone { axis, cosine } => Spread::Cone { axis: turn(axis), cosine },
            Spread::Face { normal, area } => Spread::Face { normal: turn(normal), area },
        };
        Self { position: pose.point(self.position), spread, ..self }
    }

    /// The lights that stand for a face's glow.
    pub(super) fn from_glow(surface: &Surface) -> Vec<Self> {
        let (colour, normal) = (surface.material.glow, surface.polygon.plane.normal.as_vec3());
        if colour == Vec3::ZERO {
            return Vec::new();
        }
        let whole_area = surface.polygon.area();
        let range = (colour.max_element() * whole_area as f32 / (PI * FAINTEST)).sqrt().min(260.0);
        let longest = LONGEST_PIECE.max(whole_area.sqrt() / 3.0);
        let light = |piece: Polygon| Self {
            position: piece.centre().as_vec3() + normal * CLEARANCE,
            colour,
            range,
            spread: Spread::Face { normal, area: piece.area() as f32 },
        };
        pieces(&surface.polygon, longest).into_iter().map(light).collect()
    }

    /// The share of its colour that arrives `distance` away along `direction`, on a surface that faces it.
    #[inline]
    pub(super) fn share(&self, direction: Vec3, distance: f32) -> f32 {
        let near = (1.0 - distance / self.range).max(0.0);
        match self.spread {
            Spread::Even => near * near,
            Spread::Cone { axis, cosine } => {
                near * near
                    * (2.0 * (direction.dot(axis) - cosine) / (1.0 - cosine)).clamp(0.0, 1.0)
            }
            Spread::Face { normal, area } => {
                direction.dot(normal).max(0.0) * area / (PI * distance * distance + 4.0 * area)
                    * (4.0 * near).min(1.0)
            }
        }
    }
}

fn pieces(polygon: &Polygon, longest: f64) -> Vec<Polygon> {
    let (mut waiting, mut done) = (vec![polygon.clone()], Vec::new());
    while let Some(piece) = waiting.pop() {
        let is_long = piece.edges().any(|(from, to)| from.distance(to) > longest);
        match is_long.then(|| piece.cut_across(0.5)).flatten() {
            Some((one, other)) => waiting.extend([one, other]),
            None => done.push(piece),
        }
    }
    done
}
