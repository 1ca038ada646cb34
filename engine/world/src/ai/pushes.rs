//! What pushes an AI off its course: shots, objects to keep clear of, friends and walls.

use adit_formats::table::{AiFlags, TextureFlags};
use adit_level::{Handle, terrain};
use glam::Vec3;

use super::teams::Regard;
use super::{Ai, AiGoalFlags, Task};
use crate::{Object, World};

pub(super) const HAZARDS: TextureFlags =
    TextureFlags::LAVA.union(TextureFlags::VOLATILE).union(TextureFlags::FORCE_FIELD);
const MOST_NEIGHBOURS: usize = 10;
const FARTHEST_FRIEND: f32 = 180.0;
/// A guide-bot keeps this much further from shots, and this far from walls.
const GUIDE_MARGIN: f32 = 10.0;

/// The sum of some pushes.
#[derive(Clone, Copy, Default)]
pub(super) struct Push {
    pub(super) sum: Vec3,
    /// The largest factor on the AI's speed that any of them asks for. `None` if there are none.
    pub(super) pace: Option<f32>,
}

impl Push {
    pub(super) fn add(&mut self, push: Vec3, pace: f32) {
        self.sum += push;
        self.pace = Some(self.pace.map_or(pace, |other| other.max(pace)));
    }
}

impl Ai {
    /// The factor on its speed that a goal's flags ask for.
    pub(super) fn pace(&self, flags: AiGoalFlags) -> f32 {
        let settings = &self.settings;
        [1.0, settings.dodge_speed, settings.flee_speed, settings.attack_speed]
            [flags.bits() as usize >> 30]
    }
}

impl Object {
    /// How far from the centre of its wall sphere, of this radius, it minds walls.
    pub(super) fn wall_reach(&self, hull: f32) -> f32 {
        match self.ai.is_guide {
            true => GUIDE_MARGIN.max(hull + 1.0),
            false => hull + if hull >= 7.0 { 1.0 } else { 2.2 },
        }
    }
}

/// The push away from a shot's line of flight, unless it has passed or is going to miss.
pub(super) fn from_shot(object: &Object, shot: &Object) -> Option<Vec3> {
    let (margin, factor) = if object.ai.is_guide { (GUIDE_MARGIN, 20.0) } else { (0.0, 1.0) };
    let reach = (2.0 * object.radius + shot.radius).max(5.0) + margin;
    let (line, offset) = (shot.velocity.try_normalize()?, object.position() - shot.position());
    let aside = offset.reject_from_normalized(line);
    let strength = (10.0 * (1.0 - aside.length() / reach)).max(2.5) * factor;
    let away = if aside.length() > 0.01 { aside.normalize() } else { object.orientation().x_axis };
    (offset.dot(line) > 0.0 && aside.length() <= reach).then_some(away * strength)
}

/// The push that keeps the surfaces of two objects `distance` apart, if they are nearer.
fn from_object(object: &Object, other: &Object, distance: f32) -> Option<Vec3> {
    let gap = object.gap_to(other.position(), other);
    if !(gap <= distance && distance > 0.0) {
        return None;
    }
    let (offset, motion) = (object.position() - other.position(), object.velocity - other.velocity);
    let away = match offset.dot(motion) < 0.0 {
        true => offset.reject_from(motion) * distance - offset,
        false => offset,
    };
    Some(away.normalize_or(object.orientation().x_axis) * (1.0 - gap / distance))
}

impl World {
    pub(super) fn pushes(&mut self, handle: Handle) -> Option<Push> {
        let (now, object) = (self.time(), self.object(handle)?);
        let (ai, mut total) = (&object.ai, Push::default());
        let mut dodge: Option<Vec3> = None;
        for goal in ai.blended() {
            let Some(other) = ai.object_of(goal).and_then(|other| self.object(other)) else {
                continue;
            };
            let push = match goal.task {
                Task::Dodge(_) => from_shot(object, other).inspect(|&push| {
                    dodge = dodge.filter(|most| most.length() > push.length()).or(Some(push));
                }),
                Task::KeepClear(_) => from_object(object, other, goal.arrival_distance)
                    .map(|push| push * goal.influence),
                _ => None,
            };
            push.inspect(|&push| total.add(push, ai.pace(goal.flags)));
        }
        let remembered = (now < ai.dodge.1).then_some(ai.dodge.0);
        if let Some(push) = remembered.filter(|_| dodge.is_none()) {
            total.add(push, ai.settings.dodge_speed);
        }
        if ai.has(AiFlags::AVOIDS_FRIENDS) {
            let distance = ai.settings.friend_distance;
            for friend in self.friends_near(
                object,
                (distance + object.radius).min(FARTHEST_FRIEND),
                MOST_NEIGHBOURS,
            ) {
                from_object(object, friend, distance).inspect(|&push| total.add(push, 1.0));
            }
        }
        if ai.has(AiFlags::AVOIDS_WALLS) && object.velocity != Vec3::ZERO && !ai.is_docking {
            self.push_of_walls(object).inspect(|&push| total.add(push, 1.0));
        }
        if let Some(push) = dodge {
            let strongest = remembered.filter(|old| old.length() > push.length()).unwrap_or(push);
            let until = now + 1.0 + 3.0 * ai.settings.self_preservation * self.random();
            let ai = self.mind(handle)?;
            (ai.dodge, ai.records.has_dodged) = ((strongest, until), true);
        }
        Some(total)
    }

    fn friends_near(
        &self,
        object: &Object,
        reach: f32,
        most: usize,
    ) -> impl Iterator<Item = &Object> {
        self.actors_near(object, reach, most).filter(move |other| {
            self.regard(object, other) == Regard::Friend && !self.are_joined(object, other)
        })
    }

    fn push_of_walls(&self, object: &Object) -> Option<Vec3> {
        let (centre, hull) = self.wall_sphere(object);
        let reach = object.wall_reach(hull);
        let (mut sum, mut least, mut is_hazard) = (Vec3::ZERO, reach, false);
        let mut add = |normal: Vec3, distance: f32, hazard: bool| {
            sum += normal * ((reach - distance) / (reach - hull / 2.0)).clamp(0.0, 1.0);
            (least, is_hazard) = (least.min(distance), is_hazard || hazard);
        };
        self.fixed.space.pieces_under(
            centre,
            reach,
            object.location,
            &object.vicinity,
            |room, piece| {
                let distance = piece.height(centre);
                if (0.0..reach).contains(&distance)
                    && piece.is_under(centre)
                    && self.is_solid(room, piece.face)
                {
                    add(piece.normal, distance, self.face_material(room, piece.face).is(HAZARDS));
                }
            },
        );
        if object.location.room().is_none() {
            let cells = |at: f32| {
                let cell = |at: f32| ((at / terrain::CELL_SIZE) as usize).min(terrain::SIDE - 2);
                (cell(at - reach)..=cell(at + reach)).take(8)
            };
            let ground = &self.level().terrain;
            let around = cells(centre.x).flat_map(|x| cells(centre.z).map(move |z| (x, z)));
            for triangle in around.flat_map(|(x, z)| ground.triangles(x, z)) {
                let normal = upward_normal(triangle);
                let distance = (centre - triangle[0]).dot(normal);
                if (0.0..reach).contains(&distance) && object.velocity.dot(normal) <= 0.0 {
                    add(normal, distance, false);
                }
            }
        }
        let strength = 0.9 * ((reach - least) / (reach - hull)).min(1.0);
        Some(sum.try_normalize()? * strength * if is_hazard { 7.1 } else { 1.0 })
    }

    /// The way that a member of a flock flies: with the two nearest friends that it can see.
    pub(super) fn flock_direction(&self, object: &Object) -> Vec3 {
        let offset = |friend: &Object| friend.position() - object.position();
        let in_view =
            |friend: &&Object| self.has_in_view(object, offset(friend).normalize_or_zero());
        let mut friends: Vec<_> =
            self.friends_near(object, FARTHEST_FRIEND, usize::MAX).filter(in_view).collect();
        friends.sort_by(|a, b| offset(a).length().total_cmp(&offset(b).length()));
        let mut sum = Vec3::ZERO;
        for friend in friends.into_iter().take(2) {
            let (towards, distance) = offset(friend).normalize_and_length();
            let peak = |at: f32, width: f32| (1.0 - (distance - at).abs() / width).max(0.0);
            sum += friend.orientation().z_axis * peak(16.0, 6.0);
            sum += towards * (peak(90.0, 78.0) - peak(0.0, 12.0));
        }
        let mut way = sum.normalize_or(object.orientation().z_axis);
        let settings = &object.ai.settings;
        let minds = object.ai.has(AiFlags::KEEPS_HEIGHT) && object.location.room().is_none();
        if let Some(ground) = self.level().terrain.height_at(object.position()).filter(|_| minds) {
            let height = object.position().y - ground;
            let rise = f32::from(height < settings.lowest_height)
                - f32::from(height > settings.highest_height);
            way.y += rise * settings.height_weight;
        }
        way.normalize_or(object.orientation().z_axis)
    }
}

pub(super) fn upward_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
    normal * normal.y.signum()
}
