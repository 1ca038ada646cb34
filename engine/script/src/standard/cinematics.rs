//! Stand-ins for cut-scenes. There is no camera work, and the pilot keeps control; but the caption
//! shows, the events of the start and the end come on time, and a closing scene ends the level.

use adit_level::Handle;
use adit_world::Message;

use super::Entry;
use super::pending::Completion;
use crate::value::handle;
use crate::{Context, NONE};

/// How long the fade around a move of the player takes.
const FADE_SECONDS: f32 = 1.0;

pub(super) const STAND_INS: &[Entry] = functions! { cx;
    aCinematicSimple(_path: i32, caption: &str, target: Handle, seconds: f32, _fades: bool) =>
        play(cx, caption, seconds, Completion::Movie(target));
    aCinematicIntro(_camera: i32, caption: &str, _unused: i32, _flight: i32, seconds: f32) =>
        play(cx, caption, seconds, Completion::Movie(cx.world.ship().handle()));
    aCinematicStop() => cx.hasten_cinematics();

    aStartEndlevelSequence(_camera: i32, _flight: i32, seconds: f32, caption: &str) =>
        play(cx, caption, seconds, Completion::Ending);
    aStartEndlevelSequencePath(_camera: i32, _flight: i32, seconds: f32, caption: &str) =>
        play(cx, caption, seconds, Completion::Ending);
    aFadeWhiteAndEndlevel(seconds: f32, caption: &str) =>
        play(cx, caption, seconds, Completion::Ending);
    aFadeAndMovePlayer(player: Handle) => {
        let (pose, location) = cx.host.shared.borrow().clipboard?;
        play(cx, "", FADE_SECONDS, Completion::Movie(player));
        cx.world.teleport(player, pose, location);
    };

    aComplexCinematicStart() => cx.host.shared.borrow_mut().cinematic_target = Some(NONE);
    aComplexCinematicTrack(target: i32, _start: f32, _end: f32) =>
        *cx.host.shared.borrow_mut().cinematic_target.as_mut()? = target;
    aComplexCinematicEnd(caption: &str, seconds: f32) => {
        let target = cx.host.shared.borrow_mut().cinematic_target.take()?;
        play(cx, caption, seconds, Completion::Movie(handle(target)));
    };
};

fn play(cx: &mut Context, caption: &str, seconds: f32, completion: Completion) {
    if !caption.trim().is_empty() {
        cx.world.show(Message::banner(caption.replace('|', " ")));
    }
    cx.promise(seconds, completion);
    let ship = cx.world.ship().handle();
    cx.announce_movie(if let Completion::Movie(target) = completion { target } else { ship }, true);
}
