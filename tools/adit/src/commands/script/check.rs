//! `adit script check`.

use std::collections::BTreeMap;

use adit_bytes::FileKind;
pub(super) use adit_bytes::text::counted;
use adit_bytes::text::suggestion;
use adit_dallas::{Program, Type, standard};
use adit_formats::messages::Messages;
use adit_script::check;
use adit_vfs::{File, names};
use anyhow::Result;
use serde::Serialize;

use super::{Input, check_dll};
use crate::commands::Outcome;
use crate::options::Options;
use crate::source::{LoadedLevel, Mounts};
use crate::terminal::{print_json, say};

/// Each suggestion reads every known name, so only the first missing ones get one.
const MOST_SUGGESTIONS: usize = 100;

#[derive(Serialize)]
struct Report<'a> {
    version: i32,
    scripts: usize,
    nodes: usize,
    actions: usize,
    queries: usize,
    unsupported: BTreeMap<&'a str, usize>,
    partial: BTreeMap<&'a str, usize>,
    /// Why it cannot be built or run as it is meant.
    error: Option<String>,
    warnings: Vec<String>,
    #[serde(flatten)]
    level: Option<LevelReport<'a>>,
}

#[derive(Serialize)]
struct LevelReport<'a> {
    level: String,
    missing_names: Vec<MissingName>,
    message_file: Option<String>,
    missing_messages: Vec<&'a str>,
    /// What to suggest for the first of those messages, and of those names.
    #[serde(skip)]
    message_hints: Vec<String>,
    #[serde(skip)]
    name_hints: Vec<String>,
}

#[derive(Serialize)]
struct MissingName {
    kind: &'static str,
    name: String,
}

pub(super) fn run(input: &Input, options: &Options) -> Result<Outcome> {
    let mounts = Mounts::new(options)?;
    let file = mounts.find_file(&input.file)?;
    if names::has_extension(file.name(), "dll") || file.kind()? == FileKind::WindowsBinary {
        return check_dll::run(input, &file, &mounts, options);
    }
    let (file, parsed) = input.read(&mounts)?;
    let warnings = parsed.warnings.iter().map(ToString::to_string).collect();
    let program = parsed.logged(&file);
    let (counts, loaded) = (program.counts(), input.load_level(&mounts, &file)?);
    let report = Report {
        version: program.version,
        scripts: program.scripts.len(),
        nodes: counts.nodes,
        actions: counts.actions,
        queries: counts.queries,
        unsupported: check::unsupported(&program),
        partial: check::partial(&program),
        error: program.check_functions().err().map(|error| error.to_string()),
        warnings,
        level: loaded.map(|loaded| against_level(&program, &file, &loaded)).transpose()?,
    };
    if options.json {
        print_json(&report)?
    } else {
        report.print(&file)?
    }
    let is_fine = report.error.is_none() && report.level.as_ref().is_none_or(LevelReport::is_fine);
    Ok(if is_fine { Outcome::Fine } else { Outcome::ProblemsFound })
}

fn against_level<'a>(
    program: &'a Program,
    file: &File,
    loaded: &LoadedLevel,
) -> Result<LevelReport<'a>> {
    let search = adit_game::script_search(loaded);
    let mut missing = search.missing_names(program, &loaded.level);
    let data = loaded.source.data();
    if data.has_game_table() {
        let listed = |kind| program.names.list(kind).iter().map(move |name| (kind, name.as_str()));
        missing.extend(listed(Type::Sound).filter(|(_, name)| data.sound_page(name).is_none()));
        missing.extend(listed(Type::Texture).filter(|(_, name)| data.texture_page(name).is_none()));
    }
    let named = missing.into_iter().map(|(kind, name)| (kind, name.to_owned()));
    let raw = check::name_raw_references(&mut program.clone(), &loaded.level);
    let missing: Vec<_> =
        named.chain(raw.into_iter().map(|(kind, number)| (kind, format!("#{number}")))).collect();
    let message_file = search.messages(file);
    let messages = message_file.as_ref().map(|file| file.parse(Messages::parse)).transpose()?;
    let messages = messages.unwrap_or_default();
    let missing_messages = check::missing_messages(program, &messages);
    let near_name = |(kind, name): &(Type, String)| check::suggest_name(&loaded.level, *kind, name);
    let near_message = |name: &&str| suggestion(name, messages.iter().map(|(name, _)| name));
    Ok(LevelReport {
        level: loaded.name.clone(),
        name_hints: missing.iter().take(MOST_SUGGESTIONS).map(near_name).collect(),
        message_hints: missing_messages.iter().take(MOST_SUGGESTIONS).map(near_message).collect(),
        missing_names: missing
            .into_iter()
            .map(|(kind, name)| MissingName { kind: kind.word(), name })
            .collect(),
        message_file: message_file.map(|file| file.to_string()),
        missing_messages,
    })
}

impl Report<'_> {
    fn print(&self, file: &File) -> Result<()> {
        let (scripts, nodes) = (counted(self.scripts, "script"), counted(self.nodes, "node"));
        let calls = self.actions + self.queries;
        say!("{file}: save version {}, {scripts}, {nodes}", self.version)?;
        say!(
            "  {}: {} of actions, {} of queries",
            counted(calls, "call"),
            self.actions,
            self.queries
        )?;
        if self.unsupported.len() + self.partial.len() == 0 {
            say!("  the engine can carry out all of them")?;
        }
        let lists = [(&self.unsupported, "cannot carry out"), (&self.partial, "does only part of")];
        for (list, verdict) in lists.into_iter().filter(|(list, _)| !list.is_empty()) {
            say!("  the engine {verdict} {} of them:", list.values().sum::<usize>())?;
            let mut list: Vec<_> = list.iter().collect();
            list.sort_by_key(|(_, calls)| std::cmp::Reverse(**calls));
            for (name, calls) in list {
                let note = match (adit_script::standard::missing_part(name), &self.error) {
                    (Some(part), _) => format!(" (lacks {part})"),
                    _ if standard::function(name).is_some() => String::new(),
                    (_, Some(_)) => " (no such function)".to_owned(),
                    (_, None) => " (custom C++)".to_owned(),
                };
                say!("  {calls:6}  {name}{note}")?;
            }
        }
        if let Some(error) = &self.error {
            say!("  error: {error}")?;
        }
        self.level.as_ref().map_or(Ok(()), LevelReport::print)
    }
}

impl LevelReport<'_> {
    fn is_fine(&self) -> bool {
        self.missing_names.is_empty() && self.missing_messages.is_empty()
    }

    fn print(&self) -> Result<()> {
        for (index, MissingName { kind, name }) in self.missing_names.iter().enumerate() {
            let hint = self.name_hints.get(index).map_or("", String::as_str);
            say!("  {} has no {kind} \"{name}\"{hint}", self.level)?;
        }
        for (index, name) in self.missing_messages.iter().enumerate() {
            let hint = self.message_hints.get(index).map_or("", String::as_str);
            match &self.message_file {
                Some(file) => say!("  {file} has no message \"{name}\"{hint}")?,
                None => say!("  there is no .msg file to hold the message \"{name}\"")?,
            }
        }
        if self.is_fine() {
            say!("  {} has every name and message that it needs", self.level)?;
        }
        Ok(())
    }
}
