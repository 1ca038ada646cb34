//! Objects that scripts send along a path, or to a room or another object.
//!
//! This is all the AI that there is. An object on an errand keeps to its path or route and is not
//! stopped by walls, so that a script which waits for it never waits in vain. It does wait at doors.

mod travel;

use adit_level::Handle;
use bitflags::bitflags;
use serde::{Deserialize, Serialize};

use crate::objects::kind::Kind;
use crate::route::Spot;
use crate::{Destination, Joint, Movement, Object, World};

/// The errands that an object can hold. It runs the one in the highest slot.
pub const ERRAND_SLOTS: usize = 10;

/// Where in the AI settings of a generic page its flags, speed, acceleration and turn rate are.
const AI_FLAGS_AT: usize = 0;
const AI_PACE_AT: [usize; 3] = [12, 16, 20];
const AI_DISABLED: u32 = 0x4000;
const DEFAULT_PACE: [f32; 3] = [30.0, 60.0, 16000.0];

bitflags! {
    /// How an [`Errand`] is run. The values are those that scripts use.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(transparent)]
    pub struct ErrandFlags: u32 {
        /// The object stays on the errand after arriving, and so keeps following its target.
        const KEEP = 0x4;
        /// It does not turn.
        const KEEP_ORIENTATION = 0x2_0000;
        /// It turns as the path's nodes say, rather than the way it is going.
        const NODE_ORIENTATION = 0x10_0000;
        /// At the end of the path it turns back.
        const SHUTTLE = 0x40_0000;
        /// At the end of the path it starts again.
        const LOOP = 0x80_0000;
        /// It runs the path backwards.
        const BACKWARDS = 0x100_0000;
    }
}

/// What an [`Errand`] is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Task {
    /// Fly along one of the level's paths. Nodes count from 0 and are clamped to the path.
    Path {
        /// The path's index.
        path: usize,
        /// The first node of the stretch.
        first: usize,
        /// The last node of the stretch.
        last: usize,
        /// The node to make for first, if not the stretch's beginning.
        next: Option<usize>,
    },
    /// Go somewhere by the BOA.
    GoTo(Destination),
    /// Go to `target`, then [attach](World::attach) `child` to `parent`.
    Dock {
        /// The object to go to.
        target: Handle,
        /// The object that carries afterwards.
        parent: Handle,
        /// Its attachment point.
        point: usize,
        /// The object that rides afterwards.
        child: Handle,
        /// How they meet.
        joint: Joint,
    },
}

/// Something for an object to do, for [`World::give_errand`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Errand {
    /// What it is.
    pub task: Task,
    /// Comes back in [`Event::ErrandEnded`](crate::Event::ErrandEnded).
    pub id: i32,
    /// How it is run.
    pub flags: ErrandFlags,
    /// How near to its end the object must come. For an object, this is between their spheres.
    pub arrival_distance: f32,
    has_arrived: bool,
}

impl Errand {
    /// An errand that ends right at its destination.
    pub fn new(task: Task, id: i32, flags: ErrandFlags) -> Self {
        Self { task, id, flags, arrival_distance: 0.0, has_arrived: false }
    }
}

/// How an object runs errands. The public fields may be changed at any time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ai {
    /// While this is off, the object stops and its errands wait.
    pub powered: bool,
    /// Units a second.
    pub max_speed: f32,
    /// Units a second, each second.
    pub acceleration: f32,
    /// 65,536ths of a turn a second.
    pub turn_rate: f32,
    errands: Vec<(usize, Errand)>,
    /// The waypoints ahead, the next one last.
    way: Vec<Spot>,
    /// When the way is to be planned again, and the room that it was planned in.
    next_plan: (f32, Option<usize>),
    is_under_way: bool,
}

impl Ai {
    pub(crate) fn of(kind: &Kind) -> Self {
        let word = |at: usize| kind.generic()?.ai[at..].first_chunk::<4>().copied();
        let [max_speed, acceleration, turn_rate] = [0, 1, 2].map(|index| {
            let stated = word(AI_PACE_AT[index]).map(f32::from_le_bytes);
            stated.filter(|&pace| pace > 0.0 && pace.is_finite()).unwrap_or(DEFAULT_PACE[index])
        });
        Self {
            powered: word(AI_FLAGS_AT)
                .is_none_or(|flags| u32::from_le_bytes(flags) & AI_DISABLED == 0),
            max_speed,
            acceleration,
            turn_rate,
            errands: Vec::new(),
            way: Vec::new(),
            next_plan: (0.0, None),
            is_under_way: false,
        }
    }

    /// The errand in a slot.
    pub fn errand(&self, slot: usize) -> Option<&Errand> {
        self.errands.iter().find(|(held, _)| *held == slot).map(|(_, errand)| errand)
    }

    /// The errand in a slot, for changing its flags or arrival distance.
    pub fn errand_mut(&mut self, slot: usize) -> Option<&mut Errand> {
        self.errands.iter_mut().find(|(held, _)| *held == slot).map(|(_, errand)| errand)
    }

    /// Drops the errand in a slot, or all of them, with no event.
    pub fn cancel(&mut self, slot: Option<usize>) {
        self.errands.retain(|(held, _)| slot.is_some_and(|slot| slot != *held));
        self.forget_way();
    }

    pub(crate) fn forget_way(&mut self) {
        self.way.clear();
    }
}

impl World {
    /// The index of the first path with this name, in any letter case.
    pub fn find_path(&self, name: &str) -> Option<usize> {
        self.level().paths.iter().position(|path| path.name.matches(name))
    }

    /// Puts an errand in one of an object's slots, replacing what was there. Fails for the ship,
    /// doors and shots, and for a slot that does not exist.
    pub fn give_errand(&mut self, handle: Handle, slot: usize, errand: Errand) -> bool {
        let can_run = |object: &&mut Object| {
            slot < ERRAND_SLOTS && object.takes_events() && object.kind.door().is_none()
        };
        let Some(object) = self.object_mut(handle).filter(can_run) else { return false };
        if object.kind.generic().is_none() {
            object.movement = Movement::Physics;
        }
        object.ai.cancel(Some(slot));
        object.ai.errands.push((slot, errand));
        object.ai.errands.sort_by_key(|(slot, _)| *slot);
        true
    }
}
