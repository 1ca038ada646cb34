//! Generates the built-in mission.
