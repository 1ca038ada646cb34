//! The headers that modules are built against.

use std::fmt::Write;

use adit_dallas::standard::{self, SCRIPT_EXECUTED, TIMES_SCRIPT_EXECUTED};
use adit_dallas::{Function, Parameter, Term, Type};

macro_rules! included {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../include/", $name)))),*] };
}

const FIXED: [(&str, &str); 14] = included! {
    "module.h" "osiris_accessors.h" "osiris_common.h" "osiris_constants.h" "osiris_import.h"
    "osiris_vector.h" "DallasFuncs.h" "DallasFuncs.cpp" "dallas_bridge.h" "dallas_library.h"
    "dallas_library_level.h" "dallas_library_objects.h" "dallas_library_state.h" "dallas_state.h"
};

/// The enums that number the arrays which custom code can reach directly.
const ARRAYS: [&str; 3] = ["UserVar", "SpewHandle", "SavedObjectSlot"];

const STANDARD_INTRODUCTION: &str = "\
// The standard functions of DALLAS. Each is a constructor behind a macro, because only braces make
// C++ evaluate arguments from left to right, as the interpreter does.
#pragma GCC diagnostic ignored \"-Wnarrowing\"
#ifdef ADIT_STANDALONE
#define ADIT_EITHER(own, hosted) own
#else
#define ADIT_EITHER(own, hosted) hosted
#endif
";

/// The name and text of each header. `osiris_import.h` is the C interface, and `DallasFuncs.h`
/// adds the standard functions, for C++.
pub fn headers() -> Vec<(&'static str, String)> {
    let mut standard = String::from(STANDARD_INTRODUCTION);
    let is_built_in = |name: &str| [SCRIPT_EXECUTED, TIMES_SCRIPT_EXECUTED].contains(&name);
    for function in standard::functions().iter().filter(|function| !is_built_in(&function.name)) {
        let _ = write!(standard, "\n{}", definition(function));
    }
    let fixed = FIXED.into_iter().map(|(name, text)| (name, text.to_owned()));
    fixed.chain(adit_host::numbering_headers()).chain([("dallas_standard.h", standard)]).collect()
}

fn c_type(kind: Type) -> &'static str {
    match kind {
        Type::Bool => "bool ",
        Type::Vector => "const vector *",
        _ if kind.is_real() => "float ",
        _ if kind.is_text() => "const char *",
        _ => "int ",
    }
}

fn default_value(parameter: &Parameter) -> Option<String> {
    match parameter.default {
        Term::Whole(_, number) => Some(number.to_string()),
        Term::Real(_, number) => Some(format!("{number:?}f")),
        _ => None,
    }
}

fn definition(function: &Function) -> String {
    let (name, parameters) = (&function.name, &function.parameters);
    let required =
        parameters.iter().rposition(|p| default_value(p).is_none()).map_or(0, |at| at + 1);
    let declared = parameters.iter().enumerate().map(|(at, parameter)| {
        let default = default_value(parameter).filter(|_| at >= required);
        let default = default.map_or(String::new(), |value| format!(" = {value}"));
        format!("\n      {}p{at}{default} /* {} */", c_type(parameter.kind), parameter.label)
    });
    let declared = declared.collect::<Vec<_>>().join(",");
    let names: Vec<_> = (0..parameters.len()).map(|at| format!("p{at}")).collect();
    let passed: Vec<_> = names.iter().map(|name| format!("Argument({name})")).collect();
    let (names, passed) = (names.join(", "), passed.join(", "));
    let result = function.result.map_or("void", c_type).trim_end();
    let nothing = if function.result.is_none() { ", 0" } else { "" };
    let has_array = parameters.iter().any(|parameter| ARRAYS.contains(&&*parameter.label));
    let call = if has_array { "call_with_arrays" } else { "call" };
    format!(
        "namespace adit {{\nstruct {name} {{\n  double result;\n  explicit {name}({declared})\n    \
         : result(ADIT_EITHER((own::{name}({names}){nothing}),\n                         \
         {call}(\"{name}\", {{{passed}}}))) {{}}\n}};\n}}\n\
         #define {name}(...) (static_cast<{result}>(adit::{name}{{__VA_ARGS__}}.result))\n"
    )
}

/// Blanks out declarations of standard functions, which here are macros. Lines keep their numbers.
pub(crate) fn without_prototypes(source: &str) -> String {
    const RESULTS: [&str; 4] = ["void", "int", "float", "bool"];
    let prototype_length = |rest: &str| {
        let line = rest.lines().next()?;
        let words: Vec<_> = line.split_once('(')?.0.split_whitespace().collect();
        let (&["extern", result, name] | &[result, name]) = &words[..] else { return None };
        standard::function(name).filter(|_| RESULTS.contains(&result))?;
        rest.find([';', '{']).filter(|end| rest[*end..].starts_with(';')).map(|end| end + 1)
    };
    let (mut kept, mut rest) = (String::new(), source);
    while let Some(line) = rest.split_inclusive('\n').next() {
        let length = prototype_length(rest);
        let (part, later) = rest.split_at(length.unwrap_or(line.len()));
        kept.extend(part.chars().filter(|character| length.is_none() || *character == '\n'));
        rest = later;
    }
    kept
}
