//! Looking at the automap: a camera that circles a point, and the marks on the picture.

use std::f32::consts::TAU;

use adit_level::{GoalFlags, Room, RoomFlags};
use adit_scene::{Anchor, Camera, Chart, Line, Overlay, Scene, angles, orientation};
use adit_world::{Controls, Destination, Route, World};
use glam::{Vec2, Vec3, Vec4, vec2, vec3, vec4};

use super::Automap;
use crate::hud::canvas::*;

const SEEN: Vec3 = vec3(0.16, 0.5, 0.85);
const HERE: Vec3 = vec3(0.2, 0.85, 0.6);
const UNSEEN: Vec3 = vec3(0.2, 0.2, 0.26);
const DOOR: Vec3 = vec3(1.0, 0.45, 0.1);
const LOCKED: Vec3 = vec3(1.0, 0.08, 0.06);
const ENERGY: Vec3 = vec3(0.9, 0.8, 0.1);
const OUTDOORS: Vec3 = vec3(0.3, 0.24, 0.16);
const WAY_ON: Vec4 = vec4(1.0, 0.45, 1.0, 1.0);
const DISTANCES: [f32; 2] = [30.0, 5000.0];
/// At full deflection, each in a second: degrees, distances moved, and the zoom's exponent.
const TURN_RATE: f32 = 120.0;
const SLIDE_RATE: f32 = 0.7;
const ZOOM_RATE: f32 = 1.5;
/// Nothing nearer to the camera is marked.
const NEAREST: f32 = 1.0;

/// The automap while it is open. The world is taken to stand still meanwhile.
#[derive(Clone, Debug)]
pub struct MapView {
    center: Vec3,
    heading: f32,
    pitch: f32,
    distance: f32,
    /// The goals to work on, with their places if those are known.
    goals: Vec<(String, Option<Vec3>)>,
    route: Option<Route>,
}

impl MapView {
    /// A view of the ship from above and behind, with the way to `destination` or else to a goal.
    pub fn new(world: &World, destination: Option<Destination>) -> Self {
        let route_to = |destination| world.route(world.player().ship(), destination);
        let active = [world.active_goals(false), world.active_goals(true)].concat();
        let known = |&goal: &usize| !world.goals()[goal].flags.contains(GoalFlags::PLACE_UNKNOWN);
        let routes = active.iter().map(|goal| Some(*goal).filter(known).map(Destination::Goal));
        let routes: Vec<_> = routes.map(|goal| goal.and_then(route_to)).collect();
        let goals = active.iter().zip(&routes).map(|(&goal, route)| {
            let place = route.as_ref().and_then(|route| route.points().last());
            (world.goals()[goal].name.text().into_owned(), place)
        });
        let [heading, ..] = angles(world.ship().orientation());
        Self {
            center: world.ship().position(),
            heading,
            pitch: 40.0,
            distance: 380.0,
            goals: goals.collect(),
            route: destination.and_then(route_to).or(routes.into_iter().flatten().next()),
        }
    }

    /// Works it with the ship's controls: turning circles, thrust zooms, sliding and banking move
    /// it, and the primary trigger puts the ship back in the middle.
    pub fn steer(&mut self, world: &World, controls: &Controls, seconds: f32) {
        let held =
            |amount: f32| if amount.is_finite() { amount * seconds.clamp(0.0, 1.0) } else { 0.0 };
        self.heading = (self.heading + TURN_RATE * held(controls.heading)) % 360.0;
        self.pitch = (self.pitch + TURN_RATE * held(controls.pitch)).clamp(-89.0, 89.0);
        let zoomed = self.distance * (-ZOOM_RATE * held(controls.forward)).exp();
        self.distance = zoomed.clamp(DISTANCES[0], DISTANCES[1]);
        let slide = vec3(held(controls.sideways - controls.bank), held(controls.vertical), 0.0);
        self.center += self.camera().orientation * slide * SLIDE_RATE * self.distance;
        if controls.primary {
            self.center = world.ship().position();
        }
    }

    fn camera(&self) -> Camera {
        let axes = orientation(self.heading, self.pitch, 0.0);
        Camera::new(self.center - axes.z_axis * self.distance, axes, None)
    }

    /// The map for a `picture` of this width and height in pixels, with `keys` written under it.
    pub fn scene(&self, world: &World, map: &Automap, picture: [u32; 2], keys: &str) -> Scene {
        let (mut scene, mut chart) = (Scene::new(self.camera()), Chart::default());
        // From indoors the ground is only a hint, or its grid would drown the rooms.
        let ground = OUTDOORS * if world.ship().location().room().is_some() { 0.2 } else { 1.0 };
        (chart.focus, chart.ground) = (self.distance, map.outdoors.then_some(ground));
        for (number, room) in world.level().rooms.iter().filter(|(n, _)| map.shows(world, *n)) {
            chart.rooms.insert(number, color_of(world, map, number, room));
            scene.lines.extend(ways_on(world, map, room));
        }
        scene.chart = Some(chart);
        let canvas = &mut Canvas::new(&mut scene.overlay, picture);
        self.draw_route(canvas, world);
        self.draw_goals(canvas);
        self.draw_ship(canvas, world);
        draw_legend(canvas, &world.level().info.name.text(), keys);
        scene
    }

    /// A point as the camera sees it: right, down and depth.
    fn seen(&self, point: Vec3) -> Vec3 {
        let camera = self.camera();
        camera.orientation.transpose() * (point - camera.position) * vec3(1.0, -1.0, 1.0)
    }

    fn project(&self, canvas: &Canvas<'_>, seen: Vec3) -> Vec2 {
        seen.truncate() / seen.z.max(NEAREST) / self.camera().vertical_tangent() * canvas.size.y
            / 2.0
    }

    fn draw_route(&self, canvas: &mut Canvas<'_>, world: &World) {
        let Some(route) = &self.route else { return };
        let points = [world.ship().position()].into_iter().chain(route.points());
        let points: Vec<_> = points.map(|point| self.seen(point)).collect();
        for run in points.split(|point| point.z < NEAREST) {
            let run: Vec<_> = run.iter().map(|&point| self.project(canvas, point)).collect();
            canvas.trace(&run, 1.8, if route.is_open() { GREEN } else { ORANGE });
        }
    }

    /// A goal that is out of view is marked at the edge, in its direction.
    fn draw_goals(&self, canvas: &mut Canvas<'_>) {
        const MOST: usize = 9;
        const LIST_TOP: f32 = 38.0;
        for (number, (name, place)) in (1_u8..).zip(self.goals.iter().take(MOST)) {
            let text = cut(&format!("{number} {name}"), columns(canvas.size.x / 2.0, TEXT));
            let offset = vec2(MARGIN, LIST_TOP + f32::from(number - 1) * TEXT);
            canvas.text(
                Anchor::TopLeft,
                offset,
                TEXT,
                if place.is_some() { YELLOW } else { GREY },
                &text,
            );
            let Some(place) = place else { continue };
            let point = self.project(canvas, self.seen(*place));
            let beyond = (point.abs() / (canvas.size / 2.0 - vec2(20.0, 52.0))).max_element();
            let point = point / beyond.max(1.0);
            let corner =
                |step: u8| point + Vec2::from_angle(TAU * f32::from(step % 4) / 4.0) * 10.0;
            canvas.trace(
                &[0, 1, 2, 3, 4].map(corner),
                1.8,
                YELLOW.with_w(if beyond > 1.0 { 0.6 } else { 1.0 }),
            );
            canvas.text(Anchor::Center, point, SMALL, YELLOW, &number.to_string());
        }
    }

    /// An arrow with a fin, which keeps its size on the picture.
    fn draw_ship(&self, canvas: &mut Canvas<'_>, world: &World) {
        const NOSE: Vec3 = vec3(0.0, 0.0, 1.3);
        const TAIL: Vec3 = vec3(0.0, 0.0, -0.4);
        const WINGS: [Vec3; 5] = [NOSE, vec3(0.8, 0.0, -0.9), TAIL, vec3(-0.8, 0.0, -0.9), NOSE];
        const FIN: [Vec3; 3] = [NOSE, vec3(0.0, 0.55, -0.7), TAIL];
        let ship = world.ship();
        let depth = self.seen(ship.position()).z;
        let size = (depth * 0.028).max(4.0);
        for outline in [&FIN[..], &WINGS].into_iter().filter(|_| depth > 2.0 * size) {
            let seen = outline
                .iter()
                .map(|&at| self.seen(ship.position() + ship.orientation() * at * size));
            let points: Vec<_> = seen.map(|point| self.project(canvas, point)).collect();
            canvas.trace(&points, 1.6, Vec4::ONE);
        }
    }
}

fn color_of(world: &World, map: &Automap, number: usize, room: &Room) -> Vec3 {
    match world.door_in(number) {
        _ if !map.has_seen(number) => UNSEEN,
        Some(door) if door.is_locked() || door.keys & !world.player().keys != 0 => LOCKED,
        Some(_) => DOOR,
        None if room.flags.contains(RoomFlags::ENERGY_CENTER) => ENERGY,
        None if world.ship().location().room() == Some(number) => HERE,
        None if room.is_external() => OUTDOORS * 2.0,
        None => SEEN,
    }
}

/// The outlines of a room's portals that lead off the map. Those into secret rooms keep quiet.
fn ways_on<'a>(world: &'a World, map: &'a Automap, room: &'a Room) -> impl Iterator<Item = Line> {
    let leads_on = move |beyond: usize| {
        let hidden = RoomFlags::SECRET | RoomFlags::EXTERNAL;
        let is_plain = |room: &Room| !room.flags.intersects(hidden);
        !map.shows(world, beyond) && world.level().rooms.get(beyond).is_some_and(is_plain)
    };
    let portals = room.portals.iter().filter(move |portal| portal.room.is_some_and(leads_on));
    portals.filter_map(|portal| room.faces.get(portal.face)).flat_map(|face| {
        let edges = room.points(face).zip(room.points(face).cycle().skip(1));
        edges.map(|(from, to)| {
            let mut line = Line::new([from, to], WAY_ON);
            line.on_top = true;
            line
        })
    })
}

fn draw_legend(canvas: &mut Canvas<'_>, title: &str, keys: &str) {
    const HEIGHT: f32 = 38.0;
    let title = cut(title, columns(canvas.size.x - 2.0 * MARGIN, LARGE));
    canvas.text(Anchor::TopLeft, Vec2::splat(MARGIN), LARGE, GREEN, &title);
    canvas.fill(
        Anchor::BottomLeft,
        Vec2::NEG_Y * HEIGHT,
        vec2(canvas.size.x, HEIGHT),
        Vec4::W * 0.7,
    );
    let entries = [
        ("here", HERE),
        ("door", DOOR),
        ("locked", LOCKED),
        ("energy", ENERGY),
        ("unexplored", WAY_ON.truncate()),
    ];
    let width = |name: &str| Overlay::text_extent(name, SMALL).x + 26.0;
    let mut x = -entries.iter().map(|(name, _)| width(name)).sum::<f32>() / 2.0;
    for (name, color) in entries {
        let (y, shown) = (-HEIGHT + 11.0, color.powf(1.0 / 1.5).extend(1.0));
        canvas.fill(Anchor::Bottom, vec2(x + 7.0, y - 4.0), Vec2::splat(8.0), shown);
        canvas.label((Anchor::Bottom, Anchor::Left), vec2(x + 19.0, y), SMALL, PALE, name);
        x += width(name);
    }
    let keys = cut(keys, columns(canvas.size.x, SMALL));
    canvas.text(Anchor::Bottom, Vec2::NEG_Y * 4.0, SMALL, GREY, &keys);
}
