//! `adit` with no command: the whole chain on the built-in mission.

use std::path::Path;

use adit_boa::Status;
use adit_level::{Dialect, Level};
use adit_window::Display;
use anyhow::{Context, Result};
use serde_json::json;

use super::{Outcome, boa, play};
use crate::options::Options;
use crate::output;
use crate::picture::{self, LazyGpu, LevelView, Shot};
use crate::source::{LoadedLevel, Mounts};
use crate::terminal::{print_json, say};

const PICTURE: &str = "adit.png";

pub(super) fn run(options: &Options) -> Result<Outcome> {
    let step = |line: String| if options.json { Ok(()) } else { say!("{line}") };
    let mut loaded = Mounts::new(options)?.load(None, None)?;
    let name = loaded.name.clone();
    step(format!("mounted    {}", adit_data::MISSION_FILE))?;
    step(format!("loaded     {name}: {} rooms", loaded.level.rooms.count()))?;

    let report = rebuild(&mut loaded).context(name.clone())?;
    let milliseconds = (report.path_time + report.visibility_time).as_secs_f64() * 1000.0;
    step(format!(
        "built      its BOA in {milliseconds:.1} ms: {} visible pairs",
        report.visible_pairs
    ))?;
    let status = Status::of(&loaded.level);
    let (is_valid, checksum) = (status.is_valid(), status.checksum(Dialect::Vc6));
    step(format!(
        "checked    {}: VC6 checksum {checksum}",
        if is_valid { "valid" } else { "NOT VALID" }
    ))?;

    match Display::connect() {
        Ok(display) if !options.json => return play::built_in(&display, options),
        Ok(_) => {}
        Err(reason) => log::debug!("{reason}"),
    }
    let mut view = LevelView::new(LazyGpu::default().get()?, loaded)?;
    let shot = Shot::default();
    let image = view.picture_of(&view.scene(&shot)?, &shot)?;
    output::write_file(Path::new(PICTURE), &picture::png_bytes(&image)?)?;
    step(format!("rendered   {PICTURE}, as there is no display to play on; see adit --help"))?;
    if options.json {
        print_json(&json!({
            "name": name,
            "visible_pairs": report.visible_pairs,
            "valid": is_valid,
            "checksum": checksum,
            "output": PICTURE,
        }))?;
    }
    Ok(if is_valid { Outcome::Fine } else { Outcome::ProblemsFound })
}

/// Builds a new table, and goes on with the level as the game would read it from the file.
fn rebuild(loaded: &mut LoadedLevel) -> Result<adit_boa::Report> {
    let mut settings = adit_boa::Options::default();
    settings.textures = boa::textures(loaded);
    let report = adit_boa::rebuild(&mut loaded.level, &settings, &|_, _| {})?;
    loaded.level = Level::parse(&loaded.level.to_bytes()?)?.value;
    Ok(report)
}
