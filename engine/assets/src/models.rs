//! Models, by file name or by the page that uses them.

use std::sync::Arc;

use adit_formats::model::{Corner, Face, Model, Submodel, Vertex};
use adit_formats::table::{ObjectClass, named};
use adit_vfs::names;

use crate::GameData;
use crate::cache::Cache;

#[derive(Default)]
pub(crate) struct Caches {
    by_file: Cache<Option<Arc<Model>>>,
    reaches: Cache<Option<f32>>,
    without_page: Cache<()>,
}

impl Caches {
    pub(crate) fn missing(&self) -> Vec<String> {
        [self.by_file.names_where(Option::is_none), self.without_page.names_where(|()| true)]
            .concat()
    }
}

impl GameData {
    /// The model in `file`. Its textures are found with [`GameData::model_texture`].
    pub fn model(&self, file: &str) -> Option<Arc<Model>> {
        let file = named(names::bare(file))?;
        self.models.by_file.get(file, || self.load(file, Model::parse, model_size).map(Arc::new))
    }

    /// The model of the door called `name`.
    pub fn door_model(&self, name: &str) -> Option<Arc<Model>> {
        self.model_of("door", name, self.door(name).map(|page| &page.model))
    }

    /// The model of the robot, power-up, clutter or building called `name`.
    pub fn object_model(&self, name: &str) -> Option<Arc<Model>> {
        self.model_of("object", name, self.generic(name).map(|page| &page.model))
    }

    /// The model of the ship called `name`.
    pub fn ship_model(&self, name: &str) -> Option<Arc<Model>> {
        self.model_of("ship", name, self.ship(name).map(|page| &page.model))
    }

    /// [`Model::reach`] of the model in `file`, worked out once.
    pub fn model_reach(&self, file: &str) -> Option<f32> {
        self.models.reaches.get(file, || self.model(file).map(|model| model.reach()))
    }

    /// The radius of the object called `name`: from its model as in the game, or else its page.
    pub fn object_radius(&self, name: &str) -> Option<f32> {
        let page = self.generic(name)?;
        let factor = if page.class == ObjectClass::POWERUP { 2.0 } else { 1.0 };
        Some(self.model_reach(&page.model).map_or(page.radius, |reach| reach * factor))
    }

    fn model_of(&self, kind: &str, name: &str, file: Option<&String>) -> Option<Arc<Model>> {
        if file.is_none() {
            self.models.without_page.get(name, || self.note_no_page(kind, name));
        }
        self.model(file?)
    }
}

fn model_size(model: &Model) -> usize {
    const KEY_SIZE: usize = 64;
    let face = |face: &Face| size_of::<Face>() + face.corners.len() * size_of::<Corner>();
    let part = |part: &Submodel| {
        let keys = part.rotation.keys().len() + part.position.keys().len();
        let faces: usize = part.faces.iter().map(face).sum();
        part.vertices.len() * size_of::<Vertex>() + keys * KEY_SIZE + faces
    };
    model.submodels.iter().map(part).sum()
}
