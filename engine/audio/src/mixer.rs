//! The sounds that play, and their sum.

use adit_formats::table::SoundFlags;

use crate::voice::within;
use crate::{Hearing, Track, Voice};

/// How many sounds are heard at once. The rest keep time in silence.
pub const AUDIBLE_VOICES: usize = 40;
/// How many are kept at all. A level starts one for each face with a humming texture.
const MOST_VOICES: usize = 8192;
/// Up to this level the sum is left as it is; above, it is bent so as never to clip.
const KNEE: f32 = 0.75;

/// Plays sounds into stereo frames.
#[derive(Clone, Debug)]
pub struct Mixer {
    rate: u32,
    volume: f32,
    paused: bool,
    voices: Vec<Voice>,
    effects_volume: f32,
    music_volume: f32,
    /// With its own volume.
    speech: Option<(Track, f32)>,
    music: Option<Track>,
    next_music: Option<Track>,
}

impl Mixer {
    /// A silent mixer that makes `rate` frames a second.
    pub fn new(rate: u32) -> Self {
        Self {
            rate: rate.max(1),
            volume: 1.0,
            paused: false,
            voices: Vec::new(),
            effects_volume: 1.0,
            music_volume: 0.5,
            speech: None,
            music: None,
            next_music: None,
        }
    }

    /// Sets the master volume, from 0 to 1.
    pub fn set_volume(&mut self, volume: f32) {
        self.volume = within(volume, 1.0);
    }

    /// Sets the volume of sounds and speech, from 0 to 1.
    pub fn set_effects_volume(&mut self, volume: f32) {
        self.effects_volume = within(volume, 1.0);
    }

    /// Sets the volume of the music, from 0 to 1. It starts at a half.
    pub fn set_music_volume(&mut self, volume: f32) {
        self.music_volume = within(volume, 1.0);
    }

    /// Cuts off the speech, and starts another if one is given.
    pub fn speak(&mut self, speech: Option<Track>, volume: f32) {
        self.speech = speech.map(|track| (track, within(volume, 1.0)));
    }

    /// Sets what follows the music that is playing, with no gap.
    pub fn queue_music(&mut self, next: Option<Track>) {
        self.next_music = next;
    }

    /// Whether what was queued has yet to start.
    pub fn has_music_queued(&self) -> bool {
        self.next_music.is_some()
    }

    /// Cuts off the music, so that what is queued starts at once.
    pub fn stop_music(&mut self) {
        self.music = None;
    }

    /// While paused the output is silent and no sound moves on.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// Starts a sound, unless its page refuses a second start or it would end unheard.
    pub fn start(&mut self, voice: Voice) -> bool {
        let is_twin = |other: &Voice| other.name == voice.name && !other.stopping;
        let exclusive = voice.flags.contains(SoundFlags::EXCLUSIVE);
        let once = voice.flags.contains(SoundFlags::ONCE_PER_OBJECT) && voice.owner.is_some();
        let blocks =
            |other: &Voice| is_twin(other) && (exclusive || once && other.owner == voice.owner);
        if (voice.loudness() == 0.0 && !voice.loops())
            || self.voices.len() >= MOST_VOICES
            || (exclusive || once) && self.voices.iter().any(blocks)
        {
            return false;
        }
        if voice.flags.contains(SoundFlags::RESTARTS) {
            self.stop_where(is_twin);
        }
        self.voices.push(voice);
        true
    }

    /// Fades out, within a moment, the sounds that `chosen` picks.
    pub fn stop_where(&mut self, chosen: impl Fn(&Voice) -> bool) {
        self.voices.iter_mut().filter(|voice| chosen(voice)).for_each(Voice::stop);
    }

    /// The ids of the sounds that are still playing, heard or not.
    pub fn playing(&self) -> impl Iterator<Item = u64> {
        self.voices.iter().filter(|voice| !voice.stopping).map(|voice| voice.id)
    }

    /// Asks how each sound is heard now. As in the game, a one-shot whose page does not ask for
    /// updates keeps what it began with.
    pub fn update(&mut self, mut hear: impl FnMut(u64) -> Option<Hearing>) {
        let changes =
            |voice: &&mut Voice| voice.loops() || voice.flags.contains(SoundFlags::UPDATED);
        for voice in self.voices.iter_mut().filter(changes) {
            voice.hear(hear(voice.id));
        }
    }

    /// Fills `output` with the next frames, left and right, within -1 to 1.
    pub fn mix(&mut self, output: &mut [[f32; 2]]) {
        output.fill([0.0; 2]);
        if self.paused {
            return;
        }
        let rank =
            |voice: &Voice| (voice.loudness() > 0.0, voice.priority, voice.loudness().to_bits());
        self.voices.sort_by_key(|voice| std::cmp::Reverse(rank(voice)));
        for (place, voice) in self.voices.iter_mut().enumerate() {
            if place < AUDIBLE_VOICES && voice.loudness() > 0.0 {
                voice.add_to(output, self.rate);
            } else {
                voice.skip(output.len(), self.rate);
            }
        }
        self.voices.retain(|voice| !voice.is_over());
        if let Some((speech, volume)) = &mut self.speech
            && speech.add_to(output, self.rate, *volume) > 0
        {
            self.speech = None;
        }
        output.as_flattened_mut().iter_mut().for_each(|sample| *sample *= self.effects_volume);
        self.add_music(output);
        for sample in output.as_flattened_mut() {
            *sample = limited(*sample * self.volume);
        }
    }

    fn add_music(&mut self, output: &mut [[f32; 2]]) {
        let (total, mut left) = (output.len(), output.len());
        while left > 0 {
            let Some(mut music) = self.music.take().or_else(|| self.next_music.take()) else {
                break;
            };
            left = music.add_to(&mut output[total - left..], self.rate, self.music_volume);
            self.music = (left == 0).then_some(music);
        }
    }
}

fn limited(sample: f32) -> f32 {
    let (excess, room) = (sample.abs() - KNEE, 1.0 - KNEE);
    if excess <= 0.0 { sample } else { (KNEE + room * (excess / room).tanh()).copysign(sample) }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use adit_formats::table::SoundPage;
    use adit_formats::wave::{GAME_RATE, Wave};

    use super::*;

    const CENTRED: Option<Hearing> = Some(Hearing { left: 1.0, right: 1.0, muffled: false });
    /// What a sample of 1 in a file comes out as.
    const UNIT: f32 = 0.5 / 32768.0;

    fn voice(id: u64, flags: SoundFlags, samples: &[i16], hearing: Option<Hearing>) -> Voice {
        let page = SoundPage { flags, loop_start: 1, loop_end: 2, ..SoundPage::default() };
        Voice::new(id, &page, Arc::new(Wave::mono(samples.to_vec())), hearing)
    }

    fn left(mixer: &mut Mixer, frames: usize) -> Vec<f32> {
        let mut output = vec![[9.0; 2]; frames];
        mixer.mix(&mut output);
        output.iter().map(|frame| frame[0] / UNIT).collect()
    }

    fn playing(voice: Voice) -> Mixer {
        let mut mixer = Mixer::new(GAME_RATE);
        assert!(mixer.start(voice));
        mixer
    }

    #[test]
    fn a_one_shot_is_resampled_and_then_forgotten() {
        let mut mixer = Mixer::new(2 * GAME_RATE);
        mixer.start(voice(1, SoundFlags::empty(), &[0, 100, 40], CENTRED));
        assert_eq!(left(&mut mixer, 8), [0.0, 50.0, 100.0, 70.0, 40.0, 20.0, 0.0, 0.0]);
        assert_eq!(mixer.playing().count(), 0);
    }

    #[test]
    fn a_loop_repeats_its_range_with_both_ends() {
        let mut mixer = playing(voice(1, SoundFlags::LOOPS, &[1, 2, 3, 4], CENTRED));
        assert_eq!(left(&mut mixer, 7), [1.0, 2.0, 3.0, 2.0, 3.0, 2.0, 3.0]);
        let mut range_outside = playing(voice(1, SoundFlags::LOOPS, &[5], CENTRED));
        assert_eq!(left(&mut range_outside, 3), [5.0; 3]);
    }

    #[test]
    fn out_of_earshot_a_one_shot_is_dropped_and_a_loop_waits() {
        let mut mixer = playing(voice(1, SoundFlags::LOOPS, &[100; 4], None));
        assert!(!mixer.start(voice(2, SoundFlags::UPDATED, &[100; 4], None)));
        assert_eq!(left(&mut mixer, 2), [0.0; 2]);
        mixer.update(|_| CENTRED);
        let swell = left(&mut mixer, 3000);
        assert!(swell[0] < 1.0 && swell.is_sorted() && swell[2999] > 99.0);
    }

    #[test]
    fn a_stopped_sound_fades_and_a_paused_one_holds_its_place() {
        let mut mixer = playing(voice(1, SoundFlags::LOOPS, &[7, 100, 100], CENTRED));
        mixer.set_paused(true);
        assert_eq!(left(&mut mixer, 5), [0.0; 5]);
        mixer.set_paused(false);
        assert_eq!(left(&mut mixer, 1), [7.0]);
        mixer.stop_where(|voice| voice.id == 1);
        mixer.update(|_| CENTRED);
        let fade = left(&mut mixer, 3000);
        assert!(fade[0] > 99.0 && fade[2999] < 0.01 && mixer.voices.is_empty());
    }

    #[test]
    fn pages_decide_what_a_second_start_does() {
        let after_three = |flags| {
            let mut mixer = Mixer::new(GAME_RATE);
            for (id, owner) in [(1, 7), (2, 7), (3, 8)] {
                let mut voice = voice(id, flags, &[1; 9], CENTRED);
                voice.owner = Some(owner);
                mixer.start(voice);
            }
            mixer.playing().collect::<Vec<_>>()
        };
        assert_eq!(after_three(SoundFlags::empty()), [1, 2, 3]);
        assert_eq!(after_three(SoundFlags::EXCLUSIVE), [1]);
        assert_eq!(after_three(SoundFlags::RESTARTS), [3]);
        assert_eq!(after_three(SoundFlags::ONCE_PER_OBJECT), [1, 3]);
    }

    #[test]
    fn muffling_takes_the_high_notes_and_leaves_the_low() {
        let peak = |samples: &[i16]| {
            let hearing = Some(Hearing { left: 1.0, right: 0.0, muffled: true });
            let output = left(&mut playing(voice(1, SoundFlags::LOOPS, samples, hearing)), 500);
            output[400..].iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()))
        };
        assert!(peak(&[0, 1000, -1000]) < 200.0 && peak(&[1000; 3]) > 990.0);
    }

    #[test]
    fn a_crowd_of_sounds_keeps_the_most_important_and_never_clips() {
        let mut mixer = Mixer::new(GAME_RATE);
        for id in 0..100 {
            let mut voice = voice(
                id,
                SoundFlags::empty(),
                &[if id == 99 { 1000 } else { 1 }, i16::MAX],
                CENTRED,
            );
            voice.priority = u8::from(id == 99);
            mixer.start(voice);
        }
        let output = left(&mut mixer, 2);
        assert_eq!(output[0], 1000.0 + (AUDIBLE_VOICES - 1) as f32);
        assert!((0.99..=1.0).contains(&(output[1] * UNIT)));
    }

    /// A stream of one 16-bit sample a block. A sample of 0 stands for damage.
    fn track(samples: &[u16]) -> Option<Track> {
        let block = |&sample: &u16| {
            let mode = if sample == 0 { 25 } else { 16 };
            let fields = 1_u64 << 4 | mode << 20 | u64::from(0x8000 + sample) << 25;
            (0..41).map(move |bit| (fields >> bit & 1) as u8)
        };
        let bits: Vec<u8> = samples.iter().flat_map(block).collect();
        let body = bits.chunks(8).map(|byte| byte.iter().rfold(0, |all, bit| all << 1 | bit));
        let header = [0x0103_2897, samples.len() as u32, 1 | GAME_RATE << 16].map(u32::to_le_bytes);
        let bytes: Vec<u8> = header.into_iter().flatten().chain([16, 0]).chain(body).collect();
        Some(Track::new("test.osf", adit_formats::stream::Stream::parse(&bytes).unwrap().value))
    }

    #[test]
    fn queued_music_follows_without_a_gap_and_damage_is_silent() {
        let mut mixer = Mixer::new(GAME_RATE);
        mixer.queue_music(track(&[1, 2, 3]));
        assert_eq!(left(&mut mixer, 2), [1.0, 2.0]);
        mixer.queue_music(track(&[4, 5, 0, 6]));
        assert_eq!(left(&mut mixer, 5), [3.0, 4.0, 5.0, 0.0, 0.0]);
    }

    #[test]
    fn speech_is_resampled_and_cut_off_by_the_next() {
        let mut mixer = Mixer::new(2 * GAME_RATE);
        mixer.speak(track(&[2, 4, 8]), 0.5);
        assert_eq!(left(&mut mixer, 3), [2.0, 3.0, 4.0]);
        mixer.set_effects_volume(0.5);
        mixer.speak(track(&[10]), 1.0);
        assert_eq!(left(&mut mixer, 3), [10.0, 10.0, 0.0]);
    }

    #[test]
    fn nonsense_in_a_page_or_a_volume_gives_silence() {
        let page = SoundPage {
            gain: f32::NAN,
            loop_start: -5,
            flags: SoundFlags::LOOPS,
            ..SoundPage::default()
        };
        let hearing = Some(Hearing { left: f32::INFINITY, right: f32::NAN, muffled: false });
        for samples in [vec![], vec![9; 3]] {
            let mut mixer = playing(Voice::new(1, &page, Arc::new(Wave::mono(samples)), hearing));
            assert_eq!(left(&mut mixer, 4), [0.0; 4]);
        }
    }
}
