//! Mines and decoys, which the ship drops behind it.

use adit_bytes::text::same;
use serde::{Deserialize, Serialize};

use super::Player;
use crate::{Controls, Message, World, sounds};

/// The gun that points backward.
const TAIL_GUN: usize = 5;
const MOST_KINDS: usize = 10;
const MOST_OF_A_KIND: u32 = 12;
const MOST_GUNBOYS: u32 = 4;

/// The powerup, the weapon, the label and the count in the powerup of each that the game knows.
pub(super) const COUNTERMEASURES: [(&str, &str, &str, u32); 5] = [
    ("Chaff", "Chaff", "Chaff", 4),
    ("Betty4Pack", "Betty", "Bouncing betty", 4),
    ("ProxMinePowerup", "ProxMine", "Proximity mine", 4),
    ("Seeker3Pack", "SeekerMine", "Seeker mine", 3),
    ("GunboyPowerup", "GunBoy", "Gunboy", 1),
];

/// Some countermeasures of one kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Countermeasure {
    /// The name of the weapon that using one fires.
    pub weapon: String,
    /// What to call it.
    pub label: String,
    /// How many there are.
    pub count: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Rack {
    kinds: Vec<Countermeasure>,
    selected: usize,
}

impl Player {
    /// The countermeasures on board, oldest first.
    pub fn countermeasures(&self) -> &[Countermeasure] {
        &self.arms.rack.kinds
    }

    /// The kind that the countermeasure key would drop.
    pub fn selected_countermeasure(&self) -> Option<&Countermeasure> {
        let Rack { kinds, selected } = &self.arms.rack;
        kinds.get(selected % kinds.len().max(1))
    }
}

impl World {
    /// Gives the pilot countermeasures that fire this weapon, and says how many there was room for.
    pub fn give_countermeasure(&mut self, weapon: &str, count: u32) -> u32 {
        let known = COUNTERMEASURES.iter().find(|(_, name, ..)| same(name, weapon));
        let label = known.map_or(weapon, |(_, _, label, _)| label).into();
        let limit = if same(weapon, "GunBoy") { MOST_GUNBOYS } else { MOST_OF_A_KIND };
        let kinds = &mut self.player.arms.rack.kinds;
        if count > 0 && kinds.len() < MOST_KINDS && !kinds.iter().any(|k| same(&k.weapon, weapon)) {
            kinds.push(Countermeasure { weapon: weapon.into(), label, count: 0 });
        }
        let Some(kind) = kinds.iter_mut().find(|kind| same(&kind.weapon, weapon)) else { return 0 };
        let added = count.min(limit.saturating_sub(kind.count));
        kind.count += added;
        added
    }

    /// Takes one countermeasure that fires this weapon from the pilot, if there is one.
    pub fn take_countermeasure(&mut self, weapon: &str) {
        self.player.arms.rack.kinds.retain_mut(|kind| {
            kind.count = kind.count.saturating_sub(same(&kind.weapon, weapon).into());
            kind.count > 0
        });
    }

    pub(super) fn work_countermeasures(&mut self, now: &Controls, before: &Controls) -> Option<()> {
        let rack = &mut self.player.arms.rack;
        let count = Some(rack.kinds.len()).filter(|&count| count > 0)?;
        let forward = usize::from(now.next_countermeasure && !before.next_countermeasure);
        let back = usize::from(now.previous_countermeasure && !before.previous_countermeasure);
        rack.selected = (rack.selected % count + forward + count - back) % count;
        if forward != back {
            let label = &self.player.selected_countermeasure()?.label;
            self.show(Message::line(format!("{label} selected")));
            self.play_sound(sounds::CHANGE_COUNTERMEASURE, 1.0);
        }
        if now.countermeasure && !before.countermeasure {
            let weapon = self.player.selected_countermeasure()?.weapon.clone();
            self.fire(self.player.ship, &weapon, Some(TAIL_GUN))?;
            self.take_countermeasure(&weapon);
        }
        Some(())
    }
}
