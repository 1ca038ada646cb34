//! Harm.

use adit_formats::table::GenericFlags;
use adit_level::Handle;
use serde::{Deserialize, Serialize};

use crate::{Event, Receiver, World};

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
}
