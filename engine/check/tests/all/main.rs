//! The checks, on levels and missions with one fault each.

mod levels;
mod missions;
