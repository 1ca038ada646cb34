//! Tells what a file of compiled code is for, before any of it runs.

use std::env::consts::{ARCH, OS};

use adit_bytes::{FileKind, Reader, Result};
use adit_vfs::{Vfs, names};

use crate::machine::IS_SUPPORTED;

/// What a module's name may end in, this platform's own first.
pub(crate) const EXTENSIONS: [&str; 5] =
    [std::env::consts::DLL_EXTENSION, "so", "dylib", "dll", "msl"];

const NATIVE: FileKind =
    if cfg!(target_vendor = "apple") { FileKind::MachO } else { FileKind::Elf };

/// Says why the compiled script that the mounts hold for `level` is not run, if they hold one.
pub fn explain_packed_module(vfs: &Vfs, level: &str) -> Option<String> {
    let stem = names::stem(level);
    let file = EXTENSIONS.iter().find_map(|extension| vfs.find(&format!("{stem}.{extension}")))?;
    let foreign = foreign(&file.head(FileKind::HEAD_SIZE).ok()?);
    let cause = foreign.unwrap_or_else(|| {
        "it is native code, which is never run by itself out of a mission. If you trust it, name \
         it or its archive with --native-scripts"
            .to_owned()
    });
    Some(format!("{file} is the level's compiled script, but {cause}"))
}

/// Why this machine cannot load a file, unless it can.
pub(crate) fn fault(bytes: &[u8]) -> Option<String> {
    foreign(bytes).or_else(|| {
        let is_cut = NATIVE == FileKind::Elf && !elf_is_whole(bytes).unwrap_or(false);
        is_cut.then(|| "it is cut short or damaged".to_owned())
    })
}

/// Why a file that starts like this is not for this machine, unless it is.
pub(crate) fn foreign(head: &[u8]) -> Option<String> {
    let what = match FileKind::of(head) {
        FileKind::WindowsBinary if is_32_bit_windows(head).unwrap_or(false) => {
            return Some("it is a 32-bit Windows DLL, which --script runs in a sandbox".to_owned());
        }
        FileKind::WindowsBinary => "a Windows DLL, which Adit cannot run",
        FileKind::Elf if !is_x86_64_elf(head) => "a library for another processor than x86-64",
        kind if kind == NATIVE && IS_SUPPORTED => return None,
        FileKind::Elf | FileKind::MachO if !IS_SUPPORTED => {
            return Some(format!(
                "compiled scripts run on x86-64 Linux and macOS, not {ARCH} {OS}"
            ));
        }
        FileKind::Elf | FileKind::MachO => "a library for another operating system",
        FileKind::Text => {
            return Some("it is text; give source to --script, or to adit script build".to_owned());
        }
        kind => return Some(format!("it is {kind}, not a compiled module")),
    };
    Some(format!("it is {what}. Its DALLAS source (.cpp) runs anywhere, with --script"))
}

fn at(bytes: &[u8], offset: usize) -> Reader<'_> {
    Reader::new(bytes.get(offset..).unwrap_or_default())
}

fn is_32_bit_windows(head: &[u8]) -> Result<bool> {
    const HEADER_POINTER: usize = 0x3C;
    const I386_HEADER: &[u8; 6] = b"PE\0\0\x4C\x01";
    let header = at(head, HEADER_POINTER).u32()? as usize;
    Ok(&at(head, header).array()? == I386_HEADER)
}

fn is_x86_64_elf(head: &[u8]) -> bool {
    const CLASS_64: (usize, u8) = (4, 2);
    const MACHINE_X86_64: (usize, u8) = (18, 62);
    [CLASS_64, MACHINE_X86_64].iter().all(|(offset, value)| head.get(*offset) == Some(value))
}

/// The system's loader maps segments without checking that the file has them, and then crashes.
fn elf_is_whole(bytes: &[u8]) -> Result<bool> {
    const TABLE_POINTER: usize = 32;
    const TABLE_SHAPE: usize = 54;
    const SEGMENT_START: usize = 8;
    const SEGMENT_SIZE: usize = 32;
    let word = |bytes, offset| at(bytes, offset).array().map(u64::from_le_bytes);
    let (mut table, mut shape) =
        (at(bytes, word(bytes, TABLE_POINTER)? as usize), at(bytes, TABLE_SHAPE));
    let entry_size = shape.u16()?.into();
    for _ in 0..shape.u16()? {
        let segment = table.bytes(entry_size)?;
        let end = word(segment, SEGMENT_START)?.saturating_add(word(segment, SEGMENT_SIZE)?);
        if end > bytes.len() as u64 {
            return Ok(false);
        }
    }
    Ok(true)
}
