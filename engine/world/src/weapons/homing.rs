//! How a missile finds a target and steers for it.

use adit_bytes::text::same;
use adit_formats::table::{Physics, WeaponFlags, WeaponPage};
use adit_level::{Handle, ObjectType};
use glam::Vec3;

use crate::angles::{UNITS_PER_RADIAN, looking};
use crate::{Object, Probe, ProbeFlags, STEP_SECONDS, World};

/// A missile flies straight for this many seconds.
const BLIND_SECONDS: f32 = 0.1;
/// Within this, it needs no line of sight.
const NEAR: f32 = 15.0;
pub(super) const RANGE: f32 = 500.0;
const LEAD_SECONDS: f32 = 0.1;
const CHAFF: &str = "ChaffChunk";
const CHAFF_CHANCE: f32 = 0.25;
/// By difficulty, the factor on the torque of shots that are not the pilot's.
const TORQUE_FACTORS: [f32; 5] = [0.2, 0.7, 1.0, 1.2, 1.4];

/// The cosine off a shot's axis at which an object lies, and the gap between the two.
pub(super) fn bearing(shot: &Object, other: &Object) -> (f32, f32) {
    let offset = other.position() - shot.position();
    let distance = offset.length();
    (offset.dot(shot.orientation().z_axis) / distance, distance - shot.radius - other.radius)
}

/// The game's clock is a running sum, whose rounding decides the step in which homing begins.
fn is_blind(born: f32, now: f32) -> bool {
    let steps = ((now - born) / STEP_SECONDS).round() as u8;
    steps < 8 && (0..steps).fold(born, |clock, _| clock + STEP_SECONDS) - born <= BLIND_SECONDS
}

impl Object {
    /// Whether it is a decoy, which draws missiles and which ships pass through.
    pub(crate) fn is_chaff(&self) -> bool {
        same(self.kind_name(), CHAFF)
    }
}

impl World {
    /// Steers a homing shot for one step, and gives the torque on it.
    pub(super) fn home(&mut self, handle: Handle, page: &WeaponPage) -> Option<Vec3> {
        if is_blind(self.object(handle)?.born, self.time()) {
            return Some(Vec3::ZERO);
        }
        let target = self.kept_target(handle, page).or_else(|| self.new_target(handle, page));
        let shot = self.object(handle)?;
        let is_pilots = shot.parent == Some(self.player.ship);
        let skill = if is_pilots { 1.0 } else { TORQUE_FACTORS[self.difficulty()] };
        let prey = target.and_then(|target| self.object(target));
        let aim = prey.map(|prey| prey.position() + prey.velocity * LEAD_SECONDS - shot.position());
        if let Some(ship) = prey.filter(|prey| prey.handle == self.player.ship)
            && !page.flags.contains(WeaponFlags::NO_LOCK_WARNING)
            && self.is_lock_warning_due(bearing(shot, ship).1)
            && self.is_in_line(shot, ship)
        {
            self.warn_of_lock(bearing(shot, ship).1);
        }
        let shot = self.object_mut(handle)?;
        let Physics { drag, full_thrust, rotational_drag, .. } = shot.physics;
        let strength = shot.physics.full_rotational_thrust * skill;
        shot.shot.target = target;
        let torque = match aim {
            None => Vec3::ZERO,
            Some(aim) if rotational_drag > 0.0 => {
                let local = shot.orientation().transpose() * aim;
                let side = |is_positive: bool| if is_positive { strength } else { -strength };
                Vec3::new(-side(local.y > 0.0), side(local.x > 0.0), 0.0)
            }
            Some(aim) => {
                let forward = swung(shot.orientation().z_axis, aim, strength * STEP_SECONDS);
                shot.pose.orientation = looking(forward, shot.orientation().y_axis);
                let speed = if drag > 0.0 { full_thrust / drag } else { shot.velocity.length() };
                shot.velocity = shot.orientation().z_axis * speed;
                Vec3::ZERO
            }
        };
        shot.shot.thrust = shot.orientation().z_axis * full_thrust;
        Some(torque)
    }

    fn kept_target(&self, handle: Handle, page: &WeaponPage) -> Option<Handle> {
        let shot = self.object(handle)?;
        let prey = self.object(shot.shot.target?).filter(|prey| self.is_prey(prey))?;
        let (cosine, gap) = bearing(shot, prey);
        let is_near = gap <= NEAR || gap <= RANGE && self.may_see(shot.location, prey.location);
        (cosine > page.homing_field_of_view && is_near).then_some(prey.handle)
    }

    fn new_target(&mut self, handle: Handle, page: &WeaponPage) -> Option<Handle> {
        let shot = self.object(handle)?;
        let in_cone = |prey: &Object| {
            let (cosine, gap) = self.is_prey(prey).then(|| bearing(shot, prey))?;
            let is_seen = cosine > page.homing_field_of_view && self.is_quarry(shot, prey);
            is_seen.then(|| (prey.handle, cosine, gap, prey.is_chaff()))
        };
        let seen = self.objects_near(shot.position(), RANGE + shot.radius).filter_map(in_cone);
        let mut far = Vec::new();
        for (prey, cosine, gap, is_chaff) in seen.collect::<Vec<_>>() {
            if if is_chaff { self.random() < CHAFF_CHANCE } else { gap <= NEAR } {
                return Some(prey);
            }
            far.extend((!is_chaff).then_some((-cosine, prey)));
        }
        self.first_in_line(handle, far)
    }

    /// Of some ranked objects, the lowest that a shot has a clear line to.
    pub(super) fn first_in_line(
        &self,
        shot: Handle,
        mut ranked: Vec<(f32, Handle)>,
    ) -> Option<Handle> {
        let shot = self.object(shot)?;
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut objects = ranked.into_iter().filter_map(|(_, handle)| self.object(handle));
        objects.find(|prey| self.is_in_line(shot, prey)).map(Object::handle)
    }

    /// Whether an object is of a sort that weapons seek.
    pub(super) fn is_prey(&self, object: &Object) -> bool {
        let is_sought = match object.object_type() {
            ObjectType::PLAYER => self.player.is_alive(),
            ObjectType::BUILDING => object.has_ai(),
            of => of == ObjectType::ROBOT,
        };
        is_sought && object.is_present() && !object.is_wreck
    }

    /// Whether a shot could take prey for its target, given a clear line.
    pub(super) fn is_quarry(&self, shot: &Object, prey: &Object) -> bool {
        prey.cloak_seconds <= 0.0
            && self.may_see(shot.location, prey.location)
            && self.is_enemy(self.owner(shot.handle), self.owner(prey.handle))
    }

    fn is_in_line(&self, shot: &Object, prey: &Object) -> bool {
        let mut sight = Probe::sight(shot.position(), shot.location, prey.position());
        sight.flags |= ProbeFlags::THROUGH_HOLES;
        self.cast(&sight).is_none()
    }
}

/// A unit vector turned towards a direction by at most some angle units, unless it is within a
/// degree of it.
fn swung(forward: Vec3, towards: Vec3, most: f32) -> Vec3 {
    let across = towards.reject_from_normalized(forward);
    let angle = libm::atan2f(across.length(), towards.dot(forward));
    let turn = if angle < 1_f32.to_radians() { 0.0 } else { angle.min(most / UNITS_PER_RADIAN) };
    let (sine, cosine) = libm::sincosf(turn);
    forward * cosine + across.normalize_or_zero() * sine
}
