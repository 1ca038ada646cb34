//! Turns a builder's drafts into rooms with numbered vertices, faces and portals.

use adit_level::{Face, FaceFlags, Level, Location, ObjectType, Portal, terrain};
use glam::Vec3;
use rayon::prelude::*;

use crate::builder::{Builder, Draft, name_number};
use crate::error::Error;
use crate::slivers;
use crate::surface::{Role, Surface};
use crate::weld::Vertices;

/// The game reads faces with up to 64 corners, but cannot collide with more than this.
pub(crate) const MOST_CORNERS: usize = 32;

/// A room's vertices, and the outline of each surface that is more than a sliver.
struct Mesh<'a> {
    vertices: Vertices,
    faces: Vec<(&'a Surface, Vec<usize>)>,
}

/// The level, and for each of its rooms the surface that each face came from.
pub(crate) fn assemble(builder: &Builder) -> Result<(Level, Vec<Vec<&Surface>>), Error> {
    let mut level = builder.level.clone();
    let meshes = meshes(builder);
    let mut sides = vec![[None; 2]; builder.joints.len()];
    for (number, mesh) in meshes.iter().enumerate() {
        add_faces(&mut level, number, mesh)?;
        let room = &mut level.rooms[number];
        for (face, (surface, _)) in mesh.faces.iter().enumerate() {
            let Role::Portal(joint) = surface.role else { continue };
            let side = usize::from(builder.joints[joint].rooms[1] == number);
            sides[joint][side] = Some(room.portals.len());
            room.faces[face].portal = Some(room.portals.len());
            let path_point = room.face_center(&room.faces[face]);
            room.portals.push(Portal {
                face,
                path_point,
                flags: builder.joints[joint].flags[side],
                ..Portal::default()
            });
        }
        if let Some(mirror) = &builder.drafts[number].mirror {
            let face =
                mesh.faces.iter().position(|(surface, _)| surface.material.texture == *mirror);
            room.mirror_face = Some(face.ok_or(Error::BadRoom {
                room: number,
                fault: "no face with the texture of its mirror",
            })?);
        }
    }
    for (joint, portals) in builder.joints.iter().zip(sides) {
        for (near, far) in [(0, 1), (1, 0)] {
            let room = joint.rooms[near];
            let portal = &mut level.rooms[room].portals[portals[near]
                .ok_or(Error::BadRoom { room, fault: "a portal too thin to keep" })?];
            (portal.room, portal.twin) = (Some(joint.rooms[far]), portals[far]);
        }
    }
    locate_all(&mut level, &builder.drafts)?;
    Ok((
        level,
        meshes
            .iter()
            .map(|mesh| mesh.faces.iter().map(|(surface, _)| *surface).collect())
            .collect(),
    ))
}

/// Welds each room, and again whenever a neighbour puts more corners on a portal that they share.
fn meshes(builder: &Builder) -> Vec<Mesh<'_>> {
    let start = |draft: &Draft| {
        let mut vertices = Vertices::default();
        draft
            .surfaces
            .iter()
            .flat_map(|surface| &surface.polygon.corners)
            .for_each(|&corner| _ = vertices.index(corner));
        vertices
    };
    let mut rooms: Vec<Vertices> = builder.drafts.par_iter().map(start).collect();
    let mut waiting: Vec<usize> = (0..rooms.len()).collect();
    while let Some(room) = waiting.pop() {
        for surface in &builder.drafts[room].surfaces {
            let Role::Portal(joint) = surface.role else { continue };
            let [one, other] = builder.joints[joint].rooms;
            let beyond = if one == room { other } else { one };
            let known = rooms[beyond].points.len();
            for corner in rooms[room].outline(&surface.polygon) {
                let point = rooms[room].points[corner];
                rooms[beyond].index(point);
            }
            if rooms[beyond].points.len() > known {
                waiting.push(beyond);
            }
        }
    }
    let meshes = builder.drafts.par_iter().zip(rooms).map(|(draft, mut vertices)| {
        let mut faces = Vec::new();
        for surface in &draft.surfaces {
            let outline = vertices.outline(&surface.polygon);
            let parts = if surface.is_plain_wall() {
                vertices.in_parts(outline, MOST_CORNERS)
            } else {
                vec![outline]
            };
            faces.extend(
                parts.into_iter().filter(|part| part.len() >= 3).map(|part| (surface, part)),
            );
        }
        slivers::mend(&vertices, &mut faces);
        Mesh { faces, vertices }
    });
    meshes.collect()
}

fn add_faces(level: &mut Level, number: usize, mesh: &Mesh) -> Result<(), Error> {
    let points = &mesh.vertices.points;
    if points.len().max(mesh.faces.len()) > i16::MAX as usize {
        return Err(Error::TooMany("vertices or faces in a room"));
    }
    let room = &mut level.rooms[number];
    room.vertices = points.iter().map(|point| point.as_vec3()).collect();
    room.path_point = room.bounds().center();
    for (surface, outline) in &mesh.faces {
        if outline.len() > MOST_CORNERS {
            return Err(Error::BadRoom {
                room: number,
                fault: "a portal or trigger that meets other faces at more than 32 corners",
            });
        }
        let mut face = Face::new(
            outline.iter().map(|&vertex| vertex as u16),
            name_number(&mut level.texture_names, surface.material.texture()),
        );
        let map = surface.texture_map();
        face.corners
            .iter_mut()
            .for_each(|corner| corner.uv = map(points[usize::from(corner.vertex)]));
        face.flags.set(FaceFlags::CORONA, surface.material.corona);
        face.flags.set(
            FaceFlags::NOT_SHELL,
            matches!(surface.role, Role::FreeStanding | Role::FloatingTrigger),
        );
        face.flags.set(FaceFlags::FLOATING_TRIGGER, surface.role == Role::FloatingTrigger);
        if let Some(trigger) = surface.trigger {
            face.flags |= FaceFlags::TRIGGER;
            level.triggers[trigger].face = room.faces.len();
        }
        room.faces.push(face);
    }
    Ok(())
}

fn locate_all(level: &mut Level, drafts: &[Draft]) -> Result<(), Error> {
    let (rooms, ground) = (&level.rooms, &level.terrain);
    let has_outdoors = rooms.iter().any(|(_, room)| room.is_external());
    let locate = |position: Vec3, is_door: bool, what: &dyn Fn() -> String| {
        let mut candidates = rooms
            .iter()
            .filter(|(_, room)| !room.is_external() && (room.door.is_some() || !is_door));
        let indoors = candidates
            .find(|&(number, _)| drafts[number].contains(position.as_dvec3()))
            .map(|(number, _)| Location::Room(number));
        let is_above_ground = ground.height_at(position).is_some_and(|height| position.y >= height);
        let outdoors = || {
            terrain::cell_at(position)
                .filter(|_| has_outdoors && is_above_ground && !is_door)
                .map(Location::Terrain)
        };
        indoors.or_else(outdoors).ok_or_else(|| Error::Nowhere { what: what(), position })
    };
    for (slot, object) in level.objects.iter_mut().enumerate() {
        object.location = locate(object.position, object.object_type == ObjectType::DOOR, &|| {
            format!("object {slot}")
        })?;
    }
    for path in &mut level.paths {
        for node in &mut path.nodes {
            node.location =
                locate(node.position, false, &|| format!("a node of the path {}", path.name))?;
        }
    }
    Ok(())
}
