//! Tests of the path build, the stored table and the queries.

mod map;
mod real;
mod routes;
mod shapes;
mod stored;
