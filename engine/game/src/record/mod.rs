//! Records a running level as a demo, by writing what differs from the step before.

mod objects;
mod rooms;

use adit_bytes::Result;
use adit_demo::{DemoWriter, Header, Record, Snapshot, Status, player_flags, weapon_hashes};
use adit_formats::table::SoundFlags;
use adit_level::Handle;
use adit_world::{Happening, Message, STEP_SECONDS, Sound, World};

use crate::sound_numbers;

/// The game writes the gauges ten times a second, and so do we, with the rooms' slow changes.
const STEPS_BETWEEN_SURVEYS: u64 = 6;
/// Where the game centres a lasting text, and its "no sound".
const CENTRED: i32 = -1;
const BANNER_HEIGHT: i32 = 120;
const NO_SOUND: i32 = -1;
/// Keeps a lasting text within the game's buffer however it is encoded.
const LONGEST_BANNER: usize = 300;

/// A demo in the making. Frame 0 is the world at the start, and frame `n` the world `n` steps on.
#[derive(Clone, Debug)]
pub struct Recorder {
    writer: DemoWriter,
    snapshot: Snapshot,
    objects: objects::Tracker,
    rooms: rooms::Tracker,
    steps: u64,
    first_step: u64,
    /// Whether the pilot looks backward, which the world does not know.
    pub rear_view: bool,
}

/// The place of `name` in a name table, to which it is added if need be.
fn intern(table: &mut Vec<String>, name: &str) -> u16 {
    let place =
        table.iter().position(|known| known.eq_ignore_ascii_case(name)).unwrap_or_else(|| {
            table.push(name.to_owned());
            table.len() - 1
        });
    // A table too long for the format is refused when it is written.
    place as u16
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
        ..Status::default()
    }
}

impl Recorder {
    /// Starts from the world as it is now, which sets the header's start time.
    pub fn start(world: &World, mut header: Header) -> Result<Self> {
        (header.start_time, header.start_frame) = (world.time(), world.steps() as i32);
        let mut snapshot = Snapshot::default();
        snapshot.status = status(world);
        let objects = objects::Tracker::start(world, &mut snapshot);
        let rooms = rooms::Tracker::start(world, &mut snapshot);
        let (writer, steps) = (DemoWriter::new(header), world.steps());
        let mut recorder =
            Self { writer, snapshot, objects, rooms, steps, first_step: steps, rear_view: false };
        recorder.writer.write(&Record::Status { status: status(world) })?;
        recorder.write_ship(world)?;
        Ok(recorder)
    }

    /// Adds the step that the world has just taken, with all that it reported.
    pub fn record(&mut self, world: &World, happenings: &[Happening]) -> Result<()> {
        if std::mem::replace(&mut self.steps, world.steps()) == world.steps() {
            return Ok(());
        }
        self.writer.write(&Record::Frame { time: world.time(), duration: STEP_SECONDS })?;
        let mut records = Vec::new();
        self.objects.changes(world, happenings, &mut self.snapshot.names, &mut records);
        records.extend(happenings.iter().filter_map(|happening| self.event(world, happening)));
        self.rooms.door_changes(world, &mut records);
        let is_switch =
            |happening: &Happening| matches!(happening, Happening::PortalSwitched { .. });
        if world.steps().is_multiple_of(STEPS_BETWEEN_SURVEYS) || happenings.iter().any(is_switch) {
            records.push(Record::Status { status: status(world) });
            self.rooms.changes(world, &mut records);
        }
        records.iter().try_for_each(|record| self.writer.write(record))?;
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
            (!player.is_alive(), player_flags::DEAD),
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
                let weapons = &mut self.snapshot.names.weapons;
                let index = usize::from(intern(weapons, weapon));
                Some(Record::Shot {
                    time: world.time(),
                    shooter: slot(shooter),
                    weapon: *weapon_hashes(weapons).get(index)?,
                    origin: position,
                    direction,
                    // One that hit at once may have given its slot to something else.
                    slot: if self.objects.holds(slot(shot)) { return None } else { slot(shot) },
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
    let text = message.text.chars().filter(|&c| c != '\0').take(LONGEST_BANNER).collect();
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
