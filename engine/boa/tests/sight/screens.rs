//! Things that stop sight from one side only. Rooms 0 and 1 face each other across room 2.

use adit_boa::visibility::Settings;
use adit_level::{Face, Level, Portal, Room, RoomFlags};
use glam::vec3;

use crate::table;

const MIDDLE: usize = 2;
const ELSEWHERE: usize = 3;
const FRONTS: [f32; 2] = [-1.0, 1.0];

/// Adds an upright square at `x`, whose front looks along x times `front`.
fn add_square(room: &mut Room, x: f32, half: f32, front: f32, beyond: Option<usize>) {
    let first = room.vertices.len() as u16;
    let corners = [(-half, -half), (half, -half), (half, half), (-half, half)];
    room.vertices.extend(corners.map(|(y, z)| vec3(x, 100.0 + y, 500.0 + z * front)));
    let mut face = Face::new(first..first + 4, 0);
    if let Some(beyond) = beyond {
        face.portal = Some(room.portals.len());
        room.portals.push(Portal { twin: None, ..Portal::new(room.faces.len(), beyond, 0) });
    }
    room.faces.push(face);
}

fn add_portal(rooms: &mut [Room], x: f32, half: f32, front: f32, beyond: usize) {
    add_square(&mut rooms[MIDDLE], x, half, front, Some(beyond));
    add_square(&mut rooms[beyond], x, half, -front, Some(MIDDLE));
}

fn ends_see_each_other(middle: RoomFlags, add_screen: impl Fn(&mut [Room])) -> bool {
    let mut rooms = vec![Room::default(); 4];
    rooms[MIDDLE].flags = middle;
    add_portal(&mut rooms, 100.0, 10.0, 1.0, 0);
    add_portal(&mut rooms, 300.0, 10.0, -1.0, 1);
    add_screen(&mut rooms);
    let mut level = Level::default();
    level.rooms = rooms.into_iter().collect();
    table(&level, &Settings::default()).sees(0, 1)
}

#[test]
fn a_buildings_face_blocks_only_from_the_front() {
    let sees = |middle, fronts: &[f32]| {
        ends_see_each_other(middle, |rooms| {
            for &front in fronts {
                add_square(&mut rooms[MIDDLE], 200.0 + front, 50.0, front, None);
            }
        })
    };
    for front in FRONTS {
        assert!(sees(RoomFlags::EXTERNAL, &[front]));
        assert!(!sees(RoomFlags::empty(), &[front]));
    }
    assert!(!sees(RoomFlags::EXTERNAL, &FRONTS));
}

#[test]
fn a_portal_leads_away_only_those_who_look_at_its_front() {
    let sees = |fronts: &[f32]| {
        ends_see_each_other(RoomFlags::empty(), |rooms| {
            for &front in fronts {
                // They face each other, so no line passes both by way of the other room.
                add_portal(rooms, 200.0 - 20.0 * front, 50.0, front, ELSEWHERE);
            }
        })
    };
    assert!(sees(&[-1.0]) && sees(&[1.0]));
    assert!(!sees(&FRONTS));
}
