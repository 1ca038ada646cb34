//! What objects look like: their pages resolved to models on the GPU.

pub(crate) mod build;
mod keyed;
mod mesh;
mod stand_in;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use adit_assets::GameData;
use adit_bytes::text::fold;
use adit_formats::table::{self, AnimationRange, DoorFlags, Shading, WeaponFlags, named};
use adit_scene::{Look, Name, Object, ObjectClass};
use glam::Vec3;

use crate::Result;
use crate::gpu::Gpu;
use crate::materials::{Materials, Source};
use crate::stage::Stage;
use build::{Model, Rig};
use keyed::Baked;
pub use mesh::{Mesh, Paint};

pub(crate) type ModelId = usize;

/// The shots that are not models.
const FLAT_SHOTS: WeaponFlags =
    WeaponFlags::LOOK_IS_IMAGE.union(WeaponFlags::LOOK_IS_ANIMATION).union(WeaponFlags::RING);

#[derive(Clone)]
pub(crate) enum Body {
    /// The full model, then the medium and low ones with the depths from which they are used.
    Model(ModelId, [Option<(ModelId, f32)>; 2]),
    /// A model to be scaled, with its usual radius and its colour.
    StandIn(ModelId, f32, Vec3),
    /// A shot that is a sprite.
    Picture {
        /// A file, or `None` for a blob in the colour of its light.
        picture: Option<Name>,
        half_width: f32,
        opacity: f32,
        flags: WeaponFlags,
    },
    Invisible,
}

#[derive(Clone)]
pub(crate) struct Appearance {
    pub(crate) body: Body,
    pub(crate) shading: Shading,
    pub(crate) light: Option<table::Light>,
    pub(crate) idle: Option<AnimationRange>,
    /// Whether it is a door that hides what is behind it when shut.
    pub(crate) seals: bool,
}

impl Appearance {
    fn of(body: Body) -> Self {
        Self { body, shading: Shading::PerVertex, light: None, idle: None, seals: false }
    }
}

/// What loading a model needs.
pub(crate) struct Workshop<'a> {
    pub(crate) gpu: &'a Gpu,
    pub(crate) stage: &'a Stage,
    pub(crate) materials: &'a mut Materials,
}

/// An object's look and class, its lightmaps, and the room if it is a door.
type Key = (Look, ObjectClass, Option<usize>, Option<usize>);

pub(crate) struct Models {
    data: Arc<GameData>,
    pub(crate) list: Vec<Model>,
    pub(crate) appearances: Vec<Appearance>,
    known: HashMap<Key, usize>,
    /// By lower-case file name.
    files: HashMap<String, Option<ModelId>>,
    /// By their file in the built-in mission, if they have one.
    stand_ins: HashMap<Option<&'static str>, ModelId>,
    pub(crate) stood_in: BTreeSet<String>,
}

impl Models {
    pub(crate) fn new(data: Arc<GameData>) -> Self {
        Self {
            data,
            list: Vec::new(),
            appearances: Vec::new(),
            known: HashMap::new(),
            files: HashMap::new(),
            stand_ins: HashMap::new(),
            stood_in: BTreeSet::new(),
        }
    }

    /// Makes `mesh` the model that goes by a file name.
    pub(crate) fn add_mesh(
        &mut self,
        shop: &mut Workshop<'_>,
        name: &str,
        mesh: &Mesh,
    ) -> Result<()> {
        let model = self.upload_mesh(shop, mesh, Rig::Rigid)?;
        self.name_model(name, model);
        Ok(())
    }

    pub(crate) fn add_oof(
        &mut self,
        shop: &mut Workshop<'_>,
        name: &str,
        model: &Arc<adit_formats::model::Model>,
    ) -> Result<()> {
        let builder =
            keyed::build(model, None, Source::ModelTexture, &shop.stage.atlas, shop.materials);
        let model = self.push(builder.finish(shop.gpu, Some(model.reach()))?);
        self.name_model(name, model);
        Ok(())
    }

    fn name_model(&mut self, name: &str, model: ModelId) {
        self.files.insert(fold(name), Some(model));
        self.known.clear();
    }

    /// The index of an object's appearance, which is loaded the first time.
    pub(crate) fn appearance_of(
        &mut self,
        shop: &mut Workshop<'_>,
        object: &Object,
    ) -> Result<usize> {
        let objects = &shop.stage.level.objects;
        let lit =
            object.placed.filter(|&at| objects.get(at).is_some_and(|o| o.lightmaps.is_some()));
        let door_room = object.room.filter(|_| object.class == ObjectClass::Door);
        let key = (object.look.clone(), object.class, lit, door_room);
        if let Some(&index) = self.known.get(&key) {
            return Ok(index);
        }
        let mut appearance = self.paged(shop, &object.look)?;
        if let (Some(placed), Some(found)) = (lit, &mut appearance) {
            self.bake(shop, found, placed)?;
        }
        let appearance = match appearance {
            Some(found) => found,
            None => self.stand_in(shop, object)?,
        };
        self.appearances.push(appearance);
        self.known.insert(key, self.appearances.len() - 1);
        Ok(self.appearances.len() - 1)
    }

    fn paged(&mut self, shop: &mut Workshop<'_>, look: &Look) -> Result<Option<Appearance>> {
        let data = self.data.clone();
        let mut model =
            |file: &str, simpler: [(&str, f32); 2]| self.with_details(shop, file, simpler);
        let alone = [("", 0.0); 2];
        Ok(match look {
            Look::Generic(name) if let Some(page) = data.generic(name) => {
                let simpler = [
                    (&*page.medium_model, page.medium_distance),
                    (&page.low_model, page.low_distance),
                ];
                let detailed = page.class == table::ObjectClass::BUILDING;
                model(&page.model, if detailed { alone } else { simpler })?.map(|plain| {
                    Appearance {
                        shading: page.light.shading,
                        light: Some(page.light),
                        idle: Some(page.idle_animation()),
                        ..plain
                    }
                })
            }
            Look::Ship(name) if let Some(page) = data.ship(name) => model(
                &page.model,
                [(&page.medium_model, page.medium_distance), (&page.low_model, page.low_distance)],
            )?,
            Look::Door(name) if let Some(page) = data.door(name) => {
                let seals = !page.flags.contains(DoorFlags::SEE_THROUGH);
                model(&page.model, alone)?.map(|plain| Appearance {
                    shading: Shading::Lightmapped,
                    seals,
                    ..plain
                })
            }
            Look::Weapon(name) if let Some(page) = data.weapon(name) => {
                let is_picture = page.flags.intersects(FLAT_SHOTS - WeaponFlags::RING);
                let plain = if page.flags.contains(WeaponFlags::INVISIBLE) {
                    Some(Appearance::of(Body::Invisible))
                } else if page.flags.intersects(FLAT_SHOTS) || data.model(&page.look).is_none() {
                    Some(Appearance::of(Body::Picture {
                        picture: Some(page.look.as_str().into()).filter(|_| is_picture),
                        half_width: page.radius,
                        opacity: page.opacity,
                        flags: page.flags,
                    }))
                } else {
                    model(&page.look, alone)?
                };
                let light = Some(page.light);
                plain.map(|plain| Appearance { shading: Shading::FullBright, light, ..plain })
            }
            Look::Model(file) => model(file, alone)?,
            _ => None,
        })
    }

    fn with_details(
        &mut self,
        shop: &mut Workshop<'_>,
        file: &str,
        simpler: [(&str, f32); 2],
    ) -> Result<Option<Appearance>> {
        let Some(full) = self.file(shop, file)? else { return Ok(None) };
        let mut details = [None; 2];
        for (detail, (file, depth)) in details.iter_mut().zip(simpler) {
            *detail = self.file(shop, file)?.map(|model| (model, depth));
        }
        Ok(Some(Appearance::of(Body::Model(full, details))))
    }

    fn file(&mut self, shop: &mut Workshop<'_>, file: &str) -> Result<Option<ModelId>> {
        if let Some(&known) = self.files.get(&fold(file)) {
            return Ok(known);
        }
        let Some(file) = named(file) else { return Ok(None) };
        let mut id = None;
        if let Some(model) = self.data.model(file) {
            let builder =
                keyed::build(&model, None, Source::ModelTexture, &shop.stage.atlas, shop.materials);
            id = Some(self.push(builder.finish(shop.gpu, self.data.model_reach(file))?));
        }
        self.files.insert(fold(file), id);
        Ok(id)
    }

    /// Gives a lightmapped object a copy of its model with its own lightmaps.
    fn bake(
        &mut self,
        shop: &mut Workshop<'_>,
        appearance: &mut Appearance,
        placed: usize,
    ) -> Result<()> {
        if let (Shading::Lightmapped, &Body::Model(shared, _)) =
            (appearance.shading, &appearance.body)
            && let Model { rig: Rig::Keyed(model), radius, .. } = &self.list[shared]
            && let Some(baked) = Baked::of(&shop.stage.level, placed, model)
        {
            let builder = keyed::build(
                model,
                Some(baked),
                Source::ModelTexture,
                &shop.stage.atlas,
                shop.materials,
            );
            let own = builder.finish(shop.gpu, Some(*radius))?;
            appearance.body = Body::Model(self.push(own), [None; 2]);
        }
        Ok(())
    }

    fn stand_in(&mut self, shop: &mut Workshop<'_>, object: &Object) -> Result<Appearance> {
        let name = name_of(&object.look).map_or("", |name| name);
        self.stood_in.extend((!name.is_empty()).then(|| name.to_owned()));
        let class = object.class;
        if class == ObjectClass::Door {
            let Some(room) = object.room.and_then(|room| shop.stage.level.rooms.get(room)) else {
                return Ok(Appearance::of(Body::Invisible));
            };
            let (mesh, top) = stand_in::door(room, object);
            let model = self.upload_mesh(shop, &mesh, Rig::Shutter(top))?;
            return Ok(Appearance::of(Body::Model(model, [None; 2])));
        }
        let (file, radius, color) = stand_in::choose(class, name);
        if !self.stand_ins.contains_key(&file) {
            let model = match file.and_then(|file| shop.materials.built_in().model(file)) {
                Some(model) => {
                    let (textures, atlas) = (Source::BorrowedTexture, &shop.stage.atlas);
                    let builder = keyed::build(&model, None, textures, atlas, shop.materials);
                    self.push(builder.finish(shop.gpu, Some(model.reach()))?)
                }
                None => self.upload_mesh(shop, &stand_in::lump(), Rig::Rigid)?,
            };
            self.stand_ins.insert(file, model);
        }
        let page = self.data.generic(name).filter(|_| matches!(object.look, Look::Generic(_)));
        let body = Body::StandIn(self.stand_ins[&file], radius, color);
        Ok(Appearance { light: page.map(|page| page.light), ..Appearance::of(body) })
    }

    fn upload_mesh(&mut self, shop: &mut Workshop<'_>, mesh: &Mesh, rig: Rig) -> Result<ModelId> {
        let mut builder = mesh.build(&shop.stage.atlas, shop.materials);
        builder.rig = rig;
        Ok(self.push(builder.finish(shop.gpu, None)?))
    }

    fn push(&mut self, model: Model) -> ModelId {
        self.list.push(model);
        self.list.len() - 1
    }
}

fn name_of(look: &Look) -> Option<&Name> {
    match look {
        Look::Generic(name)
        | Look::Door(name)
        | Look::Ship(name)
        | Look::Weapon(name)
        | Look::Model(name) => Some(name),
        _ => None,
    }
}
