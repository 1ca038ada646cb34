//! The five cut-scenes that the game has ready.

use adit_level::{Handle, Location};
use glam::{Mat3, Vec3};

use super::running::{Plot, length, pose_at};
use super::{CutScene, CutSceneFlags as F, Transition, Viewpoint};
use crate::angles::looking;
use crate::{Outcome, Pose, World};

const MOVE_SECONDS: f32 = 1.0;
/// A path of two nodes that are nearer than this only says which way the ship faces.
const SHORTEST_FLIGHT: f32 = 30.0;
const SHIP_CIRCLE_DISTANCE: f32 = 10.0;

/// A cut-scene for [`World::play_stock_scene`]. Paths go by their index in the level; on one that
/// does not exist, the ship stays where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum StockScene {
    /// The ship flies in, and the pilot takes over where it has got to.
    Intro {
        /// The camera's path.
        camera: usize,
        /// The ship's path.
        flight: usize,
    },
    /// The ship flies off, and the level is won.
    Ending {
        /// The camera's path.
        camera: usize,
        /// The ship's path.
        flight: usize,
    },
    /// The same, seen from where an object is.
    EndingFrom {
        /// That object.
        camera: Handle,
        /// The ship's path.
        flight: usize,
    },
    /// The ship is put somewhere else behind a fade. This always takes a second and has no caption.
    Move(Pose, Location),
    /// The pilot's own view turns white, and the level is won.
    WhiteOut,
}

impl World {
    /// Starts a stock cut-scene. An ending that is asked for during another scene, or from an object
    /// that is gone, wins the level at once. One whose camera has no path does nothing.
    pub fn play_stock_scene(&mut self, stock: StockScene, seconds: f32, caption: &str) {
        let here = Viewpoint::Point(self.ship().pose, self.ship().location);
        let plain = CutScene::new(here, Some(self.player.ship), seconds, caption);
        let flown = |camera| CutScene {
            camera,
            captioned: [0.4, 0.8],
            opening: Transition::FadeIn,
            ..plain.clone()
        };
        let (scene, flight) = match stock {
            StockScene::Intro { camera, flight } => {
                let flags = F::CAPTION_FADES | F::SKIP_MOVES_TARGET;
                let scene =
                    CutScene { flags, skippable: [0.25, 1.0], ..flown(Viewpoint::Path(camera)) };
                (scene, Some(flight))
            }
            StockScene::Ending { camera, flight } => (flown(Viewpoint::Path(camera)), Some(flight)),
            StockScene::EndingFrom { camera, flight } => {
                let Some(at) = self.object(camera) else { return self.end_level(Outcome::Won) };
                let pose = Pose::new(at.position(), Mat3::IDENTITY);
                (flown(Viewpoint::Point(pose, at.location)), Some(flight))
            }
            StockScene::Move(..) => {
                let (flags, seconds, caption) = (F::FULL_SCREEN, MOVE_SECONDS, String::new());
                (CutScene { flags, seconds, caption, tracking: CutScene::NEVER, ..plain }, None)
            }
            StockScene::WhiteOut => {
                let flags = F::CAPTION_IN_MIDDLE | F::OUTLIVES_PILOT | F::CAPTION_OVER_FADE;
                let (captioned, closing) = (CutScene::ALWAYS, Transition::White);
                let [tracking, disabled, viewing] = [CutScene::NEVER; 3];
                (CutScene { flags, captioned, closing, tracking, disabled, viewing, ..plain }, None)
            }
        };
        let wins = !matches!(stock, StockScene::Intro { .. } | StockScene::Move(..));
        let has_no_path = matches!(scene.camera, Viewpoint::Path(it) if self.nodes(it).is_empty());
        let is_owed = wins && (self.is_in_cut_scene() || !has_no_path);
        let is_shown = self.stage(scene, Plot { flight, wins }).is_some();
        match (stock, flight) {
            (StockScene::Move(pose, location), _) => self.put_ship(pose, location),
            _ if is_owed && !is_shown => self.end_level(Outcome::Won),
            (_, Some(path)) if is_shown => {
                if wins {
                    self.revive_pilot();
                    self.player.invulnerable_seconds = seconds + 1.0;
                }
                self.drop_controls();
                self.launch_ship(path, seconds);
                self.aim_camera();
            }
            _ => {}
        }
    }

    fn put_ship(&mut self, pose: Pose, location: Location) {
        self.teleport(self.player.ship, pose, location);
        let ship = self.ship_mut();
        (ship.velocity, ship.spin) = (Vec3::ZERO, Vec3::ZERO);
    }

    fn launch_ship(&mut self, path: usize, seconds: f32) {
        let nodes = self.nodes(path);
        let flies = nodes.len() > 2 || length(nodes) >= SHORTEST_FLIGHT;
        let (pose, location) = match nodes {
            [] => (self.ship().pose, self.ship().location),
            [only] => (pose_at(only), only.location),
            [first, second, ..] => {
                let facing = looking(second.position - first.position, Vec3::Y);
                (Pose::new(first.position, facing), first.location)
            }
        };
        self.put_ship(pose, location);
        if flies {
            self.fly_along(self.player.ship, path, seconds, SHIP_CIRCLE_DISTANCE);
        }
    }
}
