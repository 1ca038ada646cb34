//! Why there is no window, or no longer one.

/// A failure of the window system or the graphics driver.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no screen to put a window on.
    #[error("there is no display to open a window on ({0})")]
    NoDisplay(String),
    /// The window system refused something.
    #[error("the window system failed: {0}")]
    Window(String),
    /// The graphics device could not be started, or failed again and again.
    #[error(transparent)]
    Graphics(#[from] adit_render::Error),
}

/// The result of a call on the platform.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn window(cause: impl ToString) -> Self {
        Self::Window(cause.to_string())
    }
}
