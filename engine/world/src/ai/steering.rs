//! How an AI chooses its velocity, and turns.

use adit_formats::table::AiFlags;
use adit_level::Handle;
use glam::Vec3;

use super::pushes::Push;
use super::{AiGoalFlags, Notice};
use crate::angles::{HALF_TURN, UNITS_PER_RADIAN, looking, turn_towards};
use crate::{Movement, Object, STEP_SECONDS, World};

/// An AI that brakes onto a point has arrived when it is this near.
const ON_THE_SPOT: f32 = 0.2;
/// Slower than this, a velocity is neither faced nor kept up.
const CRAWL: f32 = 0.1;

/// What the current goal wants of an AI's velocity.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lead {
    /// To speed along this unit vector, as far as pushes allow.
    Along(Vec3),
    /// To be exactly this.
    Exactly(Vec3),
}

impl Lead {
    pub(super) const ARRIVED: Self = Self::Exactly(Vec3::ZERO);

    pub(super) fn towards(object: &Object, point: Vec3) -> Self {
        Self::Along(object.on_its_ground(point - object.position()).normalize_or_zero())
    }

    /// Towards a point, and braking so as to stop on it.
    pub(super) fn onto(object: &Object, point: Vec3) -> Self {
        let (direction, distance) = (point - object.position()).normalize_and_length();
        let (top, acceleration) = (object.ai.max_speed, object.ai.acceleration);
        if distance <= ON_THE_SPOT {
            return Self::ARRIVED;
        }
        if distance >= top * top / acceleration {
            return Self::towards(object, point);
        }
        let speed = acceleration * distance / top + 0.1;
        let overshoots = speed * STEP_SECONDS > distance;
        Self::Exactly(direction * if overshoots { distance / STEP_SECONDS + 0.09 } else { speed })
    }
}

/// What an AI turns to.
enum Facing {
    Along(Vec3),
    Exactly(Vec3, Vec3),
    AsScripted(usize, i32),
}

impl Object {
    /// For a walker, a vector less its part along the up axis.
    pub(super) fn on_its_ground(&self, vector: Vec3) -> Vec3 {
        let up = self.orientation().y_axis;
        if self.is_walker() { vector.reject_from_normalized(up) } else { vector }
    }

    /// Swings its nose towards a direction, by one step's worth.
    fn turn_to(&mut self, direction: Vec3) -> Option<()> {
        const COSINES: [f32; 2] = [0.999_847_7, 0.996_194_7];
        let (wanted, axes) = (self.on_its_ground(direction).try_normalize()?, self.orientation());
        let cosine = axes.z_axis.dot(wanted);
        // Within a degree is near enough, and for something large within five.
        if cosine >= COSINES[usize::from(self.radius > 32.0)] {
            return None;
        }
        let most = (self.ai.turn_rate * STEP_SECONDS).clamp(0.0, HALF_TURN) / UNITS_PER_RADIAN;
        let (sin, cos) = libm::sincosf(most);
        let aside = wanted.reject_from_normalized(axes.z_axis).normalize_or(axes.x_axis);
        let forward = if cosine >= cos { wanted } else { axes.z_axis * cos + aside * sin };
        self.pose.orientation = looking(forward.normalize_or(axes.z_axis), axes.y_axis);
        Some(())
    }
}

impl World {
    /// Sets an AI's velocity and turns it. Gives the thrust that cancels its drag.
    pub(super) fn steer(&mut self, handle: Handle) -> Option<Vec3> {
        let object = self.object(handle).filter(|object| object.movement != Movement::None)?;
        let ai = &object.ai;
        if !(ai.target.is_some() || ai.is_aware() || ai.has(AiFlags::PERSISTENT)) {
            return None;
        }
        let current = ai.current_goal().filter(|_| !ai.is_flocking);
        let flock = ai.is_flocking.then(|| self.flock_direction(object));
        let goal = current.and_then(|slot| ai.goal(slot));
        let (influence, pace) = goal.map_or((1.0, 1.0), |g| (g.influence, ai.pace(g.flags)));
        let is_on_errand = goal.is_some_and(|goal| goal.is_errand);
        let mut push = if flock.is_some() { Push::default() } else { self.pushes(handle)? };
        let lead = current.and_then(|slot| self.lead(handle, slot)).or(flock.map(Lead::Along));
        if let Some(Lead::Along(direction)) = lead {
            push.add(direction * influence, pace);
        }
        let way = match push.pace {
            Some(_) => {
                push.sum.try_normalize().unwrap_or_else(|| self.scatter(1.0).normalize_or_zero())
            }
            None => Vec3::ZERO,
        };
        let object = self.object_mut(handle)?;
        let (ai, pace) = (&mut object.ai, push.pace.unwrap_or(0.0));
        let change = (ai.acceleration * pace.max(1.0) * STEP_SECONDS).max(0.0);
        let velocity = match lead {
            Some(Lead::Exactly(velocity)) => velocity,
            _ => object.velocity.move_towards(way * pace * ai.max_speed, change),
        } * object.slowing;
        (ai.direction, ai.is_on_errand) = (push.sum, is_on_errand);
        object.velocity = if velocity.is_finite() { velocity } else { Vec3::ZERO };
        let speed = object.velocity.length();
        let is_kept_up = speed > CRAWL && speed <= 2.0 * ai.max_speed;
        let thrust = is_kept_up.then(|| object.velocity * object.physics.drag);
        if !ai.is_docking {
            self.face_its_way(handle, flock, push.pace.is_some());
        }
        thrust.filter(|thrust| thrust.is_finite())
    }

    fn face_its_way(&mut self, handle: Handle, flock: Option<Vec3>, is_pushed: bool) -> Option<()> {
        let facing = flock.map(Facing::Along).or(self.facing(self.object(handle)?, is_pushed));
        match facing? {
            Facing::Along(direction) => _ = self.object_mut(handle)?.turn_to(direction),
            Facing::Exactly(forward, up) => {
                let object = self.object_mut(handle)?;
                let limit = object.ai.turn_rate.max(0.0) * STEP_SECONDS;
                object.pose.orientation = turn_towards(object.orientation(), forward, up, limit);
            }
            Facing::AsScripted(slot, id) => {
                self.notify_of(handle, Notice::ScriptedOrientation, None, Some((slot, id)), 0);
            }
        }
        Some(())
    }

    fn facing(&self, object: &Object, is_pushed: bool) -> Option<Facing> {
        use AiGoalFlags as F;
        let ai = &object.ai;
        let onward =
            || (object.velocity.length() > CRAWL).then_some(Facing::Along(object.velocity));
        let at = |point: Vec3| Some(Facing::Along(point - object.position()));
        let current = ai.current_goal().and_then(|slot| Some((slot, ai.goal(slot)?)));
        match current {
            Some((_, goal)) if goal.has(F::FACE_TARGET) => {
                return if ai.target.is_some() { at(ai.remembered_point) } else { onward() };
            }
            Some((_, goal)) if goal.has(F::FACE_OBJECT) => {
                return at(self.object(ai.object_of(goal)?)?.position());
            }
            Some((_, goal)) if goal.has(F::FACE_VELOCITY) => return onward(),
            Some((slot, goal)) if goal.has(F::KEEP_ORIENTATION) => {
                return Some(Facing::AsScripted(slot, goal.id));
            }
            Some((_, goal)) if goal.has(F::NODE_ORIENTATION) => {
                let (forward, up) = self.path_facing(goal, object.position())?;
                return Some(Facing::Exactly(forward, up));
            }
            Some((_, goal)) if goal.has(F::FACE_FORWARD_AND_UP) => {
                return Some(Facing::Exactly(goal.forward, goal.up));
            }
            Some((_, goal)) if goal.has(F::FACE_FORWARD) => {
                return Some(Facing::Along(goal.forward));
            }
            Some((_, goal)) if goal.is_errand => {
                return onward().map(|_| Facing::Exactly(object.velocity, Vec3::Y));
            }
            _ => {}
        }
        let is_on_watch = ai.has(AiFlags::FIRES)
            && !ai.has(AiFlags::AVOIDS_FRIENDS)
            && ai.blended().next().is_none()
            && self.time() - ai.seen_time.min(ai.heard_time) < 5.0;
        let is_heedless = ai.has(AiFlags::FACES_VELOCITY)
            || ai.target.is_none()
            || !ai.is_alert() && ai.settings.aggression < 0.4;
        let turns = current.is_some() || is_pushed || is_on_watch;
        turns.then(|| if is_heedless { onward() } else { at(ai.remembered_point) })?
    }
}
