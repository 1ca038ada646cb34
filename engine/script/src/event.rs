//! Events as Osiris numbers and lays them out, and what a script answers.

use adit_dallas::Field;
use adit_world::Event as WorldEvent;

/// The number of an Osiris event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EventId(pub i32);

macro_rules! event_ids {
    ($($name:ident = $number:literal)*) => {
        impl EventId {
            $(
                #[doc = concat!("`EVT_", stringify!($name), "`")]
                pub const $name: Self = Self($number);
            )*

            /// Its name in C, without `EVT_`.
            pub fn name(self) -> Option<&'static str> {
                match self {
                    $(Self::$name => Some(stringify!($name)),)*
                    _ => None,
                }
            }
        }
    };
}

event_ids! {
    INTERVAL = 0x100 AI_FRAME = 0x101 DAMAGED = 0x102 COLLIDE = 0x103 CREATED = 0x104
    DESTROY = 0x105 TIMER = 0x106 USE = 0x107 AI_NOTIFY = 0x110 AI_INIT = 0x111 CHANGESEG = 0x115
    SAVESTATE = 0x117 RESTORESTATE = 0x118 MEMRESTORE = 0x119 TIMERCANCEL = 0x11A
    AIN_OBJKILLED = 0x11B AIN_SEEPLAYER = 0x11C AIN_WHITOBJECT = 0x11D AIN_GOALCOMPLETE = 0x11E
    AIN_GOALFAIL = 0x11F AIN_MELEE_HIT = 0x120 AIN_MELEE_ATTACK_FRAME = 0x121
    AIN_MOVIE_START = 0x122 AIN_MOVIE_END = 0x123 MATCEN_CREATE = 0x124 DOOR_ACTIVATE = 0x125
    DOOR_CLOSE = 0x126 CHILD_DIED = 0x127 LEVEL_GOAL_COMPLETE = 0x128
    ALL_LEVEL_GOALS_COMPLETE = 0x129 LEVEL_GOAL_ITEM_COMPLETE = 0x12A PLAYER_MOVIE_START = 0x12B
    PLAYER_MOVIE_END = 0x12C PLAYER_RESPAWN = 0x12D PLAYER_DIES = 0x12E
}

impl EventId {
    /// `EVT_LEVELSTART`, which is what [`EventId::CREATED`] means to the level.
    pub const LEVELSTART: Self = Self::CREATED;

    pub(crate) fn is_from_ai(self) -> bool {
        self == Self::AI_NOTIFY || (Self::AIN_OBJKILLED.0..=Self::AIN_MOVIE_END.0).contains(&self.0)
    }
}

/// The kinds of [`EventId::AI_NOTIFY`] that the host itself sends.
pub(crate) mod notice {
    pub(crate) const GOAL_COMPLETE: i32 = 9;
    pub(crate) const GOAL_INVALID: i32 = 18;
    pub(crate) const MOVIE_START: i32 = 27;
    pub(crate) const MOVIE_END: i32 = 28;
}

/// The handle, number or id of nothing.
pub const NONE: i32 = -1;

/// An event and its data, word for word as in `tOSIRISEventInfo`. All of a receiver's scripts
/// share one, so each sees what the earlier ones changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// Which event it is.
    pub id: EventId,
    /// The union: integers, handles and the bits of floats.
    pub data: [i32; 6],
    /// The handle of the object that receives it, or [`NONE`]. The host fills it in.
    pub me: i32,
    /// An address that one compiled module passes to another, or 0.
    pub extra: usize,
}

impl Event {
    /// An event whose data starts with `words`, at most six, and is otherwise zero.
    pub fn new(id: EventId, words: &[i32]) -> Self {
        let mut data = [0; 6];
        data.iter_mut().zip(words).for_each(|(word, given)| *word = *given);
        Self { id, data, me: NONE, extra: 0 }
    }

    pub(crate) fn notice(kind: i32, it: i32, slot: i32, goal: i32) -> Self {
        Self::new(EventId::AI_NOTIFY, &[kind, it, slot, goal])
    }

    /// A value that DALLAS scripts can read, if this event carries it.
    pub fn field(&self, field: Field) -> Option<i32> {
        use EventId as Id;
        let word = match (field, self.id) {
            (Field::It, Id::COLLIDE | Id::USE | Id::CHILD_DIED | Id::MATCEN_CREATE) => 0,
            (Field::It, Id::PLAYER_RESPAWN | Id::PLAYER_DIES) | (Field::Id, Id::TIMER) => 0,
            (Field::LevelGoal, Id::LEVEL_GOAL_COMPLETE | Id::LEVEL_GOAL_ITEM_COMPLETE) => 0,
            (Field::It, Id::DAMAGED) | (Field::Id, Id::MATCEN_CREATE) => 1,
            (Field::It, id) if id.is_from_ai() => 1,
            (Field::AiGoal, id) if id.is_from_ai() => 3,
            _ => return None,
        };
        Some(self.data[word])
    }

    /// Whether this is the end of an object that died, rather than one deleted outright.
    pub(crate) fn is_dying(&self) -> bool {
        self.data[0] as u8 != 0
    }

    /// The second event that some AI notifications produce.
    pub(crate) fn specific(&self) -> Option<EventId> {
        if self.id != EventId::AI_NOTIFY {
            return None;
        }
        Some(match self.data[0] {
            2 => EventId::AIN_OBJKILLED,
            4 => EventId::AIN_SEEPLAYER,
            6 => EventId::AIN_WHITOBJECT,
            notice::GOAL_COMPLETE => EventId::AIN_GOALCOMPLETE,
            10 | 11 | notice::GOAL_INVALID => EventId::AIN_GOALFAIL,
            23 => EventId::AIN_MELEE_HIT,
            24 => EventId::AIN_MELEE_ATTACK_FRAME,
            notice::MOVIE_START => EventId::AIN_MOVIE_START,
            notice::MOVIE_END => EventId::AIN_MOVIE_END,
            _ => return None,
        })
    }

    pub(crate) fn from_world(event: &WorldEvent, is_for_level: bool, time: f32) -> Option<Self> {
        use crate::value::{bits, raw};
        let new = |id, words: &[i32]| Some(Self::new(id, words));
        match *event {
            WorldEvent::LevelStart | WorldEvent::Created => new(EventId::CREATED, &[]),
            WorldEvent::Interval => {
                new(EventId::INTERVAL, &[adit_world::STEP_SECONDS, time].map(bits))
            }
            WorldEvent::AiInit => new(EventId::AI_INIT, &[]),
            WorldEvent::Destroyed => new(EventId::DESTROY, &[1]),
            WorldEvent::Collide(it) => new(EventId::COLLIDE, &[raw(it)]),
            WorldEvent::Damaged { amount, attacker, shot, kind } => {
                new(EventId::DAMAGED, &[bits(amount), raw(attacker), raw(shot), kind as i32])
            }
            WorldEvent::Use(it) => new(EventId::USE, &[raw(it)]),
            WorldEvent::ChangeRoom(to) => new(EventId::CHANGESEG, &[to.to_bits().cast_signed()]),
            WorldEvent::DoorActivated => new(EventId::DOOR_ACTIVATE, &[]),
            WorldEvent::DoorClosed => new(EventId::DOOR_CLOSE, &[]),
            WorldEvent::ChildDied(it) => new(EventId::CHILD_DIED, &[raw(it)]),
            WorldEvent::ErrandEnded { object, slot, id, reached } => {
                let kind = if reached { notice::GOAL_COMPLETE } else { notice::GOAL_INVALID };
                Some(Self::notice(kind, raw(object), slot as i32, id))
            }
            WorldEvent::AiFrame => new(EventId::AI_FRAME, &[]),
            WorldEvent::AiNotice { notice, it, goal, number } => {
                let (slot, id) = goal.map_or((NONE, NONE), |(slot, id)| (slot as i32, id));
                new(EventId::AI_NOTIFY, &[notice as i32, raw(it), slot, id, number as i32])
            }
            WorldEvent::MatcenCreated { matcen, object } => {
                new(EventId::MATCEN_CREATE, &[raw(object), matcen as i32])
            }
            WorldEvent::CutSceneStarted(_) if is_for_level => new(EventId::PLAYER_MOVIE_START, &[]),
            WorldEvent::CutSceneEnded(_) if is_for_level => new(EventId::PLAYER_MOVIE_END, &[]),
            WorldEvent::CutSceneStarted(_) => {
                Some(Self::notice(notice::MOVIE_START, NONE, NONE, NONE))
            }
            WorldEvent::CutSceneEnded(_) => Some(Self::notice(notice::MOVIE_END, NONE, NONE, NONE)),
            WorldEvent::GoalComplete(goal) => new(EventId::LEVEL_GOAL_COMPLETE, &[goal as i32]),
            WorldEvent::GoalItemComplete(goal) => {
                new(EventId::LEVEL_GOAL_ITEM_COMPLETE, &[goal as i32])
            }
            WorldEvent::AllGoalsComplete => new(EventId::ALL_LEVEL_GOALS_COMPLETE, &[]),
            WorldEvent::PlayerDied(it) => new(EventId::PLAYER_DIES, &[raw(it)]),
            WorldEvent::PlayerRespawned(it) => new(EventId::PLAYER_RESPAWN, &[raw(it)]),
            _ => None,
        }
    }
}

/// What a script answers to an event, as the flags that `CallInstanceEvent` returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reply(pub i16);

impl Reply {
    const CHAIN: i16 = 0x100;
    const DEFAULT: i16 = 0x001;

    /// The receiver's other scripts run, and so does the engine's own response.
    pub const CONTINUE: Self = Self(Self::CHAIN | Self::DEFAULT);
    /// The receiver's other scripts are skipped.
    pub const BREAK_CHAIN: Self = Self(Self::DEFAULT);

    pub(crate) fn continues_chain(self) -> bool {
        self.0 & Self::CHAIN != 0
    }

    pub(crate) fn continues_default(self) -> bool {
        self.0 & Self::DEFAULT != 0
    }
}
