//! The events that a script can wait for.

use crate::Owner;

/// The event that runs a script, as DALLAS numbers them. Several can be one Osiris event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Occasion(u8);

/// A value that some events carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Field {
    /// The other object.
    It,
    /// The id of a timer or a matcen.
    Id,
    /// The id of an AI goal.
    AiGoal,
    /// The number of a level goal.
    LevelGoal,
}

/// The shape of an event's data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Record {
    Empty,
    Contact,
    Damage,
    Destroy,
    Timer,
    Ai,
    Matcen,
    Goal,
}

struct Row {
    word: &'static str,
    constant: &'static str,
    event: i32,
    record: Record,
    /// Of `O`bject, `T`rigger and `L`evel, those that are sent the event.
    owners: &'static str,
}

const fn row(
    word: &'static str,
    constant: &'static str,
    event: i32,
    record: Record,
    owners: &'static str,
) -> Row {
    Row { word, constant, event, record, owners }
}

#[rustfmt::skip]
const ROWS: [Row; 32] = [
    row("collision", "EVT_COLLIDE", 0x103, Record::Contact, "OT"),
    row("activated", "EVT_COLLIDE", 0x103, Record::Contact, "OT"),
    row("created", "EVT_CREATED", 0x104, Record::Empty, "OL"),
    row("damaged", "EVT_DAMAGED", 0x102, Record::Damage, "O"),
    row("destroyed", "EVT_DESTROY", 0x105, Record::Destroy, "O"),
    row("frame", "EVT_INTERVAL", 0x100, Record::Empty, "OL"),
    row("start", "EVT_LEVELSTART", 0x104, Record::Empty, "OL"),
    row("finish", "EVT_LEVELEND", 0x105, Record::Destroy, "O"),
    row("room-change", "EVT_CHANGESEG", 0x115, Record::Empty, "O"),
    row("timer", "EVT_TIMER", 0x106, Record::Timer, "OTL"),
    row("ai-killed", "EVT_AIN_OBJKILLED", 0x11B, Record::Ai, "O"),
    row("ai-saw-target", "EVT_AIN_SEEPLAYER", 0x11C, Record::Ai, "O"),
    row("ai-weapon-hit", "EVT_AIN_WHITOBJECT", 0x11D, Record::Ai, "O"),
    row("ai-goal-complete", "EVT_AIN_GOALCOMPLETE", 0x11E, Record::Ai, "OL"),
    row("ai-goal-failed", "EVT_AIN_GOALFAIL", 0x11F, Record::Ai, "OL"),
    row("ai-melee-hit", "EVT_AIN_MELEE_HIT", 0x120, Record::Ai, "O"),
    row("ai-melee-frame", "EVT_AIN_MELEE_ATTACK_FRAME", 0x121, Record::Ai, "O"),
    row("movie-start", "EVT_AIN_MOVIE_START", 0x122, Record::Ai, "O"),
    row("movie-end", "EVT_AIN_MOVIE_END", 0x123, Record::Ai, "O"),
    row("door-closed", "EVT_DOOR_CLOSE", 0x126, Record::Empty, "O"),
    row("door-activated", "EVT_DOOR_ACTIVATE", 0x125, Record::Empty, "O"),
    row("matcen-produced", "EVT_MATCEN_CREATE", 0x124, Record::Matcen, "L"),
    row("child-died", "EVT_CHILD_DIED", 0x127, Record::Contact, "O"),
    row("goal-complete", "EVT_LEVEL_GOAL_COMPLETE", 0x128, Record::Goal, "L"),
    row("all-goals-complete", "EVT_ALL_LEVEL_GOALS_COMPLETE", 0x129, Record::Empty, "L"),
    row("used", "EVT_USE", 0x107, Record::Contact, "O"),
    row("goal-item-complete", "EVT_LEVEL_GOAL_ITEM_COMPLETE", 0x12A, Record::Goal, "L"),
    row("player-movie-start", "EVT_PLAYER_MOVIE_START", 0x12B, Record::Empty, "L"),
    row("player-movie-end", "EVT_PLAYER_MOVIE_END", 0x12C, Record::Empty, "L"),
    row("ai-init", "EVT_AI_INIT", 0x111, Record::Empty, "O"),
    row("player-respawned", "EVT_PLAYER_RESPAWN", 0x12D, Record::Contact, "L"),
    row("player-died", "EVT_PLAYER_DIES", 0x12E, Record::Contact, "L"),
];

impl Occasion {
    /// The start of the level.
    pub const LEVEL_START: Self = Self(6);

    /// Every occasion, in the order of their codes.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..ROWS.len() as u8).map(Self)
    }

    pub(crate) fn from_code(code: i32) -> Option<Self> {
        Self::all().nth(usize::try_from(code).ok()?)
    }

    pub(crate) fn code(self) -> u8 {
        self.0
    }

    /// What the readable text calls it.
    pub fn word(self) -> &'static str {
        self.row().word
    }

    /// The number of the Osiris event.
    pub fn event(self) -> i32 {
        self.row().event
    }

    /// Whether the event carries `field`. A script that reads it otherwise gets -1.
    pub fn carries(self, field: Field) -> bool {
        use Record::{Ai, Contact, Damage, Goal, Matcen, Timer};
        match field {
            Field::It => matches!(self.record(), Contact | Damage | Ai | Matcen),
            Field::Id => matches!(self.record(), Timer | Matcen),
            Field::AiGoal => self.record() == Ai,
            Field::LevelGoal => self.record() == Goal,
        }
    }

    pub(crate) fn reaches(self, owner: Owner) -> bool {
        self.row().owners.contains(match owner {
            Owner::Level(_) => 'L',
            Owner::Object(_) => 'O',
            Owner::Trigger(_) => 'T',
        })
    }

    pub(crate) fn constant(self) -> &'static str {
        self.row().constant
    }

    pub(crate) fn record(self) -> Record {
        self.row().record
    }

    fn row(self) -> &'static Row {
        &ROWS[usize::from(self.0)]
    }
}
