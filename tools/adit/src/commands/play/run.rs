//! One run through a mission: its levels in turn, with their scripts, a flight and a recording.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use adit_boa::Status;
use adit_demo::Header;
use adit_world::{
    Controls, FlightError, FlightInput, Happening, Pilot, STEPS_PER_SECOND, Settings, World,
};
use anyhow::{Context, Result};

use super::headless::Log;
use super::recording::Recording;
use super::{PlayArgs, WordSize};
use crate::commands::script::Scripting;
use crate::commands::{Outcome, boa};
use crate::options::Options;
use crate::output::refuse_overwriting;
use crate::progress;
use crate::source::{LoadedLevel, Mounts};

pub(super) struct Run<'a> {
    pub(super) arguments: &'a PlayArgs,
    pub(super) loaded: LoadedLevel,
    pub(super) world: World,
    pub(super) recording: Option<Recording>,
    pub(super) log: Log,
    /// The flight of `--input`, until it ends.
    pilot: Option<Pilot>,
    mounts: Mounts,
    settings: Settings,
    scripting: Scripting,
    /// The steps taken in all levels.
    steps: u64,
    has_problems: bool,
}

/// Rebuilds a level's BOA in memory if the game would not accept it.
pub(crate) fn mend_boa(loaded: &mut LoadedLevel) {
    if Status::of(&loaded.level).is_valid() {
        return;
    }
    let (start, mut options) = (Instant::now(), adit_boa::Options::default());
    options.textures = boa::textures(loaded);
    let bar = progress::bar(0, "visibility");
    let rebuilt = adit_boa::rebuild(&mut loaded.level, &options, &|done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    });
    drop(bar);
    let (name, seconds) = (&loaded.name, start.elapsed().as_secs_f32());
    match rebuilt {
        Ok(_) => log::info!(
            "{name}: the BOA is not valid; rebuilt it in memory, visibility included, in {seconds:.2} s"
        ),
        Err(error) => log::warn!("{name}: the BOA is not valid and cannot be rebuilt: {error}"),
    }
}

fn enter(
    loaded: &mut LoadedLevel,
    settings: &Settings,
    scripting: &mut Scripting,
) -> Result<World> {
    mend_boa(loaded);
    let (level, data) = (Arc::new(loaded.level.clone()), loaded.source.data().clone());
    let mut world = World::new(level, data, settings).with_context(|| loaded.name.clone())?;
    scripting.attach(loaded, &mut world)?;
    Ok(world)
}

/// The command line has the last word, after the flight file.
fn settings(arguments: &PlayArgs, flight: Option<&FlightInput>, loaded: &LoadedLevel) -> Settings {
    let missions_ship = loaded.source.mission().map(|mission| mission.ship.clone());
    let mut settings = Settings::default();
    flight.inspect(|flight| flight.configure(&mut settings));
    settings.ship = arguments
        .ship
        .clone()
        .or(missions_ship.filter(|ship| loaded.source.data().ship(ship).is_some()));
    settings.difficulty = arguments.difficulty.map_or(settings.difficulty, usize::from);
    settings.start = arguments.start.or(settings.start);
    settings.seed = arguments.seed.unwrap_or(settings.seed);
    settings.levelling = arguments.levelling.into();
    settings
}

impl<'a> Run<'a> {
    pub(super) fn start(
        arguments: &'a PlayArgs,
        flight: Option<FlightInput>,
        options: &Options,
    ) -> Result<Self> {
        let (mounts, mut scripting) = (Mounts::new(options)?, Scripting::new(&arguments.scripts)?);
        let mut loaded =
            mounts.load(arguments.level.path.as_deref(), arguments.level.choice.as_deref())?;
        for input in loaded.source.path().into_iter().chain(arguments.input.as_deref()) {
            let outputs = [arguments.record.as_deref(), arguments.scripts.trace_file()];
            outputs
                .into_iter()
                .flatten()
                .try_for_each(|output| refuse_overwriting(input, output))?;
        }
        let settings = settings(arguments, flight.as_ref(), &loaded);
        let world = enter(&mut loaded, &settings, &mut scripting)?;
        let mut run = Self {
            arguments,
            log: Log::new(&world),
            loaded,
            world,
            recording: None,
            pilot: flight.as_ref().map(Pilot::new),
            mounts,
            settings,
            scripting,
            steps: 0,
            has_problems: false,
        };
        arguments.record.iter().try_for_each(|path| run.start_recording(path))?;
        run.world.start();
        Ok(run)
    }

    pub(super) fn start_recording(&mut self, path: &Path) -> Result<()> {
        let LoadedLevel { source, name, number, .. } = &self.loaded;
        // A mission that is not packed has no name that a demo could store.
        let mut header = Header::new(source.archive_name().unwrap_or(name), (*number).try_into()?);
        header.word_size = match self.arguments.word_size {
            WordSize::Retail => adit_demo::WordSize::Bits32,
            WordSize::Port => adit_demo::WordSize::Bits64,
        };
        self.recording = Some(Recording::start(path, &self.world, header)?);
        Ok(())
    }

    fn save_recording(&mut self) -> Result<()> {
        if let Some(recording) = self.recording.take() {
            let saved = recording.save(&self.world)?;
            log::info!("{saved}");
        }
        Ok(())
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
        match pilot.controls(&self.world) {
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
        self.world.step(controls);
        self.steps += 1;
        let happenings = self.world.take_happenings();
        self.log.follow(&self.world, &happenings);
        if let Some(recording) = &mut self.recording {
            recording.recorder.record(&self.world, &happenings)?;
            if recording.is_full() {
                log::warn!("the recording has reached the largest size of a demo, and stops");
                self.save_recording()?;
            }
        }
        Ok(happenings)
    }

    /// After a level has ended: starts the next, or this one again if it was lost. Says whether
    /// there was one to start. A demo holds one level, so a recording ends here.
    pub(super) fn go_on(&mut self) -> Result<bool> {
        let is_won = self.world.outcome() == Some(adit_world::Outcome::Won);
        self.log.level_ended(&self.loaded.name, &self.world);
        self.save_recording()?;
        self.scripting.leave(&mut self.world);
        if is_won {
            let Some(number) = self.next_level() else {
                if self.pilot.take().is_some() {
                    log::warn!("the mission is over, so the rest of the flight is not flown");
                }
                return Ok(false);
            };
            let (source, level) =
                self.mounts.choose_among(vec![self.loaded.source.clone()], &number.to_string())?;
            log::info!("{} is won; on to {}", self.loaded.name, level.file.name());
            self.loaded = source.load(&level)?;
            (self.settings.start, self.settings.loadout) = (None, Some(self.world.loadout()));
        } else {
            log::info!("{} is lost, and starts again", self.loaded.name);
        }
        self.world = enter(&mut self.loaded, &self.settings, &mut self.scripting)?;
        self.world.start();
        self.log.level_started(&self.world);
        Ok(true)
    }

    /// A level that was named by itself has no next.
    fn next_level(&self) -> Option<usize> {
        let (source, number) = (&self.loaded.source, self.loaded.number);
        let is_mission = source.archive().is_some() || source.levels().len() > 1;
        match source.mission().filter(|_| is_mission) {
            Some(mission) => {
                mission.next_level(number, self.scripting.secret_level()).map(|next| next.number)
            }
            None => source.levels().iter().map(|level| level.number).find(|&later| later > number),
        }
    }

    /// Writes the recording and the trace.
    pub(super) fn finish(&mut self) -> Result<Outcome> {
        let happenings = self.world.take_happenings();
        self.log.follow(&self.world, &happenings);
        let (saved, scripts_behaved) = (self.save_recording(), self.scripting.finish());
        saved?;
        Ok(if scripts_behaved? && !self.has_problems {
            Outcome::Fine
        } else {
            Outcome::ProblemsFound
        })
    }
}
