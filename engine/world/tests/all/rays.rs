//! The flags of the rays that scripts cast.

use crate::robots::{page, play};
use crate::support::*;

fn cast(world: &World, from: Vec3, to: Vec3, flags: ProbeFlags) -> Option<(f32, Touch)> {
    let mut ray = Probe::ray(from, Location::Room(0), to);
    (ray.flags, ray.ignore) = (flags | ProbeFlags::OBJECTS, Some(world.player().ship()));
    let (contact, touch) = world.cast_for_script(&ray, &[])?;
    Some(((contact.point.z * 10.0).round() / 10.0, touch))
}

#[test]
fn a_robot_is_its_model_its_sphere_or_its_inside_too() {
    let (world, [_]) = play(hall(), page(|_| {}), [Vec3::Z * 50.0]);
    let (from, inside, to) = (vec3(1.0, 1.0, 0.0), vec3(1.0, 1.0, 50.0), vec3(1.0, 1.0, 99.0));
    assert_eq!(cast(&world, from, to, ProbeFlags::empty()), Some((48.0, Touch::Model)));
    let (z, touch) = cast(&world, from, to, ProbeFlags::ROBOTS_AS_SPHERES).unwrap();
    assert!(z < 46.5 && touch == Touch::Sphere);
    assert_eq!(cast(&world, inside, to, ProbeFlags::empty()), None);
    assert_eq!(cast(&world, inside, to, ProbeFlags::OBJECT_BACK_FACES), Some((52.0, Touch::Model)));
}

#[test]
fn the_back_of_a_wall_stops_only_a_ray_that_asks_for_it() {
    let (world, from) = (run(&row(&[-50.0, 50.0])), Vec3::Z * 60.0);
    assert_eq!(cast(&world, from, Vec3::ZERO, ProbeFlags::empty()), None);
    assert_eq!(cast(&world, from, Vec3::ZERO, ProbeFlags::BACK_FACES), Some((50.0, Touch::Back)));
}

#[test]
fn a_shot_stops_a_ray_that_does_not_skip_shots() {
    let (mut world, to) = (run(&hall()), Vec3::Z * 99.0);
    let pose = Pose::new(Vec3::Z * 50.0, Mat3::IDENTITY);
    world.create_shot("Laser", pose, Location::Room(0), None, Vec3::ZERO).unwrap();
    assert_eq!(cast(&world, Vec3::ZERO, to, ProbeFlags::empty()).unwrap().1, Touch::Sphere);
    assert_eq!(cast(&world, Vec3::ZERO, to, ProbeFlags::SKIP_SHOTS), None);
}
