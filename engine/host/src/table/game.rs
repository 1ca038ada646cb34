//! Events, timers, names, sounds and the state of the game as a whole.

use adit_bytes::text::printable;
use adit_dallas::Type;
use adit_level::Handle;
use adit_script::{Event, EventId, NONE, Timer};
use adit_world::{Message, Receiver, STEP_SECONDS, SoundId};
use glam::Vec3;

use crate::host::Host;
use crate::layouts::{EventInfo, TimerInfo};
use crate::pointer::Ptr;

const ENGLISH: i32 = 0;
/// More than the eye can tell apart in one burst.
const MOST_SPARKS: i32 = 1000;
/// How a module starts to say that it wants another checksum. The two numbers follow.
const CHECKSUM_REFUSED: &str = "Game-Checksum FAIL";

entries! { host;
    // Nothing vouches for the format, so only arguments that are known to be there are read.
    0 mprintf(_channel: i32, format: String) => {
        log::debug!("{}: {}", host.home.stem, printable(format.trim_end()));
        if format.starts_with(CHECKSUM_REFUSED) {
            host.home.wanted_checksum.set(host.next::<u32>().and(host.next()));
        }
    };

    3 Obj_CallEvent(object: Handle, event: i32, info: EventInfo) -> bool = false =>
        host.send(Receiver::Object(host.living(object)?), event, info);
    4 Trgr_CallEvent(trigger: usize, event: i32, info: EventInfo) -> bool = false => {
        host.cx.world.trigger_flags(trigger)?;
        host.send(Receiver::Trigger(trigger), event, info)
    };

    53 Scrpt_CancelTimer(timer: i32) => host.cx.cancel_timer(timer);
    54 Scrpt_CreateTimer(info: TimerInfo) -> i32 = NONE => host.cx.start_timer(timer(info)?)?;
    60 Scrpt_TimerExists(timer: i32) -> bool = false => host.cx.timer_exists(timer);
    105 Scrpt_CancelTimerID(id: i32) => host.cx.cancel_timer_id(id);

    57 Game_GetTime() -> f32 = 0.0 => host.cx.world.time();
    58 Game_GetFrameTime() -> f32 = 0.0 => STEP_SECONDS;
    120 Game_GetDiffLevel() -> usize = 0 => host.cx.world.difficulty();
    121 Game_GetLanguage() -> i32 = ENGLISH => ENGLISH;
    67 Msn_FlagSet(flag: i32, on: bool) => host.cx.host.mission().set_flag(flag, on);
    68 Msn_FlagGet(flag: i32) -> bool = false => host.cx.host.mission().flag(flag);
    107 Game_EnableShip(ship: String, on: bool) => host.cx.world.allow_ship(&ship, on);
    108 Game_IsShipEnabled(ship: String) -> bool = false => host.cx.world.is_ship_allowed(&ship);
    71 Player_AddHudMessage(player: Handle, text: String) => {
        host.pilot(player)?;
        host.cx.world.show(Message::scripted(&text, None))
    };
    104 Game_CreateRandomSparks(
        count: i32, point: Ptr<Vec3>, _room: i32, _kind: i32, _force: f32
    ) => host.cx.world.emit_sparks(point.get()?, count.clamp(0, MOST_SPARKS) as usize);

    21 AI_GetPathID(name: String) -> i32 = NONE => host.cx.find(Type::Path, &name);
    66 Matcen_FindID(name: String) -> i32 = NONE => host.cx.find(Type::Matcen, &name);
    82 Sound_FindId(name: String) -> i32 = NONE => host.cx.find(Type::Sound, &name);
    96 Scrpt_FindSoundName(name: String) -> i32 = NONE => host.cx.find(Type::Sound, &name);
    97 Scrpt_FindRoomName(name: String) -> i32 = NONE => host.cx.find(Type::Room, &name);
    98 Scrpt_FindTriggerName(name: String) -> i32 = NONE => host.cx.find(Type::Trigger, &name);
    99 Scrpt_FindObjectName(name: String) -> i32 = NONE => host.cx.find(Type::Object, &name);
    102 Scrpt_FindDoorName(name: String) -> i32 = NONE => host.cx.find(Type::Door, &name);
    103 Scrpt_FindTextureName(name: String) -> i32 = NONE => host.cx.find(Type::Texture, &name);
    111 Scrpt_FindMatcenName(name: String) -> i32 = NONE => host.cx.find(Type::Matcen, &name);
    112 Scrpt_FindPathName(name: String) -> i32 = NONE => host.cx.find(Type::Path, &name);
    113 Scrpt_FindLevelGoalName(name: String) -> i32 = NONE => host.cx.find(Type::Goal, &name);
    100 Scrpt_GetTriggerRoom(trigger: usize) -> i32 = NONE =>
        host.cx.world.level().triggers.get(trigger)?.room as i32;
    101 Scrpt_GetTriggerFace(trigger: usize) -> i32 = NONE =>
        host.cx.world.level().triggers.get(trigger)?.face as i32;

    5 Sound_TouchFile(name: String) => _ = host.cx.world.data().sound(&name);
    79 Sound_Stop(playing: u32, _at_once: bool) => host.cx.world.stop_sound(SoundId(playing));
    80 Sound_Play2d(_player: Handle, sound: i32, volume: f32) -> i32 = NONE =>
        host.play(sound, None, volume)?;
    81 Sound_Play3d(object: Handle, sound: i32, volume: f32) -> i32 = NONE =>
        host.play(sound, Some(object), volume)?;
}

fn timer(info: TimerInfo) -> Option<Timer> {
    const REPEATS: u16 = 1;
    const TO_TRIGGER: u16 = 2;
    const TO_LEVEL: u16 = 4;
    const HAS_DETONATOR: u16 = 8;
    let flags = info.flags().get()?;
    let has = |flag| flags & flag != 0;
    let receiver = match (has(TO_TRIGGER), has(TO_LEVEL)) {
        (true, _) => Receiver::Trigger(info.trigger().get()?),
        (_, true) => Receiver::Level,
        _ => Receiver::Object(info.object().get()?),
    };
    let mut timer = Timer::new(receiver, info.id().get()?, info.interval().get()?);
    timer.repeats = info.repeats().get().filter(|_| has(REPEATS));
    timer.detonator = info.detonator().get().filter(|_| has(HAS_DETONATOR));
    Some(timer)
}

impl Host<'_> {
    fn send(&mut self, to: Receiver, id: i32, info: EventInfo) -> bool {
        let mut event = Event::new(EventId(id), &[]);
        info.load(&mut event);
        let continues = self.cx.send(to, &mut event);
        info.store(&event);
        continues
    }

    /// Starts a sound, on an object or nowhere, and gives the number by which it can be stopped.
    pub(super) fn play(&mut self, sound: i32, object: Option<Handle>, volume: f32) -> Option<i32> {
        let (name, world) = (self.cx.name_of(Type::Sound, sound)?, &mut *self.cx.world);
        let playing = match object {
            Some(object) => world.play_sound_on(&name, object, volume),
            None => world.play_sound(&name, volume),
        };
        Some(playing?.0.cast_signed())
    }
}
