//! Harm, death and blasts.

use adit_formats::table::{GenericFlags, GenericPage, PhysicsFlags, named};
use adit_level::{Handle, Location, ObjectType};
use bitflags::bitflags;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{
    Event, Happening, Movement, Pose, Probe, Receiver, STEP_SECONDS, Timed, World, sounds,
};

/// By difficulty, the factor on damage to objects.
const DAMAGE_FACTORS: [f32; 5] = [2.75, 1.5, 1.0, 0.8, 0.6];
const DEATH_ARCS_PER_SECOND: f32 = 50.0;
const DROP_SPEED: f32 = 15.0;
const MOST_DROPS: i16 = 32;

/// How harm is done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DamageKind {
    /// By a script or a silent room. Difficulty does not scale it.
    #[default]
    Scripted,
    /// By a beam.
    Electrical,
    /// By a blast.
    Blast,
    /// By burning.
    Fire,
    /// By a matter weapon.
    Matter,
    /// By an energy weapon or a force field.
    Energy,
    /// By hitting a wall.
    Impact,
    /// By a claw.
    Melee,
    /// By a volatile surface.
    Corrosive,
}

/// Harm to be done, for [`World::damage`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Damage {
    /// Hit points, before armour and difficulty.
    pub amount: f32,
    /// How it is done.
    pub kind: DamageKind,
    /// Who is to blame.
    pub attacker: Option<Handle>,
    /// The shot that does it.
    pub shot: Option<Handle>,
}

impl Damage {
    /// Harm that is nobody's doing.
    pub fn new(amount: f32, kind: DamageKind) -> Self {
        Self { amount, kind, attacker: None, shot: None }
    }
}

bitflags! {
    /// The manner of a [`Death`]. The values are those of scripts and table pages.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(transparent)]
    pub struct DeathFlags: u32 {
        /// Arcs play over it during the delay.
        const SPARKS = 0x4;
        /// It falls during the delay.
        const FALLS = 0x8;
        /// It smokes during the delay.
        const SMOKES = 0x10;
        /// It ends in a fireball.
        const FIREBALL = 0x20;
        /// It ends in a shower of sparks.
        const BREAKS_UP = 0x40;
        /// Its wreck stays.
        const REMAINS = 0x100;
        /// The fireball is of medium size.
        const MEDIUM = 0x400;
        /// The fireball is large.
        const LARGE = 0x800;
        /// Its wreck would end in a fireball on landing. Here that comes at once.
        const FIREBALL_ON_LANDING = 0x1000;
        /// Its wreck would break up on landing. Here that comes at once.
        const BREAKS_UP_ON_LANDING = 0x2000;
        /// It rises during the delay.
        const RISES = 0x10_0000;
        /// Small fireballs burst from it during the delay.
        const BURSTS = 0x20_0000;
        /// It fades during the delay.
        const FADES = 0x40_0000;
    }
}

impl DeathFlags {
    /// With what would happen on landing added to what happens at death.
    fn landed(mut self) -> Self {
        self.set(Self::FIREBALL, self.intersects(Self::FIREBALL | Self::FIREBALL_ON_LANDING));
        self.set(Self::BREAKS_UP, self.intersects(Self::BREAKS_UP | Self::BREAKS_UP_ON_LANDING));
        self
    }
}

/// A way to die, for [`World::kill`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Death {
    /// What happens.
    pub flags: DeathFlags,
    /// The seconds before the end.
    pub delay: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Dying {
    pub(crate) death: Death,
    pub(crate) seconds: f32,
    killer: Option<Handle>,
}

/// A blast whose reach grows to its radius, harming each object once.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Blast {
    pub(crate) center: Vec3,
    pub(crate) location: Location,
    pub(crate) radius: f32,
    pub(crate) seconds: f32,
    pub(crate) born: f32,
    pub(crate) to_ship: f32,
    pub(crate) to_others: Damage,
    pub(crate) impulse: f32,
    pub(crate) reached: Vec<Handle>,
}

impl World {
    /// Harms an object, if it can be harmed, and kills it if its hit points go below 0.
    pub fn damage(&mut self, handle: Handle, damage: Damage) {
        if handle == self.player.ship {
            self.hurt_ship(damage);
        } else {
            self.hurt_object(handle, damage);
        }
    }

    fn hurt_object(&mut self, handle: Handle, damage: Damage) -> Option<()> {
        let Damage { mut amount, kind, attacker, shot } = damage;
        let object =
            self.object(handle).filter(|o| o.destroyable && o.is_present() && !o.is_dying())?;
        if kind != DamageKind::Scripted && !object.kind.has(GenericFlags::UNSCALED_DAMAGE) {
            amount *= DAMAGE_FACTORS[self.difficulty()];
        }
        let mut event = Event::Damaged { amount, attacker, shot, kind };
        self.deliver(Receiver::Object(handle), &mut event);
        let Event::Damaged { amount, .. } = event else { return None };
        let object = self.object_mut(handle).filter(|_| amount.is_finite() && amount != 0.0)?;
        object.shields -= amount;
        if object.shields < 0.0 && !object.scripted_death {
            self.kill(handle, attacker, None);
        }
        Some(())
    }

    /// Destroys an object, whether or not it is destroyable, in one of its page's ways unless
    /// `death` says how.
    pub fn kill(&mut self, handle: Handle, killer: Option<Handle>, death: Option<Death>) {
        if handle == self.player.ship {
            return self.destroy_ship();
        }
        let Some(object) = self.object(handle).filter(|object| !object.is_dying()) else { return };
        let kind = object.kind.clone();
        let death = death
            .unwrap_or_else(|| self.choose_death(kind.generic().map_or(&[], |page| &page.deaths)));
        let Some(object) = self.object_mut(handle) else { return };
        object.dying = Some(Dying { death, seconds: death.delay, killer });
        (object.shields, object.ai.powered) = (object.shields.min(-1.0), false);
        if death.flags.contains(DeathFlags::SPARKS) {
            object.arcs = Timed { amount: DEATH_ARCS_PER_SECOND, seconds: death.delay };
        }
        if death.flags.intersects(DeathFlags::FALLS | DeathFlags::RISES) {
            let falls = death.flags.contains(DeathFlags::FALLS);
            object.physics.flags |=
                if falls { PhysicsFlags::GRAVITY } else { PhysicsFlags::FALLS_UPWARD };
            object.movement = Movement::Physics;
        }
        if death.delay.is_nan() || death.delay <= 0.0 {
            self.finish_dying(handle);
        }
    }

    fn choose_death(&mut self, ways: &[adit_formats::table::Death]) -> Death {
        let mut roll = self.random.i32(0..100);
        let chosen = ways.iter().find(|way| {
            roll -= i32::from(way.chance);
            roll < 0
        });
        match chosen {
            Some(way) => Death {
                flags: DeathFlags::from_bits_retain(way.flags),
                delay: way.delay[0] + (way.delay[1] - way.delay[0]) * self.random(),
            },
            None => Death { flags: DeathFlags::FIREBALL | DeathFlags::BREAKS_UP, delay: 0.0 },
        }
    }

    pub(crate) fn step_dying(&mut self, handle: Handle) -> Option<()> {
        let dying = self.object_mut(handle)?.dying.as_mut()?;
        dying.seconds -= STEP_SECONDS;
        if dying.seconds <= 0.0 { self.finish_dying(handle) } else { None }
    }

    fn finish_dying(&mut self, handle: Handle) -> Option<()> {
        let object = self.object_mut(handle)?;
        let Dying { death, killer, .. } = object.dying.take()?;
        let flags = death.flags.landed();
        let (kind, pose, location) = (object.kind.clone(), object.pose, object.location);
        let (radius, is_seen) = (object.radius, object.is_present());
        let remains = death.flags.contains(DeathFlags::REMAINS) && kind.door().is_none();
        (object.is_doomed, object.is_wreck, object.destroyable) = (!remains, remains, false);
        self.report(Happening::ObjectKilled(handle));
        if let Some(door) = self.door_mut(handle) {
            door.blast();
        }
        if remains {
            self.object_gone_for_goals(handle);
        }
        if is_seen && flags.intersects(DeathFlags::FIREBALL | DeathFlags::BREAKS_UP) {
            self.show_death(pose.position, radius, flags);
            let own = kind.generic().and_then(|page| named(&page.explosion_sound));
            let standard = match kind.object_type {
                ObjectType::BUILDING => sounds::BUILDING_EXPLODES,
                ObjectType::DOOR => sounds::ROBOT_EXPLODES[1],
                _ => sounds::ROBOT_EXPLODES[handle.slot() % 2],
            };
            self.play_sound_at(own.unwrap_or(standard), pose.position, location, 1.0);
        }
        let page = kind.generic().filter(|_| is_seen)?;
        self.leave_behind(page, pose, location, handle, killer);
        Some(())
    }

    /// The blast and the powerups of an object that has died.
    fn leave_behind(
        &mut self,
        page: &GenericPage,
        pose: Pose,
        location: Location,
        dead: Handle,
        killer: Option<Handle>,
    ) {
        self.blasts.push(Blast {
            center: pose.position,
            location,
            radius: page.blast_radius,
            seconds: page.blast_time,
            born: self.time(),
            to_ship: page.damage,
            to_others: Damage { attacker: killer, ..Damage::new(page.damage, DamageKind::Blast) },
            impulse: 0.0,
            reached: vec![dead],
        });
        for drop in &page.drops {
            for _ in 0..drop.count.min(MOST_DROPS) {
                if let Some(name) = named(&drop.object).filter(|_| self.random() < drop.chance) {
                    self.drop_powerup(name, pose, location);
                }
            }
        }
    }

    pub(crate) fn drop_powerup(
        &mut self,
        name: &str,
        pose: Pose,
        location: Location,
    ) -> Option<()> {
        let dropped = self.create(ObjectType::POWERUP, name, pose, location, None)?;
        let direction = Vec3::from([(); 3].map(|()| self.random() - 0.5)).normalize_or_zero();
        let object = self.object_mut(dropped)?;
        object.push(direction * DROP_SPEED * object.physics.mass);
        Some(())
    }

    /// Blasts wait for this, so that a chain of explosions does not nest.
    pub(crate) fn step_blasts(&mut self) {
        for mut blast in std::mem::take(&mut self.blasts).into_iter().filter(|b| b.radius > 0.0) {
            let age = self.time() + STEP_SECONDS - blast.born;
            let reach = blast.radius * (age / blast.seconds.max(STEP_SECONDS / 2.0)).min(1.0);
            let victims = self.objects.handles(|object| {
                object.is_tangible()
                    && object.object_type() != ObjectType::POWERUP
                    && !object.obeys(PhysicsFlags::IGNORES_BLASTS)
                    && object.position().distance(blast.center) - object.radius < reach
                    && !blast.reached.contains(&object.handle)
            });
            for victim in victims {
                blast.reached.push(victim);
                self.blast_object(&blast, victim);
            }
            if reach < blast.radius {
                self.blasts.push(blast);
            }
        }
    }

    fn blast_object(&mut self, blast: &Blast, handle: Handle) -> Option<()> {
        let object = self.object(handle)?;
        let offset = object.position() - blast.center;
        let sight = Probe::sight(blast.center, blast.location, object.position());
        let wall = self.cast(&Probe { ignore: Some(handle), ..sight });
        // Doors and wall fittings have their centres in the wall.
        if wall.is_some_and(|wall| (1.0 - wall.fraction) * offset.length() > 1.0) {
            return None;
        }
        let share = 1.0 - (offset.length() - object.radius).max(0.0) / blast.radius;
        let grip = if object.object_type() == ObjectType::CLUTTER { 0.5 } else { 1.0 };
        self.object_mut(handle)?.push(offset.normalize_or_zero() * blast.impulse * share * grip);
        let full = if handle == self.player.ship { blast.to_ship } else { blast.to_others.amount };
        self.damage(handle, Damage { amount: full * share, ..blast.to_others });
        Some(())
    }
}
