//! `adit boa map`.

mod drawing;
mod plan;
mod raster;
mod svg;

use std::path::PathBuf;

use adit_boa::{Status, Table, visibility};
use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::json;

use self::plan::Subject;
use super::places;
use crate::commands::Outcome;
use crate::input::has_extension;
use crate::options::Options;
use crate::output;
use crate::source::LevelArgs;
use crate::terminal::{print_json, say};

#[derive(Debug, Args)]
pub(crate) struct MapArgs {
    #[command(flatten)]
    level: LevelArgs,
    /// The picture to write: .png or .svg
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Show what this place sees: a room's number or name, `outdoors` or `region:N`
    /// [default: the room of start 0]
    #[arg(long, value_name = "PLACE")]
    room: Option<String>,
    /// Show the route to this place [default: the farthest]
    #[arg(long, value_name = "PLACE")]
    to: Option<String>,
    /// Show the file's visibility instead of a freshly built one
    #[arg(long)]
    stored_boa: bool,
    /// Width in pixels
    #[arg(long, value_name = "N", default_value_t = 1400, value_parser = clap::value_parser!(u16).range(400..=8000))]
    width: u16,
}

pub(super) fn run(arguments: &MapArgs, options: &Options) -> Result<Outcome> {
    let path = &arguments.output;
    let is_svg = has_extension(path, "svg");
    ensure!(is_svg || has_extension(path, "png"), "{} must end in .png or .svg", path.display());
    let mut loaded = arguments.level.load(options)?;
    let (name, textures) = (loaded.name.clone(), super::textures(&loaded));
    let is_usable = !arguments.stored_boa || Status::of(&loaded.level).visibility_fits();
    ensure!(is_usable, "{name} has no valid stored visibility; leave out --stored-boa");
    let (mut table, _) = Table::load(&mut loaded.level, &textures).context(name.clone())?;
    let level = &loaded.level;
    if !arguments.stored_boa {
        let built = visibility::compute(level, &textures.visibility_settings(level), &|_, _| {});
        table.set_visibility(|a, b| built.sees(a, b));
    }

    let place = |word: &Option<String>| {
        word.as_ref()
            .map(|word| places::parse(word, level, &table).context(name.clone()))
            .transpose()
    };
    let viewer = place(&arguments.room)?.or_else(|| places::start(level, &table));
    let viewer = viewer.with_context(|| format!("{name} has no indoor room"))?;
    let route = match place(&arguments.to)? {
        Some(goal) => table.route(viewer, goal).or_else(|| {
            log::warn!("{name}: there is no route to {}", places::name(level, goal));
            None
        }),
        None => (0..level.rooms.slots())
            .filter_map(|goal| table.route(viewer, goal))
            .max_by_key(Vec::len),
    };
    let subject =
        Subject { name: &name, level, table: &table, viewer, route: route.unwrap_or_default() };
    let drawing = plan::draw(&subject, arguments.width.into());
    let bytes = if is_svg { svg::text(&drawing).into_bytes() } else { raster::png(&drawing)? };
    output::write_file(path, &bytes)?;
    if options.json {
        print_json(
            &json!({ "room": viewer, "sees": subject.seen().collect::<Vec<_>>(), "route": subject.route }),
        )?;
    } else {
        say!("wrote {}", path.display())?;
    }
    Ok(Outcome::Fine)
}
