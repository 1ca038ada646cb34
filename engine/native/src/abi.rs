//! The structures that pass between a module and the host.
//!
//! Every field is a cell, since the module can change it during any nested event. Modules leave
//! unused fields uninitialised and reuse a structure, so none is ever read or written whole.

use std::cell::Cell;
use std::ffi::c_void;

use glam::{Mat3, Vec3};

use crate::pointer::{Raw, Text};

/// Real modules refuse to start with any other value.
pub(crate) const CHECKSUM: u32 = 0x8788_CE2B;

pub(crate) type Table = [*const c_void; 256];

/// Defines `Name(size) { offset field: Type, … }`, and checks the numbers when compiling.
macro_rules! layouts {
    ($($(#[$doc:meta])* $name:ident($size:literal) {
        $($offset:literal $field:ident: $kind:ty,)*
    })*) => {$(
        $(#[$doc])*
        #[repr(C)]
        pub(crate) struct $name {
            $(pub(crate) $field: Cell<$kind>,)*
        }

        #[cfg(target_pointer_width = "64")]
        const _: () = {
            assert!(size_of::<$name>() == $size);
            $(assert!(std::mem::offset_of!($name, $field) == $offset);)*
        };
    )*};
}

const _: () =
    assert!(size_of::<Vec3>() == 12 && size_of::<Mat3>() == 36 && align_of::<Mat3>() == 4);

layouts! {
    /// `tOSIRISModuleInit`
    ModuleInit(2088) {
        0 table: Table, 2048 strings: *const Text, 2056 string_count: i32, 2060 number: i32,
        2064 is_static: u8, 2072 identifier: Text, 2080 checksum: u32,
    }
    /// `tOSIRISEventInfo`
    EventInfo(40) { 0 data: [i32; 6], 24 me: i32, 32 extra: usize, }
    /// `tOSIRISTIMER`
    TimerInfo(24) {
        0 flags: u16, 4 id: i32, 8 repeats: i32, 12 target: i32, 16 detonator: i32,
        20 interval: f32,
    }
    /// `tOSIRISMEMCHUNK`
    ChunkInfo(16) { 0 owner_type: i32, 4 owner: i32, 8 id: u16, 12 size: i32, }
    /// `ray_info`
    RayInfo(60) {
        0 fate: i32, 4 room: i32, 8 point: Vec3, 20 object: i32, 24 subobject: i32, 28 face: i32,
        32 face_point: Vec3, 44 face_room: i32, 48 normal: Vec3,
    }
    /// `tKillObjectItem`
    Spared(12) { 0 is_object: u8, 4 id: i32, 8 object: i32, }
    /// `osiris_path_node_info`
    PathNodeInfo(44) {
        0 position: Vec3, 12 room: i32, 16 flags: i32, 20 forward: Vec3, 32 up: Vec3,
    }
    /// `tGameCinematic`
    Cinematic(96) {
        0 flags: u32, 4 target: i32, 8 end_transition: i32, 12 start_transition: i32, 16 path: i32,
        20 position: Vec3, 32 orientation: Raw, 40 room: i32, 44 seconds: f32, 48 callback: usize,
        56 ranges: [[f32; 2]; 5],
    }
    /// `tCannedCinematicInfo`
    CannedCinematic(88) {
        0 kind: i32, 4 camera_path: i32, 8 target_path: i32, 16 caption: Text, 24 target: i32,
        28 room: i32, 32 seconds: f32, 36 camera: i32, 40 position: Vec3, 52 orientation: Mat3,
    }
    /// `adit::Argument`
    Argument(24) { 0 kind: i32, 4 whole: i32, 8 real: f32, 16 pointer: Raw, }
    /// `msafe_struct`, with `kind` for `type`
    Msafe(928) {
        0 roomnum: i32, 4 facenum: i16, 6 texnum: i16, 8 portalnum: i16, 12 fog_r: f32,
        16 fog_g: f32, 20 fog_b: f32, 24 fog_depth: f32, 28 wind: Vec3, 40 pulse_time: u8,
        41 pulse_offset: u8, 44 objhandle: i32, 48 ithandle: i32, 52 shields: f32, 56 energy: f32,
        60 start_tick: i16, 62 end_tick: i16, 64 cycle_time: f32, 68 kind: i32, 72 id: i32,
        76 aux_type: i32, 80 aux_id: i32, 84 checksum: u32, 88 path_id: i32, 92 amount: f32,
        96 damage_type: u8, 100 killer_handle: i32, 104 ammo: f32, 108 playsound: u8,
        109 remove: u8, 110 do_powerup: u8, 112 velocity: Vec3, 124 rot_velocity: Vec3,
        136 rot_drag: f32, 140 thrust: Vec3, 152 rot_thrust: Vec3, 164 control_type: i8,
        165 movement_type: i8, 168 creation_time: f32, 172 physics_flags: u32, 176 pos: Vec3,
        188 orient: Mat3, 224 anim_frame: f32, 228 is_real: u8, 229 random: u8, 230 unused2: u8,
        231 gunpoint: i8, 232 effect_type: u8, 233 phys_info: u8, 236 drag: f32, 240 mass: f32,
        244 unused: u16, 248 randval: i32, 252 trigger_num: u8, 256 sound_handle: i32,
        260 volume: f32, 264 index: i32, 268 scalar: f32, 272 interval: f32, 276 state: u8,
        277 slot: i8, 278 message: [u8; 255], 533 name: [u8; 32], 568 color: i32,
        572 longevity: f32, 576 lifetime: f32, 580 size: f32, 584 speed: f32, 588 count: i32,
        592 flags: i32, 600 list: Raw, 608 control_mask: u32, 612 control_val: u8,
        616 light_distance: f32, 620 r1: f32, 624 g1: f32, 628 b1: f32, 632 r2: f32, 636 g2: f32,
        640 b2: f32, 644 time_interval: f32, 648 flicker_distance: f32, 652 directional_dot: f32,
        656 timebits: i32, 660 pos2: Vec3, 672 message2: [u8; 255],
    }
}
