use adit_pof::shield::{Ray, Shield, ShieldTriangle, Tree, TreeLayout};
use adit_pof::{Bounds, Content, Target};
use fastrand::Rng;
use glam::{Vec3, vec3};

use crate::sample::Sample;
use crate::{convert, parse};

fn point_in(bounds: Bounds, random: &mut Rng) -> Vec3 {
    bounds.min + (bounds.max - bounds.min) * vec3(random.f32(), random.f32(), random.f32())
}

/// Stores both trees of a model, reads them back, and fires at its shield through each.
/// Many rays run along an axis or through a vertex or an edge, where boxes and triangles meet.
pub(crate) fn hits_through_both_trees(model: &[u8], seed: u64, rays: usize) -> usize {
    let model = parse(&convert(model, Target::V2118));
    let shield = model.shield().unwrap();
    let trees =
        [TreeLayout::Sldc, TreeLayout::Slc2].map(|layout| model.shield_tree(layout).unwrap());
    let bounds = Bounds::around(shield.vertices.iter().copied());
    let around = Bounds { min: 2.0 * bounds.min - bounds.max, max: 2.0 * bounds.max - bounds.min };
    let random = &mut Rng::with_seed(seed);
    let mut hits = 0;
    for _ in 0..rays {
        let [a, b, _] = shield.corners(random.usize(..shield.triangles.len())).unwrap();
        let aim = [a, a.midpoint(b), point_in(bounds, random)][random.usize(..3)];
        let along_axis = aim + Vec3::AXES[random.usize(..3)] * (around.max - around.min);
        let start = [point_in(around, random), along_axis][random.usize(..2)];
        let ray = if random.bool() {
            Ray::between(start, aim)
        } else {
            Ray::unbounded(start, aim - start)
        };
        let truth = shield.hit(&ray);
        assert_eq!(trees.map(|tree| tree.hit(shield, &ray)), [truth; 2], "{ray:?}");
        hits += usize::from(truth.is_some());
    }
    hits
}

fn shield_of(vertices: Vec<Vec3>, triangles: impl Iterator<Item = [u32; 3]>) -> Shield {
    let triangle = |vertices| ShieldTriangle { vertices, ..ShieldTriangle::default() };
    Shield { vertices, triangles: triangles.map(triangle).collect() }
}

#[test]
fn both_trees_give_the_hits_of_testing_every_triangle_on_generated_shields() {
    let mut hits = 0;
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let scale = [0.01, 1.0, 5000.0][random.usize(..3)];
        // Whole numbers make flat boxes, equal distances and triangles without area.
        let vertices = (0..20)
            .map(|_| point_in(Bounds { min: Vec3::splat(-4.0), max: Vec3::splat(4.0) }, random));
        let vertices =
            vertices.map(|at| if seed % 2 == 0 { at.round() } else { at } * scale).collect();
        let shield =
            shield_of(vertices, (0..=seed * 2).map(|_| [(); 3].map(|()| random.u32(..20))));
        let mut model = parse(&Sample::new(2117).without(b"SLDC").without(b"SHLD").bytes());
        model.chunks.push(Content::Shield(shield).into());
        hits += hits_through_both_trees(&model.to_bytes().unwrap(), seed, 100);
    }
    assert!(hits > 1500, "{hits}");
}

#[test]
fn a_shot_hits_the_nearest_face_going_in_and_none_going_out() {
    let corners = [vec3(0.0, 0.0, 0.0), vec3(0.0, 4.0, 0.0), vec3(4.0, 0.0, 0.0)];
    let vertices = [corners.map(|corner| corner + Vec3::Z), corners].concat();
    let shield = shield_of(vertices, [[0, 1, 2], [3, 4, 5]].into_iter());
    let tree = Tree::build(&shield).unwrap();
    let (outside, inside) = (vec3(1.0, 1.0, -2.0), vec3(1.0, 1.0, 6.0));
    let hit = tree.hit(&shield, &Ray::between(outside, inside)).unwrap();
    assert_eq!((hit.triangle, hit.along, hit.point), (1, 0.25, vec3(1.0, 1.0, 0.0)));
    for miss in [
        Ray::between(inside, outside),
        Ray::between(outside, outside + Vec3::Z),
        Ray::unbounded(outside, Vec3::NAN),
    ] {
        assert_eq!((shield.hit(&miss), tree.hit(&shield, &miss)), (None, None));
    }
}
