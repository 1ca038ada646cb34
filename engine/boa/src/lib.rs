//! BOA, the room-to-room path and visibility table of Descent 3.

pub mod visibility;
