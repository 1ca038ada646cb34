//! Text as people save it, and text made safe to show.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes a text file: by its byte-order mark, else as UTF-8 if it is that, else as Windows-1252.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, mark) = Encoding::for_bom(bytes).map_or((None, 0), |(e, n)| (Some(e), n));
    // DOS editors end a file with Ctrl-Z.
    let body = &bytes[mark..];
    match encoding.or_else(|| unmarked_utf16(body)) {
        Some(wide) if wide == UTF_16LE || wide == UTF_16BE => {
            wide.decode_without_bom_handling(body).0
        }
        _ => decode_name(body.strip_suffix(b"\x1A").unwrap_or(body)),
    }
}

fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
        [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// Decodes a string stored inside a binary file: as UTF-8 if it is that, else as Windows-1252.
pub fn decode_name(bytes: &[u8]) -> Cow<'_, str> {
    match std::str::from_utf8(bytes) {
        Ok(text) => Cow::Borrowed(text),
        Err(_) => WINDOWS_1252.decode_without_bom_handling(bytes).0,
    }
}

/// Encodes text for the game: as Windows-1252 if [`decode_name`] would read it back, else as UTF-8.
pub fn encode(text: &str) -> Cow<'_, [u8]> {
    let (bytes, _, _) = WINDOWS_1252.encode(text);
    if decode_name(&bytes) == text { bytes } else { Cow::Borrowed(text.as_bytes()) }
}

/// The form in which the names of files, pages and things in a level are compared.
pub fn fold(name: &str) -> String {
    name.to_lowercase()
}

/// Whether two names differ in letter case at most.
#[inline]
pub fn same(one: &str, other: &str) -> bool {
    one.eq_ignore_ascii_case(other)
        || !(one.is_ascii() && other.is_ascii()) && fold(one) == fold(other)
}

/// What to add to the message that `name` is unknown: `; did you mean "Rock"?` with the nearest of
/// the `known` names, or nothing if none is near.
pub fn suggestion(name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const LONGEST: usize = 100;
    let wanted = fold(name);
    let most_edits = wanted.chars().count().div_ceil(3);
    let edits = |other: &str| {
        let is_in_reach =
            wanted.len() <= LONGEST && other.len().abs_diff(wanted.len()) <= most_edits;
        let edits = is_in_reach.then(|| strsim::osa_distance(&wanted, &fold(other)))?;
        (edits <= most_edits && edits < wanted.len()).then_some(edits)
    };
    let near = known.into_iter().filter_map(|other| Some((edits(other.as_ref())?, other)));
    near.min_by_key(|(edits, _)| *edits)
        .map_or_else(String::new, |(_, other)| format!("; did you mean {:?}?", other.as_ref()))
}

/// A number with its noun, which takes an s unless there is one: `3 rooms`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The lines of `text` with their numbers, from 1. LF, CR and CR LF each end a line.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text;
    let lines = std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let end = rest.bytes().position(|byte| byte == b'\n' || byte == b'\r');
        let (line, ending) = rest.split_at(end.unwrap_or(rest.len()));
        rest = ending.strip_prefix("\r\n").or_else(|| ending.get(1..)).unwrap_or("");
        Some(line)
    });
    (1..).zip(lines)
}

/// Escapes whatever could steer a terminal, start a new line or reorder the text around it.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        if steers(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    Cow::Owned(safe)
}

fn steers(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Escapes text for the content or a quoted attribute of HTML, SVG or XML.
pub fn markup(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in printable(text).chars() {
        match character {
            '&' => safe.push_str("&amp;"),
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '"' => safe.push_str("&quot;"),
            '\'' => safe.push_str("&#39;"),
            '\u{FFFE}' | '\u{FFFF}' => safe.push(char::REPLACEMENT_CHARACTER),
            other => safe.push(other),
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_encoding_gives_the_same_text() {
        let saved: [&[u8]; 6] = [
            b"caf\xC3\xA9",
            b"\xEF\xBB\xBFcaf\xC3\xA9",
            b"caf\xE9\x1A",
            b"\xFF\xFEc\0a\0f\0\xE9\0",
            b"\xFE\xFF\0c\0a\0f\0\xE9",
            b"c\0a\0f\0\xE9\0",
        ];
        for bytes in saved {
            assert_eq!(decode(bytes), "café", "{bytes:?}");
        }
    }

    #[test]
    fn encoded_text_reads_back() {
        assert_eq!(&*encode("café"), b"caf\xE9");
        for text in ["café", "Ã©", "鉱山"] {
            assert_eq!(decode_name(&encode(text)), text);
        }
    }

    #[test]
    fn all_three_line_endings_count_once() {
        let found: Vec<_> = lines("a\r\nb\rc\n\nd").collect();
        assert_eq!(found, [(1, "a"), (2, "b"), (3, "c"), (4, ""), (5, "d")]);
    }

    #[test]
    fn only_a_near_name_is_suggested() {
        let known = ["Lava", "Rock", "Rocket"];
        assert_eq!(suggestion("rokc", known), "; did you mean \"Rock\"?");
        assert_eq!([suggestion("Water", known), suggestion("", known)], ["", ""]);
    }

    #[test]
    fn text_stays_text() {
        assert_eq!(printable("a\x1B[2J\nb"), "a\\u{1b}[2J\\nb");
        assert_eq!(markup("<a href=\"x\">&"), "&lt;a href=&quot;x&quot;&gt;&amp;");
    }
}
