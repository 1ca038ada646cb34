//! Generated textures for names that no mounted table supplies.
//!
//! The name alone decides the picture. Words in it choose the pattern and the colour where they
//! can, and its hash does the rest. Most are pale, so that the level's own light sets the mood.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4};

use super::texels::{Texels, USUAL_SIDE};
use crate::noise::{Dice, clouds, lattice, seed_of, smooth};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    Panels,
    Plates,
    Ribs,
    Tread,
    Grille,
    Concrete,
    Rock,
    Lamp,
    Plasma,
    Glass,
    Clouds,
    Sun,
}

const PATTERN_WORDS: [(Pattern, &[&str]); 9] = [
    (Pattern::Lamp, &["light", "lamp", "glow", "neon"]),
    (Pattern::Plasma, &["plasma", "energy", "lava", "acid", "water", "force", "fire"]),
    (Pattern::Rock, &["rock", "dirt", "stone", "clif", "sand", "moss", "snow", "cave"]),
    (Pattern::Ribs, &["pipe", "tube", "duct", "line", "ladder", "beam"]),
    (Pattern::Tread, &["floor", "flor", "deck", "tread"]),
    (Pattern::Grille, &["grid", "grate", "mesh", "vent", "hole"]),
    (Pattern::Concrete, &["concrete", "grain", "plain"]),
    (Pattern::Panels, &["panel", "pannel", "tech", "data"]),
    (Pattern::Plates, &["wall", "metal", "riv"]),
];
const WALL_PATTERNS: [Pattern; 4] =
    [Pattern::Panels, Pattern::Plates, Pattern::Ribs, Pattern::Concrete];
const COLOR_WORDS: [(&str, Vec3); 10] = [
    ("blue", Vec3::new(0.45, 0.68, 1.0)),
    ("water", Vec3::new(0.3, 0.6, 0.9)),
    ("green", Vec3::new(0.62, 0.85, 0.62)),
    ("acid", Vec3::new(0.5, 1.0, 0.3)),
    ("yellow", Vec3::new(1.0, 0.9, 0.45)),
    ("energy", Vec3::new(1.0, 0.85, 0.35)),
    ("orange", Vec3::new(1.0, 0.62, 0.3)),
    ("lava", Vec3::new(1.0, 0.42, 0.12)),
    ("rust", Vec3::new(0.85, 0.58, 0.42)),
    ("red", Vec3::new(1.0, 0.45, 0.4)),
];

impl Pattern {
    /// The pattern that suits a wall of this name.
    pub(crate) fn of(name: &str) -> Self {
        let name = name.to_ascii_lowercase();
        let named = PATTERN_WORDS.iter().find(|(_, words)| words.iter().any(|w| name.contains(w)));
        named.map_or(WALL_PATTERNS[seed_of(&name) as usize % WALL_PATTERNS.len()], |found| found.0)
    }

    pub(crate) fn glows(self) -> bool {
        matches!(self, Self::Lamp | Self::Plasma)
    }
}

/// The colour that a name mentions, or else a faint one of its own.
pub(crate) fn color_of(name: &str) -> Vec3 {
    let name = name.to_ascii_lowercase();
    let named = COLOR_WORDS.iter().find(|(word, _)| name.contains(word));
    named.map_or_else(|| hue_of(&name, 0.14), |found| found.1)
}

/// A bright colour that depends on a name.
pub(crate) fn hue_of(name: &str, saturation: f32) -> Vec3 {
    let hue = Dice::new(seed_of(name)).fraction();
    let wheel = Vec3::new(0.0, 1.0 / 3.0, 2.0 / 3.0).map(|third| ((hue + third) * TAU).cos());
    1.0 - saturation * (0.5 + 0.5 * wheel)
}

/// All that it takes to paint a stand-in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Design {
    pub(crate) seed: u32,
    pub(crate) pattern: Pattern,
    pub(crate) color: Vec3,
    pub(crate) side: u32,
}

pub(crate) fn paint(Design { seed, pattern, color, side }: Design) -> Texels {
    let tone = Dice::new(!seed).between(0.6, 0.8);
    let (fine, coarse) = (clouds(seed, 4, 4, side as usize), clouds(!seed, 3, 3, side as usize));
    Texels::painted([side; 2], |place| {
        let texel = (place * side as f32).as_uvec2();
        let texel = (texel.y * side + texel.x) as usize;
        let cloud = fine[texel];
        let worn = |shade: f32| (color * (tone * shade * (0.78 + 0.44 * cloud))).extend(1.0);
        let vein = |width: f32| smooth(width, 0.0, (coarse[texel] - 0.5).abs());
        match pattern {
            Pattern::Panels => worn(panels(seed, place)),
            Pattern::Plates => worn(plates(seed, place)),
            Pattern::Ribs => worn(ribs(seed, place)),
            Pattern::Tread => worn(tread(place)),
            Pattern::Grille => worn(grille(place)),
            Pattern::Concrete => worn(bevel(place, Vec2::ONE) * grain(seed, place, 0.14)),
            Pattern::Rock => {
                worn((0.45 + 0.7 * cloud - 0.15 * vein(0.03)) * grain(seed, place, 0.3))
            }
            Pattern::Lamp => lamp(place, color),
            Pattern::Plasma => plasma(vein(0.14), color),
            Pattern::Glass => glass(place, color),
            Pattern::Clouds => (color * (0.25 + 2.0 * cloud * cloud)).extend(1.0),
            Pattern::Sun => color.extend(sun(place)),
        }
    })
}

fn grain(seed: u32, place: Vec2, depth: f32) -> f32 {
    let texel = (place * USUAL_SIDE as f32).as_uvec2();
    1.0 + depth * (lattice(seed, texel.x, texel.y) - 0.5)
}

/// Dark seams between `cells` plates, whose upper left edges catch the light.
fn bevel(place: Vec2, cells: Vec2) -> f32 {
    let size = USUAL_SIDE as f32 / cells;
    let from_start = (place * cells).fract() * size;
    let (lit, shaded) = (from_start.min_element(), (size - from_start).min_element());
    let seam = 0.45 + 0.55 * smooth(0.0, 1.6, lit.min(shaded));
    seam * (1.0 + 0.2 * smooth(3.5, 1.5, lit) - 0.16 * smooth(3.5, 1.5, shaded))
}

fn panels(seed: u32, place: Vec2) -> f32 {
    const DIVISIONS: [Vec2; 3] = [Vec2::new(2.0, 2.0), Vec2::new(4.0, 2.0), Vec2::new(2.0, 4.0)];
    let quarter = (place * 2.0).as_uvec2();
    let cells = DIVISIONS[(lattice(seed, quarter.x, quarter.y) * 3.0) as usize];
    let cell = (place * cells).as_uvec2();
    let luck = lattice(!seed, cell.x, cell.y);
    let vented = luck < 0.25 && ((place * cells).fract() - 0.5).abs().max_element() < 0.3;
    let louvres = if vented { 0.72 + 0.25 * (place.y * 32.0 * TAU).sin() } else { 1.0 };
    bevel(place, cells) * louvres * (0.86 + 0.24 * luck)
}

fn plates(seed: u32, place: Vec2) -> f32 {
    let cells = Vec2::new(1.0, 2.0);
    let staggered = Vec2::new((place.x + 0.5 * (place.y * 2.0).floor()).fract(), place.y);
    let size = USUAL_SIDE as f32 / cells;
    let from_middle = ((staggered * cells).fract() - 0.5).abs() * size;
    let along = ((staggered.x * 8.0).fract() - 0.5) * size.x / 8.0;
    let rivet = Vec2::new(along, from_middle.y - (size.y / 2.0 - 7.0)).length();
    let head = 1.0 + 0.45 * smooth(2.0, 0.8, rivet) - 0.25 * smooth(3.2, 2.0, rivet);
    bevel(staggered, cells) * head * grain(seed, place, 0.05)
}

fn ribs(seed: u32, place: Vec2) -> f32 {
    let count = [4.0, 6.0, 8.0][seed as usize % 3];
    let across = 2.0 * (place.x * count).fract() - 1.0;
    let sheen = 0.15 * smooth(0.3, 0.0, (across + 0.3).abs());
    let round = 0.4 + 0.6 * (1.0 - across * across).sqrt() + sheen;
    let from_strap = (place.y - 0.5).abs();
    if from_strap < 0.05 { 0.9 } else { round * (0.6 + 0.4 * smooth(0.05, 0.08, from_strap)) }
}

fn tread(place: Vec2) -> f32 {
    let cell = (place * 8.0).as_uvec2();
    let offset = (place * 8.0).fract() - 0.5;
    let slant = if (cell.x ^ cell.y) & 1 == 0 { offset.y } else { -offset.y };
    let from_stud = Vec2::new((offset.x + slant) / 0.7, (offset.x - slant) / 0.22).length();
    bevel(place, Vec2::ONE) * (0.82 + 0.3 * smooth(1.0, 0.6, from_stud))
}

fn grille(place: Vec2) -> f32 {
    let from_hole = ((place * 8.0).fract() - 0.5).abs().max_element();
    0.35 + 0.7 * smooth(0.24, 0.36, from_hole)
}

fn lamp(place: Vec2, color: Vec3) -> Vec4 {
    let from_middle = ((place * Vec2::new(1.0, 2.0)).fract() - 0.5).abs();
    let lens = smooth(0.47, 0.44, from_middle.x) * smooth(0.44, 0.38, from_middle.y);
    let lit = color.lerp(Vec3::ONE, smooth(0.35, 0.0, from_middle.y));
    Vec3::splat(0.4).lerp(lit, lens).extend(1.0)
}

fn plasma(vein: f32, color: Vec3) -> Vec4 {
    (color * (0.55 + 0.45 * vein) + 0.3 * vein * vein).extend(1.0)
}

fn glass(place: Vec2, color: Vec3) -> Vec4 {
    let diagonals = Vec2::new(place.x + place.y, 1.0 + place.x - place.y) * 4.0;
    let wire = smooth(0.44, 0.49, (diagonals.fract() - 0.5).abs().max_element());
    (color * Vec3::new(0.3, 0.4, 0.45)).extend(0.14 + 0.3 * wire)
}

fn sun(place: Vec2) -> f32 {
    let reach = (2.0 * place - 1.0).length();
    smooth(0.4, 0.33, reach).max(0.6 * (1.0 - reach).max(0.0).powi(2))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wall(name: &str) -> Texels {
        let (seed, pattern, color) = (seed_of(name), Pattern::of(name), color_of(name));
        paint(Design { seed, pattern, color, side: USUAL_SIDE })
    }

    #[test]
    fn a_stand_in_depends_on_the_name_but_not_on_its_case() {
        assert_eq!(wall("Tech Panel 1"), wall("TECH PANEL 1"));
        assert_ne!(wall("Tech Panel 1"), wall("Tech Panel 2"));
        assert!(!wall("anything").has_transparency());
    }
}
