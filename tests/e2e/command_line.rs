//! What holds for every command.

use crate::run::Scratch;

#[test]
fn version_and_completions_are_offered() {
    let scratch = Scratch::new();
    scratch.adit(&["--version"]).exits(0).says(env!("CARGO_PKG_VERSION"));
    scratch.adit(&["completions", "bash"]).exits(0).says("--mount");
}
