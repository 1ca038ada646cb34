//! A row of sealed bays, each built to show one thing.
//!
//! Bay N is centred on x = 200 N. Its first room spans 60 by 40 by 60 units from z = 0, and is
//! meant to be seen from (200 N, 20, 4), looking along +z.

use adit_builder::{Brush, Builder, Finish, Light, Lighting, Material, Opening, Pose, Shape};
use adit_level::{Level, ObjectType, RoomFlags};
use anyhow::Result;
use glam::{Vec3, vec3};

use crate::models;

const SPACING: f32 = 200.0;
const LOW: Vec3 = vec3(-30.0, 0.0, 0.0);
const HIGH: Vec3 = vec3(30.0, 40.0, 60.0);

/// Cases name places by their coordinates, so add new bays at the end.
const BAYS: [fn(&mut Bay<'_>); 15] = [
    handedness,
    lightmaps,
    portal_faces,
    overlapping_rooms,
    blending,
    door,
    fog,
    moving_textures,
    coronas,
    procedurals,
    pulse,
    mirror,
    specular,
    two_portals,
    door_room_without_door,
];

pub(crate) fn level() -> Result<Level> {
    let mut builder = Builder::new("Indoors");
    for (number, build) in BAYS.iter().enumerate() {
        build(&mut Bay { builder: &mut builder, origin: Vec3::X * SPACING * number as f32 });
    }
    builder.start(vec3(0.0, 20.0, 4.0));
    let mut lighting = Lighting::default();
    lighting.ambient = Vec3::splat(0.15);
    Ok(builder.build_lit(&lighting)?)
}

/// A builder that measures from the bay's own origin.
struct Bay<'a> {
    builder: &'a mut Builder,
    origin: Vec3,
}

impl Bay<'_> {
    fn room(&mut self, shape: Shape) -> usize {
        self.builder.room(shape.placed(self.origin))
    }

    fn cuboid(&mut self, low: Vec3, high: Vec3, texture: &str) -> usize {
        self.room(Shape::cuboid(low, high, &bright(texture)))
    }

    fn lamp(&mut self, position: Vec3, colour: Vec3) {
        self.builder.light(Light::point(self.origin + position, colour, 90.0));
    }

    fn object(&mut self, kind: &str, position: Vec3) {
        self.builder.object(
            ObjectType::CLUTTER,
            kind,
            Pose::at(self.origin + position).turned(20.0, 0.0, 0.0),
        );
    }
}

/// Without a lightmap.
fn bright(texture: &str) -> Material {
    Material::new(texture).unlit()
}

fn bright_hall() -> Shape {
    Shape::cuboid(LOW, HIGH, Finish::new(&bright("Sand"), &bright("Grey"), &bright("Blue")))
}

fn lit_hall() -> Shape {
    Shape::cuboid(LOW, HIGH, "Grey")
}

/// An upright square that faces the viewer.
fn square(middle: Vec3, side: f32) -> [Vec3; 4] {
    [(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)]
        .map(|(x, y)| middle + vec3(x, y, 0.0) * side)
}

fn sign(shape: Shape, middle: Vec3, side: f32, texture: &str) -> Shape {
    shape.panel(&square(middle, side), bright(texture).fitted().shadowless())
}

fn pillar(x: f32, z: f32, height: f32) -> Brush {
    Brush::cuboid(vec3(x - 3.0, 0.0, z - 3.0), vec3(x + 3.0, height, z + 3.0))
}

fn handedness(bay: &mut Bay<'_>) {
    let mut turned_away = square(vec3(0.0, 20.0, 30.0), 14.0);
    turned_away.reverse();
    let hall = sign(bright_hall(), vec3(-18.0, 20.0, 45.0), 14.0, "Red");
    bay.room(sign(hall, vec3(18.0, 20.0, 45.0), 14.0, "Green").panel(&turned_away, bright("Blue")));
}

fn lightmaps(bay: &mut Bay<'_>) {
    bay.room(lit_hall().fill(pillar(0.0, 42.0, 28.0), "Grey"));
    bay.lamp(vec3(-18.0, 14.0, 25.0), vec3(1.6, 0.6, 0.1));
    bay.lamp(vec3(18.0, 24.0, 25.0), vec3(0.1, 0.7, 1.6));
}

/// From the left: open, behind a grate, walled up, and open from this side only.
fn portal_faces(bay: &mut Bay<'_>) {
    let hall = bay.room(bright_hall());
    let openings = [
        Opening::default(),
        Opening::pane(bright("Grate").tiled(8.0)),
        Opening::pane(bright("Red").fitted()),
        Opening::one_way(bright("Red")),
    ];
    for (opening, x) in openings.iter().zip([-29.0, -14.0, 1.0, 16.0]) {
        let niche = bay.cuboid(vec3(x, 6.0, 60.0), vec3(x + 13.0, 34.0, 75.0), "Green");
        bay.builder.join_with(hall, niche, opening);
    }
}

/// A red room runs through the hall's space. The way to it starts behind the viewer.
fn overlapping_rooms(bay: &mut Bay<'_>) {
    let hall = bay.room(bright_hall());
    let green = bay.cuboid(vec3(10.0, 5.0, 60.0), vec3(25.0, 25.0, 90.0), "Green");
    let behind = bay.cuboid(vec3(-50.0, 5.0, -20.0), vec3(-10.0, 25.0, 0.0), "Blue");
    let round = bay.cuboid(vec3(-50.0, 5.0, 0.0), vec3(-40.0, 25.0, 50.0), "Blue");
    let intruder = bay.cuboid(vec3(-40.0, 10.0, 35.0), vec3(5.0, 25.0, 50.0), "Red");
    bay.builder.join_in_turn(&[green, hall, behind, round, intruder]);
}

/// Listed from near to far, which is the wrong order to draw them in.
fn blending(bay: &mut Bay<'_>) {
    let layers = [
        (vec3(-7.0, 23.0, 28.0), "RedGlass"),
        (vec3(0.0, 15.0, 34.0), "Grate"),
        (vec3(11.0, 20.0, 40.0), "Glow"),
        (vec3(0.0, 26.0, 46.0), "BlueGlass"),
    ];
    bay.room(
        layers
            .into_iter()
            .fold(lit_hall(), |hall, (middle, texture)| sign(hall, middle, 18.0, texture)),
    );
    bay.lamp(vec3(0.0, 30.0, 30.0), Vec3::splat(0.4));
}

/// A hall, a doorway and a green room. Returns the doorway.
fn doorway(bay: &mut Bay<'_>) -> usize {
    let hall = bay.room(lit_hall());
    let doorway = bay.room(Shape::cuboid(vec3(-10.0, 10.0, 60.0), vec3(10.0, 30.0, 66.0), "Blue"));
    let beyond = bay.cuboid(vec3(-30.0, 0.0, 66.0), vec3(30.0, 40.0, 100.0), "Green");
    bay.builder.join_in_turn(&[hall, doorway, beyond]);
    bay.lamp(vec3(-20.0, 25.0, 40.0), vec3(1.5, 1.3, 0.9));
    doorway
}

fn door(bay: &mut Bay<'_>) {
    let doorway = doorway(bay);
    let door = bay.builder.door(doorway, "Door", bay.origin + vec3(0.0, 20.0, 63.0)).handle;
    bay.builder.light_model(door, &models::door_parts());
    bay.object("Machine", vec3(-15.0, 12.0, 46.0));
    bay.object("Machine", vec3(15.0, 12.0, 46.0));
}

fn door_room_without_door(bay: &mut Bay<'_>) {
    let doorway = doorway(bay);
    let room = bay.builder.room_mut(doorway);
    room.flags |= RoomFlags::DOOR;
    room.door = Some(Default::default());
}

/// A red and a blue fog room, open to the hall and to each other.
fn fog(bay: &mut Bay<'_>) {
    let hall = bay.room(bright_hall());
    let rooms = [(-30.0, vec3(0.9, 0.1, 0.05)), (0.0, vec3(0.05, 0.2, 0.9))].map(|(x, colour)| {
        let shape = Shape::cuboid(vec3(x, 0.0, 60.0), vec3(x + 30.0, 40.0, 130.0), &bright("Grey"));
        let room = bay.room(shape.fill(pillar(x + 15.0, 80.0, 20.0), &bright("Green")));
        bay.builder.fog(room, colour, 90.0);
        room
    });
    bay.builder.join_in_turn(&[hall, rooms[0], rooms[1], hall]);
    bay.object("Machine", vec3(-12.0, 22.0, 105.0));
}

fn moving_textures(bay: &mut Bay<'_>) {
    let signs = [(-14.0, "Sliding"), (0.0, "Count"), (14.0, "CountBack")];
    bay.room(
        signs
            .into_iter()
            .fold(lit_hall(), |hall, (x, texture)| sign(hall, vec3(x, 20.0, 34.0), 13.0, texture)),
    );
}

/// Three lamps, of which a pillar hides the middle of the right one.
fn coronas(bay: &mut Bay<'_>) {
    let hall =
        Shape::cuboid(LOW, HIGH.with_z(110.0), "Grey").fill(pillar(12.0, 62.0, 40.0), "Blue");
    let lamp = Material::new("Lamp").glowing(Vec3::splat(4.0)).with_corona();
    let places = [vec3(-16.0, 28.0, 100.0), vec3(-3.0, 10.0, 75.0), vec3(20.0, 20.0, 100.0)];
    bay.room(
        places
            .into_iter()
            .fold(hall, |hall, middle| hall.panel(&square(middle, 3.0), lamp.clone())),
    );
}

fn procedurals(bay: &mut Bay<'_>) {
    let hall = sign(lit_hall(), vec3(-10.0, 20.0, 32.0), 19.0, "Fire");
    bay.room(sign(hall, vec3(10.0, 20.0, 32.0), 19.0, "Water"));
}

/// The hall has a beacon; the niche beyond it takes two seconds from dark to bright.
fn pulse(bay: &mut Bay<'_>) {
    let hall = bay.room(lit_hall());
    let niche = bay.room(Shape::cuboid(vec3(-25.0, 5.0, 60.0), vec3(5.0, 35.0, 80.0), "Sand"));
    bay.builder.join(hall, niche);
    bay.builder.ambient(niche, Vec3::ONE);
    bay.builder.room_mut(niche).pulse_time = 200;
    bay.object("Beacon", vec3(18.0, 8.0, 48.0));
}

fn mirror(bay: &mut Bay<'_>) {
    let hall =
        Shape::cuboid(LOW, HIGH, Finish::new(&bright("Mirror"), &bright("Grey"), &bright("Blue")));
    let hall = bay.room(sign(hall, vec3(-16.0, 9.0, 50.0), 14.0, "Red"));
    let niche = bay.cuboid(vec3(0.0, 2.0, 60.0), vec3(20.0, 20.0, 80.0), "Green");
    bay.builder.join(hall, niche);
    bay.builder.mirror(hall, "Mirror");
    bay.object("Machine", vec3(20.0, 7.0, 45.0));
}

/// Highlights are found at vertices, so the walls are cut small.
fn specular(bay: &mut Bay<'_>) {
    let hall = bay.room(Shape::cuboid(LOW, HIGH, &Material::new("Metal").shiny()));
    bay.builder.subdivide(hall, 60);
    bay.lamp(vec3(-12.0, 24.0, 40.0), vec3(1.0, 0.8, 0.4));
}

/// Two tunnels lead to one room, and each shows a different niche in its far wall.
fn two_portals(bay: &mut Bay<'_>) {
    let hall = bay.room(bright_hall());
    let far = bay.cuboid(vec3(-50.0, 0.0, 70.0), vec3(50.0, 40.0, 90.0), "Blue");
    for (side, texture) in [(-1.0, "Red"), (1.0, "Green")] {
        let tunnel = bay.cuboid(vec3(6.0 * side, 8.0, 60.0), vec3(28.0 * side, 32.0, 70.0), "Sand");
        let niche =
            bay.cuboid(vec3(16.0 * side, 12.0, 90.0), vec3(32.0 * side, 28.0, 100.0), texture);
        bay.builder.join_in_turn(&[hall, tunnel, far, niche]);
    }
}
