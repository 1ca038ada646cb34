//! Telling what a file is from its content, so that the wrong kind can be named.

use std::fmt::{self, Display};

use crate::{Error, ErrorKind, Place, Reader, Result};

/// What a file is, going by its first bytes. Displays with its article: "a zip archive".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileKind {
    /// A Descent 3 archive: `.hog`, `.mn3`, `.d3m` or `.d3c`.
    Hog2,
    /// An archive of Descent 1 or 2.
    OldHog,
    /// A Descent 3 level.
    Level,
    /// A level of Descent 1 or 2.
    OldLevel,
    /// A Descent 3 recording.
    Demo,
    /// A Descent 3 model.
    Oof,
    /// A FreeSpace model.
    Pof,
    /// A model of Descent 1 or 2.
    OldPof,
    /// A FreeSpace archive.
    Vp,
    /// A Descent 3 image.
    Ogf,
    /// A Descent 3 animation.
    Oaf,
    /// A Descent 3 game data table.
    Table,
    /// A true-colour TGA image.
    Tga,
    /// A PNG image.
    Png,
    /// A JPEG image.
    Jpeg,
    /// A RIFF sound.
    Wav,
    /// A zip archive.
    Zip,
    /// A RAR archive.
    Rar,
    /// A 7-Zip archive.
    SevenZip,
    /// A gzip stream.
    Gzip,
    /// A Windows DLL or program.
    WindowsBinary,
    /// A Linux library or program.
    Elf,
    /// A macOS library or program.
    MachO,
    /// A web page, as a failed download often is.
    Html,
    /// Any other text.
    Text,
    /// No bytes at all.
    Empty,
    /// None of these.
    Unknown,
    /// A FreeSpace file that is compressed with LZ4.
    Lz41,
    /// An XZ stream.
    Xz,
}

const SIGNATURES: &[(&[u8], FileKind)] = &[
    (b"HOG2", FileKind::Hog2),
    (b"DHF", FileKind::OldHog),
    (b"D2X", FileKind::OldHog),
    (b"D3LV", FileKind::Level),
    (b"LVLP", FileKind::OldLevel),
    (b"D3DM1", FileKind::Demo),
    (b"D3DEM", FileKind::Demo),
    (b"VPVP", FileKind::Vp),
    (b"\x89PNG", FileKind::Png),
    (b"\xFF\xD8\xFF", FileKind::Jpeg),
    (b"PK\x03\x04", FileKind::Zip),
    (b"PK\x05\x06", FileKind::Zip),
    (b"PK00PK", FileKind::Zip),
    (b"PK\x07\x08", FileKind::Zip),
    (b"Rar!", FileKind::Rar),
    (b"7z\xBC\xAF", FileKind::SevenZip),
    (b"\x1F\x8B\x08", FileKind::Gzip),
    (b"LZ41", FileKind::Lz41),
    (b"\xFD7zXZ\0", FileKind::Xz),
    (b"MZ", FileKind::WindowsBinary),
    (b"\x7FELF", FileKind::Elf),
    (b"\xCE\xFA\xED\xFE", FileKind::MachO),
    (b"\xCF\xFA\xED\xFE", FileKind::MachO),
    (b"\xCA\xFE\xBA\xBE", FileKind::MachO),
];

impl FileKind {
    /// How much of a file's start [`FileKind::of`] needs.
    pub const HEAD_SIZE: usize = 8192;

    /// Recognises a file from all of it, or from its first [`FileKind::HEAD_SIZE`] bytes.
    pub fn of(bytes: &[u8]) -> Self {
        if let Some((_, kind)) = SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)) {
            return *kind;
        }
        let oaf = |header| bytes.get(header..).is_some_and(starts_as_ogf);
        match bytes {
            [] => Self::Empty,
            [b'P', b'S', b'P', b'O', rest @ ..] => model_kind(Reader::new(rest)),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', ..] => Self::Wav,
            [127, ..] if oaf(7) => Self::Oaf,
            [0, 4, 0, 0, 0, ..] | [1 | 2 | 5..=10, _, _, 0, 0, 1..=40, 0, 1..=255, ..] => {
                Self::Table
            }
            _ if starts_as_ogf(bytes) => Self::Ogf,
            [1..=255, ..] if oaf(17) => Self::Oaf,
            [_, 0, 2 | 10, ..] if matches!(bytes.get(16), Some(24 | 32)) => Self::Tga,
            _ => text_kind(&bytes[..bytes.len().min(Self::HEAD_SIZE)]),
        }
    }

    /// Fails with [`FileKind::mismatch`] unless `bytes` are a file of this kind.
    pub fn expect(self, bytes: &[u8]) -> Result<()> {
        if Self::of(bytes) == self { Ok(()) } else { Err(Self::mismatch(bytes, self)) }
    }

    /// The error "this is an X, not a Y" for `bytes`. `wanted` has its article: "a level".
    pub fn mismatch(bytes: &[u8], wanted: impl Display) -> Error {
        let cause = match Self::of(bytes) {
            Self::Unknown => format!("this is not {wanted}, nor any other known kind of file"),
            found @ (Self::Rar | Self::SevenZip | Self::Gzip | Self::Lz41 | Self::Xz) => {
                format!("this is {found}, not {wanted}; unpack it first")
            }
            found => format!("this is {found}, not {wanted}"),
        };
        Error::new(ErrorKind::WrongKind, Place::Whole, cause)
    }

    /// For readers of text: fails if `bytes` are recognisably a binary file or a web page.
    pub fn expect_text(bytes: &[u8], wanted: impl Display) -> Result<()> {
        match Self::of(bytes) {
            Self::Text | Self::Empty | Self::Unknown => Ok(()),
            Self::Html => Err(Self::mismatch(bytes, wanted)),
            // Short signatures are also ways to begin a line.
            _ if text_kind(&bytes[..bytes.len().min(Self::HEAD_SIZE)]) == Self::Text => Ok(()),
            _ => Err(Self::mismatch(bytes, wanted)),
        }
    }
}

fn starts_as_ogf(bytes: &[u8]) -> bool {
    // Without the second test, UTF-16 text whose second letter is y or z would pass.
    matches!(bytes, [_, 0, 121..=127, ..]) && !matches!(bytes, [1..=255, _, _, 0, ..])
}

/// Three families of games share one signature and overlap in versions; the header chunk tells.
fn model_kind(mut reader: Reader<'_>) -> FileKind {
    const OOF_HEADER_SIZE: usize = 36;
    const FREESPACE_VERSIONS: [i32; 7] = [2014, 2116, 2117, 2118, 2201, 2301, 2302];
    if matches!(reader.rest(), [6..=8, 0, b'A'..=b'Z', ..]) {
        return FileKind::OldPof;
    }
    let version = reader.i32().unwrap_or(0);
    while let (Ok(tag), Ok(length)) = (reader.array::<4>(), reader.u32()) {
        let body = reader.take(length as usize);
        match (&tag, body) {
            (b"HDR2" | b"OBJ2", _) => return FileKind::Pof,
            (b"OHDR", Ok(mut body)) => {
                let listed = body.bytes(OOF_HEADER_SIZE - 4).and_then(|_| body.u32());
                if listed.is_ok_and(|count| u64::from(count) * 4 == body.remaining() as u64) {
                    return FileKind::Oof;
                }
                return if (1900..2200).contains(&version) { FileKind::Pof } else { FileKind::Oof };
            }
            (_, Ok(_)) => {}
            (_, Err(_)) => break,
        }
    }
    if FREESPACE_VERSIONS.contains(&version) { FileKind::Pof } else { FileKind::Oof }
}

fn text_kind(head: &[u8]) -> FileKind {
    let text = crate::text::decode(head);
    if text.contains(|c: char| c.is_ascii_control() && !c.is_ascii_whitespace() && c != '\x1A') {
        return FileKind::Unknown;
    }
    let start = text.trim_start().chars().take(16).collect::<String>().to_ascii_lowercase();
    let page = start.starts_with("<!doctype html") || start.starts_with("<html");
    if page { FileKind::Html } else { FileKind::Text }
}

impl Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Hog2 => "a Descent 3 archive (HOG2)",
            Self::OldHog => "a Descent 1 or 2 HOG archive",
            Self::Level => "a Descent 3 level (D3L)",
            Self::OldLevel => "a Descent 1 or 2 level",
            Self::Demo => "a Descent 3 demo",
            Self::Oof => "a Descent 3 model (OOF)",
            Self::Pof => "a FreeSpace model (POF)",
            Self::OldPof => "a Descent 1 or 2 model",
            Self::Vp => "a FreeSpace archive (VP)",
            Self::Ogf => "a Descent 3 image (OGF)",
            Self::Oaf => "a Descent 3 animation (OAF)",
            Self::Table => "a Descent 3 game data table (GAM)",
            Self::Tga => "a TGA image",
            Self::Png => "a PNG image",
            Self::Jpeg => "a JPEG image",
            Self::Wav => "a WAV sound",
            Self::Zip => "a zip archive",
            Self::Rar => "a RAR archive",
            Self::SevenZip => "a 7-Zip archive",
            Self::Gzip => "a gzip file",
            Self::Lz41 => "a compressed FreeSpace file (LZ41)",
            Self::Xz => "a compressed file (XZ)",
            Self::WindowsBinary => "a Windows DLL or program",
            Self::Elf => "a Linux library or program (ELF)",
            Self::MachO => "a macOS library or program",
            Self::Html => "a web page (HTML)",
            Self::Text => "a text file",
            Self::Empty => "an empty file",
            Self::Unknown => "a file of unknown kind",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wrong_kind_is_named() {
        let error = FileKind::Hog2.expect(b"DHFlevel01.rdl\0").unwrap_err();
        assert_eq!(
            error.to_string(),
            "this is a Descent 1 or 2 HOG archive, not a Descent 3 archive (HOG2)"
        );
        assert_eq!(FileKind::of(b"\n<!DOCTYPE html><title>404"), FileKind::Html);
        assert_eq!(FileKind::of(b"PSPO\x08\0TXTR"), FileKind::OldPof);
    }

    #[test]
    fn text_that_begins_like_a_signature_is_still_text() {
        assert!(FileKind::expect_text(b"MZone=Danger\r\n", "a message file").is_ok());
        assert!(FileKind::expect_text(b"MZ\x90\0\x03\0\0\0", "a message file").is_err());
    }

    #[test]
    fn real_files_are_what_their_extensions_say() {
        let Some(data) = adit_testkit::real_path("data") else { return };
        let folders = std::fs::read_dir(data).unwrap().flatten();
        for file in folders.flat_map(|folder| std::fs::read_dir(folder.path())).flatten().flatten()
        {
            let path = file.path();
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            let expected = match extension.to_str().unwrap() {
                "hog" => FileKind::Hog2,
                "d3l" => FileKind::Level,
                "dem" => FileKind::Demo,
                "oof" => FileKind::Oof,
                "pof" => FileKind::Pof,
                "ogf" => FileKind::Ogf,
                "oaf" => FileKind::Oaf,
                "tga" => FileKind::Tga,
                "wav" => FileKind::Wav,
                "msn" | "msg" => FileKind::Text,
                _ => continue,
            };
            assert_eq!(FileKind::of(&std::fs::read(&path).unwrap()), expected, "{path:?}");
        }
    }
}
