//! What rooms do to the ship, and its damage.

use adit_level::{Location, ObjectType, terrain};
use glam::{Vec3, Vec4};

use super::FULL;
use crate::{Damage, DamageKind, Happening, Message, Pose, STEP_SECONDS, World, sounds};

const REFUEL_RATE: f32 = 25.0;
const SUNBURN_RATE: f32 = 2.0;
/// Ground brighter than this, of 255, is in the sun.
const SUNLIT: u8 = 178;
/// How much of the damage and of the drained energy that tint the view is forgotten in a second.
const PAIN_FADE: f32 = 40.0;
const DRAIN_FADE: f32 = 36.0;

impl World {
    pub(crate) fn enter_room(&mut self, location: Location) {
        self.report(Happening::RoomEntered(location));
        if let Some(room) = location.room() {
            self.room_entered_for_goals(room);
        }
    }

    pub(super) fn feel_room(&mut self) {
        let number = match self.ship().location {
            _ if !self.player.is_alive() => return,
            Location::Room(number) => number,
            Location::Terrain(cell) => {
                let terrain::Terrain { sky, light: [brightness, ..], .. } = &self.level().terrain;
                if sky.damage > 0.0 && brightness[cell] > SUNLIT {
                    self.scorch(SUNBURN_RATE, DamageKind::Fire);
                }
                return;
            }
        };
        let Some(room) = self.room(number) else { return };
        let (damage, damage_kind, refuels, secret) =
            (room.damage, room.damage_kind, room.refuels, room.secret);
        if damage > 0.0 {
            use DamageKind::*;
            let kinds = [Scripted, Electrical, Matter, Melee, Blast, Impact, Corrosive];
            self.scorch(damage, kinds.get(usize::from(damage_kind)).copied().unwrap_or_default());
        }
        if refuels && self.player.energy < FULL {
            self.player.energy = (self.player.energy + REFUEL_RATE * STEP_SECONDS).min(FULL);
            self.keep_sounding(sounds::REFUEL, 1.0);
            self.noise_of(sounds::REFUEL, 1.0);
        }
        if secret {
            self.find_secret(number);
        }
        if self.fixed.waypoints.contains_key(&number) {
            self.player.waypoint = Some(number);
        }
    }

    /// Deals a second's damage at once, once a second.
    fn scorch(&mut self, rate: f32, kind: DamageKind) {
        if self.time() >= self.player.next_burn {
            self.player.next_burn = self.time() + 1.0 - STEP_SECONDS / 2.0;
            self.hurt_ship(Damage::new(rate, kind));
        }
    }

    fn find_secret(&mut self, room: usize) {
        let mut pending = vec![room];
        while let Some(number) = pending.pop() {
            if self.room_mut(number).is_some_and(|room| std::mem::take(&mut room.secret)) {
                pending.extend(self.level().rooms[number].portals.iter().filter_map(|p| p.room));
            }
        }
        self.show(Message::line("You have found a secret area"));
        self.play_sound(sounds::GAME_MESSAGE, 1.0);
    }

    pub(crate) fn hurt_ship(&mut self, damage: Damage) {
        let amount = damage.amount * self.player.armour_factor * self.fixed.ship.armour;
        if self.is_in_cut_scene()
            || !(self.player.is_alive() && amount.is_finite() && amount != 0.0)
        {
            return;
        }
        let is_invulnerable = self.player.invulnerable_seconds > 0.0;
        let sound = match damage.kind {
            _ if is_invulnerable => sounds::INVULNERABLE_HIT,
            DamageKind::Scripted => "",
            DamageKind::Electrical => sounds::HIT_ENERGY,
            DamageKind::Matter | DamageKind::Energy => sounds::HIT_MATTER,
            DamageKind::Blast => sounds::HIT_BLAST,
            DamageKind::Fire => sounds::HIT_FIRE,
            DamageKind::Impact => sounds::HIT_WALL,
            DamageKind::Melee => sounds::HIT_MELEE,
            DamageKind::Corrosive => sounds::VOLATILE_HISS,
        };
        self.keep_sounding(sound, 1.0);
        if !is_invulnerable {
            self.ship_mut().shields -= amount;
            self.player.pain = (self.player.pain + amount).clamp(0.0, FULL);
            self.report(Happening::PlayerHurt(amount));
            self.let_go();
            if self.ship().shields < 0.0 {
                let killer = damage.attacker.and_then(|attacker| self.object(attacker));
                self.doom_ship(killer.is_some_and(|killer| killer.has_ai()));
            }
        }
    }

    /// Takes energy from the pilot, as some robots do.
    pub fn drain_energy(&mut self, amount: f32) {
        if amount > 0.0 && self.player.is_alive() {
            self.player.energy = (self.player.energy - amount).max(0.0);
            self.player.drain = (self.player.drain + amount).min(FULL);
            self.keep_sounding(sounds::ENERGY_DRAINED, 1.0);
        }
    }

    /// The colour and opacity that damage, drained energy or a charge lay over the pilot's view.
    pub(crate) fn ship_tint(&self) -> Vec4 {
        let tints = [
            Vec3::X.extend(0.4 * (self.player.pain / 20.0).min(1.0)),
            Vec3::Z.extend(0.6 * (self.player.drain / 18.0).min(1.0)),
            Vec3::new(1.0, 0.0, 1.0).extend(0.25 * self.charge(0).max(self.charge(1))),
        ];
        tints.into_iter().fold(Vec4::ZERO, |most, tint| if tint.w > most.w { tint } else { most })
    }

    /// Makes the next ship appear at the start with this number, if the level has it.
    pub fn set_waypoint(&mut self, start: usize) {
        if self.start_place(start).is_some() {
            (self.player.start, self.player.waypoint) = (start, None);
        }
    }

    fn start_place(&self, number: usize) -> Option<(Pose, Location)> {
        self.place_of(self.level().player_start(number)?)
    }

    /// Where a placed object is. For those that a ship appears at, the room is checked.
    pub(crate) fn place_of(&self, placed: &adit_level::Object) -> Option<(Pose, Location)> {
        let pose = Pose::new(placed.position, placed.orientation);
        let (pose, location) = self.checked_place(pose, placed.location)?;
        let holds_ship = matches!(placed.object_type, ObjectType::PLAYER | ObjectType::WAYPOINT);
        let found = holds_ship.then(|| self.locate(pose.position, location)).flatten();
        let is_credible = |found: &Location| {
            found.room().is_some()
                || !self.fixed.space.is_in_bounds(self.level(), pose.position, location)
        };
        Some((pose, found.filter(is_credible).unwrap_or(location)))
    }

    pub(crate) fn step_player(&mut self) {
        let player = &mut self.player;
        player.clock += STEP_SECONDS;
        player.pain = (player.pain - PAIN_FADE * STEP_SECONDS).max(0.0);
        player.drain = (player.drain - DRAIN_FADE * STEP_SECONDS).max(0.0);
        player.rapid_fire_seconds = (player.rapid_fire_seconds - STEP_SECONDS).max(0.0);
        let was_invulnerable = player.invulnerable_seconds > 0.0;
        player.invulnerable_seconds = (player.invulnerable_seconds - STEP_SECONDS).max(0.0);
        if was_invulnerable && player.invulnerable_seconds == 0.0 {
            self.play_sound_on(sounds::INVULNERABILITY_OFF, self.player.ship, 0.5);
        }
    }

    pub(super) fn respawn_place(&self) -> Option<(Pose, Location)> {
        let waypoint = self.player.waypoint.and_then(|room| self.fixed.waypoints.get(&room));
        let waypoint = waypoint.and_then(|&index| self.place_of(&self.level().objects[index]));
        waypoint.or_else(|| self.start_place(self.player.start))
    }
}
