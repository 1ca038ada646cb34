//! Where objects are, and what they can see.

use adit_level::{Handle, Location};
use adit_world::{Object, Probe, ProbeFlags, Surface};
use glam::Vec3;

use super::Entry;
use crate::value::raw;
use crate::{Context, NONE};

pub(super) const FUNCTIONS: &[Entry] = functions! { cx;
    qObjRoom(object: Handle) => cx.world.object(object)?.location().to_bits().cast_signed();
    qObjOnTerrain(object: Handle) =>
        !matches!(cx.world.object(object).map(Object::location), Some(Location::Room(_)));
    qObjectPosition(object: Handle, axis: usize) => *position(cx, object).to_array().get(axis)?;
    qObjGetDistance(first: Handle, second: Handle) =>
        position(cx, first).distance(position(cx, second));
    qPlayerClosest(object: Handle, variable: usize) => {
        let ship = cx.world.ship();
        let distance = position(cx, object).distance(ship.position());
        cx.host.shared.borrow_mut().set_variable(variable, distance);
        raw(ship.handle())
    };

    qObjCanSeeObj(target: Handle, cone: f32, viewer: Handle) => faces(cx, viewer, target, cone)?;
    qObjCanSeeObjAdvanced(target: Handle, cone: f32, viewer: Handle, flags: u32) =>
        faces(cx, viewer, target, cone)? && has_clear_line(cx, viewer, target, flags)?;
    qObjCanSeePlayer(cone: f32, viewer: Handle, reach: f32) => faces_ship(cx, viewer, cone, reach)?;
    qObjCanSeePlayerAdvanced(cone: f32, viewer: Handle, reach: f32, flags: u32) =>
        raw(ship_seen(cx, viewer, cone, reach, flags)) != NONE;
    qObjCanSeePlayerAdvancedWithStore(
        slot: usize, cone: f32, viewer: Handle, reach: f32, flags: u32
    ) => {
        let seen = raw(ship_seen(cx, viewer, cone, reach, flags));
        if let Some(saved) = cx.host.shared.borrow_mut().objects.get_mut(slot) {
            *saved = seen;
        }
        seen != NONE
    };
};

/// A missing object counts as being at the origin.
fn position(cx: &Context, object: Handle) -> Vec3 {
    cx.world.object(object).map_or(Vec3::ZERO, Object::position)
}

/// Whether the target is within a cone of this many degrees across.
fn faces(cx: &Context, viewer: Handle, target: Handle, cone: f32) -> Option<bool> {
    let (viewer, target) = (cx.world.object(viewer)?, cx.world.object(target)?);
    let direction = (target.position() - viewer.position()).normalize_or_zero();
    Some(
        cone >= 360.0
            || direction.dot(viewer.orientation().z_axis) > libm::cosf((cone / 2.0).to_radians()),
    )
}

fn faces_ship(cx: &Context, viewer: Handle, cone: f32, reach: f32) -> Option<bool> {
    let ship = cx.world.ship();
    let is_near = position(cx, viewer).distance(ship.position()) < reach;
    Some(is_near && faces(cx, viewer, ship.handle(), cone)?)
}

fn has_clear_line(cx: &Context, viewer: Handle, target: Handle, flags: u32) -> Option<bool> {
    let from = cx.world.object(viewer)?;
    let mut ray = Probe::ray(from.position(), from.location(), position(cx, target));
    (ray.flags, ray.ignore) =
        (ProbeFlags::from_bits_truncate(flags) | ProbeFlags::OBJECTS, Some(viewer));
    Some(
        cx.world
            .cast_for_script(&ray, &[])
            .is_none_or(|(contact, _)| contact.surface == Surface::Object(target)),
    )
}

fn ship_seen(cx: &Context, viewer: Handle, cone: f32, reach: f32, flags: u32) -> Option<Handle> {
    let (ship, flags) = (cx.world.player().ship(), flags | ProbeFlags::ONLY_PLAYERS.bits());
    (faces_ship(cx, viewer, cone, reach)? && has_clear_line(cx, viewer, ship, flags)?)
        .then_some(ship)
}
