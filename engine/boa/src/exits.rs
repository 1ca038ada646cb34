//! The ways out of rooms and regions.

use adit_level::{Connection, Level, Portal, PortalFlags};

/// A way out of an indoor room or a terrain region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exit {
    /// Its position among the room's portals or the region's connections.
    pub number: usize,
    /// The table index that it leads to.
    pub to: usize,
    /// The room whose portal is crossed. Coming from outdoors, that is an external room.
    pub room: usize,
    /// That room's portal.
    pub portal: usize,
}

impl Exit {
    /// The portal side that is crossed.
    pub fn side<'a>(&self, level: &'a Level) -> &'a Portal {
        &level.rooms[self.room].portals[self.portal]
    }
}

/// The exits of a table index in order, passable or not.
pub(crate) fn exits<'a>(
    level: &'a Level,
    regions: &'a [Vec<Connection>],
    index: usize,
) -> impl Iterator<Item = Exit> + 'a {
    let first_region = level.rooms.slots();
    let room = level.rooms.get(index).filter(|room| !room.is_external());
    let portals = room.into_iter().flat_map(move |room| {
        room.portals.iter().enumerate().filter_map(move |(number, side)| {
            let mut to = side.room?;
            if level.rooms.get(to)?.is_external() {
                to = first_region + level.terrain.region_at(room.portal_center(side));
            }
            Some(Exit { number, to, room: index, portal: number })
        })
    });
    let region = index.checked_sub(first_region).and_then(|region| regions.get(region));
    let connections =
        region.into_iter().flatten().enumerate().filter_map(|(number, connection)| {
            let inner = level.rooms.get(connection.room)?.portals.get(connection.portal)?;
            level.twin(inner)?;
            Some(Exit { number, to: connection.room, room: inner.room?, portal: inner.twin? })
        });
    portals.chain(connections)
}

/// Whether a side is open as things stand, as opposed to one that might be opened.
pub(crate) fn is_open(flags: PortalFlags) -> bool {
    !flags.contains(PortalFlags::BLOCKED) && !flags.is_barrier()
}
