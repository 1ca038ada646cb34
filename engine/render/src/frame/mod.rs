//! Turns a scene into a list of draw calls, in the game's order: mirror images, opaque surfaces,
//! the sky where nothing else is, translucent things from far to near, and coronas.

mod air;
mod brush;
mod chart;
mod coronas;
mod effects;
mod film;
mod lights;
pub(crate) mod list;
mod mirrors;
mod objects;
mod outdoors;
mod overlay;
mod rooms;

use std::collections::HashMap;

use adit_scene::{Blend, Light, Scene};
use bytemuck::Zeroable;
use glam::{Vec3, Vec4};

use crate::gpu::arrays::Slot;
use crate::gpu::layout::{Record, Row, ViewBlock};
use crate::gpu::pipelines::{Depth, Paint, Program, Style};
use crate::materials::Materials;
use crate::models::{ModelId, Models};
use crate::stage::{FaceKey, Stage};
use crate::view::{NEAR, View, Window};
use crate::walk::{Survey, Walk};
use crate::{Cull, RoomSet, Settings, Shading, Stats};
pub(crate) use air::fog_of;
use brush::Brush;
use list::{DrawList, Quad};

/// Something translucent.
enum Deferred {
    Face { style: Style, array: usize, first_vertex: u32, corners: u32 },
    ModelPart { style: Style, model: ModelId, part: usize, record: u32 },
    Quad(Quad),
}

/// Memory that is kept from frame to frame.
#[derive(Default)]
pub(crate) struct Scratch {
    /// With their depths.
    deferred: Vec<(f32, Deferred)>,
    /// The opaque triangles of rooms, by texture array and shader.
    batches: Vec<Vec<[u32; 3]>>,
    outcodes: Vec<u64>,
    /// The faces of the last pass that stop a ray, room by room.
    solid_faces: Vec<FaceKey>,
    lights: Vec<Light>,
    polygons: [Vec<Vec3>; 2],
    /// By room, for the map.
    creases: HashMap<usize, Vec<chart::Crease>>,
}

/// One look at the level: the main view or a mirror image.
#[derive(Clone, Copy)]
struct Shot<'a> {
    view: &'a View,
    walk: &'a Walk,
    /// The main view's walk, which settles fog.
    main: &'a Walk,
    /// The rooms whose mirrors have an image behind them or, in an image, the one it is in.
    mirrors: &'a [usize],
}

impl Shot<'_> {
    /// Adapts a style to a mirror image, which is reversed and cut off at the mirror.
    fn styled(&self, style: Style) -> Style {
        match self.view.mirror {
            Some(_) => Style { mirrored: true, cutout: true, rich: true, ..style },
            None => style,
        }
    }
}

pub(crate) struct Frame<'a> {
    pub(crate) stage: &'a Stage,
    pub(crate) models: &'a Models,
    pub(crate) materials: &'a mut Materials,
    pub(crate) scene: &'a Scene,
    /// For each object of the scene, the index of its appearance.
    pub(crate) appearances: &'a [usize],
    /// The finished pictures of the overlay's small views, in order.
    pub(crate) views: &'a [Slot],
    pub(crate) settings: &'a Settings,
    /// Whether faces show their numbers, and nothing else is drawn.
    pub(crate) identify: bool,
    pub(crate) size: [u32; 2],
    pub(crate) list: &'a mut DrawList,
    pub(crate) scratch: &'a mut Scratch,
    pub(crate) stats: Stats,
}

impl Frame<'_> {
    pub(crate) fn build(mut self, [walk, mirror_walk]: &mut [Walk; 2]) -> Stats {
        let view = View::new(&self.scene.camera, self.size);
        self.list.clear();
        self.list.rows.resize((self.stage.rooms.len() + 1) * Record::ROWS, Row::default());
        if let Some(chart) = self.scene.chart.as_ref().filter(|_| !self.identify) {
            let visible = self.chart(&view, chart);
            self.overlay();
            return self.finish(visible);
        }
        let shut = self.shut_doors();
        let start = self.scene.camera.room.filter(|&room| {
            self.stage.level.rooms.get(room).is_some_and(|room| !room.is_external())
        });
        walk.run(self.survey(&view, &shut), start, Window::FULL);
        let mirrors = self.mirrors_in_view(&view, walk);
        self.cull(&view, walk);

        self.gather_lights(&view);
        for mirror in &mirrors {
            self.mirror_image(mirror, &view, &shut, walk, mirror_walk);
        }
        let mirrors: Vec<_> = mirrors.iter().map(|mirror| mirror.room).collect();
        self.main_view(Shot { view: &view, walk, main: walk, mirrors: &mirrors });
        if !self.identify {
            self.overlay();
        }
        let rooms = walk.rooms.iter().copied().collect();
        self.finish(RoomSet { rooms, outdoors: !walk.outdoors.is_empty() })
    }

    fn survey<'s>(&'s self, view: &'s View, shut: &'s [usize]) -> Survey<'s> {
        let outdoors = self.settings.outdoors && view.mirror.is_none();
        Survey {
            stage: self.stage,
            materials: self.materials,
            scene: self.scene,
            view,
            shut,
            view_distance: outdoors.then_some(self.settings.view_distance),
        }
    }

    fn cull(&self, view: &View, walk: &mut Walk) {
        let rooms = &self.stage.level.rooms;
        if !self.settings.outdoors {
            walk.outdoors.clear();
        }
        let set = match &self.settings.cull {
            Cull::Portals => return,
            Cull::None => None,
            Cull::Only(set) => Some(set),
        };
        // Buildings belong to the outdoors, and are seen only as far and as wide as it is. Their
        // skins graze the rooms inside, and those rooms must not hang in the air without them.
        let sees_out = !walk.outdoors.is_empty();
        let in_range = |room: usize| {
            view.nearest_depth(self.stage.rooms[room].bounds) < self.settings.view_distance
        };
        walk.overrule(
            |room| rooms.get(room).is_some() && set.is_none_or(|set| set.rooms.contains(&room)),
            |room, reached| !rooms[room].is_external() && (reached || !sees_out || in_range(room)),
        );
        walk.outdoors.retain(|_| set.is_none_or(|set| set.outdoors));
    }

    fn main_view(&mut self, shot: Shot<'_>) {
        self.rooms(shot);
        let surfaces = self.settings.shading != Shading::Wireframe;
        if surfaces {
            self.terrain(shot);
        }
        if surfaces && !self.identify {
            self.objects(shot);
            self.sky(shot);
            self.effects(shot.view);
            self.deferred();
            self.coronas(shot);
        }
        if !self.identify {
            self.lines(shot.view);
        }
        self.end_pass(shot.view, 0.0);
    }

    fn deferred(&mut self) {
        self.scratch.deferred.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        for (_, item) in self.scratch.deferred.drain(..) {
            match item {
                Deferred::Face { style, array, first_vertex, corners } => {
                    self.list.push_rooms(
                        style,
                        array,
                        crate::gpu::layout::fan(first_vertex, corners),
                    );
                }
                Deferred::ModelPart { style, model, part, record } => {
                    let part = &self.models.list[model].parts[part];
                    self.list.push_model(style, model, part.array, part.indices.clone(), record);
                }
                Deferred::Quad(quad) => self.list.push_quad(Depth::Test, &quad),
            }
        }
    }

    fn defer_quad(&mut self, depth: f32, quad: Quad) {
        self.scratch.deferred.push((depth, Deferred::Quad(quad)));
    }

    /// A brush of one plain colour.
    fn plain(&self, color: Vec4) -> Brush {
        Brush::new(&self.materials[Materials::WHITE], 0.0, color, Blend::Alpha)
    }

    fn push_lines(&mut self, depth: Depth, color: Vec4, ends: impl IntoIterator<Item = Vec4>) {
        let brush = self.plain(color);
        let vertices = ends.into_iter().map(|clip| brush.vertex(clip, glam::Vec2::ZERO));
        self.list.push_flat(Style::blended(Program::Lines, depth), brush.slot.array, vertices);
    }

    fn end_pass(&mut self, view: &View, clear_depth: f32) {
        let focus = self.scene.chart.as_ref().filter(|_| !self.identify).map(|chart| chart.focus);
        let block = ViewBlock {
            right: view.axes.x_axis * view.zoom.x,
            near: NEAR,
            up: view.axes.y_axis * view.zoom.y,
            time: self.scene.time,
            forward: view.axes.z_axis,
            eye: view.eye,
            haze_color: air::color_of(self.stage.level.terrain.sky.fog_color),
            view_distance: focus.unwrap_or(self.settings.view_distance),
            clip_plane: view.mirror.map_or(Vec4::W, mirrors::clip_plane).into(),
            room_fog: if view.mirror.is_some() { 0.0 } else { 1.0 },
            ..ViewBlock::zeroed()
        };
        let paint = match self.settings.shading {
            _ if self.identify => Paint::FaceNumber,
            _ if self.scene.chart.is_some() => Paint::Chart,
            Shading::Lightmap => Paint::Lightmap,
            _ => Paint::Full,
        };
        self.list.end_pass(block, paint, clear_depth);
    }

    fn finish(self, visible: RoomSet) -> Stats {
        let Self { list, materials, scene, .. } = self;
        for pass in &mut list.passes {
            pass.view.material_base = list.rows.len() as u32;
        }
        list.rows.extend(materials.rows(scene.time));
        materials.animate(scene.time);
        let surfaces = list.all_draws().filter(|draw| draw.style.program != Program::Lines);
        Stats {
            visible,
            triangles: surfaces.map(|draw| draw.range.len() / 3 * draw.instances.len()).sum(),
            // One more applies gamma.
            draw_calls: list.all_draws().count() + 1,
            ..self.stats
        }
    }
}
