//! A game as the command runs it: with a flight to fly, and files to write.

use std::fs::File;
use std::io::{BufWriter, Seek};
use std::path::{Path, PathBuf};

use adit_game::Game;
use adit_world::{Controls, FlightError, FlightInput, Happening, Pilot, STEPS_PER_SECOND};
use anyhow::{Context, Result, ensure};

use super::headless::Log;
use super::{PlayArgs, WordSize, start};
use crate::commands::Outcome;
use crate::options::Options;
use crate::output::{refuse_overwriting, write_file, write_with};

pub(super) struct Run<'a> {
    pub(super) arguments: &'a PlayArgs,
    pub(super) game: Game,
    pub(super) log: Log,
    /// Where the demo that is being recorded will go.
    pub(super) recording: Option<PathBuf>,
    /// The flight of `--input`, until it ends.
    pilot: Option<Pilot>,
    /// The lines of `--poses` so far.
    poses: Option<BufWriter<File>>,
    /// The steps taken since the command began.
    steps: u64,
    has_problems: bool,
}

/// Finds out now, rather than after an hour's play, that a file cannot be written.
fn try_writing(path: &Path) -> Result<()> {
    let attempt = || {
        ensure!(!path.is_dir(), "it is a folder");
        let mut folders = path.ancestors().skip(1).map(|folder| folder.join("."));
        let folder = folders.find(|folder| folder.exists());
        let folder = folder.filter(|_| path.is_file() || !path.exists());
        Ok(folder.map(tempfile::tempfile_in).transpose().map(drop)?)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// Refuses outputs that would replace an input or each other. A save may replace the one loaded.
fn check_outputs(arguments: &PlayArgs, game: &Game) -> Result<()> {
    let PlayArgs { input, record, poses, save, load, scripts, .. } = arguments;
    let inputs = [input, &scripts.script, &scripts.native_scripts].into_iter().flatten();
    let inputs: Vec<_> = inputs.map(PathBuf::as_path).chain(game.level().source.path()).collect();
    let outputs: Vec<_> = [record, poses, save, &scripts.trace].into_iter().flatten().collect();
    for (index, &output) in outputs.iter().enumerate() {
        let loaded = load.as_deref().filter(|_| Some(output) != save.as_ref());
        inputs.iter().chain(&loaded).try_for_each(|input| refuse_overwriting(input, output))?;
        let is_shared =
            outputs[..index].contains(&output) && (output.is_file() || !output.exists());
        ensure!(!is_shared, "{} is named for two outputs", output.display());
        try_writing(output)?;
    }
    Ok(())
}

impl<'a> Run<'a> {
    pub(super) fn start(
        arguments: &'a PlayArgs,
        flight: Option<FlightInput>,
        options: &Options,
    ) -> Result<Self> {
        let game = start::game(arguments, flight.as_ref(), options)?;
        check_outputs(arguments, &game)?;
        let poses = arguments.poses.as_ref().map(|_| tempfile::tempfile().map(BufWriter::new));
        let mut run = Self {
            arguments,
            log: Log::new(game.world()),
            game,
            recording: None,
            pilot: flight.as_ref().map(Pilot::new),
            poses: poses.transpose().context("--poses")?,
            steps: 0,
            has_problems: false,
        };
        run.game.world_mut().start();
        arguments.record.iter().try_for_each(|path| run.start_recording(path))?;
        run.write_poses()?;
        Ok(run)
    }

    pub(super) fn start_recording(&mut self, path: &Path) -> Result<()> {
        try_writing(path)?;
        self.game.start_recording(match self.arguments.word_size {
            WordSize::Retail => adit_demo::WordSize::Bits32,
            WordSize::Port => adit_demo::WordSize::Bits64,
        })?;
        self.recording = Some(path.to_owned());
        Ok(())
    }

    /// Writes the demo, if one is being recorded, and says so.
    pub(super) fn save_recording(&mut self) -> Result<Option<String>> {
        let Some(path) = self.recording.take() else { return Ok(None) };
        let finished = self.game.finish_recording();
        let Some(demo) = finished.with_context(|| format!("cannot record {}", path.display()))?
        else {
            return Ok(None);
        };
        write_file(&path, &demo.bytes)?;
        Ok(Some(format!("recorded {:.1} s to {}", demo.seconds, path.display())))
    }

    fn end_recording(&mut self) -> Result<()> {
        self.save_recording()?.inspect(|saved| log::info!("{saved}"));
        Ok(())
    }

    /// Writes a saved game, and says so.
    pub(super) fn save_game(&mut self, path: &Path) -> Result<String> {
        let saved = self.game.save().with_context(|| format!("cannot save {}", path.display()))?;
        write_file(path, &saved.to_bytes())?;
        Ok(format!("saved the game as {}", path.display()))
    }

    fn write_poses(&mut self) -> Result<()> {
        let Some(poses) = &mut self.poses else { return Ok(()) };
        adit_world::write_poses(self.game.world(), self.game.steps(), poses).context("--poses")
    }

    /// Whether `--seconds` have passed.
    pub(super) fn is_out_of_time(&self) -> bool {
        let limit =
            self.arguments.seconds.map(|seconds| (seconds * f64::from(STEPS_PER_SECOND)).round());
        limit.is_some_and(|limit| self.steps as f64 >= limit)
    }

    /// The next controls of `--input`, while it lasts. A flight that fails is a problem found.
    pub(super) fn flight_controls(&mut self) -> Result<Option<Controls>> {
        let Some(pilot) = &mut self.pilot else { return Ok(None) };
        let file = self.arguments.input.as_deref().unwrap_or(Path::new("")).display();
        match pilot.controls(self.game.world()) {
            Ok(controls) => {
                self.pilot.take_if(|pilot| pilot.is_done());
                Ok(controls)
            }
            Err(error @ FlightError::Failed { .. }) => {
                log::error!("{file}: {error}");
                (self.pilot, self.has_problems) = (None, true);
                Ok(None)
            }
            Err(error) => Err(error).with_context(|| file.to_string()),
        }
    }

    /// Whether lines of `--input` are left.
    pub(super) fn is_flying(&self) -> bool {
        self.pilot.is_some()
    }

    pub(super) fn step(&mut self, controls: &Controls) -> Result<Vec<Happening>> {
        let happenings = self.game.step(controls);
        self.steps += 1;
        self.log.follow(self.game.world(), &happenings);
        self.write_poses()?;
        if self.game.recorder().is_none() {
            self.end_recording()?;
        }
        Ok(happenings)
    }

    /// After a level has ended: starts the next, or this one again if it was lost. Says whether
    /// there was one to start.
    pub(super) fn go_on(&mut self) -> Result<bool> {
        self.log.level_ended(&self.game.level().name, self.game.world());
        self.end_recording()?;
        let goes_on = self.game.go_on()?;
        if goes_on {
            self.log.level_started(self.game.world());
        } else if self.pilot.take().is_some() {
            log::warn!("the mission is over, so the rest of the flight is not flown");
        }
        Ok(goes_on)
    }

    /// Lets the player put another world in place of this one, which ends the flight and the demo.
    pub(super) fn break_off(
        &mut self,
        change: impl FnOnce(&mut Game) -> adit_game::Result<()>,
    ) -> Result<()> {
        change(&mut self.game)?;
        self.pilot = None;
        self.log.level_started(self.game.world());
        self.end_recording()
    }

    /// Writes every output, even if one of them fails.
    pub(super) fn finish(&mut self) -> Result<Outcome> {
        let happenings = self.game.world_mut().take_happenings();
        self.log.follow(self.game.world(), &happenings);
        let PlayArgs { save, poses, scripts, .. } = self.arguments;
        let trace = self.game.take_trace();
        let written = [
            self.end_recording(),
            save.iter().try_for_each(|path| self.save_game(path).map(|said| log::info!("{said}"))),
            scripts.trace.iter().try_for_each(|path| write_file(path, trace.as_bytes())),
            poses.iter().zip(self.poses.take()).try_for_each(|(path, lines)| {
                let mut lines = lines.into_inner().context("--poses")?;
                lines.rewind()?;
                write_with(path, |file| Ok(std::io::copy(&mut lines, file).map(drop)?))
            }),
        ];
        written.into_iter().collect::<Result<()>>()?;
        let is_fine = self.game.stopped_scripts() == 0 && !self.has_problems;
        Ok(if is_fine { Outcome::Fine } else { Outcome::ProblemsFound })
    }
}
