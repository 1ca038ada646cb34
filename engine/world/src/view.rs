//! The world as a scene, drawn between its last two steps.

use std::borrow::Cow;

use adit_formats::table::{WeaponFlags, WeaponPage, named};
use adit_level::PortalFlags;
use adit_scene::{
    Beam, Blend, Camera, Fog, Light, Line, Look, ObjectClass, Picture, RoomChange, Scene, Sprite,
};
use glam::{Mat3, Vec3};

use crate::angles::tidy;
use crate::effects::Particle;
use crate::objects::SHOT;
use crate::weapons::stand_ins;
use crate::{DeathFlags, Object, Pose, RoomState, STEP_SECONDS, World};

const ZOOMED_FIELD_OF_VIEW: f32 = 18.0;
const STREAMER_OPACITY: f32 = 0.3;
const INFECTED_COLOR: Vec3 = Vec3::new(0.2, 0.9, 0.1);
const STREAK_LENGTH: f32 = 5.0;
/// Seen on an object that was given a radius of light but has no colour for it.
const PLAIN_LIGHT: Vec3 = Vec3::ONE;

impl Object {
    /// Its pose between the last two steps: 0 is the earlier one and 1 is the present.
    pub fn pose_between(&self, blend: f32) -> Pose {
        let (before, now) = (self.previous.0, self.pose);
        if before == now || blend >= 1.0 {
            return now;
        }
        let mixed: Mat3 = before.orientation * (1.0 - blend) + now.orientation * blend;
        Pose::new(before.position.lerp(now.position, blend), tidy(mixed))
    }
}

fn bounded(blend: f32) -> f32 {
    if blend < 1.0 { blend.max(0.0) } else { 1.0 }
}

impl World {
    /// The view from the ship, with shake and zoom, or else a cut-scene's, a guided missile's or
    /// that of the pilot's death. `blend` is how far the frame lies between the last two steps,
    /// from 0 to 1.
    pub fn camera(&self, blend: f32) -> Camera {
        if let Some(camera) = self.cut_scene_viewer().or(self.guided_missile()) {
            let (pose, room) = self.seen_at(camera, bounded(blend));
            return Camera::new(pose.position, pose.orientation, room);
        }
        if let Some((pose, location)) = self.death_view(bounded(blend)) {
            return Camera::new(pose.position, pose.orientation, location.room());
        }
        let (pose, room) = self.seen_at(self.ship(), bounded(blend));
        let mut camera = Camera::new(pose.position, pose.orientation * self.effects.jolt(), room);
        camera.field_of_view += (ZOOMED_FIELD_OF_VIEW - camera.field_of_view) * self.player.zoom();
        camera
    }

    /// Whether [`Self::camera`] is the view from the ship.
    pub fn is_view_from_ship(&self) -> bool {
        self.cut_scene_viewer().or(self.guided_missile()).is_none() && self.player.is_alive()
    }

    /// What the pilot sees. See [`Self::camera`].
    pub fn scene(&self, blend: f32) -> Scene {
        let is_from_ship = self.is_view_from_ship();
        let mut scene = self.draw(self.camera(blend), bounded(blend), is_from_ship);
        scene.film = self.film(bounded(blend));
        if !self.player.is_alive() {
            (scene.film.letterbox, scene.film.hides_hud) = (true, true);
        } else if is_from_ship && scene.tint.w < self.ship_tint().w {
            scene.tint = self.ship_tint();
        }
        scene
    }

    /// What any camera sees, the ship included.
    pub fn scene_from(&self, camera: Camera, blend: f32) -> Scene {
        self.draw(camera, bounded(blend), false)
    }

    fn seen_at(&self, object: &Object, blend: f32) -> (Pose, Option<usize>) {
        let (pose, (before, start)) = (object.pose_between(blend), object.previous);
        let has_stayed = start.room() == object.location.room() || blend >= 1.0;
        let location = if has_stayed {
            object.location
        } else {
            self.follow(before.position, start, pose.position)
        };
        (pose, location.room())
    }

    fn draw(&self, camera: Camera, blend: f32, is_from_ship: bool) -> Scene {
        let mut scene = Scene::new(camera);
        scene.time = (self.time() - (1.0 - blend) * STEP_SECONDS).max(0.0);
        self.draw_rooms(&mut scene, blend);
        for object in self.objects().filter(|object| object.is_present()) {
            let (pose, room) = self.seen_at(object, blend);
            if object.object_type() == SHOT {
                self.draw_flying_shot(&mut scene, object, pose, room);
                continue;
            }
            draw_light(&mut scene, object, pose);
            if let Some(mut drawn) = self.model_of(object, pose, room).filter(|_| !object.hidden) {
                drawn.is_viewer = is_from_ship && object.handle == self.player.ship;
                scene.objects.push(drawn);
            }
        }
        if self.player.headlight && self.player.is_alive() {
            let pose = self.ship().pose_between(blend);
            scene.lights.push(Light::headlight(pose.position, pose.orientation.z_axis));
        }
        self.draw_effects(&mut scene, blend);
        scene
    }

    fn draw_rooms(&self, scene: &mut Scene, blend: f32) {
        for (number, stored) in self.level().rooms.iter() {
            let Some(now) = self.room(number) else { continue };
            if let Some(door) = &now.door {
                scene
                    .doors
                    .insert(number, door.previous + (door.opening() - door.previous) * blend);
            }
            let change = room_change(&RoomState::new(stored, Vec3::ZERO), now);
            if change != RoomChange::default() {
                scene.rooms.insert(number, change);
            }
        }
        let drawn =
            |(&side, flags): (_, &PortalFlags)| (side, flags.contains(PortalFlags::RENDERED));
        scene.portals_drawn = self.portals.iter().map(drawn).collect();
        scene.faces = self.faces.clone();
    }

    fn model_of(
        &self,
        object: &Object,
        pose: Pose,
        room: Option<usize>,
    ) -> Option<adit_scene::Object> {
        let class = ObjectClass::of(object.object_type());
        let class =
            class.filter(|&class| class != ObjectClass::Ship || !self.player.is_wrecked())?;
        let is_doomed = class == ObjectClass::Ship && !self.player.is_alive();
        let dying = named(&self.ship_page().dying_model).filter(|_| is_doomed);
        let look =
            dying.map_or_else(|| class.look(object.kind.name.clone()), |m| Look::Model(m.into()));
        let mut drawn = adit_scene::Object::new(look, pose.position, pose.orientation, room);
        let fading = object.dying.filter(|dying| dying.death.flags.contains(DeathFlags::FADES));
        let left = fading.map_or(1.0, |dying| (dying.seconds / dying.death.delay).min(1.0));
        (drawn.class, drawn.placed, drawn.opacity) = (class, object.placed, object.opacity * left);
        drawn.frame = object.playback.map(|playback| playback.frame());
        drawn.turrets = object.turrets();
        drawn.deform = object.deform.current();
        drawn.page_light = object.light == Default::default() && !object.is_wreck;
        match class {
            ObjectClass::Ship if self.is_ship_flown() => drawn.thrust = 1.0,
            ObjectClass::Ship => {
                drawn.thrust = self.player.controls.forward.max(self.player.is_burning_fuel.into())
            }
            ObjectClass::Robot | ObjectClass::Other => drawn.radius = Some(object.radius),
            _ => {}
        }
        Some(drawn)
    }

    /// The page of a weapon. If the tables lack it, a stand-in.
    pub fn weapon_page(&self, name: &str) -> Cow<'_, WeaponPage> {
        self.data().weapon(name).map_or_else(|| Cow::Owned(stand_ins::weapon(name)), Cow::Borrowed)
    }

    fn draw_flying_shot(&self, scene: &mut Scene, shot: &Object, pose: Pose, room: Option<usize>) {
        let Some(page) = shot.kind.weapon() else { return };
        if pose.position == scene.camera.position {
            return scene.lights.push(Light::new(
                pose.position,
                page.light.radius,
                page.light.colour,
            ));
        }
        let (first, left) = (scene.objects.len(), (shot.shot.life / page.life).clamp(0.0, 1.0));
        self.draw_shot(scene, &shot.kind.name, pose, room);
        if let Some(ring) =
            scene.objects.get_mut(first).filter(|_| page.flags.contains(WeaponFlags::RING))
        {
            (ring.radius, ring.opacity) = (Some(shot.radius), left);
        }
        let parent = shot.parent.and_then(|parent| self.object(parent));
        if let Some(parent) = parent.filter(|_| page.flags.contains(WeaponFlags::STREAMER)) {
            let tail =
                pose.position - pose.orientation.z_axis * pose.position.distance(parent.position());
            let mut streamer =
                Line::new([pose.position, tail], page.light.colour.extend(STREAMER_OPACITY * left));
            streamer.fades = true;
            scene.lines.push(streamer);
        }
    }

    /// Adds a shot in flight to a scene.
    pub fn draw_shot(&self, scene: &mut Scene, weapon: &str, pose: Pose, room: Option<usize>) {
        let Pose { position, orientation } = pose;
        let page = self.weapon_page(weapon);
        if matches!(page, Cow::Borrowed(_)) && !page.look.is_empty() {
            let shot =
                adit_scene::Object::new(Look::Weapon(weapon.into()), position, orientation, room);
            scene.objects.push(shot);
            return;
        }
        let (color, tail) = (page.light.colour, position - orientation.z_axis * STREAK_LENGTH);
        scene.lights.push(Light::new(position, page.light.radius, color));
        let mut streak = Beam::new([tail, position], page.radius.min(0.5), color.extend(2.0));
        let mut glow = Sprite::new(position, 2.0 * page.radius, Picture::Blob);
        glow.color = color.extend(1.0);
        if page.flags.contains(WeaponFlags::MATTER) {
            (streak.color, streak.blend) = (Vec3::splat(0.5).extend(1.0), Blend::Alpha);
            glow.position = tail;
        }
        scene.beams.push(streak);
        scene.sprites.push(glow);
    }

    /// Adds to a scene the explosion of a weapon, `age` seconds old. An old one adds nothing.
    pub fn draw_explosion(&self, scene: &mut Scene, weapon: &str, center: Vec3, age: f32) {
        Particle::explosion(&self.weapon_page(weapon), center).draw(scene, age);
    }
}

fn room_change(stored: &RoomState, now: &RoomState) -> RoomChange {
    fn changed<T: PartialEq>(before: T, after: T) -> Option<T> {
        (before != after).then_some(after)
    }
    let fog = |room: &RoomState| {
        room.fog_on.then_some(Fog { color: room.fog.color, depth: room.fog.depth })
    };
    let mut change = RoomChange::default();
    change.fog = changed(fog(stored), fog(now));
    change.pulse = changed(stored.pulse, now.pulse);
    change.strobe = changed(stored.strobe, now.strobe);
    change.flicker = changed(stored.flicker, now.flicker);
    change
}

/// The light of an object whose page no longer describes it.
fn draw_light(scene: &mut Scene, object: &Object, pose: Pose) {
    if object.infected && !object.hidden {
        let mut halo = Sprite::new(pose.position, 1.5 * object.radius, Picture::Blob);
        halo.color = INFECTED_COLOR.extend(0.5);
        scene.sprites.push(halo);
    }
    let radius = object.light_radius();
    if object.light == Default::default() || !(radius > 0.0 && radius.is_finite()) {
        return;
    }
    let own = Some(object.kind.light().colour).filter(|&color| color != Vec3::ZERO);
    let color = object.light.color.or(own).unwrap_or(PLAIN_LIGHT);
    let sign = if object.light.negative { -1.0 } else { 1.0 };
    scene.lights.push(Light::new(pose.position, radius * Light::OBJECT_REACH, color * sign));
}
