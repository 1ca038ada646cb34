//! The running level, and the order of a step.

mod stage;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use adit_assets::GameData;
use adit_formats::table::ShipPage;
use adit_level::{Generator, Goals, Handle, Level, PortalFlags, TriggerFlags};
use adit_scene::FaceChange;
use serde::{Deserialize, Serialize};

pub use self::stage::{Stage, Stance};
use crate::ai::Robots;
use crate::cues::Cues;
use crate::cut_scenes::Theatre;
use crate::effects::Effects;
use crate::objects::kind::Kind;
use crate::objects::{SHOT, Store};
use crate::rooms::Material;
use crate::sound::{Ambience, Loops};
use crate::space::Space;
use crate::weapons::{Blast, GravityField};
use crate::{Controls, Event, Happening, Player, Receiver, RoomState, Scripts, sounds};

/// The steps in a second of game time.
pub const STEPS_PER_SECOND: u32 = 60;
/// The game time that one step covers.
pub const STEP_SECONDS: f32 = 1.0 / STEPS_PER_SECOND as f32;
/// How much of a cloaked object shows.
const CLOAKED_OPACITY: f32 = 0.1;

/// How a level ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// The mission goes on to the next level.
    Won,
    /// The level starts again.
    Lost,
}

/// What never changes while a level runs, and is shared by copies of the world.
pub(crate) struct Fixed {
    pub(crate) level: Arc<Level>,
    pub(crate) data: Arc<GameData>,
    pub(crate) space: Space,
    pub(crate) table: adit_boa::Table,
    /// By the level's texture index.
    pub(crate) materials: Vec<Material>,
    pub(crate) ship: ShipPage,
    /// By room, the index of its waypoint among the level's objects.
    pub(crate) waypoints: BTreeMap<usize, usize>,
    pub(crate) difficulty: usize,
}

// Every field here is saved. One added after a release needs `#[serde(default)]`.
crate::save::world_with_state! {
    is_started: bool,
    steps: u64,
    outcome: Option<Outcome>,
    #[serde(with = "crate::save::random")]
    random: fastrand::Rng,
    objects: Store,
    player: Player,
    #[serde(deserialize_with = "crate::save::at_most::<_, _, 65536>")]
    rooms: Vec<Option<RoomState>>,
    portals: BTreeMap<(usize, usize), PortalFlags>,
    faces: BTreeMap<(usize, usize), FaceChange>,
    triggers: Vec<TriggerFlags>,
    goals: Goals,
    matcens: Vec<Generator>,
    blasts: Vec<Blast>,
    gravity_fields: Vec<GravityField>,
    effects: Effects,
    ambience: Ambience,
    sounds_started: u32,
    last_sounded: BTreeMap<Cow<'static, str>, f32>,
    loops: Loops,
    robots: Robots,
    cues: Cues,
    theatre: Theatre,
    notices: Vec<(String, f32)>,
    /// The latest messages, numbered from 1, for flight files to check.
    recent_messages: VecDeque<(u64, String)>,
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("World");
        fields
            .field("level", &self.level().info.name)
            .field("steps", &self.steps)
            .finish_non_exhaustive()
    }
}

impl World {
    /// The level as it was loaded.
    pub fn level(&self) -> &Arc<Level> {
        &self.fixed.level
    }

    /// The game's tables and files.
    pub fn data(&self) -> &Arc<GameData> {
        &self.fixed.data
    }

    /// From 0, the easiest, to 4.
    pub fn difficulty(&self) -> usize {
        self.fixed.difficulty
    }

    /// The steps taken so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The seconds since the level began.
    pub fn time(&self) -> f32 {
        (self.steps as f64 / f64::from(STEPS_PER_SECOND)) as f32
    }

    /// The next number, from 0 up to 1, of the sequence that the seed decides.
    pub fn random(&mut self) -> f32 {
        self.random.f32()
    }

    /// How the level ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Ends the level. Steps after the present one do nothing.
    pub fn end_level(&mut self, outcome: Outcome) {
        if self.outcome.is_none() {
            self.outcome = Some(outcome);
            self.report(Happening::LevelEnded(outcome));
        }
    }

    /// Replaces [`StandardScripts`](crate::StandardScripts). Do this before [`Self::start`].
    pub fn set_scripts(&mut self, scripts: Rc<dyn Scripts>) {
        self.scripts = scripts;
    }

    /// Starts the level's sounds, and tells the scripts of the level and then of each object.
    /// The first step does this if it has not been done.
    pub fn start(&mut self) {
        if std::mem::replace(&mut self.is_started, true) {
            return;
        }
        let placed = self.objects.handles(|_| true);
        self.start_level_sounds();
        self.raise(Receiver::Level, Event::LevelStart);
        for handle in placed {
            self.announce(handle);
        }
    }

    /// Runs the level for [`STEP_SECONDS`]. Called from a script, it does nothing.
    pub fn step(&mut self, controls: &Controls) {
        if self.is_stepping || self.event_depth > 0 {
            return;
        }
        self.start();
        self.remember_poses();
        if self.outcome.is_some() {
            return;
        }
        self.is_stepping = true;
        self.notice_drawn();
        // What is made on the way, in a later slot, takes this step too.
        for slot in 0..Handle::SLOTS {
            if slot >= self.objects.slots() {
                break;
            }
            if let Some(handle) = self.objects.at(slot).map(|object| object.handle) {
                self.step_object(handle, controls);
            }
        }
        self.carry_attached();
        self.step_blasts();
        self.step_effects();
        self.remove_doomed();
        (0..self.matcens.len()).for_each(|number| _ = self.step_matcen(number));
        self.step_goals();
        self.step_guide();
        (0..self.rooms.len()).for_each(|room| _ = self.step_door(room));
        self.step_player();
        self.step_ambience();
        self.raise(Receiver::Level, Event::Interval);
        self.scripts.clone().end_of_step(self);
        self.step_cut_scene(controls);
        self.rooms.iter_mut().flatten().for_each(RoomState::advance);
        self.steps += 1;
        self.is_stepping = false;
    }

    fn remember_poses(&mut self) {
        for object in self.objects.iter_mut() {
            object.previous = (object.pose, object.location);
        }
        for door in self.rooms.iter_mut().flatten().filter_map(|room| room.door.as_mut()) {
            door.previous = door.opening();
        }
    }

    fn step_object(&mut self, handle: Handle, controls: &Controls) -> Option<()> {
        let object = self.object(handle).filter(|object| !object.is_doomed)?;
        if object.is_present() {
            if handle == self.player.ship && !self.is_ship_flown() {
                self.step_ship(controls);
            } else if object.object_type() == SHOT {
                return self.step_shot(handle);
            } else {
                self.step_body(handle);
            }
            self.carry_riders(handle);
            self.wear_effects(handle);
        }
        self.step_dying(handle);
        self.raise(Receiver::Object(handle), Event::Interval);
        Some(())
    }

    fn wear_effects(&mut self, handle: Handle) -> Option<()> {
        for particle in self.fumes(self.object(handle)?) {
            self.add_particle(particle);
        }
        let object = self.object_mut(handle)?;
        let was_cloaked = object.cloak_seconds > 0.0;
        for left in
            [&mut object.arcs.seconds, &mut object.deform.seconds, &mut object.cloak_seconds]
        {
            *left = (*left - STEP_SECONDS).max(0.0);
        }
        let is_cloaked = object.cloak_seconds > 0.0;
        let wanted = if is_cloaked { CLOAKED_OPACITY } else { 1.0 };
        object.opacity += (wanted - object.opacity).clamp(-STEP_SECONDS, STEP_SECONDS);
        if was_cloaked && !is_cloaked && handle == self.player.ship {
            self.play_sound_on(sounds::CLOAK_OFF, handle, 0.5);
        }
        self.suffer(handle)
    }
}
