//! A host of scripts for each level of a mission.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use adit_bytes::text::same;
use adit_native::Modules;
use adit_script::{Mission, Module, Osiris, Search, Setup, TraceDetail};
use adit_source::LoadedLevel;
use adit_vfs::names;
use adit_win32::Sandbox;
use adit_world::World;

use super::choice::{self, Loaders};
use crate::{Error, Result};

/// Where a game's scripts come from, besides the mounted files and the mission's folder.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ScriptSources {
    /// The first level's DALLAS source or Windows DLL, or a folder of them named after their levels.
    pub source: Option<PathBuf>,
    /// A compiled module, a folder of them, or the port's script archive. They are native code
    /// with all the rights of the process.
    pub native: Option<PathBuf>,
    /// Runs no Windows DLL, not even in the sandbox.
    pub without_dlls: bool,
    /// Whether to keep a trace for [`Game::take_trace`](super::Game::take_trace), and how full a one.
    pub trace: Option<TraceDetail>,
}

/// The scripts of one game, through all the levels that it plays.
pub(super) struct Scripting {
    sources: ScriptSources,
    native: Option<Rc<Modules>>,
    mission: Rc<Mission>,
    host: Option<Rc<Osiris>>,
    has_level_script: bool,
    trace: String,
    /// In the levels that have been left.
    stopped_scripts: usize,
}

/// Where a level's script and its messages are looked for.
pub fn script_search(loaded: &LoadedLevel) -> Search<'_> {
    let mut search = Search::new(&loaded.name, loaded.source.vfs());
    search.beside =
        loaded.source.path().and_then(|p| if p.is_dir() { Some(p) } else { p.parent() });
    search
}

impl Scripting {
    pub(super) fn new(sources: &ScriptSources) -> Result<Self> {
        let native = sources.native.as_ref().map(|path| Modules::open(path).map(Rc::new));
        Ok(Self {
            sources: sources.clone(),
            native: native.transpose().map_err(Error::NativeScripts)?,
            mission: Rc::default(),
            host: None,
            has_level_script: false,
            trace: String::new(),
            stopped_scripts: 0,
        })
    }

    /// Gives a level its scripts, before the world starts. A single script or module belongs to
    /// the level that the game was begun at.
    pub(super) fn attach(
        &mut self,
        loaded: &LoadedLevel,
        is_first: bool,
        world: &mut World,
    ) -> Result<()> {
        let given = self.sources.source.as_deref();
        let given_folder =
            given.and_then(|path| if path.is_dir() { Some(path) } else { path.parent() });
        let sandbox =
            (!self.sources.without_dlls).then(|| Sandbox::new(loaded.source.vfs().clone()));
        for folder in script_search(loaded).beside.into_iter().chain(given_folder) {
            self.native.iter().for_each(|modules| modules.search_folder(folder));
            sandbox.iter().for_each(|sandbox| sandbox.search_folder(folder));
        }
        let loaders = Rc::new(Loaders { native: self.native.clone(), sandbox });
        if self.sources.trace.is_some() {
            self.trace += &format!("# {}\n", adit_bytes::text::printable(&loaded.name));
        }
        if let Some(module) = self.named(loaded, is_first, &loaders)? {
            return Ok(self.host(world, Some(module), &loaders)?);
        }
        // A script that merely came with the level must not keep it from being played.
        for candidate in choice::found(loaded, !self.sources.without_dlls)? {
            let module =
                candidate.module(loaded, &loaders).inspect_err(|error| log::warn!("{error}"));
            match module.map(|module| self.host(world, Some(module), &loaders)) {
                Ok(Ok(())) => return Ok(()),
                Ok(Err(error)) => {
                    log::error!("{error}");
                    self.stopped_scripts += 1;
                }
                Err(_) => {}
            }
        }
        choice::explain_absence(loaded);
        Ok(self.host(world, None, &loaders)?)
    }

    fn host(
        &mut self,
        world: &mut World,
        module: Option<Rc<dyn Module>>,
        loaders: &Rc<Loaders>,
    ) -> std::result::Result<(), adit_script::Error> {
        let mut setup = Setup::default();
        self.has_level_script = module.is_some();
        (setup.level_module, setup.loader) = (module, Some(loaders.clone() as _));
        (setup.mission, setup.trace) = (self.mission.clone(), self.sources.trace);
        self.host = Some(Osiris::attach(world, setup)?);
        Ok(())
    }

    /// The script that the user has named for this level.
    fn named(
        &self,
        loaded: &LoadedLevel,
        is_first: bool,
        loaders: &Loaders,
    ) -> Result<Option<Rc<dyn Module>>> {
        if let Some(module) = self.native_module(loaded, is_first)? {
            return Ok(Some(module));
        }
        let is_namesake = |path: &Path| {
            path.file_stem()
                .is_some_and(|stem| same(&stem.to_string_lossy(), names::stem(&loaded.name)))
        };
        let given = self
            .sources
            .source
            .as_deref()
            .filter(|path| is_first || path.is_dir() || is_namesake(path));
        let candidate = given.map(|given| choice::named(loaded, given)).transpose()?.flatten();
        Ok(candidate.map(|candidate| candidate.module(loaded, loaders)).transpose()?)
    }

    fn native_module(
        &self,
        loaded: &LoadedLevel,
        is_first: bool,
    ) -> Result<Option<Rc<dyn Module>>> {
        let Some(modules) = &self.native else { return Ok(None) };
        if !is_first {
            return Ok(modules.level_module(&loaded.name)?);
        }
        let module = modules.first_level_module(&loaded.name)?;
        if module.is_none() {
            log::warn!("--native-scripts has no module named after {}", loaded.name);
        }
        Ok(module)
    }

    /// Ends the level's scripts.
    pub(super) fn leave(&mut self, world: &mut World) {
        if let Some(host) = self.host.take() {
            host.end(world);
            self.trace += &host.take_trace();
            self.stopped_scripts += host.stopped_scripts().len();
        }
    }

    /// What the scripts keep from level to level.
    pub(super) fn mission(&self) -> &Mission {
        &self.mission
    }

    pub(super) fn has_level_script(&self) -> bool {
        self.has_level_script
    }

    pub(super) fn save(&self, world: &mut World) -> adit_bytes::Result<Vec<u8>> {
        self.host.as_ref().map_or(Ok(Vec::new()), |host| host.save(world))
    }

    pub(super) fn restore(&self, world: &mut World, saved: &[u8]) -> adit_bytes::Result<()> {
        self.host.iter().try_for_each(|host| host.restore(world, saved))
    }

    pub(super) fn take_trace(&mut self) -> String {
        self.trace.extend(self.host.as_ref().map(|host| host.take_trace()));
        std::mem::take(&mut self.trace)
    }

    pub(super) fn stopped_scripts(&self) -> usize {
        self.stopped_scripts + self.host.as_ref().map_or(0, |host| host.stopped_scripts().len())
    }
}
