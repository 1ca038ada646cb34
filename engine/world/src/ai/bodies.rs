//! How robots, clutter and buildings run into things.

use adit_formats::table::{GenericFlags, PhysicsFlags, TextureFlags};
use adit_level::sweep::{Hit, Sweep};
use adit_level::{Bounds, Handle, ObjectType};
use glam::Vec3;
use smallvec::SmallVec;

use crate::collision::{Search, Trace};
use crate::objects::class::Class;
use crate::objects::kind::LARGEST_RADIUS;
use crate::space::mesh::Reach;
use crate::{
    Contact, Damage, DamageKind, Movement, Object, Probe, ProbeFlags, STEP_SECONDS, Surface, World,
};

/// A child passes through its parent for this many seconds.
const INFANCY: f32 = 3.0;
/// A larger body has too many faces around it for a list of them to help.
const LARGEST_SURVEYED: f32 = 40.0;
pub(super) const PANES: TextureFlags = TextureFlags::BREAKABLE.union(TextureFlags::FORCE_FIELD);
pub(crate) const AXIS_LOCKS: PhysicsFlags = {
    use PhysicsFlags as F;
    let turning = F::LOCK_PITCH.union(F::LOCK_HEADING).union(F::LOCK_BANK);
    F::LOCK_X.union(F::LOCK_Y).union(F::LOCK_Z).union(turning)
};

/// The objects that a body may run into during one move, looked up once for all of its passes.
#[derive(Default)]
pub(crate) struct Company {
    /// Objects that it has touched and passes through.
    pub(crate) passed: Vec<Handle>,
    /// Where the search was made.
    searched: Option<Bounds>,
    /// Those of its own class or an earlier one, each with the sphere that it is to the body.
    spheres: SmallVec<[(Handle, Class, Vec3, f32); 8]>,
    /// Whether there are any of a later class.
    has_models: bool,
}

impl Object {
    fn ignores(&self, other: &Self) -> bool {
        use PhysicsFlags as F;
        other.counts_as_robot() && (self.obeys(F::IGNORES_ROBOTS) || self.ai.is_docking)
            || self.obeys(F::IGNORES_OWN_KIND) && self.kind.name == other.kind.name
            || self.obeys(F::IGNORES_DOORS) && other.movement == Movement::None
    }
}

/// Where the move of one sphere ends on another.
#[inline]
fn against_sphere(
    (start, own): (Vec3, f32),
    step: Vec3,
    (centre, radius): (Vec3, f32),
) -> Option<Hit> {
    let hit = Sweep { start, end: start + step, radius: own + radius }.against_point(centre)?;
    Some(Hit { point: centre + hit.normal * radius, ..hit })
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
        mover.passes_objects
            || mover.ignores(other)
            || mover.object_type() == ObjectType::ROBOT
                && (other.obeys(PhysicsFlags::IGNORES_ROBOTS) || is_open())
            || is_infant(mover, other)
            || is_infant(other, mover)
            || self.is_ship_and_guide(mover, other)
            || berth == Some(other.handle)
            || self.are_joined(mover, other)
            || [(mover, other), (other, mover)]
                .iter()
                .any(|(ship, chaff)| ship.handle == self.player.ship && chaff.is_chaff())
    }

    /// Looks up the faces around a moving body, unless those of an earlier step will do.
    pub(super) fn survey(&mut self, handle: Handle) -> Option<()> {
        let object = self.object(handle).filter(|it| it.is_body() && it.velocity != Vec3::ZERO)?;
        let (centre, hull) = self.wall_sphere(object);
        let object = self.objects.get_mut(handle).filter(|_| hull <= LARGEST_SURVEYED)?;
        let reach = object.wall_reach(hull);
        object.vicinity.cover(&self.fixed.space, centre, reach, object.location);
        Some(())
    }

    /// What a robot, clutter or a building would run into on its way to a point.
    pub(crate) fn trace_body_to(
        &self,
        object: &Object,
        to: Vec3,
        company: &mut Company,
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
        self.trace_body(object, &probe, (girth - shrink).max(0.0), company)
    }

    /// Sweeps a body: as the probe against the level, and with `girth` against models.
    pub(super) fn trace_body(
        &self,
        object: &Object,
        probe: &Probe,
        girth: f32,
        company: &mut Company,
    ) -> Trace {
        let (step, own) = (probe.to - probe.from, self.reach_sphere(object));
        let path = Sweep {
            start: object.position(),
            end: object.position() + step,
            radius: object.radius,
        };
        let wide = Reach::bounds_of(&Sweep { start: probe.from, end: probe.to, radius: girth });
        let needed = path.bounds().union(wide);
        if company
            .searched
            .is_none_or(|all| !(all.contains(needed.min) && all.contains(needed.max)))
        {
            self.gather(object, needed.grown(2.0 * step.length() + 0.1), company);
        }
        let touches = |other: &Object| {
            !company.passed.contains(&other.handle)
                && self.is_alive_or_solid(other)
                && !self.bodies_pass(object, other)
        };
        let class = object.class();
        let passed =
            if object.kind.has(GenericFlags::PASSES_GLASS) { PANES } else { TextureFlags::empty() };
        let search = Search {
            girth,
            passed,
            vicinity: Some(&object.vicinity),
            is_clear: !company.has_models,
        };
        let mut trace = self.search(probe, search, |other| other.class() > class && touches(other));
        for &(handle, theirs, centre, radius) in &company.spheres {
            let hit = match Some(theirs) == class {
                true => against_sphere(own, step, (centre, radius)),
                false => self.against_own_model(object, step, (centre, radius)),
            };
            let is_parting = |other: &Object| {
                Some(theirs) == class
                    && other.movement == Movement::Physics
                    && (object.velocity - other.velocity).dot(centre - own.0) <= 0.0
            };
            if let Some(hit) = hit
                && trace.contact.is_none_or(|first| hit.fraction <= first.fraction)
                && let Some(other) = self.object(handle)
                && !is_parting(other)
                && other.is_tangible()
                && self.fixed.space.is_close(object.location, other.location)
                && touches(other)
            {
                Contact::new(hit, Surface::Object(handle)).keep_if_sooner(&mut trace.contact);
            }
        }
        trace
    }

    fn gather(&self, object: &Object, bounds: Bounds, company: &mut Company) {
        let class = object.class();
        (company.searched, company.has_models) = (Some(bounds), false);
        company.spheres.clear();
        for other in self.objects_to_meet(bounds, false).filter(|it| it.handle != object.handle) {
            match other.class() {
                None | Some(Class::Pickup) => {}
                Some(Class::Building) if class == Some(Class::Building) => {}
                theirs if theirs > class => company.has_models = true,
                Some(theirs) => {
                    let (centre, radius) = self.reach_sphere(other);
                    company.spheres.push((other.handle, theirs, centre, radius));
                }
            }
        }
    }

    fn is_alive_or_solid(&self, other: &Object) -> bool {
        other.handle != self.player.ship || self.player.is_alive()
    }

    /// Where a body's move ends on the sphere of an object of an earlier class.
    fn against_own_model(
        &self,
        object: &Object,
        step: Vec3,
        (centre, radius): (Vec3, f32),
    ) -> Option<Hit> {
        // It is the model that moves, so the other's sphere is swept against it the opposite way.
        let sweep = Sweep { start: centre, end: centre - step, radius };
        let hit =
            sweep.bounds().overlaps(object.bounds()).then(|| self.hit_object(&sweep, object))??;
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
