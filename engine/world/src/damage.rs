//! Harm and blasts.

use adit_formats::table::{GenericFlags, PhysicsFlags};
use adit_level::{Handle, Location, ObjectType};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Event, Probe, Receiver, STEP_SECONDS, World};

/// By difficulty, the factor on damage to objects.
const DAMAGE_FACTORS: [f32; 5] = [2.75, 1.5, 1.0, 0.8, 0.6];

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
        let object = self.object_mut(handle).filter(|object| object.is_present())?;
        if let Some(dying) = &mut object.dying {
            dying.take_hit();
            return None;
        }
        if !object.destroyable || object.awaits_death {
            return None;
        }
        if kind != DamageKind::Scripted && !object.kind.has(GenericFlags::UNSCALED_DAMAGE) {
            amount *= DAMAGE_FACTORS[self.difficulty()];
        }
        let mut event = Event::Damaged { amount, attacker, shot, kind };
        self.deliver(Receiver::Object(handle), &mut event);
        let Event::Damaged { amount, .. } = event else { return None };
        let object = self.object_mut(handle).filter(|_| amount.is_finite() && amount != 0.0)?;
        object.shields -= amount;
        match object.shields < 0.0 {
            true if object.scripted_death => (object.shields, object.awaits_death) = (0.0, true),
            true => self.kill_by(handle, attacker, amount, None),
            false => {}
        }
        Some(())
    }

    /// Sets an object's hit points. One that awaited its scripted death can be harmed again.
    pub fn set_shields(&mut self, handle: Handle, shields: f32) {
        if let Some(object) = self.object_mut(handle) {
            (object.shields, object.awaits_death) = (shields, false);
        }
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
