//! What a moving sphere runs into, with doors, portals and textures as they are now.

use adit_formats::image::PixelFormat;
use adit_formats::table::TextureFlags;
use adit_level::sweep::Sweep;
use adit_level::{FaceFlags, Handle, Location, ObjectType};
use bitflags::bitflags;
use glam::{Vec2, Vec3};

use crate::space::mesh::{Reach, is_sane};
use crate::space::{Area, Space, cell_under};
use crate::{Contact, Object, Surface, World};

bitflags! {
    /// What a [`Probe`] can hit. The values are those that scripts use.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ProbeFlags: u32 {
        /// Objects stop it too.
        const OBJECTS = 0x1;
        /// It passes through the holes of grates.
        const THROUGH_HOLES = 0x4;
        /// It passes through powerups.
        const SKIP_POWERUPS = 0x8;
        /// Open portals stop it.
        const SOLID_PORTALS = 0x20;
        /// It passes through objects that can move.
        const SKIP_MOVING = 0x100;
        /// It passes through objects that have no lightmaps.
        const SKIP_UNLIT = 0x200;
        /// Of the objects, only the ship stops it.
        const ONLY_PLAYERS = 0x400;
        /// It passes through walls.
        const SKIP_WALLS = 0x800;
        /// The sky's ceiling stops it.
        const CEILING = 0x1000;
        /// Of the objects, only doors stop it.
        const ONLY_DOORS = 0x2000;
        /// It passes through the outsides of buildings.
        const SKIP_BUILDINGS = 0x8_0000;
        /// It passes through the ground.
        const SKIP_GROUND = 0x20_0000;
    }
}

/// A ray or a moving sphere, for [`World::cast`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Probe {
    /// Where it starts.
    pub from: Vec3,
    /// What that point is in.
    pub location: Location,
    /// Where it would end.
    pub to: Vec3,
    /// 0 for a ray.
    pub radius: f32,
    /// What it can hit.
    pub flags: ProbeFlags,
    /// An object that it passes through.
    pub ignore: Option<Handle>,
}

impl Probe {
    /// A ray that walls and the ground stop.
    pub fn ray(from: Vec3, location: Location, to: Vec3) -> Self {
        Self { from, location, to, radius: 0.0, flags: ProbeFlags::empty(), ignore: None }
    }

    /// A ray that doors stop too.
    pub fn sight(from: Vec3, location: Location, to: Vec3) -> Self {
        Self {
            flags: ProbeFlags::OBJECTS | ProbeFlags::ONLY_DOORS,
            ..Self::ray(from, location, to)
        }
    }

    fn sweep(&self, radius: f32) -> Sweep {
        Sweep { start: self.from, end: self.to, radius }
    }
}

/// The outcome of a sweep, and the areas that it looked in.
pub(crate) struct Trace {
    pub(crate) contact: Option<Contact>,
    pub(crate) areas: Vec<Area>,
}

impl World {
    /// The first thing that a probe touches. One with wild coordinates touches nothing.
    pub fn cast(&self, probe: &Probe) -> Option<Contact> {
        self.cast_past(probe, &[])
    }

    /// The same for a probe that passes through these objects too.
    pub fn cast_past(&self, probe: &Probe, ignored: &[Handle]) -> Option<Contact> {
        let is_usable = is_sane(probe.from) && is_sane(probe.to) && is_sane(Vec3::X * probe.radius);
        let probe = Probe { radius: probe.radius.max(0.0), ..*probe };
        let stops = |object: &Object| {
            let object_type = object.object_type();
            let skips = |flag, skipped: bool| skipped && probe.flags.contains(flag);
            let is_lit = |index: usize| self.level().objects[index].lightmaps.is_some();
            !(Some(object.handle) == probe.ignore
                || ignored.contains(&object.handle)
                || skips(ProbeFlags::SKIP_MOVING, object.movement != crate::Movement::None)
                || skips(ProbeFlags::SKIP_UNLIT, !object.placed.is_some_and(is_lit))
                || skips(ProbeFlags::SKIP_POWERUPS, object_type == ObjectType::POWERUP)
                || skips(ProbeFlags::ONLY_PLAYERS, object_type != ObjectType::PLAYER)
                || skips(ProbeFlags::ONLY_DOORS, object_type != ObjectType::DOOR))
        };
        is_usable.then(|| self.trace(&probe, probe.radius, stops).contact)?
    }

    /// Where a point is after moving in a straight line, whatever is in its way.
    pub fn follow(&self, from: Vec3, location: Location, to: Vec3) -> Location {
        self.fixed.space.follow(from, location, to)
    }

    /// What a point is in, if it is inside the level. Where rooms overlap, `hint` wins.
    pub fn locate(&self, point: Vec3, hint: Location) -> Option<Location> {
        self.fixed.space.locate(self.level(), point, hint)
    }

    /// The location of a point on a face of a room, which may be a building's outside.
    pub(crate) fn location_in(&self, room: usize, point: Vec3) -> Location {
        let is_outdoors = self.level().rooms[room].is_external();
        if is_outdoors { Location::Terrain(cell_under(point)) } else { Location::Room(room) }
    }

    /// Sweeps with the probe's radius against the level and with `girth` against those objects
    /// that `stops` accepts.
    pub(crate) fn trace(
        &self,
        probe: &Probe,
        girth: f32,
        stops: impl Fn(&Object) -> bool,
    ) -> Trace {
        self.trace_past(probe, girth, TextureFlags::empty(), stops)
    }

    /// The same, passing through the faces whose textures have any of the flags `passed`.
    pub(crate) fn trace_past(
        &self,
        probe: &Probe,
        girth: f32,
        passed: TextureFlags,
        stops: impl Fn(&Object) -> bool,
    ) -> Trace {
        let (space, level) = (&self.fixed.space, self.level());
        let has = |flag| probe.flags.contains(flag);
        let (sweep, wide) = (probe.sweep(probe.radius), probe.sweep(girth));
        let barring_door = |room, face| {
            self.door_without_model(room, face)
                .filter(|door| has(ProbeFlags::OBJECTS) && stops(door))
        };
        let blocks = |room: usize, face: usize| {
            let is_portal = || level.rooms[room].faces[face].portal.is_some();
            let is_skipped = has(ProbeFlags::SKIP_WALLS)
                || has(ProbeFlags::SKIP_BUILDINGS) && level.rooms[room].is_external()
                || !passed.is_empty() && self.face_material(room, face).is(passed);
            !is_skipped && self.is_solid(room, face)
                || has(ProbeFlags::SOLID_PORTALS) && is_portal()
        };
        let areas = space.areas(&sweep, probe.location, |room, face| {
            has(ProbeFlags::THROUGH_HOLES) && self.has_holes(room, face) || !blocks(room, face)
        });
        let mut contact = space.first_face(&sweep, &areas, |room, face, point| {
            let slips = || has(ProbeFlags::THROUGH_HOLES) && self.is_hole(room, face, point);
            blocks(room, face) && !slips() || barring_door(room, face).is_some()
        });
        if let Some(Contact { surface: surface @ Surface::Face { .. }, .. }) = &mut contact
            && let Surface::Face { room, face } = *surface
            && let Some(door) = barring_door(room, face).filter(|_| !blocks(room, face))
        {
            *surface = Surface::Object(door.handle);
        }
        let is_outdoors = areas.contains(&None);
        let has_ceiling = probe.location.room().is_none() || level.info.always_test_ceiling;
        let others = [
            (is_outdoors && !has(ProbeFlags::SKIP_GROUND))
                .then(|| Space::first_ground(level, &sweep)),
            (has_ceiling && has(ProbeFlags::CEILING)).then(|| Space::ceiling(level, &wide)),
            is_outdoors.then(|| Space::map_edge(&sweep)),
            has(ProbeFlags::OBJECTS).then(|| self.first_object(&wide, &areas, &stops)),
        ];
        others.into_iter().flatten().flatten().for_each(|other| other.keep_if_sooner(&mut contact));
        Trace { contact, areas }
    }

    fn first_object(
        &self,
        sweep: &Sweep,
        areas: &[Area],
        stops: impl Fn(&Object) -> bool,
    ) -> Option<Contact> {
        let reach = Reach::new(sweep);
        let is_near = |object: &&Object| {
            let area = object.location.room();
            // Models reach out of their rooms, as doors always do.
            let adjoins = || areas.iter().any(|&from| self.fixed.space.adjoins(from, area));
            let pokes_in = || object.object_type() != ObjectType::POWERUP && adjoins();
            reach.meets(object.bounds())
                && (areas.contains(&area) || object.kind.shape.is_some() && pokes_in())
        };
        let mut nearest = None;
        let near = self.objects_within(reach.bounds).filter(|object| object.is_tangible());
        for object in near.filter(is_near).filter(|object| stops(object)) {
            if let Some(hit) = self.hit_object(sweep, object) {
                Contact::new(hit, Surface::Object(object.handle)).keep_if_sooner(&mut nearest);
            }
        }
        nearest
    }

    pub(crate) fn is_solid(&self, room: usize, face: usize) -> bool {
        let stored = &self.level().rooms[room].faces[face];
        let is_barrier = |portal| self.portal_flags(room, portal).is_some_and(|f| f.is_barrier());
        !stored.flags.intersects(FaceFlags::FLOATING_TRIGGER | FaceFlags::VOLUMETRIC)
            && stored.portal.is_none_or(is_barrier)
            && !self.face_material(room, face).is(TextureFlags::FLY_THROUGH)
    }

    /// The shut door behind a portal face, if the face must stand in for its model.
    fn door_without_model(&self, room: usize, face: usize) -> Option<&Object> {
        let stored = &self.level().rooms[room];
        let beyond = stored.portals[stored.faces[face].portal?].room?;
        self.shut_door(beyond).filter(|door| door.kind.shape.is_none())
    }

    fn has_holes(&self, room: usize, face: usize) -> bool {
        let stored = &self.level().rooms[room].faces[face];
        // Nothing lies behind the shell but its portals.
        (stored.portal.is_some() || stored.flags.contains(FaceFlags::NOT_SHELL))
            && self.face_material(room, face).is(TextureFlags::CUT_OUT)
    }

    /// Whether a face's picture is transparent at a point.
    fn is_hole(&self, room: usize, face: usize, point: Vec3) -> bool {
        let texel = || {
            let texture = self.data().texture(&self.face_texture(room, face)?);
            let image = texture.frames.first().filter(|i| i.format() != PixelFormat::Argb4444)?;
            let uv = self.uv_at(room, face, point)?.fract_gl();
            let along = |share: f32, side: u32| ((share * side as f32) as u32).min(side.max(1) - 1);
            let index = along(uv.y, image.height()) * image.width() + along(uv.x, image.width());
            Some(image.format().unpack(*image.stored_levels().first()?.get(index as usize)?))
        };
        self.has_holes(room, face) && texel().is_some_and(|[.., alpha]| alpha == 0)
    }

    /// The texture coordinates of a point, by the triangle of the face's fan that holds it best.
    fn uv_at(&self, room: usize, face: usize, point: Vec3) -> Option<Vec2> {
        let stored = &self.level().rooms[room];
        let (first, rest) = stored.faces[face].corners.split_first()?;
        let blends = rest.windows(2).filter_map(|pair| {
            let corners = [first, &pair[0], &pair[1]];
            let [a, b, c] = corners.map(|k| stored.vertices[usize::from(k.vertex)] - point);
            let normal = (b - a).cross(c - a);
            let areas = Vec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|v| v.dot(normal)));
            let weights = areas / normal.length_squared();
            let uv = corners.iter().zip(weights.to_array()).map(|(k, weight)| k.uv * weight).sum();
            weights.is_finite().then_some((weights.min_element(), uv))
        });
        blends.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, uv)| uv)
    }
}
