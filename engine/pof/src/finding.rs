//! What a check finds.

use std::fmt::{self, Display};

use adit_bytes::{Place, Warning};

use crate::limits::MAX_FINDINGS;

/// The kinds of [`Finding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FindingKind {
    /// A chunk's start or size is not a multiple of 4.
    MisalignedChunk,
    /// A string is not padded with NULs to a multiple of 4.
    MisalignedString,
    /// BSP data, or the vertices in it, have a size or offset that is not a multiple of 4.
    MisalignedBsp,
    /// A BSP record's offset in its data, or its size, is not a multiple of 4.
    MisalignedRecord,
    /// Bytes follow the last chunk.
    TrailingBytes,
    /// Weapon points lack the angle that the version calls for.
    MissingAngles,
    /// A shield tree cannot be read, or would let shots through.
    BrokenTree,
    /// SLDC and SLC2 differ, or a 2118 file has only one of them.
    TreesDiffer,
    /// An index names something that the model lacks.
    BadReference,
    /// The model exceeds a limit of FreeSpace Open. A warning.
    EngineLimit,
    /// Something unusual that does no harm. A warning.
    Oddity,
    /// A position or size is infinite, or not a number.
    NotFinite,
}

impl FindingKind {
    /// Whether this fails a check. The other kinds are warnings.
    pub fn is_problem(self) -> bool {
        !matches!(self, Self::EngineLimit | Self::Oddity)
    }

    /// Whether this keeps a file from being aligned.
    pub fn is_misalignment(self) -> bool {
        matches!(
            self,
            Self::MisalignedChunk
                | Self::MisalignedString
                | Self::MisalignedBsp
                | Self::MisalignedRecord
                | Self::TrailingBytes
        )
    }

    /// A name for programs, which stays the same in later releases.
    pub fn code(self) -> &'static str {
        match self {
            Self::MisalignedChunk => "misaligned-chunk",
            Self::MisalignedString => "misaligned-string",
            Self::MisalignedBsp => "misaligned-bsp",
            Self::MisalignedRecord => "misaligned-record",
            Self::TrailingBytes => "trailing-bytes",
            Self::MissingAngles => "missing-angles",
            Self::BrokenTree => "broken-tree",
            Self::TreesDiffer => "trees-differ",
            Self::BadReference => "bad-reference",
            Self::EngineLimit => "engine-limit",
            Self::Oddity => "oddity",
            Self::NotFinite => "not-finite",
        }
    }
}

/// One thing that is wrong or odd in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What sort of thing it is.
    pub kind: FindingKind,
    /// Where it is, in bytes from the start of the file.
    pub offset: usize,
    /// What was found.
    pub message: String,
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at byte {}: {}", self.offset, self.message)
    }
}

/// All that [`check`](crate::check) found in one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The findings, by offset. No more than [`MAX_FINDINGS`] are listed.
    pub findings: Vec<Finding>,
    /// How many problems there are, listed or not.
    pub problems: usize,
    /// How many of the problems are misalignments.
    pub misalignments: usize,
    /// How many warnings there are, listed or not.
    pub warnings: usize,
}

impl Report {
    /// Whether the file fails the check.
    pub fn has_problems(&self) -> bool {
        self.problems > 0
    }

    pub(crate) fn add(
        &mut self,
        kind: FindingKind,
        offset: usize,
        message: impl FnOnce() -> String,
    ) {
        *(if kind.is_problem() { &mut self.problems } else { &mut self.warnings }) += 1;
        self.misalignments += usize::from(kind.is_misalignment());
        // A large model can have this many shifted records, which must not crowd out the rest.
        let room =
            if kind == FindingKind::MisalignedRecord { MAX_FINDINGS / 2 } else { MAX_FINDINGS };
        if self.findings.len() < room {
            self.findings.push(Finding { kind, offset, message: message() });
        }
    }

    pub(crate) fn into_warnings(self) -> Vec<Warning> {
        let warning = |found: Finding| Warning::new(Place::Byte(found.offset), found.message);
        self.findings.into_iter().map(warning).collect()
    }
}
