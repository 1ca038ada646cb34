//! Descent 3 levels: reading, writing, geometry and checksums.
