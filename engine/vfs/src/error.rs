//! What can go wrong with files. Each message is complete: it names the file and the cause.

use std::fmt::Display;
use std::io;

/// The result of opening, reading or packing files.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each field is")]
pub enum Error {
    /// The system refused.
    #[error("cannot read {file}: {cause}")]
    Io { file: String, cause: io::Error },
    /// Its content is damaged, or of the wrong kind.
    #[error("{file}: {cause}")]
    Format { file: String, cause: adit_bytes::Error },
    /// It is not what it was when it was opened.
    #[error("{file} changed while it was in use; try again")]
    Changed { file: String },
    /// It is too large to hold in memory.
    #[error("{file} is too large to load: {size} bytes, and the limit is {limit}")]
    TooLarge { file: String, size: u64, limit: u64 },
    /// No mount has the name.
    #[error("{name} is not among the mounted files")]
    NotMounted { name: String },
    /// The folder holds no game.
    #[error("{folder} is not a Descent 3 installation: it has no d3.hog or other game archive")]
    NoGame { folder: String },
    /// These files cannot make an archive.
    #[error("{0}")]
    Unpackable(adit_bytes::Error),
    /// The output did not take what was written to it.
    #[error("{0}")]
    Write(io::Error),
}

impl Error {
    pub(crate) fn io(file: impl Display, cause: io::Error) -> Self {
        // Our own errors pass through the zip reader inside an `io::Error`.
        cause.downcast().unwrap_or_else(|cause| Self::Io { file: file.to_string(), cause })
    }

    pub(crate) fn format(file: impl Display, cause: adit_bytes::Error) -> Self {
        Self::Format { file: file.to_string(), cause }
    }
}
