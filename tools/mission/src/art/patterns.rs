//! The patterns of walls, floors and machines. Each tiles over the unit square.

use glam::{IVec2, Vec2, Vec3, ivec2, vec2, vec3};

use super::canvas::Dab;
use super::noise::{clouds, hash, ramp, sine, smooth, stones, warped};

const RUST: Vec3 = vec3(0.5, 0.28, 0.15);
const WARNING_YELLOW: Vec3 = vec3(0.92, 0.66, 0.1);

/// How far inside a rectangle a point is; negative outside.
fn inset(at: Vec2, [left, top, right, bottom]: [f32; 4]) -> f32 {
    (at - vec2(left, top)).min(vec2(right, bottom) - at).min_element()
}

/// 1 at the middle of each of `count` bands, 0 between them.
fn bands(position: f32, count: f32) -> f32 {
    1.0 - ((position * count).rem_euclid(1.0) * 2.0 - 1.0).abs()
}

/// Stains, streaks and grain.
fn weathered(colour: Vec3, at: Vec2, seed: u32) -> Vec3 {
    let streaks = smooth(at, ivec2(40, 3), seed) * clouds(at, 3, seed + 9);
    let stained = colour.lerp(RUST, 0.5 * ramp(0.38, 0.7, streaks));
    stained * (0.78 + 0.36 * clouds(at, 4, seed + 20) + 0.08 * smooth(at, IVec2::splat(96), seed))
}

/// Bevelled plates with a rivet in each corner.
fn plates(at: Vec2, layout: &[[f32; 4]], colour: Vec3, seed: u32) -> Dab {
    let index = layout.iter().position(|&plate| inset(at, plate) >= 0.0).unwrap_or(0);
    let [left, top, right, bottom] = layout[index];
    let depth = inset(at, layout[index]);
    let from_corner = (at - vec2(left, top)).min(vec2(right, bottom) - at);
    let rivet = ramp(0.02, 0.006, from_corner.distance(Vec2::splat(0.045)));
    let tone = (0.86 + 0.24 * hash(ivec2(index as i32, 0), seed))
        * (0.4 + 0.5 * ramp(0.0, 0.012, depth) + 0.1 * ramp(0.0, 0.08, depth));
    Dab::raised(weathered(colour, at, seed) * tone, 1.6 * ramp(0.0, 0.022, depth) + 1.5 * rivet)
}

pub(super) fn rock(at: Vec2) -> Dab {
    let bent = warped(at, 4, 0.07, 1);
    let facet = |cells: IVec2, seed: u32| {
        let stone = stones(bent, cells, seed);
        let tilt = stone.offset.dot(vec2(sine(stone.luck), sine(stone.luck + 0.25)));
        (ramp(0.0, 0.22, stone.inset) * (0.7 + 0.7 * tilt), stone)
    };
    let ((large, block), (small, _)) = (facet(ivec2(3, 6), 2), facet(ivec2(9, 14), 7));
    let colour = vec3(0.5, 0.45, 0.42)
        .lerp(vec3(0.66, 0.55, 0.44), 0.4 * block.luck + 0.6 * smooth(bent, ivec2(1, 9), 4));
    let cracks = 1.0 - 0.4 * ramp(0.08, 0.0, block.inset) * ramp(0.3, 0.6, clouds(at, 3, 30));
    Dab::raised(
        colour * cracks * (0.72 + 0.5 * clouds(at, 8, 5)),
        2.6 * large + 0.8 * small + 7.0 * clouds(at, 6, 6),
    )
}

pub(super) fn dust(at: Vec2) -> Dab {
    let pebble = stones(at, IVec2::splat(14), 11);
    let pebbles = ramp(0.3, 0.1, pebble.offset.length()) * ramp(0.7, 0.9, pebble.luck);
    let ripples = sine(warped(at, 3, 0.12, 12).dot(vec2(3.0, 9.0)));
    let colour = vec3(0.6, 0.44, 0.34).lerp(vec3(0.72, 0.58, 0.44), clouds(at, 5, 13));
    Dab::raised(
        colour * (1.0 - 0.2 * pebbles),
        1.2 * pebbles + 0.22 * ripples + 3.0 * clouds(at, 12, 14),
    )
}

pub(super) fn blocks(at: Vec2) -> Dab {
    let course = (at.y * 4.0).floor();
    let along = at.x * 2.0 + course * 0.5;
    let depth =
        (bands(along, 1.0) / 4.0).min(bands(at.y, 4.0) / 8.0) + 0.012 * (clouds(at, 10, 21) - 0.5);
    let luck = hash(ivec2(along as i32 % 2, course as i32), 22);
    let colour = vec3(0.62, 0.61, 0.6).lerp(vec3(0.72, 0.67, 0.6), luck)
        * (0.62 + 0.38 * ramp(0.0, 0.012, depth));
    Dab::raised(weathered(colour, at, 23), 1.1 * ramp(0.0, 0.02, depth) + 1.8 * clouds(at, 14, 24))
}

pub(super) fn plating(at: Vec2) -> Dab {
    const LAYOUT: [[f32; 4]; 6] = [
        [0.0, 0.0, 0.5, 0.36],
        [0.5, 0.0, 1.0, 0.36],
        [0.0, 0.36, 0.25, 0.76],
        [0.25, 0.36, 0.75, 0.76],
        [0.75, 0.36, 1.0, 0.76],
        [0.0, 0.76, 1.0, 1.0],
    ];
    let mut dab = plates(at, &LAYOUT, vec3(0.6, 0.64, 0.68), 31);
    let vent =
        ramp(0.0, 0.01, inset(at, [0.14, 0.825, 0.86, 0.935])) * ramp(0.3, 0.6, bands(at.x, 25.0));
    dab.colour *= 1.0 - 0.65 * vent;
    dab.height -= vent + 0.9 * ramp(0.0, 0.02, inset(at, [0.33, 0.44, 0.67, 0.68]));
    dab
}

pub(super) fn deck(at: Vec2) -> Dab {
    let mut dab =
        plates(at, &[[0.0, 0.0, 0.5, 1.0], [0.5, 0.0, 1.0, 1.0]], vec3(0.52, 0.53, 0.54), 41);
    let (cell, within) = ((at * 16.0).floor(), (at * 16.0).fract() - 0.5);
    let slant = if (cell.x + cell.y) % 2.0 == 0.0 { 1.0 } else { -1.0 };
    let tread = ramp(
        0.55,
        0.25,
        vec2((within.x + slant * within.y) * 0.7, (within.x - slant * within.y) * 2.4).length(),
    );
    let field = ramp(0.055, 0.07, (bands(at.x, 2.0) / 4.0).min(bands(at.y, 1.0) / 2.0));
    dab.height += 0.7 * tread * field;
    dab.colour *= 1.0 + 0.15 * tread * field;
    dab
}

pub(super) fn steel(at: Vec2) -> Dab {
    let mut dab = plates(at, &[[0.0, 0.0, 1.0, 1.0]], Vec3::ONE, 51);
    // Grey, since four bits a channel would turn any tint into blotches.
    dab.colour = Vec3::splat(0.68 * dab.colour.y);
    let groove = ramp(0.0, 0.03, inset(at, [0.36, 0.14, 0.64, 0.86]));
    dab.height -= groove;
    dab.colour *= (1.0 - 0.25 * groove) * (0.92 + 0.16 * smooth(at, ivec2(48, 2), 52));
    dab.with_alpha(0.14 * (1.0 - groove))
}

pub(super) fn girder(at: Vec2) -> Dab {
    let web = ramp(0.3, 0.4, bands(at.y, 1.0));
    let brace = ramp(0.2, 0.12, (bands(at.x, 1.0) - (at.y - 0.2) / 0.6).abs());
    let paint =
        vec3(0.74, 0.4, 0.16).lerp(vec3(0.36, 0.3, 0.28), ramp(0.55, 0.68, clouds(at, 6, 61)));
    let hollow = web * (1.0 - brace);
    Dab::raised(weathered(paint, at, 62) * (1.0 - 0.42 * hollow), -1.6 * hollow)
}

pub(super) fn pipes(at: Vec2) -> Dab {
    let across = 1.0 - bands(at.y, 3.0);
    let round = (1.0 - across * across).sqrt();
    let clamp = ramp(0.86, 0.9, bands(at.x, 1.0));
    let metal = if (1.0..2.0).contains(&(at.y * 3.0)) {
        vec3(0.76, 0.48, 0.28)
    } else {
        vec3(0.52, 0.57, 0.6)
    };
    Dab::raised(
        weathered(metal.lerp(Vec3::splat(0.4), clamp), at, 71) * (0.15 + 0.9 * round.max(clamp)),
        6.0 * round + 1.5 * clamp,
    )
}

pub(super) fn hazard(at: Vec2) -> Dab {
    let stripes = ramp(0.46, 0.54, bands(at.x + at.y, 2.0)) * ramp(0.72, 0.62, clouds(at, 6, 81));
    Dab::flat(weathered(Vec3::splat(0.14).lerp(WARNING_YELLOW, stripes), at, 82))
}

pub(super) fn marble(at: Vec2) -> Dab {
    let vein = ramp(0.035, 0.0, (clouds(warped(at, 2, 0.2, 91), 2, 92) - 0.5).abs());
    let seam = ramp(0.03, 0.012, bands(at.x + at.y, 1.0).min(bands(at.x - at.y, 1.0)));
    Dab::flat(
        (vec3(0.16, 0.19, 0.24) + 0.09 * vein + 0.06 * clouds(at, 4, 93))
            .lerp(vec3(0.8, 0.62, 0.34), seam),
    )
}

pub(super) fn grate(at: Vec2) -> Dab {
    let bar = bands(at.x + at.y, 2.0).min(bands(at.x - at.y, 2.0));
    Dab::raised(weathered(Vec3::splat(0.55), at, 101), ramp(0.24, 0.0, bar) * 2.0)
        .with_alpha(ramp(0.24, 0.2, bar))
}

/// One leaf, the same from both sides.
pub(super) fn door(at: Vec2) -> Dab {
    const LAYOUT: [[f32; 4]; 3] =
        [[0.12, 0.0, 0.88, 0.3], [0.12, 0.3, 0.88, 0.7], [0.12, 0.7, 0.88, 1.0]];
    if bands(at.x, 1.0) < 0.24 {
        return Dab::flat(
            hazard((at * vec2(2.0, 3.0)).fract()).colour * ramp(0.0, 0.03, bands(at.x, 1.0)),
        );
    }
    let mut dab = plates(at, &LAYOUT, vec3(0.66, 0.7, 0.7), 111);
    let ribs =
        ramp(0.0, 0.03, inset(at, [0.22, 0.37, 0.78, 0.63])) * ramp(0.2, 0.5, bands(at.y, 15.0));
    dab.colour *= 1.0 - 0.45 * ribs;
    dab.height -= ribs;
    dab
}

pub(super) fn hull(at: Vec2) -> Dab {
    let mut dab = plates(
        at,
        &[[0.0, 0.0, 0.6, 0.5], [0.6, 0.0, 1.0, 0.5], [0.0, 0.5, 1.0, 1.0]],
        vec3(0.9, 0.9, 0.88),
        121,
    );
    dab.colour *=
        Vec3::ONE.lerp(vec3(1.0, 0.45, 0.15), ramp(0.0, 0.01, inset(at, [-1.0, 0.66, 2.0, 0.84])));
    dab
}

pub(super) fn glass(at: Vec2) -> Dab {
    let glint = ramp(0.6, 1.0, smooth(vec2(at.x + at.y, 0.0), ivec2(7, 1), 131));
    let frame = ramp(0.035, 0.02, inset(at, [0.0, 0.0, 1.0, 1.0]));
    Dab::flat((vec3(0.35, 0.6, 0.7) + 0.25 * glint).lerp(Vec3::ONE, frame))
}

pub(super) fn water(at: Vec2) -> Dab {
    let caustic = ramp(0.16, 0.0, stones(warped(at, 4, 0.07, 141), IVec2::splat(5), 142).inset);
    Dab::flat(
        vec3(0.08, 0.34, 0.42).lerp(vec3(0.16, 0.52, 0.56), clouds(at, 3, 143))
            + vec3(0.2, 0.28, 0.26) * caustic,
    )
}

/// From black through red and yellow to white.
pub(super) fn heat(level: f32) -> Vec3 {
    vec3(ramp(0.0, 0.5, level), ramp(0.2, 0.95, level), ramp(0.65, 1.15, level))
}

pub(super) fn lava(at: Vec2) -> Dab {
    let crust = stones(warped(at, 4, 0.06, 151), IVec2::splat(6), 152);
    let molten = ramp(0.1 + 0.7 * ramp(0.35, 0.7, clouds(at, 2, 153)), 0.0, crust.inset);
    Dab::flat(heat(0.1 + 0.58 * molten + 0.2 * clouds(at, 12, 154)) + vec3(0.06, 0.03, 0.02))
}

/// One facet, dark along one edge and bright along the other. It does not tile.
pub(super) fn crystal(at: Vec2, tint: Vec3) -> Dab {
    let flaw = stones(at, ivec2(3, 4), 161);
    let depth = 0.28 + 0.6 * at.x * at.x + 0.3 * (1.0 - at.y) + 0.16 * (flaw.luck - 0.5);
    Dab::flat(tint * depth + 0.45 * ramp(0.7, 1.1, depth) + 0.4 * ramp(0.95, 1.0, at.x))
}

pub(super) fn plasma(at: Vec2) -> Dab {
    let threads = ramp(0.16, 0.0, (smooth(warped(at, 3, 0.12, 171), ivec2(5, 2), 172) - 0.5).abs());
    Dab::flat(vec3(0.0, 0.16, 0.36) + vec3(0.5, 0.8, 0.64) * threads * vec3(threads, 1.0, 1.0))
}

pub(super) fn force_field(at: Vec2) -> Dab {
    let period = vec2(1.0, 1.732);
    let scaled = at * vec2(2.0, 1.732);
    let [one, other] = [scaled, scaled + period / 2.0]
        .map(|point| (point.rem_euclid(period) - period / 2.0).abs());
    let offset = if one.length_squared() < other.length_squared() { one } else { other };
    let edge = offset.x.max(offset.dot(period / 2.0));
    Dab::flat(
        vec3(0.16, 0.02, 0.03)
            + vec3(0.3, 0.03, 0.04) * ramp(0.2, 0.5, edge)
            + vec3(0.5, 0.3, 0.2) * ramp(0.44, 0.49, edge),
    )
}

pub(super) fn lamp(at: Vec2, tint: Vec3) -> Dab {
    let depth = inset(at, [0.0, 0.0, 1.0, 1.0]);
    Dab::flat(
        tint.lerp(Vec3::ONE, 0.85 * ramp(0.08, 0.42, depth))
            * (0.25 + 0.75 * ramp(0.02, 0.12, depth)),
    )
}

/// A soft ball of light on black.
pub(super) fn orb(at: Vec2, tint: Vec3) -> Dab {
    let near = (1.0 - 2.0 * at.distance(Vec2::splat(0.5))).max(0.0);
    Dab::flat(tint * near * near * 1.6 + ramp(0.6, 1.0, near))
}

/// How thick a ragged cloud is, from 0 to 1.
pub(super) fn puff(at: Vec2) -> f32 {
    ramp(0.5, 0.08, at.distance(Vec2::splat(0.5)) * (0.6 + clouds(at, 4, 201).max(0.4)))
}

/// A monitor with a trace and gauges, `phase` of the way through its cycle.
pub(super) fn screen(at: Vec2, phase: f32) -> Dab {
    let trace = 0.32 + 0.1 * sine(at.x * 2.0 + phase) + 0.06 * sine(at.x * 5.0 - 2.0 * phase);
    let gauge_top = 0.76 + 0.12 * sine(phase + hash(ivec2((at.x * 8.0) as i32, 0), 181));
    let colour = match at {
        _ if inset(at, [0.0, 0.0, 1.0, 1.0]) < 0.0625 => Vec3::splat(0.12),
        Vec2 { y, .. } if (y - trace).abs() < 0.018 => vec3(0.4, 1.0, 0.7),
        Vec2 { x, y }
            if y > gauge_top
                && y < 0.906
                && (0.125..0.875).contains(&x)
                && bands(x, 8.0) > 0.25 =>
        {
            WARNING_YELLOW
        }
        Vec2 { y, .. } if (y - 0.57).abs() < 0.008 => vec3(0.1, 0.5, 0.5),
        _ => vec3(0.0, 0.1, 0.13),
    };
    Dab::flat(colour)
}

/// A fireball, `age` of the way through its life.
pub(super) fn blast(at: Vec2, age: f32) -> Dab {
    let distance = 2.0 * at.distance(Vec2::splat(0.5));
    let body = ramp(0.5 + 0.5 * age, 0.1, distance + 0.5 * (clouds(at, 4, 191) - 0.5))
        * ramp(1.0, 0.8, distance);
    Dab::flat(heat(body * (1.2 - age) * (0.5 + clouds(at + 0.1 * age, 5, 192))))
}
