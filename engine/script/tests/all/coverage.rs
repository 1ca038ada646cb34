//! Holds the list of working functions to account.

use std::collections::BTreeSet;

use adit_dallas::standard::functions;
use adit_script::standard::{missing_part, works};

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
    let names = functions().iter().map(|function| &*function.name);
    let claimed: BTreeSet<_> = names.filter(|n| works(n) || missing_part(n).is_some()).collect();
    assert_eq!(claimed.symmetric_difference(&tested).collect::<Vec<_>>(), [&""; 0]);
}

#[test]
fn every_function_is_carried_out_in_full() {
    let others = functions().iter().map(|function| &*function.name).filter(|name| !works(name));
    assert_eq!(others.collect::<Vec<_>>(), [""; 0]);
}
