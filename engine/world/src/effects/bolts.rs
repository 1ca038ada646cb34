//! Lightning between objects, and electric arcs over one.

use adit_level::Handle;
use adit_scene::{Beam, Line, Name, Picture, Scene};
use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::{STEP_SECONDS, World};

const MOST_BOLTS: usize = 500;
pub(super) const MOST_ARCS: usize = 500;
const BOLT_OPACITY: f32 = 0.7;
const ARC_SECONDS: f32 = 1.0;
const ARC_COLOR: Vec3 = Vec3::new(0.04, 0.24, 0.78);
const ARC_JOINTS: usize = 12;
const ARC_JITTER: f32 = 0.3;

/// Where a [`Bolt`] ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BoltEnd {
    /// At an object's centre.
    Object(Handle),
    /// At one of an object's guns.
    Gun(Handle, usize),
    /// At a fixed point.
    Point(Vec3),
}

/// A textured ribbon that follows its ends, and goes out if either is destroyed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bolt {
    /// What it joins.
    pub ends: [BoltEnd; 2],
    /// How long it lasts.
    pub seconds: f32,
    /// Half of its width.
    pub thickness: f32,
    /// The name of its texture. Without one it is a soft streak.
    pub texture: Option<Name>,
    /// Multiplies the texture.
    pub color: Vec3,
    /// How often the texture repeats along it.
    pub tiles: f32,
    /// Whether `tiles` is multiplied by length over thickness.
    pub auto_tile: bool,
    /// The seconds in which the texture slides by one repeat, or 0.
    pub slide_seconds: f32,
    /// How often it is drawn, which brightens it.
    pub times_drawn: u32,
}

impl Bolt {
    /// A plain white bolt.
    pub fn new(ends: [BoltEnd; 2], seconds: f32) -> Self {
        Self {
            ends,
            seconds,
            thickness: 1.0,
            texture: None,
            color: Vec3::ONE,
            tiles: 1.0,
            auto_tile: false,
            slide_seconds: 0.0,
            times_drawn: 1,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ElectricArc {
    object: Handle,
    /// In the object's space.
    joints: [Vec3; ARC_JOINTS],
    born: f32,
}

impl World {
    /// Shows a bolt of lightning. It does no harm.
    pub fn add_bolt(&mut self, bolt: Bolt) {
        if self.effects.bolts.len() < MOST_BOLTS {
            let ends_at = self.time() + bolt.seconds;
            self.effects.bolts.push((bolt, ends_at));
        }
    }

    fn bolt_end(&self, end: BoltEnd, blend: f32) -> Option<Vec3> {
        match end {
            BoltEnd::Object(handle) => Some(self.object(handle)?.pose_between(blend).position),
            BoltEnd::Gun(handle, gun) => Some(self.gun(handle, gun)?.0),
            BoltEnd::Point(point) => Some(point),
        }
    }

    pub(super) fn step_bolts(&mut self) {
        let now = self.time();
        let mut bolts = std::mem::take(&mut self.effects.bolts);
        let exists = |end: &BoltEnd| match *end {
            BoltEnd::Object(handle) | BoltEnd::Gun(handle, _) => self.object(handle).is_some(),
            BoltEnd::Point(_) => true,
        };
        bolts.retain(|(bolt, ends_at)| now <= *ends_at && bolt.ends.iter().all(exists));
        self.effects.bolts = bolts;
        self.effects.arcs.retain(|arc| now - arc.born < ARC_SECONDS);
        for handle in self.objects.handles(|o| o.arcs.current() > 0.0 && o.is_present()) {
            let rate = self.object(handle).map_or(0.0, |object| object.arcs.current());
            let due = (rate * STEP_SECONDS + self.effects.random.f32()) as usize;
            for _ in 0..due.min(MOST_ARCS - self.effects.arcs.len()) {
                self.add_arc(handle);
            }
        }
    }

    /// Joins two points of one submodel, or of the object's sphere.
    fn add_arc(&mut self, handle: Handle) -> Option<()> {
        let object = self.objects.get(handle)?;
        let (frame, born, effects) = (self.frame_of(object), self.time(), &mut self.effects);
        let ends = match &object.kind.shape {
            Some(shape) => {
                let index = effects.random.choice(0..shape.model.submodels.len())?;
                let part = shape.model.pose(frame, born)[index];
                let vertices = &shape.model.submodels[index].vertices;
                let mut pick = || effects.random.choice(vertices).map(|vertex| vertex.position);
                [pick()?, pick()?].map(|point| part.transform_point3(point))
            }
            None => {
                [(); 2].map(|()| effects.scatter().normalize_or_zero() * object.radius.max(1.0))
            }
        };
        let joints = std::array::from_fn(|joint| {
            ends[0].lerp(ends[1], joint as f32 / (ARC_JOINTS - 1) as f32)
                + effects.scatter() * ARC_JITTER
        });
        effects.arcs.push(ElectricArc { object: handle, joints, born });
        Some(())
    }

    pub(super) fn draw_bolts(&self, scene: &mut Scene, blend: f32) {
        let beams =
            self.effects.bolts.iter().filter_map(|(bolt, _)| self.beam(bolt, blend, scene.time));
        let beams: Vec<Beam> = beams.collect();
        scene.beams.extend(beams);
        for arc in &self.effects.arcs {
            let Some(pose) = self.object(arc.object).map(|o| o.pose_between(blend)) else {
                continue;
            };
            let fade = (1.0 - (scene.time - arc.born) / ARC_SECONDS).clamp(0.0, 1.0);
            let joints = arc.joints.map(|joint| pose.position + pose.orientation * joint);
            let line = |pair: &[Vec3]| Line::new([pair[0], pair[1]], ARC_COLOR.extend(fade));
            scene.lines.extend(joints.windows(2).map(line));
        }
    }

    fn beam(&self, bolt: &Bolt, blend: f32, time: f32) -> Option<Beam> {
        let ends = [self.bolt_end(bolt.ends[0], blend)?, self.bolt_end(bolt.ends[1], blend)?];
        let length = ends[0].distance(ends[1]);
        let color: Vec4 = bolt.color.extend(BOLT_OPACITY * bolt.times_drawn.max(1) as f32);
        let mut beam = Beam::new(ends, bolt.thickness, color);
        beam.picture = bolt.texture.clone().map_or(Picture::Blob, Picture::Texture);
        beam.tiles = bolt.tiles * if bolt.auto_tile { length / bolt.thickness } else { 1.0 };
        beam.slide =
            Some((time / bolt.slide_seconds).fract()).filter(|s| s.is_finite()).unwrap_or(0.0);
        let is_sound = (length * bolt.thickness * beam.tiles).is_finite() && color.is_finite();
        (length >= 1.0 && is_sound).then_some(beam)
    }
}
