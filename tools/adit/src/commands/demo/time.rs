//! `adit demo time`: how long each frame of a demo takes to draw.

use std::time::{Duration, Instant};

use adit_game::Replay;
use adit_render::{Gpu, Renderer, Settings, Stats};
use adit_window::{Display, Group};
use anyhow::{Context, Result};
use clap::Args;
use serde::Serialize;

use super::DemoArgs;
use super::render::{HudChoice, scene_with};
use crate::options::Options;
use crate::picture::{DEFAULT_SIZE, log_stand_ins, parse_size};
use crate::progress;
use crate::terminal::{print_json, say};
use crate::viewer::{Viewer, WindowArgs};

#[derive(Debug, Args)]
pub(crate) struct TimeArgs {
    #[command(flatten)]
    demo: DemoArgs,
    /// Draw off the screen, as is done anyway where there is no display
    #[arg(long)]
    headless: bool,
    /// The size of the frames [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    /// Draw only every Nth frame
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    every: u32,
    /// Smooth edges
    #[arg(long)]
    multisample: bool,
}

/// Where the frames go.
enum Screen {
    Window(Box<Viewer>),
    None(Gpu, Box<Renderer>, Settings, [u32; 2]),
}

struct Sample {
    frame: usize,
    time: Duration,
    prepare_time: Duration,
    draw_calls: usize,
}

#[derive(Serialize)]
struct Report {
    adapter: String,
    headless: bool,
    width: u32,
    height: u32,
    frames: usize,
    seconds: f64,
    fps: f64,
    /// From seeking to a frame until the device has finished it.
    frame_ms: Spread,
    /// The part of that spent deciding what to draw.
    prepare_ms: Spread,
    slowest_frame: usize,
    most_draw_calls: usize,
}

#[derive(Serialize)]
struct Spread {
    mean: f64,
    min: f64,
    median: f64,
    p95: f64,
    p99: f64,
    max: f64,
}

impl Spread {
    /// Of at least one time.
    fn of(times: impl Iterator<Item = Duration>) -> Self {
        let mut sorted: Vec<f64> = times.map(|time| time.as_secs_f64() * 1e3).collect();
        sorted.sort_by(f64::total_cmp);
        let at = |percent: usize| sorted[(sorted.len() * percent).div_ceil(100).saturating_sub(1)];
        let mean = sorted.iter().sum::<f64>() / sorted.len() as f64;
        Self { mean, min: at(0), median: at(50), p95: at(95), p99: at(99), max: at(100) }
    }
}

impl Screen {
    fn open(arguments: &TimeArgs, replay: &Replay, options: &Options) -> Result<Self> {
        let (world, &TimeArgs { size, multisample, .. }) = (replay.world(), arguments);
        if let Some(Ok(display)) = (!arguments.headless).then(Display::connect) {
            let window = WindowArgs {
                size,
                multisample,
                no_vsync: true,
                volume: Some(0),
                ..WindowArgs::default()
            };
            let mut viewer = Viewer::open(&display, &window, options, Group::Demo)?;
            viewer.enter(world, "Timing", adit_regress::Case::default().subject);
            return Ok(Self::Window(Box::new(viewer)));
        }
        let (gpu, mut settings) = (Gpu::headless()?, Settings::default());
        settings.multisample = multisample;
        let renderer = Renderer::new(&gpu, world.level().clone(), world.data().clone())?;
        Ok(Self::None(gpu, Box::new(renderer), settings, size.unwrap_or(DEFAULT_SIZE)))
    }

    /// Draws the present frame to its end. `false` means that the window was closed.
    fn draw(&mut self, replay: &Replay) -> Result<bool> {
        match self {
            Self::Window(viewer) => {
                if viewer.poll(replay.world()).is_none() {
                    return Ok(false);
                }
                viewer.show(replay.world(), replay.scene(), &replay.hud())?;
            }
            Self::None(_, renderer, settings, size) => {
                renderer.draw_offscreen(
                    &scene_with(replay, HudChoice::Full, *size),
                    settings,
                    *size,
                )?;
            }
        }
        self.gpu()?.wait()?;
        Ok(true)
    }

    fn gpu(&self) -> Result<&Gpu> {
        match self {
            Self::Window(viewer) => Ok(viewer.window().gpu()?),
            Self::None(gpu, ..) => Ok(gpu),
        }
    }

    fn renderer(&self) -> Option<&Renderer> {
        match self {
            Self::Window(viewer) => viewer.renderer(),
            Self::None(_, renderer, ..) => Some(renderer),
        }
    }

    fn report(&self, samples: &[Sample]) -> Result<Report> {
        let slowest =
            samples.iter().max_by_key(|sample| sample.time).context("no frame was timed")?;
        let seconds = samples.iter().map(|sample| sample.time.as_secs_f64()).sum();
        let (headless, [width, height]) = match self {
            Self::Window(viewer) => (false, viewer.window().size()),
            Self::None(.., size) => (true, *size),
        };
        Ok(Report {
            adapter: self.gpu()?.description(),
            headless,
            width,
            height,
            frames: samples.len(),
            seconds,
            fps: samples.len() as f64 / seconds,
            frame_ms: Spread::of(samples.iter().map(|sample| sample.time)),
            prepare_ms: Spread::of(samples.iter().map(|sample| sample.prepare_time)),
            slowest_frame: slowest.frame,
            most_draw_calls: samples.iter().map(|sample| sample.draw_calls).max().unwrap_or(0),
        })
    }
}

pub(super) fn run(arguments: &TimeArgs, options: &Options) -> Result<()> {
    let (file, level) = arguments.demo.load(options)?;
    let mut replay = file.replay(&level)?;
    let mut screen = Screen::open(arguments, &replay, options)?;
    // Not timed: the first frame compiles shaders and sends the level to the device.
    screen.draw(&replay)?;
    let frames = (0..file.demo.frame_count()).step_by(arguments.every as usize);
    let (bar, mut samples) = (progress::bar(frames.len() as u64, "timing"), Vec::new());
    for frame in bar.wrap_iter(frames) {
        let start = Instant::now();
        replay.seek_frame(frame);
        if !screen.draw(&replay)? {
            log::warn!("stopped at frame {frame}, so the figures are for a part of the demo");
            break;
        }
        let time = start.elapsed();
        if let Some(&Stats { prepare_time, draw_calls, .. }) =
            screen.renderer().map(Renderer::stats)
        {
            samples.push(Sample { frame, time, prepare_time, draw_calls });
        }
    }
    bar.finish_and_clear();
    screen.renderer().into_iter().for_each(log_stand_ins);
    let report = screen.report(&samples)?;
    if options.json { print_json(&report) } else { describe(&report) }
}

fn describe(report: &Report) -> Result<()> {
    let Report { adapter, width, height, frames, seconds, fps, .. } = report;
    let place = if report.headless { "off the screen" } else { "in a window" };
    say!("{frames} frames in {seconds:.2} s: {fps:.1} a second")?;
    say!("{width}x{height} {place}, on {adapter}")?;
    say!("{:8}{:>9}{:>9}{:>9}{:>9}{:>9}{:>9}", "ms", "mean", "min", "median", "95%", "99%", "max")?;
    for (label, spread) in [("frame", &report.frame_ms), ("prepare", &report.prepare_ms)] {
        let Spread { mean, min, median, p95, p99, max } = spread;
        say!("{label:8}{mean:9.2}{min:9.2}{median:9.2}{p95:9.2}{p99:9.2}{max:9.2}")?;
    }
    say!(
        "the slowest is frame {}; the most draw calls are {}",
        report.slowest_frame,
        report.most_draw_calls
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let spread = Spread::of((1..=200).rev().map(Duration::from_secs));
        let Spread { mean, min, median, p95, p99, max } = spread;
        assert_eq!(
            [mean, min, median, p95, p99, max].map(|ms| ms / 1e3),
            [100.5, 1.0, 100.0, 190.0, 198.0, 200.0]
        );
    }
}
