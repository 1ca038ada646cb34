//! Which script a level runs, and a host for each level of a mission.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use adit_bytes::ErrorKind;
use adit_native::Modules;
use adit_script::{Mission, Module, Osiris, Search, Setup, TraceDetail, check};
use adit_source::LoadedLevel;
use adit_vfs::{File, names};
use adit_world::World;

use crate::{Error, Result};

/// Where a game's scripts come from, besides the mounted files and the mission's folder.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ScriptSources {
    /// The first level's DALLAS source, or a folder of sources named after their levels.
    pub source: Option<PathBuf>,
    /// A compiled module, a folder of them, or the port's script archive. They are native code
    /// with all the rights of the process.
    pub native: Option<PathBuf>,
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
        let mut setup = Setup::default();
        setup.level_module = match self.compiled(loaded, is_first)? {
            None => self.interpreted(loaded, is_first)?,
            module => module,
        };
        self.has_level_script = setup.level_module.is_some();
        setup.loader = self.native.clone().map(|modules| modules as _);
        (setup.mission, setup.trace) = (self.mission.clone(), self.sources.trace);
        if setup.trace.is_some() {
            self.trace += &format!("# {}\n", adit_bytes::text::printable(&loaded.name));
        }
        self.host = Some(Osiris::attach(world, setup)?);
        Ok(())
    }

    fn compiled(&self, loaded: &LoadedLevel, is_first: bool) -> Result<Option<Rc<dyn Module>>> {
        let Some(modules) = &self.native else { return Ok(None) };
        let given = self.sources.source.as_deref();
        let given = given.and_then(|path| if path.is_dir() { Some(path) } else { path.parent() });
        script_search(loaded)
            .beside
            .into_iter()
            .chain(given)
            .for_each(|folder| modules.search_folder(folder));
        if !is_first {
            return Ok(modules.level_module(&loaded.name)?);
        }
        let module = modules.first_level_module(&loaded.name)?;
        if module.is_none() {
            log::warn!("--native-scripts has no module named after {}", loaded.name);
        }
        Ok(module)
    }

    fn interpreted(&self, loaded: &LoadedLevel, is_first: bool) -> Result<Option<Rc<dyn Module>>> {
        let mut search = script_search(loaded);
        let is_namesake = |path: &Path| {
            path.file_stem()
                .is_some_and(|stem| stem.eq_ignore_ascii_case(names::stem(&loaded.name)))
        };
        let given = self.sources.source.as_deref();
        search.given = given.filter(|path| is_first || path.is_dir() || is_namesake(path));
        let Some(file) = search.source()? else {
            explain_absence(loaded);
            return Ok(None);
        };
        let interpreter = match search.interpreter(&file) {
            // A source that merely came with the level must not keep it from being played.
            Err(error)
                if search.given.is_none() && (file.path().is_none() || is_no_script(&error)) =>
            {
                log::warn!("{error}");
                explain_absence(loaded);
                return Ok(None);
            }
            read => read?,
        };
        describe(interpreter.program(), &file, loaded);
        Ok(Some(Rc::new(interpreter)))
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

/// Whether a `.cpp` is hand-written, rather than a DALLAS script with a mistake in it.
fn is_no_script(error: &adit_script::Error) -> bool {
    let adit_script::Error::File(adit_vfs::Error::Format { cause, .. }) = error else {
        return false;
    };
    cause.kind() == ErrorKind::WrongKind
}

fn explain_absence(loaded: &LoadedLevel) {
    let (level, stem) = (&loaded.name, names::stem(&loaded.name));
    if let Some(explanation) = adit_native::explain_packed_module(loaded.source.vfs(), level) {
        log::warn!("{explanation}");
    }
    log::warn!(
        "{level} runs without its script, so its switches and scripted goals do nothing. Put its \
         DALLAS source, {stem}.cpp, beside it, or name that file or its folder with --script"
    );
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn describe(program: &adit_dallas::Program, file: &File, loaded: &LoadedLevel) {
    let (scripts, lacking) = (program.scripts.len(), check::missing_names(program, &loaded.level));
    log::info!("running {} from {file}", counted(scripts, "script"));
    if let [(kind, name), ..] = lacking[..] {
        let (level, count) = (&loaded.name, counted(lacking.len(), "name"));
        let first = format!("the {} \"{name}\"", kind.word());
        log::warn!(
            "{level} lacks {count} that {file} uses, such as {first}; see adit script check"
        );
    }
}
