//! Adit's platform layer: the window, the input devices and the sound device, through SDL2.
//!
//! [`Display::connect`] says early whether there can be a window. A [`Window`] hands out
//! [`Event`]s and frames to draw on, and [`Input`] turns the events into [`Action`]s by way of
//! the player's [`Bindings`].
//!
//! ```
//! use adit_window::{Action, Bindings, Event, Input};
//!
//! let bindings = Bindings::parse(b"forward = W\nkey-ramp = 0")?.value;
//! let w = bindings.sources(Action::Forward)[0];
//! let mut input = Input::new(bindings);
//! input.handle(Event::Moved(w, 1.0));
//! assert_eq!(input.step(1.0 / 60.0).thrust, [0.0, 0.0, 1.0]);
//! # Ok::<(), adit_bytes::Error>(())
//! ```

mod devices;
mod error;
mod input;
mod sound;
mod surface;
mod window;

pub use error::{Error, Result};
pub use input::{Action, Bindings, Event, Group, Input, Press, Source, Steering};
pub use sound::{SOUND_RATE, Speakers};
pub use window::{Display, Drawn, Window, WindowOptions};
