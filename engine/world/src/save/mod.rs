//! The world's saved form: MessagePack with field names, derived from the state itself.

mod check;

use std::marker::PhantomData;
use std::sync::Arc;

use adit_assets::GameData;
use adit_level::{Dialect, Level};
use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::world::State;
use crate::{Settings, StartError, World};

const VERSION: u32 = 1;

/// Declares [`World`] and its [`State`] from one list of fields, so that none can be left unsaved.
macro_rules! world_with_state {
    ($($(#[$how:meta])* $field:ident: $type:ty,)*) => {
        /// A running level.
        ///
        /// A clone shares the level and the scripts, and goes on alike from there.
        #[derive(Clone)]
        pub struct World {
            pub(crate) fixed: Arc<Fixed>,
            pub(crate) scripts: Rc<dyn Scripts>,
            pub(crate) event_depth: usize,
            pub(crate) is_stepping: bool,
            pub(crate) kinds: BTreeMap<(u8, String), Arc<Kind>>,
            pub(crate) happenings: Vec<Happening>,
            pub(crate) warned: BTreeSet<String>,
            $(pub(crate) $field: $type,)*
        }

        /// All of a world that its future depends on, besides the level and the game's data.
        #[derive(Serialize, Deserialize)]
        pub(crate) struct State {
            $($(#[$how])* pub(crate) $field: $type,)*
        }

        impl World {
            pub(crate) fn state(&self) -> State {
                State { $($field: Clone::clone(&self.$field),)* }
            }

            pub(crate) fn set_state(&mut self, state: State) {
                $(self.$field = state.$field;)*
            }
        }
    };
}
pub(crate) use world_with_state;

/// Why a world cannot be saved now.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// A script asked, in the middle of a step.
    #[error("a game can only be saved between steps")]
    MidStep,
}

/// Why a saved world cannot be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The bytes are not a saved world, or hold what no world can.
    #[error("the saved world is damaged: {}", adit_bytes::text::printable(.0))]
    Damaged(String),
    /// A later release wrote it.
    #[error("the saved world has version {0}, and this release reads up to {VERSION}")]
    Newer(u32),
    /// It was saved in another level.
    #[error("the game was saved in the level {saved:?}, not in {given:?}")]
    OtherLevel {
        /// The name of that level.
        saved: String,
        /// The name of this one.
        given: String,
    },
    /// The level has been edited since.
    #[error("the level {0:?} has changed since the game was saved")]
    ChangedLevel(String),
    /// The level cannot be run, or the tables lack the ship.
    #[error(transparent)]
    Start(#[from] StartError),
}

/// What a world is set up from, before its state is put in.
#[derive(Serialize, Deserialize)]
struct Header {
    level: String,
    outline: Outline,
    ship: String,
    start: usize,
    difficulty: usize,
}

/// What tells a level from another of the same name.
#[derive(PartialEq, Serialize, Deserialize)]
struct Outline {
    geometry: i32,
    /// Of rooms, objects, triggers, goals, generators and paths.
    counts: [usize; 6],
}

impl Outline {
    fn of(level: &Level) -> Self {
        let Level { rooms, objects, triggers, goals, generators, paths, .. } = level;
        let (goals, generators) = (goals.list.len(), generators.len());
        Self {
            geometry: level.checksum(Dialect::Vc6),
            counts: [rooms.slots(), objects.len(), triggers.len(), goals, generators, paths.len()],
        }
    }
}

impl World {
    /// The whole world as bytes, for [`Self::load`]. The scripts' own state is not among them.
    ///
    /// They carry no checksum: that is for the file that holds them.
    pub fn save(&self) -> Result<Vec<u8>, SaveError> {
        if self.is_stepping || self.event_depth > 0 {
            return Err(SaveError::MidStep);
        }
        let header = Header {
            level: self.level().info.name.text().into(),
            outline: Outline::of(self.level()),
            ship: self.ship().kind_name().into(),
            start: self.player.start,
            difficulty: self.difficulty(),
        };
        let mut to = rmp_serde::Serializer::new(Vec::new()).with_struct_map();
        let written = VERSION.serialize(&mut to).and_then(|()| header.serialize(&mut to));
        written.and_then(|()| self.state().serialize(&mut to)).expect("plain data, into memory");
        Ok(to.into_inner())
    }

    /// The world that [`Self::save`] wrote, which goes on exactly as that one would have.
    ///
    /// Scripts get no start or creation events. Looping sounds are reported as started again.
    pub fn load(level: Arc<Level>, data: Arc<GameData>, bytes: &[u8]) -> Result<Self, LoadError> {
        let damaged = |error: rmp_serde::decode::Error| LoadError::Damaged(error.to_string());
        let mut from = rmp_serde::Deserializer::from_read_ref(bytes);
        from.set_max_depth(64);
        let version = u32::deserialize(&mut from).map_err(damaged)?;
        if version > VERSION {
            return Err(LoadError::Newer(version));
        }
        let header = Header::deserialize(&mut from).map_err(damaged)?;
        let given = level.info.name.text().into_owned();
        if header.level != given {
            return Err(LoadError::OtherLevel { saved: header.level, given });
        }
        let settings = Settings {
            start: Some(header.start),
            ship: Some(header.ship),
            difficulty: header.difficulty,
            ..Settings::default()
        };
        let mut world = Self::new(level, data, &settings)?;
        if header.outline != Outline::of(world.level()) {
            return Err(LoadError::ChangedLevel(given));
        }
        let state = State::deserialize(&mut from).map_err(damaged)?;
        check::fits(&state, world.level()).map_err(LoadError::Damaged)?;
        world.set_state(state);
        world.find_kinds();
        world.happenings = world.loops.restarts().collect();
        Ok(world)
    }

    fn find_kinds(&mut self) {
        let mut objects = std::mem::take(&mut self.objects);
        for object in objects.iter_mut() {
            object.kind = self.kind(object.kind.object_type, &object.kind.name);
        }
        self.objects = objects;
    }
}

/// Reads a list whose items can be far larger in memory than in the file.
pub(crate) fn at_most<'a, D: Deserializer<'a>, T: Deserialize<'a>, const MOST: usize>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    struct List<T>(usize, PhantomData<T>);

    impl<'a, T: Deserialize<'a>> Visitor<'a> for List<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            write!(f, "a list of at most {}", self.0)
        }

        fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<Vec<T>, A::Error> {
            let next = || items.next_element().transpose();
            let list: Vec<T> =
                std::iter::from_fn(next).take(self.0 + 1).collect::<Result<_, _>>()?;
            if list.len() > self.0 {
                Err(A::Error::invalid_length(list.len(), &self))
            } else {
                Ok(list)
            }
        }
    }

    from.deserialize_seq(List(MOST, PhantomData))
}

/// Saves a random generator where it stands.
pub(crate) mod random {
    use fastrand::Rng;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(crate) fn serialize<S: Serializer>(random: &Rng, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u64(random.get_seed())
    }

    pub(crate) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Rng, D::Error> {
        u64::deserialize(from).map(Rng::with_seed)
    }
}
