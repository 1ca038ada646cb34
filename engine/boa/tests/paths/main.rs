//! Tests of the path build, the stored table and the queries.

mod real;
