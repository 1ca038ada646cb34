//! Finds what would stop a Descent 3 level or mission, and shows the place.
//!
//! An error is something that the game refuses or crashes on. [`level`] looks at a level and its
//! table of routes, [`companions`] at its script and texts, [`tables`] at a mission's own pages,
//! and [`mission`] at its archive and description.
//!
//! ```
//! use adit_builder::{Builder, Shape};
//! use glam::Vec3;
//!
//! let mut builder = Builder::new("Cell");
//! builder.room(Shape::cuboid(Vec3::ZERO, Vec3::splat(50.0), "Rock"));
//! let mut level = builder.build()?;
//! level.rooms[0].faces[2].corners.reverse();
//!
//! let report = adit_check::level(&adit_boa::Status::of(&level), &[], &Default::default());
//! let flipped = report.findings.iter().find(|it| it.kind == "flipped-face").unwrap();
//! assert_eq!((flipped.room, flipped.face), (Some(0), Some(2)));
//! assert!(flipped.camera.is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod companions;
mod description;
mod finding;
mod geometry;
mod needs;
mod objects;
mod pages;
mod supply;
mod usage;
pub mod view;

use adit_assets::GameData;
use adit_boa::Status;
use adit_bytes::Warning;
pub use adit_level::Severity;

pub use crate::companions::companions;
pub use crate::description::mission;
pub use crate::finding::{Finding, Report};
pub use crate::pages::tables;
pub use crate::usage::Usage;

/// Checks the level of `status`: its table, geometry, objects and limits, and the pages that it
/// names. `warnings` are those of reading it.
pub fn level(status: &Status, warnings: &[Warning], data: &GameData) -> Report {
    let level = status.level();
    let (table, shapes) = rayon::join(
        || adit_boa::check(status, &adit_world::boa_textures(level, data)),
        || geometry::faults(level),
    );
    let mut report = needs::of_level(level, data);
    let findings = &mut report.findings;
    findings.extend(table.into_iter().chain(level.exceeded_limits()).map(Finding::from));
    findings.extend(warnings.iter().map(Finding::from_reading));
    let objects = objects::faults(level, &geometry::righted_rooms(level, &shapes));
    findings.extend(shapes.into_iter().chain(objects));
    report.tidy();
    view::aim_cameras(level, &mut report.findings);
    report
}
