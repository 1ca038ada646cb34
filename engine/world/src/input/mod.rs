//! Flight files: text that flies the ship with no pilot, and checks what comes of it.
//!
//! ```text
//! adit-flight 1
//! hold 2 forward afterburner
//! fly to room Reactor
//! face object Switch
//! hold 0.5 laser
//! expect goal "Open the gate" within 3
//! ```

mod autopilot;
mod parse;
mod pilot;

use glam::Vec3;

pub use parse::MOST_FLIGHT_SECONDS;
pub use pilot::{FlightError, Pilot};

use crate::{Controls, Outcome, STEPS_PER_SECOND, Settings};

/// The version of the format that this release writes, and the newest that it reads.
pub const FLIGHT_VERSION: u32 = 1;
const HEADER: &str = "adit-flight";

type Field<T> = fn(&mut Controls) -> &mut T;

/// The words for each axis, positive first.
const AXES: [([&str; 2], Field<f32>); 6] = [
    (["forward", "reverse"], |controls| &mut controls.forward),
    (["slide-right", "slide-left"], |controls| &mut controls.sideways),
    (["slide-up", "slide-down"], |controls| &mut controls.vertical),
    (["nose-down", "nose-up"], |controls| &mut controls.pitch),
    (["turn-right", "turn-left"], |controls| &mut controls.heading),
    (["roll-left", "roll-right"], |controls| &mut controls.bank),
];
const BUTTONS: [(&str, Field<bool>); 15] = [
    ("afterburner", |controls| &mut controls.afterburner),
    ("laser", |controls| &mut controls.primary),
    ("missile", |controls| &mut controls.secondary),
    ("headlight", |controls| &mut controls.headlight),
    ("next-item", |controls| &mut controls.next_item),
    ("previous-item", |controls| &mut controls.previous_item),
    ("use-item", |controls| &mut controls.use_item),
    ("flare", |controls| &mut controls.flare),
    ("next-primary", |controls| &mut controls.next_primary),
    ("next-secondary", |controls| &mut controls.next_secondary),
    ("countermeasure", |controls| &mut controls.countermeasure),
    ("next-countermeasure", |controls| &mut controls.next_countermeasure),
    ("previous-countermeasure", |controls| &mut controls.previous_countermeasure),
    ("primary", |controls| &mut controls.primary),
    ("secondary", |controls| &mut controls.secondary),
];
/// The word for a weapon key, which takes its number.
const WEAPON: &str = "weapon";

/// A parsed flight file. A [`Pilot`] flies it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FlightInput {
    start: Option<usize>,
    seed: Option<u64>,
    difficulty: Option<usize>,
    /// Each with its line number.
    commands: Vec<(usize, Command)>,
}

impl FlightInput {
    /// Applies the file's `start`, `seed` and `difficulty` lines.
    pub fn configure(&self, settings: &mut Settings) {
        settings.start = self.start.or(settings.start);
        settings.seed = self.seed.unwrap_or(settings.seed);
        settings.difficulty = self.difficulty.unwrap_or(settings.difficulty);
    }

    /// The text of a flight file that repeats these controls, one for each step, exactly.
    pub fn write(settings: &Settings, steps: &[Controls]) -> String {
        let Settings { start, seed, difficulty, .. } = settings;
        let mut text = format!("{HEADER} {FLIGHT_VERSION}\nseed {seed}\ndifficulty {difficulty}\n");
        text.extend(start.map(|start| format!("start {start}\n")));
        for run in steps.chunk_by(|a, b| a == b) {
            let (mut controls, mut words) = (run[0], String::new());
            for (names, axis) in AXES {
                let value = axis(&mut controls).clamp(-1.0, 1.0);
                let name = names[usize::from(value < 0.0)];
                match value.abs() {
                    1.0 => words += &format!(" {name}"),
                    amount if amount > 0.0 => words += &format!(" {name}={amount}"),
                    _ => {}
                }
            }
            let held = BUTTONS.iter().filter(|(_, button)| std::mem::take(button(&mut controls)));
            words.extend(held.map(|(name, _)| format!(" {name}")));
            let key = controls.weapon_key.filter(|key| (1..=10).contains(key));
            words.extend(key.map(|key| format!(" {WEAPON}={key}")));
            let seconds = run.len() as f64 / f64::from(STEPS_PER_SECOND);
            let keyword = if words.is_empty() { "wait" } else { "hold" };
            text += &format!("{keyword} {seconds:.3}{words}\n");
        }
        text
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Command {
    action: Action,
    /// How long it lasts, or how long it may take.
    steps: u64,
}

#[derive(Clone, Debug, PartialEq)]
enum Action {
    Hold(Controls),
    FlyTo(Target),
    Face(Target),
    Expect(Condition),
}

/// Rooms and goals go by name or number, and objects by name or kind.
#[derive(Clone, Debug, PartialEq)]
enum Target {
    Room(String),
    Object(String),
    Goal(String),
    Point(Vec3),
}

#[derive(Clone, Debug, PartialEq)]
enum Condition {
    Room(String),
    Outdoors,
    Goal(String),
    Key(u8),
    Gone(String),
    Message(String),
    Ended(Outcome),
}
