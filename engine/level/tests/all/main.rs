//! Tests of reading, writing and checksums through the public interface.

mod real;
