//! Why a level or mission cannot be opened. Each message is complete.

/// The result of finding or opening a level.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A path or name that leads to no level.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be read, or is damaged.
    #[error(transparent)]
    File(#[from] adit_vfs::Error),
    /// The installation cannot be mounted.
    #[error("--game: {0}")]
    Game(adit_vfs::Error),
    /// No file, mission or level has the name.
    #[error("{0}")]
    NotFound(String),
    /// The file is there, but holds no level.
    #[error("{0}")]
    Unusable(String),
}
