//! Checks every reference in a level, once, so that no user of it has to.

use adit_bytes::{Context, Error, ErrorKind, Place, Result, Warning};

use crate::terrain::CELLS;
use crate::*;

impl Level {
    /// Checks every index. Those that [`Level`] promises are errors, and the rest warnings.
    ///
    /// Reading and writing both do this. Call it on a level built in memory before using it.
    pub fn validate(&self) -> Result<Vec<Warning>> {
        for (number, room) in self.rooms.iter() {
            self.require_room_indices(room).within(|| format!("room {number}"))?;
        }
        let mut strays = Strays::default();
        self.rooms.iter().for_each(|(number, room)| self.note_room(number, room, &mut strays));
        self.note_lightmaps(&mut strays);
        self.note_objects(&mut strays);
        self.note_gameplay(&mut strays);
        self.note_navigation(&mut strays);
        Ok(strays.into_warnings())
    }

    fn require_room(&self, number: usize) -> Result<&Room> {
        let missing = || invalid(format!("it names room {number}, which does not exist"));
        self.rooms.get(number).ok_or_else(missing)
    }

    fn require_room_indices(&self, room: &Room) -> Result<()> {
        for (index, face) in room.faces.iter().enumerate() {
            let vertex = face.corners.iter().map(|corner| usize::from(corner.vertex)).max();
            vertex
                .map_or(Ok(()), |vertex| require(vertex, room.vertices.len(), "vertex"))
                .and(face.portal.map_or(Ok(()), |it| require(it, room.portals.len(), "portal")))
                .within(|| format!("face {index}"))?;
        }
        room.portals.iter().enumerate().try_for_each(|(index, portal)| {
            require(portal.face, room.faces.len(), "face")
                .and(portal.room.map_or(Ok(()), |beyond| self.require_room(beyond).map(drop)))
                .within(|| format!("portal {index}"))
        })
    }

    fn note_room(&self, number: usize, room: &Room, strays: &mut Strays) {
        if let Some(vertex) = room.vertices.iter().position(|vertex| !vertex.is_finite()) {
            strays.note("a coordinate is not finite", || format!("room {number}, vertex {vertex}"));
        }
        for (index, face) in room.faces.iter().enumerate() {
            let place = || format!("room {number}, face {index}");
            if usize::from(face.texture) >= self.texture_names.len() {
                strays.note("its texture is past the table of names", place);
            }
            if face.lightmap.is_some_and(|patch| usize::from(patch) >= self.lightmaps.patches.len())
            {
                strays.note("its lightmap does not exist", place);
            }
        }
        let place = || format!("room {number}");
        if room.mirror_face.is_some_and(|face| face >= room.faces.len()) {
            strays.note("its mirror face does not exist", place);
        }
        if room.door.is_some_and(|door| door.kind as usize >= self.door_names.len()) {
            strays.note("its door is past the table of names", place);
        }
        let is_led_astray = |portal: &Portal| {
            let lead = usize::try_from(portal.group_lead).ok().and_then(|it| room.portals.get(it));
            portal.flags.contains(PortalFlags::COMBINED) && lead.is_none()
        };
        if room.portals.iter().any(is_led_astray) {
            strays.note("a portal is combined with one that does not exist", place);
        }
        let boxes = self.boxes.as_ref().and_then(|cache| cache.rooms.get(number)?.as_ref());
        if boxes.is_some_and(|boxes| !boxes.suit(room)) {
            strays.note("its cached boxes are for other faces", place);
        }
    }

    fn note_lightmaps(&self, strays: &mut Strays) {
        for (index, patch) in self.lightmaps.patches.iter().enumerate() {
            if usize::from(patch.page) >= self.lightmaps.pages.len() {
                strays.note("its page does not exist", || format!("lightmap patch {index}"));
            }
        }
    }

    fn note_objects(&self, strays: &mut Strays) {
        let mut slots = std::collections::BTreeSet::new();
        for (index, object) in self.objects.iter().enumerate() {
            let place = || format!("object {index}");
            // Editors leave their own viewpoints in rooms that have since been deleted.
            if object.object_type != ObjectType::VIEWER && !self.has_location(object.location) {
                strays.note("it is in a room or cell that does not exist", place);
            }
            if !(object.position.is_finite() && object.orientation.is_finite()) {
                strays.note("its position or orientation is not finite", place);
            }
            let has_names =
                object.object_type.is_generic() || object.object_type == ObjectType::DOOR;
            if has_names && self.kind_name(object).is_none() {
                strays.note("its kind has no name", place);
            }
            if !slots.insert(object.handle.slot()) {
                strays.note("its slot is already taken", place);
            }
            let mut faces = object.lightmaps.iter().flatten().flatten();
            if faces.any(|face| usize::from(face.patch) >= self.lightmaps.patches.len()) {
                strays.note("one of its lightmaps does not exist", place);
            }
        }
    }

    fn note_gameplay(&self, strays: &mut Strays) {
        const NO_PLACE: &str = "it names a room or cell that does not exist";
        for (index, trigger) in self.triggers.iter().enumerate() {
            if self.trigger_face(trigger).is_none() {
                strays.note("its face does not exist, so it never fires", || {
                    format!("trigger {index}")
                });
            }
        }
        for (index, wind) in self.winds.iter().enumerate() {
            if self.rooms.get(wind.room).is_none() {
                strays.note(NO_PLACE, || format!("wind {index}"));
            }
        }
        for (index, path) in self.paths.iter().enumerate() {
            if let Some(node) = path.nodes.iter().position(|it| !self.has_location(it.location)) {
                strays.note(NO_PLACE, || format!("path {index}, node {node}"));
            }
        }
        for (index, generator) in self.generators.iter().enumerate() {
            let room = usize::try_from(generator.anchor).ok().and_then(|it| self.rooms.get(it));
            if generator.anchor_kind == AnchorKind::ROOM && room.is_none() {
                strays.note(NO_PLACE, || format!("generator {index}"));
            }
        }
        for (index, goal) in self.goals.list.iter().enumerate() {
            if let Some(item) = goal.items.iter().position(|item| !self.has_target(item)) {
                strays.note("its target does not exist", || format!("goal {index}, item {item}"));
            }
        }
    }

    fn has_target(&self, item: &GoalItem) -> bool {
        // A negative target is one that the designer has not chosen yet.
        let Ok(target) = usize::try_from(item.target) else { return true };
        match item.kind {
            GoalItemKind::TERRAIN_CELL => target < CELLS,
            GoalItemKind::ROOM => self.rooms.get(target).is_some(),
            GoalItemKind::TRIGGER => target < self.triggers.len(),
            _ => true,
        }
    }

    fn note_navigation(&self, strays: &mut Strays) {
        let Some(graph) = &self.navigation else { return };
        let leads_on = |edge: &NavigationEdge| {
            let nodes = graph.places.get(usize::from(edge.place)).and_then(Option::as_ref);
            nodes.is_some_and(|nodes| usize::from(edge.node) < nodes.len())
        };
        for (place, nodes) in graph.places.iter().enumerate() {
            if let Some(node) = nodes.iter().flatten().position(|it| !it.edges.iter().all(leads_on))
            {
                let place = || format!("navigation node {node} of place {place}");
                strays.note("an edge leads to no node", place);
            }
        }
    }
}

impl RoomBoxes {
    /// Whether these boxes can be those of `room`'s faces.
    pub(crate) fn suit(&self, room: &Room) -> bool {
        let mut grouped = self.groups.iter().flat_map(|group| &group.faces);
        self.faces.len() == room.faces.len()
            && grouped.all(|&it| usize::from(it) < room.faces.len())
    }
}

#[inline]
fn require(index: usize, count: usize, what: &str) -> Result<()> {
    if index < count {
        return Ok(());
    }
    Err(invalid(format!("it names {what} {index}, but the room has only {count}")))
}

fn invalid(cause: String) -> Error {
    Error::new(ErrorKind::Invalid, Place::Whole, cause)
}

/// Faults of each kind: where the first is, and how many more there are.
#[derive(Default)]
struct Strays(Vec<(&'static str, String, usize)>);

impl Strays {
    #[cold]
    fn note(&mut self, fault: &'static str, place: impl FnOnce() -> String) {
        match self.0.iter_mut().find(|(known, ..)| *known == fault) {
            Some((.., more)) => *more += 1,
            None => self.0.push((fault, place(), 0)),
        }
    }

    fn into_warnings(self) -> Vec<Warning> {
        let describe = |(fault, place, more)| match more {
            0 => format!("{place}: {fault}"),
            _ => format!("{place}: {fault} (and {more} more like it)"),
        };
        self.0.into_iter().map(|stray| Warning::new(Place::Whole, describe(stray))).collect()
    }
}
