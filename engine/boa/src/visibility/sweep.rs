//! Walks the gates in the plan, which settles most pairs of an open level at little cost.
//!
//! A room that no shadow reaches is hidden. Where one does, a real line is tried over it.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::bits::{Bits, Pairs};
use super::plan::{Beam, Chart};
use super::polygon::{Line, span};
use super::rays;
use super::simd::Simd;
use super::space::{Gate, Space};

/// The lines that are tried to one room before it is left to the prover.
const MOST_TRIES: u8 = 12;
/// The work of following a line through one area, and of one beam, in the prover's units.
const AREA_COST: i64 = 12;
const BEAM_COST: i64 = 4;

/// The walks from one area.
pub(super) struct Sweep<'a> {
    space: &'a Space<'a>,
    simd: Simd,
    from: usize,
    /// The areas that are neither seen nor given up.
    open: Bits,
    tries: Vec<u8>,
    /// Gets the pairs that lines join.
    seen: &'a Pairs,
    pub(super) budget: i64,
    /// The last line that reached its goal, and its gates.
    pub(super) found: Option<(Line, Vec<&'a Gate>)>,
}

/// The slopes, in 64 steps, at which open areas lie.
struct Wanted {
    steps_of: Vec<std::ops::Range<usize>>,
    areas_at: [u32; 64],
    mask: u64,
}

fn steps((least, most): (f64, f64)) -> std::ops::Range<usize> {
    ((least * 64.0) as usize).min(63)..((most * 64.0) as usize).min(63) + 1
}

impl Wanted {
    fn new(chart: &Chart, source: &Gate, open: &Bits) -> Self {
        let here = chart.bounds_of(source);
        let slopes = |(area, &bounds)| open.has(area).then(|| here.slopes_to(bounds)).flatten();
        let areas = chart.bounds.iter().enumerate();
        let steps_of: Vec<_> = areas.map(|area| slopes(area).map_or(0..0, steps)).collect();
        let (mut areas_at, mut mask) = ([0; 64], 0);
        for step in steps_of.iter().cloned().flatten() {
            areas_at[step] += 1;
            mask |= 1 << step;
        }
        Self { steps_of, areas_at, mask }
    }

    fn remove(&mut self, area: usize) {
        for step in std::mem::take(&mut self.steps_of[area]) {
            self.areas_at[step] -= 1;
            self.mask &= !(u64::from(self.areas_at[step] == 0) << step);
        }
    }

    fn any_in(&self, beam: &Beam) -> bool {
        let steps = steps(beam.slopes());
        self.mask >> steps.start << (64 - steps.len().max(1)) != 0
    }
}

impl<'a> Sweep<'a> {
    pub(super) fn new(
        space: &'a Space<'a>,
        simd: Simd,
        from: usize,
        open: Bits,
        seen: &'a Pairs,
        budget: i64,
    ) -> Self {
        Self {
            space,
            simd,
            from,
            open,
            tries: vec![0; space.areas.len()],
            seen,
            budget,
            found: None,
        }
    }

    /// Adds to `possible` every pair that a sightline from here along a chart might join.
    pub(super) fn run(&mut self, charts: &[Chart], possible: &Pairs) {
        for source in self.space.areas[self.from].exits.clone() {
            charts.iter().for_each(|chart| self.walk(chart, source));
        }
        let is_cut_short = |area| self.budget < 0 && self.open.has(area);
        let reached = (0..self.tries.len()).filter(|&to| self.tries[to] > 0 || is_cut_short(to));
        reached.for_each(|to| possible.insert(self.from, to));
    }

    fn walk(&mut self, chart: &Chart, source: usize) {
        let gates = &self.space.gates;
        let Some(beam) = chart.gaps[source].and_then(Beam::through) else { return };
        let mut wanted = Wanted::new(chart, &gates[source], &self.open);
        // A beam, the gate that it has passed, that gate's place on the path, and the next column.
        let (mut waiting, mut path) = (vec![(beam, source, 0, 0)], Vec::new());
        while self.budget >= 0
            && let Some((beam, gate, depth, first_column)) = waiting.pop()
        {
            self.budget -= BEAM_COST;
            if !wanted.any_in(&beam) {
                continue;
            }
            path.truncate(depth);
            path.push(gate);
            let area = gates[gate].to;
            if first_column == 0 && self.open.has(area) {
                self.try_line(chart, &beam, &path, &mut wanted);
            }
            let columns = &chart.columns[area][first_column..];
            let met = columns.iter().position(|column| !beam.misses(column));
            self.budget -= met.unwrap_or(columns.len() + chart.onward[gate].len()) as i64;
            if let Some(met) = met {
                let parts = beam.beside(&columns[met]);
                waiting.extend(parts.map(|part| (part, gate, depth, first_column + met + 1)));
                continue;
            }
            for &(next, gap) in &chart.onward[gate] {
                if let Some(part) = beam.within(gap)
                    && gates[next].to != self.from
                    && !path.contains(&next)
                {
                    waiting.push((part, next, depth + 1, 0));
                }
            }
        }
    }

    fn try_line(&mut self, chart: &Chart, beam: &Beam, path: &[usize], wanted: &mut Wanted) {
        let gates: Vec<&Gate> = path.iter().map(|&gate| &self.space.gates[gate]).collect();
        let (source, goal) = (gates[0], gates[gates.len() - 1].to);
        self.tries[goal] += 1;
        let mut areas = Vec::new();
        let line = line_over(chart.middle(beam), &gates, self.tries[goal]);
        if source.faces(&line) && source.polygon.is_pierced_by(&line) {
            rays::trace(self.space, source, &line, self.simd, &mut areas);
            self.seen.insert_all(&areas);
        }
        if areas.contains(&goal) {
            self.found = Some((line, gates));
        }
        self.budget -= AREA_COST * (1 + areas.len() as i64);
        areas.extend((self.tries[goal] == MOST_TRIES).then_some(goal));
        for area in areas {
            self.open.remove(area);
            wanted.remove(area);
        }
    }
}

/// A line from the first gate to the last over a shadow: a level one if the gates allow that.
/// Each `attempt` takes other heights.
fn line_over((point, along): (DVec2, DVec2), gates: &[&Gate], attempt: u8) -> Line {
    let mut random = fastrand::Rng::with_seed(attempt.into());
    let heights = |gate: &Gate| span(gate.polygon.corners.iter().map(|corner| corner.y));
    let overlap = |a: (f64, f64), b: (f64, f64)| (a.0.max(b.0), a.1.min(b.1));
    let shared = gates.iter().map(|gate| heights(gate)).reduce(overlap).filter(|(a, b)| a < b);
    let [from, to] = [gates[0], gates[gates.len() - 1]].map(|gate| {
        let (bottom, top) = shared.unwrap_or_else(|| heights(gate));
        let y = bottom + (top - bottom) * (0.05 + 0.9 * random.f64());
        let level = Line { from: point.extend(y).xzy(), along: along.extend(0.0).xzy() };
        level.at(gate.polygon.plane.crossing(&level))
    });
    // A gate that lies flat has no one place over the shadow.
    let along = if (to - from).is_finite() { to - from } else { DVec3::ZERO };
    Line { from, along }
}
