//! Game data tables (`.gam`): the pages that map the names in a level to files and properties.
//!
//! The layouts are those of a finished game, so the pages are plain structs: build one with
//! `..Default::default()`. A name field that means "none" is kept as stored; see [`named`].

mod ai;
mod battery;
mod door;
mod framing;
mod generic;
mod light;
mod physics;
mod ship;
mod sound;
mod stream;
mod texture;
mod weapon;

use adit_bytes::{Parsed, Result};

pub use self::ai::{AiFlags, AiSenses, AiSettings, AiType, MovementClass, Team};
pub use self::battery::{Battery, BatteryFlags, FiringStep};
pub use self::door::{DoorFlags, DoorPage};
pub use self::generic::{AnimationRange, Death, GenericFlags, GenericPage, ItemDrop, ObjectClass};
pub use self::light::{Light, LightFlags, Shading};
pub use self::physics::{Physics, PhysicsFlags};
pub use self::ship::{ShipPage, SlotFlags, WeaponSlot};
pub use self::sound::{SoundFlags, SoundPage};
pub use self::texture::{Emitter, Procedural, TextureFlags, TexturePage};
pub use self::weapon::{WeaponFlags, WeaponPage};

/// The most bytes in a table.
pub const MAX_SIZE: usize = 32 << 20;
/// The most pages in a table.
pub const MAX_PAGES: usize = 100_000;
/// The most damaged pages that are passed over before a table is refused.
pub const MAX_DAMAGED_PAGES: usize = 2000;

/// The pages of one table file, each kind in the order of the file.
///
/// Pages that only the editor uses (megacells and file references) are left out.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Table {
    /// Textures.
    pub textures: Vec<TexturePage>,
    /// Sounds.
    pub sounds: Vec<SoundPage>,
    /// Weapons.
    pub weapons: Vec<WeaponPage>,
    /// Doors.
    pub doors: Vec<DoorPage>,
    /// Robots, power-ups, clutter and buildings.
    pub generics: Vec<GenericPage>,
    /// Ships.
    pub ships: Vec<ShipPage>,
}

impl Table {
    /// Reads a table. A damaged page costs a warning, and the others are kept.
    ///
    /// Every float in the result is finite.
    pub fn parse(bytes: &[u8]) -> Result<Parsed<Self>> {
        framing::read(bytes)
    }

    /// Writes every page in its latest version.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        framing::write(self)
    }
}

/// The name in an optional field of a page, unless it is one of the ways of saying "none".
pub fn named(field: &str) -> Option<&str> {
    const NONE: &str = "INVALID";
    let invalid = field.get(..NONE.len()).is_some_and(|start| start.eq_ignore_ascii_case(NONE));
    (!field.is_empty() && !invalid).then_some(field)
}
