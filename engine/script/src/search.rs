//! Finds a level's script and its messages.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use adit_bytes::text;
use adit_dallas::{Program, Type};
use adit_formats::messages::{Language, Messages, StringTable};
use adit_level::Level;
use adit_vfs::{File, Mount, Vfs, names};
use adit_world::World;

use crate::module::stem;
use crate::{Error, Interpreter, check};

/// The readable text comes first: where both exist, the C++ was generated from it.
const EXTENSIONS: [&str; 2] = ["dallas", "cpp"];

/// The port keeps its message files in folders this far below its scripts.
const MESSAGE_FOLDER_DEPTH: usize = 2;
const MOST_MESSAGE_FOLDERS: usize = 64;

/// Where to look for the script of a level. The first of these places that has it wins.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Search<'a> {
    /// The name of the level's file.
    pub level: &'a str,
    /// A script of any name, or a folder or archive that may hold one named after the level.
    pub given: Option<&'a Path>,
    /// The mounted files.
    pub vfs: &'a Vfs,
    /// The folder that holds the level or its mission.
    pub beside: Option<&'a Path>,
}

impl<'a> Search<'a> {
    /// A search of the mounted files alone.
    pub fn new(level: &'a str, vfs: &'a Vfs) -> Self {
        Self { level, given: None, vfs, beside: None }
    }

    /// The file that holds the script's source.
    ///
    /// # Errors
    /// If [`Search::given`] cannot be opened.
    pub fn source(&self) -> Result<Option<File>, Error> {
        self.find(&EXTENSIONS)
    }

    /// The file that holds the script as a Windows DLL, or else the one file that was given.
    ///
    /// # Errors
    /// If [`Search::given`] cannot be opened.
    pub fn windows_module(&self) -> Result<Option<File>, Error> {
        self.find(&["dll"])
    }

    fn find(&self, extensions: &[&str]) -> Result<Option<File>, Error> {
        let named = |extension| format!("{}.{extension}", names::stem(self.level));
        let among = |find: &dyn Fn(&str) -> Option<File>| {
            extensions.iter().find_map(|extension| find(&named(extension)))
        };
        let given = match self.given {
            Some(path) if path.is_dir() || is_archive(path) => Some(Mount::open(path)?),
            Some(path) => return Ok(Some(File::open(path)?)),
            None => None,
        };
        let found = given.and_then(|given| among(&|name| given.find(name)));
        let found = found.or_else(|| among(&|name| self.vfs.find(name)));
        Ok(found.or_else(|| among(&|name| in_folder(self.beside?, name))))
    }

    /// The message file for `source`: the one named after it, or else after the level.
    pub fn messages(&self, source: &File) -> Option<File> {
        let names = [source.name(), self.level].map(|name| format!("{}.msg", names::stem(name)));
        let folder = source.path().and_then(Path::parent);
        let near =
            |name: &str| folder.map_or_else(|| source.mount().find(name), |f| in_folder(f, name));
        let found = names.iter().find_map(|name| {
            near(name).or_else(|| self.vfs.find(name)).or_else(|| in_folder(self.beside?, name))
        });
        found
            .or_else(|| folders_under(folder?).iter().find_map(|below| in_folder(below, &names[0])))
    }

    /// The name, item name and description of each goal, from the level's `.str` file if it has one.
    pub fn goal_texts(&self) -> Vec<[String; 3]> {
        let name = format!("{}.str", names::stem(self.level));
        let file = self.vfs.find(&name).or_else(|| in_folder(self.beside?, &name));
        let table = file.and_then(|file| {
            file.parse(StringTable::parse).map_err(|error| log::warn!("{error}")).ok()
        });
        table.unwrap_or_default().strings(Language::English).as_chunks().0.to_vec()
    }

    /// The [missing names](check::missing_names), less the goals that the level's texts rename so.
    pub fn missing_names<'p>(&self, program: &'p Program, level: &Level) -> Vec<(Type, &'p str)> {
        let goals = LazyCell::new(|| self.goal_texts());
        let is_renamed = |name| goals.iter().any(|[renamed, ..]| text::same(renamed, name));
        let mut missing = check::missing_names(program, level);
        missing.retain(|&(kind, name)| kind != Type::Goal || !is_renamed(name));
        missing
    }

    /// Gives the goals of a level that has not started their [texts](Self::goal_texts). Scripts
    /// then find a goal by either of its names.
    pub fn apply_goal_texts(&self, world: &mut World) {
        let (texts, goals) = (self.goal_texts(), world.goals().len());
        if !texts.is_empty() && texts.len() != goals {
            let (stem, given) = (names::stem(self.level), texts.len());
            log::warn!("{stem}.str has texts for {given} goals, but the level has {goals}");
        }
        for (number, texts) in texts.into_iter().enumerate() {
            if let Some(goal) = world.goal_mut(number) {
                [goal.name, goal.item_name, goal.description] = texts.map(Into::into);
            }
        }
    }

    /// Reads `source` and its messages as a module. Oddities in them are logged.
    pub fn interpreter(&self, source: &File) -> Result<Interpreter, Error> {
        let program = source.parse(Program::parse)?;
        let messages = self.messages(source).map(|file| file.parse(Messages::parse)).transpose()?;
        if messages.is_none() && !program.messages().is_empty() {
            let stem = names::stem(source.name());
            log::warn!("{source}: its messages cannot be shown, as there is no {stem}.msg");
        }
        Ok(Interpreter::new(&stem(self.level), program, messages.unwrap_or_default()))
    }
}

fn is_archive(path: &Path) -> bool {
    let name = path.to_string_lossy();
    ["hog", "mn3", "zip"].iter().any(|extension| names::has_extension(&name, extension))
}

fn in_folder(folder: &Path, name: &str) -> Option<File> {
    let path = names::on_disk(&folder.join(".").join(names::bare(name)))?;
    File::open(path.components().collect::<PathBuf>()).ok()
}

fn folders_under(top: &Path) -> Vec<PathBuf> {
    let (mut found, mut latest) = (Vec::new(), vec![top.join(".")]);
    for _ in 0..MESSAGE_FOLDER_DEPTH {
        let entries = latest.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let mut folders: Vec<_> =
            entries.map(|entry| entry.path()).filter(|p| p.is_dir()).collect();
        folders.sort();
        folders.truncate(MOST_MESSAGE_FOLDERS);
        found.extend_from_slice(&folders);
        latest = folders;
    }
    found
}
