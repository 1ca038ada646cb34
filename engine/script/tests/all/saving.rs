use adit_bytes::Writer;
use adit_script::{Instance, Module, NONE, Setup};
use adit_world::Receiver;

use crate::host::Spy;
use crate::lab::{Run, at_start, interpreter, world};

fn busy() -> String {
    let start = r#"aSetLevelTimer(0.3, 1) aObjSaveHandle("Bot", 3) aStoreObjectInPositionClipboard("Pad")
        aMissionSetFlag(2, true) aUserFlagSet(4, true) aCinematicSimple("Route", "", "Bot", 1.5) aObjDelete("Twin")"#;
    at_start(&start.replace("\"\"", "none"))
        + r#"script 1 "Tick" when level timer limit 5 do
               aUserVarAdd(qRandomValue(0, 9), 2) aShowHUDMessageF("%f", qUserVarValue(2)) aSetLevelTimer(0.3, 1)
             end
             script 2 "Late" when object "Bot" movie-end if aMissionGetFlag(2) and qUserFlag(4) then
               aMoveObjectToPositionClipboard(qObjSavedHandle(3)) aShowHUDMessage("Moved")
             end"#
}

#[test]
fn a_restored_game_goes_on_as_the_saved_one_does() {
    let mut first = Run::new(&busy());
    first.wait(0.8);
    let saved = first.host.save(&mut first.world).unwrap();
    let mut second = Run::new(&busy());
    second.wait(3.0).host.mission().set_flag(2, false);
    second.world = first.world.clone();
    second.host.restore(&mut second.world, &saved).unwrap();
    assert_eq!(second.host.save(&mut second.world).unwrap(), saved);
    let [first, second] = [first, second].map(|mut run| {
        run.host.take_trace();
        (run.wait(3.0).host.take_trace(), run.object("Bot").unwrap().pose())
    });
    assert!(first.0.contains("Moved"), "{}", first.0);
    assert_eq!(first, second);
}

#[test]
fn a_levels_state_has_the_size_that_the_games_has() {
    let (module, mut run, mut out) = (interpreter(&busy()), Run::new(""), Writer::new());
    let cx = &mut run.host.context(&mut run.world);
    module.save_instance(cx, Instance { script: 0, token: 0 }, NONE, &mut out);
    assert_eq!(out.offset(), 4 * 3 + 477);
}

#[test]
fn memory_comes_back_and_its_owner_is_told() {
    let spy = Spy::level();
    let mut run = Run::with(world(), Setup::with_level_module(spy.clone()));
    let (host, bot) = (run.host.clone(), Receiver::Object(run.handle("Bot")));
    host.allocate(bot, 12, 20).unwrap().fill_from(b"twenty bytes of data");
    let block = host.mission().allocate("boss", 1, 2).unwrap();
    host.mission().attach(block).unwrap().fill_from(b"ok");
    let saved = host.save(&mut run.world).unwrap();
    host.free(host.memory(bot, 12).unwrap().as_ptr());
    host.mission().block(block).unwrap().bytes.fill_from(b"no");
    spy.take();
    host.restore(&mut run.world, &saved).unwrap();
    assert_eq!(spy.take(), ["level destroy 1", "level create 1", "level MEMRESTORE 12"]);
    assert_eq!(host.memory(bot, 12).unwrap().to_vec(), b"twenty bytes of data");
    assert_eq!(host.mission().block(block).unwrap().bytes.to_vec(), b"ok");
}

#[test]
fn a_save_of_other_scripts_is_refused_and_a_damaged_one_does_no_harm() {
    let mut run = Run::new(&busy());
    run.host.allocate(Receiver::Level, 1, 4).unwrap();
    let (saved, snapshot) = (run.host.save(&mut run.world).unwrap(), run.world.clone());
    let mut other = Run::new(&at_start(""));
    let error = other.host.restore(&mut other.world, &saved).unwrap_err();
    assert!(error.to_string().contains("other scripts"));
    for bytes in adit_testkit::damaged(&saved, 1, 400) {
        run.world = snapshot.clone();
        if run.host.restore(&mut run.world, &bytes).is_ok() {
            run.wait(0.05);
        }
    }
}

#[test]
fn what_the_game_forgets_goes_on_too() {
    let scripts = r#"
        script 0 "Prepare" when level start do
          aDestroyAllRobotsSpareHandle("Bot") aComplexCinematicStart()
          aComplexCinematicTrack("Bot", 0, 1)
          aComplexCinematicCameraOnPath("Route") aSetLevelTimer(0.2, 0)
        end
        script 1 "Use" when level timer do
          aDestroyAllRobotsEnd() aComplexCinematicEnd("Show", 5)
        end"#;
    let mut first = Run::new(scripts);
    let cx = first.host.context(&mut first.world);
    let sound = cx.find(adit_dallas::Type::Sound, "Asked for later");
    let kind = cx.kind_id(adit_level::ObjectType::ROBOT, "Unlisted").unwrap();
    let saved = first.host.save(&mut first.world).unwrap();

    let mut second = Run::new(scripts);
    second.wait(0.5).world = first.world.clone();
    second.host.restore(&mut second.world, &saved).unwrap();
    let cx = second.host.context(&mut second.world);
    assert_eq!(cx.name_of(adit_dallas::Type::Sound, sound).as_deref(), Some("Asked for later"));
    assert_eq!(cx.kind_name(adit_level::ObjectType::ROBOT, kind).as_deref(), Some("Unlisted"));
    second.wait(0.5);
    assert!(second.object("Bot").is_some() && second.object("Twin").is_none());
    assert!(second.world.is_in_cut_scene());
}

#[test]
fn state_that_the_first_release_saved_goes_on() {
    // Mission flag 2, no countdown, and a closing cut-scene that ends at half a second.
    let own = b"\x01\x02\0\0\0\xFF\xFF\xFF\xFF\x01\0\0\0\0\0\0\x3F\x01\0\0\0\xFF\xFF\xFF\xFF";
    let (no_timers_or_chunks, no_mission_memory) = ([0; 4 + 64 + 4], [0; 5]);
    let module = [&b"\x01\x0Aadit host\0"[..], &[own.len() as u8, 0, 0, 0], own].concat();
    let body = [&no_timers_or_chunks[..], &module, &no_mission_memory].concat();
    let saved = [&b"OSIRIS\0\x01"[..], &(body.len() as u32 + 12).to_le_bytes(), &body].concat();
    let mut run = Run::with(world(), Setup::default());
    run.host.restore(&mut run.world, &saved).unwrap();
    assert!(run.host.mission().flag(2) && run.wait(0.4).world.outcome().is_none());
    assert_eq!(run.wait(0.2).world.outcome(), Some(adit_world::Outcome::Won));
}
