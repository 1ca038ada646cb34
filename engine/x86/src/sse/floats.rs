//! Arithmetic, comparisons and conversions of floats.

use iced_x86::Mnemonic::*;

use super::{from_lanes, lane, with_lane};
use crate::decode::Op;
use crate::float::{self, INDEFINITE, Operation, Rounding};

#[inline(always)]
fn number(vector: u128, bits: u32, at: u32) -> f64 {
    let lane = lane(vector, bits, at);
    if bits == 32 { float::widen(lane as u32) } else { f64::from_bits(lane) }
}

/// Gives `result` or, if that is a NaN, the first operand that is one.
#[inline(always)]
fn checked(result: f64, a: f64, b: f64) -> f64 {
    match result.is_nan() {
        true => float::quiet([a, b].into_iter().find(|it| it.is_nan()).unwrap_or(INDEFINITE)),
        false => result,
    }
}

fn holds(predicate: u32, a: f64, b: f64) -> bool {
    let holds = [a == b, a < b, a <= b, a.is_nan() || b.is_nan()][predicate as usize & 3];
    holds != (predicate & 4 != 0)
}

pub(super) fn calculate(op: &Op, a: u128, b: u128, rounding: Rounding) -> Option<u128> {
    let (bits, is_packed) = match op.mnemonic {
        Addss | Subss | Mulss | Divss | Sqrtss | Minss | Maxss | Cmpss | Rcpss | Rsqrtss => {
            (32, false)
        }
        Addps | Subps | Mulps | Divps | Sqrtps | Minps | Maxps | Cmpps | Rcpps | Rsqrtps => {
            (32, true)
        }
        Addsd | Subsd | Mulsd | Divsd | Sqrtsd | Minsd | Maxsd | Cmpsd => (64, false),
        Addpd | Subpd | Mulpd | Divpd | Sqrtpd | Minpd | Maxpd | Cmppd => (64, true),
        _ => return convert(op, a, b, rounding),
    };
    let result = |at| {
        let (x, y) = (number(a, bits, at), number(b, bits, at));
        // An `f64` has enough bits that rounding it again gives the right `f32`.
        let arithmetic = |operation: Operation, x, y| {
            let result = checked(operation.rounded(x, y, rounding), x, y);
            if bits == 32 { rounding.narrow(result).into() } else { result.to_bits() }
        };
        let choose = |first| lane(if first { a } else { b }, bits, at);
        match op.mnemonic {
            Addss | Addps | Addsd | Addpd => arithmetic(Operation::Add, x, y),
            Subss | Subps | Subsd | Subpd => arithmetic(Operation::Subtract, x, y),
            Mulss | Mulps | Mulsd | Mulpd => arithmetic(Operation::Multiply, x, y),
            Divss | Divps | Divsd | Divpd => arithmetic(Operation::Divide, x, y),
            Sqrtss | Sqrtps | Sqrtsd | Sqrtpd => arithmetic(Operation::Root, y, y),
            // Processors give only an estimate, each its own.
            Rcpss | Rcpps => arithmetic(Operation::Divide, 1.0, y),
            Rsqrtss | Rsqrtps => arithmetic(Operation::Divide, 1.0, checked(y.sqrt(), y, y)),
            Minss | Minps | Minsd | Minpd => choose(x < y),
            Maxss | Maxps | Maxsd | Maxpd => choose(x > y),
            _ => u64::MAX * u64::from(holds(op.immediate, x, y)),
        }
    };
    Some(if is_packed { from_lanes(bits, result) } else { with_lane(a, bits, 0, result(0)) })
}

fn convert(op: &Op, a: u128, b: u128, rounding: Rounding) -> Option<u128> {
    let truncates = matches!(op.mnemonic, Cvttss2si | Cvttsd2si | Cvttps2dq | Cvttpd2dq);
    let rounding = if truncates { Rounding::TowardZero } else { rounding };
    let integer = |at| f64::from(lane(b, 32, at) as i32);
    let (single, double) = (|at| number(b, 32, at), |at| number(b, 64, at));
    let to_integer = |value| rounding.integer(value, 32).unwrap_or(i32::MIN.into()) as u64;
    let to_single = |value| u64::from(rounding.narrow(value));
    let to_double = |value| float::quiet(value).to_bits();
    Some(match op.mnemonic {
        Cvtsi2ss => with_lane(a, 32, 0, to_single(integer(0))),
        Cvtsi2sd => with_lane(a, 64, 0, to_double(integer(0))),
        Cvtss2sd => with_lane(a, 64, 0, to_double(single(0))),
        Cvtsd2ss => with_lane(a, 32, 0, to_single(double(0))),
        Cvtss2si | Cvttss2si => to_integer(single(0)).into(),
        Cvtsd2si | Cvttsd2si => to_integer(double(0)).into(),
        Cvtdq2ps => from_lanes(32, |at| to_single(integer(at))),
        Cvtdq2pd => from_lanes(64, |at| to_double(integer(at))),
        Cvtps2pd => from_lanes(64, |at| to_double(single(at))),
        Cvtps2dq | Cvttps2dq => from_lanes(32, |at| to_integer(single(at))),
        Cvtpd2ps => from_lanes(32, |at| if at < 2 { to_single(double(at)) } else { 0 }),
        Cvtpd2dq | Cvttpd2dq => {
            from_lanes(32, |at| if at < 2 { to_integer(double(at)) } else { 0 })
        }
        _ => return None,
    })
}
