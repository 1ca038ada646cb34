//! `string.h`.

use std::cmp::Ordering;

use memchr::{memchr, memmem, memrchr};

use super::Behaviour::Runs;
use super::libc::NEXT_TOKEN;
use super::{Call, LibraryRow};
use crate::heap::PROCESS_HEAP;
use crate::stop::Outcome;

pub(super) const FUNCTIONS: &[LibraryRow] = &[
    (
        "memcpy memmove",
        Runs(|call| {
            let [to, from, size] = call.words()?;
            call.write(to, &call.read(from, size)?).map(|()| to)
        }),
    ),
    (
        "memset",
        Runs(|call| call.words().and_then(|[to, byte, size]| fill(call, to, byte as u8, size))),
    ),
    (
        "memcmp",
        Runs(|call| {
            let [a, b, size] = call.words()?;
            Ok(sign(call.read(a, size)?.cmp(&call.read(b, size)?)))
        }),
    ),
    (
        "_memicmp",
        Runs(|call| {
            let [a, b, size] = call.words()?;
            Ok(sign(folded(call.read(a, size)?).cmp(&folded(call.read(b, size)?))))
        }),
    ),
    (
        "memchr",
        Runs(|call| {
            let [start, byte, size] = call.words()?;
            let before = call.machinery().bytes_before(start, byte as u8, size)?.len() as u32;
            Ok(if before < size { start + before } else { 0 })
        }),
    ),
    ("strlen", Runs(length)),
    (
        "strnlen",
        Runs(|call| {
            call.words().and_then(|[at, most]| Ok(call.string_within(at, most)?.len() as u32))
        }),
    ),
    ("wcslen", Runs(|call| call.word().and_then(|at| Ok(call.wide_string(at)?.len() as u32)))),
    ("strcpy _mbscpy", Runs(copy)),
    (
        "strncpy",
        Runs(|call| {
            let [to, from, size] = call.words()?;
            let string = call.string_within(from, size)?;
            fill(call, to, 0, size)?;
            call.write(to, &string).map(|()| to)
        }),
    ),
    ("strcat _mbscat", Runs(append)),
    (
        "strncat",
        Runs(|call| {
            let [to, from, most] = call.words()?;
            let end = to + call.string(to)?.len() as u32;
            call.write_string(end, &call.string_within(from, most)?).map(|_| to)
        }),
    ),
    (
        "_strdup strdup",
        Runs(|call| {
            let string = call.text()?;
            match call.allocate(PROCESS_HEAP, string.len() as u32 + 1)? {
                0 => Ok(0),
                block => call.write_string(block, &string),
            }
        }),
    ),
    ("strcmp strcoll", Runs(compare)),
    ("_stricmp stricmp _strcmpi strcmpi", Runs(compare_folded)),
    (
        "strncmp",
        Runs(|call| {
            let [a, b, most] = call.words()?;
            Ok(sign(call.string_within(a, most)?.cmp(&call.string_within(b, most)?)))
        }),
    ),
    (
        "_strnicmp strnicmp",
        Runs(|call| {
            let [a, b, most] = call.words()?;
            Ok(sign(
                folded(call.string_within(a, most)?).cmp(&folded(call.string_within(b, most)?)),
            ))
        }),
    ),
    ("strchr", Runs(|call| find_byte(call, memchr))),
    ("strrchr", Runs(|call| find_byte(call, memrchr))),
    (
        "strstr",
        Runs(|call| {
            let (start, part) = (call.word()?, call.text()?);
            Ok(place(start, memmem::find(&call.string(start)?, &part)))
        }),
    ),
    (
        "strpbrk",
        Runs(|call| {
            let (start, set) = (call.word()?, call.text()?);
            let string = call.string(start)?;
            Ok(place(start, Some(span(&string, &set, false)).filter(|at| *at < string.len())))
        }),
    ),
    ("strspn", Runs(|call| Ok(span(&call.text()?, &call.text()?, true) as u32))),
    ("strcspn", Runs(|call| Ok(span(&call.text()?, &call.text()?, false) as u32))),
    ("strtok", Runs(next_token)),
    ("_strupr strupr", Runs(|call| change(call, <[u8]>::make_ascii_uppercase))),
    ("_strlwr strlwr", Runs(|call| change(call, <[u8]>::make_ascii_lowercase))),
    ("_strrev strrev", Runs(|call| change(call, <[u8]>::reverse))),
    ("_splitpath", Runs(split_path)),
];

fn sign(order: Ordering) -> u32 {
    order as i32 as u32
}

fn folded(mut string: Vec<u8>) -> Vec<u8> {
    string.make_ascii_lowercase();
    string
}

fn place(start: u32, offset: Option<usize>) -> u32 {
    offset.map_or(0, |offset| start + offset as u32)
}

/// How many bytes at the start of `string` are in `set`, or how many are not.
fn span(string: &[u8], set: &[u8], within: bool) -> usize {
    let mut members = [false; 256];
    set.iter().for_each(|byte| members[usize::from(*byte)] = true);
    string.iter().take_while(|byte| members[usize::from(**byte)] == within).count()
}

fn fill(call: &Call, to: u32, byte: u8, size: u32) -> Outcome<u32> {
    let part = [byte; 1024];
    for done in (0..size).step_by(part.len()) {
        call.write(to.wrapping_add(done), &part[..part.len().min((size - done) as usize)])?;
    }
    Ok(to)
}

pub(super) fn length(call: &mut Call) -> Outcome<u32> {
    Ok(call.text()?.len() as u32)
}

pub(super) fn copy(call: &mut Call) -> Outcome<u32> {
    let (to, string) = (call.word()?, call.text()?);
    call.write_string(to, &string)
}

pub(super) fn append(call: &mut Call) -> Outcome<u32> {
    let (to, string) = (call.word()?, call.text()?);
    call.write_string(to + call.string(to)?.len() as u32, &string).map(|_| to)
}

pub(super) fn compare(call: &mut Call) -> Outcome<u32> {
    Ok(sign(call.text()?.cmp(&call.text()?)))
}

pub(super) fn compare_folded(call: &mut Call) -> Outcome<u32> {
    Ok(sign(folded(call.text()?).cmp(&folded(call.text()?))))
}

fn find_byte(call: &mut Call, find: fn(u8, &[u8]) -> Option<usize>) -> Outcome<u32> {
    let [start, byte] = call.words()?;
    let mut string = call.string(start)?;
    string.push(0);
    Ok(place(start, find(byte as u8, &string)))
}

fn change(call: &mut Call, change: fn(&mut [u8])) -> Outcome<u32> {
    let start = call.word()?;
    let mut string = call.string(start)?;
    change(&mut string);
    call.write(start, &string).map(|()| start)
}

fn next_token(call: &mut Call) -> Outcome<u32> {
    let (given, separators) = (call.word()?, call.text()?);
    let start = if given == 0 { call.read_u32(NEXT_TOKEN)? } else { given };
    let rest = if start == 0 { Vec::new() } else { call.string(start)? };
    let first = span(&rest, &separators, true);
    let end = first + span(&rest[first..], &separators, false);
    if end < rest.len() {
        call.write(start + end as u32, &[0])?;
    }
    call.write_u32(NEXT_TOKEN, start + rest.len().min(end + 1) as u32)?;
    Ok(place(start, (first < end).then_some(first)))
}

fn split_path(call: &mut Call) -> Outcome<u32> {
    let (path, outputs): (_, [u32; 4]) = (call.text()?, call.words()?);
    let (drive, rest) = path.split_at(if path.get(1) == Some(&b':') { 2 } else { 0 });
    let (folder, name) = rest.split_at(memchr::memrchr2(b'/', b'\\', rest).map_or(0, |at| at + 1));
    let (stem, extension) = name.split_at(memrchr(b'.', name).unwrap_or(name.len()));
    for (output, part) in outputs.into_iter().zip([drive, folder, stem, extension]) {
        if output != 0 {
            call.write_string(output, &part[..part.len().min(255)])?;
        }
    }
    Ok(0)
}
