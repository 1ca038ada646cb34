//! Whom the autopilot fights, and when it fires.

use adit_formats::table::SlotFlags;
use adit_world::{Controls, Object, ObjectType, Probe, World};
use glam::Vec3;

use crate::art::names;

const RANGE: f32 = 150.0;
/// Between the speeds of the ship's bolts.
const SHOT_SPEED: f32 = 330.0;
/// Missiles are kept for what is this strong, and this far from the ship.
const MISSILE_SHIELDS: f32 = 30.0;
const MISSILE_DISTANCE: f32 = 60.0;

/// The nearest enemy in plain sight. A hive counts as nearer, or its wasps would never end.
pub(super) fn foe(world: &World) -> Option<&Object> {
    let ship = world.ship();
    let distance = |object: &Object| object.position().distance(ship.position());
    let is_foe = |object: &&Object| {
        let mut line = Probe::sight(ship.position(), ship.location(), object.position());
        line.radius = 3.0;
        object.object_type() == ObjectType::ROBOT
            && object.destroyable
            && object.is_present()
            && !object.is_dying()
            && distance(object) < RANGE
            && world.cast(&line).is_none()
    };
    let rank = |it: &Object| distance(it) * if it.kind_name() == names::HIVE { 0.4 } else { 1.0 };
    world.objects().filter(is_foe).min_by(|a, b| rank(a).total_cmp(&rank(b)))
}

/// From the ship to where a shot would meet the foe.
pub(super) fn aim(world: &World, foe: &Object) -> Vec3 {
    // The nose lags behind the controls by about this long.
    const LAG: f32 = 0.2;
    let offset = foe.position() - world.ship().position();
    offset + foe.velocity * (offset.length() / SHOT_SPEED + LAG) - world.ship().velocity * LAG
}

/// Pulls the triggers that are worth pulling.
pub(super) fn fire(world: &World, foe: &Object, controls: &mut Controls) {
    let offset =
        world.ship().orientation().transpose() * (foe.position() - world.ship().position());
    let miss = if offset.z > 0.0 { offset.truncate().length() / foe.radius } else { f32::MAX };
    let charges = world.ship_page().slots[world.primary().slot].flags.contains(SlotFlags::CHARGES);
    let is_charged = world.steps() % 72 >= 48;
    controls.primary = if charges { !(is_charged && miss < 1.0) } else { miss < 2.5 };
    controls.secondary =
        miss < 0.8 && foe.shields >= MISSILE_SHIELDS && offset.z > MISSILE_DISTANCE;
}
