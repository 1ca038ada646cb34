//! Objects: models, their glows, and shots that are pictures.

use adit_formats::table::{LightFlags, Shading, WeaponFlags};
use adit_level::Bounds;
use adit_scene::{Blend, Object, ObjectClass, Picture, Sprite};
use glam::{Affine3A, Mat3, Mat4, Vec3, Vec4};

use super::brush::Brush;
use super::{Deferred, Frame, Shot};
use crate::gpu::layout::{Record, row};
use crate::gpu::pipelines::{Depth, Program, Style};
use crate::materials::builtin::Builtin;
use crate::materials::{Source, Traits};
use crate::models::build::{Coverage, Ornament};
use crate::models::{Appearance, Body, ModelId};
use crate::noise::triangle_wave;
use crate::view::{View, Window};

const DARKEST_ROBOT: f32 = 0.1;
/// Stand-ins are markers, which should be found in the dark too.
const DARKEST_STAND_IN: f32 = 0.25;
/// Radians a second.
const SHOT_SPIN: f32 = 6.0;
const GLOW_OPACITY: f32 = 0.8;
/// How many sprites trail from a ship's engine at full thrust.
const THRUST_TRAIL: f32 = 6.0;
const HALO_OPACITY: f32 = 0.3;
/// The depths between which a power-up's halo fades in.
const HALO_DEPTHS: [f32; 2] = [40.0, 70.0];

/// An opaque part of a model, sorted so that equal ones become one draw call.
type Solid = (ModelId, usize, bool, u32);

/// A model that is about to be drawn.
#[derive(Clone, Copy)]
struct Placed<'a> {
    object: &'a Object,
    appearance: &'a Appearance,
    model: ModelId,
    scale: f32,
    color: Vec3,
    depth: f32,
}

impl<'a> Frame<'a> {
    fn objects_and_looks(&self) -> impl Iterator<Item = (&'a Object, &'a Appearance)> + use<'a> {
        let models = self.models;
        self.scene
            .objects
            .iter()
            .zip(self.appearances.iter().map(|&index| &models.appearances[index]))
    }

    /// The door rooms that cannot be seen through. One whose door is missing can, or it would
    /// show a hole into nothing.
    pub(super) fn shut_doors(&self) -> Vec<usize> {
        let doors = self
            .objects_and_looks()
            .filter(|(door, look)| look.seals && door.opacity >= 1.0 && !self.identify);
        doors
            .filter_map(|(door, _)| door.room)
            .filter(|&room| self.door_opening(room) == Some(0.0))
            .collect()
    }

    pub(super) fn door_opening(&self, room: usize) -> Option<f32> {
        let stored = self.stage.level.rooms.get(room)?.door?.opening.trunc();
        Some(self.scene.doors.get(&room).copied().unwrap_or(stored).clamp(0.0, 1.0))
    }

    pub(super) fn objects(&mut self, shot: Shot<'_>) {
        let mut solids = Vec::new();
        for (object, appearance) in self.objects_and_looks() {
            if object.opacity > 0.0 && (!object.is_viewer || shot.view.mirror.is_some()) {
                self.object(shot, object, appearance, &mut solids);
            }
        }
        solids.sort_unstable();
        for (model, part, rich, record) in solids {
            let part = &self.models.list[model].parts[part];
            let cutout = part.coverage == Coverage::Holes;
            let style = shot.styled(Style { cutout, rich, ..Style::opaque(Program::Model) });
            self.list.push_model(style, model, part.array, part.indices.clone(), record);
        }
    }

    fn object(
        &mut self,
        shot: Shot<'_>,
        object: &Object,
        appearance: &Appearance,
        solids: &mut Vec<Solid>,
    ) {
        let depth = shot.view.depth(object.position);
        let (model, scale, color) = match appearance.body {
            Body::Model(full, simpler) => {
                let keeps_detail =
                    appearance.shading == Shading::Lightmapped || object.part.is_some();
                let simplest = simpler
                    .into_iter()
                    .flatten()
                    .rfind(|&(_, from)| depth >= from && !keeps_detail);
                (simplest.map_or(full, |(model, _)| model), 1.0, Vec3::ONE)
            }
            Body::StandIn(model, radius, color) => {
                (model, object.radius.unwrap_or(radius) / self.models.list[model].radius, color)
            }
            Body::Picture { ref picture, half_width, opacity, flags } => {
                let picture = picture.clone().map_or(Picture::Blob, Picture::File);
                let mut sprite = Sprite::new(object.position, half_width, picture);
                sprite.color.w = opacity * object.opacity;
                return self.shot_as_sprite(shot, object, appearance, flags, sprite);
            }
            Body::Invisible => return,
        };
        if self.may_show(shot, object, self.models.list[model].radius * scale) {
            self.model(shot, Placed { object, appearance, model, scale, color, depth }, solids);
        }
    }

    fn shot_as_sprite(
        &mut self,
        shot: Shot<'_>,
        object: &Object,
        appearance: &Appearance,
        flags: WeaponFlags,
        mut sprite: Sprite,
    ) {
        let glow = appearance.light.map(|light| light.colour).filter(|&glow| glow != Vec3::ZERO);
        sprite.fallback = glow.unwrap_or(Vec3::ONE);
        sprite.progress = self.scene.time.rem_euclid(1.0);
        if sprite.picture == Picture::Blob {
            sprite.color *= sprite.fallback.extend(1.0);
        } else if !flags.contains(WeaponFlags::ADDITIVE) {
            sprite.blend = Blend::Alpha;
        }
        if !flags.contains(WeaponFlags::NO_SPIN) {
            sprite.rotation = self.scene.time * SHOT_SPIN;
        }
        if flags.intersects(WeaponFlags::PLANAR | WeaponFlags::RING) {
            sprite.normal = Some(object.orientation.z_axis);
        }
        if flags.contains(WeaponFlags::RING) {
            sprite.half_width = object.radius.unwrap_or(sprite.half_width);
            sprite.hole = Some(0.5);
        }
        if self.may_show(shot, object, sprite.half_width) {
            self.sprite(shot.view, &sprite);
        }
    }

    fn may_show(&self, shot: Shot<'_>, object: &Object, radius: f32) -> bool {
        let windows: &[Window] = match object.room {
            Some(room) => shot.walk.sights.get(room).map_or(&[], |sight| &sight.windows),
            None if shot.view.depth(object.position) - radius < self.settings.view_distance => {
                if self.settings.outdoors {
                    &shot.walk.outdoors
                } else {
                    &[Window::FULL]
                }
            }
            None => &[],
        };
        windows.iter().any(|&window| shot.view.may_see_sphere(window, object.position, radius))
    }

    fn model(&mut self, shot: Shot<'_>, placed: Placed<'_>, solids: &mut Vec<Solid>) {
        let Placed { object, model: id, depth, .. } = placed;
        let model = &self.models.list[id];
        self.stats.objects += 1;
        let mut shiny = object.class == ObjectClass::PowerUp;
        for &material in &model.materials {
            shiny |= self.materials.show(material).is(Traits::SHINY);
        }
        let mut axes = object.orientation * placed.scale;
        if object.class == ObjectClass::PowerUp
            && matches!(placed.appearance.body, Body::StandIn(..))
        {
            axes *= Mat3::from_rotation_y(self.scene.time);
        }
        let to_world = Affine3A::from_mat3_translation(axes, object.position);
        let mut pose = model.pose(object, self.animation_frame(placed), self.scene.time);
        pose.iter_mut().for_each(|submodel| *submodel = to_world * *submodel);

        let record = self.list.rows.len() as u32;
        let rich = self.push_record(shot, placed, shiny);
        for submodel in &pose {
            let rows = Mat4::from(*submodel).transpose();
            self.list.rows.extend([rows.x_axis, rows.y_axis, rows.z_axis].map(row));
        }
        for (index, part) in model.parts.iter().enumerate() {
            if part.coverage == Coverage::Blended || object.opacity < 1.0 {
                let style = Style {
                    cutout: true,
                    rich: true,
                    ..Style::blended(Program::Model, Depth::Write)
                };
                let item = Deferred::ModelPart {
                    style: shot.styled(style),
                    model: id,
                    part: index,
                    record,
                };
                self.scratch.deferred.push((depth, item));
            } else {
                solids.push((id, index, rich, record));
            }
        }
        let shown = |ornament: &&Ornament| object.part.is_none_or(|at| at == ornament.submodel);
        for ornament in model.ornaments.iter().filter(shown) {
            self.ornament(shot.view, placed, ornament, &pose[ornament.submodel]);
        }
        self.halo(shot.view, placed);
    }

    fn animation_frame(&self, placed: Placed<'_>) -> f32 {
        let Placed { object, appearance, model, .. } = placed;
        let opening = object
            .room
            .filter(|_| object.class == ObjectClass::Door)
            .and_then(|room| self.door_opening(room));
        let idle = appearance.idle.as_ref().map(|idle| {
            let progress = if idle.seconds > 0.0 {
                (self.scene.time / idle.seconds).rem_euclid(1.0)
            } else {
                0.0
            };
            f32::from(idle.first) + progress * (f32::from(idle.last) - f32::from(idle.first))
        });
        opening
            .map(|opening| opening * self.models.list[model].end_frame)
            .or(object.frame)
            .or(idle)
            .unwrap_or(0.0)
    }

    /// Appends an object's record, up to its submodels, and says whether it needs the rich shader.
    fn push_record(&mut self, shot: Shot<'_>, placed: Placed<'_>, shiny: bool) -> bool {
        let Placed { object, appearance, .. } = placed;
        let radius = self.models.list[placed.model].radius * placed.scale;
        let mut record = self.air(shot, object.room, placed.depth + radius);
        let lit_whole = appearance.shading == Shading::PerVertex;
        let light = match (object.class, &appearance.body) {
            (ObjectClass::PowerUp, _) => Vec3::ONE,
            _ if !lit_whole => Vec3::ONE,
            (_, Body::StandIn(..)) | (ObjectClass::Door, _) => {
                self.ambient(object).max(Vec3::splat(DARKEST_STAND_IN))
            }
            (ObjectClass::Robot, _) => self.ambient(object).max(Vec3::splat(DARKEST_ROBOT)),
            _ => self.ambient(object),
        };
        record.tint = (light * placed.color).extend(object.opacity.min(1.0));
        if appearance.shading == Shading::Lightmapped {
            record.lights = self.lights_within(Bounds::around([object.position]).grown(radius));
        }
        let matt = appearance
            .light
            .as_ref()
            .is_some_and(|page| page.flags.contains(LightFlags::NO_HIGHLIGHTS));
        let glint = if shiny && lit_whole && !matt { self.glint(object) } else { None };
        let (source, color) = glint.unwrap_or((shot.view.eye, Vec3::ZERO));
        let style = Vec4::new(
            lit_whole.into(),
            object.deform,
            (object.class == ObjectClass::PowerUp).into(),
            0.0,
        );
        self.list.rows.extend(record.rows());
        self.list.rows.extend([source.extend(0.0), color.extend(0.0), style].map(row));
        Record::is_rich(&record) || glint.is_some()
    }

    fn ornament(&mut self, view: &View, placed: Placed<'_>, ornament: &Ornament, pose: &Affine3A) {
        let (object, time) = (placed.object, self.scene.time);
        let (center, size) = (Vec3::from(pose.translation), ornament.half_width * placed.scale);
        let material = self.materials.show(ornament.material);
        let Some((color, backward)) = ornament.glow else {
            let brush = Brush::as_paged(&material, time, object.opacity);
            return self.defer_quad(placed.depth, brush.sprite(view, center, size, 0.0));
        };
        let brush = Brush::new(
            &material,
            time,
            color.extend(GLOW_OPACITY * object.opacity),
            Blend::Additive,
        );
        let thrust =
            if object.class == ObjectClass::Ship { object.thrust.clamp(0.0, 1.0) } else { 0.0 };
        let step = pose.transform_vector3(backward).normalize_or_zero() * size / 2.0;
        let count = 1 + (thrust * THRUST_TRAIL) as u32;
        for index in 0..count {
            let center = center + step * index as f32;
            let lifted = center + (view.eye - center).normalize_or_zero() * size;
            let shrunk = size * (1.0 - index as f32 / count as f32);
            self.defer_quad(placed.depth, brush.sprite(view, lifted, shrunk, 0.0));
        }
    }

    fn halo(&mut self, view: &View, placed: Placed<'_>) {
        let [from, to] = HALO_DEPTHS;
        if placed.object.class == ObjectClass::PowerUp
            && placed.depth > from
            && let Some(page) = &placed.appearance.light
        {
            let opacity = HALO_OPACITY * ((placed.depth - from) / (to - from)).min(1.0);
            let disc = self.materials.shown(Source::Builtin(Builtin::Disc));
            let brush =
                Brush::new(&disc, 0.0, page.colour.min(Vec3::ONE).extend(opacity), Blend::Alpha);
            let radius = self.models.list[placed.model].radius * placed.scale;
            let size = radius + 0.5 + triangle_wave(self.scene.time, 2.0);
            self.defer_quad(placed.depth, brush.sprite(view, placed.object.position, size, 0.0));
        }
    }
}
