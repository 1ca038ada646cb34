//! Cut-scenes as demos hold them, and back.

use adit_demo::{Cinematic, Span, State};
use adit_level::Location;
use adit_scene::Film;
use adit_world::{CutScene, CutSceneFlags, Pose, Transition, Viewpoint, World};
use glam::{Mat3, Vec3};

/// What is left of the cut-scene that a world is running.
pub(crate) fn remainder(world: &World) -> Option<Cinematic> {
    /// One that began longer ago than this has opened already.
    const JUST_BEGUN: f32 = 0.1;
    let ((scene, age), camera) = (world.cut_scene()?, world.object(world.cut_scene_camera()?)?);
    let seconds = Some(scene.seconds - age).filter(|&left| left > 0.0)?;
    let span = |range: [f32; 2]| {
        let [one, other] =
            range.map(|share| ((share * scene.seconds - age) / seconds).clamp(0.0, 1.0));
        if one == other { Span::NEVER } else { Span { start: one.min(other), end: one.max(other) } }
    };
    let mut cinematic = Cinematic::default();
    cinematic.camera = Some(camera.handle().slot() as u16);
    cinematic.target = scene.target.map(|target| target.slot() as u16);
    // The camera's flight is in the pose records.
    cinematic.fixed = Some(crate::record::pose(camera));
    (cinematic.seconds, cinematic.flags) = (seconds, scene.flags.bits());
    cinematic.caption = crate::record::storable(&scene.caption);
    [cinematic.captioned, cinematic.tracking, cinematic.viewing] =
        [scene.captioned, scene.tracking, scene.viewing].map(span);
    cinematic.opening = if age < JUST_BEGUN { scene.opening as i32 } else { 0 };
    cinematic.closing = scene.closing as i32;
    Some(cinematic)
}

/// The bars, caption and fade of a demo at a game time.
pub(crate) fn film<D>(frame: &State<D>, time: f32) -> Film {
    let anywhere = Viewpoint::Point(Pose::new(Vec3::ZERO, Mat3::IDENTITY), Location::default());
    let Some((cinematic, since)) = frame.cinematic() else {
        let Some((closing, ended)) = frame.closed_cinematic() else { return Film::default() };
        let mut over = CutScene::new(anywhere, None, 0.0, "");
        over.closing = Transition::from_number(closing);
        return over.film((time - ended).max(0.0));
    };
    let mut scene = CutScene::new(anywhere, None, cinematic.seconds, &cinematic.caption);
    scene.flags = CutSceneFlags::from_bits_truncate(cinematic.flags);
    let Span { start, end } = cinematic.captioned;
    scene.captioned = if (start + end).is_finite() { [start, end] } else { CutScene::NEVER };
    [scene.opening, scene.closing] =
        [cinematic.opening, cinematic.closing].map(Transition::from_number);
    // It looks as at its last moment until the frame in which it ends.
    scene.film((time - since).min(cinematic.seconds - 1e-3).max(0.0))
}
