//! Playing in a window: fixed steps as real time allows, and frames drawn between them.

use adit_game::MessageLog;
use adit_game::hud::{Hud, panel, wrap};
use adit_level::GoalFlags;
use adit_regress::Subject;
use adit_scene::{Anchor, Camera, Scene};
use adit_window::{Action, Display, Group};
use adit_world::{Controls, Message, RouteMarker, STEP_SECONDS, World};
use anyhow::Result;
use glam::{Mat3, Vec2, Vec3};

use super::route;
use super::run::Run;
use crate::options::Options;
use crate::viewer::{self, Viewer};

/// How long the last view of a level stays before the next level starts.
const LINGER_SECONDS: f32 = 2.5;
const GOAL_TEXT: f32 = 14.0;
const GOAL_COLUMNS: usize = 70;
const MOST_GOAL_LINES: usize = 28;

struct Session<'a, 'b> {
    run: &'a mut Run<'b>,
    viewer: Viewer,
    messages: MessageLog,
    marker: Option<RouteMarker>,
    /// Real time that the world has yet to be stepped for. Once it has ended, the time since.
    owed: f32,
    looks_backward: bool,
    shows_goals: bool,
    is_mission_over: bool,
}

pub(super) fn play(display: &Display, run: &mut Run, options: &Options) -> Result<()> {
    let marker = run
        .arguments
        .route_to
        .as_ref()
        .map(|room| route::to_named_room(&run.world, room))
        .transpose()?;
    let mut session = Session {
        viewer: Viewer::open(display, &run.arguments.window, options, Group::Play)?,
        run,
        messages: MessageLog::default(),
        marker,
        owed: 0.0,
        looks_backward: false,
        shows_goals: false,
        is_mission_over: false,
    };
    session.enter_level()?;
    while let Some(frame) =
        session.viewer.next_frame(&session.run.world).filter(|_| !session.run.is_out_of_time())
    {
        frame.actions.into_iter().for_each(|action| session.act(action));
        if !session.viewer.is_halted() {
            session.advance(frame.seconds)?;
        }
        session.show()?;
    }
    session.viewer.close();
    Ok(())
}

impl Session<'_, '_> {
    fn enter_level(&mut self) -> Result<()> {
        let (loaded, world) = (&self.run.loaded, &self.run.world);
        let is_one_of_several = loaded.source.levels().len() > 1;
        let file = self.run.arguments.level.path.clone();
        let subject =
            Subject::Level { file, select: is_one_of_several.then(|| loaded.name.clone()) };
        self.viewer.enter(world, &loaded.name, subject);
        (self.messages, self.owed) = (MessageLog::default(), 0.0);
        // The first frame sends the level to the graphics device, which must not count as play.
        self.show()?;
        self.viewer.restart_clock();
        Ok(())
    }

    fn act(&mut self, action: Action) {
        let (world, marker) = (&self.run.world, self.marker.as_ref());
        match action {
            Action::Goals => self.shows_goals = !self.shows_goals,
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

    fn switch_recording(&mut self) -> Result<String> {
        if let Some(recording) = self.run.recording.take() {
            return recording.save(&self.run.world);
        }
        let path = self.viewer.captures.free_path("demo", "dem")?;
        self.run.start_recording(&path)?;
        Ok(format!("recording {}", path.display()))
    }

    fn advance(&mut self, seconds: f32) -> Result<()> {
        self.owed += seconds;
        while self.owed >= STEP_SECONDS
            && self.run.world.outcome().is_none()
            && !self.run.is_out_of_time()
        {
            self.owed -= STEP_SECONDS;
            self.step()?;
        }
        if self.run.world.outcome().is_some()
            && self.owed >= LINGER_SECONDS
            && !self.is_mission_over
        {
            // The flight may have expectations of the ending.
            self.run.flight_controls()?;
            self.is_mission_over = !self.run.go_on()?;
            if !self.is_mission_over {
                self.marker = None;
                self.enter_level()?;
            }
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
        if let Some(recording) = &mut self.run.recording {
            recording.recorder.rear_view = self.looks_backward;
        }
        let controls = self.run.flight_controls()?.unwrap_or(controls);
        let happenings = self.run.step(&controls)?;
        let world = &self.run.world;
        self.messages.follow(world, &happenings);
        let listener = self.viewer.free_camera().unwrap_or_else(|| world.camera(1.0));
        self.viewer.sound.follow(world, &happenings, &listener);
        Ok(())
    }

    fn show(&mut self) -> Result<()> {
        route::update(&mut self.marker, &self.run.world);
        let world = &self.run.world;
        let blend = self.owed / STEP_SECONDS;
        let mut scene = match self.viewer.free_camera() {
            Some(camera) => world.scene_from(camera, blend),
            None => world.scene(blend),
        };
        if self.looks_backward && self.viewer.free_camera().is_none() {
            turn_round(&mut scene.camera);
        }
        self.marker.iter().for_each(|marker| marker.draw(world, &mut scene));
        let hud = self.hud(&mut scene);
        self.viewer.show(world, scene, &hud)
    }

    fn hud(&self, scene: &mut Scene) -> Hud {
        let world = &self.run.world;
        let mut messages = self.messages.clone();
        let ending = match world.outcome() {
            _ if self.is_mission_over => Some("The mission is complete"),
            Some(adit_world::Outcome::Won) => Some("Level complete"),
            Some(adit_world::Outcome::Lost) => Some("Level failed"),
            None => None,
        };
        ending.inspect(|&text| messages.add(Message::banner(text), world.time()));
        let mut hud = messages.hud(world);
        hud.caption = self.marker.as_ref().map(|marker| route::caption(marker, world));
        hud.gauges =
            hud.gauges.filter(|_| self.viewer.free_camera().is_none() && !self.shows_goals);
        if let Some(gauges) = &mut hud.gauges {
            let states =
                [(self.run.recording.is_some(), "Recording"), (self.looks_backward, "Rear view")];
            gauges
                .stores
                .splice(..0, states.into_iter().filter(|(on, _)| *on).map(|(_, text)| text.into()));
        }
        if self.shows_goals {
            (hud.banner, hud.caption) = (None, None);
            scene.overlay.extend(panel(Anchor::Center, Vec2::ZERO, GOAL_TEXT, goal_list(world)));
        }
        hud
    }
}

fn turn_round(camera: &mut Camera) {
    camera.orientation *= Mat3::from_diagonal(Vec3::new(-1.0, 1.0, -1.0));
}

/// The goals that the pilot knows of, with the descriptions of those still to do.
fn goal_list(world: &World) -> String {
    let mut lines = vec!["GOALS".to_owned()];
    for goal in world.goals().iter().filter(|goal| goal.flags.contains(GoalFlags::ENABLED)) {
        let marks = [(GoalFlags::COMPLETED, 'x'), (GoalFlags::FAILED, '-')];
        let mark = marks
            .iter()
            .find(|(flag, _)| goal.flags.contains(*flag))
            .map_or(' ', |(_, mark)| *mark);
        let optional = if goal.flags.contains(GoalFlags::SECONDARY) { " (optional)" } else { "" };
        lines.push(format!(
            "[{mark}] {}{optional}",
            wrap(&goal.name.text(), GOAL_COLUMNS).first().map_or("", String::as_str)
        ));
        let description =
            if mark == ' ' { wrap(&goal.description.text(), GOAL_COLUMNS) } else { Vec::new() };
        lines.extend(description.into_iter().map(|line| format!("    {line}")));
    }
    if lines.len() == 1 {
        lines.push("This level has none yet.".into());
    }
    lines.truncate(MOST_GOAL_LINES);
    lines.join("\n")
}
