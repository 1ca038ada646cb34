//! The pages that a pilot calls up: the goals and the message log.

use adit_level::GoalFlags;
use adit_world::World;

use super::{Page, Row};
use crate::MessageLog;

impl Page {
    /// The goals that the pilot knows of, with the descriptions of those still to do.
    pub fn of_goals(world: &World) -> Self {
        let mut rows = Vec::new();
        for (is_secondary, heading) in [(false, "Primary"), (true, "Secondary")] {
            let active = world.active_goals(is_secondary);
            let goals = world.goals().iter().enumerate().filter(|(number, goal)| {
                let is_listed = goal.flags.contains(GoalFlags::ENABLED | GoalFlags::LISTED);
                goal.flags.contains(GoalFlags::SECONDARY) == is_secondary
                    && (is_listed || active.contains(number))
            });
            rows.extend(goals.clone().next().map(|_| Row::heading(heading)));
            for (_, goal) in goals {
                let ends = [(GoalFlags::COMPLETED, "complete"), (GoalFlags::FAILED, "failed")];
                let end = ends.into_iter().find(|(flag, _)| goal.flags.contains(*flag));
                rows.push(Row::new(goal.name.text(), end.map_or("", |(_, word)| word)));
                rows.extend(end.is_none().then(|| Row::text(goal.description.text())));
            }
        }
        Self::listing("Goals", rows, "This level has none yet.")
    }

    /// The message log, and then the HUD's past lines, each with the latest first.
    pub fn of_messages(world: &World, shown: &MessageLog) -> Self {
        let entries = world.message_log().iter().rev().flat_map(|(title, text)| {
            let heading = (!title.is_empty()).then(|| Row::heading(title));
            heading.into_iter().chain([Row::text(text)])
        });
        let mut rows: Vec<_> = entries.collect();
        rows.extend(shown.past_lines().next().map(|_| Row::heading("On the HUD")));
        rows.extend(shown.past_lines().rev().map(Row::text));
        Self::listing("Messages", rows, "There are none yet.")
    }

    fn listing(title: &str, rows: Vec<Row>, otherwise: &str) -> Self {
        Self::new(title, if rows.is_empty() { vec![Row::text(otherwise)] } else { rows })
    }
}
