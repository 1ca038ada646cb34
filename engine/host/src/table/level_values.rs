//! The values of rooms, matcens, level goals and paths.

use adit_dallas::Type;
use adit_level::{Generator, GeneratorControl, GeneratorStatus, GoalFlags, GoalItemKind, Location};
use adit_level::{ObjectType, PortalFlags, Room, RoomFlags};
use adit_script::NONE;
use adit_world::RoomState;
use glam::{Mat3, Vec3};

use super::access::{Access, Failure, Outcome, exchange, found};
use crate::host::Host;
use crate::layouts::PathNodeInfo;
use crate::numbers::{LevelGoalValue, MatcenValue, RoomValue};
use crate::pointer::Ptr;

const GOAL_TEXT_SIZE: usize = 256;
const NAME_SIZE: usize = 32;

entries! { host;
    10 Room_Value(room: usize, op: i8, selector: i8, value: Ptr, part: usize) =>
        host.access((op, selector, value), |host, access, selector| {
            host.room_value(access, selector, room, part)
        })?;
    11 Room_IsValid(room: Location) -> u8 = 0 => match room {
        _ if !host.cx.world.level().has_location(room) => 0,
        Location::Terrain(_) => 1,
        Location::Room(_) => 2,
    };
    62 Matcen_Value(matcen: usize, op: i8, selector: i8, value: Ptr, part: usize) =>
        host.access((op, selector, value), |host, access, selector| {
            host.matcen_value(access, selector, matcen, part)
        })?;
    63 Matcen_Reset(matcen: usize) => host.cx.world.reset_matcen(matcen);
    64 Matcen_Copy(to: usize, from: usize) => {
        let copy = host.cx.world.matcen(from)?.clone();
        let matcen = host.cx.world.matcen_mut(to)?;
        *matcen = Generator { name: matcen.name.clone(), children: Vec::new(), ..copy };
    };
    65 Matcen_Create(name: String) -> Option<usize> = None => host.cx.world.create_matcen(&name);
    109 Path_GetInformation(
        path: usize, node: usize, position: Ptr<Vec3>, room: Ptr<Location>, orientation: Ptr<Mat3>
    ) -> bool = false => {
        let node = host.cx.world.level().paths.get(path)?.nodes.get(node)?;
        position.set(node.position);
        room.set(node.location);
        orientation.set(Mat3::from_cols(node.up.cross(node.forward), node.up, node.forward));
        true
    };
    115 LGoal_Value(op: i8, selector: i8, value: Ptr, goal: usize, item: usize) =>
        host.access((op, selector, value), |host, access, selector| {
            host.goal_value(access, selector, goal, item)
        })?;
    122 Path_Value(path: usize, node: usize, op: i8, parts: i32, value: Ptr) => {
        const GET: i8 = 1;
        if op == GET {
            host.path_value(path, node, parts, value)?
        } else {
            host.unserved("Path_Value to set")?
        }
    };
}

/// The flags of a room that change as the level runs.
fn switches(state: &mut RoomState) -> [(RoomFlags, &mut bool); 5] {
    [
        (RoomFlags::FOG, &mut state.fog_on),
        (RoomFlags::STROBE, &mut state.strobe),
        (RoomFlags::FLICKER, &mut state.flicker),
        (RoomFlags::ENERGY_CENTER, &mut state.refuels),
        (RoomFlags::SECRET, &mut state.secret),
    ]
}

fn room_flags(access: Access, room: &Room, state: &mut RoomState) -> Outcome {
    let (mut flags, switches) = (room.flags, switches(state));
    switches.iter().for_each(|(flag, is_on)| flags.set(*flag, **is_on));
    exchange!(bits access, new = flags.bits() => for (flag, is_on) in switches {
        *is_on = new & flag.bits() != 0;
    })
}

impl Host<'_> {
    fn room_value(
        &mut self,
        access: Access,
        selector: RoomValue,
        room: usize,
        at: usize,
    ) -> Outcome {
        use RoomValue::*;
        let level = self.cx.world.level().clone();
        if selector == C_USED {
            return access.get(level.rooms.get(room).is_some());
        }
        let (stored, state) = found(level.rooms.get(room).zip(self.cx.world.room_mut(room)))?;
        let (face, portal) = (found(stored.faces.get(at)), found(stored.portals.get(at)));
        match selector {
            I_FLAGS => room_flags(access, stored, state),
            V_WIND => access.field(&mut state.wind),
            F_DAMAGE => access.field(&mut state.damage),
            C_USED | I_NUM_PATH_PNTS => access.get(1),
            V_PATH_PNT => access.get_only(stored.path_point),
            I_NUM_FACES => access.get(stored.faces.len()),
            I_FACE_TEXTURE_ID => {
                let name = found(self.cx.world.face_texture(room, at))?;
                exchange!(access, texture = self.cx.find(Type::Texture, &name) => {
                    let name = found(self.cx.name_of(Type::Texture, texture))?;
                    self.cx.world.set_face_texture(room, at, &name)
                })
            }
            I_FACE_FLAGS => access.get_only(u32::from(face?.flags.bits())),
            V_FACE_NORMAL => access.get(stored.normal(face?)),
            V_FACE_CENTER_PNT => access.get(stored.face_center(face?)),
            I_NUM_PORTALS => access.get(stored.portals.len()),
            V_PORTAL_PATH_PNT => access.get_only(portal?.path_point),
            I_PORTAL_CONNECT_ROOM => access.get(portal?.room),
            I_PORTAL_CONNECT_PORTAL => access.get(portal?.twin),
            I_PORTAL_FACE => access.get(portal?.face),
            I_PORTAL_FLAGS => {
                let before = found(self.cx.world.portal_flags(room, at))?;
                exchange!(bits access, after = before.bits() => {
                    let after = PortalFlags::from_bits_retain(after);
                    self.cx.world.set_portal_flags(room, at, before - after, false, false);
                    self.cx.world.set_portal_flags(room, at, after - before, true, false);
                })
            }
        }
    }

    fn matcen_value(
        &mut self,
        access: Access,
        selector: MatcenValue,
        slot: usize,
        at: usize,
    ) -> Outcome {
        use MatcenValue::*;
        let matcen = found(self.cx.world.matcen_mut(slot))?;
        let product = found(matcen.products.get_mut(at));
        match selector {
            C_ATTACH_TYPE => access.field(&mut matcen.anchor_kind.0),
            C_CONTROL_TYPE => {
                let GeneratorControl(control) = &mut matcen.control;
                access.field(control)
            }
            I_ATTACH => access.field(&mut matcen.anchor),
            V_CREATE_POINT => access.field(&mut matcen.position),
            I_CREATE_ROOM => exchange!(access, room = matcen.location => {
                found(self.cx.world.level().has_location(room).then_some(()))?;
                found(self.cx.world.matcen_mut(slot))?.location = room
            }),
            PC_NAME => access.name(&mut matcen.name, NAME_SIZE),
            I_MAX_PROD => {
                exchange!(access, total = matcen.total => self.cx.world.set_matcen_total(slot, total))
            }
            F_PROD_MULTIPLIER => access.field(&mut matcen.speed),
            I_STATUS => exchange!(bits access, status = matcen.status.bits() => {
                let status = GeneratorStatus::from_bits_retain(status);
                self.cx.world.activate_matcen(slot, status.contains(GeneratorStatus::ACTIVE));
                found(self.cx.world.matcen_mut(slot))?.status = status
            }),
            C_CREATION_EFFECT => access.field(&mut matcen.effect),
            I_MAX_ALIVE_CHILDREN => exchange!(access, most = i32::from(matcen.most_alive) =>
                self.cx.world.set_matcen_most_alive(slot, most)),
            F_PRE_PROD_TIME => access.field(&mut matcen.lead_in),
            F_POST_PROD_TIME => access.field(&mut matcen.lead_out),
            S_CREATION_TEXTURE => Err(Failure::Unserved),
            I_SOUND => {
                let sound = found(matcen.sounds.get(at))?.text().into_owned();
                exchange!(access, id = self.cx.find(Type::Sound, &sound) => {
                    let sound = self.cx.name_of(Type::Sound, id).unwrap_or_default();
                    found(self.cx.world.matcen_mut(slot))?.sounds[at] = (*sound).into();
                })
            }
            C_NUM_SPAWN_PTS => exchange!(access, count = matcen.spawn_points_used as i8 =>
                matcen.spawn_points_used = count.into()),
            I_SPAWN_POINT => access.field(&mut found(matcen.spawn_points.get_mut(at))?.source),
            C_NUM_PROD_TYPES => access.field(&mut matcen.products_used),
            I_PROD_ITEM_ID => {
                let kind = product?.kind.text().into_owned();
                exchange!(access, id = self.cx.kind_id(ObjectType::ROBOT, &kind).unwrap_or(NONE) => {
                    let kind = self.cx.kind_name(ObjectType::ROBOT, id).unwrap_or_default();
                    found(self.cx.world.matcen_mut(slot))?.products[at].kind = kind.into();
                })
            }
            I_PROD_ITEM_PRIORITY => access.field(&mut product?.priority),
            F_PROD_ITEM_TIME => access.field(&mut product?.seconds),
            I_PROD_ITEM_MAX_PROD => access.field(&mut product?.most),
        }
    }

    fn goal_value(
        &mut self,
        access: Access,
        selector: LevelGoalValue,
        number: usize,
        item: usize,
    ) -> Outcome {
        use LevelGoalValue::*;
        let world = &mut *self.cx.world;
        let active = |secondary| found(world.active_goals(secondary).get(number).copied());
        match selector {
            LGV_I_STATUS => return access.get_only(world.goal_list_flags().bits()),
            LGV_I_NUM_GOALS => return access.get(world.goals().len()),
            LGV_I_NUM_ACTIVE_PRIMARIES => return access.get(world.active_goals(false).len()),
            LGV_I_NUM_ACTIVE_SECONDARIES => return access.get(world.active_goals(true).len()),
            LGSV_I_ACTIVE_PRIMARY_GOAL => return access.get(active(false)?),
            LGSV_I_ACTIVE_SECONDARY_GOAL => return access.get(active(true)?),
            _ => {}
        }
        let goal = found(world.goal_mut(number))?;
        let items = goal.items.len();
        let item = found(goal.items.get_mut(item));
        match selector {
            LGSV_PC_GOAL_NAME => access.name(&mut goal.name, GOAL_TEXT_SIZE),
            LGSV_PC_LOCATION_NAME => access.name(&mut goal.item_name, GOAL_TEXT_SIZE),
            LGSV_PC_DESC => access.name(&mut goal.description, GOAL_TEXT_SIZE),
            LGSV_PC_COMPLETION_MESSAGE => access.name(&mut goal.completion_message, GOAL_TEXT_SIZE),
            LGSV_I_PRIORITY => access.field(&mut goal.priority),
            LGSV_C_GOAL_LIST => access.field(&mut goal.list),
            LGSV_I_STATUS => exchange!(bits access, flags = goal.flags.bits() =>
                world.replace_goal_flags(number, GoalFlags::from_bits_retain(flags))),
            LGSSV_C_ITEM_TYPE => {
                let GoalItemKind(kind) = &mut item?.kind;
                access.field(kind)
            }
            LGSSV_I_ITEM_HANDLE => access.field(&mut item?.target),
            LGSSV_B_ITEM_DONE => access.field(&mut item?.done),
            _ => access.get(items),
        }
    }

    fn path_value(&self, path: usize, node: usize, parts: i32, value: Ptr) -> Option<()> {
        const POSITION: i32 = 1;
        const ROOM: i32 = 2;
        const FLAGS: i32 = 4;
        const FORWARD: i32 = 8;
        const UP: i32 = 0x10;
        const NODE_COUNT: i32 = 0x1_0000;
        const NAME: i32 = 0x2_0000;
        const PATH_COUNT: i32 = 0x4_0000;
        let (paths, asks) = (&self.cx.world.level().paths, |part| parts & part != 0);
        let path = paths.get(path);
        if asks(PATH_COUNT) {
            value.cast().set(paths.len());
        } else if asks(NODE_COUNT) {
            value.cast().set(path?.nodes.len());
        } else if asks(NAME) {
            value.write_string(path?.name.as_bytes(), NAME_SIZE);
        } else {
            let node = path?.nodes.get(node)?;
            let part = |part| PathNodeInfo(if asks(part) { value } else { self.memory.at(0) });
            part(POSITION).position().set(node.position);
            part(ROOM).room().set(node.location);
            part(FLAGS).flags().set(node.flags);
            part(FORWARD).forward().set(node.forward);
            part(UP).up().set(node.up);
        }
        Some(())
    }
}
