//! A whole file.

use adit_bytes::{Context, Error, ErrorKind, FileKind, Parsed, Place, Reader, Result, Writer};

use crate::chunk::{Chunk, Content, HEAD_SIZE, id_name, take_rest};
use crate::field::{ALIGNMENT, Input, Output, is_blank, unwritable};
use crate::finding::{FindingKind, Report};
use crate::header::Header;
use crate::limits::{MAX_CHUNKS, MAX_FILE_SIZE};
use crate::shield::{Shield, Tree, TreeLayout};
use crate::subobject::Subobject;
use crate::text::Text;
use crate::version;

const SIGNATURE: &[u8; 4] = b"PSPO";
const VERSION_OFFSET: usize = SIGNATURE.len();

/// A FreeSpace model.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// 100 times the major version, plus the minor. It decides which fields are stored.
    pub version: u32,
    /// The chunks, in file order.
    pub chunks: Vec<Chunk>,
    /// The bytes after the last chunk.
    pub trailing: Vec<u8>,
}

/// A model, where its chunks were, and what was found while reading it.
pub(crate) struct Reading {
    pub(crate) model: Model,
    pub(crate) chunk_offsets: Vec<usize>,
    pub(crate) report: Report,
}

impl Model {
    /// A model without chunks. It needs a header before it can be written.
    pub fn new(version: u32) -> Self {
        Self { version, chunks: Vec::new(), trailing: Vec::new() }
    }

    /// Reads a model of any FreeSpace version, aligned or not.
    pub fn parse(bytes: &[u8]) -> Result<Parsed<Self>> {
        let Reading { model, report, .. } = Reading::of(bytes, false)?;
        Ok(Parsed { value: model, warnings: report.into_warnings() })
    }

    /// Writes the model in its own version. A value that this version cannot store is an error.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        const ROOM_FOR_SMALL_CHUNKS: usize = 256 << 10;
        let subobjects = self.subobjects().count();
        if let Some(fault) = self.structural_fault(subobjects as i64) {
            return Err(unwritable(fault));
        }
        let geometry: usize = self.subobjects().map(|part| part.bsp.size_hint()).sum();
        let writer = Writer::with_capacity(geometry + ROOM_FOR_SMALL_CHUNKS);
        let mut output = Output { writer, version: self.version };
        output.bytes(SIGNATURE);
        output.u32(self.version);
        for Chunk { content, surplus } in &self.chunks {
            output.bytes(&content.id());
            let body = output.sized(|output| {
                content.write(output, subobjects)?;
                output.bytes(surplus);
                Ok(())
            });
            body.within(|| format!("chunk {}", content.name()))?;
        }
        output.bytes(&self.trailing);
        Ok(output.writer.into_bytes())
    }

    /// What the chunks hold, in file order.
    pub fn contents(&self) -> impl DoubleEndedIterator<Item = &Content> {
        self.chunks.iter().map(|chunk| &chunk.content)
    }

    /// The header, which every model read from a file has.
    pub fn header(&self) -> Option<&Header> {
        self.contents().find_map(|content| match content {
            Content::Header(header) => Some(header),
            _ => None,
        })
    }

    /// The subobjects, in file order.
    pub fn subobjects(&self) -> impl Iterator<Item = &Subobject> {
        self.contents().filter_map(|content| match content {
            Content::Subobject(part) => Some(&**part),
            _ => None,
        })
    }

    /// The names of the textures.
    pub fn textures(&self) -> &[Text] {
        let names = self.contents().rev().find_map(|content| match content {
            Content::Textures(names) => Some(names.as_slice()),
            _ => None,
        });
        names.unwrap_or_default()
    }

    /// The shield's mesh.
    pub fn shield(&self) -> Option<&Shield> {
        self.contents().rev().find_map(|content| match content {
            Content::Shield(shield) => Some(shield),
            _ => None,
        })
    }

    /// The shield's tree as one of its two chunks has it, if that chunk is there and readable.
    pub fn shield_tree(&self, layout: TreeLayout) -> Option<&Tree> {
        self.contents().rev().find_map(|content| match content {
            Content::ShieldTree(stored_as, tree) if *stored_as == layout => Some(tree),
            _ => None,
        })
    }

    /// Why no program could load this model, if so.
    fn structural_fault(&self, promised: i64) -> Option<String> {
        let headers =
            self.contents().filter(|content| matches!(content, Content::Header(_))).count();
        let mut numbers: Vec<i32> = self.subobjects().map(|part| part.number).collect();
        numbers.sort_unstable();
        let found = numbers.len();
        if !version::FREESPACE.contains(&self.version) {
            Some(format!("{} is not a FreeSpace version", self.version))
        } else if headers != 1 {
            Some(format!("there are {headers} header chunks instead of 1"))
        } else if found as i64 != promised {
            Some(format!("the header promises {promised} subobjects, but the file holds {found}"))
        } else if !numbers.into_iter().eq((0..).take(found)) {
            Some(format!("the {found} subobjects are not numbered from 0 to {}", found - 1))
        } else {
            None
        }
    }
}

impl Reading {
    pub(crate) fn of(bytes: &[u8], audit: bool) -> Result<Self> {
        // Descent's models share the signature, and some version numbers too.
        Self::read(bytes, audit).map_err(|error| match FileKind::of(bytes) {
            FileKind::Pof => error,
            _ if bytes.starts_with(SIGNATURE) && bytes.len() < HEAD_SIZE => error,
            _ => FileKind::mismatch(bytes, FileKind::Pof),
        })
    }

    fn read(bytes: &[u8], audit: bool) -> Result<Self> {
        let mut file = Reader::new(bytes);
        let version = read_version(&mut file)?;
        let mut input = Input::new(file.clone(), version, audit);
        input.within_limit(bytes.len(), MAX_FILE_SIZE, "bytes")?;
        if !version::is_known(version) {
            input.warn(VERSION_OFFSET, format!("version {version} is unknown, and may be misread"));
        }
        let (mut model, mut chunk_offsets, mut promised) = (Model::new(version), Vec::new(), 0);
        while starts_chunk(file.clone()) {
            input.within_limit(model.chunks.len() + 1, MAX_CHUNKS, "chunks")?;
            let (offset, id) = (file.offset(), file.array()?);
            let chunk = read_chunk(id, &mut file, &mut input, &mut promised);
            model.chunks.push(chunk.within(|| format!("chunk {}", id_name(id)))?);
            chunk_offsets.push(offset);
        }
        model.trailing = file.rest().to_vec();
        if !file.is_empty() {
            input.report.add(FindingKind::TrailingBytes, file.offset(), || {
                let count = file.remaining();
                format!("{count} bytes follow the last chunk: junk, or a chunk that was cut off")
            });
        }
        match model.structural_fault(promised.into()) {
            Some(fault) => Err(file.invalid(fault)),
            None => Ok(Self { model, chunk_offsets, report: input.report }),
        }
    }
}

fn read_version(file: &mut Reader<'_>) -> Result<u32> {
    if file.array()? != *SIGNATURE {
        return Err(Error::invalid_at(0, "the signature is not PSPO"));
    }
    let version = file.u32()?;
    if !version::FREESPACE.contains(&version) {
        let cause = format!("{version} is not a FreeSpace version");
        return Err(Error::new(ErrorKind::Unsupported, Place::Byte(VERSION_OFFSET), cause));
    }
    Ok(version)
}

/// Tells a chunk from junk. With a known id it is a chunk even if it is cut off.
fn starts_chunk(mut file: Reader<'_>) -> bool {
    let Ok(id) = file.array() else { return false };
    file.remaining() >= HEAD_SIZE - id.len()
        && (Content::is_known(&id) || file.count(1, "").is_ok())
}

fn read_chunk<'a>(
    id: [u8; 4],
    file: &mut Reader<'a>,
    input: &mut Input<'a>,
    promised: &mut i32,
) -> Result<Chunk> {
    let offset = file.offset() - id.len();
    let size = file.count(1, "bytes")?;
    input.reader = file.take(size)?;
    let fault = match (offset.is_multiple_of(ALIGNMENT), size.is_multiple_of(ALIGNMENT)) {
        (true, true) => None,
        (true, false) => Some("its size is not a multiple of 4"),
        (false, true) => Some("its start is not a multiple of 4"),
        (false, false) => Some("neither its start nor its size is a multiple of 4"),
    };
    if let Some(fault) = fault.filter(|_| input.audit) {
        let message = || format!("chunk {} of {size} bytes is misaligned: {fault}", id_name(id));
        input.report.add(FindingKind::MisalignedChunk, offset, message);
    }
    let content = Content::read(id, input, promised)?;
    let (surplus_offset, surplus) = (input.offset(), take_rest(input)?);
    if !is_blank(&surplus) {
        let (name, count) = (id_name(id), surplus.len());
        input.warn(
            surplus_offset,
            format!("{count} bytes follow the fields of {name}; they are kept"),
        );
    }
    Ok(Chunk { content, surplus })
}
