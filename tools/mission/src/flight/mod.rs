//! A flight through the mission, as a flight file, and its first level as a demo.

mod gunner;
mod pilot;
mod route;

use adit_demo::WordSize;
use adit_game::Game;
use adit_world::{Controls, FlightInput, Outcome, STEPS_PER_SECOND, Settings};
use anyhow::{Context, Result, ensure};

use self::pilot::Pilot;
use self::route::Route;
use crate::MISSION_FILE;

const STEPS_PER_DECISION: usize = 6;
const LONGEST_SECONDS: u32 = 240;

/// Flies the mission as a player would. Returns the flight file and the demo.
pub(crate) fn fly(mission: &[u8]) -> Result<(String, Vec<u8>)> {
    // Fights are chaotic, so a pilot who is killed tries again, weaving at another pace.
    let attempt = |weaving| fly_once(mission, weaving);
    let again = |flown: Result<_>, weaving| flown.or_else(|first| attempt(weaving).or(Err(first)));
    [150.0, 170.0, 190.0].into_iter().fold(attempt(130.0), again)
}

fn fly_once(mission: &[u8], weaving: f32) -> Result<(String, Vec<u8>)> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join(MISSION_FILE);
    std::fs::write(&path, mission)?;
    let mut game = Game::open(&path)?;
    game.world_mut().start();
    game.start_recording(WordSize::default())?;
    let route = Route::through_the_mine(game.world().ship().position());
    let mine =
        FlightInput::write(&Settings::default(), &win(&mut game, Pilot::new(route, weaving))?);
    let demo = game.finish_recording()?.context("nothing was recorded")?.bytes;

    game.go_on()?;
    let route = Route::through_the_depot(game.world().ship().position());
    let depot =
        FlightInput::write(&Settings::default(), &win(&mut game, Pilot::new(route, weaving))?);
    let heading = FlightInput::write(&Settings::default(), &[]);
    Ok((format!("{mine}expect won\n{}expect won\n", &depot[heading.len()..]), demo))
}

/// The controls of each step.
fn win(game: &mut Game, mut pilot: Pilot) -> Result<Vec<Controls>> {
    let mut steps = Vec::new();
    while game.world().outcome().is_none() {
        let (world, level) = (game.world(), &game.level().name);
        let place =
            || format!("in {level} after mark {}, at {}", pilot.mark(), world.ship().position());
        let is_late = steps.len() >= (LONGEST_SECONDS * STEPS_PER_SECOND) as usize;
        ensure!(!is_late, "the autopilot is stuck {}", place());
        ensure!(world.player().is_alive(), "the autopilot was killed {}", place());
        let controls = match steps.last() {
            _ if world.is_in_cut_scene() => Controls::default(),
            Some(&held) if steps.len() % STEPS_PER_DECISION != 0 => held,
            _ => pilot.decide(world),
        };
        game.step(&controls);
        steps.push(controls);
    }
    ensure!(game.world().outcome() == Some(Outcome::Won), "the autopilot lost the level");
    Ok(steps)
}
