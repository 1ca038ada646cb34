//! From level to level: what the pilot takes along, and which level comes next.

use std::sync::Arc;

use adit_bytes::text::same;
use adit_level::GoalFlags;
use adit_source::LoadedLevel;
use adit_world::{Levelling, Loadout, Outcome, Settings, World};
use serde::{Deserialize, Serialize};

use super::{Game, mend_boa};
use crate::{Error, Result};

/// The mission flag by which a script asks for the secret level.
const SECRET_LEVEL_FLAG: i32 = 32;

/// What a level is begun with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    start: Option<usize>,
    difficulty: usize,
    seed: u64,
    ship: Option<String>,
    levelling: Levelling,
    loadout: Option<Loadout>,
    score: i32,
    /// The ships allowed, unless they are the usual ones.
    ships: Option<Vec<String>>,
}

impl Entry {
    /// The ship is the mission's, unless another is asked for.
    pub(super) fn first(settings: &Settings, loaded: &LoadedLevel) -> Self {
        let Settings { start, difficulty, seed, ship, levelling, loadout, .. } = settings.clone();
        let missions = loaded.source.mission().map(|mission| mission.ship.clone());
        let missions = missions.filter(|ship| loaded.source.data().ship(ship).is_some());
        let ship = ship.or(missions.clone());
        let ships = missions.map(|ship| vec![ship]);
        Self { start, difficulty, seed, ship, levelling, loadout, score: 0, ships }
    }

    /// The pilot keeps the ship if that is still allowed, and otherwise gets the first that is.
    fn after(&self, world: &World, choices: &[String]) -> Self {
        let flown = self.ship.as_ref().unwrap_or(&world.ship_page().name);
        let ship = choices.iter().find(|ship| same(ship, flown)).or(choices.first());
        let (ship, ships) = (ship.cloned().or(self.ship.clone()), Some(world.allowed_ships()));
        let start = self.start.filter(|_| world.outcome() != Some(Outcome::Won));
        Self {
            start,
            ship,
            ships,
            loadout: Some(world.loadout()),
            score: world.score(),
            ..self.clone()
        }
    }

    pub(super) fn world(&self, loaded: &LoadedLevel) -> Result<World> {
        let mut settings = Settings::default();
        (settings.start, settings.seed) = (self.start, self.seed);
        (settings.difficulty, settings.levelling) = (self.difficulty, self.levelling);
        (settings.ship, settings.loadout) = (self.ship.clone(), self.loadout.clone());
        let (level, data) = (Arc::new(loaded.level.clone()), loaded.source.data().clone());
        let mut world = World::new(level, data, &settings)
            .map_err(|cause| Error::Start { level: loaded.name.clone(), cause })?;
        super::script_search(loaded).apply_goal_texts(&mut world);
        world.set_score(self.score);
        if let Some(ships) = &self.ships {
            world.allowed_ships().iter().for_each(|ship| world.allow_ship(ship, false));
            ships.iter().for_each(|ship| world.allow_ship(ship, true));
        }
        if self.loadout.is_none() {
            // A new game's ship may have been asked for by name.
            self.ship.iter().for_each(|ship| world.allow_ship(ship, true));
        }
        Ok(world)
    }
}

/// How a level has gone, for the page that follows it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Results {
    /// `None` while the level is still running.
    pub outcome: Option<Outcome>,
    /// The level's title, or else its file name.
    pub level: String,
    /// From 0, the easiest, to 4.
    pub difficulty: usize,
    /// In all levels.
    pub score: i32,
    /// The robots destroyed in the level.
    pub kills: u32,
    /// The game time in the level.
    pub seconds: f32,
    /// The ship's shields.
    pub shields: f32,
    /// The ship's energy.
    pub energy: f32,
    /// The ships lost in the level.
    pub deaths: u32,
    /// How often a saved game was loaded since the level was entered.
    pub restores: u32,
    /// The goals that the pilot was shown, and whether each is complete.
    pub goals: Vec<(String, bool)>,
}

impl Game {
    /// How the level has gone so far.
    pub fn results(&self) -> Results {
        let (world, title) = (&self.world, self.world.level().info.name.text());
        let shown = GoalFlags::ENABLED | GoalFlags::LISTED;
        let goals = world.goals().iter().filter(|goal| goal.flags.contains(shown));
        Results {
            outcome: world.outcome(),
            level: if title.trim().is_empty() { self.loaded.name.clone() } else { title.into() },
            difficulty: world.difficulty(),
            score: world.score(),
            kills: world.kills(),
            seconds: world.time(),
            shields: world.ship().shields,
            energy: world.player().energy,
            deaths: self.state.deaths,
            restores: self.restores,
            goals: goals
                .map(|goal| (goal.name.text().into(), goal.flags.contains(GoalFlags::COMPLETED)))
                .collect(),
        }
    }

    /// The ships that the scripts allow and the tables have. The next level is flown in one of them.
    pub fn ships_on_offer(&self) -> Vec<String> {
        let mut ships = self.world.allowed_ships();
        let flown = &self.world.ship_page().name;
        ships.retain(|ship| same(ship, flown) || self.world.data().ship(ship).is_some());
        ships
    }

    /// The ship that [`Self::go_on`] will give the pilot.
    pub fn next_ship(&self) -> String {
        let entry = self.state.entry.after(&self.world, &self.ships_on_offer());
        self.next_ship.clone().or(entry.ship).unwrap_or_else(|| self.world.ship_page().name.clone())
    }

    /// Chooses one of [`Self::ships_on_offer`] for the next level. Any other name is ignored.
    pub fn choose_ship(&mut self, name: &str) {
        let offered = self.ships_on_offer().into_iter().find(|ship| same(ship, name));
        self.next_ship = offered.or(self.next_ship.take());
    }

    /// The number of the level that follows a win. A level that was named by itself has none.
    pub fn next_level(&self) -> Option<usize> {
        let (source, number) = (&self.loaded.source, self.loaded.number);
        let is_mission = source.archive().is_some() || source.levels().len() > 1;
        let wants_secret = self.scripting.mission().flag(SECRET_LEVEL_FLAG);
        match source.mission().filter(|_| is_mission) {
            Some(mission) => mission.next_level(number, wants_secret).map(|next| next.number),
            None => source.levels().iter().map(|level| level.number).find(|&later| later > number),
        }
    }

    /// After a win, starts the next level; otherwise this one again. The pilot keeps the ship's
    /// weapons either way. Returns false, and changes nothing, if the mission is complete.
    pub fn go_on(&mut self) -> Result<bool> {
        let entry = self.state.entry.after(&self.world, &self.ships_on_offer());
        let entry = Entry { ship: self.next_ship.take().or(entry.ship), ..entry };
        if self.world.outcome() != Some(Outcome::Won) {
            log::info!("{} is lost, and starts again", self.loaded.name);
            return self.enter(self.loaded.clone(), entry).map(|()| true);
        }
        self.mission_level().inspect(|level| skip("movie", &level.end_movie));
        let Some(number) = self.next_level() else { return Ok(false) };
        let sources = vec![self.loaded.source.clone()];
        let (source, level) = self.mounts.choose_among(sources, &number.to_string())?;
        log::info!("{} is won; on to {}", self.loaded.name, level.file.name());
        let loaded = source.load(&level)?;
        if self.mission_level().is_some_and(|level| level.secret == Some(number)) {
            self.scripting.mission().take_secret_level();
        }
        self.enter(loaded, entry)?;
        self.announce_level();
        Ok(true)
    }

    /// Starts the level again, with what the pilot came into it with.
    pub fn restart(&mut self) -> Result<()> {
        self.enter(self.loaded.clone(), self.state.entry.clone())
    }

    fn enter(&mut self, mut loaded: LoadedLevel, entry: Entry) -> Result<()> {
        mend_boa(&mut loaded, self.progress.as_deref());
        let world = entry.world(&loaded)?;
        self.change_world(loaded, world);
        (self.state.entry, self.state.deaths, self.restores) = (entry, 0, 0);
        self.state.automap = Default::default();
        self.attach_scripts()?;
        self.world.start();
        Ok(())
    }

    pub(super) fn announce_level(&self) {
        if let Some(level) = self.mission_level() {
            skip("movie", &level.intro_movie);
            skip("briefing", &level.briefing);
        }
    }
}

fn skip(what: &str, file: &str) {
    if !file.is_empty() {
        log::info!("skipped the {what} {file}, as Adit shows no {what}s");
    }
}
