//! Small levels, judged against traces of them from the running game.

use std::collections::BTreeMap;
use std::path::Path;

use adit_game::{Game, Setup};
use adit_source::Mounts;
use adit_world::{FlightInput, Pilot, write_poses};
use glam::Vec3;
use serde_json::Value;

const SEEDS: u64 = 4;
/// Traces have a row for every so many steps.
const STRIDE: u64 = 6;

/// The objects at each step that is judged.
type Trace = BTreeMap<u64, Vec<Value>>;

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn number(value: &Value) -> f32 {
    value.as_f64().unwrap() as f32
}

fn vector(value: &Value) -> Vec3 {
    Vec3::from([0, 1, 2].map(|axis| number(&value[axis])))
}

fn parse(lines: &[u8]) -> Trace {
    let rows = serde_json::Deserializer::from_slice(lines).into_iter::<Value>().map(Result::unwrap);
    let row =
        |row: Value| (row["step"].as_u64().unwrap(), row["objects"].as_array().unwrap().clone());
    rows.map(row).filter(|(step, _)| *step > 0).collect()
}

fn play(folder: &Path, scenario: &Value, seed: u64) -> Trace {
    let (mounts, mission) = (Mounts::default(), folder.join(text(&scenario["mission"])));
    let loaded = mounts.load(Some(&mission), Some(text(&scenario["level"]))).unwrap();
    let mut setup = Setup::default();
    (setup.settings.seed, setup.settings.ship) = (seed, Some(text(&scenario["ship"]).into()));
    let mut game = Game::new(mounts, loaded, &setup).unwrap();
    let flight = std::fs::read(folder.join(text(&scenario["flight"]))).unwrap();
    let (mut pilot, mut lines) =
        (Pilot::new(&FlightInput::parse(&flight).unwrap().value), Vec::new());
    while let Some(controls) = pilot.controls(game.world()).unwrap() {
        game.step(&controls);
        if game.steps().is_multiple_of(STRIDE) {
            write_poses(game.world(), game.steps(), &mut lines).unwrap();
        }
    }
    parse(&lines)
}

fn select<'a>(trace: &'a Trace, step: u64, check: &Value) -> Vec<&'a Value> {
    let (key, wanted) = check.get("object").map_or(("page", &check["page"]), |name| ("name", name));
    let objects = trace.get(&step).into_iter().flatten();
    objects.filter(|object| text(&object[key]).eq_ignore_ascii_case(text(wanted))).collect()
}

fn track(check: &Value, ours: &Trace, games: &Trace) -> Result<(), String> {
    let [first, last] = [0, 1].map(|end| check["steps"][end].as_u64().unwrap());
    for step in (first..=last).step_by(STRIDE as usize) {
        for wanted in select(games, step, check) {
            let apart =
                |found: &Value| vector(&found["position"]).distance(vector(&wanted["position"]));
            let nearest =
                select(ours, step, check).into_iter().min_by(|a, b| apart(a).total_cmp(&apart(b)));
            let found = nearest.ok_or(format!("absent at step {step}"))?;
            let angle =
                vector(&found["forward"]).angle_between(vector(&wanted["forward"])).to_degrees();
            if apart(found) > number(&check["distance"])
                || angle > check.get("degrees").map_or(180.0, number)
            {
                return Err(format!("at step {step} it is {found}, and in the game {wanted}"));
            }
        }
    }
    Ok(())
}

fn judge(check: &Value, ours: &Trace, games: &Trace) -> Result<(), String> {
    let at = |step| select(ours, step, check);
    let first = |holds: &dyn Fn(u64) -> bool| {
        games.keys().find(|&&step| holds(step)).map(|&step| step as f32)
    };
    let has_arrived = |object: &&Value| {
        let is_near =
            |point| vector(&object["position"]).distance(vector(point)) <= number(&check["within"]);
        check.get("room").is_none_or(|room| *room == object["room"])
            && check.get("point").is_none_or(is_near)
    };
    let step = check["step"].as_u64().unwrap_or_default();
    let found = match text(&check["kind"]) {
        "track" => return track(check, ours, games),
        "arrives" => first(&|step| at(step).iter().any(has_arrived)),
        "gone" => first(&|step| at(step).is_empty() && !at(step - STRIDE).is_empty()),
        "shields" => at(step).first().map(|object| number(&object["shields"])),
        "count" => Some(at(step).len() as f32),
        other => panic!("no check is called {other}"),
    };
    let passes = match (found, check["range"].as_array()) {
        (Some(found), Some(range)) => (number(&range[0])..=number(&range[1])).contains(&found),
        (found, range) => found.is_none() && range.is_none(),
    };
    if passes { Ok(()) } else { Err(format!("{found:?} is not in {}", check["range"])) }
}

#[test]
fn every_scenario_goes_as_in_the_running_game() {
    let Some(folder) = adit_testkit::real_path("expected/game-scenarios") else { return };
    let index: Value =
        serde_json::from_slice(&std::fs::read(folder.join("index.json")).unwrap()).unwrap();
    let (scenarios, mut faults) = (index["scenarios"].as_array().unwrap(), Vec::new());
    for scenario in scenarios {
        let games = parse(&std::fs::read(folder.join(text(&scenario["trace"]))).unwrap());
        for seed in 0..SEEDS {
            let (name, ours) = (text(&scenario["name"]), play(&folder, scenario, seed));
            assert!(games.keys().all(|step| ours.contains_key(step)), "{name} ends early");
            for check in scenario["checks"].as_array().unwrap() {
                if let Err(fault) = judge(check, &ours, &games) {
                    faults.push(format!("{name}, seed {seed}: {}: {fault}", check["why"]));
                }
            }
        }
    }
    assert!(!scenarios.is_empty() && faults.is_empty(), "{}", faults.join("\n"));
}
