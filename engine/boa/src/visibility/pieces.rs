//! Turns faces into few convex pieces: concave faces are cut up, and neighbours in one plane
//! are joined, since one large occluder or portal proves more than its parts.

use glam::DVec3;
use smallvec::{SmallVec, smallvec};

use super::polygon::{Plane, Polygon, edges};

/// Joining is quadratic in the corners, so it stops here.
const MOST_JOINED_CORNERS: usize = 96;

/// The vertex numbers of a loop.
pub(super) type Outline = SmallVec<[u32; 8]>;

/// A convex part of one or more faces of a room.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub(super) polygon: Polygon,
    /// One of the faces that it came from.
    pub(super) face: usize,
    /// Vertex numbers, with those on straight edges still in, as neighbours may share them.
    pub(super) outline: Outline,
    flat: bool,
}

/// Collects the pieces of some faces of one room.
pub(super) struct Pieces<'a> {
    vertices: &'a [DVec3],
    pieces: Vec<Piece>,
}

impl<'a> Pieces<'a> {
    pub(super) fn new(vertices: &'a [DVec3], faces: usize) -> Self {
        Self { vertices, pieces: Vec::with_capacity(faces) }
    }

    /// Adds a face that blocks. One that crosses itself is left out, which hides nothing.
    pub(super) fn add_wall(&mut self, face: usize, outline: Outline) {
        match self.convex(face, outline) {
            Ok(piece) => self.pieces.push(piece),
            Err(outline) => {
                let triangles = self.triangles(&outline).unwrap_or_default();
                self.add_triangles(face, triangles);
            }
        }
    }

    /// Adds a face to see through, as flat pieces that cover it.
    pub(super) fn add_opening(&mut self, face: usize, outline: Outline) {
        let outline = match self.convex(face, outline) {
            Ok(piece) if piece.flat => return self.pieces.push(piece),
            Ok(piece) => piece.outline,
            Err(outline) => outline,
        };
        // A fan covers any loop. Which way a crossed one faces is unknown, so both are taken.
        let triangles = self.triangles(&outline).unwrap_or_else(|| {
            let fan = outline.windows(2).skip(1).map(|pair| [outline[0], pair[0], pair[1]]);
            fan.flat_map(|[a, b, c]| [[a, b, c], [a, c, b]]).collect()
        });
        self.add_triangles(face, triangles);
    }

    fn add_triangles(&mut self, face: usize, triangles: Vec<[u32; 3]>) {
        for triangle in triangles {
            if let Ok(piece) = self.convex(face, Outline::from_slice(&triangle)) {
                self.pieces.push(piece);
            }
        }
    }

    fn points(&self, outline: &[u32]) -> Vec<DVec3> {
        outline.iter().map(|&vertex| self.vertices[vertex as usize]).collect()
    }

    /// The piece with this outline; the outline back if it is not convex.
    fn convex(&self, face: usize, outline: Outline) -> Result<Piece, Outline> {
        let Some(mut polygon) = Polygon::new(self.points(&outline)) else { return Err(outline) };
        let flat = polygon.is_flat();
        polygon.drop_straight_corners();
        if polygon.is_convex() { Ok(Piece { polygon, face, outline, flat }) } else { Err(outline) }
    }

    /// Triangles that tile the outline exactly, if there are such.
    fn triangles(&self, outline: &[u32]) -> Option<Vec<[u32; 3]>> {
        let points = self.points(outline);
        let normal = Plane::fitted(&points)?.normal;
        let right = normal.any_orthonormal_vector();
        let up = normal.cross(right);
        let flattened: Vec<[f64; 2]> =
            points.iter().map(|&p| [right, up].map(|axis| axis.dot(p - points[0]))).collect();
        let mut corners: Vec<u32> = Vec::new();
        earcut::Earcut::new().earcut_slice(&flattened, &[], &mut corners);
        let tiles = earcut::deviation(flattened, &[], &corners) < 1e-9;
        let facing_the_same_way = |&[a, b, c]: &[u32; 3]| {
            let [p, q, r] = [a, b, c].map(|corner| points[corner as usize]);
            let ordered =
                if (q - p).cross(r - q).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] };
            ordered.map(|corner| outline[corner as usize])
        };
        tiles.then(|| corners.as_chunks().0.iter().map(facing_the_same_way).collect())
    }

    /// Joins what can be joined and returns the pieces.
    pub(super) fn joined(mut self) -> Vec<Piece> {
        let seams = self.seams();
        let mut sheets = Groups::new(self.pieces.len());
        for &(a, b) in &seams {
            sheets.join(a, b);
        }
        let mut owners = Groups::new(self.pieces.len());
        // A frame around a pane is convex only as a whole, so whole sheets come first.
        let mut by_sheet: Vec<(usize, usize)> =
            (0..self.pieces.len()).map(|piece| (sheets.leader(piece), piece)).collect();
        by_sheet.sort_unstable();
        for sheet in by_sheet.chunk_by(|a, b| a.0 == b.0).filter(|sheet| sheet.len() > 2) {
            let members: SmallVec<[usize; 16]> = sheet.iter().map(|&(_, piece)| piece).collect();
            self.try_join(&members, &mut owners);
        }
        for &(a, b) in &seams {
            let pair = [owners.leader(a), owners.leader(b)];
            if pair[0] != pair[1] {
                self.try_join(&pair, &mut owners);
            }
        }
        let pieces = self.pieces.into_iter().enumerate();
        pieces.filter(|&(index, _)| owners.leader(index) == index).map(|(_, piece)| piece).collect()
    }

    /// Pairs of pieces in one plane that share an edge, those with the longest edge first.
    fn seams(&self) -> Vec<(usize, usize)> {
        // The two ends and the piece in one number, which sorts quickly. Vertices have 16 bits.
        let mut all_edges: Vec<u64> = Vec::with_capacity(self.pieces.len() * 4);
        for (index, piece) in self.pieces.iter().enumerate().filter(|(_, piece)| piece.flat) {
            let key =
                |(a, b): (u32, u32)| u64::from(a.min(b) << 16 | a.max(b)) << 32 | index as u64;
            all_edges.extend(edges(&piece.outline).map(key));
        }
        all_edges.sort_unstable();
        let mut seams = Vec::with_capacity(all_edges.len() / 2);
        for pair in all_edges.windows(2).filter(|pair| pair[0] >> 32 == pair[1] >> 32) {
            let [a, b] = [pair[0], pair[1]].map(|key| key as u32 as usize);
            let normal = |piece: usize| self.pieces[piece].polygon.plane.normal;
            if a != b && normal(a).dot(normal(b)) > 0.999_99 {
                let ends =
                    [48, 32].map(|shift| self.vertices[usize::from((pair[0] >> shift) as u16)]);
                seams.push((ends[0].distance_squared(ends[1]), a, b));
            }
        }
        seams.sort_by(|x, y| y.0.total_cmp(&x.0));
        seams.into_iter().map(|(_, a, b)| (a, b)).collect()
    }

    fn try_join(&mut self, members: &[usize], owners: &mut Groups) {
        let outlines = members.iter().map(|&member| self.pieces[member].outline.as_slice());
        let Some(outline) = common_outline(outlines) else { return };
        let Ok(whole) = self.convex(self.pieces[members[0]].face, outline) else { return };
        let lies_in_it = |&member: &usize| {
            let outline = self.pieces[member].outline.iter();
            outline.map(|&v| [self.vertices[v as usize]]).all(|p| whole.polygon.plane.holds(&p))
        };
        if members.iter().all(lies_in_it) {
            for &member in members {
                owners.join(members[0], member);
            }
            self.pieces[owners.leader(members[0])] = whole;
        }
    }
}

/// What is left of `outlines` when shared edges cancel, if that is one loop.
fn common_outline<'a>(outlines: impl Iterator<Item = &'a [u32]>) -> Option<Outline> {
    // Each edge is its start and its end in one number.
    let mut all: SmallVec<[u64; 32]> = SmallVec::new();
    for outline in outlines {
        all.extend(edges(outline).map(|(a, b)| u64::from(a) << 32 | u64::from(b)));
    }
    all.sort_unstable();
    if all.windows(2).any(|pair| pair[0] == pair[1]) {
        return None;
    }
    let mut outer: SmallVec<[(u32, u32); 32]> = SmallVec::new();
    for &edge in all.iter().filter(|edge| all.binary_search(&edge.rotate_left(32)).is_err()) {
        outer.push(((edge >> 32) as u32, edge as u32));
    }
    if outer.len() > MOST_JOINED_CORNERS || outer.windows(2).any(|pair| pair[0].0 == pair[1].0) {
        return None;
    }
    let (start, mut vertex) = *outer.first()?;
    let mut outline: Outline = smallvec![start];
    while vertex != start && outline.len() < outer.len() {
        outline.push(vertex);
        vertex = outer[outer.binary_search_by_key(&vertex, |edge| edge.0).ok()?].1;
    }
    (vertex == start && outline.len() == outer.len()).then_some(outline)
}

/// Disjoint sets.
struct Groups(Vec<usize>);

impl Groups {
    fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    fn leader(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.0[b] = a;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(points: &[[f64; 2]], faces: &[&[u32]]) -> Vec<Piece> {
        let vertices: Vec<DVec3> = points.iter().map(|&[x, y]| DVec3::new(x, y, 5.0)).collect();
        let mut pieces = Pieces::new(&vertices, faces.len());
        for (face, outline) in faces.iter().enumerate() {
            pieces.add_wall(face, Outline::from_slice(outline));
        }
        pieces.joined()
    }

    fn area(pieces: &[Piece]) -> f64 {
        let sides = pieces.iter().flat_map(|piece| edges(&piece.polygon.corners));
        sides.map(|(a, b)| a.cross(b).z / 2.0).sum()
    }

    #[test]
    fn a_frame_and_its_pane_become_one_quad() {
        let points =
            [[0., 0.], [9., 0.], [9., 9.], [0., 9.], [3., 3.], [6., 3.], [6., 6.], [3., 6.]];
        let frame: [&[u32]; 5] =
            [&[0, 1, 5, 4], &[1, 2, 6, 5], &[2, 3, 7, 6], &[3, 0, 4, 7], &[4, 5, 6, 7]];
        let whole = pieces(&points, &frame);
        assert_eq!((whole.len(), whole[0].polygon.corners.len()), (1, 4));
        assert_eq!(area(&pieces(&points, &frame[..4])), 72.0, "without the pane the hole stays");
    }

    #[test]
    fn a_concave_face_keeps_its_notch() {
        let points = [[0., 0.], [4., 0.], [4., 2.], [2., 2.], [2., 4.], [0., 4.]];
        let parts = pieces(&points, &[&[0, 1, 2, 3, 4, 5]]);
        assert!(parts.len() > 1);
        assert_eq!(area(&parts), 12.0);
    }

    #[test]
    fn faces_without_area_give_nothing() {
        let points = [[0., 0.], [1., 0.], [2., 0.], [f64::NAN, 1.]];
        assert!(pieces(&points, &[&[], &[0], &[0, 1], &[0, 1, 2], &[0, 1, 3]]).is_empty());
    }
}
