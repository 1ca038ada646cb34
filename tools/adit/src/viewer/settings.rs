//! The options of commands that open a window, and where the bindings file is.

use std::path::PathBuf;

use adit_window::{Bindings, WindowOptions};
use anyhow::{Context, Result};
use clap::Args;

use crate::input::read_file;
use crate::picture::parse_size;

const FULL_VOLUME: u8 = 100;

#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = "Window")]
pub(crate) struct WindowArgs {
    /// The size of the window [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub(crate) size: Option<[u32; 2]>,
    /// Fill the screen
    #[arg(long, alias = "fullscreen")]
    pub(crate) full_screen: bool,
    /// Do not wait for the screen's refresh
    #[arg(long)]
    pub(crate) no_vsync: bool,
    /// Smooth edges
    #[arg(long)]
    pub(crate) multisample: bool,
    /// Start paused
    #[arg(long)]
    pub(crate) paused: bool,
    /// The volume in percent; 0 opens no sound device [default: 100]
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(0..=100))]
    pub(crate) volume: Option<u8>,
    /// A file of key bindings [default: adit/bindings.txt in your settings folder, if it exists]
    #[arg(long, value_name = "FILE")]
    pub(crate) bindings: Option<PathBuf>,
    /// Where screenshots, regression cases, demos and saved games made by key go [default: the current folder]
    #[arg(long, value_name = "DIR")]
    pub(crate) save_to: Option<PathBuf>,
}

/// A file in the user's settings folder, whether or not it exists.
pub(super) fn settings_file(name: &str) -> Option<PathBuf> {
    let named =
        |variable| std::env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from);
    let folder = if cfg!(windows) {
        named("APPDATA")
    } else {
        named("XDG_CONFIG_HOME").or_else(|| Some(std::env::home_dir()?.join(".config")))
    };
    Some(folder?.join("adit").join(name))
}

impl WindowArgs {
    pub(crate) fn bindings(&self) -> Result<Bindings> {
        let Some(path) = self
            .bindings
            .clone()
            .or_else(|| settings_file("bindings.txt").filter(|path| path.exists()))
        else {
            return Ok(Bindings::default());
        };
        let parsed = Bindings::parse(&read_file(&path, Bindings::MAX_FILE_SIZE)?);
        Ok(parsed.with_context(|| path.display().to_string())?.logged(path.display()))
    }

    pub(crate) fn window_options(&self) -> WindowOptions {
        let mut options = WindowOptions::default();
        options.size = self.size.unwrap_or(options.size);
        (options.full_screen, options.vsync) = (self.full_screen, !self.no_vsync);
        options
    }

    pub(super) fn volume(&self) -> f32 {
        f32::from(self.volume.unwrap_or(FULL_VOLUME)) / f32::from(FULL_VOLUME)
    }
}
