//! A trail of lights that leads the pilot somewhere.

use adit_scene::{Picture, Scene, Sprite};
use glam::Vec3;

use super::{Destination, Route};
use crate::{STEPS_PER_SECOND, World};

const REPLAN_STEPS: u64 = STEPS_PER_SECOND as u64 / 2;
const SPACING: f32 = 8.0;
const MOST_LIGHTS: usize = 40;
/// The lights flow along the trail at this many units a second.
const FLOW: f32 = 16.0;
const LIGHT_SIZE: f32 = 0.9;
const END_SIZE: f32 = 3.0;
/// The trail starts this far below the ship, where it does not hide the way.
const DROP: f32 = 3.0;
const OPEN_COLOR: Vec3 = Vec3::new(0.2, 1.0, 0.5);
const BARRED_COLOR: Vec3 = Vec3::new(1.0, 0.6, 0.1);

/// Keeps a route from the ship up to date, and draws it: green if it is open, amber if barred.
#[derive(Clone, Debug)]
pub struct RouteMarker {
    destination: Destination,
    route: Option<Route>,
    /// The step and the room in which the route was planned.
    planned: Option<(u64, Option<usize>)>,
}

impl RouteMarker {
    /// A marker that has yet to be updated.
    pub fn new(destination: Destination) -> Self {
        Self { destination, route: None, planned: None }
    }

    /// Where it leads.
    pub fn destination(&self) -> Destination {
        self.destination
    }

    /// The way there, if there is one.
    pub fn route(&self) -> Option<&Route> {
        self.route.as_ref()
    }

    /// Follows the ship. Call it on every frame: it plans again only now and then.
    pub fn update(&mut self, world: &World) {
        let (now, room) = (world.steps(), world.ship().location().room());
        if self
            .planned
            .is_none_or(|(then, there)| there != room || now.abs_diff(then) >= REPLAN_STEPS)
        {
            self.route = world.route(world.player().ship(), self.destination);
            self.planned = Some((now, room));
        }
    }

    /// Adds the trail to a scene of the world.
    pub fn draw(&self, world: &World, scene: &mut Scene) {
        let Some(route) = &self.route else { return };
        let color = if route.is_open() { OPEN_COLOR } else { BARRED_COLOR };
        let light = |position, size, opacity| {
            let mut sprite = Sprite::new(position, size, Picture::Blob);
            sprite.color = color.extend(opacity);
            sprite
        };
        let ship = world.ship();
        let mut from = ship.position() - ship.orientation().y_axis * DROP;
        let (mut ahead, mut lit) = ((scene.time * FLOW) % SPACING + SPACING, 0);
        for to in route.points() {
            let length = from.distance(to);
            while ahead < length && lit < MOST_LIGHTS {
                let opacity = 1.0 - lit as f32 / MOST_LIGHTS as f32;
                scene.sprites.push(light(from.lerp(to, ahead / length), LIGHT_SIZE, opacity));
                (ahead, lit) = (ahead + SPACING, lit + 1);
            }
            (from, ahead) = (to, ahead - length);
        }
        scene.sprites.push(light(from, END_SIZE, 1.0));
    }
}
