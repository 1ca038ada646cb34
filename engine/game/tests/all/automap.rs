//! The rooms that the pilot has seen, and the view of them.

use adit_game::{Game, MapView, SavedGame};
use adit_world::Controls;
use glam::Vec3;

fn seen(game: &Game) -> Vec<usize> {
    (0..game.world().level().rooms.slots()).filter(|&room| game.automap().has_seen(room)).collect()
}

fn fly(game: &mut Game, turn: Vec3, steps: usize) {
    for _ in 0..steps {
        game.world_mut().skip_cut_scene();
        game.step(&Controls::flying(Vec3::ZERO, turn));
    }
}

#[test]
fn the_map_grows_by_looking_around_is_saved_and_starts_afresh_with_the_level() {
    let mut game = Game::open("adit.mn3").unwrap();
    fly(&mut game, Vec3::ZERO, 1);
    let (first, saved) = (seen(&game), game.save().unwrap().to_bytes());
    assert!(first.contains(&game.world().ship().location().room().unwrap()));

    fly(&mut game, Vec3::Y, 400);
    let later = seen(&game);
    assert!(later.len() > first.len() && later.len() < game.world().level().rooms.slots() / 2);
    let scene =
        MapView::new(game.world(), None).scene(game.world(), game.automap(), [640, 480], "");
    assert!(scene.chart.unwrap().rooms.keys().eq(&later));
    assert!(!scene.lines.is_empty(), "the ways on are outlined");

    game.restore(&SavedGame::parse(&saved).unwrap()).unwrap();
    assert_eq!(seen(&game), first);
    game.restart().unwrap();
    assert_eq!(seen(&game), [0; 0]);
}

#[test]
fn the_view_circles_the_ship_and_zooms_within_bounds() {
    let game = Game::open("depot.d3l").unwrap();
    let (world, ship) = (game.world(), game.world().ship().position());
    let mut view = MapView::new(world, None);
    let mut eye = |thrust, turn, times| {
        (0..times).for_each(|_| view.steer(world, &Controls::flying(thrust, turn), 0.5));
        view.scene(world, game.automap(), [640, 480], "").camera.position - ship
    };
    let (start, turned) = (eye(Vec3::ZERO, Vec3::ZERO, 0), eye(Vec3::ZERO, Vec3::Y, 3));
    assert!(turned.abs_diff_eq(start * Vec3::new(-1.0, 1.0, -1.0), 0.1));
    assert!((eye(Vec3::Z, Vec3::ZERO, 99).length() - 30.0).abs() < 0.1);
    assert!(eye(Vec3::NAN, Vec3::INFINITY, 1).is_finite());
}
