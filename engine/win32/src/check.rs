//! Tries a DLL for its author: whether it starts, what it imports, and which names it looks up.

use std::collections::BTreeSet;
use std::rc::Rc;

use adit_host::Machine as _;
use adit_script::{Error, Module as _, Osiris, Setup};
use adit_vfs::File;
use adit_world::World;

use crate::{Import, Sandbox};

/// What came of trying a DLL.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Whether its entry point, which every DLL has, ran and accepted.
    pub started: bool,
    /// Whether it has the exports of a script.
    pub is_module: bool,
    /// Whether it also has those of a level's script.
    pub is_level_module: bool,
    /// Why it cannot be used as a script, if it cannot.
    pub failure: Option<String>,
    /// Those that would stop it if it called them, sorted.
    pub refused_imports: Vec<Import>,
    /// The names that it looked up while it started, sorted.
    pub lookups: Vec<Lookup>,
    /// How many instructions it executed.
    pub instructions: u64,
}

/// A name that a module asked the game for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Lookup {
    /// What it is the name of, such as `door`.
    pub kind: &'static str,
    /// The name.
    pub name: String,
    /// Whether the level or the game's data has it.
    pub is_found: bool,
}

impl Lookup {
    pub(crate) fn kind_for(function: &str) -> Option<&'static str> {
        Some(match function {
            "Scrpt_FindSoundName" => "sound",
            "Scrpt_FindRoomName" => "room",
            "Scrpt_FindTriggerName" => "trigger",
            "Scrpt_FindObjectName" => "object",
            "Scrpt_FindDoorName" => "door",
            "Scrpt_FindTextureName" => "texture",
            "Scrpt_FindMatcenName" => "matcen",
            "Scrpt_FindPathName" => "path",
            "Scrpt_FindLevelGoalName" => "goal",
            _ => return None,
        })
    }

    /// Whether it is a name in the game's tables, and not in the level.
    pub fn is_in_tables(&self) -> bool {
        matches!(self.kind, "sound" | "texture")
    }
}

impl Sandbox {
    /// Starts the DLL in `file` as a script of `world`, which should not have started, and may be
    /// changed by it.
    ///
    /// # Errors
    /// If it is no 32-bit Windows DLL.
    pub fn check(&self, file: &File, world: &mut World) -> Result<Report, Error> {
        let image = crate::sandbox::read(file)?;
        let refused: BTreeSet<_> = image.imports().filter(|it| it.is_refused()).cloned().collect();
        let (lacks, is_level_module) = (image.lacks(false), image.lacks(true).is_none());
        let mut dll = self.dll(image);
        dll.lookups = Some(Default::default());
        let level = is_level_module.then(|| file.name());
        let module = Rc::new(self.compiled(dll, file, level));
        let (host, dll) = (Osiris::default(), module.machine());
        let cause = |error| match error {
            Error::Module { cause, .. } => cause,
            other => other.to_string(),
        };
        let failure = if let Some(name) = lacks {
            let refusal = dll.start(&mut host.context(world), &self.home(file, None)).err();
            Some(refusal.unwrap_or_else(|| format!("it is no script: it lacks {name}")))
        } else if is_level_module {
            let mut setup = Setup::default();
            setup.level_module = Some(module.clone());
            Osiris::attach(world, setup).map_err(cause).err().or_else(|| dll.stopped())
        } else {
            module.start(&mut host.context(world)).map_err(cause).err()
        };
        let lookups: BTreeSet<_> = dll.lookups.iter().flat_map(|all| all.take()).collect();
        Ok(Report {
            started: dll.has_attached.get(),
            is_module: lacks.is_none(),
            is_level_module,
            failure,
            refused_imports: refused.into_iter().collect(),
            lookups: lookups.into_iter().collect(),
            instructions: self.instructions(),
        })
    }

    /// How many instructions its modules have executed, a repeated one counting once.
    pub fn instructions(&self) -> u64 {
        let machine = &self.space().process.machinery().machine;
        machine.executed - machine.repeated
    }
}
