//! Working the controls to follow a route or to aim. It can do only what a pilot could.

use glam::Vec3;

use crate::angles::{UNITS_PER_RADIAN, bearing};
use crate::motion::WIND_SPEED_FACTOR;
use crate::route::Spot;
use crate::{Controls, Destination, STEPS_PER_SECOND, World};

const CRUISING_SPEED: f32 = 45.0;
const CORNERING_SPEED: f32 = 14.0;
/// The speed to fly at for each unit to the next corner.
const BRAKING: f32 = 2.5;
/// Thrust for each unit a second that the velocity is off.
const STIFFNESS: f32 = 0.12;
/// Turning input for each radian off, and the seconds of present spin that are allowed for.
const TURN_STIFFNESS: f32 = 6.0;
const TURN_LEAD: f32 = 0.09;
const WAYPOINT_REACH: f32 = 2.0;
const REPLAN_STEPS: u64 = STEPS_PER_SECOND as u64;
/// The aim is true within this many radians, once the ship is this still.
const AIM_TOLERANCE: f32 = 0.006;
const STILL_SPEED: f32 = 0.5;

#[derive(Clone, Debug, Default)]
pub(super) struct Autopilot {
    /// The waypoints ahead, the next one last.
    way: Vec<Spot>,
    /// The step and the room of the latest plan.
    planned: Option<(u64, Option<usize>)>,
    pub(super) is_barred: bool,
}

impl Autopilot {
    /// The controls for this step, or `None` if nothing leads there.
    pub(super) fn fly(&mut self, world: &World, destination: Destination) -> Option<Controls> {
        let ship = world.ship();
        let (now, room, position) = (world.steps(), ship.location.room(), ship.position());
        if self
            .planned
            .is_none_or(|(then, there)| there != room || now.abs_diff(then) >= REPLAN_STEPS)
        {
            let route = world.route(ship.handle, destination)?;
            (self.is_barred, self.planned) = (!route.is_open(), Some((now, room)));
            self.way = route.spots.into_iter().rev().collect();
        }
        let is_reached = |&(point, location): &Spot| {
            location.room() == room && point.distance(position) < WAYPOINT_REACH
        };
        while self.way.len() > 1 && self.way.pop_if(|spot| is_reached(spot)).is_some() {}
        let (next, _) = *self.way.last()?;
        let offset = next - position;
        let least = if self.way.len() > 1 { CORNERING_SPEED } else { 0.0 };
        let speed = (offset.length() * BRAKING).clamp(least, CRUISING_SPEED);
        let turn = if offset.length() > WAYPOINT_REACH { steer(world, next) } else { Vec3::ZERO };
        Some(Controls::flying(thrust_for(world, offset.normalize_or_zero() * speed), turn))
    }
}

/// The controls that stop the ship and point it at a place, or `None` once it is so.
pub(super) fn face(world: &World, target: Vec3) -> Option<Controls> {
    let is_done = error(world, target).length() < AIM_TOLERANCE
        && coasting(world).length() < AIM_TOLERANCE / 2.0
        && world.ship().velocity.length() < STILL_SPEED;
    (!is_done).then(|| Controls::flying(thrust_for(world, Vec3::ZERO), steer(world, target)))
}

/// The pitch and heading, in radians, that would bring the nose to a place.
fn error(world: &World, target: Vec3) -> Vec3 {
    let ship = world.ship();
    bearing(ship.orientation().transpose() * (target - ship.position())) / UNITS_PER_RADIAN
}

/// How much further the nose will swing if let go.
fn coasting(world: &World) -> Vec3 {
    world.ship().spin.with_z(0.0) * TURN_LEAD / UNITS_PER_RADIAN
}

fn steer(world: &World, target: Vec3) -> Vec3 {
    ((error(world, target) - coasting(world)) * TURN_STIFFNESS).clamp(Vec3::NEG_ONE, Vec3::ONE)
}

fn thrust_for(world: &World, velocity: Vec3) -> Vec3 {
    let ship = world.ship();
    let wind =
        ship.location.room().and_then(|room| world.room(room)).map_or(Vec3::ZERO, |room| room.wind);
    let airspeed = velocity - wind * WIND_SPEED_FACTOR;
    let cruise = airspeed * ship.physics.drag / ship.physics.full_thrust.max(1.0);
    let thrust = ship.orientation().transpose() * (cruise + (velocity - ship.velocity) * STIFFNESS);
    thrust / thrust.abs().max_element().max(1.0)
}
