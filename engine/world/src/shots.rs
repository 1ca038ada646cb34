//! Shots that fly straight: how they leave a gun, what they hit and how they end.

use std::sync::Arc;

use adit_formats::table::{PhysicsFlags, TextureFlags, WeaponFlags, WeaponPage};
use adit_level::{Handle, ObjectType};
use glam::Vec3;

use crate::angles::looking;
use crate::contact::Response;
use crate::damage::Blast;
use crate::effects::Particle;
use crate::objects::SHOT;
use crate::objects::kind::Kind;
use crate::{
    Contact, Damage, DamageKind, Happening, Movement, Object, Pose, Probe, Surface, Timed, World,
    sounds,
};

/// The share of the shooter's sideways and vertical speed that a shot can inherit.
const INHERITED_SLIDE: f32 = 0.1;
/// The drag on a rocket that has burnt out.
const SPENT_DRAG: f32 = 0.005;
const HIT_SPARKS: usize = 3;
const SHATTER_SPARKS: usize = 12;
const IGNITED: Timed = Timed { amount: 5.0, seconds: 3.0 };

impl World {
    /// Fires a weapon from one of an object's guns, or forward from its centre. A weapon that the
    /// tables lack flies as the default laser. Fails if the gun is missing or inside a wall.
    pub fn fire(&mut self, shooter: Handle, weapon: &str, gun: Option<usize>) -> Option<Handle> {
        let kind = self.kind(SHOT, weapon);
        let (page, object) = (kind.weapon()?, self.object(shooter)?);
        let Pose { position: center, orientation } = object.pose;
        let (position, direction) = match gun {
            Some(gun) => self.gun(shooter, gun)?,
            None => (center, orientation.z_axis),
        };
        if self.cast(&Probe::ray(center, object.location, position)).is_some() {
            return None;
        }
        let mut velocity = direction * page.physics.initial_speed;
        if page.physics.flags.contains(PhysicsFlags::INHERITS_VELOCITY) {
            let own = orientation.transpose() * object.velocity;
            velocity += orientation * (own * INHERITED_SLIDE).with_z(own.z.max(0.0));
        }
        let pose = Pose::new(position, looking(direction, orientation.y_axis));
        let location = self.follow(center, object.location, position);
        let shot = Object::new(kind.clone(), pose, location, self.time());
        let shot = self.add(Object { velocity, parent: Some(shooter), ..shot })?;
        let weapon = kind.name.clone();
        self.report(Happening::ShotFired { shot, shooter, weapon, position, direction });
        self.play_sound_on(&page.flight_sound, shot, 1.0);
        Some(shot)
    }

    /// The page of a shot's weapon, which has its damage and says whether it is matter.
    pub fn weapon_of(&self, shot: Handle) -> Option<&WeaponPage> {
        self.object(shot)?.kind.weapon()
    }

    pub(crate) fn step_shot(&mut self, handle: Handle) -> Option<()> {
        let now = self.time();
        let shot = self.object_mut(handle)?;
        let (kind, age) = (shot.kind.clone(), now - shot.born);
        let page = kind.weapon()?;
        if age >= page.life || shot.expires.is_some_and(|end| now >= end) {
            let is_plain_matter = page.flags.contains(WeaponFlags::MATTER) && page.child_count == 0;
            if is_plain_matter || page.flags.contains(WeaponFlags::EXPLODES_ON_TIMEOUT) {
                self.explode(handle, &kind);
            }
            self.delete(handle);
            return None;
        }
        if shot.obeys(PhysicsFlags::USES_THRUST) && age >= page.thrust_time {
            shot.physics.flags.remove(PhysicsFlags::USES_THRUST);
            shot.physics.flags.insert(PhysicsFlags::GRAVITY);
            shot.physics.drag = SPENT_DRAG;
        }
        let power =
            if shot.obeys(PhysicsFlags::USES_THRUST) { page.physics.full_thrust } else { 0.0 };
        let thrust = shot.orientation().z_axis * power;
        self.drift(handle, thrust)
    }

    pub(crate) fn shot_meets(&mut self, handle: Handle, contact: &Contact) -> Option<Response> {
        let kind = self.object(handle)?.kind.clone();
        let response = match contact.surface {
            Surface::Object(target) => self.shot_hits_object(handle, &kind, target),
            Surface::Boundary => None,
            _ => self.shot_hits_wall(handle, &kind, contact),
        };
        let shot = self.object_mut(handle)?;
        match response {
            None => shot.is_doomed = true,
            Some(Response::Bounce(_)) => {
                let ahead = shot.velocity.reflect(contact.normal);
                shot.pose.orientation = looking(ahead, shot.orientation().y_axis);
            }
            Some(_) => {}
        }
        response
    }

    /// `None` ends the shot.
    fn shot_hits_wall(
        &mut self,
        handle: Handle,
        kind: &Arc<Kind>,
        contact: &Contact,
    ) -> Option<Response> {
        let (page, material) = (kind.weapon()?, self.material_of(contact.surface));
        let is_matter = page.flags.contains(WeaponFlags::MATTER);
        if material.is(TextureFlags::FORCE_FIELD) && !is_matter {
            self.play_sound_from(&self.force_field_sound(), handle);
            return Some(Response::MIRROR);
        }
        if let Surface::Face { room, face } = contact.surface {
            self.hit_triggers(room, face, handle);
            if material.is(TextureFlags::DESTROYABLE) && self.destroy_face(room, face) {
                self.play_sound_from(&self.glass_sound(), handle);
                self.emit_sparks(contact.point, SHATTER_SPARKS);
            }
            if let Some(portal) = self.level().rooms[room].faces[face].portal
                && is_matter
                && material.is(TextureFlags::BREAKABLE)
            {
                self.break_glass(room, portal);
                return Some(Response::PassThrough);
            }
        }
        if material.is(TextureFlags::WATER) {
            self.play_sound_from(sounds::WEAPON_HITS_WATER, handle);
            self.puff(contact.point);
            return None;
        }
        if material.is(TextureFlags::LAVA | TextureFlags::VOLATILE) {
            self.play_sound_from(sounds::WEAPON_HITS_LAVA, handle);
        } else if let Some(response) = glance(self.object_mut(handle)?, contact) {
            self.play_sound_from(&page.bounce_sound, handle);
            return Some(response);
        } else {
            self.play_sound_from(&page.impact_sound, handle);
        }
        self.explode(handle, kind);
        None
    }

    fn shot_hits_object(
        &mut self,
        handle: Handle,
        kind: &Arc<Kind>,
        target: Handle,
    ) -> Option<Response> {
        self.collide(handle, target);
        let (page, is_ship) = (kind.weapon()?, target == self.player.ship);
        if !is_ship {
            self.play_sound_from(&page.impact_sound, handle);
        }
        self.explode(handle, kind);
        let shot = self.object(handle)?;
        let (momentum, position) = (shot.velocity * shot.physics.mass, shot.position());
        let survives = shot.obeys(PhysicsFlags::SURVIVES_HITS);
        let damage = Damage {
            amount: if is_ship { page.player_damage } else { page.object_damage },
            kind: match page.flags {
                flags if flags.contains(WeaponFlags::ELECTRICAL) => DamageKind::Electrical,
                flags if flags.contains(WeaponFlags::IGNITES) => DamageKind::Fire,
                flags if flags.contains(WeaponFlags::MATTER) => DamageKind::Matter,
                _ => DamageKind::Energy,
            },
            attacker: Some(self.owner(handle)),
            shot: Some(handle),
        };
        let before = self.object(target)?.shields;
        self.damage(target, damage);
        let victim = self.object_mut(target)?;
        victim.push(momentum);
        if victim.shields < before {
            if damage.kind == DamageKind::Fire {
                victim.burning = IGNITED;
            }
            if victim.object_type() != ObjectType::PLAYER {
                self.emit_sparks(position, HIT_SPARKS);
            }
            self.play_sound_from(&page.damage_sound, handle);
        }
        survives.then_some(Response::PassThrough)
    }

    fn explode(&mut self, handle: Handle, kind: &Kind) -> Option<()> {
        let (page, shot) = (kind.weapon()?, self.object(handle)?);
        let (center, location) = (shot.position(), shot.location);
        let attacker = self.owner(handle);
        let ignores_own = |o: &&Object| o.obeys(PhysicsFlags::IGNORES_OWN_BLASTS);
        let spared = self.object(attacker).filter(ignores_own).map(Object::handle);
        let harm = Damage::new(page.blast_object_damage, DamageKind::Blast);
        self.blasts.push(Blast {
            center,
            location,
            radius: page.blast_radius,
            seconds: page.blast_time,
            born: self.time(),
            to_ship: page.blast_player_damage,
            to_others: Damage { attacker: Some(attacker), shot: Some(handle), ..harm },
            impulse: page.blast_impulse,
            reached: spared.into_iter().collect(),
        });
        self.add_particle(Particle::explosion(page, center));
        Some(())
    }

    /// Plays a sound where an object is, which goes on when the object has gone.
    fn play_sound_from(&mut self, name: &str, handle: Handle) {
        if let Some(object) = self.object(handle) {
            self.play_sound_at(name, object.position(), object.location, 1.0);
        }
    }
}

/// How a shot goes on from a wall, unless it is to explode there.
fn glance(shot: &mut Object, contact: &Contact) -> Option<Response> {
    let physics = shot.physics;
    let squareness = -shot.velocity.normalize_or_zero().dot(contact.normal);
    if shot.obeys(PhysicsFlags::STICKS) {
        (shot.movement, shot.velocity) = (Movement::None, Vec3::ZERO);
        return Some(Response::Stop);
    }
    let may_bounce = shot.bounces < physics.bounce_limit;
    if !may_bounce && (physics.glancing_cosine <= 0.0 || squareness > physics.glancing_cosine) {
        return None;
    }
    shot.bounces = shot.bounces.saturating_add(1);
    let restitution = if shot.obeys(PhysicsFlags::BOUNCES) { physics.restitution } else { 1.0 };
    Some(Response::Bounce(1.001 + restitution.clamp(0.0, 1.0)))
}
