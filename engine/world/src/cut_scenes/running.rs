//! The course of a cut-scene, from its start to its end.

use adit_level::{Handle, Location, ObjectType, PathNode};
use adit_scene::Film;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::popup::Popup;
use super::{CutScene, CutSceneFlags as F, Transition, Viewpoint};
use crate::angles::looking;
use crate::{
    ControlMask, Controls, Event, Happening, Outcome, PhysicsFlags, Pose, Receiver, STEP_SECONDS,
    World,
};

const CAMERA_RADIUS: f32 = 0.5;
/// More than any level asks for in one step.
const MOST_MISSED: usize = 256;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Theatre {
    running: Option<Running>,
    /// The targets of requests that came while another was running.
    missed: Vec<Handle>,
    /// How the latest one closed, and when.
    closed: (Transition, f32),
    /// The camera that has the view.
    viewer: Option<Handle>,
    pub(super) popup: Option<Popup>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Running {
    scene: CutScene,
    plot: Plot,
    camera: Handle,
    started: u64,
    is_announced: bool,
    is_skipped: bool,
}

/// What a stock scene does besides showing.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Plot {
    /// Whether the ship is taken from the pilot, and the path that it is flown on.
    pub(super) flight: Option<usize>,
    pub(super) wins: bool,
}

pub(super) fn pose_at(node: &PathNode) -> Pose {
    Pose::new(node.position, looking(node.forward, node.up))
}

pub(super) fn length(nodes: &[PathNode]) -> f32 {
    nodes.windows(2).map(|leg| leg[0].position.distance(leg[1].position)).sum()
}

impl World {
    /// Starts a cut-scene, and says whether it is shown. One whose path or place does not exist is
    /// not. Nor is one asked for during another, but its target is told of a start and an end.
    pub fn play_cut_scene(&mut self, scene: CutScene) -> bool {
        self.stage(scene, Plot::default()).is_some()
    }

    /// The cut-scene that is running, and the seconds since it began.
    pub fn cut_scene(&self) -> Option<(&CutScene, f32)> {
        let running = self.theatre.running.as_ref()?;
        let steps = self.steps.saturating_sub(running.started);
        Some((&running.scene, (steps as f64 / f64::from(crate::STEPS_PER_SECOND)) as f32))
    }

    /// Whether a cut-scene is running. The ship then takes no harm, and robots hold their fire.
    pub fn is_in_cut_scene(&self) -> bool {
        self.theatre.running.is_some()
    }

    /// The camera of the cut-scene that is running.
    pub fn cut_scene_camera(&self) -> Option<Handle> {
        self.theatre.running.as_ref().map(|running| running.camera)
    }

    /// Tells the cut-scene that a key was pressed, which ends it in the next step if it can be
    /// skipped now. The ship's buttons and thrust count as keys anyway.
    pub fn skip_cut_scene(&mut self) {
        if self.cut_scene().is_some_and(|(scene, age)| scene.covers(scene.skippable, age)) {
            self.theatre.running.iter_mut().for_each(|running| running.is_skipped = true);
        }
    }

    /// Ends the cut-scene that is running, as if its time were up.
    pub fn stop_cut_scene(&mut self) {
        let Some(Running { scene, plot, camera, is_announced, .. }) = self.theatre.running.take()
        else {
            return;
        };
        self.theatre.closed = (scene.closing, self.time());
        self.theatre.viewer = scene.flags.contains(F::KEEPS_VIEW).then_some(camera);
        self.land(camera);
        if self.theatre.viewer.is_none() {
            self.delete(camera);
        }
        if plot.flight.is_some() {
            self.land(self.player.ship);
        }
        self.player.allowed = ControlMask::all();
        self.report(Happening::CutSceneEnded);
        if let Some(target) = scene.target {
            if !is_announced {
                self.tell_target(target, Event::CutSceneStarted(target));
            }
            self.tell_target(target, Event::CutSceneEnded(target));
        }
        if plot.wins {
            self.end_level(Outcome::Won);
        }
    }

    fn land(&mut self, handle: Handle) {
        self.drop_ai(handle);
        if let Some(object) = self.object_mut(handle) {
            (object.velocity, object.spin) = (Vec3::ZERO, Vec3::ZERO);
        }
    }

    pub(super) fn nodes(&self, path: usize) -> &[PathNode] {
        self.level().paths.get(path).map_or(&[], |path| &path.nodes)
    }

    fn first_place(&self, viewpoint: Viewpoint) -> Option<(Pose, Location)> {
        match viewpoint {
            Viewpoint::Point(pose, location) => self.checked_place(pose, location),
            Viewpoint::Path(path) => {
                let node = self.nodes(path).first()?;
                self.checked_place(pose_at(node), node.location)
            }
        }
    }

    pub(super) fn stage(&mut self, scene: CutScene, plot: Plot) -> Option<()> {
        let (pose, location) = self.first_place(scene.camera)?;
        let is_free = self.theatre.running.is_none();
        let camera = is_free.then(|| self.create(ObjectType::CAMERA, "", pose, location, None));
        // The camera's scripts may have started another meanwhile.
        let Some(camera) = camera.flatten().filter(|_| self.theatre.running.is_none()) else {
            let missed = &mut self.theatre.missed;
            missed.extend(scene.target.filter(|_| missed.len() < MOST_MISSED));
            return None;
        };
        self.theatre.viewer.take().inspect(|&earlier| self.delete(earlier));
        let object = self.object_mut(camera)?;
        object.radius = CAMERA_RADIUS;
        object.physics.flags = PhysicsFlags::NO_COLLISIONS;
        if let Viewpoint::Path(path) = scene.camera {
            self.fly_along(camera, path, scene.seconds, 0.0);
        }
        for line in scene.caption.split('|').filter(|line| !line.trim().is_empty()) {
            self.log_message("", line);
        }
        if self.player.is_afterburning() {
            self.burn(false);
        }
        let started = self.steps;
        self.theatre.running =
            Some(Running { scene, plot, camera, started, is_announced: false, is_skipped: false });
        self.report(Happening::CutSceneStarted);
        self.aim_camera();
        Some(())
    }

    /// Points the camera before the first step.
    pub(super) fn aim_camera(&mut self) -> Option<()> {
        self.direct();
        self.object_mut(self.cut_scene_camera()?).map(|camera| camera.previous.0 = camera.pose)
    }

    pub(crate) fn step_cut_scene(&mut self, controls: &Controls) -> Option<()> {
        for target in std::mem::take(&mut self.theatre.missed) {
            self.tell_target(target, Event::CutSceneStarted(target));
            self.tell_target(target, Event::CutSceneEnded(target));
        }
        // A moving mouse is no key.
        if (Controls { pitch: 0.0, heading: 0.0, ..*controls }) != Controls::default() {
            self.skip_cut_scene();
        }
        let (&CutScene { flags, target, seconds, .. }, age) = self.cut_scene()?;
        let is_lost =
            flags.contains(F::NEEDS_TARGET) && target.and_then(|t| self.object(t)).is_none();
        let is_dead = !self.player.is_alive() && !flags.contains(F::OUTLIVES_PILOT);
        let running = self.theatre.running.as_mut()?;
        if age >= seconds || seconds.is_nan() || is_lost || is_dead || running.is_skipped {
            if running.is_skipped && flags.contains(F::SKIP_MOVES_TARGET) {
                target.and_then(|target| self.hasten(target));
            }
            self.stop_cut_scene();
        } else if !std::mem::replace(&mut running.is_announced, true) {
            target.inspect(|&target| self.tell_target(target, Event::CutSceneStarted(target)));
        }
        self.direct()
    }

    /// Puts an object at the end of the path that it is on.
    fn hasten(&mut self, handle: Handle) -> Option<()> {
        let flight = self.theatre.running.as_ref()?.plot.flight;
        let path = flight.or_else(|| Some(self.place_on_path(handle)?.0))?;
        let last = *self.nodes(path).last()?;
        self.teleport(handle, pose_at(&last), last.location).then_some(())
    }

    fn tell_target(&mut self, target: Handle, event: Event) {
        let is_ship = target == self.player.ship;
        self.raise(if is_ship { Receiver::Level } else { Receiver::Object(target) }, event);
    }

    /// Hands out the view and the controls, and turns the camera.
    fn direct(&mut self) -> Option<()> {
        let (camera, (scene, age)) = (self.cut_scene_camera()?, self.cut_scene()?);
        let [is_tracking, is_disabled, is_viewing] =
            [scene.tracking, scene.disabled, scene.viewing].map(|range| scene.covers(range, age));
        let target = scene.target.and_then(|target| self.object(target)).filter(|_| is_tracking);
        let to_target = target.zip(self.object(camera)).map(|(t, c)| t.position() - c.position());
        let along_path = || {
            let (path, node) = self.place_on_path(camera)?;
            let nodes = self.nodes(path);
            let leg = nodes.get(node.min(nodes.len().checked_sub(2)?)..)?;
            Some(leg[1].position - leg[0].position)
        };
        let forward = to_target.or_else(along_path).filter(|&forward| forward != Vec3::ZERO);
        self.player.allowed = if is_disabled { ControlMask::empty() } else { ControlMask::all() };
        self.theatre.viewer = is_viewing.then_some(camera);
        self.object_mut(camera)?.pose.orientation = looking(forward?, Vec3::Y);
        Some(())
    }

    /// The camera that has taken the view from the ship.
    pub(crate) fn cut_scene_viewer(&self) -> Option<&crate::Object> {
        self.object(self.theatre.viewer?)
    }

    /// Whether a cut-scene flies the ship.
    pub(crate) fn is_ship_flown(&self) -> bool {
        self.theatre.running.as_ref().is_some_and(|running| running.plot.flight.is_some())
    }

    pub(crate) fn film(&self, blend: f32) -> Film {
        let lag = (1.0 - blend) * STEP_SECONDS;
        let (closing, ended) = self.theatre.closed;
        match self.cut_scene() {
            // It ends in the step after its time is up, and looks until then as at its last moment.
            Some((scene, age)) => scene.film((age - lag).min(scene.seconds - 1e-3).max(0.0)),
            None => closing.after(self.time() - lag - ended),
        }
    }
}
