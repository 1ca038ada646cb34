//! What stops a build, and what a build has to say.

use std::fmt;

use adit_level::{BoaChunk, Dialect};

/// Why a table cannot be built or stored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The room numbers go higher than a table can.
    #[error("the level has a room number {highest}, and a table ends at room {limit}")]
    TooManyRooms {
        /// The level's highest room number.
        highest: usize,
        /// The highest that is possible.
        limit: usize,
    },
    /// The game would ignore the table of a file in this version.
    #[error(
        "the game ignores the table in a level of version {0}; it needs {first} or later",
        first = BoaChunk::FIRST_VERSION
    )]
    OldVersion(u32),
}

/// Something that whoever asked for a build should know.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// This many drawn portal sides were taken as unbreakable for want of knowing better.
    AssumedUnbreakable(usize),
    /// The path point of these rooms cannot be flown to from all their portals.
    NoGoodPathPoint(Vec<usize>),
    /// There is more separate ground than there are regions.
    TooManyRegions,
    /// This region has more ways indoors than its list holds.
    TooManyConnections(usize),
    /// There are this many groups of connected rooms, more than can be numbered.
    TooManyMines(usize),
    /// The builds of the game that use this dialect will distrust the table.
    Distrusted(Dialect),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AssumedUnbreakable(sides) => write!(
                f,
                "{sides} drawn portal sides are taken as unbreakable, since neither a game table \
                 nor matching stored costs say otherwise"
            ),
            Self::NoGoodPathPoint(rooms) => write!(
                f,
                "no path point can be reached from every portal in rooms {rooms:?}, \
                 so robots aim for their middle"
            ),
            Self::TooManyRegions => f.write_str(
                "high ground cuts the terrain into more than the game's limit of 7 regions; \
                 the rest count as region 0",
            ),
            Self::TooManyConnections(region) => write!(
                f,
                "terrain region {region} has more than the game's limit of {} ways indoors; \
                 robots will not enter by the rest",
                BoaChunk::COST_SLOTS
            ),
            Self::TooManyMines(mines) => write!(
                f,
                "{mines} groups of connected rooms exceed the game's limit of {}; \
                 their numbers repeat",
                adit_level::limits::MINES
            ),
            Self::Distrusted(dialect) => write!(
                f,
                "the vc6 and floor checksums of this level differ, so {} will distrust the table",
                dialect.builds()
            ),
        }
    }
}
