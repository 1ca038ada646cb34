//! The x87's instructions that name no operand: constants and mathematical functions.

use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2, PI};

use iced_x86::Mnemonic::{self, *};

use super::{C0, C1, C2, C3, X87, ZERO_DIVIDE};
use crate::Trap;
use crate::float::{INDEFINITE, Operation};
use crate::machine::Step;

/// Angles from this size on are left for the program to reduce.
const LARGEST_ANGLE: f64 = (1u64 << 63) as f64;

impl X87 {
    #[inline(never)]
    pub(super) fn function(&mut self, mnemonic: Mnemonic) -> Step {
        match mnemonic {
            Fldz => self.push(0.0),
            Fld1 => self.push(1.0),
            Fldpi => self.push(PI),
            Fldl2e => self.push(LOG2_E),
            Fldl2t => self.push(LOG2_10),
            Fldlg2 => self.push(LOG10_2),
            Fldln2 => self.push(LN_2),
            Fchs | Fabs => {
                let (is_full, value) = (self.is_full(0), self.get(0));
                let changed = if mnemonic == Fchs { -value } else { value.abs() };
                self.set(0, if is_full { changed } else { value });
            }
            Fsqrt => {
                let value = self.get(0);
                let root = self.calculate(Operation::Root, value, value);
                self.set(0, root);
            }
            Frndint => {
                let rounding = self.rounding();
                self.apply(|value| rounding.whole(value));
            }
            F2xm1 => self
                .apply(|x| if x.abs() < 0.5 { libm::expm1(x * LN_2) } else { libm::exp2(x) - 1.0 }),
            Fsincos | Fptan | Fxtract if self.is_full(7) => {
                self.status &= !C2;
                self.set(0, INDEFINITE);
                self.push(INDEFINITE);
            }
            Fsin | Fcos | Fsincos | Fptan => self.trigonometry(mnemonic),
            Fpatan => self.reduce(|x, y| libm::atan2(y, x)),
            Fyl2x => {
                let (x, y) = (self.get(0), self.get(1));
                if x == 0.0 && y.is_finite() && y != 0.0 {
                    self.status |= ZERO_DIVIDE;
                }
                self.reduce(|x, y| y * libm::log2(x));
            }
            Fyl2xp1 => self.reduce(|x, y| y * (libm::log1p(x) * LOG2_E)),
            Fscale => {
                let (value, power) = (self.get(0), self.get(1));
                let scaled = match power.is_finite() {
                    true => libm::scalbn(value, power.clamp(-5000.0, 5000.0) as i32),
                    false => value * libm::exp2(power),
                };
                let scaled = self.checked(scaled, value, power);
                self.set(0, scaled);
            }
            Fxtract => self.extract(),
            Fprem | Fprem1 => self.remainder(mnemonic == Fprem1),
            Fxam => self.examine(),
            Fdecstp => self.top = self.place(7) as u8,
            Fincstp => self.top = self.place(1) as u8,
            Fnclex => self.status &= C0 | C1 | C2 | C3,
            Fninit => self.reset(),
            // Later processors ignore these, which the 8087 and the 287 needed.
            Fneni | Fndisi | Fnsetpm => {}
            _ => return Err(Trap::Unsupported),
        }
        Ok(())
    }

    fn apply(&mut self, function: impl FnOnce(f64) -> f64) {
        let value = self.get(0);
        let result = self.checked(function(value), value, value);
        self.set(0, result);
    }

    /// Replaces ST0 and ST1 with a function of them.
    fn reduce(&mut self, function: impl FnOnce(f64, f64) -> f64) {
        let (x, y) = (self.get(0), self.get(1));
        let result = self.checked(function(x, y), x, y);
        self.set(1, result);
        self.pop();
    }

    fn trigonometry(&mut self, mnemonic: Mnemonic) {
        let angle = self.get(0);
        if angle.is_finite() && angle.abs() >= LARGEST_ANGLE {
            self.status |= C2;
            return;
        }
        self.status &= !C2;
        self.apply(match mnemonic {
            Fcos => libm::cos,
            Fptan => libm::tan,
            _ => libm::sin,
        });
        let first = self.get(0);
        match mnemonic {
            Fsincos | Fptan if first.is_nan() => self.push(first),
            Fsincos => self.push(libm::cos(angle)),
            Fptan => self.push(1.0),
            _ => {}
        }
    }

    fn extract(&mut self) {
        let value = self.get(0);
        let (fraction, exponent) = libm::frexp(value);
        let (exponent, significand) = match value {
            0.0 => {
                self.status |= ZERO_DIVIDE;
                (f64::NEG_INFINITY, value)
            }
            _ if value.is_nan() => (self.quiet(value), self.quiet(value)),
            _ if value.is_infinite() => (f64::INFINITY, value),
            _ => ((exponent - 1).into(), fraction * 2.0),
        };
        self.set(0, exponent);
        self.push(significand);
    }

    /// Always reduces in full, so C2 never asks for another round.
    fn remainder(&mut self, to_nearest: bool) {
        let (a, b) = (self.get(0), self.get(1));
        let (nearest, quotient) = libm::remquo(a, b);
        let overshoots = !to_nearest && nearest != 0.0 && (nearest < 0.0) != (a < 0.0);
        let quotient = quotient.unsigned_abs().wrapping_sub(overshoots.into());
        let remainder = self.checked(if to_nearest { nearest } else { libm::fmod(a, b) }, a, b);
        self.set(0, remainder);
        let bit = |place: u32, condition| if quotient >> place & 1 == 1 { condition } else { 0 };
        self.set_conditions(if remainder.is_nan() {
            0
        } else {
            bit(0, C1) | bit(1, C3) | bit(2, C0)
        });
    }

    fn examine(&mut self) {
        let value = self.ring[self.place(0)].value();
        let class = match value {
            _ if !self.is_full(0) => C3 | C0,
            0.0 => C3,
            _ if value.is_nan() => C0,
            _ if value.is_infinite() => C2 | C0,
            _ => C2,
        };
        self.set_conditions(class | if value.is_sign_negative() { C1 } else { 0 });
    }
}
