//! From level to level.

use adit_demo::{Demo, WordSize};
use adit_game::Game;
use adit_world::Outcome;

use crate::Folder;

fn end(game: &mut Game, outcome: Outcome) -> Option<usize> {
    game.step(&Default::default());
    game.world_mut().end_level(outcome);
    game.go_on().unwrap().then(|| game.level().number)
}

#[test]
fn gear_is_kept_after_a_win_or_a_loss_and_keys_are_not() {
    let folder = Folder::with_levels(&["one", "two"], "");
    let mut game = Game::open(folder.path("test.msn")).unwrap();
    for (outcome, level, energy, kept) in
        [(Outcome::Lost, 1, 170.0, 170.0), (Outcome::Won, 2, 30.0, 100.0)]
    {
        let player = game.world_mut().player_mut();
        (player.energy, player.keys, player.ammo[10]) = (energy, 1, level as f32);
        assert_eq!(end(&mut game, outcome), Some(level));
        let player = game.world().player();
        assert_eq!((player.energy, player.keys, player.missiles()), (kept, 0, level as u32));
    }
    assert_eq!((end(&mut game, Outcome::Won), game.steps()), (None, 3));
    let results = game.results();
    assert_eq!((results.outcome, &*results.level, results.deaths), (Some(Outcome::Won), "two", 0));
}

#[test]
fn a_request_for_the_secret_level_is_used_up_only_by_going_there() {
    let folder = Folder::with_levels(&["one", "two", "secret", "four"], "SECRET 3\n");
    let open = |level| {
        let mounts = adit_source::Mounts::default();
        let loaded = mounts.load(Some(&folder.path("test.msn")), Some(level)).unwrap();
        Game::new(mounts, loaded, &Default::default()).unwrap()
    };
    assert_eq!(end(&mut open("1"), Outcome::Won), Some(2));

    let description = std::fs::read_to_string(folder.path("test.msn")).unwrap();
    let looped = description.replace("two.d3l\n", "two.d3l\nBRANCH 1\n");
    std::fs::write(folder.path("test.msn"), looped.replace("four.d3l\n", "four.d3l\nBRANCH 1\n"))
        .unwrap();
    folder.script("two", "aMissionSetSecretFlag(true)");
    let mut game = open("2");
    assert_eq!([0; 5].map(|_| end(&mut game, Outcome::Won).unwrap()), [1, 3, 4, 1, 2]);
}

#[test]
fn a_demo_of_the_campaigns_second_half_names_its_first() {
    let folder = Folder::with_levels(&["five"], "");
    let level = std::fs::read(folder.path("five.d3l")).unwrap();
    let archive = adit_formats::hog::pack([("five.d3l", level)]).unwrap();
    std::fs::write(folder.path("D3_2.MN3"), archive).unwrap();
    let mut game = Game::open(folder.path("D3_2.MN3")).unwrap();
    game.start_recording(WordSize::Bits32).unwrap();
    assert_eq!(end(&mut game, Outcome::Lost), Some(1));
    assert!(game.recorder().is_none(), "a demo holds one level");
    let demo = Demo::parse(&game.finish_recording().unwrap().unwrap().bytes).unwrap().value;
    assert_eq!((&*demo.header().mission, demo.frame_count()), ("d3.mn3", 3));
}

#[test]
fn the_score_and_the_ships_allowed_carry_over_and_decide_the_next_ship() {
    let mut game = Game::open("adit.mn3").unwrap();
    let other = game.world().data().pages().ships[0].name.clone();
    let world = game.world_mut();
    world.add_score(1500);
    world.allowed_ships().iter().for_each(|ship| world.allow_ship(ship, false));
    for ship in ["Not In Any Table", &other] {
        world.allow_ship(ship, true);
    }
    game.choose_ship("Not In Any Table");
    assert_eq!((game.ships_on_offer(), game.next_ship()), (vec![other.clone()], other.clone()));
    assert_eq!(end(&mut game, Outcome::Won), Some(2));
    let world = game.world();
    assert_eq!((world.score(), &world.ship_page().name), (1500, &other));
    assert_eq!(world.allowed_ships(), ["Not In Any Table", &other]);
}

#[test]
fn goals_get_the_texts_of_the_level_s_string_file() {
    let folder = Folder::with_levels(&[], "");
    std::fs::write(folder.path("adit.mn3"), adit_data::MISSION).unwrap();
    std::fs::write(folder.path("adit.str"), "!=!Fetch it\n!=!Key\n!=!Go west.\n").unwrap();
    let game = Game::open(folder.path("adit.mn3")).unwrap();
    assert_eq!(game.world().goals()[0].description.text(), "Go west.");
}
