//! One step of a shot's life.

use adit_formats::table::{Physics, PhysicsFlags, WeaponFlags, WeaponPage};
use adit_level::sweep::Sweep;
use adit_level::{Handle, Location, ObjectType, PortalFlags};
use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};

use super::{Perch, within};
use crate::angles::{coarse_rotation, looking, tidy};
use crate::collision::Trace;
use crate::motion::{bounded, integrate};
use crate::objects::SHOT;
use crate::space::mesh::{Reach, is_sane};
use crate::space::{Area, Space, cell_under};
use crate::{Contact, Movement, Object, Pose, Probe, ProbeFlags, STEP_SECONDS, Surface, World};

/// Both drags of a rocket that has burnt out.
const SPENT_DRAG: f32 = 0.005;
/// By the end of its life a ring has grown by this many radii.
const RING_GROWTH: f32 = 8.0;
const MOST_PASSES: usize = 5;
/// Keeps a shot that is a point on the near side of the wall that it hits.
const LEAST_RADIUS: f32 = 0.01;
/// A pass shorter than this many seconds says nothing about the velocity.
const NO_TIME: f32 = 1e-4;
/// A shot passes through who fired it for this many seconds.
const ARMING_SECONDS: f32 = 3.0;
/// How many steps ahead a straight shot looks for walls.
const LOOK_AHEAD: u8 = 60;

/// A stretch in which a straight shot is known to meet no face of any kind, solid or not, so that
/// it needs testing against objects only. Most steps of most shots are in one.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Clearance {
    steps: u8,
    velocity: Vec3,
    jumps: u32,
}

fn wall_radius(shot: &Object) -> f32 {
    let is_point = shot.obeys(PhysicsFlags::POINT_AGAINST_WALLS);
    if is_point { LEAST_RADIUS } else { girth(shot).max(LEAST_RADIUS) }
}

fn girth(shot: &Object) -> f32 {
    within(shot.radius, 0.0, crate::objects::kind::LARGEST_RADIUS)
}

impl World {
    pub(crate) fn step_shot(&mut self, handle: Handle) -> Option<()> {
        let shot = self.object_mut(handle)?;
        let kind = shot.kind.clone();
        let page = kind.weapon()?;
        shot.shot.life -= STEP_SECONDS;
        if page.flags.contains(WeaponFlags::RING) {
            let age = within(1.0 - shot.shot.life / page.life, 0.0, 1.0);
            shot.radius = kind.radius * (1.0 + RING_GROWTH * age);
        }
        let has_time = shot.shot.life >= 0.0;
        let torque = match shot.obeys(PhysicsFlags::USES_THRUST) {
            true => self.burn_rocket(handle, page)?,
            false => Vec3::ZERO,
        };
        if !has_time {
            return self.expire(handle, page);
        }
        let shot = self.object_mut(handle)?;
        match shot.shot.perch {
            Some(perch) => self.ride(handle, perch),
            None if shot.movement == Movement::None || shot.attachment.is_some() => None,
            None => {
                spin(shot, torque);
                self.coast(handle).or_else(|| self.move_shot(handle, page))
            }
        };
        self.show_trail(handle, page)
    }

    /// Uses a step's fuel, and gives the torque that steers the shot.
    fn burn_rocket(&mut self, handle: Handle, page: &WeaponPage) -> Option<Vec3> {
        use PhysicsFlags as F;
        let shot = self.object_mut(handle)?;
        shot.shot.thrust_seconds -= STEP_SECONDS;
        if shot.shot.thrust_seconds <= 0.0 {
            let physics = &mut shot.physics;
            physics.flags = physics.flags.difference(F::USES_THRUST | F::HOMING) | F::GRAVITY;
            (physics.drag, physics.rotational_drag) = (SPENT_DRAG, SPENT_DRAG);
            return Some(Vec3::ZERO);
        }
        if shot.obeys(F::GUIDED) {
            shot.shot.thrust = shot.orientation().z_axis * shot.physics.full_thrust;
            return Some(shot.shot.steering * shot.physics.full_rotational_thrust);
        }
        Some(if shot.obeys(F::HOMING) { self.home(handle, page)? } else { Vec3::ZERO })
    }

    /// Keeps a shot on what it is stuck to, or lets it go if that has gone.
    fn ride(&mut self, handle: Handle, perch: Perch) -> Option<()> {
        let is_drawn = |flags: PortalFlags| flags.contains(PortalFlags::RENDERED);
        let frame = match perch {
            Perch::Wall => return None,
            Perch::Portal(room, at) if self.portal_flags(room, at).is_some_and(is_drawn) => {
                return None;
            }
            Perch::Portal(..) => None,
            Perch::Object(host, part, local) => {
                let host = self.object(host).filter(|host| host.is_present());
                let pose = host.map(|host| self.part_pose(host, part).carrying(local));
                host.zip(pose.filter(|pose| is_sane(pose.position)))
            }
        };
        let Some((host, pose)) = frame else {
            self.delete(handle);
            return None;
        };
        let location = self.follow(host.position(), host.location, pose.position);
        let shot = self.object_mut(handle)?;
        (shot.pose, shot.location) = (Pose::new(pose.position, tidy(pose.orientation)), location);
        Some(())
    }

    /// Where one of an object's submodels is. Without it, where the object is.
    pub(super) fn part_pose(&self, object: &Object, part: usize) -> Pose {
        let local = self.parts(object).get(part).map_or(Pose::IDENTITY, |part| {
            Pose::new(part.translation.into(), Mat3::from(part.matrix3))
        });
        object.pose.carrying(local)
    }

    /// Moves a shot through a step of its clearance, unless it has none or would hit an object.
    fn coast(&mut self, handle: Handle) -> Option<()> {
        let shot = self.object(handle)?;
        let is_valid = |known: &Clearance| {
            known.steps > 0 && known.velocity == shot.velocity && known.jumps == shot.jumps
        };
        let known = shot.shot.clearance.filter(is_valid)?;
        let (start, area) = (shot.position(), shot.location.room());
        let end = start + shot.velocity * STEP_SECONDS;
        let sweep = Sweep { start, end, radius: girth(shot) };
        if !is_sane(end)
            || self.first_victim(shot, &sweep, &[area]).is_some()
            || !self.triggers.is_empty()
                && !self.fixed.space.tripped(start, end, &[area]).is_empty()
        {
            return None;
        }
        let shot = self.object_mut(handle)?;
        shot.shot.clearance = Some(Clearance { steps: known.steps - 1, ..known });
        shot.pose.position = end;
        if area.is_none() {
            shot.location = Location::Terrain(cell_under(end));
        }
        Some(())
    }

    fn look_ahead(&self, shot: &Object) -> Option<Clearance> {
        let (space, area, start) = (&self.fixed.space, shot.location.room(), shot.position());
        let end = start + shot.velocity * STEP_SECONDS * f32::from(LOOK_AHEAD);
        // The margin covers the rounding of many small steps.
        let sweep = Sweep { start, end, radius: wall_radius(shot) + 0.05 };
        let mut first = space.first_face(&sweep, &[area], None, |_, _, _| true);
        if area.is_none() {
            let others = [Space::first_ground(self.level(), &sweep), Space::map_edge(&sweep)];
            others.into_iter().flatten().for_each(|other| other.keep_if_sooner(&mut first));
        } else if first.is_none() && !space.is_in_bounds(self.level(), end, shot.location) {
            return None;
        }
        let steps = first.map_or(1.0, |contact| contact.fraction) * f32::from(LOOK_AHEAD);
        Some(Clearance { steps: steps as u8, velocity: shot.velocity, jumps: shot.jumps })
    }

    /// Moves a shot through one step, answering each thing that it meets.
    fn move_shot(&mut self, handle: Handle, page: &WeaponPage) -> Option<()> {
        use PhysicsFlags as F;
        let (mut seconds, mut triggers) = (STEP_SECONDS, Vec::new());
        for _ in 0..MOST_PASSES {
            let shot = self.object(handle).filter(|shot| shot.is_present())?;
            let (from, before, jumps) = (shot.position(), bounded(shot.velocity), shot.jumps);
            let is_straight = shot.obeys(F::CONSTANT_VELOCITY);
            let thrust = if shot.obeys(F::USES_THRUST) { shot.shot.thrust } else { Vec3::ZERO };
            let Physics { mass, drag, .. } = shot.physics;
            let (step, after) = match is_straight {
                true => (before * seconds, before),
                false => integrate(mass, drag, before, thrust + self.force_on(shot), seconds),
            };
            let step = bounded(step / seconds) * seconds;
            let Trace { contact, areas } = self.trace_shot(shot, from + step);
            let share = contact.map_or(1.0, |contact| contact.fraction);
            if !self.advance(handle, from + step * share, &areas, &mut triggers) {
                self.delete(handle);
                break;
            }
            let Some(shot) = self.object_mut(handle).filter(|shot| shot.jumps == jumps) else {
                break;
            };
            shot.shot.clearance = None;
            let Some(contact) = contact else {
                shot.velocity = bounded(after);
                if shot.obeys(F::GRAVITY | F::WIND) {
                    face_velocity(shot);
                }
                let is_plain =
                    !shot.obeys(F::NO_COLLISIONS) && !page.flags.contains(WeaponFlags::RING);
                if is_straight && is_plain && areas.len() == 1 {
                    let clearance = self.look_ahead(self.object(handle)?);
                    self.object_mut(handle)?.shot.clearance = clearance;
                }
                break;
            };
            let is_blurred = !is_straight && seconds * share > NO_TIME;
            shot.velocity = if is_blurred { step / seconds } else { before };
            seconds -= seconds * share;
            if self.hit(handle, page, &contact).is_none() || seconds <= 0.0 {
                break;
            }
        }
        self.fire_crossed(triggers, handle);
        Some(())
    }

    /// What a shot would run into on its way to a point.
    pub(super) fn trace_shot(&self, shot: &Object, to: Vec3) -> Trace {
        let ray = Probe::ray(shot.position(), shot.location, to);
        let flags = match shot.obeys(PhysicsFlags::NO_COLLISIONS) {
            true => ProbeFlags::SKIP_WALLS | ProbeFlags::SKIP_GROUND,
            false => ProbeFlags::THROUGH_HOLES,
        };
        let mut probe = Probe { radius: wall_radius(shot), flags, ..ray };
        let mut trace = self.trace(&probe, 0.0, |_| false);
        // A door whose model is not mounted is met as the portal of its room.
        let is_bare = |&room: &usize| self.shut_door(room).is_some_and(|d| d.kind.shape.is_none());
        if trace.areas.iter().flatten().any(is_bare) {
            probe.flags |= ProbeFlags::OBJECTS;
            let stops = |o: &Object| o.object_type() == ObjectType::DOOR && self.can_hit(shot, o);
            trace = self.trace(&probe, girth(shot), stops);
        }
        let sweep = Sweep { start: ray.from, end: to, radius: girth(shot) };
        if let Some(victim) = self.first_victim(shot, &sweep, &trace.areas) {
            victim.keep_if_sooner(&mut trace.contact);
        }
        trace
    }

    fn first_victim(&self, shot: &Object, sweep: &Sweep, areas: &[Area]) -> Option<Contact> {
        let mut nearest = None;
        for other in self.objects_to_meet(Reach::bounds_of(sweep), !shot.is_faint()) {
            let area = other.location.room();
            // Models reach out of their rooms, as doors always do.
            let is_about = |&from: &Area| from == area || self.fixed.space.adjoins(from, area);
            if other.handle != shot.handle
                && self.can_hit(shot, other)
                && Reach::new(sweep).meets(other.bounds())
                && areas.iter().any(is_about)
                && let Some(hit) = self.hit_model(sweep, other)
            {
                Contact::new(hit, Surface::Object(other.handle)).keep_if_sooner(&mut nearest);
            }
        }
        nearest
    }

    fn can_hit(&self, shot: &Object, other: &Object) -> bool {
        use PhysicsFlags as F;
        let is_solid = match other.object_type() {
            SHOT => {
                (shot.obeys(F::HITS_SIBLINGS) || other.obeys(F::HITS_SIBLINGS))
                    && shot.parent == other.parent
                    && other.is_present()
                    && other.shot.perch.is_none()
                    && (other.velocity - shot.velocity).dot(other.position() - shot.position())
                        < 0.0
            }

            ObjectType::PLAYER => other.is_tangible() && !self.player.is_wrecked(),
            _ => other.is_obstacle(),
        };
        let is_own = |parent| self.object(parent).is_some_and(|it| self.are_joined(it, other));
        let is_armed = || shot.shot.has_rebounded || self.time() - shot.born >= ARMING_SECONDS;
        is_solid
            && !(shot.obeys(F::NO_COLLISIONS)
                || shot.shot.last_hit == Some(other.handle)
                || shot.obeys(F::IGNORES_ROBOTS) && other.counts_as_robot()
                || shot.obeys(F::IGNORES_OWN_KIND) && shot.kind.name == other.kind.name
                || shot.obeys(F::IGNORES_DOORS) && other.movement == Movement::None
                || !is_armed() && shot.parent.is_some_and(is_own))
    }
}

pub(super) fn face_velocity(shot: &mut Object) {
    if shot.velocity != Vec3::ZERO {
        shot.pose.orientation = looking(shot.velocity, shot.orientation().y_axis);
    }
}

fn spin(shot: &mut Object, torque: Vec3) {
    if shot.spin == Vec3::ZERO && torque == Vec3::ZERO {
        return;
    }
    if !shot.obeys(PhysicsFlags::CONSTANT_SPIN) {
        let Physics { mass, rotational_drag, .. } = shot.physics;
        shot.spin = integrate(mass, rotational_drag, shot.spin, torque, STEP_SECONDS).1;
    }
    shot.spin = if shot.spin.length().is_finite() { shot.spin } else { Vec3::ZERO };
    let turn = coarse_rotation(shot.spin * STEP_SECONDS);
    shot.pose.orientation = tidy(shot.orientation() * turn);
}
