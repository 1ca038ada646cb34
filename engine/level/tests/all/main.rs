//! Tests of reading, writing and checksums through the public interface.

mod checksums;
mod faults;
mod old_versions;
mod real;
mod round_trip;
mod sample;
