use adit_scene::angles;
use glam::vec2;

use crate::support::*;

fn speed(world: &World) -> f32 {
    world.ship().velocity.length()
}

#[test]
fn the_ship_reaches_60_on_one_axis_and_104_on_three_with_a_third_of_a_second_of_lag() {
    let mut world = run(&hall());
    hold(&mut world, 1.0 / 3.0, forward());
    assert_near(speed(&world), 60.0 * (1.0 - (-1.0_f32).exp()), 0.01);
    hold(&mut world, 4.0, forward());
    assert_near(speed(&world), 60.0, 0.01);
    hold(&mut world, 4.0, Controls::flying(Vec3::splat(9.0), Vec3::ZERO));
    assert_near(speed(&world), 103.92, 0.01);
}

#[test]
fn the_afterburner_kicks_holds_96_runs_dry_and_refills_from_energy() {
    let mut world = run(&hall());
    fly(&mut world, "hold 0.75 afterburner");
    assert!(speed(&world) > 135.0);
    fly(&mut world, "hold 4 afterburner");
    assert_near(speed(&world), 96.0, 0.1);
    fly(&mut world, "hold 4 afterburner");
    assert!(speed(&world) < 0.1 && world.player().fuel == 0.0);
    wait(&mut world, 6.0);
    assert_eq!(world.player().fuel, FULL_TANK);
    assert_near(world.player().energy, 95.0, 0.05);
}

#[test]
fn a_full_turn_is_167_degrees_a_second_and_rolls_the_ship_22_degrees_into_it() {
    let mut world = run(&hall());
    fly(&mut world, "hold 2 turn-right");
    let [before, _, bank] = angles(world.ship().orientation());
    fly(&mut world, "hold 1 turn-right");
    assert_near((angles(world.ship().orientation())[0] - before).rem_euclid(360.0), 167.5, 0.1);
    assert_near(bank, -21.8, 0.1);
    fly(&mut world, "wait 3\nhold 2 nose-down");
    assert_near(world.ship().spin.x * 360.0 / 65536.0, 125.6, 0.1);
}

#[test]
fn a_ship_left_alone_rights_itself_unless_levelling_is_off() {
    for (levelling, level_axes) in [
        (Levelling::BankAndPitch, [true, true]),
        (Levelling::Bank, [false, true]),
        (Levelling::Off, [false, false]),
    ] {
        let mut world = run(&hall());
        world.player_mut().levelling_indoors = levelling;
        fly(&mut world, "hold 0.15 nose-up\nwait 0.5\nhold 0.4 roll-left\nwait 40");
        let [_, pitch, bank] = angles(world.ship().orientation());
        assert_eq!(
            [pitch, bank].map(|angle| angle.abs() < 5.0),
            level_axes,
            "{levelling:?} {pitch} {bank}"
        );
    }
}

#[test]
fn an_idle_ship_bobs_without_gaining_speed() {
    let mut world = run(&hall());
    wait(&mut world, 0.28);
    assert_near(world.ship().position().y, 0.186, 0.005);
    assert_eq!(speed(&world), 0.0);
}

#[test]
fn wind_carries_the_ship_at_sixteen_times_its_strength() {
    let mut builder = hall();
    builder.wind(0, vec3(2.0, 0.0, 0.0));
    let mut world = run(&builder);
    wait(&mut world, 4.0);
    assert_near(world.ship().velocity.x, 32.0, 0.01);
    world.room_mut(0).unwrap().change_wind(Vec3::NEG_X, 2.0);
    wait(&mut world, 1.0);
    assert_near(world.room(0).unwrap().wind.x, 0.5, 0.01);
    wait(&mut world, 5.0);
    assert_near(world.ship().velocity.x, -16.0, 0.01);
}

#[test]
fn the_ship_slides_along_a_wall_and_along_a_corner() {
    let mut world = run(&corridor(&[-20.0, 2000.0]));
    hold(&mut world, 5.0, Controls::flying(vec3(1.0, 0.0, 1.0), Vec3::ZERO));
    assert_near(world.ship().position().x, 20.0 - HULL, 0.1);
    assert_near(world.ship().velocity.z, 60.0, 3.0);
    hold(&mut world, 5.0, Controls::flying(Vec3::ONE, Vec3::ZERO));
    assert_near(world.ship().position().y, 20.0 - HULL, 0.1);
    assert_near(world.ship().velocity.z, 60.0, 5.0);
}

#[test]
fn the_ship_slides_along_a_sharp_groove() {
    let mut builder = Builder::new("Groove");
    let wedge = [vec2(-20.0, -20.0), vec2(0.0, 80.0), vec2(20.0, -20.0)];
    builder.room(Shape::extruded(&wedge, -50.0, 900.0, "Rock"));
    builder.start(Vec3::ZERO);
    let mut world = run(&builder);
    hold(&mut world, 3.0, forward());
    hold(&mut world, 3.0, Controls::flying(vec3(0.0, 1.0, 1.0), Vec3::ZERO));
    assert!(world.ship().position().y > 130.0, "{}", world.ship().position());
}

#[test]
fn a_ship_squeezed_between_floor_and_ceiling_can_fly_out() {
    for tilt in [0.0, 0.2] {
        let mut builder = Builder::new("Slot");
        builder.room(Shape::cuboid(vec3(-99.0, -5.0, -99.0), vec3(99.0, 5.0, 99.0), "Rock"));
        builder.start(Vec3::ZERO);
        let mut level = builder.build().unwrap();
        level.rooms[0].vertices.iter_mut().for_each(|v| v.y += v.y.signum() * v.z * tilt / 5.0);
        let mut world = World::new(level.into(), Default::default(), &Settings::default()).unwrap();
        fly(&mut world, "hold 1 forward slide-up=0.3");
        assert!(world.ship().position().z > 20.0, "{tilt}: {}", world.ship().position());
    }
}

#[test]
fn ramming_a_wall_thuds_and_dents_but_never_kills() {
    let mut world = run(&corridor(&[-20.0, 100.0]));
    fly(&mut world, "hold 1.2 afterburner");
    assert_eq!(world.ship().shields, 99.5);
    assert!(sounds(&mut world).iter().any(|sound| &*sound.name == "HitWall" && sound.volume > 0.5));
    world.ship_mut().shields = 1.0;
    fly(&mut world, "hold 2 reverse\nhold 2 afterburner");
    assert_eq!(world.ship().shields, 1.0);
}

#[test]
fn disabled_controls_do_nothing_and_wild_ones_no_harm() {
    let mut world = run(&hall());
    world.player_mut().allowed.remove(ControlMask::FORWARD);
    hold(&mut world, 1.0, forward());
    assert_eq!(speed(&world), 0.0);
    hold(&mut world, 4.0, Controls::flying(vec3(f32::NAN, 0.0, f32::NEG_INFINITY), Vec3::NAN));
    assert_near(world.ship().velocity.z, -60.0, 0.01);
}

fn outpost() -> Builder {
    let (low, high) = (vec3(1000.0, 0.0, 1000.0), vec3(1060.0, 60.0, 1060.0));
    let mut builder = Builder::new("Outpost");
    let inside = builder.room(Shape::cuboid(low + 10.0, high - vec3(10.0, 10.0, 0.0), "Rock"));
    let outside = builder.room(Shape::open_air().fill(Brush::cuboid(low, high), "Rock"));
    builder.join(inside, outside);
    builder.start(adit_builder::Pose::at(vec3(1030.0, 30.0, 1200.0)).turned(180.0, 0.0, 0.0));
    builder
}

#[test]
fn from_an_outdoor_start_the_ship_flies_faster_enters_a_building_and_leaves_it() {
    let mut world = run(&outpost());
    hold(&mut world, 1.8, forward());
    assert_eq!(room_of(&world), None);
    assert_near(speed(&world), 78.0, 0.5);
    hold(&mut world, 2.0, forward());
    assert_eq!(room_of(&world), Some(0));
    fly(&mut world, "hold 2 reverse\nexpect outdoors\nfly to point 1030 30 900\nfly to room 0");
}

#[test]
fn outdoors_the_ground_the_sky_and_the_edge_of_the_map_hold_the_ship() {
    let mut world = run(&outpost());
    fly(&mut world, "hold 8 slide-down slide-left");
    assert_near(world.ship().position().y, HULL, 0.2);
    fly(&mut world, "hold 50 slide-up reverse");
    let position = world.ship().position();
    assert_near(position.y, 350.0 - world.ship().radius, 0.2);
    assert_near(position.z, 4080.0 - HULL, 0.2);
}

#[test]
fn rooms_that_overlap_in_space_are_told_apart_by_the_way_in() {
    let mut builder = corridor(&[-20.0, 100.0, 200.0]);
    builder.room(stretch(50.0, 150.0));
    let mut world = run(&builder);
    fly(&mut world, "hold 4 forward");
    let entered = |happening: &Happening| matches!(happening, Happening::RoomEntered(_));
    let rooms: Vec<_> = world.take_happenings().into_iter().filter(entered).collect();
    assert_eq!(rooms, [Happening::RoomEntered(Location::Room(1))]);
}

#[test]
fn frames_between_steps_are_blended_and_know_their_room() {
    let mut world = run(&corridor(&[-20.0, 50.0, 200.0]));
    while room_of(&world) == Some(0) {
        world.step(&forward());
    }
    let [before, between, after] = [0.0, 0.5, 1.0].map(|blend| world.scene(blend));
    assert_eq!((before.camera.room, after.camera.room), (Some(0), Some(1)));
    assert_near(
        between.camera.position.z,
        before.camera.position.z.midpoint(after.camera.position.z),
        1e-4,
    );
    assert_near(after.time - before.time, STEP_SECONDS, 1e-5);
    assert!(
        after.objects[0].is_viewer && !world.scene_from(after.camera, 1.0).objects[0].is_viewer
    );
}

#[test]
fn a_free_camera_passes_through_rock_and_finds_the_room_beyond() {
    let mut builder = row(&[-20.0, 50.0]);
    builder.room(stretch(100.0, 200.0));
    let world = run(&builder);
    let mut camera = FreeCamera::new(world.camera(1.0));
    camera.fly(&world, &forward(), 1.0);
    assert!(!camera.is_inside());
    camera.fly(&world, &forward(), 1.0);
    assert!(camera.is_inside() && camera.camera().room == Some(1));
}

#[test]
fn the_same_controls_give_the_same_run_and_so_does_a_copy_taken_midway() {
    const LEG: &str = "hold 3 forward turn-left=0.3 laser missile\nhold 2 afterburner nose-up=0.2";
    let (level, data) = built_in("adit.d3l");
    let [mut first, mut second] =
        [(); 2].map(|()| World::new(level.clone(), data.clone(), &Settings::default()).unwrap());
    fly(&mut first, LEG);
    fly(&mut second, LEG);
    let mut copy = second.clone();
    [&mut first, &mut second, &mut copy].into_iter().for_each(|world| fly(world, LEG));
    assert!(first.scene(0.5) == second.scene(0.5) && first.scene(0.5) == copy.scene(0.5));
    assert_eq!(first.take_happenings(), copy.take_happenings());
}
