use adit_formats::table::{self, GenericFlags, GenericPage, ItemDrop, ObjectClass, Physics};

use crate::support::*;

/// A robot of three parts, 50 ahead of the ship, whose page `change` completes.
fn victim(change: impl FnOnce(&mut GenericPage)) -> (World, Handle) {
    let mut model = crate::doors::shutter(4.0);
    model.submodels = vec![model.submodels[0].clone(); 3];
    let mut page = GenericPage {
        class: ObjectClass::ROBOT,
        name: "Victim".into(),
        model: "victim.oof".into(),
        flags: GenericFlags::HAS_PHYSICS | GenericFlags::DESTROYABLE,
        physics: Physics { mass: 10.0, drag: 5.0, ..Physics::default() },
        hit_points: 10,
        score: 250,
        ..GenericPage::default()
    };
    change(&mut page);
    let token = |name: &str| GenericPage {
        class: ObjectClass::POWERUP,
        name: name.into(),
        flags: GenericFlags::HAS_PHYSICS,
        ..GenericPage::default()
    };
    let mut table = Table::default();
    table.generics.extend([page, token("Concussion"), token("Mega"), token("Energy")]);
    let mut builder = corridor(&[-20.0, 300.0]);
    let handle = place(&mut builder, ObjectType::ROBOT, "Victim", Vec3::Z * 50.0);
    let mut world = run_with(&builder, data(&table, &[("victim.oof", model.to_bytes().unwrap())]));
    // The model's animation would make it larger than the corridor.
    world.object_mut(handle).unwrap().radius = 5.0;
    (world, handle)
}

fn dying(flags: DeathFlags, delay: f32) -> (World, Handle) {
    let (mut world, robot) = victim(|_| {});
    world.kill(robot, Some(world.player().ship()), Some(Death { flags, delay }));
    (world, robot)
}

fn hit(world: &mut World, robot: Handle, amount: f32) {
    world.damage(robot, Damage::new(amount, DamageKind::Scripted));
}

/// The seconds until an object has left the world.
fn lasts(world: &mut World, handle: Handle) -> f32 {
    while world.object(handle).is_some() && world.time() < 9.0 {
        world.step(&Controls::default());
    }
    world.time()
}

fn debris(world: &World) -> Vec<adit_scene::Object> {
    world.scene(1.0).objects.into_iter().filter(|object| object.part.is_some()).collect()
}

#[test]
fn an_object_lives_with_no_shields_and_dies_below_that() {
    let (mut world, robot) = victim(|_| {});
    hit(&mut world, robot, 10.0);
    assert!(!world.object(robot).unwrap().is_dying());
    hit(&mut world, robot, 0.1);
    assert!(world.object(robot).unwrap().is_dying());
}

#[test]
fn a_scripted_death_leaves_it_immune_until_its_shields_are_set() {
    let (mut world, robot) = victim(|page| page.flags |= GenericFlags::SCRIPTED_DEATH);
    let state = |world: &World| world.object(robot).map(|o| (o.shields, o.awaits_death));
    [99.0, 5.0].into_iter().for_each(|amount| hit(&mut world, robot, amount));
    assert_eq!(state(&world), Some((0.0, true)));
    world.set_shields(robot, 20.0);
    hit(&mut world, robot, 5.0);
    assert_eq!(state(&world), Some((15.0, false)));
}

#[test]
fn deaths_are_drawn_by_their_chances_and_the_rest_are_the_default() {
    let listed = table::Death { flags: 0, delay: [5.0, 6.0], chance: 25 };
    let (mut fresh, robot) = victim(|page| page.deaths = vec![listed]);
    let mut counts = [0; 4];
    for _ in 0..160 {
        (0..7).for_each(|_| _ = fresh.random());
        let mut world = fresh.clone();
        world.kill(robot, None, None);
        counts[[0.1, 2.1, 3.1, 6.1].partition_point(|&limit| limit < lasts(&mut world, robot))] +=
            1;
    }
    let is_near = |(count, expected): (i32, i32)| (count - expected).abs() < 15;
    assert!(counts.into_iter().zip([80, 20, 20, 40]).all(is_near), "{counts:?}");
}

#[test]
fn the_score_comes_after_the_delay_which_each_hit_shortens() {
    let (mut world, robot) = dying(DeathFlags::SPARKS, 2.0);
    (0..10).for_each(|_| hit(&mut world, robot, 1.0));
    wait(&mut world, 1.0);
    assert!(world.score() == 0 && !world.scene(1.0).lines.is_empty());
    assert_near(lasts(&mut world, robot), 2.0 * 0.975_f32.powi(10), 0.03);
    assert_eq!((world.score(), world.kills()), (250, 1));
}

#[test]
fn an_animated_death_lasts_as_long_as_its_animation_if_there_is_one() {
    let range = table::AnimationRange { first: 2, last: 8, seconds: 1.5 };
    let (mut world, robot) = victim(|page| {
        page.flags |= GenericFlags::HAS_AI;
        page.animations.iter_mut().for_each(|class| class[1] = range);
    });
    world.start();
    world.kill(robot, None, Some(Death { flags: DeathFlags::ANIMATED, delay: 7.0 }));
    wait(&mut world, 0.75);
    assert_near(world.animation_frame(robot).unwrap(), 5.0, 0.2);
    assert_near(lasts(&mut world, robot), 1.75, 0.04);
    let (mut world, robot) = dying(DeathFlags::ANIMATED, 7.0);
    assert!(lasts(&mut world, robot) < 0.02);
}

#[test]
fn a_falling_robot_explodes_on_the_floor_and_a_thrown_one_goes_through_the_ceiling() {
    let (mut world, robot) = dying(DeathFlags::FALLS, 8.0);
    assert!((0.5..1.2).contains(&lasts(&mut world, robot)), "{}", world.time());
    let (mut world, robot) = dying(DeathFlags::RISES | DeathFlags::STEADY, 2.0);
    wait(&mut world, 1.0);
    let thrown = world.object(robot).unwrap();
    assert!(thrown.position().y > 20.0 && thrown.orientation() == Mat3::IDENTITY);
}

#[test]
fn each_part_but_the_first_flies_off_stays_in_the_level_and_ends() {
    let (mut world, _) = dying(DeathFlags::BREAKS_UP | DeathFlags::FIREBALL, 0.0);
    assert_eq!(debris(&world).iter().map(|o| o.part).collect::<Vec<_>>(), [Some(1), Some(2)]);
    assert_eq!(world.scene(1.0).beams.len(), 10, "splinters");
    assert_eq!(world.scene(1.0).sprites.len(), 1, "the fireball");
    for _ in 0..46 {
        wait(&mut world, 0.1);
        assert!(debris(&world).iter().all(|o| o.position.truncate().abs().max_element() < 20.0));
    }
    assert_eq!(debris(&world), []);
}

#[test]
fn only_an_explosion_has_the_pages_blast() {
    for (flags, is_hurt) in [(DeathFlags::FIREBALL, true), (DeathFlags::BLAST_RING, false)] {
        let (mut world, robot) = victim(|page| (page.blast_radius, page.damage) = (100.0, 20.0));
        world.kill(robot, None, Some(Death { flags, delay: 0.0 }));
        wait(&mut world, 0.2);
        assert_eq!(
            (world.ship().shields < 100.0, world.ship().velocity.z < -1.0),
            (is_hurt, is_hurt)
        );
        assert_eq!(world.scene(1.0).sprites.iter().any(|sprite| sprite.hole.is_some()), !is_hurt);
    }
}

#[test]
fn a_wreck_stays_as_scenery_and_a_fading_one_goes_two_seconds_later() {
    let (mut world, robot) = dying(DeathFlags::REMAINS, 0.5);
    let listener = listen(&mut world);
    wait(&mut world, 1.0);
    world =
        World::load(world.level().clone(), world.data().clone(), &world.save().unwrap()).unwrap();
    hold(&mut world, 2.0, forward());
    assert_eq!(world.object(robot).unwrap().object_type(), ObjectType::DEBRIS);
    assert!(world.scene(1.0).objects.len() == 2 && world.ship().position().z > 70.0);
    assert_eq!(listener.take(), []);
    let (mut world, robot) = dying(DeathFlags::FADES_AFTER, 0.0);
    wait(&mut world, 1.0);
    assert_near(world.scene(1.0).objects[1].opacity, 0.5, 0.02);
    assert_near(lasts(&mut world, robot), 2.0, 0.04);
    assert_eq!(world.score(), 250);
}

#[test]
fn the_second_drop_says_when_each_is_left_out() {
    let cases: [(_, _, &[_]); 4] = [
        ("Concussion", 0, &["Concussion", "Concussion", "Energy"]),
        ("Concussion", 3, &["Energy"]),
        ("Mega", 1, &["Mega", "Mega", "Energy"]),
        ("Mega", 3, &["Mega", "Mega"]),
    ];
    for (first, flags, expected) in cases {
        let entry =
            |object: &str, count| ItemDrop { flags, chance: 1.0, count, object: object.into() };
        let (mut world, robot) = victim(|page| page.drops = [entry(first, 2), entry("Energy", 1)]);
        world.kill(robot, None, Some(Death { flags: DeathFlags::empty(), delay: 0.0 }));
        let dropped = || world.objects().filter(|o| o.object_type() == ObjectType::POWERUP);
        assert_eq!(dropped().map(Object::kind_name).collect::<Vec<_>>(), expected);
        assert!(dropped().all(|o| (0.1..=17.5).contains(&o.velocity.abs().max_element())));
    }
}

#[test]
fn a_page_with_absurd_numbers_dies_in_bounded_work() {
    let mut random = fastrand::Rng::with_seed(1);
    for wild in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e30, -1.0, 0.0].repeat(3) {
        let (mut world, robot) = victim(|page| {
            let flags = random.u32(..) | DeathFlags::FIREBALL.bits();
            page.deaths = vec![table::Death { flags, delay: [0.05, wild.min(0.1)], chance: 255 }];
            (page.blast_radius, page.blast_time, page.damage) = (wild, wild, wild);
            page.animations[0][1] =
                table::AnimationRange { first: i16::MAX, last: -1, seconds: wild };
            (page.physics.mass, page.physics.drag) = (wild, wild);
            let itself =
                ItemDrop { flags: 0, chance: wild, count: i16::MAX, object: "Victim".into() };
            page.drops = [itself.clone(), itself];
        });
        world.object_mut(robot).unwrap().radius = wild;
        world.kill_by(robot, None, wild, None);
        wait(&mut world, 0.15);
        assert!(
            world.scene(0.5).objects.iter().all(|object| object.position.is_finite()),
            "{wild}"
        );
        assert!(world.objects().count() <= 66, "{wild}");
    }
}
