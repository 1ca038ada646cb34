//! From keys, buttons and axes to what the player asks for.

mod action;
mod bindings;
pub(crate) mod source;

use std::collections::{HashMap, HashSet};

pub use action::{Action, Group};
pub use bindings::Bindings;
pub use source::Source;

/// The mouse counts a second that turn the ship at its full rate, at a `mouse-speed` of 1.
const FULL_MOUSE_RATE: f32 = 900.0;
/// The ship's rate of turn is limited, so mouse movement queues up: for at most this long.
const MOUSE_BACKLOG_SECONDS: f32 = 0.12;
/// How far an axis must move to count as a pressed button.
const PRESSED: f32 = 0.5;

/// The negative and positive action of each axis: sideways, vertical, forward, pitch, heading, bank.
const AXES: [(Action, Action); 6] = [
    (Action::SlideLeft, Action::SlideRight),
    (Action::SlideDown, Action::SlideUp),
    (Action::Reverse, Action::Forward),
    (Action::NoseUp, Action::NoseDown),
    (Action::TurnLeft, Action::TurnRight),
    (Action::BankRight, Action::BankLeft),
];

/// Something that the user did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A source now stands at a value from 0 to 1. For the mouse, it moved by that many counts.
    Moved(Source, f32),
    /// A held key repeats.
    Repeated(Source),
    /// The window lost the focus, or a controller was unplugged: nothing counts as held.
    Released,
    /// The window was closed, or the process asked to end.
    Quit,
}

/// An action whose source has just been pressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Press {
    /// The action.
    pub action: Action,
    /// Whether the same source is also bound to flying.
    pub also_flies: bool,
}

/// What the player asks for during one step. Axes run from -1 to 1.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Steering {
    /// To the right, up and forward.
    pub thrust: [f32; 3],
    /// Nose down, turn right and bank left.
    pub turn: [f32; 3],
    held: HashSet<Action>,
}

impl Steering {
    /// Whether an action's source is down, or was at any time since the step before.
    pub fn holds(&self, action: Action) -> bool {
        self.held.contains(&action)
    }
}

/// The state of all input devices.
#[derive(Clone, Debug)]
pub struct Input {
    bindings: Bindings,
    /// Where each source stands; for the mouse, the seconds of full turn that are owed.
    values: HashMap<Source, f32>,
    /// Pressed since the last step. A tap may be over before a step sees it.
    tapped: HashSet<Source>,
    presses: Vec<Press>,
    ramps: [f32; AXES.len()],
    mouse_factor: f32,
    inverts_mouse: bool,
}

impl Input {
    /// Nothing is held.
    pub fn new(bindings: Bindings) -> Self {
        let (values, tapped, presses) = Default::default();
        Self {
            bindings,
            values,
            tapped,
            presses,
            ramps: [0.0; AXES.len()],
            mouse_factor: 1.0,
            inverts_mouse: false,
        }
    }

    /// Multiplies the bindings' mouse speed, and swaps the mouse's up and down or leaves them.
    pub fn tune_mouse(&mut self, factor: f32, is_inverted: bool) {
        (self.mouse_factor, self.inverts_mouse) = (factor, is_inverted);
    }

    /// The bindings in use.
    pub fn bindings(&self) -> &Bindings {
        &self.bindings
    }

    /// Takes note of an event.
    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Moved(source, counts) if source.is_pointer() => {
                let source = if self.inverts_mouse { source.upside_down() } else { source };
                let owed = self.values.entry(source).or_default();
                let seconds =
                    counts * self.mouse_factor * self.bindings.mouse_speed / FULL_MOUSE_RATE;
                *owed = (*owed + seconds).min(MOUSE_BACKLOG_SECONDS);
            }
            Event::Moved(source, value) => {
                let before = self.values.insert(source, value).unwrap_or(0.0);
                if value >= PRESSED && before < PRESSED {
                    self.tapped.insert(source);
                    self.press(source, |_| true);
                }
            }
            Event::Repeated(source) => self.press(source, Action::repeats),
            Event::Released => self.values.clear(),
            Event::Quit => {}
        }
    }

    fn press(&mut self, source: Source, wanted: impl Fn(Action) -> bool) {
        let also_flies =
            self.bindings.actions(source).any(|action| action.group() == Group::Flight);
        let actions = self.bindings.actions(source).filter(|action| wanted(*action));
        self.presses.extend(actions.map(|action| Press { action, also_flies }));
    }

    /// The presses since the last call, in order.
    pub fn take_presses(&mut self) -> Vec<Press> {
        std::mem::take(&mut self.presses)
    }

    /// What the player asks for during the next `seconds`.
    pub fn step(&mut self, seconds: f32) -> Steering {
        let is_held =
            |action: &Action| self.bindings.sources(*action).iter().any(|&s| self.is_down(s));
        let held: HashSet<_> = Action::ALL.iter().copied().filter(is_held).collect();
        let [mut right, mut up, forward, mut pitch, mut heading, bank] =
            std::array::from_fn(|axis| self.axis(axis, seconds));
        if held.contains(&Action::SlideInstead) {
            (right, up, pitch, heading) = (right + heading, up + pitch, 0.0, 0.0);
        }
        self.tapped.clear();
        for (_, owed) in self.values.iter_mut().filter(|(source, _)| source.is_pointer()) {
            *owed = (*owed - seconds).max(0.0);
        }
        let limited = |axes: [f32; 3]| axes.map(|axis| axis.clamp(-1.0, 1.0));
        Steering {
            thrust: limited([right, up, forward]),
            turn: limited([pitch, heading, bank]),
            held,
        }
    }

    fn value(&self, source: Source) -> f32 {
        self.values.get(&source).copied().unwrap_or(0.0)
    }

    fn is_down(&self, source: Source) -> bool {
        !source.is_pointer() && (self.value(source) >= PRESSED || self.tapped.contains(&source))
    }

    /// Keys swell to their full effect; going straight to the opposite key keeps the swell.
    fn axis(&mut self, axis: usize, seconds: f32) -> f32 {
        let (negative, positive) = AXES[axis];
        let keyed = |action| {
            let mut sources = self.bindings.sources(action).iter();
            f32::from(sources.any(|&source| !source.is_axis() && self.is_down(source)))
        };
        let keys = keyed(positive) - keyed(negative);
        let swell =
            if self.bindings.key_ramp > 0.0 { seconds / self.bindings.key_ramp } else { 1.0 };
        self.ramps[axis] = if keys == 0.0 { 0.0 } else { (self.ramps[axis] + swell).min(1.0) };
        keys * self.ramps[axis] + self.analog(positive, seconds) - self.analog(negative, seconds)
    }

    fn analog(&self, action: Action, seconds: f32) -> f32 {
        let dead_zone = self.bindings.dead_zone;
        let strength = |&source: &Source| match self.value(source) {
            owed if source.is_pointer() && seconds > 0.0 => (owed / seconds).min(1.0),
            value if source.is_axis() => (value - dead_zone).max(0.0) / (1.0 - dead_zone),
            _ => 0.0,
        };
        self.bindings.sources(action).iter().map(strength).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(moves: &[(&str, f32)]) -> Input {
        let mut input = Input::new(Bindings::default());
        more(&mut input, moves);
        input
    }

    fn more(input: &mut Input, moves: &[(&str, f32)]) {
        for (name, value) in moves {
            input.handle(Event::Moved(Source::named(name).unwrap(), *value));
        }
    }

    #[test]
    fn a_key_swells_flips_at_full_strength_and_stops_at_once() {
        let mut input = after(&[("A", 1.0)]);
        assert_eq!([0; 3].map(|_| input.step(0.175).thrust[2]), [0.5, 1.0, 1.0]);
        more(&mut input, &[("A", 0.0), ("Z", 1.0)]);
        assert_eq!(input.step(0.01).thrust[2], -1.0);
        input.handle(Event::Released);
        assert_eq!(input.step(0.01).thrust[2], 0.0);
    }

    #[test]
    fn a_tap_between_two_steps_counts_once() {
        let mut input = after(&[("Space", 1.0), ("Space", 0.0)]);
        assert_eq!([0; 2].map(|_| input.step(0.01).holds(Action::FireSecondary)), [true, false]);
        assert_eq!(input.take_presses().len(), 2, "it also pauses a demo");
    }

    #[test]
    fn the_mouse_turns_as_far_at_any_rate_of_steps() {
        for steps in [10, 50] {
            let (mut input, seconds) = (after(&[("Mouse right", 45.0)]), 0.2 / steps as f32);
            let turned: f32 = (0..steps).map(|_| input.step(seconds).turn[1] * seconds).sum();
            assert!((turned - 0.05).abs() < 1e-5, "{turned}");
        }
    }

    #[test]
    fn a_tuned_mouse_goes_further_and_only_its_pitch_is_inverted() {
        let mut input = after(&[]);
        input.tune_mouse(2.0, true);
        more(&mut input, &[("Mouse right", 22.5), ("Mouse up", 22.5)]);
        assert_eq!(input.step(0.1).turn, [-0.5, 0.5, 0.0]);
    }

    #[test]
    fn the_slide_key_makes_turning_into_sliding() {
        let steering = after(&[("Left Alt", 1.0), ("Left", 1.0), ("Up", 1.0)]).step(1.0);
        assert_eq!((steering.thrust, steering.turn), ([-1.0, 1.0, 0.0], [0.0; 3]));
    }
}
