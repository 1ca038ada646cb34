//! The values of rooms, matcens, level goals and paths.

use adit_dallas::Type;
use adit_level::{Generator, GeneratorControl, GeneratorStatus, GoalFlags, GoalItemKind, Location};
use adit_level::{ObjectType, PortalFlags, Room, RoomFlags};
use adit_script::NONE;
use adit_world::RoomState;
use glam::Mat3;
use glam::Vec3;

use super::access::{Access, Failure, Family, Outcome, exchange, found};
use crate::abi::PathNodeInfo;
use crate::frame::entries;
use crate::host::{Host, index, location, number_or_none, room_number, standard};
use crate::pointer::{Raw, Slot, put};

const ROOM: Family = ("Room_Value", &["RMV"]);
const MATCEN: Family = ("Matcen_Value", &["MTNV"]);
const GOAL: Family = ("LGoal_Value", &["LGV", "LGSV", "LGSSV"]);

/// Two of the goals' selectors are called `I_STATUS`. This one is about all of them.
const LIST_STATUS: i8 = 0;
const GOAL_TEXT_SIZE: usize = 256;
const NAME_SIZE: usize = 32;

entries! { host;
    10 Room_Value(room: i32, op: i8, selector: i8, value: Raw, part: i32) =>
        host.access(
            ROOM, (op, selector, value), |host, access| host.room_value(access, room, part)
        )?
            .give_nothing();
    11 Room_IsValid(room: i32) -> u8 = 0 => match location(room) {
        place if !host.cx.world.level().has_location(place) => 0,
        Location::Terrain(_) => 1,
        Location::Room(_) => 2,
    };
    62 Matcen_Value(matcen: i32, op: i8, selector: i8, value: Raw, part: i32) =>
        _ = host.access(MATCEN, (op, selector, value), |host, access| {
            host.matcen_value(access, matcen, part)
        });
    63 Matcen_Reset(matcen: i32) => {
        let matcen = host.cx.world.matcen_mut(index(matcen)?)?;
        matcen.progress.made = 0;
        matcen.products.iter_mut().for_each(|product| product.made = 0);
        matcen.status.remove(GeneratorStatus::FINISHED);
    };
    64 Matcen_Copy(to: i32, from: i32) => {
        let copy = host.cx.world.matcen(index(from)?)?.clone();
        let matcen = host.cx.world.matcen_mut(index(to)?)?;
        *matcen = Generator { name: matcen.name.clone(), children: Vec::new(), ..copy };
    };
    65 Matcen_Create(_name: Raw) -> i32 = NONE => host.unserved("Matcen_Create")?;
    109 Path_GetInformation(
        path: i32, node: i32, position: Slot<Vec3>, room: Slot<i32>, orientation: Slot<Mat3>
    ) -> bool = false => {
        let node = host.cx.world.level().paths.get(index(path)?)?.nodes.get(index(node)?)?;
        put(position, node.position);
        put(room, room_number(node.location));
        put(orientation, Mat3::from_cols(node.up.cross(node.forward), node.up, node.forward));
        true
    };
    115 LGoal_Value(op: i8, selector: i8, value: Raw, goal: i32, item: i32) =>
        _ = host.access(GOAL, (op, selector, value), |host, access| match selector {
            LIST_STATUS => access.get(host.cx.world.goal_list_flags().bits()),
            _ => host.goal_value(access, goal, item),
        });
    122 Path_Value(path: i32, node: i32, op: i8, parts: i32, value: Raw) => {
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
    fn room_value(&mut self, access: Access, room: i32, part: i32) -> Outcome {
        let (number, level) = (found(index(room))?, self.cx.world.level().clone());
        let (stored, at) = (found(level.rooms.get(number))?, part as usize);
        let (face, portal) = (found(stored.faces.get(at)), found(stored.portals.get(at)));
        let state = found(self.cx.world.room_mut(number))?;
        match access.selector {
            "I_FLAGS" => room_flags(access, stored, state),
            "V_WIND" => exchange!(access, to = state.wind =>
                standard!(self, aRoomSetWind(room, to.x, to.y, to.z, 1.0))),
            "F_DAMAGE" => access.field(&mut state.damage),
            "C_USED" => access.get(1u8),
            "I_NUM_PATH_PNTS" => access.count(1),
            "V_PATH_PNT" => access.get(stored.path_point),
            "I_NUM_FACES" => access.count(stored.faces.len()),
            "I_FACE_TEXTURE_ID" => {
                let name = found(self.cx.world.face_texture(number, at))?;
                exchange!(access, texture = self.cx.find(Type::Texture, &name) =>
                    standard!(self, aRoomSetFaceTexture(room, part, texture)))
            }
            "I_FACE_FLAGS" => access.get(u32::from(face?.flags.bits())),
            "V_FACE_NORMAL" => access.get(stored.normal(face?)),
            "V_FACE_CENTER_PNT" => access.get(stored.face_center(face?)),
            "I_NUM_PORTALS" => access.count(stored.portals.len()),
            "V_PORTAL_PATH_PNT" => access.get(portal?.path_point),
            "I_PORTAL_CONNECT_ROOM" => access.get(number_or_none(portal?.room)),
            "I_PORTAL_CONNECT_PORTAL" => access.get(number_or_none(portal?.twin)),
            "I_PORTAL_FACE" => access.count(portal?.face),
            "I_PORTAL_FLAGS" => {
                let before = found(self.cx.world.portal_flags(number, at))?;
                exchange!(bits access, after = before.bits() => {
                    let after = PortalFlags::from_bits_retain(after);
                    self.cx.world.set_portal_flags(number, at, before - after, false, false);
                    self.cx.world.set_portal_flags(number, at, after - before, true, false);
                })
            }
            _ => Err(Failure::Unserved),
        }
    }

    fn matcen_value(&mut self, access: Access, number: i32, part: i32) -> Outcome {
        let (slot, at) = (found(index(number))?, part as usize);
        let matcen = found(self.cx.world.matcen_mut(slot))?;
        let (total, speed, alive) = (matcen.total, matcen.speed, i32::from(matcen.most_alive));
        match access.selector {
            "I_MAX_PROD" => exchange!(access, total = total =>
                standard!(self, aMatcenSetValues(number, total, speed, alive))),
            "I_MAX_ALIVE_CHILDREN" => exchange!(access, alive = alive =>
                standard!(self, aMatcenSetValues(number, total, speed, alive))),
            "I_PROD_ITEM_ID" => {
                let kind = found(matcen.products.get(at))?.kind.text().into_owned();
                exchange!(access, id = self.kind_id(ObjectType::ROBOT, &kind).unwrap_or(NONE) => {
                    let kind = self.kind_name(ObjectType::ROBOT, id).unwrap_or_default();
                    found(self.cx.world.matcen_mut(slot))?.products[at].kind = kind.into();
                })
            }
            "I_SOUND" => {
                let sound = found(matcen.sounds.get(at))?.text().into_owned();
                exchange!(access, id = self.cx.find(Type::Sound, &sound) => {
                    let sound = self.cx.name_of(Type::Sound, id).unwrap_or_default();
                    found(self.cx.world.matcen_mut(slot))?.sounds[at] = (*sound).into();
                })
            }
            _ => matcen_field(access, matcen, at),
        }
    }

    fn goal_value(&mut self, access: Access, goal: i32, item: i32) -> Outcome {
        let (world, number) = (&mut *self.cx.world, goal as usize);
        let active = || world.active_goals(access.selector.contains("SECONDAR"));
        match access.selector {
            "I_NUM_GOALS" => return access.count(world.goals().len()),
            "I_NUM_ACTIVE_PRIMARIES" | "I_NUM_ACTIVE_SECONDARIES" => {
                return access.count(active().len());
            }
            "I_ACTIVE_PRIMARY_GOAL" | "I_ACTIVE_SECONDARY_GOAL" => {
                return access.count(*found(active().get(number))?);
            }
            _ => {}
        }
        let goal = found(world.goal_mut(number))?;
        let items = goal.items.len();
        let item = found(goal.items.get_mut(item as usize));
        match access.selector {
            "PC_GOAL_NAME" => access.name(&mut goal.name, GOAL_TEXT_SIZE),
            "PC_LOCATION_NAME" => access.name(&mut goal.item_name, GOAL_TEXT_SIZE),
            "PC_DESC" => access.name(&mut goal.description, GOAL_TEXT_SIZE),
            "PC_COMPLETION_MESSAGE" => access.name(&mut goal.completion_message, GOAL_TEXT_SIZE),
            "I_PRIORITY" => access.field(&mut goal.priority),
            "C_GOAL_LIST" => access.field(&mut goal.list),
            "I_STATUS" => exchange!(bits access, flags = goal.flags.bits() => {
                let flags = GoalFlags::from_bits_retain(flags);
                goal.flags &= flags;
                world.set_goal_flags(number, flags, true);
            }),
            "I_NUM_ITEMS" => access.count(items),
            "C_ITEM_TYPE" => {
                let GoalItemKind(kind) = &mut item?.kind;
                access.field(kind)
            }
            "I_ITEM_HANDLE" => access.field(&mut item?.target),
            "B_ITEM_DONE" => access.flag(&mut item?.done),
            _ => Err(Failure::Unserved),
        }
    }

    fn path_value(&self, path: i32, node: i32, parts: i32, value: Raw) -> Option<()> {
        const POSITION: i32 = 1;
        const ROOM: i32 = 2;
        const FLAGS: i32 = 4;
        const FORWARD: i32 = 8;
        const UP: i32 = 0x10;
        const NODE_COUNT: i32 = 0x1_0000;
        const NAME: i32 = 0x2_0000;
        const PATH_COUNT: i32 = 0x4_0000;
        let (paths, asks) = (&self.cx.world.level().paths, |part| parts & part != 0);
        let path = paths.get(path as usize);
        if asks(PATH_COUNT) {
            value.write(paths.len() as i32);
        } else if asks(NODE_COUNT) {
            value.write(path?.nodes.len() as i32);
        } else if asks(NAME) {
            value.write_string(path?.name.as_bytes(), NAME_SIZE);
        } else {
            let (node, info) =
                (path?.nodes.get(index(node)?)?, value.array::<PathNodeInfo>(1).first()?);
            put(asks(POSITION).then_some(&info.position), node.position);
            put(asks(ROOM).then_some(&info.room), room_number(node.location));
            put(asks(FLAGS).then_some(&info.flags), node.flags.cast_signed());
            put(asks(FORWARD).then_some(&info.forward), node.forward);
            put(asks(UP).then_some(&info.up), node.up);
        }
        Some(())
    }
}

fn matcen_field(access: Access, matcen: &mut Generator, at: usize) -> Outcome {
    let product = found(matcen.products.get_mut(at));
    match access.selector {
        "C_ATTACH_TYPE" => access.field(&mut matcen.anchor_kind.0),
        "C_CONTROL_TYPE" => {
            let GeneratorControl(control) = &mut matcen.control;
            access.field(control)
        }
        "I_ATTACH" => access.field(&mut matcen.anchor),
        "V_CREATE_POINT" => access.field(&mut matcen.position),
        "I_CREATE_ROOM" => access.get(room_number(matcen.location)),
        "PC_NAME" => access.name(&mut matcen.name, NAME_SIZE),
        "F_PROD_MULTIPLIER" => access.field(&mut matcen.speed),
        "I_STATUS" => exchange!(bits access, status = matcen.status.bits() =>
            matcen.status = GeneratorStatus::from_bits_retain(status)),
        "C_CREATION_EFFECT" => access.field(&mut matcen.effect),
        "F_PRE_PROD_TIME" => access.field(&mut matcen.lead_in),
        "F_POST_PROD_TIME" => access.field(&mut matcen.lead_out),
        "C_NUM_SPAWN_PTS" => exchange!(access, count = matcen.spawn_points_used as i8 =>
            matcen.spawn_points_used = count.into()),
        "I_SPAWN_POINT" => access.field(&mut found(matcen.spawn_points.get_mut(at))?.source),
        "C_NUM_PROD_TYPES" => access.field(&mut matcen.products_used),
        "I_PROD_ITEM_PRIORITY" => access.field(&mut product?.priority),
        "F_PROD_ITEM_TIME" => access.field(&mut product?.seconds),
        "I_PROD_ITEM_MAX_PROD" => access.field(&mut product?.most),
        _ => Err(Failure::Unserved),
    }
}
