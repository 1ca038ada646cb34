//! The solver's tolerances, in world units. Together they stay inside the 0.01 of clearance
//! that makes a line a sightline; `docs/visibility.md` has the argument.

/// How far a wall's edges are pushed out, to close the cracks that `f32` corners leave.
pub(super) const WALL_GROWTH: f64 = 0.002;
/// The most that this moves a sharp corner.
pub(super) const CORNER_GROWTH: f64 = 0.004;
/// A corner this close to the line between its neighbours is dropped.
pub(super) const STRAIGHT: f64 = 0.001;
/// A polygon whose corners are all this close to one plane counts as flat.
pub(super) const FLAT: f64 = 0.004;
/// Two sides of a portal whose corners are this close are taken for one.
pub(super) const TWIN: f64 = 0.002;
/// Lines that pass closer than this to a portal's edge are not followed.
pub(super) const RIM: f64 = 0.002;
/// A wall still counts this far outside the stretch that a line spends in its room.
pub(super) const OVERHANG: f64 = 0.005;
/// How far portals may be met out of order: the two sides of one can differ by this much.
pub(super) const DISORDER: f64 = 0.1;
/// A set of lines no thicker than this is empty. It absorbs `f64` rounding.
pub(super) const EMPTY: f64 = 1e-7;
/// In the plan, lines that pass closer than this to a portal's edge are not followed.
pub(super) const PLAN_RIM: f64 = 0.001;
/// A polygon whose shadow is no thicker than this stands upright.
pub(super) const UPRIGHT: f64 = 0.0005;
/// Walls whose ends are this close have no sightline between them, which needs 0.02.
pub(super) const SEALED: f64 = 0.008;
