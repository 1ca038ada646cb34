//! The files that go with a level: its script, its messages and its goal texts.

use std::sync::Arc;

use adit_assets::GameData;
use adit_bytes::text::suggestion;
use adit_dallas::{Program, Type};
use adit_formats::messages::{Messages, StringTable};
use adit_level::{Level, Severity};
use adit_script::{Search, check};
use adit_vfs::{File, names};
use adit_win32::Sandbox;
use adit_world::World;

use crate::supply::{Need, Page, Supply};
use crate::{Finding, Report};

const SCRIPT: &str = "script";

/// Checks the script, messages and goal texts of the `level` whose file is called `name`.
///
/// A DLL is started in the emulator, to learn whether it works and which names it looks for.
pub fn companions(name: &str, level: &Level, data: &Arc<GameData>) -> Report {
    let mut supply = Supply::new(data);
    let sibling = |extension| data.vfs().find(&format!("{}.{extension}", names::stem(name)));
    if let Some(file) = sibling("str") {
        supply.parse(&file, "file", Severity::Warning, StringTable::parse);
    }
    let search = Search::new(name, data.vfs());
    let source = search.source().ok().flatten();
    let messages = source.as_ref().map_or_else(|| sibling("msg"), |file| search.messages(file));
    let messages =
        messages.and_then(|it| supply.parse(&it, "file", Severity::Warning, Messages::parse));
    if let Some(file) = source {
        supply.script(&file, &search, level, &messages.unwrap_or_default());
        if sibling("dll").is_none() {
            let message = "it has no DLL beside it, so the game will not run it; `adit script build` makes one";
            supply.add(Finding::warning(SCRIPT, message));
        }
    }
    if let Some(file) = sibling("dll") {
        supply.dll(&file, &search, level, data);
    }
    supply.finish()
}

impl Supply<'_> {
    fn not_in_level(&mut self, level: &Level, kind: &str, name: &str) {
        let listed = Type::listed().find(|it| it.word() == kind).unwrap_or(Type::Object);
        let hint = self.hint(|| check::suggest_name(level, listed, name));
        self.add(Finding::warning(SCRIPT, format!("the level has no {kind} {name:?}{hint}")));
    }

    fn dll(&mut self, file: &File, search: &Search<'_>, level: &Level, data: &Arc<GameData>) {
        self.asker = Some(file.to_string());
        let world = World::new(Arc::new(level.clone()), data.clone(), &Default::default());
        let report = world.map_err(|error| format!("it could not be tried: {error}")).and_then(
            |mut world| {
                search.apply_goal_texts(&mut world);
                Sandbox::new(data.vfs().clone())
                    .check(file, &mut world)
                    .map_err(|error| error.to_string())
            },
        );
        let report = match report {
            Ok(report) => report,
            Err(cause) => return self.add(Finding::warning(SCRIPT, cause).in_file(file)),
        };
        let no_level = (!report.is_level_module)
            .then(|| "it lacks the exports of a level's script".to_owned());
        if let Some(cause) = report.failure.or(no_level) {
            self.add(Finding::warning(SCRIPT, cause));
        }
        let refused = report.refused_imports.iter().filter(|import| !import.ends_program());
        let refused: Vec<_> =
            refused.map(|import| format!("{}!{}", import.library, import.name)).collect();
        if !refused.is_empty() {
            let message = format!("Adit stops it if it calls {}", refused.join(", "));
            self.add(Finding::new(Severity::Note, SCRIPT, message));
        }
        for lookup in &report.lookups {
            match lookup.kind {
                "sound" => self.pages(SCRIPT, "the script", Page::Sound, [&lookup.name]),
                "texture" => self.pages(SCRIPT, "the script", Page::Texture, [&lookup.name]),
                kind if !lookup.is_found => self.not_in_level(level, kind, &lookup.name),
                _ => {}
            }
        }
    }

    fn script(&mut self, file: &File, search: &Search<'_>, level: &Level, messages: &Messages) {
        self.asker = Some(file.to_string());
        let Some(program) = self.parse(file, SCRIPT, Severity::Warning, Program::parse) else {
            return;
        };
        for (kind, name) in search.missing_names(&program, level) {
            self.not_in_level(level, kind.word(), name);
        }
        for name in check::missing_messages(&program, messages) {
            let hint = self.hint(|| suggestion(name, messages.iter().map(|(name, _)| name)));
            self.add(Finding::warning(
                SCRIPT,
                format!("no .msg file has the message {name:?}{hint}"),
            ));
        }
        self.pages(SCRIPT, "the script", Page::Sound, program.names.list(Type::Sound));
        self.pages(SCRIPT, "the script", Page::Texture, program.names.list(Type::Texture));
        for stream in program.names.list(Type::Stream) {
            self.file("the script", stream, Need::WANTED);
        }
    }
}
