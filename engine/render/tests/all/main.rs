//! Tests of the renderer against values worked out without it.

mod faults;
mod limits;
mod objects;
mod outdoors;
mod ray;
mod studio;
mod surfaces;
mod truth;
