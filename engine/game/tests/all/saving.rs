//! A game that is saved and loaded goes on exactly as one that is not.

use adit_game::{Game, SavedGame, Setup};
use adit_source::Mounts;
use adit_world::{Controls, FlightInput, ObjectType, Outcome, Pilot, Pose};
use glam::{Mat3, Vec3};

use crate::Folder;

fn file(game: &mut Game) -> Vec<u8> {
    game.save().unwrap().to_bytes()
}

fn load(file: &[u8], level: Option<&std::path::Path>) -> adit_game::Result<Game> {
    let (mounts, saved) = (Mounts::default(), SavedGame::parse(file)?);
    let loaded = saved.level_among(&mounts, mounts.open_all(level)?)?;
    Game::load(mounts, loaded, &saved, &Setup::default())
}

fn wild_controls(random: &mut fastrand::Rng) -> Controls {
    let mut axes = || Vec3::from_array([0; 3].map(|_| random.f32() * 2.0 - 1.0));
    let mut controls = Controls::flying(axes() + Vec3::Z * 0.5, axes());
    (controls.primary, controls.secondary) = (random.bool(), random.u8(..4) == 0);
    (controls.afterburner, controls.use_item) = (random.u8(..4) == 0, random.bool());
    controls
}

/// Plays two games alike, and replaces the second with its own save at random steps.
fn assert_saves_change_nothing(
    mut games: [Game; 2],
    random: &mut fastrand::Rng,
    mut controls: impl FnMut(&Game) -> Option<Controls>,
    steps_a_save: u32,
) {
    let mut saves = 0;
    for game in &mut games {
        game.world_mut().start();
        game.world_mut().take_happenings();
    }
    let [plain, interrupted] = &mut games;
    while let Some(controls) = controls(plain) {
        let step = plain.steps();
        if random.u32(..steps_a_save) == 0 {
            let saved = file(interrupted);
            assert!(saved == file(plain), "the saves differ at step {step}");
            match random.bool() {
                true => *interrupted = load(&saved, None).unwrap(),
                false => interrupted.restore(&SavedGame::parse(&saved).unwrap()).unwrap(),
            }
            // Loops are announced again.
            interrupted.world_mut().take_happenings();
            saves += 1;
        }
        assert_eq!(interrupted.step(&controls), plain.step(&controls), "step {step}");
        if step.is_multiple_of(20) {
            assert!(interrupted.world().scene(0.5) == plain.world().scene(0.5), "step {step}");
        }
    }
    assert!(saves > 1 && file(interrupted) == file(plain), "after {saves} saves");
}

#[test]
fn wild_flights_go_on_exactly_from_any_step() {
    for (seed, level) in [(1, "adit.d3l"), (2, "depot.d3l")] {
        let (mut random, mut setup) = (fastrand::Rng::with_seed(seed), Setup::default());
        let loaded = Mounts::default().load(None, Some(level)).unwrap();
        let starts: Vec<_> = loaded.level.player_starts().map(|start| start.kind.into()).collect();
        (setup.settings.seed, setup.settings.start) = (seed, random.choice(starts));
        let games = [0; 2].map(|_| Game::new(Mounts::default(), loaded.clone(), &setup).unwrap());
        let (mut pilot, mut steps, mut held) = (random.fork(), 0..900u32, Controls::default());
        let controls = |_: &Game| {
            if steps.next()?.is_multiple_of(20) {
                held = wild_controls(&mut pilot);
            }
            Some(held)
        };
        assert_saves_change_nothing(games, &mut random, controls, 150);
    }
}

#[test]
fn the_flight_through_the_scripted_level_goes_on_exactly_from_any_step() {
    let games = [0; 2].map(|_| Game::open("adit.mn3").unwrap());
    let mut pilot = Pilot::new(&FlightInput::parse(adit_data::FLIGHT.as_bytes()).unwrap().value);
    // Whether the flight meets its expectations is for other tests.
    let controls = |game: &Game| pilot.controls(game.world()).ok().flatten();
    assert_saves_change_nothing(games, &mut fastrand::Rng::with_seed(5), controls, 700);
}

#[test]
fn a_save_keeps_the_level_and_what_the_pilot_came_with() {
    let mut game = Game::open("adit.mn3").unwrap();
    game.world_mut().player_mut().energy = 150.0;
    game.world_mut().end_level(Outcome::Won);
    assert!(game.go_on().unwrap());
    game.world_mut().player_mut().energy = 20.0;
    let mut loaded = load(&file(&mut game), None).unwrap();
    assert_eq!((loaded.level().number, loaded.world().player().energy), (2, 20.0));
    loaded.restart().unwrap();
    assert_eq!(loaded.world().player().energy, 150.0);
}

#[test]
fn a_save_that_does_not_fit_says_why_and_the_game_goes_on() {
    let folder = Folder::with_levels(&["one", "two"], "");
    let unscripted = file(&mut Game::open(folder.path("one.d3l")).unwrap());
    folder.script("one", "aUserVarSet(0, 1.0)");
    let mut game = Game::open(folder.path("one.d3l")).unwrap();
    let saved = file(&mut game);

    let error = |file: &[u8], level| load(file, level).unwrap_err().to_string();
    let other = folder.path("two.d3l");
    assert_eq!(
        error(&saved, Some(&other)),
        r#"the game was saved in the level "one", not in "two""#
    );
    assert!(error(&saved, None).contains(r#"level "one.d3l""#));
    assert!(error(&saved[..saved.len() - 1], None).contains("cut short"));
    assert!(error(adit_data::DEMO, None).contains("not a game saved by Adit"));
    assert!(error(b"ADITSAVE\x02\0\0\0\0\0\0\0", None).ends_with("of version 1, not 2"));

    let refused = game.restore(&SavedGame::parse(&unscripted).unwrap()).unwrap_err();
    assert!(refused.to_string().ends_with("one.d3l ran without a script, and it has one now"));
    assert!(file(&mut game) == saved);
}

#[test]
fn damage_is_found_by_the_checksum_and_is_harmless_behind_it() {
    const HEADER: usize = 16;
    let folder = Folder::with_levels(&["one"], "");
    folder.script("one", "aSetLevelTimer(0.05, 1)");
    let mut game = Game::open(folder.path("one.d3l")).unwrap();
    let (saved, mut loaded) = (file(&mut game), 0);
    for mut damaged in adit_testkit::damaged(&saved, 1, 200).filter(|damaged| *damaged != saved) {
        assert!(SavedGame::parse(&damaged).is_err());
        let Some(contents) = damaged.get(HEADER..) else { continue };
        let checksum = crc32fast::hash(contents).to_le_bytes();
        damaged[HEADER - 4..HEADER].copy_from_slice(&checksum);
        if SavedGame::parse(&damaged).is_ok_and(|damaged| game.restore(&damaged).is_ok()) {
            (0..5).for_each(|_| drop(game.step(&Controls::default())));
            loaded += 1;
        }
    }
    assert!((1..150).contains(&loaded), "{loaded}");
}

/// What `version-1.save` holds: a robot, a powerup, shots in flight, and a timer that wins the level.
fn kept_game(folder: &Folder) -> Game {
    let mut game = Game::open(folder.path("one.d3l")).unwrap();
    let (world, ahead) =
        (game.world_mut(), |x| Pose::new(Vec3::new(x, 20.0, 30.0), Mat3::IDENTITY));
    for (object_type, page, x) in
        [(ObjectType::ROBOT, "Digger", 20.0), (ObjectType::POWERUP, "Shield", -20.0)]
    {
        world.create(object_type, page, ahead(x), world.ship().location(), None).unwrap();
    }
    world.add_score(700);
    let mut controls = Controls::default();
    for step in 0..30 {
        controls.secondary = step == 25;
        game.step(&controls);
    }
    game
}

#[test]
fn a_save_of_version_1_loads_whole_and_goes_on() {
    let folder = Folder::with_levels(&["one"], "");
    folder.script(
        "one",
        r#"aSetLevelTimer(1.0, 1) end script 1 "Win" when level timer do aEndLevel()"#,
    );
    let kept = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/all/version-1.save");
    let Ok(kept) = std::fs::read(&kept) else {
        std::fs::write(kept, file(&mut kept_game(&folder))).unwrap();
        panic!(
            "the kept file was missing, and has been written; once released it must never change"
        );
    };
    let mut game = load(&kept, Some(&folder.path("one.d3l"))).unwrap();
    let world = game.world();
    let pages: Vec<_> = world.objects().map(|object| object.kind_name()).collect();
    assert_eq!(pages, ["Pyro-GL", "Digger", "Shield", "Concussion"]);
    assert_eq!((game.steps(), world.score(), world.player().missiles()), (30, 700, 4));
    (0..40).for_each(|_| drop(game.step(&Controls::default())));
    assert_eq!(game.world().outcome(), Some(Outcome::Won));
}
