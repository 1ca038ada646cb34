//! Pictures of a level.

use std::sync::Arc;

use adit_boa::visibility::{self, Visibility};
use adit_boa::{Status, Table, Textures};
use adit_check::view;
use adit_level::{Level, ObjectType};
use adit_render::{Cull, Gpu, Image, Renderer, RoomSet};
use adit_scene::{Camera, Line, Scene, room_at};
use anyhow::{Context, Result, bail, ensure};
use glam::Mat3;

use super::shot::{CullMode, Shot, Viewpoint, camera_at};
use crate::source::LoadedLevel;
use crate::{commands, progress};

pub(crate) struct LevelView {
    pub(crate) renderer: Renderer,
    name: String,
    textures: Textures,
    /// Built when it is first needed.
    fresh: Option<Visibility>,
}

impl LevelView {
    pub(crate) fn new(gpu: &Gpu, loaded: LoadedLevel) -> Result<Self> {
        let textures = commands::boa::textures(&loaded);
        let LoadedLevel { name, level, source, .. } = loaded;
        let renderer = Renderer::new(gpu, Arc::new(level), source.data().clone())
            .with_context(|| name.clone())?;
        Ok(Self { renderer, name, textures, fresh: None })
    }

    /// The level at rest, as a shot sees it.
    pub(crate) fn scene(&self, shot: &Shot) -> Result<Scene> {
        let level = self.renderer.level();
        let mut scene = Scene::at_rest(level, camera_in(level, &self.name, shot)?);
        scene.time = shot.time;
        Ok(scene)
    }

    /// The lines that mark a face.
    pub(super) fn marks(&self, room: usize, face: usize) -> Result<Vec<Line>> {
        let level = self.renderer.level();
        view::face_marks(level, room, face).with_context(|| lacks(level, &self.name, room, face))
    }

    /// Draws any scene of the level, with the size, culling and settings of a shot.
    pub(crate) fn picture_of(&mut self, scene: &Scene, shot: &Shot) -> Result<Image> {
        let mut settings = shot.settings.clone();
        settings.cull = match shot.cull {
            CullMode::Portals => Cull::Portals,
            CullMode::Pvs => Cull::Only(self.visible_from(&scene.camera, shot.stored_boa)?),
            CullMode::None => Cull::None,
        };
        self.renderer
            .capture(scene, &settings, shot.frame_size())
            .with_context(|| self.name.clone())
    }

    /// The rooms that a BOA calls visible from a camera's room or terrain region.
    fn visible_from(&mut self, camera: &Camera, stored: bool) -> Result<RoomSet> {
        let level = self.renderer.level().clone();
        let from = table_index(&level, camera);
        if !stored {
            let fresh = self.fresh.get_or_insert_with(|| {
                let bar = progress::bar(0, "visibility");
                visibility::compute(
                    &level,
                    &self.textures.visibility_settings(&level),
                    &|done, total| {
                        bar.set_length(total as u64);
                        bar.set_position(done as u64);
                    },
                )
            });
            return Ok(room_set(&level, |to| fresh.sees(from, to)));
        }
        let table = Table::stored(&level);
        ensure!(
            table.is_some(),
            "{} has no stored BOA of the right size; leave out --stored-boa",
            self.name
        );
        if !Status::of(&level).visibility_fits() {
            log::warn!("the stored visibility of {} was not built for this geometry", self.name);
        }
        Ok(room_set(&level, |to| {
            to == from || table.as_ref().is_some_and(|table| table.visible(from, to))
        }))
    }
}

/// The camera of a shot in a level, which errors call `name`.
pub(crate) fn camera_in(level: &Level, name: &str, shot: &Shot) -> Result<Camera> {
    let camera = match shot.viewpoint {
        Viewpoint::Default => Ok(Camera::at_start(level, 0).unwrap_or_else(|| {
            log::warn!(
                "{name} has no player start 0, so another view is taken; choose one with --camera"
            );
            any_view(level)
        })),
        Viewpoint::Start(number) => Camera::at_start(level, number).with_context(|| {
            let mut starts: Vec<_> = level.player_starts().map(|start| start.kind).collect();
            starts.sort_unstable();
            format!("{name} has no player start {number}; it has {starts:?}")
        }),
        Viewpoint::Room(room) => {
            view::of_room(level, room).with_context(|| lacks(level, name, room, 0))
        }
        Viewpoint::Face(room, face) => {
            view::of_face(level, room, face).with_context(|| lacks(level, name, room, face))
        }
        Viewpoint::Camera(numbers, room) => {
            let mut camera = camera_at(numbers);
            camera.room = match room.map(|number| (number, level.rooms.get(number))) {
                Some((number, Some(room))) => (!room.is_external()).then_some(number),
                Some((number, None)) => bail!("{name} has no room {number}"),
                None => room_at(level, camera.position),
            };
            let buried = level
                .terrain
                .height_at(camera.position)
                .is_none_or(|ground| camera.position.y < ground);
            let has_outdoors = level.rooms.iter().any(|(_, room)| room.is_external());
            if camera.room.is_none() && (buried || !has_outdoors) {
                log::warn!(
                    "the camera is in no room of {name}; --room names one, and --cull none shows them all"
                );
            }
            Ok(camera)
        }
    };
    let mut camera = camera?;
    camera.field_of_view = shot.field_of_view;
    Ok(camera)
}

fn lacks(level: &Level, name: &str, room: usize, face: usize) -> String {
    match level.rooms.get(room) {
        Some(found) => {
            format!("room {room} of {name} has no face {face}; it has {}", found.faces.len())
        }
        None => format!("{name} has no room {room}"),
    }
}

/// The index in a BOA of a camera's room or terrain region.
pub(crate) fn table_index(level: &Level, camera: &Camera) -> usize {
    camera.room.unwrap_or(level.rooms.slots() + level.terrain.region_at(camera.position))
}

/// The rooms whose indices are `visible`. Seeing any of the outdoors is seeing all its buildings.
pub(crate) fn room_set(level: &Level, visible: impl Fn(usize) -> bool) -> RoomSet {
    let (external, indoor): (Vec<_>, Vec<_>) =
        level.rooms.iter().partition(|(_, room)| room.is_external());
    let external = external.into_iter().map(|(number, _)| number);
    let outdoors = external
        .clone()
        .chain(level.rooms.slots()..level.rooms.slots() + adit_level::BoaChunk::REGIONS)
        .any(&visible);
    let indoor = indoor.into_iter().map(|(number, _)| number).filter(|&number| visible(number));
    RoomSet { rooms: indoor.chain(external.filter(|_| outdoors)).collect(), outdoors }
}

/// Another start, or else a viewpoint of the editor, or else the middle of the first room.
fn any_view(level: &Level) -> Camera {
    let viewer = || level.objects.iter().find(|object| object.object_type == ObjectType::VIEWER);
    if let Some(object) = level.player_starts().next().or_else(viewer) {
        return Camera::at_object(level, object);
    }
    let room = level.rooms.iter().find(|(_, room)| !room.is_external());
    room.map_or_else(Camera::default, |(number, room)| {
        Camera::new(room.center(), Mat3::IDENTITY, Some(number))
    })
}
