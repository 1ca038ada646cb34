//! Levels that are little more than their graph: rooms have portal faces, but no walls.

use adit_boa::{Notice, Options, Report, Table, TextureTraits, Textures, rebuild};
use adit_level::{Face, Level, Portal, PortalFlags, Room, RoomFlags};
use glam::{Vec3, vec3};

/// The texture of breakable panes. Texture 0 does not break.
const GLASS: u16 = 1;

#[derive(Clone)]
pub(crate) struct Map {
    pub(crate) level: Level,
    centers: Vec<Vec3>,
}

impl Map {
    pub(crate) fn new() -> Self {
        let mut level = Level::default();
        level.texture_names = vec!["Grate".into(), "Glass".into()];
        Self { level, centers: Vec::new() }
    }

    /// Rooms 100 units apart, each joined to the next.
    pub(crate) fn row(rooms: usize) -> Self {
        let mut map = Self::new();
        for number in 0..rooms {
            map.room(vec3(100.0 * number as f32, 0.0, 100.0));
            if number > 0 {
                map.join(number - 1, number);
            }
        }
        map
    }

    pub(crate) fn room(&mut self, center: Vec3) -> usize {
        self.centers.push(center);
        self.level.rooms.push(Room { vertices: vec![center], ..Room::default() })
    }

    pub(crate) fn building(&mut self, center: Vec3) -> usize {
        let number = self.room(center);
        self.level.rooms[number].flags = RoomFlags::EXTERNAL;
        number
    }

    pub(crate) fn join(&mut self, a: usize, b: usize) {
        self.join_sized(a, b, 10.0);
    }

    /// Adds a square portal halfway, and its mirror image so that each room's centre stays put.
    pub(crate) fn join_sized(&mut self, a: usize, b: usize, size: f32) {
        let middle = self.centers[a].midpoint(self.centers[b]);
        let corners = [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)];
        let corners = corners.map(|(y, z)| middle + size * vec3(0.0, y, z));
        let twins = [b, a].map(|number| self.level.rooms[number].portals.len());
        for (number, beyond, twin) in [(a, b, twins[0]), (b, a, twins[1])] {
            let room = &mut self.level.rooms[number];
            let first = room.vertices.len() as u16;
            room.vertices.extend(corners);
            room.vertices.extend(corners.map(|corner| 2.0 * self.centers[number] - corner));
            room.faces
                .push(Face { portal: Some(room.portals.len()), ..Face::new(first..first + 4, 0) });
            room.portals.push(Portal::new(room.faces.len() - 1, beyond, twin));
        }
    }

    /// The side of `from` that leads to `to`.
    pub(crate) fn side(&mut self, from: usize, to: usize) -> &mut Portal {
        self.level.rooms[from].portals.iter_mut().rfind(|it| it.room == Some(to)).unwrap()
    }

    pub(crate) fn glaze(&mut self, from: usize, to: usize) {
        self.side(from, to).flags |= PortalFlags::RENDERED;
        let face = self.side(from, to).face;
        self.level.rooms[from].faces[face].texture = GLASS;
    }

    pub(crate) fn textures(&self) -> Textures {
        let traits =
            |name: &str| TextureTraits { breakable: name == "Glass", ..Default::default() };
        Textures::from_table(&self.level, |name| Some(traits(name)))
    }

    pub(crate) fn build(&mut self) -> (Table, Vec<Notice>) {
        let textures = self.textures();
        Table::build(&mut self.level, &textures).unwrap()
    }

    /// Stores a whole table, visibility included.
    pub(crate) fn store(&mut self) -> Report {
        let mut options = Options::default();
        (options.textures, options.portals_only) = (self.textures(), true);
        rebuild(&mut self.level, &options, &|_, _| {}).unwrap()
    }

    /// The table index of a terrain region.
    pub(crate) fn region(&self, region: usize) -> usize {
        self.level.rooms.slots() + region
    }
}
