//! From the command line to a game: a new one, or one that was saved.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use adit_bytes::text::suggestion;
use adit_game::{Game, SavedGame, Setup};
use adit_level::{Location, terrain};
use adit_world::{FlightInput, Pose, StartError, World};
use anyhow::{Context, Result, anyhow, bail, ensure};

use super::PlayArgs;
use crate::input::read_file;
use crate::options::Options;
use crate::picture::camera_at;
use crate::progress;
use crate::source::Mounts;

/// Shows a bar while a BOA is rebuilt.
pub(crate) fn boa_progress() -> impl Fn(usize, usize) + Send + Sync {
    let shown = Mutex::new(None);
    move |done, total| {
        let mut shown = shown.lock().unwrap_or_else(PoisonError::into_inner);
        let bar = shown.get_or_insert_with(|| progress::bar(total as u64, "visibility"));
        bar.set_position(done as u64);
        shown.take_if(|_| done >= total);
    }
}

pub(super) fn read_saved(path: &Path) -> Result<SavedGame> {
    let bytes = read_file(path, SavedGame::MAX_FILE_SIZE)?;
    SavedGame::parse(&bytes).with_context(|| path.display().to_string())
}

/// A game that has not taken a step. The command line has the last word, after the flight file.
pub(super) fn game(
    arguments: &PlayArgs,
    flight: Option<&FlightInput>,
    options: &Options,
) -> Result<Game> {
    let (mounts, mut setup) = (Mounts::new(options)?, Setup::default());
    setup.scripts = arguments.scripts.sources()?;
    setup.progress = Some(Arc::new(boa_progress()));
    if let Some(path) = &arguments.load {
        let saved = read_saved(path)?;
        return load(arguments, mounts, &saved, &setup)
            .with_context(|| format!("cannot load {}", path.display()));
    }
    let settings = &mut setup.settings;
    flight.inspect(|flight| flight.configure(settings));
    settings.ship.clone_from(&arguments.ship);
    settings.difficulty = arguments.difficulty.map_or(settings.difficulty, usize::from);
    settings.start = arguments.start.or(settings.start);
    settings.seed = arguments.seed.unwrap_or(settings.seed);
    settings.levelling = arguments.levelling.into();
    let loaded = mounts.load(arguments.level.path.as_deref(), arguments.level.choice.as_deref())?;
    let data = loaded.source.data().clone();
    let mut game = Game::new(mounts, loaded, &setup).map_err(|error| match &error {
        adit_game::Error::Start { cause: StartError::UnknownShip(name), .. } => {
            anyhow!("{error}{}", suggestion(name, data.pages().ships.iter().map(|it| &it.name)))
        }
        _ => error.into(),
    })?;
    if arguments.camera.is_some() || arguments.room.is_some() {
        let name = game.level().name.clone();
        place_ship(game.world_mut(), arguments.camera, arguments.room).context(name)?;
    }
    Ok(game)
}

fn load(arguments: &PlayArgs, mounts: Mounts, saved: &SavedGame, setup: &Setup) -> Result<Game> {
    let sources = match &arguments.level.path {
        Some(path) => mounts.open_all(Some(path))?,
        None => {
            let beside = arguments.load.as_deref().and_then(Path::parent);
            let found = mounts.find_mission(saved.mission(), beside).ok();
            let mission = saved.mission();
            vec![
                found
                    .with_context(|| format!("it was saved in {mission:?}; give that as LEVEL"))?,
            ]
        }
    };
    let game = Game::load(mounts.clone(), saved.level_among(&mounts, sources)?, saved, setup)?;
    // The command that made the save may be given again, though the game has moved on since.
    if let Some(choice) = &arguments.level.choice {
        let (_, chosen) = mounts.choose(arguments.level.path.as_deref(), Some(choice))?;
        let (chosen, level) = (chosen.file.name(), &game.level().name);
        ensure!(
            [level.as_str(), saved.first_level()].contains(&chosen),
            "the game was saved in the level {level:?}, not in {chosen:?}"
        );
    }
    Ok(game)
}

fn place_ship(world: &mut World, camera: Option<[f32; 6]>, room: Option<usize>) -> Result<()> {
    let across = || adit_check::view::of_room(world.level(), room?);
    let camera = camera.map(camera_at).or_else(across).unwrap_or_default();
    let pose = Pose::new(camera.position, camera.orientation);
    let outdoors = terrain::cell_at(pose.position).map(Location::Terrain);
    let location = match room.map(|number| (number, world.level().rooms.get(number))) {
        Some((number, None)) => bail!("it has no room {number}"),
        Some((number, Some(room))) if !room.is_external() => Some(Location::Room(number)),
        Some(_) => outdoors,
        None => {
            let room = adit_scene::room_at(world.level(), pose.position).map(Location::Room);
            room.or_else(|| world.locate(pose.position, outdoors?))
        }
    };
    // An opening scene would take the ship elsewhere.
    world.start();
    world.stop_cut_scene();
    let ship = world.ship().handle();
    let is_placed = location.is_some_and(|location| world.teleport(ship, pose, location));
    ensure!(is_placed, "--camera is in no room and not over the terrain; --room names a room");
    Ok(())
}
