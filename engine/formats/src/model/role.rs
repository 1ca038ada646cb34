//! What a submodel's property text makes of it.

use glam::Vec3;

use super::Submodel;

/// The game ignores a spinner that is slower than this.
const LONGEST_SPIN: f32 = 20.0;

/// The part that a submodel plays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Role {
    /// Ordinary geometry.
    Plain,
    /// Turns without end.
    Spinner {
        /// Seconds for one turn.
        period: f32,
    },
    /// Is turned to aim guns.
    Turret {
        /// The whole arc it covers, in degrees.
        arc: f32,
        /// Seconds for one turn.
        period: f32,
        /// Seconds to react.
        reaction_time: f32,
    },
    /// A glow at the pivot, drawn in place of the faces.
    Glow {
        /// Red, green and blue.
        colour: Vec3,
        /// Its size.
        size: f32,
    },
    /// A glow that follows the engine's thrust.
    Thruster {
        /// Red, green and blue.
        colour: Vec3,
        /// Its size.
        size: f32,
    },
    /// A sprite at the pivot with the texture of face 0, drawn in place of the faces.
    Facing,
    /// A door's housing, which is never drawn.
    Shell,
    /// The outline of a doorway, which is never drawn.
    FrontFace,
    /// Shows the player's logo, and is not drawn without one.
    Logo,
    /// Is shaken by deformation effects.
    Jitter,
    /// A monitor, layer or viewpoint of a cockpit.
    CockpitMarker,
}

impl Submodel {
    /// What its properties make of it.
    pub fn role(&self) -> Role {
        let properties = self.properties.trim();
        let (keyword, arguments) = properties.split_once('=').unwrap_or((properties, ""));
        let starts = |word: &str| {
            keyword.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        let is = |word: &str| keyword.eq_ignore_ascii_case(word);
        let mut numbers = arguments.split(',').map(leading_decimal);
        let [a, b, c, d] = std::array::from_fn(|_| numbers.next().unwrap_or(0.0));
        let can_turn = !self.rotation.keys().is_empty();
        match () {
            () if is("$rotate") && can_turn && a > 0.0 && a <= LONGEST_SPIN => {
                Role::Spinner { period: a }
            }
            () if is("$fov") && can_turn => Role::Turret { arc: a, period: b, reaction_time: c },
            () if is("$glow") => Role::Glow { colour: Vec3::new(a, b, c), size: d },
            () if is("$thruster") => Role::Thruster { colour: Vec3::new(a, b, c), size: d },
            () if starts("$facing") => Role::Facing,
            () if starts("$shell") => Role::Shell,
            () if starts("$frontface") => Role::FrontFace,
            () if starts("$jitter") => Role::Jitter,
            () if is("$custom") => Role::Logo,
            () if starts("$monitor0") || is("$viewer") || is("$layer") => Role::CockpitMarker,
            () => Role::Plain,
        }
    }

    /// Half the width of the sprite of a [`Role::Facing`] submodel.
    pub fn sprite_half_width(&self) -> f32 {
        let corners = self.faces.first().map_or(&[][..], |face| &face.corners);
        let points: Vec<Vec3> =
            corners.iter().filter_map(|c| Some(self.vertices.get(c.vertex)?.position)).collect();
        let fan = points.array_windows().map(|[b, c]| (b - points[0]).cross(c - points[0]));
        (fan.map(|twice| twice.length() / 2.0).sum::<f32>()).sqrt() / 2.0
    }
}

fn leading_decimal(argument: &str) -> f32 {
    let argument = argument.trim_start();
    let end = argument.find(|c: char| !c.is_ascii_digit() && !matches!(c, '.' | '-' | '+'));
    let number = argument[..end.unwrap_or(argument.len())].parse::<f32>();
    number.ok().filter(|number| number.is_finite()).unwrap_or(0.0)
}
