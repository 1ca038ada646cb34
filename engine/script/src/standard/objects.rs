//! Objects: their state, life, movement, animation and attachments.

use adit_formats::table::{PhysicsFlags, WeaponFlags};
use adit_level::{Handle, ObjectType};
use adit_world::{
    Animation, Damage, DamageKind, Death, DeathFlags, Joint, Movement, Object, Timed,
};

use super::shared::Spared;
use super::{Entry, scaled};
use crate::value::raw;
use crate::{Context, NONE};

const FLARE: &str = "Yellow flare";
/// The game turns a ghosted or carried object into this type until it comes back.
const DUMMY_TYPE: i32 = 21;
const DEATH_SIZE_SHIFT: u32 = 10;
const KILLING_DAMAGE: f32 = 1000.0;

pub(super) const FUNCTIONS: &[Entry] = functions! { cx;
    qObjExists(object: Handle) => cx.world.object(object).is_some();
    qObjType(object: Handle) => type_of(cx, object);
    qObjIsType(object: Handle, wanted: i32) => type_of(cx, object) == wanted;
    qObjParent(object: Handle) => raw(cx.world.owner(object));
    qObjCountTypeID(wanted: i32, kind: &str) => {
        let is_one = |o: &&Object| o.is_present() && o.kind_name().eq_ignore_ascii_case(kind);
        let objects = cx.world.objects().filter(|o| i32::from(o.object_type().0) == wanted);
        objects.filter(is_one).count() as i32
    };

    aObjGhostSet(on: bool, object: Handle) => other_than_ship(cx, object)?.ghost = on;
    aObjHide(object: Handle) => cx.world.object_mut(object)?.hidden = true;
    aObjDelete(object: Handle) => cx.world.delete(object);
    aObjDestroy(object: Handle) => cx.world.kill_by(object, None, KILLING_DAMAGE, None);
    aObjKill(object: Handle, delay: i32, size: u32, flags: u32, least: f32, most: f32) => {
        let waits = if delay == 2 { DeathFlags::ANIMATED.bits() } else { 0 };
        let flags = DeathFlags::from_bits_retain(flags | size << DEATH_SIZE_SHIFT | waits);
        let delay = if delay == 0 { 0.0 } else { least + (most - least) * cx.world.random() };
        cx.world.kill_by(object, None, KILLING_DAMAGE, Some(Death { flags, delay }));
    };
    aSetScriptedDeath(object: Handle, on: bool) => cx.world.object_mut(object)?.awaits_death = on;

    aDestroyAllRobotsInit() => cx.host.shared.borrow_mut().spared.clear();
    aDestroyAllRobotsSpareHandle(robot: Handle) => spare(cx, Spared::Object(robot));
    aDestroyAllRobotsSpareType(kind: &str) => spare(cx, Spared::Kind(kind.to_lowercase()));
    aDestroyAllRobotsEnd() => destroy_robots(cx);

    qObjShields(object: Handle) => cx.world.object(object).map_or(-1.0, |found| found.shields);
    qObjShieldsOriginal(object: Handle) => {
        let generic = cx.world.object(object).filter(|found| found.object_type().is_generic());
        generic.map_or(-1.0, Object::full_shields)
    };
    aObjSetShields(object: Handle, shields: f32) => cx.world.set_shields(object, shields);
    aObjApplyDamage(object: Handle, amount: f32) => {
        let mut damage = Damage::new(amount, DamageKind::Scripted);
        damage.attacker = Some(object);
        cx.world.damage(object, damage);
    };
    aObjMakeInvuln(object: Handle, seconds: f32) => protect(cx, object, Some(seconds))?;
    aObjMakeVulnerable(object: Handle) => protect(cx, object, None)?;
    aSetObjectOnFire(object: Handle, seconds: f32, rate: f32) => {
        let fire = &mut cx.world.object_mut(object)?.burning;
        let seconds = if seconds > 0.0 { fire.seconds.max(0.0) + seconds } else { 0.0 };
        *fire = Timed { amount: rate, seconds };
    };

    aObjFireWeapon(weapon: &str, gun: i32, object: Handle) => fire(cx, weapon, gun, object);
    aObjFireFlare(gun: i32, object: Handle) => fire(cx, FLARE, gun, object);
    qObjDamage(shot: Handle) => cx.world.shot_damage(shot)?;
    qObjIsEnergyWeapon(shot: Handle) =>
        !cx.world.weapon_of(shot)?.flags.contains(WeaponFlags::MATTER);

    aObjPlayAnim(object: Handle, first: f32, last: f32, seconds: f32, looping: bool) =>
        cx.world.animate(object, Animation { first, last, seconds, looping }, false);
    qObjAnimFrame(object: Handle) => cx.world.animation_frame(object)?;

    aObjSetVelocity(object: Handle, x: f32, y: f32, z: f32, speed: f32) =>
        cx.world.object_mut(object)?.velocity = scaled(x, y, z, speed);
    aObjSetMovementType(object: Handle, moves: bool) => {
        let movement = if moves { Movement::Physics } else { Movement::None };
        cx.world.object_mut(object)?.movement = movement;
    };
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

impl Context<'_> {
    pub(super) fn delete_all(&mut self, test: impl Fn(&Object) -> bool) {
        let doomed: Vec<_> = self.world.objects().filter(|o| test(o)).map(Object::handle).collect();
        doomed.into_iter().for_each(|object| self.world.delete(object));
    }
}

fn type_of(cx: &Context, object: Handle) -> i32 {
    let Some(found) = cx.world.object(object) else { return NONE };
    let is_ghost = found.ghost && !cx.is_ship(object);
    let is_dummy = is_ghost || cx.world.player().inventory().holds(object);
    if is_dummy { DUMMY_TYPE } else { found.object_type().0.into() }
}

fn other_than_ship<'a>(cx: &'a mut Context, object: Handle) -> Option<&'a mut Object> {
    if cx.is_ship(object) { None } else { cx.world.object_mut(object) }
}

/// Only the ship's protection runs out.
fn protect(cx: &mut Context, object: Handle, seconds: Option<f32>) -> Option<()> {
    if cx.is_ship(object) {
        cx.world.player_mut().invulnerable_seconds = seconds.unwrap_or(0.0);
    } else {
        cx.world.object_mut(object)?.destroyable = seconds.is_none();
    }
    Some(())
}

fn fire(cx: &mut Context, weapon: &str, gun: i32, object: Handle) {
    let data = cx.world.data();
    if data.weapon(weapon).is_some() || !data.has_game_table() {
        cx.world.fire(object, weapon, gun.try_into().ok());
    }
}

fn spare(cx: &mut Context, survivor: Spared) {
    let spared = &mut cx.host.shared.borrow_mut().spared;
    if spared.len() < adit_world::MOST_OBJECTS && !spared.contains(&survivor) {
        spared.push(survivor);
    }
}

fn destroy_robots(cx: &mut Context) {
    let spared = std::mem::take(&mut cx.host.shared.borrow_mut().spared);
    let is_spared = |robot: &Object| {
        spared.contains(&Spared::Object(robot.handle()))
            || spared.contains(&Spared::Kind(robot.kind_name().to_lowercase()))
    };
    if !spared.is_empty() {
        cx.delete_all(|o| o.object_type() == ObjectType::ROBOT && o.is_present() && !is_spared(o));
    }
}
