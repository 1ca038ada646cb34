//! Reads the object table of any release, by way of the marker before each record.

use adit_bytes::{Place, Reader, Result, Warning, text};
use memchr::memmem;

use super::field;
use super::object::*;
use crate::cinematic::slot_of;
use crate::wire::{read as next, read_if, sized};
use crate::{Animation, Pose, SLOTS, WordSize};

/// The image of a light has no stored length, so others up to this are tried after the usual one.
const LONGEST_LIGHT: usize = 128;
/// How many markers are tried as the first, and how many after it may be false.
const MOST_FALSE_MARKERS: usize = 4096;

pub(super) struct Table<'a> {
    pub(super) objects: Vec<Object>,
    pub(super) word_size: WordSize,
    /// All that came before the first object.
    pub(super) before: Reader<'a>,
}

/// Reads the table and leaves `reader` after it.
pub(super) fn read<'a>(
    reader: &mut Reader<'a>,
    version: i16,
    warnings: &mut Vec<Warning>,
) -> Table<'a> {
    let (base, bytes) = (reader.offset(), reader.rest());
    let at = |offset: usize| Reader::at_offset(&bytes[offset..], base + offset);
    let mut table = Table { objects: Vec::new(), word_size: WordSize::Bits32, before: at(0) };
    let (mut end, mut next_slot, mut unclear) = (None, 0, Vec::new());
    for marker in memmem::find_iter(bytes, &MARKER).take(SLOTS + MOST_FALSE_MARKERS) {
        let mut record = at(marker + MARKER.len());
        if record.rest().first() == Some(&EMPTY_SLOT) {
            if end == Some(marker) || record.rest()[1..].starts_with(&MARKER) {
                (end, next_slot) = (Some(marker + MARKER.len() + 1), next_slot + 1);
            }
            continue;
        }
        let lowest_slot = table.objects.last().map_or(0, |object| object.slot() + 1);
        let Some(mut object) = read_identity(&mut record, lowest_slot, next_slot) else { continue };
        if table.objects.is_empty() {
            table.before = Reader::at_offset(&bytes[..marker], base);
        } else if end != Some(marker) {
            unclear.push(base + marker);
        }
        if let Some(render_size) = read_details(&mut record, &mut object, version)
            && render_size == RENDER_SIZE_64
        {
            table.word_size = WordSize::Bits64;
        }
        (end, next_slot) = (Some(record.offset() - base), object.slot() + 1);
        table.objects.push(object);
    }
    if let Some(&first) = unclear.first() {
        let count = unclear.len();
        let message =
            format!("{count} objects are damaged or of an unknown layout, and were read in part");
        warnings.push(Warning::new(Place::Byte(first), message));
    }
    *reader = at(end.unwrap_or(0));
    table
}

/// Reads what an object is and where, if that makes sense for a slot from `lowest_slot` on.
fn read_identity(reader: &mut Reader, lowest_slot: u16, expected_slot: u16) -> Option<Object> {
    let [stored_kind, lighting, has_light] = reader.array().ok()?;
    let other_sizes = (0..=LONGEST_LIGHT).step_by(size_of::<f32>()).filter(|_| has_light != 0);
    let usual_size = if has_light == 0 { 0 } else { LIGHT_SIZE };
    let attempts = std::iter::once(usual_size).chain(other_sizes).filter_map(|size| {
        let mut attempt = reader.clone();
        let light = attempt.bytes(size).ok()?;
        let mut object = read_placement(&mut attempt, stored_kind).ok()?;
        object.lighting = lighting;
        object.light = read_light(light).ok();
        (object.slot() >= lowest_slot).then_some((object, attempt))
    });
    // The game leaves the orientation of some effects and cameras unset.
    let attempts: Vec<_> = attempts.collect();
    let sound = attempts.iter().find(|(object, _)| object.pose.is_sound());
    let (object, after) =
        sound.or(attempts.first().filter(|(object, _)| object.slot() == expected_slot))?.clone();
    *reader = after;
    Some(object)
}

fn read_light(image: &[u8]) -> Result<Light> {
    Ok(Light { range: field(image, LIGHT_RANGE)?, colour: field(image, LIGHT_COLOUR)? })
}

fn read_placement(reader: &mut Reader, stored_kind: u8) -> Result<Object> {
    let (handle, real_kind) = (reader.u32()?, reader.u8()?);
    let (location, [position, _previous], orientation) =
        (next(reader)?, next(reader)?, next(reader)?);
    let hidden = stored_kind == kind::HIDDEN;
    let kind = if hidden { real_kind } else { stored_kind };
    let name = text::decode_name(short_string(reader)?).into_owned();
    let object = Object::new(handle, kind, Pose { location, position, orientation });
    Ok(Object { hidden, name, id: reader.i16()?, ..object })
}

fn short_string<'a>(reader: &mut Reader<'a>) -> Result<&'a [u8]> {
    let length = reader.u8()?;
    reader.bytes(length.into())
}

/// Reads the rest of a record, and returns the size of its render image if it got that far.
/// The stated version is tried first, and kept unless the other fits better.
fn read_details(reader: &mut Reader, object: &mut Object, version: i16) -> Option<usize> {
    let stated = version >= VERSION_WITH_PRESENCE;
    let [first, second] = [stated, !stated].map(|has_presence| {
        let mut details =
            Details { reader: reader.clone(), object: object.clone(), render_size: None };
        let whole = details.read(has_presence).is_ok();
        (
            (whole && details.reader.rest().starts_with(&MARKER), details.render_size.is_some()),
            details,
        )
    });
    let (_, best) = if second.0 > first.0 { second } else { first };
    (*reader, *object) = (best.reader, best.object);
    best.render_size
}

struct Details<'a> {
    reader: Reader<'a>,
    object: Object,
    render_size: Option<usize>,
}

impl Details<'_> {
    fn read(&mut self, has_presence: bool) -> Result<()> {
        let (control_kind, render_kind) = self.read_state()?;
        let reader = &mut self.reader;
        let attach_points = reader.i32()?;
        if attach_points != 0 && read_if::<i32>(has_presence, reader)? != Some(0) {
            let count =
                reader.check_count(attach_points.into(), size_of::<i32>(), "attachments")?;
            reader.bytes(count * size_of::<i32>())?;
        }
        reader.bytes(ATTACHMENT_BOX_AND_BLAST.iter().sum())?;
        let (_script, _module, _counter) =
            (short_string(reader)?, short_string(reader)?, reader.u16()?);
        let (_movement, control) = (sized(reader)?, sized(reader)?.rest());
        // Its death was before the recording, so no record will remove it.
        if CONTROL_DYING.contains(&control_kind) && self.object.player().is_none() {
            self.object.life = self.object.life.or(death_delay(control));
        }
        if next(reader)? {
            let _ai = sized(reader)?;
        }
        let render = sized(reader)?.rest();
        let (animation, _radius) = (read_animation(render)?, reader.f32()?);
        self.render_size = Some(render.len());
        if render_kind == RENDER_MODEL {
            self.object.model = u16::try_from(field::<i16>(render, 0)?).ok();
            self.object.animation = animation;
            reader.bytes(ANIMATION_SIZE)?;
        }
        let batteries = usize::from(reader.u8()?);
        reader.bytes(batteries * BATTERY_SIZE)?;
        if next(reader)? {
            let _effects = sized(reader)?;
        }
        Ok(())
    }

    /// Reads from the flags to the attachment parent, and returns the kinds of control and rendering.
    fn read_state(&mut self) -> Result<(u8, u8)> {
        let Self { reader, object, .. } = self;
        let flags = reader.u32()?;
        let [control_kind, _movement, render_kind] = reader.array()?;
        let _last_drawn = reader.u16()?;
        [object.radius, object.shields] = reader.f32s()?;
        let _contents: [u8; 3] = reader.array()?;
        let [_created, life_left, _life] = reader.f32s()?;
        let [_creator, _root, parent]: [i32; 3] = next(reader)?;
        object.drawn = render_kind != 0 || object.hidden || object.player().is_some();
        object.life = (flags & LIFE_COUNTS_DOWN != 0).then_some(life_left);
        if flags & TO_BE_DELETED != 0 && object.player().is_none() {
            object.life = Some(0.0);
        }
        object.attached_to = slot_of(parent).filter(|_| flags & ATTACHED != 0);
        Ok((control_kind, render_kind))
    }
}

/// The seconds until a dying object is gone, unless it leaves a wreck.
fn death_delay(control: &[u8]) -> Option<f32> {
    const DELAY: usize = 4;
    let flags: u32 = field(control, 0).ok()?;
    let delay: f32 = field(control, DELAY).ok()?;
    (flags & LEAVES_WRECK == 0).then_some(delay.max(0.0))
}

fn read_animation(render: &[u8]) -> Result<Animation> {
    let [first, frame, last, seconds]: [f32; 4] = field(render, RENDER_FRAMES)?;
    let loops = field::<u32>(render, RENDER_FLAGS)? & 1 != 0;
    Ok(Animation {
        frame: (frame * Animation::STEPS) as u16,
        first: first as u8,
        last: last as u8,
        seconds,
        flags: if loops { Animation::LOOPS } else { 0 },
        ..Animation::default()
    })
}
