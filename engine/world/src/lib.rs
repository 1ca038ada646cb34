//! A running Descent 3 level, with no window, GPU or audio device.
//!
//! A [`World`] is stepped at a fixed rate with the pilot's [`Controls`], and the same controls give
//! the same run. It talks to the outside in three ways:
//!
//! - [`World::scene`] says what to draw, at any moment between the last two steps.
//! - [`World::take_happenings`] says what to show, play and record.
//! - [`Scripts`] get each [`Event`] as it happens, and may change the world in return.
//!
//! Objects go by [`Handle`], and rooms, triggers, goals and generators by their number in the
//! level. A handle or number that names nothing is never a panic: the call does nothing. Whatever
//! the game's tables do not supply has a default, so a level runs with no game data at all.
//!
//! ```
//! use std::sync::Arc;
//! use adit_builder::{Builder, Shape};
//! use adit_world::{Controls, Settings, World};
//! use glam::Vec3;
//!
//! let mut builder = Builder::new("Box");
//! builder.room(Shape::cuboid(Vec3::splat(-50.0), Vec3::splat(50.0), "Rock"));
//! builder.start(Vec3::ZERO);
//! let mut world = World::new(Arc::new(builder.build()?), Arc::default(), &Settings::default())?;
//!
//! for _ in 0..600 {
//!     world.step(&Controls::flying(Vec3::Z, Vec3::ZERO));
//! }
//! assert!((40.0..45.0).contains(&world.scene(1.0).camera.position.z), "the wall stops the ship");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ai;
mod angles;
mod collision;
mod contact;
mod controls;
mod cues;
mod cut_scenes;
mod damage;
mod death;
mod doors;
mod effects;
mod events;
mod free_camera;
mod goals;
mod happenings;
mod input;
mod matcens;
mod motion;
mod objects;
mod operations;
mod poses;
mod rays;
mod rooms;
mod route;
mod save;
mod setup;
mod ship;
mod sound;
mod space;
mod triggers;
mod view;
mod weapons;
mod world;

pub use adit_formats::table::{AiFlags, AiType, PhysicsFlags, Team};
pub use adit_level::{Handle, Location, ObjectType};
pub use ai::{
    Ai, AiGoal, AiGoal as Errand, AiGoalFlags, AiGoalFlags as ErrandFlags, AiStatus, Bearing,
    Enabler, GOAL_SLOTS, GOAL_SLOTS as ERRAND_SLOTS, GuideOrder, Guns, Notice, TASK_SLOTS, Task,
};
pub use collision::{Probe, ProbeFlags};
pub use controls::{ControlMask, Controls};
pub use cut_scenes::{CutScene, CutSceneFlags, StockScene, Transition, Viewpoint};
pub use damage::{Damage, DamageKind};
pub use death::{Death, DeathFlags};
pub use doors::{Door, DoorMotion};
pub use effects::{Bolt, BoltEnd, SkyLightning, Spew, SpewId, SpewOrigin, Weather};
pub use events::{Event, MOST_NESTED_EVENTS, Receiver, Scripts, StandardScripts};
pub use free_camera::FreeCamera;
pub use happenings::{Happening, Message};
pub use input::{FLIGHT_VERSION, FlightError, FlightInput, MOST_FLIGHT_SECONDS, Pilot};
pub use objects::{
    Animation, BUILDING_SKIN, Joint, LightChange, MOST_OBJECTS, Movement, Object, Pose, SHOT, Timed,
};
pub use poses::write_poses;
pub use rays::Touch;
pub use rooms::RoomState;
pub use route::{Destination, Route, RouteMarker, boa_textures};
pub use save::{LoadError, SaveError};
pub use setup::{Settings, StartError};
pub use ship::{
    Armament, Countermeasure, FULL_TANK, Gear, Inventory, Item, Levelling, Loadout, Player,
    WEAPON_SLOTS,
};
use sound::names as sounds;
pub use sound::{Heard, Sound, SoundId, SoundSource};
pub use space::{Contact, Surface};
pub use world::{Outcome, STEP_SECONDS, STEPS_PER_SECOND, Stage, Stance, World};
