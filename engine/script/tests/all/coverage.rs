//! Holds the list of working functions to account.

use std::collections::BTreeSet;

use adit_dallas::standard::functions;
use adit_script::standard::works;

use crate::lab::{Run, at_start};
use crate::{actions, queries};

/// These do nothing in the game either.
const IDLE: [&str; 2] = ["aMissionSetLevelFlag", "aMissionGetLevelFlag"];

#[test]
fn a_level_flag_never_reads_as_set() {
    let body = "aMissionSetLevelFlag(3, true) if aMissionGetLevelFlag(3) then aEndLevel() end";
    let run = Run::new(&at_start(body));
    assert_eq!((run.world.outcome(), run.host.mission().flag(3)), (None, false));
}

#[test]
fn a_function_is_said_to_work_only_if_a_test_sees_it_do_so() {
    let tested: BTreeSet<_> =
        actions::tested().into_iter().chain(queries::tested()).chain(IDLE).collect();
    let claimed: BTreeSet<_> = functions().iter().map(|f| &*f.name).filter(|n| works(n)).collect();
    assert_eq!(claimed.symmetric_difference(&tested).collect::<Vec<_>>(), [&""; 0]);
}

#[test]
fn working_functions_make_up_at_least_85_percent_of_real_calls() {
    let all: u32 = functions().iter().map(|function| function.real_calls).sum();
    let working = || functions().iter().filter(|function| works(&function.name));
    let calls: u32 = working().map(|function| function.real_calls).sum();
    let share = 100.0 * f64::from(calls) / f64::from(all);
    println!("{} functions work: {calls} of {all} real calls, {share:.1}%", working().count());
    assert!(share >= 85.0);
}
