//! Numbers from text: `atoi`, `strtod`, `sscanf` and their relatives.

use super::Behaviour::Runs;
use super::libc::is_space;
use super::{Call, LibraryRow};
use crate::stop::Outcome;

pub(super) const FUNCTIONS: &[LibraryRow] = &[
    ("atoi atol", Runs(|call| Ok(integer(&mut &call.text()?[..], 10).unwrap_or(0) as u32))),
    (
        "atof",
        Runs(|call| {
            call.text().and_then(|text| call.give_float(real(&mut &text[..]).unwrap_or(0.0)))
        }),
    ),
    ("strtol", Runs(|call| Ok(with_radix(call)?.clamp(i32::MIN.into(), i32::MAX.into()) as u32))),
    (
        "strtoul",
        Runs(|call| {
            with_radix(call)
                .map(|it| if it.unsigned_abs() >> 32 == 0 { it as u32 } else { u32::MAX })
        }),
    ),
    (
        "strtod",
        Runs(|call| {
            let [start, end] = call.words()?;
            call.give_float(with_end(call, start, end, real)?)
        }),
    ),
    (
        "sscanf",
        Runs(|call| {
            let (input, format) = (call.text()?, call.text()?);
            scan(call, &input, &format)
        }),
    ),
    (
        "__stdio_common_vsscanf",
        Runs(|call| {
            let [_, _, input, most, format, _locale] = call.words()?;
            let (input, format) = (call.string_within(input, most)?, call.string(format)?);
            scan(call.enter_list()?, &input, &format)
        }),
    ),
];

fn take_while<'a>(text: &mut &'a [u8], fits: impl Fn(u8) -> bool) -> &'a [u8] {
    text.split_off(..text.iter().take_while(|byte| fits(**byte)).count()).unwrap_or_default()
}

fn take_one(text: &mut &[u8], choices: &[u8]) -> Option<u8> {
    text.first().filter(|byte| choices.contains(byte))?;
    text.split_off_first().copied()
}

/// Takes an integer off the start of `text`. A radix of 0 is told by the prefix.
fn integer(text: &mut &[u8], radix: u32) -> Option<i64> {
    let mut rest = *text;
    take_while(&mut rest, is_space);
    let is_negative = take_one(&mut rest, b"+-") == Some(b'-');
    let radix = match (radix, rest) {
        (0 | 16, [b'0', b'x' | b'X', digit, ..]) if digit.is_ascii_hexdigit() => {
            rest = &rest[2..];
            16
        }
        (0, [b'0', ..]) => 8,
        (0, _) => 10,
        (2..=36, _) => radix,
        _ => return None,
    };
    let digits = take_while(&mut rest, |byte| char::from(byte).is_digit(radix));
    let values = digits.iter().filter_map(|byte| char::from(*byte).to_digit(radix).map(i64::from));
    let value =
        values.reduce(|value, digit| value.saturating_mul(radix.into()).saturating_add(digit))?;
    *text = rest;
    Some(if is_negative { -value } else { value })
}

fn real(text: &mut &[u8]) -> Option<f64> {
    let mut rest = *text;
    take_while(&mut rest, is_space);
    let (start, is_digit) = (rest, |byte: u8| byte.is_ascii_digit());
    take_one(&mut rest, b"+-");
    take_while(&mut rest, is_digit);
    take_one(&mut rest, b".");
    take_while(&mut rest, is_digit);
    let mut after_power = rest;
    if take_one(&mut after_power, b"eE").is_some() {
        take_one(&mut after_power, b"+-");
        if !take_while(&mut after_power, is_digit).is_empty() {
            rest = after_power;
        }
    }
    let value = str::from_utf8(&start[..start.len() - rest.len()]).ok()?.parse().ok()?;
    *text = rest;
    Some(value)
}

/// Parses the string at `start`, and writes where that ended to `end`, unless it is null.
fn with_end<T: Default>(
    call: &Call,
    start: u32,
    end: u32,
    parse: impl Fn(&mut &[u8]) -> Option<T>,
) -> Outcome<T> {
    let text = call.string(start)?;
    let mut rest = &text[..];
    let value = parse(&mut rest).unwrap_or_default();
    if end != 0 {
        call.write_u32(end, start + (text.len() - rest.len()) as u32)?;
    }
    Ok(value)
}

fn with_radix(call: &mut Call) -> Outcome<i64> {
    let [start, end, radix] = call.words()?;
    with_end(call, start, end, |text| integer(text, radix))
}

fn scan(call: &mut Call, whole: &[u8], mut format: &[u8]) -> Outcome<u32> {
    let (mut input, mut assigned) = (whole, 0);
    while let Some(&byte) = format.split_off_first() {
        if is_space(byte) {
            take_while(&mut input, is_space);
            continue;
        } else if byte != b'%' || take_one(&mut format, b"%").is_some() {
            match take_one(&mut input, &[byte]) {
                Some(_) => continue,
                None => break,
            }
        }
        let is_kept = take_one(&mut format, b"*").is_none();
        let (value, counts) = match format.strip_prefix(b"n") {
            Some(rest) => {
                format = rest;
                (Some(((whole.len() - input.len()) as u32).to_le_bytes().to_vec()), false)
            }
            None => (field(&mut input, &mut format), true),
        };
        let Some(value) = value else {
            return Ok(if assigned == 0 && input.is_empty() { u32::MAX } else { assigned });
        };
        if is_kept {
            call.word().and_then(|place| call.write(place, &value))?;
            assigned += u32::from(counts);
        }
    }
    Ok(assigned)
}

/// Takes a specifier off `format` and what it matches off `input`, and gives the bytes to store.
fn field(input: &mut &[u8], format: &mut &[u8]) -> Option<Vec<u8>> {
    let width = integer(&mut take_while(format, |byte| byte.is_ascii_digit()), 10);
    let size = take_while(format, |byte| b"hlLI64".contains(&byte));
    let kind = format.split_off_first()?.to_ascii_lowercase();
    if !matches!(kind, b'c' | b'[') {
        take_while(input, is_space);
    }
    let width = width.map_or(if kind == b'c' { 1 } else { usize::MAX }, |width| width as usize);
    let offered = &input[..input.len().min(width)];
    let mut rest = offered;
    let string = |bytes: &[u8]| (!bytes.is_empty()).then(|| [bytes, &[0]].concat());
    let value = match (kind, size) {
        (b'c', _) => Some(std::mem::take(&mut rest).to_vec()).filter(|bytes| !bytes.is_empty())?,
        (b's', _) => string(take_while(&mut rest, |byte| !is_space(byte)))?,
        (b'[', _) => {
            let members = set(format)?;
            string(take_while(&mut rest, |byte| members[usize::from(byte)]))?
        }
        (b'f' | b'e' | b'g', b"") => (real(&mut rest)? as f32).to_le_bytes().into(),
        (b'f' | b'e' | b'g', _) => real(&mut rest)?.to_le_bytes().into(),
        _ => {
            let radixes = [(b'd', 10), (b'u', 10), (b'i', 0), (b'x', 16), (b'o', 8)];
            let value = integer(&mut rest, radixes.into_iter().find(|row| row.0 == kind)?.1)?;
            let sizes: [(&[u8], usize); 4] = [(b"hh", 1), (b"h", 2), (b"ll", 8), (b"I64", 8)];
            value.to_le_bytes()
                [..sizes.into_iter().find(|row| row.0 == size).map_or(4, |row| row.1)]
                .into()
        }
    };
    *input = &input[offered.len() - rest.len()..];
    Some(value)
}

/// Takes the rest of a set such as `[^a-z]` off `format`.
fn set(format: &mut &[u8]) -> Option<[bool; 256]> {
    let is_inverted = take_one(format, b"^").is_some();
    let end = 1 + format.iter().skip(1).position(|byte| *byte == b']')?;
    let (mut listed, mut members) = (&format.split_off(..=end)?[..end], [is_inverted; 256]);
    while let [first, b'-', last, rest @ ..] | [first @ last, rest @ ..] = listed {
        members[usize::from(*first.min(last))..=usize::from(*first.max(last))].fill(!is_inverted);
        listed = rest;
    }
    Some(members)
}
