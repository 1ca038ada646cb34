//! Dodging shots, and fleeing a fight that goes badly.

use adit_formats::table::{AiFlags, AiSenses};
use adit_level::Handle;
use serde::{Deserialize, Serialize};

use super::goal::STOCK_ID;
use super::perception::CLICK_RANGE;
use super::slots::BLENDED;
use super::teams::Regard;
use super::{AiGoal, AiGoalFlags, Enabler, Notice, Task};
use crate::{Object, World};

const FLEEING_SLOT: usize = 3;
/// How far an AI looks for friends and enemies when it takes stock, and among how many objects.
const COMPANY_RANGE: f32 = 100.0;
const MOST_COMPANY: usize = 50;

/// How an AI has been faring.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Records {
    pub(super) next_time: f32,
    pub(super) was_hit: bool,
    pub(super) has_dodged: bool,
    /// Its shields and its number of friends, the latest first.
    past: Option<[(f32, usize); 4]>,
}

impl World {
    /// Records an AI's shields and company, and perhaps makes it flee.
    pub(super) fn take_stock(&mut self, handle: Handle) -> Option<()> {
        let next_time = self.time() + self.between(3.0, 5.0);
        let whims = [self.random(), self.random()];
        let object = self.object(handle)?;
        let (ai, shields) = (&object.ai, object.shields);
        let caution = ai.settings.self_preservation;
        let [friends, enemies] = if caution > 0.0 { self.company(object) } else { [0, 0] };
        let mut past = ai.records.past.unwrap_or([(shields, friends); 4]);
        let (shields_then, friends_then) = past[((4.0 * caution) as usize).min(3)];
        let is_weak = shields < caution * object.full_shields() && ai.records.has_dodged;
        let is_losing = shields_then - shields > shields_then * (1.0 - caution) / 4.0;
        let is_deserted = caution > 0.5 && friends_then > 0 && friends == 0 && enemies > 0;
        let has_cause = whims[0] < caution && is_weak && friends < 2
            || whims[1] < caution && is_losing
            || is_deserted;
        let flees = has_cause && ai.is_alert() && ai.goal(FLEEING_SLOT).is_none();
        past.rotate_right(1);
        past[0] = (shields, friends);
        self.mind(handle)?.records = Records { next_time, past: Some(past), ..Records::default() };
        if flees {
            use AiGoalFlags as F;
            let flags = F::PERMANENT | F::KEEP | F::FLEE_SPEED | F::FACE_VELOCITY;
            let mut goal = AiGoal::new(Task::Wander(None), STOCK_ID, flags);
            goal.add_enabler(Enabler::Until(5.0 + 10.0 * caution));
            self.add_goal(handle, FLEEING_SLOT, AiGoal { influence: 2.0, ..goal });
        }
        Some(())
    }

    /// The numbers of friends and of enemies nearby.
    fn company(&self, object: &Object) -> [usize; 2] {
        let near: Vec<_> = self.actors_near(object, COMPANY_RANGE, MOST_COMPANY).collect();
        let regards = || near.iter().map(|other| self.regard(object, other));
        [Regard::Friend, Regard::Enemy].map(|wanted| regards().filter(|&r| r == wanted).count())
    }

    /// A shot has been fired. Robots hear the pilot's, and may dodge those that are meant for them.
    pub(crate) fn ai_notices_shot(&mut self, shot: Handle) -> Option<()> {
        let shooter = self.object(self.object(shot)?.parent?)?;
        let (from, target) = (shooter.location, shooter.ai.target);
        let may_notice = |world: &Self, handle| {
            world.object(handle).is_some_and(|o| o.thinks() && world.may_see(o.location, from))
        };
        if shooter.handle != self.player.ship {
            let target = target.filter(|&target| may_notice(self, target))?;
            self.notify(target, Notice::ShotFired, Some(shot));
            return self.dodge(target, shot, AiGoalFlags::empty());
        }
        self.make_noise(CLICK_RANGE);
        self.copy_pilots_shot(shot);
        for handle in self.robots.drawn.clone() {
            if may_notice(self, handle) {
                self.notice_pilots_shot(handle, shot);
            }
        }
        Some(())
    }

    fn notice_pilots_shot(&mut self, handle: Handle, shot: Handle) -> Option<()> {
        self.give_away_target(handle, true);
        self.notify(handle, Notice::ShotFired, Some(shot));
        let (whim, object) = (self.random(), self.object(handle)?);
        let ai = &object.ai;
        let dodges = ai.settings.senses.contains(AiSenses::SHOTS)
            && ai.is_alert()
            && whim < ai.settings.dodge_chance
            && self.has_in_view(object, ai.actual.direction);
        (dodges || ai.is_guide).then(|| self.dodge(handle, shot, AiGoalFlags::DODGE_SPEED))?
    }

    fn dodge(&mut self, handle: Handle, shot: Handle, speed: AiGoalFlags) -> Option<()> {
        self.mind(handle).filter(|ai| ai.has(AiFlags::DODGES) || ai.is_guide)?;
        self.add_goal(handle, BLENDED, AiGoal::new(Task::Dodge(shot), STOCK_ID, speed)).map(drop)
    }
}
