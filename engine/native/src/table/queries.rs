//! Rays, and searches for objects.

use std::cell::Cell;

use adit_level::{Location, ObjectType};
use adit_script::NONE;
use adit_world::{Destination, Object, Probe, ProbeFlags, Surface};
use glam::Vec3;

use crate::abi::RayInfo;
use crate::frame::entries;
use crate::host::{Host, handle, location, number_or_none, raw, room_number, standard};
use crate::pointer::{Plain, Raw};

const HIT_NOTHING: i32 = 0;
const HIT_WALL: i32 = 1;
const HIT_OBJECT: i32 = 2;
const HIT_GROUND: i32 = 3;
const HIT_BOUNDARY: i32 = 5;

entries! { host;
    20 FVI_RayCast(
        caster: i32, from: Raw, to: Raw, room: i32, radius: f32, flags: u32, info: Option<&RayInfo>
    ) -> i32 = HIT_NOTHING => {
        let mut probe = Probe::ray(from.read()?, location(room), to.read()?);
        probe.radius = if radius.is_usable() { radius.max(0.0) } else { 0.0 };
        (probe.flags, probe.ignore) = (ProbeFlags::from_bits_truncate(flags), Some(handle(caster)));
        host.cast(&probe, info)
    };
    31 AI_FindObjOfType(
        seeker: i32, object_type: i32, id: i32, skips_own_room: u8, parent: i32
    ) -> i32 = NONE =>
        *host.nearest_of(seeker, (object_type, id), skips_own_room != 0, parent)?.first()?;
    116 Obj_MakeListOfType(
        seeker: i32, object_type: i32, id: i32, skips_own_room: u8, parent: i32, most: i32,
        list: Raw
    ) -> i32 = 0 =>
        fill(list, most, host.nearest_of(seeker, (object_type, id), skips_own_room != 0, parent)?);
    33 AI_FindEnergyCenter(seeker: i32) -> i32 = NONE => {
        let (world, seeker) = (&*host.cx.world, host.object(seeker)?.handle());
        let rooms = world.level().rooms.iter().map(|(number, _)| number);
        let centres = rooms.filter(|room| world.room(*room).is_some_and(|room| room.refuels));
        let routes =
            centres.filter_map(|room| Some((room, world.route(seeker, Destination::Room(room))?)));
        let nearest = routes.min_by_key(|(_, route)| (!route.is_open(), route.rooms().len()));
        number_or_none(nearest.map(|(room, _)| room))
    };
    34 AI_GetDistToObj(object: i32, other: i32) -> f32 = 0.0 => {
        host.object(object).and(host.object(other))?;
        standard!(host, qObjGetDistance(object, other)).float()
    };
    86 AI_GetNearbyObjs(
        centre: Raw, room: i32, radius: f32, list: Raw, most: i32, only_lightmapped: u8,
        only_players_and_ais: u8, _with_intangible: u8, stops_at_doors: u8
    ) -> i32 = 0 => {
        let (world, centre) = (&*host.cx.world, centre.read::<Vec3>()?);
        let is_lightmapped = |object: &Object| {
            object.placed().is_some_and(|placed| world.level().objects[placed].lightmaps.is_some())
        };
        let is_behind_door = |object: &Object| {
            let mut probe = Probe::sight(centre, location(room), object.position());
            probe.flags |= ProbeFlags::SKIP_WALLS | ProbeFlags::SKIP_GROUND;
            probe.ignore = Some(object.handle());
            world.cast(&probe).is_some()
        };
        let near = world.objects().filter(|object| {
            let kind = object.object_type();
            let is_ship = kind == ObjectType::PLAYER;
            let has_ai = object.has_ai() || kind == ObjectType::ROBOT;
            (kind.is_generic() || is_ship || matches!(kind, ObjectType::DOOR | adit_world::SHOT))
                && object.is_present()
                && object.position().distance(centre) <= radius + object.radius
                && (only_lightmapped == 0 || is_lightmapped(object))
                && (only_players_and_ais == 0 || is_ship || has_ai)
                && (stops_at_doors == 0 || !is_behind_door(object))
        });
        fill(list, most, near.map(|object| raw(object.handle())).collect())
    };
}

/// Writes at most `most` handles, and says how many.
fn fill(list: Raw, most: i32, handles: Vec<i32>) -> i32 {
    let places = list.array::<Cell<i32>>(most.min(handles.len() as i32));
    places.iter().zip(handles).for_each(|(place, handle)| place.set(handle));
    places.len() as i32
}

impl Host<'_> {
    /// The other objects of a type and id, and of a parent unless that is -1, the nearest first.
    fn nearest_of(
        &self,
        seeker: i32,
        (object_type, id): (i32, i32),
        skips_own_room: bool,
        parent: i32,
    ) -> Option<Vec<i32>> {
        let (seeker, is_wanted) = (self.object(seeker)?, self.is_of(object_type, id));
        let others = self.cx.world.objects().filter(|object| {
            is_wanted(object)
                && object.handle() != seeker.handle()
                && !(skips_own_room && object.location() == seeker.location())
                && (parent == NONE || raw(object.parent) == parent)
        });
        let mut others: Vec<_> =
            others.map(|o| (o.position().distance(seeker.position()), o)).collect();
        others.sort_by(|a, b| a.0.total_cmp(&b.0));
        Some(others.into_iter().map(|(_, object)| raw(object.handle())).collect())
    }

    fn cast(&self, probe: &Probe, info: Option<&RayInfo>) -> i32 {
        let world = &*self.cx.world;
        let can_start = world.level().has_location(probe.location)
            && probe.from.is_usable()
            && probe.to.is_usable();
        let contact = can_start.then(|| world.cast(probe)).flatten();
        let (fate, object, face, face_room) = match contact.map(|contact| contact.surface) {
            None => (HIT_NOTHING, NONE, NONE, NONE),
            Some(Surface::Face { room, face }) => (HIT_WALL, NONE, face as i32, room as i32),
            Some(Surface::Object(object)) => (HIT_OBJECT, raw(object), NONE, NONE),
            Some(Surface::Ground(cell)) => {
                (HIT_GROUND, NONE, NONE, room_number(Location::Terrain(cell)))
            }
            Some(_) => (HIT_BOUNDARY, NONE, NONE, NONE),
        };
        let Some(info) = info else { return fate };
        let end = contact.map_or(probe.to, |contact| probe.from.lerp(probe.to, contact.fraction));
        let room = can_start.then(|| room_number(world.follow(probe.from, probe.location, end)));
        info.fate.set(fate);
        info.room.set(room.unwrap_or(NONE));
        info.point.set(end);
        info.object.set(object);
        info.subobject.set(0);
        info.face.set(face);
        info.face_room.set(face_room);
        info.face_point.set(contact.map_or(end, |contact| contact.point));
        info.normal.set(contact.map_or(Vec3::ZERO, |contact| contact.normal));
        fate
    }
}
