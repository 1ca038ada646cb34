//! Why one pair of places is visible or hidden.

use std::collections::BTreeMap;

use glam::Vec3;

use super::bits::{Bits, Pairs};
use super::crossings::Crossings;
use super::flow::{self, Budget};
use super::occluders::Blocker;
use super::plan::Chart;
use super::polygon::Line;
use super::proof::Finding;
use super::space::{Gate, Way};
use super::sweep::Sweep;
use super::{Solver, rays};

/// One pair can be given far more work than its share of a table.
const BUDGET: Budget = Budget { total: 12_000_000, walls: 8_000_000, proof: 2_000_000 };
/// How far a sightline's ends are moved into their rooms, where there is space.
const DEPTH_IN_ROOM: f64 = 4.0;

/// What [`Solver::explain`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Sight {
    /// Both are the same room, or both are outdoors.
    SamePlace,
    /// A clear line joins them.
    Line(Sightline),
    /// No line was found, but none was ruled out, so the pair counts as visible.
    Undecided,
    /// One of them is an unused room number.
    Unused,
    /// No straight line passes through the portals between them, even with the walls taken away.
    OutOfLine,
    /// Lines through the portals exist, and these stop them all. The busiest comes first.
    Blocked(Vec<Blocker>),
}

/// A clear line between two places.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sightline {
    /// A point in the first place.
    pub from: Vec3,
    /// A point in the second.
    pub to: Vec3,
    /// The rooms on the way, both ends included. `None` is the outdoors.
    pub rooms: Vec<Option<usize>>,
}

impl Sightline {
    fn reversed(mut self) -> Self {
        self.rooms.reverse();
        Self { from: self.to, to: self.from, rooms: self.rooms }
    }
}

impl Solver<'_> {
    /// Finds a sightline between two table indices, or the reason that there is none.
    ///
    /// It works harder than [`Solver::table`], and so may prove hidden a pair left visible there.
    pub fn explain(&self, a: usize, b: usize) -> Sight {
        let (Some(a), Some(b)) = (self.area_of_index(a), self.area_of_index(b)) else {
            return Sight::Unused;
        };
        if a == b {
            return Sight::SamePlace;
        }
        match self.explain_areas(a.min(b), a.max(b)) {
            Sight::Line(line) if a > b => Sight::Line(line.reversed()),
            other => other,
        }
    }

    fn explain_areas(&self, from: usize, to: usize) -> Sight {
        let space = &self.space;
        if let Some(gate) =
            space.exits(from).filter(|gate| gate.to == to).min_by_key(|gate| gate.way != Way::Both)
        {
            let (centre, step) = (gate.polygon.centre(), gate.polygon.plane.normal * 0.01);
            return Sight::Line(
                self.sightline(&Line::between(centre - step, centre + step), &[gate]),
            );
        }
        let are_joined = self.neighbours().any(|(a, b)| (a.min(b), a.max(b)) == (from, to));
        let mut undecided = are_joined;
        let mut blockers: BTreeMap<Blocker, usize> = BTreeMap::new();
        let mut found = None;
        for source in space.exits(from) {
            let mut open = Bits::none(space.areas.len());
            open.insert(to);
            // Shared proofs would not say what stops the lines.
            flow::walk(
                space,
                source,
                open,
                &Crossings::default(),
                &mut { BUDGET },
                self.simd,
                |arrival| {
                    match arrival.finding {
                        Finding::Sightline(line) => {
                            found = Some(self.sightline(&line, arrival.gates))
                        }
                        Finding::Undecided => undecided = true,
                        Finding::Blocked => {
                            let used = arrival.prover.blockers.iter();
                            used.for_each(|&blocker| *blockers.entry(blocker).or_default() += 1);
                        }
                    }
                    found.is_some()
                },
            );
            if let Some(sightline) = found {
                return Sight::Line(sightline);
            }
        }
        if undecided && !are_joined {
            match self.sweep_between(from, to) {
                Sight::OutOfLine => undecided = false,
                other => return other,
            }
        }
        let mut blockers: Vec<(Blocker, usize)> = blockers.into_iter().collect();
        blockers.sort_by_key(|&(_, uses)| std::cmp::Reverse(uses));
        match (undecided, blockers.is_empty()) {
            (true, _) => Sight::Undecided,
            (false, true) => Sight::OutOfLine,
            (false, false) => {
                Sight::Blocked(blockers.into_iter().map(|(found, _)| found).collect())
            }
        }
    }

    /// What the plan alone shows. It counts a pair that columns hide as out of line.
    fn sweep_between(&self, from: usize, to: usize) -> Sight {
        let (space, size) = (&self.space, self.space.areas.len());
        let (charts, seen, possible) = (Chart::all(space), Pairs::none(size), Pairs::none(size));
        for (start, goal) in [(from, to), (to, from)] {
            let open = Bits::those(size, |area| area == goal);
            let mut sweep = Sweep::new(space, self.simd, start, open, &seen, BUDGET.total);
            sweep.run(&charts, &possible);
            if let Some((line, gates)) = sweep.found {
                let found = self.sightline(&line, &gates);
                return Sight::Line(if start == from { found } else { found.reversed() });
            }
        }
        if possible.has(from, to) { Sight::Undecided } else { Sight::OutOfLine }
    }

    /// Carries a line from the first gate to the last on into the areas at its ends.
    fn sightline(&self, line: &Line, gates: &[&Gate]) -> Sightline {
        let (first, last) = (gates[0].from, gates[gates.len() - 1].to);
        let inside = |area: usize, from, along: glam::DVec3| {
            let onward = Line { from, along: along.normalize() };
            let (free, _) = rays::first_met(&self.space, area, &onward, 0.0);
            onward.at(DEPTH_IN_ROOM.min(free / 2.0)).as_vec3()
        };
        let areas = std::iter::once(first).chain(gates.iter().map(|gate| gate.to));
        Sightline {
            from: inside(first, line.from, -line.along),
            to: inside(last, line.at(1.0), line.along),
            rooms: areas.map(|area| (area != self.space.outdoors()).then_some(area)).collect(),
        }
    }
}
