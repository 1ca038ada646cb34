//! The C library's start-up, its variables, and what fits no other file.

use adit_x86::{Memory, Trap};

use super::Behaviour::{Classifies, Data, Echoes, Gives, Runs, Stops};
use super::windows::START_TIME;
use super::{Call, LibraryRow};
use crate::layout::{LIBRARY_DATA, ZEROS};
use crate::stop::Outcome;

const FAILED: u32 = u32::MAX;

const RANDOM_STATE: u32 = LIBRARY_DATA;
const ERRNO: u32 = LIBRARY_DATA + 4;
const LONGEST_CHARACTER: u32 = LIBRARY_DATA + 8;
const CLASSES_POINTER: u32 = LIBRARY_DATA + 12;
/// Where `strtok` goes on.
pub(super) const NEXT_TOKEN: u32 = LIBRARY_DATA + 16;
const LOCALE_NAME: u32 = LIBRARY_DATA + 20;
const DECIMAL_POINT: u32 = LIBRARY_DATA + 24;
const INFINITY: u32 = LIBRARY_DATA + 32;
/// A `struct lconv`.
const CONVENTIONS: u32 = LIBRARY_DATA + 0x40;
/// Three `FILE`s.
const STREAMS: u32 = LIBRARY_DATA + 0x100;
/// The classes of each character. Signed characters read the zeros before it.
const CLASSES: u32 = LIBRARY_DATA + 0x400;

const UPPER: u16 = 1;
const LOWER: u16 = 2;
const DIGIT: u16 = 4;
const SPACE: u16 = 8;
const PUNCTUATION: u16 = 0x10;
const CONTROL: u16 = 0x20;
const BLANK: u16 = 0x40;
const HEXADECIMAL: u16 = 0x80;
const LETTER: u16 = 0x100;

pub(super) const FUNCTIONS: &[LibraryRow] = &[
    // Start-up. A module's memory goes with it, so nothing needs to run at its end.
    ("_initterm", Runs(|call| initialise(call, false))),
    ("_initterm_e", Runs(|call| initialise(call, true))),
    ("__GetMainArgs __getmainargs", Runs(|call| {
        let places: [u32; 3] = call.words()?;
        places.into_iter().zip([0, ZEROS, ZEROS]).try_for_each(|(at, value)| call.write_u32(at, value))?;
        Ok(0)
    })),
    ("_onexit __dllonexit _encode_pointer _decode_pointer", Echoes),
    ("atexit _crt_atexit _crt_at_quick_exit _cexit _lock _unlock _lock_file _unlock_file
      _encoded_null _initialize_onexit_table _register_onexit_function _execute_onexit_table
      _configure_narrow_argv _initialize_narrow_environment __set_app_type __setusermatherr
      __clean_type_info_names_internal __std_type_info_destroy_list _crt_debugger_hook
      _CRT_RTC_INIT _CRT_RTC_INITW _CrtSetCheckCount _chkesp _fpreset _clearfp _setmode signal
      getenv ___lc_codepage_func", Gives(0)),
    // The controls of a processor at 53 bits of precision, with every exception masked.
    ("_controlfp _control87", Gives(0x9_001F)),
    ("_controlfp_s", Gives(0)),
    ("abort _amsg_exit _assert _wassert _invalid_parameter_noinfo_noreturn _invoke_watson terminate
      ?terminate@@YAXXZ __std_terminate", Stops("it has found an error in itself")),
    ("exit _exit", Stops("it wants to end the game")),
    ("_purecall", Stops("it calls a virtual function that has no body")),
    ("_CxxThrowException __CxxFrameHandler __CxxFrameHandler3 _except_handler3
      _except_handler4_common __CppXcptFilter _XcptFilter _seh_filter_dll raise", Stops("it raises an exception")),
    // Variables.
    ("_iob", Data(STREAMS)),
    ("__p__iob __iob_func", Gives(STREAMS)),
    ("__acrt_iob_func", Runs(|call| Ok(STREAMS + 32 * (call.word()? % 3)))),
    ("_adjust_fdiv _fmode _fmode_dll _commode _commode_dll", Data(ZEROS)),
    ("__mb_cur_max __mb_cur_max_dll", Data(LONGEST_CHARACTER)),
    ("__p___mb_cur_max", Gives(LONGEST_CHARACTER)),
    ("___mb_cur_max_func", Gives(1)),
    ("_pctype _pctype_dll", Data(CLASSES_POINTER)),
    ("__p__pctype", Gives(CLASSES_POINTER)),
    ("__pctype_func", Gives(CLASSES)),
    ("_ctype", Data(CLASSES - 2)),
    ("_HUGE _HUGE_dll", Data(INFINITY)),
    ("_errno", Gives(ERRNO)),
    ("setlocale", Gives(LOCALE_NAME)),
    ("localeconv", Gives(CONVENTIONS)),
    ("strerror", Gives(ZEROS)),
    // Characters.
    ("isalpha", Classifies(LETTER | UPPER | LOWER)),
    ("isalnum", Classifies(LETTER | UPPER | LOWER | DIGIT)),
    ("isupper", Classifies(UPPER)),
    ("islower", Classifies(LOWER)),
    ("isdigit", Classifies(DIGIT)),
    ("isxdigit", Classifies(HEXADECIMAL)),
    ("isspace", Classifies(SPACE)),
    ("ispunct", Classifies(PUNCTUATION)),
    ("iscntrl", Classifies(CONTROL)),
    ("isgraph", Classifies(LETTER | DIGIT | PUNCTUATION)),
    ("isprint", Classifies(LETTER | DIGIT | PUNCTUATION | BLANK)),
    ("_isctype", Runs(|call| call.words().map(|[character, wanted]| u32::from(classes(character)) & wanted))),
    ("__isascii", Runs(|call| Ok((call.word()? < 0x80).into()))),
    ("toupper _toupper", Runs(|call| call.word().map(|it| if classes(it) & LOWER != 0 { it - 32 } else { it }))),
    ("tolower _tolower", Runs(|call| call.word().map(|it| if classes(it) & UPPER != 0 { it + 32 } else { it }))),
    // Numbers and time.
    ("rand", Runs(|call| {
        let state = call.read_u32(RANDOM_STATE)?.wrapping_mul(214_013).wrapping_add(2_531_011);
        call.write_u32(RANDOM_STATE, state).map(|()| state >> 16 & 0x7FFF)
    })),
    ("srand", Runs(|call| call.word().and_then(|seed| call.write_u32(RANDOM_STATE, seed)).map(|()| 0))),
    ("abs labs", Runs(|call| Ok(call.word()?.cast_signed().unsigned_abs()))),
    ("div ldiv", Runs(|call| {
        let [a, b] = call.words()?.map(u32::cast_signed);
        let quotient = a.checked_div(b).ok_or(Trap::Division)?;
        call.give_long(u64::from((a % b) as u32) << 32 | u64::from(quotient as u32))
    })),
    ("time _time32", Runs(|call| time(call, 4))),
    ("_time64", Runs(|call| time(call, 8))),
    ("clock", Runs(|call| Ok(call.milliseconds()))),
    ("qsort", Runs(sort)),
    ("bsearch", Runs(search)),
    // No file opens.
    ("fopen _wfopen _fsopen _fdopen freopen tmpfile fread fgets fflush ferror setvbuf rewind", Gives(0)),
    ("_open _creat _close _read _write _lseek _access _stat _unlink _mkdir _findfirst remove rename
      fclose fseek ftell fgetc getc ungetc fscanf feof _fileno", Gives(FAILED)),
];

pub(crate) fn prepare_data(memory: &mut Memory) -> Result<(), Trap> {
    let words = [
        (RANDOM_STATE, 1),
        (LONGEST_CHARACTER, 1),
        (CLASSES_POINTER, CLASSES),
        (LOCALE_NAME, b'C'.into()),
        (DECIMAL_POINT, b'.'.into()),
    ];
    let conventions = (0..10)
        .map(|field| (CONVENTIONS + 4 * field, if field == 0 { DECIMAL_POINT } else { ZEROS }));
    words.into_iter().chain(conventions).try_for_each(|(at, word)| memory.write_u32(at, word))?;
    memory.write(INFINITY, f64::INFINITY.to_le_bytes())?;
    (0..128).try_for_each(|character| {
        memory.write(CLASSES + 2 * character, classes(character).to_le_bytes())
    })
}

pub(super) fn classes(character: u32) -> u16 {
    let Ok(byte) = u8::try_from(character) else { return 0 };
    let tests = [
        (byte.is_ascii_uppercase(), LETTER | UPPER),
        (byte.is_ascii_lowercase(), LETTER | LOWER),
        (byte.is_ascii_digit(), DIGIT),
        (is_space(byte), SPACE),
        (byte.is_ascii_punctuation(), PUNCTUATION),
        (byte.is_ascii_control(), CONTROL),
        (byte == b' ', BLANK),
        (byte.is_ascii_hexdigit(), HEXADECIMAL),
    ];
    tests.iter().filter(|test| test.0).map(|test| test.1).sum()
}

pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b'\t'..=b'\r' | b' ')
}

/// Calls each function in a table.
fn initialise(call: &mut Call, stops_at_failure: bool) -> Outcome<u32> {
    let [first, end] = call.words()?;
    for entry in (first..end).step_by(4) {
        call.machinery().charge(1)?;
        let function = call.read_u32(entry)?;
        let result = if function == 0 { 0 } else { call.call_back(function, &[])? };
        if stops_at_failure && result != 0 {
            return Ok(result);
        }
    }
    Ok(0)
}

fn time(call: &mut Call, size: usize) -> Outcome<u32> {
    let now = u64::from(START_TIME + call.milliseconds() / 1000);
    match call.word()? {
        0 => {}
        copy => call.write(copy, &now.to_le_bytes()[..size])?,
    }
    call.give_long(now)
}

/// A heap sort, which ends whatever the comparisons answer.
fn sort(call: &mut Call) -> Outcome<u32> {
    let [base, count, size, compare] = call.words()?;
    call.read(base, count.saturating_mul(size.max(1)))?;
    let at = |index: u32| base + index * size;
    let swap = |call: &Call, a, b| {
        let (first, second) = (call.read(at(a), size)?, call.read(at(b), size)?);
        call.write(at(a), &second).and_then(|()| call.write(at(b), &first))
    };
    let sink = |call: &mut Call, mut parent: u32, end: u32| -> Outcome {
        loop {
            let mut largest = parent;
            for child in (2 * parent + 1..end).take(2) {
                if call.call_back(compare, &[at(largest), at(child)])?.cast_signed() < 0 {
                    largest = child;
                }
            }
            if largest == parent {
                return Ok(());
            }
            swap(call, std::mem::replace(&mut parent, largest), largest)?;
        }
    };
    (0..count / 2).rev().try_for_each(|parent| sink(call, parent, count))?;
    (1..count).rev().try_for_each(|end| swap(call, 0, end).and_then(|()| sink(call, 0, end)))?;
    Ok(0)
}

fn search(call: &mut Call) -> Outcome<u32> {
    let [key, base, count, size, compare] = call.words()?;
    let mut range = 0..count;
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        let element = base.wrapping_add(middle.wrapping_mul(size));
        match call.call_back(compare, &[key, element])?.cast_signed() {
            0 => return Ok(element),
            ..0 => range.end = middle,
            _ => range.start = middle + 1,
        }
    }
    Ok(0)
}
