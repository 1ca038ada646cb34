//! The dialects, against recorded results and against the processor itself.

use adit_level::{Dialect, PortalFlags};
use glam::Vec3;

use crate::sample::*;

const X87: [Dialect; 3] = [Dialect::Vc6, Dialect::X87Extended, Dialect::X87Single];

/// A total, the bits of a coordinate, and what x87 hardware makes of them at 53, 64 and 24 bits.
const RECORDED: [(i32, u32, [i32; 3]); 18] = [
    (0, 0x4030_0000, [2; 3]),
    (0, 0xC030_0000, [-2; 3]),
    (10, 0xC030_0000, [7; 3]),
    (-10, 0x4030_0000, [-7; 3]),
    (-10, 0xC030_0000, [-12; 3]),
    (1, 0xBFC0_0000, [0; 3]),
    (16_777_217, 0x3F00_0000, [16_777_217, 16_777_217, 16_777_218]),
    (93_665_139, 0x44FF_FCCD, [93_667_186, 93_667_186, 93_667_184]),
    (93_665_139, 0xBA83_126F, [93_665_138, 93_665_138, 93_665_136]),
    (93_665_139, 0xB089_705F, [93_665_139, 93_665_138, 93_665_136]),
    (93_665_139, 0xA834_24DC, [93_665_139, 93_665_139, 93_665_136]),
    (1_073_741_824, 0x3F7F_FFFF, [1_073_741_825, 1_073_741_824, 1_073_741_824]),
    (2_147_483_000, 0x457A_0800, [-2_147_480_296, -2_147_480_296, -2_147_480_320]),
    (-2_147_483_000, 0xC57A_0800, [2_147_480_296, 2_147_480_296, 2_147_480_320]),
    (5, 0x4F32_D05E, [-1_294_967_291, -1_294_967_291, -1_294_967_296]),
    (5, 0x5F0A_C723, [0; 3]),
    (5, 0x7F80_0000, [0; 3]),
    (5, 0x7FC0_0000, [0; 3]),
];

#[test]
fn steps_give_what_was_recorded_from_hardware() {
    for (total, bits, expected) in RECORDED {
        assert_eq!(
            X87.map(|it| it.step(total, f32::from_bits(bits))),
            expected,
            "{total} + {bits:#x}"
        );
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod hardware {
    use std::arch::asm;
    use std::arch::x86_64::{_mm_cvttss_si32, _mm_set_ss};

    use super::*;

    /// Precision control for 53, 64 and 24 bits, with every exception masked.
    const CONTROL_WORDS: [u16; 3] = [0x027F, 0x037F, 0x007F];

    fn x87(total: i32, coordinate: f32, control: u16) -> i32 {
        let (mut saved, mut sum) = (0u16, 0i64);
        // SAFETY: every pointer is to a live local, and the x87's control word and stack are restored.
        unsafe {
            asm!(
                "fnstcw [{saved}]",
                "fldcw [{control}]",
                "fild dword ptr [{total}]",
                "fadd dword ptr [{coordinate}]",
                "fisttp qword ptr [{sum}]",
                "fnclex",
                "fldcw [{saved}]",
                saved = in(reg) &raw mut saved,
                control = in(reg) &raw const control,
                total = in(reg) &raw const total,
                coordinate = in(reg) &raw const coordinate,
                sum = in(reg) &raw mut sum,
                out("st(0)") _, out("st(1)") _, out("st(2)") _, out("st(3)") _,
                out("st(4)") _, out("st(5)") _, out("st(6)") _, out("st(7)") _,
            );
        }
        sum as i32
    }

    fn cvttss2si(value: f32) -> i32 {
        // SAFETY: SSE is part of x86-64.
        unsafe { _mm_cvttss_si32(_mm_set_ss(value)) }
    }

    fn agrees(total: i32, x: f32) {
        let place = || format!("{total} + {:#x}", x.to_bits());
        assert_eq!(
            X87.map(|it| it.step(total, x)),
            CONTROL_WORDS.map(|it| x87(total, x, it)),
            "{}",
            place()
        );
        assert_eq!(Dialect::Sse.step(total, x), cvttss2si(total as f32 + x), "{}", place());
        assert_eq!(
            Dialect::Floor.step(total, x),
            total.wrapping_add(cvttss2si(x.floor())),
            "{}",
            place()
        );
    }

    #[test]
    fn steps_match_the_real_instructions() {
        RECORDED.into_iter().for_each(|(total, bits, _)| agrees(total, f32::from_bits(bits)));
        let mut random = fastrand::Rng::with_seed(87);
        for _ in 0..300_000 {
            let total = match random.u8(..4) {
                0 => i32::MAX.wrapping_add(random.i32(-5000..5000)),
                1 => {
                    (1i32 << random.u32(..31)).wrapping_add(random.i32(-2..3))
                        * [1, -1][random.usize(..2)]
                }
                _ => random.i32(..) >> random.u32(..32),
            };
            let sign = if random.bool() { 1.0 } else { -1.0f32 };
            let near =
                |value: f32, steps| f32::from_bits(value.to_bits().wrapping_add_signed(steps));
            let x = match random.u8(..4) {
                0 => f32::from_bits(random.u32(..)),
                1 => random.f32() * 4096.0,
                2 => near(random.u16(..64).into(), random.i32(-2..3)),
                _ => near(2f32.powi(random.i32(-70..66)), random.i32(-1..2)),
            };
            agrees(total, x * sign);
        }
    }
}

#[test]
fn vc6_and_floor_part_on_negative_totals_and_past_32_bits() {
    let moved = |by: f32| {
        let mut level = two_cubes();
        level.rooms.iter_mut().flat_map(|(_, room)| &mut room.vertices).for_each(|it| *it += by);
        level.checksum(Dialect::Vc6) == level.checksum(Dialect::Floor)
    };
    assert!(moved(100.5));
    assert!(!moved(-100.5));
    let mut level = two_cubes();
    level.rooms[0].vertices.fill(Vec3::splat(4e7));
    level.rooms[2].vertices.fill(Vec3::splat(0.5));
    assert_ne!(level.checksum(Dialect::Vc6), level.checksum(Dialect::Floor));
}

#[test]
fn only_the_portal_flags_that_routes_depend_on_are_summed() {
    let with = |flags| {
        let mut level = two_cubes();
        level.rooms[0].portals[0].flags = flags;
        level.checksum(Dialect::Vc6) - two_cubes().checksum(Dialect::Vc6)
    };
    assert_eq!(with(PortalFlags::all()), 0x62);
}

#[test]
fn room_checksums_name_the_rooms_that_were_edited_added_or_deleted() {
    let mut level = furnished();
    assert!(level.boxes_are_current());
    level.rooms[2].vertices[7].x += 3.0;
    assert_eq!(level.changed_rooms(), [2]);
    level.rooms.remove(0);
    level.rooms.push(cube(Vec3::ZERO));
    assert_eq!((level.changed_rooms(), level.boxes_are_current()), (vec![0, 2, 3], false));
}
