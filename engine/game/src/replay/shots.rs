//! Shots and explosions. A demo records only that a gun fired, so each shot is flown again: in a
//! straight line, until it meets a wall, a door or an object.

use adit_demo::{Shot, kind};
use adit_scene::Scene;
use adit_world::{Pose, Probe};
use glam::{Mat3, Vec3};

use super::Replay;

/// The weapon whose explosion is shown for whatever dies.
const BLAST_WEAPON: &str = "Concussion";
/// A rocket that starts slowly and speeds up is flown at no less than this.
const SLOWEST_SHOT: f32 = 100.0;
/// An object's sphere is wider than its model, so a shot must come this much nearer.
const SOLID_SHARE: f32 = 0.7;

impl Replay<'_> {
    pub(super) fn weapon_name(&self, hash: u32) -> &str {
        self.weapons.get(&hash).copied().unwrap_or_default()
    }

    pub(super) fn draw_shots(&self, scene: &mut Scene) {
        for shot in self.state().shots() {
            self.draw_shot(scene, shot);
        }
        for blast in self.state().blasts() {
            self.world.draw_explosion(scene, BLAST_WEAPON, blast.position, scene.time - blast.time);
        }
    }

    fn draw_shot(&self, scene: &mut Scene, shot: &Shot) {
        let weapon = self.weapon_name(shot.weapon);
        let (page, age) = (self.world.weapon_page(weapon), (scene.time - shot.time).max(0.0));
        if age > page.life + page.explosion_time {
            return;
        }
        let speed = page.physics.initial_speed.max(SLOWEST_SHOT);
        let start = self.world.follow(shot.from.position, self.location(&shot.from), shot.origin);
        let flown = speed * age.min(page.life);
        let position = shot.origin + shot.direction * flown;
        let wall = self
            .world
            .cast(&Probe::sight(shot.origin, start, position))
            .map(|hit| hit.fraction * flown);
        let stops = wall
            .into_iter()
            .chain(self.distances_to_objects(shot))
            .filter(|&distance| distance <= flown);
        if let Some(distance) = stops.min_by(f32::total_cmp) {
            let center = shot.origin + shot.direction * (distance - page.radius);
            self.world.draw_explosion(scene, weapon, center, age - distance / speed);
        } else if age < page.life {
            let (right, up) = shot.direction.any_orthonormal_pair();
            let pose = Pose::new(position, Mat3::from_cols(right, up, shot.direction));
            self.world.draw_shot(
                scene,
                weapon,
                pose,
                self.world.follow(shot.origin, start, position).room(),
            );
        }
    }

    /// How far a shot flies to each object in its way, as those stand now.
    fn distances_to_objects(&self, shot: &Shot) -> impl Iterator<Item = f32> {
        let solid = self.state().actors().filter(|actor| {
            let object = &actor.object;
            actor.is_visible()
                && object.slot() != shot.shooter
                && ![kind::POWERUP, kind::DOOR].contains(&object.kind)
        });
        solid.filter_map(|actor| {
            let offset: Vec3 = actor.object.pose.position - shot.origin;
            let (along, radius) = (offset.dot(shot.direction), actor.object.radius * SOLID_SHARE);
            let depth = (radius * radius - (offset.length_squared() - along * along)).sqrt();
            Some(along - depth).filter(|distance| *distance >= 0.0)
        })
    }
}
