//! A level in the making, and its rooms.

use std::sync::Arc;

use adit_level::{Fog, Level, Name, Room, RoomFlags, RoomWind};
use glam::{DVec3, Vec3};

use crate::assemble::assemble;
use crate::error::Error;
use crate::join::Joint;
use crate::light::{self, Light, Lighting};
use crate::math::{Bounds, Pose};
use crate::shape::Shape;
use crate::surface::{Role, Surface};

/// A level in the making.
///
/// Rooms are numbered from 0 in the order they are added, and a number that was never returned
/// causes a panic. Other mistakes are kept until [`build`](Self::build) reports the first.
#[derive(Clone, Debug)]
pub struct Builder {
    /// Everything but the rooms' faces and portals, the locations of things, and light.
    pub(crate) level: Level,
    pub(crate) drafts: Vec<Draft>,
    pub(crate) joints: Vec<Joint>,
    pub(crate) lights: Vec<Light>,
    /// The faces of lightmapped objects, by object and submodel, relative to the object.
    pub(crate) models: Vec<(usize, Vec<Vec<Vec<Vec3>>>)>,
    error: Option<Error>,
}

#[derive(Clone, Debug)]
pub(crate) struct Draft {
    pub surfaces: Vec<Surface>,
    pub bounds: Bounds,
    pub mirror: Option<Arc<str>>,
    pub ambient: Option<Vec3>,
}

impl Draft {
    fn bounds_of(surfaces: &[Surface]) -> Bounds {
        Bounds::of(surfaces.iter().flat_map(|surface| surface.polygon.corners.iter().copied()))
    }

    /// Whether the first face of the shell that a ray from `point` meets is met from the front.
    pub(crate) fn contains(&self, point: DVec3) -> bool {
        const ODD_DIRECTION: DVec3 = DVec3::new(0.873_1, 0.311_7, 0.374_9);
        if !self.bounds.touches(&Bounds::of([point])) {
            return false;
        }
        let shell = self
            .surfaces
            .iter()
            .filter(|surface| matches!(surface.role, Role::Shell | Role::Portal(_)));
        let hits = shell.filter_map(|Surface { polygon, .. }| {
            let approach = -polygon.plane.normal.dot(ODD_DIRECTION);
            let distance = polygon.plane.distance(point) / approach;
            (distance >= 0.0
                && distance.is_finite()
                && polygon.holds(point + ODD_DIRECTION * distance))
            .then_some((distance, approach))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).is_some_and(|(_, approach)| approach > 0.0)
    }
}

impl Builder {
    /// An empty level with a title.
    pub fn new(title: &str) -> Self {
        let mut level = Level::default();
        level.info.name = title.into();
        Self {
            level,
            drafts: Vec::new(),
            joints: Vec::new(),
            lights: Vec::new(),
            models: Vec::new(),
            error: None,
        }
    }

    /// Adds a room and returns its number. A shape begun with [`Shape::open_air`] makes an external room.
    pub fn room(&mut self, shape: Shape) -> usize {
        let flags = if shape.is_building() { RoomFlags::EXTERNAL } else { RoomFlags::empty() };
        let room = self.level.rooms.push(Room { flags, ..Room::default() });
        let surfaces = shape.surfaces();
        if let Some(fault) = shape.fault.or(surfaces.is_empty().then_some("no faces")) {
            self.fail(Error::BadRoom { room, fault });
        }
        self.drafts.push(Draft {
            bounds: Draft::bounds_of(&surfaces),
            surfaces,
            mirror: None,
            ambient: None,
        });
        room
    }

    /// Adds a room that scripts can find by name.
    pub fn named_room(&mut self, name: &str, shape: Shape) -> usize {
        let room = self.room(shape);
        self.room_mut(room).name = name.into();
        room
    }

    /// A room's settings: flags, pulse, damage and so on. Its faces and portals are not there yet.
    pub fn room_mut(&mut self, room: usize) -> &mut Room {
        &mut self.level.rooms[room]
    }

    /// The rest of the level: its sky, its notes, whatever has no method here.
    pub fn level_mut(&mut self) -> &mut Level {
        &mut self.level
    }

    /// The number of a texture, which is added to the level's names if it is new.
    pub fn texture(&mut self, name: &str) -> u16 {
        name_number(&mut self.level.texture_names, name)
    }

    /// Fills a room with fog through which nothing shows beyond `depth`.
    pub fn fog(&mut self, room: usize, colour: Vec3, depth: f32) {
        let room = self.room_mut(room);
        room.flags |= RoomFlags::FOG;
        room.fog = Fog { depth, color: colour };
    }

    /// Makes wind blow through a room.
    pub fn wind(&mut self, room: usize, velocity: Vec3) {
        self.level.winds.push(RoomWind { room, velocity });
    }

    /// Makes a mirror of the room's faces with this texture, which must lie in one plane.
    pub fn mirror(&mut self, room: usize, texture: &str) {
        self.drafts[room].mirror = Some(texture.into());
    }

    /// Gives a room its own ambient light, in place of that of the [`Lighting`].
    pub fn ambient(&mut self, room: usize, colour: Vec3) {
        self.drafts[room].ambient = Some(colour);
    }

    /// Adds a source of baked light.
    pub fn light(&mut self, light: Light) {
        self.lights.push(light);
    }

    /// Cuts a room's largest walls until it has `faces` faces, or none is left that can be cut.
    pub fn subdivide(&mut self, room: usize, faces: usize) {
        let surfaces = &mut self.drafts[room].surfaces;
        let weight =
            |surface: &Surface| if surface.is_plain_wall() { surface.polygon.area() } else { 0.0 };
        let mut areas: Vec<f64> = surfaces.iter().map(weight).collect();
        while surfaces.len() < faces {
            let Some(largest) = (0..areas.len())
                .max_by(|&a, &b| areas[a].total_cmp(&areas[b]))
                .filter(|&index| areas[index] > 1.0)
            else {
                return;
            };
            areas[largest] = 0.0;
            if let Some((one, other)) = surfaces[largest].polygon.cut_across(0.5) {
                areas[largest] = one.area();
                areas.push(other.area());
                surfaces.push(surfaces[largest].on(other));
                surfaces[largest].polygon = one;
            }
        }
    }

    /// Turns and moves all that has been added so far, except the ground and the sky.
    pub fn transform(&mut self, pose: impl Into<Pose>) {
        let pose = pose.into();
        let rotation = pose.orientation();
        for draft in &mut self.drafts {
            draft.surfaces = draft.surfaces.iter().map(|surface| surface.placed(&pose)).collect();
            draft.bounds = Draft::bounds_of(&draft.surfaces);
        }
        for object in &mut self.level.objects {
            (object.position, object.orientation) =
                (pose.point(object.position), rotation * object.orientation);
        }
        for node in self.level.paths.iter_mut().flat_map(|path| &mut path.nodes) {
            (node.position, node.forward, node.up) =
                (pose.point(node.position), rotation * node.forward, rotation * node.up);
        }
        self.level.winds.iter_mut().for_each(|wind| wind.velocity = rotation * wind.velocity);
        self.lights.iter_mut().for_each(|light| *light = light.placed(&pose));
    }

    /// The finished level, without lightmaps and without a BOA.
    pub fn build(&self) -> Result<Level, Error> {
        self.error.clone().map_or(Ok(()), Err)?;
        assemble(self).map(|(level, _)| level)
    }

    /// The finished level with baked light: lightmaps, light grids and the light on the ground.
    pub fn build_lit(&self, lighting: &Lighting) -> Result<Level, Error> {
        self.error.clone().map_or(Ok(()), Err)?;
        let (mut level, surfaces) = assemble(self)?;
        light::bake(&mut level, self, &surfaces, lighting)?;
        Ok(level)
    }

    pub(crate) fn fail(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }
}

/// The place of `name` in a name table, to which it is added if it is new.
pub(crate) fn name_number(names: &mut Vec<Name>, name: &str) -> u16 {
    let number = names.iter().position(|known| known.matches(name)).unwrap_or_else(|| {
        names.push(name.into());
        names.len() - 1
    });
    number as u16
}
