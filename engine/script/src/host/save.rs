//! The Osiris section of a saved game.

use std::rc::Rc;

use adit_bytes::text::same;
use adit_bytes::{Context as _, Error, ErrorKind, Place, Reader, Result, Writer, text};
use adit_level::Handle;
use adit_world::{CutScene, Receiver, World};
use serde::{Deserialize, Serialize};

use super::dispatch::me;
use super::lookup::Interned;
use crate::memory::Chunk;
use crate::mission::SharedMemory;
use crate::module::stem;
use crate::standard::Pending;
use crate::timers::Timers;
use crate::{Context, EventId, Osiris};

const TAG: &[u8; 7] = b"OSIRIS\0";
const VERSION: u8 = 1;

/// The host's own state is saved as that of a module by this name, which other readers skip.
const HOST_MODULE: &str = "adit host";
/// Version 1 has no [`Unlisted`].
const HOST_VERSION: u8 = 2;

/// What the game does not save, but a run needs to go on exactly.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Unlisted {
    /// The sounds and textures, and the kinds without a page, that scripts hold numbers for.
    names: Vec<Rc<str>>,
    kinds: Vec<Rc<str>>,
    draft_scene: Option<CutScene>,
    spared: (Vec<Handle>, Vec<String>),
    barred: Vec<(Receiver, i32)>,
    /// Each [`Module::unlisted`](crate::Module::unlisted), after the modules that share it.
    modules: Vec<(Vec<String>, serde_bytes::ByteBuf)>,
}

impl Unlisted {
    fn of(cx: &Context) -> Self {
        let (host, shared) = (cx.host, cx.host.shared.borrow());
        let mut modules: Vec<(Vec<String>, serde_bytes::ByteBuf)> = Vec::new();
        for module in cx.modules() {
            let (name, state) = (module.name().to_owned(), module.unlisted());
            match modules.iter_mut().find(|(_, other)| **other == state) {
                Some((names, _)) => names.push(name),
                None if state.is_empty() => {}
                None => modules.push((vec![name], state.into())),
            }
        }
        Self {
            modules,
            names: host.names.borrow().names.clone(),
            kinds: host.unlisted_kinds.borrow().names.clone(),
            draft_scene: shared.draft_scene.clone(),
            spared: shared.spared.clone(),
            barred: host.guard.barred.borrow().iter().map(|(to, id)| (*to, id.0)).collect(),
        }
    }

    fn give_to(self, cx: &Context) -> Result<()> {
        let host = cx.host;
        for module in cx.modules() {
            let saved =
                self.modules.iter().find(|it| it.0.iter().any(|name| name == module.name()));
            module.restore_unlisted(&mut Reader::new(saved.map_or(&[], |(_, bytes)| bytes)))?;
        }
        host.names.replace(Interned::of(&self.names));
        host.unlisted_kinds.replace(Interned::of(&self.kinds));
        host.guard.barred.replace(self.barred.iter().map(|(to, id)| (*to, EventId(*id))).collect());
        let mut shared = host.shared.borrow_mut();
        (shared.draft_scene, shared.spared) = (self.draft_scene, self.spared);
        Ok(())
    }
}

impl Osiris {
    /// The state of all scripts, laid out as in the game's saves. Together with a clone of the
    /// world, it is a saved game. Call it between steps.
    pub fn save(&self, world: &mut World) -> Result<Vec<u8>> {
        let (cx, mut out) = (&mut self.context(world), Writer::new());
        cx.modules().iter().for_each(|module| module.before_save(cx));
        out.bytes(TAG);
        out.u8(VERSION);
        let length_at = out.offset();
        out.i32(0);
        self.timers.borrow().save(&mut out);
        Chunk::save_all(&self.chunks.borrow(), &mut out)?;
        cx.save_modules(&mut out)?;
        self.mission().memory.borrow().save(&mut out)?;
        for (receiver, chain) in cx.chains() {
            for bound in chain.iter() {
                bound.module.save_instance(cx, bound.instance, me(receiver), &mut out);
            }
        }
        cx.modules().iter().for_each(|module| module.after_state());
        let length: i32 = Writer::fit(out.offset(), "the size of the scripts' state")?;
        out.patch(length_at, &length.to_le_bytes());
        Ok(out.into_bytes())
    }

    /// Takes over `world`, a clone made when `saved` was, and continues from there. The host
    /// must have been attached to the same level with the same scripts. No event tells them of
    /// the level's start or their objects' creation.
    ///
    /// # Errors
    /// If `saved` is damaged or comes from other scripts. Some of it may have been restored by
    /// then, so restore another save or start the level again.
    pub fn restore(self: &Rc<Self>, world: &mut World, saved: &[u8]) -> Result<()> {
        let saved = &mut section(saved)?;
        let timers = Timers::restore(saved).within(|| "timers")?;
        let chunks = Chunk::restore_all(saved).within(|| "script memory")?;
        let modules = module_states(saved).within(|| "modules")?;
        let memory = SharedMemory::restore(saved).within(|| "mission memory")?;
        world.set_scripts(self.clone());
        let cx = &mut self.context(world);
        // Game modules look names up as they start, and must get the numbers that they had.
        if let Some((name, state)) = modules.iter().find(|(name, _)| name == HOST_MODULE) {
            cx.restore_module(name, &mut state.clone()).within(|| format!("module {name}"))?;
        }
        cx.rebind_objects();
        self.timers.replace(timers);
        self.chunks.replace(chunks.clone());
        self.mission().memory.replace(memory);
        for chunk in &chunks {
            cx.send(chunk.owner, &mut chunk.announcement());
        }
        for (name, mut state) in modules {
            cx.restore_module(&name, &mut state).within(|| format!("module {name}"))?;
        }
        for (receiver, chain) in cx.chains() {
            for bound in chain.iter() {
                bound.module.restore_instance(cx, bound.instance, me(receiver), saved)?;
            }
        }
        cx.modules().iter().for_each(|module| module.after_state());
        if saved.is_empty() {
            Ok(())
        } else {
            Err(saved.invalid("it was saved with other scripts"))
        }
    }
}

fn section(bytes: &[u8]) -> Result<Reader<'_>> {
    let mut saved = Reader::new(bytes);
    if saved.array().ok().as_ref() != Some(TAG) {
        return Err(Error::new(
            ErrorKind::WrongKind,
            Place::Whole,
            "this is no saved script state",
        ));
    }
    let version = saved.u8()?;
    if version != VERSION {
        let cause = format!("saved script state of version {version} is not supported");
        return Err(Error::new(ErrorKind::Unsupported, Place::Whole, cause));
    }
    let length = usize::try_from(saved.i32()?).unwrap_or(0);
    let rest = length.checked_sub(saved.offset());
    saved.take(rest.ok_or_else(|| saved.invalid("the section's length is too small"))?)
}

fn module_states<'a>(saved: &mut Reader<'a>) -> Result<Vec<(String, Reader<'a>)>> {
    let states = (0..saved.u8()?).map(|_| {
        let length = saved.u8()?.into();
        let name = text::decode_name(saved.take(length)?.cstr()?).into_owned();
        let size = saved.count(1, "bytes")?;
        Ok((name, saved.take(size)?))
    });
    states.collect()
}

impl Context<'_> {
    fn save_modules(&mut self, out: &mut Writer) -> Result<()> {
        let mut own = Writer::new();
        own.u8(HOST_VERSION);
        own.u32(self.host.mission().flags.get());
        own.i32(self.host.timers.borrow().shown);
        self.host.pending.borrow().save(&mut own)?;
        own.bytes(&rmp_serde::to_vec_named(&Unlisted::of(self)).expect("it is plain data"));
        let mut states = vec![(HOST_MODULE.to_owned(), own)];
        for module in self.modules() {
            let mut state = Writer::new();
            module.save(self, &mut state);
            states.push((module.name().to_owned(), state));
        }
        out.u8(Writer::fit(states.len(), "the number of modules")?);
        for (name, state) in states {
            let name = text::encode(&name);
            out.u8(Writer::fit(name.len() + 1, "the length of a module's name")?);
            out.cstr(&name)?;
            out.count(state.offset(), "bytes")?;
            out.bytes(&state.into_bytes());
        }
        Ok(())
    }

    fn restore_module(&mut self, name: &str, state: &mut Reader) -> Result<()> {
        if name == HOST_MODULE {
            let version = state.u8()?;
            if !(1..=HOST_VERSION).contains(&version) {
                return Err(state.invalid("it was saved by a later release"));
            }
            self.host.mission().flags.set(state.u32()?);
            self.host.timers.borrow_mut().shown = state.i32()?;
            self.host.pending.replace(Pending::restore(state)?);
            if version > 1 {
                let unlisted = rmp_serde::from_slice::<Unlisted>(state.rest());
                unlisted.map_err(|error| state.invalid(error.to_string()))?.give_to(self)?;
            }
        }
        let is_named = |own: &str| same(own, name) || own == stem(name);
        let module = self.modules().into_iter().find(|module| is_named(module.name()));
        module.map_or(Ok(()), |module| module.restore(self, state))
    }
}
