//! The pilot and the ship.

mod arms;
mod countermeasures;
mod death;
mod flight;
mod guns;
mod inventory;
mod powerups;
mod theft;
mod upkeep;

use adit_formats::table::ShipPage;
use adit_level::Handle;
use serde::{Deserialize, Serialize};

pub use arms::Armament;
pub use countermeasures::Countermeasure;
pub use inventory::{Inventory, Item};
pub use theft::Gear;

use crate::{ControlMask, Controls, Object, SoundId, World};
use arms::{Arms, FLARE_SLOT};
use countermeasures::Rack;
use death::Doom;

/// The shields and the energy of a new ship.
pub(crate) const FULL: f32 = 100.0;
/// The most shields or energy that a ship can hold.
pub(crate) const MOST: f32 = 200.0;
/// The seconds of afterburner in a full tank.
pub const FULL_TANK: f32 = 5.0;
/// A ship's weapon slots: ten primaries, ten secondaries and the flare.
pub const WEAPON_SLOTS: usize = 21;
const LASER_SLOT: usize = 0;
const MISSILE_SLOT: usize = 10;
/// By difficulty, the missiles on a new ship.
const FIRST_MISSILES: [f32; 5] = [7.0, 6.0, 5.0, 4.0, 3.0];

/// How much the ship rights itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Levelling {
    /// Not at all.
    Off,
    /// It rolls level.
    Bank,
    /// It rolls level, and brings its nose level when left alone.
    #[default]
    BankAndPitch,
}

/// The pilot's state. The shields are those of the ship's [`Object`]. The public fields may be
/// changed at any time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Player {
    /// From 0 to 200.
    pub energy: f32,
    /// The seconds of afterburner left, up to [`FULL_TANK`].
    pub fuel: f32,
    /// The keys held, the first in bit 0.
    pub keys: u8,
    /// The weapon slots held, slot 0 in bit 0.
    pub weapons: u32,
    /// The ammunition of each slot.
    pub ammo: [f32; WEAPON_SLOTS],
    /// The controls that answer.
    pub allowed: ControlMask,
    /// Whether the headlight is on.
    pub headlight: bool,
    /// The seconds for which nothing harms the ship.
    pub invulnerable_seconds: f32,
    /// Multiplies thrust.
    pub movement_factor: f32,
    /// Multiplies the wait between shots.
    pub recharge_factor: f32,
    /// Multiplies damage to the ship.
    pub armour_factor: f32,
    /// Multiplies the speed of the pilot's shots.
    pub weapon_speed_factor: f32,
    /// Multiplies the direct damage of the pilot's shots.
    pub damage_factor: f32,
    /// Whether the automap shows every room that is no secret.
    pub has_full_map: bool,
    /// False while the headlight is stolen.
    pub has_headlight: bool,
    /// False while the automap is stolen.
    pub has_automap: bool,
    /// How the ship rights itself indoors.
    pub levelling_indoors: Levelling,
    /// How the ship rights itself outdoors.
    pub levelling_outdoors: Levelling,
    pub(crate) ship: Handle,
    pub(crate) inventory: Inventory,
    /// The controls of the latest step, as limited.
    pub(crate) controls: Controls,
    /// The force of its engines in the latest step.
    #[serde(default)]
    pub(crate) thrust: glam::Vec3,
    /// The part of the ship's bank that comes from turning.
    pub(crate) roll: f32,
    /// Whether the ship is caught between surfaces.
    pub(crate) is_wedged: bool,
    pub(crate) next_thud: f32,
    /// The object last touched, and the count of steps after the one in which that was.
    pub(crate) last_touch: Option<(Handle, u64)>,
    /// Recent damage and drained energy, which tint the view.
    pain: f32,
    drain: f32,
    pub(crate) is_burning_fuel: bool,
    pub(crate) start: usize,
    /// The room whose waypoint the next ship appears at, instead of the start.
    waypoint: Option<usize>,
    doom: Option<Doom>,
    rapid_fire_seconds: f32,
    arms: Arms,
    /// The time as the game adds it up. Its rounding decides the step in which levelling begins.
    clock: f32,
    last_fired: f32,
    last_steered: f32,
    next_burn: f32,
    /// How far thrust has stilled the ship's idle bobbing, from 0 to 1.
    steadiness: f32,
    afterburner_sound: Option<SoundId>,
    engine_sound: Option<(bool, SoundId)>,
}

impl Player {
    pub(crate) fn new(ship: Handle, start: usize, levelling: Levelling) -> Self {
        Self {
            energy: FULL,
            fuel: FULL_TANK,
            keys: 0,
            weapons: 0,
            ammo: [0.0; WEAPON_SLOTS],
            allowed: ControlMask::all(),
            headlight: false,
            invulnerable_seconds: 0.0,
            movement_factor: 1.0,
            recharge_factor: 1.0,
            armour_factor: 1.0,
            weapon_speed_factor: 1.0,
            damage_factor: 1.0,
            has_full_map: false,
            has_headlight: true,
            has_automap: true,
            levelling_indoors: levelling,
            levelling_outdoors: levelling,
            ship,
            inventory: Inventory::default(),
            controls: Controls::default(),
            thrust: glam::Vec3::ZERO,
            roll: 0.0,
            is_wedged: false,
            next_thud: 0.0,
            last_touch: None,
            pain: 0.0,
            drain: 0.0,
            is_burning_fuel: false,
            start,
            waypoint: None,
            doom: None,
            rapid_fire_seconds: 0.0,
            arms: Arms::default(),
            clock: 0.0,
            last_fired: f32::NEG_INFINITY,
            last_steered: 0.0,
            next_burn: 0.0,
            steadiness: 0.0,
            afterburner_sound: None,
            engine_sound: None,
        }
    }

    /// The handle of the ship, which is the same all through a level.
    pub fn ship(&self) -> Handle {
        self.ship
    }

    /// False from the ship's destruction until the next one appears.
    pub fn is_alive(&self) -> bool {
        self.doom.is_none()
    }

    /// Whether the afterburner is lit.
    pub fn is_afterburning(&self) -> bool {
        self.is_burning_fuel
    }

    /// The concussion missiles on board.
    pub fn missiles(&self) -> u32 {
        self.ammo[MISSILE_SLOT] as u32
    }

    /// What the pilot carries.
    pub fn inventory(&self) -> &Inventory {
        &self.inventory
    }

    /// The number of the start at which the next ship appears, unless a waypoint room was entered.
    pub fn start(&self) -> usize {
        self.start
    }

    /// Leaves the ship with its laser and no energy.
    pub fn strip(&mut self) {
        (self.weapons, self.ammo, self.energy) = (1 << LASER_SLOT, [0.0; WEAPON_SLOTS], 0.0);
        self.arms.selected = [0; 2];
    }

    /// Gives the pilot what a new ship has.
    pub(crate) fn equip(&mut self, difficulty: usize) {
        self.strip();
        self.arms.rack = Rack::default();
        self.weapons |= 1 << MISSILE_SLOT | 1 << FLARE_SLOT;
        self.ammo[MISSILE_SLOT] = FIRST_MISSILES[difficulty];
        (self.energy, self.fuel, self.rapid_fire_seconds) = (FULL, FULL_TANK, 0.0);
        (self.movement_factor, self.recharge_factor, self.armour_factor) = (1.0, 1.0, 1.0);
        (self.weapon_speed_factor, self.damage_factor) = (1.0, 1.0);
        (self.allowed, self.has_headlight, self.has_automap) = (ControlMask::all(), true, true);
    }
}

/// What the pilot takes into the next level. See [`World::loadout`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loadout {
    shields: f32,
    energy: f32,
    weapons: u32,
    ammo: [f32; WEAPON_SLOTS],
    items: Vec<Item>,
    selected: [u8; 2],
    rack: Rack,
}

impl World {
    /// The pilot.
    pub fn player(&self) -> &Player {
        &self.player
    }

    /// The pilot, for changing.
    pub fn player_mut(&mut self) -> &mut Player {
        &mut self.player
    }

    /// The pilot's ship.
    pub fn ship(&self) -> &Object {
        self.objects.get(self.player.ship).expect("the ship is never removed")
    }

    /// The pilot's ship, for changing.
    pub fn ship_mut(&mut self) -> &mut Object {
        self.objects.get_mut(self.player.ship).expect("the ship is never removed")
    }

    /// The ship's page in the game's tables, or the defaults that stand in for it.
    pub fn ship_page(&self) -> &ShipPage {
        &self.fixed.ship
    }

    /// Weapons, countermeasures, mission items, and shields and energy above 100, for the next
    /// level's settings. A dead pilot has a new ship's.
    pub fn loadout(&self) -> Loadout {
        let mut player = self.player.clone();
        if !player.is_alive() {
            player.equip(self.difficulty());
        }
        let Player { energy, weapons, ammo, arms: Arms { selected, rack, .. }, inventory, .. } =
            player;
        let items =
            inventory.items().iter().filter(|item| item.outlasts_level()).cloned().collect();
        let (shields, energy) = (self.ship().shields.max(FULL), energy.max(FULL));
        Loadout { shields, energy, weapons, ammo, items, selected, rack }
    }

    pub(crate) fn load_out(&mut self, loadout: &Loadout) {
        self.ship_mut().shields = loadout.shields;
        let ammo = std::array::from_fn(|slot| loadout.ammo[slot].min(self.ammo_limit(slot)));
        let player = &mut self.player;
        (player.energy, player.weapons, player.ammo) = (loadout.energy, loadout.weapons, ammo);
        (player.arms.selected, player.arms.rack) = (loadout.selected, loadout.rack.clone());
        for item in &loadout.items {
            player.inventory.add(item.clone());
        }
    }

    /// Lets go of all that the pilot holds, without firing it.
    pub(crate) fn drop_controls(&mut self) {
        (0..2).for_each(|trigger| _ = self.quiet_trigger(trigger));
        self.let_go();
        let player = &mut self.player;
        (player.arms.zoom, player.arms.since_lock) = ((0.0, 0.0), None);
        (player.controls, player.thrust) = Default::default();
    }

    pub(crate) fn step_ship(&mut self, controls: &Controls) {
        if !self.player.is_alive() {
            self.player.controls = Controls::default();
            self.step_doom(controls);
            return;
        }
        let is_disabled =
            self.cut_scene().is_some_and(|(scene, age)| scene.covers(scene.disabled, age));
        let controls =
            if is_disabled { Controls::default() } else { controls.limited(self.player.allowed) };
        let before = std::mem::replace(&mut self.player.controls, controls);
        if controls.headlight && !before.headlight && self.player.has_headlight {
            self.player.headlight ^= true;
            self.play_sound(crate::sounds::HEADLIGHT, 1.0);
        }
        self.work_inventory(&controls, &before);
        self.work_countermeasures(&controls, &before);
        self.work_selection(&controls, &before);
        let steering = self.pull_triggers(&controls, &before);
        self.fly(&steering);
        self.feel_room();
    }
}
