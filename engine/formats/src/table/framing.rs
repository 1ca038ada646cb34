//! How pages follow one another: a type byte, a length that counts itself, and a version.
//!
//! The game reads field by field and ignores the length, so tables with wrong lengths exist and
//! work. We go by the length when a page can start where it points, and by the fields otherwise.

use adit_bytes::{Consequence, Error, FileKind, Parsed, Place, Reader, Result, Warning, Writer};

use super::stream::{Stream, transfer};
use super::{MAX_DAMAGED_PAGES, MAX_PAGES, MAX_SIZE, Table};
use crate::limit::at_most;

const LENGTH_SIZE: usize = 4;
const HEADER_SIZE: usize = 1 + LENGTH_SIZE;
const EMPTY: u8 = 0;
const OBSOLETE: [u8; 2] = [3, 4];
const MEGACELL: u8 = 8;
const FILE_REFERENCE: u8 = 9;
const LAST_TYPE: u8 = 10;
const PLAUSIBLE_VERSIONS: std::ops::Range<u16> = 0..100;
/// How far fields are followed when the length cannot be trusted.
const LONGEST_PAGE: usize = 128 << 10;

/// A kind of page.
pub(super) trait Page: Clone + Default {
    const TYPE: u8;
    const LATEST_VERSION: i16;
    const KIND: &'static str;

    fn name(&self) -> &str;

    /// Passes all that follows the version through `stream`.
    fn transfer(&mut self, stream: &mut Stream<'_>, version: i16) -> Result<()>;

    /// Whether a page whose reading failed part of the way holds enough to be of use.
    fn is_usable_in_part(&self) -> bool {
        false
    }
}

struct Reading<'a> {
    bytes: &'a [u8],
    start: usize,
    warnings: Vec<Warning>,
}

pub(super) fn read(bytes: &[u8]) -> Result<Parsed<Table>> {
    let foreign = !matches!(FileKind::of(bytes), FileKind::Table | FileKind::Unknown);
    let mut reading = Reading { bytes, start: 0, warnings: Vec::new() };
    if (foreign && !reading.page_starts_at(0)) || bytes.first().is_some_and(|&t| t > LAST_TYPE) {
        return Err(FileKind::mismatch(bytes, FileKind::Table));
    }
    at_most(bytes.len(), MAX_SIZE, "bytes of table", Place::Whole)?;
    let mut table = Table::default();
    for count in 1.. {
        let Some(&kind) = bytes.get(reading.start) else { break };
        let place = Place::Byte(reading.start);
        at_most(count, MAX_PAGES, "pages", place)?;
        at_most(reading.warnings.len(), MAX_DAMAGED_PAGES, "damaged pages", place)?;
        let end = match kind {
            super::TexturePage::TYPE => reading.page(&mut table.textures),
            super::WeaponPage::TYPE => reading.page(&mut table.weapons),
            super::DoorPage::TYPE => reading.page(&mut table.doors),
            super::ShipPage::TYPE => reading.page(&mut table.ships),
            super::SoundPage::TYPE => reading.page(&mut table.sounds),
            super::GenericPage::TYPE => reading.page(&mut table.generics),
            _ => reading.skip(kind),
        };
        match end {
            Ok(end) => reading.start = end,
            Err(error) if count == 1 => return Err(error),
            Err(error) => {
                reading.warn(format!("{error}; the rest of the table is lost"));
                break;
            }
        }
    }
    Ok(Parsed { value: table, warnings: reading.warnings })
}

impl Reading<'_> {
    fn warn(&mut self, message: String) {
        self.warnings.push(Warning::new(Place::Whole, message));
    }

    fn page_starts_at(&self, offset: usize) -> bool {
        match self.bytes.get(offset..) {
            Some([] | [EMPTY, 4, 0, 0, 0, ..]) => true,
            Some(&[1..=LAST_TYPE, _, _, 0, 0, low, high, 1..=255, ..]) => {
                PLAUSIBLE_VERSIONS.contains(&u16::from_le_bytes([low, high]))
            }
            _ => false,
        }
    }

    /// Where the length says that this page ends, if that is inside the file.
    fn stated_end(&self) -> Option<usize> {
        let length = Reader::new(&self.bytes[self.start + 1..]).u32().ok()? as usize;
        let end = (self.start + 1).checked_add(length)?;
        (length >= LENGTH_SIZE && end <= self.bytes.len()).then_some(end)
    }

    /// Reads this page's fields, no further than `limit`, and says where they ended.
    fn fields<P: Page>(&self, limit: usize) -> (P, Result<usize>) {
        let limit = limit.min(self.bytes.len());
        let body = (self.start + HEADER_SIZE).min(limit);
        let mut stream = Stream::Read(Reader::at_offset(&self.bytes[body..limit], body));
        let mut page = P::default();
        let read = transfer_page(&mut page, &mut stream);
        let end = read.map_err(|error| error.within(describe(&page))).map(|()| match stream {
            Stream::Read(reader) => reader.offset(),
            Stream::Write(_) => limit,
        });
        (page, end)
    }

    fn page<P: Page>(&mut self, pages: &mut Vec<P>) -> Result<usize> {
        let stated = self.stated_end();
        let within_length = stated.map(|end| (end, self.fields::<P>(end)));
        let within_length = match within_length {
            Some((end, (page, Ok(used)))) if used == end || !self.page_starts_at(used) => {
                pages.push(page);
                return Ok(end);
            }
            other => other,
        };
        let (page, end) = self.fields::<P>(self.start + LONGEST_PAGE);
        match (end, within_length) {
            (Ok(end), _) if self.page_starts_at(end) => {
                let start = self.start;
                self.warn(format!("{} at byte {start} states a wrong length", describe(&page)));
                pages.push(page);
                Ok(end)
            }
            (_, Some((end, (part, Err(error))))) if self.page_starts_at(end) => {
                let usable = part.is_usable_in_part();
                let outcome = if usable { "what comes before is used" } else { "it is left out" };
                self.warn(format!("{error}; {outcome}"));
                pages.extend(usable.then_some(part));
                Ok(end)
            }
            (Err(error), _) => Err(error),
            _ => {
                Err(Error::invalid_at(self.start, "its end cannot be found")
                    .within(describe(&page)))
            }
        }
    }

    fn skip(&mut self, kind: u8) -> Result<usize> {
        let stated = self.stated_end();
        let lost = || Error::invalid_at(self.start, format!("a page of type {kind} has no end"));
        if OBSOLETE.contains(&kind) {
            let message = format!("a page of the obsolete type {kind} stops the game");
            let warning = Warning::new(Place::Byte(self.start), message);
            self.warnings.push(warning.causing(Consequence::Fatal));
            return stated.filter(|&end| self.page_starts_at(end)).ok_or_else(lost);
        }
        if !matches!(kind, EMPTY | MEGACELL | FILE_REFERENCE) {
            let end = stated.filter(|&end| self.page_starts_at(end)).ok_or_else(lost)?;
            self.warn(format!("a page of unknown type {kind} at byte {} is left out", self.start));
            return Ok(end);
        }
        let trusted = stated.filter(|&end| self.page_starts_at(end));
        trusted.or_else(|| self.end_of_unused_fields(kind).ok()).ok_or_else(lost)
    }

    fn end_of_unused_fields(&self, kind: u8) -> Result<usize> {
        const MEGACELL_TEXTURES: usize = 64;
        let mut reader = Reader::at_offset(&self.bytes[self.start..], self.start);
        reader.bytes(HEADER_SIZE)?;
        if kind != EMPTY {
            let (names, trailer) = if kind == MEGACELL { (MEGACELL_TEXTURES, 2) } else { (1, 0) };
            let _version = reader.i16()?;
            (0..=names).try_for_each(|_| reader.cstr().map(drop))?;
            reader.bytes(trailer)?;
        }
        Ok(reader.offset())
    }
}

fn describe<P: Page>(page: &P) -> String {
    const MOST_SHOWN: usize = 40;
    format!("{} page {:?}", P::KIND, page.name().chars().take(MOST_SHOWN).collect::<String>())
}

fn transfer_page<P: Page>(page: &mut P, stream: &mut Stream<'_>) -> Result<()> {
    let mut version = P::LATEST_VERSION;
    transfer!(stream; version);
    page.transfer(stream, version)
}

pub(super) fn write(table: &Table) -> Result<Vec<u8>> {
    let mut file = Writer::new();
    write_pages(&table.textures, &mut file)?;
    write_pages(&table.sounds, &mut file)?;
    write_pages(&table.weapons, &mut file)?;
    write_pages(&table.doors, &mut file)?;
    write_pages(&table.generics, &mut file)?;
    write_pages(&table.ships, &mut file)?;
    if file.offset() == 0 {
        file.u8(EMPTY);
        file.count(LENGTH_SIZE, "bytes in a page")?;
    }
    Ok(file.into_bytes())
}

fn write_pages<P: Page>(pages: &[P], file: &mut Writer) -> Result<()> {
    for page in pages {
        let mut stream = Stream::Write(Writer::new());
        transfer_page(&mut page.clone(), &mut stream).map_err(|e| e.within(describe(page)))?;
        if let Stream::Write(body) = stream {
            file.u8(P::TYPE);
            file.count(LENGTH_SIZE + body.offset(), "bytes in a page")?;
            file.bytes(&body.into_bytes());
        }
    }
    Ok(())
}
