//! The end of a shot's life, and the shots and robots that it leaves.

use adit_formats::table::{WeaponFlags, WeaponPage, named};
use adit_level::{Handle, ObjectType};
use glam::Vec3;

use super::homing::bearing;
use crate::angles::{HALF_TURN, TURN, looking, rotation};
use crate::{Object, World};

/// No real weapon has so long a line of descent, and one that spawns itself ends here.
const MOST_GENERATIONS: u8 = 4;
const CONE: f32 = TURN / 16.0;
/// How far children that home look for an enemy.
const SEEKING_RANGE: f32 = 250.0;

impl World {
    pub(super) fn expire(&mut self, handle: Handle, page: &WeaponPage) -> Option<()> {
        let splits = page.flags.contains(WeaponFlags::CHILDREN_ON_TIMEOUT);
        let is_plain_matter = page.flags.contains(WeaponFlags::MATTER) && page.child_count == 0;
        if splits || is_plain_matter || page.flags.contains(WeaponFlags::EXPLODES_ON_TIMEOUT) {
            if !splits || page.flags.contains(WeaponFlags::EXPLODES_ON_TIMEOUT) {
                self.play_sound_from(&page.impact_sound, handle);
            }
            self.explode(handle, page, None);
        }
        if splits {
            self.split(handle, page);
        }
        self.leave_robot(handle, page);
        self.delete(handle);
        None
    }

    /// Sends one child straight on, and the rest round a cone.
    fn split(&mut self, handle: Handle, page: &WeaponPage) -> Option<()> {
        let weapon = self.child_weapon(handle, page)?;
        let shot = self.object(handle)?;
        let orientation = shot.orientation();
        let start = shot.position() + orientation.z_axis * shot.radius / 2.0;
        for child in 0..page.child_count {
            let direction = child.checked_sub(1).map_or(Vec3::Z, |place| {
                let round = TURN * f32::from(place) / f32::from(page.child_count - 1);
                rotation(Vec3::Z * round) * rotation(Vec3::X * -CONE).z_axis
            });
            self.launch(handle, weapon, start, orientation * direction)?;
        }
        Some(())
    }

    /// Sends children off a surface, at random or at the nearest enemy.
    pub(super) fn scatter_children(
        &mut self,
        handle: Handle,
        page: &WeaponPage,
        normal: Vec3,
    ) -> Option<()> {
        page.flags.contains(WeaponFlags::CHILDREN_ON_IMPACT).then_some(())?;
        let weapon = self.child_weapon(handle, page)?;
        let start = self.object(handle)?.position();
        let seeks = page.flags.contains(WeaponFlags::CHILDREN_HOME);
        let enemy = seeks.then(|| self.nearest_enemy(handle)).flatten().map(Object::position);
        for _ in 0..page.child_count {
            let [pitch, heading] = [(); 2].map(|()| (self.random() - 0.5) * HALF_TURN);
            let astray = looking(normal, Vec3::Y) * rotation(Vec3::new(pitch, heading, 0.0)).z_axis;
            let child =
                self.launch(handle, weapon, start, enemy.map_or(astray, |at| at - start))?;
            if enemy.is_some() {
                let haste = 0.2 + self.random();
                self.object_mut(child)?.velocity *= haste;
            }
        }
        Some(())
    }

    fn nearest_enemy(&self, handle: Handle) -> Option<&Object> {
        let shot = self.object(handle)?;
        let near = self.objects_near(shot.position(), SEEKING_RANGE);
        let enemies = near.filter(|prey| self.is_prey(prey) && self.is_quarry(shot, prey));
        let ranked = enemies.map(|prey| (bearing(shot, prey).1, prey.handle)).collect();
        self.object(self.first_in_line(handle, ranked)?)
    }

    fn child_weapon<'a>(&mut self, handle: Handle, page: &'a WeaponPage) -> Option<&'a str> {
        let other = named(&page.other_child_weapon);
        let other = other.filter(|_| self.random.u8(..100) < page.other_child_chance);
        let weapon = other.or(named(&page.child_weapon)).filter(|_| page.child_count > 0)?;
        let shot = self.object(handle)?;
        let cause = if shot.shot.generation >= MOST_GENERATIONS {
            "spawns shots without end, so the last make none"
        } else if shot.kind.is_known && self.data().weapon(weapon).is_none() {
            "releases a weapon that no mounted table has, which is left out"
        } else {
            return Some(weapon);
        };
        self.warn_once(&format!("the weapon {:?} {cause}", page.name));
        None
    }

    /// Turns a countermeasure into its robot.
    pub(super) fn leave_robot(&mut self, handle: Handle, page: &WeaponPage) -> Option<Handle> {
        let leaves = page.flags.contains(WeaponFlags::LEAVES_OBJECT);
        let name = named(&page.child_object).filter(|_| leaves)?;
        let shot = self.object(handle)?;
        self.create(ObjectType::ROBOT, name, shot.pose, shot.location, shot.parent)
    }
}
