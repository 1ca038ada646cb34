//! The WGSL shaders of Adit, each with the declarations that it shares with the others.
//!
//! ```
//! assert!(adit_shaders::SURFACE.contains("fn room_vertex"));
//! ```

/// Rooms, terrain and models.
pub const SURFACE: &str = concat!(
    include_str!("../common.wgsl"),
    include_str!("../frame.wgsl"),
    include_str!("../surface_vertex.wgsl"),
    include_str!("../surface_fragment.wgsl"),
);

/// Unlit shapes that are already in clip space: the sky, sprites, lines and the overlay.
pub const FLAT: &str = concat!(include_str!("../common.wgsl"), include_str!("../flat.wgsl"));

/// The last pass, which applies gamma.
pub const PRESENT: &str = concat!(include_str!("../common.wgsl"), include_str!("../present.wgsl"));

#[cfg(test)]
mod tests {
    /// The reason is at `SHADING` in `frame.wgsl`.
    #[test]
    fn no_branch_tests_a_uniform() {
        let tests_view = |line: &&str| ["if view.", "if !view."].iter().any(|it| line.contains(it));
        assert_eq!(super::SURFACE.lines().find(tests_view), None);
    }
}
