//! What objects of one kind share, from the game's tables or from defaults.

use std::sync::Arc;

use adit_assets::GameData;
use adit_formats::table::{
    DoorFlags, DoorPage, GenericFlags, GenericPage, Light, Physics, WeaponPage,
};
use adit_level::ObjectType;
use adit_scene::Name;

use super::shape::Shape;
use super::{SHOT, defaults};
use crate::World;

/// No object is larger, whatever its page or model says.
pub(crate) const LARGEST_RADIUS: f32 = 2000.0;

#[derive(Debug)]
pub(crate) enum Page {
    Generic(Box<GenericPage>),
    Door(DoorPage),
    Weapon(Box<WeaponPage>),
    Other,
}

#[derive(Debug)]
pub(crate) struct Kind {
    pub(crate) name: Name,
    pub(crate) object_type: ObjectType,
    pub(crate) page: Page,
    /// Whether the page is the table's rather than a default.
    pub(crate) is_known: bool,
    pub(crate) shape: Option<Shape>,
    pub(crate) radius: f32,
}

impl Kind {
    fn bare(object_type: ObjectType, name: Name) -> Self {
        Self { name, object_type, page: Page::Other, is_known: false, shape: None, radius: 0.0 }
    }

    pub(crate) fn new(data: &GameData, object_type: ObjectType, name: &str) -> Self {
        let mut kind = Self::bare(object_type, name.into());
        match object_type {
            ObjectType::DOOR => kind.load_door(data),
            ObjectType::PLAYER => kind.load_ship(data),
            SHOT => kind.load_weapon(data),
            generic if generic.is_generic() => kind.load_generic(data),
            _ => {}
        }
        kind.radius = kind.radius.clamp(0.0, LARGEST_RADIUS);
        kind
    }

    fn load_door(&mut self, data: &GameData) {
        let page = data.door(&self.name);
        self.is_known = page.is_some();
        self.page = Page::Door(page.cloned().unwrap_or_default());
        self.shape = data.door_model(&self.name).map(|model| Shape::new(data, model));
        self.radius = page.and_then(|page| data.model_reach(&page.model)).unwrap_or(0.0);
    }

    fn load_ship(&mut self, data: &GameData) {
        let page = data.ship(&self.name);
        self.is_known = page.is_some();
        let model = (!self.name.is_empty()).then(|| data.ship_model(&self.name)).flatten();
        self.shape = model.map(|model| Shape::new(data, model));
        let stated = self.shape.as_ref().map(|shape| shape.model.radius);
        let mut sizes = stated.into_iter().chain(page.map(|page| page.radius));
        self.radius = sizes.find(|&size| size >= 1.0).unwrap_or(defaults::SHIP_RADIUS);
    }

    fn load_weapon(&mut self, data: &GameData) {
        self.is_known = data.weapon(&self.name).is_some();
        let page = crate::weapons::prepared(data, &self.name);
        self.radius = page.radius;
        self.page = Page::Weapon(Box::new(page));
    }

    fn load_generic(&mut self, data: &GameData) {
        let known = data.generic(&self.name);
        self.is_known = known.is_some();
        let page = known.cloned().unwrap_or_else(|| defaults::generic(self.object_type));
        self.object_type = Some(ObjectType(page.class.0))
            .filter(|stated| stated.is_generic())
            .unwrap_or(self.object_type);
        self.shape = data.object_model(&self.name).map(|model| Shape::new(data, model));
        self.radius = data.object_radius(&self.name).unwrap_or(page.radius);
        self.page = Page::Generic(Box::new(page));
    }

    pub(crate) fn generic(&self) -> Option<&GenericPage> {
        if let Page::Generic(page) = &self.page { Some(page) } else { None }
    }

    /// Whether it should have a generic page, and has a default instead.
    pub(crate) fn is_guessed(&self) -> bool {
        !self.is_known && self.generic().is_some()
    }

    pub(crate) fn door(&self) -> Option<&DoorPage> {
        if let Page::Door(page) = &self.page { Some(page) } else { None }
    }

    pub(crate) fn weapon(&self) -> Option<&WeaponPage> {
        if let Page::Weapon(page) = &self.page { Some(page) } else { None }
    }

    pub(crate) fn has(&self, flags: GenericFlags) -> bool {
        self.generic().is_some_and(|page| page.flags.contains(flags))
    }

    pub(crate) fn physics(&self) -> Physics {
        match &self.page {
            Page::Generic(page) => page.physics,
            Page::Weapon(page) => page.physics,
            _ => Physics::default(),
        }
    }

    pub(crate) fn light(&self) -> Light {
        match &self.page {
            Page::Generic(page) => page.light,
            Page::Weapon(page) => page.light,
            _ => Light::default(),
        }
    }

    pub(crate) fn hit_points(&self) -> f32 {
        match &self.page {
            Page::Generic(page) => page.hit_points as f32,
            Page::Door(page) => page.hit_points.into(),
            _ => 0.0,
        }
    }

    pub(crate) fn is_destroyable(&self) -> bool {
        self.has(GenericFlags::DESTROYABLE)
            || self.door().is_some_and(|page| page.flags.contains(DoorFlags::DESTROYABLE))
    }
}

impl World {
    pub(crate) fn kind(&mut self, object_type: ObjectType, name: &str) -> Arc<Kind> {
        let key = (object_type.0, name.to_owned());
        let load = || Arc::new(Kind::new(&self.fixed.data, object_type, name));
        self.kinds.entry(key).or_insert_with(load).clone()
    }
}

/// A kind is saved as its type and name. It comes back without its page, which loading finds.
pub(super) mod by_name {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Arc, Kind};

    pub(crate) fn serialize<S: Serializer>(kind: &Kind, to: S) -> Result<S::Ok, S::Error> {
        (kind.object_type, &kind.name).serialize(to)
    }

    pub(crate) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Arc<Kind>, D::Error> {
        let (object_type, name) = Deserialize::deserialize(from)?;
        Ok(Arc::new(Kind::bare(object_type, name)))
    }
}
