//! `adit script check` for a Windows DLL.

use std::collections::BTreeMap;
use std::path::Path;

use adit_bytes::text::printable;
use adit_source::LoadedLevel;
use adit_vfs::File;
use adit_win32::{Lookup, Sandbox};
use adit_world::World;
use anyhow::Result;
use serde::Serialize;

use super::Input;
use super::check::counted;
use crate::commands::Outcome;
use crate::options::Options;
use crate::source::Mounts;
use crate::terminal::{print_json, say};

#[derive(Serialize)]
struct Report<'a> {
    started: bool,
    module: bool,
    level_module: bool,
    failure: Option<&'a str>,
    refused_imports: Vec<&'a str>,
    instructions: u64,
    names: Vec<Name<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    missing_names: Option<Vec<Name<'a>>>,
}

#[derive(Serialize)]
struct Name<'a> {
    kind: &'a str,
    name: &'a str,
}

impl<'a> From<&'a Lookup> for Name<'a> {
    fn from(lookup: &'a Lookup) -> Self {
        Self { kind: lookup.kind, name: &lookup.name }
    }
}

pub(super) fn run(
    input: &Input,
    file: &File,
    mounts: &Mounts,
    options: &Options,
) -> Result<Outcome> {
    let given = input.load_level(mounts, file)?;
    // A module needs some level to start in.
    let stage = given.clone().map_or_else(|| mounts.load(None, None), Ok)?;
    let mut world =
        World::new(stage.level.clone().into(), stage.source.data().clone(), &Default::default())?;
    let sandbox = Sandbox::new(stage.source.vfs().clone());
    let search = adit_game::script_search(&stage);
    search.apply_goal_texts(&mut world);
    search
        .beside
        .into_iter()
        .chain(file.path().and_then(Path::parent))
        .for_each(|folder| sandbox.search_folder(folder));
    let found = sandbox.check(file, &mut world)?;
    let missing = |loaded: &LoadedLevel| {
        let can_tell =
            |lookup: &Lookup| !lookup.is_in_tables() || loaded.source.data().has_game_table();
        found.lookups.iter().filter(|it| !it.is_found && can_tell(it)).map(Name::from).collect()
    };
    let report = Report {
        started: found.started,
        module: found.is_module,
        level_module: found.is_level_module,
        failure: found.failure.as_deref(),
        refused_imports: found.refused_imports.iter().map(|import| &*import.name).collect(),
        instructions: found.instructions,
        names: found.lookups.iter().map(Name::from).collect(),
        level: given.as_ref().map(|loaded| &*loaded.name),
        missing_names: given.as_ref().map(missing),
    };
    if options.json {
        print_json(&report)?
    } else {
        report.print(file, &found.refused_imports)?
    }
    let is_fine = report.failure.is_none() && report.missing_names.iter().all(Vec::is_empty);
    Ok(if is_fine { Outcome::Fine } else { Outcome::ProblemsFound })
}

/// The values under each key, with commas between them.
fn grouped<'a>(pairs: impl Iterator<Item = (&'a str, String)>) -> Vec<(&'a str, String)> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    pairs.for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups.into_iter().map(|(key, values)| (key, values.join(", "))).collect()
}

impl Report<'_> {
    fn print(&self, file: &File, refused: &[adit_win32::Import]) -> Result<()> {
        let kind = match (self.module, self.level_module) {
            (true, true) => "a level's script for 32-bit Windows",
            (true, false) => "a game module for 32-bit Windows",
            (false, _) => "a 32-bit Windows DLL",
        };
        let instructions = counted(self.instructions as usize, "instruction");
        say!("{file}: {kind}")?;
        match (self.failure, self.started) {
            (None, _) => say!("  it starts, in {instructions}")?,
            (Some(why), true) => say!("  its entry point runs, but after {instructions}: {why}")?,
            (Some(why), false) => say!("  it does not start: {why}")?,
        }
        let (ending, forbidden): (Vec<_>, Vec<_>) =
            refused.iter().partition(|it| it.ends_program());
        if forbidden.is_empty() {
            say!("  it imports nothing that the sandbox forbids")?;
        }
        for (library, names) in grouped(forbidden.iter().map(|it| (&*it.library, it.name.clone())))
        {
            say!("  it is stopped if it calls these of {library}: {names}")?;
        }
        if !ending.is_empty() {
            let names: Vec<_> = ending.iter().map(|import| &*import.name).collect();
            say!("  its C library stops it with these when it fails: {}", names.join(", "))?;
        }
        let quoted = |name: &Name| format!("\"{}\"", printable(name.name));
        if self.module {
            say!("  it looks up {}", counted(self.names.len(), "name"))?;
        }
        for (kind, names) in grouped(self.names.iter().map(|name| (name.kind, quoted(name)))) {
            say!("    {kind}: {names}")?;
        }
        let Some((level, missing)) = self.level.zip(self.missing_names.as_ref()) else {
            return Ok(());
        };
        for name in missing {
            say!("  {level} has no {} {}", name.kind, quoted(name))?;
        }
        if missing.is_empty() && self.failure.is_none() {
            say!("  {level} has every name that it needs")?;
        }
        Ok(())
    }
}
