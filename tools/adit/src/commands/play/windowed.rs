//! Playing in a window: fixed steps as real time allows, and frames drawn between them.

use std::path::{Path, PathBuf};

use adit_game::hud::Hud;
use adit_game::{Game, SavedGame};
use adit_regress::Subject;
use adit_scene::{Camera, DEFAULT_FIELD_OF_VIEW};
use adit_window::{Action, Display, Group};
use adit_world::{Controls, RouteMarker, STEP_SECONDS, World};
use anyhow::{Context, Result};
use glam::{Mat3, Vec3};

use super::menu::{self, Choice, Menu};
use super::panel::Panel;
use super::run::Run;
use super::{route, start};
use crate::options::Options;
use crate::viewer::{self, MenuKey, Viewer};

/// How long the results stay when a flight or `--seconds` is to run on with nobody at the keys.
const LINGER_SECONDS: f32 = 2.5;

struct Session<'a, 'b> {
    run: &'a mut Run<'b>,
    viewer: Viewer,
    menu: Option<Menu>,
    /// With the action that opened it, which also closes it.
    panel: Option<(Action, Panel)>,
    marker: Option<RouteMarker>,
    /// Real time that the world has yet to be stepped for. Once it has ended, the time since.
    owed: f32,
    /// That of `--fov`, until the menu sets another.
    field_of_view: Option<f32>,
    /// The game last saved or loaded.
    last_save: Option<PathBuf>,
    looks_backward: bool,
    shows_mirror: bool,
    shows_minds: bool,
    /// The key that works a menu also drops mines, which must wait until it is pressed again.
    has_just_chosen: bool,
    is_mission_over: bool,
    is_leaving: bool,
}

pub(super) fn play(display: &Display, run: &mut Run, options: &Options) -> Result<()> {
    let arguments = run.arguments;
    let to_room = |room: &String| route::to_named_room(run.game.world(), room);
    let mut session = Session {
        marker: arguments.route_to.as_ref().map(to_room).transpose()?,
        viewer: Viewer::open(display, &arguments.window, options, Group::Play)?,
        run,
        menu: None,
        panel: None,
        owed: 0.0,
        field_of_view: arguments.fov,
        last_save: arguments.load.clone(),
        looks_backward: false,
        shows_mirror: false,
        shows_minds: false,
        has_just_chosen: false,
        is_mission_over: false,
        is_leaving: false,
    };
    session.enter_level()?;
    while !session.is_leaving && !session.run.is_out_of_time() {
        let Some(frame) = session.viewer.next_frame(session.run.game.world()) else { break };
        if frame.has_key && session.viewer.page.is_none() {
            session.run.game.world_mut().skip_cut_scene();
        }
        frame.actions.into_iter().for_each(|action| session.act(action));
        frame.menu_keys.into_iter().try_for_each(|key| session.press(key))?;
        if let Some((_, Panel::Map(map, _))) = &mut session.panel {
            map.steer(session.run.game.world(), &frame.controls, frame.seconds);
        }
        session.advance(frame.seconds)?;
        session.show()?;
    }
    session.viewer.close();
    Ok(())
}

impl Session<'_, '_> {
    fn world(&self) -> &World {
        self.run.game.world()
    }

    fn enter_level(&mut self) -> Result<()> {
        let (loaded, world) = (self.run.game.level(), self.run.game.world());
        let is_one_of_several = loaded.source.levels().len() > 1;
        let file =
            self.run.arguments.level.path.clone().or(loaded.source.path().map(Path::to_owned));
        let subject =
            Subject::Level { file, select: is_one_of_several.then(|| loaded.name.clone()) };
        self.viewer.enter(world, &loaded.name, subject);
        let theme = self.run.game.mission_level().map_or("", |level| &level.score);
        self.viewer.sound.start_level(world, theme);
        (self.menu, self.owed, self.is_mission_over) = (None, 0.0, false);
        // The first frame sends the level to the graphics device, which must not count as play.
        self.show()?;
        self.viewer.restart_clock();
        Ok(())
    }

    fn act(&mut self, action: Action) {
        if self.panel.take_if(|(opener, _)| [*opener, Action::Leave].contains(&action)).is_some() {
            return;
        }
        let (game, marker) = (&mut self.run.game, self.marker.as_ref());
        if self.menu.is_none()
            && game.world().outcome().is_none()
            && let Some(panel) = Panel::open(action, game, marker, self.viewer.input.bindings())
        {
            self.panel = Some((action, panel));
            return;
        }
        let world = game.world();
        match action {
            Action::Leave if self.menu.is_some() => self.menu = None,
            Action::Leave => self.menu = Some(Menu::new(self.saves())),
            _ if self.viewer.page.is_some() || self.panel.is_some() => {}
            Action::SaveGame => self.choose(Choice::Save),
            Action::LoadGame => match self.saves().into_iter().next() {
                Some(path) => self.choose(Choice::Load(path)),
                None => self.viewer.notify("There is no saved game"),
            },
            Action::Minds => self.shows_minds = !self.shows_minds,
            Action::Mirror => self.shows_mirror = !self.shows_mirror,
            Action::RouteToGoal => {
                let next = route::to_next_goal(world, marker);
                if next.is_none() {
                    self.viewer.notify(if marker.is_some() {
                        "Route off"
                    } else {
                        "No goal is open"
                    });
                }
                self.marker = next;
            }
            Action::RouteToLowerRoom => self.marker = route::to_next_room(world, marker, false),
            Action::RouteToHigherRoom => self.marker = route::to_next_room(world, marker, true),
            Action::Record => {
                let outcome = self.switch_recording();
                self.viewer.report(outcome);
            }
            _ => {}
        }
    }

    /// The saved games on offer, the latest first.
    fn saves(&self) -> Vec<PathBuf> {
        let mut others = self.viewer.captures.files(SavedGame::EXTENSION);
        others.retain(|path| Some(path) != self.last_save.as_ref());
        self.last_save.iter().cloned().chain(others).collect()
    }

    fn press(&mut self, key: MenuKey) -> Result<()> {
        self.has_just_chosen |= key == MenuKey::Choose && self.viewer.page.is_some();
        if key == MenuKey::Back {
            self.act(Action::Leave);
        } else if let Some(menu) = &mut self.menu {
            let mut preferences = self.viewer.preferences().clone();
            let choice = menu.press(key, &mut preferences);
            let is_as_before = preferences.field_of_view == self.viewer.preferences().field_of_view;
            self.field_of_view = self.field_of_view.filter(|_| is_as_before);
            self.viewer.set_preferences(preferences);
            choice.into_iter().for_each(|choice| self.choose(choice));
        } else if let Some((_, panel)) = &mut self.panel {
            if let Some(order) = panel.press(key, self.viewer.window().size()) {
                self.run.game.world_mut().order_guide(order);
                self.panel = None;
            }
        } else if key == MenuKey::Choose && self.world().outcome().is_some() {
            self.go_on()?;
            self.menu = self.is_mission_over.then(|| Menu::new(self.saves()));
        } else if matches!(key, MenuKey::Left | MenuKey::Right) && self.world().outcome().is_some()
        {
            let (mut ships, present) = (self.run.game.ships_on_offer(), self.run.game.next_ship());
            if key == MenuKey::Left {
                ships.reverse();
            }
            let next = ships.iter().skip_while(|ship| **ship != present).nth(1).or(ships.first());
            next.inspect(|ship| self.run.game.choose_ship(ship));
        }
        Ok(())
    }

    fn choose(&mut self, choice: Choice) {
        let outcome = match choice {
            Choice::Resume => return self.menu = None,
            Choice::Quit => return self.is_leaving = true,
            Choice::Save => self.save(),
            Choice::Load(path) => self.load(path),
            Choice::Restart => self.restart(),
        };
        self.viewer.report(outcome);
    }

    fn save(&mut self) -> Result<String> {
        let path = self.viewer.captures.free_path("game", SavedGame::EXTENSION)?;
        let said = self.run.save_game(&path)?;
        (self.last_save, self.menu) = (Some(path), None);
        Ok(said)
    }

    fn load(&mut self, path: PathBuf) -> Result<String> {
        let (saved, name) = (start::read_saved(&path)?, path.display().to_string());
        let restored = self.run.break_off(|game| game.restore(&saved));
        restored.with_context(|| format!("cannot load {name}"))?;
        (self.last_save, self.marker) = (Some(path), None);
        self.enter_level()?;
        Ok(format!("loaded {name}"))
    }

    fn restart(&mut self) -> Result<String> {
        self.run.break_off(Game::restart)?;
        self.enter_level()?;
        Ok(format!("{} starts again", self.run.game.level().name))
    }

    fn switch_recording(&mut self) -> Result<String> {
        if let Some(said) = self.run.save_recording()? {
            return Ok(said);
        }
        let path = self.viewer.captures.free_path("demo", "dem")?;
        self.run.start_recording(&path)?;
        Ok(format!("recording {}", path.display()))
    }

    fn advance(&mut self, seconds: f32) -> Result<()> {
        if self.menu.is_some() || self.panel.is_some() || self.viewer.paused {
            return Ok(());
        }
        if self.world().outcome().is_some() {
            self.owed += seconds;
            let is_unattended = self.run.is_flying() || self.run.arguments.seconds.is_some();
            return if is_unattended && self.owed >= LINGER_SECONDS {
                self.go_on()
            } else {
                Ok(())
            };
        }
        self.owed += if self.viewer.is_halted() { 0.0 } else { seconds };
        while self.owed >= STEP_SECONDS
            && self.world().outcome().is_none()
            && !self.run.is_out_of_time()
        {
            self.owed -= STEP_SECONDS;
            self.step()?;
        }
        Ok(())
    }

    fn go_on(&mut self) -> Result<()> {
        if self.is_mission_over {
            return Ok(());
        }
        // The flight may have expectations of the ending.
        self.run.flight_controls()?;
        self.is_mission_over = !self.run.go_on()?;
        if !self.is_mission_over {
            self.marker = None;
            self.enter_level()?;
        }
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        let mut controls = Controls::default();
        if self.viewer.free_camera().is_none() {
            let steering = self.viewer.input.step(STEP_SECONDS);
            (controls, self.looks_backward) =
                (viewer::controls(&steering), steering.holds(Action::RearView));
        }
        self.has_just_chosen &= controls.countermeasure;
        controls.countermeasure &= !self.has_just_chosen;
        if let Some(recorder) = self.run.game.recorder() {
            recorder.rear_view = self.looks_backward;
        }
        let controls = self.run.flight_controls()?.unwrap_or(controls);
        let happenings = self.run.step(&controls)?;
        let world = self.run.game.world();
        let listener = self.viewer.free_camera().unwrap_or_else(|| world.camera(1.0));
        self.viewer.sound.follow(world, &happenings, &listener);
        Ok(())
    }

    fn show(&mut self) -> Result<()> {
        let (game, world) = (&self.run.game, self.run.game.world());
        route::update(&mut self.marker, world);
        let blend = self.owed / STEP_SECONDS;
        let mut scene = match self.viewer.free_camera() {
            Some(camera) => world.scene_from(camera, blend),
            None => world.scene(blend),
        };
        if self.viewer.free_camera().is_none() {
            let wanted = self.field_of_view.unwrap_or(self.viewer.preferences().field_of_view);
            widen(&mut scene.camera, wanted);
            if self.looks_backward && world.is_view_from_ship() {
                turn_round(&mut scene.camera);
            }
        }
        self.marker.iter().for_each(|marker| marker.draw(world, &mut scene));
        if self.shows_minds {
            world.draw_minds(&mut scene);
        }
        self.viewer.page = match (&self.menu, world.outcome()) {
            (Some(menu), _) => Some(menu.page(self.viewer.preferences().clone())),
            (None, Some(_)) => Some(menu::results_page(game)),
            (None, None) => self.panel.as_ref().and_then(|(_, panel)| panel.page().cloned()),
        };
        self.viewer.shows_map = matches!(self.panel, Some((_, Panel::Map(..))));
        if let Some((_, Panel::Map(map, keys))) = &self.panel {
            scene = map.scene(world, game.automap(), self.viewer.window().size(), keys);
        }
        let hud = self.hud(blend);
        self.viewer.show(world, scene, &hud)
    }

    fn hud(&self, blend: f32) -> Hud {
        let world = self.world();
        let mut hud = self.run.game.messages().hud(world);
        hud.gauges = hud.gauges.filter(|_| self.viewer.free_camera().is_none());
        let marker = self.marker.as_ref().filter(|_| !world.is_in_cut_scene());
        hud.caption = hud.caption.or(marker.map(|marker| route::caption(marker, world)));
        if self.shows_mirror && hud.gauges.is_some() && hud.views[1].is_none() {
            let mut behind = world.scene(blend);
            turn_round(&mut behind.camera);
            hud.views[1] = Some(("Rear".into(), behind.into()));
        }
        if let Some(gauges) = &mut hud.gauges {
            let states =
                [(self.run.recording.is_some(), "Recording"), (self.looks_backward, "Rear view")];
            gauges
                .stores
                .splice(..0, states.into_iter().filter(|(on, _)| *on).map(|(_, text)| text.into()));
        }
        hud
    }
}

/// Gives a camera the player's field of view. One that is zoomed in stays so, by the same factor.
fn widen(camera: &mut Camera, wanted: f32) {
    let half_width = |degrees: f32| (degrees.to_radians() / 2.0).tan();
    let zoom = half_width(camera.field_of_view) / half_width(DEFAULT_FIELD_OF_VIEW);
    let zoomed = 2.0 * (half_width(wanted) * zoom).atan().to_degrees();
    camera.field_of_view = if zoom == 1.0 { wanted } else { zoomed };
}

fn turn_round(camera: &mut Camera) {
    camera.orientation *= Mat3::from_diagonal(Vec3::new(-1.0, 1.0, -1.0));
}
