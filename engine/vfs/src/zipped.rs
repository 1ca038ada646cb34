//! Zip archives, as missions are downloaded in. Their folders are ignored.

use std::collections::BTreeMap;
use std::io::{BufReader, Read, Write};
use std::sync::{Arc, Mutex, PoisonError};

use adit_bytes::{ErrorKind, Place};
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::blob::{Blob, Cursor};
use crate::mount::Member;
use crate::{Error, File, Mount, Result, names};

pub(crate) struct Zipped {
    archive: Arc<Mutex<ZipArchive<BufReader<Cursor>>>>,
    /// For each member, its number in the zip.
    numbers: Vec<usize>,
}

impl Zipped {
    pub(crate) fn open(blob: &Arc<Blob>) -> Result<(Self, Vec<Member>)> {
        let failed = |cause| zip_error(blob.label(), cause);
        let reader = BufReader::new(Cursor::new(Arc::clone(blob), 0));
        let archive = ZipArchive::new(reader).map_err(failed)?;
        let (mut members, mut numbers) = (Vec::new(), Vec::new());
        for number in 0..archive.len() {
            let entry = archive.by_index_data(number).map_err(failed)?;
            let path = entry.name().map_err(failed)?;
            // The Finder adds a `._` file of attributes beside each real one.
            let name = names::bare(&path);
            if entry.is_file() && !name.is_empty() && !name.starts_with("._") {
                members.push(Member { name: name.to_owned(), size: entry.size() });
                numbers.push(number);
            }
        }
        Ok((Self { archive: Arc::new(Mutex::new(archive)), numbers }, members))
    }

    /// For each folder of the zip, its files alone, and which members they are.
    pub(crate) fn by_folder(&self) -> Vec<(String, Self, Vec<usize>)> {
        let archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        let mut folders = BTreeMap::<String, Vec<usize>>::new();
        for (member, &number) in self.numbers.iter().enumerate() {
            let Ok(entry) = archive.by_index_data(number) else { continue };
            let path = entry.name().unwrap_or_default();
            let folder =
                path[..path.len() - names::bare(&path).len()].trim_end_matches(['/', '\\']);
            folders.entry(folder.to_owned()).or_default().push(member);
        }
        let part = |(folder, members): (String, Vec<usize>)| {
            let numbers = members.iter().map(|&member| self.numbers[member]).collect();
            (folder, Self { archive: Arc::clone(&self.archive), numbers }, members)
        };
        folders.into_iter().map(part).collect()
    }

    /// A member's number in the zip.
    pub(crate) fn number(&self, member: usize) -> usize {
        self.numbers[member]
    }

    /// The whole zip, with new contents for some of its entries, which go by their numbers.
    pub(crate) fn rewritten(
        &self,
        label: &str,
        contents: &BTreeMap<usize, &[u8]>,
    ) -> Result<Vec<u8>> {
        let mut archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        let mut rewrite = || {
            let mut writer = ZipWriter::new(std::io::Cursor::new(Vec::new()));
            for number in 0..archive.len() {
                let entry = archive.by_index_raw(number)?;
                match contents.get(&number) {
                    Some(bytes) => {
                        writer.start_file(entry.name()?, SimpleFileOptions::default())?;
                        writer.write_all(bytes)?;
                    }
                    None => writer.raw_copy_file(entry)?,
                }
            }
            writer.finish().map(std::io::Cursor::into_inner)
        };
        rewrite().map_err(|cause| zip_error(label, cause))
    }

    pub(crate) fn with_reader<T>(
        &self,
        member: usize,
        label: &str,
        read: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<T> {
        let mut archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = archive.by_index(self.numbers[member]);
        read(&mut entry.map_err(|cause| zip_error(label, cause))?)
    }
}

fn zip_error(file: &str, cause: ZipError) -> Error {
    let (kind, cause) = match cause {
        ZipError::Io(cause) => return Error::io(file, cause),
        ZipError::InvalidArchive(_) => {
            (ErrorKind::Invalid, format!("the zip is damaged or incomplete ({cause})"))
        }
        _ => (ErrorKind::Unsupported, format!("{cause}; unpack the zip with another tool")),
    };
    Error::format(file, adit_bytes::Error::new(kind, Place::Whole, cause))
}

impl Mount {
    /// For a zip, a mount of each of its folders. Missions that share file names need keeping apart.
    pub fn zip_folders(&self) -> Vec<Mount> {
        let parts = self.zipped().into_iter().flat_map(Zipped::by_folder);
        parts.map(|(folder, zipped, members)| self.part(&folder, zipped, &members)).collect()
    }

    /// The bytes of this zip with new contents for some of its files, or `None` if it is no zip.
    pub fn rezipped(&self, changes: &[(File, Vec<u8>)]) -> Option<Result<Vec<u8>>> {
        let own = self.zipped()?;
        let contents = changes.iter().filter_map(|(file, bytes)| {
            let zipped =
                file.mount().zipped().filter(|it| Arc::ptr_eq(&it.archive, &own.archive))?;
            Some((zipped.number(file.number()), &bytes[..]))
        });
        Some(own.rewritten(&self.to_string(), &contents.collect()))
    }
}
