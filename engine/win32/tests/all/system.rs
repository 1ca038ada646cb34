//! What modules get of Windows and its C library.

use crate::{Run, build};

#[test]
fn the_start_up_of_visual_cpp_6_gets_what_it_needs() {
    let Some(module) = build("vc6", "-O0") else { return };
    assert_eq!(Run::start(&[("cell.dll", &module)]).said(), ["line 0, 1 constructed"]);
}

#[test]
fn the_c_library_answers_as_microsofts_does() {
    let Some(module) = build("library", "-O1") else { return };
    let mut run = Run::start(&[("cell.dll", &module)]);
    assert_eq!(
        (run.said(), run.host.stopped_scripts()),
        (vec!["2 constructed".to_owned()], vec![])
    );
}
