//! Which script a level runs.
//!
//! What the user has named wins. Then comes a source that is with the level, if the engine can
//! carry out all of its calls, and otherwise the DLL.

use std::path::Path;
use std::rc::Rc;

use adit_bytes::ErrorKind;
use adit_native::Modules;
use adit_script::{Error, Interpreter, Loader, Module, Search, check};
use adit_source::LoadedLevel;
use adit_vfs::{File, Vfs, names};
use adit_win32::Sandbox;

use super::scripting::script_search;

/// A script that could be the level's.
pub(super) enum Candidate {
    Source(File, Box<Interpreter>),
    Dll(File),
}

/// Native game modules, and then those that the mounts hold for Windows.
pub(super) struct Loaders {
    pub(super) native: Option<Rc<Modules>>,
    pub(super) sandbox: Option<Sandbox>,
}

impl Loader for Loaders {
    fn load(&self, stem: &str) -> Result<Option<Rc<dyn Module>>, Error> {
        // The port's native `generic` does nothing that the built-in one does not.
        let native = self.native.as_ref().filter(|_| stem != "generic");
        match native.map(|native| native.load(stem)).transpose()?.flatten() {
            None => self.sandbox.as_ref().map_or(Ok(None), |sandbox| sandbox.load(stem)),
            module => Ok(module),
        }
    }

    fn replaces_generic(&self) -> bool {
        true
    }
}

/// The script that `given` is, or that it holds for this level.
pub(super) fn named(loaded: &LoadedLevel, given: &Path) -> Result<Option<Candidate>, Error> {
    let (mut search, nothing) = (script_search(loaded), Vfs::new());
    search.given = Some(given);
    let mut only_there = Search::new(&loaded.name, &nothing);
    only_there.given = Some(given);
    Ok(match only_there.source()? {
        Some(file) if names::has_extension(file.name(), "dll") => Some(Candidate::Dll(file)),
        Some(file) => Some(Candidate::Source(file.clone(), search.interpreter(&file)?.into())),
        None => only_there.windows_module()?.map(Candidate::Dll),
    })
}

/// The scripts that are with the level, the better first.
pub(super) fn found(loaded: &LoadedLevel, with_dlls: bool) -> Result<Vec<Candidate>, Error> {
    let search = script_search(loaded);
    let mut dll = search.windows_module()?;
    if let Some(file) = dll.take_if(|_| !with_dlls) {
        log::info!("{file} is not run, as DLLs are turned off");
    }
    let Some(file) = search.source()? else {
        return Ok(dll.map(Candidate::Dll).into_iter().collect());
    };
    let interpreter = match search.interpreter(&file) {
        Ok(interpreter) => Box::new(interpreter),
        // A source that merely came with the level must not keep it from being played.
        Err(error) if dll.is_some() || file.path().is_none() || is_no_script(&error) => {
            log::warn!("{error}");
            return Ok(dll.map(Candidate::Dll).into_iter().collect());
        }
        Err(error) => return Err(error),
    };
    let lacking = check::unsupported(interpreter.program()).into_keys().next().map(str::to_owned);
    let Some((dll, function)) = dll.zip(lacking) else {
        return Ok(vec![Candidate::Source(file, interpreter)]);
    };
    log::info!(
        "{file} calls {function}, which the engine cannot carry out, so its DLL is preferred"
    );
    Ok(vec![Candidate::Dll(dll), Candidate::Source(file, interpreter)])
}

impl Candidate {
    /// Makes its module, and logs that it is the one that runs.
    pub(super) fn module(
        self,
        loaded: &LoadedLevel,
        loaders: &Loaders,
    ) -> Result<Rc<dyn Module>, Error> {
        match (self, &loaders.sandbox) {
            (Self::Source(file, interpreter), _) => {
                describe(interpreter.program(), &file, loaded);
                Ok(Rc::new(*interpreter))
            }
            (Self::Dll(file), Some(sandbox)) => {
                let module = sandbox.level_module(&file, &loaded.name)?;
                log::info!("running the Windows module {file} in the sandbox");
                Ok(module)
            }
            (Self::Dll(file), None) => Err(Error::Module {
                module: file.to_string(),
                cause: "DLLs are turned off".to_owned(),
            }),
        }
    }
}

/// Whether a `.cpp` is hand-written, rather than a DALLAS script with a mistake in it.
fn is_no_script(error: &Error) -> bool {
    let Error::File(adit_vfs::Error::Format { cause, .. }) = error else { return false };
    cause.kind() == ErrorKind::WrongKind
}

pub(super) fn explain_absence(loaded: &LoadedLevel) {
    let (level, stem, vfs) = (&loaded.name, names::stem(&loaded.name), loaded.source.vfs());
    // The builds for other systems that a mission may carry beside its DLL are of no interest.
    if vfs.find(&format!("{stem}.dll")).is_none() {
        adit_native::explain_packed_module(vfs, level).inspect(|why| log::warn!("{why}"));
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
