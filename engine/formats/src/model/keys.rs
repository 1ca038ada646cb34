//! Keyframe tracks, and sampling them.

use std::f32::consts::PI;

use glam::{Mat3, Quat, Vec3};

/// The units of a full turn, in models and throughout the game.
pub const ANGLE_UNITS: f32 = 65536.0;

/// A turn that is added to those of the keys before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RotationKey {
    /// When it is complete.
    pub frame: i32,
    /// What it turns about.
    pub axis: Vec3,
    /// How far, with 65536 units to a turn.
    pub angle: u16,
}

/// Where a submodel has slid to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PositionKey {
    /// When it is there.
    pub frame: i32,
    /// What is added to its offset.
    pub displacement: Vec3,
}

/// The turns of one submodel. With fewer than two keys it does not turn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RotationTrack {
    range: [i32; 2],
    keys: Vec<RotationKey>,
    /// For each key, its turn and all earlier ones together.
    orientations: Vec<Mat3>,
}

/// The slides of one submodel. With fewer than two keys it does not slide.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PositionTrack {
    range: [i32; 2],
    keys: Vec<PositionKey>,
}

impl RotationTrack {
    /// A track from frame `first` to `last`. A submodel that only slides still needs this range.
    pub fn new(first: i32, last: i32, keys: Vec<RotationKey>) -> Self {
        let orientations = keys.iter().scan(Mat3::IDENTITY, |orientation, key| {
            *orientation = turn(key.axis, f32::from(key.angle) / ANGLE_UNITS) * *orientation;
            Some(*orientation)
        });
        Self { range: [first, last], orientations: orientations.collect(), keys }
    }

    /// The first and last frame.
    pub fn range(&self) -> [i32; 2] {
        self.range
    }

    /// The keys, in order of time.
    pub fn keys(&self) -> &[RotationKey] {
        &self.keys
    }

    /// The orientation after `turns` about the axis that spinners and turrets use.
    pub(super) fn spun(&self, turns: f32) -> Mat3 {
        self.keys.get(1).or(self.keys.first()).map_or(Mat3::IDENTITY, |key| turn(key.axis, turns))
    }

    pub(super) fn sample(&self, progress: f32) -> Mat3 {
        let Some((from, to, share)) = between(&self.keys, |key| key.frame, self.range, progress)
        else {
            return Mat3::IDENTITY;
        };
        // The game blends element by element, then squares the axes up around forward.
        let blend = self.orientations[from] * (1.0 - share) + self.orientations[to] * share;
        let forward = blend.z_axis.normalize_or_zero();
        match blend.y_axis.cross(forward).try_normalize() {
            Some(right) => Mat3::from_cols(right, forward.cross(right), forward),
            None => self.orientations[from],
        }
    }
}

impl PositionTrack {
    /// A track from frame `first` to `last`.
    pub fn new(first: i32, last: i32, keys: Vec<PositionKey>) -> Self {
        Self { range: [first, last], keys }
    }

    /// The first and last frame.
    pub fn range(&self) -> [i32; 2] {
        self.range
    }

    /// The keys, in order of time.
    pub fn keys(&self) -> &[PositionKey] {
        &self.keys
    }

    pub(super) fn sample(&self, progress: f32) -> Vec3 {
        let span = between(&self.keys, |key| key.frame, self.range, progress);
        span.map_or(Vec3::ZERO, |(from, to, share)| {
            self.keys[from].displacement.lerp(self.keys[to].displacement, share)
        })
    }
}

fn turn(axis: Vec3, turns: f32) -> Mat3 {
    match axis.try_normalize() {
        Some(axis) if turns.is_finite() => {
            // Guns turn with these keys, and systems differ in the last bit of their own sines.
            let (sine, cosine) = libm::sincosf(turns.fract() * PI);
            Mat3::from_quat(Quat::from_vec4((axis * sine).extend(cosine)))
        }
        _ => Mat3::IDENTITY,
    }
}

/// The keys on either side of a moment, and how far it is from the one to the other.
fn between<K>(
    keys: &[K],
    frame: impl Fn(&K) -> i32,
    range: [i32; 2],
    progress: f32,
) -> Option<(usize, usize, f32)> {
    let last = keys.len().checked_sub(1).filter(|&last| last > 0)?;
    let time = range[0] as f32 + progress * (range[1] as f32 - range[0] as f32);
    let from = keys.partition_point(|key| frame(key) as f32 <= time).saturating_sub(1);
    if progress >= 1.0 || from == last {
        return Some((last, last, 0.0));
    }
    let (start, end) = (frame(&keys[from]) as f32, frame(&keys[from + 1]) as f32);
    let share = if end > start { ((time - start) / (end - start)).clamp(0.0, 1.0) } else { 0.0 };
    Some((from, from + 1, share))
}
