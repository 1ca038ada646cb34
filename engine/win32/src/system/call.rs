//! A call from a module to the system: its arguments, and checked access to what they point at.

use std::cell::RefMut;

use adit_bytes::text;
use adit_x86::Register;

use crate::machinery::Machinery;
use crate::process::{Process, Serve};
use crate::stop::Outcome;

const LONGEST_LINE: usize = 1000;

pub(crate) struct Call<'a, 'b> {
    pub(crate) process: &'a Process,
    pub(crate) serve: &'a mut Serve<'b>,
    /// The address of the next argument.
    pub(crate) next: u32,
    /// The address that it returns to.
    pub(crate) caller: u32,
}

impl<'a> Call<'a, '_> {
    pub(super) fn machinery(&self) -> RefMut<'a, Machinery> {
        self.process.machinery()
    }

    /// The next argument.
    pub(super) fn word(&mut self) -> Outcome<u32> {
        let word = self.read_u32(self.next)?;
        self.next = self.next.wrapping_add(4);
        Ok(word)
    }

    pub(super) fn words<const N: usize>(&mut self) -> Outcome<[u32; N]> {
        let mut words = [0; N];
        for word in &mut words {
            *word = self.word()?;
        }
        Ok(words)
    }

    pub(super) fn long(&mut self) -> Outcome<u64> {
        let [low, high] = self.words()?;
        Ok(u64::from(high) << 32 | u64::from(low))
    }

    pub(super) fn double(&mut self) -> Outcome<f64> {
        self.long().map(f64::from_bits)
    }

    /// The string that the next argument points at.
    pub(super) fn text(&mut self) -> Outcome<Vec<u8>> {
        let address = self.word()?;
        self.string(address)
    }

    /// Goes on with the arguments in the `va_list` that is the next argument.
    pub(super) fn enter_list(&mut self) -> Outcome<&mut Self> {
        self.next = self.word()?;
        Ok(self)
    }

    pub(super) fn read_u32(&self, address: u32) -> Outcome<u32> {
        Ok(self.machinery().machine.memory.read_u32(address)?)
    }

    pub(super) fn write_u32(&self, address: u32, value: u32) -> Outcome {
        self.write(address, &value.to_le_bytes())
    }

    pub(super) fn read(&self, address: u32, size: u32) -> Outcome<Vec<u8>> {
        self.machinery().read(address, size)
    }

    pub(super) fn write(&self, address: u32, bytes: &[u8]) -> Outcome {
        self.machinery().write(address, bytes)
    }

    pub(super) fn string(&self, address: u32) -> Outcome<Vec<u8>> {
        self.machinery().string(address, None)
    }

    /// A string that need not end within `most` bytes.
    pub(super) fn string_within(&self, address: u32, most: u32) -> Outcome<Vec<u8>> {
        self.machinery().string(address, Some(most))
    }

    /// A string of 16-bit characters.
    pub(super) fn wide_string(&self, address: u32) -> Outcome<Vec<u16>> {
        let (mut units, mut machinery) = (Vec::new(), self.machinery());
        loop {
            machinery.charge(1)?;
            let at = address.wrapping_add(2 * units.len() as u32);
            match u16::from_le_bytes(machinery.machine.memory.read(at)?) {
                0 => return Ok(units),
                unit => units.push(unit),
            }
        }
    }

    /// Writes a string and its NUL, and gives its address.
    pub(super) fn write_string(&self, address: u32, string: &[u8]) -> Outcome<u32> {
        self.write(address, string)?;
        self.write(address.wrapping_add(string.len() as u32), &[0]).map(|()| address)
    }

    /// Gives a result in EDX and EAX.
    pub(super) fn give_long(&self, value: u64) -> Outcome<u32> {
        self.machinery().machine.registers[Register::Edx] = (value >> 32) as u32;
        Ok(value as u32)
    }

    /// Gives a result on the x87's stack.
    pub(super) fn give_float(&self, value: f64) -> Outcome<u32> {
        self.machinery().machine.registers.push_float(same_nan(value));
        Ok(0)
    }

    /// Calls a function of the module.
    pub(super) fn call_back(&mut self, function: u32, arguments: &[u32]) -> Outcome<u32> {
        self.process.call(function, arguments, self.serve)
    }

    /// Keeps a character until its line is complete. MinGW's `printf` gives them one by one.
    pub(super) fn print_byte(&self, byte: u8) {
        self.machinery().unprinted.push(byte);
        if byte == b'\n' || self.machinery().unprinted.len() >= LONGEST_LINE {
            let line = std::mem::take(&mut self.machinery().unprinted);
            self.print(&line);
        }
    }

    /// Logs what a module prints.
    pub(super) fn print(&self, printed: &[u8]) {
        const MOST_LINES: u32 = 1000;
        let (printed, mut machinery) = (printed.trim_ascii(), self.machinery());
        machinery.lines_printed = machinery.lines_printed.saturating_add(1);
        let level = if machinery.lines_printed <= MOST_LINES {
            log::Level::Info
        } else {
            log::Level::Trace
        };
        if !printed.is_empty() && log::log_enabled!(level) {
            let line = text::decode_name(&printed[..printed.len().min(LONGEST_LINE)]);
            let module = machinery.image_at(self.caller).map_or("a module", |image| &image.name);
            log::log!(level, "{module} prints: {}", text::printable(&line));
        }
    }
}

/// Hosts differ in the bits of the NaNs that they make.
pub(super) fn same_nan(value: f64) -> f64 {
    if value.is_nan() { f64::from_bits(0xFFF8 << 48) } else { value }
}
