//! Making, joining, animating and ending objects.

use adit_level::ObjectType;
use adit_script::NONE;
use adit_world::{Animation, Death, DeathFlags, Joint, Object, Pose, SHOT};
use glam::{Mat3, Vec3};

use crate::frame::entries;
use crate::host::{Host, handle, index, location, raw, standard};
use crate::pointer::{Plain, Raw, Slot, Text, put};

const LOOPS: u8 = 1;
const AT_ONCE: u8 = 16;
const DEFAULT_DEATH: i32 = -1;

entries! { host;
    6 Obj_FindID(name: Text) -> i32 = NONE => {
        let name = name.string();
        host.kind_id(host.kind_type(&name)?, &name)?
    };
    7 Wpn_FindID(name: Text) -> i32 = NONE => {
        let (name, data) = (name.string(), host.cx.world.data());
        // Without the game's table, any weapon flies as the default one.
        let exists = data.weapon(&name).is_some() || !data.has_game_table();
        host.kind_id(SHOT, exists.then_some(&name)?)?
    };
    114 Obj_FindType(name: Text) -> i32 = NONE => host.kind_type(&name.string())?.0.into();
    8 Obj_GetTimeLived(object: i32) -> f32 = 0.0 =>
        host.cx.world.time() - host.object(object)?.creation_time();
    9 Obj_GetGunPos(object: i32, gun: i32, point: Slot<Vec3>, direction: Slot<Vec3>) => {
        let gun = host.cx.world.gun(handle(object), gun as usize);
        host.give_point(object, gun, point, direction)
    };
    106 Obj_GetGroundPos(object: i32, number: i32, point: Slot<Vec3>, direction: Slot<Vec3>) =>
        host.give_point(object, host.ground_point(object, number), point, direction);

    12 Obj_GetAttachParent(child: i32) -> i32 = NONE =>
        raw(host.cx.world.attached_parent(handle(child)));
    13 Obj_GetNumAttachSlots(object: i32) -> i32 = 0 => {
        let model = host.cx.world.data().object_model(host.object(object)?.kind_name())?;
        model.attachments.len() as i32
    };
    14 Obj_GetAttachChildHandle(parent: i32, socket: i8) -> i32 = NONE =>
        standard!(host, qGetAtachedChild(parent, socket)).int();
    15 Obj_AttachObjectAP(
        parent: i32, socket: i8, child: i32, plug: i8, is_aligned: u8
    ) -> i32 = 0 => {
        let joint = if is_aligned != 0 { Joint::Aligned } else { Joint::Free };
        host.cx.world.attach(
            handle(parent), index(socket)?, handle(child), joint(index(plug)?)
        ).into()
    };
    16 Obj_AttachObjectRad(parent: i32, socket: i8, child: i32, fraction: f32) -> i32 = 0 =>
        host.cx.world.attach(
            handle(parent), index(socket)?, handle(child), Joint::Radius(fraction)
        ).into();
    17 Obj_UnattachFromParent(child: i32) => _ = standard!(host, aUnAttachObject(child));
    18 Obj_UnattachChild(parent: i32, socket: i8) =>
        host.cx.world.detach(host.cx.world.attached_child(handle(parent), index(socket)?)?);
    19 Obj_UnattachChildren(parent: i32) => _ = standard!(host, aDropObjects(parent));

    56 Obj_Create(
        object_type: u8, id: u16, room: i32, position: Raw, orientation: Raw, parent: i32,
        velocity: Raw
    ) -> i32 = NONE => {
        let object_type = ObjectType(object_type);
        if !object_type.is_generic() && object_type != ObjectType::CAMERA {
            return host.unserved(&format!("Obj_Create for objects of type {}", object_type.0));
        }
        let kind = if object_type.is_generic() {
            host.kind_name(object_type, id.into())?
        } else {
            String::new()
        };
        let pose = Pose::new(position.read()?, orientation.read().unwrap_or(Mat3::IDENTITY));
        let parent = host.object(parent).map(Object::handle);
        let made = raw(host.cx.world.create(object_type, &kind, pose, location(room), parent)?);
        if let Some(Vec3 { x, y, z }) = velocity.read() {
            standard!(host, aObjSetVelocity(made, x, y, z, 1.0));
        }
        made
    };
    70 Obj_SetCustomAnim(
        object: i32, first: f32, last: f32, seconds: f32, flags: u8, sound: i32, _next: i8
    ) => {
        let animation = Animation { first, last, seconds, looping: flags & LOOPS != 0 };
        host.cx.world.animate(handle(object), animation, flags & AT_ONCE != 0);
        if sound != NONE {
            standard!(host, aSoundPlayObject(sound, object, 1.0));
        }
    };
    72 Obj_Ghost(object: i32, on: u8) => _ = standard!(host, aObjGhostSet(on, object));
    73 Obj_Burning(object: i32, seconds: f32, rate: f32) =>
        _ = standard!(host, aSetObjectOnFire(object, seconds, rate));
    74 Obj_IsEffect(_object: i32, _effect: i32) -> bool = false => host.unserved("Obj_IsEffect")?;
    117 Obj_Kill(object: i32, killer: i32, _damage: f32, flags: i32, least: f32, most: f32) => {
        let (killer, world) = (host.object(killer).map(Object::handle), &mut *host.cx.world);
        let death = (flags != DEFAULT_DEATH).then(|| {
            let waits = least.is_usable() && most.is_usable() && least.max(most) > 0.0;
            let delay = if waits { least + (most - least) * world.random() } else { 0.0 };
            Death { flags: DeathFlags::from_bits_retain(flags.cast_unsigned()), delay }
        });
        world.kill(handle(object), killer, death)
    };
}

impl Host<'_> {
    /// Writes a point on an object, or the object's centre and heading if it has no such point.
    fn give_point(
        &self,
        object: i32,
        found: Option<(Vec3, Vec3)>,
        point: Slot<Vec3>,
        direction: Slot<Vec3>,
    ) {
        let centre =
            self.object(object).map(|object| (object.position(), object.orientation().z_axis));
        let found = found.or(centre).unwrap_or_default();
        put(point, found.0);
        put(direction, found.1);
    }

    fn ground_point(&self, object: i32, number: i32) -> Option<(Vec3, Vec3)> {
        let (world, object) = (&*self.cx.world, self.object(object)?);
        let model = world.data().object_model(object.kind_name())?;
        let point = model.ground_points.get(index(number)?)?;
        let parts = model.pose(world.animation_frame(object.handle())?, world.time());
        let (part, Pose { position, orientation }) = (parts.get(point.submodel)?, object.pose());
        let offset = orientation * part.transform_point3(point.position);
        Some((position + offset, orientation * part.transform_vector3(point.direction)))
    }
}
