use adit_script::{Setup, TIMER_SLOTS, Timer};
use adit_world::Receiver;

use crate::host::Spy;
use crate::lab::{Run, at_start, world};

fn spied() -> (Run, Spy) {
    let spy = Spy::level();
    let mut run = Run::with(world(), Setup::with_level_module(spy.clone()));
    // A thinking robot would fill the log.
    run.world.power_ai(run.handle("Bot"), false);
    spy.take();
    (run, spy)
}

fn start(run: &mut Run, id: i32, seconds: f32, change: impl FnOnce(&mut Timer)) -> Option<i32> {
    let mut timer = Timer::new(Receiver::Level, id, seconds);
    change(&mut timer);
    run.host.context(&mut run.world).start_timer(timer)
}

#[test]
fn timers_due_in_one_step_fire_in_the_order_of_their_slots() {
    let (mut run, spy) = spied();
    assert_eq!(start(&mut run, 1, 0.109, |_| {}), Some(0x100));
    assert_eq!(start(&mut run, 2, 0.101, |_| {}), Some(0x201));
    run.wait(0.3);
    assert_eq!(spy.take(), ["level TIMER 1", "level TIMER 2"]);
}

#[test]
fn a_repeater_fires_its_count_or_for_ever() {
    let (mut run, spy) = spied();
    start(&mut run, 1, 0.1, |timer| timer.repeats = Some(3));
    start(&mut run, 2, 0.1, |timer| timer.repeats = Some(-1));
    run.wait(1.05);
    let log = spy.take();
    let count = |line| log.iter().filter(|logged| *logged == line).count();
    assert_eq!((count("level TIMER 1"), count("level TIMER 2")), (3, 10));
}

#[test]
fn a_timer_ends_with_its_detonator_loudly_and_with_its_object_silently() {
    let (mut run, spy) = spied();
    let (bot, twin) = (run.handle("Bot"), run.handle("Twin"));
    start(&mut run, 1, 5.0, |timer| timer.detonator = Some(twin));
    let orphan = start(&mut run, 2, 5.0, |timer| timer.receiver = Receiver::Object(bot)).unwrap();
    [bot, twin].into_iter().for_each(|object| run.world.delete(object));
    run.wait(0.1);
    assert_eq!(spy.take(), ["level 1 DESTROY", "level destroy 1", "level TIMERCANCEL 1"]);
    assert!(!run.host.context(&mut run.world).timer_exists(orphan));
}

#[test]
fn cancelling_by_id_stops_only_the_first_and_the_slots_run_out() {
    let (mut run, spy) = spied();
    let started = (0..100).filter_map(|_| start(&mut run, 4, 0.1, |_| {})).count();
    run.host.context(&mut run.world).cancel_timer_id(4);
    assert_eq!((started, spy.take()), (TIMER_SLOTS, vec!["level TIMERCANCEL 0".to_owned()]));
    run.wait(0.2);
    assert_eq!(spy.take().len(), TIMER_SLOTS - 1);
}

#[test]
fn a_timer_that_restarts_itself_at_once_does_not_hang_the_step() {
    let text = at_start("aSetLevelTimer(0, 0)")
        + r#"script 1 "Again" when level timer do aShowHUDMessage("Tick") aSetLevelTimer(0, 0) end"#;
    // The first new timer lands in the next slot and fires in the same pass; the second lands behind.
    assert_eq!(Run::new(&text).wait(0.05).messages().len(), 6);
}

#[test]
fn a_handler_that_cancels_its_own_timer_loses_the_next_one_as_in_the_game() {
    let text = at_start("aSetLevelTimer(0.1, 0)")
        + r#"script 1 "Again" when level timer do aShowHUDMessage("Tick") aCancelTimer(0) aSetLevelTimer(0.1, 0) end"#;
    assert_eq!(Run::new(&text).wait(1.0).messages(), ["Tick"]);
}
