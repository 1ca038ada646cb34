//! Large levels from a seed, for tests and benchmarks.
//!
//! Each function returns a [`Builder`] with lamps and with a start in each of up to eight rooms, so
//! the level can still be turned off its axes or added to, and be built with or without light.
//! Welding can split a few faces, so a level may end up with slightly more than was asked for.

use fastrand::Rng;
use glam::{IVec3, Vec2, Vec3, ivec3, vec3};

use crate::{Brush, Builder, Finish, Light, Material, Opening, Pose, Shape};

/// The side of the cube of space that each room has.
const CELL: f32 = 100.0;
const STARTS: usize = 8;
/// Well above the default ground, which lies at height 0.
const ORIGIN: Vec3 = vec3(200.0, 20.0, 200.0);
const WALLS: [&str; 4] = ["Generated Rock", "Generated Steel", "Generated Rust", "Generated Tile"];

/// A maze of bent corridors on up to three floors, with about one loop for every eight rooms.
///
/// Walls are cut until the level has `faces` faces. It never has fewer than its shape needs, about 25 to a room.
pub fn corridors(rooms: usize, faces: usize, seed: u64) -> Builder {
    let mut random = Rng::with_seed(seed);
    let lattice = Lattice::new(rooms, if rooms >= 27 { 3 } else { 1 });
    let links = maze(&lattice, &mut random);
    let mut mouths: Vec<Vec<(usize, f32, Vec3, f32)>> = vec![Vec::new(); rooms];
    for &(from, to, axis) in &links {
        let mut centre =
            lattice.centre(from) + Vec3::from_array([(); 3].map(|()| random.i32(-28..=28) as f32));
        centre[axis] = lattice.centre(from)[axis] + CELL / 2.0;
        let half = random.i32(10..=13) as f32;
        mouths[from].push((axis, 1.0, centre, half));
        mouths[to].push((axis, -1.0, centre, half));
    }
    let mut builder = Builder::new("Generated corridors");
    for (room, mouths) in mouths.iter().enumerate() {
        let (finish, hub, reach) =
            (finish(&mut random), lattice.centre(room), random.i32(13..=17) as f32);
        let arms = mouths.iter().map(|&(axis, sign, centre, half)| {
            Brush::hull(
                square(hub + Vec3::AXES[axis] * sign * reach, axis, reach)
                    .into_iter()
                    .chain(square(centre, axis, half)),
            )
        });
        builder.room(arms.fold(Shape::cuboid(hub - reach, hub + reach, &finish), |shape, arm| {
            shape.carve(arm, &finish)
        }));
    }
    links.iter().for_each(|&(from, to, _)| builder.join(from, to));
    furnished(builder, &lattice, faces, &mut random)
}

/// A flat grid of pillared halls, each open to all its neighbours by one to three wide portals.
///
/// Walls are cut until the level has `faces` faces. It never has fewer than its shape needs, about 45 to a room.
pub fn halls(rooms: usize, faces: usize, seed: u64) -> Builder {
    const HALF: Vec3 = vec3(CELL / 2.0, 25.0, CELL / 2.0);
    let mut random = Rng::with_seed(seed);
    let lattice = Lattice::new(rooms, 1);
    let mut builder = Builder::new("Generated halls");
    for room in 0..rooms {
        let (finish, centre) = (finish(&mut random), lattice.centre(room));
        let mut shape = Shape::cuboid(centre - HALF, centre + HALF, &finish);
        for corner in [-1.0, 1.0] {
            let foot = centre
                + vec3(corner * random.i32(18..=30) as f32, 0.0, random.i32(-30..=30) as f32);
            let half = Vec3::splat(random.i32(3..=7) as f32).with_y(HALF.y);
            shape = shape.fill(Brush::cuboid(foot - half, foot + half), &finish);
        }
        builder.room(shape);
    }
    for (from, to, axis) in lattice.links() {
        let (along, width) = (Vec3::AXES[2 - axis], random.i32(20..=38) as f32);
        let centre =
            lattice.centre(from).midpoint(lattice.centre(to)) + along * random.i32(-8..=8) as f32;
        let half = along * width + Vec3::AXES[axis] + Vec3::Y * 20.0;
        builder.join_with(
            from,
            to,
            &Opening::default()
                .within(Brush::cuboid(centre - half, centre + half))
                .in_pieces(random.u8(1..=3).into()),
        );
    }
    furnished(builder, &lattice, faces, &mut random)
}

/// The cells that rooms take, filled upward first, then along x, then along z.
struct Lattice {
    rooms: usize,
    floors: usize,
    columns: usize,
}

impl Lattice {
    fn new(rooms: usize, floors: usize) -> Self {
        Self { rooms, floors, columns: (rooms / floors).isqrt().max(1) }
    }

    fn cell(&self, room: usize) -> IVec3 {
        ivec3(
            (room / self.floors % self.columns) as i32,
            (room % self.floors) as i32,
            (room / self.floors / self.columns) as i32,
        )
    }

    fn centre(&self, room: usize) -> Vec3 {
        ORIGIN + (self.cell(room).as_vec3() + 0.5) * CELL
    }

    /// Each pair of neighbours, lower first, with the axis between them.
    fn links(&self) -> Vec<(usize, usize, usize)> {
        let strides = [self.floors, 1, self.floors * self.columns];
        let pairs = (0..self.rooms)
            .flat_map(|room| (0..3).map(move |axis| (room, room + strides[axis], axis)));
        pairs
            .filter(|&(from, to, axis)| {
                to < self.rooms && self.cell(to) - self.cell(from) == IVec3::AXES[axis]
            })
            .collect()
    }
}

/// A random spanning tree of the lattice, and some more links.
fn maze(lattice: &Lattice, random: &mut Rng) -> Vec<(usize, usize, usize)> {
    // `Rng::shuffle` draws `usize`s, which differ between 32-bit and 64-bit platforms.
    let mut links = lattice.links();
    links.sort_by_cached_key(|_| random.u32(..));
    let mut parents: Vec<usize> = (0..lattice.rooms).collect();
    let mut loops_left = lattice.rooms.div_ceil(8);
    links.retain(|&(from, to, _)| {
        let [one, other] = [from, to].map(|mut room| {
            while parents[room] != room {
                parents[room] = parents[parents[room]];
                room = parents[room];
            }
            room
        });
        parents[one] = other;
        let is_kept = one != other || loops_left > 0;
        loops_left -= usize::from(is_kept && one == other);
        is_kept
    });
    links
}

fn square(centre: Vec3, axis: usize, half: f32) -> [Vec3; 4] {
    let (one, other) = (Vec3::AXES[(axis + 1) % 3] * half, Vec3::AXES[(axis + 2) % 3] * half);
    [centre + one + other, centre + one - other, centre - one - other, centre - one + other]
}

fn finish(random: &mut Rng) -> Finish {
    let wall = Material::new(WALLS[usize::from(random.u8(..WALLS.len() as u8))]);
    Finish::new(&Material::new("Generated Floor"), &wall, &Material::new("Generated Ceiling"))
}

fn furnished(mut builder: Builder, lattice: &Lattice, faces: usize, random: &mut Rng) -> Builder {
    let mut missing =
        faces.saturating_sub(builder.drafts.iter().map(|draft| draft.surfaces.len()).sum());
    for room in 0..lattice.rooms {
        let more = missing / (lattice.rooms - room);
        builder.subdivide(room, builder.drafts[room].surfaces.len() + more);
        missing -= more;
        let tint = Vec2::new(random.f32(), random.f32());
        builder.light(Light::point(
            lattice.centre(room),
            vec3(0.7 + tint.x, 1.2, 0.7 + tint.y),
            1.2 * CELL,
        ));
    }
    let starts = STARTS.min(lattice.rooms);
    for room in (0..starts).map(|start| start * lattice.rooms / starts) {
        let doorway = builder.drafts[room].surfaces.iter().find(|surface| !surface.is_plain_wall());
        let start = Pose::at(lattice.centre(room));
        builder.start(
            doorway.map_or(start, |doorway| start.facing(doorway.polygon.centre().as_vec3())),
        );
    }
    builder
}
