//! How objects die: which way is chosen, and the throes before the end.

mod end;

use adit_formats::table::PhysicsFlags;
use adit_level::{Handle, ObjectType};
use bitflags::bitflags;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Happening, Movement, Object, STEP_SECONDS, Surface, Timed, World};

/// The arcs a second over a sparking object, at the start and at the end of its delay.
const ARC_RATES: [f32; 2] = [15.0, 100.0];
const WOBBLE: f32 = 0.05;
const LONGEST_DELAY: f32 = 300.0;
const FASTEST_TUMBLE: f32 = 60_000.0;
/// Each hit on a dying object leaves it this share of its time.
const LEFT_AFTER_HIT: f32 = 0.975;
/// The speed of debris: for each point of the killing damage, after a delay, and at most.
const DEBRIS_SPEED_BY_DAMAGE: f32 = 3.0;
const LATE_DEBRIS_SPEED: f32 = 30.0;
const FASTEST_DEBRIS: f32 = 150.0;

bitflags! {
    /// The manner of a [`Death`]. The values are those of scripts and table pages.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(transparent)]
    pub struct DeathFlags: u32 {
        /// The delay is as long as its death animation takes.
        const ANIMATED = 0x2;
        /// Arcs play over it during the delay, and it wobbles.
        const SPARKS = 0x4;
        /// It falls during the delay, which ends at the first wall.
        const FALLS = 0x8;
        /// It smokes during the delay.
        const SMOKES = 0x10;
        /// It ends in a fireball.
        const FIREBALL = 0x20;
        /// Its parts fly off as debris.
        const BREAKS_UP = 0x40;
        /// It ends in a blast ring.
        const BLAST_RING = 0x80;
        /// Its wreck stays.
        const REMAINS = 0x100;
        /// The fireball is of medium size.
        const MEDIUM = 0x400;
        /// The fireball is large.
        const LARGE = 0x800;
        /// Pages can ask for this, and the game ignores it.
        const FIREBALL_ON_LANDING = 0x1000;
        /// Pages can ask for this, and the game ignores it.
        const BREAKS_UP_ON_LANDING = 0x2000;
        /// Its debris trails smoke.
        const DEBRIS_SMOKES = 0x1_0000;
        /// Each piece of debris ends in a fireball.
        const DEBRIS_EXPLODES = 0x2_0000;
        /// Each piece of debris ends in a blast ring.
        const DEBRIS_RINGS = 0x4_0000;
        /// Its debris lies where it lands.
        const DEBRIS_REMAINS = 0x8_0000;
        /// It is thrown up at the start of the delay, and passes through everything.
        const RISES = 0x10_0000;
        /// Small fireballs burst from it during the delay.
        const BURSTS = 0x20_0000;
        /// It fades during the delay.
        const FADES = 0x40_0000;
        /// It fades for two seconds after the end.
        const FADES_AFTER = 0x80_0000;
        /// Its explosion is heard at the start of the delay.
        const EARLY_SOUND = 0x100_0000;
        /// It does not tumble when it is thrown up.
        const STEADY = 0x200_0000;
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
    /// Whether the pilot gets the score.
    is_pilots: bool,
    debris_speed: f32,
    /// Set while it fades after its end.
    has_ended: bool,
}

impl Dying {
    pub(crate) fn take_hit(&mut self) {
        self.seconds *= if self.has_ended { 1.0 } else { LEFT_AFTER_HIT };
    }
}

/// Whether an object dies as a robot does, and counts as a kill.
fn is_fighter(object: &Object) -> bool {
    let object_type = object.object_type();
    object_type == ObjectType::ROBOT || object_type == ObjectType::BUILDING && object.has_ai()
}

impl World {
    /// Destroys an object, whether or not it is destroyable, in one of its page's ways unless
    /// `death` says how. The guide-bot is spared.
    pub fn kill(&mut self, handle: Handle, killer: Option<Handle>, death: Option<Death>) {
        self.kill_by(handle, killer, LATE_DEBRIS_SPEED / DEBRIS_SPEED_BY_DAMAGE, death);
    }

    /// As [`Self::kill`], by a blow of this much damage, which decides how far its debris flies.
    pub fn kill_by(
        &mut self,
        handle: Handle,
        killer: Option<Handle>,
        damage: f32,
        death: Option<Death>,
    ) {
        if handle == self.player.ship {
            self.destroy_ship();
        } else {
            self.start_dying(handle, killer, damage, death);
        }
    }

    fn start_dying(
        &mut self,
        handle: Handle,
        killer: Option<Handle>,
        damage: f32,
        death: Option<Death>,
    ) -> Option<()> {
        let object = self.object(handle).filter(|object| !object.is_dying() && !object.is_wreck)?;
        if object.is_guide_bot() && object.shields >= 0.0 {
            return None;
        }
        let death = death.or_else(|| self.listed_death(handle));
        let mut death = death.or_else(|| self.default_death(handle))?;
        if death.flags.contains(DeathFlags::ANIMATED) {
            death.delay = self.act_out_death(handle).unwrap_or(0.0);
        } else if death.delay > 0.0 {
            self.act_out_death(handle);
        }
        if death.delay > LONGEST_DELAY {
            self.warn_once(&format!("a death would take over {LONGEST_DELAY} s, and is cut short"));
            death.delay = LONGEST_DELAY;
        }
        let is_delayed = death.delay > 0.0;
        let sudden = (DEBRIS_SPEED_BY_DAMAGE * damage).clamp(0.0, FASTEST_DEBRIS);
        let dying = Dying {
            death,
            seconds: death.delay,
            is_pilots: killer.is_some_and(|killer| self.owner(killer) == self.player.ship),
            debris_speed: if is_delayed { LATE_DEBRIS_SPEED } else { sudden },
            has_ended: false,
        };
        let object = self.object_mut(handle)?;
        (object.dying, object.awaits_death) = (Some(dying), false);
        object.shields = object.shields.min(-f32::MIN_POSITIVE);
        self.report(Happening::ObjectDying { object: handle, death, damage });
        if death.flags.contains(DeathFlags::EARLY_SOUND) {
            self.sound_explosion(handle);
        }
        if !is_delayed {
            return self.end_life(handle);
        }
        if death.flags.intersects(DeathFlags::FALLS | DeathFlags::RISES) {
            self.topple(handle, death.flags);
        }
        Some(())
    }

    /// One of the deaths on an object's page, unless their chances fall short.
    fn listed_death(&mut self, handle: Handle) -> Option<Death> {
        let kind = self.object(handle)?.kind.clone();
        let mut roll = self.random.i32(0..100);
        let way = kind.generic()?.deaths.iter().find(|way| {
            roll -= i32::from(way.chance);
            roll < 0
        })?;
        let delay = self.between(way.delay[0], way.delay[1]);
        Some(Death { flags: DeathFlags::from_bits_retain(way.flags), delay })
    }

    fn default_death(&mut self, handle: Handle) -> Option<Death> {
        use DeathFlags as F;
        let (is_sudden, is_other) = (self.random(), self.random.bool());
        let object = self.object(handle)?;
        let is_animated = self.has_death_animation(object);
        let (throes, delay) = match object.is_walker() {
            _ if !is_fighter(object) => (None, 0.0),
            true if is_sudden < 0.6 => (None, 0.0),
            true if object.orientation().y_axis.y < 0.0 => (Some(F::FALLS), 3.0),
            true => (Some(F::SPARKS), 3.0),
            false if is_sudden < 2.0 / 3.0 => (None, 0.0),
            false if object.movement == Movement::None || !is_other => (Some(F::SPARKS), 3.0),
            false if is_animated => (Some(F::ANIMATED), 0.0),
            false => (Some(F::empty()), 2.0),
        };
        let mut flags = F::FIREBALL | F::MEDIUM | F::BREAKS_UP | F::DEBRIS_SMOKES;
        flags |= F::DEBRIS_EXPLODES | throes.unwrap_or_default();
        flags.set(F::BLAST_RING, self.random.u8(0..if throes.is_none() { 3 } else { 8 }) == 0);
        Some(Death { flags, delay })
    }

    /// Queues an object's death animation, and gives the seconds to wait for it.
    fn act_out_death(&mut self, handle: Handle) -> Option<f32> {
        self.request_death_animation(handle).map(|seconds| seconds + 0.25)
    }

    /// Sets an object falling, or throws it up.
    fn topple(&mut self, handle: Handle, flags: DeathFlags) -> Option<()> {
        use PhysicsFlags as P;
        let tumble = self.scatter(FASTEST_TUMBLE);
        let is_upright = self.object(handle)?.orientation().y_axis.y >= 1.0;
        let speed = if is_upright { self.between(40.0, 124.0) } else { self.between(7.0, 35.0) };
        self.detach(handle);
        let object = self.object_mut(handle)?;
        object.movement = Movement::Physics;
        object.physics.flags -= P::FALLS_UPWARD | P::CONSTANT_VELOCITY | P::USES_THRUST;
        object.physics.flags -= P::LOCK_X | P::LOCK_Y | P::LOCK_Z;
        object.physics.flags |= P::GRAVITY | P::CONSTANT_SPIN;
        // A robot's drag is made for steering, and would let it sink like a feather.
        (object.physics.drag, object.spin) = (0.0, tumble);
        if flags.contains(DeathFlags::RISES) {
            object.velocity = object.orientation().y_axis * speed;
            object.physics.flags |= P::NO_COLLISIONS;
            if flags.contains(DeathFlags::STEADY) {
                object.spin = Vec3::ZERO;
            }
        }
        Some(())
    }

    pub(crate) fn step_dying(&mut self, handle: Handle) -> Option<()> {
        let has_crashed = self.has_crashed(self.object(handle).filter(|o| o.dying.is_some())?);
        let object = self.object_mut(handle)?;
        let dying = object.dying.as_mut()?;
        dying.seconds -= STEP_SECONDS;
        let Dying { death, seconds, has_ended, .. } = *dying;
        if death.flags.contains(DeathFlags::SPARKS) {
            let rate = ARC_RATES[1] + (ARC_RATES[0] - ARC_RATES[1]) * seconds / death.delay;
            object.arcs = Timed { amount: rate, seconds };
            object.deform = Timed { amount: WOBBLE, seconds };
        }
        match seconds > 0.0 && !has_crashed {
            true => {}
            false if has_ended => self.delete(handle),
            false => self.end_life(handle)?,
        }
        Some(())
    }

    /// Whether an object that falls to its death has come to a wall.
    fn has_crashed(&self, object: &Object) -> bool {
        const GAP: f32 = 0.1;
        let falls = object.dying.is_some_and(|dying| dying.death.flags.contains(DeathFlags::FALLS));
        falls && !object.obeys(PhysicsFlags::NO_COLLISIONS) && {
            let ahead = object.position() + object.velocity * STEP_SECONDS - Vec3::Y * GAP;
            let contact = self.trace_object(object, ahead, &mut Default::default(), 0.0).contact;
            contact.is_some_and(|contact| !matches!(contact.surface, Surface::Object(_)))
        }
    }

    pub(crate) fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.random()
    }

    /// A vector with each part between minus and plus `most`.
    pub(crate) fn scatter(&mut self, most: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.between(-most, most)))
    }
}
