//! Events, timers, names, sounds, cut-scenes and the state of the game as a whole.

use adit_dallas::Type;
use adit_script::{Event, EventId, NONE, Timer};
use adit_world::{Pose, Receiver, STEP_SECONDS, SoundId};
use glam::Vec3;

use crate::abi::{CannedCinematic, Cinematic, EventInfo, TimerInfo};
use crate::frame::entries;
use crate::host::{Host, handle, index, location, standard};
use crate::pointer::{Plain, Raw, Text};

const ENGLISH: i32 = 0;
/// More than the eye can tell apart in one burst.
const MOST_SPARKS: usize = 1000;

entries! { host;
    // The variable arguments are left unread, since nothing vouches for the format.
    0 mprintf(_channel: i32, format: Text) =>
        log::debug!(
            "{}: {}", host.home.stem, adit_bytes::text::printable(format.string().trim_end())
        );

    3 Obj_CallEvent(object: i32, event: i32, info: Option<&EventInfo>) -> bool = false =>
        host.send(Receiver::Object(host.object(object)?.handle()), event, info);
    4 Trgr_CallEvent(trigger: i32, event: i32, info: Option<&EventInfo>) -> bool = false => {
        host.cx.world.trigger_flags(index(trigger)?)?;
        host.send(Receiver::Trigger(index(trigger)?), event, info)
    };

    53 Scrpt_CancelTimer(timer: i32) => host.cx.cancel_timer(timer);
    54 Scrpt_CreateTimer(info: Option<&TimerInfo>) -> i32 = NONE =>
        host.cx.start_timer(timer(info?))?;
    60 Scrpt_TimerExists(timer: i32) -> u8 = 0 => host.cx.timer_exists(timer).into();
    105 Scrpt_CancelTimerID(id: i32) => host.cx.cancel_timer_id(id);

    57 Game_GetTime() -> f32 = 0.0 => host.cx.world.time();
    58 Game_GetFrameTime() -> f32 = 0.0 => STEP_SECONDS;
    120 Game_GetDiffLevel() -> i8 = 0 => host.cx.world.difficulty() as i8;
    121 Game_GetLanguage() -> i32 = ENGLISH => ENGLISH;
    67 Msn_FlagSet(flag: i32, on: u8) => host.cx.host.mission().set_flag(flag, on != 0);
    68 Msn_FlagGet(flag: i32) -> i32 = 0 => host.cx.host.mission().flag(flag).into();
    107 Game_EnableShip(ship: Text, on: u8) => host.enable_ship(&ship.string(), on != 0);
    108 Game_IsShipEnabled(ship: Text) -> bool = false =>
        standard!(host, qIsShipEnabled(&*ship.string())).flag();
    71 Player_AddHudMessage(player: i32, text: Text) => {
        host.pilot(player)?;
        host.show(&text.string(), super::calls::GREEN)
    };
    104 Game_CreateRandomSparks(count: i32, point: Raw, _room: i32, _kind: i32, _force: f32) => {
        let point = point.read::<Vec3>().filter(|point| point.is_usable())?;
        host.cx.world.emit_sparks(point, index(count)?.min(MOST_SPARKS))
    };

    21 AI_GetPathID(name: Text) -> i32 = NONE => host.cx.find(Type::Path, &name.string());
    66 Matcen_FindID(name: Text) -> i32 = NONE => host.cx.find(Type::Matcen, &name.string());
    82 Sound_FindId(name: Text) -> i32 = NONE => host.cx.find(Type::Sound, &name.string());
    96 Scrpt_FindSoundName(name: Text) -> i32 = NONE => host.cx.find(Type::Sound, &name.string());
    97 Scrpt_FindRoomName(name: Text) -> i32 = NONE => host.cx.find(Type::Room, &name.string());
    98 Scrpt_FindTriggerName(name: Text) -> i32 = NONE =>
        host.cx.find(Type::Trigger, &name.string());
    99 Scrpt_FindObjectName(name: Text) -> i32 = NONE => host.cx.find(Type::Object, &name.string());
    102 Scrpt_FindDoorName(name: Text) -> i32 = NONE => host.cx.find(Type::Door, &name.string());
    103 Scrpt_FindTextureName(name: Text) -> i32 = NONE =>
        host.cx.find(Type::Texture, &name.string());
    111 Scrpt_FindMatcenName(name: Text) -> i32 = NONE =>
        host.cx.find(Type::Matcen, &name.string());
    112 Scrpt_FindPathName(name: Text) -> i32 = NONE => host.cx.find(Type::Path, &name.string());
    113 Scrpt_FindLevelGoalName(name: Text) -> i32 = NONE =>
        host.cx.find(Type::Goal, &name.string());
    100 Scrpt_GetTriggerRoom(trigger: i32) -> i32 = NONE =>
        host.cx.world.level().triggers.get(index(trigger)?)?.room as i32;
    101 Scrpt_GetTriggerFace(trigger: i32) -> i32 = NONE =>
        host.cx.world.level().triggers.get(index(trigger)?)?.face as i32;

    5 Sound_TouchFile(name: Text) => _ = host.cx.world.data().sound(&name.string());
    79 Sound_Stop(playing: i32, _at_once: u8) =>
        host.cx.world.stop_sound(SoundId(playing.try_into().ok()?));
    80 Sound_Play2d(_player: i32, sound: i32, volume: f32) -> i32 = NONE =>
        host.play(sound, None, volume)?;
    81 Sound_Play3d(object: i32, sound: i32, volume: f32) -> i32 = NONE =>
        host.play(sound, Some(object), volume)?;

    94 Cine_Start(info: Option<&Cinematic>, caption: Text) -> bool = false => {
        let (info, caption) = (info?, caption.string());
        if info.callback.get() != 0 {
            host.unserved::<()>("the callback of a cut-scene");
        }
        standard!(
            host, aCinematicSimple(NONE, &*caption, info.target.get(), info.seconds.get(), false)
        );
        true
    };
    95 Cine_Stop() => _ = standard!(host, aCinematicStop());
    110 Cine_StartCanned(info: Option<&CannedCinematic>) => host.start_canned(info?)?;
}

fn timer(info: &TimerInfo) -> Timer {
    const REPEATS: u16 = 1;
    const TO_TRIGGER: u16 = 2;
    const TO_LEVEL: u16 = 4;
    const HAS_DETONATOR: u16 = 8;
    let has = |flag| info.flags.get() & flag != 0;
    let receiver = match (has(TO_TRIGGER), has(TO_LEVEL)) {
        (true, _) => Receiver::Trigger(info.target.get() as usize),
        (_, true) => Receiver::Level,
        _ => Receiver::Object(handle(info.target.get())),
    };
    let mut timer = Timer::new(receiver, info.id.get(), info.interval.get());
    timer.repeats = has(REPEATS).then(|| info.repeats.get());
    timer.detonator = has(HAS_DETONATOR).then(|| handle(info.detonator.get()));
    timer
}

impl Host<'_> {
    fn send(&mut self, to: Receiver, id: i32, info: Option<&EventInfo>) -> bool {
        let mut event = Event::new(EventId(id), &[]);
        if let Some(info) = info {
            (event.data, event.extra) = (info.data.get(), info.extra.get());
        }
        let continues = self.cx.send(to, &mut event);
        if let Some(info) = info {
            info.data.set(event.data);
            info.me.set(event.me);
        }
        continues
    }

    /// Starts a sound, on an object or nowhere, and gives the number by which it can be stopped.
    pub(super) fn play(&mut self, sound: i32, object: Option<i32>, volume: f32) -> Option<i32> {
        let (name, world) = (self.cx.name_of(Type::Sound, sound)?, &mut *self.cx.world);
        let playing = match object {
            Some(object) => world.play_sound_on(&name, handle(object), volume),
            None => world.play_sound(&name, volume),
        };
        Some(playing?.0.cast_signed())
    }

    pub(super) fn enable_ship(&mut self, ship: &str, on: bool) {
        self.call(if on { "aEnableShip" } else { "aDisableShip" }, &[ship.into()]);
    }

    fn start_canned(&mut self, info: &CannedCinematic) -> Option<()> {
        const INTRO: i32 = 1;
        const END_ON_PATH: i32 = 2;
        const END_AT_POINT: i32 = 3;
        const MOVE_PLAYER: i32 = 4;
        const END_IN_WHITE: i32 = 5;
        const FADE_SECONDS: f32 = 1.0;
        let (camera, flight, seconds) =
            (info.camera_path.get(), info.target_path.get(), info.seconds.get());
        // Not every kind sets the caption.
        let caption = || info.caption.get().string();
        match info.kind.get() {
            INTRO => standard!(self, aCinematicIntro(camera, &*caption(), NONE, flight, seconds)),
            END_ON_PATH => {
                standard!(self, aStartEndlevelSequencePath(camera, flight, seconds, &*caption()))
            }
            END_AT_POINT => {
                standard!(
                    self,
                    aStartEndlevelSequence(info.camera.get(), flight, seconds, &*caption())
                )
            }
            END_IN_WHITE => standard!(self, aFadeWhiteAndEndlevel(seconds, &*caption())),
            MOVE_PLAYER => {
                let (player, pose) =
                    (info.target.get(), Pose::new(info.position.get(), info.orientation.get()));
                standard!(self, aCinematicSimple(NONE, "", player, FADE_SECONDS, false));
                self.cx.world.teleport(handle(player), pose, location(info.room.get())).into()
            }
            other => self.unserved(&format!("stock cut-scenes of type {other}"))?,
        };
        Some(())
    }
}
