//! Shares the work on a whole level among its gates and the threads.
//!
//! Each round reads only what earlier rounds found, and work is counted rather than timed, so the
//! result does not depend on how far other threads have come.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::bits::{Bits, Pairs};
use super::flow::{self, Budget};
use super::proof::Finding;
use super::rays;
use super::simd::Simd;
use super::space::{Gate, Space};

/// The work that a level's gates share, in the prover's units: a few seconds of one core.
const WORK: i64 = 180_000_000;
/// A level with more rooms than the game takes gets more work, in proportion.
const ROOMS_FOR_WORK: usize = 400;
/// The least and the most of it that one gate gets in a round.
const WORK_PER_GATE: (i64, i64) = (6_000, 2_000_000);

/// A gate, and the areas for which it is not known whether they can be seen through it.
struct Job<'a> {
    source: &'a Gate,
    open: Bits,
}

/// Adds the visible pairs to `pairs`, and returns how many of them were left undecided.
pub(super) fn run(
    space: &Space<'_>,
    simd: Simd,
    pairs: &mut Pairs,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> usize {
    let size = space.areas.len();
    in_turn(space.gates.len(), |gate| rays::shoot(space, gate, simd, pairs));
    let mut jobs = first_jobs(space, pairs);
    let mut work = WORK / ROOMS_FOR_WORK as i64 * space.outdoors().max(ROOMS_FOR_WORK) as i64;
    let mut share = 0;
    // Most gates need little. What they leave goes to the rest, if that makes a difference.
    while !jobs.is_empty() {
        let next_share = (work / jobs.len() as i64).clamp(WORK_PER_GATE.0, WORK_PER_GATE.1);
        if next_share < 3 * share {
            break;
        }
        share = next_share;
        let (seen, done) = (Pairs::none(size), AtomicUsize::new(0));
        let results = in_turn(jobs.len(), |index| {
            let result = jobs[index].run(space, simd, share, pairs, &seen);
            progress(done.fetch_add(1, Relaxed) + 1, jobs.len());
            result
        });
        pairs.add(&seen);
        work -= results.iter().map(|(_, spent)| spent).sum::<i64>();
        jobs = results.into_iter().map(|(job, _)| job).filter(|job| !job.open.is_empty()).collect();
    }
    let undecided = Pairs::none(size);
    jobs.par_iter().for_each(|job| {
        let open = (0..size).filter(|&area| job.open.has(area));
        open.for_each(|area| undecided.insert(job.source.from, area));
    });
    pairs.add(&undecided)
}

/// A pair is the job of its lower area, so the outdoors has none.
fn first_jobs<'a>(space: &'a Space<'_>, known: &Pairs) -> Vec<Job<'a>> {
    let size = space.areas.len();
    let mut jobs = Vec::new();
    for from in 0..space.outdoors() {
        let open = Bits::those(size, |area| area > from && !known.has(from, area));
        jobs.extend(space.exits(from).map(|source| Job { source, open: open.clone() }));
    }
    // The longest proofs are those across a single room. Started last, they leave cores idle.
    jobs.sort_by_cached_key(|Job { source, open }| {
        Reverse(space.exits(source.to).any(|exit| open.has(exit.to) && exit.may_follow(source)))
    });
    jobs
}

impl Job<'_> {
    /// Adds what it sees to `seen`. Returns what is left undecided, and the work spent.
    fn run(
        &self,
        space: &Space<'_>,
        simd: Simd,
        share: i64,
        known: &Pairs,
        seen: &Pairs,
    ) -> (Self, i64) {
        let (size, from) = (space.areas.len(), self.source.from);
        let open = Bits::those(size, |area| self.open.has(area) && !known.has(from, area));
        let mut budget = Budget { total: share, walls: share / 2, proof: share / 5 };
        let mut undecided = Bits::none(size);
        if !open.is_empty() {
            flow::walk(space, self.source, open, &mut budget, simd, |arrival| {
                match arrival.finding {
                    Finding::Blocked => return false,
                    Finding::Sightline(_) => seen.insert(from, arrival.area),
                    Finding::Undecided => undecided.insert(arrival.area),
                }
                true
            });
        }
        (Self { source: self.source, open: undecided }, share - budget.total)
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
