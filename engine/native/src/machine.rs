//! The two things that Rust cannot say: leaving a module that will not return, and taking a C
//! call of any signature. Both are written for the System V convention of x86-64.
#![allow(unsafe_code)]

use std::cell::Cell;

use adit_host::{Arguments, Fault};

/// Whether modules can be loaded on this platform.
pub(crate) const IS_SUPPORTED: bool = cfg!(all(target_arch = "x86_64", unix));

/// Where [`escape`] goes: the stack pointer at a call into a module.
#[derive(Default)]
#[repr(transparent)]
pub(crate) struct Landing(Cell<usize>);

impl Landing {
    /// The bytes of stack between the landing and the caller.
    pub(crate) fn depth(&self) -> usize {
        let here = 0u8;
        self.0.get().saturating_sub(std::ptr::from_ref(&here).addr())
    }
}

/// The arguments of a module's call: in registers while those of their kind last, then in words on
/// the stack.
#[derive(Clone, Copy, Default)]
pub(crate) struct Registers<'a> {
    integers: &'a [u64],
    floats: &'a [u64],
    stack: *const u64,
}

fn next(registers: &mut &[u64], stack: &mut *const u64) -> u64 {
    registers.split_off_first().copied().unwrap_or_else(|| {
        let word = std::mem::replace(stack, stack.wrapping_add(1));
        // SAFETY: a function takes only what its signature has, which the module has passed.
        unsafe { word.read() }
    })
}

impl Arguments for Registers<'_> {
    fn word(&mut self) -> Result<u64, Fault> {
        Ok(next(&mut self.integers, &mut self.stack))
    }

    fn float(&mut self) -> Result<f32, Fault> {
        Ok(f32::from_bits(next(&mut self.floats, &mut self.stack) as u32))
    }

    fn double(&mut self) -> Result<f64, Fault> {
        Ok(f64::from_bits(next(&mut self.floats, &mut self.stack)))
    }
}

pub(crate) use system::{escapable, escape, function_address};

#[cfg(all(target_arch = "x86_64", unix))]
mod system {
    use std::arch::naked_asm;
    use std::ffi::c_void;

    use adit_host::{Answer, BRIDGE};

    use super::{Landing, Registers};

    /// Runs `call`, and gives `None` if it ends in [`escape`]. This is `setjmp`, made to return
    /// only once. Being `Copy`, neither `call` nor its result has a destructor to skip.
    pub(crate) fn escapable<F: FnOnce() -> R + Copy, R: Copy>(
        landing: &Landing,
        call: F,
    ) -> Option<R> {
        extern "C" fn run<F: FnOnce() -> R + Copy, R>(job: *mut c_void) {
            // SAFETY: it is the pair below, which nothing else uses meanwhile.
            let (call, result) = unsafe { &mut *job.cast::<(F, Option<R>)>() };
            *result = Some(call());
        }
        let mut job = (call, None::<R>);
        save_and_call((&raw mut job).cast(), landing, run::<F, R>);
        job.1
    }

    /// Pushes the registers that a callee must keep, so that `escape` can return in its place.
    /// The frame pointer and the unwinding notes are for debuggers.
    #[unsafe(naked)]
    extern "C" fn save_and_call(
        job: *mut c_void,
        landing: &Landing,
        run: extern "C" fn(*mut c_void),
    ) {
        naked_asm!(
            ".cfi_startproc",
            "push rbp; mov rbp, rsp",
            ".cfi_def_cfa rbp, 16",
            ".cfi_offset rbp, -16",
            "push rbx; push r12; push r13; push r14; push r15",
            // This aligns the stack, and finds the landing again after the call.
            "push rsi",
            "mov [rsi], rsp",
            "call rdx",
            "mov rdi, [rsp]",
            "jmp {escape}",
            ".cfi_endproc",
            escape = sym escape,
        )
    }

    /// Returns from the [`escapable`] that has this landing.
    ///
    /// # Safety
    /// That call must be under way on this thread, and no Rust frame since may own anything.
    #[unsafe(naked)]
    pub(crate) unsafe extern "C" fn escape(landing: &Landing) -> ! {
        naked_asm!(
            "mov rsp, [rdi]",
            "pop rsi; pop r15; pop r14; pop r13; pop r12; pop rbx; pop rbp",
            "ret",
        )
    }

    const CALL_SIZE: u64 = 5;

    /// The C entry point of the function at a place of the table.
    pub(crate) fn function_address(place: usize) -> u64 {
        entry_points as *const () as u64 + place as u64 * CALL_SIZE
    }

    /// One instruction for each place. Where it would return to tells which was called.
    #[unsafe(naked)]
    extern "C" fn entry_points() {
        naked_asm!(".rept {count}", "call {spill}", ".endr", count = const BRIDGE.end, spill = sym spill)
    }

    /// Puts the six integer and eight float registers of a call in memory, and takes the results
    /// from the first three words there.
    #[unsafe(naked)]
    extern "C" fn spill() {
        naked_asm!(
            ".cfi_startproc",
            "pop r11",
            "push rbp; mov rbp, rsp",
            ".cfi_def_cfa rbp, 16",
            ".cfi_offset rbp, -16",
            "sub rsp, 64",
            "movq [rsp], xmm0; movq [rsp + 8], xmm1; movq [rsp + 16], xmm2; movq [rsp + 24], xmm3",
            "movq [rsp + 32], xmm4; movq [rsp + 40], xmm5",
            "movq [rsp + 48], xmm6; movq [rsp + 56], xmm7",
            "push r9; push r8; push rcx; push rdx; push rsi; push rdi",
            "mov rdi, r11; mov rsi, rsp; lea rdx, [rbp + 16]",
            "call {serve}",
            "mov rax, [rsp]; movq xmm0, [rsp + 8]; movq xmm1, [rsp + 16]",
            "leave",
            "ret",
            ".cfi_endproc",
            serve = sym serve,
        )
    }

    extern "C" fn serve(after_entry: u64, words: &mut [u64; 14], stack: *const u64) {
        let place = (after_entry - function_address(1)) / CALL_SIZE;
        let (integers, floats) = words.split_at(6);
        let bits = |number: f32| u64::from(number.to_bits());
        let arguments = Registers { integers, floats, stack };
        let results = match crate::frame::serve(Some(place as usize), arguments) {
            Answer::Nothing => [0; 3],
            // Modules declare the `int` of `AI_AddGoal` as a `float`.
            Answer::Word(word) => [word, bits(word as i32 as f32), 0],
            Answer::Float(number) => [0, bits(number), 0],
            Answer::Double(number) => [0, number.to_bits(), 0],
            Answer::Vector(vector) => [0, bits(vector.x) | bits(vector.y) << 32, bits(vector.z)],
        };
        words[..results.len()].copy_from_slice(&results);
    }
}

/// Lets the crate compile where it refuses to load modules.
#[cfg(not(all(target_arch = "x86_64", unix)))]
mod system {
    use super::Landing;

    pub(crate) fn escapable<R>(_: &Landing, call: impl FnOnce() -> R) -> Option<R> {
        Some(call())
    }

    pub(crate) unsafe fn escape(_: &Landing) -> ! {
        std::process::abort()
    }

    pub(crate) fn function_address(_: usize) -> u64 {
        0
    }
}
