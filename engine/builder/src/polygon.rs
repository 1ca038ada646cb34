//! Flat convex polygons, and cutting and merging them.

use glam::DVec3;

use crate::math::{Bounds, Plane, Pose, TOUCHING};

/// A convex polygon whose corners run clockwise seen from the front.
#[derive(Clone, Debug)]
pub(crate) struct Polygon {
    pub corners: Vec<DVec3>,
    pub plane: Plane,
}

impl Polygon {
    /// `None` if the corners enclose no area.
    pub(crate) fn new(corners: Vec<DVec3>) -> Option<Self> {
        let normal = area_vector(&corners).try_normalize()?;
        Some(Self { plane: Plane::through(corners[0], normal), corners })
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = (DVec3, DVec3)> + '_ {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }

    pub(crate) fn area(&self) -> f64 {
        area_vector(&self.corners).length()
    }

    pub(crate) fn centre(&self) -> DVec3 {
        self.corners.iter().sum::<DVec3>() / self.corners.len() as f64
    }

    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::of(self.corners.iter().copied())
    }

    pub(crate) fn flipped(&self) -> Self {
        Self { corners: self.corners.iter().rev().copied().collect(), plane: self.plane.flipped() }
    }

    pub(crate) fn placed(&self, pose: &Pose) -> Self {
        Self {
            corners: self.corners.iter().map(|&corner| pose.carry(corner)).collect(),
            plane: self.plane.placed(pose),
        }
    }

    pub(crate) fn lies_in(&self, plane: &Plane) -> bool {
        self.corners.iter().all(|&corner| plane.distance(corner).abs() <= TOUCHING)
    }

    /// Whether both lie in one plane and face the same way.
    pub(crate) fn is_flush_with(&self, other: &Self) -> bool {
        self.plane.normal.dot(other.plane.normal) > 0.999 && self.lies_in(&other.plane)
    }

    /// The planes that stand on its edges, facing away from it.
    pub(crate) fn fences(&self) -> Vec<Plane> {
        self.edges()
            .map(|(from, to)| {
                Plane::through(from, (to - from).cross(self.plane.normal).normalize())
            })
            .collect()
    }

    /// The parts in front of `plane` and behind it. A polygon in the plane counts as behind.
    pub(crate) fn split(&self, plane: &Plane) -> (Option<Self>, Option<Self>) {
        if self.corners.iter().all(|&corner| plane.distance(corner) <= TOUCHING) {
            return (None, Some(self.clone()));
        }
        if self.corners.iter().all(|&corner| plane.distance(corner) >= -TOUCHING) {
            return (Some(self.clone()), None);
        }
        let (mut front, mut back) = (Vec::new(), Vec::new());
        for (from, to) in self.edges() {
            let (here, next) = (plane.distance(from), plane.distance(to));
            if here >= -TOUCHING {
                front.push(from);
            }
            if here <= TOUCHING {
                back.push(from);
            }
            if here.min(next) < -TOUCHING && here.max(next) > TOUCHING {
                let crossing = from + (to - from) * (here / (here - next));
                front.push(crossing);
                back.push(crossing);
            }
        }
        (self.part(front), self.part(back))
    }

    fn part(&self, corners: Vec<DVec3>) -> Option<Self> {
        let corners = without_straight_corners(corners);
        (corners.len() >= 3).then_some(Self { corners, plane: self.plane })
    }

    /// The part behind all of `planes`, and the pieces of the rest. `None` if there is no such part.
    pub(crate) fn divide(&self, planes: &[Plane]) -> Option<(Self, Vec<Self>)> {
        let (mut inside, mut outside) = (self.clone(), Vec::new());
        for plane in planes {
            let (front, back) = inside.split(plane);
            inside = back?;
            outside.extend(front);
        }
        Some((inside, outside))
    }

    /// The union, if the two share an edge and it is convex.
    pub(crate) fn merged(&self, other: &Self) -> Option<Self> {
        if !self.is_flush_with(other) {
            return None;
        }
        let same = |a: DVec3, b: DVec3| a.distance_squared(b) <= TOUCHING * TOUCHING;
        let (mine, theirs) = self.edges().enumerate().find_map(|(index, (from, to))| {
            Some((
                index,
                other.edges().position(|(start, end)| same(start, to) && same(end, from))?,
            ))
        })?;
        let after = |polygon: &Self, edge: usize| -> Vec<DVec3> {
            polygon
                .corners
                .iter()
                .copied()
                .cycle()
                .skip(edge + 1)
                .take(polygon.corners.len() - 1)
                .collect()
        };
        let union = self.part([after(self, mine), after(other, theirs)].concat())?;
        union.is_convex().then_some(union)
    }

    pub(crate) fn is_convex(&self) -> bool {
        self.fences()
            .iter()
            .all(|fence| self.corners.iter().all(|&corner| fence.distance(corner) <= TOUCHING))
    }

    /// Whether `point`, which lies in its plane, is within its edges.
    pub(crate) fn holds(&self, point: DVec3) -> bool {
        self.edges().all(|(from, to)| (to - from).cross(self.plane.normal).dot(point - from) <= 0.0)
    }

    /// The point of the polygon nearest to `point`, which lies in its plane.
    pub(crate) fn nearest(&self, point: DVec3) -> DVec3 {
        self.edges()
            .filter(|&(from, to)| (to - from).cross(self.plane.normal).dot(point - from) > 0.0)
            .map(|(from, to)| nearest_on_segment(from, to, point))
            .min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
            .unwrap_or(point)
    }

    /// Cuts across the longest edge, with `share` of the extent along that edge in the second part.
    pub(crate) fn cut_across(&self, share: f64) -> Option<(Self, Self)> {
        let along = self
            .edges()
            .map(|(from, to)| to - from)
            .max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?
            .normalize();
        let (low, high) = crate::math::span(self.corners.iter().copied(), along);
        let (front, back) =
            self.split(&Plane { normal: along, offset: low + (high - low) * share });
        front.zip(back)
    }
}

pub(crate) fn nearest_on_segment(from: DVec3, to: DVec3, point: DVec3) -> DVec3 {
    let along = to - from;
    from + along * ((point - from).dot(along) / along.length_squared()).clamp(0.0, 1.0)
}

fn area_vector(corners: &[DVec3]) -> DVec3 {
    corners
        .windows(2)
        .skip(1)
        .map(|pair| (pair[0] - corners[0]).cross(pair[1] - corners[0]))
        .sum::<DVec3>()
        / 2.0
}

fn without_straight_corners(mut corners: Vec<DVec3>) -> Vec<DVec3> {
    let mut index = 0;
    while corners.len() >= 3 && index < corners.len() {
        let count = corners.len();
        let (before, corner, after) =
            (corners[(index + count - 1) % count], corners[index], corners[(index + 1) % count]);
        if (corner - before).cross(after - before).length() <= TOUCHING * before.distance(after) {
            corners.remove(index);
            index = 0;
        } else {
            index += 1;
        }
    }
    corners
}

/// Replaces pairs of `items` by what `merge` makes of them, until no pair is left that it accepts.
pub(crate) fn merge_all<T>(items: Vec<T>, merge: impl Fn(&T, &T) -> Option<T>) -> Vec<T> {
    let mut done: Vec<T> = Vec::with_capacity(items.len());
    for mut item in items {
        // The latest pieces come from the latest cuts, and undoing those first restores the largest faces.
        while let Some((index, union)) = done
            .iter()
            .enumerate()
            .rev()
            .find_map(|(index, other)| Some((index, merge(other, &item)?)))
        {
            done.remove(index);
            item = union;
        }
        done.push(item);
    }
    done
}
