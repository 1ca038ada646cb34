//! Cut-scenes and the pop-up view.

use std::cell::RefMut;

use adit_level::{Handle, Location};
use adit_world::{CutScene, CutSceneFlags as F, Pose, StockScene, Transition, Viewpoint};
use glam::{Mat3, Vec3};

use super::Entry;
use crate::Context;

const NO_PATH: Viewpoint = Viewpoint::Path(usize::MAX);
const CAPTION_EFFECTS: F = F::CAPTION_WIPES.union(F::CAPTION_FADES);
const CAPTION_PLACES: F = F::CAPTION_AT_TOP.union(F::CAPTION_IN_MIDDLE).union(F::CAPTION_LOW);
const TARGET_RULES: F = F::NEEDS_TARGET.union(F::SKIP_MOVES_TARGET);

pub(super) const FUNCTIONS: &[Entry] = functions! { cx;
    aCinematicSimple(path: usize, caption: &str, target: Handle, seconds: f32, fades: bool) => {
        let mut scene = CutScene::new(Viewpoint::Path(path), Some(target), seconds, caption);
        scene.opening = opening(fades);
        cx.world.play_cut_scene(scene);
    };
    aCinematicStop() => cx.world.stop_cut_scene();

    aCinematicIntro(camera: usize, caption: &str, _unused: i32, flight: usize, seconds: f32) =>
        cx.world.play_stock_scene(StockScene::Intro { camera, flight }, seconds, caption);
    aStartEndlevelSequence(camera: Handle, flight: usize, seconds: f32, caption: &str) =>
        cx.world.play_stock_scene(StockScene::EndingFrom { camera, flight }, seconds, caption);
    aStartEndlevelSequencePath(camera: usize, flight: usize, seconds: f32, caption: &str) =>
        cx.world.play_stock_scene(StockScene::Ending { camera, flight }, seconds, caption);
    aFadeWhiteAndEndlevel(seconds: f32, caption: &str) =>
        cx.world.play_stock_scene(StockScene::WhiteOut, seconds, caption);
    aFadeAndMovePlayer(player: Handle) => {
        let (pose, location) = cx.host.shared.borrow().clipboard.filter(|_| cx.is_ship(player))?;
        cx.world.play_stock_scene(StockScene::Move(pose, location), 0.0, "");
    };

    aComplexCinematicStart() => {
        let mut scene = CutScene::new(NO_PATH, None, 0.0, "");
        scene.flags |= F::NEEDS_TARGET;
        cx.host.shared.borrow_mut().draft_scene = Some(scene);
    };
    aComplexCinematicEnd(caption: &str, seconds: f32) => {
        let mut scene = cx.host.shared.borrow_mut().draft_scene.take()?;
        (scene.caption, scene.seconds) = (caption.into(), seconds);
        cx.world.play_cut_scene(scene);
    };
    aComplexCinematicTrack(target: Handle, first: f32, last: f32) => {
        let mut scene = draft(cx)?;
        (scene.target, scene.tracking) = (Some(target), [first, last]);
    };
    aComplexCinematicCameraOnPath(path: usize) => draft(cx)?.camera = Viewpoint::Path(path);
    aComplexCinematicCameraAtStoredPt(room: u32) => {
        let (pose, _) = cx.host.shared.borrow().clipboard?;
        draft(cx)?.camera = point(pose.position, room);
    };
    aComplexCinematicCameraAtPoint(position: Vec3, room: u32) =>
        draft(cx)?.camera = point(position, room);
    aComplexCinematicText(first: f32, last: f32) => draft(cx)?.captioned = [first, last];
    aComplexCinematicCameraView(first: f32, last: f32) => draft(cx)?.viewing = [first, last];
    aComplexCinematicPlayerDisabled(first: f32, last: f32) => draft(cx)?.disabled = [first, last];
    aComplexCinematicQuickExit(first: f32, last: f32) => draft(cx)?.skippable = [first, last];
    aComplexCinematicStartTrans(fades: bool) => draft(cx)?.opening = opening(fades);
    aComplexCinematicEndTrans(number: i32) => draft(cx)?.closing = Transition::from_number(number);
    aComplexCinematicTextMode(bits: u32) => set_flags(cx, CAPTION_EFFECTS, bits)?;
    aComplexCinematicTextLayoutMode(bits: u32) => set_flags(cx, CAPTION_PLACES, bits)?;
    aComplexCinematicScreenMode(bits: u32) => set_flags(cx, F::FULL_SCREEN, bits)?;
    aComplexCinematicFlags(bits: u32) => set_flags(cx, TARGET_RULES, bits)?;

    aCreatePopupView(gun: i32, object: Handle, seconds: f32, zoom: f32) =>
        cx.world.open_popup(object, gun.try_into().ok(), seconds, zoom);
    aClosePopupView() => cx.world.close_popup();
};

fn draft<'a>(cx: &'a Context) -> Option<RefMut<'a, CutScene>> {
    RefMut::filter_map(cx.host.shared.borrow_mut(), |shared| shared.draft_scene.as_mut()).ok()
}

fn set_flags(cx: &Context, group: F, bits: u32) -> Option<()> {
    draft(cx)
        .map(|mut scene| scene.flags = (scene.flags - group) | F::from_bits_retain(bits) & group)
}

fn opening(fades: bool) -> Transition {
    if fades { Transition::FadeIn } else { Transition::None }
}

fn point(position: Vec3, room: u32) -> Viewpoint {
    Viewpoint::Point(Pose::new(position, Mat3::IDENTITY), Location::from_bits(room))
}
