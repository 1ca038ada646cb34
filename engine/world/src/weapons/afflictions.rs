//! What lasts of a hit: fire, slowness and wobble.

use adit_formats::table::{WeaponFlags, WeaponPage};
use adit_level::Handle;
use serde::{Deserialize, Serialize};

use crate::objects::SHOT;
use crate::{Damage, DamageKind, STEP_SECONDS, Timed, World};

const MOST_FIRE_SECONDS: f32 = 10.0;
const SEEN_FIRE_SECONDS: f32 = 6.67;
const UNSEEN_FIRE_SECONDS: f32 = 2.0;
/// The weapon whose fire lava starts, and what stands in for it.
const LAVA_WEAPON: &str = "NapalmBlob";
const LAVA_FIRE: Timed = Timed { amount: 5.0, seconds: 2.0 };
const SLOWING_BY_HIT: f32 = 0.2;
const SLOWEST: f32 = 0.3;
const RECOVERY: f32 = 1.0 / 3.0;
const WOBBLE: Timed = Timed { amount: 0.3, seconds: 1.0 };

/// What goes with an object's `burning`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Burn {
    by: Option<Handle>,
    /// When it next does harm.
    due: f32,
}

fn fire_seconds(page: &WeaponPage) -> f32 {
    let is_unseen = page.flags.contains(WeaponFlags::INVISIBLE);
    if is_unseen { UNSEEN_FIRE_SECONDS } else { SEEN_FIRE_SECONDS }
}

impl World {
    /// Adds to the time for which an object burns, taking `rate` once a second. A time of 0 or
    /// less puts the fire out.
    pub fn ignite(&mut self, handle: Handle, seconds: f32, rate: f32, by: Option<Handle>) {
        if let Some(object) = self.object_mut(handle) {
            let left = if seconds > 0.0 { object.burning.seconds.max(0.0) + seconds } else { 0.0 };
            (object.burning, object.burn.by) = (Timed { amount: rate, seconds: left }, by);
        }
    }

    /// As [`Self::ignite`], within the limit that weapons have.
    fn kindle(&mut self, handle: Handle, fire: Timed, by: Option<Handle>) -> Option<()> {
        let room = MOST_FIRE_SECONDS - self.object(handle)?.burning.seconds;
        (room > 0.0).then(|| self.ignite(handle, fire.seconds.min(room), fire.amount, by))
    }

    pub(crate) fn ignite_by_lava(&mut self, handle: Handle) {
        let is_ship = handle == self.player.ship;
        let fire = self.data().weapon(LAVA_WEAPON).map(|page| Timed {
            amount: if is_ship { page.player_damage } else { page.object_damage },
            seconds: fire_seconds(page),
        });
        match fire {
            Some(fire) => _ = self.kindle(handle, fire, None),
            None => self.object_mut(handle).into_iter().for_each(|o| o.burning = LAVA_FIRE),
        }
    }

    /// Follows a direct hit that did damage.
    pub(super) fn afflict(&mut self, handle: Handle, page: &WeaponPage, hit: Damage) -> Option<()> {
        if page.flags.contains(WeaponFlags::IGNITES) {
            let fire = Timed { amount: hit.amount, seconds: fire_seconds(page) };
            self.kindle(handle, fire, hit.attacker);
        }
        let object = self.object_mut(handle)?;
        if page.flags.contains(WeaponFlags::SLOWS) {
            object.slowing = (object.slowing - SLOWING_BY_HIT).max(SLOWEST);
        }
        if page.flags.contains(WeaponFlags::DEFORMS) {
            object.deform = WOBBLE;
        }
        Some(())
    }

    /// Of two objects that have bumped, one that burns sets the other alight.
    pub(crate) fn pass_fire(&mut self, one: Handle, other: Handle) -> Option<()> {
        let pair = [self.object(one)?, self.object(other)?];
        let [source, victim] = match pair.map(|object| object.burning.current() > 0.0) {
            [true, false] => pair,
            [false, true] => [pair[1], pair[0]],
            _ => return None,
        };
        let fire = Timed { seconds: (source.burning.seconds / 3.0).max(1.0), ..source.burning };
        let is_body = victim.object_type() != SHOT && (victim.destroyable || self.is_prey(victim));
        let (victim, by) = (is_body.then_some(victim.handle)?, source.burn.by);
        self.kindle(victim, fire, by)
    }

    /// Lets a step's worth of an object's fire and slowness pass.
    pub(crate) fn suffer(&mut self, handle: Handle) -> Option<()> {
        let now = self.time();
        let object = self.object_mut(handle)?;
        object.slowing = super::within(object.slowing + RECOVERY * STEP_SECONDS, SLOWEST, 1.0);
        let rate = object.burning.current();
        object.burning.seconds = (object.burning.seconds - STEP_SECONDS).max(0.0);
        if rate > 0.0 && now >= object.burn.due {
            object.burn.due = now + 1.0 + STEP_SECONDS / 2.0;
            let harm = Damage { attacker: object.burn.by, ..Damage::new(rate, DamageKind::Fire) };
            self.damage(handle, harm);
        }
        Some(())
    }
}
