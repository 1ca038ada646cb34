//! Models (OOF): a tree of rigid submodels with keyframes, and the points where guns sit.
//!
//! Model space has +x right, +y up and +z forward. In a parsed model every index is in range, the
//! parents form a tree and every float is finite.

mod keys;
mod pose;
mod read;
mod role;
mod write;

use adit_bytes::{Parsed, Result};
use glam::{Vec2, Vec3};

pub use self::keys::{ANGLE_UNITS, PositionKey, PositionTrack, RotationKey, RotationTrack};
pub use self::pose::Turret;
pub use self::role::Role;

/// The most bytes in a model file.
pub const MAX_SIZE: usize = 64 << 20;
/// The most submodels in a model. The game holds 30.
pub const MAX_SUBMODELS: usize = 256;
/// The most texture names in a model. The game holds 35.
pub const MAX_TEXTURES: usize = 1024;
/// The greatest distance of a point from its origin along any axis.
pub const MAX_COORDINATE: f32 = 1e7;

/// A model.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// The radius stated in the header. See also [`Model::reach`].
    pub radius: f32,
    /// The names of its images, without extension.
    pub textures: Vec<String>,
    /// Its rigid parts.
    pub submodels: Vec<Submodel>,
    /// Where shots leave it.
    pub guns: Vec<ModelPoint>,
    /// Where other objects are fixed to it.
    pub attachments: Vec<Attachment>,
    /// Where it touches the ground.
    pub ground_points: Vec<ModelPoint>,
    /// Its guns, in the groups that a page's batteries fire.
    pub batteries: Vec<ModelBattery>,
    /// Whether it is of an old version whose keys are evenly spread over the animation.
    pub untimed: bool,
}

/// A rigid part of a model.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Submodel {
    /// Its name.
    pub name: String,
    /// Text that gives it a [`Role`], such as `$rotate=2`.
    pub properties: String,
    /// The submodel that carries it.
    pub parent: Option<usize>,
    /// Its pivot in the parent's space.
    pub offset: Vec3,
    /// Its points, relative to the pivot.
    pub vertices: Vec<Vertex>,
    /// Its polygons.
    pub faces: Vec<Face>,
    /// How it turns. This track's range times the position track too.
    pub rotation: RotationTrack,
    /// How it slides.
    pub position: PositionTrack,
}

/// A point of a submodel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// Where it is.
    pub position: Vec3,
    /// As stored: often shorter than 1, and zero where the file has NaN.
    pub normal: Vec3,
    /// From 0 to 1.
    pub opacity: f32,
}

impl Default for Vertex {
    fn default() -> Self {
        Self { position: Vec3::ZERO, normal: Vec3::ZERO, opacity: 1.0 }
    }
}

/// A convex polygon, drawn as a fan.
#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    /// Points along `(b - a) x (c - b)` for successive corners.
    pub normal: Vec3,
    /// What covers it.
    pub material: Material,
    /// Three or more corners.
    pub corners: Vec<Corner>,
}

/// What covers a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Material {
    /// An index into [`Model::textures`].
    Texture(usize),
    /// Red, green and blue.
    Colour([u8; 3]),
}

/// A corner of a face.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Corner {
    /// An index into the submodel's vertices.
    pub vertex: usize,
    /// Used unchanged, with v = 0 at the top row and the image repeating.
    pub uv: Vec2,
}

/// A place and a direction on a submodel.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ModelPoint {
    /// The submodel that carries it.
    pub submodel: usize,
    /// Where it is, in that submodel's space.
    pub position: Vec3,
    /// Where it points.
    pub direction: Vec3,
}

/// A place where another object is fixed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Attachment {
    /// The place and its forward direction.
    pub point: ModelPoint,
    /// Its upward direction, if the file gives one.
    pub up: Option<Vec3>,
}

/// A group of guns.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ModelBattery {
    /// Indices into [`Model::guns`].
    pub guns: Vec<usize>,
    /// The submodels that aim them.
    pub turrets: Vec<usize>,
}

impl Model {
    /// Reads an OOF of version 1807 to 2300.
    pub fn parse(bytes: &[u8]) -> Result<Parsed<Self>> {
        read::model(bytes)
    }

    /// Writes an OOF of version 2300.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        write::model(self)
    }

    /// Whether submodel `index` is drawn: neither it nor any above it is faceless or a door's frame.
    pub fn is_drawn(&self, index: usize) -> bool {
        let shown = |part: &Submodel| {
            !part.faces.is_empty() && !matches!(part.role(), Role::Shell | Role::FrontFace)
        };
        index < self.submodels.len() && self.lineage(index).all(|at| shown(&self.submodels[at]))
    }

    /// `index`, then its parent, and so on. Ends even if the parents form a loop.
    fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        let count = self.submodels.len();
        let parent = move |&at: &usize| self.submodels[at].parent.filter(|&parent| parent < count);
        std::iter::successors(Some(index), parent).take(count)
    }
}
