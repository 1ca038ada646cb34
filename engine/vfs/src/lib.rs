//! The Descent 3 virtual filesystem: archives and folders under one set of names.
