//! How shots fly and what they do, each from a page made for the purpose.

use adit_formats::table::{
    GenericFlags, GenericPage, ObjectClass, Physics, WeaponFlags, WeaponPage,
};
use adit_scene::Blend;

use crate::rooms::paned;
use crate::support::*;
use crate::weapons::shots;

/// A shot that flies straight at 100 for 5 s, and does 10 damage.
fn plain(name: &str, flags: WeaponFlags) -> WeaponPage {
    let straight = PhysicsFlags::CONSTANT_VELOCITY;
    WeaponPage {
        name: name.into(),
        flags,
        physics: Physics { initial_speed: 100.0, flags: straight, ..Physics::default() },
        life: 5.0,
        player_damage: 10.0,
        object_damage: 10.0,
        ..WeaponPage::default()
    }
}

fn seeker(rotational_drag: f32, torque: f32) -> WeaponPage {
    let mut page = WeaponPage { thrust_time: 5.0, ..plain("Test", WeaponFlags::MATTER) };
    let physics = &mut page.physics;
    physics.flags = PhysicsFlags::USES_THRUST | PhysicsFlags::HOMING;
    (physics.drag, physics.full_thrust) = (5.0, 500.0);
    (physics.rotational_drag, physics.full_rotational_thrust) = (rotational_drag, torque);
    page
}

/// Data with these weapons, and with the clutter "Crate".
fn armoury(weapons: impl IntoIterator<Item = WeaponPage>) -> GameData {
    let mut table = Table::default();
    table.weapons.extend(weapons);
    table.generics.push(GenericPage {
        name: "Crate".into(),
        class: ObjectClass(ObjectType::CLUTTER.0),
        flags: GenericFlags::HAS_PHYSICS | GenericFlags::DESTROYABLE,
        hit_points: 1000,
        radius: 5.0,
        physics: Physics { mass: 9.0, ..Physics::default() },
        ..GenericPage::default()
    });
    data(&table, &[])
}

/// The hall with things at some points, which are drones unless `kind` is "Crate".
fn range<const N: usize>(page: WeaponPage, kind: &str, places: [Vec3; N]) -> (World, [Handle; N]) {
    let mut builder = hall();
    let of = if kind == "Crate" { ObjectType::CLUTTER } else { ObjectType::ROBOT };
    let handles = places.map(|at| place(&mut builder, of, kind, at));
    (run_with(&builder, armoury([page])), handles)
}

fn fire(world: &mut World) -> Handle {
    world.fire(world.player().ship(), "Test", None).unwrap()
}

fn shields(world: &World, handle: Handle) -> f32 {
    world.object(handle).unwrap().shields
}

#[test]
fn a_missile_homes_on_what_is_most_nearly_ahead_but_not_on_what_is_cloaked_or_behind() {
    for page in [seeker(10.0, 200_000.0), seeker(0.0, 20_000.0)] {
        let places = [
            vec3(60.0, 30.0, 200.0),
            vec3(-90.0, 0.0, 150.0),
            vec3(9.0, 9.0, 250.0),
            Vec3::Z * -30.0,
        ];
        let (mut world, robots) = range(page, "Drone", places);
        world.object_mut(robots[2]).unwrap().cloak_seconds = 99.0;
        fire(&mut world);
        wait(&mut world, 3.0);
        assert_eq!(robots.map(|robot| shields(&world, robot)), [40.0, 50.0, 50.0, 50.0]);
    }
}

#[test]
fn a_missile_that_tracks_the_pilot_warns_faster_as_it_closes() {
    let (mut world, [robot]) = range(seeker(0.0, 20_000.0), "Drone", [vec3(40.0, 0.0, -300.0)]);
    world.fire(robot, "Test", None);
    let mut beeps = Vec::new();
    while world.ship().shields == 100.0 && world.time() < 5.0 {
        world.step(&Controls::default());
        if sounds(&mut world).iter().any(|sound| &*sound.name == "Missle lock") {
            assert!(world.player().is_locked_on());
            beeps.push(world.steps());
        }
    }
    let gaps: Vec<u64> = beeps.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(
        gaps[0] > 40 && gaps.is_sorted_by(|a, b| a >= b) && gaps[gaps.len() - 1] < 10,
        "{gaps:?}"
    );
    assert_eq!(world.ship().shields, 90.0);
}

#[test]
fn a_beam_does_its_damage_by_the_second_within_fifty_units_and_lasts_one_picture() {
    for (distance, left) in [(54.0, 40.0), (56.0, 50.0)] {
        let (mut world, [robot]) =
            range(plain("Test", WeaponFlags::ELECTRICAL), "Drone", [Vec3::Z * distance]);
        (0..STEPS_PER_SECOND).for_each(|_| _ = fire(&mut world));
        assert_near(shields(&world, robot), left, 1e-3);
        world.step(&Controls::default());
        assert!(shots(&world).is_empty() && !world.scene(1.0).beams.is_empty());
        assert_eq!(world.object(robot).unwrap().velocity, Vec3::ZERO);
        world.step(&Controls::default());
        assert!(world.scene(1.0).beams.is_empty());
    }
}

#[test]
fn a_homing_beam_bends_to_the_nearest_through_walls_and_feeds_its_shooter() {
    let mut page = WeaponPage { object_damage: 1200.0, ..plain("Test", WeaponFlags::ELECTRICAL) };
    page.physics.flags |= PhysicsFlags::HOMING;
    let mut builder = row(&[-20.0, 20.0, 100.0]);
    let places = [vec3(12.0, 0.0, 30.0), Vec3::Z * 45.0, vec3(14.0, 0.0, 10.0)];
    let robots = places.map(|at| place(&mut builder, ObjectType::ROBOT, "Drone", at));
    let mut world = run_with(&builder, armoury([page]));
    world.ship_mut().shields = 97.0;
    fire(&mut world);
    assert_eq!(robots.map(|robot| shields(&world, robot).round()), [30.0, 50.0, 50.0]);
    assert_near(world.ship().shields, 99.0, 1e-3);
    fire(&mut world);
    assert_eq!(world.ship().shields, 100.0);
}

#[test]
fn a_shot_that_passes_through_hits_each_thing_once_and_a_plain_one_pushes_the_first() {
    let mut piercing = plain("Test", WeaponFlags::empty());
    piercing.physics.flags |= PhysicsFlags::SURVIVES_HITS;
    for (page, left) in [(plain("Test", WeaponFlags::empty()), 1000.0), (piercing, 990.0)] {
        let (mut world, crates) = range(page, "Crate", [Vec3::Z * 30.0, Vec3::Z * 90.0]);
        fire(&mut world);
        wait(&mut world, 1.2);
        assert_eq!(crates.map(|it| shields(&world, it)), [990.0, left]);
        assert_near(world.object(crates[0]).unwrap().velocity.z, 2.0 * 100.0 / 10.0, 0.1);
    }
}

#[test]
fn a_sticky_shot_rides_on_its_victim_and_goes_with_the_pane_that_it_sits_on() {
    let mut page = plain("Test", WeaponFlags::empty());
    page.physics.flags |= PhysicsFlags::STICKS;
    let (mut world, [victim]) = range(page.clone(), "Crate", [Vec3::Z * 30.0]);
    let shot = fire(&mut world);
    wait(&mut world, 2.0);
    let [shot, host] = [shot, victim].map(|handle| world.object(handle).unwrap().position());
    assert!(host.z > 60.0 && (host.z - shot.z - 6.0).abs() < 0.5, "{host} {shot}");
    assert_eq!(shields(&world, victim), 990.0);

    let mut world = run_with(&paned("Glass"), armoury([page]));
    fire(&mut world);
    wait(&mut world, 3.0);
    assert_eq!(shots(&world)[0].velocity, Vec3::ZERO);
    world.break_glass(0, 0);
    wait(&mut world, 0.05);
    assert!(shots(&world).is_empty());
}

#[test]
fn a_straight_shot_meets_a_force_field_that_comes_on_while_it_flies() {
    let mut world = run_with(&paned("Special"), special(TextureFlags::FORCE_FIELD));
    let flags = adit_level::PortalFlags::RENDERED;
    world.set_portal_flags(0, 0, flags, false, true);
    fly(&mut world, "hold 0.1 laser");
    world.set_portal_flags(0, 0, flags, true, true);
    wait(&mut world, 0.6);
    assert!(shots(&world).iter().map(|shot| shot.velocity.z.round()).eq([-250.0; 2]));
}

#[test]
fn fire_repeats_the_damage_each_second_and_is_the_shooters_doing() {
    let flags = WeaponFlags::IGNITES | WeaponFlags::INVISIBLE;
    let (mut world, [victim]) = range(plain("Test", flags), "Crate", [Vec3::Z * 20.0]);
    let (listener, ship) = (listen(&mut world), world.player().ship());
    fire(&mut world);
    wait(&mut world, 4.0);
    assert_eq!(shields(&world, victim), 970.0);
    let is_fire = |(_, event): &&_| matches!(event, Event::Damaged { attacker, kind: DamageKind::Fire, .. } if *attacker == Some(ship));
    assert_eq!(listener.take().iter().filter(is_fire).count(), 3);
}

#[test]
fn slowing_shots_weaken_the_ships_thrust_for_a_while() {
    let page = WeaponPage {
        player_damage: 1.0,
        ..plain("Test", WeaponFlags::SLOWS | WeaponFlags::DEFORMS)
    };
    let (mut world, [robot]) = range(page, "Drone", [Vec3::Z * -15.0]);
    (0..5).for_each(|_| _ = world.fire(robot, "Test", None));
    wait(&mut world, 0.1);
    assert_eq!((world.ship().shields, world.ship().deform.current()), (95.0, 0.3));
    hold(&mut world, 1.0, forward());
    assert!((28.0..38.0).contains(&world.ship().velocity.z), "{}", world.ship().velocity);
    hold(&mut world, 4.0, forward());
    assert_near(world.ship().velocity.z, 60.0, 0.1);
}

#[test]
fn a_gravity_field_gathers_what_is_near_and_ends_in_a_blast() {
    let flags = WeaponFlags::GRAVITY_FIELD | WeaponFlags::EXPLODES_ON_TIMEOUT;
    let page =
        WeaponPage { life: 2.0, gravity_time: 2.0, gravity_radius: 30.0, ..plain("Test", flags) };
    let (mut world, crates) =
        range(page, "Crate", [vec3(50.0, 0.0, 200.0), vec3(70.0, 0.0, 200.0)]);
    fire(&mut world);
    wait(&mut world, 3.9);
    assert!(world.object(crates[0]).unwrap().position().distance(Vec3::Z * 200.0) < 2.0);
    wait(&mut world, 0.2);
    assert_eq!(crates.map(|it| shields(&world, it)), [910.0, 1000.0]);
}

#[test]
fn children_that_home_all_go_for_the_nearest_enemy() {
    let flags = WeaponFlags::CHILDREN_ON_IMPACT | WeaponFlags::CHILDREN_HOME;
    let page = WeaponPage { child_weapon: "Child".into(), child_count: 3, ..plain("Test", flags) };
    let mut builder = row(&[-20.0, 100.0]);
    let places = [vec3(12.0, 12.0, 70.0), vec3(-12.0, 12.0, 40.0)];
    let robots = places.map(|at| place(&mut builder, ObjectType::ROBOT, "Drone", at));
    let mut world = run_with(&builder, armoury([page, plain("Child", WeaponFlags::empty())]));
    fire(&mut world);
    wait(&mut world, 3.0);
    assert_eq!(robots.map(|robot| shields(&world, robot)), [20.0, 50.0]);
}

#[test]
fn a_countermeasure_leaves_backward_and_becomes_the_pilots_robot() {
    let flags = WeaponFlags::COUNTERMEASURE | WeaponFlags::LEAVES_OBJECT;
    let page = WeaponPage { life: 0.2, child_object: "Turret".into(), ..plain("GunBoy", flags) };
    let mut world = run_with(&hall(), armoury([page]));
    assert_eq!(
        [world.give_countermeasure("Chaff", 20), world.give_countermeasure("GunBoy", 9)],
        [12, 4]
    );
    fly(&mut world, "hold 0.1 next-countermeasure\nhold 0.5 countermeasure");
    let turret = world.objects().find(|object| object.kind_name() == "Turret").unwrap();
    assert!(turret.position().z < -20.0 && turret.parent == Some(world.player().ship()));
    assert_eq!(world.player().selected_countermeasure().unwrap().count, 3);
}

#[test]
fn a_buildings_water_swallows_shots_and_its_lava_sets_the_ship_on_fire() {
    for flags in [TextureFlags::empty(), TextureFlags::WATER, TextureFlags::LAVA] {
        let mut table = Table::default();
        let (name, image) = ("Steel".into(), "Steel.ogf".into());
        table.textures.push(TexturePage { name, image, flags, ..TexturePage::default() });
        table.generics.push(GenericPage {
            name: "Vat".into(),
            model: "vat.oof".into(),
            class: ObjectClass(ObjectType::BUILDING.0),
            flags: GenericFlags::DESTROYABLE,
            hit_points: 100,
            ..GenericPage::default()
        });
        let (mut builder, model) = (hall(), crate::doors::shutter(10.0).to_bytes().unwrap());
        let vat = place(&mut builder, ObjectType::BUILDING, "Vat", Vec3::Z * 40.0);
        let mut world = run_with(&builder, data(&table, &[("vat.oof", model)]));
        fly(&mut world, "hold 0.1 laser\nwait 0.3");
        assert_eq!(shields(&world, vat), if flags.is_empty() { 88.0 } else { 100.0 });
        hold(&mut world, 1.5, forward());
        assert_eq!(world.ship().burning.current() > 0.0, flags == TextureFlags::LAVA);
    }
}

#[test]
fn scorch_marks_stay_clear_of_edges_and_only_the_newest_are_kept() {
    for (scorch_size, marks) in [(2.0, 500), (25.0, 0)] {
        let page = WeaponPage {
            scorch_image: "Soot".into(),
            scorch_size,
            ..plain("Test", WeaponFlags::empty())
        };
        let mut world = run_with(&row(&[-20.0, 20.0]), armoury([page]));
        (0..510).for_each(|_| _ = fire(&mut world));
        wait(&mut world, 1.5);
        let sprites = world.scene(1.0).sprites;
        assert!(
            sprites.iter().all(|s| s.blend == Blend::Multiply && s.normal == Some(Vec3::NEG_Z))
        );
        assert_eq!(sprites.len(), marks);
    }
}

#[test]
fn a_weapon_that_spawns_itself_dies_out_and_leaves_room_for_other_objects() {
    let flags = WeaponFlags::CHILDREN_ON_TIMEOUT | WeaponFlags::CHILDREN_ON_IMPACT;
    for (life, child_count) in [(0.0, 1), (0.0, 255), (0.1, 255)] {
        let page =
            WeaponPage { life, child_weapon: "Test".into(), child_count, ..plain("Test", flags) };
        let mut world = run_with(&hall(), armoury([page]));
        fire(&mut world);
        for _ in 0..60 {
            world.step(&Controls::default());
            assert!(world.objects().count() < MOST_OBJECTS);
        }
        assert!(shots(&world).is_empty(), "{life} {child_count}");
    }
}

#[test]
fn absurd_pages_never_panic_or_hang() {
    let wild = [f32::NAN, f32::INFINITY, -f32::INFINITY, 1e30, -1e30, 0.0, -1.0, 1e-30, 0.5, 50.0];
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut page = plain("Test", WeaponFlags::from_bits_retain(random.u32(..)));
        (page.child_weapon, page.child_count) = ("Test".into(), random.u8(..3));
        (page.scorch_image, page.particles_per_second) = ("Soot".into(), random.u8(..));
        let p = &mut page.physics;
        (p.flags, p.bounce_limit) =
            (PhysicsFlags::from_bits_retain(random.u32(..)), random.i32(-2..3));
        let of_physics = [
            &mut p.mass,
            &mut p.drag,
            &mut p.full_thrust,
            &mut p.rotational_drag,
            &mut p.full_rotational_thrust,
            &mut p.initial_speed,
            &mut p.initial_spin.x,
            &mut p.restitution,
        ];
        let others = [
            &mut page.radius,
            &mut page.custom_radius,
            &mut page.life,
            &mut page.thrust_time,
            &mut page.blast_radius,
            &mut page.blast_time,
            &mut page.blast_impulse,
            &mut page.gravity_time,
            &mut page.gravity_radius,
            &mut page.object_damage,
            &mut page.scorch_size,
        ];
        for number in of_physics.into_iter().chain(others) {
            *number = if random.bool() { wild[random.usize(..wild.len())] } else { *number };
        }
        let mut builder = row(&[-20.0, 60.0]);
        place(&mut builder, ObjectType::CLUTTER, "Crate", vec3(4.0, 0.0, 30.0));
        place(&mut builder, ObjectType::ROBOT, "Drone", vec3(-9.0, 0.0, 40.0));
        let mut world = run_with(&builder, armoury([page]));
        world.fire(world.player().ship(), "Test", None);
        for _ in 0..10 {
            wait(&mut world, 0.1);
            assert!(world.scene(0.5).camera.position.is_finite(), "seed {seed}");
            assert!(world.objects().all(|object| object.position().is_finite()), "seed {seed}");
        }
    }
}
