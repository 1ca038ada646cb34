//! Who is against whom, and how an AI comes by its target.

use adit_formats::table::{AiFlags, AiSenses, Team};
use adit_level::{Handle, ObjectType};

use super::notice::Voice;
use super::{AiStatus, FULLY_AWARE, Notice};
use crate::{Movement, Object, World};

/// How far rebels and hostiles look for an enemy, and among how many objects.
const HUNTING_RANGE: f32 = 500.0;
const MOST_CANDIDATES: usize = 50;
const FLINCH_CHANCE: f32 = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Regard {
    Enemy,
    Friend,
    Neither,
}

impl Object {
    fn team(&self) -> Option<Team> {
        match self.object_type() {
            ObjectType::PLAYER => Some(Team::Rebel),
            _ if !self.is_actor() => None,
            _ if self.ai.has(AiFlags::NEUTRAL_UNTIL_SHOT) => Some(Team::Neutral),
            _ => Some(self.ai.settings.flags.team()),
        }
    }
}

impl World {
    /// Whether `other` is an enemy to `of`. Only the ship and AIs have enemies, or are one.
    pub fn is_enemy(&self, of: Handle, other: Handle) -> bool {
        let pair = self.object(of).zip(self.object(other));
        pair.is_some_and(|(of, other)| self.regard(of, other) == Regard::Enemy)
    }

    /// Whether `other` is a friend to `of`.
    pub fn is_friend(&self, of: Handle, other: Handle) -> bool {
        let pair = self.object(of).zip(self.object(other));
        pair.is_some_and(|(of, other)| self.regard(of, other) == Regard::Friend)
    }

    pub(crate) fn is_rebel(&self, handle: Handle) -> bool {
        self.object(handle).and_then(Object::team) == Some(Team::Rebel)
    }

    pub(super) fn regard(&self, of: &Object, other: &Object) -> Regard {
        of.team().map_or(Regard::Neither, |team| self.regard_as(of, team, other))
    }

    fn regard_as(&self, of: &Object, own: Team, other: &Object) -> Regard {
        let Some(theirs) = other.team() else { return Regard::Neither };
        let is_kin = || {
            of.parent == Some(other.handle)
                || other.parent == Some(of.handle)
                || self.are_joined(of, other)
        };
        let is_fixture = other.movement == Movement::None && other.ai.guns.is_empty();
        match (own, theirs) {
            _ if other.ai.target == Some(of.handle) => Regard::Enemy,
            _ if is_fixture && other.handle != self.player.ship => Regard::Neither,
            (Team::Hostile, _) if is_kin() => Regard::Neither,
            (Team::Hostile, _) => Regard::Enemy,
            _ if own == theirs && own != Team::Neutral || is_kin() => Regard::Friend,
            (Team::Neutral, Team::Neutral) => Regard::Friend,
            (_, Team::Neutral) => Regard::Neither,
            (Team::Neutral, _) if of.ai.target != Some(other.handle) => Regard::Neither,
            _ => Regard::Enemy,
        }
    }

    /// Sets an AI on an object, or on nothing. It chooses again in a while, unless it lacks
    /// [`AiFlags::CHOOSES_TARGET`].
    pub fn set_target(&mut self, handle: Handle, target: Option<Handle>) -> Option<()> {
        let found = target.filter(|&target| self.object(target).is_some());
        let position = self.object(handle)?.position();
        let ai = self.ai_mut(handle)?;
        if std::mem::replace(&mut ai.target, found) != found {
            ai.status.remove(AiStatus::SEES_TARGET | AiStatus::NEAR_TARGET);
        }
        if found.is_none() {
            ai.remembered_point = position;
        }
        if found != target {
            self.notify(handle, Notice::TargetGone, target);
        }
        Some(())
    }

    pub(super) fn choose_target(&mut self, handle: Handle) -> Option<()> {
        let (now, wait, whim) = (self.time(), self.between(2.0, 4.5), self.random());
        let ai = self.mind(handle)?;
        ai.next_target_time = now + if ai.is_aware() { wait } else { 2.0 * wait };
        let target = ai.target;
        self.set_target(handle, target);
        let object = self.object(handle)?;
        let tires_of = |target: &Object| {
            target.is_guide_bot()
                || target.team() == Some(Team::Ptmc)
                    && whim < 1.0 - 1.2 * object.ai.settings.aggression
        };
        let chosen = match object.team()? {
            Team::Neutral => None,
            Team::Ptmc => {
                let kept = object.ai.target.and_then(|target| self.object(target));
                Some(kept.filter(|kept| !tires_of(kept)).map_or(self.player.ship, Object::handle))
            }
            Team::Rebel | Team::Hostile => self.best_enemy(object),
        };
        self.set_target(handle, chosen)
    }

    fn best_enemy(&self, object: &Object) -> Option<Handle> {
        let (centre, location) = (object.position(), object.location);
        let near =
            self.nearby(centre, location, HUNTING_RANGE, MOST_CANDIDATES, false, Object::is_actor);
        let is_prey = |other: &&Object| {
            other.handle != object.handle
                && self.regard(object, other) == Regard::Enemy
                && self.may_see(location, other.location)
                && other.position().distance(centre) <= HUNTING_RANGE
                && self.visibility(other, object) > 0.0
                && self.is_alive(other)
        };
        let rank = |other: &Object| {
            let (direction, distance) = (other.position() - centre).normalize_and_length();
            let is_by_angle = object.ai.has(AiFlags::TARGETS_AHEAD);
            if is_by_angle { -direction.dot(object.orientation().z_axis) } else { distance }
        };
        let mut prey: Vec<_> =
            near.iter().filter_map(|&h| self.object(h)).filter(is_prey).collect();
        prey.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        let is_door = |other: &Object| other.object_type() == ObjectType::DOOR;
        prey.into_iter().find(|other| self.has_line_to(object, other, is_door)).map(Object::handle)
    }

    fn provoke(&mut self, handle: Handle, by: Handle) -> Option<()> {
        let next = self.time() + self.between(2.0, 4.5);
        let ai = self.mind(handle)?;
        ai.settings.flags.insert(AiFlags::CHOOSES_TARGET);
        ai.next_target_time = next;
        self.set_target(handle, Some(by))
    }

    /// A shot has hit an object, and is about to harm it.
    pub(crate) fn ai_hit_by_shot(&mut self, victim: Handle, shot: Handle) {
        let shooter = self.object(shot).and_then(|shot| self.object(shot.parent?));
        let shooter = shooter.map(Object::handle);
        if let Some(shooter) = shooter {
            self.give_away_target(shooter, false);
            self.notify(shooter, Notice::HitObject, Some(victim));
        }
        if self.object(victim).is_some_and(Object::thinks) {
            self.feel_hit(victim, shooter);
            self.notify(victim, Notice::Hit, Some(shot));
        }
    }

    fn feel_hit(&mut self, handle: Handle, shooter: Option<Handle>) -> Option<()> {
        let (now, whim, flinches) = (self.time(), self.random(), self.happens(FLINCH_CHANCE));
        let object = self.object_mut(handle)?;
        let (ai, pause) = (&mut object.ai, (1.0 + object.shields / 10.0).min(4.3));
        let was_alert = ai.is_alert();
        ai.records.was_hit = true;
        if ai.settings.senses.contains(AiSenses::HITS) {
            ai.rouse(FULLY_AWARE);
            let flinches = flinches && ai.has(AiFlags::FLINCHES) && now >= ai.next_flinch_time;
            if flinches && self.flinch(handle).is_some() {
                self.mind(handle)?.next_flinch_time = now + pause;
            }
        }
        self.voice(handle, Voice::Angry);
        let (object, shooter) = (self.object(handle)?, self.object(shooter?)?);
        let (settings, by) = (&object.ai.settings, shooter.handle);
        let is_enemy = self.regard_as(object, settings.flags.team(), shooter) == Regard::Enemy;
        let turns_on_it = match shooter.team().filter(|_| by != handle)? {
            _ if by == self.player.ship => {
                is_enemy && (!was_alert || object.ai.target.is_none() || whim < 0.2)
            }
            _ if is_enemy => shooter.ai.target == Some(handle),
            _ if shooter.kind.name == object.kind.name => whim < settings.fights_own_kind,
            _ => whim < settings.fights_team,
        };
        if is_enemy {
            self.mind(handle)?.settings.flags.remove(AiFlags::NEUTRAL_UNTIL_SHOT);
        }
        turns_on_it.then(|| self.provoke(handle, by))?
    }

    /// The ship has touched an object.
    pub(crate) fn ai_touched_by_ship(&mut self, handle: Handle) -> Option<()> {
        let ship = self.player.ship;
        let is_alert = self.object(handle).filter(|object| object.thinks())?.ai.is_alert();
        if self.is_enemy(handle, ship) {
            if !is_alert || self.happens(0.5) {
                self.provoke(handle, ship);
            }
            self.give_away_target(handle, true);
            self.mind(handle)?.rouse(FULLY_AWARE);
        }
        self.voice(handle, Voice::Angry);
        self.notify(handle, Notice::Bumped, Some(ship));
        Some(())
    }
}
