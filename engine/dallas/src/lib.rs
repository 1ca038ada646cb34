//! DALLAS level scripts as source: parsing, printing and checking.
