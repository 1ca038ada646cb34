//! Standard output and error. Text from files cannot steer the terminal through here, and a
//! closed pipe does not stop a command before its files are written.

use std::io::{self, ErrorKind, Write};

use adit_bytes::text::printable;
use anyhow::{Context, Result};

/// Prints one line on standard output, like `println!`, and returns a `Result`.
macro_rules! say {
    () => { $crate::terminal::print_line("") };
    ($($format:tt)+) => { $crate::terminal::print_line(&format!($($format)+)) };
}
pub(crate) use say;

/// Prints one line. Line breaks in it are escaped, since they could forge a line of the report.
pub(crate) fn print_line(line: &str) -> Result<()> {
    write_stdout(&printable(line))
}

/// Prints text of several lines.
pub(crate) fn print_text(text: &str) -> Result<()> {
    write_stdout(&printable_lines(text.trim_end_matches('\n')))
}

/// Prints source code, whose tabs are kept.
pub(crate) fn print_source(text: &str) -> Result<()> {
    let parts: Vec<_> = text.trim_end_matches('\n').split('\t').map(printable_lines).collect();
    write_stdout(&parts.join("\t"))
}

/// Prints the one value of `--json`.
pub(crate) fn print_json(value: &impl serde::Serialize) -> Result<()> {
    write_stdout(&serde_json::to_string_pretty(value)?)
}

/// Says why a command failed, whatever the log level.
pub(crate) fn report_error(error: &anyhow::Error) {
    // With standard error gone too, the exit status is all that can be said.
    let _ = writeln!(io::stderr(), "error: {}", printable_lines(&format!("{error:#}")));
}

/// Escapes control characters but keeps line breaks.
pub(crate) fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

fn write_stdout(text: &str) -> Result<()> {
    match writeln!(io::stdout().lock(), "{text}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}
