//! What flies from a death: fireballs, blast rings, splinters and debris. None of it does harm.

use adit_formats::model::{Material, Model};
use adit_level::{Handle, Location};
use adit_scene::{Beam, Blend, Look, Name, Picture, Scene, Sprite};
use glam::{Affine3A, Mat3, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::Particle;
use crate::angles::{rotation, tidy};
use crate::objects::kind::Page;
use crate::space::mesh::is_sane;
use crate::{DeathFlags, Object, Pose, Probe, STEP_SECONDS, World, sounds};

/// Of each sort. Beyond this the oldest go.
const MOST_KEPT: usize = 200;
const SPLINTERS: usize = 10;
const SPLINTER_SECONDS: f32 = 1.5;
const RING_SECONDS: f32 = 1.5;
const RING_FLASH: Vec4 = Vec4::new(1.0, 1.0, 1.0, 0.8);
const FASTEST_TUMBLE: f32 = 40_000.0;
const BOUNCES: u8 = 2;
/// The share of its speed that debris keeps in a bounce.
const RESTITUTION: f32 = 0.5;
const STEPS_BETWEEN_PUFFS: u64 = 4;
const ORANGE: Vec3 = Vec3::new(1.0, 0.55, 0.15);
// Kinds of particle.
const SMALL_EXPLOSION: u8 = 1;
const EXPLOSION: u8 = 6;
const SMOKE: u8 = 7;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Wreckage {
    debris: Vec<Debris>,
    splinters: Vec<Splinter>,
    rings: Vec<Ring>,
    /// Fireballs to come: when, where and how large.
    later: Vec<(f32, Vec3, f32)>,
}

/// A submodel that tumbles, falls and bounces.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Debris {
    model: Name,
    part: usize,
    radius: f32,
    pose: Pose,
    previous: Vec3,
    location: Location,
    velocity: Vec3,
    spin: Vec3,
    bounces: u8,
    /// `None` once it lies still.
    ends: Option<f32>,
    flags: DeathFlags,
}

/// A face of a model, which nothing stops.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Splinter {
    texture: Option<Name>,
    origin: Vec3,
    velocity: Vec3,
    /// From its centre to a corner.
    arm: Vec3,
    spin: Vec3,
    born: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Ring {
    center: Vec3,
    normal: Vec3,
    radius: f32,
    born: f32,
    is_in_sight: bool,
}

fn keep<T>(list: &mut Vec<T>, item: T) {
    list.drain(..(list.len() + 1).saturating_sub(MOST_KEPT));
    list.push(item);
}

impl World {
    /// Shows an object blowing up in the ways that `flags` name, with debris at this speed.
    pub(crate) fn show_wreckage(
        &mut self,
        handle: Handle,
        flags: DeathFlags,
        speed: f32,
    ) -> Option<()> {
        let object = self.object(handle)?.clone();
        if flags.contains(DeathFlags::BLAST_RING) {
            self.add_ring(object.pose, object.location, object.radius);
        }
        if flags.contains(DeathFlags::FIREBALL) {
            self.add_fireballs(&object, flags);
        }
        let Some(shape) = &object.kind.shape else {
            let count = if flags.contains(DeathFlags::BREAKS_UP) { 2 * SPLINTERS } else { 0 };
            self.emit_sparks(object.position(), count);
            return None;
        };
        let to_world = Affine3A::from_mat3_translation(object.orientation(), object.position());
        let parts = shape.model.pose(self.frame_of(&object), self.time());
        let parts: Vec<_> = parts.into_iter().map(|part| to_world * part).collect();
        if flags.contains(DeathFlags::FIREBALL) {
            (0..SPLINTERS).for_each(|_| _ = self.add_splinter(&shape.model, &parts));
        }
        if flags.contains(DeathFlags::BREAKS_UP) {
            for part in (1..parts.len()).filter(|&part| shape.model.is_drawn(part)) {
                self.add_debris(&object, part, parts[part], flags, speed);
            }
        }
        Some(())
    }

    fn add_fireball(&mut self, kind: u8, center: Vec3, size: f32) {
        self.add_particle(Particle { glow: ORANGE, ..Particle::new(kind, center, size, 1.0) });
    }

    fn add_fireballs(&mut self, object: &Object, flags: DeathFlags) {
        let scale = match flags {
            _ if flags.contains(DeathFlags::LARGE) => 1.6,
            _ if flags.contains(DeathFlags::MEDIUM) => 1.0,
            _ => 0.5,
        };
        let (center, radius, now) = (object.position(), object.radius.max(1.0), self.time());
        self.add_fireball(EXPLOSION, center, 2.0 * radius * scale);
        let effects = &mut self.effects;
        for _ in 0..effects.random.usize(0..=3) + (radius / 10.0).min(12.0) as usize {
            let (due, at) =
                (now + effects.between(0.3, 0.8), center + effects.scatter() * radius / 2.0);
            keep(&mut effects.wreckage.later, (due, at, radius * scale / 2.0));
        }
    }

    fn add_ring(&mut self, pose: Pose, location: Location, radius: f32) {
        let (camera, center) = (self.camera(1.0), pose.position);
        let is_ahead = (center - camera.position).normalize_or_zero().dot(camera.forward()) > 0.7;
        let is_in_sight =
            is_ahead && self.cast(&Probe::sight(center, location, camera.position)).is_none();
        let radius = radius * if location.room().is_some() { 2.0 } else { 6.0 };
        let (normal, born) = (pose.orientation.y_axis, self.time());
        keep(&mut self.effects.wreckage.rings, Ring { center, normal, radius, born, is_in_sight });
    }

    fn add_splinter(&mut self, model: &Model, parts: &[Affine3A]) -> Option<()> {
        let (body, place) = (model.submodels.first()?, parts.first()?);
        let face = self.effects.random.choice(&body.faces)?;
        let texture = match face.material {
            Material::Texture(index) => model.textures.get(index),
            Material::Colour(_) => None,
        };
        let texture = texture.map(|name| self.data().model_texture(name).page.name.as_str().into());
        let mut corners = face.corners.iter().map(|corner| body.vertices[corner.vertex].position);
        let center = corners.clone().sum::<Vec3>() / face.corners.len() as f32;
        let arm = place.transform_vector3(corners.next()? - center).clamp_length_max(2.0);
        let (born, effects) = (self.time(), &mut self.effects);
        let outward = place.transform_vector3(center).normalize_or_zero() + effects.scatter() / 2.0;
        let velocity = outward * effects.between(15.0, 35.0);
        let (origin, spin) = (place.transform_point3(center), effects.scatter() * FASTEST_TUMBLE);
        keep(
            &mut effects.wreckage.splinters,
            Splinter { texture, origin, velocity, arm, spin, born },
        );
        Some(())
    }

    fn add_debris(
        &mut self,
        object: &Object,
        part: usize,
        place: Affine3A,
        flags: DeathFlags,
        speed: f32,
    ) -> Option<()> {
        let model = match &object.kind.page {
            Page::Generic(page) => &page.model,
            Page::Door(page) => &page.model,
            _ => &self.ship_page().model,
        };
        let model = Name::from(model.as_str());
        let vertices = &object.kind.shape.as_ref()?.model.submodels[part].vertices;
        let radius = vertices.iter().map(|vertex| vertex.position.length()).fold(0.0, f32::max);
        let pose = Pose::new(place.translation.into(), Mat3::from(place.matrix3));
        let location = self.follow(object.position(), object.location, pose.position);
        let (now, effects) = (self.time(), &mut self.effects);
        let debris = Debris {
            model,
            part,
            radius,
            pose,
            previous: pose.position,
            location,
            velocity: (effects.scatter() + Vec3::Y / 2.0).normalize_or(Vec3::Y) * speed,
            spin: effects.scatter() * FASTEST_TUMBLE,
            bounces: 0,
            ends: Some(now + effects.between(2.0, 4.5)),
            flags,
        };
        is_sane(pose.position).then(|| keep(&mut effects.wreckage.debris, debris))
    }

    pub(super) fn step_wreckage(&mut self) {
        let (now, wreckage) = (self.time(), &mut self.effects.wreckage);
        wreckage.rings.retain(|ring| now - ring.born < RING_SECONDS);
        wreckage.splinters.retain(|splinter| now - splinter.born < SPLINTER_SECONDS);
        let mut debris = std::mem::take(&mut wreckage.debris);
        let due: Vec<_> = wreckage.later.extract_if(.., |(due, ..)| *due <= now).collect();
        for (_, center, size) in due {
            self.add_fireball(SMALL_EXPLOSION, center, size);
        }
        debris.retain_mut(|piece| self.step_debris(piece));
        self.effects.wreckage.debris = debris;
    }

    /// Says whether the piece is still there.
    fn step_debris(&mut self, piece: &mut Debris) -> bool {
        let from = piece.pose.position;
        piece.previous = from;
        let Some(ends) = piece.ends else { return true };
        piece.velocity.y += self.level().info.gravity * STEP_SECONDS;
        let step = (piece.velocity * STEP_SECONDS).clamp_length_max(10.0);
        let ray = Probe::ray(from, piece.location, from + step);
        let contact = self.cast(&Probe { radius: (piece.radius / 2.0).min(2.0), ..ray });
        let to = from + step * contact.map_or(1.0, |contact| contact.fraction);
        if !is_sane(to) {
            return false;
        }
        piece.location = self.follow(from, piece.location, to);
        piece.pose =
            Pose::new(to, tidy(piece.pose.orientation * rotation(piece.spin * STEP_SECONDS)));
        if let Some(contact) = contact {
            piece.velocity = piece.velocity.reflect(contact.normal) * RESTITUTION;
            piece.bounces = piece.bounces.saturating_add(1);
        }
        let has = |flag| piece.flags.contains(flag);
        if has(DeathFlags::DEBRIS_SMOKES) && self.steps.is_multiple_of(STEPS_BETWEEN_PUFFS) {
            self.add_particle(Particle::new(SMOKE, from, piece.radius.clamp(0.5, 2.0), 0.6));
        }
        if piece.bounces <= BOUNCES && self.time() < ends {
            return true;
        }
        if has(DeathFlags::DEBRIS_EXPLODES) {
            self.add_fireball(SMALL_EXPLOSION, to, 2.0 * piece.radius.max(1.0));
            self.play_sound_at(sounds::DEBRIS_EXPLODES, to, piece.location, 1.0);
        }
        if has(DeathFlags::DEBRIS_RINGS) {
            self.add_ring(piece.pose, piece.location, piece.radius);
        }
        let lies = has(DeathFlags::DEBRIS_REMAINS) && contact.is_some();
        piece.ends = None;
        lies
    }

    pub(super) fn draw_wreckage(&self, scene: &mut Scene, blend: f32) {
        let Wreckage { debris, splinters, rings, .. } = &self.effects.wreckage;
        for piece in debris {
            let (look, room) = (Look::Model(piece.model.clone()), piece.location.room());
            let position = piece.previous.lerp(piece.pose.position, blend);
            let mut drawn = adit_scene::Object::new(look, position, piece.pose.orientation, room);
            (drawn.part, drawn.page_light) = (Some(piece.part), false);
            scene.objects.push(drawn);
        }
        for splinter in splinters {
            let age = (scene.time - splinter.born).max(0.0);
            let fall = Vec3::Y * self.level().info.gravity * age * age / 2.0;
            let center = splinter.origin + splinter.velocity * age + fall;
            let arm = rotation(splinter.spin * age) * splinter.arm;
            let color =
                Vec3::splat(0.5).extend((2.0 - 2.0 * age / SPLINTER_SECONDS).clamp(0.0, 1.0));
            let mut shard = Beam::new([center - arm, center + arm], arm.length() / 3.0, color);
            shard.picture = splinter.texture.clone().map_or(Picture::Solid, Picture::Texture);
            shard.blend = Blend::Alpha;
            scene.beams.push(shard);
        }
        for ring in rings {
            let age = ((scene.time - ring.born) / RING_SECONDS).clamp(0.0, 1.0);
            let picture = Picture::File("BlastRingOrange.ogf".into());
            let mut sprite = Sprite::new(ring.center, ring.radius * age, picture);
            (sprite.normal, sprite.hole) = (Some(ring.normal), Some(0.6));
            (sprite.color.w, sprite.fallback) = (1.0 - age, ORANGE);
            scene.sprites.push(sprite);
            if ring.is_in_sight && self.time() - ring.born < 1.5 * STEP_SECONDS {
                scene.tint = RING_FLASH;
            }
        }
    }
}
