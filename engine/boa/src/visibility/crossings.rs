//! What is known of the ways across single areas, from one gate to the next.
//!
//! If no sightline passes two gates in turn, none passes any longer sequence that has them. So the
//! crossings are proven first, and each proof serves every walk that comes by, in either direction.

use super::proof::Finding;
use super::space::Gate;

#[derive(Default)]
pub(super) struct Crossings {
    /// By the number of the gate that is entered, the number of an exit and what was found.
    found: Vec<Vec<(usize, Finding)>>,
}

impl Crossings {
    pub(super) fn get(&self, entry: &Gate, exit: &Gate) -> Option<Finding> {
        let found = self.found.get(entry.number)?.iter().find(|it| it.0 == exit.number)?;
        Some(found.1)
    }

    /// `finding` must hold for everyone who can look through both gates.
    pub(super) fn insert(&mut self, entry: &Gate, exit: &Gate, finding: Finding) {
        self.push(entry.number, exit.number, finding);
        if let (Finding::Blocked, Some(entry), Some(exit)) = (finding, entry.twin, exit.twin) {
            self.push(exit, entry, finding);
        }
    }

    fn push(&mut self, entry: usize, exit: usize, finding: Finding) {
        if entry >= self.found.len() {
            self.found.resize_with(entry + 1, Vec::new);
        }
        self.found[entry].push((exit, finding));
    }

    /// Keeps only what more work would not change.
    pub(super) fn forget_undecided(&mut self) {
        for exits in &mut self.found {
            exits.retain(|(_, finding)| !matches!(finding, Finding::Undecided));
        }
    }
}
