use crate::objects::with_one;
use crate::support::*;

fn spew(origin: SpewOrigin) -> Spew {
    let mut spew = Spew::default();
    (spew.origin, spew.interval, spew.particle_seconds) = (origin, 0.1, 1.0);
    spew
}

#[test]
fn spew_streams_from_its_gun_until_stopped() {
    let (mut world, handle) = with_one(ObjectType::CLUTTER, "Box");
    assert_eq!(world.start_spew(handle, spew(SpewOrigin::Gun(1))), None);
    let id = world.start_spew(handle, spew(SpewOrigin::Gun(0))).unwrap();
    wait(&mut world, 3.05);
    let sprites = world.scene(1.0).sprites;
    assert_eq!(sprites.len(), 10);
    assert!(
        sprites
            .iter()
            .all(|s| s.position.with_y(0.0) == Vec3::Z * 50.0
                && (4.0..=24.0).contains(&s.position.y))
    );
    assert!(
        sprites[0].half_width > sprites[9].half_width && sprites[0].color.w < sprites[9].color.w
    );
    world.stop_spew(id);
    wait(&mut world, 1.1);
    assert!(world.scene(1.0).sprites.is_empty());
}

#[test]
fn real_spew_burns_the_ship() {
    let mut builder = hall();
    let torch = builder.object(ObjectType::CLUTTER, "Torch", Vec3::Z * -20.0).handle;
    let (mut world, mut flame) = (run(&builder), spew(SpewOrigin::Gun(0)));
    flame.real = true;
    world.start_spew(torch, flame).unwrap();
    wait(&mut world, 2.0);
    assert!(world.ship().shields < 90.0 && world.ship().burning.current() > 0.0);
}

#[test]
fn a_bolt_follows_its_objects_and_goes_out_with_them() {
    let (mut world, robot) = with_one(ObjectType::ROBOT, "Drone");
    world.add_bolt(Bolt::new([world.player().ship(), robot].map(BoltEnd::Object), 10.0));
    fly(&mut world, "hold 1 slide-left");
    assert_eq!(world.scene(1.0).beams[0].ends, [world.ship().position(), Vec3::Z * 50.0]);
    world.delete(robot);
    wait(&mut world, 0.1);
    assert!(world.scene(1.0).beams.is_empty());
}

#[test]
fn arcs_and_sparks_show_and_die_away() {
    let (mut world, robot) = with_one(ObjectType::ROBOT, "Drone");
    world.object_mut(robot).unwrap().arcs = Timed { amount: 50.0, seconds: 1.0 };
    world.emit_sparks(Vec3::X, 7);
    wait(&mut world, 0.5);
    let scene = world.scene(1.0);
    assert_eq!(scene.sprites.len(), 14);
    assert!(
        scene.lines.len() > 100
            && scene.lines.iter().all(|line| line.ends[0].distance(Vec3::Z * 50.0) < 6.0)
    );
    wait(&mut world, 2.0);
    assert!(world.scene(1.0).lines.is_empty() && world.scene(1.0).sprites.is_empty());
}

#[test]
fn shake_turns_the_view_for_a_while_but_not_the_ship() {
    let (mut world, robot) = with_one(ObjectType::ROBOT, "Drone");
    let mut is_shaken = |reach| {
        world.shake_near(robot, 80.0, reach);
        let shaken = (0..70).filter(|_| {
            world.step(&Controls::default());
            assert_eq!(world.ship().orientation(), Mat3::IDENTITY);
            world.camera(1.0).orientation != Mat3::IDENTITY
        });
        shaken.count()
    };
    assert_eq!(is_shaken(40.0), 0);
    assert!((55..=61).contains(&is_shaken(100.0)));
}

#[test]
fn an_objects_light_can_be_resized_coloured_and_made_negative() {
    let (mut world, robot) = with_one(ObjectType::ROBOT, "Drone");
    let light = &mut world.object_mut(robot).unwrap().light;
    (light.radius, light.color, light.negative) = (Some(30.0), Some(Vec3::X), true);
    let scene = world.scene(1.0);
    let reach = 30.0 * adit_scene::Light::OBJECT_REACH;
    assert_eq!(scene.lights, [adit_scene::Light::new(Vec3::Z * 50.0, reach, Vec3::NEG_X)]);
    assert!(!scene.objects[1].page_light);
}

#[test]
fn a_countdown_shows_until_it_runs_out() {
    let mut world = run(&hall());
    world.set_countdown(Some(70.0));
    wait(&mut world, 4.5);
    assert_eq!(world.countdown().map(f32::ceil), Some(66.0));
    wait(&mut world, 66.0);
    assert_eq!(world.countdown(), None);
}

#[test]
fn the_headlight_switches_on_each_press() {
    let mut world = run(&hall());
    for lit in [1, 0] {
        fly(&mut world, "hold 1 headlight\nwait 0.1");
        assert_eq!(world.scene(1.0).lights.len(), lit);
    }
}

#[test]
fn rain_and_snow_fall_only_outdoors_and_lightning_flashes() {
    let mut world = run(&hall());
    let weather = world.weather_mut();
    (weather.rain, weather.snow) = (0.5, 0.25);
    weather.lightning = Some(SkyLightning { interval: 1.0, chance: 1.0 });
    wait(&mut world, 1.05);
    let indoors = world.scene(1.0);
    assert!(indoors.lines.is_empty() && indoors.sky_flash > 0.0);
    let outdoors = world.scene_from(Default::default(), 1.0);
    assert_eq!((outdoors.lines.len(), outdoors.sprites.len()), (300, 150));
}

#[test]
fn effects_never_change_the_course_of_play() {
    let (mut plain, robot) = with_one(ObjectType::ROBOT, "Drone");
    let mut showy = plain.clone();
    showy.emit_sparks(Vec3::ZERO, 100);
    showy.object_mut(robot).unwrap().arcs = Timed { amount: 50.0, seconds: 9.0 };
    [&mut plain, &mut showy].into_iter().for_each(|world| wait(world, 1.0));
    assert_eq!(plain.random(), showy.random());
}
