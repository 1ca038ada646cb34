//! `adit play`: runs a level, in a window or from a file of inputs.

mod headless;
mod menu;
mod panel;
mod route;
mod run;
mod scripts;
mod start;
mod windowed;

use std::path::PathBuf;

use adit_window::Display;
use adit_world::{FlightInput, Levelling};
use anyhow::{Context, Result, bail};
use clap::{Args, ValueEnum};

use self::run::Run;
use self::scripts::ScriptArgs;
pub(crate) use self::start::boa_progress;
use super::Outcome;
use crate::input::read_file;
use crate::options::Options;
use crate::picture::parse_camera;
use crate::source::LevelArgs;
use crate::terminal::print_text;
use crate::viewer::WindowArgs;

#[derive(Clone, Debug, Default, Args)]
pub(crate) struct PlayArgs {
    #[command(flatten)]
    level: LevelArgs,
    /// Open no window: fly the --input as fast as possible and print the final state
    #[arg(long)]
    headless: bool,
    /// A flight to fly. In a window, the controls are yours when it ends
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Stop after this much game time
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    seconds: Option<f64>,
    /// Record a demo of the first level played
    #[arg(long, value_name = "OUT.dem")]
    record: Option<PathBuf>,
    /// Write a line of JSON for each step, with the pose of every object
    #[arg(long, value_name = "FILE")]
    poses: Option<PathBuf>,
    /// Write a saved game when the run ends
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from a saved game, which brings its own level, ship, difficulty and seed
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// The build of the game that demos are recorded for: 32 is the retail game
    #[arg(long, value_enum, value_name = "BITS", default_value = "32")]
    word_size: WordSize,
    /// The player start to begin at
    #[arg(long, value_name = "N")]
    start: Option<usize>,
    /// Begin with the ship here. In degrees, heading turns right, pitch looks down and bank rolls left
    #[arg(long, value_name = "X,Y,Z,HEADING,PITCH,BANK", allow_hyphen_values = true, value_parser = parse_camera, conflicts_with_all = ["start", "load"])]
    camera: Option<[f32; 6]>,
    /// Begin in this room. With --camera, the room that it is in; an external one means outdoors
    #[arg(long, value_name = "N", conflicts_with_all = ["start", "load"])]
    room: Option<usize>,
    /// The field of view, in degrees across a 4:3 picture [default: as set in the menu, or 72]
    #[arg(long, value_name = "DEGREES", value_parser = super::render::parse_field_of_view)]
    fov: Option<f32>,
    /// From 0, the easiest, to 4 [default: 2]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=4))]
    difficulty: Option<u8>,
    /// The ship's name in the game's table [default: the mission's, or the Pyro-GL]
    #[arg(long, value_name = "NAME")]
    ship: Option<String>,
    /// How the ship rights itself
    #[arg(long, value_enum, value_name = "HOW", default_value = "full")]
    levelling: LevellingChoice,
    /// Decides the random choices of scripts and effects [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Start with the route to this room marked
    #[arg(long, value_name = "NAME|NUMBER", conflicts_with = "headless")]
    route_to: Option<String>,
    /// Print the key bindings, as a file to edit, and stop
    #[arg(long)]
    print_bindings: bool,
    #[command(flatten)]
    scripts: ScriptArgs,
    #[command(flatten)]
    window: WindowArgs,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum WordSize {
    #[default]
    #[value(name = "32")]
    Retail,
    #[value(name = "64")]
    Port,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum LevellingChoice {
    Off,
    Bank,
    #[default]
    Full,
}

impl From<LevellingChoice> for Levelling {
    fn from(choice: LevellingChoice) -> Self {
        match choice {
            LevellingChoice::Off => Self::Off,
            LevellingChoice::Bank => Self::Bank,
            LevellingChoice::Full => Self::BankAndPitch,
        }
    }
}

/// Reads a length of time of up to a day.
pub(crate) fn parse_seconds(text: &str) -> Result<f64, String> {
    use adit_world::MOST_FLIGHT_SECONDS as DAY;
    let seconds = text.parse().ok().filter(|seconds| (0.0..=DAY).contains(seconds));
    seconds.ok_or_else(|| format!("expected a number of seconds from 0 to {DAY}"))
}

/// Connects to the display, or says what to do without one.
pub(crate) fn display(otherwise: &str) -> Result<Display> {
    Display::connect().or_else(|error| bail!("{error}; {otherwise}"))
}

pub(crate) fn run(arguments: &PlayArgs, options: &Options) -> Result<Outcome> {
    if arguments.print_bindings {
        print_text(&arguments.window.bindings()?.to_string())?;
        return Ok(Outcome::Fine);
    }
    let advice = "`adit play --headless --input FILE` and `adit render` need none";
    let display = (!arguments.headless).then(|| display(advice)).transpose()?;
    play(display.as_ref(), arguments, options)
}

/// Plays the built-in mission, for `adit` with no command. [`Display::connect`] says whether it can.
pub(crate) fn built_in(display: &Display, options: &Options) -> Result<Outcome> {
    play(Some(display), &PlayArgs::default(), options)
}

fn play(display: Option<&Display>, arguments: &PlayArgs, options: &Options) -> Result<Outcome> {
    let flight = arguments.input.as_ref().map(|path| {
        let parsed = FlightInput::parse(&read_file(path, FlightInput::MAX_FILE_SIZE)?);
        anyhow::Ok(parsed.with_context(|| path.display().to_string())?.logged(path.display()))
    });
    let mut run = Run::start(arguments, flight.transpose()?, options)?;
    let played = match display {
        Some(display) => windowed::play(display, &mut run, options),
        None => headless::fly(&mut run),
    };
    // Whatever went wrong, the outputs up to there are kept.
    let finished = run.finish();
    played?;
    let outcome = finished?;
    if display.is_none() || options.json {
        headless::report(&run, options.json)?;
    }
    Ok(outcome)
}
