use adit_formats::table::{SoundFlags, SoundPage};

use crate::support::*;

fn heard_at(world: &World, point: Vec3) -> Option<Heard> {
    let source = SoundSource::Point(point, world.locate(point, Location::Room(0)).unwrap());
    world.hear(&world.sound("Beep", source, 1.0).unwrap())
}

fn falloff(distance: f32) -> f32 {
    (256.0 - distance) / 246.0
}

#[test]
fn in_one_room_a_sound_fades_in_a_line_and_pans_to_its_side() {
    let world = run(&hall());
    let gains =
        |point| heard_at(&world, point).map(|heard| (heard.left, heard.right, heard.behind));
    assert_eq!(gains(Vec3::Z * 5.0), Some((1.0, 1.0, false)));
    assert_eq!(gains(Vec3::X * 133.0), Some((0.0, 0.5, false)));
    assert_eq!(gains(Vec3::Z * -133.0), Some((0.5, 0.5, true)));
    assert_eq!(gains(Vec3::Z * 256.0), None);
}

#[test]
fn round_a_bend_a_sound_goes_by_the_portals_and_comes_from_the_room_between() {
    let mut builder = row(&[-20.0, 20.0]);
    builder.room(Shape::cuboid(vec3(-20.0, -20.0, 20.0), vec3(20.0, 20.0, 60.0), "Rock"));
    builder.room(Shape::cuboid(vec3(20.0, -20.0, 20.0), vec3(120.0, 20.0, 60.0), "Rock"));
    builder.join_in_turn(&[0, 1, 2]);
    let heard = heard_at(&run(&builder), vec3(100.0, 0.0, 40.0)).unwrap();
    assert_near(heard.left, falloff(80.0 + 20.0 + 20.0 + 20.0), 0.02);
    assert_near(heard.right, heard.left, 0.1);
}

#[test]
fn a_shut_door_muffles_a_sound_to_a_fifth_and_an_open_one_does_not() {
    let (builder, door) = crate::doors::doorway();
    let mut world = run(&builder);
    for (opening, share) in [(0.0, 0.2), (0.5, 0.8), (1.0, 1.0)] {
        world.move_door(door, opening);
        wait(&mut world, 1.0);
        let heard = heard_at(&world, Vec3::Z * 100.0).unwrap();
        assert_near(heard.left, share * falloff(100.0), 0.01);
        assert_eq!(heard.muffled, opening == 0.0);
    }
}

#[test]
fn glass_stops_sound_until_it_breaks_and_rock_always_does() {
    let mut world = run_with(&crate::rooms::paned("Special"), special(TextureFlags::BREAKABLE));
    assert_eq!(heard_at(&world, Vec3::Z * 120.0), None);
    world.break_glass(0, 0);
    assert_near(heard_at(&world, Vec3::Z * 120.0).unwrap().left, falloff(120.0), 1e-4);
    assert_eq!(heard_at(&run(&row(&[-20.0, 20.0, 60.0])), Vec3::Z * 30.0), None);
}

#[test]
fn a_sound_follows_its_object_only_if_its_page_says_so() {
    let mut table = Table::default();
    let flags = SoundFlags::FOLLOWS_OBJECT | SoundFlags::UPDATED;
    table.sounds.push(SoundPage { name: "Motor".into(), flags, ..SoundPage::default() });
    let mut builder = hall();
    let robot = place(&mut builder, ObjectType::ROBOT, "Drone", Vec3::Z * 50.0);
    let mut world = run_with(&builder, data(&table, &[]));
    ["Motor", "Beep", "Default"].iter().for_each(|name| _ = world.play_sound_on(name, robot, 1.0));
    world.teleport(robot, Pose::new(Vec3::Z * 500.0, Mat3::IDENTITY), Location::Room(0));
    let audible: Vec<bool> =
        sounds(&mut world).iter().map(|sound| world.hear(sound).is_some()).collect();
    assert_eq!(audible, [false, true]);
}

#[test]
fn sound_sources_textures_and_ambient_patterns_start_with_the_level() {
    let mut table = Table::default();
    table.textures.push(TexturePage {
        name: "Fan".into(),
        sound: "Whir".into(),
        ..TexturePage::default()
    });
    let mut builder = crate::rooms::paned("Fan");
    let source = &mut builder.object(ObjectType::SOUND_SOURCE, "", Vec3::X).sound;
    (source.name, source.volume) = ("Hum".into(), 0.5);
    builder.room_mut(0).ambient_sound = "Cave".into();
    let ([one, all], second) = ([1, 100].map(i32::to_le_bytes), 1.0_f32.to_le_bytes());
    let pattern: [&[u8]; 10] = [
        b"ASPF\0\0\0\0",
        &one,
        b"cave\0",
        &second,
        &second,
        &one,
        b"Drip\0",
        &second,
        &second,
        &all,
    ];
    let mut world = run_with(&builder, data(&table, &[("ambient.dat", pattern.concat())]));
    wait(&mut world, 2.5);
    let names: Vec<_> = sounds(&mut world).iter().map(|sound| sound.name.to_string()).collect();
    assert_eq!(names, ["Whir", "Whir", "Hum", "ShpIdle", "Drip", "Drip"]);
}
