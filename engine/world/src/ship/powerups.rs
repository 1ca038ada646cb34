//! What powerups give. The name of a powerup's page says which it is.

use adit_bytes::text::same;
use adit_formats::table::named;
use adit_level::Handle;

use super::MOST;
use super::countermeasures::COUNTERMEASURES;
use super::inventory::{AFTERBURNER_COOLER, CONVERTER, QUAD_LASER};
use crate::{Happening, Message, World, sounds};

/// By difficulty: a boost to shields or energy, and the energy in a gun that is already held.
const BOOSTS: [f32; 5] = [27.0, 18.0, 12.0, 9.0, 6.0];
const SPARE_GUN_ENERGY: [f32; 5] = [25.0, 17.5, 10.0, 7.5, 5.0];
const EFFECT_SECONDS: f32 = 30.0;

#[derive(Clone, Copy)]
enum Gift {
    Shields,
    Energy,
    Invulnerability,
    Cloak,
    RapidFire,
    Item,
    /// A slot, and the ammunition that comes with it unless the page says otherwise.
    Weapon(usize, u16),
    Ammo(usize, u16),
    /// By its place among those that the game knows.
    Countermeasure(usize),
    FullMap,
    Headlight,
    Automap,
}

/// Page names, what to call them, and what they give.
const POWERUPS: &[(&str, &str, Gift)] = &[
    ("Shield", "Shields", Gift::Shields),
    ("Energy", "Energy", Gift::Energy),
    ("Invulnerability", "Invulnerability", Gift::Invulnerability),
    ("Cloak", "Cloak", Gift::Cloak),
    ("RapidFire", "Rapid fire", Gift::RapidFire),
    (QUAD_LASER, "Quad laser", Gift::Item),
    (AFTERBURNER_COOLER, "Afterburner cooler", Gift::Item),
    (CONVERTER, "Energy converter", Gift::Item),
    ("Vauss", "Vauss cannon", Gift::Weapon(1, 5000)),
    ("Microwave", "Microwave cannon", Gift::Weapon(2, 0)),
    ("Plasmacannon", "Plasma cannon", Gift::Weapon(3, 0)),
    ("Fusioncannon", "Fusion cannon", Gift::Weapon(4, 0)),
    ("SuperLaser", "Super laser", Gift::Weapon(5, 0)),
    ("MassDriver", "Mass driver", Gift::Weapon(6, 20)),
    ("Napalm", "Napalm cannon", Gift::Weapon(7, 500)),
    ("EMDlauncher", "EMD gun", Gift::Weapon(8, 0)),
    ("Omegacannon", "Omega cannon", Gift::Weapon(9, 0)),
    ("Concussion", "Concussion missile", Gift::Weapon(10, 1)),
    ("Homing", "Homing missile", Gift::Weapon(11, 1)),
    ("ImpactMortar", "Impact mortar", Gift::Weapon(12, 1)),
    ("Smart", "Smart missile", Gift::Weapon(13, 1)),
    ("Mega", "Mega missile", Gift::Weapon(14, 1)),
    ("Frag", "Frag missile", Gift::Weapon(15, 1)),
    ("Guided", "Guided missile", Gift::Weapon(16, 1)),
    ("NapalmRocket", "Napalm rocket", Gift::Weapon(17, 1)),
    ("Cyclone", "Cyclone missile", Gift::Weapon(18, 1)),
    ("BlackShark", "Black shark missile", Gift::Weapon(19, 1)),
    ("4PackConc", "Concussion missiles", Gift::Weapon(10, 4)),
    ("4PackHoming", "Homing missiles", Gift::Weapon(11, 4)),
    ("4PackFrag", "Frag missiles", Gift::Weapon(15, 4)),
    ("4PackGuided", "Guided missiles", Gift::Weapon(16, 4)),
    ("Vauss clip", "Vauss rounds", Gift::Ammo(1, 1250)),
    ("MassDriverAmmo", "Mass driver rounds", Gift::Ammo(6, 5)),
    ("NapalmTank", "Napalm fuel", Gift::Ammo(7, 100)),
    ("FullMap", "Full map", Gift::FullMap),
    ("HeadlightPowerup", "Headlight", Gift::Headlight),
    ("ThiefAutoMap", "Automap", Gift::Automap),
    (COUNTERMEASURES[0].0, "Chaff", Gift::Countermeasure(0)),
    (COUNTERMEASURES[1].0, "Bouncing betties", Gift::Countermeasure(1)),
    (COUNTERMEASURES[2].0, "Proximity mines", Gift::Countermeasure(2)),
    (COUNTERMEASURES[3].0, "Seeker mines", Gift::Countermeasure(3)),
    (COUNTERMEASURES[4].0, "Gunboy", Gift::Countermeasure(4)),
];

/// The powerup that gives a slot's weapon, or the one with four of its missiles.
pub(super) fn powerup_for(slot: usize, is_pack: bool) -> Option<&'static str> {
    let gives =
        |gift| matches!(gift, Gift::Weapon(to, count) if to == slot && (count == 4) == is_pack);
    POWERUPS.iter().find(|&&(.., gift)| gives(gift)).map(|&(name, ..)| name)
}

impl World {
    /// Whether the pilot has the weapon that a kind of powerup gives.
    pub(crate) fn holds_weapon_in(&self, powerup: &str) -> bool {
        let gift = POWERUPS.iter().find(|(name, ..)| same(name, powerup));
        matches!(gift, Some((.., Gift::Weapon(slot, _))) if self.player.weapons >> slot & 1 != 0)
    }

    /// The standard answer to a touch: the ship takes the powerup if it would gain by it. One of
    /// an unknown name is left for the level's script. Says whether it was taken.
    pub fn take_powerup(&mut self, powerup: Handle, toucher: Handle) -> bool {
        let is_wanted = toucher == self.player.ship && self.player.is_alive();
        let object = self
            .object(powerup)
            .filter(|object| is_wanted && object.is_pickup() && object.is_present());
        let Some((kind, own)) = object.map(|object| (object.kind.clone(), object.ammo)) else {
            return false;
        };
        let entry = POWERUPS.iter().find(|(name, ..)| same(name, &kind.name));
        let Some(&(name, title, gift)) = entry else { return false };
        let count = own.or(kind.generic().and_then(|page| page.ammo).map(f32::from));
        match self.receive(name, title, gift, count) {
            Some(text) => {
                self.show(Message::line(text));
                self.consume(powerup);
                true
            }
            None => {
                self.notice(&format!("{title}: you can carry no more"));
                false
            }
        }
    }

    /// The name of the powerup that a slot's weapon is dropped as.
    pub fn slot_powerup(&self, slot: usize) -> Option<&str> {
        named(&self.fixed.ship.slots.get(slot)?.dropped_powerup).or(powerup_for(slot, false))
    }

    pub(super) fn consume(&mut self, handle: Handle) {
        if let Some(object) = self.object(handle) {
            self.play_sound_at(sounds::PICKUP, object.position(), object.location, 1.0);
            self.noise_of(sounds::PICKUP, 1.0);
            self.report(Happening::PickedUp(handle));
            self.delete(handle);
        }
    }

    /// Applies a gift and words it, unless it would add nothing.
    fn receive(
        &mut self,
        name: &str,
        title: &str,
        gift: Gift,
        count: Option<f32>,
    ) -> Option<String> {
        let (boost, ship) = (BOOSTS[self.difficulty()], self.player.ship);
        let boosted = |level: f32| format!("{title} boosted to {level:.0}");
        match gift {
            Gift::Shields => return top_up(&mut self.ship_mut().shields, boost, MOST).map(boosted),
            Gift::Energy => return top_up(&mut self.player.energy, boost, MOST).map(boosted),
            Gift::Invulnerability => {
                begin(&mut self.player.invulnerable_seconds)?;
                self.play_sound_on(sounds::INVULNERABILITY_ON, ship, 0.5);
            }
            Gift::Cloak => {
                begin(&mut self.ship_mut().cloak_seconds)?;
                self.play_sound_on(sounds::CLOAK_ON, ship, 0.5);
            }
            Gift::RapidFire => self.player.rapid_fire_seconds = EFFECT_SECONDS,
            Gift::Item => {
                (self.player.inventory.count(name) == 0 && self.give_item(name, true))
                    .then_some(())?;
            }
            Gift::Weapon(slot, usual) | Gift::Ammo(slot, usual) => {
                let grants = matches!(gift, Gift::Weapon(..)) && !self.player.holds(slot);
                let count = count.unwrap_or(usual.into());
                if count <= 0.0 && !grants {
                    let spare = SPARE_GUN_ENERGY[self.difficulty()];
                    let energy = top_up(&mut self.player.energy, spare, MOST)?;
                    return Some(format!("Energy boosted to {energy:.0}"));
                }
                (grants || self.player.ammo[slot] < self.ammo_limit(slot)).then_some(())?;
                self.stock(slot, count.max(0.0), grants);
            }
            Gift::Countermeasure(place) => {
                let (_, weapon, _, count) = COUNTERMEASURES[place];
                (self.give_countermeasure(weapon, count) > 0).then_some(())?;
            }
            Gift::FullMap => self.player.has_full_map = true,
            Gift::Headlight => {
                (!std::mem::replace(&mut self.player.has_headlight, true)).then_some(())?
            }
            Gift::Automap => self.player.has_automap = true,
        }
        Some(title.into())
    }
}

/// Adds to a store that is below its limit, and gives its new level.
fn top_up(store: &mut f32, amount: f32, limit: f32) -> Option<f32> {
    (*store < limit).then(|| {
        *store = (*store + amount).min(limit);
        *store
    })
}

fn begin(seconds: &mut f32) -> Option<()> {
    (*seconds <= 0.0).then(|| *seconds = EFFECT_SECONDS)
}
