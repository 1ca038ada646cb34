//! What a moving sphere runs into, with doors, portals and textures as they are now.

use adit_formats::image::PixelFormat;
use adit_formats::table::TextureFlags;
use adit_level::sweep::Sweep;
use adit_level::{FaceFlags, Handle, Location, ObjectType};
use bitflags::bitflags;
use glam::{Vec2, Vec3};

use crate::space::mesh::{Reach, is_sane};
use crate::space::{Area, Areas, Space, Vicinity, cell_under};
use crate::{Contact, Object, Surface, World};

bitflags! {
    /// What a [`Probe`] can hit. The values are those that scripts use.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ProbeFlags: u32 {
        /// Objects stop it too.
        const OBJECTS = 0x1;
        /// For [`World::cast_for_script`]: the backs of models' faces stop it too.
        const OBJECT_BACK_FACES = 0x2;
        /// For [`World::cast_for_script`]: the backs of walls stop it too.
        const BACK_FACES = 0x10;
        /// For [`World::cast_for_script`]: it passes through shots.
        const SKIP_SHOTS = 0x10_0000;
        /// For [`World::cast_for_script`]: the ship counts as its sphere.
        const SHIP_AS_SPHERE = 0x40_0000;
        /// For [`World::cast_for_script`]: robots count as their spheres.
        const ROBOTS_AS_SPHERES = 0x80_0000;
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

    /// A ray from the centre of an object, which everything but powerups stops.
    pub(crate) fn line(from: &Object, to: Vec3) -> Self {
        let flags = ProbeFlags::OBJECTS | ProbeFlags::SKIP_POWERUPS;
        Self { flags, ..Self::ray(from.position(), from.location, to) }
    }

    /// A ray that doors stop too.
    pub fn sight(from: Vec3, location: Location, to: Vec3) -> Self {
        Self {
            flags: ProbeFlags::OBJECTS | ProbeFlags::ONLY_DOORS,
            ..Self::ray(from, location, to)
        }
    }

    /// The same with a sound radius, unless its coordinates are wild.
    pub(crate) fn usable(&self) -> Option<Self> {
        let is_usable = [self.from, self.to, Vec3::X * self.radius].into_iter().all(is_sane);
        is_usable.then_some(Self { radius: self.radius.max(0.0), ..*self })
    }

    fn sweep(&self, radius: f32) -> Sweep {
        Sweep { start: self.from, end: self.to, radius }
    }
}

/// The outcome of a sweep, and the areas that it looked in.
pub(crate) struct Trace {
    pub(crate) contact: Option<Contact>,
    pub(crate) areas: Areas,
}

/// What a sweep needs beyond its [`Probe`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Search<'a> {
    /// Its radius against objects.
    pub(crate) girth: f32,
    /// It passes through the faces whose textures have any of these flags.
    pub(crate) passed: TextureFlags,
    pub(crate) vicinity: Option<&'a Vicinity>,
    /// Whether it is known that no object near it would stop it.
    pub(crate) is_clear: bool,
}

impl World {
    /// The first thing that a probe touches. One with wild coordinates touches nothing.
    pub fn cast(&self, probe: &Probe) -> Option<Contact> {
        self.cast_past(probe, &[])
    }

    /// The same for a probe that passes through these objects too.
    pub fn cast_past(&self, probe: &Probe, ignored: &[Handle]) -> Option<Contact> {
        let probe = probe.usable()?;
        self.trace(&probe, probe.radius, |object| self.stops(&probe, ignored, object)).contact
    }

    /// Whether a probe's flags let an object stop it.
    pub(crate) fn stops(&self, probe: &Probe, ignored: &[Handle], object: &Object) -> bool {
        let object_type = object.object_type();
        let skips = |flag, skipped: bool| skipped && probe.flags.contains(flag);
        let is_lit = |index: usize| self.level().objects[index].lightmaps.is_some();
        !(Some(object.handle) == probe.ignore
            || ignored.contains(&object.handle)
            || skips(ProbeFlags::SKIP_MOVING, object.movement != crate::Movement::None)
            || skips(ProbeFlags::SKIP_UNLIT, !object.placed.is_some_and(is_lit))
            || skips(ProbeFlags::ONLY_PLAYERS, object_type != ObjectType::PLAYER)
            || skips(ProbeFlags::SKIP_POWERUPS, object.is_pickup())
            || skips(ProbeFlags::ONLY_DOORS, object_type != ObjectType::DOOR))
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
        self.search(probe, Search { girth, ..Search::default() }, stops)
    }

    pub(crate) fn search(
        &self,
        probe: &Probe,
        Search { girth, passed, vicinity, is_clear }: Search,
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
        let mut contact = space.first_face(&sweep, &areas, vicinity, |room, face, point| {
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
        let mut note = |other: Option<Contact>| other.inspect(|it| it.keep_if_sooner(&mut contact));
        if is_outdoors && !has(ProbeFlags::SKIP_GROUND) {
            note(Space::first_ground(level, &sweep));
        }
        if has_ceiling && has(ProbeFlags::CEILING) {
            note(Space::ceiling(level, &wide));
        }
        if is_outdoors {
            note(Space::map_edge(&sweep));
        }
        if has(ProbeFlags::OBJECTS) && !is_clear {
            let is_skipped = |it: &Object| has(ProbeFlags::SKIP_POWERUPS) && it.is_pickup();
            note(self.first_object(&wide, &areas, |it| !is_skipped(it) && stops(it)));
        }
        Trace { contact, areas }
    }

    fn first_object(
        &self,
        sweep: &Sweep,
        areas: &[Area],
        stops: impl Fn(&Object) -> bool,
    ) -> Option<Contact> {
        let reach = Reach::new(sweep);
        let mut nearest = None;
        let near = self.objects_to_meet(reach.bounds, false).filter(|object| object.is_tangible());
        for object in near.filter(|it| self.is_about(it, &reach, areas) && stops(it)) {
            if let Some(hit) = self.hit_object(sweep, object) {
                Contact::new(hit, Surface::Object(object.handle)).keep_if_sooner(&mut nearest);
            }
        }
        nearest
    }

    /// Whether a sweep through some areas comes by an object.
    pub(crate) fn is_about(&self, object: &Object, reach: &Reach, areas: &[Area]) -> bool {
        let area = object.location.room();
        // Models reach out of their rooms, as doors always do.
        let adjoins = || areas.iter().any(|&from| self.fixed.space.adjoins(from, area));
        let pokes_in = || object.kind.shape.is_some() && !object.is_pickup() && adjoins();
        reach.meets(object.bounds()) && (areas.contains(&area) || pokes_in())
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
    pub(crate) fn is_hole(&self, room: usize, face: usize, point: Vec3) -> bool {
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
