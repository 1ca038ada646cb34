//! The image of player 0.

use adit_bytes::{Reader, Result, Writer};

use super::{Image, Object, field};
use crate::wire::sized;
use crate::{Status, WordSize};

const START_POSITION: usize = 4;
const START_LOCATION: usize = 16;
const START_ORIENTATION: usize = 20;
const CALLSIGN: usize = 64;
const ENERGY: usize = 104;
const SLOT: usize = 136;
const WEAPONS: usize = 168;
const AMMUNITION: usize = 172;
const PRIMARY: usize = 216;
const SECONDARY: usize = 228;
/// Two inventories, each a count of 0 and a selection.
const EMPTY_INVENTORIES: usize = 16;

/// The size of the image, and the offsets that depend on the size of a pointer.
struct Layout {
    size: usize,
    fuel: usize,
    inset_views: usize,
    multipliers: usize,
    logo: usize,
    controls: usize,
}

const LAYOUT_32: Layout =
    Layout { size: 496, fuel: 348, inset_views: 360, multipliers: 432, logo: 464, controls: 484 };
const LAYOUT_64: Layout =
    Layout { size: 536, fuel: 376, inset_views: 388, multipliers: 468, logo: 500, controls: 520 };

/// Takes the gauges from the image, if it is one of the two known. The stream repeats them.
pub(super) fn read(reader: &mut Reader, status: &mut Status) {
    let Ok(image) = sized(reader).map(|image| image.rest()) else { return };
    let layout = [LAYOUT_32, LAYOUT_64].into_iter().find(|layout| layout.size == image.len());
    if let Some(Ok(found)) = layout.map(|layout| gauges(image, &layout, status)) {
        *status = found;
    }
}

fn gauges(image: &[u8], layout: &Layout, known: &Status) -> Result<Status> {
    Ok(Status {
        energy: field::<f32>(image, ENERGY)? as i16,
        ammunition: field(image, AMMUNITION)?,
        primary: field(image, PRIMARY)?,
        secondary: field(image, SECONDARY)?,
        weapons: field(image, WEAPONS)?,
        fuel: field(image, layout.fuel)?,
        ..*known
    })
}

pub(super) fn write(
    ship: Option<&Object>,
    status: &Status,
    word_size: WordSize,
    writer: &mut Writer,
) -> Result<()> {
    let layout = if word_size == WordSize::Bits32 { LAYOUT_32 } else { LAYOUT_64 };
    let mut image = Image::zeroed(layout.size);
    if let Some(ship) = ship {
        image.set(START_POSITION, ship.pose.position)?;
        image.set(START_LOCATION, ship.pose.location)?;
        image.set(START_ORIENTATION, ship.pose.orientation)?;
        image.set(SLOT, ship.slot())?;
    }
    image.set(CALLSIGN, *b"Adit")?;
    image.set(ENERGY, f32::from(status.energy))?;
    image.set(WEAPONS, status.weapons)?;
    image.set(AMMUNITION, status.ammunition)?;
    image.set(PRIMARY, status.primary)?;
    image.set(SECONDARY, status.secondary)?;
    image.set(layout.fuel, status.fuel)?;
    image.set(layout.inset_views, [-1_i32; 3])?;
    image.set(layout.multipliers, [1.0_f32; 6])?;
    image.set(layout.logo, -1_i32)?;
    image.set(layout.controls, u32::MAX)?;
    image.write_sized(writer)?;
    writer.zeros(EMPTY_INVENTORIES);
    Ok(())
}
