//! `printf` and its relatives, in Microsoft's dialect.

use super::Behaviour::Runs;
use super::{Call, LibraryRow};
use crate::machinery::LONGEST_STRING;
use crate::stop::Outcome;

const DEFAULT_DIGITS: usize = 6;
/// As in Microsoft's library.
const MOST_DIGITS: usize = 512;

pub(super) const FUNCTIONS: &[LibraryRow] = &[
    ("sprintf", Runs(sprintf)),
    ("vsprintf", Runs(vsprintf)),
    ("_snprintf", Runs(|call| bounded(call, false, Overflow::Fails))),
    ("_vsnprintf", Runs(|call| bounded(call, true, Overflow::Fails))),
    ("snprintf", Runs(|call| bounded(call, false, Overflow::Cuts))),
    ("vsnprintf", Runs(|call| bounded(call, true, Overflow::Cuts))),
    ("_scprintf", Runs(|call| Ok(formatted(call, false)?.len() as u32))),
    ("_vscprintf", Runs(|call| Ok(formatted(call, true)?.len() as u32))),
    (
        "__stdio_common_vsprintf __stdio_common_vsprintf_s",
        Runs(|call| {
            const AS_STANDARD: u32 = 2;
            let [options, _, buffer, size, format, _locale] = call.words()?;
            let overflow =
                if options & AS_STANDARD != 0 { Overflow::Cuts } else { Overflow::Fails };
            let text = self::format(call.enter_list()?, format)?;
            store(call, buffer, size, &text, overflow)
        }),
    ),
    // Whatever the stream, these go to the log.
    ("printf", Runs(|call| formatted(call, false).map(|text| print(call, &text)))),
    ("vprintf", Runs(|call| formatted(call, true).map(|text| print(call, &text)))),
    (
        "fprintf",
        Runs(|call| {
            call.word().and_then(|_| formatted(call, false)).map(|text| print(call, &text))
        }),
    ),
    (
        "vfprintf",
        Runs(|call| call.word().and_then(|_| formatted(call, true)).map(|text| print(call, &text))),
    ),
    (
        "__stdio_common_vfprintf",
        Runs(|call| {
            let [_, _, _stream, format, _locale] = call.words()?;
            self::format(call.enter_list()?, format).map(|text| print(call, &text))
        }),
    ),
    ("puts fputs", Runs(|call| call.text().map(|text| print(call, &text)))),
    ("putchar fputc putc", Runs(|call| call.word().inspect(|byte| call.print_byte(*byte as u8)))),
    (
        "fwrite",
        Runs(|call| {
            let [start, size, count] = call.words()?;
            call.print(&call.read(start, size.saturating_mul(count))?);
            Ok(count)
        }),
    ),
    ("_itoa itoa _ltoa ltoa", Runs(|call| digits(call, true))),
    ("_ultoa", Runs(|call| digits(call, false))),
];

/// What happens when the text does not fit.
#[derive(Clone, Copy)]
enum Overflow {
    /// The buffer is filled, with no NUL, and the result is -1.
    Fails,
    /// The buffer ends in a NUL, and the result is the whole length.
    Cuts,
}

pub(super) fn sprintf(call: &mut Call) -> Outcome<u32> {
    let (buffer, text) = (call.word()?, formatted(call, false)?);
    call.write_string(buffer, &text).map(|_| text.len() as u32)
}

pub(super) fn vsprintf(call: &mut Call) -> Outcome<u32> {
    let (buffer, text) = (call.word()?, formatted(call, true)?);
    call.write_string(buffer, &text).map(|_| text.len() as u32)
}

fn print(call: &Call, text: &[u8]) -> u32 {
    call.print(text);
    text.len() as u32
}

fn bounded(call: &mut Call, has_list: bool, overflow: Overflow) -> Outcome<u32> {
    let ([buffer, size], text) = (call.words()?, formatted(call, has_list)?);
    store(call, buffer, size, &text, overflow)
}

fn store(call: &Call, buffer: u32, size: u32, text: &[u8], overflow: Overflow) -> Outcome<u32> {
    let (length, size) = (text.len() as u32, size as usize);
    match overflow {
        _ if buffer == 0 && size == 0 => {}
        _ if text.len() < size => _ = call.write_string(buffer, text)?,
        Overflow::Cuts if size == 0 => {}
        Overflow::Cuts => _ = call.write_string(buffer, &text[..size - 1])?,
        Overflow::Fails => {
            call.write(buffer, &text[..size])?;
            return Ok(if text.len() == size { length } else { u32::MAX });
        }
    }
    Ok(length)
}

/// Applies the format that is the next argument to those after it, or to the list after it.
fn formatted(call: &mut Call, has_list: bool) -> Outcome<Vec<u8>> {
    let address = call.word()?;
    format(if has_list { call.enter_list()? } else { call }, address)
}

fn format(call: &mut Call, address: u32) -> Outcome<Vec<u8>> {
    let (format, mut text) = (call.string(address)?, Vec::new());
    let mut rest = &format[..];
    while let Some(&byte) = rest.split_off_first() {
        if byte == b'%' {
            let field = Specifier::read(&mut rest, call)?.apply(call)?;
            call.machinery().charge(field.len() as u64)?;
            text.extend(field);
        } else {
            text.push(byte);
        }
        if text.len() > LONGEST_STRING as usize {
            return Err(format!("the text is longer than {LONGEST_STRING} bytes").into());
        }
    }
    Ok(text)
}

#[derive(Default)]
struct Specifier {
    flags: Vec<u8>,
    width: usize,
    precision: Option<usize>,
    size: &'static str,
    kind: Option<u8>,
}

impl Specifier {
    fn read(rest: &mut &[u8], call: &mut Call) -> Outcome<Self> {
        let mut take = |rest: &mut &[u8]| -> Outcome<i32> {
            if let Some(after) = rest.strip_prefix(b"*") {
                *rest = after;
                return Ok(call.word()?.cast_signed());
            }
            let digits = rest.split_off(..rest.iter().take_while(|it| it.is_ascii_digit()).count());
            let add = |number: i32, digit: &u8| {
                number.saturating_mul(10).saturating_add((digit - b'0').into())
            };
            Ok(digits.unwrap_or_default().iter().fold(0, add))
        };
        let count = rest.iter().take_while(|byte| b"-+ #0".contains(byte)).count();
        let mut flags = rest.split_off(..count).unwrap_or_default().to_vec();
        let width = take(rest)?;
        flags.extend((width < 0).then_some(b'-'));
        let has_precision = rest.strip_prefix(b".").inspect(|after| *rest = after).is_some();
        let precision = if has_precision { usize::try_from(take(rest)?).ok() } else { None };
        let sizes = ["I64", "I32", "ll", "hh", "l", "h", "L", "w", "z", "I", ""];
        let size =
            sizes.into_iter().find(|size| rest.starts_with(size.as_bytes())).unwrap_or_default();
        *rest = &rest[size.len()..];
        let width = width.unsigned_abs().min(LONGEST_STRING + 1) as usize;
        Ok(Self { flags, width, precision, size, kind: rest.split_off_first().copied() })
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        let signs = [(is_negative, "-"), (self.has(b'+'), "+"), (self.has(b' '), " ")];
        signs.into_iter().find(|sign| sign.0).map_or("", |sign| sign.1)
    }

    fn apply(mut self, call: &mut Call) -> Outcome<Vec<u8>> {
        let Some(kind) = self.kind else { return Ok(Vec::new()) };
        let (prefix, body) = match kind {
            b'd' | b'i' | b'u' | b'x' | b'X' | b'o' | b'p' => self.integer(call, kind)?,
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' => {
                let value = call.double()?;
                (self.sign(value.is_sign_negative()), self.real(value.abs(), kind).into())
            }
            b'c' | b'C' => ("", vec![call.word()? as u8]),
            b's' | b'S' => ("", self.string(call, kind)?),
            b'n' => return Err("%n is refused".into()),
            other => return Ok(vec![other]),
        };
        let padding = self.width.saturating_sub(prefix.len() + body.len());
        let (prefix, pad) = (prefix.as_bytes(), |byte| vec![byte; padding]);
        Ok(match () {
            () if self.has(b'-') => [prefix, &body, &pad(b' ')].concat(),
            () if self.has(b'0') => [prefix, &pad(b'0'), &body].concat(),
            () => [&pad(b' ')[..], prefix, &body].concat(),
        })
    }

    fn string(&self, call: &mut Call, kind: u8) -> Outcome<Vec<u8>> {
        let mut string = match (call.word()?, self.precision) {
            (0, _) => b"(null)".to_vec(),
            (at, _) if kind == b'S' || matches!(self.size, "l" | "w") => call
                .wide_string(at)?
                .into_iter()
                .map(|unit| u8::try_from(unit).unwrap_or(b'?'))
                .collect(),
            (at, Some(most)) => call.string_within(at, most as u32)?,
            (at, None) => call.string(at)?,
        };
        string.truncate(self.precision.unwrap_or(usize::MAX));
        Ok(string)
    }

    fn integer(&mut self, call: &mut Call, kind: u8) -> Outcome<(&'static str, Vec<u8>)> {
        let (bits, unused) = match self.size {
            "I64" | "ll" => (call.long()?, 0),
            "hh" => (call.word()?.into(), 56),
            "h" => (call.word()?.into(), 48),
            _ => (call.word()?.into(), 32),
        };
        let (signed, value) = ((bits << unused) as i64 >> unused, bits << unused >> unused);
        let marked = |mark| if self.has(b'#') && value != 0 { mark } else { "" };
        let (prefix, digits) = match kind {
            b'd' | b'i' => (self.sign(signed < 0), signed.unsigned_abs().to_string()),
            b'u' => ("", value.to_string()),
            b'o' => (marked("0"), format!("{value:o}")),
            b'x' => (marked("0x"), format!("{value:x}")),
            b'X' => (marked("0X"), format!("{value:X}")),
            _ => ("", format!("{value:08X}")),
        };
        let Some(least) = self.precision else { return Ok((prefix, digits.into())) };
        self.flags.retain(|flag| *flag != b'0');
        let digits = digits.trim_start_matches('0');
        Ok((prefix, format!("{digits:0>least$}", least = least.min(MOST_DIGITS)).into()))
    }

    fn real(&self, magnitude: f64, kind: u8) -> String {
        if !magnitude.is_finite() {
            return if magnitude.is_nan() { "1.#IND00" } else { "1.#INF00" }.to_owned();
        }
        let digits = self.precision.unwrap_or(DEFAULT_DIGITS).min(MOST_DIGITS);
        let scientific = |decimals: usize| {
            let text = format!("{magnitude:.decimals$e}");
            let (number, power) = text.split_once('e').unwrap_or_default();
            (number.to_owned(), power.parse::<i32>().ok())
        };
        let (mut number, power) = match kind.to_ascii_lowercase() {
            b'f' => (format!("{magnitude:.digits$}"), None),
            b'e' => scientific(digits),
            _ => match scientific(digits.max(1) - 1) {
                (_, Some(power)) if (-4..digits.max(1) as i32).contains(&power) => {
                    (format!("{magnitude:.0$}", (digits.max(1) as i32 - 1 - power) as usize), None)
                }
                far_from_one => far_from_one,
            },
        };
        match (self.has(b'#'), number.contains('.')) {
            (true, false) => number.push('.'),
            (false, true) if kind.eq_ignore_ascii_case(&b'g') => {
                number.truncate(number.trim_end_matches('0').trim_end_matches('.').len());
            }
            _ => {}
        }
        let mark = if kind.is_ascii_uppercase() { 'E' } else { 'e' };
        number + &power.map(|power| format!("{mark}{power:+04}")).unwrap_or_default()
    }
}

fn digits(call: &mut Call, is_signed: bool) -> Outcome<u32> {
    let [value, buffer, radix] = call.words()?;
    let (radix, is_negative) =
        (radix.clamp(2, 36), is_signed && radix == 10 && value.cast_signed() < 0);
    let magnitude = if is_negative { value.wrapping_neg() } else { value };
    let places =
        std::iter::successors(Some(magnitude), |rest| (*rest >= radix).then(|| rest / radix));
    let digits =
        places.filter_map(|rest| char::from_digit(rest % radix, radix)).map(|digit| digit as u8);
    let mut text: Vec<_> = digits.chain(is_negative.then_some(b'-')).collect();
    text.reverse();
    call.write_string(buffer, &text)
}
