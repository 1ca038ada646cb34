//! The files that go with a level: its script, its messages and its goal texts.

use adit_assets::GameData;
use adit_bytes::text::suggestion;
use adit_dallas::{Program, Type};
use adit_formats::messages::{Messages, StringTable};
use adit_level::{Level, Severity};
use adit_script::{Search, check};
use adit_vfs::{File, names};

use crate::supply::{Need, Page, Supply};
use crate::{Finding, Report};

const SCRIPT: &str = "script";

/// Checks the script source, messages and goal texts of the `level` whose file is called `name`.
pub fn companions(name: &str, level: &Level, data: &GameData) -> Report {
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
        supply.script(&file, level, &messages.unwrap_or_default());
        if ["dll", "so", "dylib"].into_iter().all(|extension| sibling(extension).is_none()) {
            let message = "it has no compiled module beside it, so only Adit runs it";
            supply.add(Finding::new(Severity::Note, SCRIPT, message));
        }
    }
    supply.finish()
}

impl Supply<'_> {
    fn script(&mut self, file: &File, level: &Level, messages: &Messages) {
        self.asker = Some(file.to_string());
        let Some(program) = self.parse(file, SCRIPT, Severity::Warning, Program::parse) else {
            return;
        };
        for (kind, name) in check::missing_names(&program, level) {
            let hint = self.hint(|| suggestion(name, names_in(level, kind)));
            self.add(Finding::warning(
                SCRIPT,
                format!("the level has no {} {name:?}{hint}", kind.word()),
            ));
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

fn names_in(level: &Level, kind: Type) -> Vec<String> {
    match kind {
        Type::Room => level.rooms.iter().map(|(_, room)| room.name.to_string()).collect(),
        Type::Trigger => level.triggers.iter().map(|it| it.name.to_string()).collect(),
        Type::Path => level.paths.iter().map(|it| it.name.to_string()).collect(),
        Type::Matcen => level.generators.iter().map(|it| it.name.to_string()).collect(),
        Type::Goal => level.goals.list.iter().map(|it| it.name.to_string()).collect(),
        _ => level.objects.iter().map(|it| it.name.to_string()).collect(),
    }
}
