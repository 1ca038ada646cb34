//! Real levels, whose sightlines were found by dense sampling and confirmed by the game's code.

use adit_boa::visibility::{Settings, Sight, Solver};
use adit_level::Level;
use glam::{Quat, Vec3};

use crate::oracle::Oracle;
use crate::table;

fn level_and_known_pairs(name: &str) -> Option<(Level, Vec<[usize; 2]>)> {
    let level =
        Level::parse(&adit_testkit::real_file(&format!("data/levels/{name}.d3l"))?).unwrap();
    let known = adit_testkit::real_file(&format!("expected/{name}-sightlines.json"))?;
    let known: serde_json::Value = serde_json::from_slice(&known).unwrap();
    let pair = |line: &serde_json::Value| serde_json::from_value(line["rooms"].clone()).unwrap();
    Some((level.value, known["sightlines"].as_array().unwrap().iter().map(pair).collect()))
}

fn assert_safe_and_tight(level: &Level, known: &[[usize; 2]]) {
    let visibility = table(level, &Settings::default());
    for &[a, b] in known {
        assert!(visibility.sees(a, b) && visibility.sees(b, a), "{a} sees {b}");
    }
    assert!(visibility.indoor_pairs() * 100 <= known.len() * 105, "{}", visibility.indoor_pairs());
}

#[test]
fn no_known_sightline_is_missed_and_few_are_added() {
    for name in ["thecore", "Polaris"] {
        let Some((level, known)) = level_and_known_pairs(name) else { return };
        assert_safe_and_tight(&level, &known);
        let loose = table(&level, &Settings { portals_only: true, ..Settings::default() });
        assert!(known.iter().all(|&[a, b]| loose.sees(a, b)));
    }
}

#[test]
fn turning_a_real_level_changes_nothing() {
    let Some((mut level, known)) = level_and_known_pairs("thecore") else { return };
    let turn = Quat::from_axis_angle(Vec3::new(1.0, 2.0, 3.0).normalize(), 0.7);
    for vertex in level.rooms.iter_mut().flat_map(|(_, room)| &mut room.vertices) {
        *vertex = turn * *vertex;
    }
    assert_safe_and_tight(&level, &known);
}

#[test]
fn the_oracle_confirms_the_line_given_for_each_known_pair() {
    for name in ["thecore", "Polaris"] {
        let Some((level, known)) = level_and_known_pairs(name) else { return };
        let (solver, oracle) = (Solver::new(&level, &Settings::default()), Oracle::new(&level));
        for [a, b] in known {
            let Sight::Line(line) = solver.explain(b, a) else {
                panic!("{name}: no line joins {a} and {b}")
            };
            let (from, to) = (line.from.as_dvec3(), line.to.as_dvec3());
            let passed = oracle.places_along(Some(b), from, (to - from).normalize());
            assert!(passed.starts_with(&line.rooms), "{name}: {line:?} passes {passed:?}");
        }
    }
}
