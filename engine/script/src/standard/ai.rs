//! Robots, and whatever else has AI: their settings, teams, targets and goals.

use adit_level::Handle;
use adit_world::{AiFlags, AiGoal, AiGoalFlags, AiStatus, AiType, Destination, Joint, Task};

use super::Entry;
use crate::Context;
use crate::value::raw;

pub(super) const FUNCTIONS: &[Entry] = functions! { cx;
    aAISetState(on: bool, object: Handle) => cx.world.power_ai(object, on);
    aAISetMaxSpeed(object: Handle, speed: f32) => cx.world.ai_mut(object)?.max_speed = speed;
    qAIQueryMaxSpeed(object: Handle) => cx.world.ai(object)?.max_speed;
    aAISetFOV(object: Handle, degrees: f32) => cx.world.set_field_of_view(object, degrees)?;
    aAISetMode(object: Handle, mode: i32) =>
        cx.world.set_ai_type(object, AiType(mode.try_into().ok()?))?;
    aAIFlags(on: bool, flags: u32, object: Handle) =>
        cx.world.change_ai_flags(object, AiFlags::from_bits_retain(flags), on)?;
    aAISetTeam(team: u32, object: Handle) =>
        cx.world.set_team(object, AiFlags::from_bits_retain(team).team())?;
    aAISetTarget(object: Handle, target: Handle) =>
        cx.world.set_target(object, Some(target).filter(|it| it.0 != u32::MAX))?;
    qAIGetTarget(object: Handle) =>
        raw(cx.world.ai(object).filter(|ai| ai.in_control).and_then(|ai| ai.target()));
    qAIIsObjectAware(object: Handle) => cx.world.ai(object).filter(|ai| ai.in_control)?.is_aware();
    qAICloseToTarget(object: Handle) =>
        cx.world.ai(object).filter(|ai| ai.in_control)?.status.contains(AiStatus::NEAR_TARGET);

    aAIClearGoal(slot: i32, object: Handle) => cx.world.ai_mut(object)?.cancel(slot.try_into().ok());
    aAIGoalSetCircleDistance(object: Handle, slot: usize, distance: f32) =>
        cx.world.ai_mut(object)?.goal_mut(slot)?.arrival_distance = distance;
    aAIGoalFollowPathSimple(object: Handle, path: usize, flags: u32, id: i32, slot: usize) =>
        give(cx, object, Task::path(path), (slot, flags, id));
    aAIGoalFollowPath(
        object: Handle, path: usize, first: i32, last: i32, next: i32,
        slot: usize, flags: u32, id: i32
    ) => give(cx, object, Task::numbered_path(path, [first, last, next]), (slot, flags, id));
    aAIGoalGotoRoom(object: Handle, room: usize, slot: usize, flags: u32, id: i32) =>
        _ = cx.world.send_to_room(object, room, slot, id, AiGoalFlags::from_bits_retain(flags));
    aAIGoalGotoObject(object: Handle, target: Handle, slot: usize, flags: u32, id: i32) =>
        give(cx, object, Task::GoTo(Destination::Object(target)), (slot, flags, id));

    aAIGoalPickUpObject(
        parent: Handle, point: usize, child: Handle, plug: usize, aligned: bool,
        slot: usize, flags: u32, id: i32
    ) => {
        let joint = if aligned { Joint::Aligned(plug) } else { Joint::Free(plug) };
        dock(cx, parent, (child, point, joint), (slot, flags, id))
    };
    aAIGoalPickUpObjectRad(
        parent: Handle, point: usize, child: Handle, fraction: f32, slot: usize, flags: u32, id: i32
    ) => dock(cx, parent, (child, point, Joint::Radius(fraction)), (slot, flags, id));
    aAIGoalLandOnObject(
        child: Handle, plug: usize, parent: Handle, point: usize, slot: usize, flags: u32, id: i32
    ) => {
        let flags = flags | AiGoalFlags::LANDS.bits();
        dock(cx, child, (parent, point, Joint::Aligned(plug)), (slot, flags, id))
    };
    aAIGoalSetObjectOnObject(
        carrier: Handle, plug: usize, parent: Handle, point: usize, slot: usize, flags: u32, id: i32
    ) => {
        let task = cx.world.setting_down(carrier, parent, point, Joint::Aligned(plug));
        give(cx, carrier, task, (slot, flags, id))
    };
};

/// The slot, the flags and the id that a script gives a goal.
type Terms = (usize, u32, i32);

fn give(cx: &mut Context, object: Handle, task: Task, (slot, flags, id): Terms) {
    cx.world.add_goal(object, slot, AiGoal::new(task, id, AiGoalFlags::from_bits_retain(flags)));
}

fn dock(
    cx: &mut Context,
    object: Handle,
    (other, point, joint): (Handle, usize, Joint),
    terms: Terms,
) {
    let task =
        cx.world.docking(object, other, point, joint, AiGoalFlags::from_bits_retain(terms.1));
    give(cx, object, task, terms);
}
