//! End-to-end tests: the `adit` binary, run as its users run it.

mod boa_questions;
mod command_line;
mod demo;
mod hog;
mod inputs;
mod inspect;
mod levels;
#[cfg(unix)]
mod manual;
mod mission;
mod modules;
mod native;
mod pof;
mod regress;
mod release;
mod render;
mod render_suite;
mod run;
mod saves;
mod script;
mod window;
