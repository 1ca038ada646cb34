//! Zip archives, as missions are downloaded in. Their folders are ignored.

use std::io::{BufReader, Read};
use std::sync::{Arc, Mutex, PoisonError};

use adit_bytes::{ErrorKind, Place};
use zip::ZipArchive;
use zip::result::ZipError;

use crate::blob::{Blob, Cursor};
use crate::mount::Member;
use crate::{Error, Result, names};

pub(crate) struct Zipped {
    archive: Mutex<ZipArchive<BufReader<Cursor>>>,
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
        Ok((Self { archive: Mutex::new(archive), numbers }, members))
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
