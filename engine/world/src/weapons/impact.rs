//! What a shot does to the wall or the object that it hits.

use adit_formats::model;
use adit_formats::table::{PhysicsFlags, TextureFlags, WeaponFlags, WeaponPage};
use adit_level::{Handle, ObjectType};
use glam::Vec3;

use super::flight::face_velocity;
use super::{Blast, Perch};

use crate::angles::UNITS_PER_RADIAN;
use crate::objects::SHOT;
use crate::rooms::Material;
use crate::space::mesh::Piece;
use crate::{
    Contact, Damage, DamageKind, Happening, Movement, Object, STEP_SECONDS, Surface, World, sounds,
};

const SHATTER_SPARKS: usize = 12;
/// Taking away a little more than all motion into a wall keeps the next pass clear of it.
const OVERCLIP: f32 = 1.001;
const SHIP_RESTITUTION: f32 = 0.1;

fn is_beam(page: &WeaponPage) -> bool {
    page.flags.contains(WeaponFlags::ELECTRICAL)
}

impl World {
    /// Answers a contact. `None` ends the shot's move.
    pub(super) fn hit(
        &mut self,
        handle: Handle,
        page: &WeaponPage,
        contact: &Contact,
    ) -> Option<()> {
        let lives = match contact.surface {
            Surface::Object(target) => match self.liquid_on(target, contact.point) {
                Some(material) => self.hit_wall(handle, page, contact, material),
                None => self.hit_victim(handle, page, target, contact),
            },
            Surface::Boundary => None,
            _ => self.hit_wall(handle, page, contact, self.material_of(contact.surface)),
        };
        let shot = self.object_mut(handle)?;
        shot.is_doomed |= lives.is_none();
        lives.filter(|()| shot.shot.perch.is_none())
    }

    /// The water, lava or volatile face of a building that a point lies on.
    pub(crate) fn liquid_on(&self, handle: Handle, point: Vec3) -> Option<Material> {
        const NEAR: f32 = 0.05;
        let liquid = TextureFlags::WATER | TextureFlags::LAVA | TextureFlags::VOLATILE;
        let object = self.object(handle).filter(|o| o.object_type() == ObjectType::BUILDING)?;
        let model = &object.kind.shape.as_ref()?.model;
        let flags_of = |name: &String| self.data().model_texture(name).page.flags & liquid;
        let flags: Vec<TextureFlags> = model.textures.iter().map(flags_of).collect();
        flags.iter().any(|flags| !flags.is_empty()).then_some(())?;
        let local = object.orientation().transpose() * (point - object.position());
        model.submodels.iter().zip(self.parts(object)).find_map(|(part, place)| {
            let at = place.inverse().transform_point3(local);
            part.faces.iter().find_map(|face| {
                let model::Material::Texture(index) = face.material else { return None };
                let flags = *flags.get(index).filter(|flags| !flags.is_empty())?;
                let corners = face.corners.iter().map(|k| part.vertices[k.vertex].position);
                let holds =
                    |piece: &Piece| piece.height(at).abs() < NEAR && piece.inset(at) > -NEAR;
                let is_hit = Piece::cut(&corners.collect::<Vec<_>>(), 0).iter().any(holds);
                is_hit.then_some(Material { flags, bounce: None })
            })
        })
    }

    /// `None` ends the shot.
    fn hit_wall(
        &mut self,
        handle: Handle,
        page: &WeaponPage,
        contact: &Contact,
        material: Material,
    ) -> Option<()> {
        let is_matter = page.flags.contains(WeaponFlags::MATTER);
        if material.is(TextureFlags::FORCE_FIELD) && !is_matter {
            self.play_sound_from(&self.force_field_sound(), handle);
            rebound(self.object_mut(handle)?, contact.normal, 2.0);
            return Some(());
        }
        let mut perch = Perch::Wall;
        if let Surface::Face { room, face } = contact.surface {
            self.hit_triggers(room, face, handle);
            if material.is(TextureFlags::DESTROYABLE) && self.destroy_face(room, face) {
                self.play_sound_from(&self.glass_sound(), handle);
                self.emit_sparks(contact.point, SHATTER_SPARKS);
            }
            if let Some(portal) = self.level().rooms[room].faces[face].portal {
                if is_matter && material.is(TextureFlags::BREAKABLE) {
                    self.break_glass(room, portal);
                    return Some(());
                }
                perch = Perch::Portal(room, portal);
            }
        }
        if material.is(TextureFlags::WATER) {
            self.play_sound_from(sounds::WEAPON_HITS_WATER, handle);
            self.puff(contact.point);
            self.leave_robot(handle, page);
            return None;
        }
        let is_molten = material.is(TextureFlags::LAVA | TextureFlags::VOLATILE);
        if !is_molten {
            self.leave_scorch_mark(page, contact, material);
        }
        let shot = self.object_mut(handle)?;
        let hatches = page.flags.contains(WeaponFlags::LEAVES_OBJECT);
        if is_molten || hatches || is_beam(page) || !survives_wall(shot, contact.normal) {
            let sound = if is_molten { sounds::WEAPON_HITS_LAVA } else { &page.impact_sound };
            self.play_sound_from(sound, handle);
            self.explode(handle, page, Some(contact));
            self.scatter_children(handle, page, contact.normal);
            self.leave_robot(handle, page);
            return None;
        }
        let lives = glance(shot, contact.normal, perch);
        self.play_sound_from(&page.bounce_sound, handle);
        lives
    }

    /// `None` ends the shot.
    pub(super) fn hit_victim(
        &mut self,
        handle: Handle,
        page: &WeaponPage,
        target: Handle,
        contact: &Contact,
    ) -> Option<()> {
        let (of, is_ship) = (self.object(target)?.object_type(), target == self.player.ship);
        if of == SHOT {
            return self.knock(handle, target, contact).or(Some(()));
        }
        self.collide(handle, target);
        if !is_ship {
            self.play_sound_from(&page.impact_sound, handle);
        }
        self.explode(handle, page, Some(contact));
        self.blast_first(handle, target);
        if of == ObjectType::DOOR {
            self.scatter_children(handle, page, contact.normal);
        }
        let has_turned = self.leave_robot(handle, page).is_some();
        self.ai_hit_by_shot(target, handle);
        self.wound(handle, page, target, contact.point);
        if !is_beam(page) {
            self.knock(handle, target, contact);
        }
        let (shot, victim) = (self.object(handle).filter(|_| !has_turned)?, self.object(target)?);
        if shot.obeys(PhysicsFlags::STICKS) {
            let part = self.nearest_part(victim, contact.point);
            let local = self.part_pose(victim, part).inverse().carrying(shot.pose);
            stick(self.object_mut(handle)?, Perch::Object(target, part, local));
            return Some(());
        }
        (shot.obeys(PhysicsFlags::SURVIVES_HITS) && !self.is_lightmapped(victim)).then_some(())?;
        self.object_mut(handle)?.shot.last_hit = Some(target);
        Some(())
    }

    fn is_lightmapped(&self, object: &Object) -> bool {
        let placed = object.placed.and_then(|index| self.level().objects.get(index));
        placed.is_some_and(|placed| placed.lightmaps.is_some())
    }

    /// The submodel that has a vertex nearest to a point.
    fn nearest_part(&self, object: &Object, point: Vec3) -> usize {
        let Some(shape) = &object.kind.shape else { return 0 };
        let local = object.orientation().transpose() * (point - object.position());
        let parts = shape.model.submodels.iter().zip(self.parts(object)).enumerate();
        let gaps = parts.map(|(index, (part, place))| {
            let vertices = part.vertices.iter().map(|v| place.transform_point3(v.position));
            (index, vertices.map(|at| at.distance_squared(local)).fold(f32::INFINITY, f32::min))
        });
        gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
    }

    /// Deals the direct damage, and what lasts of it.
    fn wound(&mut self, handle: Handle, page: &WeaponPage, target: Handle, at: Vec3) -> Option<()> {
        let is_ship = target == self.player.ship;
        let full = if is_ship { page.player_damage } else { page.object_damage };
        let share = if is_beam(page) { STEP_SECONDS } else { 1.0 };
        let damage = Damage {
            amount: full * share * self.object(handle)?.shot.power,
            kind: match page.flags {
                _ if is_beam(page) => DamageKind::Electrical,
                flags if flags.contains(WeaponFlags::IGNITES) => DamageKind::Fire,
                flags if flags.contains(WeaponFlags::MATTER) => DamageKind::Matter,
                _ => DamageKind::Energy,
            },
            attacker: Some(self.owner(handle)),
            shot: Some(handle),
        };
        let before = self.object(target)?.shields;
        self.damage(target, damage);
        if self.object(target)?.shields < before {
            self.afflict(target, page, Damage { amount: full, ..damage });
            self.play_sound_from(&page.damage_sound, handle);
            if !is_ship {
                self.show_hit_sparks(page, at);
            }
        }
        Some(())
    }

    /// Exchanges momentum between two solid spheres.
    fn knock(&mut self, handle: Handle, target: Handle, contact: &Contact) -> Option<()> {
        let (shot, victim, normal) = (self.object(handle)?, self.object(target)?, contact.normal);
        let is_ship = target == self.player.ship;
        let at_contact = |body: &Object| {
            let spin = body.orientation() * body.spin / UNITS_PER_RADIAN;
            body.velocity + spin.cross(contact.point - body.position())
        };
        let closing = (at_contact(victim) - at_contact(shot)).dot(normal);
        let inertia = (shot.physics.mass.recip() + victim.physics.mass.recip()).recip();
        let restitution = if is_ship { SHIP_RESTITUTION } else { 1.0 };
        let impulse = normal * (1.0 + restitution) * closing * inertia;
        (closing > 0.0 && inertia > 0.0 && impulse.is_finite()).then_some(())?;
        for (body, impulse) in [(handle, impulse), (target, -impulse)] {
            let body = self.object_mut(body)?;
            if body.can_be_thrown() && !body.obeys(PhysicsFlags::SURVIVES_HITS) {
                body.push(impulse);
                body.twist(contact.point, impulse);
            }
        }
        Some(())
    }

    /// Shows a shot's explosion and sets off its blast. Beams have neither.
    pub(super) fn explode(
        &mut self,
        handle: Handle,
        page: &WeaponPage,
        contact: Option<&Contact>,
    ) -> Option<()> {
        let shot = self.object(handle).filter(|_| !is_beam(page))?;
        let (center, location, weapon) = (shot.position(), shot.location, shot.kind.name.clone());
        let attacker = Some(self.owner(handle));
        self.report(Happening::ShotExploded { shot: handle, weapon, position: center });
        let harm = Damage::new(page.blast_object_damage, DamageKind::Blast);
        self.blasts.extend((page.blast_radius > 0.0).then(|| Blast {
            center,
            location,
            radius: page.blast_radius,
            seconds: page.blast_time,
            born: self.time(),
            to_ship: page.blast_player_damage,
            to_others: Damage { attacker, shot: Some(handle), ..harm },
            impulse: page.blast_impulse,
            reached: [handle].into(),
        }));
        if page.flags.contains(WeaponFlags::GRAVITY_FIELD) {
            self.open_gravity_field(page, center, location, attacker);
        }
        let is_on_pilot = contact.is_some_and(|c| c.surface == Surface::Object(self.player.ship));
        if page.flags.contains(WeaponFlags::MATTER) || !is_on_pilot {
            self.show_explosion(page, center, contact);
        }
        Some(())
    }
}

fn survives_wall(shot: &Object, normal: Vec3) -> bool {
    let threshold = shot.physics.glancing_cosine;
    let glances = threshold > 0.0 && -shot.velocity.normalize_or_zero().dot(normal) <= threshold;
    shot.physics.bounce_limit > 0 || shot.obeys(PhysicsFlags::STICKS) || glances
}

/// Makes a shot stick, bounce or slide. `None` ends it.
fn glance(shot: &mut Object, normal: Vec3, perch: Perch) -> Option<()> {
    let limit = shot.physics.bounce_limit;
    if shot.obeys(PhysicsFlags::STICKS) && limit <= 0 {
        stick(shot, perch);
    } else if shot.obeys(PhysicsFlags::BOUNCES) {
        shot.physics.bounce_limit = (limit != 0).then_some(limit.saturating_sub(1).max(-1))?;
        rebound(shot, normal, OVERCLIP.max(1.0 + shot.physics.restitution));
    } else {
        shot.velocity -= normal * shot.velocity.dot(normal) * OVERCLIP;
    }
    Some(())
}

fn rebound(shot: &mut Object, normal: Vec3, strength: f32) {
    shot.velocity -= normal * shot.velocity.dot(normal) * strength;
    face_velocity(shot);
    shot.shot.thrust = shot.orientation().z_axis * shot.shot.thrust.length();
    (shot.shot.has_rebounded, shot.shot.last_hit) = (true, None);
}

fn stick(shot: &mut Object, perch: Perch) {
    (shot.movement, shot.velocity, shot.spin) = (Movement::None, Vec3::ZERO, Vec3::ZERO);
    shot.shot.perch = Some(perch);
}
