use adit_scene::CaptionPlace;

use crate::support::*;

const INTRO: StockScene = StockScene::Intro { camera: 0, flight: 1 };

fn studio() -> (World, Handle) {
    let mut builder = hall();
    builder
        .path("Camera", &[vec3(50.0, 20.0, 0.0), vec3(50.0, 20.0, 60.0), vec3(0.0, 20.0, 120.0)]);
    builder.path("Ship", &[vec3(-50.0, 0.0, 0.0), vec3(-50.0, 0.0, 50.0), vec3(-50.0, 0.0, 100.0)]);
    let robot = place(&mut builder, ObjectType::ROBOT, "Drone", Vec3::Z * 300.0);
    (run(&builder), robot)
}

fn watching(target: Handle, seconds: f32) -> CutScene {
    CutScene::new(Viewpoint::Path(0), Some(target), seconds, "One|Two")
}

#[test]
fn the_camera_watches_its_target_while_the_ship_is_safe_and_still() {
    let (mut world, robot) = studio();
    let listener = listen(&mut world);
    world.player_mut().allowed = ControlMask::FORWARD;
    assert!(world.play_cut_scene(watching(robot, 4.0)));
    hold(&mut world, 2.0, forward());
    world.damage(world.player().ship(), Damage::new(50.0, DamageKind::Blast));
    let scene = world.scene(1.0);
    let to_robot = world.object(robot).unwrap().position() - scene.camera.position;
    assert!(
        scene.camera.position.z > 40.0
            && scene.camera.forward().abs_diff_eq(to_robot.normalize(), 1e-4)
    );
    assert!(scene.film.letterbox && scene.objects.iter().all(|object| !object.is_viewer));
    assert_eq!((world.ship().position().z, world.ship().shields), (0.0, 100.0));
    wait(&mut world, 2.1);
    let told = listener.take().into_iter().filter(|(to, _)| *to == Receiver::Object(robot));
    let expected = [Event::CutSceneStarted(robot), Event::CutSceneEnded(robot)];
    assert_eq!(told.map(|(_, event)| event).collect::<Vec<_>>(), expected);
    assert_eq!((world.player().allowed, world.objects().count()), (ControlMask::all(), 2));
    assert_eq!(world.camera(1.0).position, world.ship().position());
}

#[test]
fn a_request_during_another_is_only_told_and_one_without_a_path_is_nothing() {
    let (mut world, robot) = studio();
    let (listener, ship) = (listen(&mut world), world.player().ship());
    let lost = CutScene::new(Viewpoint::Path(usize::MAX), Some(ship), 1.0, "");
    assert!(!world.play_cut_scene(lost) && world.play_cut_scene(watching(robot, 4.0)));
    assert!(!world.play_cut_scene(watching(ship, 4.0)));
    wait(&mut world, STEP_SECONDS);
    let told = listener.take().into_iter().filter(|(to, _)| *to == Receiver::Level);
    let expected = [Event::CutSceneStarted(ship), Event::CutSceneEnded(ship)];
    assert_eq!(told.map(|(_, event)| event).collect::<Vec<_>>(), expected);
    world.play_stock_scene(StockScene::WhiteOut, 5.0, "");
    assert_eq!(world.outcome(), Some(Outcome::Won));
}

#[test]
fn it_ends_early_with_its_target_if_it_says_so() {
    for (flags, goes_on) in [(CutSceneFlags::empty(), true), (CutSceneFlags::NEEDS_TARGET, false)] {
        let (mut world, robot) = studio();
        let mut scene = watching(robot, 4.0);
        scene.flags = flags;
        world.play_cut_scene(scene);
        world.delete(robot);
        wait(&mut world, 0.1);
        assert_eq!(world.is_in_cut_scene(), goes_on);
    }
}

#[test]
fn the_intro_can_be_skipped_after_a_quarter_to_the_end_of_the_ships_path() {
    let (mut world, _) = studio();
    world.play_stock_scene(INTRO, 4.0, "");
    hold(&mut world, 0.95, forward());
    assert!(world.is_in_cut_scene() && world.ship().position().z > 10.0);
    hold(&mut world, 0.07, forward());
    assert!(!world.is_in_cut_scene());
    assert_near(world.ship().position().distance(vec3(-50.0, 0.0, 100.0)), 0.0, 0.2);
}

#[test]
fn the_afterburner_goes_out_and_a_camera_that_tracks_nothing_looks_along_its_path() {
    let (mut world, robot) = studio();
    let mut burning = forward();
    burning.afterburner = true;
    hold(&mut world, 0.2, burning);
    let mut scene = watching(robot, 4.0);
    scene.tracking = CutScene::NEVER;
    world.play_cut_scene(scene);
    assert!(!world.player().is_afterburning());
    wait(&mut world, 3.0);
    assert!(world.camera(1.0).forward().abs_diff_eq(vec3(-50.0, 0.0, 60.0).normalize(), 1e-4));
}

#[test]
fn a_world_saved_in_a_cut_scene_goes_on_alike() {
    let (mut world, _) = studio();
    world.play_stock_scene(INTRO, 2.0, "Hello");
    wait(&mut world, 1.0);
    let bytes = world.save().unwrap();
    let mut loaded = World::load(world.level().clone(), world.data().clone(), &bytes).unwrap();
    for _ in 0..4 {
        [&mut world, &mut loaded].into_iter().for_each(|world| wait(world, 0.4));
        assert_eq!(world.scene(0.5), loaded.scene(0.5));
    }
}

#[test]
fn an_ending_revives_the_pilot_and_a_white_out_outlasts_one() {
    for (ending, is_alive) in
        [(StockScene::Ending { camera: 0, flight: 1 }, true), (StockScene::WhiteOut, false)]
    {
        let (mut world, _) = studio();
        world.kill(world.player().ship(), None, None);
        world.play_stock_scene(ending, 2.0, "");
        wait(&mut world, 1.9);
        assert_eq!((world.outcome(), world.player().is_alive()), (None, is_alive));
        wait(&mut world, 0.2);
        assert_eq!(world.outcome(), Some(Outcome::Won));
    }
}

#[test]
fn an_ending_wins_even_if_the_world_is_too_full_for_its_camera() {
    let (mut world, _) = studio();
    let (pose, location) = (Pose::new(Vec3::ZERO, Mat3::IDENTITY), world.ship().location());
    while world.create(ObjectType::CAMERA, "", pose, location, None).is_some() {}
    world.play_stock_scene(StockScene::Ending { camera: 0, flight: 1 }, 2.0, "");
    wait(&mut world, 0.1);
    assert_eq!(world.outcome(), Some(Outcome::Won));
}

#[test]
fn captions_wipe_in_a_bar_and_fade_elsewhere() {
    let mut scene = watching(Handle::default(), 10.0);
    scene.captioned = [7.0, 0.0];
    let caption = scene.film(0.9).caption.unwrap();
    assert_eq!((&*caption.text, caption.place), ("One\nTwo", CaptionPlace::Bottom));
    assert_near(caption.uncovered, 0.5, 1e-4);
    assert_eq!(scene.film(9.0).caption.unwrap().opacity, 1.0);
    scene.flags |= CutSceneFlags::CAPTION_IN_MIDDLE;
    assert_eq!(scene.film(0.9).caption.unwrap().uncovered, 1.0);
    assert_near(scene.film(8.3).caption.unwrap().opacity, 0.5, 1e-3);
}

#[test]
fn each_transition_covers_the_picture_at_its_times() {
    use Transition::*;
    let mut scene = watching(Handle::default(), 10.0);
    for (transition, expected) in [
        (None, [0.0; 5]),
        (Shield, [0.5, 0.0, 0.5, 0.5, 0.0]),
        (FadeIn, [0.5, 0.0, 0.0, 0.75, 0.0]),
        (FadeOutAndIn, [0.5, 0.0, 0.5, 0.5, 0.0]),
        (White, [0.5, 0.5, 1.0, 0.0, 0.0]),
    ] {
        (scene.opening, scene.closing) = (transition, transition);
        let films = [1.0, 4.0, 9.75, 10.25, 11.0].map(|age| scene.film(age));
        assert_eq!(films.map(|film| film.fade.w + film.shield), expected, "{transition:?}");
    }
    assert_near(scene.film(9.0).fade.x, 0.5, 1e-4);
}
