//! Cut-scenes and the pop-up view.

use adit_scene::{Caption, CaptionPlace};
use adit_world::{CutSceneFlags, Outcome};
use glam::vec3;

use super::{Case, case};
use crate::lab::{Run, forward};

const BEGIN: &str = r#"aComplexCinematicStart() aComplexCinematicCameraOnPath("Route")
    aComplexCinematicTrack("Bot", 0, 1)"#;
const PLAY: &str = r#"aComplexCinematicEnd("Hi", 0.9)"#;
const SIMPLE: &str = r#"aCinematicSimple("Route", "Hi", "Bot", 0.9, false)"#;

fn built(call: &'static str, seen: fn(&Run) -> bool) -> Case {
    case(call, seen).following(BEGIN).then(PLAY)
}

fn is_showing(run: &Run) -> bool {
    run.scene().film.letterbox
}

fn is_seen_from(run: &Run, x: f32) -> bool {
    (run.scene().camera.position.x - x).abs() < 1.0
}

fn caption(run: &Run) -> Option<Caption> {
    run.scene().film.caption
}

fn has_won(run: &Run) -> bool {
    run.world.outcome() == Some(Outcome::Won) && !run.world.message_log().is_empty()
}

#[rustfmt::skip]
pub(super) fn cases() -> Vec<Case> {
    vec![
        case(SIMPLE, |r| is_showing(r) && is_seen_from(r, 40.0) && caption(r).is_some()),
        case("aCinematicStop()", |r| !is_showing(r)).following(SIMPLE),
        case(r#"aCinematicIntro("Route", "Hi", none, "Route", 5)"#,
            |r| is_showing(r) && r.world.ship().position().x > 39.0),
        case(r#"aStartEndlevelSequence("Pad", "Route", 0.3, "Bye")"#, has_won),
        case(r#"aStartEndlevelSequencePath("Route", "Route", 0.3, "Bye")"#, has_won),
        case(r#"aFadeWhiteAndEndlevel(0.3, "Bye")"#, has_won),
        case("aFadeAndMovePlayer($P)", |r| is_seen_from(r, 0.0) && r.world.ship().position().x > 99.0)
            .following(r#"aStoreObjectInPositionClipboard("Pad")"#),

        case("aComplexCinematicStart()", is_showing)
            .then(r#"aComplexCinematicCameraOnPath("Route") aComplexCinematicTrack("Bot", 0, 1) aComplexCinematicEnd("Hi", 1)"#),
        case(PLAY, is_showing).following(BEGIN),
        case(r#"aComplexCinematicCameraOnPath("Route")"#, is_showing)
            .following(r#"aComplexCinematicStart() aComplexCinematicTrack("Bot", 0, 1)"#).then(PLAY),
        built(r#"aComplexCinematicTrack("Twin", 0, 1)"#, |r| r.scene().camera.forward().x > 0.9),
        case(r#"aComplexCinematicCameraAtStoredPt("Annex")"#, |r| is_seen_from(r, 100.0)).then(PLAY)
            .following(r#"aComplexCinematicStart() aComplexCinematicTrack("Bot", 0, 1) aStoreObjectInPositionClipboard("Pad")"#),
        built(r#"aComplexCinematicCameraAtPoint((90, 0, 0), "Annex")"#,
            |r| r.scene().camera.position == vec3(90.0, 0.0, 0.0)),
        built("aComplexCinematicText(0.7, 1)", |r| caption(r).is_none()),
        built("aComplexCinematicCameraView(0.7, 1)", |r| is_seen_from(r, 0.0)),
        built("aComplexCinematicPlayerDisabled(0.7, 1)", |r| r.world.ship().position().z > -29.0).flying(forward()),
        built("aComplexCinematicQuickExit(0.2, 1)", |r| !is_showing(r)).flying(forward()),
        built("aComplexCinematicStartTrans(true)", |r| r.scene().film.fade.w > 0.5),
        built("aComplexCinematicEndTrans(1)", |r| r.scene().film.shield > 0.0),
        built("aComplexCinematicTextMode(0)", |r| caption(r).unwrap().opacity == 1.0),
        built("aComplexCinematicTextLayoutMode(16)", |r| caption(r).unwrap().place == CaptionPlace::Top),
        built("aComplexCinematicScreenMode(1)", |r| !is_showing(r) && is_seen_from(r, 40.0)),
        built("aComplexCinematicFlags(0x200)",
            |r| r.world.cut_scene().unwrap().0.flags == CutSceneFlags::CAPTION_WIPES | CutSceneFlags::SKIP_MOVES_TARGET),

        case(r#"aCreatePopupView(-1, "Eye", 5, 2)"#,
            |r| r.world.popup_camera(1.0).is_some_and(|c| c.position.x == -100.0 && c.field_of_view < 41.0)),
        case("aClosePopupView()", |r| r.world.popup_camera(1.0).is_none())
            .following(r#"aCreatePopupView(-1, "Eye", 5, 2)"#),
    ]
}
