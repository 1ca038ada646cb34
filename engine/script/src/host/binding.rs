//! Loads modules, and binds their instances to the level, triggers and objects.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use adit_formats::table::named;
use adit_level::{Handle, ObjectType};
use adit_world::{Object, Receiver};

use crate::generic::{self, Generic};
use crate::module::stem;
use crate::{Context, Error, Instance, Module};

/// As in the game.
const MOST_MODULES: usize = 64;
const LEVEL_SCRIPT: i32 = 0;

pub(super) struct Bound {
    pub(super) module: Rc<dyn Module>,
    pub(super) instance: Instance,
    /// Whether it belongs to the level's module.
    pub(super) is_traced: bool,
    is_destroyed: Cell<bool>,
}

impl Bound {
    pub(super) fn is_alive(&self) -> bool {
        !self.is_destroyed.get()
    }
}

/// The instances of one receiver, in the order in which they are called.
pub(super) type Chain = Rc<[Bound]>;

struct BoundObject {
    handle: Handle,
    chain: Chain,
    /// The name of the game module that it keeps loaded.
    game_module: Option<String>,
}

struct GameModule {
    module: Rc<dyn Module>,
    users: usize,
}

#[derive(Default)]
pub(super) struct Bindings {
    level_module: Option<Rc<dyn Module>>,
    /// `None` for one that cannot be had.
    game_modules: BTreeMap<String, Option<GameModule>>,
    custom_scripts: HashMap<Handle, i32>,
    level: Option<Chain>,
    triggers: BTreeMap<usize, Chain>,
    /// By slot.
    objects: Vec<Option<BoundObject>>,
}

impl Bindings {
    fn object(&self, handle: Handle) -> Option<&BoundObject> {
        self.objects.get(handle.slot())?.as_ref().filter(|bound| bound.handle == handle)
    }
}

/// What an object's page, and its own overrides, say about its scripts.
struct Wanted {
    module: Option<String>,
    kind: String,
    is_door: bool,
    /// Doors and powerups would be useless with no script.
    needs_generic: bool,
}

impl Context<'_> {
    pub(super) fn chain(&self, receiver: Receiver) -> Option<Chain> {
        let bindings = self.host.bindings.borrow();
        let chain = match receiver {
            Receiver::Level => bindings.level.as_ref(),
            Receiver::Trigger(number) => bindings.triggers.get(&number),
            Receiver::Object(handle) => bindings.object(handle).map(|bound| &bound.chain),
        };
        chain.filter(|chain| !chain.is_empty()).cloned()
    }

    /// Every chain: the level's, the triggers' in order, then the objects' by slot.
    pub(super) fn chains(&self) -> Vec<(Receiver, Chain)> {
        let bindings = self.host.bindings.borrow();
        let level = bindings.level.iter().map(|chain| (Receiver::Level, chain));
        let triggers = bindings.triggers.iter().map(|(n, chain)| (Receiver::Trigger(*n), chain));
        let objects =
            bindings.objects.iter().flatten().map(|o| (Receiver::Object(o.handle), &o.chain));
        level.chain(triggers).chain(objects).map(|(to, chain)| (to, chain.clone())).collect()
    }

    /// The instances of the module with this name, in the order in which they are saved.
    pub fn instances_of(&self, module: &str) -> Vec<Instance> {
        let chains = self.chains();
        let all = chains.iter().flat_map(|(_, chain)| chain.iter());
        all.filter(|bound| bound.module.name() == module).map(|bound| bound.instance).collect()
    }

    pub(super) fn modules(&self) -> Vec<Rc<dyn Module>> {
        let bindings = self.host.bindings.borrow();
        let game = bindings.game_modules.values().flatten().map(|loaded| &loaded.module);
        bindings.level_module.iter().chain(game).cloned().collect()
    }

    fn instantiate(
        &mut self,
        module: &Rc<dyn Module>,
        script: i32,
        is_traced: bool,
    ) -> Option<Bound> {
        let instance = Instance { script, token: module.create(self, script)? };
        Some(Bound { module: module.clone(), instance, is_traced, is_destroyed: Cell::new(false) })
    }

    pub(super) fn load_level_module(&mut self) -> Result<(), Error> {
        let Some(module) = self.host.setup.level_module.clone() else { return Ok(()) };
        module.start(self)?;
        let faces: Vec<_> = self.world.level().triggers.iter().map(|t| (t.room, t.face)).collect();
        for (number, (room, face)) in faces.into_iter().enumerate() {
            let script = module.trigger_script(self, room, face);
            if let Some(bound) = script.and_then(|script| self.instantiate(&module, script, true)) {
                self.host.bindings.borrow_mut().triggers.insert(number, [bound].into());
            }
        }
        // Reversed, so that the first of two entries for one object wins.
        let custom_scripts = module.object_scripts(self).into_iter().rev().collect();
        let level = self.instantiate(&module, LEVEL_SCRIPT, true).map(|bound| [bound].into());
        let mut bindings = self.host.bindings.borrow_mut();
        (bindings.level_module, bindings.level) = (Some(module), level);
        bindings.custom_scripts = custom_scripts;
        Ok(())
    }

    fn wanted(&self, object: &Object) -> Option<Wanted> {
        let (data, kind, object_type) =
            (self.world.data(), object.kind_name(), object.object_type());
        if object_type == ObjectType::DOOR {
            let module = data.door(kind).and_then(|page| named(&page.script_module)).map(stem);
            return Some(Wanted {
                module,
                kind: kind.to_owned(),
                is_door: true,
                needs_generic: true,
            });
        }
        let (page, placed) = (data.generic(kind), object.placed());
        let placed = placed.and_then(|index| self.world.level().objects.get(index));
        let first_named = |own: Option<&adit_level::Name>, paged: Option<&String>| {
            let own = own.filter(|name| !name.is_empty()).map(|name| name.text().into_owned());
            own.or_else(|| named(paged?).map(str::to_owned))
        };
        let module = first_named(placed.map(|o| &o.module_name), page.map(|p| &p.script_module));
        let script = first_named(placed.map(|o| &o.script_name), page.map(|p| &p.script_name));
        object_type.is_generic().then(|| Wanted {
            module: module.as_deref().map(stem),
            kind: script.unwrap_or_else(|| kind.to_owned()),
            is_door: false,
            needs_generic: object_type == ObjectType::POWERUP,
        })
    }

    /// Gives an object its scripts, unless it has them.
    pub(super) fn bind(&mut self, handle: Handle) {
        let bindings = self.host.bindings.borrow();
        let Some(object) = self.world.object(handle) else { return };
        if bindings.object(handle).is_some() {
            return;
        }
        let (level_module, custom) =
            (bindings.level_module.clone(), bindings.custom_scripts.get(&handle).copied());
        let (wanted, object_type) = (self.wanted(object), object.object_type());
        drop(bindings);
        if wanted.is_none() && object_type != ObjectType::CAMERA {
            return;
        }
        // They are made in the opposite order to that in which they are called.
        let (mut chain, mut game_module) = (Vec::new(), None);
        if let Some(wanted) = &wanted {
            if let Some((name, module)) = self.game_module_for(wanted) {
                chain.extend(self.kind_instance(&module, wanted, false));
                if !chain.is_empty() && self.world.guide_bot() == Some(handle) {
                    self.world.hand_over_guide();
                }
                game_module = Some(name);
            }
            chain.extend(level_module.as_ref().and_then(|m| self.kind_instance(m, wanted, true)));
        }
        chain.extend(level_module.zip(custom).and_then(|(m, id)| self.instantiate(&m, id, true)));
        let bound = BoundObject { handle, chain: chain.into_iter().rev().collect(), game_module };
        let objects = &mut self.host.bindings.borrow_mut().objects;
        objects.resize_with(objects.len().max(handle.slot() + 1), || None);
        objects[handle.slot()] = Some(bound);
    }

    fn kind_instance(
        &mut self,
        module: &Rc<dyn Module>,
        wanted: &Wanted,
        is_traced: bool,
    ) -> Option<Bound> {
        let script = module.kind_script(self, &wanted.kind, wanted.is_door)?;
        self.instantiate(module, script, is_traced)
    }

    fn game_module_for(&mut self, wanted: &Wanted) -> Option<(String, Rc<dyn Module>)> {
        let own = wanted.module.as_deref().filter(|name| *name != generic::NAME);
        let mut names = own.into_iter().chain(wanted.needs_generic.then_some(generic::NAME));
        names.find_map(|name| Some((name.to_owned(), self.acquire(name)?)))
    }

    /// Counts one more user of a game module, which is loaded for the first.
    fn acquire(&mut self, name: &str) -> Option<Rc<dyn Module>> {
        let bindings = &self.host.bindings;
        if !bindings.borrow().game_modules.contains_key(name) {
            // Entered first, in case starting it creates an object that wants it.
            bindings.borrow_mut().game_modules.insert(name.to_owned(), None);
            match self.load_game_module(name) {
                Ok(module) => {
                    let loaded = module.map(|module| GameModule { module, users: 0 });
                    bindings.borrow_mut().game_modules.insert(name.to_owned(), loaded);
                }
                Err(error) => self.host.warn_once(&error.to_string()),
            }
        }
        let mut bindings = bindings.borrow_mut();
        let loaded = bindings.game_modules.get_mut(name)?.as_mut()?;
        loaded.users += 1;
        Some(loaded.module.clone())
    }

    fn load_game_module(&mut self, name: &str) -> Result<Option<Rc<dyn Module>>, Error> {
        if name != generic::NAME {
            return self.load_compiled_module(name);
        }
        let is_offered = self.host.setup.loader.as_ref().is_some_and(|it| it.replaces_generic());
        let own = if is_offered { self.load_compiled_module(name) } else { Ok(None) };
        let own = own.map_err(|error| self.host.warn_once(&error.to_string()));
        Ok(own.ok().flatten().or(Some(Rc::new(Generic))))
    }

    fn load_compiled_module(&mut self, name: &str) -> Result<Option<Rc<dyn Module>>, Error> {
        if self.modules().len() >= MOST_MODULES {
            let cause = format!("at most {MOST_MODULES} modules can be loaded");
            return Err(Error::Module { module: name.to_owned(), cause });
        }
        let module = self.host.setup.loader.as_ref().map(|loader| loader.load(name));
        let Some(module) = module.transpose()?.flatten() else {
            if name != generic::NAME {
                log::info!("the game module {name} is not loaded, so its objects run without it");
            }
            return Ok(None);
        };
        module.start(self)?;
        Ok(Some(module))
    }

    fn release(&mut self, name: &str) {
        let mut bindings = self.host.bindings.borrow_mut();
        let Some(Some(loaded)) = bindings.game_modules.get_mut(name) else { return };
        loaded.users -= 1;
        if loaded.users == 0 && !loaded.module.stays_loaded() {
            let module = loaded.module.clone();
            bindings.game_modules.remove(name);
            drop(bindings);
            module.stop(self);
        }
    }

    fn destroy(&mut self, chain: &Chain) {
        for bound in chain.iter().filter(|bound| !bound.is_destroyed.replace(true)) {
            bound.module.destroy(self, bound.instance);
        }
    }

    /// Ends an object's scripts, and frees their memory.
    pub(super) fn unbind(&mut self, handle: Handle) {
        let mut bindings = self.host.bindings.borrow_mut();
        let slot = bindings.objects.get_mut(handle.slot());
        let Some(bound) = slot.and_then(|slot| slot.take_if(|b| b.handle == handle)) else {
            return;
        };
        drop(bindings);
        self.destroy(&bound.chain);
        self.host.chunks.borrow_mut().retain(|chunk| chunk.owner != Receiver::Object(handle));
        if let Some(name) = bound.game_module {
            self.release(&name);
        }
    }

    fn unbind_objects(&mut self) {
        for (receiver, _) in self.chains() {
            if let Receiver::Object(handle) = receiver {
                self.unbind(handle);
            }
        }
    }

    /// Binds the objects of a restored world afresh, with no event.
    pub(super) fn rebind_objects(&mut self) {
        self.unbind_objects();
        let handles: Vec<_> = self.world.objects().map(Object::handle).collect();
        handles.into_iter().for_each(|handle| self.bind(handle));
    }

    pub(super) fn unload_all(&mut self) {
        self.unbind_objects();
        let (chains, modules) = (self.chains(), self.modules());
        self.host.bindings.take();
        chains.iter().for_each(|(_, chain)| self.destroy(chain));
        modules.iter().for_each(|module| module.stop(self));
        self.host.chunks.take();
    }
}
