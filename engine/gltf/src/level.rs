//! Levels: rooms, the ground, objects and starts.

use std::collections::HashMap;

use adit_assets::GameData;
use adit_formats::image::RgbaLevel;
use adit_level::terrain::{CELLS, CellFlags, SIDE, TILE_SIDE, TILES, TILES_ACROSS};
use adit_level::{FaceFlags, Level, LightmapPage, Object, ObjectType, PortalFlags, Room};
use glam::{Mat3, Quat, Vec2, Vec3, vec2};
use serde_json::json;

use crate::Document;
use crate::material::Lightmap;
use crate::mesh::{Mesh, Vertex, mirrored};

/// The game's vertical angle of view, in radians.
const FIELD_OF_VIEW: f32 = 0.998;

struct Export<'a> {
    document: Document,
    level: &'a Level,
    data: &'a GameData,
    /// The level's pages, and last that of the ground.
    lightmaps: Vec<Option<Lightmap>>,
    materials: HashMap<(u16, Option<usize>), usize>,
    models: HashMap<(ObjectType, u16), Option<usize>>,
}

impl Document {
    /// A level at rest. Rooms and objects are named nodes, and player starts are cameras.
    pub fn of_level(name: &str, level: &Level, data: &GameData) -> Self {
        let pages =
            level.lightmaps.pages.iter().enumerate().map(|(index, page)| lightmap(index, page));
        let mut export = Export {
            document: Self::default(),
            level,
            data,
            lightmaps: pages.chain([Some(ground_light(level))]).collect(),
            materials: HashMap::new(),
            models: HashMap::new(),
        };
        let rooms = level.rooms.iter().map(|(number, room)| export.room(number, room)).collect();
        let objects = level.objects.iter().filter_map(|object| export.object(object)).collect();
        let has_outdoors = level.rooms.iter().any(|(_, room)| room.is_external())
            || level.player_starts().any(|start| start.location.room().is_none());
        let ground = has_outdoors.then(|| export.ground());
        let mut document = export.document;
        let roots = [document.group("rooms", rooms), document.group("objects", objects), ground];
        document.with_scene(name, roots.into_iter().flatten().collect())
    }
}

fn lightmap(index: usize, page: &LightmapPage) -> Option<Lightmap> {
    let (width, height) = (u32::from(page.width), u32::from(page.height));
    let pixels = page.texels.iter().map(|texel| {
        let [red, green, blue] = [10, 5, 0].map(|shift| ((texel >> shift & 31) * 255 / 31) as u8);
        [red, green, blue, u8::MAX]
    });
    let image = RgbaLevel { width, height, pixels: pixels.collect() };
    let is_whole = width * height > 0 && image.pixels.len() == (width * height) as usize;
    is_whole.then(|| Lightmap { name: format!("lightmap {index}"), image })
}

fn ground_light(level: &Level) -> Lightmap {
    let [_, red, green, blue] = &level.terrain.light;
    let pixels = (0..CELLS).map(|cell| [red[cell], green[cell], blue[cell], u8::MAX]).collect();
    Lightmap {
        name: "ground light".into(),
        image: RgbaLevel { width: SIDE as u32, height: SIDE as u32, pixels },
    }
}

impl Export<'_> {
    fn material(&mut self, texture: u16, page: Option<usize>) -> usize {
        *self.materials.entry((texture, page)).or_insert_with(|| {
            let name = self.level.texture_name(texture).map(|name| name.text()).unwrap_or_default();
            self.document.material(
                &self.data.texture(&name),
                page.and_then(|it| self.lightmaps[it].as_ref()),
            )
        })
    }

    fn light(&self, page: Option<usize>, uv: Vec2) -> Option<(Vec2, Vec3)> {
        Some(self.lightmaps[page?].as_ref()?.at(uv))
    }

    fn room(&mut self, number: usize, room: &Room) -> usize {
        let mut mesh = Mesh::new();
        for face in &room.faces {
            let is_open = face
                .portal
                .is_some_and(|it| !room.portals[it].flags.contains(PortalFlags::RENDERED));
            if is_open || face.flags.contains(FaceFlags::FLOATING_TRIGGER) {
                continue;
            }
            let (page, normal) = (self.level.lightmap_page(face), room.normal(face));
            let primitive = mesh.entry(self.material(face.texture, page)).or_default();
            primitive.polygon(room.points(face).zip(&face.corners).map(|(position, corner)| {
                Vertex {
                    position,
                    normal,
                    uv: corner.uv,
                    light: self.light(page, corner.lightmap_uv),
                }
            }));
        }
        let name =
            if room.name.is_empty() { format!("room {number}") } else { room.name.to_string() };
        let mesh = self.document.mesh(&name, &mesh);
        self.document.node(json!({ "name": name, "extras": { "room": number } }), mesh)
    }

    fn ground(&mut self) -> usize {
        const ROW: usize = TILE_SIDE + 1;
        let (terrain, page, mut mesh) =
            (&self.level.terrain, Some(self.lightmaps.len() - 1), Mesh::new());
        for tile in 0..TILES {
            let primitive =
                mesh.entry(self.material(terrain.tile_textures[tile], page)).or_default();
            let (first, mapping) = (primitive.vertices.len(), terrain.tile_mappings[tile]);
            let (left, near) = (tile % TILES_ACROSS * TILE_SIDE, tile / TILES_ACROSS * TILE_SIDE);
            for (across, along) in (0..ROW * ROW).map(|at| (at % ROW, at / ROW)) {
                let (x, z) = (left + across, near + along);
                let (a, b) =
                    (across as f32 / TILE_SIDE as f32, 1.0 - along as f32 / TILE_SIDE as f32);
                let turns =
                    [vec2(a, b), vec2(1.0 - b, a), vec2(1.0 - a, 1.0 - b), vec2(b, 1.0 - a)];
                let position = terrain.point(x, z);
                primitive.vertices.push(Vertex {
                    position,
                    normal: (terrain.point(x, z + 1) - position)
                        .cross(terrain.point(x + 1, z) - position),
                    uv: turns[usize::from(mapping & 3)] * f32::from((mapping >> 4).max(1)),
                    light: self.light(page, vec2(x as f32, z as f32) / SIDE as f32),
                });
                let is_cell = across.max(along) < TILE_SIDE && x.max(z) < SIDE - 1;
                if is_cell && !terrain.flags(z * SIDE + x).contains(CellFlags::INVISIBLE) {
                    let low = first + along * ROW + across;
                    primitive.triangle([low, low + ROW, low + ROW + 1]);
                    primitive.triangle([low, low + ROW + 1, low + 1]);
                }
            }
        }
        let mesh = self.document.mesh("ground", &mesh);
        self.document.node(json!({ "name": "ground" }), mesh)
    }

    fn object(&mut self, object: &Object) -> Option<usize> {
        let (page, axes) = (self.level.kind_name(object), object.upright_orientation());
        let is_start = object.object_type == ObjectType::PLAYER;
        let name = match Some(&object.name).filter(|name| !name.is_empty()).or(page) {
            _ if is_start => format!("start {}", object.kind),
            name => name?.to_string(),
        };
        let turn =
            Mat3::from_cols(mirrored(axes.x_axis), mirrored(axes.y_axis), -mirrored(axes.z_axis));
        let mut node = json!({
            "name": name,
            "translation": Some(mirrored(object.position)).filter(|it| it.is_finite())?.to_array(),
            "rotation": Some(Quat::from_mat3(&turn).normalize()).filter(|it| it.is_finite())?.to_array(),
        });
        if is_start {
            let camera = json!({ "name": name, "type": "perspective", "perspective": { "yfov": FIELD_OF_VIEW, "znear": 0.5, "zfar": 8000 } });
            node["camera"] = self.document.push("cameras", camera).into();
        }
        let mesh = page.and_then(|page| {
            *self.models.entry((object.object_type, object.kind)).or_insert_with(|| {
                let (name, is_door) = (page.text(), object.object_type == ObjectType::DOOR);
                let model = if is_door {
                    self.data.door_model(&name)
                } else {
                    self.data.object_model(&name)
                };
                self.document.missing.extend(model.is_none().then(|| name.to_string()));
                self.document.model_mesh(&name, &*model?, self.data)
            })
        });
        Some(self.document.node(node, mesh))
    }
}
