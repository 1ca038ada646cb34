//! The part of the AI that the engine has: objects that go where a script sends them.

use adit_level::{Handle, ObjectType};
use adit_world::{Destination, Errand, ErrandFlags, Joint, Object, Task};

use super::Entry;
use crate::Context;

const AI_DISABLED: u32 = 0x4000;
const MOST_ATTACHMENT_POINTS: usize = 32;

pub(super) const FUNCTIONS: &[Entry] = functions! { cx;
    aAISetState(on: bool, object: Handle) => cx.world.object_mut(object)?.ai.powered = on;
    aAISetMaxSpeed(object: Handle, speed: f32) => cx.world.object_mut(object)?.ai.max_speed = speed;
    qAIQueryMaxSpeed(object: Handle) => cx.world.object(object)?.ai.max_speed;
    aAIClearGoal(slot: i32, object: Handle) =>
        cx.world.object_mut(object)?.ai.cancel(slot.try_into().ok());
    aAIGoalSetCircleDistance(object: Handle, slot: usize, distance: f32) =>
        cx.world.object_mut(object)?.ai.errand_mut(slot)?.arrival_distance = distance;

    aAIGoalFollowPathSimple(object: Handle, path: i32, flags: u32, id: i32, slot: usize) => {
        let path = path.try_into().ok()?;
        let task = Task::Path { path, first: 0, last: usize::MAX, next: None };
        give(cx, object, task, (slot, flags, id))
    };
    aAIGoalFollowPath(
        object: Handle, path: i32, first: i32, last: i32, next: i32,
        slot: usize, flags: u32, id: i32
    ) => {
        let (first, last) = (node(first).unwrap_or(0), node(last).unwrap_or(usize::MAX));
        let task = Task::Path { path: path.try_into().ok()?, first, last, next: node(next) };
        give(cx, object, task, (slot, flags, id))
    };
    aAIGoalGotoRoom(object: Handle, room: usize, slot: usize, flags: u32, id: i32) =>
        give(cx, object, Task::GoTo(Destination::Room(room)), (slot, flags, id));
    aAIGoalGotoObject(object: Handle, target: Handle, slot: usize, flags: u32, id: i32) =>
        give(cx, object, Task::GoTo(Destination::Object(target)), (slot, flags, id));

    aAIGoalPickUpObject(
        parent: Handle, point: usize, child: Handle, plug: usize, aligned: bool,
        slot: usize, flags: u32, id: i32
    ) => {
        let joint = if aligned { Joint::Aligned(plug) } else { Joint::Free(plug) };
        let task = Task::Dock { target: child, parent, point, child, joint };
        give(cx, parent, task, (slot, flags, id))
    };
    aAIGoalPickUpObjectRad(
        parent: Handle, point: usize, child: Handle, fraction: f32, slot: usize, flags: u32, id: i32
    ) => {
        // The game carries a powerup at half the distance.
        let is_powerup = |found: &Object| found.object_type() == ObjectType::POWERUP;
        let is_powerup = cx.world.object(child).is_some_and(is_powerup);
        let joint = Joint::Radius(if is_powerup { fraction / 2.0 } else { fraction });
        let task = Task::Dock { target: child, parent, point, child, joint };
        give(cx, parent, task, (slot, flags, id))
    };
    aAIGoalLandOnObject(
        child: Handle, plug: usize, parent: Handle, point: usize, slot: usize, flags: u32, id: i32
    ) => {
        let joint = Joint::Aligned(plug);
        let task = Task::Dock { target: parent, parent, point, child, joint };
        give(cx, child, task, (slot, flags, id))
    };
    aAIGoalSetObjectOnObject(
        carrier: Handle, plug: usize, parent: Handle, point: usize, slot: usize, flags: u32, id: i32
    ) => {
        let mut points = 0..MOST_ATTACHMENT_POINTS;
        let child = points.find_map(|at| cx.world.attached_child(carrier, at))?;
        let joint = Joint::Aligned(plug);
        let task = Task::Dock { target: parent, parent, point, child, joint };
        give(cx, carrier, task, (slot, flags, id))
    };

    #[lacks = "every flag but the one that disables the AI"]
    aAIFlags(sets: bool, flags: u32, object: Handle) =>
        cx.world.object_mut(object).filter(|_| flags & AI_DISABLED != 0)?.ai.powered = !sets;
};

/// Scripts count nodes from 1.
fn node(number: i32) -> Option<usize> {
    usize::try_from(number).ok()?.checked_sub(1)
}

fn give(cx: &mut Context, object: Handle, task: Task, (slot, flags, id): (usize, u32, i32)) {
    cx.world.give_errand(object, slot, Errand::new(task, id, ErrandFlags::from_bits_retain(flags)));
}
