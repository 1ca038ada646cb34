//! All that a demo has established by some frame.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::{Mat3, Vec3};

use super::actors::{Actor, Actors};
use crate::{Cinematic, Demo, Doors, Location, Pose, Span, Status, kind, player_flags};

/// Text on the HUD.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HudText {
    /// The words.
    pub text: String,
    /// `0xRRGGBB`, or 0 for the default.
    pub colour: u32,
    /// Whether it blinks.
    pub blink: bool,
    /// The game time at which it goes.
    pub until: f32,
}

/// A projectile as it left the gun. Its flight is not recorded.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// The game time of firing.
    pub time: f32,
    /// One of [`crate::weapon_hashes`].
    pub weapon: u32,
    /// The slot of the shooter.
    pub shooter: u16,
    /// Where the shooter was.
    pub from: Pose,
    /// The muzzle.
    pub origin: Vec3,
    /// The direction of flight, of length 1.
    pub direction: Vec3,
}

/// The explosion of something that died.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blast {
    /// The game time at which it began.
    pub time: f32,
    /// The room or cell.
    pub location: Location,
    /// The centre.
    pub position: Vec3,
    /// The radius of what blew up.
    pub radius: f32,
}

/// The fog that a room changes to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fog {
    /// Its colour, from 0 to 1.
    pub colour: Vec3,
    /// The distance at which it is opaque.
    pub depth: f32,
    /// The game time at which the change began.
    pub since: f32,
    /// How long the change takes.
    pub seconds: f32,
    /// The colour and depth before, unless they were still the snapshot's.
    pub before: Option<(Vec3, f32)>,
}

/// How a room differs from the snapshot. `None` means not at all.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RoomChanges {
    /// Its fog.
    pub fog: Option<Fog>,
    /// Whether it has fog.
    pub fog_on: Option<bool>,
    /// The period and offset of its pulsing light.
    pub pulse: Option<[u8; 2]>,
    /// Whether its light flickers.
    pub flicker: Option<bool>,
    /// Whether its light strobes.
    pub strobe: Option<bool>,
    /// By portal: whether it is drawn, whether that goes for its far side too, and the frame in
    /// which it was switched.
    pub portals: BTreeMap<u16, (bool, bool, usize)>,
    /// By face: the name of its texture.
    pub textures: BTreeMap<u16, String>,
    /// The rooms that something has flown to from here. Glass between them must be broken.
    pub exits: BTreeSet<u16>,
}

#[derive(Clone, Debug)]
pub(super) struct Running {
    pub(super) cinematic: Cinematic,
    pub(super) since: f32,
}

/// The state of a demo after all the records of one frame.
#[derive(Clone, Debug)]
pub struct State<D = ()> {
    pub(super) frame: usize,
    pub(super) time: f32,
    pub(super) actors: Actors,
    /// The slot of each player's object.
    pub(super) players: BTreeMap<u8, u16>,
    pub(super) recorder: u8,
    /// The slot of what the recorder, as an observer, rides along with.
    pub(super) following: Option<u16>,
    pub(super) status: Status,
    pub(super) doors: D,
    pub(super) rooms: BTreeMap<u16, RoomChanges>,
    /// About how many bytes `rooms` and the texts take.
    pub(super) extra_weight: usize,
    pub(super) lines: VecDeque<HudText>,
    pub(super) lasting: Option<HudText>,
    pub(super) shots: VecDeque<Shot>,
    pub(super) blasts: VecDeque<Blast>,
    pub(super) running: Option<Running>,
    pub(super) closed: Option<(i32, f32)>,
}

impl<D: Doors> State<D> {
    /// The snapshot with frame 0 applied.
    pub(super) fn first(demo: &Demo, doors: D) -> Self {
        let mut state = Self {
            frame: 0,
            time: demo.frame_time(0),
            actors: Actors::default(),
            players: BTreeMap::new(),
            recorder: demo.header().player,
            following: None,
            status: demo.snapshot().status,
            doors,
            rooms: BTreeMap::new(),
            extra_weight: 0,
            lines: VecDeque::new(),
            lasting: None,
            shots: VecDeque::new(),
            blasts: VecDeque::new(),
            running: None,
            closed: None,
        };
        state.place_snapshot(demo);
        state.apply_frame(demo);
        state
    }

    fn place_snapshot(&mut self, demo: &Demo) {
        // Fireballs, shards, projectiles, debris and the like get no records, and would hang in
        // the air for good.
        const FLEETING: [u8; 7] = [1, 3, kind::WEAPON, 8, 10, 19, 20];
        let objects = &demo.snapshot().objects;
        for object in objects.iter().filter(|object| !FLEETING.contains(&object.kind)) {
            let mut placed = object.clone();
            (placed.animation.time, placed.attached_to) = (self.time, None);
            self.actors.insert(placed);
            self.actors.set_deadline(object.slot(), object.life.map(|life| self.time + life));
            self.players.extend(object.player().map(|player| (player, object.slot())));
        }
        for object in objects {
            object.attached_to.inspect(|&parent| self.actors.attach(object.slot(), parent));
        }
    }

    /// Goes on one frame, unless this is the last.
    pub(super) fn advance(&mut self, demo: &Demo) -> bool {
        if self.frame + 1 >= demo.frame_count() {
            return false;
        }
        self.frame += 1;
        self.apply_frame(demo);
        true
    }
}

impl<D> State<D> {
    /// About how many bytes a copy takes.
    pub(super) fn weight(&self) -> usize {
        self.actors.weight() + self.shots.len() * size_of::<Shot>() + self.extra_weight
    }

    /// Whether it holds far more changed faces and portals than any level has, and takes no more.
    pub(super) fn is_overfull(&self) -> bool {
        const MOST_EXTRA_WEIGHT: usize = 16 << 20;
        self.extra_weight > MOST_EXTRA_WEIGHT
    }

    /// The number of the frame.
    pub fn frame(&self) -> usize {
        self.frame
    }

    /// Its game time.
    pub fn time(&self) -> f32 {
        self.time
    }

    /// The recorder's gauges.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// The doors.
    pub fn doors(&self) -> &D {
        &self.doors
    }

    /// The object in a slot.
    pub fn actor(&self, slot: u16) -> Option<&Actor> {
        self.actors.get(slot)
    }

    /// All objects, by slot.
    pub fn actors(&self) -> impl Iterator<Item = &Actor> {
        self.actors.iter()
    }

    /// Where the object in a slot is.
    pub fn pose(&self, slot: u16) -> Option<Pose> {
        self.actors.pose(slot)
    }

    /// The rooms that have changed, by number.
    pub fn rooms(&self) -> &BTreeMap<u16, RoomChanges> {
        &self.rooms
    }

    /// The HUD lines that show, oldest first.
    pub fn hud_lines(&self) -> impl Iterator<Item = &HudText> {
        self.lines.iter().filter(|line| self.time < line.until)
    }

    /// The lasting text that shows.
    pub fn lasting_text(&self) -> Option<&HudText> {
        self.lasting.as_ref().filter(|text| self.time < text.until)
    }

    /// The cinematic that runs, and the game time at which it began.
    pub fn cinematic(&self) -> Option<(&Cinematic, f32)> {
        self.running.as_ref().map(|running| (&running.cinematic, running.since))
    }

    /// The closing transition of the latest cinematic to end, and the game time at which it did.
    pub fn closed_cinematic(&self) -> Option<(i32, f32)> {
        self.closed
    }

    /// The caption of the cinematic that runs.
    pub fn caption(&self) -> Option<&str> {
        Some(self.during(|cinematic| cinematic.captioned)?.caption.as_str())
    }

    /// The shots of the last few seconds, oldest first.
    pub fn shots(&self) -> impl Iterator<Item = &Shot> {
        self.shots.iter()
    }

    /// The explosions of the last few seconds, oldest first.
    pub fn blasts(&self) -> impl Iterator<Item = &Blast> {
        self.blasts.iter()
    }

    /// The slot of the recorder's ship.
    pub fn ship(&self) -> Option<u16> {
        self.players.get(&self.recorder).copied()
    }

    /// The slot of the object that the frame is seen from.
    pub fn viewer(&self) -> Option<u16> {
        let is_camera =
            |slot: &u16| self.actor(*slot).is_some_and(|a| a.object.kind == kind::CAMERA);
        let camera = self.during(|cinematic| cinematic.viewing).and_then(|c| c.camera);
        let followed = self.following.filter(|&slot| self.actor(slot).is_some());
        camera.filter(is_camera).or(followed).or(self.ship())
    }

    /// Whether the viewer is a ship whose pilot looks backward.
    pub fn looks_backward(&self) -> bool {
        let viewer = self.viewer().and_then(|slot| self.actor(slot));
        viewer.is_some_and(|viewer| viewer.flags & player_flags::REAR_VIEW != 0)
    }

    /// Where the frame is seen from.
    pub fn view(&self) -> Option<Pose> {
        let mut pose = self.pose(self.viewer()?)?;
        if self.looks_backward() {
            let Mat3 { x_axis, y_axis, z_axis } = pose.orientation;
            pose.orientation = Mat3::from_cols(-x_axis, y_axis, -z_axis);
        }
        Some(pose)
    }

    /// The running cinematic, if the time lies in a given span of it.
    pub(super) fn during(&self, span: impl Fn(&Cinematic) -> Span) -> Option<&Cinematic> {
        let Running { cinematic, since } = self.running.as_ref()?;
        let Span { start, end } = span(cinematic);
        let [start, end] = [start, end].map(|fraction| since + cinematic.seconds * fraction);
        (start < end && (start..=end).contains(&self.time)).then_some(cinematic)
    }
}

impl Fog {
    /// The colour and depth at a game time, in a room whose fog began as `original`.
    pub fn at(&self, time: f32, original: (Vec3, f32)) -> (Vec3, f32) {
        let (colour, depth) = self.before.unwrap_or(original);
        let done = if self.seconds > 0.0 { (time - self.since) / self.seconds } else { 1.0 };
        let done = done.clamp(0.0, 1.0);
        (colour.lerp(self.colour, done), depth + (self.depth - depth) * done)
    }
}
