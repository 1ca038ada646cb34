//! Opens a module's file and finds its entry points.
#![allow(unsafe_code)]

use std::ffi::{OsStr, c_void};

use adit_vfs::File;
use tempfile::TempDir;

use crate::abi::{EventInfo, ModuleInit};
use crate::binary;
use crate::bridge::Bridge;
use crate::files::FileHandle;
use crate::pointer::{Raw, Text};

/// The functions are typed as safe: whoever names a module vouches for its code. They may be
/// called only while their [`Library`] lives.
#[derive(Clone, Copy)]
pub(crate) struct EntryPoints {
    pub(crate) initialize: extern "C" fn(&ModuleInit) -> i8,
    pub(crate) shut_down: extern "C" fn(),
    pub(crate) kind_script: extern "C" fn(Text, u8) -> i32,
    pub(crate) create: extern "C" fn(i32) -> *mut c_void,
    pub(crate) destroy: extern "C" fn(i32, *mut c_void),
    pub(crate) event: extern "C" fn(i32, *mut c_void, i32, &EventInfo) -> i16,
    pub(crate) save_or_restore: extern "C" fn(FileHandle, u8) -> i32,
    pub(crate) trigger_script: Option<extern "C" fn(i32, i32) -> i32>,
    pub(crate) object_scripts: Option<extern "C" fn(*mut Raw, *mut Raw) -> i32>,
    pub(crate) connect: Option<extern "C" fn(&'static Bridge)>,
    pub(crate) watch: Option<extern "C" fn(extern "C" fn())>,
}

pub(crate) struct Library {
    pub(crate) entry: EntryPoints,
    _loaded: libloading::Library,
    /// Kept so that a debugger can find the code.
    _copy: TempDir,
}

impl Library {
    /// Loads a private copy of `file`. A module keeps its state in globals, so this is what lets a
    /// level start afresh, two hosts run at once, and the file be rebuilt meanwhile.
    pub(crate) fn open(file: &File) -> Result<Self, String> {
        let head = file.head(adit_bytes::FileKind::HEAD_SIZE).map_err(|error| error.to_string())?;
        binary::foreign(&head).map_or(Ok(()), Err)?;
        let bytes = file.read().map_err(|error| error.to_string())?;
        binary::fault(&bytes).map_or(Ok(()), Err)?;
        let cannot_copy = |error| format!("cannot copy it to the temporary folder: {error}");
        let copy =
            tempfile::Builder::new().prefix("adit-module-").tempdir().map_err(cannot_copy)?;
        let path = copy.path().join(adit_vfs::names::bare(file.name()));
        std::fs::write(&path, bytes).map_err(cannot_copy)?;
        let loaded = load(path.as_os_str()).map_err(|error| {
            let cause =
                std::error::Error::source(&error).map_or(error.to_string(), ToString::to_string);
            let cause = cause.replace(&format!("{}: ", path.display()), "");
            let is_refused = cause.contains("failed to map");
            let advice = "; set TMPDIR to a folder whose programs may be run";
            format!("the system cannot load it: {cause}{}", if is_refused { advice } else { "" })
        })?;
        Ok(Self { entry: entry_points(&loaded)?, _loaded: loaded, _copy: copy })
    }
}

#[cfg(unix)]
fn load(path: &OsStr) -> Result<libloading::Library, libloading::Error> {
    use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
    // SAFETY: this runs the module's code, which the user has asked for. All its imports are bound
    // now, since one found missing later would end the process.
    unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) }.map(Into::into)
}

#[cfg(not(unix))]
fn load(path: &OsStr) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: this runs the module's code, which the user has asked for.
    unsafe { libloading::Library::new(path) }
}

fn entry_points(library: &libloading::Library) -> Result<EntryPoints, String> {
    fn find<F: Copy>(library: &libloading::Library, name: &str) -> Result<F, String> {
        // SAFETY: the interface gives the function of each name its type.
        let found = unsafe { library.get::<F>(name) };
        found.map(|symbol| *symbol).map_err(|_| format!("it is no script module: it lacks {name}"))
    }
    Ok(EntryPoints {
        initialize: find(library, "InitializeDLL")?,
        shut_down: find(library, "ShutdownDLL")?,
        kind_script: find(library, "GetGOScriptID")?,
        create: find(library, "CreateInstance")?,
        destroy: find(library, "DestroyInstance")?,
        event: find(library, "CallInstanceEvent")?,
        save_or_restore: find(library, "SaveRestoreState")?,
        trigger_script: find(library, "GetTriggerScriptID").ok(),
        object_scripts: find(library, "GetCOScriptList").ok(),
        connect: find(library, "AditConnect").ok(),
        watch: find(library, "AditWatch").ok(),
    })
}
