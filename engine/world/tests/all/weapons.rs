use adit_formats::image::{Image, PixelFormat};

use crate::rooms::paned;
use crate::support::*;

pub(crate) fn shots(world: &World) -> Vec<&Object> {
    world.objects().filter(|object| object.object_type() == SHOT).collect()
}

#[test]
fn the_laser_fires_in_pairs_for_energy_and_missiles_run_out() {
    let mut world = run(&hall());
    fly(&mut world, "hold 1 laser");
    assert_eq!(shots(&world).len(), 8);
    assert_near(world.player().energy, 99.4, 1e-3);
    let scene = world.scene(1.0);
    assert_eq!((scene.beams.len(), scene.lights.len()), (8, 8));
    fly(&mut world, "wait 4\nhold 4 missile\nexpect message \"no missiles\"");
    assert_eq!((shots(&world).len(), world.player().missiles()), (5, 0));
}

#[test]
fn only_the_missile_breaks_glass_which_the_table_or_else_the_boa_names_and_it_flies_on() {
    let (mut level, known) = (paned("Special").build().unwrap(), special(TextureFlags::BREAKABLE));
    let mut options = adit_boa::Options::default();
    options.textures = boa_textures(&level, &known);
    adit_boa::rebuild(&mut level, &options, &|_, _| {}).unwrap();
    for data in [known, GameData::empty()] {
        let mut world =
            World::new(level.clone().into(), data.into(), &Settings::default()).unwrap();
        fly(&mut world, "hold 1 laser\nhold 3 afterburner\nexpect room 0\nhold 1 reverse");
        fly(&mut world, "face point 0 0 300\nhold 0.1 missile\nwait 0.8");
        assert_eq!(shots(&world)[0].location(), Location::Room(1));
        assert!(world.happenings().contains(&Happening::GlassBroken { room: 0, portal: 0 }));
        fly(&mut world, "hold 2 forward\nexpect room 1");
    }
}

#[test]
fn a_force_field_mirrors_lasers_and_stops_missiles() {
    let mut world = run_with(&paned("Special"), special(TextureFlags::FORCE_FIELD));
    fly(&mut world, "hold 0.1 laser missile\nwait 0.6");
    let speeds: Vec<f32> = shots(&world).iter().map(|shot| shot.velocity.z.round()).collect();
    assert_eq!(speeds, [-250.0, -250.0]);
}

#[test]
fn shots_pass_through_the_holes_of_a_grate_but_the_ship_does_not() {
    for (alpha, passed) in [(0, 2), (255, 0)] {
        let (mut table, flags) = (Table::default(), TextureFlags::CUT_OUT);
        table.textures.push(TexturePage {
            name: "Grate".into(),
            image: "grate.ogf".into(),
            flags,
            ..TexturePage::default()
        });
        let image =
            Image::from_rgba("grate.ogf", PixelFormat::Argb1555, 2, 2, &[[9, 9, 9, alpha]; 4])
                .unwrap();
        let mut world =
            run_with(&paned("Grate"), data(&table, &[("grate.ogf", image.to_bytes().unwrap())]));
        fly(&mut world, "hold 0.1 laser\nwait 0.6");
        assert_eq!(shots(&world).len(), passed);
        fly(&mut world, "hold 3 forward\nexpect room 0");
    }
}

#[test]
fn a_destroyable_face_is_wrecked_by_a_shot_and_stays_solid() {
    let mut world = run_with(&paned("Special"), special(TextureFlags::DESTROYABLE));
    fly(&mut world, "hold 0.1 laser\nhold 3 forward\nexpect room 0");
    assert!(world.scene(1.0).faces.values().all(|face| face.destroyed));
    assert_eq!(world.scene(1.0).faces.len(), 1);
}

#[test]
fn a_robot_is_told_of_the_hit_then_of_the_damage_and_dies_below_zero() {
    let mut builder = hall();
    let robot = place(&mut builder, ObjectType::ROBOT, "Drone", Vec3::Z * 60.0);
    let mut world = run(&builder);
    let (listener, ship) = (listen(&mut world), world.player().ship());
    fly(&mut world, "hold 0.1 laser\nwait 0.3");
    let mut heard = listener.take();
    heard.retain(|(_, event)| !matches!(event, Event::AiNotice { .. }));
    let [(_, Event::Collide(shot)), (_, damaged), ..] = heard[..] else { panic!("{heard:?}") };
    let (attacker, shot) = (Some(ship), Some(shot));
    assert_eq!(damaged, Event::Damaged { amount: 6.0, attacker, shot, kind: DamageKind::Energy });
    assert_eq!(world.object(robot).unwrap().shields, 38.0);
    assert_eq!(world.object(robot).unwrap().position(), Vec3::Z * 60.0);
    fly(&mut world, "hold 1.3 laser\nexpect gone \"The Drone\"");
    assert_eq!(listener.take().last(), Some(&(Receiver::Object(robot), Event::Destroyed)));
    assert!(!world.scene(1.0).sprites.is_empty());
}

#[test]
fn a_script_can_cancel_damage_and_an_invulnerable_object_takes_none() {
    let mut builder = hall();
    let robot = place(&mut builder, ObjectType::ROBOT, "Drone", Vec3::Z * 60.0);
    let (mut scripted, mut armoured) = (run(&builder), run(&builder));
    answer(&mut scripted, |_, _, event| {
        if let Event::Damaged { amount, .. } = event {
            *amount = 0.0;
        }
        true
    });
    armoured.object_mut(robot).unwrap().destroyable = false;
    for world in [&mut scripted, &mut armoured] {
        fly(world, "hold 2 laser missile");
        assert_eq!(world.object(robot).unwrap().shields, 50.0);
    }
}

#[test]
fn a_blast_reaches_the_shooter_but_not_through_a_wall() {
    let mut builder = row(&[-20.0, 25.0, 100.0]);
    let sheltered = place(&mut builder, ObjectType::ROBOT, "Drone", Vec3::Z * 35.0);
    let mut world = run(&builder);
    fly(&mut world, "hold 0.2 missile");
    let rough_gap = 24.0 + 2.8 * 3.0 / 8.0 + 1.3 * 3.0 / 16.0 - 6.8;
    assert_near(world.ship().shields, 100.0 - 20.0 * (1.0 - rough_gap / 30.0), 0.1);
    assert!(world.ship().velocity.z < -5.0);
    assert_eq!(world.object(sheltered).unwrap().shields, 50.0);
}

#[test]
fn a_blast_reaches_what_objects_pass_through() {
    let mut world = run(&row(&[-20.0, 25.0]));
    world.object_mut(world.player().ship()).unwrap().passes_objects = true;
    fly(&mut world, "hold 0.2 missile");
    assert!(world.ship().shields < 95.0);
}

#[test]
fn a_real_ship_page_gives_its_own_flight_guns_and_ammunition() {
    let Some(path) = adit_testkit::real_path("data/archives/EXTRA13.HOG") else { return };
    let vfs = adit_vfs::Vfs::from_iter([adit_vfs::Mount::open(path).unwrap()]);
    let mut settings = Settings::default();
    settings.ship = Some("black pyro".into());
    let data = GameData::new(vfs, ["extra.gam"]);
    let mut world = World::new(hall().build().unwrap().into(), data.into(), &settings).unwrap();
    fly(&mut world, "hold 0.1 missile");
    let sides: Vec<f32> = shots(&world).iter().map(|shot| shot.position().x).collect();
    assert!(
        sides.len() == 2 && (sides[0] - 2.8).abs() < 0.05 && (sides[1] + 2.8).abs() < 0.05,
        "{sides:?}"
    );
    assert_eq!(world.player().missiles(), 3);
    hold(&mut world, 4.0, forward());
    assert_near(world.ship().velocity.z, 5200.0 / 90.0, 0.01);
}

#[test]
fn a_wall_that_can_be_shot_into_a_grate_hides_nothing() {
    let level = hall().build().unwrap();
    let passes = |flags, wrecked_flags| {
        let page = |name: &str, flags| TexturePage {
            name: name.into(),
            destroyed: "Wreck".into(),
            flags,
            ..TexturePage::default()
        };
        let mut table = Table::default();
        table.textures.extend([page("Rock", flags), page("Wreck", wrecked_flags)]);
        let settings = boa_textures(&level, &data(&table, &[])).visibility_settings(&level);
        settings.see_through[usize::from(level.rooms[0].faces[0].texture)]
    };
    assert!(passes(TextureFlags::DESTROYABLE, TextureFlags::CUT_OUT));
    assert!(!passes(TextureFlags::DESTROYABLE, TextureFlags::empty()));
    assert!(!passes(TextureFlags::empty(), TextureFlags::CUT_OUT));
}
