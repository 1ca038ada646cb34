//! The pilot's triggers, choice of weapons and death, with the stand-in weapons.

use adit_formats::table::BatteryFlags;

use crate::support::*;
use crate::weapons::shots;

/// The hall with a drone ahead, and a pilot who has just been given a weapon.
fn armed(slot: usize, ammo: f32, drone: Vec3) -> (World, Handle) {
    let mut builder = hall();
    let drone = place(&mut builder, ObjectType::ROBOT, "Drone", drone);
    let mut world = run(&builder);
    world.object_mut(drone).unwrap().shields = 1000.0;
    world.add_ammo(slot, ammo);
    assert!(world.select_weapon(slot));
    wait(&mut world, 2.0);
    (world, drone)
}

fn slots(world: &World) -> [usize; 2] {
    [world.primary().slot, world.secondary().slot]
}

fn kinds(world: &World, of: ObjectType) -> Vec<&str> {
    world.objects().filter(|o| o.object_type() == of).map(Object::kind_name).collect()
}

#[test]
fn better_weapons_select_themselves_and_keys_swap_within_their_pairs() {
    let mut world = run(&hall());
    [(6, 5.0), (1, 99_999.0), (16, 1.0), (11, 1.0)]
        .into_iter()
        .for_each(|(slot, n)| world.add_ammo(slot, n));
    assert_eq!((slots(&world), world.player().ammo[1]), ([6, 11], 10_000.0));
    for (word, expected) in [
        ("weapon=2", [1, 11]),
        ("weapon=1", [0, 11]),
        ("weapon=2", [1, 11]),
        ("weapon=2", [6, 11]),
        ("weapon=4", [6, 11]),
        ("next-primary weapon=7", [0, 16]),
        ("next-secondary", [0, 10]),
        ("weapon=2 next-secondary", [6, 11]),
        ("secondary", [6, 10]),
    ] {
        fly(&mut world, &format!("wait 1\nhold 0.1 {word}"));
        assert_eq!(slots(&world), expected, "{word}");
    }
    let mut settings = Settings::default();
    settings.loadout = Some(world.loadout());
    assert_eq!(
        slots(&World::new(world.level().clone(), world.data().clone(), &settings).unwrap()),
        [6, 10]
    );
}

#[test]
fn the_new_controls_are_written_as_they_are_read() {
    let words = "laser missile flare next-primary next-secondary countermeasure weapon=10";
    let input = FlightInput::parse(format!("hold 0.05 {words}").as_bytes()).unwrap().value;
    let controls = Pilot::new(&input).controls(&run(&hall())).unwrap().unwrap();
    let text = FlightInput::write(&Settings::default(), &[controls; 3]);
    assert!(text.ends_with(&format!("hold 0.050 {words}\n")), "{text}");
    let refusal = FlightInput::parse(b"hold 1 weapon=11").unwrap_err().to_string();
    assert!(refusal.contains("from 1 to 10"), "{refusal}");
}

#[test]
fn a_continuous_weapon_pays_by_the_second_and_a_flare_needs_a_press_each() {
    let (mut world, drone) = armed(9, 0.0, Vec3::Z * 40.0);
    fly(&mut world, "hold 1 primary");
    assert_near(world.player().energy, 94.0, 0.01);
    assert_near(world.object(drone).unwrap().shields, 1000.0 - 3.0 * 25.0, 0.1);
    fly(&mut world, "hold 3 flare\nwait 0.1\nhold 0.1 flare");
    assert_eq!(kinds(&world, SHOT), ["Yellow Flare"; 2]);
}

#[test]
fn a_charge_multiplies_the_damage_tints_the_view_and_in_the_end_burns_the_ship() {
    let (mut world, _) = armed(4, 0.0, Vec3::X * 900.0);
    fly(&mut world, "hold 1.5 primary");
    assert!(shots(&world).is_empty() && world.ship().velocity != Vec3::ZERO);
    assert_near(world.scene(1.0).tint.w, 0.125, 1e-3);
    wait(&mut world, 0.1);
    assert_near(world.shot_damage(shots(&world)[0].handle()).unwrap(), 25.0 * 2.5, 0.01);
    assert_eq!((world.player().energy, world.ship().shields), (97.0, 100.0));
    fly(&mut world, "wait 1\nhold 4 primary");
    assert_near(world.ship().shields, 100.0 - 60.0 * 0.125 * 1.2, 2.5);
}

#[test]
fn zooming_narrows_the_view_slows_the_turn_and_fires_on_release() {
    let (mut world, _) = armed(6, 2.0, Vec3::X * 900.0);
    let angle = |world: &World| world.camera(1.0).field_of_view;
    fly(&mut world, "hold 0.75 primary");
    assert_near(angle(&world), 45.0, 0.1);
    fly(&mut world, "hold 2 primary turn-right");
    assert_near(world.ship().spin.y, 0.3 * 30_489.0, 5.0);
    assert_eq!(world.primary().ammo, Some(2.0));
    wait(&mut world, 0.2);
    assert_eq!((angle(&world), world.primary().ammo), (18.0, Some(1.0)));
    wait(&mut world, 0.1);
    assert_eq!(angle(&world), 72.0);
}

#[test]
fn a_guided_missile_takes_the_view_and_the_turning_until_it_is_let_go_to_home() {
    for by_damage in [false, true] {
        let (mut world, drone) = armed(16, 2.0, vec3(250.0, 0.0, 260.0));
        fly(&mut world, "hold 0.1 secondary\nhold 0.4 turn-right slide-left\nwait 0.4");
        let missile = world.guided_missile().unwrap();
        assert!(
            missile.orientation().z_axis.x > 0.4
                && world.camera(1.0).position == missile.position()
        );
        assert!(world.ship().orientation().z_axis == Vec3::Z && world.ship().position().x < -5.0);
        assert!(world.scene(1.0).objects.iter().all(|object| !object.is_viewer));
        match by_damage {
            true => world.damage(world.player().ship(), Damage::new(1.0, DamageKind::Energy)),
            false => fly(&mut world, "hold 0.1 secondary"),
        }
        assert!(world.guided_missile().is_none() && world.secondary().ammo == Some(1.0));
        wait(&mut world, 4.0);
        assert!(world.object(drone).unwrap().shields < 980.0);
    }
}

/// The hall, flown in the stand-in ship with these flags on its missile's battery.
fn refitted(flags: BatteryFlags) -> World {
    let mut table = Table::default();
    table.ships.push(run(&hall()).ship_page().clone());
    table.ships[0].slots[10].battery.flags = flags;
    run_with(&hall(), data(&table, &[]))
}

#[test]
fn a_second_press_sets_off_a_shot_that_waits_for_the_pilot() {
    let mut world = refitted(BatteryFlags::DETONATED_BY_PILOT);
    fly(&mut world, "hold 1 secondary\nwait 0.1");
    assert_eq!(shots(&world).len(), 1);
    fly(&mut world, "hold 0.1 secondary");
    let has_exploded = |it: &Happening| matches!(it, Happening::ShotExploded { .. });
    assert!(shots(&world).is_empty() && world.happenings().iter().any(has_exploded));
    assert_eq!(world.player().missiles(), 4);
}

#[test]
fn a_spray_shows_on_every_step_but_fires_only_at_its_wait() {
    let [plain, spraying] = [BatteryFlags::empty(), BatteryFlags::SPRAY].map(|flags| {
        let mut world = refitted(flags);
        fly(&mut world, "hold 0.25 secondary");
        (shots(&world).len(), world.scene(1.0).sprites.len())
    });
    assert_eq!(spraying, (1, plain.1 + 15 * 2));
}

#[test]
fn a_dead_pilot_tumbles_explodes_drops_all_and_comes_back_at_a_button() {
    let (mut world, drone) = armed(1, 777.0, Vec3::X * 900.0);
    [(13, 5.0), (11, 3.0)].into_iter().for_each(|(slot, count)| world.add_ammo(slot, count));
    world.give_item("QuadLaser", true);
    world.give_countermeasure("Chaff", 12);
    (world.player_mut().keys, world.player_mut().armour_factor) = (3, 2.0);
    let (listener, ship) = (listen(&mut world), world.player().ship());
    let mut blow = Damage::new(50.5, DamageKind::Energy);
    blow.attacker = Some(drone);
    world.damage(ship, blow);
    assert_eq!(listener.take(), [(Receiver::Level, Event::PlayerDied(ship))]);
    fly(&mut world, "hold 1 primary forward");
    let scene = world.scene(1.0);
    assert!(
        scene.film.letterbox
            && shots(&world).is_empty()
            && kinds(&world, ObjectType::POWERUP).is_empty()
    );
    let sight = world.ship().position() - scene.camera.position;
    assert!(
        (40.0..150.0).contains(&sight.length())
            && sight.normalize().dot(scene.camera.forward()) > 0.999
    );
    assert!(world.ship().orientation().z_axis.z < 0.9);
    wait(&mut world, 5.0);
    let dropped = [
        "Shield",
        "Energy",
        "Vauss",
        "4PackConc",
        "4PackHoming",
        "Smart",
        "Smart",
        "Smart",
        "QuadLaser",
        "Chaff",
        "Chaff",
    ];
    assert_eq!(kinds(&world, ObjectType::POWERUP), dropped);
    assert!(world.player().can_respawn() && world.scene(1.0).objects.len() == dropped.len() + 1);
    let vauss = world.objects().find(|object| object.kind_name() == "Vauss").unwrap().handle();
    fly(&mut world, "hold 0.2 secondary");
    let player = world.player();
    assert_eq!((player.is_alive(), player.keys, player.armour_factor), (true, 3, 1.0));
    assert_eq!((slots(&world), player.missiles(), world.ship().shields), ([0, 10], 5, 100.0));
    assert!(world.take_powerup(vauss, ship) && world.primary().ammo == Some(777.0));
}

#[test]
fn a_dying_ship_explodes_on_the_first_wall_and_its_blast_harms_what_is_near() {
    let mut builder = row(&[-20.0, 20.0]);
    let drone = place(&mut builder, ObjectType::ROBOT, "Drone", vec3(14.0, 0.0, 14.0));
    let mut world = run(&builder);
    world.ship_mut().velocity = Vec3::Z * 100.0;
    world.kill(world.player().ship(), None, None);
    wait(&mut world, 0.5);
    assert_eq!(kinds(&world, ObjectType::POWERUP).len(), 3);
    assert!(world.object(drone).is_none_or(Object::is_dying));
    fly(&mut world, "hold 2 primary");
    assert!(!world.player().is_alive());
    fly(&mut world, "fly to point 0 0 -5");
    assert!(world.player().is_alive());
}
