//! How a shot comes to be.

use std::sync::Arc;

use adit_bytes::text::same;
use adit_formats::table::{PhysicsFlags, WeaponFlags};
use adit_level::{Handle, Location};
use glam::Vec3;

use super::Shot;
use crate::angles::looking;
use crate::objects::kind::Kind;
use crate::objects::{MOST_OBJECTS, SHOT};
use crate::{Happening, Object, Pose, Probe, World};

/// The share of the shooter's sideways and vertical speed that a shot can inherit.
const INHERITED_SLIDE: f32 = 0.1;
/// By difficulty, the factor on the speed of robots' shots.
const SPEED_FACTORS: [f32; 5] = [0.5, 0.75, 1.0, 1.2, 1.4];
/// Shots leave this many slots for the objects that a level needs.
const RESERVED_SLOTS: usize = 100;

impl World {
    /// Fires a weapon from one of an object's guns, or forward from its centre if `gun` is `None`
    /// or the model lacks it. A weapon that the tables lack has a stand-in. Fails if the gun is
    /// inside a wall.
    pub fn fire(&mut self, shooter: Handle, weapon: &str, gun: Option<usize>) -> Option<Handle> {
        let (muzzle, direction) = self.gun_or_center(shooter, gun)?;
        self.launch(shooter, weapon, muzzle, direction)
    }

    /// Makes a shot that no gun fires, with any velocity. Fails in a place that does not exist.
    pub fn create_shot(
        &mut self,
        weapon: &str,
        pose: Pose,
        location: Location,
        parent: Option<Handle>,
        velocity: Vec3,
    ) -> Option<Handle> {
        let (kind, (pose, location)) =
            (self.kind(SHOT, weapon), self.checked_place(pose, location)?);
        let shot = self.new_shot(&kind, pose, location, 1.0)?;
        let handle = self.add_shot(Object { velocity, parent, ..shot })?;
        self.release(handle, parent.unwrap_or(handle))
    }

    pub(super) fn gun_or_center(
        &self,
        shooter: Handle,
        gun: Option<usize>,
    ) -> Option<(Vec3, Vec3)> {
        let Pose { position, orientation } = self.object(shooter)?.pose;
        gun.and_then(|gun| self.gun(shooter, gun)).or(Some((position, orientation.z_axis)))
    }

    /// Fires from a point near the shooter, which may itself be a shot.
    pub(crate) fn launch(
        &mut self,
        shooter: Handle,
        weapon: &str,
        muzzle: Vec3,
        direction: Vec3,
    ) -> Option<Handle> {
        let kind = self.kind(SHOT, weapon);
        let (page, object) = (kind.weapon()?, self.object(shooter)?);
        let Pose { position: center, orientation } = object.pose;
        if muzzle != center && self.cast(&Probe::ray(center, object.location, muzzle)).is_some() {
            return None;
        }
        let is_child = object.object_type() == SHOT;
        let parent = if is_child { object.parent } else { Some(self.attachment_root(shooter)) };
        let is_pilots = parent == Some(self.player.ship);
        let haste = match parent {
            _ if is_pilots => self.player.weapon_speed_factor,
            Some(parent) if self.is_rebel(parent) => 1.0,
            _ => SPEED_FACTORS[self.difficulty()],
        };
        let pose = Pose::new(muzzle, looking(direction, orientation.y_axis));
        let location = self.follow(center, object.location, muzzle);
        let (pose, location) = crate::space::mesh::is_sane(muzzle).then_some((pose, location))?;
        let mut shot = Object { parent, ..self.new_shot(&kind, pose, location, haste)? };
        shot.velocity = pose.orientation.z_axis * page.physics.initial_speed * haste;
        if shot.obeys(PhysicsFlags::INHERITS_VELOCITY) {
            let own = orientation.transpose() * object.velocity;
            shot.velocity += orientation * (own * INHERITED_SLIDE).with_z(own.z.max(0.0));
        }
        shot.shot.generation = if is_child { object.shot.generation.saturating_add(1) } else { 0 };
        shot.shot.power = if is_pilots { self.player.damage_factor } else { 1.0 };
        let carried = object.velocity;
        let handle = self.add_shot(shot)?;
        if page.flags.contains(WeaponFlags::MUZZLE_FLASH) {
            self.show_muzzle_flash(muzzle, carried);
        }
        self.release(handle, shooter)
    }

    fn new_shot(
        &self,
        kind: &Arc<Kind>,
        pose: Pose,
        location: Location,
        haste: f32,
    ) -> Option<Object> {
        let page = kind.weapon()?;
        let shot = Shot {
            life: page.life,
            thrust_seconds: page.thrust_time,
            thrust: pose.orientation.z_axis * page.physics.full_thrust * haste,
            power: 1.0,
            ..Shot::default()
        };
        Some(Object { shot, ..Object::new(kind.clone(), pose, location, self.time()) })
    }

    fn add_shot(&mut self, shot: Object) -> Option<Handle> {
        let slots = MOST_OBJECTS - RESERVED_SLOTS;
        let is_crowded = self.objects.slots() >= slots && self.objects().nth(slots - 1).is_some();
        if is_crowded {
            self.warn_once("there are too many shots, so some are not fired");
            return None;
        }
        self.add(shot)
    }

    /// Makes a new shot known, and lets a beam strike.
    fn release(&mut self, shot: Handle, shooter: Handle) -> Option<Handle> {
        let object = self.object(shot)?;
        let (kind, position) = (object.kind.clone(), object.position());
        let (page, direction) = (kind.weapon()?, object.orientation().z_axis);
        let weapon = kind.name.clone();
        self.report(Happening::ShotFired { shot, shooter, weapon, position, direction });
        self.play_sound_on(&page.flight_sound, shot, 1.0);
        self.ai_notices_shot(shot);
        if page.flags.contains(WeaponFlags::ELECTRICAL) {
            self.fire_beam(shot, page);
        } else if same(&page.name, super::stand_ins::MASS_DRIVER) {
            self.show_tracer(shot);
        }
        Some(shot)
    }
}
