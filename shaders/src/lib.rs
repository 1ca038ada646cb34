//! The WGSL shaders of Adit.
