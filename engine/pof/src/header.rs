//! The header chunk: HDR2, or OHDR in FreeSpace 1.

use adit_bytes::Result;
use glam::Vec3;

use crate::field::{Bounds, Input, Output, stored_in_order};
use crate::version;

/// What holds for the model as a whole. The number of subobjects follows from the chunks.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Header {
    /// Stored as OHDR, which orders the first fields differently.
    pub old_layout: bool,
    /// The radius of a sphere around the model.
    pub radius: f32,
    /// Bit 0 lets textures tile.
    pub flags: u32,
    /// A box around the model.
    pub bounds: Bounds,
    /// The root subobject of each detail level, finest first.
    pub detail_levels: Vec<i32>,
    /// The subobjects that fly apart when the model is destroyed.
    pub debris: Vec<i32>,
    /// From version 1903. Derived from volume before 2009, and from area since.
    pub mass: f32,
    /// From version 1903.
    pub centre_of_mass: Vec3,
    /// The rows of the inverse inertia tensor. From version 1903.
    pub inverse_inertia: [Vec3; 3],
    /// From version 2014.
    pub cross_sections: Vec<CrossSection>,
    /// From version 2007.
    pub lights: Vec<Light>,
    /// Volition's compiler counts an empty list of cross sections as -1.
    empty_cross_section_count: i32,
}

stored_in_order! {
    /// The model's girth at one point of its length.
    #[derive(Copy)]
    pub struct CrossSection {
        /// The place along the forward axis.
        pub z: f32,
        /// The radius there.
        pub radius: f32,
    }

    /// A source of light on the model.
    #[derive(Copy)]
    pub struct Light {
        /// In model space.
        pub position: Vec3,
        /// 1 for a weapon, 2 for a thruster.
        pub kind: i32,
    }
}

impl Header {
    /// Reads the header and the number of subobjects that it promises.
    pub(crate) fn read(input: &mut Input<'_>, old_layout: bool) -> Result<(Self, i32)> {
        let leading_count = if old_layout { Some(input.i32()?) } else { None };
        let (radius, flags) = (input.get()?, input.get()?);
        let subobjects = leading_count.map_or_else(|| input.i32(), Ok)?;
        let mut header = Self {
            old_layout,
            radius,
            flags,
            bounds: input.get()?,
            detail_levels: input.get()?,
            debris: input.get()?,
            mass: input.since(version::MASS)?,
            centre_of_mass: input.since(version::MASS)?,
            inverse_inertia: input.since(version::MASS)?,
            ..Self::default()
        };
        let cross_sections: i32 = input.since(version::CROSS_SECTIONS)?;
        header.empty_cross_section_count = cross_sections.min(0);
        header.cross_sections = input.entries(cross_sections.max(0))?;
        header.lights = input.since(version::LIGHTS)?;
        Ok((header, subobjects))
    }

    pub(crate) fn write(&self, output: &mut Output, subobjects: usize) -> Result<()> {
        if self.old_layout {
            output.count(subobjects, "subobjects")?;
        }
        output.f32(self.radius);
        output.u32(self.flags);
        if !self.old_layout {
            output.count(subobjects, "subobjects")?;
        }
        output.put(&self.bounds)?;
        output.put(&self.detail_levels)?;
        output.put(&self.debris)?;
        output.since(version::MASS, &self.mass, "a mass")?;
        output.since(version::MASS, &self.centre_of_mass, "a centre of mass")?;
        output.since(version::MASS, &self.inverse_inertia, "inertia")?;
        if self.cross_sections.is_empty() && output.version >= version::CROSS_SECTIONS {
            output.i32(self.empty_cross_section_count);
        } else {
            output.since(version::CROSS_SECTIONS, &self.cross_sections, "cross sections")?;
        }
        output.since(version::LIGHTS, &self.lights, "lights")
    }
}
