//! Records a running level as a demo, by writing what differs from the step before.

mod objects;
mod rooms;

use adit_bytes::Result;
use adit_bytes::text::same;
use adit_demo::{
    Change, DemoWriter, Header, Names, Record, Snapshot, Status, player_flags, weapon_hashes,
};
use adit_formats::table::SoundFlags;
use adit_level::Handle;
use adit_world::{Happening, MOST_OBJECTS, Message, STEP_SECONDS, Settings, Sound, Weather, World};

pub(crate) use self::objects::pose;
use crate::{emitters, film, sound_numbers};

/// The game writes the gauges ten times a second, and so do we, with the rooms' slow changes.
const STEPS_BETWEEN_SURVEYS: u64 = 6;
/// Where the game centres a lasting text, and its "no sound".
const CENTRED: i32 = -1;
const BANNER_HEIGHT: i32 = 120;
const NO_SOUND: i32 = -1;
const SPARE_SLOT: u16 = MOST_OBJECTS as u16 - 1;
/// Keeps a lasting text within the game's buffer however it is encoded.
const LONGEST_BANNER: usize = 300;
/// Robots' shots fly faster the harder the game is, but a demo has no place for the difficulty.
/// It goes among the names of ships, where the game passes over what it does not know.
const DIFFICULTY: &str = "Adit difficulty ";

/// A demo in the making. Frame 0 is the world at the start, and frame `n` the world `n` steps on.
#[derive(Clone, Debug)]
pub struct Recorder {
    writer: DemoWriter,
    snapshot: Snapshot,
    objects: objects::Tracker,
    rooms: rooms::Tracker,
    /// The camera of the cut-scene that has been recorded.
    camera: Option<Handle>,
    weather: Weather,
    emitters: emitters::Tracker,
    steps: u64,
    first_step: u64,
    /// Whether the pilot looks backward, which the world does not know.
    pub rear_view: bool,
}

/// The place of `name` in a name table, to which it is added if need be.
fn intern(table: &mut Vec<String>, name: &str) -> u16 {
    let place = table.iter().position(|known| same(known, name)).unwrap_or_else(|| {
        table.push(name.to_owned());
        table.len() - 1
    });
    // A table too long for the format is refused when it is written.
    place as u16
}

/// The difficulty that a demo was recorded at, if Adit recorded it and that was not the usual one.
pub(crate) fn difficulty(names: &Names) -> Option<usize> {
    names.ships.iter().find_map(|name| name.strip_prefix(DIFFICULTY)?.parse().ok())
}

/// As much of a text as the game's buffers hold.
pub(crate) fn storable(text: &str) -> String {
    text.chars().filter(|&c| c != '\0').take(LONGEST_BANNER).collect()
}

fn slot(handle: Handle) -> u16 {
    handle.slot() as u16
}

fn status(world: &World) -> Status {
    let player = world.player();
    Status {
        energy: player.energy.round() as i16,
        shields: world.ship().shields.round() as i16,
        ammunition: player.ammo.map(|ammo| ammo as u16),
        weapons: player.weapons,
        fuel: player.fuel,
        primary: world.primary().slot as i32,
        secondary: world.secondary().slot as i32,
        field_of_view: world.camera(1.0).field_of_view,
    }
}

impl Recorder {
    /// Starts from the world as it is now, which sets the header's start time.
    pub fn start(world: &World, mut header: Header) -> Result<Self> {
        (header.start_time, header.start_frame) = (world.time(), world.steps() as i32);
        let mut snapshot = Snapshot::default();
        snapshot.status = status(world);
        let objects = objects::Tracker::start(world, &mut snapshot);
        if world.difficulty() != Settings::default().difficulty {
            snapshot.names.ships.push(format!("{DIFFICULTY}{}", world.difficulty()));
        }
        let rooms = rooms::Tracker::start(world, &mut snapshot);
        let (writer, steps) = (DemoWriter::new(header), world.steps());
        let mut recorder = Self {
            writer,
            snapshot,
            objects,
            rooms,
            camera: None,
            emitters: Default::default(),
            weather: Weather::default(),
            steps,
            first_step: steps,
            rear_view: false,
        };
        recorder.writer.write(&Record::Status { status: status(world) })?;
        recorder.write_changes(world, &[])?;
        Ok(recorder)
    }

    /// Adds the step that the world has just taken, with all that it reported.
    pub fn record(&mut self, world: &World, happenings: &[Happening]) -> Result<()> {
        if std::mem::replace(&mut self.steps, world.steps()) == world.steps() {
            return Ok(());
        }
        self.writer.write(&Record::Frame { time: world.time(), duration: STEP_SECONDS })?;
        self.write_changes(world, happenings)
    }

    fn write_changes(&mut self, world: &World, happenings: &[Happening]) -> Result<()> {
        let events: Vec<_> = happenings.iter().filter_map(|it| self.event(world, it)).collect();
        let mut records = Vec::new();
        self.objects.changes(world, happenings, &mut self.snapshot.names, &mut records);
        records.extend(events);
        let earlier = std::mem::replace(&mut self.camera, world.cut_scene_camera());
        if earlier != self.camera {
            // A camera outlasts its cut-scene by a step, and only its going ends one in a demo.
            let lingering = earlier.filter(|&camera| world.object(camera).is_some());
            records.extend(lingering.map(|camera| Record::Delete { slot: slot(camera) }));
            let cinematic = film::remainder(world).map(|it| Some(Box::new(it)));
            records.extend(cinematic.map(|cinematic| Record::Cinematic { cinematic }));
        }
        let (before, Weather { rain, snow, .. }) = (self.weather, world.weather());
        let weather = [
            (before.rain != rain).then_some(Change::Rain { on: rain > 0.0, intensity: rain }),
            (before.snow != snow).then_some(Change::Snow { on: snow > 0.0, intensity: snow }),
        ];
        records.extend(weather.into_iter().flatten().map(|change| Record::Change { change }));
        self.weather = world.weather();
        self.emitters.changes(world, |change| records.push(Record::Change { change }));
        self.rooms.door_changes(world, &mut records);
        let is_switch =
            |happening: &Happening| matches!(happening, Happening::PortalSwitched { .. });
        if world.steps().is_multiple_of(STEPS_BETWEEN_SURVEYS) || happenings.iter().any(is_switch) {
            records.push(Record::Status { status: status(world) });
            self.rooms.changes(world, &mut records);
        }
        records.iter().try_for_each(|record| self.writer.write(record))?;
        self.objects.write_turrets(world, &mut self.writer)?;
        self.write_ship(world)
    }

    /// The size of the file so far, less its snapshot.
    pub fn size(&self) -> usize {
        self.writer.size()
    }

    /// The game time that it covers.
    pub fn seconds(&self) -> f32 {
        self.steps.saturating_sub(self.first_step) as f32 * STEP_SECONDS
    }

    /// The `.dem` file.
    pub fn finish(self) -> Result<Vec<u8>> {
        self.writer.finish(&self.snapshot)
    }

    fn write_ship(&mut self, world: &World) -> Result<()> {
        let (player, ship) = (world.player(), world.ship());
        let states = [
            (player.invulnerable_seconds > 0.0, player_flags::INVULNERABLE),
            (!player.is_alive() && !player.is_wrecked(), player_flags::DYING),
            (player.is_wrecked(), player_flags::DEAD),
            (player.headlight, player_flags::HEADLIGHT),
            (player.is_afterburning(), player_flags::AFTERBURNER),
            (self.rear_view, player_flags::REAR_VIEW),
        ];
        let flags = states.into_iter().filter(|(set, _)| *set).map(|(_, flag)| flag).sum();
        self.writer.write(&Record::ShipPose {
            slot: slot(ship.handle()),
            pose: objects::pose(ship),
            flags,
        })
    }

    fn event(&mut self, world: &World, happening: &Happening) -> Option<Record<'static>> {
        match *happening {
            Happening::Message(ref message) => Some(text(message)),
            Happening::SoundStarted(ref started) => sound(world, started),
            Happening::ShotFired { shot, shooter, ref weapon, position, direction } => {
                // Whoever plays the demo lets shots have their offspring again.
                let is_fired = world.object(shooter).is_some_and(objects::is_recorded);
                (is_fired || self.objects.knows(shooter)).then_some(())?;
                let has_flown = world.object(shot).is_none_or(|shot| shot.position() != position);
                let has_its_slot = |it: &adit_world::Object| {
                    it.handle() != shot && slot(it.handle()) == slot(shot)
                };
                let weapons = &mut self.snapshot.names.weapons;
                let index = usize::from(intern(weapons, weapon));
                Some(Record::Shot {
                    time: world.time() - if has_flown { STEP_SECONDS } else { 0.0 },
                    shooter: slot(shooter),
                    weapon: *weapon_hashes(weapons).get(index)?,
                    origin: position,
                    direction,
                    // One that hit at once may have given its slot to something else.
                    slot: if world.objects().any(has_its_slot) { SPARE_SLOT } else { slot(shot) },
                    gun: 0,
                })
            }
            _ => None,
        }
    }
}

fn text(message: &Message) -> Record<'static> {
    let [red, green, blue] = message.color;
    let colour = u32::from_be_bytes([0, red, green, blue]);
    let text = storable(&message.text).into();
    match message.banner_seconds {
        Some(seconds) => Record::LastingText {
            colour,
            x: CENTRED,
            y: BANNER_HEIGHT,
            seconds,
            flags: 0,
            sound: NO_SOUND,
            text,
        },
        None => Record::HudLine { colour, blink: false, text },
    }
}

/// A demo cannot stop a sound, so loops are left out.
fn sound(world: &World, started: &Sound) -> Option<Record<'static>> {
    let sound = sound_numbers::number(&started.name)
        .filter(|_| !started.flags.contains(SoundFlags::LOOPS))?;
    match started.object.and_then(|handle| world.object(handle)).filter(|o| objects::is_recorded(o))
    {
        Some(object) => {
            Some(Record::SoundAt { slot: slot(object.handle()), sound, volume: started.volume })
        }
        None => world
            .hear(started)
            .map(|heard| Record::Sound { sound, volume: heard.left.max(heard.right) }),
    }
}
