//! A running Descent 3 level, with no window or GPU.
