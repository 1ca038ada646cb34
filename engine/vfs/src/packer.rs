//! Writing a HOG2 archive without holding it in memory.

use std::collections::HashMap;
use std::io::Write;

use adit_formats::hog::{Directory, encode_name};

use crate::{Error, File, Mount, Result};

/// The files of an archive that is to be written. The same files always give the same bytes.
#[derive(Debug, Default)]
pub struct Packer {
    files: Vec<Item>,
}

#[derive(Debug)]
struct Item {
    name: String,
    stored_name: Option<Vec<u8>>,
    content: Content,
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
        let stored_name = file.entry().map(|entry| entry.stored_name().to_vec());
        self.files.push(Item {
            name: file.name().to_owned(),
            stored_name,
            content: Content::File(file),
        });
    }

    /// Replaces the content of the file called `name`, or adds it.
    pub fn set(&mut self, name: &str, bytes: Vec<u8>) {
        let content = Content::Bytes(bytes);
        match self.files.iter_mut().find(|item| item.name.eq_ignore_ascii_case(name)) {
            Some(item) => item.content = content,
            None => self.files.push(Item { name: name.to_owned(), stored_name: None, content }),
        }
    }

    /// The table that the archive will have; fails on a bad name, a duplicate or too many bytes.
    pub fn directory(&self) -> Result<Directory> {
        layout(&self.stored()?)
    }

    /// A file from an archive keeps the very bytes of its name, since others may refer to them.
    fn stored(&self) -> Result<Vec<(Vec<u8>, &Content)>> {
        let names = self.files.iter().map(|item| match &item.stored_name {
            Some(stored) => Ok((stored.clone(), &item.content)),
            None => Ok((encode_name(&item.name).map_err(Error::Unpackable)?, &item.content)),
        });
        names.collect()
    }

    /// Writes the archive, sorted as the game needs.
    pub fn write_to(&self, output: &mut impl Write) -> Result<()> {
        let stored = self.stored()?;
        let directory = layout(&stored)?;
        let contents: HashMap<Vec<u8>, &Content> = stored.into_iter().collect();
        output
            .write_all(&directory.to_bytes().map_err(Error::Unpackable)?)
            .map_err(Error::Write)?;
        directory.entries().iter().try_for_each(|entry| match contents[entry.stored_name()] {
            Content::File(file) => file.copy_to(output),
            Content::Bytes(bytes) => output.write_all(bytes).map_err(Error::Write),
        })
    }
}

fn layout(files: &[(Vec<u8>, &Content)]) -> Result<Directory> {
    let sizes = files.iter().map(|(name, content)| match content {
        Content::File(file) => (name, file.size()),
        Content::Bytes(bytes) => (name, bytes.len() as u64),
    });
    Directory::for_stored_names(sizes).map_err(Error::Unpackable)
}
