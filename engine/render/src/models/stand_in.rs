//! What is drawn for objects whose models are not mounted.

use adit_level::{Bounds, Room};
use adit_scene::{Object, ObjectClass};
use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::mesh::{Mesh, Paint};
use crate::materials::stand_in::hue_of;

/// What stands in for an object: a model of the built-in mission, its radius and its tint.
pub(super) fn choose(class: ObjectClass, name: &str) -> (Option<&'static str>, f32, Vec3) {
    let mentions = |word| name.to_ascii_lowercase().contains(word);
    match class {
        ObjectClass::PowerUp if mentions("shield") => (Some("adit-shield.oof"), 2.5, Vec3::ONE),
        ObjectClass::PowerUp if mentions("energy") => (Some("adit-energy.oof"), 2.5, Vec3::ONE),
        ObjectClass::PowerUp if mentions("key") => (Some("adit-key.oof"), 2.5, Vec3::ONE),
        ObjectClass::PowerUp => (Some("adit-concussion.oof"), 2.5, hue_of(name, 0.45)),
        ObjectClass::Robot => (Some("adit-digger.oof"), 5.0, hue_of(name, 0.25)),
        ObjectClass::Ship => (Some("adit-ship.oof"), 6.6, Vec3::ONE),
        ObjectClass::Weapon => (None, 1.0, Vec3::ONE),
        _ => (None, 2.0, hue_of(name, 0.2)),
    }
}

/// A shape for what could be anything: a ring of points, joined to one point at each end.
pub(super) fn lump() -> Mesh {
    let (sides, ring, ends) = (8, Vec3::new(0.9, 0.9, 0.0), [0.7, -0.7]);
    let on_ring = |side: u32| {
        let turn = std::f32::consts::TAU * (side % sides) as f32 / sides as f32;
        Vec2::from_angle(turn).extend(1.0) * ring
    };
    let mut mesh = Mesh::default();
    for (from, to) in (0..sides).map(|side| (on_ring(side), on_ring(side + 1))) {
        for corners in [[from, to, Vec3::Z * ends[0]], [to, from, Vec3::Z * ends[1]]] {
            mesh.push(corners, [Vec2::ZERO; 3], Paint::Color(Vec4::ONE));
        }
    }
    mesh
}

/// A sheet across the middle of a door room, in the door's own space, and its height there.
pub(super) fn door(room: &Room, object: &Object) -> (Mesh, f32) {
    const TEXTURE: &str = "door panel";
    const REPEAT: f32 = 20.0;
    let mut mesh = Mesh::default();
    let Some(portal) = room.portals.first() else { return (mesh, 0.0) };
    let face = &room.faces[portal.face];
    let normal = room.normal(face);
    let inward = normal * normal.dot(room.bounds().center() - room.face_center(face));
    let to_door = Affine3A::from_mat3_translation(object.orientation, object.position).inverse();
    let points: Vec<_> = room.points(face).map(|p| to_door.transform_point3(p + inward)).collect();
    let (right, up) = adit_level::surface_axes(to_door.transform_vector3(normal));
    for [a, b, c] in crate::polygon::triangles(points.iter().copied()) {
        for corners in [[a, b, c], [c, b, a]] {
            let uvs = corners.map(|point| Vec2::new(point.dot(right), -point.dot(up)) / REPEAT);
            mesh.push(corners, uvs, Paint::Texture(TEXTURE.into()));
        }
    }
    (mesh, Bounds::around(points).max.y)
}
