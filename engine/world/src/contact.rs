//! What comes of touching a wall, the ground or another object.

use adit_formats::table::{PhysicsFlags, TextureFlags};
use adit_level::{Handle, ObjectType, terrain};

use crate::objects::class::Class;
use crate::rooms::Material;
use crate::{Contact, Damage, DamageKind, Event, Object, Receiver, Surface, World, sounds};

const FORCE_FIELD_DAMAGE: f32 = 5.0;
/// How many times as fast as a mirror would, a force field throws the ship back.
const FORCE_FIELD_BOUNCE: f32 = 2.0;
const VOLATILE_DAMAGE: f32 = 7.0;
/// The speeds into a wall at which the thud begins, the damage begins and the thud is loudest.
const THUD_SPEED: f32 = 40.0;
const DENT_SPEED: f32 = 65.0;
const LOUDEST_SPEED: f32 = 120.0;
const THUD_INTERVAL: f32 = 0.1;
const DENT_DAMAGE: f32 = 0.5;
/// Walls never take the last of the shields.
const DENT_LEAST_SHIELDS: f32 = 5.0;

/// How a move goes on after a contact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Response {
    Slide,
    /// Takes away this many times the motion into the surface: 2 is a mirror.
    Bounce(f32),
    /// Slides, and afterwards goes on along the normal at this speed.
    Push(f32),
    PassThrough,
    Stop,
}

impl Response {
    pub(crate) const MIRROR: Self = Self::Bounce(2.0);
}

impl World {
    /// Whether the ship, a powerup or debris can touch an object as it moves.
    pub(crate) fn meets(&self, mover: &Object, other: &Object) -> bool {
        match [mover.class(), other.class()] {
            [Some(Class::Ship), Some(Class::Pickup)] | [Some(Class::Pickup), Some(Class::Ship)] => {
                self.player.is_alive()
            }
            [Some(Class::Ship), _] => !self.bodies_pass(mover, other),
            _ => false,
        }
    }

    pub(crate) fn material_of(&self, surface: Surface) -> Material {
        match surface {
            Surface::Face { room, face } => self.face_material(room, face),
            Surface::Ground(cell) => {
                self.stored_material(self.level().terrain.tile_textures[terrain::tile_of(cell)])
            }
            _ => Material::default(),
        }
    }

    /// Raises the events and does the harm of a contact, and says how the move goes on.
    pub(crate) fn meet(&mut self, handle: Handle, contact: &Contact) -> Response {
        let Some(object) = self.object(handle) else { return Response::Stop };
        let (object_type, physics) = (object.object_type(), object.physics);
        match contact.surface {
            Surface::Object(other) => {
                return self.bump(handle, other, contact).unwrap_or(Response::Slide);
            }
            Surface::Face { room, face } => self.hit_triggers(room, face, handle),
            _ => {}
        }
        let material = self.material_of(contact.surface);
        if object_type == ObjectType::PLAYER {
            self.ship_hits(contact, material)
        } else if material
            .is(TextureFlags::FORCE_FIELD | TextureFlags::VOLATILE | TextureFlags::LAVA)
        {
            self.body_hits_hazard(handle, material);
            Response::MIRROR
        } else if physics.flags.contains(PhysicsFlags::BOUNCES) {
            Response::Bounce(1.001 + physics.restitution.clamp(0.0, 1.0))
        } else {
            Response::Slide
        }
    }

    fn body_hits_hazard(&mut self, handle: Handle, material: Material) -> Option<()> {
        self.object(handle).filter(|object| object.ai.in_control && !object.is_guide_bot())?;
        if material.is(TextureFlags::LAVA) {
            self.ignite_by_lava(handle);
        } else if material.is(TextureFlags::VOLATILE) {
            self.damage(handle, Damage::new(VOLATILE_DAMAGE, DamageKind::Corrosive));
        } else if self.level().sound_overrides.force_field.is_empty() {
            self.damage(handle, Damage::new(FORCE_FIELD_DAMAGE, DamageKind::Energy));
        }
        Some(())
    }

    fn ship_hits(&mut self, contact: &Contact, material: Material) -> Response {
        let ship = self.player.ship;
        if material.is(TextureFlags::FORCE_FIELD) {
            let is_harmless = !self.level().sound_overrides.force_field.is_empty();
            self.play_noise(&self.force_field_sound(), 1.0);
            if !is_harmless {
                self.damage(ship, Damage::new(FORCE_FIELD_DAMAGE, DamageKind::Energy));
            }
            return Response::Bounce(
                (2.0 * material.bounce.unwrap_or(FORCE_FIELD_BOUNCE)).max(1.001),
            );
        }
        if material.is(TextureFlags::VOLATILE | TextureFlags::LAVA) {
            self.noise_of(sounds::VOLATILE_HISS, 1.0);
        }
        if material.is(TextureFlags::VOLATILE) {
            self.damage(ship, Damage::new(VOLATILE_DAMAGE, DamageKind::Corrosive));
            return Response::MIRROR;
        }
        if material.is(TextureFlags::LAVA) {
            self.ignite_by_lava(ship);
            return Response::MIRROR;
        }
        let speed = -self.ship().velocity.dot(contact.normal);
        if speed > THUD_SPEED && contact.surface != Surface::Boundary {
            if self.time() >= self.player.next_thud {
                self.player.next_thud = self.time() + THUD_INTERVAL;
                let volume = ((speed - THUD_SPEED) / (LOUDEST_SPEED - THUD_SPEED)).min(1.0);
                self.play_noise(sounds::HIT_WALL, volume);
            }
            if speed > DENT_SPEED && self.ship().shields >= DENT_LEAST_SHIELDS {
                self.damage(ship, Damage::new(DENT_DAMAGE, DamageKind::Impact));
            }
        }
        Response::Slide
    }

    pub(crate) fn force_field_sound(&self) -> String {
        let replaced = &self.level().sound_overrides.force_field;
        if replaced.is_empty() { sounds::FORCE_FIELD.into() } else { replaced.text().into() }
    }

    /// Tells the scripts of two objects that they have touched.
    pub(crate) fn collide(&mut self, mover: Handle, other: Handle) {
        if mover == self.player.ship {
            self.player.last_touch = Some((other, self.steps + 1));
        }
        if self.player.is_alive() || ![mover, other].contains(&self.player.ship) {
            self.raise(Receiver::Object(mover), Event::Collide(other));
            self.raise(Receiver::Object(other), Event::Collide(mover));
        }
    }

    fn bump(&mut self, handle: Handle, other: Handle, contact: &Contact) -> Option<Response> {
        let classes = [self.object(handle)?.class(), self.object(other)?.class()];
        let involves = |class| classes.contains(&Some(class));
        self.collide(handle, other);
        self.pass_fire(handle, other);
        let is_lava = |material: Material| material.is(TextureFlags::LAVA);
        if handle == self.player.ship && self.liquid_on(other, contact.point).is_some_and(is_lava) {
            self.ignite_by_lava(handle);
        }
        if involves(Class::Pickup) {
            return Some(Response::PassThrough);
        }
        if involves(Class::Ship) {
            let body = if handle == self.player.ship { other } else { handle };
            let speed = (self.object(body)?.velocity - self.ship().velocity).length();
            self.noise_of(sounds::HIT_WALL, (speed - THUD_SPEED) / (LOUDEST_SPEED - THUD_SPEED));
            self.ai_touched_by_ship(body);
            self.ram(body);
        }
        let (mover, struck) = (self.object(handle)?, self.object(other)?);
        if !struck.is_tangible() {
            return Some(Response::PassThrough);
        }
        if !mover.is_loose() && mover.ai.in_control && struck.is_loose() {
            // A lift shoves aside what is in its way, and goes on.
            let closing = (struck.velocity - mover.velocity).dot(contact.normal).max(0.0);
            self.object_mut(other)?.velocity -= contact.normal * closing * 1.1;
            return Some(Response::Push(
                self.object(handle)?.velocity.dot(contact.normal).min(0.0),
            ));
        }
        if !(struck.is_loose() && mover.physics.mass > 0.0) {
            return None;
        }
        let restitution = if involves(Class::Clutter) { 0.5 } else { 0.1 };
        let own = mover.velocity.dot(contact.normal);
        let closing = (struck.velocity.dot(contact.normal) - own).max(0.0);
        let inertia = (mover.physics.mass.recip() + struck.physics.mass.recip()).recip();
        let impulse = (1.0 + restitution) * closing * inertia;
        let kept = own.min(0.0) + impulse / mover.physics.mass;
        let (struck, impulse) = (self.object_mut(other)?, contact.normal * impulse);
        struck.push(-impulse);
        struck.twist(contact.point, -impulse);
        self.object_mut(handle)?.twist(contact.point, impulse);
        Some(Response::Push(kept))
    }
}
