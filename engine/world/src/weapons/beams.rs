//! Shots that strike at once, and are fired on every step.

use adit_formats::table::{PhysicsFlags, WeaponPage};
use adit_level::Handle;
use adit_level::sweep::Hit;

use super::homing::bearing;
use crate::ship::FULL;
use crate::{Contact, Object, Surface, World};

const REACH: f32 = 50.0;
/// A beam that homes bends to what lies within this cosine of its direction.
const CONE: f32 = 0.8;
/// The share of what such a beam takes that goes to its shooter.
const DRAINED_SHARE: f32 = 0.1;

impl World {
    pub(super) fn fire_beam(&mut self, handle: Handle, page: &WeaponPage) -> Option<()> {
        let shot = self.object(handle)?;
        let (muzzle, direction, parent) = (shot.position(), shot.orientation().z_axis, shot.parent);
        let end = match self.beam_victim(shot) {
            Some(victim) => {
                let (target, point, before) = (victim.handle, victim.position(), victim.shields);
                let hit = Hit { fraction: 1.0, point, normal: -direction };
                self.hit_victim(handle, page, target, &Contact::new(hit, Surface::Object(target)));
                let taken = self.object(target).map_or(0.0, |victim| before - victim.shields);
                let shooter = parent.and_then(|parent| self.object_mut(parent));
                if let Some(shooter) =
                    shooter.filter(|shooter| (0.0..FULL).contains(&shooter.shields))
                {
                    shooter.shields = (shooter.shields + DRAINED_SHARE * taken.max(0.0)).min(FULL);
                }
                point
            }
            None => {
                self.object_mut(handle)?.radius = 0.0;
                let end = muzzle + direction * REACH;
                let contact = self.trace_shot(self.object(handle)?, end).contact;
                contact.inspect(|contact| _ = self.hit(handle, page, contact));
                contact.map_or(end, |contact| contact.point)
            }
        };
        self.show_beam(page, [muzzle, end]);
        self.delete(handle);
        Some(())
    }

    fn beam_victim(&self, shot: &Object) -> Option<&Object> {
        shot.obeys(PhysicsFlags::HOMING).then_some(())?;
        let is_spared = |prey: &Object| {
            Some(self.attachment_root(prey.handle)) == shot.parent || prey.is_guide_bot()
        };
        let near = self.objects_near(shot.position(), REACH).filter(|prey| self.is_prey(prey));
        let ahead = near.filter(|prey| bearing(shot, prey).0 >= CONE && !is_spared(prey));
        ahead.min_by(|a, b| bearing(shot, a).1.total_cmp(&bearing(shot, b).1))
    }
}
