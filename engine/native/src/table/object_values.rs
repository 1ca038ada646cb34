//! `Obj_Value`, `Player_Value` and `Obj_WBValue`.

use adit_level::ObjectType;
use adit_script::NONE;
use adit_world::{Movement, Object, PhysicsFlags, Pose, SHOT};

use super::access::{Access, Failure, Family, Outcome, exchange, found};
use crate::frame::entries;
use crate::host::{self, Host, handle, location, raw, room_number, standard};
use crate::pointer::Raw;

const OBJECT: Family = ("Obj_Value", &["OBJV"]);
const PLAYER: Family = ("Player_Value", &["PLYV"]);
const BATTERY: Family = ("Obj_WBValue", &["WBV"]);

/// The smallest buffer that scripts keep an object's name in.
const NAME_SIZE: usize = 20;
const LARGEST_RADIUS: f32 = 2000.0;

entries! { host;
    59 Obj_WBValue(object: i32, battery: i8, op: i8, selector: i8, value: Raw, gun: i8) =>
        host.access(BATTERY, (op, selector, value), |host, access| {
            host.battery_value(access, object, battery, gun)
        })?.give_nothing();
    61 Obj_Value(object: i32, op: i8, selector: i8, value: Raw, _index: i32) =>
        host.access(
            OBJECT, (op, selector, value), |host, access| host.object_value(access, object)
        )?
            .give_nothing();
    69 Player_Value(player: i32, op: i8, selector: i8, value: Raw, index: i32) =>
        host.access(PLAYER, (op, selector, value), |host, access| {
            host.player_value(access, player, index)
        })?.give_nothing();
}

mod flag {
    pub(super) const DEAD: u32 = 1 << 1;
    pub(super) const ATTACHED: u32 = 1 << 4;
    pub(super) const DESTROYABLE: u32 = 1 << 10;
    pub(super) const DYING: u32 = 1 << 13;
    pub(super) const SCRIPTED_DEATH: u32 = 1 << 23;
    pub(super) const IN_INVENTORY: u32 = 1 << 27;
}

pub(super) fn control_type(object: &Object) -> i8 {
    const AI: i8 = 1;
    const FLYING: i8 = 4;
    const WEAPON: i8 = 9;
    const POWERUP: i8 = 13;
    const DYING: i8 = 18;
    match object.object_type() {
        _ if object.is_dying() => DYING,
        ObjectType::PLAYER => FLYING,
        SHOT => WEAPON,
        _ if object.has_ai() => AI,
        ObjectType::POWERUP => POWERUP,
        _ => 0,
    }
}

pub(super) fn movement_type(object: &Object) -> i8 {
    (object.movement != Movement::None).into()
}

impl Host<'_> {
    pub(super) fn object_flags(&self, object: &Object) -> u32 {
        let world = &*self.cx.world;
        let flags = [
            (flag::ATTACHED, world.attached_parent(object.handle()).is_some()),
            (flag::DESTROYABLE, object.destroyable),
            (flag::DYING, object.is_dying()),
            (flag::SCRIPTED_DEATH, object.scripted_death),
            (flag::IN_INVENTORY, world.player().inventory().holds(object.handle())),
        ];
        flags.into_iter().filter(|(_, is_set)| *is_set).map(|(bit, _)| bit).sum()
    }

    pub(super) fn set_object_flags(&mut self, object: i32, flags: u32) -> Option<()> {
        const KEPT: u32 = flag::DEAD | flag::DESTROYABLE | flag::SCRIPTED_DEATH;
        if (flags ^ self.object_flags(self.object(object)?)) & !KEPT != 0 {
            self.unserved::<()>("object flags other than dead, destroyable and scripted death");
        }
        let found = self.object_mut(object)?;
        found.destroyable = flags & flag::DESTROYABLE != 0;
        found.scripted_death = flags & flag::SCRIPTED_DEATH != 0;
        if flags & flag::DEAD != 0 {
            self.cx.world.delete(handle(object));
        }
        Some(())
    }

    pub(super) fn set_parent(&mut self, object: i32, parent: i32) -> Option<()> {
        let parent = self.object(parent).map(Object::handle);
        self.object_mut(object).map(|found| found.parent = parent)
    }

    fn object_value(&mut self, access: Access, object: i32) -> Outcome {
        let (it, its) = (handle(object), found(self.object(object))?);
        let (pose, here) = (its.pose(), its.location());
        match access.selector {
            "I_TYPE" => access.get(standard!(self, qObjType(object)).int()),
            "US_ID" => access.get(self.id_of(its) as u16),
            "V_POS" => exchange!(access, position = pose.position => {
                let there = self.cx.world.follow(pose.position, here, position);
                self.cx.world.teleport(it, Pose { position, ..pose }, there)
            }),
            "M_ORIENT" => exchange!(access, orientation = pose.orientation =>
                self.cx.world.teleport(it, Pose { orientation, ..pose }, here)),
            "I_ROOMNUM" => exchange!(access, room = room_number(here) =>
                self.cx.world.teleport(it, pose, location(room))),
            "V_VELOCITY" => exchange!(access, to = its.velocity =>
                standard!(self, aObjSetVelocity(object, to.x, to.y, to.z, 1.0))),
            "I_FLAGS" => exchange!(bits access, flags = self.object_flags(its) =>
                self.set_object_flags(object, flags)),
            "C_CONTROL_TYPE" => access.get(control_type(its)),
            "C_MOVEMENT_TYPE" => exchange!(access, kind = movement_type(its) =>
                standard!(self, aObjSetMovementType(object, kind))),
            "F_CREATION_TIME" => access.get(its.creation_time()),
            "I_PARENT_HANDLE" => {
                exchange!(access, parent = raw(its.parent) => self.set_parent(object, parent))
            }
            "F_ANIM_FRAME" => access.get(found(self.cx.world.animation_frame(it))?),
            "F_MAX_SHIELDS" => access.get(its.full_shields()),
            "C_IS_CLOAKED" => access.get(u8::from(its.cloak_seconds > 0.0)),
            _ => object_field(access, found(self.object_mut(object))?),
        }
    }

    fn player_value(&mut self, access: Access, object: i32, index: i32) -> Outcome {
        if access.selector == "I_STRIP_WEAPONS" && !access.is_get() {
            // No particular player means all of them.
            let player = if object == NONE { self.ship() } else { object };
            standard!(self, aStripWeaponsEnergy(player));
            return Ok(());
        }
        found(self.pilot(object))?;
        let player = self.cx.world.player_mut();
        match access.selector {
            "F_ENERGY" => {
                exchange!(access, to = player.energy => standard!(self, aObjSetEnergy(object, to)))
            }
            "F_MOVEMENT_SCALAR" => access.field(&mut player.movement_factor),
            "F_RECHARGE_SCALAR" => access.field(&mut player.recharge_factor),
            "F_ARMOR_SCALAR" => access.field(&mut player.armour_factor),
            "F_WSPEED_SCALAR" | "F_DAMAGE_SCALAR" => access.get(1.0f32),
            "I_WEAPON" => {
                let bit = found(host::index(index).filter(|slot| *slot < player.ammo.len()))?;
                let others = player.weapons & !(1 << bit);
                exchange!(access, has = player.weapons >> bit & 1 =>
                    player.weapons = others | u32::from(has != 0) << bit)
            }
            "I_WEAPON_AMMO" => {
                let ammo = found(player.ammo.get_mut(found(host::index(index))?))?;
                exchange!(access, count = *ammo as i32 => *ammo = count.max(0) as f32)
            }
            _ => Err(Failure::Unserved),
        }
    }

    /// Robots do not fire by themselves, but their models have the guns.
    fn battery_value(&mut self, access: Access, object: i32, battery: i8, gun: i8) -> Outcome {
        let world = &*self.cx.world;
        let model = world.data().object_model(found(self.object(object))?.kind_name());
        let batteries = model.as_ref().map_or(&[][..], |model| &model.batteries);
        let guns = || found(batteries.get(battery as usize)).map(|battery| &battery.guns);
        match access.selector {
            "C_NUM_WBS" => access.get(batteries.len() as u8),
            "C_NUM_GUNPTS" => access.get(guns()?.len() as u8),
            "V_GUNPT_POS" => {
                let gun = *found(guns()?.get(gun as usize))?;
                access.get(found(world.gun(handle(object), gun))?.0)
            }
            _ => Err(Failure::Unserved),
        }
    }
}

/// The values whose change has no further consequence.
fn object_field(access: Access, object: &mut Object) -> Outcome {
    let physics = &mut object.physics;
    match access.selector {
        "F_SHIELDS" => access.field(&mut object.shields),
        "V_ROTVELOCITY" => access.field(&mut object.spin),
        "F_SIZE" => {
            exchange!(
                access, size = object.radius => object.radius = size.clamp(0.0, LARGEST_RADIUS)
            )
        }
        "F_ROTDRAG" => access.field(&mut physics.rotational_drag),
        "I_PHYSICS_FLAGS" => exchange!(bits access, flags = physics.flags.bits() =>
            physics.flags = PhysicsFlags::from_bits_retain(flags)),
        "S_NAME" => access.string(&object.name, NAME_SIZE).map(|name| {
            name.into_iter().for_each(|name| object.name = name);
        }),
        "C_VIRUS_INFECTED" => access.flag(&mut object.infected),
        "C_NEGATIVE_LIGHT" => access.flag(&mut object.light.negative),
        _ => Err(Failure::Unserved),
    }
}
