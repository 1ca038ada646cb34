//! Render regression testing, less the rendering: cases, comparison and reports.
//!
//! A [`Case`] is a small text file that says what to draw. Whoever draws it compares the
//! [`Picture`] with the expected one through [`Comparison`], and hands the results to [`report`].
//!
//! ```
//! use adit_regress::{Case, Comparison, Picture};
//!
//! let case = Case::parse(b"start = 1\nsize = 2x1\ntolerance = 4\noutliers = 0")?.value;
//! let expected = Picture::new(2, 1, vec![[90, 90, 90], [10, 10, 10]]).unwrap();
//! let actual = Picture::new(2, 1, vec![[93, 90, 90], [10, 10, 40]]).unwrap();
//! let comparison = Comparison::of(&expected, &actual, &case.tolerance).unwrap();
//! assert_eq!((comparison.outliers, comparison.passed()), (1, false));
//! # Ok::<(), adit_bytes::Error>(())
//! ```

mod case;
mod compare;
pub mod cover;
mod perceptual;
mod picture;
pub mod report;

pub use case::{Case, Cull, Shading, Subject, Viewpoint, path_from};
pub use compare::{Comparison, Outliers, Tolerance};
pub use picture::Picture;
