//! A software mixer that knows no device and no level.
//!
//! The world decides how loud each sound is in each ear ([`Hearing`]). The [`Mixer`] keeps the
//! sounds' positions in their clips, applies the start rules of their table pages, and adds up the
//! most important ones, with one [`Track`] of speech and one of music.
//! Whoever owns a device asks it for samples.
//!
//! ```
//! use std::sync::Arc;
//! use adit_audio::{Hearing, Mixer, Voice};
//! use adit_formats::{table::SoundPage, wave::Wave};
//!
//! let mut mixer = Mixer::new(22_050);
//! let wave = Arc::new(Wave::mono(vec![16_384; 100]));
//! let on_the_left = Hearing { left: 1.0, right: 0.0, muffled: false };
//! mixer.start(Voice::new(1, &SoundPage::default(), wave, Some(on_the_left)));
//! let mut samples = [[0.0; 2]; 10];
//! mixer.mix(&mut samples);
//! assert_eq!(samples[0], [0.25, 0.0]);
//! ```

mod mixer;
mod track;
mod voice;

pub use mixer::{AUDIBLE_VOICES, Mixer};
pub use track::Track;
pub use voice::{Hearing, Voice};
