//! A flight through the first level, as a flight file and as a demo.

mod pilot;
mod route;

use std::sync::Arc;

use adit_assets::GameData;
use adit_demo::Header;
use adit_game::Recorder;
use adit_level::Level;
use adit_script::{Osiris, Search, Setup};
use adit_world::{FlightInput, Outcome, STEPS_PER_SECOND, Settings, World};
use anyhow::{Context, Result, ensure};

use self::pilot::Pilot;
use self::route::Route;
use crate::MISSION_FILE;

const LEVEL_FILE: &str = "adit.d3l";
const STEPS_PER_DECISION: usize = 6;
const LONGEST_SECONDS: u32 = 150;
/// Thrust alone never changes the velocity by this much in a step.
const JOLT: f32 = 4.0;

/// Flies the level with its script running. Returns the flight file and the demo.
pub(crate) fn fly(data: GameData) -> Result<(String, Vec<u8>)> {
    let settings = Settings::default();
    let mut world = scripted_world(Arc::new(data), &settings)?;
    world.start();
    let mut recorder = Recorder::start(&world, Header::new(MISSION_FILE, 1))?;
    let mut pilot = Pilot::new(Route::starting_at(world.ship().position()));
    let mut steps = Vec::new();
    while world.outcome().is_none() {
        ensure!(
            steps.len() < (LONGEST_SECONDS * STEPS_PER_SECOND) as usize,
            "the autopilot is stuck after mark {}",
            pilot.mark()
        );
        let controls = match steps.last() {
            Some(&held) if steps.len() % STEPS_PER_DECISION != 0 => held,
            _ => pilot.decide(&world),
        };
        let velocity = world.ship().velocity;
        world.step(&controls);
        ensure!(
            world.ship().velocity.distance(velocity) < JOLT,
            "the autopilot hit something after mark {}",
            pilot.mark()
        );
        steps.push(controls);
        let happenings = world.take_happenings();
        recorder.record(&world, &happenings)?;
    }
    ensure!(world.outcome() == Some(Outcome::Won), "the autopilot lost the level");
    Ok((FlightInput::write(&settings, &steps) + "expect won\n", recorder.finish()?))
}

fn scripted_world(data: Arc<GameData>, settings: &Settings) -> Result<World> {
    let level = data
        .vfs()
        .find(LEVEL_FILE)
        .context("the mission has no first level")?
        .parse(Level::parse)?;
    let mut world = World::new(Arc::new(level), data.clone(), settings)?;
    let search = Search::new(LEVEL_FILE, data.vfs());
    let source = search.source()?.context("the first level has no script")?;
    Osiris::attach(&mut world, Setup::with_level_module(search.interpreter(&source)?))?;
    Ok(world)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lantern_sets_off_on_its_round() {
        let data = crate::game_data(adit_data::MISSION.into()).unwrap();
        let mut world = scripted_world(Arc::new(data), &Settings::default()).unwrap();
        let lantern =
            |world: &World| world.object(world.find_object("Lantern").unwrap()).unwrap().position();
        let before = lantern(&world);
        (0..2 * STEPS_PER_SECOND).for_each(|_| world.step(&Default::default()));
        assert!(lantern(&world).distance(before) > 20.0);
    }
}
