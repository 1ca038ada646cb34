//! Turning turrets, and deciding when to fire.

use adit_formats::model::{Role, Turret};
use adit_formats::table::{AiFlags, Battery, BatteryFlags, PhysicsFlags};
use adit_level::Handle;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::moves::{ALERT, FIRING, FLINCH, RECOIL};
use super::notice::Voice;
use super::{AiStatus, Notice};
use crate::collision::Search;
use crate::objects::kind::Kind;
use crate::weapons::{Aim, Cycle};
use crate::{Animation, Object, Probe, STEP_SECONDS, World};

/// The cosine of the angle within which a gun that is still turning opens fire.
const FIRING_COSINE: f32 = 0.93;
/// By difficulty: the factor on the speed of turrets, the least spread, and the widest spread.
const BY_DIFFICULTY: [[f32; 3]; 5] = [
    [0.6, 0.3, 16768.0],
    [0.7, 0.15, 16768.0],
    [1.0, 0.0, 16768.0],
    [1.0, 0.0, 16768.0],
    [1.0, 0.0, 5000.0],
];
/// As in the game, no more of a battery's turrets turn.
const MOST_TURRETS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Swivel {
    submodel: usize,
    /// In turns, either side of 0.
    turn: f32,
    /// How far it turns either way, unless it is free.
    limit: Option<f32>,
    /// Turns a second.
    speed: f32,
    was_rising: bool,
}

/// One battery of an AI, with its turrets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Guns {
    /// Whether it aims and fires.
    pub enabled: bool,
    /// Whether it counts as having the quad powerup, which makes it wait longer.
    pub quad: bool,
    /// The frame of its own animation.
    pub frame: f32,
    cycle: Cycle,
    turrets: Vec<Swivel>,
    /// While its own animation runs: the last frame, the frames in a second, and the frame that
    /// fires if that is still to come.
    playing: Option<(f32, f32, Option<f32>)>,
    has_played: bool,
}

impl Guns {
    pub(super) fn of(kind: &Kind) -> Vec<Self> {
        let (Some(shape), Some(page)) = (&kind.shape, kind.generic()) else { return Vec::new() };
        let swivel = |&submodel: &usize| {
            let Role::Turret { arc, period, .. } = shape.model.submodels.get(submodel)?.role()
            else {
                return None;
            };
            let limit = (arc < 360.0).then_some(arc.max(0.0) / 720.0);
            let speed = if period > 0.0 { period.recip() } else { 1.0 };
            Some(Swivel { submodel, turn: 0.0, limit, speed, was_rising: false })
        };
        let batteries = shape.model.batteries.iter().take(page.batteries.len());
        let guns = batteries.map(|battery| Self {
            enabled: true,
            quad: false,
            frame: 0.0,
            cycle: Cycle { step: 0, last_fired: Some(-1.0) },
            turrets: battery.turrets.iter().filter_map(swivel).take(MOST_TURRETS).collect(),
            playing: None,
            has_played: false,
        });
        guns.collect()
    }

    /// The game time at which it last fired.
    pub fn last_fired(&self) -> f32 {
        self.cycle.last_fired.unwrap_or(-1.0)
    }

    /// Starts its wait anew from a game time.
    pub fn set_last_fired(&mut self, time: f32) {
        self.cycle.last_fired = Some(time);
    }

    /// Whether it is playing its own firing animation.
    pub fn is_animating(&self) -> bool {
        self.playing.is_some()
    }

    fn is_ready(&self, page: &Battery, now: f32) -> bool {
        self.playing.is_none() && self.cycle.is_ready(page, now, if self.quad { 1.25 } else { 1.0 })
    }
}

impl Object {
    /// How its turrets stand, by battery.
    pub fn turrets(&self) -> Vec<Turret> {
        let of_battery = |guns: &'_ Guns, swivel: &Swivel| {
            let mut turret = Turret::new(swivel.submodel, swivel.turn.rem_euclid(1.0));
            turret.frame = guns.has_played.then_some(guns.frame);
            turret
        };
        let all = self.ai.guns.iter();
        all.flat_map(|guns| guns.turrets.iter().map(move |at| of_battery(guns, at))).collect()
    }
}

impl World {
    /// The angles of an object's turrets in turns, by battery and then by turret.
    pub fn turret_angles(&self, handle: Handle) -> Vec<f32> {
        self.object(handle).iter().flat_map(|object| object.turrets()).map(|at| at.turn).collect()
    }

    /// Sets what [`Self::turret_angles`] gives.
    pub fn set_turret_angles(&mut self, handle: Handle, angles: &[f32]) {
        let guns = self.mind(handle).into_iter().flat_map(|ai| &mut ai.guns);
        for (swivel, angle) in guns.flat_map(|guns| &mut guns.turrets).zip(angles) {
            swivel.turn = (angle + 0.5).rem_euclid(1.0) - 0.5;
        }
    }

    /// The position and direction of the gun by which a battery aims.
    pub(super) fn aiming_gun(&self, object: &Object, index: usize) -> Option<(Vec3, Vec3)> {
        let place = usize::try_from(self.page_battery(object.handle, index)?.aiming_gun).ok();
        let guns = self.battery_guns(object.handle, index)?;
        self.gun(object.handle, *place.and_then(|place| guns.get(place)).or(guns.first())?)
    }

    /// The cosine between a battery's aim and the line to the remembered point.
    fn aim_of(&self, object: &Object, index: usize) -> Option<f32> {
        let (muzzle, mut direction) = self.aiming_gun(object, index)?;
        let flags = self.page_battery(object.handle, index)?.flags;
        if flags.contains(BatteryFlags::FIRES_FORWARD)
            && object.ai.guns.get(index)?.turrets.is_empty()
        {
            direction = object.orientation().z_axis;
        }
        Some(direction.dot((object.ai.remembered_point - muzzle).normalize_or_zero()))
    }

    fn guns_mut(&mut self, handle: Handle, index: usize) -> Option<&mut Guns> {
        self.mind(handle)?.guns.get_mut(index)
    }

    fn skill(&self, handle: Handle) -> [f32; 3] {
        let [speed, least, widest] = BY_DIFFICULTY[self.difficulty()];
        if self.is_rebel(handle) { [1.0, 0.0, widest] } else { [speed, least, widest] }
    }

    pub(super) fn fight(&mut self, handle: Handle) -> Option<()> {
        let (now, object) = (self.time(), self.object(handle).filter(|object| object.thinks())?);
        let ai = &object.ai;
        let is_held = self.is_in_cut_scene() && !ai.status.contains(AiStatus::FIRES_IN_CUT_SCENES);
        let aims = ai.has(AiFlags::FIRES);
        let is_keen = match aims {
            true => ai.is_alert() && ai.target.is_some() && ai.since_sensed(now) < 4.0,
            false => ai.status.contains(AiStatus::ORDERED_TO_FIRE),
        };
        if !is_keen || ai.status.contains(AiStatus::IN_MELEE) || ai.has(AiFlags::FIRING_FORBIDDEN) {
            return None;
        }
        for index in 0..ai.guns.len() {
            let object = self.object(handle)?;
            let (guns, page) = (object.ai.guns.get(index)?, self.page_battery(handle, index)?);
            let is_too_far = page.flags.contains(BatteryFlags::OWN_RANGE)
                && object.ai.actual.distance > page.aiming_limits[1];
            if !guns.enabled || aims && is_too_far {
                continue;
            }
            let is_ready = !is_held && guns.is_ready(page, now);
            for turret in 0..if aims { guns.turrets.len() } else { 0 } {
                self.swivel(handle, index, turret);
            }
            if is_ready && (!aims || self.has_shot(handle, index) == Some(true)) {
                self.order_fire(handle, index);
            }
        }
        Some(())
    }

    /// Turns a turret one step, whichever way brings its gun nearer to the remembered point.
    fn swivel(&mut self, handle: Handle, index: usize, turret: usize) -> Option<()> {
        let [factor, ..] = self.skill(handle);
        let before = *self.guns_mut(handle, index)?.turrets.get(turret)?;
        let step = before.speed * factor * STEP_SECONDS;
        let mut best = (before.turn, self.aim_of(self.object(handle)?, index)?);
        for turn in [before.turn + step, before.turn - step] {
            let turn = before.limit.map_or(turn % 1.0, |limit| turn.min(limit).max(-limit));
            self.guns_mut(handle, index)?.turrets[turret].turn = turn;
            let aim = self.aim_of(self.object(handle)?, index)?;
            if aim > best.1 {
                best = (turn, aim);
                break;
            }
        }
        let is_rising =
            if best.0 == before.turn { before.was_rising } else { best.0 > before.turn };
        self.guns_mut(handle, index)?.turrets[turret] =
            Swivel { turn: best.0, was_rising: is_rising, ..before };
        (is_rising != before.was_rising).then(|| self.voice(handle, Voice::Turret))?
    }

    /// Whether a battery that is ready should fire.
    fn has_shot(&mut self, handle: Handle, index: usize) -> Option<bool> {
        let (now, object) = (self.time(), self.object(handle)?);
        let (ai, page) = (&object.ai, self.page_battery(handle, index)?);
        let has_own_cone = page.flags.contains(BatteryFlags::OWN_CONE);
        let least = if has_own_cone { page.aiming_limits[0] } else { FIRING_COSINE };
        if ai.since_sensed(now) >= 2.0 || self.aim_of(object, index)? < least {
            return Some(false);
        }
        let is_careful = ai.settings.aggression == 0.0 && !ai.records.was_hit;
        if !is_careful || self.has_clear_shot(object, self.object(ai.target?)?) {
            return Some(true);
        }
        let later = now + self.between(1.0, 2.0);
        self.guns_mut(handle, index)?.set_last_fired(later);
        Some(false)
    }

    fn has_clear_shot(&self, object: &Object, target: &Object) -> bool {
        let search = Search { passed: super::bodies::PANES, ..Search::default() };
        let stops = |it: &Object| it.handle != target.handle && !self.are_joined(object, it);
        self.search(&Probe::line(object, target.position()), search, stops).contact.is_none()
    }

    /// Makes an AI fire a battery, after the animation that goes with it if there is one.
    pub fn order_fire(&mut self, handle: Handle, index: usize) -> Option<()> {
        let (object, page) = (self.object(handle)?, self.page_battery(handle, index)?);
        let [seconds, first, firing, last] = object.ai.guns.get(index)?.cycle.step(page)?.animation;
        if page.flags.contains(BatteryFlags::ANIMATES_BODY) {
            let (current, queued) = object.moves()?;
            if !matches!(current, ALERT | RECOIL) || matches!(queued, Some(FLINCH | FIRING)) {
                return None;
            }
            self.request_animation(handle, FIRING)?;
            self.mind(handle)?.firing = index;
            self.voice(handle, Voice::Attack);
        } else if page.flags.contains(BatteryFlags::ANIMATES_ITSELF)
            && last > first
            && seconds > 0.0
        {
            let guns = self.guns_mut(handle, index)?;
            guns.playing = Some((last, (last - first) / seconds, Some(firing.min(last))));
            (guns.frame, guns.has_played) = (first, true);
        } else {
            self.loose_volley(handle, index);
        }
        Some(())
    }

    /// The frames of the body up to the shot of the battery that is firing, or after it.
    pub(super) fn firing_animation(&self, object: &Object, is_after: bool) -> Option<Animation> {
        let page = self.page_battery(object.handle, object.ai.firing)?;
        let step = object.ai.guns.get(object.ai.firing)?.cycle.step(page)?;
        let [seconds, start, firing, end] = step.animation;
        let (first, last) = if is_after { (firing, end) } else { (start, firing) };
        let seconds = if end > start { seconds * (last - first) / (end - start) } else { 0.0 };
        Some(Animation { first, last, seconds, looping: false })
    }

    pub(super) fn fire_from_body(&mut self, handle: Handle) -> Option<()> {
        let object = self.object(handle).filter(|object| !object.is_dying())?;
        self.loose_volley(handle, object.ai.firing)
    }

    /// Runs the batteries' own animations, and keeps up a spray or a beam.
    pub(super) fn work_guns(&mut self, handle: Handle) -> Option<()> {
        let object = self.object(handle).filter(|object| !object.is_dying())?;
        let (count, firing) = (object.ai.guns.len(), object.ai.firing);
        if object.moves().is_some_and(|(current, _)| current == FIRING) {
            let page = self.page_battery(handle, firing)?;
            if page.flags.intersects(BatteryFlags::SPRAY | BatteryFlags::CONTINUOUS) {
                match object.ai.guns.get(firing)?.is_ready(page, self.time()) {
                    true => _ = self.loose_volley(handle, firing),
                    false => {
                        _ = self.with_battery(handle, firing, |world, page, cycle| {
                            world.spray(
                                handle,
                                firing,
                                page,
                                cycle.step(page).map_or(0, |s| s.gun_mask),
                            );
                        })
                    }
                }
            }
        }
        for index in 0..count {
            let guns = self.guns_mut(handle, index)?;
            let Some((last, rate, firing)) = guns.playing else { continue };
            guns.frame = (guns.frame + rate * STEP_SECONDS).min(last);
            let to_come = firing.filter(|&firing| guns.frame < firing);
            guns.playing = (guns.frame < last).then_some((last, rate, to_come));
            if to_come.is_none() && firing.is_some() {
                self.loose_volley(handle, index);
            }
        }
        Some(())
    }

    /// Lends out a battery's page and cycle together with the world.
    fn with_battery<T>(
        &mut self,
        handle: Handle,
        index: usize,
        work: impl FnOnce(&mut Self, &Battery, Cycle) -> T,
    ) -> Option<T> {
        let object = self.object(handle)?;
        let (kind, changed) = (object.kind.clone(), self.changed_battery(object, index).cloned());
        let page = changed.as_deref().or(kind.generic()?.batteries.get(index))?;
        let cycle = object.ai.guns.get(index)?.cycle;
        Some(work(self, page, cycle))
    }

    fn loose_volley(&mut self, handle: Handle, index: usize) -> Option<()> {
        let ([_, least, widest], object) = (self.skill(handle), self.object(handle)?);
        let direction = match self.page_battery(handle, index)?.flags {
            flags if flags.contains(BatteryFlags::FIRES_FORWARD) => {
                Some(object.orientation().z_axis)
            }
            flags if flags.contains(BatteryFlags::FIRES_AT_TARGET) => {
                Some(object.ai.perceived.direction)
            }
            _ => None,
        };
        let aim = Aim { direction, spread: object.ai.settings.fire_spread.max(least) * widest };
        let (cycle, speed) = self.with_battery(handle, index, |world, page, cycle| {
            let cycle = world.fire_battery(handle, index, page, cycle, aim);
            (cycle, cycle.next_weapon(page).map_or(0.0, |weapon| world.speed_of(weapon)))
        })?;
        self.guns_mut(handle, index)?.cycle = cycle;
        let ai = self.mind(handle)?;
        ai.weapon_speed = speed;
        ai.status.remove(AiStatus::ORDERED_TO_FIRE);
        self.notify_of(handle, Notice::Fired, None, None, index);
        Some(())
    }

    /// The speed that a weapon's shots keep up, or 0 if they keep none.
    fn speed_of(&self, weapon: &str) -> f32 {
        let physics = self.weapon_page(weapon).physics;
        match physics.flags {
            flags if flags.contains(PhysicsFlags::CONSTANT_VELOCITY) => physics.initial_speed,
            flags if flags.contains(PhysicsFlags::USES_THRUST) && physics.drag > 0.0 => {
                physics.full_thrust / physics.drag
            }
            _ => 0.0,
        }
    }
}
