//! Picks vector instructions at run time.
//!
//! The hot loops are plain element-wise arithmetic that the compiler vectorises. Rust never
//! fuses or reorders it, so every width gives the same bits.

/// The vector instructions in use.
#[derive(Clone, Copy, Debug)]
pub(super) struct Simd {
    #[cfg(target_arch = "x86_64")]
    avx2: bool,
}

impl Simd {
    /// The widest that this processor has.
    pub(super) fn detect() -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            avx2: std::arch::is_x86_feature_detected!("avx2"),
        }
    }

    /// Those that every processor of the target has.
    #[cfg(test)]
    pub(super) fn baseline() -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            avx2: false,
        }
    }

    /// Runs `kernel`, which gains only if it and what it calls are `#[inline(always)]`.
    #[inline(always)]
    #[cfg_attr(target_arch = "x86_64", expect(unsafe_code))]
    pub(super) fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            // SAFETY: `avx2` is only set once the processor is known to have it.
            return unsafe { with_avx2(kernel) };
        }
        kernel()
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn with_avx2<T>(kernel: impl FnOnce() -> T) -> T {
    kernel()
}

/// The lesser value. Unlike `f64::min`, it is one instruction.
#[inline(always)]
pub(super) fn lesser<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

/// The greater value.
#[inline(always)]
pub(super) fn greater<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}
