//! Which frame of its model an object shows.

use adit_level::Handle;
use serde::{Deserialize, Serialize};

use super::Object;
use crate::World;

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

/// The number of an animation that is not one of a page's.
pub(crate) const SCRIPTED: u8 = 29;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Clip {
    pub(crate) number: u8,
    pub(crate) animation: Animation,
    /// The page's animation that follows a script's.
    pub(crate) then: Option<u8>,
}

impl Clip {
    pub(crate) fn scripted(animation: Animation) -> Option<Self> {
        let is_usable = (animation.last - animation.first).is_finite();
        is_usable.then_some(Self { number: SCRIPTED, animation, then: None })
    }

    fn is_empty(&self) -> bool {
        self.animation.first == self.animation.last || self.animation.seconds <= 0.0
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Playback {
    pub(crate) current: Clip,
    /// From 0 to 1.
    pub(crate) progress: f32,
    pub(crate) queued: Option<Clip>,
}

impl Playback {
    /// Starts a clip some seconds in.
    pub(crate) fn new(current: Clip, seconds: f32) -> Self {
        let progress = if current.is_empty() { 0.0 } else { seconds / current.animation.seconds };
        Self { current, progress: progress.min(1.0), queued: None }
    }

    pub(crate) fn frame(&self) -> f32 {
        let Animation { first, last, .. } = self.current.animation;
        if self.progress >= 1.0 { last } else { first + (last - first) * self.progress }
    }

    /// The time until the pass under way ends.
    pub(crate) fn seconds_left(&self) -> f32 {
        if self.current.is_empty() {
            0.0
        } else {
            (1.0 - self.progress) * self.current.animation.seconds
        }
    }

    /// Plays for some seconds. If that ends the pass, gives those that are left over.
    pub(crate) fn advance(&mut self, seconds: f32) -> Option<f32> {
        let length = self.current.animation.seconds;
        if self.current.is_empty() || self.progress >= 1.0 {
            self.progress = 1.0;
            return Some(0.0);
        }
        let progress = self.progress + seconds / length;
        self.progress = progress.min(1.0);
        (progress >= 1.0).then_some((progress - 1.0) * length)
    }

    /// After a pass with nothing to follow it, loops or stays on the last frame.
    pub(crate) fn repeat(&mut self, spare: f32) {
        if self.current.animation.looping {
            self.progress = Self::new(self.current, spare).progress.fract();
        }
    }
}

impl World {
    /// Plays an animation on any object, after the pass that is under way unless `at_once`.
    pub fn animate(&mut self, handle: Handle, animation: Animation, at_once: bool) {
        let Some((object, clip)) = self.object_mut(handle).zip(Clip::scripted(animation)) else {
            return;
        };
        match &mut object.playback {
            Some(playing) if playing.seconds_left() > 0.0 && !at_once => {
                playing.queued = Some(clip)
            }
            idle => *idle = Some(Playback::new(clip, 0.0)),
        }
    }

    /// The animation that an object was last set playing, if it has begun.
    pub fn animation(&self, handle: Handle) -> Option<Animation> {
        Some(self.object(handle)?.playback?.current.animation)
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
