//! Goals, matcens, mission flags, ships and the end of the level.

use adit_level::{GeneratorStatus, GoalFlags, GoalListFlags};
use adit_world::Outcome;

use super::Entry;
use crate::Context;

pub(super) const FUNCTIONS: &[Entry] = functions! { cx;
    aGoalCompleted(goal: usize, on: bool) =>
        cx.world.set_goal_flags(goal, GoalFlags::COMPLETED, on);
    aGoalFailed(goal: usize, on: bool) => cx.world.set_goal_flags(goal, GoalFlags::FAILED, on);
    aGoalEnableDisable(on: bool, goal: usize) =>
        cx.world.set_goal_flags(goal, GoalFlags::ENABLED, on);
    aGoalItemCompleted(goal: usize, item: usize, done: bool) =>
        cx.world.goal_mut(goal)?.items.get_mut(item.checked_sub(1)?)?.done = done;
    aGoalSetGBKnowledge(knows: bool, goal: usize) =>
        cx.world.set_goal_flags(goal, GoalFlags::PLACE_UNKNOWN, !knows);
    aGoalSetPriority(goal: usize, priority: i32) => cx.world.goal_mut(goal)?.priority = priority;
    aGoalSetCompletionMessage(goal: usize, text: &str) =>
        cx.world.goal_mut(goal)?.completion_message = text.into();
    qGoalCompleted(goal: usize) => has_flag(cx, goal, GoalFlags::COMPLETED);
    qGoalFailed(goal: usize) => has_flag(cx, goal, GoalFlags::FAILED);
    qGoalEnabled(goal: usize) => has_flag(cx, goal, GoalFlags::ENABLED);
    qGoalPrimariesComplete() => cx.world.goal_list_flags().contains(GoalListFlags::PRIMARIES_DONE);

    aMatcenSetState(on: bool, matcen: usize) => cx.world.activate_matcen(matcen, on);
    aMatcenSetEnableState(on: bool, matcen: usize) =>
        cx.world.matcen_mut(matcen)?.status.set(GeneratorStatus::DISABLED, !on);
    aMatcenSetValues(matcen: usize, total: i32, speed: f32, most_alive: i32) => {
        cx.world.set_matcen_total(matcen, total);
        cx.world.set_matcen_most_alive(matcen, most_alive);
        cx.world.matcen_mut(matcen)?.speed = speed;
    };

    aMissionSetFlag(flag: i32, on: bool) => cx.host.mission().set_flag(flag, on);
    aMissionGetFlag(flag: i32) => cx.host.mission().flag(flag);
    aMissionSetSecretFlag(on: bool) => cx.host.mission().send_to_secret_level(on);
    // The game never got these two to do more.
    aMissionSetLevelFlag(_flag: i32, _on: bool) => false;
    aMissionGetLevelFlag(_flag: i32) => false;
    aEnableShip(ship: &str) => cx.world.allow_ship(ship, true);
    aDisableShip(ship: &str) => cx.world.allow_ship(ship, false);
    qIsShipEnabled(ship: &str) => cx.world.is_ship_allowed(ship);
    qGetDifficulty() => cx.world.difficulty() as i32;
    aEndLevel() => cx.world.end_level(Outcome::Won);
    aFailLevel() => cx.world.end_level(Outcome::Lost);
};

fn has_flag(cx: &Context, goal: usize, flag: GoalFlags) -> bool {
    cx.world.goals().get(goal).is_some_and(|goal| goal.flags.contains(flag))
}
