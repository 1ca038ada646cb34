//! The rooms, doors and triggers of a recording.

use std::collections::BTreeMap;
use std::mem::discriminant;

use adit_demo::{Change, DoorState, Record, RoomState, Snapshot, TriggerState};
use adit_level::{ObjectType, PortalFlags, Room, RoomFlags};
use adit_scene::FaceChange;
use adit_world::{Door, DoorMotion, World};

use super::{intern, slot};

/// What the demo has been told.
#[derive(Clone, Debug)]
pub(super) struct Tracker {
    rooms: Vec<Option<RoomState>>,
    faces: BTreeMap<(usize, usize), FaceChange>,
    /// By the slot of the door's object.
    doors: BTreeMap<u16, Door>,
}

fn describe(world: &World, number: usize, stored: &Room) -> Option<RoomState> {
    let now = world.room(number)?;
    let mut flags = stored.flags;
    flags.set(RoomFlags::FOG, now.fog_on);
    flags.set(RoomFlags::STROBE, now.strobe);
    flags.set(RoomFlags::FLICKER, now.flicker);
    flags.set(RoomFlags::ENERGY_CENTER, now.refuels);
    let portals = (0..stored.portals.len()).filter_map(|portal| world.portal_flags(number, portal));
    Some(RoomState {
        flags: flags.bits(),
        pulse: [now.pulse.0, now.pulse.1].map(|seconds| (seconds / Room::PULSE_UNIT).round() as u8),
        wind: now.wind,
        fog_depth: now.fog.depth,
        fog_colour: now.fog.color,
        damage: now.damage,
        portals: portals.map(|flags| flags.bits()).collect(),
        ..RoomState::default()
    })
}

fn describe_rooms(world: &World) -> Vec<Option<RoomState>> {
    let rooms = world.level().rooms.as_slice().iter().enumerate();
    rooms.map(|(number, stored)| describe(world, number, stored.as_ref()?)).collect()
}

fn describe_door(door: &Door, door_type: u16) -> DoorState {
    let (state, target) = match door.motion() {
        DoorMotion::Opening => (1, door.target()),
        DoorMotion::Closing => (2, door.target()),
        DoorMotion::Waiting(seconds) => (3, seconds),
        DoorMotion::OpeningToClose => (4, door.target()),
        _ => (0, door.target()),
    };
    let (flags, keys, openness) = (door.flags.bits(), door.keys, door.opening());
    DoorState {
        state,
        flags,
        keys,
        openness,
        target,
        sound: -1,
        moving: -1,
        door_type: door_type.into(),
    }
}

fn doors(world: &World) -> impl Iterator<Item = (u16, Door)> {
    let objects = world.objects().filter(|object| object.object_type() == ObjectType::DOOR);
    objects.filter_map(|object| Some((slot(object.handle()), *world.door(object.handle())?)))
}

impl Tracker {
    pub(super) fn start(world: &World, snapshot: &mut Snapshot) -> Self {
        let (level, names) = (world.level(), &mut snapshot.names);
        let (rooms, faces) = (describe_rooms(world), world.scene(1.0).faces);
        let mut full = rooms.clone();
        for (number, stored) in level.rooms.iter() {
            let Some(room) = &mut full[number] else { continue };
            let kind = stored.door.and_then(|door| level.door_names.get(door.kind as usize));
            let kind = kind.map(|name| name.text()).unwrap_or_default();
            room.door = world
                .door_in(number)
                .map(|door| describe_door(door, intern(&mut names.doors, &kind)));
            for (&(_, face), change) in faces.range((number, 0)..(number + 1, 0)) {
                let texture =
                    change.texture.as_deref().map(|name| intern(&mut names.textures, name));
                room.textures.extend(texture.map(|texture| [face as u16, texture]));
            }
        }
        let trigger = |(number, stored): (usize, &adit_level::Trigger)| TriggerState {
            flags: world.trigger_flags(number).unwrap_or(stored.flags).bits(),
            activators: stored.activators.bits(),
        };
        snapshot.level.rooms = full;
        snapshot.level.triggers = level.triggers.iter().enumerate().map(trigger).collect();
        Self { rooms, faces, doors: doors(world).collect() }
    }

    /// Writes the commands that make a door do what it is now doing.
    pub(super) fn door_changes(&mut self, world: &World, records: &mut Vec<Record<'static>>) {
        for (slot, now) in doors(world) {
            let Some(before) = self.doors.insert(slot, now) else { continue };
            let mut tell = |change| records.push(Record::Change { change });
            if before.is_locked() != now.is_locked() {
                tell(Change::LockDoor { locked: now.is_locked(), slot });
            }
            let course = |door: &Door| (discriminant(&door.motion()), door.target());
            match (before.motion(), now.motion()) {
                _ if course(&before) == course(&now) => {}
                (DoorMotion::OpeningToClose, DoorMotion::Waiting(_)) => {}
                (_, DoorMotion::OpeningToClose | DoorMotion::Waiting(_)) => {
                    tell(Change::OpenDoor { slot })
                }
                (_, DoorMotion::Stopped) if now.opening() != now.target() => {
                    tell(Change::StopDoor { slot })
                }
                _ => tell(Change::MoveDoor { slot, openness: now.target() }),
            }
        }
    }

    pub(super) fn changes(&mut self, world: &World, records: &mut Vec<Record<'static>>) {
        let (rooms, faces) = (describe_rooms(world), world.scene(1.0).faces);
        let mut tell = |change| records.push(Record::Change { change });
        for (room, pair) in (0..=u16::MAX).zip(self.rooms.iter().zip(&rooms)) {
            if let (Some(before), Some(now)) = pair {
                room_changes(room, before, now, &mut tell);
            }
        }
        for (&(room, face), change) in &faces {
            let told = self.faces.get(&(room, face)).and_then(|told| told.texture.as_ref());
            if let Some(texture) = change.texture.as_ref().filter(|&texture| Some(texture) != told)
            {
                tell(Change::Texture {
                    room: room as u16,
                    face: face as u16,
                    texture: texture.to_string().into(),
                });
            }
        }
        (self.rooms, self.faces) = (rooms, faces);
    }
}

fn room_changes(
    room: u16,
    before: &RoomState,
    now: &RoomState,
    tell: &mut impl FnMut(Change<'static>),
) {
    let switched =
        |flag: u32, before: u32, now: u32| ((before ^ now) & flag != 0).then_some(now & flag != 0);
    let flag = |flag: RoomFlags| switched(flag.bits(), before.flags, now.flags);
    let mut fog_on = flag(RoomFlags::FOG);
    if (before.fog_colour, before.fog_depth) != (now.fog_colour, now.fog_depth) {
        // This record turns the fog on as well.
        fog_on = (now.flags & RoomFlags::FOG.bits() == 0).then_some(false);
        let colour =
            (now.fog_colour * f32::from(u8::MAX)).round().to_array().map(|part| part as u8);
        tell(Change::Fog { room, colour, depth: now.fog_depth });
    }
    let [period, offset] = now.pulse;
    let simple = [
        fog_on.map(|on| Change::FogOn { room, on }),
        flag(RoomFlags::STROBE).map(|on| Change::Strobe { room, on }),
        flag(RoomFlags::FLICKER).map(|on| Change::Flicker { room, on }),
        (before.pulse != now.pulse).then_some(Change::Pulse { room, period, offset }),
    ];
    simple.into_iter().flatten().for_each(&mut *tell);
    for (portal, (&before, &now)) in (0..=u16::MAX).zip(before.portals.iter().zip(&now.portals)) {
        if let Some(drawn) = switched(PortalFlags::RENDERED.bits(), before, now) {
            tell(Change::Portal { room, portal, drawn, both_sides: false });
        }
    }
}
