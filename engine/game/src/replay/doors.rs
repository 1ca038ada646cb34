//! The level's doors as a demo drives them, with the same rules as in play.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use adit_demo::{DoorCommand, DoorState, Doors, LevelState};
use adit_formats::table::DoorPage;
use adit_level::DoorFlags;
use adit_world::{Door, DoorMotion, World};

/// The doors at one frame of a [`Replay`](super::Replay).
#[derive(Clone, Debug, Default)]
pub struct ReplayDoors {
    pub(super) by_room: BTreeMap<u16, (Door, Arc<DoorPage>)>,
    moving: BTreeSet<u16>,
}

/// The game leaves a door that was moving frozen; here it carries on.
fn resume(door: &mut Door, recorded: &DoorState) {
    let (motion, target) = match recorded.state {
        1 => (DoorMotion::Opening, recorded.target),
        2 => (DoorMotion::Closing, recorded.target),
        3 => (DoorMotion::Waiting(recorded.target), 1.0),
        4 => (DoorMotion::OpeningToClose, recorded.target),
        _ => (DoorMotion::Stopped, recorded.openness),
    };
    door.flags = DoorFlags::from_bits_retain(recorded.flags);
    door.resume(recorded.openness, target, motion);
}

impl ReplayDoors {
    pub(super) fn new(world: &World, recorded: &LevelState) -> Self {
        let (level, mut by_room) = (world.level(), BTreeMap::new());
        for (number, room) in level.rooms.iter() {
            let (Some(stored), Ok(key)) = (room.door, u16::try_from(number)) else { continue };
            let name = level.door_names.get(stored.kind as usize);
            let page = name.and_then(|name| world.data().door(&name.text()).cloned());
            let mut door = Door::new(stored);
            if let Some(state) =
                recorded.rooms.get(number).and_then(|room| room.as_ref()?.door.as_ref())
            {
                resume(&mut door, state);
            }
            by_room.insert(key, (door, Arc::new(page.unwrap_or_default())));
        }
        Self { moving: by_room.keys().copied().collect(), by_room }
    }
}

impl Doors for ReplayDoors {
    fn command(&mut self, room: u16, command: DoorCommand) {
        let Some((door, _)) = self.by_room.get_mut(&room) else { return };
        match command {
            DoorCommand::Open => _ = door.activate(),
            DoorCommand::MoveTo(opening) => door.move_to(opening),
            DoorCommand::Blast => door.blast(),
            _ => door.stop(),
        }
        self.moving.insert(room);
    }

    fn advance(&mut self, seconds: f32, occupied: &dyn Fn(u16) -> bool) {
        self.moving.retain(|room| {
            self.by_room.get_mut(room).is_some_and(|(door, page)| {
                door.advance(seconds, page, !occupied(*room));
                door.motion() != DoorMotion::Stopped
            })
        });
    }
}
