//! The standard library's vocabulary: its 239 functions, and names for its enums' values.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::{Function, Term, Type, ValueSet};

/// Parameters that were added after some scripts were written. The C++ gives each a default of
/// 0, which is what those scripts were tested with, whatever the editor would fill in.
pub(crate) const ADDED_LATER: [(&str, usize); 2] =
    [("aAIGoalFollowPathSimple", 4), ("aCinematicSimple", 4)];

static FUNCTIONS: LazyLock<Vec<Function>> = LazyLock::new(|| {
    let rows = include_str!("functions.txt").lines().filter(|line| !line.starts_with("//"));
    rows.map(|row| function_in(row).expect("the table is well formed")).collect()
});

static BY_NAME: LazyLock<HashMap<&str, &Function>> =
    LazyLock::new(|| functions().iter().map(|found| (found.name.as_str(), found)).collect());

fn function_in(row: &str) -> Option<Function> {
    let (real_calls, rest) = row.split_once(' ')?;
    let (name, phrase) = rest.split_once(' ').unwrap_or((rest, ""));
    let is_query = !phrase.is_empty() && !phrase.starts_with('[');
    let mut function = Function::from_phrase(name, phrase, is_query)?;
    function.real_calls = real_calls.parse().ok()?;
    for (_, position) in ADDED_LATER.iter().filter(|added| added.0 == name) {
        let parameter = &mut function.parameters[*position];
        parameter.default = Term::Whole(parameter.kind, 0);
    }
    Some(function)
}

/// Every standard function, the most used first.
pub fn functions() -> &'static [Function] {
    &FUNCTIONS
}

/// The standard function called `name`.
pub fn function(name: &str) -> Option<&'static Function> {
    BY_NAME.get(name).copied()
}

/// The query that asks whether the script that its argument names has run.
pub const SCRIPT_EXECUTED: &str = "qScriptExecuted_DALLAS";

/// The query that asks how often it has run.
pub const TIMES_SCRIPT_EXECUTED: &str = "qTimesScriptExecuted_DALLAS";

/// The enums for which 1 is the first word and 0 the second.
const SWITCHES: [(&str, &str, &str); 11] = [
    ("Enable/Disable", "enable", "disable"),
    ("Enabled/Disabled", "enabled", "disabled"),
    ("On/Off", "on", "off"),
    ("Yes/No", "yes", "no"),
    ("Activate/Deactivate", "activate", "deactivate"),
    ("Set/Clear", "set", "clear"),
    ("Lock/Unlock", "lock", "unlock"),
    ("Ghost/Unghost", "ghost", "unghost"),
    ("Can/Cannot", "can", "cannot"),
    ("Completed", "completed", "incomplete"),
    ("Failed", "failed", "not-failed"),
];

const ENUMS: [(&str, &str); 14] = [
    ("Axis", "0:x 1:y 2:z"),
    ("Teams", "0:ptmc 65536:rebel 131072:hostile 196608:neutral"),
    (
        "ObjectType",
        "2:robot 4:player 5:weapon 6:viewer 7:powerup 8:debris 10:shockwave 11:clutter \
         16:building 17:door",
    ),
    (
        "SpewType",
        "7:grey-smoke 8:black-smoke 15:red-spark 16:blue-spark 23:napalm 28:raindrop \
         39:snowflake 41:blue-fire",
    ),
    ("DamageSoundType", "0:silent 1:energy 2:matter 3:melee 4:concussion 5:wall"),
    ("DeathDelayType", "0:at-once 1:min-to-max 2:animation"),
    ("DeathExplosionSize", "0:small 1:medium 2:large"),
    ("MovementType", "0:still 1:physics 2:walking"),
    ("AIModeType", "1:stalker 2:attacker 3:guard 4:turret 6:melee 7:flock 9:herd"),
    ("GoalPriority", "0:low 3:high"),
    ("CineEndTransition", "0:cut 1:wacky 2:fade-in 3:fade-out-and-in"),
    ("CineScreenMode", "0:letterbox 1:full-screen"),
    ("CineTextMode", "0:plain 4:wipe-in 8:fade"),
    ("CineTextLayoutMode", "0:bottom 16:top 32:middle 64:low"),
];

/// The standard enums, with the names that the readable text gives their values.
pub fn enums() -> Vec<ValueSet> {
    let switches = SWITCHES.iter().map(|&(name, one, zero)| ValueSet {
        name: name.to_owned(),
        values: vec![(1, one.to_owned()), (0, zero.to_owned())],
    });
    let others = ENUMS.iter().map(|&(name, values)| ValueSet {
        name: name.to_owned(),
        values: values.split(' ').filter_map(crate::declarations::numbered).collect(),
    });
    switches.chain(others).collect()
}

/// Whether a free name may stand in a slot of this type, as it did before the type existed.
pub(crate) fn once_took_a_name(kind: Type) -> bool {
    matches!(kind, Type::Path | Type::Matcen | Type::Goal | Type::Stream)
}
