//! The binary interface, through a C module that knows it only as numbers.

use std::sync::LazyLock;

use adit_level::{GeneratorStatus, GoalFlags, PortalFlags};
use adit_script::{Event, EventId};
use adit_world::{Damage, DamageKind, Happening, Joint, Message, Receiver, Task};
use glam::vec3;
use tempfile::TempDir;

use crate::{Run, STRICT, folder};

/// Built as anyone else would build it, with no watchdog.
pub(crate) static PROBE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = folder(&[("probe.c", include_bytes!("probe.c"))]);
    let mut command = std::process::Command::new("cc");
    command.args(["-shared", "-fPIC", "probe.c", "-o", "probe.so"]).args(STRICT);
    assert!(command.current_dir(&folder).status().unwrap().success());
    std::fs::read(folder.path().join("probe.so")).unwrap()
});

/// In the order of the probe's list.
#[derive(Clone, Copy)]
pub(crate) enum Command {
    ReadObjects,
    ChangeWorld,
    GiveGoals,
    StartTimers,
    UseFiles,
    KeepMemory,
    ReportMemory,
    TryEverything,
    AskForWhatIsLacking,
    Loop,
    RaiseAgain,
    Recurse,
    LoopSilently,
    RecurseSilently,
    SetAndGetBack,
    PutOnAShow,
}

const NO_LINES: [&str; 0] = [];

pub(crate) fn probe() -> (Run, TempDir) {
    let folder = folder(&[
        ("cell.so", &PROBE),
        ("Cell.Msg", b"\xEF\xBB\xBFa=1\r\n\r\nb=too long\rc=\xC3\xA9"),
    ]);
    let mut run = Run::from(folder.path(), 0).unwrap();
    assert_eq!(run.messages(), ["pet created"]);
    (run, folder)
}

impl Run {
    pub(crate) fn obey(&mut self, command: Command) -> Vec<String> {
        self.command(command as i32);
        self.messages()
    }
}

#[test]
fn a_module_reads_objects_and_gets_only_the_listed_results() {
    let (mut run, _folder) = probe();
    assert_eq!(run.obey(Command::ReadObjects), NO_LINES);
    assert_eq!(run.host.warnings(), NO_LINES);
}

#[test]
fn operations_and_values_change_the_world() {
    let (mut run, _folder) = probe();
    run.command(Command::ChangeWorld as i32);
    let (world, hall) = (&run.world, run.world.room(0).unwrap());
    assert_eq!((hall.wind, hall.pulse.0), (vec3(1.0, 2.0, 3.0), 0.29));
    assert_eq!((hall.fog_on, hall.fog.color, hall.fog.depth), (true, vec3(0.25, 0.5, 0.75), 90.0));
    assert_eq!(world.face_texture(0, 1).as_deref(), Some("Lava"));
    assert!(world.portal_flags(0, 0).unwrap().contains(PortalFlags::RENDERED));
    assert!(!world.portal_flags(1, 0).unwrap().contains(PortalFlags::RENDERED));
    assert!(world.door(run.handle("Gate")).unwrap().is_locked());
    assert_eq!((run.object("Guard").shields, run.object("Guard").ghost), (7.0, true));
    assert_eq!((world.player().keys, world.player().energy), (0b10, 42.0));
    assert_eq!(world.player().inventory().items()[0].label, "Tiddles");
    assert!(world.matcen(0).unwrap().status.contains(GeneratorStatus::ACTIVE));
    assert!(world.goals()[0].flags.contains(GoalFlags::COMPLETED) && run.host.mission().flag(5));
    assert_eq!(world.animation_frame(run.handle("Box")), Some(4.0));
    let line = Happening::Message(Message::colored("100% café", [0x10, 0x20, 0x30]));
    assert!(world.happenings().contains(&line));
    assert!(
        world
            .happenings()
            .iter()
            .any(|h| matches!(h, Happening::SoundStarted(s) if &*s.name == "Hum"))
    );
    assert!(!run.messages().iter().any(|line| line.starts_with("line ")));
    assert_eq!(run.host.warnings(), NO_LINES);
}

#[test]
fn what_is_set_is_got_back_at_its_own_size() {
    let (mut run, _folder) = probe();
    assert_eq!(run.obey(Command::SetAndGetBack), ["Plasma cannon selected"]);
    assert_eq!(run.host.warnings(), NO_LINES);
}

#[test]
fn effects_are_seen_and_a_closing_cut_scene_ends_the_level() {
    let (mut run, _folder) = probe();
    assert_eq!(run.obey(Command::PutOnAShow), NO_LINES);
    assert_eq!(run.world.cut_scene().unwrap().0.caption, "The end");
    run.steps(20);
    let scene = run.world.scene(1.0);
    assert!(scene.sprites.len() > 3 && !scene.beams.is_empty() && run.world.outcome().is_none());
    run.steps(20);
    assert_eq!(run.world.outcome(), Some(adit_world::Outcome::Won));
}

#[test]
fn a_goal_takes_its_variable_arguments_from_registers_and_the_stack() {
    let (mut run, _folder) = probe();
    assert_eq!(run.obey(Command::GiveGoals), NO_LINES);
    let (parent, child) = (run.handle("Pet"), run.handle("Guard"));
    let docking = Task::Dock { target: child, parent, point: 2, child, joint: Joint::Radius(0.75) };
    assert_eq!(run.object("Pet").ai.errand(1).unwrap().task, docking);
    run.steps(240);
    let lines = run.messages();
    assert!(
        ["goal 77 in slot 3", "goal 78 in slot 0"].iter().all(|l| lines.contains(&l.to_string())),
        "{lines:?}"
    );
    assert!(run.object("Guard").position().distance(vec3(30.0, 0.0, 20.0)) < 1.0);
    assert!(run.object("Box").position().distance(vec3(-30.0, 20.0, 20.0)) < 1.0);
}

#[test]
fn timers_reach_the_level_a_trigger_and_an_object() {
    let (mut run, _folder) = probe();
    assert_eq!(run.obey(Command::StartTimers), ["cancelled 0x302 for 1"]);
    run.steps(30);
    assert_eq!(run.messages(), ["timer 1 for 0", "timer 2 for 2", "timer 1 for 0"]);
}

#[test]
fn the_host_heeds_changed_damage_and_a_refused_default() {
    let (mut run, _folder) = probe();
    let (crate_, mut damage) = (run.handle("Box"), Damage::new(50.0, DamageKind::Scripted));
    damage.attacker = Some(run.world.ship().handle());
    let object = run.world.object_mut(crate_).unwrap();
    (object.shields, object.destroyable) = (10.0, true);
    run.world.damage(crate_, damage);
    assert_eq!(run.object("Box").shields, 9.5);
    assert!(!run.send(Receiver::Object(crate_), &mut Event::new(EventId::USE, &[])));
    assert_eq!(run.messages(), NO_LINES);
}

#[test]
fn a_text_file_is_read_by_lines_in_the_encoding_of_the_game() {
    let (mut run, _folder) = probe();
    assert_eq!(run.obey(Command::UseFiles), ["3 [a=1]", "0 []", "7 [b=too l]", "3 [c=é]"]);
    assert!(run.host.warnings().iter().any(|warning| warning.contains("past the end")));
}

#[test]
fn a_fresh_module_goes_on_from_saved_state_and_memory() {
    let (mut run, _folder) = probe();
    assert_eq!(run.obey(Command::KeepMemory), NO_LINES);
    let saved = run.host.save(&mut run.world).unwrap();
    let (mut later, _other_folder) = probe();
    later.host.restore(&mut later.world, &saved).unwrap();
    assert_eq!(later.obey(Command::ReportMemory), ["1234 56"]);
    assert_eq!(later.host.mission().find("probe", 7), Some(0x10001));
    later.host.end(&mut later.world);
    assert_eq!(later.messages(), ["shut down"]);
}

#[test]
fn what_is_lacking_is_logged_once_and_changes_nothing() {
    let (mut run, _folder) = probe();
    assert_eq!(run.obey(Command::AskForWhatIsLacking), NO_LINES);
    let (warnings, names) = (run.host.warnings(), ["OBJECT_ID", "S_CREATION_TEXTURE"]);
    assert_eq!(warnings.len(), names.len());
    assert!(
        warnings.iter().zip(names).all(|(warning, name)| warning.contains(name)),
        "{warnings:?}"
    );
}

#[test]
fn no_entry_operation_or_selector_minds_meaningless_values() {
    let (mut run, _folder) = probe();
    for _ in 0..40 {
        run.obey(Command::GiveGoals);
        let lines = run.obey(Command::TryEverything);
        assert!(!lines.iter().any(|line| line.starts_with("line ")), "{lines:?}");
        run.steps(2);
        run.world.scene(0.5);
    }
    let warnings = run.host.warnings();
    assert!(warnings.len() < 1000 && !warnings.iter().any(|warning| warning.contains("bug")));
    assert_eq!(run.host.stopped_scripts(), NO_LINES);
}
