//! Messages, music, speech and sounds.

use adit_dallas::Type;
use adit_level::Handle;
use adit_world::Message;

use super::format::printf;
use super::{Entry, rgb};
use crate::{Context, Value};

pub(super) const FUNCTIONS: &[Entry] = functions! { cx;
    aShowHUDMessage(text: &str) => cx.world.show(line(text, None));
    aShowHUDMessageI(text: &str, number: i32) => cx.world.show(line(text, Some(number.into())));
    aShowHUDMessageF(text: &str, number: f32) => cx.world.show(line(text, Some(number.into())));
    aShowHUDMessageObj(text: &str, to: Handle) => for_pilot(cx, to)?.show(line(text, None));
    aShowHUDMessageObjF(text: &str, to: Handle, number: f32) =>
        for_pilot(cx, to)?.show(line(text, Some(number.into())));
    aShowColoredHUDMessage(red: i32, green: i32, blue: i32, text: &str) =>
        cx.world.show(colored(text, rgb(red, green, blue)));
    aShowColoredHUDMessageObj(red: i32, green: i32, blue: i32, text: &str, to: Handle) =>
        for_pilot(cx, to)?.show(colored(text, rgb(red, green, blue)));
    aAddGameMessage(entry: &str, headline: &str) => cx.world.post_message(headline, entry);

    aMusicSetRegion(region: i32, _player: i32) => cx.world.set_music_region(region.try_into().ok()?);
    aMusicSetRegionAll(region: i32) => cx.world.set_music_region(region.try_into().ok()?);
    aSoundPlaySteaming(file: &str, volume: f32) => cx.world.speak(file, volume);
    aSoundPlaySteamingText(file: &str, volume: f32) => cx.world.speak(file, volume);
    aSoundPlaySteamingObj(file: &str, to: Handle, volume: f32) =>
        for_pilot(cx, to)?.speak(file, volume);

    aSoundPlay2D(sound: i32, volume: f32) =>
        _ = cx.world.play_sound(&cx.name_of(Type::Sound, sound)?, volume);
    aSoundPlay2DObj(sound: i32, to: Handle, volume: f32) => {
        let name = cx.name_of(Type::Sound, sound)?;
        for_pilot(cx, to)?.play_sound(&name, volume);
    };
    // The game ignores this volume, and levels were balanced that way.
    aSoundPlayObject(sound: i32, object: Handle, _volume: f32) =>
        _ = cx.world.play_sound_on(&cx.name_of(Type::Sound, sound)?, object, 1.0);
    aSoundStopObj(object: Handle) => cx.world.stop_sounds_on(object);
    aSoundVolumeObj(object: Handle, volume: f32) => cx.world.set_sound_volume_on(object, volume);
};

fn for_pilot<'a>(cx: &'a mut Context, to: Handle) -> Option<&'a mut adit_world::World> {
    cx.world.stands_for_pilot(to).then_some(cx.world)
}

fn line(format: &str, argument: Option<Value>) -> Message {
    Message::scripted(&printf(format, argument), None)
}

fn colored(format: &str, color: [u8; 3]) -> Message {
    Message::scripted(&printf(format, None), Some(color))
}
