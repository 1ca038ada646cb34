//! Timers. They fire in the order of their slots, at most once a step each, and keep the
//! original's quirks, since scripts were tested against those.

use adit_bytes::{Reader, Result, Writer};
use adit_level::Handle;
use adit_world::Receiver;

use crate::value::{bits, handle, raw};
use crate::{Context, Event, EventId, NONE};

/// How many timers can run at once.
pub const TIMER_SLOTS: usize = 64;
const SLOT_BITS: u32 = 8;
const FOR_EVER: i32 = -1;

/// A request for [`EventId::TIMER`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timer {
    /// Who gets the event.
    pub receiver: Receiver,
    /// The script's own tag, which need not be unique.
    pub id: i32,
    /// Seconds until it fires, and between firings.
    pub interval: f32,
    /// For a repeater, how often it fires; -1 is for ever.
    pub repeats: Option<i32>,
    /// An object whose end cancels it.
    pub detonator: Option<Handle>,
}

impl Timer {
    /// A timer that fires once.
    pub fn new(receiver: Receiver, id: i32, interval: f32) -> Self {
        Self { receiver, id, interval, repeats: None, detonator: None }
    }
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    timer: Timer,
    handle: i32,
    next: f32,
    end: f32,
    /// A finished timer leaves the rest behind, and cancelling it still sends an event.
    is_live: bool,
}

#[derive(Debug)]
pub(crate) struct Timers {
    counter: i32,
    slots: [Option<Slot>; TIMER_SLOTS],
    /// The handle of the one that the HUD counts down, or [`NONE`].
    pub(crate) shown: i32,
}

impl Default for Timers {
    fn default() -> Self {
        Self { counter: 0, slots: [None; TIMER_SLOTS], shown: NONE }
    }
}

impl Slot {
    /// Advances it to `now`, and says whether it fires and whether it is finished.
    fn advance(&mut self, now: f32) -> (bool, bool) {
        let fires = self.next <= now;
        let mut finished = false;
        if fires && let Some(left) = &mut self.timer.repeats {
            if *left != FOR_EVER {
                *left = left.saturating_sub(1).max(0);
                finished = *left == 0;
            }
            self.next += self.timer.interval;
        }
        let has_ended = self.timer.repeats != Some(FOR_EVER) && self.end <= now;
        (fires || has_ended, finished || has_ended)
    }
}

impl Timers {
    fn live(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().flatten().filter(|slot| slot.is_live)
    }

    fn with_handle(&self, handle: i32) -> Option<(usize, Slot)> {
        let index = usize::from(handle as u8);
        self.slots.get(index)?.filter(|slot| slot.handle == handle).map(|slot| (index, slot))
    }

    fn free(&mut self, index: usize) {
        self.slots[index].iter_mut().for_each(|slot| slot.is_live = false);
    }
}

impl Context<'_> {
    /// Starts a timer and returns its handle, unless all [`TIMER_SLOTS`] are taken.
    pub fn start_timer(&mut self, timer: Timer) -> Option<i32> {
        let mut timers = self.host.timers.borrow_mut();
        let Some(index) = timers.slots.iter().position(|slot| !slot.is_some_and(|s| s.is_live))
        else {
            self.host
                .warn_once(&format!("all {TIMER_SLOTS} timers are running, so new ones are lost"));
            return None;
        };
        timers.counter = timers.counter.wrapping_add(1) & (u32::MAX >> SLOT_BITS).cast_signed();
        let (handle, now) = (timers.counter << SLOT_BITS | index as i32, self.world.time());
        let firings = timer.repeats.filter(|&count| count != FOR_EVER).unwrap_or(1);
        let (next, end) = (now + timer.interval, now + timer.interval * firings as f32);
        timers.slots[index] = Some(Slot { timer, handle, next, end, is_live: true });
        self.trace_timer(&timer);
        Some(handle)
    }

    /// Whether the timer with this handle is running.
    pub fn timer_exists(&self, handle: i32) -> bool {
        self.host.timers.borrow().with_handle(handle).is_some_and(|(_, slot)| slot.is_live)
    }

    /// The handle of the first running timer with this id, and its seconds left.
    pub fn find_timer(&self, id: i32) -> Option<(i32, f32)> {
        let timers = self.host.timers.borrow();
        let slot = timers.live().find(|slot| slot.timer.id == id)?;
        Some((slot.handle, slot.next - self.world.time()))
    }

    /// Stops the timer with this handle, and sends [`EventId::TIMERCANCEL`] at once.
    pub fn cancel_timer(&mut self, handle: i32) {
        let found = self.host.timers.borrow().with_handle(handle);
        if let Some((index, slot)) = found {
            self.cancel_slot(index, slot, false);
        }
    }

    /// Cancels the first running timer with this id, whoever owns it.
    pub fn cancel_timer_id(&mut self, id: i32) {
        if let Some((handle, _)) = self.find_timer(id) {
            self.cancel_timer(handle);
        }
    }

    /// Counts the first running timer with this id down on the HUD.
    pub fn show_timer(&mut self, id: i32) {
        if let Some((handle, seconds)) = self.find_timer(id) {
            self.host.timers.borrow_mut().shown = handle;
            self.world.set_countdown(Some(seconds));
        }
    }

    fn cancel_slot(&mut self, index: usize, slot: Slot, detonated: bool) {
        if slot.handle == self.host.timers.borrow().shown {
            self.world.set_countdown(None);
        }
        self.host.timers.borrow_mut().free(index);
        let mut event = Event::new(EventId::TIMERCANCEL, &[slot.handle, detonated.into()]);
        self.send(slot.timer.receiver, &mut event);
    }

    pub(crate) fn run_timers(&mut self) {
        let now = self.world.time();
        for index in 0..TIMER_SLOTS {
            let slot = self.host.timers.borrow().slots[index];
            let Some(mut slot) = slot.filter(|slot| slot.is_live) else { continue };
            if slot.timer.detonator.is_some_and(|object| self.is_gone(object)) {
                self.cancel_slot(index, slot, true);
                continue;
            }
            let (fires, finished) = slot.advance(now);
            self.host.timers.borrow_mut().slots[index] = Some(slot);
            let Timer { receiver, id, .. } = slot.timer;
            let is_orphan =
                matches!(receiver, Receiver::Object(o) if self.world.object(o).is_none());
            if fires && !is_orphan {
                self.send(receiver, &mut Event::new(EventId::TIMER, &[id, bits(now)]));
            }
            if finished || is_orphan {
                self.host.timers.borrow_mut().free(index);
            }
        }
    }
}

mod saved_flag {
    pub(super) const USED: u16 = 1;
    pub(super) const REPEATS: u16 = 2;
    pub(super) const TRIGGER: u16 = 4;
    pub(super) const LEVEL: u16 = 8;
    pub(super) const DETONATOR: u16 = 0x10;
}

impl Timers {
    pub(crate) fn save(&self, out: &mut Writer) {
        out.i32(self.counter);
        for slot in self.slots.map(|slot| slot.filter(|slot| slot.is_live)) {
            out.u8(slot.is_some().into());
            let Some(Slot { timer, handle, next, end, .. }) = slot else { continue };
            let (to, target) = match timer.receiver {
                Receiver::Object(object) => (0, raw(object)),
                Receiver::Trigger(number) => (saved_flag::TRIGGER, number as i32),
                Receiver::Level => (saved_flag::LEVEL, NONE),
            };
            let repeats = timer.repeats.map_or(0, |_| saved_flag::REPEATS);
            let detonator = timer.detonator.map_or(0, |_| saved_flag::DETONATOR);
            out.u16(saved_flag::USED | to | repeats | detonator);
            out.i32(timer.id);
            out.i32(timer.repeats.unwrap_or(0));
            out.f32s([timer.interval, next, end]);
            [target, raw(timer.detonator), handle].into_iter().for_each(|word| out.i32(word));
        }
    }

    pub(crate) fn restore(saved: &mut Reader) -> Result<Self> {
        let mut timers = Self { counter: saved.i32()?, ..Self::default() };
        for slot in &mut timers.slots {
            if saved.u8()? == 0 {
                continue;
            }
            let (flags, id, repeats) = (saved.u16()?, saved.i32()?, saved.i32()?);
            let ([interval, next, end], target) = (saved.f32s()?, saved.i32()?);
            let has = |flag| flags & flag != 0;
            let receiver = match (has(saved_flag::TRIGGER), has(saved_flag::LEVEL)) {
                (true, _) => Receiver::Trigger(target as usize),
                (_, true) => Receiver::Level,
                _ => Receiver::Object(handle(target)),
            };
            let repeats = has(saved_flag::REPEATS).then_some(repeats);
            let detonator = has(saved_flag::DETONATOR).then_some(handle(saved.i32()?));
            let timer = Timer { receiver, id, interval, repeats, detonator };
            *slot = Some(Slot { timer, handle: saved.i32()?, next, end, is_live: true });
        }
        Ok(timers)
    }
}
