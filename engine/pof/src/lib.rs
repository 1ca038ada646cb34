//! FreeSpace POF models: reading, writing and conversion to version 2118.
