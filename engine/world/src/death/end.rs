//! The end of a death: the explosion, what is dropped and what is left.

use adit_bytes::text::same;
use adit_formats::table::{GenericPage, ItemDrop, named};
use adit_level::{Handle, Location, ObjectType};
use glam::{Mat3, Vec3};

use super::{Death, DeathFlags, Dying, is_fighter};
use crate::angles::looking;
use crate::weapons::Blast;
use crate::{Damage, DamageKind, Happening, Movement, Object, Pose, World, sounds};

const IMPULSE_BY_DAMAGE: f32 = 50.0;
/// The view shakes within this many radii of an explosion.
const SHAKE_RADII: f32 = 30.0;
const MOST_BLASTS: usize = 128;
const FADE_SECONDS: f32 = 2.0;
const FASTEST_DROP: f32 = 17.5;
const MOST_DROPS: i16 = 32;
/// Flags of a page's second drop.
const FIRST_IF_WEAPON_IS_NEW: u8 = 1;
const SECOND_IF_NO_FIRST: u8 = 2;
/// The kinds that leave their stumps behind. The game has these in its code, not in its table.
const STUMPS: [(&str, &str); 4] = [
    ("swatter", "swatter(deadmodel)"),
    ("L10 swatter", "swatter(deadmodel)"),
    ("Hangturret", "Securityturret(DEAD)"),
    ("Lance", "Lance(DEAD)"),
];

impl World {
    pub(super) fn end_life(&mut self, handle: Handle) -> Option<()> {
        let object = self.object_mut(handle)?;
        let dying = object.dying.as_mut()?;
        dying.has_ended = true;
        let dying @ Dying { death: Death { flags, .. }, debris_speed, .. } = *dying;
        let (kind, is_seen) = (object.kind.clone(), object.is_present());
        let (pose, location, is_kill) = (object.pose, object.location, is_fighter(object));
        self.report(Happening::ObjectKilled(handle));
        if let Some(door) = self.door_mut(handle) {
            door.blast();
        }
        if is_seen {
            let explodes = flags.intersects(DeathFlags::FIREBALL | DeathFlags::BREAKS_UP);
            if !flags.contains(DeathFlags::EARLY_SOUND) {
                self.sound_explosion(handle);
            }
            self.show_wreckage(handle, flags, debris_speed);
            let dropped = kind.generic().map(|page| self.drop_contents(page, pose, location));
            if explodes {
                self.burst(handle, dying.is_pilots, dropped.unwrap_or_default());
            }
            self.leave_stump(handle);
        }
        if dying.is_pilots {
            self.add_score(kind.generic().map_or(0, |page| page.score.into()));
            self.cues.kills = self.cues.kills.saturating_add(is_kill.into());
        }
        let object = self.object_mut(handle)?;
        (object.dying, object.destroyable) = (None, false);
        if flags.contains(DeathFlags::REMAINS) && kind.door().is_none() {
            (object.is_wreck, object.movement) = (true, Movement::None);
            (object.velocity, object.spin) = (Vec3::ZERO, Vec3::ZERO);
            self.stop_sounds_on(handle);
        } else if flags.contains(DeathFlags::FADES_AFTER) {
            let death = Death { flags: DeathFlags::FADES, delay: FADE_SECONDS };
            object.dying = Some(Dying { death, seconds: FADE_SECONDS, ..dying });
        } else {
            object.is_doomed = true;
        }
        Some(())
    }

    /// The blast of an object's page, which spares what it has dropped, and the shake of the view.
    fn burst(&mut self, handle: Handle, is_pilots: bool, mut spared: Vec<Handle>) -> Option<()> {
        let object = self.object(handle)?;
        let (kind, radius) = (object.kind.clone(), object.radius);
        let (center, location) = (object.position(), object.location);
        let distance = center.distance(self.ship().position());
        if distance < SHAKE_RADII * radius {
            self.shake(5.0 * radius - distance / 6.0);
        }
        let page = kind.generic()?;
        if self.blasts.len() >= MOST_BLASTS {
            self.warn_once("too many objects explode at once, so some have no blast");
            return None;
        }
        spared.push(handle);
        let attacker = Some(if is_pilots { self.player.ship } else { handle });
        self.blasts.push(Blast {
            center,
            location,
            radius: page.blast_radius,
            seconds: page.blast_time,
            born: self.time(),
            to_ship: page.damage,
            to_others: Damage { attacker, ..Damage::new(page.damage, DamageKind::Blast) },
            impulse: IMPULSE_BY_DAMAGE * page.damage,
            reached: spared.into_iter().collect(),
        });
        Some(())
    }

    pub(super) fn sound_explosion(&mut self, handle: Handle) -> Option<()> {
        let object = self.object(handle)?;
        let (kind, position, location) = (object.kind.clone(), object.position(), object.location);
        let own = kind.generic().and_then(|page| named(&page.explosion_sound));
        let standard = match kind.object_type {
            ObjectType::BUILDING => sounds::BUILDING_EXPLODES,
            ObjectType::DOOR => sounds::ROBOT_EXPLODES[1],
            _ => sounds::ROBOT_EXPLODES[handle.slot() % 2],
        };
        self.play_sound_at(own.unwrap_or(standard), position, location, 1.0).map(drop)
    }

    fn drop_contents(&mut self, page: &GenericPage, pose: Pose, location: Location) -> Vec<Handle> {
        let [first, second] = &page.drops;
        let drop_some = |world: &mut Self, entry: &ItemDrop| {
            let Some(name) = named(&entry.object) else { return Vec::new() };
            let tries = 0..entry.count.min(MOST_DROPS);
            let count = tries.filter(|_| world.random() < entry.chance).count();
            (0..count).map_while(|_| world.drop_powerup(name, pose, location)).collect()
        };
        let is_spare =
            second.flags & FIRST_IF_WEAPON_IS_NEW != 0 && self.holds_weapon_in(&first.object);
        let mut dropped = if is_spare { Vec::new() } else { drop_some(self, first) };
        if second.flags & SECOND_IF_NO_FIRST == 0 || dropped.is_empty() {
            dropped.extend(drop_some(self, second));
        }
        dropped
    }

    /// Makes an object, which its page may say is no powerup, and sends it off at random.
    fn drop_powerup(&mut self, name: &str, pose: Pose, location: Location) -> Option<Handle> {
        let upright = Pose::new(pose.position, Mat3::IDENTITY);
        let dropped = self.create(ObjectType::POWERUP, name, upright, location, None)?;
        let velocity = self.scatter(FASTEST_DROP);
        let object = self.object_mut(dropped)?;
        // One without a page has no drag to stop it.
        if object.movement != Movement::None && object.kind.is_known {
            object.velocity = velocity;
        }
        Some(dropped)
    }

    fn leave_stump(&mut self, handle: Handle) -> Option<()> {
        let object = self.object(handle)?;
        let (_, name) = STUMPS.iter().find(|(whole, _)| same(whole, object.kind_name()))?;
        self.data().generic(name)?;
        let (footing, location) = (object.pose.carrying(foot(object)), object.location);
        let stump = self.create(ObjectType::BUILDING, name, footing, location, None)?;
        let pose = footing.carrying(foot(self.object(stump)?).inverse());
        self.teleport(stump, pose, location).then_some(())
    }
}

/// Where an object's model meets the ground, in its own space.
fn foot(object: &Object) -> Pose {
    let point = || {
        let model = &object.kind.shape.as_ref()?.model;
        let point = model.ground_points.first()?;
        let part = *model.pose(0.0, 0.0).get(point.submodel)?;
        let facing = looking(part.transform_vector3(point.direction), Vec3::Z);
        Some(Pose::new(part.transform_point3(point.position), facing))
    };
    point().unwrap_or(Pose::new(Vec3::ZERO, looking(Vec3::NEG_Y, Vec3::Z)))
}
