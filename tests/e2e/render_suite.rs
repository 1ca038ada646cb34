//! Our own suite, `tests/render`: it passes with every driver, and fails on small faults.

use std::fs;
use std::path::PathBuf;

use adit_formats::hog::{self, Directory};
use adit_formats::image::Image;
use adit_level::Level;
use glam::Vec2;

use crate::run::{Finished, Scratch};

fn files() -> Vec<PathBuf> {
    let folder = adit_testkit::repository().join("tests/render");
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// A copy of the folder, away from everything else in the repository.
pub(crate) fn copy_of_suite() -> Scratch {
    let scratch = Scratch::new();
    for file in files() {
        scratch.write(
            &format!("suite/{}", file.file_name().unwrap().display()),
            fs::read(&file).unwrap(),
        );
    }
    scratch
}

/// Runs the whole suite, and returns the adapter's description.
fn passes_with(variables: &[(&str, &str)]) -> Option<String> {
    let scratch = copy_of_suite();
    let run = Finished::of(
        scratch.command(&["regress", "suite", "--json"]).envs(variables.iter().copied()),
    );
    if run.stderr.contains("no graphics adapter") {
        adit_testkit::skip(&format!("it needs a graphics adapter that works with {variables:?}"));
        return None;
    }
    let results = run.exits(0).json();
    let pictures =
        files().iter().filter(|file| file.extension().is_some_and(|found| found == "png")).count();
    assert_eq!(results["passed"], pictures, "every PNG in the folder must belong to a case");
    assert!(!scratch.path("regress-failures").exists());
    results["adapter"].as_str().map(str::to_owned)
}

#[test]
fn the_suite_passes() {
    passes_with(&[]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_suite_passes_on_opengl() {
    let Some(adapter) = passes_with(&[("WGPU_BACKEND", "gl")]) else { return };
    assert!(adapter.to_lowercase().contains("gl"), "{adapter}");
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn the_suite_passes_when_mesa_has_only_sse2() {
    passes_with(&[("GALLIUM_OVERRIDE_CPU_CAPS", "sse2")]);
}

/// Changes one file in the generated mission, and expects `case` to notice.
fn fails_with(case: &str, file: &str, change: impl Fn(&[u8]) -> Vec<u8>) {
    run_changed(case, file, change).exits(1).says(&format!("FAILED  {case}: outliers"));
}

fn run_changed(case: &str, file: &str, change: impl Fn(&[u8]) -> Vec<u8>) -> Finished {
    let scratch = copy_of_suite();
    let archive = scratch.read("suite/rooms.mn3");
    let directory = Directory::parse(&archive).unwrap().value;
    let files = directory.entries().iter().map(|entry| {
        let bytes = entry.slice(&archive).unwrap();
        (&entry.name, if entry.name == file { change(bytes) } else { bytes.to_vec() })
    });
    scratch.write("suite/rooms.mn3", hog::pack(files).unwrap());
    scratch.adit(&["regress", &format!("suite/{case}.case")])
}

fn fails_with_level(case: &str, change: impl Fn(&mut Level)) {
    fails_with(case, "indoors.d3l", |bytes| {
        let mut level = Level::parse(bytes).unwrap().value;
        change(&mut level);
        level.to_bytes().unwrap()
    });
}

const LIGHTMAP_BAY: usize = 1;

#[test]
fn saving_the_level_again_does_not_by_itself_fail_the_suite() {
    let saved = |bytes: &[u8]| Level::parse(bytes).unwrap().value.to_bytes().unwrap();
    run_changed("02-lightmaps", "indoors.d3l", saved).exits(0);
}

#[test]
fn a_dropped_face_fails_the_suite() {
    fails_with_level("02-lightmaps", |level| {
        let room = level.rooms.get_mut(LIGHTMAP_BAY).unwrap();
        let pillar_front =
            room.faces.iter().position(|face| room.points(face).all(|point| point.z == 39.0));
        room.faces.remove(pillar_front.unwrap());
    });
}

#[test]
fn a_flipped_texture_fails_the_suite() {
    for upside_down in [false, true] {
        fails_with("01-handedness", "Red.ogf", |bytes| {
            let image = Image::parse(bytes).unwrap().value;
            let mut pixels = image.to_rgba().pixels;
            pixels.chunks_mut(image.width() as usize).for_each(<[_]>::reverse);
            if upside_down {
                pixels.reverse();
            }
            let flipped = Image::from_rgba(
                image.name(),
                image.format(),
                image.width(),
                image.height(),
                &pixels,
            );
            flipped.unwrap().with_mips().to_bytes().unwrap()
        });
    }
}

#[test]
fn a_lightmap_one_texel_off_fails_the_suite() {
    for direction in [Vec2::X, Vec2::NEG_Y] {
        fails_with_level("02-lightmaps", |level| {
            let texel = direction / f32::from(level.lightmaps.pages[0].width);
            let faces = &mut level.rooms.get_mut(LIGHTMAP_BAY).unwrap().faces;
            faces
                .iter_mut()
                .flat_map(|face| &mut face.corners)
                .for_each(|corner| corner.lightmap_uv += texel);
        });
    }
}
