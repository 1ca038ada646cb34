//! Making a weapon's page fit to fly.

use adit_assets::GameData;
use adit_bytes::text::printable;
use adit_formats::table::{WeaponFlags, WeaponPage};

use super::stand_ins;
use crate::objects::kind::LARGEST_RADIUS;

const LONGEST: f32 = 3600.0;
const FARTHEST: f32 = 10_000.0;
const STRONGEST: f32 = 1e9;

/// A weapon's page or its stand-in, with the radius that the shot has and every number within
/// reason.
pub(crate) fn prepared(data: &GameData, name: &str) -> WeaponPage {
    let mut page = data.weapon(name).cloned().unwrap_or_else(|| stand_ins::weapon(name));
    let is_picture = WeaponFlags::LOOK_IS_IMAGE | WeaponFlags::LOOK_IS_ANIMATION;
    if page.flags.contains(WeaponFlags::CUSTOM_RADIUS) {
        page.radius = page.custom_radius;
    } else if !page.flags.intersects(is_picture) && !page.look.is_empty() {
        page.radius = data.model_reach(&page.look).unwrap_or(page.radius);
    }
    let absurd = tame(&mut page);
    if !absurd.is_empty() {
        let (name, absurd) = (printable(name), absurd.join(", "));
        log::warn!("the weapon \"{name}\" has absurd numbers, which are limited: {absurd}");
    }
    page
}

/// Brings numbers into range, and names those that were not.
fn tame(page: &mut WeaponPage) -> Vec<&'static str> {
    let physics = &mut page.physics;
    let numbers = [
        ("radius", &mut page.radius, LARGEST_RADIUS),
        ("life", &mut page.life, LONGEST),
        ("thrust time", &mut page.thrust_time, STRONGEST),
        ("mass", &mut physics.mass, STRONGEST),
        ("drag", &mut physics.drag, STRONGEST),
        ("speed", &mut physics.initial_speed, 10.0 * FARTHEST),
        ("thrust", &mut physics.full_thrust, STRONGEST),
        ("rotational drag", &mut physics.rotational_drag, STRONGEST),
        ("torque", &mut physics.full_rotational_thrust, 1000.0 * STRONGEST),
        ("restitution", &mut physics.restitution, 10.0),
        ("recoil", &mut page.recoil, STRONGEST),
        ("damage to players", &mut page.player_damage, STRONGEST),
        ("damage to objects", &mut page.object_damage, STRONGEST),
        ("blast radius", &mut page.blast_radius, FARTHEST),
        ("blast time", &mut page.blast_time, 60.0),
        ("blast damage to players", &mut page.blast_player_damage, STRONGEST),
        ("blast damage to objects", &mut page.blast_object_damage, STRONGEST),
        ("blast impulse", &mut page.blast_impulse, STRONGEST),
        ("gravity time", &mut page.gravity_time, 60.0),
        ("gravity radius", &mut page.gravity_radius, FARTHEST),
        ("explosion time", &mut page.explosion_time, 60.0),
        ("explosion size", &mut page.explosion_size, FARTHEST),
        ("particle life", &mut page.particle_life, 60.0),
    ];
    let limited =
        numbers.into_iter().filter(|(_, number, most)| number.is_nan() || number.abs() > *most);
    let limit = |(name, number, most): (_, &mut f32, f32)| {
        *number = if number.is_nan() { 0.0 } else { number.clamp(-most, most) };
        name
    };
    limited.map(limit).collect()
}
