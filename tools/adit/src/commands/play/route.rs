//! Choosing where the route marker leads, and saying so.

use adit_bytes::text::suggestion;
use adit_world::{Destination, Route, RouteMarker, World};
use anyhow::{Context, Result};

fn indoor_rooms(world: &World) -> Vec<usize> {
    world
        .level()
        .rooms
        .iter()
        .filter(|(_, room)| !room.is_external())
        .map(|(number, _)| number)
        .collect()
}

fn active_goals(world: &World) -> Vec<usize> {
    [world.active_goals(false), world.active_goals(true)].concat()
}

/// The marker for `--route-to`.
pub(super) fn to_named_room(world: &World, name: &str) -> Result<RouteMarker> {
    let room = name.parse().ok().or_else(|| world.find_room(name));
    let room = room.filter(|room| indoor_rooms(world).contains(room));
    let room = room.with_context(|| {
        let names = indoor_rooms(world).into_iter().map(|it| world.level().rooms[it].name.text());
        format!("--route-to: the level has no indoor room {name:?}{}", suggestion(name, names))
    })?;
    Ok(RouteMarker::new(Destination::Room(room)))
}

/// The marker for the goal after the present one, or none after the last.
pub(super) fn to_next_goal(world: &World, present: Option<&RouteMarker>) -> Option<RouteMarker> {
    let goals: Vec<_> = active_goals(world).into_iter().map(Destination::Goal).collect();
    let place = goals.iter().position(|&goal| Some(goal) == present.map(RouteMarker::destination));
    goals.get(place.map_or(0, |place| place + 1)).copied().map(RouteMarker::new)
}

/// The marker for the room with the next higher or lower number, starting from the ship's.
pub(super) fn to_next_room(
    world: &World,
    present: Option<&RouteMarker>,
    higher: bool,
) -> Option<RouteMarker> {
    let from = match present.map(RouteMarker::destination) {
        Some(Destination::Room(room)) => Some(room),
        _ => world.ship().location().room(),
    };
    let mut rooms = indoor_rooms(world);
    if !higher {
        rooms.reverse();
    }
    let place = rooms.iter().position(|&room| Some(room) == from).map_or(0, |place| place + 1);
    rooms.get(place).or(rooms.first()).map(|&room| RouteMarker::new(Destination::Room(room)))
}

/// Follows the ship. When its goal is done, the marker goes on to the next.
pub(super) fn update(marker: &mut Option<RouteMarker>, world: &World) {
    if let Some(Destination::Goal(goal)) = marker.as_ref().map(RouteMarker::destination)
        && !active_goals(world).contains(&goal)
    {
        *marker = to_next_goal(world, None);
    }
    marker.iter_mut().for_each(|marker| marker.update(world));
}

/// Which way to turn, if the trail leads out of view.
fn bearing(route: &Route, world: &World) -> &'static str {
    const NEAR: f32 = 12.0;
    /// The tangent of the angle within which a point is plainly in view.
    const IN_VIEW: f32 = 0.5;
    let ship = world.ship();
    let mut offsets =
        route.points().map(|point| ship.orientation().transpose() * (point - ship.position()));
    match offsets.find(|offset| offset.length() > NEAR) {
        None => "",
        Some(next) if next.x.abs().max(next.y.abs()) < next.z * IN_VIEW => "",
        Some(next) if next.x.abs().max(-next.z) >= next.y.abs() => {
            if next.x < 0.0 {
                ", to the left"
            } else {
                ", to the right"
            }
        }
        Some(next) => {
            if next.y < 0.0 {
                ", below"
            } else {
                ", above"
            }
        }
    }
}

pub(super) fn caption(marker: &RouteMarker, world: &World) -> String {
    let place = match marker.destination() {
        Destination::Goal(goal) => world.goals()[goal].name.text().into_owned(),
        Destination::Room(room) => format!("room {room} {}", world.level().rooms[room].name),
        _ => String::new(),
    };
    let place = place.trim_end();
    match marker.route() {
        Some(route) if route.is_open() => format!("Route: {place}{}", bearing(route, world)),
        Some(route) => format!("Route: {place} (barred){}", bearing(route, world)),
        None => format!("No route: {place}"),
    }
}
