//! Rays, and searches for objects.

use adit_level::{Handle, Location, ObjectType};
use adit_script::NONE;
use adit_world::{Destination, Object, Probe, ProbeFlags, Surface};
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
        let from = host.object(seeker)?.position();
        let others = host.others_of(seeker, (object_type, id), skips_own_room, parent)?;
        let distance = |object: &Object| object.position().distance(from);
        others.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).map(Object::handle)
    };
    116 Obj_MakeListOfType(
        seeker: Handle, object_type: i32, id: i32, skips_own_room: bool, parent: Option<Handle>,
        most: i32, list: Ptr<Handle>
    ) -> i32 = NONE =>
        fill(list, most, host.others_of(seeker, (object_type, id), skips_own_room, parent)?);
    33 AI_FindEnergyCenter(seeker: Handle) -> Option<usize> = None => {
        let world = &*host.cx.world;
        let rooms = world.level().rooms.iter().map(|(number, _)| number);
        let centres = rooms.filter(|room| world.room(*room).is_some_and(|room| room.refuels));
        let routes =
            centres.filter_map(|room| Some((room, world.route(seeker, Destination::Room(room))?)));
        let nearest = routes.min_by_key(|(_, route)| (!route.is_open(), route.rooms().len()));
        nearest.map(|(room, _)| room)
    };
    34 AI_GetDistToObj(object: Handle, other: Handle) -> f32 = 0.0 =>
        host.object(object)?.position().distance(host.object(other)?.position());
    86 AI_GetNearbyObjs(
        centre: Ptr<Vec3>, room: Location, radius: f32, list: Ptr<Handle>, most: i32,
        only_lightmapped: bool, only_players_and_ais: bool, _with_intangible: bool,
        stops_at_doors: bool
    ) -> i32 = 0 => {
        let (world, centre) = (&*host.cx.world, centre.get()?);
        let is_lightmapped = |object: &Object| {
            object.placed().is_some_and(|placed| world.level().objects[placed].lightmaps.is_some())
        };
        let is_behind_door = |object: &Object| {
            let mut probe = Probe::sight(centre, room, object.position());
            probe.flags |= ProbeFlags::SKIP_WALLS | ProbeFlags::SKIP_GROUND;
            probe.ignore = Some(object.handle());
            world.cast(&probe).is_some()
        };
        let near = world.objects_near(centre, radius).filter(|object| {
            let kind = object.object_type();
            let is_ship = kind == ObjectType::PLAYER;
            let has_ai = object.has_ai() || kind == ObjectType::ROBOT;
            (kind.is_generic() || is_ship || matches!(kind, ObjectType::DOOR | adit_world::SHOT))
                && object.is_present()
                && (!only_lightmapped || is_lightmapped(object))
                && (!only_players_and_ais || is_ship || has_ai)
                && !(stops_at_doors && is_behind_door(object))
        });
        fill(list, most, near)
    };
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
        let contact =
            can_start.then(|| world.cast_past(probe, &self.home.common.unseen.borrow())).flatten();
        let (fate, object, face, face_room) = match contact.map(|contact| contact.surface) {
            None => (if can_start { HIT_NOTHING } else { BAD_START }, None, None, NONE),
            Some(Surface::Face { room, face }) => (HIT_WALL, None, Some(face), room as i32),
            Some(Surface::Object(object)) => (HIT_OBJECT, Some(object), None, NONE),
            Some(Surface::Ground(cell)) => {
                (HIT_GROUND, None, None, number(Location::Terrain(cell)))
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
