//! Moving an object through one step, sliding along whatever it meets.

use adit_formats::table::{GenericFlags, Physics, PhysicsFlags};
use adit_level::sweep::Hit;
use adit_level::{Handle, Location, ObjectType};
use glam::Vec3;
use smallvec::SmallVec;

use crate::ai::Company;
use crate::angles::{QUARTER_TURN, angles_of, rotation, tidy};
use crate::collision::Trace;
use crate::contact::Response;
use crate::objects::kind::LARGEST_RADIUS;
use crate::space::Area;
use crate::space::mesh::is_sane;
use crate::{
    Contact, Event, Movement, Object, Probe, ProbeFlags, Receiver, STEP_SECONDS, Surface, World,
};

/// Nothing moves faster, which bounds the work of a sweep.
const TOP_SPEED: f32 = 20_000.0;
pub(crate) const WIND_SPEED_FACTOR: f32 = 16.0;
const SHIP_PASSES: usize = 9;
const OTHER_PASSES: usize = 5;
/// Taking away a little more than all motion into a surface keeps the next pass clear of it.
const OVERCLIP: f32 = 1.001;
/// A pass shorter than this many seconds has got nowhere.
const NO_TIME: f32 = 1e-4;
/// What falls comes to rest below this speed, on a surface at least this near to level.
const RESTING_SPEED: f32 = 3.0;
const RESTING_COSINE: f32 = 0.7;

/// The displacement and final velocity after some seconds under a steady force and drag.
pub(crate) fn integrate(
    mass: f32,
    drag: f32,
    velocity: Vec3,
    force: Vec3,
    seconds: f32,
) -> (Vec3, Vec3) {
    /// With less slowing than this, the exact solution loses more to rounding than drag takes.
    const NEGLIGIBLE: f32 = 1e-4;
    let decay = drag * seconds / mass;
    if !(mass > 0.0 && decay > NEGLIGIBLE) {
        let gain = force * seconds / if mass > 0.0 { mass } else { 1.0 };
        let gain = if mass > 0.0 && decay > 0.0 { gain - velocity * decay } else { gain };
        return ((velocity + gain / 2.0) * seconds, velocity + gain);
    }
    let (terminal, faded) = (force / drag, -libm::expm1f(-decay));
    let excess = velocity - terminal;
    (terminal * seconds + excess * (faded * mass / drag), velocity - excess * faded)
}

pub(crate) fn bounded(velocity: Vec3) -> Vec3 {
    if velocity.length().is_finite() { velocity.clamp_length_max(TOP_SPEED) } else { Vec3::ZERO }
}

/// 1 along each axis on which an object is free.
fn freedom(physics: &Physics, locks: [PhysicsFlags; 3]) -> Vec3 {
    Vec3::from(locks.map(|lock| f32::from(!physics.flags.contains(lock))))
}

/// An object's radius against the level, and against other objects.
fn radii(object: &Object) -> [f32; 2] {
    let girth = if object.radius > 0.0 { object.radius.min(LARGEST_RADIUS) } else { 0.0 };
    [girth * object.wall_share(), girth]
}

/// The state of one object's move.
struct Slide {
    handle: Handle,
    jumps: u32,
    seconds: f32,
    force: Vec3,
    company: Company,
    /// The normals of the surfaces that it has slid along.
    planes: SmallVec<[Vec3; SHIP_PASSES]>,
    /// Velocity that it shares with what it has pushed, added when the move is over.
    shared: Vec3,
    triggers: Vec<usize>,
    /// How deep it is in what it has touched. Faces met edge-on let a sphere in.
    overlap: f32,
    /// How much smaller it is taken to be, to slide out from between two faces that squeeze it.
    shrink: f32,
    /// Against the level the ship moves by the game's rule alone, until that leaves it stuck.
    follows_creases: bool,
}

impl World {
    /// Moves and spins an object that has no pilot.
    pub(crate) fn drift(&mut self, handle: Handle, thrust: Vec3) -> Option<()> {
        let object = self.object_mut(handle)?;
        if object.movement == Movement::None || object.attachment.is_some() {
            return None;
        }
        if object.spin != Vec3::ZERO {
            use PhysicsFlags as F;
            let Physics { mass, rotational_drag, flags, .. } = object.physics;
            let drag = if flags.contains(F::CONSTANT_SPIN) { 0.0 } else { rotational_drag };
            let free = freedom(&object.physics, [F::LOCK_PITCH, F::LOCK_HEADING, F::LOCK_BANK]);
            let spin = if is_sane(object.spin) { object.spin * free } else { Vec3::ZERO };
            let (turn, spin) = integrate(mass, drag, spin, Vec3::ZERO, STEP_SECONDS);
            object.pose.orientation = tidy(object.pose.orientation * rotation(turn));
            object.spin = if spin.length() < 1.0 { Vec3::ZERO } else { spin };
        }
        object.roll_level();
        self.slide(handle, thrust)
    }

    pub(crate) fn force_on(&self, object: &Object) -> Vec3 {
        use PhysicsFlags as F;
        let sign = match object.physics.flags {
            flags if flags.contains(F::GRAVITY) => 1.0,
            flags if flags.contains(F::FALLS_UPWARD) => -1.0,
            _ => 0.0,
        };
        let mass = if object.physics.mass > 0.0 { object.physics.mass } else { 1.0 };
        let weight = Vec3::Y * sign * mass * self.level().info.gravity;
        let is_exempt = object.obeys(crate::ai::AXIS_LOCKS)
            || object.is_pickup() && self.level().info.powerups_ignore_wind;
        let room = object.location.room().filter(|_| object.is_loose() && !is_exempt);
        let wind = room.and_then(|room| self.room(room)).map_or(Vec3::ZERO, |room| room.wind);
        let forces = [weight, wind * WIND_SPEED_FACTOR * object.physics.drag];
        forces.into_iter().filter(|force| force.is_finite()).sum()
    }

    /// Moves an object through one step, then fires the triggers that it crossed.
    pub(crate) fn slide(&mut self, handle: Handle, thrust: Vec3) -> Option<()> {
        let force = thrust + self.force_on(self.object(handle)?);
        let object = self.object_mut(handle)?;
        let is_at_rest = force == Vec3::ZERO || object.resting_under == Some(force);
        if is_at_rest && object.velocity.length_squared() < NO_TIME {
            object.velocity = Vec3::ZERO;
            return None;
        }
        object.resting_under = None;
        let mut slide = Slide::new(object, force);
        let is_ship = handle == self.player.ship;
        slide.follows_creases = !is_ship || self.player.is_wedged;
        let passes = if is_ship { SHIP_PASSES } else { OTHER_PASSES };
        let mut is_over = false;
        // Passing through a powerup is not a pass, but there are only so many of those.
        for pass in 0.. {
            is_over = self.pass(&mut slide).is_none();
            if is_over || pass + 1 >= passes + slide.company.passed.len() {
                break;
            }
        }
        if is_ship {
            self.player.is_wedged = !is_over || self.player.is_wedged && slide.planes.len() > 1;
        }
        if let Some(object) = self.object_mut(handle).filter(|object| object.jumps == slide.jumps) {
            let is_wedged = is_ship && !is_over;
            object.velocity = if is_wedged { Vec3::ZERO } else { object.velocity + slide.shared };
            let down = force.normalize_or_zero();
            let is_supported = slide.planes.iter().any(|plane| plane.dot(down) < -RESTING_COSINE);
            if !is_ship
                && thrust == Vec3::ZERO
                && is_supported
                && object.velocity.length() < RESTING_SPEED
            {
                (object.velocity, object.resting_under) = (Vec3::ZERO, Some(force));
            }
        }
        self.fire_crossed(slide.triggers, handle);
        Some(())
    }

    /// Goes as far as the next contact and answers it. `None` ends the move.
    fn pass(&mut self, slide: &mut Slide) -> Option<()> {
        use PhysicsFlags as F;
        let object = self.object(slide.handle).filter(|object| object.is_present())?;
        let Physics { mass, drag, .. } = object.physics;
        // Locks keep forces from moving an AI, but it still steers.
        let free = freedom(&object.physics, [F::LOCK_X, F::LOCK_Y, F::LOCK_Z]);
        let free = if object.ai.in_control { Vec3::ONE } else { free };
        let before = bounded(object.velocity) * free;
        let (step, after) = match object.obeys(F::CONSTANT_VELOCITY) {
            true => (before * slide.seconds, before),
            false => integrate(mass, drag, before, slide.force * free, slide.seconds),
        };
        let step = bounded(step / slide.seconds) * slide.seconds;
        let from = object.position();
        let Trace { contact, areas } =
            self.trace_object(object, from + step, &mut slide.company, slide.shrink);
        let to = from + step * contact.map_or(1.0, |contact| contact.fraction);
        let contact = match self.advance(slide.handle, to, &areas, &mut slide.triggers) {
            true => contact,
            false => {
                let normal = (-step).try_normalize()?;
                Some(Contact::new(Hit { fraction: 0.0, point: from, normal }, Surface::Boundary))
            }
        };
        let object = self.object_mut(slide.handle).filter(|object| object.jumps == slide.jumps)?;
        let Some(mut contact) = contact else {
            object.velocity = bounded(after);
            return None;
        };
        let moved = object.position() - from;
        let share = (moved.length() / step.length()).min(1.0);
        let used = slide.seconds * share;
        object.velocity = match contact.surface {
            Surface::Boundary => before.lerp(bounded(after), share),
            _ if used > NO_TIME => moved / used,
            _ => before,
        };
        if let Some(twin) = contact.twin.filter(|_| !slide.follows_creases) {
            contact.normal = (contact.normal + twin).normalize_or(contact.normal);
        }
        slide.seconds -= used;
        let response = self.meet(slide.handle, &contact);
        let object = self.object_mut(slide.handle).filter(|object| object.jumps == slide.jumps)?;
        slide.respond(object, &contact, response, used)?;
        (slide.seconds > 0.0).then_some(())
    }

    /// What an object would run into on its way to a point.
    pub(crate) fn trace_object(
        &self,
        object: &Object,
        to: Vec3,
        company: &mut Company,
        shrink: f32,
    ) -> Trace {
        if object.is_body() && !object.obeys(PhysicsFlags::NO_COLLISIONS) {
            return self.trace_body_to(object, to, company, shrink);
        }
        let [radius, girth] = radii(object).map(|radius| (radius - shrink).max(0.0));
        let ray = Probe::ray(object.position(), object.location, to);
        let mut probe = Probe { radius, flags: ProbeFlags::OBJECTS, ..ray };
        let is_capped = object.object_type() == ObjectType::PLAYER && !self.is_ship_flown()
            || object.kind.has(GenericFlags::OBEYS_CEILING);
        probe.flags.set(ProbeFlags::CEILING, is_capped);
        if object.obeys(PhysicsFlags::NO_COLLISIONS) {
            probe.flags = ProbeFlags::SKIP_WALLS | ProbeFlags::SKIP_GROUND;
        }
        self.trace(&probe, girth, |other| {
            !company.passed.contains(&other.handle) && self.meets(object, other)
        })
    }

    /// Takes an object's centre along a clear line, noting the triggers that it crosses. Refuses
    /// to take it out of the level.
    pub(crate) fn advance(
        &mut self,
        handle: Handle,
        to: Vec3,
        areas: &[Area],
        triggers: &mut Vec<usize>,
    ) -> bool {
        let Some(object) = self.object(handle) else { return false };
        let (space, level) = (&self.fixed.space, self.level());
        let (from, start) = (object.position(), object.location);
        if to == from && is_sane(to) {
            return true;
        }
        let end = space.confirm(from, to, space.follow(from, start, to), areas);
        let strays = !space.is_in_bounds(level, to, end) && space.is_in_bounds(level, from, start);
        if !is_sane(to) || strays && !object.obeys(PhysicsFlags::NO_COLLISIONS) {
            return false;
        }
        self.arrive(handle, to, end, areas, triggers);
        true
    }

    pub(crate) fn arrive(
        &mut self,
        handle: Handle,
        to: Vec3,
        end: Location,
        areas: &[Area],
        triggers: &mut Vec<usize>,
    ) -> Option<()> {
        let object = self.object(handle)?;
        let (from, start, jumps) = (object.position(), object.location, object.jumps);
        let changes_room = start.room() != end.room();
        if !self.triggers.is_empty() {
            let mut faces = self.fixed.space.tripped(from, to, areas);
            if changes_room {
                faces.extend(self.fixed.space.portals_crossed(from, start, to));
                triggers.extend(self.triggers_between(start.room(), end.room()));
            }
            triggers
                .extend(faces.into_iter().flat_map(|(room, face)| self.triggers_on(room, face)));
        }
        if changes_room {
            self.raise(Receiver::Object(handle), Event::ChangeRoom(end));
        }
        let object = self.object_mut(handle).filter(|object| object.jumps == jumps)?;
        (object.pose.position, object.location) = (to, end);
        if changes_room && handle == self.player.ship {
            self.enter_room(end);
        }
        Some(())
    }
}

impl Object {
    fn roll_level(&mut self) {
        const FASTEST_SPIN: f32 = 1500.0;
        let axes = self.orientation();
        let is_level = axes.x_axis.y == 0.0 && axes.y_axis.y > 0.0;
        if !self.obeys(PhysicsFlags::SELF_LEVELS) || is_level || self.spin.z.abs() >= FASTEST_SPIN {
            return;
        }
        let Vec3 { x: pitch, z: bank, .. } = angles_of(axes);
        let urge = (30_000.0 * (1.0 - (bank.abs() / QUARTER_TURN - 1.0).abs())).max(5000.0);
        let most = (1.0 - pitch.abs() / QUARTER_TURN).max(0.0) * urge * STEP_SECONDS;
        let roll = -bank.abs().min(most).copysign(bank);
        if roll.abs() >= 1.0 {
            self.pose.orientation = tidy(axes * rotation(Vec3::Z * roll));
        }
    }
}

impl Slide {
    fn new(object: &Object, force: Vec3) -> Self {
        Self {
            handle: object.handle,
            jumps: object.jumps,
            seconds: STEP_SECONDS,
            force,
            company: Company::default(),
            planes: SmallVec::new(),
            shared: Vec3::ZERO,
            triggers: Vec::new(),
            overlap: 0.0,
            shrink: 0.0,
            follows_creases: true,
        }
    }

    fn respond(
        &mut self,
        object: &mut Object,
        contact: &Contact,
        response: Response,
        used: f32,
    ) -> Option<()> {
        let (normal, velocity) = (contact.normal, object.velocity);
        self.follows_creases |= matches!(contact.surface, Surface::Object(_));
        // The game also takes away motion that leads off the surface.
        let cap = if self.follows_creases { 0.0 } else { f32::INFINITY };
        let inward = velocity.dot(normal).min(cap);
        match response {
            Response::Stop => return None,
            Response::PassThrough => {
                self.company.passed.extend(match contact.surface {
                    Surface::Object(other) => Some(other),
                    _ => None,
                });
                return Some(());
            }
            Response::Bounce(strength) => {
                object.velocity -= normal * inward * strength;
                if !self.follows_creases {
                    return Some(());
                }
            }
            Response::Push(kept) => {
                self.shared += normal * kept;
                object.velocity -= normal * inward * OVERCLIP;
            }
            Response::Slide => {
                object.velocity -= normal * inward * OVERCLIP;
                if used == 0.0 && contact.surface != Surface::Boundary {
                    object.velocity += normal;
                }
                if object.object_type() == ObjectType::PLAYER {
                    let speed = f32::midpoint(object.velocity.length(), velocity.length());
                    object.velocity = object.velocity.normalize_or_zero() * speed;
                }
            }
        }
        if contact.surface != Surface::Boundary && !object.is_body() {
            let radius = radii(object)[usize::from(matches!(contact.surface, Surface::Object(_)))];
            self.overlap = self.overlap.max(radius - object.position().distance(contact.point));
        }
        self.force -= normal * self.force.dot(normal).min(cap) * OVERCLIP;
        if self.follows_creases {
            object.velocity = self.along_crease(object.velocity, normal);
            self.force = self.along_crease(self.force, normal);
        }
        self.planes.push(normal);
        Some(())
    }

    /// If sliding on the latest surface leads into an earlier one, follows the groove between the
    /// two. Without this the ship would rattle between them and stop.
    fn along_crease(&mut self, motion: Vec3, latest: Vec3) -> Vec3 {
        /// Facets of one curved wall are no groove.
        const FACET_COSINE: f32 = 0.5;
        /// Surfaces that face each other to within this sine have no groove either.
        const PARALLEL: f32 = 2e-3;
        const CLEARANCE: f32 = 0.02;
        let mut earlier = self.planes.iter().filter(|plane| plane.dot(latest) < FACET_COSINE);
        let Some(&other) = earlier.rfind(|plane| plane.dot(motion) < 0.0) else { return motion };
        let groove = other.cross(latest);
        if groove.length() < PARALLEL {
            self.shrink = self.overlap + CLEARANCE;
            return motion.reject_from_normalized(latest);
        }
        let outward = (other + latest).normalize();
        let least = motion.length() * (OVERCLIP - 1.0);
        motion.project_onto(groove) + outward * motion.dot(outward).max(least)
    }
}
