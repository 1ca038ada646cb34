//! Builds Descent 3 levels from code: for missions, tests and benchmarks.
//!
//! A [`Shape`] is carved and filled from convex [`Brush`]es. A [`Builder`] makes rooms of shapes,
//! cuts portals where their walls touch, and bakes light. [`generate`] makes large levels from a
//! seed. The same calls give the same level on every platform and at any thread count.
//!
//! ```
//! use adit_builder::{Brush, Builder, Light, Lighting, Shape};
//! use glam::{Vec3, vec3};
//!
//! let pillar = Brush::column(8, &[(0.0, 5.0), (40.0, 5.0)]).placed(vec3(40.0, 0.0, 50.0));
//! let mut builder = Builder::new("Two rooms");
//! let hall = builder.room(Shape::cuboid(Vec3::ZERO, vec3(80.0, 40.0, 80.0), "Rock").fill(pillar, "Steel"));
//! let tunnel = builder.room(Shape::cuboid(vec3(30.0, 0.0, 80.0), vec3(50.0, 20.0, 140.0), "Steel"));
//! builder.join(hall, tunnel);
//! builder.start(vec3(40.0, 20.0, 10.0));
//! builder.light(Light::point(vec3(20.0, 30.0, 20.0), vec3(1.0, 0.8, 0.5), 150.0));
//!
//! let level = builder.build_lit(&Lighting::default())?;
//! assert_eq!(level.rooms[hall].portals[0].room, Some(tunnel));
//! # Ok::<(), adit_builder::Error>(())
//! ```

mod assemble;
mod brush;
mod builder;
mod error;
mod furnish;
pub mod generate;
mod ground;
mod join;
mod light;
mod material;
mod math;
mod polygon;
mod shape;
mod slivers;
mod surface;
mod weld;

pub use brush::{Brush, bevelled_outline, regular_outline};
pub use builder::Builder;
pub use error::Error;
pub use join::Opening;
pub use light::{Light, Lighting};
pub use material::{Finish, Material};
pub use math::{Pose, sin_cos};
pub use shape::{Facet, Shape};
