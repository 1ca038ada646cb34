//! Saved games: a signature, a version, a CRC-32 of the rest, and MessagePack with field names.

use adit_bytes::{ErrorKind, FileKind, Place, Reader};
use adit_source::{LoadedLevel, Mounts, Source};
use adit_world::World;
use serde::{Deserialize, Serialize};

use super::{Game, Setup, State, mend_boa};
use crate::{Error, Result};

const SIGNATURE: &[u8; 8] = b"ADITSAVE";
const VERSION: u32 = 1;

/// A game as it stood between two steps.
#[derive(Clone, Debug)]
pub struct SavedGame(Contents);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Contents {
    mission: String,
    level: String,
    number: usize,
    /// Whether the level ran with its script.
    has_script: bool,
    state: State,
    #[serde(with = "serde_bytes")]
    world: Vec<u8>,
    #[serde(with = "serde_bytes")]
    scripts: Vec<u8>,
}

impl SavedGame {
    /// The usual ending of its file's name.
    pub const EXTENSION: &str = "save";
    /// The most bytes that a file may have.
    pub const MAX_FILE_SIZE: usize = 512 << 20;

    /// Reads a file. Whether it fits a level shows when it is loaded.
    pub fn parse(bytes: &[u8]) -> adit_bytes::Result<Self> {
        let refuse = |kind, cause: String| adit_bytes::Error::new(kind, Place::Whole, cause);
        let damaged = |cause: &str| {
            let cause = adit_bytes::text::printable(cause);
            refuse(ErrorKind::Invalid, format!("the saved game is damaged: {cause}"))
        };
        let mut file = Reader::new(bytes);
        if file.array().ok().as_ref() != Some(SIGNATURE) {
            return Err(FileKind::mismatch(bytes, "a game saved by Adit"));
        }
        let (Ok(version), Ok(checksum)) = (file.u32(), file.u32()) else {
            return Err(damaged("it is cut short"));
        };
        if version != VERSION {
            let cause =
                format!("this release reads saved games of version {VERSION}, not {version}");
            return Err(refuse(ErrorKind::Unsupported, cause));
        }
        let contents = &bytes[file.offset()..];
        if crc32fast::hash(contents) != checksum {
            return Err(damaged("it is cut short or altered, as its checksum does not fit"));
        }
        let mut contents = rmp_serde::Deserializer::from_read_ref(contents);
        contents.set_max_depth(64);
        Contents::deserialize(&mut contents).map(Self).map_err(|error| damaged(&error.to_string()))
    }

    /// The file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let contents = rmp_serde::to_vec_named(&self.0).expect("plain data, into memory");
        let [version, checksum] = [VERSION, crc32fast::hash(&contents)].map(u32::to_le_bytes);
        [&SIGNATURE[..], &version, &checksum, &contents].concat()
    }

    /// The file name of its mission, for [`Mounts::find_mission`].
    pub fn mission(&self) -> &str {
        &self.0.mission
    }

    /// The file name of its level.
    pub fn level(&self) -> &str {
        &self.0.level
    }

    /// The file name of the level that the game was begun at.
    pub fn first_level(&self) -> &str {
        &self.0.state.first_level
    }

    /// Loads its level from one of `sources`. A level by itself may have been renamed.
    pub fn level_among(&self, mounts: &Mounts, mut sources: Vec<Source>) -> Result<LoadedLevel> {
        let Contents { mission, level, number, .. } = &self.0;
        let is_its_mission = |name: &str| adit_vfs::names::same(name, mission);
        sources.sort_by_key(|source| !source.archive_name().is_some_and(is_its_mission));
        // A mission may list one file under several numbers.
        let numbered = mounts.choose_among(sources.clone(), &number.to_string()).ok();
        let found = numbered
            .filter(|(_, found)| adit_vfs::names::same(found.file.name(), level))
            .or_else(|| mounts.choose_among(sources.clone(), level).ok());
        match (found, &sources[..]) {
            (Some((source, level)), _) => Ok(source.load(&level)?),
            (None, [source]) if source.levels().len() == 1 => Ok(source.load(&source.levels()[0])?),
            (None, _) => {
                let given = sources.first().map(Source::to_string).unwrap_or_default();
                Err(Error::Mismatch(format!(
                    "the game was saved in the level {level:?} of {mission:?}, which {given} lacks"
                )))
            }
        }
    }

    /// The saved world, in the level of `fresh`.
    fn world(&self, fresh: &World) -> Result<World> {
        Ok(World::load(fresh.level().clone(), fresh.data().clone(), &self.0.world)?)
    }
}

impl Game {
    /// The whole game. One that is loaded from it goes on exactly as this one does.
    pub fn save(&mut self) -> Result<SavedGame> {
        self.world.start();
        Ok(SavedGame(Contents {
            mission: self.mission_name().into(),
            level: self.loaded.name.clone(),
            number: self.loaded.number,
            has_script: self.scripting.has_level_script(),
            state: self.state.clone(),
            world: self.world.save()?,
            scripts: self.scripting.save(&mut self.world)?,
        }))
    }

    /// Goes on from a saved game, in its level: see [`SavedGame::level_among`].
    pub fn load(
        mounts: Mounts,
        loaded: LoadedLevel,
        saved: &SavedGame,
        setup: &Setup,
    ) -> Result<Self> {
        let mut game = Self::without_scripts(mounts, loaded, saved.0.state.clone(), setup)?;
        game.take_up(saved, saved.world(&game.world)?)?;
        game.restores = 1;
        Ok(game)
    }

    /// Goes back to a game that was saved in this mission. If that fails, this one goes on.
    pub fn restore(&mut self, saved: &SavedGame) -> Result<()> {
        let loaded = saved.level_among(&self.mounts, vec![self.loaded.source.clone()])?;
        let (present, present_level) = (self.save()?, self.loaded.clone());
        let worlds = self.worlds(loaded, saved)?;
        if let Err(error) = self.go_over(worlds, saved) {
            let worlds = self.worlds(present_level, &present)?;
            return self.go_over(worlds, &present).and(Err(error));
        }
        self.restores = self.restores.saturating_add(1);
        Ok(())
    }

    /// A level, and its world at the start and as it was saved.
    fn worlds(
        &self,
        mut loaded: LoadedLevel,
        saved: &SavedGame,
    ) -> Result<(LoadedLevel, World, World)> {
        mend_boa(&mut loaded, self.progress.as_deref());
        let fresh = saved.0.state.entry.world(&loaded)?;
        let world = saved.world(&fresh)?;
        Ok((loaded, fresh, world))
    }

    fn go_over(&mut self, worlds: (LoadedLevel, World, World), saved: &SavedGame) -> Result<()> {
        let (loaded, fresh, world) = worlds;
        self.change_world(loaded, fresh);
        self.state = saved.0.state.clone();
        self.take_up(saved, world)
    }

    /// Scripts look their objects up when they are loaded, so they meet the level fresh, as they
    /// did before, and only then is the saved world put in its place.
    fn take_up(&mut self, SavedGame(saved): &SavedGame, world: World) -> Result<()> {
        self.attach_scripts()?;
        if self.scripting.has_level_script() != saved.has_script {
            let how = match saved.has_script {
                true => "with its script, which is not found now; name it as you did then",
                false => "without a script, and it has one now",
            };
            let level = &self.loaded.name;
            return Err(Error::Mismatch(format!("the game was saved while {level} ran {how}")));
        }
        self.world = world;
        self.scripting.restore(&mut self.world, &saved.scripts).map_err(|error| {
            Error::Mismatch(format!("the saved state of the scripts does not fit them: {error}"))
        })
    }
}
