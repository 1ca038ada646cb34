//! Finds what stops a line on its way through a sequence of gates, as conditions on a shaft.

use glam::DVec3;

use super::margins::{DISORDER, EMPTY, OVERHANG};
use super::polygon::{Line, Plane, Polygon, clip, edges};
use super::ridge;
use super::row::Row;
use super::shaft::Shaft;
use super::sheet::{Seams, Sheet};
use super::space::{Area, Gate, Obstacle, Space, Wall, Way};

const POLYGON_COST: i64 = 8;
const RIDGE_COST: i64 = 100;

/// Something that stops lines of sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Blocker {
    /// A face, together with those that continue it in its plane.
    Face {
        /// The room's number.
        room: usize,
        /// The face's index in the room.
        face: usize,
    },
    /// The terrain.
    Ground,
    /// A portal that takes the lines to some other room.
    Portal,
}

pub(super) enum Sighting {
    /// The line passes every gate and nothing stops it.
    Clear,
    /// An occluder was found; [`Occluders::take_edges`] has its conditions.
    Stopped(Blocker),
    /// It is no sightline, but nothing that it hits is of use.
    Unclear,
}

/// The planes between which a line is in one area. Their normals point at each other.
type Bounds = [Plane; 2];

pub(super) struct Occluders<'a> {
    space: &'a Space<'a>,
    /// The occluder being tried, as conditions with the line's value for each.
    trial: Vec<(f64, Row)>,
    best: Vec<(f64, Row)>,
    best_margin: f64,
    best_blocker: Option<Blocker>,
    sheet: Sheet,
    clipped: [Vec<DVec3>; 2],
    spare_lists: Vec<Vec<Row>>,
    /// The work done, in the prover's units, since it was last taken.
    pub(super) effort: i64,
    /// Whether the viewer is at the last gate and looks towards the first.
    pub(super) looks_back: bool,
}

/// The line that an occluder is chosen for.
struct Aim<'a> {
    shaft: &'a Shaft,
    line: &'a Line,
    blend: &'a Row,
}

impl Aim<'_> {
    #[inline(always)]
    fn inside_edge(&self, (a, b): (DVec3, DVec3), from_behind: bool) -> Row {
        let (a, b) = if from_behind { (a, b) } else { (b, a) };
        self.shaft.inside_edge(a, b, self.line.along, 0.0)
    }
}

impl<'a> Occluders<'a> {
    pub(super) fn new(space: &'a Space<'a>) -> Self {
        Self {
            space,
            trial: Vec::new(),
            best: Vec::new(),
            best_margin: 0.0,
            best_blocker: None,
            sheet: Sheet::default(),
            clipped: Default::default(),
            spare_lists: Vec::new(),
            effort: 0,
            looks_back: false,
        }
    }

    /// Of all that `line` hits, picks what covers `blend` by the widest margin.
    #[inline(always)]
    pub(super) fn best(
        &mut self,
        gates: &[&Gate],
        shaft: &Shaft,
        line: &Line,
        blend: &Row,
    ) -> Sighting {
        let (space, aim) = (self.space, Aim { shaft, line, blend });
        (self.best_margin, self.best_blocker) = (-EMPTY / 8.0, None);
        let gaze = if self.looks_back { -line.along } else { line.along };
        let looks_along = |polygon: &Polygon| polygon.plane.normal.dot(gaze) > 0.0;
        let mut clear = true;
        for pair in gates.windows(2) {
            let (entry, exit, area) = (pair[0], pair[1], pair[0].to);
            if !entry.faces(line) || !exit.faces(line) {
                clear = false;
                continue;
            }
            let planes = [entry.polygon.plane, exit.polygon.plane.flipped()];
            let bounds = planes.map(|plane| plane.raised(-OVERHANG));
            let stretch = bounds[0].crossing(line)..bounds[1].crossing(line);
            space.areas[area].tree.along(
                line,
                stretch.clone(),
                #[inline(always)]
                |index| {
                    self.effort += 2;
                    let (polygon, bounds, blocker) = match space.obstacle(area, index) {
                        Obstacle::Wall(wall)
                            if area != space.outdoors() || !looks_along(&wall.polygon) =>
                        {
                            (&wall.polygon, bounds, wall.blocker)
                        }
                        Obstacle::Exit(other)
                            if other.way == Way::Both
                                && other.is_exact
                                && looks_along(&other.polygon) =>
                        {
                            // It must come clearly before the exit, or either could be the way on.
                            (
                                &other.polygon,
                                planes.map(|p| p.raised(2.0 * DISORDER)),
                                Blocker::Portal,
                            )
                        }
                        _ => return stretch.end,
                    };
                    let point = line.at(polygon.plane.crossing(line));
                    if bounds.iter().all(|plane| plane.height(point) >= 0.0)
                        && polygon.is_pierced_by(line)
                        && !planes.iter().any(|plane| lies_in(polygon, plane))
                    {
                        clear = false;
                        self.consider(&aim, &[polygon], &bounds, blocker);
                        if blocker != Blocker::Portal {
                            self.consider_sheets(&aim, &space.areas[area], index as u32, &bounds);
                        }
                    }
                    stretch.end
                },
            );
            if let Some(ground) = space.ground_in(area) {
                ground.along(line, stretch.clone(), |triangle, hit| {
                    clear = false;
                    self.effort += RIDGE_COST;
                    let goes_in = triangle.plane.normal.dot(line.along) < 0.0;
                    if let Some([a, b]) = &ridge::windows(ground, line, &stretch, hit, goes_in) {
                        self.consider(&aim, &[a, b], &bounds, Blocker::Ground);
                    }
                    self.consider(&aim, &[&triangle.grown()], &bounds, Blocker::Ground);
                    true
                });
            }
            if self.best_margin == f64::INFINITY {
                break;
            }
        }
        match self.best_blocker {
            Some(blocker) => Sighting::Stopped(blocker),
            None if clear && gates.iter().all(|gate| gate.polygon.is_pierced_by(line)) => {
                Sighting::Clear
            }
            None => Sighting::Unclear,
        }
    }

    /// Whether `blocker` stops only those who look at its front, as portals and buildings do.
    pub(super) fn is_one_sided(&self, blocker: Blocker) -> bool {
        match blocker {
            Blocker::Face { room, .. } => self.space.external[room],
            Blocker::Portal => true,
            Blocker::Ground => false,
        }
    }

    /// The conditions of the occluder found, the tightest first. A line that meets all is stopped.
    #[inline(always)]
    pub(super) fn take_edges(&mut self) -> Vec<Row> {
        let mut rows = self.spare_lists.pop().unwrap_or_default();
        rows.clear();
        while let Some(tightest) =
            (0..self.best.len()).min_by(|&a, &b| self.best[a].0.total_cmp(&self.best[b].0))
        {
            rows.push(self.best.swap_remove(tightest).1);
        }
        rows
    }

    /// Returns a list from [`Occluders::take_edges`], to be used again.
    pub(super) fn give_back(&mut self, rows: Vec<Row>) {
        self.spare_lists.push(rows);
    }

    /// Tries the occluder that stops the lines through all of `polygons`.
    #[inline(always)]
    fn consider(
        &mut self,
        aim: &Aim<'_>,
        polygons: &[&Polygon],
        bounds: &Bounds,
        blocker: Blocker,
    ) {
        self.trial.clear();
        self.effort += POLYGON_COST;
        let mut least = f64::INFINITY;
        for polygon in polygons {
            let Some(margin) = self.add_to_trial(aim, polygon, bounds) else { return };
            least = least.min(margin);
        }
        std::mem::swap(&mut self.trial, &mut self.best);
        (self.best_margin, self.best_blocker) = (least, Some(blocker));
    }

    /// Grows a sheet from a wall, always across the edge that the line is nearest to.
    #[inline(always)]
    fn consider_sheets(&mut self, aim: &Aim<'_>, area: &Area, first: u32, bounds: &Bounds) {
        let seams = area.seams.get_or_init(|| Seams::new(&area.walls));
        let is_from_behind = |wall: &Wall| wall.polygon.plane.normal.dot(aim.line.along) > 0.0;
        let from_behind = is_from_behind(&area.walls[first as usize]);
        self.sheet.clear();
        let mut next = Some(first).filter(|_| self.best_margin < f64::INFINITY);
        while let Some(index) = next {
            let wall = &area.walls[index as usize];
            let is_clear_of = |plane: &Plane| {
                let (lowest, highest) = plane.heights(&wall.outline);
                lowest >= 0.0 && highest > DISORDER + OVERHANG
            };
            if is_from_behind(wall) != from_behind || !bounds.iter().all(is_clear_of) {
                return;
            }
            let rows = edges(&wall.outline).map(
                #[inline(always)]
                |edge| aim.inside_edge(edge, from_behind),
            );
            self.effort += POLYGON_COST;
            self.sheet.add(index, seams, rows, aim.blend);
            let margin;
            (margin, next) = self.sheet.tightest();
            if margin > self.best_margin {
                self.best.clear();
                self.best.extend(self.sheet.conditions());
                (self.best_margin, self.best_blocker) =
                    (margin, Some(area.walls[first as usize].blocker));
            }
        }
    }

    /// Adds the conditions for passing through the part of `polygon` within `bounds`; elsewhere a
    /// line is in another area, which may share the space. Returns their least margin, unless it
    /// is no better than the best so far.
    #[inline(always)]
    fn add_to_trial(&mut self, aim: &Aim<'_>, polygon: &Polygon, bounds: &Bounds) -> Option<f64> {
        let mut corners = polygon.corners.as_slice();
        for (plane, kept) in bounds.iter().zip(&mut self.clipped) {
            if plane.heights(corners).0 < 0.0 {
                // Where exactly a bent face crosses a plane is not known.
                if !polygon.is_flat() {
                    return None;
                }
                clip(corners, plane, kept);
                corners = kept;
            }
        }
        if corners.len() < 3 {
            return None;
        }
        let from_behind = polygon.plane.normal.dot(aim.line.along) > 0.0;
        let mut margin = f64::INFINITY;
        for edge in edges(corners) {
            let row = aim.inside_edge(edge, from_behind);
            if row.least() >= -EMPTY {
                continue;
            }
            let value = row.dot(aim.blend);
            if value <= self.best_margin || value.is_nan() {
                return None;
            }
            margin = margin.min(value);
            self.trial.push((value, row));
        }
        Some(margin)
    }
}

/// A wall in a gate's plane may be the far side of a one-way portal, which hides nothing.
#[inline(always)]
fn lies_in(polygon: &Polygon, gate: &Plane) -> bool {
    polygon.corners.iter().all(|&corner| gate.height(corner).abs() < DISORDER)
}
