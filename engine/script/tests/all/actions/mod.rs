//! Every working action, with the effect that it has on the world, the picture or the sound.
//! Each case runs twice: the effect must be there with the call, and absent without it.

mod ai;
mod cinematics;
mod level;
mod objects;
mod rooms;

use adit_world::Controls;

use crate::lab::{Run, at_start};

struct Case {
    call: &'static str,
    seen: fn(&Run) -> bool,
    /// What runs at the level's start, before and after the call.
    before: &'static str,
    after: &'static str,
    /// Further scripts.
    scripts: &'static str,
    controls: Controls,
    seconds: f32,
}

fn case(call: &'static str, seen: fn(&Run) -> bool) -> Case {
    Case {
        call,
        seen,
        before: "",
        after: "",
        scripts: "",
        controls: Controls::default(),
        seconds: 0.5,
    }
}

impl Case {
    fn following(self, before: &'static str) -> Self {
        Self { before, ..self }
    }

    fn then(self, after: &'static str) -> Self {
        Self { after, ..self }
    }

    fn beside(self, scripts: &'static str) -> Self {
        Self { scripts, ..self }
    }

    fn flying(self, controls: Controls) -> Self {
        Self { controls, ..self }
    }

    fn lasting(self, seconds: f32) -> Self {
        Self { seconds, ..self }
    }

    fn is_seen_with(&self, call: &str) -> bool {
        let start = at_start(&format!("{}\n{call}\n{}", self.before, self.after));
        (self.seen)(Run::new(&(start + self.scripts)).fly(&self.controls, self.seconds))
    }
}

fn cases() -> impl Iterator<Item = Case> {
    [ai::cases(), cinematics::cases(), level::cases(), objects::cases(), rooms::cases()]
        .into_iter()
        .flatten()
}

pub(crate) fn tested() -> Vec<&'static str> {
    cases().map(|case| case.call.split_once('(').unwrap().0).collect()
}

#[test]
fn each_working_action_has_an_effect_that_is_absent_without_it() {
    let outcomes =
        cases().map(|case| (case.call, case.is_seen_with(case.call), case.is_seen_with("")));
    let wrong: Vec<_> = outcomes.filter(|&(_, with, without)| !with || without).collect();
    assert!(wrong.is_empty(), "call, seen with it, seen without it: {wrong:#?}");
}
