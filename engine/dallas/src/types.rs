//! The types of values.

/// The type of a literal, a parameter or a query's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Type {
    /// The handle of a door object.
    Door,
    /// An object handle.
    Object,
    /// A room number.
    Room,
    /// A trigger number.
    Trigger,
    /// A 32-bit integer.
    Int,
    /// True or false.
    Bool,
    /// A 32-bit float.
    Float,
    /// Three floats.
    Vector,
    /// A text in the level's message file.
    Message,
    /// A float for which 1 is 100%.
    Fraction,
    /// A member of the set that the label names.
    Enum,
    /// The id of a script in the same file.
    Script,
    /// A sound.
    Sound,
    /// A string that is looked up when it is used.
    Name,
    /// A texture.
    Texture,
    /// A bit mask.
    Flags,
    /// A path.
    Path,
    /// An object generator.
    Matcen,
    /// A level goal.
    Goal,
    /// The file name of streamed audio.
    Stream,
}

/// Each type, in the order of its code: its letter in declarations, its word in the text, and
/// the label that DALLAS gives it in a condition.
const SPELLINGS: [(Type, char, &str, &str); 20] = [
    (Type::Door, 'd', "door", "Door"),
    (Type::Object, 'o', "object", "Object"),
    (Type::Room, 'r', "room", "Room"),
    (Type::Trigger, 't', "trigger", "Trigger"),
    (Type::Int, 'i', "int", "Int"),
    (Type::Bool, 'b', "bool", "Bool"),
    (Type::Float, 'f', "float", "Float"),
    (Type::Vector, 'v', "vector", "Vector"),
    (Type::Message, 's', "message", "String"),
    (Type::Fraction, 'p', "fraction", "Percentage"),
    (Type::Enum, 'e', "enum", "Enum"),
    (Type::Script, 'x', "script", "Script"),
    (Type::Sound, 'n', "sound", "Sound"),
    (Type::Name, 'a', "name", "Name"),
    (Type::Texture, 'u', "texture", "Texture"),
    (Type::Flags, 'g', "flags", "Flag"),
    (Type::Path, 'h', "path", "Path"),
    (Type::Matcen, 'm', "matcen", "Matcen"),
    (Type::Goal, 'l', "goal", "LevelGoal"),
    (Type::Stream, 'z', "stream", "StrmAudio"),
];

/// The types that have a list of names, in DALLAS's order, with the list's tag.
pub(crate) const LISTS: [(Type, &str); 11] = [
    (Type::Door, "DOOR"),
    (Type::Object, "OBJECT"),
    (Type::Room, "ROOM"),
    (Type::Trigger, "TRIGGER"),
    (Type::Sound, "SOUND"),
    (Type::Texture, "TEXTURE"),
    (Type::Name, "SPECNAME"),
    (Type::Path, "PATH"),
    (Type::Matcen, "MATCEN"),
    (Type::Goal, "GOAL"),
    (Type::Stream, "STRM_AUDIO"),
];

impl Type {
    pub(crate) const COUNT: usize = SPELLINGS.len();

    pub(crate) fn from_code(code: i32) -> Option<Self> {
        SPELLINGS.get(usize::try_from(code).ok()?).map(|row| row.0)
    }

    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        SPELLINGS.iter().find(|row| row.1 == letter.to_ascii_lowercase()).map(|row| row.0)
    }

    pub(crate) fn from_word(word: &str) -> Option<Self> {
        SPELLINGS.iter().find(|row| row.2.eq_ignore_ascii_case(word)).map(|row| row.0)
    }

    /// What the readable text and messages call it.
    pub fn word(self) -> &'static str {
        SPELLINGS[self as usize].2
    }

    pub(crate) fn label(self) -> &'static str {
        SPELLINGS[self as usize].3
    }

    /// The types whose values are kept in a list of names.
    pub fn listed() -> impl Iterator<Item = Self> {
        LISTS.iter().map(|list| list.0)
    }

    pub(crate) fn is_listed(self) -> bool {
        Self::listed().any(|listed| listed == self)
    }

    /// Whether a value of this type is a string when the script runs.
    pub fn is_text(self) -> bool {
        matches!(self, Self::Message | Self::Name | Self::Stream)
    }

    /// Whether a value of this type is a float when the script runs.
    pub fn is_real(self) -> bool {
        matches!(self, Self::Float | Self::Fraction)
    }

    /// Whether the script block gives a mode, which can select a value of the event instead.
    pub(crate) fn has_mode(self) -> bool {
        matches!(self, Self::Door | Self::Object | Self::Enum | Self::Matcen | Self::Goal)
    }

    /// Whether save version 0 holds the level's own number instead of a name.
    pub(crate) fn is_raw_in_version_0(self) -> bool {
        matches!(self, Self::Door | Self::Object | Self::Room | Self::Trigger)
    }

    /// The index that DALLAS writes for a name that was never chosen.
    pub(crate) fn unset_index(self) -> i32 {
        if matches!(self, Self::Door | Self::Object) { -2 } else { -1 }
    }
}
