//! Synthesised sounds, and the table pages that name them.

use adit_formats::table::{SoundFlags, SoundPage};
use adit_formats::wave::{GAME_RATE, Wave};
use anyhow::Result;
use glam::{ivec2, vec2};

use super::noise::{hash, ramp, sine, smooth};
use super::{Store, names};

pub(super) const LASER: &str = "Adit Laser";
pub(super) const LAUNCH: &str = "Adit Launch";
pub(super) const EXPLOSION: &str = "Adit Explosion";
pub(super) const HIT: &str = "Adit Hit";
pub(super) const RIVET: &str = "Adit Rivet";
pub(super) const THUMP: &str = "Adit Thump";
pub(super) const WIND_UP: &str = "Adit Wind Up";
pub(super) const STING: &str = "Adit Sting";
pub(super) const DRILL: &str = "Adit Drill";
pub(super) const ALERT: &str = "Adit Alert";
pub(super) const DOOR: &str = "Adit Door";

/// Loops last this long, and hold only whole numbers of waves.
const LOOP: f32 = 0.5;

struct Sound {
    file: &'static str,
    seconds: f32,
    /// The signal at a time in seconds.
    signal: fn(f32) -> f32,
    /// The name of each page that plays it. Those without "Adit" are names that the game asks for.
    pages: &'static [&'static str],
    gain: f32,
}

const SHOTS: [Sound; 16] = [
    Sound {
        file: "rivet",
        seconds: 0.07,
        signal: |t| 0.6 * hiss(t, 5000) + 0.4 * sine(t * (300.0 - 1200.0 * t)),
        pages: &[RIVET],
        gain: 0.5,
    },
    Sound {
        file: "thump",
        seconds: 0.35,
        signal: |t| 0.8 * sine(t * (220.0 - 260.0 * t) + 0.3 * sine(90.0 * t)) + 0.2 * hiss(t, 700),
        pages: &[THUMP],
        gain: 0.9,
    },
    Sound {
        file: "wind-up",
        seconds: 1.5,
        signal: |t| ramp(0.0, 0.5, t) * sine(t * (140.0 + 220.0 * t) + 0.2 * sine(31.0 * t)),
        pages: &[WIND_UP],
        gain: 0.5,
    },
    Sound {
        file: "sting",
        seconds: 0.16,
        signal: |t| 0.8 * sine(t * (900.0 - 1900.0 * t) + 0.3 * sine(450.0 * t)),
        pages: &[STING],
        gain: 0.6,
    },
    Sound {
        file: "drill",
        seconds: 0.4,
        signal: |t| 0.6 * sine(t * (380.0 + 500.0 * t) + sine(47.0 * t)) + 0.3 * hiss(t, 6000),
        pages: &[DRILL],
        gain: 0.7,
    },
    Sound {
        file: "alert",
        seconds: 0.3,
        signal: |t| notes(t, 0.06, &[932.0, 659.0, 988.0]),
        pages: &[ALERT],
        gain: 0.6,
    },
    Sound {
        file: "laser",
        seconds: 0.2,
        signal: |t| 0.6 * sine(t * (1500.0 - 3000.0 * t)) + 0.3 * sine(t * (760.0 - 1500.0 * t)),
        pages: &[LASER],
        gain: 0.6,
    },
    Sound {
        file: "launch",
        seconds: 0.35,
        signal: |t| 0.6 * hiss(t, 2400) + 0.4 * sine(t * (160.0 - 120.0 * t)),
        pages: &[LAUNCH, "AftrBrnrTail"],
        gain: 0.8,
    },
    Sound {
        file: "explosion",
        seconds: 0.7,
        signal: |t| 0.7 * hiss(t, 180) + 0.4 * hiss(t, 1400) * ramp(0.4, 0.0, t),
        pages: &[
            EXPLOSION,
            "DefaultRobotExplode1",
            "DefaultRobotExplode2",
            "DefaultBuildingExplode",
            "HitConcussion",
        ],
        gain: 1.0,
    },
    Sound {
        file: "hit",
        seconds: 0.12,
        signal: |t| 0.5 * hiss(t, 1000) + 0.5 * sine(130.0 * t),
        pages: &[
            HIT,
            "HitWall",
            "HitMatter",
            "HitEnergy",
            "HitFire",
            "WeaponHitLava",
            "WeaponHitWater",
        ],
        gain: 0.8,
    },
    Sound {
        file: "door",
        seconds: 0.6,
        signal: |t| ramp(0.0, 0.15, t) * (0.5 * hiss(t, 5000) + 0.5 * sine(t * (70.0 + 40.0 * t))),
        pages: &[DOOR],
        gain: 0.8,
    },
    Sound {
        file: "pickup",
        seconds: 0.2,
        signal: |t| notes(t, 0.05, &[660.0, 880.0, 1320.0]),
        pages: &["Powerup pickup", "GameMessageNotify", "Refuel"],
        gain: 0.5,
    },
    Sound {
        file: "goal",
        seconds: 0.5,
        signal: |t| notes(t, 0.1, &[523.0, 659.0, 784.0, 1047.0]),
        pages: &["GoalComplete"],
        gain: 0.6,
    },
    Sound {
        file: "refusal",
        seconds: 0.25,
        signal: |t| notes(t, 0.1, &[220.0, 165.0]),
        pages: &["DoorIsLocked", "You don't have it BEEP", "Headlight1"],
        gain: 0.6,
    },
    Sound {
        file: "glass",
        seconds: 0.45,
        signal: |t| {
            0.5 * hiss(t, 9000) * ramp(0.2, 0.0, t)
                + 0.5 * sine(t * (2500.0 + 4000.0 * hash(ivec2((t * 45.0) as i32, 0), 3)))
        },
        pages: &["BreakingGlass"],
        gain: 0.7,
    },
    Sound {
        file: "field",
        seconds: 0.25,
        signal: |t| sine(110.0 * t + 0.6 * sine(333.0 * t)),
        pages: &["Forcefield bounce", "Adit Field"],
        gain: 0.7,
    },
];

const LOOPS: [Sound; 2] = [
    Sound {
        file: "hum",
        seconds: LOOP,
        signal: |t| 0.5 * sine(56.0 * t) + 0.3 * sine(110.0 * t) + 0.15 * sine(168.0 * t),
        pages: &[names::HUM, "ShpIdle"],
        gain: 0.25,
    },
    Sound {
        file: "thrust",
        seconds: LOOP,
        signal: |t| 0.5 * hiss(t, 400) + 0.2 * hiss(t, 2000) + 0.3 * sine(84.0 * t),
        pages: &["ShpForwardThrust", "Afterburner"],
        gain: 0.35,
    },
];

/// Noise that changes `rate` times a second and repeats with the loops.
fn hiss(time: f32, rate: i32) -> f32 {
    2.0 * smooth(vec2(time / LOOP, 0.0), ivec2((rate as f32 * LOOP) as i32, 1), 5) - 1.0
}

/// Notes struck `step` seconds apart, which ring on together.
fn notes(time: f32, step: f32, pitches: &[f32]) -> f32 {
    let note = |(index, pitch): (usize, &f32)| {
        let age = time - step * index as f32;
        sine(pitch * age) * ramp(0.0, 0.004, age) * ramp(3.0 * step, 0.0, age)
    };
    0.55 * pitches.iter().enumerate().map(note).sum::<f32>()
}

pub(super) fn make(store: &mut Store) -> Result<()> {
    for (sounds, loops) in [(&SHOTS[..], false), (&LOOPS[..], true)] {
        for sound in sounds {
            let envelope = |time: f32| {
                if loops { 1.0 } else { ramp(0.0, 0.003, time) * ramp(sound.seconds, 0.0, time) }
            };
            let times = (0..(sound.seconds * GAME_RATE as f32) as usize)
                .map(|sample| sample as f32 / GAME_RATE as f32);
            let samples: Vec<i16> = times
                .map(|time| ((sound.signal)(time) * envelope(time) * 30_000.0) as i16)
                .collect();
            let mut page = SoundPage { gain: sound.gain, ..SoundPage::default() };
            if loops {
                (page.flags, page.loop_end) = (
                    page.flags | SoundFlags::LOOPS | SoundFlags::FOLLOWS_OBJECT,
                    samples.len() as i32 - 1,
                );
            } else {
                page.flags.set(SoundFlags::EXCLUSIVE, sound.pages.contains(&"Refuel"));
            }
            page.file =
                store.add(format!("adit-{}.wav", sound.file), Wave::mono(samples).to_bytes()?);
            store.table.sounds.extend(
                sound.pages.iter().map(|&name| SoundPage { name: name.into(), ..page.clone() }),
            );
        }
    }
    Ok(())
}
