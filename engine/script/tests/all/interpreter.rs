use std::rc::Rc;

use adit_dallas::{Program, Type, standard};
use adit_script::{Interpreter, Setup, TraceDetail, Value};
use adit_world::Outcome;

use crate::lab::{LOCK, Run, at_start, forward, interpreter, world};

fn say(text: &str) -> String {
    format!(" aShowHUDMessage(\"{text}\") ")
}

#[test]
fn scripts_run_in_the_order_of_the_file_up_to_their_limits() {
    let [a, b, c] = ["a", "b", "c"].map(say);
    let text = format!(
        r#"script 9 "A" when level frame limit 2 do {a} end
           script 1 "B" when level frame once if qTimesScriptExecuted_DALLAS(9) == 2 then {b} end
           script 5 "C" when level start do {c} end"#
    );
    assert_eq!(Run::new(&text).wait(0.2).messages(), ["c", "a", "a", "b"]);
}

#[test]
fn breaking_the_chain_skips_later_scripts_and_the_doors_own() {
    let run_with = |chain: &str| {
        let text = format!(
            r#"script 0 "A" when object "Hatch" collision {chain} if qObjIsPlayer(IT) then end
               script 1 "B" when object "Hatch" collision once do {} end"#,
            say("later")
        );
        let mut run = Run::new(&text);
        run.fly(&forward(), 2.5);
        (run.said("later"), run.scene().doors[&LOCK] > 0.0)
    };
    assert_eq!(run_with("break-chain"), (false, false));
    assert_eq!(run_with("chain 43246756"), (true, true));
}

#[test]
fn and_and_or_stop_as_soon_as_they_can() {
    let body = r#"if false and qPlayerClosest("Bot", 0) != none then end
        if true or qPlayerClosest("Bot", 0) != none then end
        aShowHUDMessageF("%.0f", qUserVarValue(0))"#;
    assert_eq!(Run::new(&at_start(body)).messages(), ["0"]);
}

#[test]
fn an_event_raised_by_an_action_runs_inside_it_before_the_counter_rises() {
    let text = at_start(
        r#"aGoalEnableDisable(0, "Enter") aGoalEnableDisable(0, "Leave") aGoalCompleted("Enter", 1)"#,
    ) + r#"script 1 "Once" when level goal-complete once do
               aShowHUDMessageI("in %d", qTimesScriptExecuted_DALLAS(1))
               aGoalCompleted("Leave", 1)
               if event.goal == "Enter" then aShowHUDMessageI("out %d", qTimesScriptExecuted_DALLAS(1)) end
             end"#;
    assert_eq!(Run::new(&text).messages(), ["in 0", "in 0", "out 1"]);
}

#[test]
fn the_level_starts_before_objects_are_created_and_their_end_is_announced() {
    let text = format!(
        r#"script 0 "C" when object "bot" created do {} aObjDelete(ME) end
           script 1 "D" when object "bot" destroyed do {} end
           script 2 "S" when level start do {} end
           script 3 "N" when object "Nobody" created do {} end"#,
        say("created"),
        say("destroyed"),
        say("start"),
        say("never")
    );
    assert_eq!(Run::new(&text).wait(0.1).messages(), ["start", "created", "destroyed"]);
}

#[test]
fn slots_out_of_range_are_ignored_and_some_variables_can_be_integers() {
    let body = r#"aUserVarSet(25, 1) aUserFlagSet(32, true) aObjSaveHandle("Bot", 20) aUserVarSet(7, 2.9)
        if qUserVarValue(25) == 0 and not qUserFlag(32) and qObjSavedHandle(20) == none then
          aShowHUDMessageF("%.1f", qUserVarValue(7))
        end"#;
    assert_eq!(Run::new(&format!("integer-variable 7 {}", at_start(body))).messages(), ["2.0"]);
}

#[test]
fn a_missing_message_says_so() {
    let source =
        format!("adit-dallas 1 {}", at_start(r#"aShowHUDMessage("Lost") aShowHUDMessage(none)"#));
    let program = Program::parse(source.as_bytes()).unwrap().value;
    let run = Run::with(
        world(),
        Setup::with_level_module(Interpreter::new("lab", program, Default::default())),
    );
    assert_eq!(run.messages(), ["*Message Not Found*", "*MESSAGE_ERROR*"]);
}

#[test]
fn a_free_name_still_finds_a_goal() {
    assert!(Run::new(&at_start(r#"aGoalCompleted(name "enter", 1)"#)).said("Completed: Enter"));
}

#[test]
fn what_is_not_supported_is_logged_once_and_the_script_goes_on() {
    let text = r#"script 0 "F" when level frame if not qMine() then aUserVarInc(0) end"#;
    let module = Rc::new(interpreter(text));
    let mut setup = Setup::default();
    setup.level_module = Some(module.clone());
    let warnings = Run::with(world(), setup).wait(0.1).host.warnings();
    assert_eq!(module.runs(0), Some(6));
    assert_eq!(warnings.len(), 1);
    assert!(warnings[0].starts_with("qMine is no standard function"));
}

#[test]
fn cut_scenes_send_what_scripts_wait_for() {
    let text = at_start(r#"aCinematicIntro("Route", "Well|met", none, "Route", 0.5)"#)
        + r#"script 1 "A" when level player-movie-end once do aCinematicSimple("Route", "Look", "Bot", 0.5) end
             script 2 "B" when object "Bot" movie-end do
               aComplexCinematicStart() aComplexCinematicCameraOnPath("Route") aComplexCinematicTrack("Pad", 0, 1) aComplexCinematicEnd("There", 0.5)
             end
             script 3 "C" when object "Pad" movie-end do aAIGoalPickUpObject("Bot", 0, "Crate", 0, true, high, 0x100, 6) end
             script 4 "D" when object "Bot" ai-goal-complete if event.ai-goal == 6 then
               aStartEndlevelSequencePath("Route", "Route", 0.5, "Bye")
             end"#;
    let mut run = Run::new(&text);
    assert_eq!(run.wait(2.0).world.outcome(), None);
    assert_eq!(run.wait(6.0).world.outcome(), Some(Outcome::Won));
    let logged: Vec<_> = run.world.message_log().iter().map(|(_, text)| text).collect();
    assert_eq!(logged, ["Well", "met", "Look", "There", "Bye"]);
}

#[test]
fn a_script_that_raises_its_own_event_is_stopped_and_the_rest_go_on() {
    for hits in [1, 3] {
        let text = format!(
            r#"script 0 "Poke" when level frame do aObjApplyDamage("Bot", 0) end
               script 1 "Echo" when object "Bot" damaged do {} end
               script 2 "Timer" when level timer do aEndLevel() end
               script 3 "Start" when level start do aSetLevelTimer(0.5, 0) end"#,
            "aObjApplyDamage(ME, 0) ".repeat(hits)
        );
        let mut run = Run::new(&text);
        assert_eq!(run.wait(1.0).world.outcome(), Some(Outcome::Won));
        let stopped = run.host.stopped_scripts();
        assert_eq!(stopped.len(), 1);
        assert!(
            stopped[0].starts_with(r#"stopped the script of object "Bot" for the event DAMAGED"#)
        );
    }
}

#[test]
fn a_script_that_branches_for_ever_without_going_deep_is_stopped() {
    let text = r#"script 0 "Poke" when object "Bot" created do aObjApplyDamage(ME, 0) end "#
        .to_owned()
        + r#"script 1 "Fan" when object "Bot" damaged if qUserVarValue(0) < 50 then
               aUserVarInc(0) aObjApplyDamage(ME, 0) aObjApplyDamage(ME, 0) aUserVarDec(0)
             end"#;
    assert!(Run::new(&text).host.stopped_scripts()[0].ends_with("calls without ending"));
}

#[test]
fn the_trace_shows_events_with_what_followed_under_them() {
    let text = r#"script 0 "W" when trigger "Wire" activated break-chain do
                    aSetLevelTimer(0.1, 3) aGoalCompleted("Enter", 1)
                  end
                  script 1 "G" when level goal-complete do aSoundPlay2D("Beep", 1) end"#;
    let mut setup = Setup::with_level_module(interpreter(text));
    setup.trace = Some(TraceDetail::Calls);
    let trace = Run::with(world(), setup).fly(&forward(), 1.0).host.take_trace();
    let lines: Vec<_> =
        trace.lines().map(|line| &line[9..]).filter(|l| !l.starts_with("  sound")).collect();
    let expected = [
        "level: LEVELSTART",
        r#"trigger "Wire": COLLIDE it=player"#,
        "  aSetLevelTimer(0.1, 3)",
        "  timer 3 for level in 0.1 s",
        r#"  aGoalCompleted("Enter", 1)"#,
        r#"  goal "Enter" is complete"#,
        r#"  level: LEVEL_GOAL_COMPLETE goal="Enter""#,
        r#"    aSoundPlay2D("Beep", 1)"#,
        r#"    sound "Beep""#,
        r#"  message "Completed: Enter""#,
        "  breaks the chain",
        "level: TIMER id=3",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn no_argument_makes_a_function_panic() {
    const FLOATS: [f32; 8] = [0.0, -1.0, 0.5, 30.0, 1e-30, f32::MAX, f32::NEG_INFINITY, f32::NAN];
    const INTEGERS: [i32; 8] = [0, 0, 1, 1, -1, 7, i32::MAX, i32::MIN];
    for seed in 0..60 {
        let (mut random, mut run) = (fastrand::Rng::with_seed(seed), Run::new(""));
        let handles: Vec<_> =
            run.world.objects().map(|object| object.handle().0.cast_signed()).collect();
        run.host.context(&mut run.world).find(Type::Texture, "Moss");
        for _ in 0..300 {
            let function = random.choice(standard::functions()).unwrap();
            let arguments = function.parameters.iter().map(|parameter| match parameter.kind {
                Type::Object | Type::Door if random.u8(..8) > 0 => {
                    (*random.choice(&handles).unwrap()).into()
                }
                kind if kind.is_real() => random.choice(FLOATS).unwrap().into(),
                kind if kind.is_text() => random.choice(["", "%s%d%f", "Drone"]).unwrap().into(),
                _ => Value::from(random.choice(INTEGERS).unwrap()),
            });
            let arguments: Vec<_> = arguments.collect();
            if !function.name.to_lowercase().contains("level") {
                assert!(
                    run.host.context(&mut run.world).call(&function.name, &arguments).is_some()
                );
            }
            if random.u8(..4) == 0 {
                run.fly(&forward(), 0.02).scene();
            }
        }
        assert!(run.world.objects().all(|object| object.position().is_finite()), "seed {seed}");
    }
}

#[test]
fn a_powerup_is_picked_up_at_half_the_fraction_of_its_radius() {
    for (child, fraction) in [("Crate", 1.0), ("Gem", 0.5)] {
        let call = format!("aAIGoalPickUpObjectRad(\"Bot\", 0, \"{child}\", 1, high, 0, 7)");
        let run = Run::new(&at_start(&call));
        let task = run.object("Bot").unwrap().ai.errand(3).unwrap().task;
        let adit_world::Task::Dock { joint, .. } = task else { panic!("{task:?}") };
        assert_eq!(joint, adit_world::Joint::Radius(fraction));
    }
}

#[test]
fn only_a_portal_that_the_level_marks_can_be_blocked() {
    let run = Run::new(&at_start(r#"aPortalBlockageSet(enable, 0, "Vault")"#));
    let flags = run.world.portal_flags(crate::lab::VAULT, 0).unwrap();
    assert!(!flags.contains(adit_level::PortalFlags::BLOCKED));
}
