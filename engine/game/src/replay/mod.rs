//! A demo in its level: scenes, HUD and sounds for any moment of it.
//!
//! The demo says where things are, and a [`Stage`](adit_world::Stage) acts that out. So it is a
//! world that draws a demo, as in play, and shots and deaths take their real course.

mod doors;
mod rooms;
mod show;
mod sounds;

use adit_demo::{Between, Demo, HudText, LevelState, Playback, State, player_flags};
use adit_level::Location;
use adit_scene::{Camera, Light, Scene};
use adit_world::{Pose, Probe, STEPS_PER_SECOND, Settings, World};
use glam::Vec3;

pub use doors::ReplayDoors;
use show::{Script, Show, location, step_at};

use crate::hud::{GREEN, Gauges, Hud, opaque};

/// A long demo is acted out in parts of this many frames, each from a fresh stage, so that no seek
/// has to go through more. The frames of the lead-in put shots and effects in flight for it.
const ACT_FRAMES: usize = 18_000;
const LEAD_IN_FRAMES: usize = 1200;
const FRAMES_A_CHECKPOINT: usize = 300;
const FIELDS_OF_VIEW: std::ops::RangeInclusive<f32> = 1.0..=170.0;
const BLINKS_PER_SECOND: f32 = 2.0;

/// A demo being played in its level.
#[derive(Debug)]
pub struct Replay<'a> {
    playback: Playback<'a, ReplayDoors>,
    script: Script<'a>,
    /// The level with the snapshot's rooms, not yet started.
    at_start: World,
    /// The stage at the last frame that is due, and at earlier ones of the present act.
    show: Show,
    checkpoints: Vec<Show>,
    /// The stage at this very moment, which lies at `blend` between its last two steps.
    shown: Show,
    blend: f32,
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
        let (names, mut settings) = (&demo.snapshot().names, Settings::default());
        settings.difficulty = crate::record::difficulty(names).unwrap_or(settings.difficulty);
        if settings.difficulty != world.difficulty() {
            world = World::new(level, world.data().clone(), &settings).unwrap_or(world);
        }
        rooms::apply_snapshot(&mut world, &recorded, names);
        let (playback, script) =
            (Playback::new(demo, ReplayDoors::new(&world, &recorded)), Script::new(demo));
        let show = Show::open(&world, &script, playback.state());
        let (checkpoints, shown) = (vec![show.clone()], show.clone());
        let mut replay =
            Self { playback, script, at_start: world, show, checkpoints, shown, blend: 1.0 };
        replay.set_the_stage();
        replay
    }

    /// Where in the demo this is, and what the demo says of it.
    pub fn playback(&self) -> &Playback<'a, ReplayDoors> {
        &self.playback
    }

    /// The level at this moment. Its objects have handles of their own, not the demo's.
    pub fn world(&self) -> &World {
        self.shown.stage.world()
    }

    /// Goes to a time, in seconds from the start. What shows there does not depend on the way.
    pub fn seek(&mut self, seconds: f64) {
        let demo = self.playback.demo();
        self.act_until(demo.frame_at(seconds.max(0.0).min(demo.duration())));
        self.playback.seek(seconds);
        self.set_the_stage();
    }

    /// Goes to a frame, counted from 0.
    pub fn seek_frame(&mut self, frame: usize) {
        self.act_until(frame.min(self.playback.demo().frame_count() - 1));
        self.playback.seek_frame(frame);
        self.set_the_stage();
    }

    fn state(&self) -> &State<ReplayDoors> {
        self.playback.state()
    }

    fn act_until(&mut self, frame: usize) {
        let first = (frame / ACT_FRAMES * ACT_FRAMES).saturating_sub(LEAD_IN_FRAMES);
        if self.checkpoints[0].frame != first {
            self.playback.seek_frame(first);
            self.show = Show::open(&self.at_start, &self.script, self.playback.state());
            self.checkpoints = vec![self.show.clone()];
        }
        let nearest = self.checkpoints.partition_point(|show| show.frame <= frame) - 1;
        if !(self.checkpoints[nearest].frame..=frame).contains(&self.show.frame) {
            self.show.clone_from(&self.checkpoints[nearest]);
        }
        for next in self.show.frame + 1..=frame {
            self.playback.seek_frame(next);
            self.show.advance(&self.script, self.playback.state());
            if next == first + self.checkpoints.len() * FRAMES_A_CHECKPOINT {
                self.checkpoints.push(self.show.clone());
            }
        }
    }

    fn set_the_stage(&mut self) {
        let (state, time) = (self.playback.state(), self.playback.game_time());
        self.shown.clone_from(&self.show);
        self.blend = 1.0;
        if self.playback.fraction() > 0.0 {
            let steps = f64::from(time) * f64::from(STEPS_PER_SECOND);
            self.shown.stage.run_to(step_at(time) + u64::from(steps > steps.round()));
            self.blend -= (self.shown.stage.world().steps() as f64 - steps) as f32;
            for actor in state.actors() {
                let slot = actor.object.slot();
                if let (Some(puppet), Some(between)) =
                    (self.shown.puppet(slot), self.playback.pose(slot))
                {
                    let (pose, location) = self.place(&between);
                    self.shown.stage.place(puppet, &show::stance(actor, pose, location, time));
                }
            }
        }
        rooms::set_looks(self.shown.stage.world_mut(), state, time);
    }

    /// A pose between two frames, and where that is.
    fn place(&self, between: &Between) -> (Pose, Location) {
        let (now, from) = (between.nearest(), location(self.world(), &between.from));
        let has_crossed = between.fraction > 0.0 && between.from.location != between.to.location;
        let location = if has_crossed {
            self.world().follow(between.from.position, from, now.position)
        } else {
            from
        };
        (Pose::new(now.position, now.orientation), location)
    }

    /// The recorded view. Until the recorder has a pose, it is that from the level's start.
    pub fn camera(&self) -> Camera {
        let Some(view) = self.playback.view() else { return self.at_start.camera(1.0) };
        let (pose, location) = self.place(&view);
        let mut camera = Camera::new(pose.position, pose.orientation, location.room());
        let recorded = self.state().status().field_of_view;
        if FIELDS_OF_VIEW.contains(&recorded) {
            camera.field_of_view = recorded;
        }
        camera
    }

    /// A view of the recorder's ship from behind and above, short of any wall. During a cinematic
    /// there is none.
    pub fn chase_camera(&self) -> Option<Camera> {
        const OFFSET: Vec3 = Vec3::new(0.0, 6.0, -24.0);
        const WALL_GAP: f32 = 1.0;
        let ship = self.state().ship().filter(|_| self.state().cinematic().is_none())?;
        let (Pose { position, orientation }, location) = self.place(&self.playback.pose(ship)?);
        let wanted = position + orientation * OFFSET;
        let mut probe = Probe::ray(position, location, wanted);
        probe.radius = WALL_GAP;
        let eye =
            position.lerp(wanted, self.world().cast(&probe).map_or(1.0, |wall| wall.fraction));
        Some(Camera::new(eye, orientation, self.world().follow(position, location, eye).room()))
    }

    /// What the recorder saw, without the HUD.
    pub fn scene(&self) -> Scene {
        let mut scene = self.draw(self.camera(), self.state().viewer());
        scene.film = crate::film::film(self.state(), scene.time);
        scene
    }

    /// What any camera sees, the recorder's ship included.
    pub fn scene_from(&self, camera: Camera) -> Scene {
        self.draw(camera, None)
    }

    fn draw(&self, camera: Camera, viewer: Option<u16>) -> Scene {
        let (state, mut scene) = (self.state(), self.world().scene_from(camera, self.blend));
        scene.time = self.playback.game_time();
        let later = &self.playback.next_state().doors().by_room;
        for ((&room, (now, _)), (next, _)) in state.doors().by_room.iter().zip(later.values()) {
            let opening =
                now.opening() + (next.opening() - now.opening()) * self.playback.fraction();
            scene.doors.insert(room.into(), opening);
        }
        // The world knows of one pilot, and a demo may have many.
        let told =
            |actor: &&adit_demo::Actor| actor.flags != 0 || viewer == Some(actor.object.slot());
        for actor in state.actors().filter(told).filter(|actor| actor.is_visible()) {
            let slot = actor.object.slot();
            let puppet = self.shown.puppet(slot).and_then(|puppet| self.world().object(puppet));
            let Some(Pose { position, orientation }) = puppet.map(|it| it.pose_between(1.0)) else {
                continue;
            };
            if actor.flags & player_flags::HEADLIGHT != 0 {
                scene.lights.push(Light::headlight(position, orientation.z_axis));
            }
            let is_it = |it: &&mut adit_scene::Object| {
                (it.position, it.orientation) == (position, orientation)
            };
            if let Some(drawn) = scene.objects.iter_mut().find(is_it) {
                let burning = player_flags::THRUSTING | player_flags::AFTERBURNER;
                (drawn.is_viewer, drawn.thrust) =
                    (viewer == Some(slot), (actor.flags & burning != 0).into());
            }
        }
        scene
    }

    /// The recorder's HUD. During a cinematic it is empty.
    pub fn hud(&self) -> Hud {
        let (state, status) = (self.state(), self.state().status());
        if state.cinematic().is_some() {
            return Hud::default();
        }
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
            ..Hud::default()
        }
    }
}
