//! The ten slots of an AI: how goals come into them, wait, and leave.

use adit_formats::table::{AiFlags, AiType};
use adit_level::Handle;

use super::goal::STOCK_ID;
use super::{
    Ai, AiGoal, AiGoalFlags, AiStatus, BARELY_AWARE, Enabler, GOAL_SLOTS, MOSTLY_AWARE, Notice,
    TASK_SLOTS, Task,
};
use crate::{Destination, Event, Object, Receiver, World};

/// The level that asks for any slot beyond the tasks'.
pub(super) const BLENDED: usize = 100;

impl Ai {
    /// The goal in a slot.
    pub fn goal(&self, slot: usize) -> Option<&AiGoal> {
        self.goals.iter().find(|(held, _)| *held == slot).map(|(_, goal)| goal)
    }

    /// The goal in a slot, for changing.
    pub fn goal_mut(&mut self, slot: usize) -> Option<&mut AiGoal> {
        self.goals.iter_mut().find(|(held, _)| *held == slot).map(|(_, goal)| goal)
    }

    /// The slot of the task that it is running: the highest that is enabled.
    pub fn current_goal(&self) -> Option<usize> {
        let runs = |(slot, goal): &&(usize, AiGoal)| {
            goal.is_enabled && (*slot < TASK_SLOTS || goal.is_errand)
        };
        self.goals.iter().rfind(runs).map(|(slot, _)| *slot)
    }

    /// Drops the goal in a slot, or all of them, with no event.
    pub fn cancel(&mut self, slot: Option<usize>) {
        self.goals.retain(|(held, _)| slot.is_some_and(|slot| slot != *held));
    }

    pub(super) fn blended(&self) -> impl Iterator<Item = &AiGoal> {
        let acts = |(slot, goal): &&(usize, AiGoal)| {
            *slot >= TASK_SLOTS && goal.is_enabled && !goal.is_errand
        };
        self.goals.iter().filter(acts).map(|(_, goal)| goal)
    }

    /// The object that a goal concerns just now.
    pub(super) fn object_of(&self, goal: &AiGoal) -> Option<Handle> {
        if goal.has(AiGoalFlags::OF_TARGET) { self.target } else { goal.task.object() }
    }

    /// Whether something is within a circle distance, given whether it was.
    pub(super) fn is_near(&self, was_near: bool, distance: f32, circle: f32) -> bool {
        (distance <= circle + 0.1 || was_near && distance <= 1.5 * circle)
            && (self.is_aware() || self.has(AiFlags::PERSISTENT))
    }

    fn slot_for(&self, level: usize, influence: f32) -> Option<usize> {
        let gives_way = |goal: &AiGoal| !goal.has(AiGoalFlags::PERMANENT);
        if level < TASK_SLOTS {
            return self.goal(level).is_none_or(gives_way).then_some(level);
        }
        (TASK_SLOTS..GOAL_SLOTS).find(|&slot| self.goal(slot).is_none()).or_else(|| {
            let weaker = self.goals.iter().filter(|(slot, goal)| {
                *slot >= TASK_SLOTS && gives_way(goal) && goal.influence < influence
            });
            weaker.min_by(|a, b| a.1.influence.total_cmp(&b.1.influence)).map(|(slot, _)| *slot)
        })
    }

    pub(super) fn put(&mut self, slot: usize, goal: AiGoal, now: f32) {
        self.cancel(Some(slot));
        self.goals_added = self.goals_added.wrapping_add(1);
        let goal = AiGoal { serial: self.goals_added, start_time: now, ..goal };
        self.goals.insert(self.goals.partition_point(|(held, _)| *held < slot), (slot, goal));
        if goal.has(AiGoalFlags::KEEPS_AWARE) {
            self.rouse(MOSTLY_AWARE);
        }
    }
}

impl World {
    /// Gives an AI a goal, with the AI's own circle distance, and says which slot took it.
    ///
    /// A `level` below [`TASK_SLOTS`] is the slot, whose goal is replaced unless it is permanent.
    /// A higher one takes a free slot beyond those, or that of a weaker goal. Fails too for an
    /// object without AI, and for a path that the level lacks.
    pub fn add_goal(&mut self, handle: Handle, level: usize, mut goal: AiGoal) -> Option<usize> {
        if let Task::Path { path, .. } = goal.task {
            self.level().paths.get(path).filter(|path| !path.nodes.is_empty())?;
        }
        let now = self.time();
        let object = self.object(handle)?;
        let is_guess = object.kind.is_guessed();
        let is_enabled = goal.enablers[0].is_none() && self.has_its_object(object, &goal);
        let ai = self.ai_mut(handle)?;
        let slot = ai.slot_for(level, goal.influence)?;
        (goal.arrival_distance, goal.is_enabled) = (ai.settings.circle_distance, is_enabled);
        ai.in_control |= is_guess;
        ai.put(slot, goal, now);
        Some(slot)
    }

    /// Replaces all of an AI's goals with those of a stock behaviour.
    pub fn set_ai_type(&mut self, handle: Handle, ai_type: AiType) -> Option<()> {
        use AiGoalFlags as F;
        let ai = self.ai_mut(handle).filter(|_| ai_type.0 <= AiType::HERD.0)?;
        ai.cancel(None);
        ai.settings.ai_type = ai_type;
        let circle = ai.settings.circle_distance;
        let object = self.object(handle)?;
        let (here, radius) = (Task::Guard(object.position(), object.location), object.radius);
        let (anyone, attack) = (Handle::default(), F::OF_TARGET | F::ATTACK_SPEED);
        let stock = |task, flags| AiGoal::new(task, STOCK_ID, flags | F::PERMANENT);
        let in_a_fight = |task, flags| {
            let mut goal = stock(task, flags);
            goal.add_enabler(Enabler::AwareAbove(BARELY_AWARE));
            goal.add_enabler(Enabler::Sensed(25.0));
            goal
        };
        let keep_range = (1, in_a_fight(Task::KeepRange(anyone), attack), circle);
        let keep_clear = AiGoal { influence: 3.0, ..stock(Task::KeepClear(anyone), F::OF_TARGET) };
        let goals = match ai_type {
            AiType::ATTACKER if circle > 0.0 => {
                vec![keep_range, (BLENDED, keep_clear, 0.55 * circle)]
            }
            AiType::ATTACKER => vec![keep_range],
            AiType::MELEE => {
                let flags = attack | F::STRAIGHT_IN_SIGHT | F::KEEP;
                let mut charge = in_a_fight(Task::GoTo(Destination::Object(anyone)), flags);
                charge.add_enabler(Enabler::Status(AiStatus::IN_MELEE));
                let strike = in_a_fight(Task::Melee, F::OF_TARGET);
                vec![keep_range, (2, charge, -100.0), (BLENDED, strike, circle)]
            }
            AiType::GUARD => {
                vec![(1, in_a_fight(here, F::empty()), 2.0 * radius), (BLENDED, keep_clear, circle)]
            }
            AiType::STALKER => vec![(1, stock(Task::Wander(None), F::KEEP), circle)],
            _ => Vec::new(),
        };
        for (level, goal, distance) in goals {
            let slot = self.add_goal(handle, level, goal)?;
            self.mind(handle)?.goal_mut(slot)?.arrival_distance = distance;
        }
        Some(())
    }

    /// Whether an object can be pursued: it is there, and neither dying nor a dead pilot.
    pub(super) fn is_alive(&self, object: &Object) -> bool {
        !object.is_dying() && (object.handle != self.player.ship || self.player.is_alive())
    }

    fn has_its_object(&self, object: &Object, goal: &AiGoal) -> bool {
        let needs_one = goal.has(AiGoalFlags::OF_TARGET) || goal.task.object().is_some();
        let found = || object.ai.object_of(goal).and_then(|other| self.object(other));
        !goal.has(AiGoalFlags::OF_GROUP)
            && (!needs_one || found().is_some_and(|other| self.is_alive(other)))
    }

    /// Works out whether the goal in a slot is enabled, and removes it if its time is up.
    pub(super) fn enable_goal(&mut self, handle: Handle, slot: usize) -> Option<bool> {
        let (now, object) = (self.time(), self.object(handle)?);
        let (ai, goal) = (&object.ai, object.ai.goal(slot)?);
        let (age, id) = (now - goal.start_time, goal.id);
        let mut is_enabled = goal.is_errand || self.has_its_object(object, goal);
        let (mut is_over, mut asks) = (false, [false; 5]);
        for (index, enabler) in goal.enablers.iter().enumerate() {
            is_enabled &= match *enabler {
                None => continue,
                Some(Enabler::Within(distance)) => goal.distance <= distance,
                Some(Enabler::Beyond(distance)) => goal.distance >= distance,
                Some(Enabler::AwareAtMost(awareness)) => ai.awareness <= awareness,
                Some(Enabler::AwareAbove(awareness)) => ai.awareness > awareness,
                Some(Enabler::Sensed(seconds)) => ai.since_sensed(now) <= seconds,
                Some(Enabler::Missed(seconds)) => now - ai.seen_time.min(ai.heard_time) > seconds,
                Some(Enabler::Status(bits)) => ai.status.intersects(bits),
                Some(Enabler::Mood(value)) => value <= 0.0,
                Some(Enabler::After(seconds)) => age > seconds,
                Some(Enabler::Until(seconds)) => {
                    is_over |= age > seconds;
                    true
                }
                Some(Enabler::Scripted) => {
                    asks[index] = true;
                    true
                }
            };
        }
        for index in (0..asks.len()).filter(|&index| asks[index]) {
            let goal = Some((slot, id));
            is_enabled = is_enabled && self.notify_of(handle, Notice::Enabler, None, goal, index);
        }
        let ai = self.mind(handle)?;
        if is_over {
            ai.cancel(Some(slot));
        }
        ai.goal_mut(slot)?.is_enabled = is_enabled;
        Some(is_enabled)
    }

    /// Tells the scripts that a goal is complete or invalid, and removes it if it is not to stay.
    pub(super) fn end_goal(&mut self, handle: Handle, slot: usize, reached: bool) -> Option<()> {
        use AiGoalFlags as F;
        let ai = self.mind(handle)?;
        let goal = ai.goal_mut(slot)?;
        let AiGoal { id, serial, is_errand, has_arrived, task, flags, .. } = *goal;
        goal.has_arrived = true;
        let is_kept = reached && flags.contains(F::KEEP);
        if is_errand && !is_kept {
            ai.cancel(Some(slot));
        } else if is_errand && has_arrived {
            return None;
        }
        let event = Event::ErrandEnded { object: handle, slot, id, reached };
        self.raise(Receiver::Level, event);
        let may_remove = self.raise(Receiver::Object(handle), event);
        let ai = self.mind(handle)?;
        let goal = ai.goal_mut(slot).filter(|goal| goal.serial == serial)?;
        let is_lasting = goal.has(F::PERMANENT) || reached && goal.has(F::KEEP);
        if may_remove && (!is_lasting || matches!(task, Task::Dock { .. }) && !is_errand) {
            ai.cancel(Some(slot));
        } else if let Task::Wander(place) = &mut goal.task
            && is_kept
        {
            (*place, goal.is_near) = (None, false);
            ai.forget_way();
        }
        Some(())
    }
}
