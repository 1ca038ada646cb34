//! Indices in a room that name nothing. The game loads them unchecked; we make them harmless.

use std::collections::BTreeMap;

use adit_bytes::Consequence::{self, Fatal, Tolerated};
use adit_bytes::{Place, Warning};

use crate::{Room, Rooms};

/// What was wrong with the rooms of a file. The file itself is written back as it was.
#[derive(Clone, Debug, Default)]
pub(crate) struct Strays {
    pub(super) warnings: Vec<Warning>,
    /// By room and face, the missing portal that it names, which the checksum still counts.
    pub(crate) portals: BTreeMap<(usize, usize), usize>,
}

impl Strays {
    const MOST_WARNINGS: usize = 1000;

    pub(super) fn take_from(rooms: &mut Rooms) -> Self {
        let mut strays = Self::default();
        let exists: Vec<bool> = rooms.as_slice().iter().map(Option::is_some).collect();
        for (number, room) in rooms.iter_mut() {
            strays.mend_faces(number, room);
            strays.mend_portals(number, room, &exists);
        }
        strays
    }

    fn note(
        &mut self,
        room: usize,
        face: usize,
        consequence: Consequence,
        what: std::fmt::Arguments,
    ) {
        if self.warnings.len() < Self::MOST_WARNINGS {
            let message = format!("room {room}, face {face}: {what}");
            self.warnings.push(Warning::new(Place::Whole, message).causing(consequence));
        }
    }

    fn mend_faces(&mut self, number: usize, room: &mut Room) {
        let exists = |vertex: &u16| usize::from(*vertex) < room.vertices.len();
        for (index, face) in room.faces.iter_mut().enumerate() {
            if let Some(portal) = face.portal.take_if(|portal| *portal >= room.portals.len()) {
                self.portals.insert((number, index), portal);
                let what = format_args!(
                    "it names portal {portal}, which does not exist; it is taken as a wall"
                );
                self.note(number, index, Tolerated, what);
            }
            let mut vertices = face.corners.iter().map(|corner| corner.vertex);
            let Some(lost) = vertices.clone().find(|vertex| !exists(vertex)) else { continue };
            let Some(mut last) = vertices.rfind(exists) else { continue };
            self.note(
                number,
                index,
                Fatal,
                format_args!("it names vertex {lost}, which does not exist"),
            );
            for corner in &mut face.corners {
                last = Some(corner.vertex).filter(exists).unwrap_or(last);
                corner.vertex = last;
            }
        }
    }

    fn mend_portals(&mut self, number: usize, room: &mut Room, exists: &[bool]) {
        for (index, portal) in room.portals.iter_mut().enumerate() {
            if portal.face >= room.faces.len()
                && let Some(own) = room.faces.iter().position(|face| face.portal == Some(index))
            {
                let lost = std::mem::replace(&mut portal.face, own);
                self.note(
                    number,
                    own,
                    Fatal,
                    format_args!("its portal names face {lost}, which does not exist"),
                );
            }
            if let Some(lost) = portal.room.take_if(|beyond| exists.get(*beyond) != Some(&true)) {
                let what =
                    format_args!("portal {index} leads to room {lost}, which does not exist");
                self.note(number, portal.face, Tolerated, what);
            }
        }
    }
}
