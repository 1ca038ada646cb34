//! Builds Descent 3 levels from code.
