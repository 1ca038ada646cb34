//! Writes the C++ of a level module, in the order and with the names that DALLAS uses, so that
//! custom code finds what it expects and the editor can open the file again.

mod entry_points;
mod handlers;
mod support;

use std::collections::HashMap;

use adit_bytes::{Error, ErrorKind, Place, Result};

use crate::source::{CUSTOM_END, CUSTOM_START};
use crate::{MAX_RUN_COUNT, Owner, Program, Reference, Script, Type, block};

/// Appends a line, like `writeln!`.
macro_rules! emit {
    ($out:expr) => { $out.push('\n') };
    ($out:expr, $($format:tt)+) => {{ $out.push_str(&format!($($format)+)); $out.push('\n'); }};
}
use emit;

pub(crate) const INCLUDES: [&str; 9] = [
    "<ctype.h>",
    "<stdint.h>",
    "<stdio.h>",
    "<stdlib.h>",
    "<string.h>",
    "\"osiris_import.h\"",
    "\"osiris_common.h\"",
    "\"DallasFuncs.h\"",
    "\"module.h\"",
];

pub(crate) fn is_header(text: &str) -> bool {
    let between = |open, close| text.strip_prefix(open)?.strip_suffix(close);
    between('<', '>').or(between('"', '"')).is_some_and(|name: &str| {
        !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b"._-/".contains(&b))
    })
}

/// The types that are looked up when the module loads: the stem of their two arrays, the name of
/// the second, and the host function that finds them.
const LOOKUPS: [(Type, &str, &str, &str); 9] = [
    (Type::Door, "Door", "Door_handles", "Scrpt_FindDoorName"),
    (Type::Object, "Object", "Object_handles", "Scrpt_FindObjectName"),
    (Type::Room, "Room", "Room_indexes", "Scrpt_FindRoomName"),
    (Type::Trigger, "Trigger", "Trigger_indexes", "Scrpt_FindTriggerName"),
    (Type::Sound, "Sound", "Sound_indexes", "Scrpt_FindSoundName"),
    (Type::Texture, "Texture", "Texture_indexes", "Scrpt_FindTextureName"),
    (Type::Path, "Path", "Path_indexes", "Scrpt_FindPathName"),
    (Type::Matcen, "Matcen", "Matcen_indexes", "Scrpt_FindMatcenName"),
    (Type::Goal, "Goal", "Goal_indexes", "Scrpt_FindLevelGoalName"),
];

/// The scripts of one owner, which share an instance.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Group<'a> {
    /// Whose they are.
    pub owner: Owner,
    /// In the order in which they run.
    pub scripts: Vec<&'a Script>,
}

impl Program {
    /// The scripts by owner: the level, then objects, then triggers, each by first appearance.
    /// A group's position is its instance id. Scripts with no owner chosen are left out.
    pub fn groups(&self) -> Vec<Group<'_>> {
        let mut groups = vec![Group { owner: Owner::Level(0), scripts: Vec::new() }];
        let mut positions = HashMap::from([(Owner::Level(0), 0)]);
        let is_unset = |kind, index| self.names.get(kind, index).is_none();
        for script in &self.scripts {
            let owner = match script.owner {
                Owner::Level(_) => Owner::Level(0),
                Owner::Object(Reference::Listed(at)) if is_unset(Type::Object, at) => continue,
                Owner::Trigger(Reference::Listed(at)) if is_unset(Type::Trigger, at) => continue,
                owner => owner,
            };
            let position = *positions.entry(owner).or_insert_with(|| {
                groups.push(Group { owner, scripts: Vec::new() });
                groups.len() - 1
            });
            groups[position].scripts.push(script);
        }
        groups.sort_by_key(|group| matches!(group.owner, Owner::Trigger(_)));
        groups
    }

    /// The bytes of a `.cpp` called `file_name`, of save version 3 unless the program holds
    /// [`Program::raw_references`], which only version 0 can.
    ///
    /// # Errors
    /// If a name or description could leave its comment, or the file would not read back the same.
    pub fn to_cpp(&self, file_name: &str) -> Result<Vec<u8>> {
        let version = if self.raw_references().is_empty() { block::VERSION } else { 0 };
        // First, because it refuses the text that is unsafe in a comment.
        let script_block = block::write(self, version)?;
        let groups = self.groups();
        let mut out = String::new();
        emit!(out, "// {}, DALLAS save version {version}.", string_literal(file_name));
        emit!(
            out,
            "// Generated from the script block at the end. Only the custom block is kept.\n"
        );
        let extra = self.includes.iter().map(String::as_str).filter(|header| is_header(header));
        INCLUDES.into_iter().chain(extra).for_each(|header| emit!(out, "#include {header}"));
        emit!(out, "\n{}", support::DECLARATIONS);
        classes(&mut out, &groups);
        self.counters(&mut out);
        emit!(out, "const char *GetMessage(const char *name);\n\n{CUSTOM_START}");
        self.custom_code.iter().for_each(|line| emit!(out, "{line}"));
        emit!(out, "{CUSTOM_END}\n\n{}", support::MESSAGES);
        self.name_arrays(&mut out);
        entry_points::write(&mut out, self, &groups);
        emit!(out, "{}", support::EVENT_RECORDS);
        handlers::write(&mut out, self, &groups);
        emit!(
            out,
            "/* The script block: DALLAS reads the scripts from here.\n\n{script_block}\n*/"
        );
        let bytes =
            if self.utf8 { out.into_bytes() } else { adit_bytes::text::encode(&out).into() };
        self.check_reads_back(&bytes, version)?;
        Ok(bytes)
    }

    fn check_reads_back(&self, bytes: &[u8], version: i32) -> Result<()> {
        let same = |read: &Self| {
            (&read.scripts, &read.names, &read.user_types, &read.custom_code)
                == (&self.scripts, &self.names, &self.user_types, &self.custom_code)
        };
        let cause = match Self::parse(bytes) {
            Ok(read) if same(&read.value) => return Ok(()),
            _ if version == 0 => {
                "it mixes the raw numbers of save version 0 with what that version cannot hold; \
                 give the level, so that they can be named"
                    .to_owned()
            }
            Ok(_) => "its custom code holds a line break or one of DALLAS's markers".to_owned(),
            Err(error) => format!("it would not read back: {}", error.cause()),
        };
        Err(Error::new(ErrorKind::Invalid, Place::Whole, cause))
    }

    fn counters(&self, out: &mut String) {
        emit!(out, "#define MAX_ACTION_CTR_VALUE {MAX_RUN_COUNT}\n");
        let counters: Vec<String> = self.scripts.iter().map(|script| counter(script.id)).collect();
        counters.iter().for_each(|counter| emit!(out, "int {counter} = 0;"));
        emit!(out, "\nvoid ClearGlobalActionCtrs(void) {{");
        counters.iter().for_each(|counter| emit!(out, "  {counter} = 0;"));
        emit!(out, "}}\n\nvoid SaveGlobalActionCtrs(void *file_ptr) {{");
        counters.iter().for_each(|counter| emit!(out, "  File_WriteInt({counter}, file_ptr);"));
        emit!(out, "}}\n\nvoid RestoreGlobalActionCtrs(void *file_ptr) {{");
        counters.iter().for_each(|counter| emit!(out, "  {counter} = File_ReadInt(file_ptr);"));
        emit!(out, "}}\n");
    }

    fn name_arrays(&self, out: &mut String) {
        for (kind, stem, results, _) in LOOKUPS {
            let mut results = vec![("int ", results)];
            if kind == Type::Trigger {
                results.extend([("int ", "Trigger_faces"), ("int ", "Trigger_rooms")]);
            }
            arrays(out, stem, self.names.list(kind), &results);
        }
        arrays(out, "Message", &self.messages(), &[("const char *", "Message_strings")]);
    }

    /// The call that resets the shared state.
    fn reset_call(&self) -> String {
        let slots: Vec<String> = self.integer_variables.iter().map(i32::to_string).collect();
        if slots.is_empty() {
            "dfInit();".into()
        } else {
            format!("dfInit({{{}}});", slots.join(", "))
        }
    }
}

fn arrays(out: &mut String, stem: &str, names: &[impl AsRef<str>], results: &[(&str, &str)]) {
    let count = count_macro(stem);
    emit!(out, "#define {count} {}", names.len());
    if names.is_empty() {
        emit!(out, "const char **{stem}_names = NULL;");
        results.iter().for_each(|(kind, name)| emit!(out, "{kind}*{name} = NULL;"));
    } else {
        let names: Vec<String> = names.iter().map(|name| string_literal(name.as_ref())).collect();
        emit!(out, "const char *{stem}_names[{count}] = {{\n  {}}};", names.join(",\n  "));
        results.iter().for_each(|(kind, name)| emit!(out, "{kind}{name}[{count}];"));
    }
    emit!(out);
}

fn count_macro(stem: &str) -> String {
    format!("NUM_{}_NAMES", stem.to_uppercase())
}

fn classes(out: &mut String, groups: &[Group]) {
    for (id, group) in groups.iter().enumerate() {
        emit!(out, "#define {} {id:#05x}", group.id_macro());
    }
    emit!(out, "\n{}", support::BASE_CLASS);
    for group in groups {
        emit!(out, "class {} : public BaseScript {{\npublic:", group.class());
        emit!(out, "  int16_t CallEvent(int event, tOSIRISEventInfo *data);\n}};\n");
    }
}

impl Group<'_> {
    fn spelt(&self, [level, object, trigger]: [&str; 3]) -> String {
        let (prefix, reference) = match self.owner {
            Owner::Level(_) => (level, Reference::Listed(0)),
            Owner::Object(reference) => (object, reference),
            Owner::Trigger(reference) => (trigger, reference),
        };
        let (Reference::Listed(number) | Reference::Raw(number)) = reference;
        format!("{prefix}_{number:04X}")
    }

    fn id_macro(&self) -> String {
        self.spelt(["ID_LEVEL", "ID_CUSTOM_OBJECT", "ID_TRIGGER"])
    }

    fn class(&self) -> String {
        self.spelt(["LevelScript", "CustomObjectScript", "TriggerScript"])
    }
}

fn counter(id: i32) -> String {
    format!("ScriptActionCtr_{id:03}")
}

/// A C string of the bytes that the game has for `text`, in plain ASCII and free of trigraphs.
fn string_literal(text: &str) -> String {
    let (mut literal, mut previous) = (String::from('"'), 0);
    for &byte in adit_bytes::text::encode(text).iter() {
        match byte {
            b'"' | b'\\' => literal.extend(['\\', byte.into()]),
            b'?' if previous == b'?' => literal.push_str("\\?"),
            b' '..=b'~' => literal.push(byte.into()),
            _ => literal.push_str(&format!("\\{byte:03o}")),
        }
        previous = byte;
    }
    literal + "\""
}
