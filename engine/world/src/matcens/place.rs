//! Where a generator's products appear, and what is seen there.

use adit_level::{AnchorKind, Generator, GeneratorStatus as Status, Handle, Location};
use adit_scene::{Picture, Scene, Sprite};
use glam::Vec3;

use super::LEAD_IN;
use crate::{Bolt, BoltEnd, Object, Pose, World};

const SINE_EFFECT: i8 = 1;
const NO_EFFECT: i8 = 3;
/// The size of a product that no table describes.
const PLAIN_RADIUS: f32 = 5.0;

/// A face or gun that the effect comes from.
struct Spawn {
    end: BoltEnd,
    position: Vec3,
    normal: Vec3,
}

fn color(matcen: &Generator) -> Vec3 {
    if matcen.effect == SINE_EFFECT { Vec3::new(0.6, 0.4, 1.0) } else { Vec3::new(0.3, 0.5, 1.0) }
}

impl World {
    /// The object that a generator is fixed to.
    pub(super) fn anchor_of(&self, matcen: &Generator) -> Option<&Object> {
        let anchor = self.object(Handle(matcen.anchor.cast_unsigned()));
        anchor.filter(|_| matcen.anchor_kind == AnchorKind::OBJECT)
    }

    /// Their stored positions are damaged by the editors, so they are found afresh.
    fn spawns<'a>(&'a self, matcen: &'a Generator) -> impl Iterator<Item = Spawn> + 'a {
        let used = matcen.spawn_points.iter().take(matcen.spawn_points_used.max(0) as usize);
        used.filter_map(|spawn| {
            let index = usize::try_from(spawn.source).ok()?;
            if matcen.anchor_kind == AnchorKind::OBJECT {
                let anchor = self.anchor_of(matcen)?.handle;
                let (position, normal) = self.gun(anchor, index)?;
                return Some(Spawn { end: BoltEnd::Gun(anchor, index), position, normal });
            }
            let room = self.level().rooms.get(usize::try_from(matcen.anchor).ok()?)?;
            let face = room.faces.get(index)?;
            let position = room.face_center(face);
            Some(Spawn { end: BoltEnd::Point(position), position, normal: room.normal(face) })
        })
    }

    fn product_radius(&self, matcen: &Generator) -> f32 {
        let product = matcen.products.get(matcen.progress.next_product as usize);
        let name = product.or(matcen.products.first()).map(|product| product.kind.text());
        name.and_then(|name| self.data().object_radius(&name)).unwrap_or(PLAIN_RADIUS)
    }

    /// The middle of the spawn points, moved out in front of each to make room for the product.
    fn amid_spawns(&self, matcen: &Generator) -> Option<Vec3> {
        let spawns: Vec<_> = self.spawns(matcen).collect();
        let mean = spawns.iter().map(|spawn| spawn.position).sum::<Vec3>() / spawns.len() as f32;
        let clearance = self.product_radius(matcen) + 1.0;
        let pushed = spawns.iter().fold(mean, |point, Spawn { position, normal, .. }| {
            point + *normal * (clearance - (point - *position).dot(*normal)).max(0.0)
        });
        pushed.is_finite().then_some(pushed)
    }

    /// Where its products appear, unless what it is fixed to has gone.
    pub(super) fn creation_point(&self, matcen: &Generator) -> Option<(Vec3, Location)> {
        let is_manual = matcen.status.contains(Status::MANUAL_POINT);
        match matcen.anchor_kind {
            AnchorKind::OBJECT => {
                let anchor = self.anchor_of(matcen)?;
                let point = match anchor.placed.map(|index| &self.level().objects[index]) {
                    _ if !is_manual => self.amid_spawns(matcen).unwrap_or(anchor.position()),
                    Some(placed) => {
                        let then = Pose::new(placed.position, placed.upright_orientation());
                        let point = Pose { position: matcen.position, ..then };
                        anchor.pose.carrying(then.inverse().carrying(point)).position
                    }
                    None => matcen.position,
                };
                Some((point, self.follow(anchor.position(), anchor.location, point)))
            }
            AnchorKind::ROOM if !is_manual => {
                let number = usize::try_from(matcen.anchor).ok()?;
                let room = self.level().rooms.get(number)?;
                let point = self.amid_spawns(matcen).unwrap_or(room.path_point);
                Some((point, self.location_in(number, point)))
            }
            _ => Some((matcen.position, matcen.location)),
        }
    }

    pub(super) fn show_lead_in(&mut self, number: usize, point: Vec3) {
        let (level, matcen) = (self.level(), &self.matcens[number]);
        let bolt = |spawn: Spawn| Bolt {
            texture: level.texture_name(matcen.effect_texture).map(|name| name.text().into()),
            color: color(matcen),
            slide_seconds: 0.2,
            ..Bolt::new([spawn.end, BoltEnd::Point(point)], matcen.lead_in)
        };
        let spawns = self.spawns(matcen).filter(|_| matcen.effect != NO_EFFECT);
        for bolt in spawns.map(bolt).collect::<Vec<_>>() {
            self.add_bolt(bolt);
        }
    }

    /// The disc that grows where a product is about to appear.
    pub(crate) fn draw_matcens(&self, scene: &mut Scene) {
        for matcen in self.matcens.iter().filter(|m| m.phase == LEAD_IN && m.effect != NO_EFFECT) {
            let grown = (matcen.phase_time / matcen.lead_in).min(1.0);
            if let Some((point, _)) = self.creation_point(matcen).filter(|_| grown > 0.0) {
                let size = 1.5 * self.product_radius(matcen) * grown;
                let mut disc = Sprite::new(point, size, Picture::Blob);
                disc.color = color(matcen).extend(0.7);
                scene.sprites.push(disc);
            }
        }
    }
}
