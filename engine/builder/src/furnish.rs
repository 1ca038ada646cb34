//! What goes into the rooms: objects, doors, triggers, paths and goals.

use adit_level::{
    Activators, Door, DoorFlags, Goal, GoalFlags, GoalItem, GoalItemKind, Handle, Object,
    ObjectType, Path, PathNode, RoomFlags, Trigger,
};
use glam::Vec3;

use crate::builder::{Builder, name_number};
use crate::error::Error;
use crate::material::Material;
use crate::math::Pose;
use crate::shape::{BAD_FACE, Facet, convex_polygon};
use crate::surface::{Role, Surface};

impl Builder {
    /// Adds the next player start.
    pub fn start(&mut self, pose: impl Into<Pose>) {
        let number = self.level.player_starts().count() as u16;
        self.object(ObjectType::PLAYER, "", pose).kind = number;
    }

    /// Places an object in the first room that holds its position, or else outdoors.
    ///
    /// `kind` is the name of its table page, for the types that have one.
    pub fn object(
        &mut self,
        object_type: ObjectType,
        kind: &str,
        pose: impl Into<Pose>,
    ) -> &mut Object {
        let (level, pose) = (&mut self.level, pose.into());
        let kind = match object_type {
            ObjectType::DOOR => name_number(&mut level.door_names, kind),
            other if other.is_generic() => name_number(&mut level.generic_names, kind),
            _ => 0,
        };
        let handle = Handle::first_in(level.objects.len());
        level.objects.push_mut(Object {
            handle,
            object_type,
            kind,
            position: pose.position(),
            orientation: pose.orientation(),
            ..Object::default()
        })
    }

    /// Makes a door room of `room` and puts a shut door in it, which closes by itself.
    ///
    /// Its lock and keys are in [`Room::door`](adit_level::Room::door).
    pub fn door(&mut self, room: usize, kind: &str, pose: impl Into<Pose>) -> &mut Object {
        let number = name_number(&mut self.level.door_names, kind);
        let room = self.room_mut(room);
        room.flags |= RoomFlags::DOOR;
        room.door =
            Some(Door { flags: DoorFlags::AUTO_CLOSE, kind: number.into(), ..Door::default() });
        self.object(ObjectType::DOOR, kind, pose)
    }

    /// Has lightmaps baked for an object, given its model's faces by submodel, relative to the object.
    pub fn light_model(&mut self, object: Handle, submodels: &[Vec<Facet>]) {
        let positions =
            |facet: &Facet| facet.corners.iter().map(|&(position, _)| position).collect();
        self.models.push((
            object.slot(),
            submodels.iter().map(|facets| facets.iter().map(positions).collect()).collect(),
        ));
    }

    /// Adds a trigger that fires when a player leaves `from` by its first portal to `to`.
    pub fn portal_trigger(&mut self, name: &str, from: usize, to: usize) -> &mut Trigger {
        let leads_there = |surface: &Surface| matches!(surface.role, Role::Portal(joint) if self.joints[joint].rooms.contains(&to));
        let face = self.drafts[from].surfaces.iter().position(leads_there);
        self.trigger(name, from, face.ok_or(Error::NotJoined(from, to)))
    }

    /// Adds a trigger that fires when a player hits the wall at `point`. That wall is cut no further.
    pub fn wall_trigger(&mut self, name: &str, room: usize, point: Vec3) -> &mut Trigger {
        let point = point.as_dvec3();
        let is_there = |Surface { polygon, .. }: &Surface| {
            polygon.plane.distance(point).abs() < 0.1 && polygon.holds(point)
        };
        let face = self.drafts[room].surfaces.iter().position(is_there);
        self.trigger(
            name,
            room,
            face.ok_or(Error::BadRoom { room, fault: "a trigger that is on no wall" }),
        )
    }

    /// Adds an unseen face that fires when a player crosses it from the side where it runs clockwise.
    pub fn floating_trigger(&mut self, name: &str, room: usize, corners: &[Vec3]) -> &mut Trigger {
        let surfaces = &mut self.drafts[room].surfaces;
        let material = Material::new(surfaces.first().map_or("", |wall| wall.material.texture()))
            .unlit()
            .shadowless();
        let face = convex_polygon(corners).map(|polygon| {
            surfaces.push(Surface::new(polygon, &material, Role::FloatingTrigger));
            surfaces.len() - 1
        });
        self.trigger(name, room, face.ok_or(Error::BadRoom { room, fault: BAD_FACE }))
    }

    fn trigger(&mut self, name: &str, room: usize, face: Result<usize, Error>) -> &mut Trigger {
        match face {
            Ok(face) if self.drafts[room].surfaces[face].trigger.is_some() => {
                self.fail(Error::BadRoom { room, fault: "two triggers on one face" })
            }
            Ok(face) => self.drafts[room].surfaces[face].trigger = Some(self.level.triggers.len()),
            Err(error) => self.fail(error),
        }
        self.level.triggers.push_mut(Trigger {
            name: name.into(),
            room,
            activators: Activators::PLAYER,
            ..Trigger::default()
        })
    }

    /// Lays a path through `points`, each node facing the way it goes.
    pub fn path(&mut self, name: &str, points: &[Vec3]) {
        let node = |(index, &position): (usize, &Vec3)| {
            let ahead = points[(index + 1).min(points.len() - 1)] - points[index.saturating_sub(1)];
            let axes = Pose::default().facing(ahead).orientation();
            PathNode { position, forward: axes.z_axis, up: axes.y_axis, ..PathNode::default() }
        };
        self.level.paths.push(Path {
            name: name.into(),
            flags: 0,
            nodes: points.iter().enumerate().map(node).collect(),
        });
    }

    /// Adds a primary goal that follows those added before it.
    ///
    /// `done_by` is one of the `BY_` flags, and `target` a room number, an object handle or a trigger number.
    pub fn goal(
        &mut self,
        name: &str,
        done_by: GoalFlags,
        kind: GoalItemKind,
        target: usize,
    ) -> &mut Goal {
        let goals = &mut self.level.goals.list;
        let items = vec![GoalItem { kind, target: target as i32, done: false }];
        let flags = done_by | GoalFlags::ENABLED | GoalFlags::LISTED;
        goals.push_mut(Goal {
            name: name.into(),
            flags,
            priority: goals.len() as i32,
            items,
            ..Goal::default()
        })
    }
}
