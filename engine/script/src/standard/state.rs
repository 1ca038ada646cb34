//! Variables, flags, saved objects, timers and arithmetic.

use adit_level::Handle;
use adit_world::{Receiver, STEP_SECONDS};

use super::Entry;
use crate::{Context, Timer};

pub(super) const FUNCTIONS: &[Entry] = functions! { cx;
    qUserVarValue(slot: usize) => cx.host.shared.borrow().variable(slot);
    qUserVarValueInt(slot: usize) => (cx.host.shared.borrow().variable(slot) + 0.5) as i32;
    aUserVarSet(slot: usize, value: f32) => cx.host.shared.borrow_mut().set_variable(slot, value);
    aUserVarInc(slot: usize) => add(cx, slot, 1.0);
    aUserVarDec(slot: usize) => add(cx, slot, -1.0);
    aUserVarAdd(value: f32, slot: usize) => add(cx, slot, value);
    aUserVarSub(value: f32, slot: usize) => add(cx, slot, -value);

    qUserFlag(flag: u32) => cx.host.shared.borrow().flags & 1u32.checked_shl(flag)? != 0;
    aUserFlagSet(flag: u32, on: bool) => {
        let (flags, bit) = (&mut cx.host.shared.borrow_mut().flags, 1u32.checked_shl(flag)?);
        *flags = if on { *flags | bit } else { *flags & !bit };
    };

    qObjSavedHandle(slot: usize) => *cx.host.shared.borrow().objects.get(slot)?;
    aObjSaveHandle(object: i32, slot: usize) =>
        *cx.host.shared.borrow_mut().objects.get_mut(slot)? = object;

    aSetLevelTimer(seconds: f32, id: i32) =>
        _ = cx.start_timer(Timer::new(Receiver::Level, id, seconds));
    aSetObjectTimer(object: Handle, seconds: f32, id: i32) =>
        _ = cx.start_timer(Timer::new(Receiver::Object(object), id, seconds));
    aCancelTimer(id: i32) => cx.cancel_timer_id(id);
    aTimerShow(id: i32) => cx.show_timer(id);
    qFrametime() => STEP_SECONDS;

    qRandomValue(low: f32, high: f32) => low + (high - low) * cx.world.random();
    qRandomChance(probability: f32) => cx.world.random() < probability;
    qMathAddFloat(first: f32, second: f32) => first + second;
    qMathSubFloat(first: f32, second: f32) => first - second;
    qMathMulFloat(first: f32, second: f32) => first * second;
    qMathPercentage(fraction: f32, value: f32) => fraction * value;
    qMathAddInt(first: i32, second: i32) => first.wrapping_add(second);
    qMathSubInt(first: i32, second: i32) => first.wrapping_sub(second);
    qMathAddPercent(first: f32, second: f32) => (first + second).min(1.0);
    qMathSubPercent(first: f32, second: f32) => (first - second).max(0.0);
    qMathIntToFloat(value: i32) => value as f32;
};

fn add(cx: &mut Context, slot: usize, amount: f32) {
    let mut shared = cx.host.shared.borrow_mut();
    let sum = shared.variable(slot) + amount;
    shared.set_variable(slot, sum);
}
