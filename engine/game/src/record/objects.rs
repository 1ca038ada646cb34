//! The objects of a recording: their snapshot, and how they come, move and go.

use std::collections::{BTreeMap, BTreeSet};

use adit_demo::{Animation, Change, Creation, Location, Names, Pose, Record, Snapshot, kind};
use adit_level::Handle;
use adit_world::{Happening, Object, SHOT, World};

use super::{intern, slot};

const EVENLY_LIT: u8 = 0;
const LIGHTMAPPED: u8 = 2;
const NO_KILLER: u16 = u16::MAX;

/// What the demo has been told of an object.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Told {
    handle: Handle,
    pose: Pose,
    hidden: bool,
    animation: Option<adit_world::Animation>,
}

impl Told {
    fn of(world: &World, object: &Object) -> Self {
        let (handle, hidden) = (object.handle(), object.hidden || !object.is_present());
        Self { handle, pose: pose(object), hidden, animation: world.animation(handle) }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Tracker {
    told: BTreeMap<u16, Told>,
    killed: BTreeSet<u16>,
}

pub(super) fn pose(object: &Object) -> Pose {
    let location = Location(object.location().to_bits());
    Pose { location, position: object.position(), orientation: object.orientation() }
}

/// Projectiles are flown again by whoever plays the demo.
pub(super) fn is_recorded(object: &Object) -> bool {
    object.object_type() != SHOT
}

fn animation(world: &World, handle: Handle) -> Option<Animation> {
    let (playing, frame) = (world.animation(handle)?, world.animation_frame(handle)?);
    Some(Animation {
        time: world.time(),
        frame: (frame * Animation::STEPS) as u16,
        first: playing.first as u8,
        last: playing.last as u8,
        seconds: playing.seconds,
        flags: if playing.looping { Animation::LOOPS } else { 0 },
        sound: -1,
        ..Animation::default()
    })
}

/// The file of an object's model. With no table mounted, it is a guess from the page's name.
fn model_file(world: &World, object: &Object) -> Option<String> {
    let (data, name) = (world.data(), object.kind_name());
    let stated = match object.object_type().0 {
        kind::PLAYER => data.ship(name).map(|page| &page.model),
        kind::DOOR => data.door(name).map(|page| &page.model),
        _ if object.object_type().is_generic() => data.generic(name).map(|page| &page.model),
        _ => return None,
    };
    Some(stated.cloned().unwrap_or_else(|| format!("{}.oof", name.replace([' ', '-'], ""))))
}

fn describe(world: &World, object: &Object, names: &mut Names) -> adit_demo::Object {
    let told = Told::of(world, object);
    let mut described = adit_demo::Object::new(told.handle.0, object.object_type().0, told.pose);
    described.id = match described.kind {
        kind::DOOR => intern(&mut names.doors, object.kind_name()) as i16,
        _ if object.object_type().is_generic() => {
            intern(&mut names.objects, object.kind_name()) as i16
        }
        _ => 0,
    };
    described.model = model_file(world, object).map(|file| intern(&mut names.models, &file));
    described.hidden = told.hidden && described.kind != kind::PLAYER;
    described.name.clone_from(&object.name);
    (described.radius, described.shields) = (object.radius, object.shields);
    described.animation = animation(world, told.handle).unwrap_or_default();
    if object.placed().is_some_and(|index| world.level().objects[index].lightmaps.is_some()) {
        described.lighting = LIGHTMAPPED;
    } else if described.model.is_none() {
        described.lighting = EVENLY_LIT;
    }
    described
}

impl Tracker {
    pub(super) fn start(world: &World, snapshot: &mut Snapshot) -> Self {
        let names = &mut snapshot.names;
        intern(&mut names.ships, world.ship().kind_name());
        let mut exteriors = world.level().rooms.iter().filter(|(_, room)| room.is_external());
        let mut told = BTreeMap::new();
        for object in world.objects().filter(|object| is_recorded(object)) {
            let mut described = describe(world, object, names);
            // Their objects were made in the order of the rooms.
            if described.kind == kind::ROOM
                && let Some((number, room)) = exteriors.next()
            {
                (described.id, described.radius) =
                    (number as i16, room.bounds().size().length() / 2.0);
            }
            told.insert(described.slot(), Told::of(world, object));
            snapshot.objects.push(described);
        }
        Self { told, killed: BTreeSet::new() }
    }

    pub(super) fn holds(&self, slot: u16) -> bool {
        self.told.contains_key(&slot)
    }

    pub(super) fn changes(
        &mut self,
        world: &World,
        happenings: &[Happening],
        names: &mut Names,
        records: &mut Vec<Record<'static>>,
    ) {
        let ship = world.ship().handle();
        for happening in happenings {
            match *happening {
                Happening::PickedUp(powerup) => {
                    records.push(Record::Touch { powerup_and_ship: [slot(powerup), slot(ship)] });
                }
                Happening::ObjectKilled(handle) if handle != ship => {
                    _ = self.killed.insert(slot(handle))
                }
                _ => {}
            }
        }
        self.told.retain(|&slot, told| {
            let stays = world.object(told.handle).is_some();
            if !stays && self.killed.remove(&slot) {
                records.push(Record::Kill {
                    slot,
                    killer: NO_KILLER,
                    damage: 0.0,
                    flags: 0,
                    delay: 0.0,
                    seed: 0,
                });
            } else if !stays {
                records.push(Record::Delete { slot });
            }
            stays
        });
        for object in
            world.objects().filter(|object| is_recorded(object) && object.handle() != ship)
        {
            self.object_changes(world, object, names, records);
        }
    }

    fn object_changes(
        &mut self,
        world: &World,
        object: &Object,
        names: &mut Names,
        records: &mut Vec<Record<'static>>,
    ) {
        let (now, slot) = (Told::of(world, object), slot(object.handle()));
        let before = self.told.insert(slot, now).unwrap_or_else(|| {
            let adit_demo::Object { kind, id, pose, .. } = describe(world, object, names);
            records.push(Record::Create { object: Creation { slot, kind, id, pose, creator: -1 } });
            Told { hidden: false, animation: None, ..now }
        });
        if before.hidden != now.hidden {
            let change = if now.hidden { Change::Hide { slot } } else { Change::Unhide { slot } };
            records.push(Record::Change { change });
        }
        if before.animation != now.animation {
            let time = world.time();
            records.extend(animation(world, now.handle).map(|animation| Record::Animate {
                time,
                slot,
                animation,
            }));
        }
        if before.pose != now.pose {
            records.push(Record::Pose { slot, pose: now.pose });
        }
    }
}
