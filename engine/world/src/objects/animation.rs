//! Which frame of its model an object shows.

use adit_level::Handle;
use serde::{Deserialize, Serialize};

use super::Object;
use crate::{STEP_SECONDS, World};

/// A range of frames to play.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Animation {
    /// The frame to start on.
    pub first: f32,
    /// The frame to end on.
    pub last: f32,
    /// How long one pass takes.
    pub seconds: f32,
    /// Whether it repeats, rather than staying on the last frame.
    pub looping: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Playback {
    current: Animation,
    /// From 0 to 1.
    progress: f32,
    next: Option<Animation>,
}

impl Playback {
    fn new(current: Animation) -> Self {
        Self { current, progress: 0.0, next: None }
    }

    pub(crate) fn frame(&self) -> f32 {
        let Animation { first, last, .. } = self.current;
        if self.progress >= 1.0 { last } else { first + (last - first) * self.progress }
    }

    /// The time until the pass under way ends.
    pub(crate) fn seconds_left(&self) -> f32 {
        (1.0 - self.progress) * self.current.seconds
    }

    pub(crate) fn advance(&mut self) {
        self.progress += STEP_SECONDS / self.current.seconds.max(STEP_SECONDS);
        match self.next {
            _ if self.progress < 1.0 => {}
            Some(next) => *self = Self::new(next),
            None if self.current.looping => self.progress = self.progress.fract(),
            None => self.progress = 1.0,
        }
    }
}

impl World {
    /// Plays an animation on an object, after the pass that is under way unless `at_once`.
    pub fn animate(&mut self, handle: Handle, animation: Animation, at_once: bool) {
        let is_usable = (animation.last - animation.first).is_finite();
        let Some(object) = self.object_mut(handle).filter(|_| is_usable) else { return };
        match &mut object.playback {
            Some(playing) if playing.progress < 1.0 && !at_once => playing.next = Some(animation),
            idle => *idle = Some(Playback::new(animation)),
        }
    }

    /// The animation that an object was last set playing, if it has begun.
    pub fn animation(&self, handle: Handle) -> Option<Animation> {
        Some(self.object(handle)?.playback?.current)
    }

    /// The frame of its model that an object shows.
    pub fn animation_frame(&self, handle: Handle) -> Option<f32> {
        self.object(handle).map(|object| self.frame_of(object))
    }

    pub(crate) fn frame_of(&self, object: &Object) -> f32 {
        if let (Some(door), Some(shape)) = (self.door(object.handle), &object.kind.shape) {
            return door.opening() * shape.model.end_frame();
        }
        let idle = || {
            let range = object.kind.generic()?.idle_animation();
            let progress = if range.seconds > 0.0 { self.time() / range.seconds } else { 0.0 };
            let (first, last) = (f32::from(range.first), f32::from(range.last));
            Some(first + (last - first) * progress.fract()).filter(|frame| frame.is_finite())
        };
        object.playback.as_ref().map(Playback::frame).or_else(idle).unwrap_or(0.0)
    }
}
