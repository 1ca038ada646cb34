//! Log lines on standard error.

use std::io::Write;

use log::{Level, LevelFilter};

use crate::options::Options;
use crate::terminal::printable_lines;

/// Starts logging at the level that `-v`, `-q` and `RUST_LOG` ask for.
pub(crate) fn start(options: &Options) {
    let (ours, dependencies) = match (options.quiet, options.verbose) {
        (true, _) => (LevelFilter::Error, LevelFilter::Off),
        (_, 0) => (LevelFilter::Info, LevelFilter::Off),
        (_, 1) => (LevelFilter::Debug, LevelFilter::Warn),
        _ => (LevelFilter::Trace, LevelFilter::Info),
    };
    let mut logger = env_logger::Builder::new();
    match std::env::var("RUST_LOG") {
        Ok(filters) if !filters.is_empty() && !options.quiet && options.verbose == 0 => {
            logger.parse_filters(&filters)
        }
        _ => logger.filter_level(dependencies).filter_module("adit", ours),
    };
    logger.format(|line, record| {
        let label = match record.level() {
            Level::Error => "error: ",
            Level::Warn => "warning: ",
            Level::Info => "",
            Level::Debug | Level::Trace => "debug: ",
        };
        writeln!(line, "{label}{}", printable_lines(&record.args().to_string()))
    });
    logger.init();
}
