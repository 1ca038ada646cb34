//! End-to-end tests: the `adit` binary, run as its users run it.

mod command_line;
mod hog;
mod pof;
mod run;
