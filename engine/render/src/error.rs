//! Why a frame could not be drawn.

/// A failure to start or to draw.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No graphics driver was found.
    #[error("no graphics adapter was found; {INSTALL_ADVICE} ({0})")]
    NoAdapter(String),
    /// The driver refused something, or ran out of memory.
    #[error("the graphics driver failed: {0}")]
    Driver(String),
    /// The device is gone. Make a new [`Gpu`](crate::Gpu) and a new renderer.
    #[error("the graphics device was lost: {0}")]
    DeviceLost(String),
    /// The picture is empty or too large.
    #[error(
        "cannot draw {width}x{height} pixels: each side must be from 1 to {max_side}, \
         and the picture at most {max_pixels} pixels"
    )]
    Size {
        /// The width asked for.
        width: u32,
        /// The height asked for.
        height: u32,
        /// The longest side that the adapter draws.
        max_side: u32,
        /// The most pixels allowed with these settings.
        max_pixels: u64,
    },
    /// The camera or the time is not a usable number.
    #[error(
        "the camera's position, orientation or field of view, the time or a setting is out of range"
    )]
    Camera,
    /// The level has more of something than the adapter can hold.
    #[error("the level has too many {0} for this graphics adapter")]
    TooLarge(&'static str),
}

/// The result of a rendering call.
pub type Result<T> = std::result::Result<T, Error>;

const INSTALL_ADVICE: &str = if cfg!(windows) {
    "install your graphics card's driver, with DirectX 12, Vulkan or OpenGL 3.3"
} else if cfg!(target_vendor = "apple") {
    "Adit needs a Mac that supports Metal"
} else {
    "install a Vulkan or OpenGL driver. Mesa's needs no graphics card: \
     `apt install mesa-vulkan-drivers`, `dnf install mesa-vulkan-drivers` or \
     `pacman -S vulkan-swrast`"
};
