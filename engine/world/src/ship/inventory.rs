//! What the pilot carries, and keys.

use adit_bytes::text::same;
use adit_formats::table::GenericFlags;
use adit_level::{Handle, ObjectType};
use serde::{Deserialize, Serialize};

use super::{FULL, MOST};
use crate::objects::kind::Kind;
use crate::{Controls, Event, Receiver, STEP_SECONDS, World, sounds};

pub(super) const QUAD_LASER: &str = "QuadLaser";
pub(super) const AFTERBURNER_COOLER: &str = "Afterburner";
pub(super) const CONVERTER: &str = "Converter";
const MOST_ITEMS: usize = 10;
/// The energy that the converter takes in a second. It gives half as much in shields.
const CONVERTER_RATE: f32 = 20.0;

const USABLE: GenericFlags = GenericFlags::from_bits_retain(1 << 3);
const MISSION_ITEM: GenericFlags = GenericFlags::from_bits_retain(1 << 5);
const OUTLASTS_USE: GenericFlags = GenericFlags::from_bits_retain(1 << 6);
const SEEN_WHEN_USED: GenericFlags = GenericFlags::from_bits_retain(1 << 7);

/// One entry of the [`Inventory`]: some objects of a kind, or one particular object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Item {
    /// What to call it.
    pub label: String,
    /// The name of its page.
    pub kind_name: String,
    /// The object, if it is a particular one. That is out of the level while it is carried.
    pub object: Option<Handle>,
    /// How many there are.
    pub count: u32,
    /// Whether the pilot can select and use it.
    pub usable: bool,
    droppable: bool,
    is_for_mission: bool,
}

impl Item {
    fn new(kind: &Kind, object: Option<Handle>, droppable: bool) -> Self {
        let icon = kind.generic().map(|page| page.icon.as_str()).filter(|icon| !icon.is_empty());
        let is = |name: &str| same(&kind.name, name);
        let is_passive = is(QUAD_LASER) || is(AFTERBURNER_COOLER);
        Self {
            label: icon.unwrap_or(&kind.name).into(),
            kind_name: kind.name.to_string(),
            object,
            count: 1,
            usable: kind.has(USABLE) || is(CONVERTER) || !(kind.is_known || is_passive),
            droppable,
            is_for_mission: kind.has(MISSION_ITEM),
        }
    }

    pub(super) fn outlasts_level(&self) -> bool {
        self.is_for_mission && self.object.is_none()
    }

    fn is_some_of(&self, kind_name: &str) -> bool {
        self.object.is_none() && adit_bytes::text::same(&self.kind_name, kind_name)
    }
}

/// Up to ten entries.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Inventory {
    items: Vec<Item>,
    selected: usize,
}

impl Inventory {
    /// The entries, oldest first.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The entry that the use key would use.
    pub fn selected(&self) -> Option<&Item> {
        self.usable().nth(self.selected % self.usable().count().max(1))
    }

    /// How many objects of a kind there are, besides particular ones.
    pub fn count(&self, kind_name: &str) -> u32 {
        self.items.iter().find(|item| item.is_some_of(kind_name)).map_or(0, |item| item.count)
    }

    /// Whether this very object is carried.
    pub fn holds(&self, handle: Handle) -> bool {
        self.items.iter().any(|item| item.object == Some(handle))
    }

    /// Whether play can have made it.
    pub(crate) fn is_within_limits(&self) -> bool {
        self.selected < MOST_ITEMS && self.items.iter().all(|item| item.count > 0)
    }

    fn usable(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.usable)
    }

    pub(super) fn add(&mut self, item: Item) -> bool {
        let mut alike = self.items.iter_mut().filter(|_| item.object.is_none());
        if let Some(same) = alike.find(|other| other.is_some_of(&item.kind_name)) {
            same.count = same.count.saturating_add(item.count);
        } else if self.items.len() < MOST_ITEMS {
            self.items.push(item);
        } else {
            return false;
        }
        true
    }

    pub(crate) fn forget(&mut self, handle: Handle) {
        self.items.retain(|item| item.object != Some(handle));
    }
}

impl World {
    /// Gives the pilot one object of a kind. Fails if the inventory is full.
    pub fn give_item(&mut self, kind_name: &str, droppable: bool) -> bool {
        let kind = self.kind(ObjectType::POWERUP, kind_name);
        self.player.inventory.add(Item::new(&kind, None, droppable))
    }

    /// Takes one object of a kind from the pilot, if there is one.
    pub fn take_item(&mut self, kind_name: &str) {
        let items = &mut self.player.inventory.items;
        items.iter_mut().filter(|item| item.is_some_of(kind_name)).for_each(|item| item.count -= 1);
        items.retain(|item| item.count > 0);
    }

    /// Moves an object from the level into the inventory, where it keeps its handle and scripts.
    /// Unless `droppable`, it stays there through death. Fails if the inventory is full.
    pub fn carry_object(&mut self, handle: Handle, label: Option<&str>, droppable: bool) -> bool {
        let object = self.object(handle).filter(|o| o.kind.generic().is_some() && !o.is_carried);
        let Some(object) = object else { return false };
        let mut item = Item::new(&object.kind, Some(handle), droppable);
        if let Some(label) = label.filter(|label| !label.is_empty()) {
            item.label = label.into();
        }
        let is_added = self.player.inventory.add(item);
        if let Some(object) = self.object_mut(handle).filter(|_| is_added) {
            object.is_carried = true;
            self.detach(handle);
            self.stop_sounds_on(handle);
            self.object_gone_for_goals(handle);
        }
        is_added
    }

    /// Takes an object out of the inventory and leaves it at the ship as a ghost.
    pub fn release_object(&mut self, handle: Handle) -> bool {
        let is_held = self.player.inventory.holds(handle);
        if is_held {
            self.player.inventory.forget(handle);
            self.put_down(handle, true);
        }
        is_held
    }

    fn put_down(&mut self, handle: Handle, ghost: bool) {
        self.teleport(handle, self.ship().pose, self.ship().location);
        if let Some(object) = self.object_mut(handle) {
            (object.is_carried, object.ghost) = (false, ghost);
        }
    }

    /// Gives the pilot key 1 to 8. If it is new and `pickup` names an object and a label, that
    /// object leaves the level and the label enters the inventory. Says whether it was new.
    pub fn give_key(&mut self, number: usize, pickup: Option<(Handle, &str)>) -> bool {
        let bit = if (1..=8).contains(&number) { 1 << (number - 1) } else { 0 };
        let is_new = bit & !self.player.keys != 0;
        self.player.keys |= bit;
        if let Some((handle, label)) = pickup.filter(|_| is_new)
            && let Some(object) = self.object(handle)
        {
            let item = Item::new(&object.kind, None, false);
            // Keys of one kind must not merge into one entry.
            let kind_name = format!("{} {number}", item.kind_name);
            let (label, usable, is_for_mission) = (label.into(), false, false);
            self.player.inventory.add(Item { label, kind_name, usable, is_for_mission, ..item });
            self.consume(handle);
        }
        is_new
    }

    pub(super) fn work_inventory(&mut self, now: &Controls, before: &Controls) -> Option<()> {
        let inventory = &mut self.player.inventory;
        let count = Some(inventory.usable().count()).filter(|&count| count > 0)?;
        let forward = usize::from(now.next_item && !before.next_item);
        let back = usize::from(now.previous_item && !before.previous_item);
        inventory.selected = (inventory.selected + forward + count - back) % count;
        let item = inventory.selected().filter(|_| now.use_item).cloned();
        if forward != back {
            self.play_sound(sounds::CHANGE_ITEM, 1.0);
            self.make_noise(crate::ai::CLICK_RANGE);
        }
        match item? {
            item if item.is_some_of(CONVERTER) => self.convert_energy(),
            item if !before.use_item => self.use_item(&item)?,
            _ => {}
        }
        Some(())
    }

    fn convert_energy(&mut self) {
        let spare = (self.player.energy - FULL).min(2.0 * (MOST - self.ship().shields));
        let used = spare.min(CONVERTER_RATE * STEP_SECONDS);
        if used > 0.0 {
            self.player.energy -= used;
            self.ship_mut().shields += used / 2.0;
            self.keep_sounding(sounds::CONVERTER, 0.5);
            self.noise_of(sounds::CONVERTER, 0.5);
        }
    }

    fn use_item(&mut self, item: &Item) -> Option<()> {
        if self.use_guide_item(&item.kind_name).is_some() {
            return Some(());
        }
        let (ship, pose, location) = (self.player.ship, self.ship().pose, self.ship().location);
        let handle = match item.object {
            Some(handle) => handle,
            None => {
                self.create(ObjectType::POWERUP, &item.kind_name, pose, location, Some(ship))?
            }
        };
        let kind = self.object(handle)?.kind.clone();
        self.put_down(handle, !kind.has(SEEN_WHEN_USED));
        let is_spent = self.raise(Receiver::Object(handle), Event::Use(ship));
        match item.object {
            Some(_) if is_spent => self.player.inventory.forget(handle),
            Some(_) => self.object_mut(handle)?.is_carried = self.player.inventory.holds(handle),
            None if is_spent => self.take_item(&item.kind_name),
            None => {}
        }
        let is_left_over = if is_spent { !kind.has(OUTLASTS_USE) } else { item.object.is_none() };
        if is_left_over {
            self.delete(handle);
        }
        Some(())
    }

    pub(super) fn drop_inventory(&mut self) {
        const MOST_SPILLED: u32 = 100;
        let items = &mut self.player.inventory.items;
        let dropped: Vec<Item> = items.extract_if(.., |item| item.droppable).collect();
        for item in dropped {
            match item.object {
                Some(handle) => {
                    self.put_down(handle, false);
                    self.throw_out(handle);
                }
                None => (0..item.count.min(MOST_SPILLED))
                    .for_each(|_| _ = self.spill(&item.kind_name, None)),
            }
        }
    }
}
