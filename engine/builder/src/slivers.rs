//! Mends faces so small that the game cannot find their normals, and keeps the shell closed.

use glam::DVec3;

use crate::assemble::MOST_CORNERS;
use crate::surface::{Role, Surface};
use crate::weld::Vertices;

/// The game wants a corner whose edges have a cross product of 0.035. The rest is for rounding.
const LEAST_CROSS: f64 = 0.04;
/// How far a mended face may leave its plane, or a vertex be moved.
const MOST_ERROR: f64 = 0.04;
const LONGEST_COLLAPSED_EDGE: f64 = 0.25;

type Face<'a> = (&'a Surface, Vec<usize>);

/// Shares each sliver out with a neighbour, or else closes it up along its shortest edge.
pub(crate) fn mend(vertices: &Vertices, faces: &mut Vec<Face>) {
    faces.retain(|(surface, outline)| {
        surface.role != Role::FreeStanding || !is_sliver(vertices, outline)
    });
    // Each repair removes a sliver or a vertex, so this ends.
    let mut index = 0;
    while let Some((surface, outline)) = faces.get(index) {
        let is_mended = surface.is_plain_wall()
            && is_sliver(vertices, outline)
            && (share_out(vertices, faces, index) || close(vertices, faces, index));
        index = if is_mended { 0 } else { index + 1 };
    }
}

fn is_sliver(vertices: &Vertices, outline: &[usize]) -> bool {
    best_cross(vertices, outline).length() < LEAST_CROSS
}

fn edges(outline: &[usize]) -> impl Iterator<Item = (usize, usize)> + '_ {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

/// What the game makes a face's normal from.
fn best_cross(vertices: &Vertices, outline: &[usize]) -> DVec3 {
    let corner = |index: usize| vertices.points[outline[index % outline.len()]];
    let cross = |at| (corner(at + 1) - corner(at)).cross(corner(at + 2) - corner(at + 1));
    let crosses = (0..outline.len()).map(cross);
    crosses.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
}

/// Whether `outline` is a flat, convex face with a good normal that looks the way of `surface`.
fn is_sound(vertices: &Vertices, surface: &Surface, outline: &[usize]) -> bool {
    let cross = best_cross(vertices, outline);
    let normal = cross.normalize_or_zero();
    let points = || outline.iter().map(|&index| vertices.points[index]);
    let is_within = |origin: DVec3, outward: DVec3| {
        points().all(|point| (point - origin).dot(outward) <= MOST_ERROR)
    };
    cross.length() >= LEAST_CROSS
        && normal.dot(surface.polygon.plane.normal) > 0.9
        && edges(outline).all(|(from, to)| {
            let (from, to) = (vertices.points[from], vertices.points[to]);
            is_within(from, normal) && is_within(from, (to - from).cross(normal).normalize())
        })
}

/// `whole` as one sound face, or as two.
fn sound_parts<'a>(vertices: &Vertices, (surface, whole): Face<'a>) -> Option<Vec<Face<'a>>> {
    let count = whole.len();
    let run = |from: usize, to: usize| (from..=to).map(|at| whole[at % count]).collect();
    let cuts = (0..count).flat_map(|from| (from + 2..count).map(move |to| (from, to)));
    let halves = cuts.map(|(from, to)| vec![run(from, to), run(to, from + count)]);
    let is_good =
        |part: &Vec<usize>| part.len() <= MOST_CORNERS && is_sound(vertices, surface, part);
    let parts = std::iter::once(vec![whole.clone()])
        .chain(halves)
        .find(|parts| parts.iter().all(is_good))?;
    Some(parts.into_iter().map(|part| (surface, part)).collect())
}

/// Joins a sliver to a neighbour.
fn share_out(vertices: &Vertices, faces: &mut Vec<Face>, sliver: usize) -> bool {
    let walls = faces.iter().enumerate().filter(|(_, (surface, _))| surface.is_plain_wall());
    let repair =
        walls.filter(|&(index, _)| index != sliver).find_map(|(index, (surface, outline))| {
            Some((index, sound_parts(vertices, (surface, joined(&faces[sliver].1, outline)?))?))
        });
    let Some((neighbour, parts)) = repair else { return false };
    faces[sliver].1.clear();
    faces.splice(neighbour..=neighbour, parts);
    faces.retain(|(_, outline)| !outline.is_empty());
    true
}

/// The outline round two faces that share one run of edges.
fn joined(one: &[usize], other: &[usize]) -> Option<Vec<usize>> {
    let unshared = |outline: &[usize], beside: &[usize]| -> Vec<(usize, usize)> {
        edges(outline).filter(|&(from, to)| edges(beside).all(|edge| edge != (to, from))).collect()
    };
    let rim = [unshared(one, other), unshared(other, one)].concat();
    let next = |&corner: &usize| rim.iter().find(|edge| edge.0 == corner).map(|edge| edge.1);
    let first = rim.first()?.0;
    let outline: Vec<_> = std::iter::successors(Some(first), next).take(rim.len()).collect();
    let is_simple = rim.iter().all(|edge| outline.contains(&edge.0))
        && (1..outline.len()).all(|at| !outline[..at].contains(&outline[at]));
    (rim.len() < one.len() + other.len() && is_simple).then_some(outline)
}

/// Makes one vertex of both ends of a short edge, if every face round it stays as good as it was.
fn close(vertices: &Vertices, faces: &mut Vec<Face>, sliver: usize) -> bool {
    let length = |&(from, to): &(usize, usize)| vertices.points[from].distance(vertices.points[to]);
    let mut moves: Vec<_> = edges(&faces[sliver].1).flat_map(|(a, b)| [(a, b), (b, a)]).collect();
    moves.retain(|edge| length(edge) <= LONGEST_COLLAPSED_EDGE);
    moves.sort_by(|a, b| length(a).total_cmp(&length(b)));
    let moved = |outline: &[usize], (gone, kept): (usize, usize)| -> Vec<usize> {
        let corners: Vec<_> =
            outline.iter().map(|&at| if at == gone { kept } else { at }).collect();
        edges(&corners).filter(|(from, to)| from != to).map(|(from, _)| from).collect()
    };
    let after = |step: (usize, usize)| {
        let parts = faces.iter().map(|&(surface, ref outline)| match moved(outline, step) {
            same if !outline.contains(&step.0) => Some(vec![(surface, same)]),
            _ if !surface.is_plain_wall() => None,
            gone if gone.len() < 3 => Some(Vec::new()),
            small if is_sliver(vertices, outline) => Some(vec![(surface, small)]),
            bent => sound_parts(vertices, (surface, bent)),
        });
        parts.collect::<Option<Vec<_>>>()
    };
    let mended = moves.into_iter().find_map(after);
    mended.map(|mended| *faces = mended.concat()).is_some()
}
