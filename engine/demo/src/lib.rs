//! Descent 3 demo recordings.
