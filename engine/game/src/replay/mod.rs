//! A demo in its level: scenes, HUD and sounds for any moment of it.
//!
//! The demo says where things are. A world that never takes a step supplies the rest: it is set to
//! the demo's doors, portals and rooms, and then asked where shots hit and how sound carries.

mod doors;
mod objects;
mod rooms;
mod shots;
mod sounds;

use std::collections::HashMap;

use adit_demo::{Between, Demo, HudText, LevelState, Playback, State, player_flags, weapon_hashes};
use adit_level::{Handle, Location};
use adit_scene::{Camera, Light, Scene};
use adit_world::{Pose, World};

pub use doors::ReplayDoors;
pub(crate) use rooms::PULSE_UNIT;

use crate::hud::{GREEN, Gauges, Hud, opaque};

const FIELDS_OF_VIEW: std::ops::RangeInclusive<f32> = 1.0..=170.0;
const BLINKS_PER_SECOND: f32 = 2.0;

/// A demo being played in its level.
#[derive(Debug)]
pub struct Replay<'a> {
    playback: Playback<'a, ReplayDoors>,
    /// The world as the snapshot has it.
    at_start: World,
    /// And as the present frame has it.
    world: World,
    /// The index among the level's objects, by handle.
    placed: HashMap<Handle, usize>,
    weapons: HashMap<u32, &'a str>,
}

impl<'a> Replay<'a> {
    /// Stands at frame 0. `world` is the demo's level, not yet started.
    ///
    /// If the demo's rooms do not fit the level's, this logs a warning and uses the level's own.
    pub fn new(demo: &'a Demo, mut world: World) -> Self {
        let level = world.level().clone();
        let portals =
            |room: &Option<adit_level::Room>| room.as_ref().map_or(0, |room| room.portals.len());
        let portal_counts: Vec<_> = level.rooms.as_slice().iter().map(portals).collect();
        let recorded = demo.level_state(&portal_counts).unwrap_or_else(|error| {
            log::warn!("the demo seems to come from another level or revision: {error}");
            LevelState::default()
        });
        let names = &demo.snapshot().names;
        rooms::apply_snapshot(&mut world, &recorded, names);
        let hashes = weapon_hashes(&names.weapons).into_iter();
        let mut replay = Self {
            playback: Playback::new(demo, ReplayDoors::new(&world, &recorded)),
            at_start: world.clone(),
            world,
            placed: level.objects.iter().map(|object| object.handle).zip(0..).collect(),
            weapons: hashes.zip(names.weapons.iter().map(String::as_str)).collect(),
        };
        replay.set_the_stage();
        replay
    }

    /// Where in the demo this is, and what the demo says of it.
    pub fn playback(&self) -> &Playback<'a, ReplayDoors> {
        &self.playback
    }

    /// The level with the doors, portals and rooms of this moment. Its objects are not the demo's.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Goes to a time, in seconds from the start.
    pub fn seek(&mut self, seconds: f64) {
        self.playback.seek(seconds);
        self.set_the_stage();
    }

    /// Goes to a frame, counted from 0.
    pub fn seek_frame(&mut self, frame: usize) {
        self.playback.seek_frame(frame);
        self.set_the_stage();
    }

    fn state(&self) -> &State<ReplayDoors> {
        self.playback.state()
    }

    fn set_the_stage(&mut self) {
        self.world.clone_from(&self.at_start);
        rooms::apply_changes(&mut self.world, self.playback.state(), self.playback.game_time());
    }

    /// The level's own name for a recorded place. One that the level lacks is looked up.
    fn location(&self, pose: &adit_demo::Pose) -> Location {
        let (level, stated) = (self.world.level(), Location::from_bits(pose.location.0));
        let is_exterior = stated
            .room()
            .and_then(|room| level.rooms.get(room))
            .is_some_and(|room| room.is_external());
        if level.has_location(stated) && !is_exterior {
            return stated;
        }
        let outdoors = Location::Terrain(adit_level::terrain::cell_at(pose.position).unwrap_or(0));
        self.world.locate(pose.position, outdoors).unwrap_or(outdoors)
    }

    /// A pose between two frames, and where that is.
    fn place(&self, between: &Between) -> (Pose, Location) {
        let (now, from) = (between.nearest(), self.location(&between.from));
        let has_crossed = between.fraction > 0.0 && between.from.location != between.to.location;
        let location = if has_crossed {
            self.world.follow(between.from.position, from, now.position)
        } else {
            from
        };
        (Pose::new(now.position, now.orientation), location)
    }

    /// The recorded view. Until the recorder has a pose, it is that from the level's start.
    pub fn camera(&self) -> Camera {
        let Some(view) = self.playback.view() else { return self.world.camera(1.0) };
        let (pose, location) = self.place(&view);
        let mut camera = Camera::new(pose.position, pose.orientation, location.room());
        let recorded = self.state().status().field_of_view;
        if FIELDS_OF_VIEW.contains(&recorded) {
            camera.field_of_view = recorded;
        }
        camera
    }

    /// What the recorder saw, without the HUD.
    pub fn scene(&self) -> Scene {
        self.draw(self.camera(), self.state().viewer())
    }

    /// What any camera sees, the recorder's ship included.
    pub fn scene_from(&self, camera: Camera) -> Scene {
        self.draw(camera, None)
    }

    fn draw(&self, camera: Camera, viewer: Option<u16>) -> Scene {
        let (state, mut scene) = (self.state(), self.world.scene_from(camera, 1.0));
        scene.time = self.playback.game_time();
        let later = &self.playback.next_state().doors().by_room;
        for ((&room, (now, _)), (next, _)) in state.doors().by_room.iter().zip(later.values()) {
            let opening =
                now.opening() + (next.opening() - now.opening()) * self.playback.fraction();
            scene.doors.insert(room.into(), opening);
        }
        // A demo whose snapshot was lost is shown among the level's own objects.
        let keeps_placed = self.playback.demo().snapshot().objects.is_empty();
        scene.objects.retain(|object| keeps_placed && object.placed.is_some());
        for actor in state.actors() {
            let Some(between) = self.playback.pose(actor.object.slot()) else { continue };
            let (pose, location) = self.place(&between);
            if actor.flags & player_flags::HEADLIGHT != 0 {
                scene.lights.push(Light::headlight(pose.position, pose.orientation.z_axis));
            }
            self.draw_actor(&mut scene, actor, pose, location, viewer);
        }
        self.draw_shots(&mut scene);
        scene
    }

    /// The recorder's HUD. During a cinematic it has no gauges.
    pub fn hud(&self) -> Hud {
        let (state, status) = (self.state(), self.state().status());
        let is_lit = (self.playback.game_time() * BLINKS_PER_SECOND).fract() < 0.5;
        let shown = |text: &HudText| {
            let [_, red, green, blue] = text.colour.to_be_bytes();
            let color = if text.colour == 0 { GREEN } else { opaque([red, green, blue]) };
            (text.text.clone(), color.with_w(if text.blink && !is_lit { 0.5 } else { 1.0 }))
        };
        let missiles =
            usize::try_from(status.secondary).ok().and_then(|slot| status.ammunition.get(slot));
        let gauges = Gauges {
            shields: status.shields.into(),
            energy: status.energy.into(),
            fuel: status.fuel,
            stores: missiles.map(|count| format!("Missiles {count}")).into_iter().collect(),
            ..Gauges::default()
        };
        Hud {
            gauges: (state.viewer() == state.ship()).then_some(gauges),
            lines: state.hud_lines().map(shown).collect(),
            banner: state.lasting_text().map(shown),
            caption: state.caption().map(str::to_owned),
            ..Hud::default()
        }
    }
}
