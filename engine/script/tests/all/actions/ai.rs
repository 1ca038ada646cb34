use adit_world::{AiStatus, Task, Team};

use super::{Case, case};
use crate::lab::Run;

fn bot(run: &Run) -> &adit_world::Ai {
    &run.object("Bot").unwrap().ai
}

fn targets_the_pilot(run: &Run) -> bool {
    bot(run).target() == Some(run.world.player().ship())
}

#[rustfmt::skip]
pub(super) fn cases() -> Vec<Case> {
    vec![
        case(r#"aAIFlags(set, 0x400, "Bot")"#, targets_the_pilot),
        case(r#"aAISetTarget("Bot", $P)"#, targets_the_pilot),
        case(r#"aAISetTeam(65536, "Bot")"#, |r| bot(r).flags().team() == Team::Rebel && !targets_the_pilot(r))
            .following(r#"aAISetTarget("Bot", $P)"#),
        case(r#"aAISetFOV("Bot", 120)"#,
            |r| (bot(r).settings.field_of_view - 0.5).abs() < 1e-4 && !bot(r).status.contains(AiStatus::SEES_TARGET)),
        case(r#"aAISetMode("Bot", 1)"#,
            |r| bot(r).goal(1).is_some_and(|goal| matches!(goal.task, Task::Wander(Some(_)))) && r.object("Bot").unwrap().velocity.length() > 5.0)
            .then(r#"aAIFlags(set, 0x40, "Bot")"#),
    ]
}
