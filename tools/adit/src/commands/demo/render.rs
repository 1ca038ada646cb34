//! `adit demo render`: a demo's frames as pictures or a video, or its sound.

use std::ops::Range;
use std::path::{Path, PathBuf};

use adit_game::Replay;
use adit_render::{Gpu, Image, Renderer, Settings};
use adit_scene::Scene;
use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};

use super::animation::{Animation, Format};
use super::video::{Container, Video, write_sound};
use super::watch::parse_speed;
use super::{DemoArgs, DemoFile};
use crate::commands::play::parse_seconds;
use crate::input::has_extension;
use crate::options::Options;
use crate::picture::{DEFAULT_SIZE, log_stand_ins, parse_size, png_bytes};
use crate::terminal::print_json;
use crate::{output, progress};

const ANIMATION_SIZE: [u32; 2] = [640, 360];
const ANIMATION_RATE: u16 = 25;
const VIDEO_RATE: u16 = 60;
/// Browsers slow down a GIF whose frames are shorter than two hundredths of a second.
const FASTEST_GIF: u16 = 50;
const MOST_PICTURES: f64 = 1e6;

#[derive(Debug, Args)]
pub(crate) struct RenderArgs {
    #[command(flatten)]
    demo: DemoArgs,
    /// A folder for one PNG a frame; a .gif, .apng or .png for an animation; an .mp4 or .webm
    /// for a video; a .wav for the sound; with --frame, a .png
    #[arg(short, long, value_name = "DIR|FILE")]
    output: PathBuf,
    /// Draw only this frame, counted from 0
    #[arg(long, value_name = "N", conflicts_with_all = ["from", "to", "fps", "speed"])]
    frame: Option<usize>,
    /// The size of the pictures [default: 1280x720, or 640x360 for an animation]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    /// Start this many seconds in
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    from: Option<f64>,
    /// End this many seconds in
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    to: Option<f64>,
    /// Draw this many evenly spaced pictures a second [default: 60 for a video, 25 for an
    /// animation, and the recorded frames for a folder]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    fps: Option<u16>,
    /// How many times as fast as it was recorded
    #[arg(long, value_name = "X", value_parser = parse_speed)]
    speed: Option<f64>,
    /// The colours in each picture of a GIF; fewer make a smaller file
    #[arg(long, alias = "colors", value_name = "N", default_value_t = 256, value_parser = clap::value_parser!(u16).range(32..=256))]
    colours: u16,
    /// How much of the HUD is drawn
    #[arg(long, value_enum, default_value_t = HudChoice::Messages)]
    hud: HudChoice,
    /// Look at the ship from behind it
    #[arg(long)]
    chase: bool,
    /// Smooth edges
    #[arg(long)]
    multisample: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum HudChoice {
    None,
    /// The texts that the demo holds
    Messages,
    /// Gauges and sights as well
    Full,
}

/// What `-o` names.
#[derive(Clone, Copy, PartialEq)]
enum Output {
    Folder,
    Picture,
    Animation(Format),
    Video(Container),
    Sound,
}

/// What one picture shows.
#[derive(Clone, Copy)]
enum Moment {
    Frame(usize),
    Time(f64),
}

/// The recorded view, with as much of the HUD as is asked for.
pub(crate) fn scene_with(replay: &Replay, hud: HudChoice, size: [u32; 2]) -> Scene {
    with_hud(replay.scene(), replay, hud, size)
}

fn with_hud(mut scene: Scene, replay: &Replay, hud: HudChoice, size: [u32; 2]) -> Scene {
    let mut shown = replay.hud();
    shown.gauges = shown.gauges.filter(|_| hud == HudChoice::Full);
    if hud != HudChoice::None {
        shown.draw_on(&mut scene.overlay, size);
    }
    scene
}

impl RenderArgs {
    fn kind_of_output(&self) -> Result<Output> {
        let (path, is) = (&self.output, |extension| has_extension(&self.output, extension));
        // A folder's name may have a dot in it, as in `v1.2`, or be marked by a slash at its end.
        let is_format = |ending: &str| ending.len() <= 4 && ending.contains(char::is_alphabetic);
        let has_format = path.extension().and_then(|ending| ending.to_str()).is_some_and(is_format);
        let output = match () {
            () if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) => {
                Output::Folder
            }
            () if is("gif") => Output::Animation(Format::Gif(self.colours)),
            () if (is("png") || is("apng")) && self.frame.is_some() => Output::Picture,
            () if is("png") || is("apng") => Output::Animation(Format::Apng),
            () if is("mp4") => Output::Video(Container::Mp4),
            () if is("webm") => Output::Video(Container::WebM),
            () if is("wav") => Output::Sound,
            () if path.exists() || has_format || path == Path::new("-") => bail!(
                "cannot write {}: name a .png, .apng, .gif, .mp4, .webm or .wav file, or a folder",
                path.display()
            ),
            () => Output::Folder,
        };
        let has_sound = matches!(output, Output::Video(_) | Output::Sound);
        ensure!(!has_sound || self.frame.is_none(), "--frame draws a picture; name a .png file");
        Ok(output)
    }

    /// The seconds that `--from` and `--to` choose.
    fn part(&self, file: &DemoFile) -> Result<Range<f64>> {
        let (from, to) =
            (self.from.unwrap_or(0.0), self.to.unwrap_or(f64::MAX).min(file.demo.duration()));
        ensure!(from <= to, "--from {from} is past the end, at {to:.2} s");
        Ok(from..to)
    }

    fn moments(&self, file: &DemoFile, rate: Option<u16>) -> Result<Vec<Moment>> {
        let demo = &file.demo;
        if let Some(frame) = self.frame {
            file.require_frame(frame)?;
            return Ok(vec![Moment::Frame(frame)]);
        }
        let Range { start: from, end: to } = self.part(file)?;
        let Some(rate) = rate else {
            let frames = (0..demo.frame_count())
                .filter(|&frame| (from..=to).contains(&demo.seconds_to(frame)));
            return Ok(frames.map(Moment::Frame).collect());
        };
        let gap = self.speed.unwrap_or(1.0) / f64::from(rate);
        let count = ((to - from) / gap).ceil().max(1.0);
        ensure!(
            count <= MOST_PICTURES,
            "that would be {count} pictures; choose a part with --from and --to"
        );
        Ok((0..count as u32).map(|index| Moment::Time(from + f64::from(index) * gap)).collect())
    }
}

fn write_animation(
    path: &Path,
    (format, size, rate): (Format, [u32; 2], u16),
    pictures: impl ExactSizeIterator<Item = Result<Image>>,
) -> Result<()> {
    output::write_with(path, |file| {
        let mut animation = Animation::start(file, format, size, pictures.len().try_into()?, rate)?;
        for picture in pictures {
            animation.add(&picture?.pixels)?;
        }
        animation.finish()
    })
}

pub(super) fn run(arguments: &RenderArgs, options: &Options) -> Result<()> {
    let (kind, output) = (arguments.kind_of_output()?, &arguments.output);
    let (size, rate) = match kind {
        Output::Animation(_) => (ANIMATION_SIZE, Some(ANIMATION_RATE)),
        Output::Video(_) => (DEFAULT_SIZE, Some(VIDEO_RATE)),
        _ => (DEFAULT_SIZE, arguments.speed.map(|_| ANIMATION_RATE)),
    };
    let (size, rate) = (arguments.size.unwrap_or(size), arguments.fps.or(rate));
    ensure!(
        !matches!(kind, Output::Animation(Format::Gif(_))) || rate <= Some(FASTEST_GIF),
        "a GIF shows at most {FASTEST_GIF} pictures a second"
    );
    let (file, level) = arguments.demo.load(options)?;
    output::refuse_overwriting(&file.path, output)?;
    let (part, speed) = (arguments.part(&file)?, arguments.speed.unwrap_or(1.0));
    let mut replay = file.replay(&level)?;
    if kind == Output::Sound {
        let seconds = (part.end - part.start) / speed;
        output::write_with(output, |file| write_sound(file, &mut replay, part, speed))?;
        log::info!("wrote {}: {seconds:.1} s of sound", output.display());
        let report = serde_json::json!({ "output": output.to_string_lossy(), "seconds": seconds });
        return if options.json { print_json(&report) } else { Ok(()) };
    }
    let moments = arguments.moments(&file, rate)?;
    let video =
        if let Output::Video(container) = kind { Some(Video::new(container)?) } else { None };
    video.iter().try_for_each(|video| video.add_sound(&mut replay, part.clone(), speed))?;

    let mut renderer = Renderer::new(
        &Gpu::headless()?,
        replay.world().level().clone(),
        level.source.data().clone(),
    )?;
    let mut settings = Settings::default();
    settings.multisample = arguments.multisample;
    let bar = progress::bar(moments.len() as u64, "drawing");
    let pictures = bar.wrap_iter(moments.iter()).map(|&moment| {
        match moment {
            Moment::Frame(frame) => replay.seek_frame(frame),
            Moment::Time(seconds) => replay.seek(seconds),
        }
        let scene = match replay.chase_camera().filter(|_| arguments.chase) {
            Some(camera) => replay.scene_from(camera),
            None => replay.scene(),
        };
        anyhow::Ok(renderer.capture(
            &with_hud(scene, &replay, arguments.hud, size),
            &settings,
            size,
        )?)
    });
    if let (Some(video), Some(rate)) = (video, rate) {
        video.write(output, (size, rate), pictures)?;
    } else if let (Output::Animation(format), Some(rate)) = (kind, rate) {
        write_animation(output, (format, size, rate), pictures)?;
    } else {
        for (index, (picture, moment)) in pictures.zip(&moments).enumerate() {
            let number = if let Moment::Frame(frame) = *moment { frame } else { index };
            let path = if kind == Output::Picture {
                output.clone()
            } else {
                output.join(format!("frame-{number:06}.png"))
            };
            output::write_file(&path, &png_bytes(&picture?)?)?;
        }
    }
    bar.finish_and_clear();
    log_stand_ins(&renderer);
    let (count, [width, height]) = (moments.len(), size);
    log::info!(
        "wrote {}: {} of {width}x{height}",
        output.display(),
        crate::picture::counted(count, "picture")
    );
    let report = serde_json::json!({ "output": output.to_string_lossy(), "pictures": count, "width": width, "height": height });
    if options.json { print_json(&report) } else { Ok(()) }
}
