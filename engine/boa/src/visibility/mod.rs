//! Which rooms can see each other. A pair is called hidden only on proof.
//!
//! A *sightline* is a straight line that goes from room to room through portals, and keeps 0.01
//! units clear of their edges and of the faces of the rooms that it is in. Every portal counts as
//! open. Every other face blocks, unless [`Settings::see_through`] names its texture; the faces of
//! buildings do so only from the front.
//!
//! The work closes in from both sides:
//!
//! 1. `rays`: a few lines through each portal show most visible pairs to be so.
//!    In an open level, `sweep` then settles what it can from the level's plan.
//! 2. `flow`: the sequences of portals that a line could pass are walked. What none reaches is
//!    hidden.
//! 3. `proof`: for a sequence that ends in a room still in doubt, the walls are brought in, until a
//!    sightline turns up, all lines are shown to be stopped, or the budget is spent and the pair
//!    stays visible.

mod bits;
mod bvh;
mod crossings;
mod explain;
mod flow;
mod ground;
mod hulls;
mod margins;
mod occluders;
mod pieces;
mod plan;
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
mod survey;
mod sweep;

use adit_level::Level;
use rayon::prelude::*;

use self::bits::Pairs;
pub use self::explain::{Sight, Sightline};
pub use self::occluders::Blocker;
use self::simd::Simd;
use self::space::Space;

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
    undecided: Pairs,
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
        let rooms = self.areas.len() - adit_level::BoaChunk::REGIONS;
        let indoor: Vec<usize> =
            (0..rooms).filter(|&room| self.areas[room] == Some(room)).collect();
        let seen_before = |(index, &a): (usize, &usize)| {
            indoor[..index].iter().filter(|&&b| self.pairs.has(a, b)).count()
        };
        indoor.iter().enumerate().map(seen_before).sum()
    }

    /// How many pairs are visible only because the budget ran out before they were decided.
    pub fn undecided_pairs(&self) -> usize {
        self.undecided.count()
    }

    /// Whether `a` and `b` are among the [`Visibility::undecided_pairs`].
    pub fn is_undecided(&self, a: usize, b: usize) -> bool {
        let area = |index: usize| *self.areas.get(index)?;
        area(a).zip(area(b)).is_some_and(|(a, b)| self.undecided.has(a, b))
    }
}

/// Computes a level's visibility on the current rayon pool, calling `progress` with the steps done
/// and their total. The result depends on neither the thread count nor the processor.
pub fn compute(
    level: &Level,
    settings: &Settings,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Visibility {
    Solver::new(level, settings).into_table(progress)
}

/// A level made ready for questions about sight.
#[derive(Debug)]
pub struct Solver<'a> {
    level: &'a Level,
    space: Space<'a>,
    simd: Simd,
    effort: u16,
}

impl<'a> Solver<'a> {
    /// Prepares the level's geometry.
    pub fn new(level: &'a Level, settings: &Settings) -> Self {
        Self { level, space: Space::new(level, settings), simd: Simd::detect(), effort: 1 }
    }

    /// Lets [`Solver::table`] work up to `effort` times as long on the pairs that it cannot decide.
    #[must_use]
    pub fn with_effort(self, effort: u16) -> Self {
        Self { effort: effort.max(1), ..self }
    }

    /// [`Solver::table`], for the last time.
    pub(crate) fn into_table(self, progress: &(dyn Fn(usize, usize) + Sync)) -> Visibility {
        let table = self.table(progress);
        // Freeing every wall takes long enough to show on one thread.
        self.space.areas.into_par_iter().for_each(drop);
        table
    }

    /// Decides every pair; see [`compute`].
    pub fn table(&self, progress: &(dyn Fn(usize, usize) + Sync)) -> Visibility {
        let mut pairs = Pairs::none(self.space.areas.len());
        self.neighbours().for_each(|(a, b)| pairs.insert(a, b));
        let undecided = survey::run(&self.space, self.simd, self.effort, &mut pairs, progress);
        let areas = (0..self.level.rooms.slots() + adit_level::BoaChunk::REGIONS)
            .map(|index| self.area_of_index(index));
        Visibility { pairs, areas: areas.collect(), undecided }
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
            Some(region) => {
                (region < adit_level::BoaChunk::REGIONS).then_some(self.space.outdoors())
            }
            None => self.level.rooms.get(index).map(|_| space::area_of(self.level, index)),
        }
    }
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
