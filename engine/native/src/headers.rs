//! The headers that modules are built against.

use std::fmt::Write;

use adit_dallas::standard::{self, SCRIPT_EXECUTED, TIMES_SCRIPT_EXECUTED};
use adit_dallas::{Function, Parameter, Term, Type};

const FIXED: [(&str, &str); 7] = [
    ("module.h", include_str!("../include/module.h")),
    ("osiris_common.h", include_str!("../include/osiris_common.h")),
    ("osiris_constants.h", include_str!("../include/osiris_constants.h")),
    ("osiris_import.h", include_str!("../include/osiris_import.h")),
    ("osiris_vector.h", include_str!("../include/osiris_vector.h")),
    ("DallasFuncs.h", include_str!("../include/DallasFuncs.h")),
    ("DallasFuncs.cpp", "// What scripts from 1999 include.\n#include \"DallasFuncs.h\"\n"),
];

const STANDARD_INTRODUCTION: &str = "\
// The standard functions of DALLAS. Each is a constructor behind a macro, because only braces make
// C++ evaluate arguments from left to right, as the interpreter does.
#pragma GCC diagnostic ignored \"-Wnarrowing\"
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
    let passed: Vec<_> = (0..parameters.len()).map(|at| format!("Argument(p{at})")).collect();
    let (passed, result) = (passed.join(", "), function.result.map_or("void", c_type).trim_end());
    format!(
        "namespace adit {{\nstruct {name} {{\n  double result;\n  explicit {name}({declared})\n    \
         : result(call(\"{name}\", {{{passed}}})) {{}}\n}};\n}}\n\
         #define {name}(...) (static_cast<{result}>(adit::{name}{{__VA_ARGS__}}.result))\n"
    )
}
