use adit_bytes::ErrorKind;
use adit_pof::bsp::{Corner, Surface, Vertex};
use adit_pof::shield::TreeLayout;
use adit_pof::{Content, Movement};
use glam::{Vec3, vec3};

use crate::parse;
use crate::sample::{Sample, VERSIONS, oddities, tree};

#[test]
fn every_version_is_read_to_its_last_field_and_comes_back_byte_for_byte() {
    for version in VERSIONS {
        let bytes = Sample::new(version).bytes();
        let model = parse(&bytes);
        let surplus: Vec<u8> =
            model.chunks.iter().flat_map(|chunk| chunk.surplus.clone()).collect();
        assert_eq!(surplus, b"more!", "{version}");
        assert_eq!(
            model.contents().filter(|content| matches!(content, Content::Unknown(..))).count(),
            1
        );
        assert_eq!((model.header().unwrap().radius, model.header().unwrap().flags), (7.0, 1));
        let hull = model.subobjects().next().unwrap();
        assert_eq!((hull.radius, hull.parent, hull.offset), (9.0, -1, vec3(1.0, 2.0, 3.0)));
        assert_eq!((hull.name.to_string().as_str(), hull.bsp.polygons.len()), ("hull", 2));
        assert_eq!(model.to_bytes().unwrap(), bytes, "{version}");
    }
}

#[test]
fn unusual_layouts_come_back_byte_for_byte() {
    for (index, bytes) in oddities().iter().enumerate() {
        assert_eq!(&parse(bytes).to_bytes().unwrap(), bytes, "oddity {index}");
    }
}

fn edit(content: &mut Content) {
    match content {
        Content::Header(header) => header.debris.push(0),
        Content::Subobject(part) => part.name = "a longer name".into(),
        Content::Textures(names) => names.push("new".into()),
        Content::SpecialPoints(points) => points[0].radius = 50.0,
        Content::Guns(weapons) | Content::Missiles(weapons) => weapons.banks[1][0].angle = 45.0,
        Content::GunTurrets(all) | Content::MissileTurrets(all) => all[0].firing_points.clear(),
        Content::Docks(docks) => docks[0].points[1].normal = Vec3::Y,
        Content::Thrusters(banks) => banks[0].properties = "$other".into(),
        Content::GlowBanks(banks) => banks[0].off_time = 500,
        Content::Paths(paths) => paths[0].points[0].turrets.push(0),
        Content::Viewpoints(eyes) => eyes[0].subobject = 1,
        Content::Insignia(all) => all[0].faces[0][2].uv.x = 0.5,
        Content::VisualCentre(centre) => *centre = Vec3::X,
        Content::Shield(shield) => shield.triangles[1].neighbours[0] = 1,
        Content::ShieldTree(_, tree) => tree.nodes[0].bounds.max.x = 2.0,
        Content::Comments(bytes) | Content::Unknown(_, bytes) => bytes.push(b'!'),
        other => panic!("no edit for {}", other.name()),
    }
}

#[test]
fn an_edit_in_any_chunk_is_saved() {
    let original = Sample::new(2118).with(b"SLC2", tree(4, None)).bytes();
    for index in 0..parse(&original).chunks.len() {
        let mut model = parse(&original);
        edit(&mut model.chunks[index].content);
        let saved = model.to_bytes().unwrap();
        assert_ne!(saved, original);
        assert_eq!(parse(&saved).chunks[index], model.chunks[index]);
    }
}

#[test]
fn an_edit_of_a_tree_that_was_stored_out_of_order_is_saved() {
    let mut model = parse(&Sample::new(2117).with(b"SLDC", tree(1, Some([74, 37]))).bytes());
    model
        .chunks
        .iter_mut()
        .filter(|chunk| chunk.content.name() == "SLDC")
        .for_each(|chunk| edit(&mut chunk.content));
    let saved = parse(&model.to_bytes().unwrap());
    assert_eq!(saved.shield_tree(TreeLayout::Sldc).unwrap().nodes[0].bounds.max.x, 2.0);
}

#[test]
fn links_follow_when_geometry_grows() {
    for version in [2117, 2301] {
        let mut model = parse(&Sample::new(version).bytes());
        let Content::Subobject(hull) = &mut model.chunks[2].content else { panic!() };
        hull.bsp.vertices.push(Vertex { position: Vec3::ONE, normal_count: 0 });
        hull.bsp.corners.insert(3, Corner { vertex: 3, ..Corner::default() });
        (hull.bsp.polygons[0].corners, hull.bsp.polygons[1].corners) = (0..4, 4..7);
        let edited = hull.bsp.clone();
        let saved = parse(&model.to_bytes().unwrap());
        assert_eq!(saved.subobjects().next().unwrap().bsp, edited);
        assert_eq!(saved.posed_triangles(0).len(), 3);
    }
}

#[test]
fn an_edit_that_the_version_cannot_store_is_refused() {
    let edits: [fn(&mut Content); 3] = [
        |content| {
            if let Content::Guns(_) = content {
                edit(content)
            }
        },
        |content| {
            if let Content::Thrusters(_) = content {
                edit(content)
            }
        },
        |content| {
            if let Content::Subobject(part) = content {
                part.translation = Movement { kind: 1, axis: 0 }
            }
        },
    ];
    for edit in edits {
        let mut model = parse(&Sample::new(2116).bytes());
        model.chunks.iter_mut().for_each(|chunk| edit(&mut chunk.content));
        assert_eq!(model.to_bytes().unwrap_err().kind(), ErrorKind::Unsupported);
    }
}

#[test]
fn posing_adds_up_the_offsets_and_leaves_out_wreckage() {
    let mut model = parse(&Sample::new(2117).bytes());
    let geometry = model.subobjects().next().unwrap().bsp.clone();
    let mut pose_with_child = |name: &str| {
        let Content::Subobject(child) = &mut model.chunks[3].content else { panic!() };
        (child.bsp, child.name) = (geometry.clone(), name.into());
        model.posed_triangles(0)
    };
    let whole = pose_with_child("dish");
    let pivots: Vec<Vec3> =
        whole.iter().map(|triangle| triangle.positions[0] / vec3(1.0, 2.0, 3.0)).collect();
    assert_eq!(pivots, [1.0, 1.0, 2.0, 2.0].map(Vec3::splat));
    assert_eq!(whole[1].surface, Surface::Colour([0x10, 0x20, 0x30, 0]));
    assert_eq!(pose_with_child("Dish-Destroyed").len(), 2);
}
