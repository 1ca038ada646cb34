//! The interpreter against the processor that runs these tests, and against hostile code.

mod cases;
mod forms;
mod functions;
mod safety;

use std::path::Path;
use std::process::Command;

/// What a 32-bit Linux program prints, or `None` if this machine cannot run one.
fn run_natively(program: &Path) -> Option<Vec<u8>> {
    // Another thread's child can hold the new file open for a moment, which makes it busy.
    let is_busy = |error: &std::io::Error| error.kind() == std::io::ErrorKind::ExecutableFileBusy;
    let mut attempts = std::iter::repeat_with(|| Command::new(program).output());
    let Some(Ok(output)) = attempts.find(|attempt| !attempt.as_ref().is_err_and(is_busy)) else {
        adit_testkit::skip("this machine cannot run 32-bit x86 Linux programs");
        return None;
    };
    assert!(output.status.success(), "the real processor stopped with {}", output.status);
    Some(output.stdout)
}
