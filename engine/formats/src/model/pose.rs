//! Where the submodels are at a given frame.

use glam::{Affine3A, Vec3};

use super::{Model, Role, Submodel};

/// What the game adds to the distance of the farthest vertex.
const REACH_MARGIN: f32 = 0.01;
/// Bounds the work of [`Model::reach`], in vertices placed. Past it, frames are sampled.
const REACH_BUDGET: usize = 20_000_000;
/// The cost of posing one submodel, in the same unit.
const SUBMODEL_COST: usize = 200;

/// How a turret stands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Turret {
    /// The submodel that turns.
    pub submodel: usize,
    /// Its angle from rest, in turns.
    pub turn: f32,
    /// The frame of the submodels that hang from it, while its battery plays its own animation.
    pub frame: Option<f32>,
}

impl Turret {
    /// A turret whose parts follow the model's frame.
    pub fn new(submodel: usize, turn: f32) -> Self {
        Self { submodel, turn, frame: None }
    }
}

impl Model {
    /// The frame at which the animation ends: where a door is fully open.
    pub fn end_frame(&self) -> f32 {
        let end = |part: &Submodel| match self.untimed {
            true => part.rotation.keys().len().max(part.position.keys().len()) as f32,
            false => part.rotation.range()[1].max(part.position.range()[1]) as f32,
        };
        self.submodels.iter().map(end).fold(0.0, f32::max)
    }

    /// For each submodel, the transform from its space to the model's at `frame`.
    ///
    /// Spinners have turned for `seconds`, and turrets are at rest.
    pub fn pose(&self, frame: f32, seconds: f32) -> Vec<Affine3A> {
        self.pose_aiming(frame, seconds, &[])
    }

    /// As [`Self::pose`], with some turrets turned.
    pub fn pose_aiming(&self, frame: f32, seconds: f32, turrets: &[Turret]) -> Vec<Affine3A> {
        let local = self.locals(frame, seconds, turrets);
        let locals: Vec<Affine3A> = (0..self.submodels.len()).map(local).collect();
        let placed = |index| self.lineage(index).fold(Affine3A::IDENTITY, |to, at| locals[at] * to);
        (0..locals.len()).map(placed).collect()
    }

    /// One submodel of [`Self::pose_aiming`], without the work of the others.
    pub fn place(&self, submodel: usize, frame: f32, seconds: f32, turrets: &[Turret]) -> Affine3A {
        if submodel >= self.submodels.len() {
            return Affine3A::IDENTITY;
        }
        let local = self.locals(frame, seconds, turrets);
        self.lineage(submodel).fold(Affine3A::IDENTITY, |to, at| local(at) * to)
    }

    /// Gives where a submodel is in its parent's space.
    fn locals(&self, frame: f32, seconds: f32, turrets: &[Turret]) -> impl Fn(usize) -> Affine3A {
        let untimed_end = self.untimed.then(|| self.end_frame().max(1.0));
        let turret = move |index| turrets.iter().find(|turret| turret.submodel == index);
        let animated = turrets.iter().any(|turret| turret.frame.is_some());
        move |index| {
            let part = &self.submodels[index];
            let own = animated.then(|| self.lineage(index).find_map(|at| turret(at)?.frame));
            let frame = Some(own.flatten().unwrap_or(frame)).filter(|f| !f.is_nan()).unwrap_or(0.0);
            let progress = untimed_end.map_or_else(|| part.progress(frame), |end| frame / end);
            let progress = progress.clamp(0.0, 1.0);
            let orientation = match part.role() {
                Role::Spinner { period } => part.rotation.spun(seconds / period),
                Role::Turret { .. } => part.rotation.spun(turret(index).map_or(0.0, |at| at.turn)),
                _ => part.rotation.sample(progress),
            };
            Affine3A::from_mat3_translation(
                orientation,
                part.offset + part.position.sample(progress),
            )
        }
    }

    /// The radius that the game gives an object: just beyond any vertex at any whole frame.
    ///
    /// The game doubles this for a power-up.
    pub fn reach(&self) -> f32 {
        let cost: usize = self.submodels.iter().map(|p| SUBMODEL_COST + p.vertices.len()).sum();
        let end = self.end_frame();
        let steps = (end as usize).min(REACH_BUDGET / cost.max(1)).max(1);
        let frames = (0..=steps).map(|step| (end * step as f32 / steps as f32).round());
        let farthest = |frame| self.points(frame).map(Vec3::length_squared).fold(0.0, f32::max);
        frames.map(farthest).fold(0.0, f32::max).sqrt() + REACH_MARGIN
    }

    /// The least and greatest corner of a box around all vertices at `frame`.
    pub fn bounds(&self, frame: f32) -> [Vec3; 2] {
        let boxes = self.points(frame).map(|point| [point; 2]);
        boxes
            .reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
            .unwrap_or_default()
    }

    fn points(&self, frame: f32) -> impl Iterator<Item = Vec3> {
        self.submodels.iter().zip(self.pose(frame, 0.0)).flat_map(|(part, place)| {
            part.vertices.iter().map(move |vertex| place.transform_point3(vertex.position))
        })
    }
}

impl Submodel {
    fn progress(&self, frame: f32) -> f32 {
        let [first, last] = self.rotation.range().map(|end| end as f32);
        if frame <= first {
            0.0
        } else if frame >= last {
            1.0
        } else {
            (frame - first) / (last - first)
        }
    }
}
