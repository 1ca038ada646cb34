//! The AI's functions. The engine has errands, which are the goals that send an object somewhere.

use adit_level::{Handle, Location};
use adit_script::NONE;
use adit_world::{Destination, ERRAND_SLOTS, Errand, ErrandFlags, Joint, Task};
use glam::Vec3;

use super::access::{Failure, exchange, found};
use crate::host::{Host, index};
use crate::numbers::{AiGoalValue, AiValue};
use crate::pointer::Ptr;

const GET_TO_OBJECT: i32 = 0x4;
const ATTACH: i32 = 0x8;
const SET_DOWN: i32 = 0x100;
const FOLLOW_PATH: i32 = 0x4000;
const GET_TO_POINT: i32 = 0x10_0000;
/// The goal flag that makes the object the child of an attachment, rather than the parent.
const LANDS: u32 = 0x400_0000;
const DISABLED: u32 = 0x4000;

entries! { host;
    22 AI_GoalFollowPathSimple(
        object: Handle, path: usize, id: i32, flags: u32, slot: usize
    ) -> Option<usize> = None => {
        let task = Task::Path { path, first: 0, last: usize::MAX, next: None };
        let errand = Errand::new(task, id, ErrandFlags::from_bits_retain(flags));
        host.cx.world.give_errand(object, slot, errand).then_some(slot)
    };
    23 AI_PowerSwitch(object: Handle, on: bool) -> bool = false =>
        host.object_mut(object).map(|found| found.ai.powered = on).is_some();
    24 AI_TurnTowardsVectors() -> bool = true => host.unserved("AI_TurnTowardsVectors")?;
    25 AI_SetType() => host.unserved("AI_SetType")?;
    26 AI_FindHidePos(
        _hider: Handle, _seeker: Handle, _seconds: f32, room: Ptr<i32>
    ) -> Vec3 = Vec3::ZERO => {
        room.set(NONE);
        host.unserved("AI_FindHidePos")?
    };
    27 AI_GoalAddEnabler() -> i32 = NONE => host.unserved("AI_GoalAddEnabler")?;
    28 AI_AddGoal(
        object: Handle, kind: i32, slot: usize, _influence: f32, id: i32, flags: u32
    ) -> Option<usize> = None => {
        let task = host.task(object, kind, flags)?;
        let errand = Errand::new(task, id, ErrandFlags::from_bits_retain(flags));
        host.cx.world.give_errand(object, slot, errand).then_some(slot)
    };
    29 AI_ClearGoal(object: Handle, slot: Option<usize>) => host.object_mut(object)?.ai.cancel(slot);
    30 AI_Value(object: Handle, op: i8, selector: i8, value: Ptr) =>
        host.access((op, selector, value), |host, access, selector| {
            let ai = &mut found(host.object_mut(object))?.ai;
            match selector {
                AiValue::F_MAX_SPEED => access.field(&mut ai.max_speed),
                AiValue::F_MAX_DELTA_SPEED => access.field(&mut ai.acceleration),
                AiValue::F_MAX_TURN_RATE => access.field(&mut ai.turn_rate),
                AiValue::I_FLAGS => exchange!(bits access, flags = if ai.powered { 0 } else { DISABLED } =>
                    ai.powered = flags & DISABLED == 0),
                AiValue::I_TARGET_HANDLE => access.get_only(NONE).and(Err(Failure::Unserved)),
                _ => Err(Failure::Unserved),
            }
        })?;
    32 AI_GetRoomPathPoint(room: usize) -> Vec3 = Vec3::ZERO =>
        host.cx.world.level().rooms.get(room)?.path_point;
    35 AI_SetGoalFlags(object: Handle, slot: usize, flags: u32, on: bool) -> bool = false => {
        host.errand(object, slot)?.flags.set(ErrandFlags::from_bits_retain(flags), on);
        true
    };
    36 AI_SetGoalCircleDist(object: Handle, slot: usize, distance: f32) =>
        host.errand(object, slot)?.arrival_distance = distance;
    83 AI_IsObjFriend() -> bool = false => host.unserved("AI_IsObjFriend")?;
    84 AI_IsObjEnemy() -> bool = false => host.unserved("AI_IsObjEnemy")?;
    85 AI_GoalValue(object: Handle, slot: i8, op: i8, selector: i8, value: Ptr) -> bool = false =>
        host.access((op, selector, value), |host, access, selector| {
            let errand = found(host.errand(object, index(slot)));
            match selector {
                AiGoalValue::B_USED => access.get(errand.is_ok()),
                AiGoalValue::F_CIRCLE_DIST => access.field(&mut errand?.arrival_distance),
                _ => errand.and(Err(Failure::Unserved)),
            }
        }).is_some();
    87 AI_GetCurGoalIndex(object: Handle) -> Option<usize> = None => {
        let ai = &host.object(object)?.ai;
        (0..ERRAND_SLOTS).rfind(|slot| ai.errand(*slot).is_some())
    };
    118 AI_IsDestReachable(object: Handle, room: usize) -> bool = false =>
        host.cx.world.route(object, Destination::Room(room))?.is_open();
    119 AI_IsObjReachable(object: Handle, target: Handle) -> bool = false =>
        host.cx.world.route(object, Destination::Object(target))?.is_open();
}

impl Host<'_> {
    fn errand(&mut self, object: Handle, slot: usize) -> Option<&mut Errand> {
        self.object_mut(object)?.ai.errand_mut(slot)
    }

    /// Takes the variable arguments of a goal.
    fn task(&mut self, object: Handle, kind: i32, flags: u32) -> Option<Task> {
        Some(match kind {
            GET_TO_OBJECT => Task::GoTo(Destination::Object(self.next()?)),
            GET_TO_POINT => {
                let (point, room): (Ptr<Vec3>, Location) = (self.next()?, self.next()?);
                Task::GoTo(Destination::Point(point.get()?, room))
            }
            FOLLOW_PATH => {
                let path = self.next()?;
                let [first, last, next] =
                    [(); 3].map(|()| self.next::<Option<usize>>()??.checked_sub(1));
                Task::Path {
                    path,
                    first: first.unwrap_or(0),
                    last: last.unwrap_or(usize::MAX),
                    next,
                }
            }
            ATTACH | SET_DOWN => {
                let (target, point, plug) = (self.next()?, self.next()?, self.next()?);
                let (share, is_aligned, is_by_radius): (f64, bool, bool) =
                    (self.next()?, self.next()?, self.next()?);
                let joint = match (is_by_radius, is_aligned) {
                    (true, _) => Joint::Radius(share as f32),
                    (_, true) => Joint::Aligned(plug),
                    _ => Joint::Free(plug),
                };
                let (parent, child) = match kind {
                    SET_DOWN => {
                        (target, (0..32).find_map(|at| self.cx.world.attached_child(object, at))?)
                    }
                    _ if flags & LANDS != 0 => (target, object),
                    _ => (object, target),
                };
                Task::Dock { target, parent, point, child, joint }
            }
            _ => return self.unserved(&format!("AI_AddGoal for goals of type {kind:#x}")),
        })
    }
}
