//! A subobject's geometry: vertices, then a tree of boxes with polygons at its leaves.
//!
//! The data is a sequence of [`Record`]s. A *run* starts at the first record, or where a
//! [`Split`] links to, and goes on through the following records until one ends it. Here the
//! records are small and index tables of their contents, and a link is a record's index, so sizes
//! and offsets are worked out afresh on writing.

mod read;
mod walk;
mod write;

use std::ops::Range;

use adit_bytes::Result;
use glam::{Vec2, Vec3};

use crate::field::{Bounds, Field, Input, Output, padding};
use crate::version;

/// The geometry of one subobject.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Bsp {
    /// The records, in file order. [`Record::Points`] comes first.
    pub records: Vec<Record>,
    /// The vertices.
    pub vertices: Vec<Vertex>,
    /// The normals of the first vertex, then those of the second, and so on.
    pub normals: Vec<Vec3>,
    /// What [`Record::Split`] refers to.
    pub splits: Vec<Split>,
    /// What [`Record::Box`] refers to.
    pub boxes: Vec<Bounds>,
    /// What [`Record::Polygon`] refers to.
    pub polygons: Vec<Polygon>,
    /// The corners of all polygons.
    pub corners: Vec<Corner>,
    /// The count of normals that POINTS states, where that is not their number.
    misstated_normals: Option<i32>,
    /// The bytes between the counts in POINTS and its vertices.
    points_gap: Vec<u8>,
    /// Ordered by the record that they follow.
    fillers: Vec<Filler>,
}

/// One record of a [`Bsp`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Record {
    /// Ends a run. It holds its size field, which is usually 0 and means nothing.
    End(i32),
    /// Ends a run, with its size field cut off.
    ShortEnd,
    /// The vertices and normals.
    Points,
    /// A fork of the tree.
    Split(u32),
    /// The box around the polygons that follow.
    Box(u32),
    /// A polygon.
    Polygon(u32),
}

/// A vertex of a [`Bsp`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vertex {
    /// Where it is, measured from the subobject's pivot.
    pub position: Vec3,
    /// How many of the normals are stored with it.
    pub normal_count: u8,
}

/// A fork of the tree. Its links are indices of records.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Split {
    /// Whether this is the form of version 2300, which has a box and two links and ends its run.
    pub compact: bool,
    /// The normal of the dividing plane.
    pub normal: Vec3,
    /// A point on the dividing plane.
    pub point: Vec3,
    /// Unused.
    pub reserved: i32,
    /// Front, back, drawn before, drawn after, and on the plane. 0 is no link.
    pub links: [u32; 5],
    /// The record that its size leads to, where its own run goes on.
    pub next: u32,
    /// A box around all that it links to. From version 2000.
    pub bounds: Bounds,
    /// How far the size of a compact split, which nothing follows, stops short of `next`.
    shortfall: u32,
}

/// A convex polygon.
#[derive(Clone, Debug, PartialEq)]
pub struct Polygon {
    /// The way it faces.
    pub normal: Vec3,
    /// What it looks like.
    pub surface: Surface,
    /// Where it lies.
    pub extent: Extent,
    /// Its range of [`Bsp::corners`].
    pub corners: Range<u32>,
}

/// What covers a [`Polygon`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// Red, green, blue and an unused byte. The corners have no texture coordinates.
    Colour([u8; 4]),
    /// An index into the model's textures.
    Texture(i32),
}

/// The shape stored around a [`Polygon`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    /// The usual form, whose corners have 16-bit indices.
    Sphere {
        /// The polygon's middle.
        centre: Vec3,
        /// The distance to its farthest corner.
        radius: f32,
    },
    /// The form of version 2300, which is textured, has 32-bit indices and ends its run.
    Box(Bounds),
}

/// One corner of a [`Polygon`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Corner {
    /// An index into [`Bsp::vertices`].
    pub vertex: u32,
    /// An index into [`Bsp::normals`].
    pub normal: u32,
    /// Texture coordinates, with v = 0 at the top of the image.
    pub uv: Vec2,
}

/// Bytes after a record's fields that mean nothing.
#[derive(Clone, Debug, PartialEq)]
struct Filler {
    after: usize,
    bytes: Vec<u8>,
    /// How many of them the record's size covers.
    counted: usize,
}

/// The stored kinds of record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Opcode {
    End,
    Points,
    Flat,
    Textured,
    Split,
    Box,
    Textured2,
    Split2,
}

/// The bytes of a record's opcode and size.
const HEAD_SIZE: usize = 8;
/// Where a split's links start.
const LINKS_OFFSET: usize = 36;

impl Opcode {
    const ALL: [Self; 8] = [
        Self::End,
        Self::Points,
        Self::Flat,
        Self::Textured,
        Self::Split,
        Self::Box,
        Self::Textured2,
        Self::Split2,
    ];

    fn name(self) -> &'static str {
        ["END", "POINTS", "FLAT", "TEXTURED", "SPLIT", "BOX", "TEXTURED2", "SPLIT2"][self as usize]
    }

    /// The bytes before any vertices or corners.
    #[inline]
    const fn fixed_size(self, version: u32) -> usize {
        match self {
            Self::End => HEAD_SIZE,
            Self::Points => 20,
            Self::Flat | Self::Textured => 44,
            Self::Split if version < version::SPLIT_BOUNDS => 56,
            Self::Split => 80,
            Self::Box => 32,
            Self::Textured2 => 52,
            Self::Split2 => 40,
        }
    }

    #[inline]
    const fn corner_size(self) -> usize {
        match self {
            Self::Flat => 4,
            Self::Textured => 12,
            _ => 16,
        }
    }
}

impl Polygon {
    #[inline]
    fn opcode(&self) -> Opcode {
        match (self.extent, self.surface) {
            (Extent::Box(_), _) => Opcode::Textured2,
            (_, Surface::Colour(_)) => Opcode::Flat,
            (_, Surface::Texture(_)) => Opcode::Textured,
        }
    }
}

impl Bsp {
    /// The corners of one of the polygons, or none if its range is out of bounds.
    #[inline]
    pub fn corners_of(&self, polygon: &Polygon) -> &[Corner] {
        let Range { start, end } = polygon.corners;
        self.corners.get(start as usize..end as usize).unwrap_or_default()
    }

    /// Pads whatever would put the vertices, a record or the end off a multiple of 4.
    pub(crate) fn align(&mut self) {
        if self.records.first() == Some(&Record::Points) {
            let counts_and_gap = self.vertices.len() + self.points_gap.len();
            self.points_gap.resize(self.points_gap.len() + padding(counts_and_gap), 0);
        }
        for filler in &mut self.fillers {
            let counted = filler.counted;
            filler.counted += padding(counted);
            filler.bytes.splice(counted..counted, vec![0; padding(counted)]);
            filler.bytes.resize(filler.bytes.len() + padding(filler.bytes.len()), 0);
        }
    }

    /// Roughly the stored size, and no less for ordinary data.
    pub(crate) fn size_hint(&self) -> usize {
        let beyond_head = |opcode: Opcode| opcode.fixed_size(version::SPLIT_BOUNDS) - HEAD_SIZE;
        self.records.len() * HEAD_SIZE
            + self.splits.len() * beyond_head(Opcode::Split)
            + self.boxes.len() * beyond_head(Opcode::Box)
            + self.polygons.len() * beyond_head(Opcode::Textured2)
            + self.corners.len() * Opcode::Textured2.corner_size()
            + (self.vertices.len() + self.normals.len()) * size_of::<Vertex>()
    }
}

impl Field for Bsp {
    fn read(input: &mut Input<'_>) -> Result<Self> {
        read::read(input)
    }

    fn write(&self, output: &mut Output) -> Result<()> {
        output.sized(|output| write::write(self, output))
    }
}
