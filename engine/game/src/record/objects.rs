//! The objects of a recording: their snapshot, and how they come, move and go.

use std::collections::{BTreeMap, BTreeSet};

use adit_demo::{
    Angles, Animation, Change, Creation, DemoWriter, Light, Location, Names, Pose, Record,
    Snapshot, kind,
};
use adit_level::Handle;
use adit_world::{Death, Happening, Object, SHOT, STEP_SECONDS, Timed, World};

use super::{intern, slot};

const EVENLY_LIT: u8 = 0;
const LIGHTMAPPED: u8 = 2;
const NO_KILLER: u16 = u16::MAX;

/// How far the frame that playback works out may be from the true one, and an effect's end.
const FRAME_TOLERANCE: f32 = 0.02;
const SECONDS_TOLERANCE: f32 = 0.1;

/// What the demo has been told of an object.
#[derive(Clone, Debug)]
struct Told {
    handle: Handle,
    pose: Pose,
    hidden: bool,
    animation: Option<Animation>,
    turrets: Vec<f32>,
    light: Option<Light>,
    /// The amount and the end of its cloak, wobble, arcs and fire.
    effects: [(f32, f32); 4],
    /// The flags and the end of its death.
    death: Option<(u32, f32)>,
}

impl Told {
    /// What playback takes for granted of a new object.
    fn new(object: &Object) -> Self {
        let (animation, turrets, light, effects, death) = Default::default();
        let (handle, pose) = (object.handle(), pose(object));
        Self { handle, pose, hidden: false, animation, turrets, light, effects, death }
    }

    fn update(&mut self, world: &World, object: &Object, records: &mut Vec<Record<'static>>) {
        let (slot, time) = (slot(self.handle), world.time());
        let mut tell = |change| records.push(Record::Change { change });
        if let Some(light) = light(world, object).filter(|&light| Some(light) != self.light) {
            tell(Change::LightRange { slot, range: light.range });
            tell(Change::LightColour { slot, colour: light.colour });
            self.light = Some(light);
        }
        let cloak = Timed { amount: 1.0, seconds: object.cloak_seconds };
        let effects = [cloak, object.deform, object.arcs, object.burning];
        for (index, (told, Timed { amount, seconds })) in
            self.effects.iter_mut().zip(effects).enumerate()
        {
            let is_as_told = ((told.1 - time).max(0.0) - seconds).abs() < SECONDS_TOLERANCE
                && (told.0 == amount || seconds <= 0.0);
            // A death brings its own effects.
            if !is_as_told && seconds.is_finite() && amount.is_finite() && self.death.is_none() {
                *told = (amount, time + seconds);
                tell(match index {
                    0 => Change::Cloak { slot, on: seconds > 0.0, seconds },
                    1 => Change::Deform { slot, amount, seconds },
                    2 => Change::Sparks { slot, amount, seconds },
                    _ => Change::Burn { slot, culprit: None, seconds, rate: amount },
                });
            }
        }
        if self.handle == world.ship().handle() {
            return;
        }
        if std::mem::replace(&mut self.hidden, is_hidden(object)) != self.hidden {
            tell(if self.hidden { Change::Hide { slot } } else { Change::Unhide { slot } });
        }
        if let Some(animation) = animation(world, self.handle) {
            let off = |told: Animation| (told.frame_at(time) - animation.frame_at(time)).abs();
            if self.animation.is_none_or(|told| off(told) > FRAME_TOLERANCE) {
                self.animation = Some(animation);
                records.push(Record::Animate { time, slot, animation });
            }
        }
        if std::mem::replace(&mut self.pose, pose(object)) != self.pose {
            records.push(Record::Pose { slot, pose: self.pose });
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Tracker {
    told: BTreeMap<u16, Told>,
}

pub(crate) fn pose(object: &Object) -> Pose {
    let location = Location(object.location().to_bits());
    Pose { location, position: object.position(), orientation: object.orientation() }
}

fn is_hidden(object: &Object) -> bool {
    object.hidden || !object.is_present()
}

/// Its light, where that is not its page's.
fn light(world: &World, object: &Object) -> Option<Light> {
    object.light.radius.or(object.light.color.map(|_| 0.0))?;
    let pages = world.data().generic(object.kind_name()).map(|page| page.light.colour);
    let colour = object.light.color.or(pages).filter(|&colour| colour != glam::Vec3::ZERO);
    Some(Light { range: object.light_radius(), colour: colour.unwrap_or(glam::Vec3::ONE) })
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
    let handle = object.handle();
    let mut described = adit_demo::Object::new(handle.0, object.object_type().0, pose(object));
    described.id = match described.kind {
        kind::DOOR => intern(&mut names.doors, object.kind_name()) as i16,
        _ if object.object_type().is_generic() => {
            intern(&mut names.objects, object.kind_name()) as i16
        }
        _ => 0,
    };
    described.model = model_file(world, object).map(|file| intern(&mut names.models, &file));
    described.hidden = is_hidden(object) && described.kind != kind::PLAYER;
    described.name.clone_from(&object.name);
    (described.radius, described.shields) = (object.radius, object.shields);
    described.animation = animation(world, handle).unwrap_or_default();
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
            told.insert(described.slot(), Told { hidden: described.hidden, ..Told::new(object) });
            snapshot.objects.push(described);
        }
        Self { told }
    }

    pub(super) fn knows(&self, handle: Handle) -> bool {
        self.told.get(&slot(handle)).is_some_and(|told| told.handle == handle)
    }

    pub(super) fn changes(
        &mut self,
        world: &World,
        happenings: &[Happening],
        names: &mut Names,
        records: &mut Vec<Record<'static>>,
    ) {
        let (ship, mut killed) = (world.ship().handle(), BTreeSet::new());
        let kill = |handle, damage, flags, delay| Record::Kill {
            slot: slot(handle),
            killer: NO_KILLER,
            damage,
            flags,
            delay,
            seed: 0,
        };
        for happening in happenings {
            match *happening {
                Happening::PickedUp(powerup) if self.knows(powerup) => {
                    records.push(Record::Touch { powerup_and_ship: [slot(powerup), slot(ship)] });
                }
                Happening::ObjectDying { object, death: Death { flags, delay }, damage }
                    if self.knows(object) =>
                {
                    let death = Some((flags.bits(), world.time() + delay));
                    self.told.entry(slot(object)).and_modify(|told| told.death = death);
                    records.push(kill(object, damage, flags.bits(), delay));
                }
                Happening::ObjectKilled(object) if object != ship && self.knows(object) => {
                    // Hits and walls cut a death short, and one may have begun before the demo.
                    let (flags, end) = self.told[&slot(object)].death.unwrap_or((0, f32::MAX));
                    if end > world.time() + STEP_SECONDS {
                        records.push(kill(object, 0.0, flags, 0.0));
                    }
                    killed.insert(slot(object));
                }
                _ => {}
            }
        }
        self.told.retain(|&slot, told| {
            let stays = world.object(told.handle).is_some();
            records.extend((!stays && !killed.contains(&slot)).then_some(Record::Delete { slot }));
            stays
        });
        for object in world.objects().filter(|object| is_recorded(object)) {
            let slot = slot(object.handle());
            let told = self.told.entry(slot).or_insert_with(|| {
                let adit_demo::Object { kind, id, pose, .. } = describe(world, object, names);
                records.push(Record::Create {
                    object: Creation { slot, kind, id, pose, creator: -1 },
                });
                Told::new(object)
            });
            told.update(world, object, records);
        }
    }

    pub(super) fn write_turrets(
        &mut self,
        world: &World,
        writer: &mut DemoWriter,
    ) -> adit_bytes::Result<()> {
        for (&slot, told) in &mut self.told {
            if std::mem::replace(&mut told.turrets, world.turret_angles(told.handle))
                != told.turrets
            {
                let turns: Vec<_> =
                    told.turrets.iter().map(|turns| turns.rem_euclid(1.0).to_le_bytes()).collect();
                let (time, angles) = (world.time(), Angles::new(&turns));
                writer.write(&Record::Turrets { time, slot, turret_time: time, angles })?;
            }
        }
        Ok(())
    }
}
