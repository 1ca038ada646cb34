//! The visibility solver against a brute-force oracle, and against sightlines known in real levels.

mod hangars;
mod open;
mod oracle;
mod real;
mod screens;
mod warren;

use adit_boa::visibility::{Settings, Sight, Solver, Visibility, compute};
use adit_builder::generate;
use adit_level::{FaceFlags, Level};
use glam::{Quat, Vec3};

use crate::oracle::{Oracle, index_of, places};
use crate::warren::{Recipe, warren};

/// Raise it with `ADIT_TEST_SEEDS` for a long run.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("ADIT_TEST_SEEDS").map_or(6, |count| count.parse().unwrap())
}

fn table(level: &Level, settings: &Settings) -> Visibility {
    compute(level, settings, &|_, _| {})
}

fn all_answers(level: &Level, visibility: &Visibility) -> Vec<bool> {
    let side = level.rooms.slots() + 8;
    (0..side * side).map(|entry| visibility.sees(entry / side, entry % side)).collect()
}

/// Safe: it holds every pair that the oracle finds. Tight: for nearly every pair that it holds,
/// it gives a line that the oracle confirms.
fn agrees_with_the_oracle(level_for: impl Fn(u64) -> Level, lines: usize, percent: usize) {
    let (mut visible, mut confirmed, mut hidden) = (0, 0, 0);
    for seed in seeds() {
        let level = level_for(seed);
        let (solver, oracle) = (Solver::new(&level, &Settings::default()), Oracle::new(&level));
        let visibility = solver.table(&|_, _| {});
        // More effort always brings in the plan, which small levels do without.
        let planned = Solver::new(&level, &Settings::default()).with_effort(2).table(&|_, _| {});
        let found = oracle.sample(seed, lines);
        let places = places(&level);
        for (&a, &b) in
            places.iter().flat_map(|a| places.iter().map(move |b| (a, b))).filter(|(a, b)| a < b)
        {
            let (first, second) = (index_of(&level, a), index_of(&level, b));
            let (sees, sight) = (visibility.sees(first, second), solver.explain(first, second));
            let is_proven_hidden = !sees
                || !planned.sees(first, second)
                || matches!(sight, Sight::OutOfLine | Sight::Blocked(_));
            assert!(
                !(is_proven_hidden && found.contains(&(a, b))),
                "seed {seed}: {a:?} sees {b:?}"
            );
            let is_confirmed = found.contains(&(a, b))
                || matches!(sight, Sight::Line(line) if {
                    let (from, to) = (line.from.as_dvec3(), line.to.as_dvec3());
                    oracle.places_along(a, from, (to - from).normalize()).contains(&b)
                        || oracle.places_along(b, to, (from - to).normalize()).contains(&a)
                });
            visible += usize::from(sees);
            confirmed += usize::from(sees && is_confirmed);
            hidden += usize::from(!sees);
        }
    }
    println!("{visible} pairs visible, {confirmed} of them confirmed, {hidden} hidden");
    assert!(
        visible * 100 <= confirmed * percent,
        "{visible} pairs are visible, {confirmed} confirmed"
    );
    assert!(confirmed > 20 && hidden > 20, "the levels are too plain to show anything");
}

fn warrens_agree_with_the_oracle(recipe: Recipe) {
    // Bending a sliver twists it, and the oracle and the solver then disagree on where it is.
    let percent = if recipe.bent && recipe.slivers { 125 } else { 105 };
    agrees_with_the_oracle(|seed| warren(seed, recipe), 20_000, percent);
}

#[test]
fn hills_hide_hangars_from_each_other() {
    agrees_with_the_oracle(|seed| hangars::hangars(seed, 3), 5_000, 105);
}

#[test]
fn open_halls_are_hidden_by_their_pillars() {
    agrees_with_the_oracle(|seed| generate::halls(30, 0, seed).build().unwrap(), 5_000, 105);
}

#[test]
fn open_levels_are_decided_safely_also_when_turned_or_tilted() {
    for seed in seeds().take(seeds().count().div_ceil(6)) {
        let turns = [Quat::IDENTITY, Quat::from_rotation_y(0.5), Quat::from_rotation_x(0.1)];
        let builders = [open::arcades(7, 1, seed), open::pillars(5, 14.0, seed)];
        for (builder, turn) in builders.iter().flat_map(|it| turns.map(|turn| (it, turn))) {
            let mut level = builder.build().unwrap();
            let vertices = level.rooms.iter_mut().flat_map(|(_, room)| &mut room.vertices);
            vertices.for_each(|vertex| *vertex = turn * *vertex);
            let solver = Solver::new(&level, &Settings::default()).with_effort(2);
            let visibility = solver.table(&|_, _| {});
            let found = Oracle::new(&level).sample(seed, 20_000);
            for &(a, b) in &found {
                assert!(visibility.sees(index_of(&level, a), index_of(&level, b)), "{a:?} {b:?}");
            }
            let rooms = level.rooms.slots();
            assert!(visibility.indoor_pairs() < rooms * (rooms - 1) / 2, "nothing is hidden");
            assert!(visibility.undecided_pairs() <= 5, "{}", visibility.undecided_pairs());
            // The prover, which knows nothing of the plan, must find no line for a hidden pair.
            for other in (1..rooms).filter(|&other| !visibility.sees(0, other)).take(6) {
                assert!(!matches!(solver.explain(0, other), Sight::Line(_)), "0 sees {other}");
            }
        }
    }
}

#[test]
fn a_large_arcade_is_decided_alike_on_any_number_of_threads() {
    let level = open::arcades(12, 2, 1).build().unwrap();
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| table(&level, &Settings::default()))
    });
    assert!(all_answers(&level, &one) == all_answers(&level, &three));
    assert!(one.undecided_pairs() < 10 && one.indoor_pairs() < 144 * 143 / 2);
}

macro_rules! oracle_tests {
    ($($name:ident: $($trouble:ident)*;)*) => {$(
        #[test]
        fn $name() {
            let mut recipe = Recipe::default();
            for trouble in [$(&mut recipe.$trouble),*] {
                *trouble = true;
            }
            warrens_agree_with_the_oracle(recipe);
        }
    )*};
}

oracle_tests! {
    slivers_between_halls_are_seen_through: slivers;
    walls_of_an_overlapping_room_hide_nothing: overlapping;
    one_way_portals_count_for_both_rooms: one_way;
    lines_may_leave_an_open_shell_and_come_back: open_shells;
    the_notch_of_a_concave_face_is_open: concave;
    bent_faces_lose_no_line: bent;
    a_level_may_be_turned_off_its_axes: turned;
    buildings_see_each_other_over_and_under_the_ground: outdoors;
    all_troubles_may_come_at_once: slivers overlapping one_way open_shells concave bent turned;
    all_troubles_may_come_outdoors: slivers one_way open_shells concave bent turned outdoors;
}

#[test]
fn rooms_that_wrap_around_each_other_are_exact_on_the_axes() {
    warrens_agree_with_the_oracle(Recipe::default());
}

#[test]
fn some_sightline_leaves_a_room_and_comes_back() {
    let returns = |seed| {
        let level = warren(seed, Recipe::default());
        let (solver, rooms) = (Solver::new(&level, &Settings::default()), level.rooms.slots());
        (0..rooms * rooms).any(|pair| match solver.explain(pair / rooms, pair % rooms) {
            Sight::Line(line) => {
                (1..line.rooms.len()).any(|at| line.rooms[..at].contains(&line.rooms[at]))
            }
            _ => false,
        })
    };
    assert!((0..20).any(returns));
}

#[test]
fn the_table_is_the_same_at_any_thread_count() {
    let level = warren(5, Recipe { overlapping: true, turned: true, ..Recipe::default() });
    let with = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        all_answers(&level, &pool.install(|| table(&level, &Settings::default())))
    };
    assert_eq!(with(1), with(2));
    assert_eq!(with(1), with(7));
}

#[test]
fn faces_that_can_be_seen_through_hide_nothing() {
    let mut level = warren(2, Recipe { outdoors: true, ..Recipe::default() });
    level.terrain.heights.fill(0);
    let portals_only = table(&level, &Settings { portals_only: true, ..Settings::default() });
    assert!(table(&level, &Settings::default()).indoor_pairs() < portals_only.indoor_pairs());
    let glass = table(&level, &Settings { see_through: vec![true], ..Settings::default() });
    assert_eq!(all_answers(&level, &glass), all_answers(&level, &portals_only));
    for face in level.rooms.iter_mut().flat_map(|(_, room)| &mut room.faces) {
        face.flags |= FaceFlags::FLOATING_TRIGGER;
    }
    assert_eq!(table(&level, &Settings::default()).indoor_pairs(), portals_only.indoor_pairs());
}

#[test]
fn wild_coordinates_leave_neighbours_visible() {
    let mut random = fastrand::Rng::with_seed(3);
    for wild in [f32::NAN, f32::INFINITY, f32::MAX, -1e20, 1e9, 0.0] {
        let mut level = warren(1, Recipe { outdoors: true, ..Recipe::default() });
        for vertex in level.rooms.iter_mut().flat_map(|(_, room)| &mut room.vertices) {
            if random.u8(..30) == 0 {
                *vertex = Vec3::select(
                    glam::BVec3::new(random.bool(), random.bool(), true),
                    Vec3::splat(wild),
                    *vertex,
                );
            }
        }
        let visibility = table(&level, &Settings::default());
        for (number, room) in level.rooms.iter() {
            assert!(
                room.portals.iter().all(|portal| visibility.sees(number, portal.room.unwrap()))
            );
        }
    }
}
