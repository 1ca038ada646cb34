//! Walks the sequences of gates that a line from one gate could pass through.
//!
//! A sightline between two rooms has a part that starts where it last leaves the first and ends
//! where it next enters the second. So the walk never returns to its own room, but may pass
//! through any other more than once.

use std::ops::Range;

use super::bits::Bits;
use super::crossings::Crossings;
use super::proof::{Finding, Prover};
use super::simd::Simd;
use super::space::{Gate, Space, Way};

/// How much work one walk may do, in the prover's units.
#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    /// In all. When it is spent, all that might lie ahead counts as visible.
    pub(super) total: i64,
    /// Of that, on walls. When it is spent, the walk goes on by the gates alone.
    pub(super) walls: i64,
    /// On walls, for one sequence.
    pub(super) proof: i64,
}

impl Budget {
    /// `None` if no line passes all the gates. Their areas' walls count only `with_walls`.
    pub(super) fn judge(
        &mut self,
        prover: &mut Prover<'_>,
        gates: &[&Gate],
        way: Way,
        with_walls: bool,
    ) -> Option<Finding> {
        // Between two gates in one plane a line has no length, and a shaft says nothing.
        if gates[gates.len() - 1].lies_on(gates[0]) {
            return Some(Finding::Undecided);
        }
        prover.budget = self.total;
        let bundle = prover.lines_through(gates);
        self.total = prover.budget;
        let bundle = bundle?;
        if !with_walls {
            return Some(Finding::Undecided);
        }
        let mut decide = |prover: &mut Prover<'_>, looks_back| {
            let allowed = self.walls.min(self.proof);
            prover.budget = allowed;
            let finding = prover.decide(gates, &bundle, looks_back);
            self.walls -= allowed - prover.budget;
            self.total -= allowed - prover.budget;
            finding
        };
        Some(match decide(prover, way == Way::Backward) {
            Finding::Blocked if way == Way::Both && prover.was_one_sided() => decide(prover, true),
            finding => finding,
        })
    }
}

/// A sequence that ends in an area of interest, and what was found about it.
pub(super) struct Arrival<'a> {
    pub(super) area: usize,
    pub(super) finding: Finding,
    pub(super) prover: &'a Prover<'a>,
    pub(super) gates: &'a [&'a Gate],
}

/// Finds out which of the `open` areas can be seen through `source`. An area that is not
/// reported, or only as blocked, is proven hidden. `report` says whether the area is now settled.
pub(super) fn walk<'a>(
    space: &'a Space<'a>,
    source: &'a Gate,
    mut open: Bits,
    crossings: &Crossings,
    budget: &mut Budget,
    simd: Simd,
    mut report: impl FnMut(&Arrival<'_>) -> bool,
) {
    let mut prover = Prover::new(space, simd);
    let mut gates = vec![source];
    let mut untried: Vec<(Range<usize>, Way)> =
        vec![(space.areas[source.to].exits.clone(), source.way)];
    while let Some((exits, way)) = untried.last_mut() {
        if budget.total < 0 {
            let ahead = gates.iter().zip(untried).map(|(&gate, (exits, _))| (gate, exits));
            for area in flood(space, source, ahead.collect()) {
                if open.has(area) {
                    open.remove(area);
                    report(&Arrival {
                        area,
                        finding: Finding::Undecided,
                        prover: &prover,
                        gates: &[],
                    });
                }
            }
            return;
        }
        let Some(next) = exits.next().map(|index| &space.gates[index]) else {
            untried.pop();
            gates.pop();
            continue;
        };
        let Some(way) = way.shared_with(next.way) else { continue };
        let follows = |&gate: &&Gate| {
            budget.total -= 1;
            !std::ptr::eq(gate, next) && next.may_follow(gate)
        };
        if next.to == source.from || !gates.iter().rev().all(follows) {
            continue;
        }
        let crossing = crossings.get(gates[gates.len() - 1], next);
        if matches!(crossing, Some(Finding::Blocked)) {
            continue;
        }
        gates.push(next);
        let known = crossing.filter(|_| gates.len() == 2);
        let Some(finding) =
            known.or_else(|| budget.judge(&mut prover, &gates, way, open.has(next.to)))
        else {
            gates.pop();
            continue;
        };
        if open.has(next.to)
            && report(&Arrival { area: next.to, finding, prover: &prover, gates: &gates })
        {
            open.remove(next.to);
            if open.is_empty() {
                return;
            }
        }
        if matches!(finding, Finding::Blocked) {
            gates.pop();
        } else {
            untried.push((space.areas[next.to].exits.clone(), way));
        }
    }
}

/// The areas that a line from `source` might reach by way of the `waiting` exits, each given with
/// the gate before it, judging by the gates' planes alone.
fn flood<'a>(
    space: &'a Space<'a>,
    source: &'a Gate,
    mut waiting: Vec<(&'a Gate, Range<usize>)>,
) -> Vec<usize> {
    // The last entry into an area stands for all further ones, which bounds the work.
    const MOST_ENTRIES: u8 = 3;
    let mut entries = vec![0; space.areas.len()];
    let mut judged = Bits::none(space.gates.len());
    while let Some((before, exits)) = waiting.pop() {
        for (index, gate) in exits.clone().zip(&space.gates[exits]) {
            if entries[gate.to] == MOST_ENTRIES || judged.has(index) || !gate.may_follow(before) {
                continue;
            }
            judged.insert(index);
            if gate.to != source.from && gate.may_follow(source) {
                entries[gate.to] += 1;
                let before = if entries[gate.to] == MOST_ENTRIES { source } else { gate };
                waiting.push((before, space.areas[gate.to].exits.clone()));
            }
        }
    }
    (0..entries.len()).filter(|&area| entries[area] > 0).collect()
}
