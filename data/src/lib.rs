//! The built-in mission of Adit.
