//! One sound as it plays.

use std::sync::Arc;

use adit_bytes::text::fold;
use adit_formats::table::{SoundFlags, SoundPage};
use adit_formats::wave::Wave;

/// The game halves every sample on loading, which leaves room for several sounds at once.
const HEADROOM: f32 = 0.5;
const LOUDEST_GAIN: f32 = 16.0;
/// A change of volume is spread over about this long, so that it does not click.
const GLIDE_SECONDS: f32 = 0.01;
/// The corner of the low-pass filter for sounds behind a shut door.
const MUFFLED_HERTZ: f32 = 900.0;
/// A volume below this is silence.
const SILENT: f32 = 1e-4;

/// How a sound reaches the listener.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hearing {
    /// The volume in the left ear, from 0 to 1.
    pub left: f32,
    /// The volume in the right ear, from 0 to 1.
    pub right: f32,
    /// Whether its high notes are lost on the way.
    pub muffled: bool,
}

/// A sound to be played.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Voice {
    /// The caller's number for it.
    pub id: u64,
    /// The caller's number for the object that it is on.
    pub owner: Option<i64>,
    /// When there are too many sounds, those with higher priority are heard.
    pub priority: u8,
    pub(crate) name: String,
    pub(crate) flags: SoundFlags,
    wave: Arc<Wave>,
    gain: f32,
    /// The frames that repeat, the end excluded.
    repeat: Option<(usize, usize)>,
    /// In frames of the wave.
    position: f64,
    hearing: Hearing,
    volumes: [f32; 2],
    filtered: f32,
    pub(crate) stopping: bool,
}

impl Voice {
    /// The sound of a table page. `hearing` is `None` out of earshot.
    pub fn new(id: u64, page: &SoundPage, wave: Arc<Wave>, hearing: Option<Hearing>) -> Self {
        let frames = frame_count(&wave);
        let stated = usize::try_from(page.loop_start).ok().zip(usize::try_from(page.loop_end).ok());
        let stated = stated.filter(|&(first, last)| first < last && first + 1 < frames);
        let range = stated.map_or((0, frames), |(first, last)| (first, frames.min(last + 1)));
        let mut voice = Self {
            id,
            owner: None,
            priority: 0,
            name: fold(&page.name),
            flags: page.flags,
            wave,
            gain: HEADROOM * within(page.gain, LOUDEST_GAIN) / -f32::from(i16::MIN),
            repeat: (page.flags.contains(SoundFlags::LOOPS) && frames > 0).then_some(range),
            position: 0.0,
            hearing: Hearing::default(),
            volumes: [0.0; 2],
            filtered: 0.0,
            stopping: false,
        };
        voice.hear(hearing);
        voice.volumes = [voice.hearing.left, voice.hearing.right];
        voice
    }

    pub(crate) fn hear(&mut self, hearing: Option<Hearing>) {
        let Hearing { left, right, muffled } =
            hearing.filter(|_| !self.stopping).unwrap_or_default();
        self.hearing = Hearing { left: within(left, 1.0), right: within(right, 1.0), muffled };
    }

    /// Fades it out.
    pub(crate) fn stop(&mut self) {
        self.stopping = true;
        self.hear(None);
    }

    pub(crate) fn loops(&self) -> bool {
        self.repeat.is_some()
    }

    /// Its volume in the better ear, now or shortly; 0 if it cannot be heard.
    pub(crate) fn loudness(&self) -> f32 {
        let [left, right] = self.volumes;
        let loudest = left.max(right).max(self.hearing.left).max(self.hearing.right);
        if loudest < SILENT { 0.0 } else { loudest }
    }

    pub(crate) fn is_over(&self) -> bool {
        self.stopping && self.loudness() == 0.0
            || !self.loops() && self.position >= frame_count(&self.wave) as f64
    }

    /// Lets time pass unheard.
    pub(crate) fn skip(&mut self, frames: usize, rate: u32) {
        self.advance(frames as f64 * self.pace(rate));
        self.volumes = [0.0; 2];
    }

    pub(crate) fn add_to(&mut self, output: &mut [[f32; 2]], rate: u32) {
        let approach = |hertz: f32| 1.0 - (-hertz / rate as f32).exp();
        let glide = approach(GLIDE_SECONDS.recip());
        let Hearing { left, right, muffled } = self.hearing;
        let passed = if muffled { approach(std::f32::consts::TAU * MUFFLED_HERTZ) } else { 1.0 };
        let pace = self.pace(rate);
        for frame in output {
            self.filtered += (self.sample() - self.filtered) * passed;
            for ((out, volume), wanted) in
                frame.iter_mut().zip(&mut self.volumes).zip([left, right])
            {
                *volume += (wanted - *volume) * glide;
                *out += self.filtered * *volume;
            }
            self.advance(pace);
        }
    }

    fn pace(&self, rate: u32) -> f64 {
        f64::from(self.wave.rate.max(1)) / f64::from(rate)
    }

    fn advance(&mut self, frames: f64) {
        self.position += frames;
        if let Some((start, end)) = self.repeat.filter(|&(_, end)| self.position >= end as f64) {
            self.position = start as f64 + (self.position - start as f64) % (end - start) as f64;
        }
    }

    /// The wave at the present position, between its two nearest frames.
    fn sample(&self) -> f32 {
        let index = self.position as usize;
        let next =
            self.repeat.filter(|&(_, end)| index + 1 >= end).map_or(index + 1, |(start, _)| start);
        let (here, there) = (self.mono(index), self.mono(next));
        (here + (there - here) * self.position.fract() as f32) * self.gain
    }

    fn mono(&self, frame: usize) -> f32 {
        let channels = usize::from(self.wave.channels.max(1));
        let samples = self.wave.samples.get(frame * channels..(frame + 1) * channels);
        samples.unwrap_or_default().iter().copied().map(f32::from).sum::<f32>() / channels as f32
    }
}

fn frame_count(wave: &Wave) -> usize {
    wave.samples.len() / usize::from(wave.channels.max(1))
}

/// `value` from 0 to `most`, and 0 if it is no number.
pub(crate) fn within(value: f32, most: f32) -> f32 {
    if value > 0.0 { value.min(most) } else { 0.0 }
}
