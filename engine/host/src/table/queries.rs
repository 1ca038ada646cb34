//! Rays, and searches for objects.

use adit_bytes::text::same;
use adit_level::{Handle, Location, ObjectType};
use adit_script::NONE;
use adit_world::{Object, Probe, ProbeFlags, SHOT, Surface, Touch};
use glam::Vec3;

use crate::host::Host;
use crate::layouts::RayInfo;
use crate::pointer::Ptr;

const HIT_NOTHING: i32 = 0;
const HIT_WALL: i32 = 1;
const HIT_OBJECT: i32 = 2;
const HIT_GROUND: i32 = 3;
const BAD_START: i32 = 4;
const HIT_BOUNDARY: i32 = 5;
const HIT_BACK: i32 = 6;
const HIT_MODEL: i32 = 7;
const HIT_CEILING: i32 = 8;

entries! { host;
    20 FVI_RayCast(
        caster: Handle, from: Ptr<Vec3>, to: Ptr<Vec3>, room: Location, radius: f32, flags: u32,
        info: RayInfo
    ) -> i32 = HIT_NOTHING => {
        let mut probe = Probe::ray(from.get()?, room, to.get()?);
        (probe.radius, probe.flags) = (radius, ProbeFlags::from_bits_truncate(flags));
        probe.ignore = Some(caster);
        host.cast(&probe, info)
    };
    31 AI_FindObjOfType(
        seeker: Handle, object_type: i32, id: i32, skips_own_room: bool, parent: Option<Handle>
    ) -> Option<Handle> = None => {
        let (wanted, here) = (ObjectType(object_type.try_into().ok()?), host.object(seeker)?.location());
        let kind = if id == NONE { None } else { host.cx.kind_name(wanted, id) };
        let kind = kind.filter(|_| wanted != ObjectType::PLAYER);
        host.cx.world.find_reachable(seeker, |object| {
            object.is_sought_as(wanted)
                && kind.as_ref().map_or(id <= 0, |kind| same(kind, object.kind_name()))
                && !(skips_own_room && object.location() == here)
                && (parent.is_none() || object.parent == parent)
        })
    };
    116 Obj_MakeListOfType(
        seeker: Handle, object_type: i32, id: i32, skips_own_room: bool, parent: Option<Handle>,
        most: i32, list: Ptr<Handle>
    ) -> i32 = NONE =>
        fill(list, most, host.others_of(seeker, (object_type, id), skips_own_room, parent)?);
    86 AI_GetNearbyObjs(
        centre: Ptr<Vec3>, room: Location, radius: f32, list: Ptr<Handle>, most: i32,
        only_lightmapped: bool, only_players_and_ais: bool, with_intangible: bool,
        stops_at_doors: bool
    ) -> i32 = 0 => {
        let (world, centre) = (&*host.cx.world, centre.get()?);
        let is_lightmapped = |object: &Object| {
            object.placed().is_some_and(|placed| world.level().objects[placed].lightmaps.is_some())
        };
        let is_wanted = |object: &Object| {
            let is_actor = object.ai.in_control || object.object_type() == ObjectType::PLAYER;
            !object.hidden
                && (!only_lightmapped || is_lightmapped(object))
                && (!only_players_and_ais || is_actor)
                && (with_intangible || is_solid(object.object_type()))
        };
        let near = world.nearby(centre, room, radius, most.try_into().ok()?, !stops_at_doors, is_wanted);
        fill(list, most, near.into_iter().filter_map(|handle| world.object(handle)))
    };
}

fn is_solid(object_type: ObjectType) -> bool {
    object_type.is_generic() || matches!(object_type, ObjectType::PLAYER | ObjectType::DOOR | SHOT)
}

/// Writes at most `most` handles, and says how many.
fn fill<'a>(list: Ptr<Handle>, most: i32, objects: impl IntoIterator<Item = &'a Object>) -> i32 {
    let places = (0..most).zip(list.elements()).zip(objects);
    places.inspect(|((_, place), object)| place.set(object.handle())).count() as i32
}

impl Host<'_> {
    /// The other objects of a type and id, and of a parent if one is given, in slot order.
    fn others_of(
        &self,
        seeker: Handle,
        (object_type, id): (i32, i32),
        skips_own_room: bool,
        parent: Option<Handle>,
    ) -> Option<Vec<&Object>> {
        let (here, is_wanted) = (self.object(seeker)?.location(), self.is_of(object_type, id));
        let others = self.cx.world.objects().filter(|object| {
            is_wanted(object)
                && object.handle() != seeker
                && !(skips_own_room && object.location() == here)
                && (parent.is_none() || object.parent == parent)
        });
        Some(others.collect())
    }

    fn cast(&self, probe: &Probe, info: RayInfo) -> i32 {
        let (world, number) = (&*self.cx.world, |place: Location| place.to_bits().cast_signed());
        let can_start = world.level().has_location(probe.location);
        let unseen = self.home.common.unseen.borrow();
        let (contact, touch) =
            can_start.then(|| world.cast_for_script(probe, &unseen)).flatten().unzip();
        let unless = |other, fate, usual| if touch == Some(other) { fate } else { usual };
        let (fate, object, face, face_room) = match contact.map(|contact| contact.surface) {
            None => (if can_start { HIT_NOTHING } else { BAD_START }, None, None, NONE),
            Some(Surface::Face { room, face }) => {
                (unless(Touch::Back, HIT_BACK, HIT_WALL), None, Some(face), room as i32)
            }
            Some(Surface::Object(object)) => {
                (unless(Touch::Model, HIT_MODEL, HIT_OBJECT), Some(object), None, NONE)
            }
            Some(Surface::Ground(cell)) => {
                (HIT_GROUND, None, None, number(Location::Terrain(cell)))
            }
            Some(_) if contact.is_some_and(|it| it.normal.y < 0.0) => {
                (HIT_CEILING, None, None, NONE)
            }
            Some(_) => (HIT_BOUNDARY, None, None, NONE),
        };
        let end = contact.map_or(probe.to, |contact| probe.from.lerp(probe.to, contact.fraction));
        let room = can_start.then(|| number(world.follow(probe.from, probe.location, end)));
        info.fate().set(fate);
        info.room().set(room.unwrap_or(NONE));
        info.point().set(end);
        info.object().set(object);
        info.subobject().set(0);
        info.face().set(face);
        info.face_room().set(face_room);
        info.face_point().set(contact.map_or(end, |contact| contact.point));
        info.normal().set(contact.map_or(Vec3::ZERO, |contact| contact.normal));
        fate
    }
}
