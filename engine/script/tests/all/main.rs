//! Tests of the host and the interpreter, in a small level built for them.

mod actions;
mod coverage;
mod host;
mod interpreter;
mod lab;
mod queries;
mod saving;
mod search;
mod timers;
