//! Tests of reading and writing DALLAS scripts.

mod block;
mod cpp;
mod random;
mod text;

use adit_dallas::Program;

const PUMP: &str = include_str!("pump.dallas");

fn parse(source: impl AsRef<[u8]>) -> Program {
    Program::parse(source.as_ref()).unwrap_or_else(|error| panic!("{error}")).value
}

fn error(source: impl AsRef<[u8]>) -> String {
    Program::parse(source.as_ref()).unwrap_err().to_string()
}

fn warnings(source: &str) -> Vec<String> {
    let parsed = Program::parse(source.as_bytes()).unwrap();
    parsed.warnings.iter().map(ToString::to_string).collect()
}

fn cpp_of(program: &Program) -> String {
    adit_bytes::text::decode(&program.to_cpp("test.cpp").unwrap()).into_owned()
}

/// A script block from `nodes`, in which `|` ends a line and `<` and `>` enclose children.
fn block(version: i32, nodes: &str) -> String {
    let lines = nodes
        .replace(" < ", "|$$CHILD_BLOCK_START|")
        .replace(" >", "|$$CHILD_BLOCK_END")
        .replace('|', "\n");
    format!(
        "/*\n$$SCRIPT_BLOCK_START\nVERSION {version}\nNEXT_ID 1\n{lines}\n$$SCRIPT_BLOCK_END\n*/"
    )
}

/// The text of one level-start script with this body.
fn at_start(body: &str) -> String {
    format!("adit-dallas 1\nscript 0 \"Test\"\nwhen level start\ndo\n{body}\nend\n")
}
