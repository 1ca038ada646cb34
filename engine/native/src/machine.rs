//! The two things that Rust cannot say: leaving a module that will not return, and taking C's
//! variable arguments. Both are written for the System V convention of x86-64.
#![allow(unsafe_code)]

use std::cell::Cell;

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

pub(crate) use system::{add_goal, escapable, escape};

#[cfg(all(target_arch = "x86_64", unix))]
mod system {
    use std::arch::naked_asm;
    use std::ffi::c_void;

    use super::Landing;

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

    /// `AI_AddGoal`. Its first extra word and its one double come in registers, as named ones
    /// would; the address of the rest is added as a last argument. The slot is returned both as
    /// the `int` that the game's host gives and as the `float` that modules declare.
    #[unsafe(naked)]
    pub(crate) extern "C" fn add_goal() {
        naked_asm!(
            "lea rax, [rsp + 8]",
            "push rax",
            "call {serve}",
            "pop rcx",
            "cvtsi2ss xmm0, eax",
            "ret",
            serve = sym crate::table::add_goal,
        )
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

    pub(crate) use crate::table::add_goal;
}
