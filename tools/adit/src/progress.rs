//! Progress bars, shown only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar of `length` steps that clears itself when dropped.
pub(crate) fn bar(length: u64, task: &str) -> ProgressBar {
    if !log::log_enabled!(log::Level::Info) {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} ({eta} left)")
        .expect("the template is well formed");
    ProgressBar::new(length)
        .with_style(style)
        .with_message(adit_bytes::text::printable(task).into_owned())
        .with_finish(ProgressFinish::AndClear)
}
