//! Tests of the whole crate, on models put together byte by byte and on published ones.

mod convert;
mod damage;
mod rays;
mod real;
mod round_trip;
mod sample;

use adit_pof::{FindingKind, Model, Target};

fn parse(bytes: &[u8]) -> Model {
    Model::parse(bytes).unwrap().value
}

fn convert(bytes: &[u8], target: Target) -> Vec<u8> {
    parse(bytes).convert(target).unwrap().value.to_bytes().unwrap()
}

/// The offsets of what a check finds of one kind.
fn found(bytes: &[u8], kind: FindingKind) -> Vec<usize> {
    let findings = adit_pof::check(bytes).unwrap().findings;
    findings.iter().filter(|finding| finding.kind == kind).map(|finding| finding.offset).collect()
}

fn offset_of(bytes: &[u8], id: &[u8]) -> usize {
    bytes.windows(id.len()).position(|window| window == id).unwrap()
}
