//! `adit demo play`: a demo in a window, with the controls of a video player.

use adit_game::Replay;
use adit_game::hud::bar;
use adit_scene::{Anchor, Overlay};
use adit_window::{Action, Group};
use anyhow::Result;
use clap::Args;
use glam::{Vec2, Vec4};

use super::DemoArgs;
use crate::commands::play::{boa_progress, display, parse_seconds};
use crate::options::Options;
use crate::terminal::print_json;
use crate::viewer::{Viewer, WindowArgs};

const SEEK_SECONDS: f64 = 5.0;
const SPEEDS: std::ops::RangeInclusive<f64> = 1.0 / 16.0..=32.0;
/// Above this speed, sounds would only be a rattle.
const FASTEST_HEARD: f64 = 4.0;
/// A click in this share of the window, at its foot, is on the timeline.
const TIMELINE_REACH: f32 = 0.08;
const TIMELINE_HEIGHT: f32 = 3.0;
const TIMELINE_COLOR: Vec4 = Vec4::new(0.9, 0.9, 0.9, 0.9);
const CLOCK_SIZE: f32 = 14.0;
const CLOCK_OFFSET: Vec2 = Vec2::new(0.0, -10.0);

#[derive(Debug, Args)]
pub(crate) struct WatchArgs {
    #[command(flatten)]
    demo: DemoArgs,
    /// Start this many seconds in
    #[arg(long, value_name = "S", default_value_t = 0.0, value_parser = parse_seconds)]
    from: f64,
    /// How many times as fast as it was recorded
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = parse_speed)]
    speed: f64,
    /// Start again at the end
    #[arg(long = "loop", conflicts_with = "stay")]
    repeats: bool,
    /// Pause at the end instead of closing the window. Any key of the player's does this too
    #[arg(long)]
    stay: bool,
    /// Look at the ship from behind it
    #[arg(long)]
    chase: bool,
    #[command(flatten)]
    window: WindowArgs,
}

pub(super) fn parse_speed(text: &str) -> Result<f64, String> {
    let speed = text.parse().ok().filter(|speed| SPEEDS.contains(speed));
    speed.ok_or_else(|| format!("expected a number from {} to {}", SPEEDS.start(), SPEEDS.end()))
}

struct Player<'a> {
    replay: Replay<'a>,
    viewer: Viewer,
    speed: f64,
    chases: bool,
}

pub(super) fn run(arguments: &WatchArgs, options: &Options) -> Result<()> {
    let (file, mut level) = arguments.demo.load(options)?;
    let display = display("`adit demo render` and `adit demo time` need none")?;
    adit_game::mend_boa(&mut level, Some(&boa_progress()));
    let (replay, speed) = (file.replay(&level)?, arguments.speed);
    let viewer = Viewer::open(&display, &arguments.window, options, Group::Demo)?;
    let mut player = Player { replay, viewer, speed, chases: arguments.chase };
    player.start(
        arguments.from,
        &file.path.display().to_string(),
        arguments.demo.subject(&file, 0),
    )?;
    let mut stays = arguments.stay;
    while let Some(frame) = player.viewer.next_frame(player.replay.world()) {
        stays |= !frame.actions.is_empty()
            || player.viewer.is_halted()
            || player.viewer.free_camera().is_some();
        match player.is_at_end() && !player.viewer.is_halted() {
            true if arguments.repeats => player.replay.seek_frame(0),
            true if stays => player.viewer.paused = true,
            true => break,
            false if player.viewer.is_halted() => {}
            false => player.advance(frame.seconds.into()),
        }
        frame.actions.into_iter().for_each(|action| player.act(action));
        stays |= player.follow_pointer();
        player.viewer.captures.subject = arguments.demo.subject(&file, player.frame());
        player.show()?;
    }
    let (frame, seconds) = (player.frame(), player.replay.playback().seconds());
    player.viewer.close();
    if options.json {
        print_json(&serde_json::json!({ "frame": frame, "seconds": seconds }))
    } else {
        Ok(())
    }
}

fn clock(seconds: f64) -> String {
    let tenths = (seconds * 10.0) as u64;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

impl Player<'_> {
    fn start(&mut self, seconds: f64, title: &str, subject: adit_regress::Subject) -> Result<()> {
        self.replay.seek(seconds);
        self.viewer.enter(self.replay.world(), title, subject);
        self.replay.start_sound(&mut self.viewer.sound);
        self.show()?;
        self.viewer.restart_clock();
        Ok(())
    }

    fn frame(&self) -> usize {
        self.replay.playback().state().frame()
    }

    fn is_at_end(&self) -> bool {
        self.frame() + 1 == self.replay.playback().demo().frame_count()
    }

    fn advance(&mut self, seconds: f64) {
        let target = self.replay.playback().seconds() + seconds * self.speed;
        let listener = self.viewer.free_camera();
        if self.speed <= FASTEST_HEARD {
            self.replay.play_to(target, &mut self.viewer.sound, listener);
        } else {
            self.replay.seek(target);
        }
    }

    /// Seeks to where the timeline is pressed, and says whether it is.
    fn follow_pointer(&mut self) -> bool {
        let press = self.viewer.window().press().filter(|[_, down]| *down >= 1.0 - TIMELINE_REACH);
        let duration = self.replay.playback().demo().duration();
        press.inspect(|&[across, _]| self.replay.seek(f64::from(across) * duration)).is_some()
    }

    fn act(&mut self, action: Action) {
        let (frame, seconds) = (self.frame(), self.replay.playback().seconds());
        let within = |speed: f64| speed.clamp(*SPEEDS.start(), *SPEEDS.end());
        self.viewer.paused |= matches!(action, Action::StepBack | Action::StepForward);
        match action {
            Action::PlayOrPause => {
                if self.viewer.paused && self.is_at_end() {
                    self.replay.seek_frame(0);
                }
                self.viewer.paused = !self.viewer.paused;
            }
            Action::StepBack => self.replay.seek_frame(frame.saturating_sub(1)),
            Action::StepForward => self.replay.seek_frame(frame + 1),
            Action::SeekBack => self.replay.seek(seconds - SEEK_SECONDS),
            Action::SeekForward => self.replay.seek(seconds + SEEK_SECONDS),
            Action::Restart => self.replay.seek_frame(0),
            Action::ToEnd => self.replay.seek_frame(usize::MAX),
            Action::Slower => self.speed = within(self.speed / 2.0),
            Action::Faster => self.speed = within(self.speed * 2.0),
            _ => {}
        }
    }

    fn show(&mut self) -> Result<()> {
        let chase = self.replay.chase_camera().filter(|_| self.chases);
        let (free, mut hud) = (self.viewer.free_camera().or(chase), self.replay.hud());
        let mut scene =
            free.map_or_else(|| self.replay.scene(), |camera| self.replay.scene_from(camera));
        hud.gauges = hud.gauges.filter(|_| free.is_none());
        scene.overlay.extend(self.timeline());
        self.viewer.show(self.replay.world(), scene, &hud)
    }

    fn timeline(&self) -> impl Iterator<Item = Overlay> {
        let playback = self.replay.playback();
        let (seconds, duration) = (playback.seconds(), playback.demo().duration());
        let pace = match self.speed {
            _ if self.viewer.paused => "  paused".to_owned(),
            1.0 => String::new(),
            speed => format!("  x{speed}"),
        };
        let text =
            format!("{} / {}  frame {}{pace}", clock(seconds), clock(duration), self.frame());
        let [width, height] = self.viewer.window().size().map(|side| side.max(1) as f32);
        let size = Vec2::new(Overlay::HEIGHT * width / height, TIMELINE_HEIGHT);
        let line =
            bar(Anchor::BottomLeft, Vec2::ZERO, size, (seconds / duration) as f32, TIMELINE_COLOR);
        let (anchor, offset, color) = (Anchor::Bottom, CLOCK_OFFSET, TIMELINE_COLOR);
        line.into_iter().chain([Overlay::Text { anchor, offset, size: CLOCK_SIZE, color, text }])
    }
}
