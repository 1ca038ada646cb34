//! Parsing and seeking in an hour of busy play: 60 frames a second, ten of 500 objects moving.

use std::time::Instant;

use adit_demo::{Demo, DemoWriter, Header, Object, Playback, Pose, Record, Snapshot, Status, kind};
use glam::Vec3;

const RATE: u32 = 60;
const OBJECTS: u32 = 500;
const MOVING: u32 = 10;

fn hour() -> adit_bytes::Result<Vec<u8>> {
    let mut snapshot = Snapshot::default();
    let kind = |slot| if slot == 0 { kind::PLAYER } else { kind::ROBOT };
    snapshot
        .objects
        .extend((0..OBJECTS).map(|slot| Object::new(slot, kind(slot), Pose::default())));
    let mut writer = DemoWriter::new(Header::new("hour.mn3", 1));
    for frame in 1..=3600 * RATE {
        let time = frame as f32 / RATE as f32;
        let location = adit_demo::Location(frame / RATE % 300);
        let pose = Pose { location, position: Vec3::splat(time), ..Pose::default() };
        writer.write(&Record::Frame { time, duration: 1.0 / RATE as f32 })?;
        if frame % 6 == 0 {
            writer.write(&Record::Status { status: Status::default() })?;
            let (origin, direction) = (pose.position, Vec3::Z);
            writer.write(&Record::Shot {
                time,
                shooter: 0,
                weapon: 1,
                origin,
                direction,
                slot: 900,
                gun: 0,
            })?;
        }
        writer.write(&Record::ShipPose { slot: 0, pose, flags: 0 })?;
        for index in 1..MOVING {
            let slot = 1 + (frame / 600 + index) % (OBJECTS - 1);
            writer.write(&Record::Pose { slot: slot as u16, pose })?;
        }
    }
    writer.finish(&snapshot)
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

fn main() -> adit_bytes::Result<()> {
    let bytes = hour()?;
    let megabytes = bytes.len() as f64 / 1e6;
    let best = (0..3).map(|_| timed(|| Demo::parse(&bytes)).1).fold(f64::MAX, f64::min);
    println!("parse {megabytes:.0} MB: {:.0} MB/s (target: 200 or more)", megabytes / best);
    let demo = Demo::parse(&bytes)?.value;
    let (mut playback, seconds) = timed(|| Playback::new(&demo, ()));
    println!("index for seeking, once: {:.0} ms", seconds * 1e3);
    let seek = |round: u32| timed(|| playback.seek(f64::from(round * 2477 % 3600) + 0.37)).1;
    let slowest = (0..500).map(seek).fold(0.0, f64::max);
    println!("slowest of 500 seeks: {:.2} ms (target: 100 or less)", slowest * 1e3);
    Ok(())
}
