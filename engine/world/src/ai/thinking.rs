//! The order of an AI's step.

use adit_formats::table::{AiFlags, AiSenses};
use adit_level::Handle;
use glam::Vec3;

use super::{AiStatus, MOSTLY_AWARE};
use crate::{Event, Receiver, World};

impl World {
    /// One step of anything that is neither piloted nor a shot.
    pub(crate) fn step_body(&mut self, handle: Handle) -> Option<()> {
        self.survey(handle);
        let object = self.object(handle)?;
        let mut thrust = Vec3::ZERO;
        if object.thinks() {
            thrust = self.think(handle).unwrap_or_default();
        } else if object.ai.in_control {
            self.halt_errand(handle);
        } else if object.playback.is_some() && !object.has_ai() {
            self.advance_animation(handle);
        }
        match self.object(handle)?.is_walker() {
            true => self.walk(handle),
            false => self.drift(handle, thrust),
        }
    }

    /// Gives the thrust that keeps the velocity which it has chosen.
    fn think(&mut self, handle: Handle) -> Option<Vec3> {
        let now = self.time();
        self.advance_animation(handle);
        self.work_guns(handle);
        let ai = self.mind(handle)?;
        if ai.has(AiFlags::STAYS_AWARE) {
            ai.rouse(MOSTLY_AWARE);
        }
        let chooses = ai.has(AiFlags::CHOOSES_TARGET) && now >= ai.next_target_time;
        let looks = ai.settings.senses.contains(AiSenses::SIGHT);
        if now >= ai.records.next_time {
            self.take_stock(handle);
        }
        if chooses {
            self.choose_target(handle);
        }
        if looks {
            self.look(handle);
        }
        let ai = self.mind(handle)?;
        let (distance, circle) = (ai.perceived.distance, ai.settings.circle_distance);
        let is_near = ai.is_near(ai.status.contains(AiStatus::NEAR_TARGET), distance, circle);
        ai.status.set(AiStatus::NEAR_TARGET, is_near && ai.target.is_some());
        ai.status.remove(AiStatus::IN_MELEE);
        let is_awake = ai.awareness > 0.0 || ai.has(AiFlags::PERSISTENT);
        let thrust = is_awake.then(|| self.act(handle)).flatten();
        self.request_moves(handle);
        self.mind(handle)?.fade(now);
        thrust
    }

    fn act(&mut self, handle: Handle) -> Option<Vec3> {
        self.raise(Receiver::Object(handle), Event::AiFrame);
        self.object(handle).filter(|object| object.thinks() && !object.is_dying())?;
        self.update_goals(handle);
        let is_flinching = self.object(handle)?.is_flinching();
        let thrust = (!is_flinching).then(|| self.steer(handle)).flatten();
        self.fight(handle);
        thrust
    }
}
