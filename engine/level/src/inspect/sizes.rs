//! Counts that are too high for the game.

use super::{Finding, Severity};
use crate::{Level, ObjectType, Room, limits};

type Count<'a> = (usize, usize, &'a str);

/// The game overruns an array.
fn exceeded((count, limit, what): Count) -> Option<Finding> {
    let message = || format!("{count} {what} exceed the game's limit of {limit}");
    (count > limit).then(|| Finding::new(Severity::Error, "game-limit", message()))
}

/// The game plays on, and gets the surplus wrong.
fn strained(count: Count) -> Option<Finding> {
    exceeded(count).map(|finding| Finding { severity: Severity::Warning, ..finding })
}

fn most(counts: impl Iterator<Item = usize>) -> usize {
    counts.max().unwrap_or(0)
}

pub(super) fn of_level(level: &Level) -> impl Iterator<Item = Finding> {
    counts(level).into_iter().filter_map(exceeded)
}

pub(super) fn counts(level: &Level) -> Vec<Count<'static>> {
    let of_type = |wanted| level.objects.iter().filter(|it| it.object_type == wanted).count();
    let faces = level.rooms.iter().flat_map(|(_, room)| &room.faces);
    let specular_faces = faces.filter(|face| face.specular.is_some()).count();
    let slots = most(level.objects.iter().map(|it| it.handle.slot() + 1)).max(level.objects.len());
    let path_nodes = most(level.paths.iter().map(|path| path.nodes.len()));
    let goal_items = most(level.goals.list.iter().map(|goal| goal.items.len()));
    let places = level.navigation.iter().flat_map(|graph| graph.places.iter().flatten());
    let page_side = most(level.lightmaps.pages.iter().map(|it| it.width.max(it.height).into()));
    let boxes = level.boxes.iter().flat_map(|cache| cache.rooms.iter().flatten());
    vec![
        (level.rooms.slots(), limits::ROOMS, "room numbers"),
        (level.texture_names.len(), limits::TEXTURE_NAMES, "texture names"),
        (level.generic_names.len(), limits::GENERIC_NAMES, "object names"),
        (level.door_names.len(), limits::DOOR_NAMES, "door names"),
        (slots, limits::OBJECTS, "object slots"),
        (of_type(ObjectType::PLAYER), Level::PLAYER_STARTS, "player starts"),
        (of_type(ObjectType::WAYPOINT), limits::WAYPOINTS, "waypoints"),
        (level.triggers.len(), limits::TRIGGERS, "triggers"),
        (level.paths.len(), limits::PATHS, "paths"),
        (path_nodes, limits::PATH_NODES, "nodes in one path"),
        (most(places.map(Vec::len)), limits::NAVIGATION_NODES, "navigation nodes in one place"),
        (level.generators.len(), limits::GENERATORS, "generators"),
        (level.goals.list.len(), limits::GOALS, "goals"),
        (goal_items, limits::GOAL_ITEMS, "items in one goal"),
        (level.terrain.sky.satellites.len(), limits::SATELLITES, "suns and moons"),
        (level.sound_bands.len(), limits::SOUND_BANDS, "sound bands"),
        (level.lightmaps.pages.len(), limits::LIGHTMAPS, "lightmap pages"),
        (level.lightmaps.patches.len(), limits::LIGHTMAPS, "lightmap patches"),
        (page_side, limits::LIGHTMAP_SIDE, "texels along a lightmap page"),
        (specular_faces, limits::SPECULAR_FACES, "specular faces"),
        (most(boxes.map(|it| it.groups.len())), limits::FACE_GROUPS, "face groups in one room"),
    ]
}

pub(super) fn of_room(number: usize, room: &Room) -> impl Iterator<Item = Finding> {
    let counts = [
        (room.faces.len(), limits::FACES, "faces"),
        (room.vertices.len(), limits::VERTICES, "vertices"),
    ];
    let faces = room.faces.iter().enumerate().filter_map(move |(index, face)| {
        let corners = face.corners.len();
        exceeded((corners, limits::CORNERS, "corners"))
            .or_else(|| strained((corners, limits::COLLISION_CORNERS, "corners to collide with")))
            .map(|finding| finding.on_face(number, index))
    });
    let portals = strained((room.portals.len(), limits::PORTALS, "portals"));
    counts
        .into_iter()
        .filter_map(exceeded)
        .chain(portals)
        .map(move |it| it.in_room(number))
        .chain(faces)
}
