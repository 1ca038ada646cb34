//! Scripts in a running level: their options, and a host for each level of a mission.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use adit_bytes::ErrorKind;
use adit_native::Modules;
use adit_script::{Error, Mission, Module, Osiris, Search, Setup, TraceDetail, check};
use adit_vfs::{File, names};
use adit_world::World;
use anyhow::{Context, Result, ensure};
use clap::Args;

use super::check::counted;
use crate::output;
use crate::source::LoadedLevel;

/// The options of commands that run a level.
#[derive(Clone, Debug, Default, Args)]
pub(crate) struct ScriptArgs {
    /// The level's DALLAS source (.cpp or text), or a folder of sources named after their levels
    /// [default: beside the level, or in the mounts]
    #[arg(long, value_name = "FILE|DIR")]
    script: Option<PathBuf>,
    /// Run compiled scripts from a module, a folder of them, or the port's script archive. They
    /// are native code with all your rights, so name only what you trust
    #[arg(long, value_name = "PATH")]
    native_scripts: Option<PathBuf>,
    /// Write each event that the level's script gets, and what it did, to a file
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Also trace each standard action and its arguments
    #[arg(long, requires = "trace")]
    trace_calls: bool,
}

impl ScriptArgs {
    pub(crate) fn trace_file(&self) -> Option<&Path> {
        self.trace.as_deref()
    }
}

/// The scripts of one run, through all the levels that it plays.
pub(crate) struct Scripting {
    arguments: ScriptArgs,
    native: Option<Rc<Modules>>,
    mission: Rc<Mission>,
    host: Option<Rc<Osiris>>,
    /// A single script or module belongs to the level that the run starts on.
    first_level: Option<String>,
    trace: String,
    stopped_scripts: usize,
}

pub(super) fn search(loaded: &LoadedLevel) -> Search<'_> {
    let mut search = Search::new(&loaded.name, loaded.source.vfs());
    search.beside =
        loaded.source.path().and_then(|p| if p.is_dir() { Some(p) } else { p.parent() });
    search
}

impl Scripting {
    pub(crate) fn new(arguments: &ScriptArgs) -> Result<Self> {
        if let Some(script) = &arguments.script {
            let exists = names::on_disk(script).is_some();
            ensure!(exists, "--script: cannot read {}: no such file or folder", script.display());
            arguments
                .trace
                .iter()
                .try_for_each(|trace| output::refuse_overwriting(script, trace))?;
        }
        let native = arguments.native_scripts.as_ref().map(|path| {
            arguments.trace.iter().try_for_each(|trace| output::refuse_overwriting(path, trace))?;
            Modules::open(path).map(Rc::new).context("--native-scripts")
        });
        Ok(Self {
            arguments: arguments.clone(),
            native: native.transpose()?,
            mission: Rc::default(),
            host: None,
            first_level: None,
            trace: String::new(),
            stopped_scripts: 0,
        })
    }

    /// Gives a level its scripts. Call it before the world starts.
    pub(crate) fn attach(&mut self, loaded: &LoadedLevel, world: &mut World) -> Result<()> {
        let mut setup = Setup::default();
        let is_first = *self.first_level.get_or_insert_with(|| loaded.name.clone()) == loaded.name;
        setup.level_module = match self.compiled(loaded, is_first)? {
            None => self.interpreted(loaded, is_first)?,
            module => module,
        };
        setup.loader = self.native.clone().map(|modules| modules as _);
        setup.mission = self.mission.clone();
        let detail =
            if self.arguments.trace_calls { TraceDetail::Calls } else { TraceDetail::Events };
        setup.trace = self.arguments.trace.as_ref().map(|_| detail);
        self.collect();
        self.trace += &format!("# {}\n", adit_bytes::text::printable(&loaded.name));
        self.host = Some(Osiris::attach(world, setup)?);
        Ok(())
    }

    fn compiled(&self, loaded: &LoadedLevel, is_first: bool) -> Result<Option<Rc<dyn Module>>> {
        let Some(modules) = &self.native else { return Ok(None) };
        let given = self.arguments.script.as_deref();
        let given = given.and_then(|path| if path.is_dir() { Some(path) } else { path.parent() });
        search(loaded)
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
        let mut search = search(loaded);
        search.given = self.arguments.script.as_deref().filter(|path| is_first || path.is_dir());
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
    pub(crate) fn leave(&mut self, world: &mut World) {
        self.host.iter().for_each(|host| host.end(world));
        self.collect();
    }

    fn collect(&mut self) {
        if let Some(host) = self.host.take() {
            self.trace += &host.take_trace();
            self.stopped_scripts += host.stopped_scripts().len();
        }
    }

    /// Whether a script asked for the secret level to come next. Asking clears the request.
    pub(crate) fn secret_level(&self) -> bool {
        self.mission.take_secret_level()
    }

    /// Writes the trace, and says whether every script ran without having to be stopped.
    pub(crate) fn finish(&mut self) -> Result<bool> {
        self.collect();
        if let Some(path) = &self.arguments.trace {
            output::write_file(path, self.trace.as_bytes())?;
        }
        Ok(self.stopped_scripts == 0)
    }
}

/// Whether a `.cpp` is hand-written, rather than a DALLAS script with a mistake in it.
fn is_no_script(error: &Error) -> bool {
    let Error::File(adit_vfs::Error::Format { cause, .. }) = error else { return false };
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
