//! A mission in play: its levels in turn, with their scripts, HUD and recording.

mod campaign;
mod choice;
mod recording;
mod saved;
mod scripting;

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use adit_boa::Status;
use adit_formats::mission::MissionLevel;
use adit_scene::Scene;
use adit_source::{LoadedLevel, Mounts};
use adit_world::{Controls, Happening, Settings, World};
use serde::{Deserialize, Serialize};

use self::campaign::Entry;
pub use self::campaign::Results;
pub use self::recording::Recording;
pub use self::saved::SavedGame;
use self::scripting::Scripting;
pub use self::scripting::{ScriptSources, script_search};
use crate::{Automap, MessageLog, Recorder, Result};

/// Is told how many parts of a long task are done, and of how many.
pub type Progress = dyn Fn(usize, usize) + Send + Sync;

/// How a game is begun.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Setup {
    /// The start, ship, difficulty and seed. A saved game brings its own.
    pub settings: Settings,
    /// Where scripts come from, besides the mission.
    pub scripts: ScriptSources,
    /// Follows the rebuilding of a BOA that is not valid.
    pub progress: Option<Arc<Progress>>,
}

/// All that is saved of a game, besides its world and its scripts.
/// A field that is added after a release needs `#[serde(default)]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct State {
    /// The file name of the level that the game was begun at.
    first_level: String,
    /// What the pilot came into this level with.
    entry: Entry,
    /// In all levels.
    steps: u64,
    /// In this level.
    deaths: u32,
    automap: Automap,
}

/// A mission in play.
pub struct Game {
    mounts: Mounts,
    loaded: LoadedLevel,
    world: World,
    state: State,
    scripting: Scripting,
    messages: MessageLog,
    recorder: Option<Recorder>,
    /// A recording that has stopped by itself, until it is asked for.
    stopped_recorder: Option<Recorder>,
    /// Not saved, since a game that was loaded must be like one that was not.
    restores: u32,
    next_ship: Option<String>,
    progress: Option<Arc<Progress>>,
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Game").field("world", &self.world).finish_non_exhaustive()
    }
}

/// Rebuilds a level's BOA in memory if the game would not accept it.
pub fn mend_boa(loaded: &mut LoadedLevel, progress: Option<&Progress>) {
    if Status::of(&loaded.level).is_valid() {
        return;
    }
    let (start, mut options) = (Instant::now(), adit_boa::Options::default());
    options.textures = adit_world::boa_textures(&loaded.level, loaded.source.data());
    let report = |done, total| progress.iter().for_each(|tell| tell(done, total));
    let rebuilt = adit_boa::rebuild(&mut loaded.level, &options, &report);
    let (name, seconds) = (&loaded.name, start.elapsed().as_secs_f32());
    match rebuilt {
        Ok(_) => log::info!(
            "{name}: the BOA is not valid; rebuilt it in memory, visibility included, in {seconds:.2} s"
        ),
        Err(error) => log::warn!("{name}: the BOA is not valid and cannot be rebuilt: {error}"),
    }
}

impl Game {
    /// The first level of a mission, or a level by itself, with nothing else mounted.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let mounts = Mounts::default();
        let loaded = mounts.load(Some(path.as_ref()), None)?;
        Self::new(mounts, loaded, &Setup::default())
    }

    /// A new game at a level that `mounts` has loaded. The first step starts its script.
    pub fn new(mounts: Mounts, loaded: LoadedLevel, setup: &Setup) -> Result<Self> {
        let (first_level, entry) = (loaded.name.clone(), Entry::first(&setup.settings, &loaded));
        let state = State { first_level, entry, steps: 0, deaths: 0, automap: Automap::default() };
        let mut game = Self::without_scripts(mounts, loaded, state, setup)?;
        game.announce_level();
        game.attach_scripts()?;
        Ok(game)
    }

    fn without_scripts(
        mounts: Mounts,
        mut loaded: LoadedLevel,
        state: State,
        setup: &Setup,
    ) -> Result<Self> {
        let scripting = Scripting::new(&setup.scripts)?;
        mend_boa(&mut loaded, setup.progress.as_deref());
        Ok(Self {
            world: state.entry.world(&loaded)?,
            mounts,
            loaded,
            state,
            scripting,
            messages: MessageLog::default(),
            recorder: None,
            stopped_recorder: None,
            restores: 0,
            next_ship: None,
            progress: setup.progress.clone(),
        })
    }

    fn attach_scripts(&mut self) -> Result<()> {
        let is_first = self.state.first_level == self.loaded.name;
        self.scripting.attach(&self.loaded, is_first, &mut self.world)
    }

    /// Ends the present level's scripts and recording, and puts another world in its place.
    fn change_world(&mut self, loaded: LoadedLevel, world: World) {
        self.stop_recording();
        self.scripting.leave(&mut self.world);
        self.next_ship = None;
        (self.loaded, self.world, self.messages) = (loaded, world, MessageLog::default());
    }

    /// The level that is being played.
    pub fn level(&self) -> &LoadedLevel {
        &self.loaded
    }

    /// What the mission says of that level: its music, briefing and movies.
    pub fn mission_level(&self) -> Option<&MissionLevel> {
        let listed = self.loaded.source.mission()?.level(self.loaded.number);
        listed.filter(|listed| adit_vfs::names::same(&listed.file, &self.loaded.name))
    }

    /// The running level.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The running level, for changing.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The steps taken in all levels, those before a saved game included.
    pub fn steps(&self) -> u64 {
        self.state.steps
    }

    /// The messages on the HUD.
    pub fn messages(&self) -> &MessageLog {
        &self.messages
    }

    /// What the pilot has seen of the level.
    pub fn automap(&self) -> &Automap {
        &self.state.automap
    }

    /// Runs the level for a sixtieth of a second, and returns what happened. Once the level has an
    /// [outcome](World::outcome) this does nothing, until [`Self::go_on`].
    pub fn step(&mut self, controls: &Controls) -> Vec<Happening> {
        let before = self.world.steps();
        self.world.step(controls);
        self.state.steps = self.state.steps.saturating_add((self.world.steps() != before).into());
        let happenings = self.world.take_happenings();
        let has_died = happenings.contains(&Happening::PlayerDied);
        self.state.deaths = self.state.deaths.saturating_add(has_died.into());
        self.messages.follow(&self.world, &happenings);
        self.state.automap.follow(&self.world);
        self.record(&happenings);
        happenings
    }

    /// What the pilot sees, HUD included. `blend` is how far the frame lies between the last two
    /// steps, from 0 to 1.
    pub fn scene(&self, blend: f32) -> Scene {
        let mut scene = self.world.scene(blend);
        self.messages.hud(&self.world).draw(&mut scene.overlay);
        scene
    }

    /// What the scripts have done since the last call, if [`ScriptSources::trace`] asks for it.
    pub fn take_trace(&mut self) -> String {
        self.scripting.take_trace()
    }

    /// How many scripts have had to be stopped, in all levels.
    pub fn stopped_scripts(&self) -> usize {
        self.scripting.stopped_scripts()
    }
}
