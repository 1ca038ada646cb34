//! What the C libraries of Visual C++ and MinGW ask of Windows, other than memory.

use adit_bytes::text;
use adit_x86::Access;

use super::Behaviour::{Echoes, Gives, Runs, Stops};
use super::{Call, WindowsRow, printf, strings};
use crate::layout::{GATES, LAST_ERROR, ZEROS};
use crate::stop::Outcome;

const FAILED: u32 = u32::MAX;
/// Windows XP: 5.1, build 2600.
const VERSION: [u32; 4] = [5, 1, 2600, 2];
const PROGRAM: &str = "C:\\Descent3\\main.exe";
const FIRST_ATOM: u16 = 0xC000;
const MOST_ATOMS: usize = 256;
const MOST_THREAD_VALUES: u32 = 1088;

/// When every game starts: noon on Friday, 11 June 1999. As a `SYSTEMTIME`, and in Unix time.
const DATE: [u16; 8] = [1999, 6, 5, 11, 12, 0, 0, 0];
pub(super) const START_TIME: u32 = 929_102_400;
const SECONDS_FROM_1601_TO_1970: u64 = 11_644_473_600;

pub(super) const FUNCTIONS: &[WindowsRow] = &[
    // The system and the process.
    ("GetVersion", 0, Gives(VERSION[2] << 16 | VERSION[1] << 8 | VERSION[0])),
    (
        "GetVersionExA GetVersionExW",
        1,
        Runs(|call| {
            let record = call.word()?.wrapping_add(4);
            call.write(record, VERSION.map(u32::to_le_bytes).as_flattened())?;
            call.write_u32(record.wrapping_add(16), 0).map(|()| 1)
        }),
    ),
    (
        "GetSystemInfo",
        1,
        Runs(|call| {
            let fields = [0, 4096, 0x1_0000, 0x7FFE_FFFF, 1, 1, 586, 0x1_0000, 15];
            fill(call, fields.map(u32::to_le_bytes).as_flattened())
        }),
    ),
    // SSE and SSE2, as `cpuid` says too.
    ("IsProcessorFeaturePresent", 1, Runs(|call| Ok(matches!(call.word()?, 6 | 10).into()))),
    (
        "GetCurrentThreadId GetCurrentThread GetCurrentProcess GetCurrentProcessId AreFileApisANSI",
        0,
        Gives(1),
    ),
    ("GetProcessAffinityMask", 3, Runs(|call| fill_each(call, 2, &1u32.to_le_bytes()))),
    ("GetThreadPriority", 1, Gives(0)),
    ("DuplicateHandle", 7, Gives(1)),
    ("IsDebuggerPresent SwitchToThread", 0, Gives(0)),
    (
        "DisableThreadLibraryCalls FreeLibrary FreeEnvironmentStringsA FreeEnvironmentStringsW",
        1,
        Gives(1),
    ),
    ("GetLastError", 0, Runs(|call| call.read_u32(LAST_ERROR))),
    (
        "SetLastError",
        1,
        Runs(|call| call.word().and_then(|error| call.write_u32(LAST_ERROR, error)).map(|()| 0)),
    ),
    ("EncodePointer DecodePointer SetHandleCount", 1, Echoes),
    (
        "GetCommandLineA GetCommandLineW GetEnvironmentStrings GetEnvironmentStringsA",
        0,
        Gives(ZEROS),
    ),
    ("GetEnvironmentStringsW", 0, Runs(|call| Ok(if is_old(call) { 0 } else { ZEROS }))),
    ("GetEnvironmentVariableA GetEnvironmentVariableW", 3, Gives(0)),
    (
        "SetEnvironmentVariableA SetEnvironmentVariableW SetStdHandle SetConsoleCtrlHandler",
        2,
        Gives(0),
    ),
    ("GetStartupInfoA GetStartupInfoW", 1, Runs(|call| fill(call, &[0; 68]))),
    // Other modules.
    ("GetModuleFileNameA", 3, Runs(|call| file_name(call, 1))),
    ("GetModuleFileNameW", 3, Runs(|call| file_name(call, 2))),
    ("GetModuleHandleA", 1, Runs(|call| module_handle(call, |call, name| call.string(name)))),
    (
        "GetModuleHandleW",
        1,
        Runs(|call| module_handle(call, |call, name| Ok(narrow(&call.wide_string(name)?)))),
    ),
    ("GetProcAddress", 2, Gives(0)),
    ("GetModuleHandleExW LoadLibraryExA LoadLibraryExW", 3, Gives(0)),
    ("LoadLibraryW", 1, Gives(0)),
    (
        "LoadLibraryA",
        1,
        Runs(|call| {
            let name = call.text()?;
            let hint = if name.eq_ignore_ascii_case(b"user32.dll") {
                ", as a failed assertion does"
            } else {
                ""
            };
            call.print(&[b"(it asks in vain for ", &name[..], hint.as_bytes(), b")"].concat());
            Ok(0)
        }),
    ),
    // GCC's libraries find each other's data through atoms.
    ("FindAtomA", 1, Runs(|call| find_atom(call, false))),
    ("AddAtomA", 1, Runs(|call| find_atom(call, true))),
    (
        "GetAtomNameA",
        3,
        Runs(|call| {
            let [atom, buffer, size] = call.words()?;
            let number = usize::from((atom as u16).wrapping_sub(FIRST_ATOM));
            let name = call.machinery().state.system.atoms.get(number).cloned();
            let Some(name) = name.filter(|name| name.len() < size as usize) else { return Ok(0) };
            call.write_string(buffer, &name).map(|_| name.len() as u32)
        }),
    ),
    ("DeleteAtom", 1, Gives(0)),
    // There is one thread, so nothing ever has to wait.
    ("TlsAlloc", 0, Runs(allocate_thread_value)),
    ("FlsAlloc", 1, Runs(allocate_thread_value)),
    (
        "TlsGetValue FlsGetValue FlsGetValue2",
        1,
        Runs(|call| {
            let index = call.word()?;
            Ok(call.machinery().state.system.thread_values.get(&index).copied().unwrap_or(0))
        }),
    ),
    (
        "TlsSetValue FlsSetValue",
        2,
        Runs(|call| {
            let ([index, value], mut machinery) = (call.words()?, call.machinery());
            Ok(machinery
                .state
                .system
                .thread_values
                .get_mut(&index)
                .map(|kept| *kept = value)
                .is_some()
                .into())
        }),
    ),
    (
        "TlsFree FlsFree",
        1,
        Runs(|call| {
            let index = call.word()?;
            call.machinery().state.system.thread_values.remove(&index);
            Ok(1)
        }),
    ),
    (
        "InitializeCriticalSection EnterCriticalSection LeaveCriticalSection DeleteCriticalSection
      InitializeSRWLock AcquireSRWLockExclusive ReleaseSRWLockExclusive AcquireSRWLockShared
      ReleaseSRWLockShared InitializeConditionVariable WakeAllConditionVariable
      WakeConditionVariable InitializeSListHead InterlockedFlushSList Sleep",
        1,
        Gives(0),
    ),
    ("TryEnterCriticalSection SetEvent ResetEvent ReleaseMutex", 1, Gives(1)),
    ("InitializeCriticalSectionAndSpinCount", 2, Gives(1)),
    ("InitializeCriticalSectionEx CreateMutexA CreateMutexW ReleaseSemaphore", 3, Gives(1)),
    ("CreateEventA CreateEventW", 4, Gives(1)),
    ("CreateSemaphoreA CreateSemaphoreW", 4, Gives(0)),
    ("WaitForSingleObject", 2, Gives(0)),
    ("WaitForSingleObjectEx", 3, Gives(0)),
    (
        "InterlockedIncrement",
        1,
        Runs(|call| Ok(exchange(call, |old, []| old.wrapping_add(1))?.wrapping_add(1))),
    ),
    (
        "InterlockedDecrement",
        1,
        Runs(|call| Ok(exchange(call, |old, []| old.wrapping_sub(1))?.wrapping_sub(1))),
    ),
    ("InterlockedExchange", 2, Runs(|call| exchange(call, |_, [new]| new))),
    (
        "InterlockedExchangeAdd",
        2,
        Runs(|call| exchange(call, |old, [more]| old.wrapping_add(more))),
    ),
    (
        "InterlockedCompareExchange",
        3,
        Runs(|call| exchange(call, |old, [new, expected]| if old == expected { new } else { old })),
    ),
    // With no facts about the code page, a C library keeps to its own tables for ASCII.
    ("GetACP", 0, Gives(1252)),
    ("GetOEMCP GetConsoleCP GetConsoleOutputCP", 0, Gives(437)),
    ("GetUserDefaultLCID GetThreadLocale", 0, Gives(0x409)),
    ("IsValidCodePage", 1, Gives(1)),
    ("GetCPInfo IsDBCSLeadByteEx IsValidLocale GetConsoleMode", 2, Gives(0)),
    ("GetStringTypeW GetLocaleInfoA GetLocaleInfoW GetLocaleInfoEx", 4, Gives(0)),
    ("GetStringTypeA", 5, Gives(0)),
    ("LCMapStringA LCMapStringW CompareStringA CompareStringW", 6, Gives(0)),
    ("LCMapStringEx CompareStringEx", 9, Gives(0)),
    ("MultiByteToWideChar", 6, Runs(|call| convert(call, 1, 2))),
    ("WideCharToMultiByte", 8, Runs(|call| convert(call, 2, 1))),
    ("lstrlenA", 1, Runs(strings::length)),
    ("lstrcpyA", 2, Runs(strings::copy)),
    ("lstrcatA", 2, Runs(strings::append)),
    ("lstrcmpA", 2, Runs(strings::compare)),
    ("lstrcmpiA", 2, Runs(strings::compare_folded)),
    ("wsprintfA", 0, Runs(printf::sprintf)),
    ("wvsprintfA", 3, Runs(printf::vsprintf)),
    // Clocks.
    (
        "GetLocalTime GetSystemTime",
        1,
        Runs(|call| fill(call, DATE.map(u16::to_le_bytes).as_flattened())),
    ),
    (
        "GetSystemTimeAsFileTime GetSystemTimePreciseAsFileTime",
        1,
        Runs(|call| {
            let milliseconds = (SECONDS_FROM_1601_TO_1970 + u64::from(START_TIME)) * 1000
                + u64::from(call.milliseconds());
            fill(call, &(milliseconds * 10_000).to_le_bytes())
        }),
    ),
    ("GetThreadTimes GetProcessTimes", 5, Runs(|call| fill_each(call, 4, &[0; 8]))),
    ("GetTickCount64", 0, Runs(|call| call.give_long(call.milliseconds().into()))),
    ("GetTimeZoneInformation", 1, Gives(FAILED)),
    ("GetTickCount timeGetTime", 0, Runs(|call| Ok(call.milliseconds()))),
    (
        "QueryPerformanceCounter",
        1,
        Runs(|call| fill(call, &u64::from(call.milliseconds()).to_le_bytes())),
    ),
    ("QueryPerformanceFrequency", 1, Runs(|call| fill(call, &1000u64.to_le_bytes()))),
    // There are no files, and no console.
    ("GetStdHandle GetFileAttributesA GetFileAttributesW", 1, Gives(FAILED)),
    ("FindFirstFileA FindFirstFileW GetFileSize", 2, Gives(FAILED)),
    ("FindFirstFileExA FindFirstFileExW", 6, Gives(FAILED)),
    ("CreateFileA CreateFileW", 7, Gives(FAILED)),
    (
        "GetFileType FlushFileBuffers CloseHandle FindClose SetEndOfFile DeleteFileA DeleteFileW",
        1,
        Gives(0),
    ),
    ("FindNextFileA FindNextFileW GetFileSizeEx", 2, Gives(0)),
    ("SetFilePointer", 4, Gives(0)),
    ("ReadFile WriteFile WriteConsoleA WriteConsoleW ReadConsoleW SetFilePointerEx", 5, Gives(0)),
    ("OutputDebugStringA", 1, Runs(|call| call.text().map(|line| call.print(&line)).map(|()| 0))),
    (
        "OutputDebugStringW",
        1,
        Runs(|call| {
            let line = call.word().and_then(|line| call.wide_string(line))?;
            call.print(&narrow(&line));
            Ok(0)
        }),
    ),
    (
        "MessageBoxA",
        4,
        Runs(|call| {
            let [_, message] = call.words()?;
            call.print(&call.string(message)?);
            Ok(1)
        }),
    ),
    // Exceptions are never dispatched.
    ("SetUnhandledExceptionFilter SetErrorMode RemoveVectoredExceptionHandler", 1, Gives(0)),
    ("AddVectoredExceptionHandler", 2, Gives(0)),
    ("ExitProcess TerminateProcess FatalAppExitA", 0, Stops("it wants to end the game")),
    ("RaiseException RtlUnwind UnhandledExceptionFilter", 0, Stops("it raises an exception")),
    ("DebugBreak", 0, Stops("it wants a debugger")),
];

impl Call<'_, '_> {
    /// The game's time.
    pub(super) fn milliseconds(&self) -> u32 {
        (f64::from(self.machinery().game_time) * 1000.0) as u32
    }
}

/// Writes a record where the next argument points.
fn fill(call: &mut Call, bytes: &[u8]) -> Outcome<u32> {
    call.word().and_then(|record| call.write(record, bytes)).map(|()| 1)
}

/// Changes the number that the first argument points at, and gives what it was.
fn exchange<const N: usize>(call: &mut Call, change: fn(u32, [u32; N]) -> u32) -> Outcome<u32> {
    let (address, arguments) = (call.word()?, call.words()?);
    let old = call.read_u32(address)?;
    call.write_u32(address, change(old, arguments)).map(|()| old)
}

fn allocate_thread_value(call: &mut Call) -> Outcome<u32> {
    let mut machinery = call.machinery();
    let values = &mut machinery.state.system.thread_values;
    let index = (1..MOST_THREAD_VALUES).find(|index| !values.contains_key(index));
    values.extend(index.map(|index| (index, 0)));
    machinery.charge(index.unwrap_or(MOST_THREAD_VALUES).into())?;
    Ok(index.unwrap_or(FAILED))
}

fn find_atom(call: &mut Call, adds: bool) -> Outcome<u32> {
    let name = call.word().and_then(|name| call.string_within(name, 255))?;
    let atoms = &mut call.machinery().state.system.atoms;
    let find = |atoms: &[Vec<u8>]| atoms.iter().position(|atom| atom.eq_ignore_ascii_case(&name));
    if adds && find(atoms).is_none() && atoms.len() < MOST_ATOMS {
        atoms.push(name.clone());
    }
    Ok(find(atoms).map_or(0, |number| u32::from(FIRST_ATOM) + number as u32))
}

/// Gives 1, having written `bytes` where each of the `count` arguments after a handle points.
fn fill_each(call: &mut Call, count: usize, bytes: &[u8]) -> Outcome<u32> {
    call.word()?;
    (0..count).try_fold(1, |_, _| fill(call, bytes))
}

/// Whether the caller's C library still runs on Windows 95, which has no wide strings. Such a
/// library is told that they are missing, which spares it most of its start-up.
fn is_old(call: &Call) -> bool {
    let machinery = call.machinery();
    let image =
        machinery.image_at(call.caller).and_then(|placed| machinery.images.get(&placed.name));
    image.is_some_and(|image| image.imports().any(|import| import.name == "GetEnvironmentStrings"))
}

fn narrow(units: &[u16]) -> Vec<u8> {
    text::encode(&String::from_utf16_lossy(units)).into_owned()
}

fn file_name(call: &mut Call, width: usize) -> Outcome<u32> {
    let [_, buffer, size] = call.words()?;
    let Some(most) = (size as usize).checked_sub(1) else { return Ok(0) };
    let name = &PROGRAM[..PROGRAM.len().min(most)];
    let units = name.bytes().chain([0]).flat_map(|byte| [byte, 0].into_iter().take(width));
    call.write(buffer, &units.collect::<Vec<_>>()).map(|()| name.len() as u32)
}

fn module_handle(call: &mut Call, read: fn(&Call, u32) -> Outcome<Vec<u8>>) -> Outcome<u32> {
    Ok(match call.word()? {
        0 => call.machinery().image_at(call.caller).map_or(0, |image| image.base),
        // From 2005 on, Microsoft's library gives up without this, though it needs nothing in it.
        name if read(call, name)?.eq_ignore_ascii_case(b"kernel32.dll") => GATES.start,
        _ => 0,
    })
}

/// Copies text between characters of one byte and of two, as Latin-1.
fn convert(call: &mut Call, from: u32, to: u32) -> Outcome<u32> {
    let [_, _, source, count, target, room] = call.words()?;
    let count = match (count.cast_signed(), from) {
        (0.., _) => count,
        (_, 1) => call.string(source)?.len() as u32 + 1,
        _ => call.wide_string(source)?.len() as u32 + 1,
    };
    if room != 0 && room < count || !call.machinery().machine.memory.allows(source, 1, Access::READ)
    {
        return Ok(0);
    } else if room != 0 {
        let units = call.read(source, count.saturating_mul(from))?;
        let latin = units
            .chunks(from as usize)
            .map(|unit| if unit[1..] > [0][..] { b'?' } else { unit[0] });
        call.write(
            target,
            &latin.flat_map(|byte| [byte, 0].into_iter().take(to as usize)).collect::<Vec<_>>(),
        )?;
    }
    Ok(count)
}
