//! How robots, clutter and buildings run into things.

use adit_formats::table::{GenericFlags, PhysicsFlags, TextureFlags};
use adit_level::sweep::{Hit, Sweep};
use adit_level::{Handle, ObjectType};
use glam::Vec3;

use crate::collision::Trace;
use crate::objects::kind::LARGEST_RADIUS;
use crate::{
    Contact, Damage, DamageKind, Movement, Object, Probe, ProbeFlags, STEP_SECONDS, Surface, World,
};

/// A child passes through its parent for this many seconds.
const INFANCY: f32 = 3.0;
pub(super) const PANES: TextureFlags = TextureFlags::BREAKABLE.union(TextureFlags::FORCE_FIELD);
pub(crate) const AXIS_LOCKS: PhysicsFlags = {
    use PhysicsFlags as F;
    let turning = F::LOCK_PITCH.union(F::LOCK_HEADING).union(F::LOCK_BANK);
    F::LOCK_X.union(F::LOCK_Y).union(F::LOCK_Z).union(turning)
};

impl Object {
    /// Of two objects, the one of the lower rank is a sphere to the other's model.
    fn rank(&self) -> Option<u8> {
        use ObjectType as T;
        let ranks = [T::PLAYER, T::ROBOT, T::CLUTTER, T::BUILDING, T::DOOR];
        (0..).zip(ranks).find(|(_, listed)| *listed == self.object_type()).map(|(rank, _)| rank)
    }

    /// Whether it is a robot, clutter or a building.
    pub(crate) fn is_body(&self) -> bool {
        matches!(self.rank(), Some(1..=3))
    }

    pub(crate) fn is_scenery(&self) -> bool {
        matches!(self.object_type(), ObjectType::BUILDING | ObjectType::CLUTTER)
    }

    fn ignores(&self, other: &Self) -> bool {
        use PhysicsFlags as F;
        let is_robot = match other.object_type() {
            ObjectType::BUILDING => other.ai.in_control,
            other => matches!(other, ObjectType::ROBOT | ObjectType::CLUTTER),
        };
        is_robot && (self.obeys(F::IGNORES_ROBOTS) || self.ai.is_docking)
            || self.obeys(F::IGNORES_OWN_KIND) && self.kind.name == other.kind.name
            || self.obeys(F::IGNORES_DOORS) && other.movement == Movement::None
    }
}

impl World {
    /// Whether two solid objects pass through each other, the first of them moving.
    pub(crate) fn bodies_pass(&self, mover: &Object, other: &Object) -> bool {
        let is_infant = |child: &Object, parent: &Object| {
            child.parent == Some(parent.handle) && self.time() - child.born < INFANCY
        };
        let is_open = || self.door(other.handle).is_some_and(|door| door.opening() >= 1.0);
        let berth = mover.ai.current_goal().filter(|_| mover.ai.is_docking);
        let berth = berth.and_then(|slot| mover.ai.goal(slot)?.task.object());
        mover.ignores(other)
            || mover.object_type() == ObjectType::ROBOT
                && (other.obeys(PhysicsFlags::IGNORES_ROBOTS) || is_open())
            || is_infant(mover, other)
            || is_infant(other, mover)
            || self.is_ship_and_guide(mover, other)
            || berth == Some(other.handle)
            || self.attachment_root(mover.handle) == self.attachment_root(other.handle)
    }

    /// What a robot, clutter or a building would run into on its way to a point.
    pub(crate) fn trace_body_to(
        &self,
        object: &Object,
        to: Vec3,
        passed: &[Handle],
        shrink: f32,
    ) -> Trace {
        let (mut centre, mut radius) = self.wall_sphere(object);
        radius = radius.min(LARGEST_RADIUS);
        let mut girth = self.reach_sphere(object).1;
        if object.obeys(PhysicsFlags::POINT_AGAINST_WALLS) || object.ai.is_docking {
            (centre, radius) = (object.position(), 0.0);
        } else if object.ai.is_on_errand {
            (centre, radius) = (object.position(), crate::route::planning_radius(object));
            girth = radius;
        }
        let ray = Probe::ray(centre, object.location, centre + (to - object.position()));
        let mut probe =
            Probe { radius: (radius - shrink).max(0.0), flags: ProbeFlags::OBJECTS, ..ray };
        probe.flags.set(ProbeFlags::CEILING, object.kind.has(GenericFlags::OBEYS_CEILING));
        self.trace_body(object, &probe, (girth - shrink).max(0.0), passed)
    }

    /// Sweeps a body: as the probe against the level, and with `girth` against models.
    pub(super) fn trace_body(
        &self,
        object: &Object,
        probe: &Probe,
        girth: f32,
        passed: &[Handle],
    ) -> Trace {
        let touches = |other: &Object| {
            !passed.contains(&other.handle)
                && self.is_alive_or_solid(other)
                && !self.bodies_pass(object, other)
        };
        let rank = object.rank();
        let past =
            if object.kind.has(GenericFlags::PASSES_GLASS) { PANES } else { TextureFlags::empty() };
        let mut trace =
            self.trace_past(probe, girth, past, |other| other.rank() > rank && touches(other));
        let step = probe.to - probe.from;
        let path = Sweep {
            start: object.position(),
            end: object.position() + step,
            radius: object.radius,
        };
        for other in self.objects_within(path.bounds()) {
            if other.handle != object.handle
                && other.rank().is_some_and(|theirs| Some(theirs) <= rank)
                && other.is_tangible()
                && self.fixed.space.is_close(object.location, other.location)
                && let Some(hit) = self.run_into(object, step, other)
                && touches(other)
            {
                Contact::new(hit, Surface::Object(other.handle)).keep_if_sooner(&mut trace.contact);
            }
        }
        trace
    }

    fn is_alive_or_solid(&self, other: &Object) -> bool {
        other.handle != self.player.ship || self.player.is_alive()
    }

    /// Where a body's move ends on an object of no higher rank.
    fn run_into(&self, object: &Object, step: Vec3, other: &Object) -> Option<Hit> {
        let (centre, radius) = self.reach_sphere(other);
        let (own_centre, own_radius) = self.reach_sphere(object);
        let is_parting = other.movement == Movement::Physics
            && (object.velocity - other.velocity).dot(centre - own_centre) <= 0.0;
        let sweep =
            Sweep { start: own_centre, end: own_centre + step, radius: own_radius + radius };
        if other.rank() == object.rank() {
            let collides = !is_parting && object.object_type() != ObjectType::BUILDING;
            let hit = sweep.against_point(centre).filter(|_| collides)?;
            return Some(Hit { point: centre + hit.normal * radius, ..hit });
        }
        // It is the model that moves, so the other's sphere is swept against it the opposite way.
        let hit = self.hit_object(&Sweep { start: centre, end: centre - step, radius }, object)?;
        Some(Hit { normal: -hit.normal, point: hit.point + step * hit.fraction, ..hit })
    }

    /// The harm of the ship and a body meeting at speed, or of a crusher's touch.
    pub(crate) fn ram(&mut self, handle: Handle) -> Option<()> {
        let (object, ship) = (self.object(handle).filter(|object| object.is_body())?, self.ship());
        let force = (((object.velocity - ship.velocity).length() - 40.0) / 80.0).min(1.0);
        let crushes = object.obeys(AXIS_LOCKS) && object.obeys(PhysicsFlags::POINT_AGAINST_WALLS);
        let is_hard = force > 0.25 && object.movement != Movement::None;
        let dent = if object.shields <= 1.0 { 2.0 } else { 5.0 * force * STEP_SECONDS };
        let ship = ship.handle;
        let blow =
            |amount, by| Damage { attacker: Some(by), ..Damage::new(amount, DamageKind::Impact) };
        if is_hard {
            self.damage(handle, blow(dent, ship));
        }
        if is_hard || crushes {
            self.damage(ship, blow(2.0 * STEP_SECONDS * if crushes { 1.0 } else { force }, handle));
        }
        Some(())
    }
}
