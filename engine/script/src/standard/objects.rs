//! Objects: their state, life, movement, animation and attachments.

use adit_formats::table::{PhysicsFlags, WeaponFlags};
use adit_level::Handle;
use adit_world::{Animation, Damage, DamageKind, Death, DeathFlags, Joint, Object};

use super::{Entry, scaled};
use crate::value::raw;
use crate::{Context, NONE};

const FLARE: &str = "Yellow flare";
const DEATH_SIZE_SHIFT: u32 = 10;
const KILLING_DAMAGE: f32 = 1000.0;

pub(super) const FUNCTIONS: &[Entry] = functions! { cx;
    qObjExists(object: Handle) => cx.world.object(object).is_some();
    qObjType(object: Handle) => type_of(cx, object);
    qObjIsType(object: Handle, wanted: i32) => type_of(cx, object) == wanted;
    qObjParent(object: Handle) => raw(cx.world.owner(object));
    qObjCountTypeID(wanted: i32, kind: &str) => {
        let is_one = |o: &&Object| o.is_present() && adit_bytes::text::same(o.kind_name(), kind);
        let objects = cx.world.objects().filter(|o| i32::from(o.object_type().0) == wanted);
        objects.filter(is_one).count() as i32
    };

    aObjGhostSet(on: bool, object: Handle) => cx.world.set_ghost(object, on);
    aObjHide(object: Handle) => cx.world.object_mut(object)?.hidden = true;
    aObjDelete(object: Handle) => cx.world.delete(object);
    aObjDestroy(object: Handle) => cx.world.kill_by(object, None, KILLING_DAMAGE, None);
    aObjKill(object: Handle, delay: i32, size: u32, flags: u32, least: f32, most: f32) => {
        let waits = if delay == 2 { DeathFlags::ANIMATED.bits() } else { 0 };
        let flags = DeathFlags::from_bits_retain(flags | size << DEATH_SIZE_SHIFT | waits);
        let delay = if delay == 0 { 0.0 } else { cx.world.random_between(least, most) };
        cx.world.kill_by(object, None, KILLING_DAMAGE, Some(Death { flags, delay }));
    };
    aSetScriptedDeath(object: Handle, on: bool) => cx.world.object_mut(object)?.awaits_death = on;

    aDestroyAllRobotsInit() => cx.host.shared.borrow_mut().spared = Default::default();
    aDestroyAllRobotsSpareHandle(robot: Handle) =>
        spare(&mut cx.host.shared.borrow_mut().spared.0, robot);
    aDestroyAllRobotsSpareType(kind: &str) =>
        spare(&mut cx.host.shared.borrow_mut().spared.1, kind.into());
    aDestroyAllRobotsEnd() => {
        let (robots, kinds) = std::mem::take(&mut cx.host.shared.borrow_mut().spared);
        if robots.len() + kinds.len() > 0 {
            cx.world.remove_robots_except(&robots, &kinds);
        }
    };

    qObjShields(object: Handle) => cx.world.object(object).map_or(-1.0, |found| found.shields);
    qObjShieldsOriginal(object: Handle) => cx.world.page_shields(object).unwrap_or(-1.0);
    aObjSetShields(object: Handle, shields: f32) => cx.world.set_shields(object, shields);
    aObjApplyDamage(object: Handle, amount: f32) => {
        let mut damage = Damage::new(amount, DamageKind::Scripted);
        damage.attacker = Some(object);
        cx.world.damage(object, damage);
    };
    aObjMakeInvuln(object: Handle, seconds: f32) => cx.world.protect(object, Some(seconds));
    aObjMakeVulnerable(object: Handle) => cx.world.protect(object, None);
    aSetObjectOnFire(object: Handle, seconds: f32, rate: f32) =>
        cx.world.ignite(object, seconds, rate, None);

    aObjFireWeapon(weapon: &str, gun: i32, object: Handle) => fire(cx, weapon, gun, object);
    aObjFireFlare(gun: i32, object: Handle) => fire(cx, FLARE, gun, object);
    qObjDamage(shot: Handle) => cx.world.shot_damage(shot)?;
    qObjIsEnergyWeapon(shot: Handle) =>
        !cx.world.weapon_of(shot)?.flags.contains(WeaponFlags::MATTER);

    aObjPlayAnim(object: Handle, first: f32, last: f32, seconds: f32, looping: bool) =>
        cx.world.play_animation(object, Animation { first, last, seconds, looping }, false, None, "")?;
    qObjAnimFrame(object: Handle) => cx.world.animation_frame(object)?;

    aObjSetVelocity(object: Handle, x: f32, y: f32, z: f32, speed: f32) =>
        cx.world.object_mut(object)?.velocity = scaled(x, y, z, speed);
    aObjSetMovementType(object: Handle, number: i32) => cx.world.set_movement_type(object, number);
    aPhysFlags(on: bool, flags: u32, object: Handle) =>
        cx.world.object_mut(object)?.physics.flags.set(PhysicsFlags::from_bits_retain(flags), on);
    aObjGravityEnable(on: bool, object: Handle) =>
        cx.world.object_mut(object)?.physics.flags.set(PhysicsFlags::GRAVITY, on);
    aStoreObjectInPositionClipboard(object: Handle) => {
        let place = cx.world.object(object).map(|found| (found.pose(), found.location()));
        cx.host.shared.borrow_mut().clipboard = place;
    };
    aMoveObjectToPositionClipboard(object: Handle) => {
        let (pose, location) = cx.host.shared.borrow().clipboard?;
        cx.world.teleport(object, pose, location);
    };

    aAttachExistingObject(child: Handle, plug: usize, parent: Handle, socket: usize) =>
        cx.world.attach(parent, socket, child, Joint::Aligned(plug));
    aAttachObject(kind: &str, plug: usize, parent: Handle, socket: usize) =>
        _ = cx.world.attach_new(parent, socket, kind, plug);
    aUnAttachObject(child: Handle) => cx.world.detach(child);
    aDropObjects(parent: Handle) => cx.world.detach_children(parent);
    qGetAtachedChild(parent: Handle, socket: usize) => raw(cx.world.attached_child(parent, socket));
};

fn type_of(cx: &Context, object: Handle) -> i32 {
    cx.world.apparent_type(object).map_or(NONE, |found| found.0.into())
}

fn fire(cx: &mut Context, weapon: &str, gun: i32, object: Handle) {
    if cx.world.knows_weapon(weapon) {
        cx.world.fire(object, weapon, gun.try_into().ok());
    }
}

fn spare<T: PartialEq>(spared: &mut Vec<T>, survivor: T) {
    if spared.len() < adit_world::MOST_OBJECTS && !spared.contains(&survivor) {
        spared.push(survivor);
    }
}
