//! The level as a whole.

use glam::Vec3;

use crate::{
    BoaChunk, BoxCache, Bsp, EditorState, Face, ForceField, Generator, Goals, Handle, Lightmaps,
    Location, Name, NavigationGraph, Object, ObjectType, Path, Portal, Room, RoomWind, Rooms,
    SoundBand, SoundOverrides, Teams, Terrain, Trigger, Wildlife, terrain,
};

/// A Descent 3 level.
///
/// A level that was read, or that passes [`Level::validate`], can be indexed freely by
/// [`Corner::vertex`](crate::Corner::vertex), [`Face::portal`], [`Portal::face`] and
/// [`Portal::room`]. The game tolerates strays among the other references, so those only draw a
/// warning: look them up with `get` or with the methods that return an `Option`.
/// Coordinates that are not finite draw a warning too, and faces may have fewer than three corners.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    /// The file version, which decides the fields that are stored.
    pub version: u32,
    /// Name, gravity and ceiling.
    pub info: Info,
    /// Texture names, indexed by faces, terrain tiles, the sky and generators. Most are unused.
    pub texture_names: Vec<Name>,
    /// Names of the kinds of robots, powerups, clutter and buildings.
    pub generic_names: Vec<Name>,
    /// Names of the kinds of doors.
    pub door_names: Vec<Name>,
    /// The rooms, by number.
    pub rooms: Rooms,
    /// Wind in rooms.
    pub winds: Vec<RoomWind>,
    /// Baked light.
    pub lightmaps: Lightmaps,
    /// The ground and the sky. Indoor levels have them too.
    pub terrain: Terrain,
    /// Placed objects, in file order.
    pub objects: Vec<Object>,
    /// Free object slots that have been used before.
    pub free_handles: Vec<Handle>,
    /// The teams that may use each player start, by start number.
    pub start_teams: Vec<Teams>,
    /// Triggers. A trigger's number is its position here.
    pub triggers: Vec<Trigger>,
    /// Paths that designers laid for robots and cameras.
    pub paths: Vec<Path>,
    /// Outdoor sounds by altitude.
    pub sound_bands: Vec<SoundBand>,
    /// Replacements for two standard sounds.
    pub sound_overrides: SoundOverrides,
    /// Textures that this level turns into force fields. Files before version 132 hold two.
    pub force_fields: [ForceField; 3],
    /// Object generators ("matcens").
    pub generators: Vec<Generator>,
    /// What the player must do.
    pub goals: Goals,
    /// Ambient wildlife.
    pub wildlife: Option<Wildlife>,
    /// The room-to-room table.
    pub boa: Option<BoaChunk>,
    /// The game's cache of bounding boxes, with the room checksums.
    pub boxes: Option<BoxCache>,
    /// The graph that robots steer by.
    pub navigation: Option<NavigationGraph>,
    /// The tree that the editor lights the level with.
    pub bsp: Option<Bsp>,
    /// Where the editor was when it saved.
    pub editor: Option<EditorState>,
    pub(crate) source: crate::file::Source,
}

impl Default for Level {
    /// A level without rooms, on flat ground, in the version that the public editor reads.
    fn default() -> Self {
        Self {
            version: Self::EDITOR_VERSION,
            info: Info::default(),
            texture_names: Vec::new(),
            generic_names: Vec::new(),
            door_names: Vec::new(),
            rooms: Rooms::default(),
            winds: Vec::new(),
            lightmaps: Lightmaps::default(),
            terrain: Terrain::default(),
            objects: Vec::new(),
            free_handles: Vec::new(),
            start_teams: vec![Teams::empty(); Self::PLAYER_STARTS],
            triggers: Vec::new(),
            paths: Vec::new(),
            sound_bands: Vec::new(),
            sound_overrides: SoundOverrides::default(),
            force_fields: Default::default(),
            generators: Vec::new(),
            goals: Goals::default(),
            wildlife: None,
            boa: None,
            boxes: None,
            navigation: None,
            bsp: None,
            editor: None,
            source: Default::default(),
        }
    }
}

impl Level {
    /// The version that D3Edit writes, and the newest it reads.
    pub const EDITOR_VERSION: u32 = 128;
    /// The newest version that the game reads.
    pub const NEWEST_VERSION: u32 = 132;
    /// How many player starts the game has room for.
    pub const PLAYER_STARTS: usize = 32;

    /// The name of a texture, unless its slot is empty or past the table.
    pub fn texture_name(&self, texture: u16) -> Option<&Name> {
        named(&self.texture_names, texture)
    }

    /// The name under which the game's tables list an object's kind, if its type has named kinds.
    pub fn kind_name(&self, object: &Object) -> Option<&Name> {
        match object.object_type {
            ObjectType::DOOR => named(&self.door_names, object.kind),
            other if other.is_generic() => named(&self.generic_names, object.kind),
            _ => None,
        }
    }

    /// The player start with this number.
    pub fn player_start(&self, number: usize) -> Option<&Object> {
        self.player_starts().find(|start| usize::from(start.kind) == number)
    }

    /// The player starts, in file order. [`Object::kind`] is the start number.
    pub fn player_starts(&self) -> impl Iterator<Item = &Object> {
        self.objects.iter().filter(|object| object.object_type == ObjectType::PLAYER)
    }

    /// The room beyond a portal and its matching portal there, if both exist.
    pub fn twin(&self, portal: &Portal) -> Option<(&Room, &Portal)> {
        let room = self.rooms.get(portal.room?)?;
        Some((room, room.portals.get(portal.twin?)?))
    }

    /// The face that carries a trigger, with its room.
    pub fn trigger_face(&self, trigger: &Trigger) -> Option<(&Room, &Face)> {
        let room = self.rooms.get(trigger.room)?;
        Some((room, room.faces.get(trigger.face)?))
    }

    /// The lightmap page of a face, if it is lit and the page exists.
    pub fn lightmap_page(&self, face: &Face) -> Option<usize> {
        self.lightmaps.page_of(face.lightmap?)
    }

    /// The wind in a room.
    pub fn wind(&self, room: usize) -> Vec3 {
        self.winds.iter().rfind(|wind| wind.room == room).map_or(Vec3::ZERO, |wind| wind.velocity)
    }

    /// Whether a location names a room or cell that exists.
    pub fn has_location(&self, location: Location) -> bool {
        match location {
            Location::Room(number) => self.rooms.get(number).is_some(),
            Location::Terrain(cell) => cell < terrain::CELLS,
        }
    }
}

fn named(names: &[Name], index: u16) -> Option<&Name> {
    names.get(usize::from(index)).filter(|name| !name.is_empty())
}

/// What a level says about itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Info {
    /// The title shown to players.
    pub name: Name,
    /// Who made it.
    pub designer: Name,
    /// Its copyright line.
    pub copyright: Name,
    /// Free text, which may span lines.
    pub notes: Name,
    /// Acceleration along y.
    pub gravity: f32,
    /// Wind leaves powerups alone. Stored from version 131.
    pub powerups_ignore_wind: bool,
    /// The ceiling stops everything, indoors too.
    pub always_test_ceiling: bool,
    /// How high one can fly outdoors.
    pub ceiling: f32,
}

impl Default for Info {
    fn default() -> Self {
        Self {
            name: Name::default(),
            designer: Name::default(),
            copyright: Name::default(),
            notes: Name::default(),
            gravity: -32.2,
            powerups_ignore_wind: false,
            always_test_ceiling: false,
            ceiling: terrain::MAX_HEIGHT,
        }
    }
}
