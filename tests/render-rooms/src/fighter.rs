//! A FreeSpace model with a child subobject and a shield.

use adit_builder::{Brush, Facet, Shape};
use adit_pof::bsp::{Corner, Extent, Polygon, Record, Surface, Vertex};
use adit_pof::shield::{Shield, ShieldTriangle};
use adit_pof::{Bounds, Content, Header, Model, Subobject, Target};
use anyhow::Result;
use glam::{Vec3, vec3};

fn facets(brush: Brush) -> Vec<Facet> {
    Shape::open_air().fill(brush, "hull").facets()
}

fn subobject(number: i32, name: &str, brush: Brush, surface: Surface) -> Subobject {
    let mut part = Subobject::new(number, name);
    let bsp = &mut part.bsp;
    bsp.records.push(Record::Points);
    for Facet { corners, normal, .. } in facets(brush) {
        let first = bsp.corners.len() as u32;
        for (index, (position, _)) in (first..).zip(corners) {
            bsp.vertices.push(Vertex { position, normal_count: 1 });
            bsp.normals.push(normal);
            bsp.corners.push(Corner { vertex: index, normal: index, ..Corner::default() });
        }
        let extent = Extent::Sphere { centre: Vec3::ZERO, radius: 0.0 };
        bsp.records.push(Record::Polygon(bsp.polygons.len() as u32));
        bsp.polygons.push(Polygon {
            normal,
            surface,
            extent,
            corners: first..bsp.corners.len() as u32,
        });
    }
    bsp.records.push(Record::End(0));
    part.bounds = Bounds::around(bsp.vertices.iter().map(|vertex| vertex.position));
    part
}

fn shield() -> Shield {
    let mut shield = Shield::default();
    for facet in facets(Brush::column(6, &[(-4.0, 7.0), (1.0, 12.0), (7.0, 7.0)])) {
        let first = shield.vertices.len() as u32;
        shield.vertices.extend(facet.corners.iter().map(|&(position, _)| position));
        let fan = (first + 2..shield.vertices.len() as u32).map(|last| [first, last - 1, last]);
        shield.triangles.extend(fan.map(|vertices| ShieldTriangle {
            normal: facet.normal,
            vertices,
            neighbours: [0; 3],
        }));
    }
    shield
}

pub(crate) fn model() -> Result<Vec<u8>> {
    let wedge = [
        vec3(0.0, 0.0, 10.0),
        vec3(-7.0, 0.0, -6.0),
        vec3(7.0, 0.0, -6.0),
        vec3(0.0, 3.0, -3.0),
        vec3(0.0, -2.0, -3.0),
    ];
    let hull = subobject(0, "hull", Brush::hull(wedge), Surface::Texture(0));
    let mut pod = subobject(
        1,
        "right pod",
        Brush::cuboid(Vec3::NEG_ONE, vec3(1.0, 2.0, 4.0)),
        Surface::Colour([220, 60, 40, 0]),
    );
    (pod.parent, pod.offset) = (0, vec3(5.0, 1.0, -4.0));
    let mut header = Header::default();
    (header.bounds, header.radius, header.detail_levels) = (hull.bounds, 10.0, vec![0]);
    let contents = [
        Content::Textures(vec!["hull".into()]),
        Content::Header(header),
        hull.into(),
        pod.into(),
        Content::Shield(shield()),
    ];
    let mut model = Model::new(Target::V2118.version());
    model.chunks = contents.map(Into::into).into();
    Ok(model.convert(Target::V2118)?.value.to_bytes()?)
}
