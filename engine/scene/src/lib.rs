//! What a frame shows, as plain data.
