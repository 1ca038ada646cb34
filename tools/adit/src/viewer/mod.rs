//! The window as `adit play` and `adit demo` share it: input, sound, the renderer, the free camera,
//! debug views and help. Its user supplies a scene and a HUD for each frame.

mod captures;
mod help;
mod menu_keys;
mod preferences;
mod settings;
mod views;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use adit_game::Soundscape;
use adit_game::hud::{Hud, Page, panel, wrap};
use adit_render::Renderer;
use adit_scene::{Anchor, Camera, Overlay, Scene};
use adit_window::{
    Action, Display, Drawn, Event, Group, Input, SOUND_RATE, Speakers, Steering, Window,
};
use adit_world::{Controls, FreeCamera, World};
use anyhow::{Context, Result};
use glam::{Vec2, Vec3};

pub(crate) use self::captures::Captures;
pub(crate) use self::menu_keys::MenuKey;
pub(crate) use self::preferences::Preferences;
pub(crate) use self::settings::WindowArgs;
use self::views::Views;
use crate::options::Options;
use crate::picture;

/// After a longer frame than this, time runs slow rather than making the next frame longer still.
const LONGEST_FRAME: Duration = Duration::from_millis(500);
/// Nothing is gained by more frames than this a second, and vsync does not always hold them back.
const SHORTEST_FRAME: Duration = Duration::from_millis(2);
const PAUSED_FRAME: Duration = Duration::from_millis(30);
const NOTICE_TIME: Duration = Duration::from_secs(4);
const NOTICE_SIZE: f32 = 14.0;
/// So many fit between the gauges and the weapons in a 4:3 window.
const NOTICE_COLUMNS: usize = 48;
const NOTICE_OFFSET: Vec2 = Vec2::new(0.0, -44.0);

pub(crate) struct Viewer {
    /// Made for the level and the device of the first frame after either has changed.
    renderer: Option<Renderer>,
    window: Window,
    pub(crate) input: Input,
    pub(crate) sound: Soundscape,
    _speakers: Option<Speakers>,
    pub(crate) captures: Captures,
    pub(crate) paused: bool,
    /// A menu or the like, which covers the HUD, stops time and takes the keys.
    pub(crate) page: Option<Page>,
    /// Whether the scene is the automap, which stops time and takes the ship's controls.
    pub(crate) shows_map: bool,
    preferences: Preferences,
    /// None if the file could not be read, so that it is not overwritten.
    preferences_file: Option<PathBuf>,
    /// Whether this is play or a demo, which decides the keys that apply.
    group: Group,
    free: Option<FreeCamera>,
    views: Views,
    shows_help: bool,
    shows_hud: bool,
    notice: Option<(String, Instant)>,
    /// The scene on the screen.
    shown: Scene,
    frame_start: Instant,
}

/// What has happened since the frame before.
#[derive(Default)]
pub(crate) struct Frame {
    /// Real time.
    pub(crate) seconds: f32,
    /// What was pressed of the viewer's own group.
    pub(crate) actions: Vec<Action>,
    /// What was pressed of the keys that work a page.
    pub(crate) menu_keys: Vec<MenuKey>,
    /// The ship's controls, if they do not fly the ship.
    pub(crate) controls: Controls,
    /// Whether a key or button went down that is not one of the viewer's own.
    pub(crate) has_key: bool,
}

/// The ship's controls as the player has them.
pub(crate) fn controls(steering: &Steering) -> Controls {
    let mut controls = Controls::flying(Vec3::from(steering.thrust), Vec3::from(steering.turn));
    controls.afterburner = steering.holds(Action::Afterburner);
    controls.primary = steering.holds(Action::FirePrimary);
    controls.secondary = steering.holds(Action::FireSecondary);
    controls.headlight = steering.holds(Action::Headlight);
    controls.previous_item = steering.holds(Action::PreviousItem);
    controls.next_item = steering.holds(Action::NextItem);
    controls.use_item = steering.holds(Action::UseItem);
    controls.flare = steering.holds(Action::FireFlare);
    controls.next_primary = steering.holds(Action::NextPrimary);
    controls.next_secondary = steering.holds(Action::NextSecondary);
    controls.countermeasure = steering.holds(Action::UseCountermeasure);
    controls.next_countermeasure = steering.holds(Action::NextCountermeasure);
    controls.previous_countermeasure = steering.holds(Action::PreviousCountermeasure);
    let mut keys = (1..).zip(Action::WEAPONS);
    controls.weapon_key = keys.find(|&(_, key)| steering.holds(key)).map(|(number, _)| number);
    controls
}

impl Viewer {
    pub(crate) fn open(
        display: &Display,
        arguments: &WindowArgs,
        options: &Options,
        group: Group,
    ) -> Result<Self> {
        let input = Input::new(arguments.bindings()?);
        let window = Window::open(display, &arguments.window_options())?;
        let sound = Soundscape::new(SOUND_RATE);
        sound.mixer().set_volume(arguments.volume());
        let speakers = (arguments.volume() > 0.0).then(|| Speakers::open(display, sound.output()));
        let mut viewer = Self {
            renderer: None,
            window,
            input,
            sound,
            _speakers: speakers.flatten(),
            captures: Captures::new(&arguments.save_to, options),
            paused: arguments.paused,
            page: None,
            shows_map: false,
            preferences: Preferences::default(),
            preferences_file: settings::settings_file("settings.json"),
            group,
            free: None,
            views: Views::new(arguments.multisample),
            shows_help: false,
            shows_hud: true,
            notice: None,
            shown: Scene::default(),
            frame_start: Instant::now(),
        };
        viewer.notice = help::hint(viewer.input.bindings()).map(|hint| (hint, Instant::now()));
        match viewer.preferences_file.as_deref().map(Preferences::read) {
            Some(Ok(preferences)) => viewer.apply(preferences),
            Some(Err(error)) => {
                log::warn!("{error:#}; the defaults are used, and the file is left as it is");
                viewer.preferences_file = None;
            }
            None => {}
        }
        Ok(viewer)
    }

    pub(crate) fn preferences(&self) -> &Preferences {
        &self.preferences
    }

    /// Puts preferences into effect, and remembers them.
    pub(crate) fn set_preferences(&mut self, preferences: Preferences) {
        let file = self.preferences_file.as_deref().filter(|_| preferences != self.preferences);
        if let Some(Err(error)) = file.map(|file| preferences.write(file)) {
            self.report(Err(error));
        }
        self.apply(preferences);
    }

    fn apply(&mut self, preferences: Preferences) {
        self.input.tune_mouse(preferences.mouse_speed / 100.0, preferences.invert_mouse);
        self.sound.mixer().set_effects_volume(preferences.effects_volume / 100.0);
        self.sound.mixer().set_music_volume(preferences.music_volume / 100.0);
        self.preferences = preferences;
    }

    /// Goes over to another level, or starts this one again.
    pub(crate) fn enter(&mut self, world: &World, title: &str, subject: adit_regress::Subject) {
        self.window.set_title(&format!("{title} - Adit"));
        self.captures.subject = subject;
        self.sound.stop_where(|_| true);
        self.views.enter(world.level());
        self.renderer.take_if(|renderer| !std::sync::Arc::ptr_eq(renderer.level(), world.level()));
        self.free = None;
    }

    /// Makes the time since the last frame not count.
    pub(crate) fn restart_clock(&mut self) {
        self.frame_start = Instant::now();
        self.notice.iter_mut().for_each(|(_, since)| *since = self.frame_start);
    }

    /// Whether time stands still.
    pub(crate) fn is_halted(&self) -> bool {
        self.paused || self.shows_help || self.page.is_some() || self.shows_map
    }

    pub(crate) fn free_camera(&self) -> Option<Camera> {
        self.free.map(|free| free.camera())
    }

    pub(crate) fn renderer(&self) -> Option<&Renderer> {
        self.renderer.as_ref()
    }

    pub(crate) fn window(&self) -> &Window {
        &self.window
    }

    /// Shows a line for a few seconds.
    pub(crate) fn notify(&mut self, text: impl Into<String>) {
        self.notice = Some((text.into(), Instant::now()));
    }

    /// Shows and logs how something that the player asked for went. A failure does not end play.
    pub(crate) fn report(&mut self, outcome: Result<String>) {
        let level = if outcome.is_ok() { log::Level::Info } else { log::Level::Error };
        let text = outcome.unwrap_or_else(|error| format!("{error:#}"));
        log::log!(level, "{text}");
        self.notify(text);
    }

    /// Waits until a frame is due, and takes in what the player did. `None` means leave.
    pub(crate) fn next_frame(&mut self, world: &World) -> Option<Frame> {
        let is_still = self.is_halted() && self.free.is_none() && !self.shows_map;
        let shortest = if is_still { PAUSED_FRAME } else { SHORTEST_FRAME };
        std::thread::sleep(shortest.saturating_sub(self.frame_start.elapsed()));
        self.poll(world)
    }

    /// As [`Self::next_frame`], without waiting.
    pub(crate) fn poll(&mut self, world: &World) -> Option<Frame> {
        let elapsed = std::mem::replace(&mut self.frame_start, Instant::now()).elapsed();
        self.views.time_frame(elapsed);
        let mut frame =
            Frame { seconds: elapsed.min(LONGEST_FRAME).as_secs_f32(), ..Frame::default() };
        for event in self.window.events() {
            if event == Event::Quit {
                return None;
            }
            let works_menu = self.group == Group::Play && !self.shows_help;
            frame.menu_keys.extend(MenuKey::of(event).filter(|_| works_menu));
            if let Event::Moved(source, 1.0) = event {
                let works = |action| self.input.bindings().sources(action).contains(&source);
                frame.has_key |= source.is_key_or_click() && !Group::View.actions().any(works);
                // It goes with the menu's keys, since a slow frame must keep their order.
                frame
                    .menu_keys
                    .extend((works_menu && works(Action::Leave)).then_some(MenuKey::Back));
            }
            self.input.handle(event);
        }
        for press in self.input.take_presses() {
            match press.action {
                Action::Leave if !self.shows_help && self.group != Group::Play => return None,
                Action::Leave if !self.shows_help => {}
                action if action.group() == Group::View => self.act(action),
                _ if press.also_flies && self.free.is_some() => {}
                action => frame.actions.extend((action.group() == self.group).then_some(action)),
            }
        }
        let flies_ship = self.group == Group::Play && !self.is_halted();
        // Input that steers nothing is used up, so that it does not come late.
        if self.free.is_some() || !flies_ship {
            frame.controls = controls(&self.input.step(frame.seconds));
            let free = self.free.as_mut().filter(|_| self.page.is_none() && !self.shows_map);
            free.into_iter().for_each(|free| free.fly(world, &frame.controls, frame.seconds));
        }
        let is_covered = self.shows_help || self.page.is_some();
        self.window
            .capture_mouse(!is_covered && (flies_ship || self.free.is_some() || self.shows_map));
        self.sound.mixer().set_paused(self.is_halted());
        Some(frame)
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Help | Action::Leave => self.shows_help = !self.shows_help,
            Action::Pause => self.paused = !self.paused,
            Action::Hud => self.shows_hud = !self.shows_hud,
            Action::FullScreen => self.window.toggle_full_screen(),
            Action::RestartGraphics => self.window.drop_device(),
            Action::FreeCamera => {
                self.free = self.free.xor(Some(FreeCamera::new(self.shown.camera)));
                self.notify(if self.free.is_some() { "Free camera" } else { "Back in the ship" });
            }
            Action::SaveCase | Action::Screenshot => {
                let saved = self.save(action);
                self.report(saved);
            }
            _ => {
                let stats = self.renderer.as_ref().map(Renderer::stats);
                if let Some(notice) = self.views.act(action, stats) {
                    self.notify(notice);
                }
            }
        }
    }

    fn save(&mut self, what: Action) -> Result<String> {
        let size = self.window.size();
        if what == Action::SaveCase {
            let is_recorded_view = self.free.is_none();
            return self.captures.save_case(&self.shown, &self.views, size, is_recorded_view);
        }
        let renderer = self.renderer.as_mut().context("nothing has been drawn yet")?;
        self.captures.save_screenshot(&renderer.capture(&self.shown, &self.views.settings, size)?)
    }

    /// Draws a frame. The scene's own overlay counts as part of the HUD.
    pub(crate) fn show(&mut self, world: &World, mut scene: Scene, hud: &Hud) -> Result<()> {
        self.sound.listen(world, &scene.camera);
        self.lay_over(&mut scene, hud);
        self.views.choose_rooms(
            world.level(),
            &scene.camera,
            self.free.is_none_or(|free| free.is_inside()),
        );
        let renderer = match &mut self.renderer {
            Some(renderer) => renderer,
            none => none.insert(Renderer::new(
                self.window.gpu()?,
                world.level().clone(),
                world.data().clone(),
            )?),
        };
        let drawn = self
            .window
            .draw(|target| renderer.draw(&scene, &self.views.settings, target).map(drop))?;
        if drawn == Drawn::Restarted {
            self.renderer = None;
        }
        self.shown = scene;
        Ok(())
    }

    fn lay_over(&mut self, scene: &mut Scene, hud: &Hud) {
        let overlay: &mut Vec<Overlay> = &mut scene.overlay;
        match &self.page {
            _ if self.shows_help => overlay.clear(),
            None if self.shows_map => {}
            Some(page) => {
                overlay.clear();
                page.draw_on(overlay, self.window.size());
            }
            None if self.shows_hud => hud.draw_on(overlay, self.window.size()),
            None => overlay.clear(),
        }
        if (self.shows_hud || self.page.is_some()) && !self.shows_help {
            self.notice.take_if(|(_, since)| since.elapsed() > NOTICE_TIME);
            let paused = self.paused && self.group == Group::Play && self.page.is_none();
            let notice = self.notice.as_ref().map(|(text, _)| text.as_str());
            if let Some(text) = notice.or(paused.then_some("Paused")) {
                let lines = wrap(text, NOTICE_COLUMNS).join("\n");
                // A cut-scene's lower bar belongs to its caption.
                let lift = if scene.film.letterbox { 2.0 } else { 1.0 };
                overlay.extend(panel(Anchor::Bottom, NOTICE_OFFSET * lift, NOTICE_SIZE, lines));
            }
        }
        if self.shows_help {
            overlay.extend(help::overlay(self.input.bindings(), self.group, self.window.size()));
        } else if let Some(renderer) = &self.renderer {
            self.views.draw_counters(renderer, &scene.camera, overlay);
        }
    }

    /// Says what was stood in for.
    pub(crate) fn close(self) {
        self.renderer.iter().for_each(picture::log_stand_ins);
    }
}
