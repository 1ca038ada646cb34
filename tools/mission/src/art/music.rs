//! Synthesised music, and the theme that plays it. Every piece is four bars in D minor.

use adit_formats::wave::GAME_RATE;
use glam::ivec2;

use super::Store;
use super::noise::{hash, ramp, sine};

pub(crate) const THEME_FILE: &str = "adit.omf";

/// A sixteenth note.
const TICK: f32 = 0.125;
const TICKS: usize = 64;

/// The signal of a note, from its pitch in hertz and its age in seconds.
type Instrument = fn(f32, f32) -> f32;
/// The root of each bar's chord in semitones above D, and its third.
type Chords = [(i32, i32); 4];

const FALLING: Chords = [(0, 3), (-2, 4), (-4, 4), (-5, 3)];
const RISING: Chords = [(0, 3), (3, 4), (5, 3), (-5, 4)];

struct Piece(Vec<f32>);

fn hertz(semitones: i32) -> f32 {
    const D2: f32 = 73.416;
    const SEMITONE: f32 = 1.059_463_1;
    (-24..semitones).fold(D2 / 4.0, |pitch, _| pitch * SEMITONE)
}

fn pad(pitch: f32, age: f32) -> f32 {
    let voice = |pitch: f32| sine(pitch * age + 0.12 * sine(pitch * age));
    ramp(0.0, 0.6, age) * (voice(pitch * 0.997) + voice(pitch * 1.003))
}

fn pluck(pitch: f32, age: f32) -> f32 {
    let fade = 1.0 / (1.0 + 14.0 * age);
    fade * sine(pitch * age + 0.45 * fade * sine(pitch * age))
}

fn bell(pitch: f32, age: f32) -> f32 {
    let fade = 1.0 / (1.0 + 5.0 * age);
    fade * sine(pitch * age + 0.25 * fade * sine(3.5 * pitch * age))
}

fn kick(_: f32, age: f32) -> f32 {
    sine(45.0 * age + 3.0 * age / (age + 0.03)) * ramp(0.2, 0.0, age)
}

/// The lower its pitch, the longer it rings.
fn cymbal(pitch: f32, age: f32) -> f32 {
    (2.0 * hash(ivec2((age * 11_000.0) as i32, 0), 7) - 1.0) * ramp(12.0 / pitch, 0.0, age)
}

impl Piece {
    fn silence(ticks: usize) -> Self {
        Self(vec![0.0; Self::samples(ticks)])
    }

    fn samples(ticks: usize) -> usize {
        (ticks as f32 * TICK * GAME_RATE as f32) as usize
    }

    /// A note dies away within the piece, so that any piece can follow any other.
    fn note(&mut self, sound: Instrument, gain: f32, tick: usize, ticks: usize, semitones: i32) {
        let rest = self.0.get_mut(Self::samples(tick)..).unwrap_or_default();
        let (length, pitch) = (Self::samples(ticks).min(rest.len()), hertz(semitones));
        let seconds = length as f32 / GAME_RATE as f32;
        for (index, sample) in rest[..length].iter_mut().enumerate() {
            let age = index as f32 / GAME_RATE as f32;
            let edges = ramp(0.0, 0.004, age) * ramp(seconds, 0.7 * seconds, age);
            *sample += gain * edges * sound(pitch, age);
        }
    }

    /// Plays a bar's pattern over each chord. A digit is that note of the chord, counting upward.
    fn part(
        mut self,
        chords: Chords,
        sound: Instrument,
        gain: f32,
        ticks: usize,
        bar: &str,
    ) -> Self {
        for (number, (root, third)) in chords.into_iter().enumerate() {
            let digits =
                bar.chars().enumerate().filter_map(|(at, it)| Some((at, it.to_digit(16)?)));
            for (at, digit) in digits {
                let note = root + 12 * (digit / 3) as i32 + [0, third, 7][digit as usize % 3];
                self.note(sound, gain, number * TICKS / 4 + at, ticks, note);
            }
        }
        self
    }

    fn with_pads(self, chords: Chords, gain: f32) -> Self {
        ["3", "5", "7"].iter().fold(self, |piece, note| piece.part(chords, pad, gain, 19, note))
    }

    /// An OSF file. With one column the codec has no filters, and each block is scaled to 7 bits.
    fn to_bytes(&self, title: &str) -> Vec<u8> {
        const ROWS: usize = 128;
        const BITS: u32 = 7;
        const HALF: i32 = 1 << (BITS - 1);
        let mut bits = Vec::new();
        let mut put =
            |value: i32, count: u32| bits.extend((0..count).map(|at| (value >> at & 1) as u8));
        for block in self.0.chunks(ROWS) {
            let level = |row| block.get(row).map_or(0.0, |it: &f32| it.clamp(-1.0, 1.0) * 32_000.0);
            let peak = (0..ROWS).map(|row| level(row).abs()).fold(1.0, f32::max);
            let step = (peak / (HALF - 1) as f32).ceil();
            put(BITS as i32 - 1, 4);
            put(step as i32, 16);
            put(BITS as i32, 5);
            (0..ROWS).for_each(|row| put((level(row) / step).round() as i32 + HALF, BITS));
        }
        let header = [0x0103_2897, self.0.len() as u32, 1 | GAME_RATE << 16];
        let mut bytes: Vec<u8> = header.into_iter().flat_map(u32::to_le_bytes).collect();
        bytes.extend(((ROWS as u16) << 4).to_le_bytes());
        bytes.extend(bits.chunks(8).map(|byte| byte.iter().rfold(0, |all, bit| all << 1 | bit)));

        let sizes = [Self::samples(16), bytes.len()].map(|size| (size as u32).to_le_bytes());
        let mut trailer = [b"OSF1\0\x01\x01\x16", sizes.as_flattened()].concat();
        trailer.resize(64, 0);
        trailer.extend(title.bytes());
        trailer.resize(128, 0);
        [bytes, trailer].concat()
    }
}

fn halls(chords: Chords) -> Piece {
    Piece::silence(TICKS)
        .with_pads(chords, 0.045)
        .part(chords, pluck, 0.3, 3, "0..0..0...0.0...")
        .part(chords, pluck, 0.12, 4, "6.8.7.9.8.6.a.8.")
        .part(chords, cymbal, 0.03, 1, "..9...9...9...9.")
}

fn deep(chords: Chords) -> Piece {
    Piece::silence(TICKS)
        .with_pads(chords, 0.035)
        .part(chords, pad, 0.08, 19, "0")
        .part(chords, bell, 0.16, 12, "9.....b...a.....")
        .part(chords, bell, 0.05, 10, "...9.....b...a..")
}

fn alarm(chords: Chords) -> Piece {
    Piece::silence(TICKS)
        .with_pads(chords, 0.03)
        .part(chords, kick, 0.4, 2, "0...0...0...0.0.")
        .part(chords, cymbal, 0.13, 2, "....0.......0...")
        .part(chords, cymbal, 0.045, 1, "9.999.999.999.99")
        .part(chords, pluck, 0.26, 1, ".003.003.003.032")
        .part(chords, pluck, 0.15, 3, "9..8..6.9..a..8.")
}

fn knell() -> Piece {
    let mut piece = Piece::silence(24);
    for (tick, note) in [(0, 24), (3, 19), (6, 15), (9, 12)] {
        piece.note(bell, 0.25, tick, 15, note);
    }
    piece.note(pad, 0.12, 0, 24, 0);
    piece
}

/// The scripts know the regions by their order.
pub(super) fn make(store: &mut Store) {
    let mut theme = String::from("[theme file]\r\n");
    let mut add = |name: String, piece: Piece| {
        let file = store.add(format!("adit-{name}.osf"), piece.to_bytes(&name));
        theme += &format!("stream={file}${name}\r\n");
    };
    let regions = [("halls", halls as fn(_) -> _), ("deep", deep), ("alarm", alarm)];
    for (name, compose) in regions {
        add(format!("{name}1"), compose(FALLING));
        add(format!("{name}2"), compose(RISING));
    }
    add("knell".into(), knell());
    for (name, _) in regions {
        let play = |stream: &str| {
            format!("llpt {stream};lplc 1\nplay\nlabel {stream}_plays\nbnif {stream}_plays\n")
        };
        let idle = play(&format!("{name}1")) + &play(&format!("{name}2"));
        let region = format!(
            "region {name}\nsection idle\nlabel top\n{idle}goto top\nendsection\n\
             section death\n{}endsection\nendregion\n",
            play("knell")
        );
        theme += &region.replace('\n', "\r\n");
    }
    store.add(THEME_FILE, theme.into());
}
