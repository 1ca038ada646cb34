//! Demos written by the port's own routines, and ones made here.

mod made;
mod playback;
mod real;
mod recovery;
