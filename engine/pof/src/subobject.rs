//! The subobject chunk: OBJ2, or SOBJ in FreeSpace 1.

use adit_bytes::{Context, Result};
use glam::Vec3;

use crate::bsp::Bsp;
use crate::field::{Bounds, Input, Output, stored_in_order};
use crate::text::Text;
use crate::version;

/// A rigid piece of the model.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Subobject {
    /// Stored as SOBJ, which orders the first fields differently.
    pub old_layout: bool,
    /// What other chunks call it. The numbers run from 0 without gaps, in any order.
    pub number: i32,
    /// The radius of a sphere around it.
    pub radius: f32,
    /// The number of the subobject that carries it, or -1.
    pub parent: i32,
    /// Its pivot, measured from its parent's.
    pub offset: Vec3,
    /// The middle of its geometry.
    pub centre: Vec3,
    /// A box around it, measured from its pivot.
    pub bounds: Bounds,
    /// Its name.
    pub name: Text,
    /// Lines of `$key=value`.
    pub properties: Text,
    /// How it turns.
    pub rotation: Movement,
    /// How it slides. From version 2301.
    pub translation: Movement,
    /// 0 in every known file.
    pub reserved: i32,
    /// Its geometry, measured from its pivot.
    pub bsp: Bsp,
}

stored_in_order! {
    /// How a subobject moves. Files hold pairs that make no sense, so these are plain numbers.
    #[derive(Copy, Eq)]
    pub struct Movement {
        /// -1 not at all, 1 steadily, 2 as a turret, 3 when triggered, 4 intrinsically.
        pub kind: i32,
        /// -1 none, 0 X, 1 Z, 2 Y, 3 another.
        pub axis: i32,
    }
}

impl Movement {
    /// No movement.
    pub const NONE: Self = Self { kind: -1, axis: -1 };
}

impl Subobject {
    /// A subobject with no parent, movement or geometry.
    pub fn new(number: i32, name: &str) -> Self {
        Self {
            old_layout: false,
            number,
            radius: 0.0,
            parent: -1,
            offset: Vec3::ZERO,
            centre: Vec3::ZERO,
            bounds: Bounds::default(),
            name: name.into(),
            properties: "".into(),
            rotation: Movement::NONE,
            translation: Movement::NONE,
            reserved: 0,
            bsp: Bsp::default(),
        }
    }

    pub(crate) fn read(input: &mut Input<'_>, old_layout: bool) -> Result<Self> {
        let number = input.i32()?;
        let leading_radius = if old_layout { None } else { Some(input.f32()?) };
        let (parent, offset) = (input.get()?, input.get()?);
        let translates = input.version >= version::TRANSLATION;
        Ok(Self {
            old_layout,
            number,
            parent,
            offset,
            radius: leading_radius.map_or_else(|| input.f32(), Ok)?,
            centre: input.get()?,
            bounds: input.get()?,
            name: input.get()?,
            properties: input.get()?,
            rotation: input.get()?,
            translation: if translates { input.get()? } else { Movement::NONE },
            reserved: input.get()?,
            bsp: input.get().within(|| format!("BSP data of subobject {number}"))?,
        })
    }

    pub(crate) fn write(&self, output: &mut Output) -> Result<()> {
        output.i32(self.number);
        if !self.old_layout {
            output.f32(self.radius);
        }
        output.i32(self.parent);
        output.put(&self.offset)?;
        if self.old_layout {
            output.f32(self.radius);
        }
        output.put(&self.centre)?;
        output.put(&self.bounds)?;
        output.put(&self.name)?;
        output.put(&self.properties)?;
        output.put(&self.rotation)?;
        if output.version >= version::TRANSLATION {
            output.put(&self.translation)?;
        } else if self.translation != Movement::NONE {
            return Err(output.cannot_hold("a subobject's translation"));
        }
        output.i32(self.reserved);
        output.put(&self.bsp).within(|| format!("BSP data of subobject {}", self.number))
    }
}
