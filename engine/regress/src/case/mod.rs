//! A case: what to draw, from where, and how closely it must match.

mod read;
mod write;

use std::path::{Component, Path, PathBuf};

use adit_scene::{Camera, DEFAULT_FIELD_OF_VIEW, Light, angles};
use glam::Vec3;

use crate::compare::Tolerance;

/// One picture to draw and compare. Its paths are relative to the folder of its file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Case {
    /// What the case is for: the comment lines that open its file.
    pub description: String,
    /// What is drawn.
    pub subject: Subject,
    /// A Descent 3 installation to mount.
    pub game: Option<PathBuf>,
    /// Archives and folders to mount. The last one wins.
    pub mounts: Vec<PathBuf>,
    /// Where from. `None` is start 0 of a level, and a view of the whole of a model.
    pub viewpoint: Option<Viewpoint>,
    /// Degrees across a 4:3 picture.
    pub field_of_view: f32,
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// Game time in seconds.
    pub time: f32,
    /// Which rooms are drawn.
    pub cull: Cull,
    /// What surfaces show.
    pub shading: Shading,
    /// Whether edges are smoothed.
    pub multisample: bool,
    /// Whether a FreeSpace model's shield is drawn.
    pub shield: bool,
    /// Door rooms, and how far each door is open, from 0 to 1.
    pub doors: Vec<(usize, f32)>,
    /// Moving lights to add. They shine all round.
    pub lights: Vec<Light>,
    /// How far the picture may differ from the expected one.
    pub tolerance: Tolerance,
}

/// What a [`Case`] draws.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// A level at rest.
    Level {
        /// A level, an archive, or a name among the mounts. `None` is the built-in mission.
        file: Option<PathBuf>,
        /// The name or number of a level in the archive. `None` is its first.
        select: Option<String>,
    },
    /// One frame of a recording, which brings its own camera and time.
    Demo {
        /// The recording.
        file: PathBuf,
        /// Counted from 0.
        frame: usize,
        /// Its level, if that is neither mounted nor beside it.
        level: Option<PathBuf>,
    },
    /// A Descent 3 or FreeSpace model.
    Model(PathBuf),
    /// An image or animation.
    Image(PathBuf),
}

/// Where a [`Case`] is seen from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Viewpoint {
    /// A player's start.
    Start(usize),
    /// Any place.
    Camera {
        /// The eye.
        position: Vec3,
        /// Heading, pitch and bank in degrees.
        angles: [f32; 3],
        /// The room that holds the eye. `None` looks it up.
        room: Option<usize>,
    },
}

/// Which rooms a [`Case`] draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cull {
    /// Those seen through portals, as in the game.
    #[default]
    Portals,
    /// Those that a freshly built table calls visible.
    Pvs,
    /// Those that the level's own table calls visible.
    StoredPvs,
    /// All.
    None,
}

/// What the surfaces of a [`Case`] show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shading {
    /// Texture times light.
    #[default]
    Full,
    /// The light alone.
    Lightmap,
    /// The edges of faces.
    Wireframe,
}

const CULLS: [(&str, Cull); 4] = [
    ("portals", Cull::Portals),
    ("pvs", Cull::Pvs),
    ("stored-boa", Cull::StoredPvs),
    ("none", Cull::None),
];
const SHADINGS: [(&str, Shading); 3] =
    [("full", Shading::Full), ("lightmap", Shading::Lightmap), ("wireframe", Shading::Wireframe)];

impl Default for Case {
    fn default() -> Self {
        Self::new(Subject::Level { file: None, select: None })
    }
}

impl Case {
    /// The extension of a case file. Its expected picture has the same name, with `png`.
    pub const EXTENSION: &str = "case";
    /// The newest version of the format. All earlier ones are read too.
    pub const VERSION: u32 = 1;
    /// The largest case file, in bytes.
    pub const MAX_FILE_SIZE: usize = 1 << 16;

    /// A case with every setting at its default.
    pub fn new(subject: Subject) -> Self {
        Self {
            description: String::new(),
            subject,
            game: None,
            mounts: Vec::new(),
            viewpoint: None,
            field_of_view: DEFAULT_FIELD_OF_VIEW,
            size: [320, 240],
            time: 0.0,
            cull: Cull::default(),
            shading: Shading::default(),
            multisample: false,
            shield: false,
            doors: Vec::new(),
            lights: Vec::new(),
            tolerance: Tolerance::default(),
        }
    }

    /// Makes `camera` the viewpoint.
    pub fn look_through(&mut self, camera: &Camera) {
        let Camera { position, room, .. } = *camera;
        self.viewpoint =
            Some(Viewpoint::Camera { position, angles: angles(camera.orientation), room });
        self.field_of_view = camera.field_of_view;
    }
}

/// How a case in `folder` should name `file`, so that the two can be moved together.
///
/// `folder` need not exist yet. A `file` that does not exist is a name among the mounts, and stays.
pub fn path_from(folder: &Path, file: &Path) -> PathBuf {
    let Ok(file) = file.canonicalize() else { return file.to_owned() };
    let Some(folder) = resolved(folder) else { return file };
    let shared = || file.components().zip(folder.components()).take_while(|(a, b)| a == b);
    // With only the root in common, they do not move together.
    if !shared().any(|(part, _)| matches!(part, Component::Normal(_))) {
        return file;
    }
    let ups = folder.components().skip(shared().count()).map(|_| Component::ParentDir);
    let path: PathBuf = ups.chain(file.components().skip(shared().count())).collect();
    if path.as_os_str().is_empty() { ".".into() } else { path }
}

/// The absolute path of `folder`, with links followed as far as it exists.
fn resolved(folder: &Path) -> Option<PathBuf> {
    let folder = std::path::absolute(folder).ok()?;
    folder.ancestors().find_map(|existing| {
        let rest = folder.strip_prefix(existing).ok()?;
        let plain = rest.components().all(|part| matches!(part, Component::Normal(_)));
        Some(existing.canonicalize().ok().filter(|_| plain)?.join(rest))
    })
}
