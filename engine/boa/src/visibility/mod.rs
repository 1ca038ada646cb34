//! Which rooms can see each other. A pair is called hidden only on proof.
//!
//! A *sightline* is a straight line that goes from room to room through portals, and keeps 0.01
//! units clear of their edges and of the faces of the rooms that it is in. Every portal counts as
//! open. Every other face blocks, unless [`Settings::see_through`] names its texture.
//!
//! The work closes in from both sides:
//!
//! 1. `rays`: a few lines through each portal show most visible pairs to be so.
//! 2. `flow`: the sequences of portals that a line could pass are walked. What none reaches is
//!    hidden.
//! 3. `proof`: for a sequence that ends in a room still in doubt, the walls are brought in, until a
//!    sightline turns up, all lines are shown to be stopped, or the budget is spent and the pair
//!    stays visible.

mod bits;
mod bvh;
mod explain;
mod flow;
mod ground;
mod hulls;
mod margins;
mod occluders;
mod pieces;
mod polygon;
mod proof;
mod rays;
mod ridge;
mod row;
mod shaft;
mod sheet;
mod simd;
mod simplex;
mod space;

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use adit_level::Level;
use rayon::prelude::*;

use self::bits::{Bits, Pairs};
pub use self::explain::{Sight, Sightline};
use self::flow::Budget;
pub use self::occluders::Blocker;
use self::proof::Finding;
use self::simd::Simd;
use self::space::{Gate, Space};

/// The terrain regions, whose table indices follow the rooms'.
const REGIONS: usize = 8;
/// The work that a level's gates share, in the prover's units.
const WORK: i64 = 200_000_000;
/// The least and the most of it that one gate gets.
const WORK_PER_GATE: (i64, i64) = (20_000, 1_000_000);

/// What blocks sight.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// For each of the level's texture names, whether faces with it can be seen through.
    /// Textures past the end block.
    pub see_through: Vec<bool>,
    /// Ignore walls and the ground. The result is looser, and safe whatever the textures are.
    pub portals_only: bool,
}

/// For each pair of table indices, whether one may be seen from the other.
#[derive(Debug)]
pub struct Visibility {
    pairs: Pairs,
    areas: Vec<Option<usize>>,
    undecided: usize,
}

impl Visibility {
    /// Whether `a` and `b` may see each other. Indices are room numbers, then the eight terrain
    /// regions; regions and external rooms all count as the outdoors.
    pub fn sees(&self, a: usize, b: usize) -> bool {
        match (self.areas.get(a), self.areas.get(b)) {
            (Some(&Some(a)), Some(&Some(b))) => a == b || self.pairs.has(a, b),
            (found, _) => a == b && found.is_some(),
        }
    }

    /// The number of visible unordered pairs of distinct indoor rooms.
    pub fn indoor_pairs(&self) -> usize {
        let rooms = self.areas.len() - REGIONS;
        let indoor: Vec<usize> =
            (0..rooms).filter(|&room| self.areas[room] == Some(room)).collect();
        let seen_before = |(index, &a): (usize, &usize)| {
            indoor[..index].iter().filter(|&&b| self.pairs.has(a, b)).count()
        };
        indoor.iter().enumerate().map(seen_before).sum()
    }

    /// How many pairs are visible only because the budget ran out before they were decided.
    pub fn undecided_pairs(&self) -> usize {
        self.undecided
    }
}

/// Computes a level's visibility on the current rayon pool, calling `progress` with the steps done
/// and their total. The result depends on neither the thread count nor the processor.
pub fn compute(
    level: &Level,
    settings: &Settings,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Visibility {
    Solver::new(level, settings).table(progress)
}

/// A level made ready for questions about sight.
#[derive(Debug)]
pub struct Solver<'a> {
    level: &'a Level,
    space: Space<'a>,
    simd: Simd,
}

impl<'a> Solver<'a> {
    /// Prepares the level's geometry.
    pub fn new(level: &'a Level, settings: &Settings) -> Self {
        Self { level, space: Space::new(level, settings), simd: Simd::detect() }
    }

    /// Decides every pair; see [`compute`].
    pub fn table(&self, progress: &(dyn Fn(usize, usize) + Sync)) -> Visibility {
        let (space, size) = (&self.space, self.space.areas.len());
        let by_rays = Pairs::none(size);
        self.neighbours().for_each(|(a, b)| by_rays.insert(a, b));
        for_each_index(space.gates.len(), |gate| rays::shoot(space, gate, self.simd, &by_rays));

        let [by_walks, undecided] = self.walk_all(&by_rays, progress);
        let mut pairs = by_rays;
        pairs.add(&by_walks);
        let undecided = pairs.add(&undecided);
        let areas = (0..self.level.rooms.slots() + REGIONS).map(|index| self.area_of_index(index));
        Visibility { pairs, areas: areas.collect(), undecided }
    }

    /// The pairs beyond `known` that have a sightline, and those that could not be decided.
    ///
    /// No walk reads what another finds, so none depends on how far the others have come.
    fn walk_all(&self, known: &Pairs, progress: &(dyn Fn(usize, usize) + Sync)) -> [Pairs; 2] {
        let (space, size) = (&self.space, self.space.areas.len());
        // A pair is the job of its lower area, so the outdoors has none.
        let is_open =
            |source: &Gate, area: usize| area > source.from && !known.has(source.from, area);
        let mut sources: Vec<&Gate> =
            space.gates.iter().filter(|gate| gate.from != space.outdoors()).collect();
        // The longest proofs are those across a single room. Started last, they leave cores idle.
        sources.sort_by_cached_key(|&source| {
            Reverse(
                space
                    .exits(source.to)
                    .any(|exit| is_open(source, exit.to) && exit.may_follow(source)),
            )
        });
        let work = (WORK / sources.len().max(1) as i64).clamp(WORK_PER_GATE.0, WORK_PER_GATE.1);
        let budget = Budget { flow: work, walls: work, proof: work / 4 };
        let (seen, undecided, done) = (Pairs::none(size), Pairs::none(size), AtomicUsize::new(0));
        for_each_index(sources.len(), |index| {
            let source = sources[index];
            let mut open = Bits::none(size);
            (0..size).filter(|&area| is_open(source, area)).for_each(|area| open.insert(area));
            flow::walk(space, source, open, budget, self.simd, |arrival| {
                match arrival.finding {
                    Finding::Blocked => return false,
                    Finding::Sightline(_) => seen.insert(source.from, arrival.area),
                    Finding::Undecided => undecided.insert(source.from, arrival.area),
                }
                true
            });
            progress(done.fetch_add(1, Relaxed) + 1, sources.len());
        });
        [seen, undecided]
    }

    /// The pairs of areas that a portal joins. They are visible even if it has no area.
    fn neighbours(&self) -> impl Iterator<Item = (usize, usize)> {
        let level = self.level;
        level.rooms.iter().flat_map(move |(room, _)| {
            space::openings(level, room)
                .map(move |(beyond, _)| (space::area_of(level, room), beyond))
        })
    }

    fn area_of_index(&self, index: usize) -> Option<usize> {
        match index.checked_sub(self.space.outdoors()) {
            Some(region) => (region < REGIONS).then_some(self.space.outdoors()),
            None => self.level.rooms.get(index).map(|_| space::area_of(self.level, index)),
        }
    }
}

/// Hands out indices in order, one at a time: the jobs are very unequal.
fn for_each_index(count: usize, job: impl Fn(usize) + Sync) {
    let next = AtomicUsize::new(0);
    (0..rayon::current_num_threads()).into_par_iter().for_each(|_| {
        std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
            .take_while(|&index| index < count)
            .for_each(&job);
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vector_instructions_change_no_bit() {
        let level = adit_builder::generate::halls(25, 0, 7).build().unwrap();
        let sights = |simd: Simd| {
            let solver = Solver { simd, ..Solver::new(&level, &Settings::default()) };
            let table = solver.table(&|_, _| {});
            let answer = |pair: usize| {
                (table.sees(pair / 25, pair % 25), solver.explain(pair / 25, pair % 25))
            };
            (0..25 * 25).map(answer).collect::<Vec<_>>()
        };
        assert_eq!(sights(Simd::baseline()), sights(Simd::detect()));
    }
}
