//! Shares the work on a whole level among its gates and the threads.
//!
//! Each round reads only what earlier rounds found, and work is counted rather than timed, so the
//! result does not depend on how far other threads have come.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::bits::{Bits, Pairs};
use super::crossings::Crossings;
use super::flow::{self, Budget};
use super::plan::Chart;
use super::proof::{Finding, Prover};
use super::rays;
use super::simd::Simd;
use super::space::{Gate, Space};
use super::sweep::Sweep;

/// The work that a level's gates share, in the prover's units: a few seconds of one core.
const WORK: i64 = 180_000_000;
/// A level with more rooms than the game takes gets more work, in proportion.
const ROOMS_FOR_WORK: usize = 400;
/// The least and the most of it that one gate gets in a round.
const WORK_PER_GATE: (i64, i64) = (6_000, 2_000_000);

/// A level is open if the first rays join this many pairs for each area. Real ones have about 4.
const OPEN_PAIRS_PER_AREA: usize = 8;
/// The areas that are swept at once, unaware of each other's lines.
const BATCH: usize = 20;

/// A gate, and the areas for which it is not known whether they can be seen through it.
struct Job<'a> {
    source: &'a Gate,
    open: Bits,
}

/// Adds the visible pairs to `pairs`, and returns those of them that were left undecided.
pub(super) fn run(
    space: &Space<'_>,
    simd: Simd,
    effort: u16,
    pairs: &mut Pairs,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Pairs {
    let size = space.areas.len();
    in_turn(space.gates.len(), |gate| rays::shoot(space, gate, simd, pairs));
    let effort = i64::from(effort);
    let rooms = space.outdoors().max(ROOMS_FOR_WORK) as i64;
    let mut work = WORK / ROOMS_FOR_WORK as i64 * rooms * effort;
    let is_open = effort > 1 || pairs.count() >= OPEN_PAIRS_PER_AREA * size;
    let possible = is_open.then(|| sweep_all(space, simd, pairs, &mut work));
    let may_see = |a, b| !pairs.has(a, b) && possible.as_ref().is_none_or(|it| it.has(a, b));
    let mut jobs = first_jobs(space, may_see);
    let (mut share, mut crossings) = (0, Crossings::default());
    // Most gates need little. What they leave goes to the rest, if that makes a difference.
    while !jobs.is_empty() {
        let next_share =
            (work / jobs.len() as i64).clamp(WORK_PER_GATE.0, WORK_PER_GATE.1 * effort);
        if next_share < 3 * share {
            break;
        }
        share = next_share;
        let mut budgets =
            vec![Budget { total: share, walls: share / 2, proof: share / 5 }; jobs.len()];
        crossings.forget_undecided();
        let crossed = in_turn(jobs.len(), |index| {
            jobs[index].cross(space, simd, budgets[index], pairs, &crossings)
        });
        for ((job, budget), (found, left)) in jobs.iter().zip(&mut budgets).zip(crossed) {
            *budget = left;
            for (exit, finding) in found {
                match finding {
                    Finding::Sightline(_) => pairs.insert(job.source.from, exit.to),
                    _ => crossings.insert(job.source, exit, finding),
                }
            }
        }
        let (seen, done) = (Pairs::none(size), AtomicUsize::new(0));
        let results = in_turn(jobs.len(), |index| {
            let result = jobs[index].run(space, simd, budgets[index], pairs, &crossings, &seen);
            progress(done.fetch_add(1, Relaxed) + 1, jobs.len());
            result
        });
        pairs.add(&seen);
        work -= results.iter().map(|(_, left)| share - left).sum::<i64>();
        jobs = results.into_iter().map(|(job, _)| job).filter(|job| !job.open.is_empty()).collect();
    }
    let undecided = Pairs::none(size);
    jobs.par_iter().for_each(|job| {
        let open =
            (0..size).filter(|&area| job.open.has(area) && !pairs.has(job.source.from, area));
        open.for_each(|area| undecided.insert(job.source.from, area));
    });
    pairs.add(&undecided);
    undecided
}

/// Adds the pairs that the plan leads to, and returns those that it does not rule out.
fn sweep_all(space: &Space<'_>, simd: Simd, pairs: &mut Pairs, work: &mut i64) -> Pairs {
    let size = space.areas.len();
    let (charts, possible) = (Chart::all(space), Pairs::none(size));
    let batches = size.div_ceil(BATCH);
    let mut left = *work;
    for batch in 0..batches {
        // A batch is spread over the level, so that its lines help all later ones.
        let areas: Vec<usize> = (batch..size).step_by(batches).collect();
        // Areas need very unequal amounts, so each may take several times its share.
        let (seen, share) =
            (Pairs::none(size), left / (BATCH * (batches - batch).div_ceil(4)) as i64);
        let spent = in_turn(areas.len(), |index| {
            let from = areas[index];
            let open = Bits::those(size, |area| area != from && !pairs.has(from, area));
            let mut sweep = Sweep::new(space, simd, from, open, &seen, share);
            sweep.run(&charts, &possible);
            share - sweep.budget
        });
        pairs.add(&seen);
        left -= spent.iter().sum::<i64>();
    }
    // Searching every sequence for the few pairs that are left would use up all that it is given.
    *work = left.max(0) / 2;
    possible
}

/// A pair is the job of its lower area, so the outdoors has none.
fn first_jobs<'a>(space: &'a Space<'_>, may_see: impl Fn(usize, usize) -> bool) -> Vec<Job<'a>> {
    let size = space.areas.len();
    let mut jobs = Vec::new();
    for from in 0..space.outdoors() {
        let open = Bits::those(size, |area| area > from && may_see(from, area));
        let sources = space.exits(from).filter(|_| !open.is_empty());
        jobs.extend(sources.map(|source| Job { source, open: open.clone() }));
    }
    // The longest proofs are those across a single room. Started last, they leave cores idle.
    jobs.sort_by_cached_key(|Job { source, open }| {
        Reverse(space.exits(source.to).any(|exit| open.has(exit.to) && exit.may_follow(source)))
    });
    jobs
}

impl<'a> Job<'a> {
    /// Judges the ways across the next area that lead to one in doubt. Returns the budget left too.
    fn cross(
        &self,
        space: &'a Space<'a>,
        simd: Simd,
        mut budget: Budget,
        known: &Pairs,
        crossings: &Crossings,
    ) -> (Vec<(&'a Gate, Finding)>, Budget) {
        let (source, mut prover) = (self.source, None);
        let mut found: Vec<(&Gate, Finding)> = Vec::new();
        for exit in space.exits(source.to).filter(|exit| self.open.has(exit.to)) {
            let is_seen =
                |it: &(&Gate, _)| it.0.to == exit.to && matches!(it.1, Finding::Sightline(_));
            if let Some(way) = source.way.shared_with(exit.way)
                && budget.walls > 0
                && budget.total > 0
                && !known.has(source.from, exit.to)
                && !found.iter().any(is_seen)
                && crossings.get(source, exit).is_none()
                && exit.may_follow(source)
            {
                let prover = prover.get_or_insert_with(|| Prover::new(space, simd));
                let finding = budget.judge(prover, &[source, exit], way, true);
                found.push((exit, finding.unwrap_or(Finding::Blocked)));
            }
        }
        (found, budget)
    }

    /// Adds what it sees to `seen`. Returns what is left undecided, and the work that is left.
    fn run(
        &self,
        space: &Space<'_>,
        simd: Simd,
        mut budget: Budget,
        known: &Pairs,
        crossings: &Crossings,
        seen: &Pairs,
    ) -> (Self, i64) {
        let (size, from) = (space.areas.len(), self.source.from);
        let open = Bits::those(size, |area| self.open.has(area) && !known.has(from, area));
        let mut undecided = Bits::none(size);
        if !open.is_empty() {
            flow::walk(space, self.source, open, crossings, &mut budget, simd, |arrival| {
                match arrival.finding {
                    Finding::Blocked => return false,
                    Finding::Sightline(_) => seen.insert(from, arrival.area),
                    Finding::Undecided => undecided.insert(arrival.area),
                }
                true
            });
        }
        (Self { source: self.source, open: undecided }, budget.total)
    }
}

/// Maps `0..count` in parallel, handing out the numbers in order and one at a time, because the
/// jobs are very unequal.
fn in_turn<T: Send>(count: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let worker = |_| {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        turns
            .take_while(|&index| index < count)
            .map(|index| (index, job(index)))
            .collect::<Vec<_>>()
    };
    let mut results: Vec<(usize, T)> =
        (0..rayon::current_num_threads()).into_par_iter().flat_map_iter(worker).collect();
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
