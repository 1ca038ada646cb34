//! The SDL2 window, input and sound device of Adit.
