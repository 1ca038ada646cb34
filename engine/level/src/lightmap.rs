//! Baked light.

use glam::Vec3;

use crate::codes;

/// A level's lightmaps. A face names a patch, and the patch names a page.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lightmaps {
    /// The images. There are none in a level that was never lit.
    pub pages: Vec<LightmapPage>,
    /// The rectangles that faces use.
    pub patches: Vec<LightmapPatch>,
}

impl Lightmaps {
    /// The index of the page that holds a patch, if both exist.
    pub fn page_of(&self, patch: u16) -> Option<usize> {
        let page = usize::from(self.patches.get(usize::from(patch))?.page);
        (page < self.pages.len()).then_some(page)
    }
}

/// An image that holds many patches.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LightmapPage {
    /// Texels across. The game handles up to 128.
    pub width: u16,
    /// Texels down.
    pub height: u16,
    /// Rows from the top. Bit 15 marks a texel in use; then five bits each of red, green and blue.
    pub texels: Vec<u16>,
}

impl LightmapPage {
    /// The bit that is set in each texel that a patch covers.
    pub const IN_USE: u16 = 0x8000;
}

/// A rectangle of a page, and where it lies in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LightmapPatch {
    /// Index of its page.
    pub page: u16,
    /// Texels across.
    pub width: u16,
    /// Texels down.
    pub height: u16,
    /// What it lights.
    pub owner: PatchOwner,
    /// Its first column in the page.
    pub x: u16,
    /// Its first row in the page.
    pub y: u16,
    /// World units per texel, across and down.
    pub spacing: [u8; 2],
    /// Where its top left corner is. [`surface_axes`](crate::surface_axes) gives its directions.
    pub top_left: Vec3,
    /// The normal of its plane.
    pub normal: Vec3,
}

codes! {
    /// What a [`LightmapPatch`] lights.
    PatchOwner: u8 {
        /// Faces of an indoor room.
        ROOM = 0;
        /// An object in a room.
        ROOM_OBJECT = 1;
        /// The ground.
        TERRAIN = 2;
        /// An object on the ground.
        TERRAIN_OBJECT = 3;
        /// Faces of an external room.
        EXTERNAL_ROOM = 5;
        /// An object of an external room.
        EXTERNAL_ROOM_OBJECT = 6;
    }
}
