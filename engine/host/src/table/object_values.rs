//! `Obj_Value` and `Player_Value`.

use adit_level::{Handle, ObjectType};
use adit_script::NONE;
use adit_world::{DeathFlags, Gear, Object, PhysicsFlags, Pose, SHOT};

use super::access::{Access, Failure, Outcome, exchange, found};
use crate::host::Host;
use crate::numbers::{ObjectValue, PlayerValue};
use crate::pointer::Ptr;

/// The smallest buffer that scripts keep an object's name in.
const NAME_SIZE: usize = 20;
const GUIDE_BOT_NAME_SIZE: usize = 32;
const AI_CONTROL: i8 = 1;
/// The longest list of objects that rays are to pass through.
const MOST_UNSEEN: usize = 100;
const FIRST_SECONDARY: usize = 10;
const MOST_SHIP_SHIELDS: f32 = 200.0;

entries! { host;
    61 Obj_Value(object: Handle, op: i8, selector: i8, value: Ptr, part: usize) =>
        host.access((op, selector, value), |host, access, selector| {
            host.object_value(access, selector, object, part)
        })?;
    69 Player_Value(player: Option<Handle>, op: i8, selector: i8, value: Ptr, part: usize) =>
        host.access((op, selector, value), |host, access, selector| {
            host.player_value(access, selector, player, part)
        })?;
}

mod flag {
    pub(super) const DEAD: u32 = 0x2;
    pub(super) const ATTACHED: u32 = 0x10;
    pub(super) const SCRIPTED_DEATH: u32 = 0x40;
    pub(super) const DESTROYABLE: u32 = 0x400;
    pub(super) const DYING: u32 = 0x2000;
    pub(super) const PASSES_OBJECTS: u32 = 0x1_0000;
    pub(super) const AWAITS_DEATH: u32 = 0x80_0000;
    pub(super) const IN_INVENTORY: u32 = 0x800_0000;
}

pub(super) fn control_type(object: &Object) -> i8 {
    const FLYING: i8 = 4;
    const WEAPON: i8 = 9;
    const POWERUP: i8 = 13;
    const DYING: i8 = 18;
    match object.object_type() {
        _ if object.death().is_some_and(|it| it.flags.contains(DeathFlags::ANIMATED)) => DYING + 1,
        _ if object.is_dying() => DYING,
        ObjectType::PLAYER => FLYING,
        SHOT => WEAPON,
        _ if object.ai.in_control => AI_CONTROL,
        ObjectType::POWERUP => POWERUP,
        _ => 0,
    }
}

impl Host<'_> {
    pub(super) fn object_flags(&self, object: &Object) -> u32 {
        let world = &*self.cx.world;
        let flags = [
            (flag::DEAD, object.is_doomed()),
            (flag::ATTACHED, world.attached_parent(object.handle()).is_some()),
            (flag::SCRIPTED_DEATH, object.scripted_death),
            (flag::DESTROYABLE, object.destroyable),
            (flag::DYING, object.is_dying()),
            (flag::PASSES_OBJECTS, object.passes_objects),
            (flag::AWAITS_DEATH, object.awaits_death),
            (flag::IN_INVENTORY, world.player().inventory().holds(object.handle())),
        ];
        flags.into_iter().filter(|(_, is_set)| *is_set).map(|(bit, _)| bit).sum()
    }

    pub(super) fn set_object_flags(&mut self, handle: Handle, flags: u32) -> Option<()> {
        const KEPT: u32 = flag::DEAD
            | flag::SCRIPTED_DEATH
            | flag::DESTROYABLE
            | flag::AWAITS_DEATH
            | flag::PASSES_OBJECTS;
        let others = (flags ^ self.object_flags(self.object(handle)?)) & !KEPT;
        if others != 0 {
            self.unserved::<()>(&format!("the object flags {others:#x}"));
        }
        let object = self.object_mut(handle)?;
        object.scripted_death = flags & flag::SCRIPTED_DEATH != 0;
        object.destroyable = flags & flag::DESTROYABLE != 0;
        object.passes_objects = flags & flag::PASSES_OBJECTS != 0;
        object.awaits_death = flags & flag::AWAITS_DEATH != 0;
        if flags & flag::DEAD != 0 {
            self.cx.world.delete(handle);
        }
        Some(())
    }

    /// Gives an object to its AI or takes it away, unless it is dying.
    pub(super) fn set_control_type(&mut self, it: Handle, number: i8) -> Option<()> {
        if number == control_type(self.object(it).filter(|object| !object.is_dying())?) {
            return None;
        }
        match (self.cx.world.ai_mut(it), number) {
            (Some(ai), 0 | AI_CONTROL) => ai.in_control = number == AI_CONTROL,
            _ => self.unserved(&format!("the control type {number} for such an object"))?,
        }
        Some(())
    }

    fn object_value(
        &mut self,
        access: Access,
        selector: ObjectValue,
        it: Handle,
        part: usize,
    ) -> Outcome {
        use ObjectValue::*;
        if selector == I_TYPE && access.is_get() {
            let known = self.cx.world.apparent_type(it);
            return access.get(known.map_or(self.home.no_type, |known| known.0.into()));
        }
        if selector == PI_HACK_FVI_IGNORE_LIST && !access.is_get() {
            let list = access.value.cast::<Option<Handle>>().elements().take(MOST_UNSEEN);
            self.home.common.unseen.replace(list.map_while(|handle| handle.get()?).collect());
            return Ok(());
        }
        let its = found(self.object(it))?;
        let (pose, here) = (its.pose(), its.location());
        match selector {
            F_SHIELDS => {
                exchange!(access, shields = its.shields => self.cx.world.set_shields(it, shields))
            }
            US_ID => access.get_only(self.id_of(its) as u16),
            V_POS => exchange!(access, position = pose.position => {
                let there = self.cx.world.follow(pose.position, here, position);
                self.cx.world.teleport(it, Pose { position, ..pose }, there)
            }),
            M_ORIENT => exchange!(access, orientation = pose.orientation =>
                self.cx.world.teleport(it, Pose { orientation, ..pose }, here)),
            I_ROOMNUM => exchange!(access, room = here => self.cx.world.teleport(it, pose, room)),
            I_FLAGS => exchange!(bits access, flags = self.object_flags(its) =>
                self.set_object_flags(it, flags)),
            C_CONTROL_TYPE => {
                exchange!(access, to = control_type(its) => self.set_control_type(it, to))
            }
            F_ANIM_START | F_ANIM_END | F_ANIM_TIME => {
                let number = found(part.try_into().ok())?;
                let mut range = found(self.cx.world.animation_range(it, number))?;
                match selector {
                    F_ANIM_START => {
                        exchange!(access, to = f32::from(range.first) => range.first = to as i16)
                    }
                    F_ANIM_END => {
                        exchange!(access, to = f32::from(range.last) => range.last = to as i16)
                    }
                    _ => access.field(&mut range.seconds),
                }?;
                if !access.is_get() {
                    *found(self.cx.world.animation_range_mut(it, number))? = range;
                }
                Ok(())
            }
            C_MOVEMENT_TYPE => exchange!(access, kind = its.movement_type() =>
                self.cx.world.set_movement_type(it, kind.into())),
            F_CREATION_TIME => exchange!(access, time = its.creation_time() =>
                self.cx.world.set_creation_time(it, time)),
            F_ANIM_FRAME => access.get(self.cx.world.animation_frame(it).unwrap_or(0.0)),
            F_MAX_SHIELDS if its.object_type() == ObjectType::PLAYER => {
                access.get(MOST_SHIP_SHIELDS)
            }
            F_MAX_SHIELDS => access.get(its.full_shields()),
            C_IS_CLOAKED => access.get(its.cloak_seconds > 0.0),
            _ => object_field(access, selector, found(self.object_mut(it))?),
        }
    }

    fn player_value(
        &mut self,
        access: Access,
        selector: PlayerValue,
        who: Option<Handle>,
        slot: usize,
    ) -> Outcome {
        use PlayerValue::*;
        let world = &mut *self.cx.world;
        // No particular player means all of them.
        let who = who.or((selector == I_STRIP_WEAPONS).then(|| world.player().ship()));
        let player = found(world.pilot_mut(found(who)?))?;
        match selector {
            F_ENERGY => exchange!(access, to = player.energy => player.set_energy(to)),
            F_MOVEMENT_SCALAR => access.field(&mut player.movement_factor),
            F_RECHARGE_SCALAR => access.field(&mut player.recharge_factor),
            F_ARMOR_SCALAR => access.field(&mut player.armour_factor),
            F_WSPEED_SCALAR => access.field(&mut player.weapon_speed_factor),
            F_DAMAGE_SCALAR => access.field(&mut player.damage_factor),
            US_WEAPON_POWERUP_ID => {
                let name = world.slot_powerup(slot).map(str::to_owned);
                let id = name.and_then(|name| self.cx.kind_id(ObjectType::POWERUP, &name));
                access.get(id.unwrap_or(NONE) as u16)
            }
            CS_GUIDEBOTNAME => {
                let name = access.string(world.guide_bot_name(), GUIDE_BOT_NAME_SIZE);
                found(name.map(|name| world.set_guide_bot_name(&name)))
            }
            B_THIEF_PLAYERHASITEM => access.get(world.has_gear(found(Gear::from_number(slot))?)),
            I_THIEF_STEALPLAYERITEM => found(Gear::from_number(slot).map(|gear| world.steal(gear))),
            I_FLAGS => {
                let flags = [
                    (0x1, player.invulnerable_seconds > 0.0),
                    (0x2, !player.is_alive() && !player.is_wrecked()),
                    (0x4, player.is_wrecked()),
                    (0x20, player.headlight),
                    (0x40, !player.has_headlight),
                    (0x100, player.is_afterburning()),
                ];
                access.get_only(
                    flags.iter().map(|(bit, is_set)| bit * u32::from(*is_set)).sum::<u32>(),
                )
            }
            I_BUDDY_HANDLE => access.get(world.guide_bot()),
            I_WEAPON => {
                let rounds = *found(player.ammo.get(slot))? as i32;
                let held = if slot < FIRST_SECONDARY { player.holds(slot).into() } else { rounds };
                exchange!(access, count = held => world.change_weapon(slot, count, count <= 0))
            }
            I_WEAPON_AMMO => {
                let ammo = found(player.ammo.get_mut(slot))?;
                exchange!(access, count = *ammo as i32 => *ammo = count.max(0) as f32)
            }
            I_STRIP_WEAPONS => found((!access.is_get()).then(|| player.strip())),
            _ => Err(Failure::Unserved),
        }
    }
}

/// The values whose change has no further consequence.
fn object_field(access: Access, selector: ObjectValue, object: &mut Object) -> Outcome {
    use ObjectValue::*;
    let physics = &mut object.physics;
    match selector {
        V_VELOCITY => access.field(&mut object.velocity),
        V_ROTVELOCITY => access.field(&mut object.spin),
        F_SIZE => access.get(object.radius),
        F_ROTDRAG => access.field(&mut physics.rotational_drag),
        I_PHYSICS_FLAGS => exchange!(bits access, flags = physics.flags.bits() =>
            physics.flags = PhysicsFlags::from_bits_retain(flags)),
        I_PARENT_HANDLE => access.field(&mut object.parent),
        S_NAME => found(access.string(&object.name, NAME_SIZE).map(drop)),
        // Only a marker has one, and the pilot drops none.
        PC_MARKER_MESSAGE => found(access.string("", 1).map(drop)),
        C_VIRUS_INFECTED => access.field(&mut object.infected),
        C_NEGATIVE_LIGHT => access.field(&mut object.light.negative),
        _ => Err(Failure::Unserved),
    }
}
