//! Making, joining, animating and ending objects.

use adit_dallas::Type;
use adit_level::{Handle, Location, ObjectType};
use adit_script::NONE;
use adit_world::{Animation, Death, DeathFlags, Joint, Object, Pose, SHOT};
use glam::{Mat3, Vec3};

use crate::host::{Host, index};
use crate::pointer::Ptr;

const LOOPS: u8 = 1;
const GOES_ON: u8 = 2;
const AT_ONCE: u8 = 16;
const DEFAULT_DEATH: u32 = u32::MAX;

entries! { host;
    6 Obj_FindID(name: String) -> i32 = NONE => host.cx.kind_id(host.cx.kind_type(&name)?, &name)?;
    7 Wpn_FindID(name: String) -> i32 = NONE =>
        host.cx.kind_id(SHOT, host.cx.world.knows_weapon(&name).then_some(&name)?)?;
    114 Obj_FindType(name: String) -> i32 = NONE =>
        host.cx.kind_type(&name).map_or(host.home.no_type, |found| found.0.into());
    8 Obj_GetTimeLived(object: Handle) -> f32 = 0.0 =>
        host.cx.world.time() - host.object(object)?.creation_time();
    9 Obj_GetGunPos(object: Handle, gun: usize, point: Ptr<Vec3>, direction: Ptr<Vec3>) =>
        host.give_point(object, host.cx.world.gun(object, gun), [point, direction]);
    106 Obj_GetGroundPos(object: Handle, number: usize, point: Ptr<Vec3>, normal: Ptr<Vec3>) =>
        host.give_point(object, host.ground_point(object, number), [point, normal]);

    12 Obj_GetAttachParent(child: Handle) -> Option<Handle> = None =>
        host.cx.world.attached_parent(child);
    13 Obj_GetNumAttachSlots(object: Handle) -> usize = 0 =>
        host.cx.world.data().object_model(host.object(object)?.kind_name())?.attachments.len();
    14 Obj_GetAttachChildHandle(parent: Handle, socket: i8) -> Option<Handle> = None =>
        host.cx.world.attached_child(parent, index(socket));
    15 Obj_AttachObjectAP(
        parent: Handle, socket: i8, child: Handle, plug: i8, is_aligned: bool
    ) -> bool = false => {
        let joint = if is_aligned { Joint::Aligned } else { Joint::Free };
        host.cx.world.attach(parent, index(socket), child, joint(index(plug)))
    };
    16 Obj_AttachObjectRad(parent: Handle, socket: i8, child: Handle, share: f32) -> bool = false =>
        host.cx.world.attach(parent, index(socket), child, Joint::Radius(share));
    17 Obj_UnattachFromParent(child: Handle) => host.cx.world.detach(child);
    18 Obj_UnattachChild(parent: Handle, socket: i8) =>
        host.cx.world.detach(host.cx.world.attached_child(parent, index(socket))?);
    19 Obj_UnattachChildren(parent: Handle) => host.cx.world.detach_children(parent);

    56 Obj_Create(
        object_type: u8, id: u16, room: Location, position: Ptr<Vec3>, orientation: Ptr<Mat3>,
        parent: Handle, velocity: Ptr<Vec3>
    ) -> Option<Handle> = None => {
        let (object_type, parent) = (ObjectType(object_type), host.living(parent));
        let pose = Pose::new(position.get()?, orientation.get().unwrap_or_default());
        let kind = match object_type {
            SHOT => {
                let weapon = host.cx.kind_name(SHOT, id.into())?;
                let velocity = velocity.get().unwrap_or_default();
                return Some(host.cx.world.create_shot(&weapon, pose, room, parent, velocity));
            }
            ObjectType::CAMERA => String::new(),
            _ if object_type.is_generic() => host.cx.kind_name(object_type, id.into())?,
            _ => return host.unserved(&format!("Obj_Create for objects of type {}", object_type.0)),
        };
        let made = host.cx.world.create(object_type, &kind, pose, room, parent)?;
        if let (Some(velocity), Some(object)) = (velocity.get(), host.object_mut(made)) {
            object.velocity = velocity;
        }
        Some(made)
    };
    70 Obj_SetCustomAnim(
        object: Handle, first: f32, last: f32, seconds: f32, flags: u8, sound: i32, next: i8
    ) => {
        let animation = Animation { first, last, seconds, looping: flags & LOOPS != 0 };
        let sound = host.cx.name_of(Type::Sound, sound).unwrap_or_default();
        let (at_once, next) = (flags & AT_ONCE != 0, next.try_into().ok().filter(|_| flags & GOES_ON != 0));
        host.cx.world.play_animation(object, animation, at_once, next, &sound)?
    };
    72 Obj_Ghost(object: Handle, on: bool) => host.cx.world.set_ghost(object, on);
    73 Obj_Burning(object: Handle, seconds: f32, rate: f32) =>
        host.cx.world.ignite(object, seconds, rate, None);
    74 Obj_IsEffect(object: Handle, wanted: u32) -> bool = false =>
        effects(host.object(object)?) & wanted != 0;
    117 Obj_Kill(object: Handle, killer: Handle, damage: f32, flags: u32, least: f32, most: f32) => {
        let (killer, world) = (host.living(killer), &mut *host.cx.world);
        let death = (flags != DEFAULT_DEATH).then(|| Death {
            flags: DeathFlags::from_bits_retain(flags),
            delay: world.random_between(least, most),
        });
        world.kill_by(object, killer, damage, death)
    };
}

/// The effects on an object, as the game's bits.
fn effects(object: &Object) -> u32 {
    let effects = [
        (0x1, object.deform.seconds > 0.0),
        (0x4, object.burning.seconds > 0.0),
        (0x40, object.cloak_seconds > 0.0),
        (0x800, object.arcs.seconds > 0.0),
        (0x4000, object.light.negative),
        (0x8000, object.infected),
    ];
    effects.into_iter().filter(|(_, is_on)| *is_on).map(|(bit, _)| bit).sum()
}

impl Host<'_> {
    /// Writes a point on an object, or the object's centre and heading if it has no such point.
    fn give_point(&self, object: Handle, found: Option<(Vec3, Vec3)>, to: [Ptr<Vec3>; 2]) {
        let centre = self.object(object).map(|it| (it.position(), it.orientation().z_axis));
        let (point, direction) = found.or(centre).unwrap_or_default();
        to[0].set(point);
        to[1].set(direction);
    }

    fn ground_point(&self, object: Handle, number: usize) -> Option<(Vec3, Vec3)> {
        let (world, object) = (&*self.cx.world, self.object(object)?);
        let model = world.data().object_model(object.kind_name())?;
        let point = model.ground_points.get(number)?;
        let parts = model.pose(world.animation_frame(object.handle())?, world.time());
        let (part, Pose { position, orientation }) = (parts.get(point.submodel)?, object.pose());
        let offset = orientation * part.transform_point3(point.position);
        Some((position + offset, orientation * part.transform_vector3(point.direction)))
    }
}
