//! `adit info`: what a level, a mission or a table holds.

use std::collections::BTreeMap;
use std::path::Path;

use adit_bytes::FileKind;
use adit_check::Usage;
use adit_formats::table::Table;
use adit_level::{GoalFlags, Level, Name, Object, ObjectType, RoomFlags};
use adit_vfs::{File, Mount, names};
use anyhow::Result;
use serde_json::{Value, json};

use super::Outcome;
use crate::options::Options;
use crate::source::{LevelArgs, LoadedLevel, Mounts};
use crate::terminal::{print_json, report_error, say};

pub(super) fn run(arguments: &LevelArgs, options: &Options) -> Result<Outcome> {
    let (mounts, path) = (Mounts::new(options)?, arguments.path.as_deref());
    let (mut levels, mut missions, mut tables) = (Vec::new(), Vec::new(), Vec::new());
    let mut failures: Vec<anyhow::Error> = Vec::new();
    if arguments.choice.is_some() {
        levels.push(level(&arguments.load(options)?));
    } else {
        match mounts.survey(path).and_then(|survey| survey.split()) {
            Ok((sources, unusable)) => {
                failures.extend(unusable.into_iter().map(Into::into));
                for source in &sources {
                    let package = source.package();
                    missions
                        .extend(source.mission().filter(|_| !source.is_single_level()).map(|it| {
                        json!({ "name": it.name, "path": source.to_string(), "author": it.author,
                            "single_player": it.single_player, "multiplayer": it.multiplayer })
                    }));
                    tables.extend(
                        package.tables().iter().filter_map(|name| package.mount().find(name)),
                    );
                    for packaged in source.distinct_levels() {
                        match source.load(packaged) {
                            Ok(loaded) => levels.push(level(&loaded)),
                            Err(error) => failures.push(error.into()),
                        }
                    }
                }
            }
            Err(error) => tables = path.and_then(|path| tables_at(&mounts, path)).ok_or(error)?,
        }
    }
    let tables = tables.iter().filter_map(|file| table(file).map_err(|it| failures.push(it)).ok());
    let all =
        json!({ "missions": missions, "levels": levels, "tables": tables.collect::<Value>() });
    if options.json {
        print_json(&all)?;
    } else {
        let parts = ["missions", "levels", "tables"].map(|key| all[key].as_array());
        parts.into_iter().flatten().flatten().try_for_each(print)?;
    }
    failures.iter().for_each(report_error);
    Ok(if failures.is_empty() { Outcome::Fine } else { Outcome::UnusableInput })
}

/// A table by itself, or those in an archive that has no levels.
fn tables_at(mounts: &Mounts, path: &Path) -> Option<Vec<File>> {
    let is_table = |file: &File| names::has_extension(file.name(), "gam");
    let file = mounts.find_file(path).ok()?;
    if is_table(&file) || file.kind().ok()? == FileKind::Table {
        return Some(vec![file]);
    }
    Some(Mount::from_file(&file).ok()?.files().filter(is_table).collect::<Vec<_>>())
        .filter(|it| !it.is_empty())
}

fn name(name: &Name) -> Value {
    if name.is_empty() { Value::Null } else { name.text().into() }
}

fn level(loaded: &LoadedLevel) -> Value {
    let level = &loaded.level;
    let rooms = level.rooms.iter().map(|(number, room)| {
        let traits = [(RoomFlags::EXTERNAL, "external"), (RoomFlags::DOOR, "door"), (RoomFlags::FOG, "fog"),
            (RoomFlags::ENERGY_CENTER, "energy"), (RoomFlags::SECRET, "secret")];
        let traits: Vec<_> = traits.iter().filter(|it| room.flags.contains(it.0)).map(|it| it.1).collect();
        json!({ "number": number, "name": name(&room.name), "faces": room.faces.len(), "traits": traits,
            "leads_to": room.portals.iter().map(|portal| portal.room).collect::<Vec<_>>() })
    });
    let doors = level.rooms.iter().filter_map(|(number, room)| {
        let is_own = |it: &&Object| it.object_type == ObjectType::DOOR && it.location.room() == Some(number);
        let door = room.door?;
        Some(json!({ "room": number, "name": level.objects.iter().find(is_own).map(|it| name(&it.name)),
            "page": level.door_names.get(door.kind as usize).map(name),
            "locked": door.flags.contains(adit_level::DoorFlags::LOCKED),
            "keys": (1..=8).filter(|key| door.keys >> (key - 1) & 1 == 1).collect::<Vec<u8>>() }))
    });
    let triggers = level
        .triggers
        .iter()
        .map(|it| json!({ "name": name(&it.name), "room": it.room, "face": it.face }));
    let paths =
        level.paths.iter().map(|it| json!({ "name": name(&it.name), "nodes": it.nodes.len() }));
    let matcens = level
        .generators
        .iter()
        .map(|it| json!({ "name": name(&it.name), "room": it.location.room() }));
    let goals = level.goals.list.iter().map(|it| {
        json!({ "name": name(&it.name), "primary": !it.flags.contains(GoalFlags::SECONDARY), "items": it.items.len() })
    });
    let mut uses = BTreeMap::<u16, usize>::new();
    level
        .rooms
        .iter()
        .flat_map(|(_, room)| &room.faces)
        .for_each(|face| *uses.entry(face.texture).or_default() += 1);
    let textures = uses
        .iter()
        .map(|(&it, faces)| json!({ "name": level.texture_name(it).map(name), "faces": faces }));
    let limits = Usage::of(level)
        .into_iter()
        .map(|it| json!({ "name": it.what, "used": it.used, "limit": it.limit }));
    json!({
        "name": loaded.name,
        "path": loaded.source.to_string(),
        "number": loaded.number,
        "title": name(&level.info.name),
        "designer": name(&level.info.designer),
        "version": level.version,
        "rooms": rooms.collect::<Value>(),
        "objects": level.objects.iter().map(|it| object(level, it)).collect::<Value>(),
        "doors": doors.collect::<Value>(),
        "triggers": triggers.collect::<Value>(),
        "paths": paths.collect::<Value>(),
        "matcens": matcens.collect::<Value>(),
        "goals": goals.collect::<Value>(),
        "textures": textures.collect::<Value>(),
        "limits": limits.collect::<Value>(),
    })
}

fn type_name(object_type: ObjectType) -> String {
    match object_type {
        ObjectType::ROBOT => "robot",
        ObjectType::PLAYER => "start",
        ObjectType::VIEWER => "viewpoint",
        ObjectType::POWERUP => "powerup",
        ObjectType::CAMERA => "camera",
        ObjectType::CLUTTER => "clutter",
        ObjectType::BUILDING => "building",
        ObjectType::DOOR => "door",
        ObjectType::SOUND_SOURCE => "sound source",
        ObjectType::WAYPOINT => "waypoint",
        ObjectType(other) => return format!("type {other}"),
    }
    .to_owned()
}

fn object(level: &Level, object: &Object) -> Value {
    json!({
        "number": object.handle.slot(),
        "name": name(&object.name),
        "type": type_name(object.object_type),
        "page": name(level.kind_name(object).unwrap_or(&object.sound.name)),
        "start": (object.object_type == ObjectType::PLAYER).then_some(object.kind),
        "room": object.location.room(),
        "position": object.position.to_array().map(|it| (f64::from(it) * 100.0).round() / 100.0),
    })
}

fn table(file: &File) -> Result<Value> {
    fn pages<P>(pages: &[P], describe: impl Fn(&P) -> (&String, &String)) -> Value {
        pages
            .iter()
            .map(describe)
            .map(|(name, file)| json!({ "name": name, "file": file }))
            .collect()
    }
    let table = file.parse(Table::parse)?;
    Ok(json!({
        "name": file.name(),
        "path": file.to_string(),
        "textures": pages(&table.textures, |page| (&page.name, &page.image)),
        "sounds": pages(&table.sounds, |page| (&page.name, &page.file)),
        "weapons": pages(&table.weapons, |page| (&page.name, &page.look)),
        "doors": pages(&table.doors, |page| (&page.name, &page.model)),
        "objects": pages(&table.generics, |page| (&page.name, &page.model)),
        "ships": pages(&table.ships, |page| (&page.name, &page.model)),
    }))
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(is) => if *is { "yes" } else { "no" }.to_owned(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

/// Prints a mission, level or table: its plain facts, then each of its lists in columns.
fn print(whole: &Value) -> Result<()> {
    const WIDEST: usize = 40;
    say!("{}", cell(&whole["name"]))?;
    for (key, value) in whole.as_object().into_iter().flatten().filter(|(key, _)| *key != "name") {
        let key = key.replace('_', " ");
        let Some(rows) = value.as_array() else {
            if !cell(value).is_empty() {
                say!("  {key}: {}", cell(value))?;
            }
            continue;
        };
        let Some(first) = rows.first().and_then(Value::as_object) else { continue };
        let columns = first.keys().map(|title| {
            let cells = std::iter::once(title.replace('_', " "))
                .chain(rows.iter().map(|row| cell(&row[title])));
            let cells: Vec<String> = cells.collect();
            (cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0).min(WIDEST), cells)
        });
        let columns: Vec<_> =
            columns.filter(|(_, cells)| cells[1..].iter().any(|it| !it.is_empty())).collect();
        say!()?;
        say!("  {key} ({})", rows.len())?;
        for row in 0..=rows.len() {
            let line: String =
                columns.iter().map(|(width, cells)| format!("  {:width$}", cells[row])).collect();
            say!("  {}", line.trim_end())?;
        }
    }
    say!()
}
