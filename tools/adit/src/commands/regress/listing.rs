//! The cameras of a suite for other renderers, as a list or as a demo. Neither needs a driver.

use std::path::Path;

use adit_demo::{Demo, DemoWriter, Header, Location, Pose, Record};
use adit_game::{Recorder, Replay};
use adit_regress::{Case, Subject, Viewpoint};
use adit_scene::{Camera, angles};
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::draw::{Files, shot};
use super::painter::as_argument;
use super::suite::{Entry, Suite};
use crate::commands::Outcome;
use crate::commands::demo::DemoFile;
use crate::options::Options;
use crate::output;
use crate::picture::camera_in;
use crate::source::LoadedLevel;
use crate::terminal::{print_json, say};

/// How long a demo stays at each camera.
const SECONDS_PER_CASE: f32 = 0.5;

/// Finds each case's camera, and keeps the last level open.
pub(super) struct Resolver {
    options: Options,
    open: Option<(Files, LoadedLevel, Option<DemoFile>)>,
}

impl Resolver {
    pub(super) fn new(options: &Options) -> Self {
        Self { options: options.clone(), open: None }
    }

    /// The level, the camera and the game time. A model or an image has none.
    fn resolve(&mut self, case: &Case) -> Result<Option<(&LoadedLevel, Camera, f32)>> {
        if !matches!(case.subject, Subject::Level { .. } | Subject::Demo { .. }) {
            return Ok(None);
        }
        let files = Files::of(case)?;
        let (_, loaded, demo) = match self.open.take().filter(|(open, ..)| *open == files) {
            Some(open) => self.open.insert(open),
            None => {
                let (loaded, demo) = files.level(&files.mounts(&self.options)?)?;
                self.open.insert((files, loaded, demo))
            }
        };
        if let (Some(file), &Subject::Demo { frame, .. }) = (demo, &case.subject) {
            file.require_frame(frame)?;
            let mut replay = Replay::new(&file.demo, DemoFile::stage(loaded)?);
            replay.seek_frame(frame);
            let scene = replay.scene();
            return Ok(Some((loaded, scene.camera, scene.time)));
        }
        let camera = camera_in(&loaded.level, &loaded.name, &shot(case)?)?;
        Ok(Some((loaded, camera, case.time)))
    }

    /// All that another renderer needs, with defaults filled in.
    pub(super) fn describe(&mut self, entry: &Entry, case: &Case) -> Result<Value> {
        // Through its shortest text, so that 0.1 stays 0.1.
        let number = |value: f32| json!((value + 0.0).to_string().parse::<f64>().ok());
        let text = |path: &Path| path.display().to_string();
        let mut values = json!({
            "name": entry.name, "case": text(&entry.path), "level": null, "select": null,
            "camera": null, "room": null, "fov": number(case.field_of_view), "time": number(case.time),
            "size": case.size, "width": case.size[0], "height": case.size[1],
            "mounts": case.mounts.iter().map(|mount| text(mount)).collect::<Vec<_>>(),
        });
        match &case.subject {
            Subject::Model(file) => values["model"] = text(file).into(),
            Subject::Image(file) => values["image"] = text(file).into(),
            Subject::Demo { file, frame, .. } => {
                (values["demo"], values["frame"]) = (text(file).into(), (*frame).into());
            }
            _ => {}
        }
        let Some((loaded, camera, time)) = self.resolve(case)? else { return Ok(values) };
        let numbers = match case.viewpoint {
            Some(Viewpoint::Camera { position, angles, .. }) => [position.to_array(), angles],
            _ => [camera.position.to_array(), angles(camera.orientation)].map(|it| it.map(tidy)),
        };
        let numbers = numbers.into_iter().flatten();
        values["level"] = loaded.source.path().map_or(adit_data::MISSION_FILE.into(), text).into();
        values["select"] = loaded.name.clone().into();
        (values["camera"], values["room"]) = (numbers.map(number).collect(), camera.room.into());
        (values["fov"], values["time"]) = (number(camera.field_of_view), number(time));
        Ok(values)
    }
}

/// To four decimals: what lies beyond them in a computed camera is noise.
fn tidy(value: f32) -> f32 {
    ((f64::from(value) * 1e4).round() / 1e4) as f32
}

pub(super) fn list(suite: &Suite, options: &Options) -> Result<Outcome> {
    let (mut resolver, mut cases, mut outcome) =
        (Resolver::new(options), Vec::new(), Outcome::Fine);
    for entry in suite.in_drawing_order() {
        match entry.case().and_then(|case| resolver.describe(entry, case)) {
            Ok(values) => cases.push(values),
            Err(error) => {
                log::error!("{}: {error:#}", entry.name);
                outcome = Outcome::UnusableInput;
            }
        }
    }
    cases.sort_by(|a, b| a["name"].as_str().cmp(&b["name"].as_str()));
    if options.json {
        return print_json(&json!({ "cases": cases })).map(|()| outcome);
    }
    for case in &cases {
        let keys = ["level", "select", "model", "image", "camera", "room", "fov", "time", "size"];
        let given = keys.into_iter().filter(|key| !case[key].is_null());
        let words: Vec<_> =
            given.map(|key| format!("{key}={}", as_argument(key, &case[key]))).collect();
        say!("{}: {}", as_argument("name", &case["name"]), words.join(" "))?;
    }
    Ok(outcome)
}

/// Writes a demo whose frame `n` looks through the camera of the case that is listed `n`th.
pub(super) fn write_demo(suite: &Suite, path: &Path, options: &Options) -> Result<Outcome> {
    let mut entries: Vec<&Entry> = suite.entries.iter().collect();
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    let (mut resolver, mut begun, mut frames) = (Resolver::new(options), None, Vec::new());
    for entry in entries {
        let found =
            entry.case().and_then(|case| resolver.resolve(case)).context(entry.name.clone())?;
        let Some((loaded, camera, _)) = found else {
            log::warn!("{} shows no level, and is left out", entry.name);
            continue;
        };
        let level = (loaded.source.path().map(Path::to_owned), loaded.name.clone());
        let (first, start, slot, writer) = match &mut begun {
            Some(begun) => begun,
            None => {
                let stage = DemoFile::stage(loaded)?;
                let mission = loaded.source.archive_name().unwrap_or(&loaded.name);
                let header = Header::new(mission, loaded.number.try_into()?);
                let start = Demo::parse(&Recorder::start(&stage, header)?.finish()?)?.value;
                let (slot, writer) =
                    (stage.ship().handle().slot(), DemoWriter::new(start.header().clone()));
                begun.insert((level.clone(), start, slot as u16, writer))
            }
        };
        ensure!(
            *first == level,
            "a demo holds one level, but {} is in {} and others are in {}; choose with --only",
            entry.name,
            level.1,
            first.1
        );
        let cell = || {
            adit_level::terrain::cell_at(camera.position)
                .map(|cell| Location::outdoors(cell as u16))
        };
        let location = camera.room.map(|room| Location(room as u32)).or_else(cell);
        let location =
            location.with_context(|| format!("{}: its camera is outside the level", entry.name))?;
        if !frames.is_empty() {
            let time = start.header().start_time + SECONDS_PER_CASE * frames.len() as f32;
            writer.write(&Record::Frame { time, duration: SECONDS_PER_CASE })?;
        }
        let pose = Pose { location, position: camera.position, orientation: camera.orientation };
        writer.write(&Record::ShipPose { slot: *slot, pose, flags: 0 })?;
        frames.push(&entry.name);
    }
    let (_, start, _, writer) =
        begun.with_context(|| format!("{} has no case of a level", suite.name))?;
    output::write_file(path, &writer.finish(start.snapshot())?)?;
    if options.json {
        print_json(&json!({ "frames": frames }))?;
    } else {
        frames.iter().enumerate().try_for_each(|(frame, name)| say!("frame {frame}: {name}"))?;
    }
    Ok(Outcome::Fine)
}
