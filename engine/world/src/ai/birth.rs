//! Giving a new object the AI of its page.

use adit_formats::table::{
    AiFlags, AiSenses, AiSettings, GenericFlags, MovementClass, PhysicsFlags, Team,
};
use adit_level::Handle;

use super::{Ai, Guns};
use crate::objects::kind::Kind;
use crate::{Movement, Object, World};

/// No setting of a page is larger.
const WILDEST_SETTING: f32 = 1e7;
const LEAST_ROTATIONAL_DRAG: f32 = 60.0;
/// By difficulty, the factors on speed, dodge chance, dodge speed and circle distance.
const BY_DIFFICULTY: [[f32; 4]; 5] = [
    [0.7, 0.04, 0.2, 1.1],
    [0.8, 0.1, 0.3, 1.0],
    [1.0, 1.0, 1.0, 1.0],
    [1.1, 1.0, 1.25, 1.0],
    [1.2, 1.5, 1.5, 1.0],
];

impl World {
    /// Gives the AIs of a level that has just been laid out their minds.
    pub(crate) fn prepare_robots(&mut self) {
        for handle in self.objects.handles(Object::has_ai) {
            self.prepare_ai(handle);
        }
        self.stow_guide();
    }

    /// Gives a new object the AI of its page, if that has one.
    pub(crate) fn prepare_ai(&mut self, handle: Handle) -> Option<()> {
        const SENSED_AGO: f32 = 14.0;
        let object = self.object(handle).filter(|object| object.has_ai())?;
        let (kind, parent, pose) = (object.kind.clone(), object.parent, object.pose);
        let mut ai = self.ai_of(&kind, parent == Some(self.player.ship))?;
        let now = self.time();
        (ai.seen_time, ai.heard_time) = (now - SENSED_AGO, now - SENSED_AGO);
        ai.next_look_time = now + self.random();
        ai.remembered_point = pose.position;
        ai.actual.direction = pose.orientation.z_axis;
        ai.perceived = ai.actual;
        let AiSettings { ai_type, movement, .. } = ai.settings;
        let object = self.object_mut(handle)?;
        object.ai = ai;
        object.physics.flags.remove(PhysicsFlags::WIGGLES);
        object.physics.rotational_drag = object.physics.rotational_drag.max(LEAST_ROTATIONAL_DRAG);
        if movement == MovementClass::WALKING {
            object.movement = Movement::Walking;
        }
        self.set_ai_type(handle, ai_type);
        self.start_moves(handle, parent.is_some())
    }

    fn ai_of(&mut self, kind: &Kind, is_pilots: bool) -> Option<Ai> {
        let mut ai = Ai { in_control: true, ..Ai::default() };
        if !kind.is_known {
            let settings = &mut ai.settings;
            (settings.senses, settings.field_of_view, settings.hearing) =
                (AiSenses::all(), -1.0, 1.0);
            return Some(ai);
        }
        let mut page = kind.generic()?.ai_settings();
        let wild = page.confine(WILDEST_SETTING);
        if !wild.is_empty() {
            let (name, wild) = (&kind.name, wild.join(", "));
            self.warn_once(&format!("the page {name:?} has absurd AI settings: {wild}"));
        }
        if is_pilots {
            page.flags = page.flags.with_team(Team::Rebel);
        }
        if page.flags.contains(AiFlags::VARIES) {
            for pace in [&mut page.max_speed, &mut page.acceleration, &mut page.turn_rate] {
                *pace *= self.between(0.92, 1.08);
            }
        }
        if page.flags.team() != Team::Rebel && !kind.has(GenericFlags::UNSCALED_MOVEMENT) {
            let [pace, dodge_chance, dodge_speed, range] = BY_DIFFICULTY[self.difficulty()];
            if page.movement != MovementClass::WALKING {
                page.max_speed *= pace;
                page.turn_rate *= pace;
            }
            page.dodge_chance *= dodge_chance;
            page.dodge_speed *= dodge_speed;
            page.circle_distance *= range;
        }
        (ai.max_speed, ai.acceleration) = (page.max_speed, page.acceleration);
        (ai.turn_rate, ai.settings) = (page.turn_rate, page);
        ai.set_flags(page.flags);
        ai.is_flocking = page.ai_type == adit_formats::table::AiType::FLOCK;
        ai.guns = Guns::of(kind);
        if kind.shape.is_none() && ai.has(AiFlags::FIRES) {
            self.warn_once(&format!("{:?} has no model, and so no guns to fire", kind.name));
        }
        Some(ai)
    }
}
