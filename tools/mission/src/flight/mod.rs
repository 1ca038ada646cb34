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
    let folder = tempfile::tempdir()?;
    let path = folder.path().join(MISSION_FILE);
    std::fs::write(&path, mission)?;
    let mut game = Game::open(&path)?;
    game.world_mut().start();
    game.start_recording(WordSize::default())?;
    let route = Route::through_the_mine(game.world().ship().position());
    let mine = FlightInput::write(&Settings::default(), &win(&mut game, route)?);
    let demo = game.finish_recording()?.context("nothing was recorded")?.bytes;

    game.go_on()?;
    let route = Route::through_the_depot(game.world().ship().position());
    let depot = FlightInput::write(&Settings::default(), &win(&mut game, route)?);
    let heading = FlightInput::write(&Settings::default(), &[]);
    Ok((format!("{mine}expect won\n{}expect won\n", &depot[heading.len()..]), demo))
}

/// The controls of each step.
fn win(game: &mut Game, route: Route) -> Result<Vec<Controls>> {
    let (mut pilot, mut steps) = (Pilot::new(route), Vec::new());
    while game.world().outcome().is_none() {
        let (world, level) = (game.world(), &game.level().name);
        let place =
            || format!("in {level} after mark {}, at {}", pilot.mark(), world.ship().position());
        let is_late = steps.len() >= (LONGEST_SECONDS * STEPS_PER_SECOND) as usize;
        ensure!(!is_late, "the autopilot is stuck {}", place());
        ensure!(world.player().is_alive(), "the autopilot was killed {}", place());
        if steps.len() % 120 == 0 {
            eprintln!(
                "{:5.1} {} shields {:.0} energy {:.0} foe {:?}",
                world.time(),
                place(),
                world.ship().shields,
                world.player().energy,
                gunner::foe(world).map(|it| (
                    it.kind_name(),
                    it.shields,
                    it.position().distance(world.ship().position()) as i32
                ))
            );
        }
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
