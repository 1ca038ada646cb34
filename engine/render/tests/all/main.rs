//! Tests of the renderer against values worked out without it.

mod effects;
mod faults;
mod game_frames;
mod limits;
mod objects;
mod outdoors;
mod overlay;
mod ray;
mod studio;
mod surfaces;
mod truth;
