//! All of Windows and its C library that a module can reach.
//!
//! Nothing here touches the machine that Adit runs on: files fail to open, clocks follow the game,
//! and what is printed goes to the log. Any import that is not listed stops the module when called.

mod call;
mod libc;
mod math;
mod memory;
mod printf;
mod scanf;
mod strings;
mod windows;

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

pub(crate) use call::Call;
pub(crate) use libc::prepare_data;

use crate::Import;
use crate::stop::Outcome;

/// What an import does.
#[derive(Clone, Copy)]
pub(crate) enum Behaviour {
    Gives(u32),
    /// Gives its first argument.
    Echoes,
    Runs(fn(&mut Call) -> Outcome<u32>),
    /// Tests a character for one of these classes.
    Classifies(u16),
    Calculates(math::Function, math::Passing),
    /// It is a variable at this address.
    Data(u32),
    /// It ends the program. This says what that means.
    Stops(&'static str),
}

#[derive(Clone, Copy)]
pub(crate) struct Function {
    pub(crate) behaviour: Behaviour,
    /// How many words of arguments it removes from the stack.
    pub(crate) removes: u32,
}

/// Names with spaces between them, how many words each removes, and what each does.
type WindowsRow = (&'static str, u32, Behaviour);
/// Names with spaces between them, and what each does. Their callers remove the arguments.
type LibraryRow = (&'static str, Behaviour);

/// What these functions remember, other than in the guest's memory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct State {
    /// The values of `TlsAlloc`'s indices.
    thread_values: BTreeMap<u32, u32>,
    heaps_created: u32,
    /// The names given to `AddAtom`.
    #[serde(deserialize_with = "crate::bounded::list")]
    atoms: Vec<Vec<u8>>,
}

static WINDOWS: LazyLock<HashMap<&str, Function>> = LazyLock::new(|| {
    let rows = [windows::FUNCTIONS, memory::WINDOWS_FUNCTIONS].concat().into_iter();
    let each = |(names, removes, behaviour): WindowsRow| {
        names.split_whitespace().map(move |name| (name, Function { behaviour, removes }))
    };
    rows.flat_map(each).collect()
});

static LIBRARY: LazyLock<HashMap<&str, Behaviour>> = LazyLock::new(|| {
    let rows = [
        libc::FUNCTIONS,
        math::FUNCTIONS,
        memory::FUNCTIONS,
        printf::FUNCTIONS,
        scanf::FUNCTIONS,
        strings::FUNCTIONS,
    ];
    let each = |(names, behaviour): LibraryRow| {
        names.split_whitespace().map(move |name| (name, behaviour))
    };
    rows.concat().into_iter().flat_map(each).collect()
});

impl Import {
    pub(crate) fn function(&self) -> Option<Function> {
        let library = self.library.to_ascii_lowercase();
        let is_any = |starts: &[&str]| starts.iter().any(|start| library.starts_with(start));
        if is_any(&["kernel32", "user32", "winmm", "api-ms-win-core-"]) {
            return WINDOWS.get(&*self.name).copied();
        }
        is_any(&["crtdll", "msvcr", "vcruntime", "ucrtbase", "api-ms-win-crt-"]).then_some(())?;
        let behaviour = LIBRARY.get(&*self.name).copied().or_else(|| math::find(&self.name))?;
        Some(Function { behaviour, removes: 0 })
    }

    /// Whether a module that calls it is stopped.
    pub fn is_refused(&self) -> bool {
        self.function().is_none_or(|function| matches!(function.behaviour, Behaviour::Stops(_)))
    }

    /// Whether it only ends the program. Every C library imports some such, and seldom calls them.
    pub fn ends_program(&self) -> bool {
        self.function().is_some() && self.is_refused()
    }
}

impl Behaviour {
    /// Gives what goes in EAX.
    pub(crate) fn carry_out(self, call: &mut Call) -> Outcome<u32> {
        match self {
            Self::Gives(value) => Ok(value),
            Self::Echoes => call.word(),
            Self::Runs(function) => function(call),
            Self::Classifies(classes) => Ok((libc::classes(call.word()?) & classes).into()),
            Self::Calculates(function, passing) => math::calculate(call, function, passing),
            Self::Data(_) => Err("it is not a function".into()),
            Self::Stops(meaning) => Err(meaning.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::{GATE_SIZE, HEAP, IMPORT_GATES, RETURN_GATE, STACK, SYSTEM};
    use crate::process::{Process, Returned};

    #[test]
    fn no_arguments_make_a_function_panic() {
        const TEXT: &[u8] = b"%%%ddssfgxcnlh[]^-*.019 eI64#+a\\:\0";
        let (mut random, process) = (fastrand::Rng::with_seed(6), Process::default());
        let windows = WINDOWS.keys().map(|name| ("kernel32.dll", *name));
        let library = LIBRARY.keys().chain(&["pow", "_CIfmod"]).map(|name| ("msvcrt.dll", *name));
        let mut all: Vec<_> = windows.chain(library).collect();
        all.sort_unstable();
        for (gate, (library, name)) in IMPORT_GATES.step_by(GATE_SIZE as usize).zip(all) {
            let import = Import { library: library.into(), name: name.into() };
            process.machinery().functions.push(Some(import.function().unwrap()));
            process.machinery().state.imports.push(import);
            for _ in 0..60 {
                let text = [(); 64].map(|()| TEXT[random.usize(..TEXT.len())]);
                process.machinery().machine.memory.patch(STACK.start, &text).unwrap();
                let arguments = [(); 9].map(|()| {
                    let (small, edge) = (random.u32(..40), random.u32(..3));
                    let (text, last) = (STACK.start + small, SYSTEM.end - edge);
                    let pool =
                        [0, small, text, text, text, last, !edge, 1 << 31, HEAP.start, RETURN_GATE];
                    pool[random.usize(..pool.len())]
                });
                _ = process.call(gate, &arguments, &mut |_, _| Ok(Returned::Word(0)));
            }
        }
        let bound = WINDOWS.len() + LIBRARY.len() + 2;
        assert_eq!(process.machinery().functions.len(), bound);
    }
}
