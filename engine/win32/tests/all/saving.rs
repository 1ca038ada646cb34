//! A game with Windows modules goes on exactly after it is loaded.

use adit_world::{Receiver, World};

use crate::{Run, SAVING, build};

const FILES: [(&str, &[u8]); 2] = [("cell.dll", SAVING), ("pets.dll", SAVING)];

fn saved_after(steps: usize) -> (Run, World, Vec<u8>) {
    let mut run = Run::start(&FILES);
    run.steps(steps);
    let saved = run.host.save(&mut run.world).unwrap();
    let world = run.world.clone();
    (run, world, saved)
}

fn restored(files: &[(&str, &[u8])], world: World, saved: &[u8]) -> adit_bytes::Result<Run> {
    let mut run = Run { world, ..Run::attach(files).unwrap() };
    run.host.restore(&mut run.world, saved).map(|()| run)
}

fn uninterrupted() -> Vec<String> {
    let mut run = Run::start(&FILES);
    run.steps(5);
    run.steps(3)
}

#[test]
fn neither_saving_nor_loading_changes_what_follows() {
    let (expected, (mut saver, world, saved)) = (uninterrupted(), saved_after(5));
    assert!(
        expected[1].starts_with("cell: own 6 chunk 6 global 6 heap 12 shared 12 "),
        "{expected:?}"
    );
    assert_eq!(saver.steps(3), expected);

    let mut loader = restored(&FILES, world.clone(), &saved).unwrap();
    assert_eq!(loader.said(), ["cell has its memory: 5", "pets has its memory: 5"]);
    assert_eq!(loader.steps(3), expected);
    assert!(
        loader.host.save(&mut loader.world).unwrap() == saver.host.save(&mut saver.world).unwrap()
    );

    saver.world = world;
    saver.host.restore(&mut saver.world, &saved).unwrap();
    saver.said();
    assert_eq!(saver.steps(3), expected);
}

#[test]
fn state_of_version_1_still_loads() {
    let (_, world, _) = saved_after(5);
    let mut run = restored(&FILES, world, include_bytes!("files/saving-1.state")).unwrap();
    run.said();
    assert_eq!(run.steps(3), uninterrupted());
}

#[test]
fn another_build_gets_what_the_game_would_have_saved() {
    let (Some(other), (_, world, saved)) = (build("saving", "-O0"), saved_after(5)) else { return };
    let mut run = restored(&[("cell.dll", &other), FILES[1]], world, &saved).unwrap();
    run.said();
    assert!(run.steps(1)[1].starts_with("cell: own 6 chunk 6 global 1 heap 2 shared -1"));
    assert!(run.host.warnings().concat().contains("saved with another build of cell.dll"));
}

#[test]
fn a_module_that_was_stopped_stays_so() {
    let mut run = Run::start(&FILES);
    run.command(Receiver::Level, 0, &[]);
    let saved = run.host.save(&mut run.world).unwrap();
    let mut run = restored(&FILES, run.world.clone(), &saved).unwrap();
    run.said();
    assert!(run.host.stopped_scripts()[0].starts_with("cell.dll was stopped before"));
    assert!(matches!(&run.steps(1)[..], [only] if only.starts_with("pets: own 1")));
}

#[test]
fn damaged_state_is_refused_or_runs_safely() {
    let (_, world, saved) = saved_after(1);
    let mut random = fastrand::Rng::with_seed(14);
    // Most of the state is pages of zeros, where damage tells nothing.
    let places: Vec<_> = (0..saved.len()).filter(|at| saved[*at] != 0).collect();
    for _ in 0..40 {
        let mut damaged = saved.clone();
        damaged[places[random.usize(..places.len())]] = random.u8(..);
        if let Ok(mut run) = restored(&FILES, world.clone(), &damaged) {
            run.steps(1);
            run.host.save(&mut run.world).unwrap();
        }
    }
}

#[test]
fn a_file_that_a_module_has_written_and_is_reading_is_kept() {
    let Some(dll) = build("guide", "-O1") else { return };
    let files = [("cell.dll", &dll[..])];
    let mut run = Run::start(&files);
    run.command(Receiver::Level, 0, &[]);
    assert_eq!(run.command(Receiver::Level, 1, &[]), ["read 11"]);
    let saved = run.host.save(&mut run.world).unwrap();
    let mut run = restored(&files, run.world.clone(), &saved).unwrap();
    assert_eq!(run.command(Receiver::Level, 1, &[]), ["read 22"]);
}
