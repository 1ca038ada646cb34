//! The sound device.

use sdl2::audio::{AudioCallback, AudioDevice, AudioSpecDesired};

use crate::Display;

/// The stereo frames a second that [`Speakers`] asks for. SDL converts them for the device.
pub const SOUND_RATE: u32 = 44_100;
/// About 23 ms.
const BUFFER_FRAMES: u16 = 1024;

type Fill = dyn FnMut(&mut [[f32; 2]]) + Send;

struct Callback(Box<Fill>);

impl AudioCallback for Callback {
    type Channel = f32;

    fn callback(&mut self, samples: &mut [f32]) {
        (self.0)(samples.as_chunks_mut().0);
    }
}

/// The default sound device, which plays until this is dropped.
pub struct Speakers {
    _device: AudioDevice<Callback>,
}

impl Speakers {
    /// Starts calling `fill`, on a thread of its own, for frames to play. With no device this
    /// says so in the log and returns `None`.
    pub fn open(
        display: &Display,
        fill: impl FnMut(&mut [[f32; 2]]) + Send + 'static,
    ) -> Option<Self> {
        let wanted = AudioSpecDesired {
            freq: Some(SOUND_RATE as i32),
            channels: Some(2),
            samples: Some(BUFFER_FRAMES),
        };
        let open =
            || display.sdl.audio()?.open_playback(None, &wanted, |_| Callback(Box::new(fill)));
        let device =
            open().inspect_err(|cause| log::info!("playing without sound: {cause}")).ok()?;
        device.resume();
        Some(Self { _device: device })
    }
}
