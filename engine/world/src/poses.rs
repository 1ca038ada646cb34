//! Where everything is, as a line of JSON, for comparing runs.

use std::io::{self, Write};

use adit_level::ObjectType;
use glam::Vec3;
use serde::Serialize;

use crate::{Object, World};

#[derive(Serialize)]
struct Line<'a> {
    step: u64,
    objects: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    name: Option<&'a str>,
    page: Option<&'a str>,
    room: Option<usize>,
    position: Vec3,
    forward: Vec3,
    shields: f32,
}

/// Writes one line of JSON with `step`, and the name, page, room, position, forward axis and
/// shields of every object that is in the level.
pub fn write_poses(world: &World, step: u64, out: &mut impl Write) -> io::Result<()> {
    let present = world.objects().filter(|object| object.is_present());
    let objects = present.map(|object| entry(world, object)).collect();
    serde_json::to_writer(&mut *out, &Line { step, objects })?;
    out.write_all(b"\n")
}

fn entry<'a>(world: &World, object: &'a Object) -> Entry<'a> {
    let is_made_camera = object.object_type() == ObjectType::CAMERA && object.placed().is_none();
    let name = match &*object.name {
        _ if object.handle() == world.player().ship() => Some("player"),
        "" => is_made_camera.then_some("camera"),
        name => Some(name),
    };
    Entry {
        name,
        page: Some(object.kind_name()).filter(|page| !page.is_empty()),
        room: object.location().room(),
        position: object.position(),
        forward: object.orientation().z_axis,
        shields: object.shields,
    }
}
