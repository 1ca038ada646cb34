//! Why a level could not be built.

use glam::Vec3;

/// The first mistake made while describing a level.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A room was given something that cannot be part of it.
    #[error("room {room} has {fault}")]
    BadRoom {
        /// The room's number.
        room: usize,
        /// What is wrong.
        fault: &'static str,
    },
    /// Two rooms were to be joined, but no wall of one lies against a wall of the other.
    #[error("rooms {0} and {1} have no walls that touch")]
    NotTouching(usize, usize),
    /// A trigger was to go on a portal that does not exist.
    #[error("rooms {0} and {1} are not joined")]
    NotJoined(usize, usize),
    /// An object or a path node lies in no room, nor above the ground of a level that has buildings.
    #[error("{what} at {position} is in no room")]
    Nowhere {
        /// What was placed.
        what: String,
        /// Where it was placed.
        position: Vec3,
    },
    /// There are more of something than a level file can number.
    #[error("there are more {0} than a level can hold")]
    TooMany(&'static str),
}
