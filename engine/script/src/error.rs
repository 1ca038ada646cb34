//! Why a script cannot be used.

/// A script or module that cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be read, or is not what it should be.
    #[error(transparent)]
    File(#[from] adit_vfs::Error),
    /// A module cannot be loaded or refuses to start.
    #[error("{module}: {cause}")]
    Module {
        /// Its name or path.
        module: String,
        /// Why.
        cause: String,
    },
}
