//! Descent models: a door that slides apart, and a machine with a turning arm.

use adit_builder::{Brush, Facet, Material as Paint, Shape};
use adit_formats::model::{
    Corner, Face, Material, Model, PositionKey, PositionTrack, RotationKey, RotationTrack,
    Submodel, Vertex,
};
use adit_formats::table::{DoorPage, GenericPage, ObjectClass};
use anyhow::Result;
use glam::{Vec3, vec3};

use crate::Archive;

const TEXTURES: [&str; 3] = ["Red", "Green", "Sand"];
const LAST_FRAME: i32 = 10;

fn block(low: Vec3, high: Vec3, texture: &str) -> Vec<Facet> {
    Shape::open_air().fill(Brush::cuboid(low, high), &Paint::new(texture).fitted()).facets()
}

/// The faces of the door's sill and of its two leaves, about its middle.
pub(crate) fn door_parts() -> [Vec<Facet>; 3] {
    [
        block(vec3(-10.0, -10.0, -2.0), vec3(10.0, -9.0, 2.0), "Sand"),
        block(vec3(-10.0, -9.0, -1.0), vec3(0.0, 10.0, 1.0), "Red"),
        block(vec3(0.0, -9.0, -1.0), vec3(10.0, 10.0, 1.0), "Green"),
    ]
}

fn submodel(name: &str, parent: Option<usize>, facets: &[Facet]) -> Submodel {
    let rotation = RotationTrack::new(0, LAST_FRAME, Vec::new());
    let mut part = Submodel { name: name.into(), parent, rotation, ..Submodel::default() };
    for facet in facets {
        let corners = facet.corners.iter().map(|&(position, uv)| {
            part.vertices.push(Vertex { position, normal: facet.normal, ..Vertex::default() });
            Corner { vertex: part.vertices.len() - 1, uv }
        });
        let texture = TEXTURES.iter().position(|&name| name == facet.material.texture());
        let material = texture.map_or(Material::Colour([230, 60, 200]), Material::Texture);
        part.faces.push(Face { normal: facet.normal, material, corners: corners.collect() });
    }
    part
}

fn model(submodels: Vec<Submodel>) -> Result<Vec<u8>> {
    let mut model =
        Model { textures: TEXTURES.map(Into::into).into(), submodels, ..Model::default() };
    model.radius = model.reach().ceil();
    Ok(model.to_bytes()?)
}

fn door() -> Result<Vec<u8>> {
    let [sill, left, right] = door_parts();
    let leaf = |name, facets: &[Facet], travel: f32| {
        let key = |frame, x| PositionKey { frame, displacement: Vec3::X * x };
        let position =
            PositionTrack::new(0, LAST_FRAME, vec![key(0, 0.0), key(LAST_FRAME, travel)]);
        Submodel { position, ..submodel(name, Some(0), facets) }
    };
    model(vec![
        submodel("sill", None, &sill),
        leaf("left", &left, -10.0),
        leaf("right", &right, 10.0),
    ])
}

fn machine() -> Result<Vec<u8>> {
    const SECONDS_PER_TURN: &str = "$rotate=8";
    let body = Shape::open_air()
        .fill(Brush::column(6, &[(-5.0, 5.0), (2.0, 3.0)]), &Paint::new("Sand").fitted());
    let key = |frame| RotationKey { frame, axis: Vec3::Y, angle: 0 };
    let arm = Submodel {
        offset: vec3(0.0, 3.0, 0.0),
        properties: SECONDS_PER_TURN.into(),
        rotation: RotationTrack::new(0, LAST_FRAME, vec![key(0), key(LAST_FRAME)]),
        ..submodel(
            "arm",
            Some(0),
            &block(vec3(-2.0, -1.0, -1.5), vec3(8.0, 2.0, 1.5), "one colour"),
        )
    };
    model(vec![submodel("body", None, &body.facets()), arm])
}

pub(crate) fn add_to(archive: &mut Archive) -> Result<()> {
    archive.add("door.oof", door()?);
    archive.add("machine.oof", machine()?);
    archive.table.doors.push(DoorPage {
        name: "Door".into(),
        model: "door.oof".into(),
        ..DoorPage::default()
    });
    let page = |name: &str| GenericPage {
        name: name.into(),
        class: ObjectClass::CLUTTER,
        model: "machine.oof".into(),
        ..GenericPage::default()
    };
    let mut beacon = page("Beacon");
    (beacon.light.radius, beacon.light.colour) = (35.0, vec3(0.1, 0.9, 0.2));
    archive.table.generics.extend([page("Machine"), beacon]);
    Ok(())
}
