use crate::support::*;

fn strewn(kinds: &[&str]) -> (World, Vec<Handle>) {
    let mut builder = hall();
    let spots = (1..).map(|number: u8| Vec3::Z * 30.0 * f32::from(number));
    let lay = |(kind, at): (&&str, Vec3)| place(&mut builder, ObjectType::POWERUP, kind, at);
    let handles = kinds.iter().zip(spots).map(lay).collect();
    (run(&builder), handles)
}

#[test]
fn powerups_go_by_name_and_do_not_slow_the_ship() {
    let (mut world, handles) = strewn(&["SHIELD", "energy", "4PackConc", "QuadLaser", "Mystery"]);
    fly(&mut world, "hold 4 forward");
    assert_near(world.ship().velocity.z, 60.0, 0.01);
    assert_eq!(
        (world.ship().shields, world.player().energy, world.player().missiles()),
        (112.0, 112.0, 9)
    );
    let left: Vec<_> = handles.iter().filter(|&&handle| world.object(handle).is_some()).collect();
    assert_eq!(left, [&handles[4]]);
    assert_eq!(messages(&mut world)[..2], ["Shields boosted to 112", "Energy boosted to 112"]);
    fly(&mut world, "hold 0.1 laser");
    assert_eq!(world.objects().filter(|object| object.object_type() == SHOT).count(), 4);
}

#[test]
fn the_autopilot_fetches_the_nearest_of_a_kind_until_none_is_left() {
    let (mut world, _) = strewn(&["Shield", "Shield"]);
    for shields in [112.0, 124.0, 124.0] {
        fly(&mut world, "fly to object shield");
        assert_eq!(world.ship().shields, shields);
    }
}

#[test]
fn a_powerup_that_would_add_nothing_stays() {
    let (mut world, handles) = strewn(&["Shield"]);
    world.ship_mut().shields = 200.0;
    fly(&mut world, "hold 2 forward");
    assert!(world.object(handles[0]).is_some());
    assert_eq!(messages(&mut world), ["Shields: you can carry no more"]);
}

#[test]
fn invulnerability_and_the_cloak_last_30_seconds() {
    let (mut world, _) = strewn(&["Invulnerability", "Cloak"]);
    let (ship, blow) = (world.player().ship(), Damage::new(10.0, DamageKind::Matter));
    for (lines, shields, is_cloaked) in [("hold 3 forward", 100.0, true), ("wait 30", 90.0, false)]
    {
        fly(&mut world, lines);
        world.damage(ship, blow);
        assert_eq!(
            (world.ship().shields, world.scene(1.0).objects[0].opacity < 0.5),
            (shields, is_cloaked)
        );
    }
}

#[test]
fn a_key_leaves_the_level_and_is_listed() {
    let (mut world, handles) = strewn(&["RedKey"]);
    assert!(world.give_key(2, Some((handles[0], "Red key"))) && !world.give_key(2, None));
    fly(&mut world, "wait 0.1\nexpect key 2\nexpect gone \"The RedKey\"");
    assert_eq!(world.player().inventory().items()[0].label, "Red key");
}

#[test]
fn a_carried_object_is_unseen_and_is_used_up_unless_its_script_refuses() {
    for is_allowed in [false, true] {
        let (mut world, handles) = strewn(&["Bomb"]);
        let listener = answer(&mut world, move |_, _, _| is_allowed);
        assert!(world.carry_object(handles[0], None, false));
        assert_eq!(world.scene(1.0).objects.len(), 1);
        fly(&mut world, "hold 0.5 use-item");
        let used = (Receiver::Object(handles[0]), Event::Use(world.player().ship()));
        assert_eq!(listener.take().iter().filter(|&&heard| heard == used).count(), 1);
        assert_eq!(world.player().inventory().holds(handles[0]), !is_allowed);
        assert_eq!(world.object(handles[0]).is_none(), is_allowed);
    }
}

#[test]
fn death_drops_only_what_is_droppable() {
    let (mut world, handles) = strewn(&["Loose", "Tied"]);
    world.carry_object(handles[0], None, true);
    world.carry_object(handles[1], None, false);
    world.kill(world.player().ship(), None, None);
    wait(&mut world, 3.1);
    assert_eq!(
        [0, 1].map(|index| world.object(handles[index]).unwrap().is_present()),
        [true, false]
    );
}

#[test]
fn the_converter_turns_spare_energy_into_half_as_many_shields() {
    let (mut world, _) = strewn(&["Converter"]);
    world.player_mut().energy = 130.0;
    fly(&mut world, "hold 1 forward\nhold 5 use-item");
    assert_near(world.ship().shields, 115.0, 0.01);
    assert_near(world.player().energy, 100.0, 0.01);
}

#[test]
fn the_next_level_keeps_missiles_and_spare_shields_but_not_keys() {
    let (mut world, _) = strewn(&["Shield", "Concussion"]);
    world.give_key(1, None);
    fly(&mut world, "hold 2 forward laser");
    let mut settings = Settings::default();
    settings.loadout = Some(world.loadout());
    let next = World::new(world.level().clone(), world.data().clone(), &settings).unwrap();
    let player = next.player();
    assert_eq!(
        (next.ship().shields, player.energy, player.missiles(), player.keys),
        (112.0, 100.0, 6, 0)
    );
}
