//! Replacing the table in a level.

use std::time::{Duration, Instant};

use adit_level::{BoaChunk, Dialect, Level};

use crate::table::require_rooms;
use crate::{Error, Notice, Status, Table, Textures, paths, visibility};

/// How to [`rebuild`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// What the game's table says of the level's textures.
    pub textures: Textures,
    /// The builds of the game that must accept the checksums.
    pub dialect: Dialect,
    /// Keep the stored visibility if it is sound, and otherwise mark it as not built.
    pub paths_only: bool,
    /// See [`visibility::Settings::portals_only`].
    pub portals_only: bool,
    /// See [`visibility::Solver::with_effort`]. 0 counts as 1.
    pub effort: u16,
}

/// Where the visibility of a rebuilt table came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VisibilitySource {
    /// It was computed.
    Built,
    /// It was kept from the old table.
    Kept,
    /// There is none, so the game takes every room as visible.
    Absent,
}

/// What a [`rebuild`] did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The checksum that was stored.
    pub checksum: i32,
    /// Where the visibility came from.
    pub visibility: VisibilitySource,
    /// See [`Table::visible_pairs`].
    pub visible_pairs: usize,
    /// See [`visibility::Visibility::undecided_pairs`].
    pub undecided_pairs: usize,
    /// Whether the cached boxes were out of date, and so left for the game to recompute.
    pub dropped_boxes: bool,
    /// How long everything but visibility took.
    pub path_time: Duration,
    /// How long visibility took.
    pub visibility_time: Duration,
    /// What the user should know.
    pub notices: Vec<Notice>,
}

/// Replaces a level's table, and updates all else that the table's checksums vouch for.
///
/// The work runs on the current rayon pool, and `progress` is called with the steps done and their
/// total. The level must pass [`Level::validate`]. After an error it is unchanged.
pub fn rebuild(
    level: &mut Level,
    options: &Options,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<Report, Error> {
    if level.version < BoaChunk::FIRST_VERSION {
        return Err(Error::OldVersion(level.version));
    }
    require_rooms(level, Table::MAX_STORED_ROOMS)?;
    let started = Instant::now();
    let survey = Survey::of(level, options);
    let (mut table, mut notices) = paths::build(level, &options.textures, survey.paths_fit);
    notices.extend(survey.distrusted.map(Notice::Distrusted));
    let dropped_boxes = level.boxes.take_if(|_| !survey.boxes_are_current).is_some();
    let path_time = started.elapsed();

    let (visibility, undecided_pairs) = if !options.paths_only {
        let mut settings = options.textures.visibility_settings(level);
        settings.portals_only = options.portals_only;
        let solver = visibility::Solver::new(level, &settings).with_effort(options.effort);
        let found = solver.into_table(progress);
        table.set_visibility(|from, to| found.sees(from, to));
        (VisibilitySource::Built, found.undecided_pairs())
    } else if let Some(old) = level.boa.as_ref().filter(|_| survey.keeps_visibility) {
        table.set_visibility(|from, to| old.entries[from * old.side + to] & BoaChunk::VISIBLE != 0);
        (VisibilitySource::Kept, 0)
    } else {
        (VisibilitySource::Absent, 0)
    };
    let visibility_time = started.elapsed() - path_time;

    level.boa = Some(table.to_chunk(survey.checksum));
    Ok(Report {
        checksum: survey.checksum,
        visibility,
        visible_pairs: table.visible_pairs(),
        undecided_pairs,
        dropped_boxes,
        path_time,
        visibility_time,
        notices,
    })
}

/// What the checksums say before anything is changed. A build changes nothing that they cover.
struct Survey {
    checksum: i32,
    paths_fit: bool,
    keeps_visibility: bool,
    boxes_are_current: bool,
    distrusted: Option<Dialect>,
}

impl Survey {
    fn of(level: &Level, options: &Options) -> Self {
        let status = Status::of(level);
        let (checksum, (floor, boxes_are_current)) = rayon::join(
            || status.checksum(options.dialect),
            || (status.checksum(Dialect::Floor), level.boxes_are_current()),
        );
        let played = [(Dialect::Vc6, status.checksum(Dialect::Vc6)), (Dialect::Floor, floor)];
        Self {
            checksum,
            paths_fit: status.paths_fit(),
            keeps_visibility: options.paths_only && status.visibility_fits(),
            boxes_are_current,
            distrusted: played.into_iter().find(|it| it.1 != checksum).map(|(dialect, _)| dialect),
        }
    }
}
