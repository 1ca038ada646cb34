//! The slots that objects live in, and how they come, jump and go.

use adit_bytes::text::same;
use adit_formats::table::named;
use adit_level::{Bounds, Handle, Location, ObjectType};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::index::{Index, Lent};
use super::{Object, Pose};
use crate::angles::tidy;
use crate::space::mesh::is_sane;
use crate::{Event, Happening, Receiver, World};

/// The most objects at once, as in the game. Further ones are not made.
pub const MOST_OBJECTS: usize = adit_level::limits::OBJECTS;
/// Bounds walks along parents and attachments, which scripts can tie in a loop.
pub(crate) const LONGEST_CHAIN: usize = 32;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Slot {
    object: Option<Box<Object>>,
    /// The handle last given out here.
    used: Option<Handle>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Store {
    #[serde(deserialize_with = "crate::save::at_most::<_, _, { Handle::SLOTS }>")]
    slots: Vec<Slot>,
    #[serde(skip)]
    index: Index,
}

impl Store {
    pub(crate) fn get(&self, handle: Handle) -> Option<&Object> {
        self.at(handle.slot()).filter(|object| object.handle == handle)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, handle: Handle) -> Option<&mut Object> {
        self.lend(handle.slot());
        let object = self.slots.get_mut(handle.slot())?.object.as_deref_mut();
        object.filter(|object| object.handle == handle)
    }

    #[inline]
    fn lend(&mut self, slot: usize) {
        match std::mem::replace(&mut self.index.lent, Lent::Slot(slot)) {
            Lent::Slot(last) if last == slot => {}
            Lent::Slot(last) => self.file(last),
            Lent::All => (0..self.slots.len()).for_each(|slot| self.file(slot)),
        }
    }

    fn file(&mut self, slot: usize) {
        if let Some(held) = self.slots.get(slot) {
            self.index.file(slot, held.object.as_deref());
        }
    }

    #[inline]
    fn within(&self, bounds: Bounds, or_faint: bool) -> impl Iterator<Item = &Object> {
        let near = self.index.within(bounds, or_faint).filter_map(|slot| self.at(slot));
        near.filter(move |it| bounds.overlaps(it.bounds()) && (or_faint || !it.is_faint()))
    }

    pub(crate) fn at(&self, slot: usize) -> Option<&Object> {
        self.slots.get(slot)?.object.as_deref()
    }

    pub(crate) fn slots(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Object> {
        self.slots.iter().filter_map(|slot| slot.object.as_deref())
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Object> {
        self.index.lent = Lent::All;
        self.slots.iter_mut().filter_map(|slot| slot.object.as_deref_mut())
    }

    /// The handles of the objects that pass a test, for a loop that changes the world.
    pub(crate) fn handles(&self, test: impl Fn(&Object) -> bool) -> Vec<Handle> {
        self.iter().filter(|object| test(object)).map(Object::handle).collect()
    }

    /// Notes that a handle has been given out, so that it never is again.
    pub(crate) fn retire(&mut self, handle: Handle) {
        if handle.slot() >= self.slots.len() {
            self.slots.resize_with(handle.slot() + 1, Slot::default);
        }
        self.slots[handle.slot()].used = Some(handle);
    }

    pub(crate) fn put(&mut self, handle: Handle, object: Object) {
        self.retire(handle);
        self.lend(handle.slot());
        self.slots[handle.slot()].object = Some(Box::new(Object { handle, ..object }));
    }

    pub(crate) fn add(&mut self, object: Object) -> Option<Handle> {
        let slot = (0..MOST_OBJECTS).find(|&slot| self.at(slot).is_none())?;
        let used = self.slots.get(slot).and_then(|slot| slot.used);
        // Scripts keep handles in signed numbers.
        let next = used.and_then(|used| used.0.checked_add(Handle::first_in(0).0));
        let next = next.filter(|&next| i32::try_from(next).is_ok());
        let handle = next.map_or(Handle::first_in(slot), Handle);
        self.put(handle, object);
        Some(handle)
    }

    pub(crate) fn remove(&mut self, handle: Handle) {
        if self.get_mut(handle).is_some() {
            self.slots[handle.slot()].object = None;
        }
    }
}

impl World {
    /// The object with this handle, if it still exists.
    pub fn object(&self, handle: Handle) -> Option<&Object> {
        self.objects.get(handle)
    }

    /// The object with this handle, for changing.
    pub fn object_mut(&mut self, handle: Handle) -> Option<&mut Object> {
        self.objects.get_mut(handle)
    }

    /// All objects, in slot order.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.objects.iter()
    }

    /// The objects whose spheres may reach into a box, in slot order. It looks only nearby.
    pub fn objects_within(&self, bounds: Bounds) -> impl Iterator<Item = &Object> {
        self.objects.within(bounds, true)
    }

    /// The same, without the shots that nothing runs into unless `or_faint`.
    #[inline]
    pub(crate) fn objects_to_meet(
        &self,
        bounds: Bounds,
        or_faint: bool,
    ) -> impl Iterator<Item = &Object> {
        self.objects.within(bounds, or_faint)
    }

    /// The objects whose spheres come within `reach` of a point, in slot order.
    pub fn objects_near(&self, center: Vec3, reach: f32) -> impl Iterator<Item = &Object> {
        let near = self.objects_within(Bounds { min: center, max: center }.grown(reach.max(0.0)));
        near.filter(move |object| object.position().distance(center) - object.radius <= reach)
    }

    /// The objects whose centres are in a room, or outdoors for `None`, in slot order.
    pub fn objects_in(&self, room: Option<usize>) -> impl Iterator<Item = &Object> {
        let there = self.objects.index.in_area(room).filter_map(|slot| self.objects.at(slot));
        there.filter(move |object| object.location.room() == room)
    }

    /// The first object with this name, in any letter case.
    pub fn find_object(&self, name: &str) -> Option<Handle> {
        let is_it = |object: &&Object| !name.is_empty() && same(&object.name, name);
        self.objects().find(is_it).map(Object::handle)
    }

    /// The top of an object's chain of parents: for a shot, who fired it. Otherwise itself.
    pub fn owner(&self, handle: Handle) -> Handle {
        let parent = |&child: &Handle| Some(self.object(self.object(child)?.parent?)?.handle);
        std::iter::successors(Some(handle), parent).take(LONGEST_CHAIN).last().unwrap_or(handle)
    }

    /// Makes a robot, powerup, building, piece of clutter or camera from the page of this name.
    /// The page's own type wins over `object_type`. Fails for other types, in a place that does
    /// not exist, and when the world is full.
    pub fn create(
        &mut self,
        object_type: ObjectType,
        kind_name: &str,
        pose: Pose,
        location: Location,
        parent: Option<Handle>,
    ) -> Option<Handle> {
        let is_allowed = object_type.is_generic() || object_type == ObjectType::CAMERA;
        let (pose, location) = self.checked_place(pose, location).filter(|_| is_allowed)?;
        let object = Object::new(self.kind(object_type, kind_name), pose, location, self.time());
        let handle = self.add(Object { parent, ..object })?;
        self.prepare_ai(handle);
        self.report(Happening::ObjectCreated(handle));
        self.announce(handle);
        Some(handle)
    }

    pub(crate) fn add(&mut self, object: Object) -> Option<Handle> {
        let handle = self.objects.add(object);
        if handle.is_none() {
            self.warn_once(&format!("there are {MOST_OBJECTS} objects, so no more can be made"));
        }
        handle
    }

    /// Starts a new object's hum and tells its scripts.
    pub(crate) fn announce(&mut self, handle: Handle) {
        let Some(kind) = self.object(handle).map(|object| object.kind.clone()) else { return };
        if let Some(hum) = kind.generic().and_then(|page| named(&page.ambient_sound)) {
            self.play_sound_on(hum, handle, 1.0);
        }
        if self.object(handle).is_some_and(Object::has_ai) {
            self.raise(Receiver::Object(handle), Event::AiInit);
        }
        self.raise(Receiver::Object(handle), Event::Created);
    }

    /// Puts an object somewhere else at once. Fails if there is no such object or place.
    pub fn teleport(&mut self, handle: Handle, pose: Pose, location: Location) -> bool {
        let Some((pose, location)) = self.checked_place(pose, location) else { return false };
        let Some(object) = self.object_mut(handle) else { return false };
        let before = object.location;
        if (object.position(), before) != (pose.position, location) {
            object.ai.forget_way();
        }
        (object.pose, object.location, object.previous) = (pose, location, (pose, location));
        (object.jumps, object.resting_under) = (object.jumps.wrapping_add(1), None);
        if handle == self.player.ship {
            self.player.roll = 0.0;
            if before.room() != location.room() {
                self.enter_room(location);
            }
        }
        self.bring_riders(handle);
        true
    }

    /// A pose that is safe to compute with, and the location that holds it: `claimed`, unless
    /// that is wrong and a right one can be found.
    pub(crate) fn checked_place(&self, pose: Pose, claimed: Location) -> Option<(Pose, Location)> {
        let (space, level) = (&self.fixed.space, &self.fixed.level);
        if !is_sane(pose.position) {
            return None;
        }
        let location = match claimed {
            Location::Terrain(_) => Location::Terrain(crate::space::cell_under(pose.position)),
            Location::Room(number) => {
                let is_indoor = level.rooms.get(number).is_some_and(|room| !room.is_external());
                // Doors and wall fittings often have their centre just outside their room.
                if is_indoor && space.is_in_bounds(level, pose.position, claimed) {
                    claimed
                } else {
                    let found = space.locate(level, pose.position, claimed);
                    found.or(is_indoor.then_some(claimed))?
                }
            }
        };
        Some((Pose::new(pose.position, tidy(pose.orientation)), location))
    }

    /// Removes an object at the end of this step, with no explosion. The ship cannot be removed.
    pub fn delete(&mut self, handle: Handle) {
        let is_ship = handle == self.player.ship;
        if let Some(object) = self.object_mut(handle).filter(|_| !is_ship) {
            object.is_doomed = true;
        }
    }

    pub(crate) fn remove_doomed(&mut self) {
        for handle in self.objects.handles(|object| object.is_doomed) {
            let root = self.attachment_root(handle);
            if root != handle {
                self.raise(Receiver::Object(root), Event::ChildDied(handle));
            }
            self.raise(Receiver::Object(handle), Event::Destroyed);
            self.object_gone_for_goals(handle);
            self.detach_children(handle);
            self.detach(handle);
            self.door_object_gone(handle);
            self.player.inventory.forget(handle);
            self.objects.remove(handle);
            self.report(Happening::ObjectRemoved(handle));
        }
    }
}
