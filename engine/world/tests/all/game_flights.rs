//! Flights held against traces that were taken in the running game.

use std::sync::Arc;

use adit_testkit::{real_file, real_path};
use adit_vfs::{Mount, Vfs};
use serde::Deserialize;

use crate::support::*;

const FOLDER: &str = "expected/game-flights";
const TOLERANCE: f32 = 0.05;
/// These end on a door or a building, where the game sticks and Adit slides on.
const STICKING: [&str; 2] = ["locked-door", "gyroscope"];

#[derive(Deserialize)]
struct Index {
    flights: Vec<Flight>,
}

#[derive(Deserialize)]
struct Flight {
    name: String,
    level: String,
    mounts: Vec<String>,
    first_contact_step: Option<u64>,
    /// How far the game strays from itself when its start is moved by a hair.
    spread: f32,
    shields: Option<f32>,
    energy: f32,
}

/// Steps, room, position, forward axis and up axis.
type Row = (u64, Option<usize>, f32, f32, f32, f32, f32, f32, f32, f32, f32);

fn start(flight: &Flight, input: &FlightInput) -> Option<World> {
    let is_mission = flight.level.ends_with(".mn3");
    let archives = flight.mounts.iter().chain(is_mission.then_some(&flight.level));
    let mounts = archives.map(|path| Some(Mount::open(real_path(path)?).unwrap()));
    let vfs = mounts.collect::<Option<Vfs>>()?;
    let bytes =
        if is_mission { vfs.read("adit.d3l").unwrap().to_vec() } else { real_file(&flight.level)? };
    let mut settings = Settings::default();
    input.configure(&mut settings);
    let (level, data) = (Level::parse(&bytes).unwrap().value, GameData::new(vfs, ["adit.gam"]));
    Some(World::new(Arc::new(level), Arc::new(data), &settings).unwrap())
}

/// What is amiss with one flight.
fn faults(flight: &Flight) -> Option<Vec<String>> {
    let Flight { name, spread, .. } = flight;
    let input = FlightInput::parse(&real_file(&format!("{FOLDER}/{name}.flight"))?).unwrap().value;
    let rows: Vec<Row> =
        serde_json::from_slice(&real_file(&format!("{FOLDER}/{name}.json"))?).unwrap();
    let (mut world, mut pilot) = (start(flight, &input)?, Pilot::new(&input));
    let (mut faults, mut worst) = (Vec::new(), [0.0_f32; 3]);
    for (step, room, x, y, z, fx, fy, fz, ux, uy, uz) in rows {
        while world.steps() < step {
            let controls = pilot.controls(&world).unwrap().unwrap();
            world.step(&controls);
        }
        let has_touched = flight.first_contact_step.is_some_and(|first| step >= first);
        if has_touched && STICKING.contains(&name.as_str()) {
            break;
        }
        let Pose { position, orientation } = world.ship().pose();
        let apart = position.distance(vec3(x, y, z));
        let turned = orientation
            .z_axis
            .distance(vec3(fx, fy, fz))
            .max(orientation.y_axis.distance(vec3(ux, uy, uz)));
        worst[usize::from(has_touched)] = worst[usize::from(has_touched)].max(apart);
        worst[2] = worst[2].max(turned.to_degrees());
        if apart > TOLERANCE + if has_touched { 4.0 * spread } else { 0.0 } {
            faults.push(format!("{name}: {apart} units off at step {step}"));
        }
        if !has_touched && (room != room_of(&world) || turned > 1e-3) {
            faults.push(format!("{name}: in another room or turned away at step {step}"));
        }
    }
    let shields = flight.shields.filter(|_| *spread < 1.0).unwrap_or(world.ship().shields);
    if (world.ship().shields - shields).abs() + (world.player().energy - flight.energy).abs() > 0.1
    {
        faults.push(format!("{name}: it ends with other shields or energy"));
    }
    println!("{name}: {worst:.3?} off before contact, after it (spread {spread}), and in degrees");
    faults.truncate(1);
    Some(faults)
}

#[test]
fn the_ship_flies_as_in_the_game() {
    let Some(index) = real_file(&format!("{FOLDER}/index.json")) else { return };
    let Index { flights } = serde_json::from_slice(&index).unwrap();
    assert_eq!(flights.len(), 16);
    let faults: Vec<String> = flights.iter().flat_map(|flight| faults(flight).unwrap()).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_poses_line_names_the_pilot_and_lists_shots_but_no_ghosts() {
    let mut builder = hall();
    place(&mut builder, ObjectType::ROBOT, "Drone", Vec3::X * 60.0);
    let ghost = place(&mut builder, ObjectType::ROBOT, "Spook", Vec3::Y * 60.0);
    let (mut world, mut text) = (run(&builder), Vec::new());
    world.object_mut(ghost).unwrap().ghost = true;
    fly(&mut world, "hold 0.1 missile");
    write_poses(&world, world.steps(), &mut text).unwrap();
    assert_eq!(text.iter().position(|&byte| byte == b'\n'), Some(text.len() - 1));
    let line: serde_json::Value = serde_json::from_slice(&text).unwrap();
    let objects = line["objects"].as_array().unwrap();
    let names: Vec<_> = objects.iter().map(|o| (o["name"].as_str(), o["page"].as_str())).collect();
    let expected =
        [(Some("player"), "Pyro-GL"), (Some("The Drone"), "Drone"), (None, "Concussion")];
    assert_eq!(names, expected.map(|(name, page)| (name, Some(page))));
    assert_eq!((line["step"].as_u64(), objects[0]["room"].as_u64()), (Some(6), Some(0)));
    assert_eq!(objects[0]["shields"], 100.0);
    assert_eq!(objects[0]["forward"], serde_json::json!([0.0, 0.0, 1.0]));
}
