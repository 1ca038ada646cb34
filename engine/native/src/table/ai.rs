//! The AI's functions. The engine has errands, which are the goals that send an object somewhere.

use adit_script::NONE;
use adit_world::{Destination, ERRAND_SLOTS, Errand, ErrandFlags, Task};
use glam::Vec3;

use super::access::{Access, Failure, Family, Outcome, exchange, found};
use crate::frame::{Counted, entries, serve};
use crate::host::{Host, handle, index, location, number_or_none, standard};
use crate::pointer::{Plain, Raw, Slot, put};

pub(super) const ADD_GOAL: usize = 28;

const AI: Family = ("AI_Value", &["AIV"]);
const GOAL: Family = ("AI_GoalValue", &["AIGV"]);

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
        object: i32, path: i32, id: i32, flags: u32, slot: i32
    ) -> i32 = NONE => {
        host.cx.world.level().paths.get(index(path)?)?;
        standard!(host, aAIGoalFollowPathSimple(object, path, flags, id, slot));
        host.errand(object, slot).map(|_| slot)?
    };
    23 AI_PowerSwitch(object: i32, on: u8) -> i32 = 0 => {
        standard!(host, aAISetState(on, object));
        host.object(object).is_some().into()
    };
    24 AI_TurnTowardsVectors(_object: i32, _forward: Raw, _up: Raw) -> u8 = 1 =>
        host.unserved("AI_TurnTowardsVectors")?;
    25 AI_SetType(object: i32, kind: i32) => _ = standard!(host, aAISetMode(object, kind));
    26 AI_FindHidePos(
        _hider: i32, _seeker: i32, _seconds: f32, room: Slot<i32>
    ) -> Vec3 = Vec3::ZERO => {
        put(room, NONE);
        host.unserved("AI_FindHidePos")?
    };
    27 AI_GoalAddEnabler(
        _object: i32, _slot: i32, _kind: i32, _share: f32, _interval: f32, _data: Raw
    )
        -> i32 = NONE => host.unserved("AI_GoalAddEnabler")?;
    29 AI_ClearGoal(object: i32, slot: i32) => _ = standard!(host, aAIClearGoal(slot, object));
    30 AI_Value(object: i32, op: i8, selector: i8, value: Raw) =>
        host.access(AI, (op, selector, value), |host, access| host.ai_value(access, object))?
            .give_nothing();
    32 AI_GetRoomPathPoint(room: i32) -> Vec3 = Vec3::ZERO =>
        host.cx.world.level().rooms.get(index(room)?)?.path_point;
    35 AI_SetGoalFlags(object: i32, slot: i32, flags: u32, on: u8) -> i32 = 0 => {
        host.errand(object, slot)?.flags.set(ErrandFlags::from_bits_retain(flags), on != 0);
        1
    };
    36 AI_SetGoalCircleDist(object: i32, slot: i32, distance: f32) =>
        _ = standard!(host, aAIGoalSetCircleDistance(object, slot, distance));
    83 AI_IsObjFriend(_object: i32, _other: i32) -> bool = false =>
        host.unserved("AI_IsObjFriend")?;
    84 AI_IsObjEnemy(_object: i32, _other: i32) -> bool = false => host.unserved("AI_IsObjEnemy")?;
    85 AI_GoalValue(
        object: i32, slot: i8, op: i8, selector: i8, value: Raw, _part: i8
    ) -> bool = false => {
        let missing = host.access(GOAL, (op, selector, value), |host, access| {
            goal_value(access, found(host.errand(object, slot.into()))?)
        });
        missing.map(Access::give_nothing).is_none()
    };
    87 AI_GetCurGoalIndex(object: i32) -> i8 = NONE as i8 => {
        let ai = &host.object(object)?.ai;
        number_or_none((0..ERRAND_SLOTS).rfind(|slot| ai.errand(*slot).is_some())) as i8
    };
    118 AI_IsDestReachable(object: i32, room: i32) -> bool = false =>
        host.cx.world.route(handle(object), Destination::Room(index(room)?))?.is_open();
    119 AI_IsObjReachable(object: i32, target: i32) -> bool = false =>
        host.cx.world.route(handle(object), Destination::Object(handle(target)))?.is_open();
}

/// `AI_AddGoal`, behind [`crate::machine::add_goal`]. `first` is the first extra integer or
/// pointer, `fraction` the one extra double, and `rest` the address of the further integers.
#[allow(clippy::too_many_arguments)]
pub(crate) extern "C" fn add_goal(
    object: i32,
    kind: i32,
    slot: i32,
    _influence: f32,
    id: i32,
    flags: u32,
    first: Raw,
    fraction: f64,
    rest: Raw,
) -> i32 {
    serve(Counted::Here, NONE, move |host| {
        // Each takes up eight bytes, and only those that the goal has may be looked at.
        let extra = |at: usize| rest.array::<[i32; 2]>(at as i32 + 1)[at][0];
        let target = first.address() as i32;
        host.object(object).and(index(slot).filter(|slot| *slot < ERRAND_SLOTS))?;
        match kind {
            GET_TO_OBJECT => standard!(host, aAIGoalGotoObject(object, target, slot, flags, id)),
            FOLLOW_PATH => {
                let [from, to, next] = [0, 1, 2].map(extra);
                standard!(host, aAIGoalFollowPath(object, target, from, to, next, slot, flags, id))
            }
            GET_TO_POINT => {
                let point = first.read::<Vec3>().filter(|point| point.is_usable())?;
                let task = Task::GoTo(Destination::Point(point, location(extra(0))));
                let errand = Errand::new(task, id, ErrandFlags::from_bits_retain(flags));
                host.cx.world.give_errand(handle(object), index(slot)?, errand).into()
            }
            SET_DOWN => {
                let [socket, plug] = [0, 1].map(extra);
                standard!(
                    host,
                    aAIGoalSetObjectOnObject(object, plug, target, socket, slot, flags, id)
                )
            }
            ATTACH => {
                let [socket, plug, is_aligned, is_by_radius] = [0, 1, 2, 3].map(extra);
                if flags & LANDS != 0 {
                    standard!(
                        host,
                        aAIGoalLandOnObject(object, plug, target, socket, slot, flags, id)
                    )
                } else if is_by_radius != 0 {
                    let share = fraction as f32;
                    standard!(
                        host,
                        aAIGoalPickUpObjectRad(object, socket, target, share, slot, flags, id)
                    )
                } else {
                    standard!(
                        host,
                        aAIGoalPickUpObject(
                            object, socket, target, plug, is_aligned, slot, flags, id
                        )
                    )
                }
            }
            _ => host.unserved(&format!("AI_AddGoal for goals of type {kind:#x}"))?,
        };
        host.errand(object, slot).map(|_| slot)
    })
}

impl Host<'_> {
    fn errand(&mut self, object: i32, slot: i32) -> Option<&mut Errand> {
        self.object_mut(object)?.ai.errand_mut(index(slot)?)
    }

    fn ai_value(&mut self, access: Access, object: i32) -> Outcome {
        let ai = &mut found(self.object_mut(object))?.ai;
        match access.selector {
            "F_MAX_SPEED" => access.field(&mut ai.max_speed),
            "F_MAX_DELTA_SPEED" => access.field(&mut ai.acceleration),
            "F_MAX_TURN_RATE" => access.field(&mut ai.turn_rate),
            "I_FLAGS" => exchange!(bits access, flags = if ai.powered { 0 } else { DISABLED } => {
                ai.powered = flags & DISABLED == 0;
                if flags & !DISABLED != 0 {
                    self.unserved::<()>("AI flags other than the one that disables it");
                }
            }),
            _ => Err(Failure::Unserved),
        }
    }
}

fn goal_value(access: Access, errand: &mut Errand) -> Outcome {
    match (access.selector, errand.task) {
        ("B_USED", _) => access.get(1u8),
        ("F_CIRCLE_DIST", _) => access.field(&mut errand.arrival_distance),
        ("I_FLAGS", _) => exchange!(bits access, flags = errand.flags.bits() =>
            errand.flags = ErrandFlags::from_bits_retain(flags)),
        ("I_TYPE", Task::Path { .. }) => access.get(FOLLOW_PATH),
        ("I_TYPE", Task::Dock { .. }) => access.get(ATTACH),
        ("I_TYPE", Task::GoTo(Destination::Object(_))) => access.get(GET_TO_OBJECT),
        ("I_TYPE", _) => access.get(GET_TO_POINT),
        ("I_ID", Task::Path { path, .. }) => access.count(path),
        ("I_HANDLE", Task::GoTo(Destination::Object(target)) | Task::Dock { target, .. }) => {
            access.get(target.0)
        }
        ("V_POS", Task::GoTo(Destination::Point(point, _))) => access.get(point),
        ("I_ROOMNUM", Task::GoTo(Destination::Point(_, place))) => access.get(place.to_bits()),
        _ => Err(Failure::Unserved),
    }
}
