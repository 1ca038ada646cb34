//! Flying with no window, and the state that a run ends in.

use adit_level::GoalFlags;
use adit_scene::angles;
use adit_world::{Happening, Outcome, World};
use anyhow::{Result, ensure};
use serde::Serialize;

use super::run::Run;
use crate::terminal::{print_json, say};

/// The most messages, rooms and level endings that are kept for the report.
const MOST_LOGGED: usize = 10_000;
/// How many levels in a row may end before their first step.
const MOST_EMPTY_LEVELS: usize = 8;

/// What the report says of the way to the final state.
#[derive(Default, Serialize)]
pub(super) struct Log {
    levels_ended: Vec<Ending>,
    /// Of the present level; `None` is the outdoors.
    rooms_visited: Vec<Option<usize>>,
    messages: Vec<String>,
}

#[derive(Serialize)]
struct Ending {
    level: String,
    outcome: Option<&'static str>,
    time: f32,
    goals: Vec<Goal>,
}

#[derive(Serialize)]
struct Goal {
    name: String,
    state: &'static str,
}

#[derive(Serialize)]
struct State<'a> {
    level: &'a str,
    level_number: usize,
    outcome: Option<&'static str>,
    time: f32,
    steps: u64,
    room: Option<usize>,
    position: [f32; 3],
    /// Heading, pitch and bank.
    angles: [f32; 3],
    velocity: [f32; 3],
    alive: bool,
    shields: f32,
    energy: f32,
    missiles: u32,
    keys: Vec<u32>,
    inventory: Vec<&'a str>,
    goals: Vec<Goal>,
    #[serde(flatten)]
    log: &'a Log,
}

fn keep<T>(list: &mut Vec<T>, item: T) {
    if list.len() < MOST_LOGGED {
        list.push(item);
    }
}

fn outcome(world: &World) -> Option<&'static str> {
    world.outcome().map(|outcome| if outcome == Outcome::Won { "won" } else { "lost" })
}

fn goals(world: &World) -> Vec<Goal> {
    let states = [
        (GoalFlags::COMPLETED, "completed"),
        (GoalFlags::FAILED, "failed"),
        (GoalFlags::ENABLED, "open"),
    ];
    let state = |flags: GoalFlags| {
        states.iter().find(|(flag, _)| flags.contains(*flag)).map_or("disabled", |s| s.1)
    };
    world
        .goals()
        .iter()
        .map(|goal| Goal { name: goal.name.text().into(), state: state(goal.flags) })
        .collect()
}

impl Log {
    pub(super) fn new(world: &World) -> Self {
        let mut log = Self::default();
        log.level_started(world);
        log
    }

    pub(super) fn level_started(&mut self, world: &World) {
        self.rooms_visited = vec![world.ship().location().room()];
    }

    pub(super) fn level_ended(&mut self, name: &str, world: &World) {
        let ending = Ending {
            level: name.into(),
            outcome: outcome(world),
            time: world.time(),
            goals: goals(world),
        };
        keep(&mut self.levels_ended, ending);
    }

    pub(super) fn follow(&mut self, world: &World, happenings: &[Happening]) {
        let room = world.ship().location().room();
        if self.rooms_visited.last() != Some(&room) {
            keep(&mut self.rooms_visited, room);
        }
        for happening in happenings {
            if let Happening::Message(message) = happening {
                keep(&mut self.messages, message.text.clone());
            }
        }
    }
}

/// Flies the input. With `--seconds`, the ship then drifts until they have passed. The next level
/// is started only if there is something left to do in it.
pub(super) fn fly(run: &mut Run) -> Result<()> {
    let (drifts, mut empty_levels) = (run.arguments.seconds.is_some(), 0);
    while !run.is_out_of_time() {
        let controls = run.flight_controls()?;
        if controls.is_none() && !run.is_flying() && !drifts {
            break;
        }
        if run.game.world().outcome().is_none() {
            run.step(&controls.unwrap_or_default())?;
            continue;
        }
        empty_levels = if run.game.world().steps() == 0 { empty_levels + 1 } else { 0 };
        ensure!(
            empty_levels <= MOST_EMPTY_LEVELS,
            "{} ends as soon as it starts, again and again",
            run.game.level().name
        );
        if !run.go_on()? {
            break;
        }
    }
    Ok(())
}

pub(super) fn report(run: &Run, json: bool) -> Result<()> {
    let (world, ship, player) =
        (run.game.world(), run.game.world().ship(), run.game.world().player());
    let state = State {
        level: &run.game.level().name,
        level_number: run.game.level().number,
        outcome: outcome(world),
        time: world.time(),
        steps: world.steps(),
        room: ship.location().room(),
        position: ship.position().into(),
        angles: angles(ship.orientation()),
        velocity: ship.velocity.into(),
        alive: player.is_alive(),
        shields: ship.shields,
        energy: player.energy,
        missiles: player.missiles(),
        keys: (1..=u8::BITS).filter(|key| player.keys >> (key - 1) & 1 != 0).collect(),
        inventory: player.inventory().items().iter().map(|item| item.label.as_str()).collect(),
        goals: goals(world),
        log: &run.log,
    };
    if json { print_json(&state) } else { describe(&state) }
}

fn describe(state: &State) -> Result<()> {
    let State { level, time, shields, energy, missiles, log, .. } = state;
    log.messages.iter().try_for_each(|message| say!("message   {message}"))?;
    for Ending { level, outcome, time, .. } in &log.levels_ended {
        say!("ended     {level}: {} after {time:.2} s", outcome.unwrap_or_default())?;
    }
    let ([x, y, z], [heading, pitch, bank]) = (state.position, state.angles);
    say!("level     {level}: {} after {time:.2} s", state.outcome.unwrap_or("still running"))?;
    say!("ship      {}", state.room.map_or("outdoors".into(), |room| format!("in room {room}")))?;
    say!("camera    {x:.2},{y:.2},{z:.2},{heading:.1},{pitch:.1},{bank:.1}")?;
    say!(
        "gauges    shields {shields:.0}, energy {energy:.0}, missiles {missiles}, keys {:?}",
        state.keys
    )?;
    state.goals.iter().try_for_each(|goal| say!("goal      {}: {}", goal.name, goal.state))
}
