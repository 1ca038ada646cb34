//! Seeing and hearing.

use adit_formats::table::{AiFlags, Team};
use adit_level::Handle;
use glam::Vec3;

use super::notice::Voice;
use super::{AiStatus, Bearing, MOSTLY_AWARE, Notice};
use crate::motion::integrate;
use crate::space::mesh::is_sane;
use crate::{Movement, Object, Probe, SoundSource, World};

/// By difficulty, the factor on the ranges of sight.
const SIGHT: [f32; 5] = [0.8, 0.9, 1.0, 1.1, 1.2];
/// How far into other rooms an AI sees, before and after it is alert.
const SIGHT_RANGES: [f32; 2] = [500.0, 800.0];
/// The seconds for which one sighting will do.
const FRESH: f32 = 0.35;
/// The seconds after a sighting for which an AI goes on looking often.
const WATCHFUL: f32 = 7.0;
const PLAINLY_VISIBLE: f32 = 3.0;
/// The most objects that one noise reaches.
const MOST_HEARERS: usize = 50;
/// How far a shot, or a change of weapon, is heard.
pub(crate) const CLICK_RANGE: f32 = 60.0;

impl Object {
    /// The distance between its sphere and one of the same size as `other`'s around a point.
    pub(super) fn gap_to(&self, point: Vec3, other: &Self) -> f32 {
        (self.position().distance(point) - self.radius - other.radius).max(0.0)
    }
}

impl World {
    /// From 0, for what is cloaked, to 3.
    pub(super) fn visibility(&self, target: &Object, viewer: &Object) -> f32 {
        const BEAM_COSINE: f32 = 0.965;
        if target.cloak_seconds <= 0.0 {
            return PLAINLY_VISIBLE;
        }
        let mut visibility = if target.burning.current() > 0.0 { 1.75 } else { 0.0 };
        if target.handle == self.player.ship {
            let towards = (viewer.position() - target.position()).normalize_or_zero();
            let dazzles = target.orientation().z_axis.dot(towards) > BEAM_COSINE;
            visibility += f32::from(self.player.is_afterburning());
            visibility += f32::from(self.player.headlight && dazzles);
        }
        visibility.min(PLAINLY_VISIBLE)
    }

    /// Where a shot would meet the target.
    fn aim_point(&self, object: &Object, target: &Object) -> Vec3 {
        let (ai, centre) = (&object.ai, target.position());
        let skill = if ai.settings.flags.team() == Team::Rebel { 2 } else { self.difficulty() };
        if skill == 0 || ai.weapon_speed == 0.0 {
            return centre;
        }
        let (direction, distance) = (centre - object.position()).normalize_and_length();
        let closing = ai.weapon_speed - target.velocity.dot(direction);
        let (visibility, accuracy) = (self.visibility(target, object), ai.settings.lead_accuracy);
        if closing <= 0.0 || visibility < 1.0 {
            return centre;
        }
        let seconds = accuracy * distance / closing;
        let foresees = skill >= 2 && accuracy >= 0.4 && visibility > 2.0;
        let lead = if foresees && target.handle == self.player.ship {
            let thrust = self.player.thrust;
            integrate(target.physics.mass, target.physics.drag, target.velocity, thrust, seconds).0
        } else {
            target.velocity * seconds
        };
        Some(centre + lead).filter(|&point| is_sane(point)).unwrap_or(centre)
    }

    pub(super) fn look_axis(&self, object: &Object) -> Vec3 {
        let along_gun = || self.aiming_gun(object, 0).map(|(_, direction)| direction);
        match object.ai.settings.flags {
            flags if flags.contains(AiFlags::LOOKS_UP) => Some(object.orientation().y_axis),
            flags if flags.contains(AiFlags::LOOKS_ALONG_GUN) => along_gun(),
            _ => None,
        }
        .unwrap_or(object.orientation().z_axis)
    }

    pub(super) fn has_in_view(&self, object: &Object, direction: Vec3) -> bool {
        let cosine = object.ai.settings.field_of_view;
        cosine <= -1.0 || direction.dot(self.look_axis(object)) >= cosine
    }

    /// Whether a ray between two centres meets no wall, and no other object that `stops` it.
    pub(super) fn has_line_to(
        &self,
        object: &Object,
        target: &Object,
        stops: impl Fn(&Object) -> bool,
    ) -> bool {
        let trace = self.trace(&Probe::line(object, target.position()), 0.0, |other| {
            other.handle != target.handle && stops(other) && !self.are_joined(object, other)
        });
        trace.contact.is_none()
    }

    /// Looks for the target.
    pub(super) fn look(&mut self, handle: Handle) -> Option<()> {
        let (now, object) = (self.time(), self.object(handle)?);
        let ai = &object.ai;
        let target = ai.target.and_then(|target| self.object(target));
        let Some(target) = target.filter(|target| self.may_see(object.location, target.location))
        else {
            let own = target.is_none().then_some(object.position());
            let ai = self.mind(handle)?;
            ai.remembered_point = own.unwrap_or(ai.remembered_point);
            ai.status.remove(AiStatus::SEES_TARGET);
            return None;
        };
        let point = self.aim_point(object, target);
        let direction = (point - object.position()).normalize_or(object.orientation().z_axis);
        let actual = Bearing { direction, distance: object.gap_to(point, target) };
        let range = SIGHT_RANGES[usize::from(ai.is_alert())] * SIGHT[self.difficulty()];
        let may_see = self.has_in_view(object, direction)
            && (object.location == target.location || actual.distance <= range)
            && (target.handle != self.player.ship || self.player.is_alive())
            && target.is_present()
            && self.visibility(target, object) > 0.0;
        let looks = may_see && now - ai.seen_time > FRESH && now >= ai.next_look_time;
        let is_reckless = ai.settings.aggression > 0.7;
        let stops = |other: &Object| !is_reckless || other.movement == Movement::None;
        let sees = looks && self.has_line_to(object, target, stops);
        let is_news = now - ai.seen_time > WATCHFUL || ai.awareness == 0.0;
        let target = target.handle;
        let scatter = if looks { self.between(0.9, 1.1) } else { 1.0 };
        let ai = self.mind(handle)?;
        ai.actual = actual;
        if sees {
            (ai.seen_time, ai.remembered_point) = (now, point);
            ai.rouse(MOSTLY_AWARE);
        }
        let is_in_sight = sees || may_see && ai.status.contains(AiStatus::SEES_TARGET);
        ai.status.set(AiStatus::SEES_TARGET, is_in_sight);
        if is_in_sight {
            ai.perceived = actual;
        }
        if looks {
            let is_watchful = is_in_sight || now - ai.seen_time < WATCHFUL;
            ai.next_look_time = now + scatter * if is_watchful { 0.15 } else { 2.0 };
        }
        if sees {
            is_news.then(|| self.voice(handle, Voice::SeesTarget));
            self.notify(handle, Notice::SeesTarget, Some(target));
        }
        Some(())
    }

    /// Rouses an AI and tells it where its target is, as heard or else as seen.
    pub(super) fn give_away_target(&mut self, handle: Handle, is_heard: bool) -> Option<()> {
        let (now, object) = (self.time(), self.object(handle).filter(|object| object.thinks())?);
        let target = object.ai.target.and_then(|target| self.object(target));
        let point = target.map(|target| self.aim_point(object, target));
        let ai = self.mind(handle)?;
        ai.rouse(MOSTLY_AWARE);
        ai.remembered_point = point?;
        *(if is_heard { &mut ai.heard_time } else { &mut ai.seen_time }) = now;
        Some(())
    }

    /// The pilot makes a noise that robots of ordinary hearing notice within `range`.
    pub fn make_noise(&mut self, range: f32) {
        let (centre, location) = (self.ship().position(), self.ship().location);
        for handle in self.nearby(centre, location, range, MOST_HEARERS, false, Object::is_actor) {
            let hears = |o: &Object| o.position().distance(centre) < range * o.ai.settings.hearing;
            if self.object(handle).is_some_and(hears) {
                self.give_away_target(handle, true);
            }
        }
    }

    /// Plays a sound on the ship, which robots hear as far as it carries.
    pub(crate) fn play_noise(&mut self, name: &str, volume: f32) {
        self.play_sound_on(name, self.player.ship, volume);
        self.noise_of(name, volume);
    }

    /// The same, for a sound that is being played already.
    pub(crate) fn noise_of(&mut self, name: &str, volume: f32) {
        if let Some(sound) = self.sound(name, SoundSource::Flat, volume) {
            self.make_noise(sound.far * sound.volume);
        }
    }
}
