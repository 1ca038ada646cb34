use crate::support::*;
#[test]
fn dump() {
    let d = "/work/shared/expected/game-scenarios";
    for n in [
        "kill",
        "shot-straight",
        "shot-rocket",
        "shot-bounce",
        "shot-homing",
        "blast",
        "children-impact",
        "children-timeout",
    ] {
        let vfs =
            adit_vfs::Vfs::from_iter([adit_vfs::Mount::open(format!("{d}/proving.mn3")).unwrap()]);
        let level = Level::parse(&vfs.read(&format!("{n}.d3l")).unwrap()).unwrap().value;
        let mut world = World::new(
            level.into(),
            GameData::new(vfs, ["proving.gam"]).into(),
            &Settings::default(),
        )
        .unwrap();
        let input =
            FlightInput::parse(&std::fs::read(format!("{d}/{n}.flight")).unwrap()).unwrap().value;
        let (mut pilot, mut out) = (Pilot::new(&input), Vec::new());
        while let Some(c) = pilot.controls(&world).unwrap() {
            world.step(&c);
            write_poses(&world, world.steps(), &mut out).unwrap();
        }
        std::fs::write(format!("/tmp/flightw/{n}.jsonl"), out).unwrap();
    }
}
#[test]
fn speed() {
    let cpu = || std::fs::read_to_string("/proc/thread-self/schedstat").unwrap().split(' ').next().unwrap().parse::<f64>().unwrap() / 1e6;
    for weapon in ["", "Laser", "Concussion", "Homing"] {
        let (level, data) = real("Polaris.d3l").unwrap();
        let mut world = World::new(level.clone(), data, &Settings::default()).unwrap();
        let rooms: Vec<_> = level.rooms.iter().filter(|(_, r)| !r.is_external()).map(|(n, r)| (n, r.bounds())).collect();
        let mut rng = fastrand::Rng::with_seed(1);
        let mut robots = Vec::new();
        while robots.len() < 200 {
            let (n, b) = rooms[rng.usize(..rooms.len())];
            let at = b.min + b.size() * vec3(rng.f32(), rng.f32(), rng.f32());
            if world.locate(at, Location::Room(n)) != Some(Location::Room(n)) { continue; }
            let h = world.create(ObjectType::ROBOT, "Drone", Pose::new(at, Mat3::from_rotation_y(rng.f32() * 6.0)), Location::Room(n), None).unwrap();
            world.object_mut(h).unwrap().destroyable = false;
            robots.push(h);
        }
        let (t, mut fired) = (cpu(), 0);
        for _ in 0..1000 {
            world.player_mut().invulnerable_seconds = 1.0;
            let n = world.objects().filter(|o| o.object_type() == SHOT).count();
            for _ in n..if weapon.is_empty() { 0 } else { 500 } { fired += 1; if let Some(s) = world.fire(robots[rng.usize(..200)], weapon, None) { world.object_mut(s).unwrap().velocity *= 0.4; } }
            world.step(&Controls::default());
            world.take_happenings();
        }
        println!("SPEED {weapon}: {:.3} ms a step, {fired} fired", (cpu() - t) / 1000.0);
    }
}
