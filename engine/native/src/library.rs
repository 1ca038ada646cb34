//! Opens a module's file, and is the machine that runs it.
//!
//! Whoever names a module vouches for its code, and so for every address that it passes.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::ptr::{copy_nonoverlapping, with_exposed_provenance, with_exposed_provenance_mut};

use adit_host::{Abi, BRIDGE, EntryPoint, Fault, Guest, Home, Machine};
use adit_script::{Bytes, Context};
use adit_vfs::File;
use tempfile::TempDir;

use crate::{binary, frame, machine};

/// Any entry point. Each takes at most four integers or pointers, which come in registers, so it
/// does not notice those that it has no use for. It may be called only while its library lives.
type Export = extern "C" fn(u64, u64, u64, u64) -> u64;

pub(crate) struct Library {
    /// By [`EntryPoint`].
    entries: [Option<Export>; EntryPoint::ALL.len()],
    connect: Option<Export>,
    watch: Option<Export>,
    /// Whether it was built with the headers of Adit 0.1.
    pub(crate) has_first_headers: bool,
    /// What the module has been given, by address. The type aligns it for anything.
    blocks: RefCell<HashMap<u64, Vec<u128>>>,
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
        // SAFETY: the interface makes every name of these a function that fits `Export`.
        let find = |name: &str| unsafe { loaded.get::<Export>(name) }.ok().map(|symbol| *symbol);
        let mut needed = EntryPoint::ALL.into_iter().filter(|entry| !entry.is_for_levels());
        if let Some(entry) = needed.find(|entry| find(entry.name()).is_none()) {
            return Err(format!("it is no script module: it lacks {}", entry.name()));
        }
        let (connect, watch) = (find("AditConnect"), find("AditWatch"));
        Ok(Self {
            entries: EntryPoint::ALL.map(|entry| find(entry.name())),
            connect,
            watch,
            has_first_headers: connect.or(watch).is_some() && find("AditSecondHeaders").is_none(),
            blocks: RefCell::default(),
            _loaded: loaded,
            _copy: copy,
        })
    }
}

impl Guest for Library {
    fn abi(&self) -> Abi {
        Abi::Port64
    }

    fn read(&self, address: u64, into: &mut [u8]) -> Result<(), Fault> {
        let from = with_exposed_provenance(address as usize);
        // SAFETY: the module vouches for the address, and `into` is the host's own.
        unsafe { copy_nonoverlapping(from, into.as_mut_ptr(), into.len()) };
        Ok(())
    }

    fn write(&self, address: u64, bytes: &[u8]) -> Result<(), Fault> {
        let to = with_exposed_provenance_mut(address as usize);
        // SAFETY: the module vouches for the address, and `bytes` are the host's own.
        unsafe { copy_nonoverlapping(bytes.as_ptr(), to, bytes.len()) };
        Ok(())
    }

    fn place(&self, bytes: &Bytes) -> Option<u64> {
        Some(bytes.as_ptr().expose_provenance() as u64)
    }
}

impl Machine for Library {
    fn function_address(&self, place: usize) -> u64 {
        machine::function_address(place)
    }

    fn allocate(&self, size: usize) -> Option<u64> {
        let mut block = vec![0; size / size_of::<u128>() + 1];
        let address = block.as_mut_ptr().expose_provenance() as u64;
        self.blocks.borrow_mut().insert(address, block);
        Some(address)
    }

    fn release(&self, address: u64) {
        self.blocks.borrow_mut().remove(&address);
    }

    fn has(&self, entry: EntryPoint) -> bool {
        self.entries[entry as usize].is_some()
    }

    fn enter(
        &self,
        cx: &mut Context,
        home: &Home,
        entry: EntryPoint,
        arguments: &[u64],
    ) -> Result<u64, String> {
        let export = self.entries[entry as usize].ok_or("it lacks that entry point")?;
        let [a, b, c, d] = std::array::from_fn(|at| arguments.get(at).copied().unwrap_or(0));
        frame::enter(cx, home, self, entry == EntryPoint::Event, move || export(a, b, c, d))
    }

    fn start(&self, _: &mut Context, _: &Home) -> Result<(), String> {
        let addresses = BRIDGE.flat_map(|place| self.function_address(place).to_le_bytes());
        let addresses: Vec<u8> = addresses.collect();
        if let Some((connect, bridge)) = self.connect.zip(self.allocate(addresses.len())) {
            self.write(bridge, &addresses).map_err(|fault| fault.to_string())?;
            connect(bridge, 0, 0, 0);
        }
        if let Some(watch) = self.watch {
            watch(frame::poll as *const () as u64, 0, 0, 0);
        }
        Ok(())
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
