//! What weapons leave to be seen: trails, sprays, beams, explosions and scorch marks.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use adit_formats::table::{PhysicsFlags, TextureFlags, WeaponFlags, WeaponPage, named};
use adit_level::Handle;
use adit_scene::{Beam, Blend, Line, Name, Picture, Scene, Sprite};
use glam::{Vec3, vec3};
use serde::{Deserialize, Serialize};

use super::Particle;
use super::particles::{HOT_SPARK, MOST_PARTICLES, SMOKE, Shape};
use crate::rooms::Material;
use crate::space::mesh::Piece;
use crate::weapons::within;
use crate::{Contact, Probe, ProbeFlags, SHOT, STEP_SECONDS, Surface, World};

const MOST_SCORCHES: usize = 500;
/// Scorch marks shrink away between these distances.
const SCORCH_RANGE: [f32; 2] = [170.0, 200.0];
const MOST_STREAKS: usize = 4000;
const RIBBON_SECONDS: f32 = 1.0;
const TRACER_SECONDS: f32 = 1.5;
const TRACER_REACH: f32 = 5000.0;
const TRACER_COLOR: Vec3 = vec3(100.0 / 255.0, 100.0 / 255.0, 170.0 / 255.0);
const MOST_TRACER_RINGS: usize = 100;
const BEAM_BLUE: Vec3 = vec3(0.3, 0.5, 1.0);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Gunfire {
    scorches: VecDeque<Scorch>,
    streaks: Vec<Streak>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Scorch {
    texture: Name,
    point: Vec3,
    normal: Vec3,
    size: f32,
    rotation: f32,
}

/// Something long and thin.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Streak {
    style: Style,
    ends: [Vec3; 2],
    color: Vec3,
    born: f32,
    life: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Style {
    Ribbon(Option<Name>),
    Beam(Option<Name>),
    Tracer,
    /// A line that is thrown at this velocity, and falls.
    Spark(Vec3),
}

impl Gunfire {
    pub(super) fn age(&mut self, now: f32) {
        self.streaks.retain(|streak| now - streak.born < streak.life);
    }
}

fn texture(name: &str) -> Option<Name> {
    named(name).map(Name::from)
}

impl World {
    fn add_streak(&mut self, style: Style, ends: [Vec3; 2], color: Vec3, life: f32) {
        let (born, streaks) = (self.time(), &mut self.effects.gunfire.streaks);
        if streaks.len() < MOST_STREAKS {
            streaks.push(Streak { style, ends, color, born, life });
        }
    }

    /// The smoke and particles that a shot gives off in one step.
    pub(crate) fn show_trail(&mut self, handle: Handle, page: &WeaponPage) -> Option<()> {
        let smokes = page.flags.contains(WeaponFlags::SMOKE);
        // Trails leave half of the particles for explosions.
        let is_wanted = smokes || page.particles_per_second > 0;
        (is_wanted && self.effects.particles.len() < MOST_PARTICLES / 2).then_some(())?;
        let shot = self.object(handle)?;
        let (center, behind) = (shot.position(), shot.orientation().z_axis * -shot.radius);
        let (tail, last) = (center + behind, shot.previous.0.position + behind);
        if smokes && page.flags.contains(WeaponFlags::RIBBON_SMOKE) {
            let style = Style::Ribbon(texture(&page.smoke_image));
            self.add_streak(style, [last, tail], page.light.colour, RIBBON_SECONDS);
        } else if smokes {
            let shrinks = page.flags.contains(WeaponFlags::SMOKE_SHRINKS);
            let shape = if shrinks { Shape::Shrinking } else { Shape::Plain };
            let puff = Particle {
                texture: texture(&page.smoke_image),
                shape,
                ..Particle::new(SMOKE, tail, 0.7, 0.4)
            };
            self.add_particle(Particle { origin: tail.midpoint(last), ..puff.clone() });
            self.add_particle(puff);
        }
        let due = |steps: u64| steps * u64::from(page.particles_per_second) / 60;
        if due(self.steps + 1) > due(self.steps) {
            let (gravity, effects) = (self.level().info.gravity, &mut self.effects);
            let [size, life] =
                [page.particle_size, page.particle_life].map(|x| x * effects.between(0.5, 1.5));
            let velocity =
                (effects.scatter() + Vec3::Y).normalize_or_zero() * effects.between(10.0, 19.0);
            let (texture, spark) =
                (texture(&page.particle), Particle::new(HOT_SPARK, center, size, life));
            self.add_particle(Particle { texture, velocity, gravity, ..spark });
        }
        Some(())
    }

    pub(crate) fn show_muzzle_flash(&mut self, muzzle: Vec3, velocity: Vec3) {
        let flash = Particle::picture("muzzleflash.ogf", 0.5, muzzle, 1.0, 0.08);
        self.add_particle(Particle { velocity, ..flash });
        self.add_particle(Particle { velocity, ..Particle::new(SMOKE, muzzle, 0.5, 0.3) });
    }

    /// One step's worth of harmless spray, which ends at the first wall.
    pub(crate) fn show_spray(
        &mut self,
        shooter: Handle,
        weapon: &str,
        muzzle: Vec3,
        direction: Vec3,
    ) -> Option<()> {
        let kind = self.kind(SHOT, weapon);
        let (page, object) = (kind.weapon()?, self.object(shooter)?);
        let physics = page.physics;
        let inherits = physics.flags.contains(PhysicsFlags::INHERITS_VELOCITY);
        let velocity = direction * physics.initial_speed + object.velocity * f32::from(inherits);
        let falls = physics.flags.contains(PhysicsFlags::GRAVITY);
        let is_steady = physics.flags.contains(PhysicsFlags::CONSTANT_VELOCITY);
        let flame = Particle {
            velocity,
            mass: physics.mass,
            drag: if is_steady { 0.0 } else { physics.drag },
            gravity: if falls && !is_steady { self.level().info.gravity } else { 0.0 },
            ..Particle::picture(&page.look, page.opacity, muzzle, kind.radius, page.life)
        };
        let location = self.follow(object.position(), object.location, muzzle);
        let wall = self.cast(&Probe::sight(muzzle, location, flame.position(page.life)));
        let life = page.life * wall.map_or(1.0, |wall| wall.fraction);
        let count = within(velocity.length() * STEP_SECONDS / kind.radius, 1.0, 9.0) as usize;
        for place in 0..count {
            let origin = muzzle + velocity * STEP_SECONDS * place as f32 / count as f32;
            self.add_particle(Particle { origin, life, ..flame.clone() });
        }
        Some(())
    }

    pub(crate) fn show_beam(&mut self, page: &WeaponPage, ends: [Vec3; 2]) {
        let is_picture = WeaponFlags::LOOK_IS_IMAGE | WeaponFlags::LOOK_IS_ANIMATION;
        let file = texture(&page.look).filter(|_| page.flags.intersects(is_picture));
        self.add_streak(Style::Beam(file), ends, BEAM_BLUE, STEP_SECONDS / 2.0);
    }

    /// The trail of a shot that is too fast to see.
    pub(crate) fn show_tracer(&mut self, handle: Handle) -> Option<()> {
        let shot = self.object(handle)?;
        let (from, to) =
            (shot.position(), shot.position() + shot.orientation().z_axis * TRACER_REACH);
        let flags = ProbeFlags::OBJECTS | ProbeFlags::SKIP_POWERUPS | ProbeFlags::THROUGH_HOLES;
        let probe = Probe { flags, ignore: shot.parent, ..Probe::ray(from, shot.location, to) };
        let to = self.cast(&probe).map_or(to, |contact| contact.point);
        self.add_streak(Style::Tracer, [from, to], TRACER_COLOR, TRACER_SECONDS);
        Some(())
    }

    pub(crate) fn show_explosion(
        &mut self,
        page: &WeaponPage,
        center: Vec3,
        contact: Option<&Contact>,
    ) {
        let mut explosion = Particle::explosion(page, center);
        if let Some(contact) = contact.filter(|_| page.flags.contains(WeaponFlags::FLAT_BLAST)) {
            (explosion.origin, explosion.normal) = (contact.point, Some(contact.normal));
        }
        self.add_particle(explosion);
    }

    pub(crate) fn show_hit_sparks(&mut self, page: &WeaponPage, point: Vec3) {
        let is_beam = page.flags.contains(WeaponFlags::ELECTRICAL);
        for _ in 0..if is_beam { 1 } else { self.effects.random.u8(6..=16) } {
            let effects = &mut self.effects;
            let (way, life) = (effects.scatter().normalize_or(Vec3::Y), effects.between(1.0, 2.35));
            let style = Style::Spark(way * effects.between(20.0, 29.0));
            self.add_streak(style, [point; 2], page.light.second_colour, life);
        }
    }

    pub(crate) fn show_collapse(&mut self, center: Vec3, radius: f32) {
        let burst = Particle::picture("ExplosionBlkShrk.oaf", 0.9, center, radius, 1.0);
        self.add_particle(Particle { glow: BEAM_BLUE, ..burst });
    }

    pub(crate) fn leave_scorch_mark(
        &mut self,
        page: &WeaponPage,
        contact: &Contact,
        material: Material,
    ) -> Option<()> {
        let Surface::Face { room, face } = contact.surface else { return None };
        let (name, size, room) =
            (named(&page.scorch_image)?, page.scorch_size, &self.level().rooms[room]);
        let is_bare = !material.is(TextureFlags::LIGHT | TextureFlags::PROCEDURAL);
        (is_bare && !room.is_external() && room.faces[face].portal.is_none()).then_some(())?;
        let pieces = Piece::cut(&room.points(&room.faces[face]).collect::<Vec<_>>(), face);
        let normal = pieces.iter().find(|piece| piece.inset(contact.point) >= size)?.normal;
        let rotation = self.effects.between(0.0, TAU);
        let scorches = &mut self.effects.gunfire.scorches;
        scorches.drain(..(scorches.len() + 1).saturating_sub(MOST_SCORCHES));
        scorches.push_back(Scorch {
            texture: name.into(),
            point: contact.point,
            normal,
            size,
            rotation,
        });
        Some(())
    }

    pub(super) fn draw_gunfire(&self, scene: &mut Scene) {
        let [near, far] = SCORCH_RANGE;
        for scorch in &self.effects.gunfire.scorches {
            let share =
                ((far - scorch.point.distance(scene.camera.position)) / (far - near)).min(1.0);
            if share > 0.0 {
                let picture = Picture::Texture(scorch.texture.clone());
                let mut mark = Sprite::new(scorch.point, scorch.size * share, picture);
                (mark.normal, mark.rotation) = (Some(scorch.normal), scorch.rotation);
                (mark.blend, mark.fallback) = (Blend::Multiply, Vec3::splat(0.3));
                scene.sprites.push(mark);
            }
        }
        for streak in &self.effects.gunfire.streaks {
            streak.draw(scene, self.level().info.gravity);
        }
        for field in &self.gravity_fields {
            let left = within(1.0 - (scene.time - field.born) / field.seconds, 0.0, 1.0);
            let mut disc = Sprite::new(field.center, field.radius * left / 2.0, Picture::Blob);
            disc.color = BEAM_BLUE.extend(0.8);
            let mut ring = Sprite::new(field.center, field.radius * left, Picture::Solid);
            (ring.color, ring.hole) = (BEAM_BLUE.extend(0.5), Some(0.8));
            scene.sprites.extend([disc, ring]);
            let ends = self.pulled_by(field).map(|object| [field.center, object.position()]);
            scene.beams.extend(ends.map(|ends| Beam::new(ends, 0.5, BEAM_BLUE.extend(0.7))));
        }
    }
}

impl Streak {
    fn draw(&self, scene: &mut Scene, gravity: f32) {
        let seconds = (scene.time - self.born).max(0.0);
        let age = (seconds / self.life).min(1.0);
        let [from, to] = self.ends;
        let (way, length) = ((to - from).normalize_or(Vec3::Z), from.distance(to));
        match &self.style {
            Style::Ribbon(texture) => {
                let width = |age: f32| 3.2 * (age / 0.2).min((1.0 - age) / 0.8).max(0.0);
                let (older, opacity) = (age + STEP_SECONDS / self.life, 0.7 * (1.0 - age));
                let mut strip = Beam::new(self.ends, width(older), self.color.extend(opacity));
                strip.picture = texture.clone().map_or(Picture::Blob, Picture::Texture);
                strip.taper = Some((width(age), opacity));
                scene.beams.push(strip);
            }
            Style::Beam(file) => {
                const PIECES: u8 = 24;
                let (right, up) = way.any_orthonormal_pair();
                let on_helix = |piece: u8| {
                    let share = f32::from(piece) / f32::from(PIECES);
                    let (sine, cosine) = (f32::from(piece) - 30.0 * scene.time).sin_cos();
                    from.lerp(to, share) + (right * cosine + up * sine) * 0.4 * f32::from(piece > 0)
                };
                let points: Vec<Vec3> = (0..=PIECES).map(on_helix).collect();
                for pair in points.windows(2) {
                    let mut tube = Beam::new([pair[0], pair[1]], 0.3, self.color.extend(0.8));
                    if let Some(file) = file {
                        (tube.picture, tube.color) =
                            (Picture::File(file.clone()), Vec3::ONE.extend(0.2));
                    }
                    let mut glow = Sprite::new(pair[1], 0.9, Picture::Blob);
                    glow.color = self.color.extend(0.25);
                    scene.beams.push(tube);
                    scene.sprites.push(glow);
                }
            }
            Style::Tracer => {
                let color = self.color.extend(0.5 * (1.0 - age));
                scene.beams.push(Beam::new(self.ends, 0.25, color));
                for place in 1..=((length / 3.0) as usize).min(MOST_TRACER_RINGS) {
                    let mut ring =
                        Sprite::new(from + way * 3.0 * place as f32, 0.6, Picture::Solid);
                    (ring.color, ring.normal, ring.hole) = (color, Some(way), Some(0.6));
                    scene.sprites.push(ring);
                }
            }
            Style::Spark(thrown) => {
                let fall = Vec3::Y * gravity * seconds;
                let head = from + (*thrown + fall / 2.0) * seconds;
                let tail = head - (*thrown + fall).normalize_or_zero() * 0.9;
                scene.lines.push(Line::new([head, tail], self.color.extend(1.0 - age)));
            }
        }
    }
}
