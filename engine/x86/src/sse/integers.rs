//! Packed integers, bitwise logic and shuffles.

use iced_x86::Mnemonic::*;

use super::{from_lanes, lane};
use crate::decode::Op;

fn signed(lane: u64, bits: u32) -> i64 {
    (lane << (64 - bits)) as i64 >> (64 - bits)
}

fn saturate(value: i64, bits: u32, is_signed: bool) -> i64 {
    let lowest = if is_signed { -1 << (bits - 1) } else { 0 };
    value.clamp(lowest, lowest + (1 << bits) - 1)
}

/// The size of the lanes that an instruction works on, in bits.
fn lane_bits(op: &Op) -> u32 {
    match op.mnemonic {
        Paddb | Psubb | Paddsb | Psubsb | Paddusb | Psubusb | Pcmpeqb | Pcmpgtb | Pavgb
        | Pminub | Pmaxub | Punpcklbw | Punpckhbw | Packsswb | Packuswb => 8,
        Paddd | Psubd | Pcmpeqd | Pcmpgtd | Pslld | Psrld | Psrad | Pmaddwd | Punpckldq
        | Punpckhdq | Unpcklps | Unpckhps | Pshufd | Shufps => 32,
        Paddq | Psubq | Psllq | Psrlq | Pmuludq | Psadbw | Punpcklqdq | Punpckhqdq | Unpcklpd
        | Unpckhpd | Shufpd => 64,
        _ => 16,
    }
}

pub(super) fn calculate(op: &Op, a: u128, b: u128) -> Option<u128> {
    let bits = lane_bits(op);
    let half = 64 / bits;
    let unsigned = |function: &dyn Fn(i64, i64) -> i64| {
        from_lanes(bits, |at| function(lane(a, bits, at) as i64, lane(b, bits, at) as i64) as u64)
    };
    let both_signed = |function: &dyn Fn(i64, i64) -> i64| {
        unsigned(&|x, y| function(signed(x as u64, bits), signed(y as u64, bits)))
    };
    let interleave =
        |first| from_lanes(bits, |at| lane([a, b][at as usize % 2], bits, first + at / 2));
    let chosen = |at: u32| op.immediate >> (2 * (at % 4)) & 3;
    let count = (b as u64).min(64) as u32;
    Some(match op.mnemonic {
        Pand | Andps | Andpd => a & b,
        Pandn | Andnps | Andnpd => !a & b,
        Por | Orps | Orpd => a | b,
        Pxor | Xorps | Xorpd => a ^ b,
        Paddb | Paddw | Paddd | Paddq => unsigned(&i64::wrapping_add),
        Psubb | Psubw | Psubd | Psubq => unsigned(&i64::wrapping_sub),
        Paddsb | Paddsw => both_signed(&|x, y| saturate(x + y, bits, true)),
        Psubsb | Psubsw => both_signed(&|x, y| saturate(x - y, bits, true)),
        Paddusb | Paddusw => unsigned(&|x, y| saturate(x + y, bits, false)),
        Psubusb | Psubusw => unsigned(&|x, y| saturate(x - y, bits, false)),
        Pcmpeqb | Pcmpeqw | Pcmpeqd => unsigned(&|x, y| -i64::from(x == y)),
        Pcmpgtb | Pcmpgtw | Pcmpgtd => both_signed(&|x, y| -i64::from(x > y)),
        Pavgb | Pavgw => unsigned(&|x, y| (x + y + 1) / 2),
        Pminub => unsigned(&i64::min),
        Pmaxub => unsigned(&i64::max),
        Pminsw => both_signed(&i64::min),
        Pmaxsw => both_signed(&i64::max),
        Pmullw => both_signed(&|x, y| x * y),
        Pmulhw => both_signed(&|x, y| (x * y) >> 16),
        Pmulhuw => unsigned(&|x, y| (x * y) >> 16),
        Pmuludq => from_lanes(64, |at| lane(a, 32, 2 * at) * lane(b, 32, 2 * at)),
        Pmaddwd => {
            let product = |at| signed(lane(a, 16, at), 16) * signed(lane(b, 16, at), 16);
            from_lanes(32, |at| (product(2 * at) + product(2 * at + 1)) as u64)
        }
        Psadbw => {
            let distance = |at| lane(a, 8, at).abs_diff(lane(b, 8, at));
            from_lanes(64, |at| (8 * at..8 * at + 8).map(distance).sum())
        }
        Psllw | Pslld | Psllq => unsigned(&|x, _| x.unbounded_shl(count)),
        Psrlw | Psrld | Psrlq => unsigned(&|x, _| (x as u64).unbounded_shr(count) as i64),
        Psraw | Psrad => both_signed(&|x, _| x.unbounded_shr(count)),
        Pslldq => a.unbounded_shl(8 * count),
        Psrldq => a.unbounded_shr(8 * count),
        Punpcklbw | Punpcklwd | Punpckldq | Punpcklqdq | Unpcklps | Unpcklpd => interleave(0),
        Punpckhbw | Punpckhwd | Punpckhdq | Punpckhqdq | Unpckhps | Unpckhpd => interleave(half),
        Packsswb | Packssdw | Packuswb => from_lanes(bits, |at| {
            let wide = signed(lane([a, b][(at / half) as usize], 2 * bits, at % half), 2 * bits);
            saturate(wide, bits, op.mnemonic != Packuswb) as u64
        }),
        Pshufd => from_lanes(32, |at| lane(b, 32, chosen(at))),
        Pshuflw => from_lanes(16, |at| lane(b, 16, if at < 4 { chosen(at) } else { at })),
        Pshufhw => from_lanes(16, |at| lane(b, 16, if at < 4 { at } else { 4 + chosen(at) })),
        Shufps => from_lanes(32, |at| lane([a, b][at as usize / 2], 32, chosen(at))),
        Shufpd => from_lanes(64, |at| lane([a, b][at as usize], 64, op.immediate >> at & 1)),
        _ => return None,
    })
}
