//! Descent 3 archives, missions, tables, images, models and sounds.
