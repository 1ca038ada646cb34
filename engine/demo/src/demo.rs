//! A whole recording, read into memory and indexed by frame.

use adit_bytes::{
    Context, Error, ErrorKind, FileKind, Parsed, Place, Reader, Result, Warning, Writer, text,
};

use crate::snapshot::{self, LevelState, Snapshot};
use crate::stream::{self, Stream};
use crate::{Record, wire};

/// The largest file that is read. An hour of busy play is about a quarter of this.
pub const MOST_BYTES: usize = 400 << 20;

const SIGNATURES: [&str; 2] = ["D3DM1", "D3DEM"];

/// The build of the game that wrote a demo. Each refuses the other's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WordSize {
    /// The retail game, and 32-bit builds of its ports.
    #[default]
    Bits32,
    /// 64-bit builds of the ports.
    Bits64,
}

impl WordSize {
    /// 32 or 64.
    pub fn bits(self) -> u32 {
        match self {
            Self::Bits32 => 32,
            Self::Bits64 => 64,
        }
    }
}

/// What a demo says about itself.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Header {
    /// `D3DM1`, or `D3DEM` in early releases.
    pub signature: &'static str,
    /// The layout of the snapshot: 2 from release 1.4 on.
    pub version: i16,
    /// The file name of the mission. It may be empty.
    pub mission: String,
    /// The level's number in that mission, from 1.
    pub level: i32,
    /// The game time at which recording began.
    pub start_time: f32,
    /// The game's frame counter at that time.
    pub start_frame: i32,
    /// The build that wrote it.
    pub word_size: WordSize,
    /// The number of the player who recorded it.
    pub player: u8,
}

impl Header {
    /// The header that the last retail release writes at the start of a level.
    pub fn new(mission: impl Into<String>, level: i32) -> Self {
        Self {
            signature: SIGNATURES[0],
            version: 2,
            mission: mission.into(),
            level,
            start_time: 0.0,
            start_frame: 0,
            word_size: WordSize::Bits32,
            player: 0,
        }
    }

    fn read(reader: &mut Reader) -> Result<Self> {
        let bytes = reader.rest();
        let found = SIGNATURES.into_iter().find(|known| bytes.starts_with(known.as_bytes()));
        let signature = found.ok_or_else(|| FileKind::mismatch(bytes, FileKind::Demo))?;
        reader.cstr()?;
        let version = reader.i16()?;
        let start = Self::new(text::decode_name(reader.cstr()?), reader.i32()?);
        let (start_time, start_frame) = (reader.f32()?, reader.i32()?);
        if !stream::is_game_time(start_time) {
            return Err(reader.invalid(format!("the start time is {start_time}")));
        }
        Ok(Self { signature, version, start_time, start_frame, ..start })
    }

    pub(crate) fn write(&self, writer: &mut Writer) -> Result<()> {
        writer.cstr(self.signature.as_bytes())?;
        writer.i16(self.version);
        writer.cstr(&text::encode(&self.mission))?;
        writer.i32(self.level);
        writer.f32(self.start_time);
        wire::Wire::write(&self.start_frame, writer)
    }
}

/// A recording. It has at least one frame.
#[derive(Clone, Debug)]
pub struct Demo {
    header: Header,
    snapshot: Snapshot,
    /// The rooms and triggers, which only the level can make sense of, and where they lie.
    level_state: (usize, Vec<u8>),
    stream: Stream,
}

impl Demo {
    /// Reads a demo of any release, recovering what it can from one that is cut or damaged.
    pub fn parse(bytes: &[u8]) -> Result<Parsed<Self>> {
        if bytes.len() > MOST_BYTES {
            let cause = format!("demos of more than {} MiB are not read", MOST_BYTES >> 20);
            return Err(Error::new(ErrorKind::TooLarge, Place::Whole, cause));
        }
        let mut reader = Reader::new(bytes);
        let mut header = Header::read(&mut reader)?;
        let mut warnings = Vec::new();
        let start = stream::find_start(bytes, reader.offset(), header.start_time, &mut warnings)?;
        let mut before = reader.take(start.offset - reader.offset())?;
        let found = snapshot::read(&mut before, header.version, &mut warnings);
        header.word_size = found.word_size;
        header.player = start.player;
        let stream = stream::read(bytes, start.offset, &found.snapshot.objects, &mut warnings)?;
        if found.snapshot.objects.is_empty() {
            let message = "no objects were found in the snapshot, so only the flight is played";
            warnings.push(Warning::new(Place::Whole, message));
        }
        let level_state = (found.level_state.offset(), found.level_state.rest().to_vec());
        let value = Self { header, snapshot: found.snapshot, level_state, stream };
        Ok(Parsed { value, warnings })
    }

    /// The mission, the level and the writer.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The names, objects and gauges at the start. Its `level` is empty: see [`Self::level_state`].
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// The rooms and triggers at the start.
    ///
    /// The file does not say how many portals a room has, so `portal_counts` must give that for
    /// each room number up to the level's highest. An error most likely means that the demo was
    /// recorded in another revision of the level.
    pub fn level_state(&self, portal_counts: &[usize]) -> Result<LevelState> {
        let (offset, bytes) = &self.level_state;
        LevelState::read(&mut Reader::at_offset(bytes, *offset), portal_counts)
            .within(|| "the snapshot's rooms")
    }

    /// The number of frames.
    pub fn frame_count(&self) -> usize {
        self.stream.frames.len()
    }

    /// The game time of a frame; of the last, for a number past the end.
    pub fn frame_time(&self, frame: usize) -> f32 {
        self.stream.frames[frame.min(self.frame_count() - 1)].time
    }

    /// Seconds from the start of the recording to a frame.
    pub fn seconds_to(&self, frame: usize) -> f64 {
        (f64::from(self.frame_time(frame)) - f64::from(self.frame_time(0))).max(0.0)
    }

    /// Seconds from the start of the recording to its last frame.
    pub fn duration(&self) -> f64 {
        self.seconds_to(usize::MAX)
    }

    /// The last frame that is due `seconds` after the start.
    pub fn frame_at(&self, seconds: f64) -> usize {
        let start = f64::from(self.frame_time(0));
        let due = |frame: &stream::Frame| f64::from(frame.time) - start <= seconds;
        self.stream.frames.partition_point(due).saturating_sub(1)
    }

    /// The records of a frame, its frame record first. There are none past the end.
    pub fn records(&self, frame: usize) -> impl Iterator<Item = Record<'_>> {
        let mut reader = Reader::new(self.stream.frame_bytes(frame));
        std::iter::from_fn(move || {
            let (&number, _) = reader.rest().split_first()?;
            reader.u8().ok()?;
            Record::read_fields(number, &mut reader).ok()?
        })
    }

    pub(crate) fn frame_size(&self, frame: usize) -> usize {
        self.stream.frame_bytes(frame).len()
    }
}
