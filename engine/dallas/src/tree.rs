//! The tree. It keeps every node as written, stale numbers and labels included.

use crate::{Declarations, Field, Function, Occasion, Type, ValueSet, standard};

/// A level's scripts, and the hand-written code that goes with them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Program {
    /// The save version that was read, from 0 to 3.
    pub version: i32,
    /// The id that the editor gives its next script. Scripts may have higher ones.
    pub next_id: i32,
    /// The author's names for variables, flags, timers and other slots.
    pub user_types: Vec<ValueSet>,
    /// The names that [`Reference::Listed`] points into.
    pub names: Names,
    /// The scripts, in the order in which they run.
    pub scripts: Vec<Script>,
    /// The lines of C++ in the custom block.
    pub custom_code: Vec<String>,
    /// Further headers that the custom code needs, with their quotes or angle brackets.
    pub includes: Vec<String>,
    /// The user variables that hold integers, by a hand edit of the C++.
    pub integer_variables: Vec<i32>,
    /// Whether the C++ is UTF-8 rather than the game's Windows-1252.
    pub utf8: bool,
    /// The custom functions and sets that the file declares.
    pub declarations: Declarations,
}

impl Program {
    /// The standard or declared function called `name`.
    pub fn function(&self, name: &str) -> Option<&Function> {
        standard::function(name).or_else(|| self.declarations.function(name))
    }
}

/// The names of things in the level, a list for each of [`Type::listed`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Names([Vec<String>; Type::COUNT]);

impl Names {
    /// The names of one type.
    pub fn list(&self, kind: Type) -> &[String] {
        &self.0[kind as usize]
    }

    /// The name at `index`, unless that is unset or out of range.
    pub fn get(&self, kind: Type, index: i32) -> Option<&str> {
        self.list(kind).get(usize::try_from(index).ok()?).map(String::as_str)
    }

    /// Appends a name and returns its index.
    pub(crate) fn push(&mut self, kind: Type, name: &str) -> i32 {
        let list = &mut self.0[kind as usize];
        list.push(name.to_owned());
        (list.len() - 1) as i32
    }
}

/// The line that a node was read from. It never makes two trees differ.
#[derive(Clone, Copy, Debug, Default)]
pub struct Line(pub usize);

impl PartialEq for Line {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// One rule: when the owner gets the event and the condition holds, run the body.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Script {
    /// Unique in the file, and not negative.
    pub id: i32,
    /// The author's title.
    pub description: String,
    /// Whose event it waits for.
    pub owner: Owner,
    /// Which event it waits for.
    pub occasion: Occasion,
    /// The most times that it runs, or 0 for no limit.
    pub limit: i32,
    /// See [`Script::breaks_chain`].
    pub chain: i32,
    /// What must hold.
    pub condition: Condition,
    /// What it does.
    pub body: Vec<Statement>,
    /// Where it starts.
    pub line: Line,
}

impl Script {
    /// Whether running it keeps the event from the owner's later scripts, stock ones included.
    pub fn breaks_chain(&self) -> bool {
        self.chain == 1
    }
}

/// What a script belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    /// The level. The number means nothing.
    Level(i32),
    /// An object or door, among the names of [`Type::Object`].
    Object(Reference),
    /// A trigger.
    Trigger(Reference),
}

/// How a script points at something in the level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reference {
    /// An index into [`Names`]; negative if none was chosen.
    Listed(i32),
    /// The level's own handle or number, as save version 0 has it.
    Raw(i32),
}

/// One step of a body.
#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// The editor's placeholder.
    Nothing,
    /// A call of an action.
    Action(Call),
    /// A choice.
    If {
        /// What is tested.
        condition: Condition,
        /// What runs if it holds.
        then: Vec<Statement>,
        /// What runs if not.
        otherwise: Option<Vec<Statement>>,
    },
}

/// Something that holds or not.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    /// It holds.
    Always,
    /// The value equals true, or false.
    Is(Value, bool),
    /// Two values compare so.
    Compare(Value, Comparison, Value),
    /// Each holds. Testing stops at the first that does not.
    All(Vec<Condition>),
    /// One holds. Testing stops there.
    Any(Vec<Condition>),
}

/// An operator between two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// `==`
    Equal,
    /// `!=`
    NotEqual,
    /// `>`
    Greater,
    /// `<`
    Less,
    /// `>=`
    AtLeast,
    /// `<=`
    AtMost,
}

impl Comparison {
    /// In the order of their codes.
    pub(crate) const ALL: [Self; 6] =
        [Self::Equal, Self::NotEqual, Self::Greater, Self::Less, Self::AtLeast, Self::AtMost];

    pub(crate) fn symbol(self) -> &'static str {
        ["==", "!=", ">", "<", ">=", "<="][self as usize]
    }

    /// Applies the operator.
    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Greater => left > right,
            Self::Less => left < right,
            Self::AtLeast => left >= right,
            Self::AtMost => left <= right,
        }
    }
}

/// A call of an action or query. Arguments bind by position.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Call {
    /// A C identifier.
    pub function: String,
    /// As written, even if they do not fit the function.
    pub arguments: Vec<Value>,
    /// Where it was read.
    pub line: Line,
}

/// An argument, or one side of a condition.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Value {
    /// What it evaluates to.
    pub term: Term,
    /// What the editor shows beside it. For an enum or flags, the name of the set.
    pub label: String,
}

/// A literal or a query.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// The result of a query.
    Query(Call),
    /// An integer, boolean, enum, script id or mask.
    Whole(Type, i32),
    /// A float or fraction, always finite.
    Real(Type, f32),
    /// A vector.
    Vector([f32; 3]),
    /// The name of a message, or [`Term::UNSET_MESSAGE`].
    Message(String),
    /// Something of one of [`Type::listed`].
    Named(Type, Reference),
    /// A value of the running event, and a number that the editor left behind.
    Event(EventValue, i32),
}

impl Term {
    /// The name of a message that was never chosen.
    pub const UNSET_MESSAGE: &str = "<NOT_SPECIFIED>";

    /// The type of a literal. That of a query is its function's.
    pub fn literal_type(&self) -> Option<Type> {
        match self {
            Self::Query(_) => None,
            Self::Whole(kind, _) | Self::Real(kind, _) | Self::Named(kind, _) => Some(*kind),
            Self::Vector(_) => Some(Type::Vector),
            Self::Message(_) => Some(Type::Message),
            Self::Event(value, _) => Some(value.kind),
        }
    }
}

/// `IT`, `ME` or an id that the event carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EventValue {
    pub(crate) kind: Type,
    pub(crate) mode: i32,
    pub(crate) word: &'static str,
    pub(crate) label: &'static str,
    field: Option<Field>,
}

impl EventValue {
    #[rustfmt::skip]
    pub(crate) const ALL: [Self; 9] = [
        Self::new(Type::Object, 1, "IT", "Object", Some(Field::It)),
        Self::new(Type::Object, 2, "ME", "Object", None),
        Self::new(Type::Door, 1, "IT", "Door", Some(Field::It)),
        Self::new(Type::Door, 2, "ME", "Door", None),
        Self::new(Type::Enum, 1, "event.ai-goal", "GoalID", Some(Field::AiGoal)),
        Self::new(Type::Enum, 2, "event.timer", "TimerID", Some(Field::Id)),
        Self::new(Type::Enum, 3, "event.matcen-id", "MatcenID", Some(Field::Id)),
        Self::new(Type::Matcen, 1, "event.matcen", "Matcen", Some(Field::Id)),
        Self::new(Type::Goal, 1, "event.goal", "LevelGoal", Some(Field::LevelGoal)),
    ];

    /// What is written after the mode when nothing was left there.
    pub(crate) const NOTHING_STALE: i32 = -1;

    const fn new(
        kind: Type,
        mode: i32,
        word: &'static str,
        label: &'static str,
        field: Option<Field>,
    ) -> Self {
        Self { kind, mode, word, label, field }
    }

    /// The value that `word` names, as the type `wanted` if it can be that.
    pub(crate) fn from_word(word: &str, wanted: Option<Type>) -> Option<Self> {
        let mut named = Self::ALL.into_iter().filter(|value| value.word.eq_ignore_ascii_case(word));
        named.clone().find(|value| Some(value.kind) == wanted).or_else(|| named.next())
    }

    /// What it reads of the event, or `None` for `ME`.
    pub fn field(self) -> Option<Field> {
        self.field
    }

    /// Whether `script` has this value. If not, it reads -1.
    pub fn exists_in(self, script: &Script) -> bool {
        match self.field {
            Some(field) => script.occasion.carries(field),
            None => matches!(script.owner, Owner::Object(_)),
        }
    }
}
