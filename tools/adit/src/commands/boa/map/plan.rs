//! Lays out the map: the level from above and from the side, and a key.

use adit_boa::{Place, Table};
use adit_level::{Bounds, Level, Room};
use glam::{Vec2, Vec3, vec2};

use super::drawing::{Colour, Drawing, LETTER, Shape};
use crate::commands::boa::places;

const MARGIN: f32 = 24.0;
const HEADER: f32 = 72.0;
const PAPER: Colour = [16, 19, 26, 255];
const INK: Colour = [226, 231, 240, 255];
const ROUTE: Colour = [255, 84, 140, 255];

pub(super) struct Subject<'a> {
    pub(super) name: &'a str,
    pub(super) level: &'a Level,
    pub(super) table: &'a Table,
    pub(super) viewer: usize,
    pub(super) route: Vec<usize>,
}

/// In the order drawn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Building,
    Hidden,
    Seen,
    Viewer,
}

/// One view of the level, with x to the right.
struct Panel {
    /// The world axes that point up the page and at the reader.
    up: Vec3,
    towards: Vec3,
    scale: f32,
    origin: Vec2,
}

impl Role {
    fn colour(self, opacity: u8) -> Colour {
        let [red, green, blue] = match self {
            Self::Building => [84, 78, 66],
            Self::Hidden => [104, 116, 140],
            Self::Seen => [64, 206, 190],
            Self::Viewer => [255, 196, 64],
        };
        [red, green, blue, opacity]
    }
}

impl Subject<'_> {
    /// The other indoor rooms that the viewer sees.
    pub(super) fn seen(&self) -> impl Iterator<Item = usize> {
        (0..self.level.rooms.slots()).filter(|&room| self.role(room) == Role::Seen)
    }

    fn role(&self, room: usize) -> Role {
        match self.table.place(room) {
            _ if room == self.viewer => Role::Viewer,
            Place::Indoor if self.table.visible(self.viewer, room) => Role::Seen,
            Place::Indoor => Role::Hidden,
            _ => Role::Building,
        }
    }

    /// Through each room's path point and the middle of each portal.
    fn route_points(&self) -> Vec<Vec3> {
        let mut points = Vec::new();
        for (step, &place) in self.route.iter().enumerate() {
            points.extend(self.level.rooms.get(place).map(|room| room.path_point));
            let onward = self.route.get(step + 1).and_then(|&next| {
                let any = || self.table.exits(self.level, place).find(|exit| exit.to == next);
                self.table.exit_towards(self.level, place, next).or_else(any)
            });
            points.extend(
                onward.map(|exit| self.level.rooms[exit.room].portal_center(exit.side(self.level))),
            );
        }
        points
    }
}

pub(super) fn draw(subject: &Subject<'_>, width: f32) -> Drawing {
    let indoor = subject.level.rooms.iter().filter(|(_, room)| !room.is_external());
    let points = indoor
        .flat_map(|(_, room)| &room.vertices)
        .copied()
        .filter(|point| point.abs().max_element() < 1e9);
    let bounds = Bounds::around(points.filter(|point| point.is_finite()));
    let size = bounds.size().max(Vec3::ONE);
    let scale = (width - 2.0 * MARGIN) / size.x.max((size.y + size.z) * 0.8);
    let mut shapes = Vec::new();
    let mut top = HEADER;
    for (title, up, towards) in
        [("from above", Vec3::Z, Vec3::Y), ("from the side", Vec3::Y, Vec3::NEG_Z)]
    {
        let height = size.dot(up) * scale;
        let middle = vec2(width / 2.0, top + MARGIN + height / 2.0);
        let origin = middle - vec2(bounds.center().x, -bounds.center().dot(up)) * scale;
        Panel { up, towards, scale, origin }.draw(subject, &mut shapes);
        shapes.push(Shape::Text {
            at: vec2(MARGIN, top),
            text: title.into(),
            colour: Role::Hidden.colour(255),
        });
        top += height + 2.0 * MARGIN;
    }
    shapes.insert(0, Shape::rectangle(Vec2::ZERO, vec2(width, top.ceil()), PAPER));
    key(subject, width, &mut shapes);
    Drawing { size: [width as u32, top.ceil() as u32], shapes }
}

fn key(subject: &Subject<'_>, width: f32, shapes: &mut Vec<Shape>) {
    shapes.push(Shape::rectangle(Vec2::ZERO, vec2(width, HEADER - 8.0), PAPER));
    shapes.push(Shape::Text { at: vec2(MARGIN, 14.0), text: subject.name.into(), colour: INK });
    let mut entries = vec![
        (Role::Viewer.colour(255), places::name(subject.level, subject.viewer)),
        (Role::Seen.colour(255), format!("seen from it ({})", subject.seen().count())),
        (Role::Hidden.colour(255), "hidden".into()),
    ];
    if let [_, .., goal] = subject.route[..] {
        entries.push((ROUTE, format!("route to {}", places::name(subject.level, goal))));
    }
    let mut at = vec2(MARGIN, 40.0);
    for (colour, text) in entries {
        let length = text.chars().count() as f32 * LETTER.x;
        shapes.push(Shape::rectangle(at + vec2(0.0, 2.0), Vec2::splat(12.0), colour));
        shapes.push(Shape::Text { at: at + vec2(18.0, 0.0), text, colour: INK });
        at.x += length + 44.0;
    }
}

impl Panel {
    fn place(&self, point: Vec3) -> Option<Vec2> {
        let at = self.origin + vec2(point.x, -point.dot(self.up)) * self.scale;
        (at.is_finite() && at.abs().max_element() < 1e5).then_some(at)
    }

    fn draw(&self, subject: &Subject<'_>, shapes: &mut Vec<Shape>) {
        let mut rooms: Vec<(Role, usize, &Room)> = subject
            .level
            .rooms
            .iter()
            .map(|(number, room)| (subject.role(number), number, room))
            .collect();
        rooms.sort_by_key(|&(role, ..)| role);
        let is_plan = self.towards == Vec3::Y;
        for &(role, _, room) in rooms.iter().filter(|(role, ..)| is_plan || *role != Role::Building)
        {
            self.draw_room(room, role, shapes);
        }
        let route = subject.route_points().into_iter().filter_map(|point| self.place(point));
        shapes.push(Shape::Stroke { lines: vec![route.collect()], colour: ROUTE, width: 2.5 });
        // The most important labels claim their space first.
        let mut taken: Vec<Vec2> = Vec::new();
        for &(role, number, room) in
            rooms.iter().rev().filter(|(role, ..)| is_plan && *role != Role::Building)
        {
            let Some(middle) = self.place(room.path_point) else { continue };
            if taken
                .iter()
                .all(|other| (*other - middle).abs().cmpge(LETTER * vec2(3.2, 0.8)).any())
            {
                taken.push(middle);
                let text = number.to_string();
                let at = middle - LETTER * vec2(text.len() as f32, 1.0) / 2.0;
                let colour = if role == Role::Hidden { [170, 180, 200, 255] } else { INK };
                shapes.push(Shape::Text { at, text, colour });
            }
        }
    }

    fn draw_room(&self, room: &Room, role: Role, shapes: &mut Vec<Shape>) {
        let facing = room.faces.iter().filter(|face| room.normal(face).dot(self.towards) > 0.01);
        let outlines: Vec<Vec<Vec2>> = facing
            .filter_map(|face| room.points(face).map(|point| self.place(point)).collect())
            .collect();
        let closed = |outline: &Vec<Vec2>| outline.iter().chain(outline.first()).copied().collect();
        let lines = outlines.iter().map(closed).collect();
        shapes.push(Shape::Fill {
            outlines,
            colour: role.colour(if role >= Role::Seen { 96 } else { 56 }),
        });
        shapes.push(Shape::Stroke { lines, colour: role.colour(110), width: 0.6 });
    }
}
