//! Why a game cannot start, go on, or be saved or loaded. Each message is complete.

/// The result of what a [`Game`](crate::Game) is asked to do.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What stops a [`Game`](crate::Game).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The level cannot be found or read.
    #[error(transparent)]
    Source(#[from] adit_source::Error),
    /// The level cannot be run.
    #[error("{level}: {cause}")]
    Start {
        /// Its file name.
        level: String,
        /// Why.
        cause: adit_world::StartError,
    },
    /// Its script cannot be read, or refuses to start.
    #[error(transparent)]
    Script(#[from] adit_script::Error),
    /// The compiled scripts cannot be opened.
    #[error("--native-scripts: {0}")]
    NativeScripts(adit_script::Error),
    /// A demo or a saved game is damaged, or cannot hold what it should.
    #[error(transparent)]
    Format(#[from] adit_bytes::Error),
    /// The world cannot be saved now.
    #[error(transparent)]
    Save(#[from] adit_world::SaveError),
    /// The saved world does not fit the level.
    #[error(transparent)]
    Load(#[from] adit_world::LoadError),
    /// A saved game belongs to another mission or to other scripts.
    #[error("{0}")]
    Mismatch(String),
}
