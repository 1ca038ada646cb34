//! The structures that pass between a module and the host.
//!
//! Modules leave unused fields uninitialised and reuse a structure, so none is ever read or written
//! whole: each field is a pointer of its own.

use adit_level::{Handle, Location};
use adit_script::Event;
use glam::{Mat3, Vec3};

use crate::arguments::Parameter;
use crate::host::Host;
use crate::pointer::{Address, Chars, Ptr};

/// Defines `Name { offset field: Type, … }`. Of two offsets, `port/win32`, the ABI picks one.
macro_rules! layouts {
    (@both $same:literal) => { [$same; 2] };
    (@both $port:literal $win32:literal) => { [$port, $win32] };
    ($($(#[$doc:meta])* $name:ident {
        $($offset:literal $(/ $win32:literal)? $field:ident: $kind:ty,)*
    })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(crate) struct $name<'a>(pub(crate) Ptr<'a>);

        impl<'a> $name<'a> {$(
            pub(crate) fn $field(self) -> Ptr<'a, $kind> {
                self.0.offset(self.0.abi().pick(layouts!(@both $offset $($win32)?)))
            }
        )*}

        impl<'a> Parameter<'a> for $name<'a> {
            fn take(host: &mut Host<'a>) -> Option<Self> {
                host.next().map(Self)
            }
        }
    )*};
}

layouts! {
    /// `tOSIRISModuleInit`, which starts with the table
    ModuleInit {
        2048/1024 strings: Address, 2056/1028 string_count: usize, 2060/1032 number: i32,
        2064/1036 is_static: bool, 2072/1040 identifier: Address, 2080/1044 checksum: u32,
    }
    /// `tOSIRISEventInfo`
    EventInfo {
        0 data: [i32; 5], 0 file: Address, 8/4 memory: Address, 24/20 me: i32, 32/24 extra: Address,
    }
    /// `tOSIRISTIMER`
    TimerInfo {
        0 flags: u16, 4 id: i32, 8 repeats: i32, 12 object: Handle, 12 trigger: usize,
        16 detonator: Handle, 20 interval: f32,
    }
    /// `tOSIRISMEMCHUNK`
    ChunkInfo { 0 owner_type: i32, 4 object: Handle, 4 trigger: usize, 8 id: u16, 12 size: usize, }
    /// `ray_info`
    RayInfo {
        0 fate: i32, 4 room: i32, 8 point: Vec3, 20 object: Option<Handle>, 24 subobject: i32,
        28 face: Option<usize>, 32 face_point: Vec3, 44 face_room: i32, 48 normal: Vec3,
    }
    /// `gb_com`
    GuideCommand { 0 action: u8, 1 index: u8, 8/4 data: Address, }
    /// `gb_menu`
    GuideMenu { 256 count: i32, 260 words: Chars<256>, 15620 numbers: u8, }
    /// `tKillObjectItem`
    Spared { 0 is_object: bool, 4 id: i32, 8 object: Handle, }
    /// `osiris_path_node_info`
    PathNodeInfo {
        0 position: Vec3, 12 room: Location, 16 flags: u32, 20 forward: Vec3, 32 up: Vec3,
    }
    /// `tGameCinematic`
    Cinematic {
        0 flags: u32, 4 target: Option<Handle>, 8 end_transition: i32, 12 start_transition: i32,
        16 path: usize, 20 position: Vec3, 32 orientation: Address, 40/36 room: Location,
        44/40 seconds: f32, 48/44 callback: Address, 56/48 captioned: [f32; 2],
        64/56 tracking: [f32; 2], 72/64 disabled: [f32; 2], 80/72 viewing: [f32; 2],
        88/80 skippable: [f32; 2],
    }
    /// `tCannedCinematicInfo`
    CannedCinematic {
        0 kind: i32, 4 camera_path: usize, 8 target_path: usize, 16/12 caption: Address,
        24/16 target: Handle, 28/20 room: Location, 32/24 seconds: f32, 36/28 camera: Handle,
        40/32 position: Vec3, 52/44 orientation: Mat3,
    }
    /// `adit::Argument`
    Argument { 0 kind: i32, 4 whole: i32, 8 real: f32, 16/12 pointer: Address, }
    /// The fields of `msafe_struct` that operations use, with `kind` for `type`
    Msafe {
        0 roomnum: usize, 0 location: Location, 4 facenum: i16, 6 texnum: i16, 8 portalnum: i16,
        12 fog_color: Vec3, 24 fog_depth: f32, 28 wind: Vec3, 40 pulse_time: u8,
        41 pulse_offset: u8, 44 objhandle: Handle, 48 ithandle: Handle, 52 shields: f32,
        56 energy: f32, 68 kind: i32, 72 id: i32, 92 amount: f32, 96 damage_type: u8,
        100 killer_handle: Handle, 104 ammo: f32, 112 velocity: Vec3, 124 rot_velocity: Vec3,
        136 rot_drag: f32, 164 control_type: i8,
        165 movement_type: i8, 168 creation_time: f32, 172 physics_flags: u32, 176 pos: Vec3,
        188 orient: Mat3, 228 is_real: bool, 229 random: bool, 231 gunpoint: i8,
        232 effect_type: u8, 233 phys_info: u8, 236 drag: f32, 240 mass: f32, 248 randval: i32,
        252 trigger_num: u8, 256 sound_handle: i32, 260 volume: f32, 264 index: i32,
        268 scalar: f32, 272 interval: f32, 276 state: bool, 277 slot: i8, 278 message: Chars<255>,
        533 name: Chars<32>, 568 color: i32, 572 longevity: f32, 576 lifetime: f32, 580 size: f32,
        584 speed: f32, 588 count: i32, 592 flags: u32, 600/596 list: Address,
        608/600 control_mask: u32, 612/604 control_val: bool, 616/608 light_distance: f32,
        620/612 light_color: Vec3, 624/616 g1: f32, 636/628 g2: f32, 672/664 message2: Chars<255>,
    }
}

impl ModuleInit<'_> {
    pub(crate) const SIZES: [usize; 2] = [2088, 1048];
}

impl GuideCommand<'_> {
    pub(crate) const LARGEST_SIZE: usize = 16;
}

impl GuideMenu<'_> {
    pub(crate) const SIZE: usize = 31_100;

    /// The number and the words of each command.
    pub(crate) fn commands(self) -> Vec<(u8, String)> {
        let count = self.count().get().unwrap_or(0).clamp(0, 60) as usize;
        let words = |at: usize| self.words().offset::<Chars<256>>(at * 256).string();
        let numbers = self.numbers().elements().take(count).map_while(Ptr::get);
        numbers.enumerate().map(|(at, number)| (number, words(at))).collect()
    }
}

impl Spared<'_> {
    pub(crate) const SIZE: usize = 12;
}

impl Argument<'_> {
    pub(crate) const SIZES: [usize; 2] = [24, 16];
}

impl EventInfo<'_> {
    pub(crate) const LARGEST_SIZE: usize = 40;

    pub(crate) fn store(self, event: &Event) {
        self.data().set(std::array::from_fn(|at| event.data[at]));
        self.me().set(event.me);
        self.extra().point_to(event.extra as u64);
    }

    /// Takes over what a module may have changed.
    pub(crate) fn load(self, event: &mut Event) {
        if let Some(words) = self.data().get() {
            event.data[..words.len()].copy_from_slice(&words);
            event.extra = self.extra().follow::<()>().address as usize;
        }
    }
}
