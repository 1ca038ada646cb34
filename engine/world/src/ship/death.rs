//! The pilot's death, from the last of the shields to the next ship.

use adit_bytes::text::same;
use adit_formats::table::{PhysicsFlags, WeaponFlags};
use adit_level::{Location, ObjectType};
use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};

use super::arms::{BANK, FLARE_SLOT};
use super::countermeasures::COUNTERMEASURES;
use super::powerups::powerup_for;
use super::{FULL, Player};
use crate::angles::{HALF_TURN, looking, rotation, tidy};
use crate::weapons::Blast;
use crate::{
    Controls, Damage, DamageKind, DeathFlags, Event, Happening, Message, Movement, Pose, Probe,
    Receiver, STEP_SECONDS, Timed, World, sounds,
};

const RESPAWN_SECONDS: f32 = 3.0;
const RESPAWN_INVULNERABILITY: f32 = 2.0;
/// With shields below this the ship may be blown out of the air.
const OVERKILL: f32 = -100.0;
/// The share of the ship's radius that counts against walls as it tumbles, with a little to spare.
const CRASH_SHARE: f32 = 0.45;
const DEBRIS_SPEED: f32 = 30.0;
const STEPS_BETWEEN_PARTS: u64 = 80;
const FASTEST_DROP: f32 = 20.0;
const MOST_SINGLE_DROPS: usize = 3;
/// The nearest, the usual and the farthest distance of the camera.
const CAMERA_RANGE: [f32; 3] = [40.0, 80.0, 150.0];
const CAMERA_TRIES: usize = 12;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Doom {
    seconds: f32,
    /// When the ship explodes, unless it meets a wall first. `None` once it has.
    fuse: Option<f32>,
    sheds_parts: bool,
    camera: Vec3,
}

impl Player {
    /// Whether any button would now bring a new ship.
    pub fn can_respawn(&self) -> bool {
        self.doom.is_some_and(|doom| doom.seconds >= RESPAWN_SECONDS)
    }

    /// Whether the ship has exploded, and there is nothing left of it to see or hit.
    pub fn is_wrecked(&self) -> bool {
        self.doom.is_some_and(|doom| doom.fuse.is_none())
    }
}

impl World {
    pub(crate) fn destroy_ship(&mut self) {
        self.doom_ship(false);
    }

    pub(super) fn doom_ship(&mut self, is_by_robot: bool) {
        if !self.player.is_alive() {
            return;
        }
        let (roll, ship) = (self.random(), self.ship());
        let is_outdoors = ship.location.room().is_none();
        let sheds_parts = !is_by_robot && is_outdoors && roll > 0.75;
        let (fuse, falls) = match roll {
            ..0.25 => (3.0, true),
            _ if sheds_parts => (4.0, true),
            ..0.5 if !is_by_robot && ship.shields < OVERKILL => (2.5, true),
            _ => (2.0, false),
        };
        let (handle, camera) = (ship.handle, ship.position());
        self.player.doom = Some(Doom { seconds: 0.0, fuse: Some(fuse), sheds_parts, camera });
        self.drop_controls();
        self.silence_engine();
        let ship = self.ship_mut();
        (ship.spin, ship.shields) = (Vec3::splat(HALF_TURN), ship.shields.min(-1.0));
        ship.physics.flags.set(PhysicsFlags::GRAVITY, falls);
        self.place_death_camera();
        self.show(Message::line("Ship destroyed"));
        self.report(Happening::PlayerDied);
        self.raise(Receiver::Level, Event::PlayerDied(handle));
    }

    /// Takes the place of flying while the pilot is dead.
    pub(super) fn step_doom(&mut self, controls: &Controls) -> Option<()> {
        let doom = self.player.doom.as_mut()?;
        doom.seconds += STEP_SECONDS;
        let Doom { seconds, fuse, sheds_parts, .. } = *doom;
        let respawns = self.player.can_respawn() && controls.has_any_button();
        if let Some(fuse) = fuse {
            let ship = self.ship_mut();
            ship.pose.orientation =
                tidy(ship.orientation() * rotation(Vec3::splat(HALF_TURN) * STEP_SECONDS));
            let handle = ship.handle;
            if sheds_parts && self.steps.is_multiple_of(STEPS_BETWEEN_PARTS) {
                let parts = DeathFlags::BREAKS_UP | DeathFlags::DEBRIS_SMOKES;
                self.show_wreckage(handle, parts, DEBRIS_SPEED / 3.0);
            }
            if respawns || seconds >= fuse || self.is_crashing() {
                self.blow_ship_up();
            } else if self.ship().movement != Movement::None && self.ship().attachment.is_none() {
                self.slide(handle, Vec3::ZERO);
            }
        }
        self.place_death_camera();
        respawns.then(|| self.respawn(controls))
    }

    fn is_crashing(&self) -> bool {
        let ship = self.ship();
        let ahead = ship.position() + ship.velocity * STEP_SECONDS;
        let ray = Probe::ray(ship.position(), ship.location, ahead);
        self.cast(&Probe { radius: ship.radius * CRASH_SHARE, ..ray }).is_some()
    }

    fn blow_ship_up(&mut self) {
        use DeathFlags as F;
        let ship = self.ship_mut();
        (ship.velocity, ship.spin, ship.burning) = (Vec3::ZERO, Vec3::ZERO, Timed::default());
        let (handle, center, location) = (ship.handle, ship.position(), ship.location);
        let radius = 3.0 * ship.radius;
        let show = F::FIREBALL | F::MEDIUM | F::BLAST_RING | F::BREAKS_UP | F::DEBRIS_SMOKES;
        self.show_wreckage(handle, show, DEBRIS_SPEED);
        self.play_sound_at(sounds::BUILDING_EXPLODES, center, location, 1.0);
        let harm = Damage::new(9.0 * radius, DamageKind::Blast);
        self.blasts.push(Blast {
            center,
            location,
            radius,
            seconds: 0.0,
            born: self.time(),
            to_ship: 0.0,
            to_others: Damage { attacker: Some(handle), ..harm },
            impulse: 6.0 * radius,
            reached: [handle].into(),
        });
        self.player.doom.iter_mut().for_each(|doom| doom.fuse = None);
        self.drop_belongings();
    }

    fn drop_belongings(&mut self) {
        self.spill("Shield", None);
        self.spill("Energy", None);
        for slot in (1..FLARE_SLOT).filter(|&slot| self.player.holds(slot)).collect::<Vec<_>>() {
            let (ammo, single) =
                (self.player.ammo[slot], self.slot_powerup(slot).unwrap_or_default().to_owned());
            match powerup_for(slot, true) {
                _ if slot < BANK => _ = self.spill(&single, Some(ammo)),
                Some(pack) if ammo >= 1.0 => _ = self.spill(pack, Some(ammo)),
                _ => (0..MOST_SINGLE_DROPS.min(ammo as usize))
                    .for_each(|_| _ = self.spill(&single, None)),
            }
        }
        self.drop_inventory();
        let kinds = self.player.countermeasures().to_vec();
        let is_dropped = |_: &_| kinds.len() == 1 || self.random.bool();
        for kind in kinds.iter().filter(is_dropped).take(3).collect::<Vec<_>>() {
            let known = COUNTERMEASURES.iter().find(|c| same(c.1, &kind.weapon));
            if let Some(&(powerup, _, _, count)) = known {
                (0..kind.count.div_ceil(count).min(2)).for_each(|_| _ = self.spill(powerup, None));
            }
        }
        let energy = self.player.energy;
        self.player.strip();
        self.player.energy = energy;
    }

    /// Throws a powerup out of the wreck, with this much ammunition instead of its page's.
    pub(super) fn spill(&mut self, name: &str, ammo: Option<f32>) -> Option<()> {
        let ship = self.ship();
        let (pose, parent) = (Pose::new(ship.position(), Mat3::IDENTITY), Some(ship.handle));
        let dropped = self.create(ObjectType::POWERUP, name, pose, ship.location, parent)?;
        self.object_mut(dropped)?.ammo = ammo;
        self.throw_out(dropped)
    }

    pub(super) fn throw_out(&mut self, dropped: adit_level::Handle) -> Option<()> {
        let (velocity, ship) = (self.scatter(FASTEST_DROP), self.player.ship);
        let object = self.object_mut(dropped)?;
        object.parent = Some(ship);
        if object.movement != Movement::None {
            object.velocity = velocity;
        }
        Some(())
    }

    /// Moves the camera if it is too near, too far or behind a wall, and there is a better place.
    fn place_death_camera(&mut self) -> Option<()> {
        let [nearest, usual, farthest] = CAMERA_RANGE;
        let (center, location) = (self.ship().position(), self.ship().location);
        let mut best = self.player.doom?.camera;
        let is_lost = !(0.0..=farthest).contains(&best.distance(center))
            || self.cast(&Probe::sight(center, location, best)).is_some();
        let mut enough = if is_lost { 0.0 } else { best.distance(center) };
        if enough >= nearest {
            return None;
        }
        // In a small room it would otherwise jump on every step.
        enough *= 2.0;
        for _ in 0..CAMERA_TRIES {
            let way = Vec3::from([(); 3].map(|()| self.effects.random.f32() - 0.5));
            let step = way.normalize_or(Vec3::Z) * usual;
            let probe = Probe { radius: 2.0, ..Probe::sight(center, location, center + step) };
            let share = self.cast(&probe).map_or(1.0, |contact| contact.fraction);
            if share * usual >= enough {
                (best, enough) = (center + step * share, share * usual);
            }
        }
        self.player.doom.as_mut()?.camera = best;
        Some(())
    }

    /// Where the dead pilot's ship is watched from.
    pub(crate) fn death_view(&self, blend: f32) -> Option<(Pose, Location)> {
        let (ship, eye) = (self.ship(), self.player.doom?.camera);
        let eye = if crate::space::mesh::is_sane(eye) { eye } else { ship.position() };
        let pose = Pose::new(eye, looking(ship.pose_between(blend).position - eye, Vec3::Y));
        Some((pose, self.follow(ship.position(), ship.location, eye)))
    }

    /// Brings a dying pilot back, with next to no shields.
    pub(crate) fn revive_pilot(&mut self) {
        if self.player.doom.take().is_some() {
            let falls = self.fixed.ship.physics.flags.contains(PhysicsFlags::GRAVITY);
            let ship = self.ship_mut();
            ship.physics.flags.set(PhysicsFlags::GRAVITY, falls);
            (ship.spin, ship.shields) = (Vec3::ZERO, 1.0);
        }
    }

    fn respawn(&mut self, controls: &Controls) {
        let (handle, difficulty) = (self.player.ship, self.difficulty());
        let litter = self.objects.handles(|object| match object.kind.weapon() {
            Some(page) => !page.flags.contains(WeaponFlags::COUNTERMEASURE),
            None => object.dying.is_some(),
        });
        litter.into_iter().for_each(|object| self.delete(object));
        self.effects.clear_away();
        self.player.equip(difficulty);
        self.revive_pilot();
        // The press that brings the ship should do nothing else.
        let (now, player) = (self.time(), &mut self.player);
        player.controls = controls.limited(player.allowed);
        player.arms.cycles.iter_mut().for_each(|cycle| cycle.last_fired = Some(now));
        self.player.invulnerable_seconds = RESPAWN_INVULNERABILITY;
        self.detach(handle);
        let ship = self.ship_mut();
        (ship.velocity, ship.spin, ship.shields) = (Vec3::ZERO, Vec3::ZERO, FULL);
        (ship.burning, ship.cloak_seconds, ship.slowing) = (Timed::default(), 0.0, 1.0);
        if let Some((pose, location)) = self.respawn_place() {
            self.teleport(handle, pose, location);
        }
        self.report(Happening::PlayerRespawned);
        self.raise(Receiver::Level, Event::PlayerRespawned(handle));
    }
}
