//! Orders for an AI, and questions to it.

use adit_formats::table::AiType;
use adit_level::{Handle, Location};
use adit_script::NONE;
use adit_world::{AiGoal, AiGoalFlags, Destination, Enabler, Joint, Task};
use glam::Vec3;

use crate::host::Host;
use crate::pointer::{Plain, Ptr};

mod goal_type {
    pub(super) const GET_TO_OBJECT: u32 = 0x4;
    pub(super) const ATTACH: u32 = 0x8;
    pub(super) const FIRE: u32 = 0x10;
    pub(super) const MELEE: u32 = 0x20;
    pub(super) const WANDER: u32 = 0x40;
    pub(super) const SET_DOWN: u32 = 0x100;
    pub(super) const GUARD_AREA: u32 = 0x400;
    pub(super) const DODGE: u32 = 0x2000;
    pub(super) const FOLLOW_PATH: u32 = 0x4000;
    pub(super) const ANIMATE: u32 = 0x8000;
    pub(super) const SCRIPTED: u32 = 0x1_0000;
    pub(super) const TAKE_STATION: u32 = 0x4_0000;
    pub(super) const KEEP_RANGE: u32 = 0x8_0000;
    pub(super) const GET_TO_POINT: u32 = 0x10_0000;
    pub(super) const ANIMATE_MELEE: u32 = 0x20_0000;
    pub(super) const KEEP_CLEAR: u32 = 0x40_0000;
    /// The game gives these a slot, but never got them to do anything.
    pub(super) const UNFINISHED: [u32; 6] = [0x1, 0x2, 0x80, 0x200, 0x1000, 0x2_0000];
}

entries! { host;
    22 AI_GoalFollowPathSimple(
        object: Handle, path: usize, id: i32, flags: u32, level: usize
    ) -> Option<usize> = None => {
        let goal = AiGoal::new(Task::path(path), id, AiGoalFlags::from_bits_retain(flags));
        host.cx.world.add_goal(object, level, goal)
    };
    28 AI_AddGoal(
        object: Handle, kind: u32, level: Option<usize>, influence: f32, id: i32, flags: u32
    ) -> Option<usize> = None => {
        let flags = AiGoalFlags::from_bits_retain(flags);
        let mut goal = AiGoal::new(host.task(object, kind, flags)?, id, flags);
        goal.influence = influence;
        host.cx.world.add_goal(object, level?, goal)
    };
    27 AI_GoalAddEnabler(
        object: Handle, slot: usize, kind: i32, _share: f32, _interval: f32, value: Ptr<u32>
    ) -> Option<usize> = None => {
        const SCRIPTED: i32 = 8;
        let bits = if kind == SCRIPTED { 0 } else { value.get()? };
        host.goal(object, slot)?.add_enabler(Enabler::numbered(kind, bits)?)
    };
    29 AI_ClearGoal(object: Handle, slot: Option<usize>) =>
        host.cx.world.ai_mut(object)?.cancel(slot);
    35 AI_SetGoalFlags(object: Handle, slot: usize, flags: u32, on: bool) -> bool = false => {
        host.goal(object, slot)?.flags.set(AiGoalFlags::from_bits_retain(flags), on);
        true
    };
    36 AI_SetGoalCircleDist(object: Handle, slot: usize, distance: f32) =>
        host.goal(object, slot)?.arrival_distance = distance;
    87 AI_GetCurGoalIndex(object: Handle) -> Option<usize> = None =>
        host.cx.world.ai(object)?.current_goal();

    23 AI_PowerSwitch(object: Handle, on: bool) -> bool = false => {
        host.cx.world.power_ai(object, on);
        host.cx.world.ai(object).is_some()
    };
    24 AI_TurnTowardsVectors(object: Handle, forward: Ptr<Vec3>, up: Ptr<Vec3>) -> bool = false =>
        host.cx.world.turn_ai_towards(object, forward.get()?, up.get().unwrap_or(Vec3::Y))?;
    25 AI_SetType(object: Handle, kind: i32) =>
        host.cx.world.set_ai_type(object, AiType(kind.try_into().ok()?))?;
    26 AI_FindHidePos(
        hider: Handle, seeker: Handle, _seconds: f32, room: Ptr<i32>
    ) -> Vec3 = Vec3::ZERO => {
        let found = host.cx.world.find_hiding_place(hider, seeker);
        room.set(found.map_or(NONE, |(_, room)| room as i32));
        found?.0
    };
    32 AI_GetRoomPathPoint(room: usize) -> Vec3 = Vec3::ZERO =>
        host.cx.world.level().rooms.get(room)?.path_point;
    33 AI_FindEnergyCenter(seeker: Handle) -> Option<usize> = None =>
        host.cx.world.find_energy_center(seeker);
    34 AI_GetDistToObj(object: Handle, other: Handle) -> f32 = 0.0 =>
        host.cx.world.distance_by_boa(object, other)?;
    83 AI_IsObjFriend(object: Handle, other: Handle) -> bool = false =>
        host.cx.world.is_friend(object, other);
    84 AI_IsObjEnemy(object: Handle, other: Handle) -> bool = false =>
        host.cx.world.is_enemy(object, other);
    118 AI_IsDestReachable(object: Handle, room: Location) -> bool = false =>
        host.cx.world.level().has_location(room) && host.cx.world.can_reach(object, room);
    119 AI_IsObjReachable(object: Handle, target: Handle) -> bool = false =>
        host.cx.world.can_reach(object, host.object(target)?.location());
}

impl Host<'_> {
    pub(super) fn goal(&mut self, object: Handle, slot: usize) -> Option<&mut AiGoal> {
        self.cx.world.ai_mut(object)?.goal_mut(slot)
    }

    /// Takes the variable arguments of a goal. One that needs no slot is carried out at once.
    fn task(&mut self, object: Handle, kind: u32, flags: AiGoalFlags) -> Option<Task> {
        use goal_type::*;
        Some(match kind {
            GET_TO_OBJECT => Task::GoTo(Destination::Object(self.next()?)),
            GET_TO_POINT => {
                self.place().map(|(at, room)| Task::GoTo(Destination::Point(at, room)))?
            }
            GUARD_AREA => self.place().map(|(at, room)| Task::Guard(at, room))?,
            FOLLOW_PATH => {
                Task::numbered_path(self.next()?, [self.next()?, self.next()?, self.next()?])
            }
            ATTACH | SET_DOWN => {
                let (other, point, plug) = (self.next()?, self.next()?, self.next()?);
                let joint = match (self.next::<f64>()?, self.next()?, self.next()?) {
                    (share, _, true) => Joint::Radius(f32::decode(share as f32)),
                    (_, true, _) => Joint::Aligned(plug),
                    _ => Joint::Free(plug),
                };
                match kind {
                    ATTACH => self.cx.world.docking(object, other, point, joint, flags),
                    _ => self.cx.world.setting_down(object, other, point, joint),
                }
            }
            MELEE => Task::Melee,
            WANDER => Task::Wander(None),
            SCRIPTED => Task::Scripted,
            DODGE => Task::Dodge(self.next()?),
            KEEP_RANGE => Task::KeepRange(self.next()?),
            KEEP_CLEAR => Task::KeepClear(self.next()?),
            TAKE_STATION => Task::TakeStation(self.next()?, self.next()?),
            FIRE => {
                let battery = self.next()?;
                self.cx.world.order_fire(object, battery).and(None)?
            }
            ANIMATE | ANIMATE_MELEE => {
                let number = self.next()?;
                self.cx.world.request_animation(object, number).and(None)?
            }
            _ if UNFINISHED.contains(&kind) => Task::Unfinished(kind),
            _ => return None,
        })
    }

    fn place(&mut self) -> Option<(Vec3, Location)> {
        let (point, room): (Ptr<Vec3>, Location) = (self.next()?, self.next()?);
        point.get().zip(self.cx.world.level().has_location(room).then_some(room))
    }
}
