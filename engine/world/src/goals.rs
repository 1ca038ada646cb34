//! What the pilot must do. As in the game, any one item of a goal completes it.

use std::collections::BTreeMap;

use adit_level::{Goal, GoalFlags, GoalItemKind, GoalListFlags, Handle};

use crate::{Event, Happening, Message, Receiver, World, sounds};

fn is_open(goal: &Goal) -> bool {
    goal.flags.contains(GoalFlags::ENABLED)
        && !goal.flags.intersects(GoalFlags::COMPLETED | GoalFlags::FAILED)
}

impl World {
    /// The level's goals as they now stand. A goal's number is its position here.
    pub fn goals(&self) -> &[Goal] {
        &self.goals.list
    }

    /// A goal, for changing its texts, priority or items. This raises no event.
    pub fn goal_mut(&mut self, number: usize) -> Option<&mut Goal> {
        self.goals.list.get_mut(number)
    }

    /// The flags of the goals as a whole.
    pub fn goal_list_flags(&self) -> GoalListFlags {
        self.goals.flags
    }

    /// The number of the first goal with this name, in any letter case.
    pub fn find_goal(&self, name: &str) -> Option<usize> {
        self.goals().iter().position(|goal| goal.name.matches(name))
    }

    /// The goals to work on now, primary or secondary: in each list, the open ones that come first.
    pub fn active_goals(&self, secondary: bool) -> Vec<usize> {
        let open = || {
            let goals = self.goals().iter().enumerate();
            goals.filter(|(_, g)| is_open(g) && g.flags.contains(GoalFlags::SECONDARY) == secondary)
        };
        let mut first = BTreeMap::new();
        for (_, goal) in open() {
            let priority = first.entry(goal.list).or_insert(goal.priority);
            *priority = goal.priority.min(*priority);
        }
        open().filter(|(_, g)| first[&g.list] == g.priority).map(|(number, _)| number).collect()
    }

    /// Sets or clears flags of a goal. Completing it tells the script and the pilot.
    pub fn set_goal_flags(&mut self, number: usize, flags: GoalFlags, on: bool) {
        let Some(goal) = self.goal_mut(number) else { return };
        let was_done = goal.flags.contains(GoalFlags::COMPLETED);
        goal.flags.set(flags, on);
        if was_done || !goal.flags.contains(GoalFlags::COMPLETED) {
            return;
        }
        self.report(Happening::GoalCompleted(number));
        self.raise(Receiver::Level, Event::GoalComplete(number));
        let goal = &self.goals.list[number];
        if goal.flags.contains(GoalFlags::ENABLED) {
            let text = match goal.completion_message.text() {
                message if message.trim().is_empty() => format!("Completed: {}", goal.name.text()),
                message => message.into(),
            };
            let name = goal.name.text().into_owned();
            self.keep_in_log(&name, &text);
            self.show(Message::banner(text));
            self.play_sound(sounds::GOAL_COMPLETE, 1.0);
        }
    }

    pub(crate) fn room_entered_for_goals(&mut self, room: usize) {
        self.achieve(GoalItemKind::ROOM, room as i32, GoalFlags::BY_ENTERING | GoalFlags::ENABLED);
    }

    pub(crate) fn trigger_fired_for_goals(&mut self, trigger: usize) {
        let needed = GoalFlags::BY_TRIGGER | GoalFlags::ENABLED;
        self.achieve(GoalItemKind::TRIGGER, trigger as i32, needed);
    }

    pub(crate) fn object_gone_for_goals(&mut self, handle: Handle) {
        self.achieve(GoalItemKind::OBJECT, handle.0.cast_signed(), GoalFlags::BY_DESTROYING);
    }

    fn achieve(&mut self, kind: GoalItemKind, target: i32, needed: GoalFlags) {
        for number in 0..self.goals.list.len() {
            let Goal { flags, items, .. } = &mut self.goals.list[number];
            let mut items = items.iter_mut().filter(|_| flags.contains(needed));
            if let Some(item) = items.find(|i| (i.kind, i.target) == (kind, target) && !i.done) {
                item.done = true;
                self.set_goal_flags(number, GoalFlags::COMPLETED, true);
                self.raise(Receiver::Level, Event::GoalItemComplete(number));
            }
        }
    }

    pub(crate) fn step_goals(&mut self) {
        let is_indoors = self.ship().location.room().is_some();
        let here = if is_indoors { GoalItemKind::ANY_ROOM } else { GoalItemKind::TERRAIN_CELL };
        for number in 0..self.goals.list.len() {
            let goal = &mut self.goals.list[number];
            if is_open(goal) && goal.items.first().is_some_and(|item| item.kind == here) {
                goal.items[0].done = true;
                self.set_goal_flags(number, GoalFlags::COMPLETED, true);
            }
        }
        let is_due = |goal: &Goal| is_open(goal) && !goal.flags.contains(GoalFlags::SECONDARY);
        let was_told = self.goals.flags.contains(GoalListFlags::PRIMARIES_DONE);
        if !was_told && !self.goals().iter().any(is_due) {
            self.goals.flags |= GoalListFlags::PRIMARIES_DONE;
            self.raise(Receiver::Level, Event::AllGoalsComplete);
        }
    }
}
