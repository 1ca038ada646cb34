//! The animations and batteries of a page, which scripts may change for all of its kind.

use std::collections::BTreeMap;
use std::sync::Arc;

use adit_bytes::text;
use adit_formats::table::{AnimationRange, Battery};
use adit_level::Handle;
use serde::{Deserialize, Serialize};

use crate::{Object, World};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Changes {
    /// By movement class and number.
    animations: BTreeMap<(u8, u8), AnimationRange>,
    batteries: BTreeMap<usize, Arc<Battery>>,
}

/// By the page's name in lower case.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct ChangedPages(BTreeMap<String, Changes>);

impl ChangedPages {
    fn of(&self, object: &Object) -> Option<&Changes> {
        let mut pages = self.0.iter();
        pages.find(|(name, _)| text::same(name, object.kind_name())).map(|page| page.1)
    }

    fn of_mut(&mut self, name: &str) -> &mut Changes {
        self.0.entry(text::fold(name)).or_default()
    }
}

impl World {
    /// One of the animations of an object's present movement class. One that it lacks is empty.
    pub(super) fn range_of(&self, object: &Object, number: u8) -> AnimationRange {
        self.range_in(object, object.ai.settings.movement.0, number)
    }

    pub(super) fn range_in(&self, object: &Object, class: u8, number: u8) -> AnimationRange {
        let changes = self.robots.changed_pages.of(object);
        let changed = changes.and_then(|page| page.animations.get(&(class, number)));
        let stored =
            || object.kind.generic()?.animations.get(usize::from(class))?.get(usize::from(number));
        changed.or_else(stored).copied().unwrap_or_default()
    }

    /// One of the 24 animations of an object's page, for its present movement class.
    pub fn animation_range(&self, handle: Handle, number: u8) -> Option<AnimationRange> {
        let object = self.object(handle)?;
        object.kind.generic()?.animations[0].get(usize::from(number))?;
        Some(self.range_of(object, number))
    }

    /// The same, for changing. The change holds for every object of the page.
    pub fn animation_range_mut(
        &mut self,
        handle: Handle,
        number: u8,
    ) -> Option<&mut AnimationRange> {
        let (range, object) = (self.animation_range(handle, number)?, self.objects.get(handle)?);
        let changes = self.robots.changed_pages.of_mut(object.kind_name());
        Some(changes.animations.entry((object.ai.settings.movement.0, number)).or_insert(range))
    }

    pub(super) fn changed_battery(&self, object: &Object, index: usize) -> Option<&Arc<Battery>> {
        self.robots.changed_pages.of(object)?.batteries.get(&index)
    }

    /// One of the batteries of an object's page.
    pub fn page_battery(&self, handle: Handle, index: usize) -> Option<&Battery> {
        let object = self.object(handle)?;
        let changed = self.changed_battery(object, index).map(Arc::as_ref);
        changed.or_else(|| object.kind.generic()?.batteries.get(index))
    }

    /// The same, for changing. The change holds for every object of the page.
    pub fn page_battery_mut(&mut self, handle: Handle, index: usize) -> Option<&mut Battery> {
        let object = self.objects.get(handle)?;
        let stored = object.kind.generic()?.batteries.get(index)?;
        let batteries = &mut self.robots.changed_pages.of_mut(object.kind_name()).batteries;
        Some(Arc::make_mut(batteries.entry(index).or_insert_with(|| Arc::new(stored.clone()))))
    }

    /// The guns of one battery of an object's model, as indices for [`Self::gun`].
    pub fn battery_guns(&self, handle: Handle, index: usize) -> Option<&[usize]> {
        Some(&self.object(handle)?.kind.shape.as_ref()?.model.batteries.get(index)?.guns)
    }
}
