//! Keeping to the ground, or to whatever wall or ceiling a walker stands on.

use adit_level::{Handle, Location, terrain};
use glam::Vec3;

use super::Company;
use super::pushes::{HAZARDS, upward_normal};
use crate::angles::looking;
use crate::space::mesh::is_sane;
use crate::{Contact, Movement, Object, Pose, Probe, ProbeFlags, STEP_SECONDS, Surface, World};

/// The least upward part of the normals of terrain that can be walked on.
const STEEPEST_GROUND: f32 = 0.6;
/// The cosines of the steepest surface under a foot, and of the sharpest swing of the body.
const STEEPEST_FOOTING: f32 = 0.469;
const SHARPEST_SWING: f32 = std::f32::consts::FRAC_1_SQRT_2;
/// A model with this many ground points tilts with the ground.
const TILTING_POINTS: usize = 5;
const MOST_PASSES: usize = 5;
/// Bounds the work of a step.
const LONGEST_STEP: f32 = 100.0;

impl World {
    /// Moves a walker through one step.
    pub(super) fn walk(&mut self, handle: Handle) -> Option<()> {
        let object = self.object_mut(handle).filter(|object| object.attachment.is_none())?;
        let velocity = Some(object.velocity).filter(|&v| is_sane(v)).unwrap_or_default();
        (object.velocity, object.spin) = (object.on_its_ground(velocity), Vec3::ZERO);
        let (mut seconds, mut triggers) = (STEP_SECONDS, Vec::new());
        for _ in 0..MOST_PASSES {
            match self.stride(handle, seconds, &mut triggers) {
                Some(left) => seconds = left,
                None => break,
            }
        }
        self.fire_crossed(triggers, handle);
        Some(())
    }

    /// Goes as far as the next contact. Gives the seconds that are left after one.
    fn stride(&mut self, handle: Handle, seconds: f32, triggers: &mut Vec<usize>) -> Option<f32> {
        let object = self.object(handle).filter(|object| object.velocity.length() > 0.01)?;
        let from = object.position();
        let step = (object.velocity * seconds).clamp_length_max(LONGEST_STEP);
        let keeps_its_feet = |pose: &Pose| {
            let swing = |axis| pose.orientation.col(axis).dot(object.orientation().col(axis));
            (0..3).all(|axis| swing(axis) >= SHARPEST_SWING)
        };
        let is_walkable = object.location.room().is_some() || self.is_gentle(from, from + step);
        let settled = is_walkable.then(|| self.settled(object, from + step)).flatten();
        let Some(pose) = settled.filter(keeps_its_feet) else {
            self.object_mut(handle)?.velocity = Vec3::ZERO;
            return None;
        };
        let share = match self.feet(object).len() {
            _ if object.location.room().is_none() => 1.0,
            TILTING_POINTS => 0.2,
            _ => 0.45,
        };
        let ray = Probe::ray(from, object.location, pose.position);
        let flags = ProbeFlags::OBJECTS | ProbeFlags::SKIP_GROUND;
        let probe = Probe { radius: object.radius.max(0.0) * share, flags, ..ray };
        let trace = self.trace_body(object, &probe, probe.radius, &mut Company::default());
        let fraction = trace.contact.map_or(1.0, |contact| contact.fraction);
        let has_moved =
            self.advance(handle, from.lerp(pose.position, fraction), &trace.areas, triggers);
        let Some(contact) = trace.contact.filter(|_| has_moved) else {
            self.object_mut(handle).filter(|_| has_moved)?.pose.orientation = pose.orientation;
            return None;
        };
        self.meet(handle, &contact);
        let object = self.object_mut(handle)?;
        let away = object.on_its_ground(contact.normal).normalize_or(-step.normalize_or_zero());
        object.velocity -= away * object.velocity.dot(away).min(0.0) * 1.001;
        Some(seconds * (1.0 - fraction))
    }

    fn is_gentle(&self, from: Vec3, to: Vec3) -> bool {
        let samples = (2.0 * from.distance(to) / terrain::CELL_SIZE) as usize + 1;
        (1..=samples).all(|sample| {
            let point = from.lerp(to, sample as f32 / samples as f32) / terrain::CELL_SIZE;
            let [x, z] = [point.x, point.z].map(|at| (at as usize).min(terrain::SIDE - 2));
            let triangles = self.level().terrain.triangles(x, z);
            triangles.into_iter().all(|triangle| upward_normal(triangle).y >= STEEPEST_GROUND)
        })
    }

    /// The ground points of a walker's model at rest, in its own frame.
    fn feet<'a>(&self, object: &'a Object) -> &'a [Vec3] {
        object.kind.shape.as_ref().map_or(&[], |shape| &shape.feet)
    }

    /// What lies under a point near an object, as far as `reach` goes.
    fn footing(&self, object: &Object, from: Vec3, reach: Vec3) -> Option<Contact> {
        let location: Location = self.follow(object.position(), object.location, from);
        let probe =
            Probe { flags: ProbeFlags::OBJECTS, ..Probe::ray(from, location, from + reach) };
        let bears = |other: &Object| {
            other.movement == Movement::None && other.attachment.is_none() && other.is_scenery()
        };
        let contact = self.trace(&probe, 0.0, bears).contact?;
        let is_safe = !self.material_of(contact.surface).is(HAZARDS);
        (is_safe && contact.surface != Surface::Boundary).then_some(contact)
    }

    /// The pose of a walker on the floor below it, however far down that is.
    pub(super) fn dropped(&self, object: &Object) -> Option<Pose> {
        const LONGEST_DROP: f32 = 2000.0;
        self.settled(object, object.position()).or_else(|| {
            let floor = self.footing(object, object.position(), Vec3::NEG_Y * LONGEST_DROP)?;
            self.settled(object, floor.point + Vec3::Y * object.radius)
        })
    }

    /// The pose of a walker that stands about a point, if there is ground for it there.
    fn settled(&self, object: &Object, centre: Vec3) -> Option<Pose> {
        let (feet, axes) = (self.feet(object), object.orientation());
        let radius = object.radius.clamp(0.0, LONGEST_STEP);
        let (&[a, b, c, ..], TILTING_POINTS) = (feet, feet.len()) else {
            let hit = self.footing(object, centre, Vec3::NEG_Y * 3.0 * radius)?;
            let foot = feet.first().map_or(-radius, |foot| foot.y);
            let upright = looking(axes.z_axis.with_y(0.0), Vec3::Y);
            return Some(Pose::new(centre.with_y(hit.point.y - foot), upright));
        };
        let under = |foot: Vec3| {
            let from = centre + axes * foot.with_y(0.0);
            let hit = self.footing(object, from, axes.y_axis * -1.5 * radius)?;
            (hit.normal.dot(axes.y_axis) >= STEEPEST_FOOTING).then_some(hit.point)
        };
        let hits = [under(a)?, under(b)?, under(c)?];
        let normal = (hits[1] - hits[0]).cross(hits[2] - hits[0]).normalize_or(axes.y_axis);
        let up = normal * normal.dot(axes.y_axis).signum();
        let shift = (hits.iter().sum::<Vec3>() - axes * (a + b + c)) / 3.0 - centre;
        Some(Pose::new(centre + shift, looking(axes.z_axis.reject_from_normalized(up), up)))
    }
}
