//! The Descent 3 virtual filesystem: archives and folders under one set of names.
//!
//! The game asks for files by bare name, in any letter case. A [`Mount`] is one place that holds
//! such names: a folder, a HOG2 archive or a zip. A [`Vfs`] is a stack of mounts in which the last
//! one wins, and a [`File`] is a name in one particular mount. An [`Installation`] knows what the
//! game mounts and in which order, and a [`Package`] what makes a mount a mission.
//!
//! Follow `Rock.ogf` through a game that is playing `seam.mn3`: it is looked for loose in the
//! game's folder and in `custom/graphics`, then in `seam.mn3`, then in the patches from the newest
//! back, and last in `d3.hog`.
//!
//! Mounting reads only an archive's table; a file is read when it is asked for. Nothing is
//! mapped into memory, so an archive that changes on disk gives [`Error::Changed`] and no worse.
//! Everything here is cheap to clone and can be shared between threads.
//!
//! ```
//! use adit_formats::hog;
//! use adit_vfs::{Mount, Vfs};
//!
//! let mut vfs = Vfs::new();
//! vfs.mount(Mount::from_bytes("game.hog", hog::pack([("Note.txt", "old")])?)?);
//! vfs.mount(Mount::from_bytes("patch.hog", hog::pack([("NOTE.TXT", "new")])?)?);
//! assert_eq!(vfs.read("note.txt")?, b"new");
//! assert_eq!(vfs.which("note.txt").count(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blob;
mod error;
mod file;
mod installation;
mod mount;
pub mod names;
mod package;
mod packer;
mod zipped;

pub use error::{Error, Result};
pub use file::{File, MAX_READ_SIZE};
pub use installation::Installation;
pub use mount::Mount;
pub use package::{Fault, Package, PackagedLevel};
pub use packer::Packer;

/// A stack of mounts. Of two files with one name, that of the later mount wins.
#[derive(Clone, Debug, Default)]
pub struct Vfs {
    mounts: Vec<Mount>,
}

impl Vfs {
    /// No files at all.
    pub fn new() -> Self {
        Self::default()
    }

    /// Puts `mount` on top.
    pub fn mount(&mut self, mount: Mount) {
        self.mounts.push(mount);
    }

    /// The mounts, from the bottom up.
    pub fn mounts(&self) -> &[Mount] {
        &self.mounts
    }

    /// The file that `name` stands for. Any folders in front of the name are ignored.
    pub fn find(&self, name: &str) -> Option<File> {
        self.which(name).next()
    }

    /// Every file called `name`: first the one that is used, then those it hides.
    pub fn which(&self, name: &str) -> impl Iterator<Item = File> {
        self.mounts.iter().rev().filter_map(move |mount| mount.find(name))
    }

    /// The bytes of the file that `name` stands for.
    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        self.find(name).ok_or_else(|| Error::NotMounted { name: name.to_owned() })?.read()
    }
}

impl FromIterator<Mount> for Vfs {
    fn from_iter<I: IntoIterator<Item = Mount>>(bottom_up: I) -> Self {
        Self { mounts: bottom_up.into_iter().collect() }
    }
}
