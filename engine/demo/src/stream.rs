//! Finds the stream of records and walks it, frame by frame.
//!
//! Records carry no length, and two have a length that depends on context: a pose is longer for a
//! ship, and the game labels both kinds of attachment alike. So each frame is first read the way
//! the object table suggests. If that does not lead to a believable next frame, the other readings
//! are searched. If none does, the bytes are damaged, and reading resumes at the next place from
//! which several frames follow. What is kept has the choices written into its opcodes, so that
//! later readers need no context.

use std::collections::HashSet;

use adit_bytes::{Error, ErrorKind, Place, Reader, Result, Warning};
use memchr::memmem;

use crate::record::{ATTACH, ATTACH_AT_RADIUS, FRAME, HUD_LINE, LAST_OPCODE, POSE, SHIP_POSE};
use crate::snapshot::SCRIPT_TAG;
use crate::{Change, Object, Record, SLOTS, kind};

/// Three days at 60 frames a second.
const MOST_FRAMES: usize = 1 << 24;
const MOST_PLAYERS: u8 = 32;
const MOST_WARNINGS: usize = 50;
/// A longer gap between frames is believed only if the frames after it agree.
const USUAL_GAP: f32 = 5.0;
/// How far the clock may have run on across damage.
const LONGEST_LOSS: f32 = 3600.0;
/// How far a clock may be set back without that counting as damage.
const LONGEST_SETBACK: f32 = 0.5;
/// Bounds the hunt for a NUL. The game's own lines have under 200 characters.
const LONGEST_HUD_LINE: usize = 4096;
const CONFIRMING_FRAMES: usize = 3;
/// Searches may read this many records in all, and one more for every 8 bytes of the file.
const SEARCH_ALLOWANCE: usize = 1 << 20;
/// No frame has anywhere near this many records; it bounds the memory of one search.
const MOST_SEARCHED: usize = 1 << 16;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub(crate) time: f32,
    start: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Stream {
    pub(crate) frames: Vec<Frame>,
    bytes: Vec<u8>,
}

impl Stream {
    pub(crate) fn frame_bytes(&self, frame: usize) -> &[u8] {
        let start =
            |frame| self.frames.get(frame).map_or(self.bytes.len(), |f: &Frame| f.start as _);
        &self.bytes[start(frame)..start(frame.saturating_add(1))]
    }
}

pub(crate) fn is_game_time(time: f32) -> bool {
    const YEARS: f32 = 1e8;
    (-YEARS..YEARS).contains(&time)
}

/// Where the records begin, and who recorded them.
pub(crate) struct Start {
    pub(crate) offset: usize,
    pub(crate) player: u8,
}

/// Finds the first record without stepping through the snapshot, whose layout varies.
pub(crate) fn find_start(
    bytes: &[u8],
    from: usize,
    start_time: f32,
    warnings: &mut Vec<Warning>,
) -> Result<Start> {
    let first_record = [&[FRAME], &start_time.to_le_bytes()[..]].concat();
    let mut walker = Walker::new(bytes, &[]);
    let start_at = |offset: usize| {
        let player = Reader::new(bytes.get(offset.checked_sub(2)?..)?).u16().ok()?;
        Some(Start { offset, player: u8::try_from(player).ok().filter(|&n| n < MOST_PLAYERS)? })
    };
    for tag in memmem::find_iter(&bytes[from..], SCRIPT_TAG).map(|hit| from + hit) {
        let length = Reader::new(&bytes[tag + SCRIPT_TAG.len()..]).u32().unwrap_or(0);
        if let Some(start) = start_at(tag.saturating_add(length as usize).saturating_add(2))
            && let Some(time) = walker.frame_time(start.offset)
            && (time.to_bits() == start_time.to_bits()
                || (time - start_time).abs() < USUAL_GAP && walker.confirms(start.offset))
        {
            return Ok(start);
        }
    }
    let mut hits = memmem::find_iter(&bytes[from..], &first_record).map(|hit| from + hit);
    if let Some(offset) = hits.find(|&offset| walker.confirms(offset)) {
        let message = "the snapshot is damaged or of an unknown layout; the frames were found here";
        warnings.push(Warning::new(Place::Byte(offset), message));
        return Ok(start_at(offset).unwrap_or(Start { offset, player: 0 }));
    }
    let cause = "the file ends before its first frame: it is cut short or its snapshot is damaged";
    Err(Error::new(ErrorKind::Truncated, Place::Byte(bytes.len()), cause))
}

/// Reads from the frame record at `start` to the end.
pub(crate) fn read(
    bytes: &[u8],
    start: usize,
    objects: &[Object],
    warnings: &mut Vec<Warning>,
) -> Result<Stream> {
    let mut walker = Walker::new(bytes, objects);
    let mut stream = Stream { frames: Vec::new(), bytes: Vec::with_capacity(bytes.len() - start) };
    let (mut offset, mut clock) = (start, f32::MIN);
    while let Some(time) = walker.frame_time(offset) {
        if stream.frames.len() == MOST_FRAMES {
            let cause = format!("demos of more than {MOST_FRAMES} frames are not read");
            return Err(Error::new(ErrorKind::TooLarge, Place::Byte(offset), cause));
        }
        clock = clock.max(time);
        let frame = stream.frames.len();
        stream.frames.push(Frame { time: clock, start: stream.bytes.len() as u32 });
        let fault = match walker.copy_frame(offset, time, &mut stream.bytes) {
            Ok(next) => {
                offset = next;
                continue;
            }
            Err(fault) => fault,
        };
        let resumed = walker.resume(offset + 1, time);
        let message = match resumed {
            Some(next) => {
                format!("frame {frame} is damaged ({}); going on at byte {next}", fault.cause())
            }
            None if fault.kind() == ErrorKind::Truncated => {
                format!("the file is cut short; it plays up to frame {frame}")
            }
            None => format!("{}; the demo plays up to frame {frame}", fault.cause()),
        };
        if warnings.len() < MOST_WARNINGS || resumed.is_none() {
            warnings.push(Warning::new(fault.place(), message));
        }
        offset = resumed.unwrap_or(bytes.len());
    }
    Ok(stream)
}

/// One way to read the bytes at an offset.
#[derive(Clone, Copy)]
struct Step {
    offset: usize,
    number: u8,
}

struct Walker<'a> {
    bytes: &'a [u8],
    /// By slot: whether its poses carry flags.
    flagged: Vec<bool>,
    /// The slot of each player's object.
    players: [Option<u16>; 256],
    allowance: usize,
}

impl<'a> Walker<'a> {
    fn new(bytes: &'a [u8], objects: &[Object]) -> Self {
        let (flagged, allowance) = (vec![false; SLOTS], SEARCH_ALLOWANCE + bytes.len() / 8);
        let mut walker = Self { bytes, flagged, players: [None; 256], allowance };
        for object in objects {
            walker.set_kind(object.slot(), object.kind);
            if let Some(player) = object.player() {
                walker.players[usize::from(player)] = Some(object.slot());
            }
        }
        walker
    }

    fn set_kind(&mut self, slot: u16, kind: u8) {
        if let Some(flagged) = self.flagged.get_mut(usize::from(slot)) {
            *flagged = matches!(kind, kind::PLAYER | kind::OBSERVER);
        }
    }

    /// The time of the frame record at `offset`, if there is a believable one.
    fn frame_time(&self, offset: usize) -> Option<f32> {
        let [FRAME, payload @ ..] = self.bytes.get(offset..)? else { return None };
        let [time, duration] = Reader::new(payload).f32s().ok()?;
        (is_game_time(time) && is_game_time(duration)).then_some(time)
    }

    /// The likelier reading of the record at `offset`, and the other if it has two.
    #[inline]
    fn readings(&self, offset: usize) -> (u8, Option<u8>) {
        let byte = |index: usize| self.bytes.get(offset + index).copied();
        let either = |first, second, swap| {
            if swap { (second, Some(first)) } else { (first, Some(second)) }
        };
        match self.bytes[offset] {
            POSE => {
                let slot = u16::from_le_bytes([1, 2].map(|index| byte(index).unwrap_or(0)));
                either(POSE, SHIP_POSE, self.flagged.get(usize::from(slot)) == Some(&true))
            }
            ATTACH => {
                let short =
                    matches!((byte(7), byte(8)), (Some(0 | 1), None | Some(1..=LAST_OPCODE)));
                either(ATTACH_AT_RADIUS, ATTACH, short)
            }
            opcode => (opcode, None),
        }
    }

    /// The record of a step, and where it ends.
    #[inline]
    fn record(&self, Step { offset, number }: Step) -> Result<(Record<'a>, usize)> {
        let opcode = self.bytes[offset];
        let longest = if opcode == HUD_LINE { LONGEST_HUD_LINE } else { usize::MAX };
        let payload = &self.bytes[offset + 1..];
        let mut reader = Reader::at_offset(&payload[..payload.len().min(longest)], offset + 1);
        let record =
            if opcode > LAST_OPCODE { None } else { Record::read_fields(number, &mut reader)? };
        match record {
            Some(Record::Pose { slot, .. } | Record::ShipPose { slot, .. })
                if usize::from(slot) >= SLOTS =>
            {
                Err(Error::invalid_at(offset, format!("a pose is for slot {slot}")))
            }
            Some(record) => Ok((record, reader.offset())),
            None => Err(Error::invalid_at(offset, format!("there is no record of type {opcode}"))),
        }
    }

    /// Keeps a record, and notes what it says about the length of later ones.
    #[inline]
    fn keep(&mut self, step: Step, kept: &mut Vec<u8>) -> Result<usize> {
        let (record, end) = self.record(step)?;
        match record {
            Record::Pose { slot, .. } => self.flagged[usize::from(slot)] = false,
            Record::ShipPose { slot, .. } => self.flagged[usize::from(slot)] = true,
            Record::Create { object } => self.set_kind(object.slot, object.kind),
            Record::Change { change: Change::Kind { slot, kind } } => self.set_kind(slot, kind),
            Record::PlayerChange { player, change } => {
                if let Some(slot) = self.players[usize::from(player)] {
                    self.set_kind(slot, change.kind());
                }
            }
            _ => {}
        }
        kept.push(step.number);
        kept.extend_from_slice(&self.bytes[step.offset + 1..end]);
        Ok(end)
    }

    /// Copies the frame at `start` and returns where the next begins. On failure, the records
    /// before the fault stay in `kept`.
    fn copy_frame(&mut self, start: usize, time: f32, kept: &mut Vec<u8>) -> Result<usize> {
        let kept_before = kept.len();
        let fault = match self.copy_likeliest(start, time, kept) {
            Ok(next) => return Ok(next),
            Err(fault) => fault,
        };
        // Reading may resume within these bytes, which must not happen without end.
        self.allowance = self.allowance.saturating_sub((kept.len() - kept_before) / 8);
        // A ship's pose that lost its last bytes would otherwise pass for another object's.
        let was_cut = fault.kind() == ErrorKind::Truncated;
        match self.search(start, time) {
            Some((steps, next)) if !(was_cut && next == self.bytes.len()) => {
                kept.truncate(kept_before);
                steps.into_iter().try_fold(start, |_, step| self.keep(step, kept))
            }
            _ => Err(fault),
        }
    }

    fn copy_likeliest(&mut self, start: usize, time: f32, kept: &mut Vec<u8>) -> Result<usize> {
        let mut offset = self.keep(Step { offset: start, number: FRAME }, kept)?;
        while self.bytes.get(offset).is_some_and(|&opcode| opcode != FRAME) {
            offset = self.keep(Step { offset, number: self.readings(offset).0 }, kept)?;
        }
        if offset == self.bytes.len() || self.follows(offset, time) {
            return Ok(offset);
        }
        self.record(Step { offset, number: FRAME })?;
        match self.frame_time(offset) {
            Some(next) if next > time && self.confirms(offset) => Ok(offset),
            _ => Err(Error::invalid_at(offset, "the next frame's time is out of order")),
        }
    }

    /// Whether `offset` holds a frame record that comes soon after `time`.
    fn follows(&self, offset: usize, time: f32) -> bool {
        self.frame_time(offset)
            .is_some_and(|next| (-LONGEST_SETBACK..=USUAL_GAP).contains(&(next - time)))
    }

    /// Searches for a reading of the frame at `start` that ends at the next frame or with the
    /// file. What follows an offset does not depend on the way there, so each is tried once.
    fn search(&mut self, start: usize, time: f32) -> Option<(Vec<Step>, usize)> {
        let (mut path, mut tried) = (Vec::new(), HashSet::new());
        let mut pending = vec![(0, Step { offset: start, number: FRAME })];
        while let Some((depth, step)) = pending.pop() {
            self.allowance =
                self.allowance.checked_sub(1).filter(|_| tried.len() < MOST_SEARCHED)?;
            let Ok((_, offset)) = self.record(step) else { continue };
            path.truncate(depth);
            path.push(step);
            if offset == self.bytes.len() || self.follows(offset, time) {
                return Some((path, offset));
            }
            if self.bytes[offset] != FRAME && tried.insert(offset) {
                let (likelier, other) = self.readings(offset);
                let numbers = other.into_iter().chain([likelier]);
                pending.extend(numbers.map(|number| (depth + 1, Step { offset, number })));
            }
        }
        None
    }

    /// Whether several frames, or all that are left, can be read from `offset` on.
    fn confirms(&mut self, mut offset: usize) -> bool {
        for _ in 0..CONFIRMING_FRAMES {
            match self.frame_time(offset).and_then(|time| self.search(offset, time)) {
                Some((_, next)) if next == self.bytes.len() => return true,
                Some((_, next)) => offset = next,
                None => return false,
            }
        }
        true
    }

    /// The first frame record from `from` on that carries on after `time`.
    fn resume(&mut self, from: usize, time: f32) -> Option<usize> {
        memchr::memchr_iter(FRAME, &self.bytes[from..]).map(|hit| from + hit).find(|&offset| {
            self.frame_time(offset).is_some_and(|next| (0.0..LONGEST_LOSS).contains(&(next - time)))
                && self.confirms(offset)
        })
    }
}
