//! Osiris, the host of Descent 3 level scripts.
