//! Rooms by number.

use std::ops::{Index, IndexMut};

use crate::Room;

/// The rooms of a level, addressed by room number. Numbers may have gaps and never change.
///
/// Indexing panics on an unused number; [`Rooms::get`] does not.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rooms {
    // The last slot is always in use.
    slots: Vec<Option<Room>>,
}

impl Rooms {
    /// One more than the highest room number: the length of an array indexed by room number.
    pub fn slots(&self) -> usize {
        self.slots.len()
    }

    /// How many rooms there are.
    pub fn count(&self) -> usize {
        self.iter().count()
    }

    /// Whether there are no rooms.
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// The room with this number.
    #[inline]
    pub fn get(&self, number: usize) -> Option<&Room> {
        self.slots.get(number)?.as_ref()
    }

    /// The room with this number, for editing.
    pub fn get_mut(&mut self, number: usize) -> Option<&mut Room> {
        self.slots.get_mut(number)?.as_mut()
    }

    /// Each room with its number, in rising order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (usize, &Room)> + Clone {
        self.slots.iter().enumerate().filter_map(|(number, slot)| Some((number, slot.as_ref()?)))
    }

    /// Each room with its number, for editing.
    pub fn iter_mut(&mut self) -> impl DoubleEndedIterator<Item = (usize, &mut Room)> {
        let slots = self.slots.iter_mut().enumerate();
        slots.filter_map(|(number, slot)| Some((number, slot.as_mut()?)))
    }

    /// Every slot, used or not, indexed by room number.
    pub fn as_slice(&self) -> &[Option<Room>] {
        &self.slots
    }

    /// Adds a room after the highest number, and returns its number.
    pub fn push(&mut self, room: Room) -> usize {
        self.slots.push(Some(room));
        self.slots.len() - 1
    }

    /// Puts a room at a number, and returns the one that was there.
    pub fn insert(&mut self, number: usize, room: Room) -> Option<Room> {
        if number >= self.slots.len() {
            self.slots.resize_with(number + 1, || None);
        }
        self.slots[number].replace(room)
    }

    /// Takes a room out, leaving a gap. Portals that lead to it are not touched.
    pub fn remove(&mut self, number: usize) -> Option<Room> {
        let room = self.slots.get_mut(number)?.take();
        while self.slots.pop_if(|slot| slot.is_none()).is_some() {}
        room
    }
}

impl Index<usize> for Rooms {
    type Output = Room;

    #[inline]
    fn index(&self, number: usize) -> &Room {
        self.get(number).expect("the room number is in use")
    }
}

impl IndexMut<usize> for Rooms {
    fn index_mut(&mut self, number: usize) -> &mut Room {
        self.get_mut(number).expect("the room number is in use")
    }
}

impl FromIterator<Room> for Rooms {
    fn from_iter<I: IntoIterator<Item = Room>>(rooms: I) -> Self {
        Self { slots: rooms.into_iter().map(Some).collect() }
    }
}
