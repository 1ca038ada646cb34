//! The parts that rooms are made of: tunnels, lamps, pillars and doors.

use adit_builder::{
    Brush, Builder, Finish, Material, Pose, Shape, bevelled_outline, regular_outline,
};
use glam::{Vec2, Vec3, vec3};

use crate::art::{DOORWAY, Palette, door_leaves, names};

pub(super) const NORTH: f32 = 0.0;
pub(super) const EAST: f32 = 90.0;
pub(super) const SOUTH: f32 = 180.0;
pub(super) const WEST: f32 = 270.0;
pub(super) const DOOR_DEPTH: f32 = 12.0;

pub(super) fn facing(position: [f32; 3], heading: f32) -> Pose {
    Pose::at(position.into()).turned(heading, 0.0, 0.0)
}

pub(super) fn downward(position: [f32; 3]) -> Pose {
    Pose::at(position.into()).turned(0.0, 90.0, 0.0)
}

pub(super) fn block(one: [f32; 3], other: [f32; 3]) -> Brush {
    Brush::cuboid(one.into(), other.into())
}

/// A square bar between two points.
pub(super) fn bar(half: f32, from: [f32; 3], to: [f32; 3]) -> Brush {
    Brush::beam(&regular_outline(4, half), from.into(), to.into())
}

/// The right half of a section, as (x, y), mirrored and swept along z.
pub(super) fn vault(half: &[[f32; 2]], from: f32, to: f32) -> Brush {
    Brush::hull(
        half.iter().flat_map(|&[x, y]| {
            [vec3(x, y, from), vec3(-x, y, from), vec3(x, y, to), vec3(-x, y, to)]
        }),
    )
}

fn mouth() -> Vec<Vec2> {
    bevelled_outline(DOORWAY.x, DOORWAY.y, 5.0)
}

/// A short length of tunnel mouth, from a pose forward.
pub(super) fn stub(pose: Pose, length: f32) -> Brush {
    Brush::beam(&mouth(), Vec3::ZERO, Vec3::Z * length).placed(pose)
}

/// Fittings that any shape can be given.
pub(super) trait Fittings {
    /// A lamp or screen in a housing, on the wall behind `pose`.
    fn lamp(self, art: &Palette, face: &Material, pose: Pose, size: [f32; 2]) -> Self;
    /// A lamp let into the wall at `pose`.
    fn inlay(self, face: &Material, pose: Pose, size: [f32; 2]) -> Self;
    /// A frame round the tunnel mouth at `pose`, which looks into the room.
    fn doorway(self, art: &Palette, pose: Pose, sign: &Material) -> Self;
    /// An eight-sided pillar with a foot and a head.
    fn pillar(
        self,
        shaft: &Material,
        ends: &Material,
        foot: [f32; 3],
        radius: f32,
        height: f32,
    ) -> Self;
    /// A see-through tube about the y axis.
    fn veil(self, material: &Material, radius: f32, bottom: f32, top: f32) -> Self;
}

impl Fittings for Shape {
    fn lamp(self, art: &Palette, face: &Material, pose: Pose, [width, height]: [f32; 2]) -> Self {
        const DEPTH: f32 = 1.0;
        let rectangle = |margin: f32, z: f32| {
            bevelled_outline(width + margin, height + margin, 0.0)
                .into_iter()
                .map(move |corner| corner.extend(z))
        };
        let housing = Brush::hull(rectangle(2.4, -0.5).chain(rectangle(0.0, DEPTH)));
        let front = Brush::hull(rectangle(0.0, DEPTH).chain(rectangle(0.0, DEPTH + 0.1)));
        self.fill(housing.placed(pose), &art.deck).paint(front.placed(pose), face)
    }

    fn inlay(self, face: &Material, pose: Pose, [width, height]: [f32; 2]) -> Self {
        self.paint(
            Brush::beam(&bevelled_outline(width, height, 0.0), Vec3::Z * -0.1, Vec3::Z * 0.1)
                .placed(pose),
            face,
        )
    }

    fn doorway(self, art: &Palette, pose: Pose, sign: &Material) -> Self {
        const DEPTH: f32 = 3.0;
        let frame = Brush::beam(
            &bevelled_outline(DOORWAY.x + 8.0, DOORWAY.y + 10.0, 7.0),
            Vec3::ZERO,
            Vec3::Z * DEPTH,
        );
        let above = pose.then(vec3(0.0, DOORWAY.y / 2.0 + 2.5, DEPTH).into());
        self.fill(frame.placed(pose), &art.deck).carve(stub(pose, DEPTH), &art.hazard).inlay(
            sign,
            above,
            [12.0, 1.6],
        )
    }

    fn veil(self, material: &Material, radius: f32, bottom: f32, top: f32) -> Self {
        let outline = regular_outline(12, radius);
        outline.iter().zip(outline.iter().cycle().skip(1)).fold(self, |shape, (from, to)| {
            shape.sheet(
                &[(from, bottom), (to, bottom), (to, top), (from, top)]
                    .map(|(corner, y)| vec3(corner.x, y, corner.y)),
                material,
            )
        })
    }

    fn pillar(
        self,
        shaft: &Material,
        ends: &Material,
        foot: [f32; 3],
        radius: f32,
        height: f32,
    ) -> Self {
        let piece = |rings: &[(f32, f32)]| Brush::column(8, rings).placed(Vec3::from(foot));
        let wide = radius * 1.5;
        self.fill(piece(&[(0.0, radius), (height, radius)]), shaft)
            .fill(piece(&[(0.0, wide), (6.0, wide), (10.0, radius)]), ends)
            .fill(piece(&[(height - 8.0, radius), (height - 3.0, wide), (height, wide)]), ends)
    }
}

/// How a tunnel is lined and lit.
pub(super) struct Lining {
    pub bays: Finish,
    pub ribs: Finish,
    pub lamp: Material,
    /// Lamps on both walls, and not on the ceiling.
    pub wall_lamps: bool,
}

impl Lining {
    pub(super) fn steel(art: &Palette, lamp: &Material) -> Self {
        let bays = Finish::new(&art.deck, &art.plating, &art.plating).with_slopes(&art.pipes);
        Self { bays, ribs: (&art.iron).into(), lamp: lamp.clone(), wall_lamps: true }
    }

    pub(super) fn rock(art: &Palette) -> Self {
        let rock = art.rock.clone().tiled(26.0);
        Self {
            bays: Finish::new(&art.dust.clone().tiled(26.0), &rock, &rock),
            ribs: (&art.girder).into(),
            lamp: art.amber.clone().glowing(vec3(28.0, 18.0, 9.0)),
            wall_lamps: false,
        }
    }
}

/// A ribbed tunnel along `course`, which gives the pose of its section at each share of its length.
pub(super) fn tunnel(
    art: &Palette,
    lining: &Lining,
    bays: u8,
    course: impl Fn(f32) -> Pose,
) -> Shape {
    /// Half a rib, in bays.
    const RIB: f32 = 0.08;
    let at = |bay: f32| course((bay / f32::from(bays)).clamp(0.0, 1.0));
    let length = |section: &[Vec2], from: f32, to: f32| {
        Brush::hull(
            [at(from), at(to)]
                .into_iter()
                .flat_map(|pose| section.iter().map(move |point| pose.point(point.extend(0.0)))),
        )
    };
    let room = DOORWAY + 6.0;
    let (wide, narrow) = (bevelled_outline(room.x, room.y, 7.0), mouth());
    let mut shape = Shape::rock();
    for bay in (0..bays).map(f32::from) {
        shape = shape.carve(length(&wide, bay + RIB, bay + 1.0 - RIB), &lining.bays);
    }
    for bay in (0..=bays).map(f32::from) {
        shape = shape.carve(length(&narrow, bay - RIB, bay + RIB), &lining.ribs);
    }
    for bay in (0..bays).map(f32::from) {
        let on_chord = |offset: Vec3| {
            let [from, to] = [bay + RIB, bay + 1.0 - RIB].map(|end| at(end).point(offset));
            Pose::at(from.midpoint(to)).facing(to)
        };
        if lining.wall_lamps {
            for side in [-1.0, 1.0] {
                shape = shape.lamp(
                    art,
                    &lining.lamp,
                    on_chord(Vec3::X * side * room.x / 2.0).turned(-90.0 * side, 0.0, 0.0),
                    [7.0, 1.5],
                );
            }
        } else {
            shape = shape.lamp(
                art,
                &lining.lamp,
                on_chord(Vec3::Y * room.y / 2.0).turned(0.0, 90.0, 0.0),
                [5.0, 4.0],
            );
        }
    }
    shape
}

/// A straight course. Its sections stay upright when it climbs.
pub(super) fn straight(from: [f32; 3], to: [f32; 3]) -> impl Fn(f32) -> Pose {
    let (from, to) = (Vec3::from(from), Vec3::from(to));
    move |share| {
        let position = from + (to - from) * share;
        Pose::at(position).facing(position + (to - from).with_y(0.0))
    }
}

/// A level course that turns right about `centre`, between two headings.
pub(super) fn bend(centre: [f32; 3], radius: f32, from: f32, to: f32) -> impl Fn(f32) -> Pose {
    move |share| facing(centre, from + (to - from) * share).then((Vec3::NEG_X * radius).into())
}

/// A door room that runs forward from `pose`. The door object gets the same name.
pub(super) fn door(
    builder: &mut Builder,
    art: &Palette,
    name: &str,
    pose: Pose,
    sign: &Material,
) -> usize {
    let mut shape = Shape::rock().carve(stub(pose, DOOR_DEPTH), &art.steel);
    for along in [2.0, DOOR_DEPTH - 2.0] {
        shape = shape.inlay(sign, pose.then(downward([0.0, DOORWAY.y / 2.0, along])), [10.0, 1.2]);
    }
    let room = builder.named_room(name, shape);
    let object = builder.door(room, names::DOOR, pose.then((Vec3::Z * DOOR_DEPTH / 2.0).into()));
    object.name = name.into();
    let handle = object.handle;
    builder.light_model(handle, &door_leaves(art).map(|leaf| leaf.facets()));
    room
}
