//! A PE file, laid out as it lies in memory.

use adit_bytes::{Context as _, Error, ErrorKind, FileKind, Place, Reader, Result, text};
use adit_x86::{Access, PAGE_SIZE};
use object::LittleEndian as LE;
use object::pe::{self, ImageDosHeader, ImageNtHeaders32, ImageSectionHeader};
use object::read::pe::{self as read, ExportTable, ImageNtHeaders as _, ImportTable};

/// The most bytes that a module may have, as a file and again in memory.
pub const LARGEST_MODULE: u32 = 16 << 20;
/// Several times what the largest libraries of Windows have.
const MOST_NAMES: usize = 16_384;
const LONGEST_NAME: usize = 1024;

const CODE: u32 = pe::IMAGE_SCN_MEM_EXECUTE.0 | pe::IMAGE_SCN_CNT_CODE.0;

/// Something that a module wants from another library.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Import {
    /// The library's file.
    pub library: String,
    /// The function's name, or `#` and its ordinal.
    pub name: String,
}

/// A 32-bit Windows DLL that has been read and checked. None of it has run.
#[derive(Clone, Debug)]
pub struct Image {
    /// As they would lie at `preferred_base`, with no import bound.
    bytes: Vec<u8>,
    pub(crate) preferred_base: u32,
    pub(crate) page_rights: Vec<Access>,
    /// This and all other places are offsets into `bytes`.
    pub(crate) entry_point: Option<u32>,
    /// Each with the place for its address.
    pub(crate) imports: Vec<(Import, u32)>,
    exports: Vec<(String, u32)>,
    /// The places that hold addresses, or `None` if it cannot be moved.
    pub(crate) relocations: Option<Vec<u32>>,
    pub(crate) thread_directory: Option<u32>,
    /// Tells one build from another.
    pub(crate) fingerprint: u32,
}

fn invalid(cause: impl ToString) -> Error {
    Error::new(ErrorKind::Invalid, Place::Whole, cause.to_string())
}

fn unsupported(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unsupported, Place::Whole, cause)
}

fn name(bytes: &[u8]) -> String {
    text::printable(&text::decode_name(&bytes[..bytes.len().min(LONGEST_NAME)])).into_owned()
}

impl Image {
    /// Reads a DLL.
    ///
    /// # Errors
    /// If it is damaged, too large, or no DLL for 32-bit x86.
    pub fn parse(file: &[u8]) -> Result<Self> {
        if !file.starts_with(b"MZ") {
            return Err(FileKind::mismatch(file, "a Windows DLL"));
        }
        let mut offset: u64 =
            ImageDosHeader::parse(file).map_err(invalid)?.nt_headers_offset().into();
        check_machine(file, offset as usize).within(|| "headers")?;
        let (headers, directories) = ImageNtHeaders32::parse(file, &mut offset).map_err(invalid)?;
        let (flags, optional) =
            (headers.file_header.characteristics.get(LE), &headers.optional_header);
        if flags.0 & pe::IMAGE_FILE_DLL.0 == 0 {
            return Err(unsupported("it is a Windows program, not a DLL"));
        }
        let size = optional.size_of_image.get(LE);
        if size > LARGEST_MODULE || file.len() > LARGEST_MODULE as usize {
            return Err(too_large(file.len().max(size as usize) as u64));
        }
        let pages = size.div_ceil(PAGE_SIZE).max(1) as usize;
        let mut image = Self {
            bytes: vec![0; pages * PAGE_SIZE as usize],
            preferred_base: optional.image_base.get(LE),
            page_rights: vec![Access::READ; pages],
            entry_point: Some(optional.address_of_entry_point.get(LE)).filter(|place| *place != 0),
            imports: Vec::new(),
            exports: Vec::new(),
            relocations: None,
            thread_directory: None,
            fingerprint: crc32fast::hash(file),
        };
        let head =
            (optional.size_of_headers.get(LE) as usize).min(file.len()).min(image.bytes.len());
        image.bytes[..head].copy_from_slice(&file[..head]);
        let mut unused = 2 * image.bytes.len();
        for section in headers.sections(file, offset).map_err(invalid)?.iter() {
            let size = image
                .place(section, file)
                .within(|| format!("section {}", name(section.raw_name())))?;
            unused = unused.checked_sub(size).ok_or_else(|| invalid("its sections overlap"))?;
        }
        let directory = |number| directories.get(number).map(|entry| entry.address_range());
        if let Some((start, size)) = directory(pe::IMAGE_DIRECTORY_ENTRY_EXPORT) {
            image.exports = exports(&image.bytes, start, size).within(|| "exports")?;
        }
        if let Some((start, _)) = directory(pe::IMAGE_DIRECTORY_ENTRY_IMPORT) {
            image.imports = imports(&image.bytes, start).within(|| "imports")?;
        }
        image.relocations = match directory(pe::IMAGE_DIRECTORY_ENTRY_BASERELOC) {
            Some((start, size)) => {
                Some(relocations(&image.bytes, start, size).within(|| "relocations")?)
            }
            None => (flags.0 & pe::IMAGE_FILE_RELOCS_STRIPPED.0 == 0).then(Vec::new),
        };
        image.thread_directory = directory(pe::IMAGE_DIRECTORY_ENTRY_TLS).map(|range| range.0);
        Ok(image)
    }

    /// What it wants from other libraries.
    pub fn imports(&self) -> impl Iterator<Item = &Import> {
        self.imports.iter().map(|(import, _)| import)
    }

    pub(crate) fn size(&self) -> u32 {
        self.bytes.len() as u32
    }

    /// Its bytes as they lie at `base`, with no import bound.
    pub(crate) fn relocated(&self, base: u32) -> Vec<u8> {
        let (mut bytes, distance) = (self.bytes.clone(), base.wrapping_sub(self.preferred_base));
        for place in self.relocations.iter().flatten().filter(|_| distance != 0) {
            if let Some(address) = bytes[*place as usize..].first_chunk_mut() {
                *address = u32::from_le_bytes(*address).wrapping_add(distance).to_le_bytes();
            }
        }
        bytes
    }

    /// The place of a `stdcall` function, under any of the names that compilers give one.
    pub(crate) fn function(&self, name: &str, argument_bytes: u32) -> Option<u32> {
        let names =
            [format!("_{name}@{argument_bytes}"), name.into(), format!("{name}@{argument_bytes}")];
        names.iter().find_map(|name| Some(self.exports.iter().find(|export| export.0 == *name)?.1))
    }

    /// Copies a section to its place, and gives its size there.
    fn place(&mut self, section: &ImageSectionHeader, file: &[u8]) -> Result<usize> {
        let field = |field: object::U32<LE>| field.get(LE) as usize;
        let (start, offset) = (field(section.virtual_address), field(section.pointer_to_raw_data));
        // Old GNU linkers leave the size in memory 0, and give zeros a size in the file.
        let stored = field(section.size_of_raw_data);
        let size = Some(field(section.virtual_size)).filter(|size| *size != 0).unwrap_or(stored);
        let stored = if offset == 0 { 0 } else { stored.min(size) };
        let place = self.bytes.get_mut(start..start.saturating_add(size));
        let place = place.ok_or_else(|| invalid("it lies outside the image"))?;
        if stored != 0 {
            let mut rest = Reader::at_offset(file.get(offset..).unwrap_or_default(), offset);
            place[..stored].copy_from_slice(rest.bytes(stored)?);
        }
        let (flags, page) = (section.characteristics.get(LE).0, PAGE_SIZE as usize);
        for rights in &mut self.page_rights[start / page..(start + size).div_ceil(page)] {
            rights.insert(if flags & CODE != 0 { Access::EXECUTE } else { Access::READ });
            rights.insert(if flags & pe::IMAGE_SCN_MEM_WRITE.0 != 0 {
                Access::WRITE
            } else {
                Access::READ
            });
        }
        Ok(size)
    }
}

pub(crate) fn too_large(size: u64) -> Error {
    unsupported(format!(
        "it takes {size} bytes, and a module may take {} MiB",
        LARGEST_MODULE >> 20
    ))
}

fn check_machine(file: &[u8], offset: usize) -> Result<()> {
    let mut header = Reader::at_offset(file.get(offset..).unwrap_or_default(), offset);
    if header.array()? != *b"PE\0\0" {
        return Err(Error::invalid_at(offset, "the mark PE is missing"));
    }
    match pe::Machine(header.u16()?) {
        pe::IMAGE_FILE_MACHINE_I386 => Ok(()),
        pe::IMAGE_FILE_MACHINE_AMD64 => {
            Err(unsupported("it is a 64-bit DLL, and the game's modules are 32-bit"))
        }
        other => Err(unsupported(format!("it is for the processor {:#x}, not for x86", other.0))),
    }
}

fn exports(image: &[u8], start: u32, size: u32) -> Result<Vec<(String, u32)>> {
    // The names may lie beyond the directory's stated size.
    let table = ExportTable::parse(image.get(start as usize..).unwrap_or_default(), start)
        .map_err(invalid)?;
    let mut exports = Vec::new();
    for (pointer, index) in table.name_iter().take(MOST_NAMES) {
        let place = table.address_by_index(index).map_err(invalid)?;
        let text = image
            .get(pointer as usize..)
            .ok_or_else(|| invalid("a name lies outside the image"))?;
        // One that points into the directory stands for a function of another library.
        if place.wrapping_sub(start) >= size {
            let length = text.iter().take(LONGEST_NAME).take_while(|byte| **byte != 0).count();
            exports.push((name(&text[..length]), place));
        }
    }
    Ok(exports)
}

fn imports(image: &[u8], start: u32) -> Result<Vec<(Import, u32)>> {
    let table = ImportTable::new(image, 0, start);
    let (mut imports, mut libraries) = (Vec::new(), table.descriptors().map_err(invalid)?);
    let mut unused = LARGEST_MODULE as usize;
    let mut counted = |bytes: &[u8]| {
        unused = unused
            .checked_sub(bytes.len().max(LONGEST_NAME))
            .ok_or_else(|| invalid("there are too many"))?;
        Ok::<_, Error>(name(bytes))
    };
    // As for Windows, a library with no name ends the list.
    while let Some(library) = libraries.next().map_err(invalid)?.filter(|it| it.name.get(LE) != 0) {
        let file = counted(table.name(library.name.get(LE)).map_err(invalid)?)?;
        let mut place = library.first_thunk.get(LE);
        let list = Some(library.original_first_thunk.get(LE)).filter(|list| *list != 0);
        let mut thunks = table.thunks(list.unwrap_or(place)).map_err(invalid)?;
        while let Some(thunk) = thunks.next::<ImageNtHeaders32>().map_err(invalid)? {
            let name = match table.import::<ImageNtHeaders32>(thunk).map_err(invalid)? {
                read::Import::Ordinal(ordinal) => counted(format!("#{ordinal}").as_bytes())?,
                read::Import::Name(_, name) => counted(name)?,
            };
            imports.push((Import { library: file.clone(), name }, within(image, place)?));
            place += 4;
        }
    }
    Ok(imports)
}

/// Read here because `object` refuses the empty and the unpadded blocks that Windows accepts.
fn relocations(image: &[u8], start: u32, size: u32) -> Result<Vec<u32>> {
    const BLOCK_HEADER: usize = 8;
    let rest = image.get(start as usize..).unwrap_or_default();
    let (mut places, mut table) =
        (Vec::new(), Reader::at_offset(rest, start as usize).take(size as usize)?);
    while table.remaining() >= BLOCK_HEADER {
        let page = table.u32()?;
        let Some(size) = (table.u32()? as usize).checked_sub(BLOCK_HEADER) else { break };
        for entry in table.bytes(size)?.as_chunks().0.iter().copied().map(u16::from_le_bytes) {
            match pe::BaseRelocationType(entry >> 12) {
                pe::IMAGE_REL_BASED_ABSOLUTE => {}
                pe::IMAGE_REL_BASED_HIGHLOW => {
                    places.push(within(image, page.saturating_add((entry & 0xFFF).into()))?)
                }
                other => return Err(unsupported(format!("the type {} is not supported", other.0))),
            }
        }
    }
    Ok(places)
}

/// `place`, if an address can be written there.
fn within(image: &[u8], place: u32) -> Result<u32> {
    let fits = place as usize <= image.len() - 4;
    fits.then_some(place)
        .ok_or_else(|| invalid(format!("the place {place:#x} lies outside the image")))
}
