//! What the table needs to know about textures, which a level only names.

use adit_level::Level;

use crate::visibility::Settings;

/// The properties of one texture in the game's table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextureTraits {
    /// It can be shot out.
    pub breakable: bool,
    /// It is a force field, which a script may switch off.
    pub force_field: bool,
    /// It is additive, translucent, cut out or procedural.
    pub see_through: bool,
    /// It stops nothing.
    pub fly_through: bool,
}

/// The properties of a level's textures. The default stands for having no game table.
#[derive(Clone, Debug, Default)]
pub struct Textures {
    by_index: Vec<Option<TextureTraits>>,
    has_table: bool,
}

impl Textures {
    /// Looks up the textures of a level's faces in a game table. `None` means that it lacks one.
    pub fn from_table(level: &Level, look_up: impl Fn(&str) -> Option<TextureTraits>) -> Self {
        Self { has_table: true, ..Self::from_add_on(level, look_up) }
    }

    /// As [`Textures::from_table`], but with only a mission's own table to go by. The textures that
    /// it lacks are treated as if there were no table.
    pub fn from_add_on(level: &Level, look_up: impl Fn(&str) -> Option<TextureTraits>) -> Self {
        let mut is_used = Vec::new();
        for face in level.rooms.iter().flat_map(|(_, room)| &room.faces) {
            let texture = usize::from(face.texture);
            is_used.resize(is_used.len().max(texture + 1), false);
            is_used[texture] = true;
        }
        let traits = |(is_used, texture): (bool, u16)| {
            look_up(&level.texture_name(texture).filter(|_| is_used)?.text())
        };
        let by_index = is_used.into_iter().zip(0..=u16::MAX).map(traits).collect();
        Self { by_index, has_table: false }
    }

    /// Whether these come from a game table.
    pub fn has_table(&self) -> bool {
        self.has_table
    }

    pub(crate) fn traits(&self, texture: u16) -> Option<TextureTraits> {
        *self.by_index.get(usize::from(texture))?
    }

    /// Which ordinary faces block sight. With a table, only those known to be solid and opaque for
    /// good do. Without one, all do but the level's own force fields.
    pub fn visibility_settings(&self, level: &Level) -> Settings {
        let faces = level.rooms.iter().flat_map(|(_, room)| &room.faces);
        let highest = faces.map(|face| face.texture).max().unwrap_or(0);
        let lets_sight_pass = |texture| {
            let by_table = self.traits(texture).map_or(self.has_table(), |it| {
                it.see_through || it.fly_through || it.breakable || it.force_field
            });
            by_table || is_made_force_field(level, texture)
        };
        Settings {
            see_through: (0..=highest).map(lets_sight_pass).collect(),
            ..Settings::default()
        }
    }
}

/// Whether the level itself turns a texture into a force field.
pub(crate) fn is_made_force_field(level: &Level, texture: u16) -> bool {
    let mut fields = level.force_fields.iter().map(|it| &it.texture).filter(|it| !it.is_empty());
    level.texture_name(texture).is_some_and(|name| fields.any(|it| it.matches(&name.text())))
}
