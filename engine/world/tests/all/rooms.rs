use adit_level::{Activators, Fog, PortalFlags, RoomFlags, TriggerFlags};

use crate::support::*;

pub(crate) fn paned(texture: &str) -> Builder {
    let mut builder = row(&[-20.0, 100.0, 300.0]);
    builder.join_with(0, 1, &Opening::pane(texture));
    builder
}

#[test]
fn a_force_field_hurts_and_throws_the_ship_back_until_it_is_switched_off() {
    for (texture, data) in
        [("Special", special(TextureFlags::FORCE_FIELD)), ("Blue Force Field", GameData::empty())]
    {
        let mut world = run_with(&paned(texture), data);
        while world.ship().velocity.z >= 0.0 {
            world.step(&forward());
        }
        assert!(world.ship().velocity.z < -160.0 && world.ship().shields == 95.0);
        world.set_portal_flags(0, 0, PortalFlags::RENDERED, false, true);
        assert_eq!(world.scene(1.0).portals_drawn, [((0, 0), false), ((1, 0), false)].into());
        fly(&mut world, "hold 5 forward\nexpect room 1");
    }
}

#[test]
fn a_new_texture_changes_how_a_face_looks_and_what_it_does() {
    let mut world = run_with(&paned("Rock"), special(TextureFlags::FLY_THROUGH));
    fly(&mut world, "hold 3 forward\nexpect room 0");
    let face = world.level().rooms[0].portals[0].face;
    world.set_face_texture(0, face, "Special");
    assert_eq!(world.scene(1.0).faces[&(0, face)].texture.as_deref(), Some("Special"));
    fly(&mut world, "hold 1 forward\nexpect room 1");
}

#[test]
fn lava_burns_and_volatile_walls_sting() {
    for (flags, loss) in [(TextureFlags::LAVA, 10.0), (TextureFlags::VOLATILE, 7.0)] {
        let mut world = run_with(&paned("Special"), special(flags));
        fly(&mut world, "hold 2 forward\nwait 4");
        assert_near(world.ship().shields, 100.0 - loss, 0.2);
    }
}

#[test]
fn a_harmful_room_strikes_once_a_second_and_the_next_ship_appears_at_the_waypoint() {
    let mut builder = corridor(&[-20.0, 30.0, 60.0, 300.0]);
    builder.object(ObjectType::WAYPOINT, "", vec3(5.0, 0.0, 45.0));
    builder.room_mut(2).damage = 40.0;
    let mut world = run(&builder);
    let (listener, ship) = (listen(&mut world), world.player().ship());
    world.give_key(1, None);
    fly(&mut world, "fly to room 2\nwait 1.5");
    assert!(world.ship().shields == 20.0 && world.player().is_alive());
    wait(&mut world, 1.0);
    assert!(!world.player().is_alive() && world.scene(1.0).film.letterbox);
    fly(&mut world, "wait 3\nhold 0.1 headlight");
    assert!(world.ship().position().distance(vec3(5.0, 0.0, 45.0)) < 0.5);
    assert!(
        world.ship().shields == 100.0
            && world.player().keys == 1
            && world.player().invulnerable_seconds > 0.0
    );
    let mut heard = listener.take();
    heard.retain(|(to, _)| *to == Receiver::Level);
    assert_eq!(
        heard,
        [Event::PlayerDied(ship), Event::PlayerRespawned(ship)].map(|e| (Receiver::Level, e))
    );
}

#[test]
fn a_script_can_choose_the_start_that_the_next_ship_appears_at() {
    let mut builder = corridor(&[-20.0, 30.0, 300.0]);
    builder.start(Vec3::Z * 200.0);
    let mut world = run(&builder);
    world.set_waypoint(1);
    world.kill(world.player().ship(), None, None);
    fly(&mut world, "hold 3.1 afterburner\nexpect room 1");
}

#[test]
fn an_energy_centre_recharges_25_a_second_up_to_100() {
    let mut builder = hall();
    builder.room_mut(0).flags |= RoomFlags::ENERGY_CENTER;
    let mut world = run(&builder);
    world.player_mut().energy = 60.0;
    wait(&mut world, 1.0);
    assert_near(world.player().energy, 85.0, 0.01);
    wait(&mut world, 1.0);
    assert_eq!(world.player().energy, 100.0);
}

#[test]
fn adjoining_secret_rooms_are_one_secret() {
    let mut builder = corridor(&[-20.0, 30.0, 60.0, 300.0]);
    (1..3).for_each(|room| builder.room_mut(room).flags |= RoomFlags::SECRET);
    let mut world = run(&builder);
    fly(&mut world, "fly to room 2");
    assert_eq!(messages(&mut world), ["You have found a secret area"]);
}

#[test]
fn fog_blends_over_time_and_lighting_changes_reach_the_scene() {
    let mut world = run(&hall());
    assert!(world.scene(1.0).rooms.is_empty());
    let room = world.room_mut(0).unwrap();
    room.change_fog(Fog { depth: 300.0, color: Vec3::X }, 2.0);
    (room.flicker, room.pulse) = (true, (0.5, 0.0));
    wait(&mut world, 1.0);
    let change = world.scene(1.0).rooms[&0];
    let fog = change.fog.flatten().unwrap();
    assert_near(fog.depth, 200.0, 0.1);
    assert!(fog.color.abs_diff_eq(vec3(1.0, 0.5, 0.5), 1e-3));
    assert_eq!((change.flicker, change.pulse, change.strobe), (Some(true), Some((0.5, 0.0)), None));
}

fn fired(world: &mut World) -> Vec<usize> {
    let number =
        |happening| if let Happening::TriggerFired(n) = happening { Some(n) } else { None };
    world.take_happenings().into_iter().filter_map(number).collect()
}

#[test]
fn portal_and_floating_triggers_fire_one_way_and_wall_triggers_on_a_hit() {
    let mut builder = corridor(&[-20.0, 60.0, 120.0]);
    let square = [(-20.0, -20.0), (-20.0, 20.0), (20.0, 20.0), (20.0, -20.0)];
    builder.floating_trigger("Floating", 0, &square.map(|(x, y)| vec3(x, y, 30.0)));
    builder.portal_trigger("Portal", 0, 1);
    builder.wall_trigger("Wall", 1, Vec3::Z * 120.0).flags = TriggerFlags::ONCE;
    let mut world = run(&builder);
    let listener = listen(&mut world);
    fly(&mut world, "hold 4 forward");
    let touch = Event::Collide(world.player().ship());
    assert_eq!(listener.take(), [0, 1, 2].map(|number| (Receiver::Trigger(number), touch)));
    fired(&mut world);
    fly(&mut world, "hold 4 reverse laser");
    assert!(fired(&mut world).is_empty());
    world.enable_trigger(0, false);
    fly(&mut world, "hold 4 forward");
    assert_eq!(fired(&mut world), [1]);
}

#[test]
fn a_trigger_for_shots_ignores_the_ship() {
    let mut builder = corridor(&[-20.0, 60.0, 120.0]);
    builder.portal_trigger("Portal", 0, 1).activators = Activators::PLAYER_SHOT;
    let mut world = run(&builder);
    fly(&mut world, "hold 0.1 laser\nhold 3 forward");
    assert_eq!(fired(&mut world), [0, 0]);
}
