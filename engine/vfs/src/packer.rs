//! Writing a HOG2 archive without holding it in memory.

use std::collections::HashMap;
use std::io::Write;

use adit_formats::hog::Directory;

use crate::{Error, File, Mount, Result, names};

/// The files of an archive that is to be written. The same files always give the same bytes.
#[derive(Debug, Default)]
pub struct Packer {
    files: Vec<(String, Content)>,
}

#[derive(Debug)]
enum Content {
    File(File),
    Bytes(Vec<u8>),
}

impl Packer {
    /// No files yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts from the files of `mount`. Of duplicates, the one in use is kept.
    pub fn from_mount(mount: &Mount) -> Self {
        let mut packer = Self::new();
        mount.distinct_files().for_each(|file| packer.add(file));
        packer
    }

    /// Adds a file under its own name. It is read when the archive is written.
    pub fn add(&mut self, file: File) {
        self.files.push((file.name().to_owned(), Content::File(file)));
    }

    /// Replaces the content of the file called `name`, or adds it.
    pub fn set(&mut self, name: &str, bytes: Vec<u8>) {
        match self.files.iter_mut().find(|(other, _)| names::same(other, name)) {
            Some((_, content)) => *content = Content::Bytes(bytes),
            None => self.files.push((name.to_owned(), Content::Bytes(bytes))),
        }
    }

    /// The table that the archive will have; fails on a bad name, a duplicate or too many bytes.
    pub fn directory(&self) -> Result<Directory> {
        let sizes = self.files.iter().map(|(name, content)| match content {
            Content::File(file) => (name, file.size()),
            Content::Bytes(bytes) => (name, bytes.len() as u64),
        });
        Directory::for_files(sizes).map_err(Error::Unpackable)
    }

    /// Writes the archive, sorted as the game needs.
    pub fn write_to(&self, output: &mut impl Write) -> Result<()> {
        let directory = self.directory()?;
        let contents: HashMap<_, _> = self.files.iter().map(|(name, held)| (name, held)).collect();
        output
            .write_all(&directory.to_bytes().map_err(Error::Unpackable)?)
            .map_err(Error::Write)?;
        directory.entries().iter().try_for_each(|entry| match contents[&entry.name] {
            Content::File(file) => file.copy_to(output),
            Content::Bytes(bytes) => output.write_all(bytes).map_err(Error::Write),
        })
    }
}
