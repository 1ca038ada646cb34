//! The version from which each field exists.

use std::ops::RangeInclusive;

/// Lower numbers under the same signature are Descent's models.
pub(crate) const FREESPACE: RangeInclusive<u32> = 1900..=3099;
pub(crate) const MASS: u32 = 1903;
pub(crate) const SPLIT_BOUNDS: u32 = 2000;
pub(crate) const PATH_PARENT: u32 = 2002;
pub(crate) const THRUSTER_RADIUS: u32 = 2005;
pub(crate) const LIGHTS: u32 = 2007;
pub(crate) const MASS_BY_AREA: u32 = 2009;
pub(crate) const CROSS_SECTIONS: u32 = 2014;
pub(crate) const THRUSTER_PROPERTIES: u32 = 2117;
pub(crate) const BOTH_TREES: u32 = 2118;
pub(crate) const WIDE_TREE: u32 = 2200;
pub(crate) const WIDE_TREE_AND_ANGLES: u32 = 2201;
pub(crate) const WIDE_POLYGONS: u32 = 2300;
pub(crate) const TRANSLATION: u32 = 2301;

/// Angles came with 2118, and 2200 branched off without them.
pub(crate) fn has_weapon_angles(version: u32) -> bool {
    version >= BOTH_TREES && version != WIDE_TREE
}

/// Whether any program is known to write this version.
pub(crate) fn is_known(version: u32) -> bool {
    matches!(
        version,
        0..=BOTH_TREES | WIDE_TREE | WIDE_TREE_AND_ANGLES | WIDE_POLYGONS | TRANSLATION
    )
}
