//! Tests of the level builder through its public interface.

mod light;
mod rooms;

use std::collections::HashMap;

use adit_level::{FaceFlags, Level, Room};

/// Every edge of every shell has its reverse, every face is flat and convex, and portals match their twins.
fn assert_watertight(level: &Level) {
    assert_eq!(level.geometry_faults().first().map(|fault| format!("{fault:?}")), None);
    for (number, room) in level.rooms.iter() {
        let mut balance: HashMap<(u16, u16), i32> = HashMap::new();
        for face in room.faces.iter().filter(|face| !face.flags.contains(FaceFlags::NOT_SHELL)) {
            let (normal, centre) = (room.normal(face), room.face_center(face));
            let points: Vec<_> = room.points(face).collect();
            let at = |index: usize| points[index % points.len()];
            let cross = |i| (at(i + 1) - at(i)).cross(at(i + 2) - at(i + 1)).length();
            assert!((0..points.len()).any(|i| cross(i) >= 0.035), "room {number} has a sliver");
            for (from, to) in face.corners.iter().zip(face.corners.iter().cycle().skip(1)) {
                *balance
                    .entry((from.vertex.min(to.vertex), from.vertex.max(to.vertex)))
                    .or_default() += if from.vertex < to.vertex { 1 } else { -1 };
                let [from, to] = [from, to].map(|corner| room.vertices[usize::from(corner.vertex)]);
                assert!(normal.dot(from - centre).abs() < 0.05, "room {number} has a bent face");
                // Welding can turn an edge a few hundredths long any way.
                let bulge = (to - from).cross(normal).dot(centre - from);
                assert!(bulge < 0.0 || from.distance(to) < 0.2, "room {number} has a concave face");
            }
        }
        balance.retain(|_, count| *count != 0);
        let open: Vec<_> = balance
            .keys()
            .map(|&(from, to)| [from, to].map(|end| room.vertices[usize::from(end)]))
            .collect();
        assert!(open.is_empty(), "room {number} has open edges: {open:?}");
        for (index, portal) in room.portals.iter().enumerate() {
            let (beyond, twin) = level.twin(portal).expect("a twin");
            assert_eq!((twin.room, twin.twin), (Some(number), Some(index)));
            assert!(room.portal_center(portal).distance(beyond.portal_center(twin)) < 0.02);
            assert!(
                room.normal(&room.faces[portal.face]).dot(beyond.normal(&beyond.faces[twin.face]))
                    < -0.999
            );
        }
    }
}

/// The air that an indoor room encloses.
fn volume(room: &Room) -> f32 {
    let origin = room.center();
    let cones = room.faces.iter().map(|face| {
        let points: Vec<_> = room.points(face).map(|point| point - origin).collect();
        points[1..].windows(2).map(|pair| points[0].dot(pair[1].cross(pair[0])) / 6.0).sum::<f32>()
    });
    cones.sum()
}
