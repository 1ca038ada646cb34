//! `math.h`, through `libm`, so that results are the same on every host.

use super::Behaviour::{self, Calculates, Runs};
use super::call::same_nan;
use super::{Call, LibraryRow};
use crate::stop::Outcome;

#[derive(Clone, Copy)]
pub(crate) enum Function {
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
}

/// Where the arguments are. The result goes on the x87's stack, except with SSE.
#[derive(Clone, Copy)]
pub(crate) enum Passing {
    Doubles,
    Floats,
    X87,
    Sse,
}

pub(super) const FUNCTIONS: &[LibraryRow] = &[
    (
        "_ftol _ftol2 _ftol2_sse",
        Runs(|call| {
            let value = call.machinery().machine.registers.pop_float();
            call.give_long(
                if value.abs() < i64::MAX as f64 { value as i64 } else { i64::MIN } as u64
            )
        }),
    ),
    (
        "ldexp _scalb",
        Runs(|call| {
            let (value, power) = (call.double()?, call.word()?);
            call.give_float(libm::ldexp(value, power.cast_signed()))
        }),
    ),
    (
        "frexp",
        Runs(|call| {
            let ((fraction, power), place) = (libm::frexp(call.double()?), call.word()?);
            call.write(place, &power.to_le_bytes()).and_then(|()| call.give_float(fraction))
        }),
    ),
    (
        "modf",
        Runs(|call| {
            let ((fraction, whole), place) = (libm::modf(call.double()?), call.word()?);
            call.write(place, &whole.to_le_bytes()).and_then(|()| call.give_float(fraction))
        }),
    ),
    ("_isnan", Runs(|call| Ok(call.double()?.is_nan().into()))),
    ("_finite", Runs(|call| Ok(call.double()?.is_finite().into()))),
];

fn function(name: &str) -> Option<Function> {
    use Function::{Binary, Unary};
    Some(match name {
        "sin" => Unary(libm::sin),
        "cos" => Unary(libm::cos),
        "tan" => Unary(libm::tan),
        "asin" => Unary(libm::asin),
        "acos" => Unary(libm::acos),
        "atan" => Unary(libm::atan),
        "sinh" => Unary(libm::sinh),
        "cosh" => Unary(libm::cosh),
        "tanh" => Unary(libm::tanh),
        "exp" => Unary(libm::exp),
        "log" => Unary(libm::log),
        "log10" => Unary(libm::log10),
        "sqrt" => Unary(libm::sqrt),
        "fabs" => Unary(libm::fabs),
        "floor" => Unary(libm::floor),
        "ceil" => Unary(libm::ceil),
        "round" => Unary(libm::round),
        "trunc" => Unary(libm::trunc),
        "atan2" => Binary(libm::atan2),
        "pow" => Binary(libm::pow),
        "fmod" => Binary(libm::fmod),
        "hypot" | "_hypot" => Binary(libm::hypot),
        "copysign" | "_copysign" => Binary(libm::copysign),
        _ => return None,
    })
}

/// `sin`, and the forms of it that compilers call: `sinf`, `_CIsin` and `_libm_sse2_sin_precise`.
pub(super) fn find(name: &str) -> Option<Behaviour> {
    let sse = name.trim_start_matches('_').strip_prefix("libm_sse2_");
    let forms = [
        (Some(name), Passing::Doubles),
        (name.strip_suffix('f'), Passing::Floats),
        (name.strip_prefix("_CI"), Passing::X87),
        (sse.map(|name| name.trim_end_matches("_precise")), Passing::Sse),
    ];
    forms.into_iter().find_map(|(name, passing)| Some(Calculates(function(name?)?, passing)))
}

pub(super) fn calculate(call: &mut Call, function: Function, passing: Passing) -> Outcome<u32> {
    let mut argument = |number| -> Outcome<f64> {
        Ok(match passing {
            Passing::Doubles => call.double()?,
            Passing::Floats => f32::from_bits(call.word()?).into(),
            Passing::X87 => call.machinery().machine.registers.pop_float(),
            Passing::Sse => call.machinery().machine.registers.sse_double(number),
        })
    };
    let result = match (function, passing) {
        (Function::Unary(function), _) => function(argument(0)?),
        (Function::Binary(function), Passing::X87) => {
            let last = argument(1)?;
            function(argument(0)?, last)
        }
        (Function::Binary(function), _) => function(argument(0)?, argument(1)?),
    };
    match passing {
        Passing::Sse => call.machinery().machine.registers.set_sse_double(0, same_nan(result)),
        Passing::Floats => _ = call.give_float((result as f32).into())?,
        _ => _ = call.give_float(result)?,
    }
    Ok(0)
}
