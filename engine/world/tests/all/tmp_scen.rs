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
        let mut world = World::new(level.into(), GameData::new(vfs, ["proving.gam"]).into(), &{
            let mut s = Settings::default();
            let i: serde_json::Value =
                serde_json::from_slice(&std::fs::read(format!("{d}/index.json")).unwrap()).unwrap();
            s.ship =
                i["scenarios"].as_array().unwrap().iter().find(|x| x["name"] == n).unwrap()["ship"]
                    .as_str()
                    .map(Into::into);
            s
        })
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
