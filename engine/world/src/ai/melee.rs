//! Striking the target at close quarters.

use adit_formats::table::AiFlags;
use adit_level::Handle;

use super::moves::{ALERT, BLOWS, RECOVERIES};
use super::{AiStatus, Notice};
use crate::{Damage, DamageKind, STEP_SECONDS, World};

/// How far between their surfaces a blow lands.
const REACH: f32 = 5.0;
/// By difficulty, the factor on the energy that a blow without damage drains.
const DRAIN: [f32; 5] = [0.5, 0.75, 1.0, 1.75, 2.5];

impl World {
    /// Starts the charge when the pause is over, and the blow in time for it to land.
    pub(super) fn consider_blow(&mut self, handle: Handle) -> Option<()> {
        let (now, ai) = (self.time(), self.mind(handle)?);
        let kinds = [AiFlags::MELEE_1, AiFlags::MELEE_2].map(|flag| ai.has(flag));
        let is_ready = ai.is_alert() && ai.since_sensed(now) < 4.0 && now >= ai.next_melee_time;
        if !is_ready || kinds == [false; 2] || ai.has(AiFlags::MELEE_FORBIDDEN) {
            return None;
        }
        ai.status.insert(AiStatus::IN_MELEE);
        let object = self.object(handle)?;
        let (ai, playback) = (&object.ai, object.playback?);
        let (current, queued) = object.moves()?;
        let is_free = (current == ALERT || RECOVERIES.contains(&current))
            && !queued.is_some_and(|next| BLOWS.contains(&next));
        let is_ahead = ai.perceived.direction.dot(object.orientation().z_axis) >= 0.8;
        let target = self.object(ai.target.filter(|_| is_free && is_ahead)?)?;
        let lengths = [0, 1].map(|k| f32::from(kinds[k]) * self.range_of(object, BLOWS[k]).seconds);
        let wind_up = (lengths[0] + lengths[1]) / (f32::from(kinds[0]) + f32::from(kinds[1]));
        let seconds = playback.seconds_left() + STEP_SECONDS + wind_up;
        let offset = target.position() - object.position();
        let motion = object.velocity - target.velocity;
        let nearest = offset - motion * (offset.dot(motion) / motion.length_squared()).min(seconds);
        let will_meet =
            offset.dot(motion) > 0.0 && nearest.length() <= object.radius + target.radius + 4.5;
        if ai.perceived.distance > 100.0 || !(will_meet || offset.length() <= REACH) {
            return None;
        }
        // The game's flags are crossed: the first one plays the second blow.
        let is_second = if kinds == [true; 2] { self.happens(0.5) } else { kinds[0] };
        self.request_animation(handle, BLOWS[usize::from(is_second)])
    }

    /// The animation of a blow has ended.
    pub(super) fn land_blow(&mut self, handle: Handle, blow: usize) -> Option<()> {
        self.object(handle).filter(|object| !object.is_dying())?;
        let (now, ai) = (self.time(), self.mind(handle)?);
        let settings = &ai.settings;
        let amount = [settings.melee_damage_1, settings.melee_damage_2][blow];
        ai.next_melee_time = now + [settings.melee_pause_1, settings.melee_pause_2][blow];
        let (target, lands) = (ai.target, ai.actual.distance <= REACH);
        self.notify_of(handle, Notice::MeleeStruck, target, None, blow);
        let target = target.filter(|_| lands)?;
        self.notify_of(handle, Notice::MeleeHit, Some(target), None, blow);
        if amount >= 1.0 {
            let damage = Damage::new(amount, DamageKind::Melee);
            self.damage(target, Damage { attacker: Some(handle), ..damage });
        } else if amount == 0.0 && target == self.player.ship {
            let drained = self.between(14.0, 18.0) * DRAIN[self.difficulty()];
            self.drain_energy(drained);
        }
        Some(())
    }
}
