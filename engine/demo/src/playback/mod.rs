//! Plays a demo: the state at any frame, and poses between frames.
//!
//! Records only say what changed, so the state at a frame is the sum of all before it. One pass
//! through the demo leaves copies of the state along the way, and a seek replays from the nearest.

mod actors;
mod apply;
mod state;

use glam::{Mat3, Quat};

pub use actors::Actor;
pub use state::{Blast, Fog, HudText, RoomChanges, Shot, State};

use crate::{Demo, Pose};

/// The least stream between two copies of the state. Replaying this much takes about a millisecond.
const CHECKPOINT_SPACING: usize = 128 << 10;
/// A move this fast, in units a second, is a respawn or the like, and is not smoothed.
const FASTEST_FLIGHT: f32 = 1000.0;
/// Frame times are whole milliseconds, so a short step is always taken for flight.
const LONGEST_SURE_STEP: f32 = 20.0;

/// What a record tells a door to do.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum DoorCommand {
    /// Open as if touched.
    Open,
    /// Move to this openness and stay.
    MoveTo(f32),
    /// Stop.
    Stop,
    /// It was shot away.
    Blast,
}

/// A level's doors. A demo records what they are told, and leaves their movement to the player.
pub trait Doors: Clone {
    /// Commands the door in `room`, if there is one.
    fn command(&mut self, room: u16, command: DoorCommand);
    /// Moves the doors on. `occupied` says whether a room holds anything besides its door.
    fn advance(&mut self, seconds: f32, occupied: &dyn Fn(u16) -> bool);
}

/// No doors, for playing without the level.
impl Doors for () {
    fn command(&mut self, _: u16, _: DoorCommand) {}
    fn advance(&mut self, _: f32, _: &dyn Fn(u16) -> bool) {}
}

/// A moment between two recorded poses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Between {
    /// The pose at the frame before.
    pub from: Pose,
    /// The pose at the frame after.
    pub to: Pose,
    /// How far on, from 0 to 1.
    pub fraction: f32,
}

impl Between {
    /// The blended pose, with the location of the nearer frame. Where the two locations differ,
    /// only the level can say which is right.
    pub fn nearest(&self) -> Pose {
        let Self { from, to, fraction } = *self;
        if fraction == 0.0 || from == to {
            return from;
        }
        let turn = |pose: Pose| Quat::from_mat3(&pose.orientation).normalize();
        Pose {
            location: if fraction < 0.5 { from.location } else { to.location },
            position: from.position.lerp(to.position, fraction),
            orientation: Mat3::from_quat(turn(from).slerp(turn(to), fraction).normalize()),
        }
    }
}

/// A position in a demo that can move both ways.
#[derive(Clone, Debug)]
pub struct Playback<'a, D = ()> {
    demo: &'a Demo,
    checkpoints: Vec<State<D>>,
    current: State<D>,
    /// One frame ahead of `current`, except at the end.
    next: State<D>,
    seconds: f64,
}

impl<'a, D: Doors> Playback<'a, D> {
    /// Indexes the demo for seeking, and stands at frame 0. `doors` are as the snapshot has them.
    pub fn new(demo: &'a Demo, doors: D) -> Self {
        let mut state = State::first(demo, doors);
        let mut checkpoints = vec![state.clone()];
        let mut since = 0;
        while state.advance(demo) {
            since += demo.frame_size(state.frame());
            // Spacing them by their own size keeps their memory below the demo's.
            if since >= CHECKPOINT_SPACING && since >= 2 * state.weight() {
                checkpoints.push(state.clone());
                since = 0;
            }
        }
        if state.is_overfull() {
            log::warn!(
                "the demo changes more faces and portals than a level has; some are ignored"
            );
        }
        let (current, mut next) = (checkpoints[0].clone(), checkpoints[0].clone());
        next.advance(demo);
        Self { demo, checkpoints, current, next, seconds: 0.0 }
    }

    /// The demo being played.
    pub fn demo(&self) -> &'a Demo {
        self.demo
    }

    /// Goes to a frame, or to the last if there is no such frame.
    pub fn seek_frame(&mut self, frame: usize) {
        let frame = frame.min(self.demo.frame_count() - 1);
        let nearest = self.checkpoints.partition_point(|state| state.frame() <= frame) - 1;
        let checkpoint = &self.checkpoints[nearest];
        if !(checkpoint.frame()..=frame).contains(&self.current.frame()) {
            self.current.clone_from(checkpoint);
            self.next.clone_from(checkpoint);
        }
        while self.current.frame() < frame && self.current.advance(self.demo) {}
        while self.next.frame() <= frame && self.next.advance(self.demo) {}
        self.seconds = self.demo.seconds_to(frame);
    }

    /// Goes to a time, in seconds from the start, or to the nearer end of the demo.
    pub fn seek(&mut self, seconds: f64) {
        let seconds = if seconds > 0.0 { seconds.min(self.demo.duration()) } else { 0.0 };
        self.seek_frame(self.demo.frame_at(seconds));
        self.seconds = seconds;
    }

    /// Seconds from the start.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The game time, which animations go by.
    pub fn game_time(&self) -> f32 {
        (f64::from(self.demo.frame_time(0)) + self.seconds) as f32
    }

    /// The state at the last frame that is due.
    pub fn state(&self) -> &State<D> {
        &self.current
    }

    /// The state at the frame after that.
    pub fn next_state(&self) -> &State<D> {
        &self.next
    }

    /// How far playback is from [`Self::state`] to [`Self::next_state`], from 0 to 1.
    pub fn fraction(&self) -> f32 {
        let [from, to] =
            [&self.current, &self.next].map(|state| self.demo.seconds_to(state.frame()));
        if to > from { ((self.seconds - from) / (to - from)) as f32 } else { 0.0 }
    }

    /// Where the object in a slot is now.
    pub fn pose(&self, slot: u16) -> Option<Between> {
        let same_run = self.current.actor(slot)?.run == self.next.actor(slot).map_or(0, |a| a.run);
        Some(self.between(self.current.pose(slot)?, self.next.pose(slot).filter(|_| same_run)))
    }

    /// Where the recording is seen from now. There is no view until the recorder has a pose.
    pub fn view(&self) -> Option<Between> {
        let (current, next) = (&self.current, &self.next);
        let shot = |state: &State<D>| {
            let viewer = state.viewer()?;
            Some((viewer, state.actor(viewer)?.run, state.looks_backward()))
        };
        Some(self.between(current.view()?, next.view().filter(|_| shot(current) == shot(next))))
    }

    fn between(&self, from: Pose, to: Option<Pose>) -> Between {
        let reach =
            LONGEST_SURE_STEP.max((self.next.time() - self.current.time()) * FASTEST_FLIGHT);
        let to = to.filter(|to| to.position.distance(from.position) <= reach).unwrap_or(from);
        Between { from, to, fraction: self.fraction() }
    }
}
