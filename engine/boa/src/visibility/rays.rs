//! Follows single lines from area to area. A few cheap ones settle most pairs that are visible;
//! a pair that they miss is left open, never called hidden.

use glam::DVec3;

use super::bits::Pairs;
use super::polygon::{Line, Polygon};
use super::simd::Simd;
use super::space::{Gate, Obstacle, Space, Way};

const RAYS_PER_GATE: usize = 8;
/// Longer than any level, in units of a line's `along`.
const ENDLESS: f64 = 1e12;

/// Shoots lines from one gate at the exits of the area beyond, and records who they join.
pub(super) fn shoot(space: &Space, index: usize, simd: Simd, visible: &Pairs) {
    let gate = &space.gates[index];
    let targets: Vec<&Gate> = space.exits(gate.to).filter(|exit| exit.may_follow(gate)).collect();
    if targets.is_empty() {
        return;
    }
    let mut random = fastrand::Rng::with_seed(index as u64);
    let mut areas = Vec::new();
    for target in targets.iter().cycle().take(RAYS_PER_GATE) {
        let [from, to] = [gate, target].map(|gate| random_point(&gate.polygon, &mut random));
        let line = Line::between(from, to);
        if line.along.dot(gate.polygon.plane.normal) <= 0.0 {
            continue;
        }
        areas.clear();
        trace(space, gate, &line, simd, &mut areas);
        visible.insert_all(&areas);
    }
}

/// Lists the areas along a line that starts on `gate`, unless it gets no further than the next.
pub(super) fn trace(space: &Space, gate: &Gate, line: &Line, simd: Simd, areas: &mut Vec<usize>) {
    follow(space, gate.to, line, simd, areas);
    if areas.len() > 1 {
        follow(space, gate.from, &line.reversed(), simd, areas);
    }
}

fn random_point(polygon: &Polygon, random: &mut fastrand::Rng) -> DVec3 {
    let corners = &polygon.corners;
    // `u32`, because the numbers drawn for `usize` depend on the platform.
    let first = random.u32(..corners.len() as u32) as usize;
    let rim = corners[first].lerp(corners[(first + 1) % corners.len()], random.f64());
    // Long sightlines mostly pass close to an edge.
    let inward = random.f64();
    rim.lerp(polygon.centre(), 0.01 + 0.99 * inward * inward)
}

/// Lists the areas that `line` passes through, from its start in `area` until it hits something.
fn follow(space: &Space, mut area: usize, line: &Line, simd: Simd, areas: &mut Vec<usize>) {
    let mut t = 0.0;
    loop {
        areas.push(area);
        let (reached, exit) = simd.run(
            #[inline(always)]
            || first_met(space, area, line, t),
        );
        let Some(exit) = exit else { return };
        (area, t) = (exit.to, reached);
    }
}

/// Where `line` first meets something in `area` after `start`, and the exit if it is one.
#[inline(always)]
pub(super) fn first_met<'a>(
    space: &'a Space<'a>,
    area: usize,
    line: &Line,
    start: f64,
) -> (f64, Option<&'a Gate>) {
    let (mut nearest, mut exit) = (ENDLESS, None);
    space.areas[area].tree.along(
        line,
        start..ENDLESS,
        #[inline(always)]
        |index| {
            let (polygon, gate) = match space.obstacle(area, index) {
                Obstacle::Wall(wall) => (&wall.polygon, None),
                Obstacle::Exit(gate) if gate.way != Way::Backward && gate.faces(line) => {
                    (&gate.polygon, Some(gate))
                }
                Obstacle::Exit(_) => return nearest,
            };
            let t = polygon.plane.crossing(line);
            if t > start && t < nearest && polygon.is_pierced_by(line) {
                (nearest, exit) = (t, gate);
            }
            nearest
        },
    );
    if let Some(ground) = space.ground_in(area) {
        ground.along(line, start..nearest, |_, t| {
            (nearest, exit) = (t, None);
            false
        });
    }
    (nearest, exit)
}
