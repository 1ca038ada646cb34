//! Speech or music as it plays, decoded just ahead of what is heard.

use adit_formats::stream::Stream;

/// A stream and the name of its file, for warnings.
#[derive(Clone, Debug)]
pub struct Track {
    file: String,
    stream: Stream,
    /// Decoded samples, from the frame that `position` counts from.
    ahead: Vec<i16>,
    position: f64,
}

impl Track {
    /// The stream from where it stands.
    pub fn new(file: &str, stream: Stream) -> Self {
        Self { file: file.into(), stream, ahead: Vec::new(), position: 0.0 }
    }

    /// Whether it has nothing left to play. Damage that is the cause gets a warning.
    pub fn is_over(&mut self) -> bool {
        self.ahead.is_empty() && !self.decode()
    }

    /// Adds it to `output`, and returns the frames that are left over if it ends.
    pub(crate) fn add_to(&mut self, output: &mut [[f32; 2]], rate: u32, gain: f32) -> usize {
        let (channels, total) = (usize::from(self.stream.channels()), output.len());
        let pace = f64::from(self.stream.rate()) / f64::from(rate);
        for (done, frame) in output.iter_mut().enumerate() {
            while self.ahead.len() < (self.position as usize + 2) * channels && self.decode() {}
            let here = self.position as usize * channels;
            if here >= self.ahead.len() {
                return total - done;
            }
            for (ear, out) in frame.iter_mut().enumerate() {
                let at = (here + ear % channels).min(self.ahead.len() - 1);
                let [this, next] = [at, at + channels]
                    .map(|index| f32::from(*self.ahead.get(index).unwrap_or(&self.ahead[at])));
                *out += (this + (next - this) * self.position.fract() as f32) * gain / 32_768.0;
            }
            self.position += pace;
        }
        0
    }

    fn decode(&mut self) -> bool {
        let channels = usize::from(self.stream.channels());
        let played = (self.position as usize).min(self.ahead.len() / channels);
        self.ahead.drain(..played * channels);
        self.position -= played as f64;
        let decoded = self.stream.read_block(&mut self.ahead);
        decoded.inspect_err(|error| log::warn!("{}: {error}; the rest is silent", self.file))
            == Ok(true)
    }
}
