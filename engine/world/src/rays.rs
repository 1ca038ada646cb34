//! Rays as scripts cast them.

use adit_level::sweep::Sweep;
use adit_level::{Handle, ObjectType};

use crate::objects::shape::hit_sphere;
use crate::space::mesh::{Reach, Sides};
use crate::{Contact, Object, Probe, ProbeFlags as F, SHOT, Surface, World};

/// What a ray of [`World::cast_for_script`] has touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Touch {
    /// The front of a face, the ground or a boundary.
    Front,
    /// The back of a face of a room.
    Back,
    /// The sphere of an object.
    Sphere,
    /// The model of an object.
    Model,
}

impl World {
    /// Like [`Self::cast_past`], by the rules of the game's scripts: shots stop the probe too, the
    /// ship counts by its model, and the flags for back faces, shots and spheres are obeyed.
    pub fn cast_for_script(&self, probe: &Probe, ignored: &[Handle]) -> Option<(Contact, Touch)> {
        let (probe, has) = (probe.usable()?, |flag| probe.flags.contains(flag));
        let sweep = Sweep { start: probe.from, end: probe.to, radius: probe.radius };
        let stops = |object: &Object| self.stops(&probe, ignored, object);
        // A door without a model is met as the portal of its room.
        let is_bare_door =
            |it: &Object| it.object_type() == ObjectType::DOOR && it.kind.shape.is_none();
        let trace = self.trace(&probe, probe.radius, |it| is_bare_door(it) && stops(it));
        let mut touches = Vec::from_iter(trace.contact.map(|contact| (contact, Touch::Front)));
        if has(F::BACK_FACES) && !has(F::SKIP_WALLS) {
            let is_solid = |room: usize, face, point| {
                let is_skipped = has(F::SKIP_BUILDINGS) && self.level().rooms[room].is_external()
                    || has(F::THROUGH_HOLES) && self.is_hole(room, face, point);
                self.is_solid(room, face) && !is_skipped
            };
            let back = self.fixed.space.first_back(&sweep, &trace.areas, is_solid);
            touches.extend(back.map(|contact| (contact, Touch::Back)));
        }
        let sides = if has(F::OBJECT_BACK_FACES) { Sides::Both } else { Sides::Front };
        let reach = Reach::new(&sweep);
        for object in self.objects_within(reach.bounds).filter(|_| has(F::OBJECTS)) {
            let is_shot =
                object.object_type() == SHOT && object.is_present() && !has(F::SKIP_SHOTS);
            if !((is_shot || object.is_tangible())
                && self.is_about(object, &reach, &trace.areas)
                && stops(object))
            {
                continue;
            }
            let is_sphere = match object.object_type() {
                ObjectType::DOOR => false,
                _ if object.kind.shape.is_none() => true,
                ObjectType::PLAYER => has(F::SHIP_AS_SPHERE),
                ObjectType::ROBOT => has(F::ROBOTS_AS_SPHERES),
                _ => object.is_round(),
            };
            let (hit, touch) = match is_sphere {
                true => (hit_sphere(&sweep, object), Touch::Sphere),
                false => (self.hit_sides(&sweep, object, sides), Touch::Model),
            };
            touches
                .extend(hit.map(|hit| (Contact::new(hit, Surface::Object(object.handle)), touch)));
        }
        touches.into_iter().min_by(|a, b| a.0.fraction.total_cmp(&b.0.fraction))
    }
}
