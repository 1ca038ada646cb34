//! Decides whether any line gets through one sequence of gates.
//!
//! The lines in question are those of a shaft that meet a list of conditions. Each step looks for
//! one of them. If there is none, that part is done. If it is clear, it is a sightline. If an
//! occluder stops it, the lines that miss the occluder are searched, one edge at a time.

use super::margins::{DISORDER, EMPTY, RIM};
use super::occluders::{Blocker, Occluders, Sighting};
use super::polygon::{Line, edges};
use super::row::{CORNERS, Row};
use super::shaft::Shaft;
use super::simd::Simd;
use super::simplex::{Room, Simplex};
use super::space::{Gate, Space};

/// Bounds the recursion.
const DEEPEST: usize = 80;
/// The work of one step, counted in conditions, beside the conditions themselves.
const STEP_COST: i64 = 30;

#[derive(Clone, Copy, Debug)]
pub(super) enum Finding {
    /// Proven: every line through the gates is stopped.
    Blocked,
    /// A clear line from the first gate to the last.
    Sightline(Line),
    /// Neither could be shown within the budget.
    Undecided,
}

/// A shaft with the conditions from `first_row` to the end of the prover's list.
#[derive(Clone)]
pub(super) struct Bundle {
    shaft: Shaft,
    first_row: usize,
    simplex: Simplex,
}

pub(super) struct Prover<'a> {
    simd: Simd,
    rows: Vec<Row>,
    occluders: Occluders<'a>,
    /// The work that is left. It is counted, not timed, so that every run stops at the same place.
    pub(super) budget: i64,
    /// What stopped the lines of the last proof.
    pub(super) blockers: Vec<Blocker>,
}

/// The best line of a bundle.
struct Candidate {
    /// The blend of corner lines that was found, which need not be a line.
    blend: Row,
    coordinates: [f64; 4],
    /// The blend that is the real line nearest to it.
    real: Row,
    /// The condition that the real line fails worst, if it fails any.
    failed: Option<usize>,
}

impl<'a> Prover<'a> {
    pub(super) fn new(space: &'a Space<'a>, simd: Simd) -> Self {
        let occluders = Occluders::new(space);
        Self { simd, rows: Vec::with_capacity(64), occluders, budget: 0, blockers: Vec::new() }
    }

    /// The lines through all `gates` in turn, walls aside, or `None` if it is proven that there
    /// are none. The bundle is good until the next call.
    pub(super) fn lines_through(&mut self, gates: &[&Gate]) -> Option<Bundle> {
        self.simd.run(
            #[inline(always)]
            || {
                let (first, last) = (gates[0], gates[gates.len() - 1]);
                let shaft = Shaft::new([first.patch, last.patch]);
                let typical = shaft.line_at([0.5; 4]).along;
                self.rows.clear();
                self.budget -= STEP_COST;
                // The gate before the last is the likeliest to rule the last one out.
                let between = gates[1..gates.len() - 1].iter().rev();
                for gate in between.chain([&last, &first]) {
                    self.budget -= gate.polygon.corners.len() as i64;
                    for (a, b) in edges(&gate.polygon.corners) {
                        let row = shaft.inside_edge(a, b, typical, RIM);
                        if row.greatest() <= EMPTY {
                            return None;
                        }
                        if row.least() < EMPTY {
                            self.rows.push(row);
                        }
                    }
                }
                for pair in gates.windows(2).filter(|pair| pair[1].may_precede(pair[0])) {
                    let later = pair[1].polygon.plane.raised(DISORDER);
                    self.rows.push(shaft.in_order(&pair[0].polygon.plane, &later, typical));
                }
                let mut bundle = self.bundle(shaft, 0);
                self.has_room(&mut bundle).then_some(bundle)
            },
        )
    }

    #[inline(always)]
    fn bundle(&mut self, shaft: Shaft, first_row: usize) -> Bundle {
        if self.rows.len() == first_row {
            self.rows.push(Row([1.0; CORNERS]));
        }
        Bundle { shaft, first_row, simplex: Simplex::new(&self.rows[first_row..], 0) }
    }

    /// False only if it is proven that the bundle has no line.
    #[inline(never)]
    fn has_room(&self, bundle: &mut Bundle) -> bool {
        self.simd.run(
            #[inline(always)]
            || bundle.simplex.solve(&self.rows[bundle.first_row..]) == Room::Some,
        )
    }

    /// Searches the bundle that [`Prover::lines_through`] gave for `gates`, for a viewer at the
    /// first gate or, with `looks_back`, at the last.
    pub(super) fn decide(&mut self, gates: &[&Gate], bundle: &Bundle, looks_back: bool) -> Finding {
        self.blockers.clear();
        self.occluders.looks_back = looks_back;
        self.search(gates, bundle, 0)
    }

    /// Whether the last proof rests on something that stops only those who look at its front.
    pub(super) fn was_one_sided(&self) -> bool {
        self.blockers.iter().any(|&blocker| self.occluders.is_one_sided(blocker))
    }

    fn search(&mut self, gates: &[&Gate], bundle: &Bundle, depth: usize) -> Finding {
        self.simd.run(
            #[inline(always)]
            || {
                self.budget -=
                    STEP_COST + 8 * gates.len() as i64 + std::mem::take(&mut self.occluders.effort);
                if self.budget < 0 || depth == DEEPEST {
                    return Finding::Undecided;
                }
                let candidate = self.candidate(bundle);
                let line = bundle.shaft.line_at(candidate.coordinates);
                // An occluder is progress if it removes the line that was found, or failing
                // that the blend.
                let to_remove =
                    if candidate.failed.is_some() { &candidate.blend } else { &candidate.real };
                let end = self.rows.len();
                let finding = match self.occluders.best(gates, &bundle.shaft, &line, to_remove) {
                    Sighting::Clear => Finding::Sightline(line),
                    Sighting::Stopped(blocker) => {
                        self.blockers.push(blocker);
                        self.search_around_occluder(gates, bundle, depth)
                    }
                    Sighting::Unclear => match candidate.failed {
                        Some(row) => self.search_halves(gates, bundle, &candidate, row, depth),
                        None => Finding::Undecided,
                    },
                };
                self.rows.truncate(end);
                finding
            },
        )
    }

    #[inline(always)]
    fn candidate(&self, bundle: &Bundle) -> Candidate {
        let rows = &self.rows[bundle.first_row..];
        let mut blend = bundle.simplex.weights();
        // The solver stops at an extreme. A line a little nearer the middle meets more typical
        // occluders, and one much nearer is less likely to be a thin sightline.
        let floor = bundle.simplex.margin() * 0.9;
        let mut share = 1.0_f64;
        for row in rows {
            let (here, middle) = (row.dot(&blend), row.total() / CORNERS as f64);
            if middle < floor {
                share = super::simd::lesser((here - floor) / (here - middle), share);
            }
        }
        let share = share.clamp(0.0, 1.0);
        blend = Row::new(|corner| blend.0[corner] * (1.0 - share) + share / CORNERS as f64);
        let coordinates = [
            blend.total_where(1),
            blend.total_where(2),
            blend.total_where(4),
            blend.total_where(8),
        ];
        let real = Row::weights_at(coordinates);
        let (mut failed, mut least) = (None, EMPTY / 4.0);
        for (index, row) in rows.iter().enumerate() {
            let value = row.dot(&real);
            if value < least {
                (failed, least) = (Some(bundle.first_row + index), value);
            }
        }
        Candidate { blend, coordinates, real, failed }
    }

    /// A line that misses the occluder is outside its first edge, or inside that and outside its
    /// second, and so on.
    #[inline(always)]
    fn search_around_occluder(
        &mut self,
        gates: &[&Gate],
        bundle: &Bundle,
        depth: usize,
    ) -> Finding {
        let edges = self.occluders.take_edges();
        let mut finding = Finding::Blocked;
        for edge in &edges {
            let last = self.rows.len();
            self.rows.push(edge.scaled(-1.0));
            self.budget -= STEP_COST + (last - bundle.first_row) as i64;
            let mut outside = bundle.clone();
            if !self.has_room(&mut outside) {
                self.rows.pop();
                continue;
            }
            finding = self.search(gates, &outside, depth + 1);
            if !matches!(finding, Finding::Blocked) {
                break;
            }
            self.rows[last] = *edge;
        }
        self.occluders.give_back(edges);
        finding
    }

    /// The blend is too far from any real line. Blends of a narrower shaft are nearer to them.
    #[inline(always)]
    fn search_halves(
        &mut self,
        gates: &[&Gate],
        bundle: &Bundle,
        candidate: &Candidate,
        failed: usize,
        depth: usize,
    ) -> Finding {
        let axis = most_misleading_axis(&bundle.shaft, candidate, &self.rows[failed]);
        let cut = candidate.coordinates[axis].clamp(0.25, 0.75);
        let end = self.rows.len();
        for (low, high) in [(0.0, cut), (cut, 1.0)] {
            self.rows.truncate(end);
            self.budget -= STEP_COST + 2 * (end - bundle.first_row) as i64;
            for index in (bundle.first_row..end).rev() {
                let row = self.rows[index].narrowed(axis, low, high);
                if row.least() < EMPTY {
                    self.rows.push(row);
                }
            }
            let mut half = self.bundle(bundle.shaft.narrowed(axis, low, high), end);
            if self.has_room(&mut half) {
                let finding = self.search(gates, &half, depth + 1);
                if !matches!(finding, Finding::Blocked) {
                    return finding;
                }
            }
        }
        Finding::Blocked
    }
}

/// A blend differs from its real line by how the coordinates of its two ends vary together.
/// Returns a coordinate of the pair that flatters `failed` most.
#[inline(always)]
fn most_misleading_axis(shaft: &Shaft, candidate: &Candidate, failed: &Row) -> usize {
    let (mut axis, mut most) = (0, f64::NEG_INFINITY);
    for (near, far) in [(0, 2), (0, 3), (1, 2), (1, 3)] {
        let (a, b) = (1 << near, 1 << far);
        let together = candidate.blend.total_where(a | b) - candidate.real.total_where(a | b);
        let gain = together * (failed.0[a | b] - failed.0[a] - failed.0[b] + failed.0[0]);
        if gain > most {
            (axis, most) = (if shaft.size(near) > shaft.size(far) { near } else { far }, gain);
        }
    }
    axis
}
