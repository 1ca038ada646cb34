//! What changes in rooms: wind, fog, light, damage, portals and textures.

use adit_assets::GameData;
use adit_boa::Table;
use adit_formats::table::TextureFlags;
use adit_level::{Fog, Level, Name, PortalFlags, Room, RoomFlags};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::doors::Door;
use crate::{Happening, STEP_SECONDS, World, sounds};

/// The state of a room. The public fields may be changed at any time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RoomState {
    /// Adds sixteen times itself to the speed at which things drift.
    pub wind: Vec3,
    /// Whether the fog shows.
    pub fog_on: bool,
    /// The fog's colour and depth.
    pub fog: Fog,
    /// The seconds from dark to full light, or 0 for steady light, and the phase in seconds.
    pub pulse: (f32, f32),
    /// Whether the light goes off and on five times a second.
    pub strobe: bool,
    /// Whether the light goes off at random.
    pub flicker: bool,
    /// Damage a second to the ship.
    pub damage: f32,
    /// Selects the sound of that damage, as [`Room::damage_kind`] does.
    pub damage_kind: u8,
    /// Whether it recharges the ship's energy.
    pub refuels: bool,
    /// Whether it is a secret that the pilot has yet to find.
    pub secret: bool,
    pub(crate) door: Option<Door>,
    wind_change: Option<(Vec3, f32)>,
    fog_change: Option<(Fog, f32)>,
}

impl RoomState {
    pub(crate) fn new(room: &Room, wind: Vec3) -> Self {
        let [time, offset] = [room.pulse_time, room.pulse_offset].map(f32::from);
        Self {
            wind,
            fog_on: room.flags.contains(RoomFlags::FOG),
            fog: room.fog,
            pulse: (time * Room::PULSE_UNIT, offset * Room::PULSE_UNIT),
            strobe: room.flags.contains(RoomFlags::STROBE),
            flicker: room.flags.contains(RoomFlags::FLICKER),
            damage: room.damage,
            damage_kind: room.damage_kind,
            refuels: room.flags.contains(RoomFlags::ENERGY_CENTER),
            secret: room.flags.contains(RoomFlags::SECRET),
            door: room.door.map(Door::new),
            wind_change: None,
            fog_change: None,
        }
    }

    /// Blends the wind to a new value over some seconds.
    pub fn change_wind(&mut self, wind: Vec3, seconds: f32) {
        self.wind_change = Some((wind, seconds));
    }

    /// Turns the fog on and blends it to a new colour and depth over some seconds.
    pub fn change_fog(&mut self, fog: Fog, seconds: f32) {
        (self.fog_on, self.fog_change) = (true, Some((fog, seconds)));
    }

    pub(crate) fn advance(&mut self) {
        if let Some((wind, share)) = next_share(&mut self.wind_change) {
            self.wind = self.wind.lerp(wind, share);
        }
        if let Some((fog, share)) = next_share(&mut self.fog_change) {
            self.fog.color = self.fog.color.lerp(fog.color, share);
            self.fog.depth = self.fog.depth * (1.0 - share) + fog.depth * share;
        }
    }
}

/// The target of a change, and the share of the remaining way to it that this step covers.
fn next_share<T: Copy>(change: &mut Option<(T, f32)>) -> Option<(T, f32)> {
    let (target, seconds) = (*change)?;
    *change = (seconds > STEP_SECONDS).then_some((target, seconds - STEP_SECONDS));
    Some((target, STEP_SECONDS / seconds.max(STEP_SECONDS)))
}

/// How a texture treats what touches it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Material {
    pub(crate) flags: TextureFlags,
    /// How hard it throws the ship back, if it is a force field and the level says.
    pub(crate) bounce: Option<f32>,
}

impl Material {
    pub(crate) fn new(level: &Level, data: &GameData, name: &str) -> Self {
        let field = level.force_fields.iter().find(|f| !name.is_empty() && f.texture.matches(name));
        let mut flags = data.texture_page(name).map_or_else(|| guess(name), |page| page.flags);
        if field.is_some() {
            flags |= TextureFlags::FORCE_FIELD;
        }
        Self { flags, bounce: field.map(|field| field.bounce).filter(|bounce| bounce.is_finite()) }
    }

    pub(crate) fn is(self, flags: TextureFlags) -> bool {
        self.flags.intersects(flags)
    }
}

/// Without a table, only its name says that a texture is a force field.
fn guess(name: &str) -> TextureFlags {
    let name = name.to_ascii_lowercase().replace([' ', '_', '-'], "");
    if name.contains("forcefield") { TextureFlags::FORCE_FIELD } else { TextureFlags::empty() }
}

/// The material of each of a level's textures.
///
/// The editor gave a shut portal a cost only if its texture was glass or a force field, so the BOA
/// tells which of the textures that no table describes can be broken.
pub(crate) fn materials(level: &Level, data: &GameData, table: &Table) -> Vec<Material> {
    let names = level.texture_names.iter();
    let mut materials: Vec<_> =
        names.map(|name| Material::new(level, data, &name.text())).collect();
    for (number, room) in level.rooms.iter().filter(|(_, room)| !room.is_external()) {
        for (index, portal) in room.portals.iter().enumerate() {
            let texture = room.faces[portal.face].texture;
            let is_unknown = |name: &Name| data.texture_page(&name.text()).is_none();
            if portal.flags.is_barrier()
                && table.cost(number, index).is_some()
                && level.texture_name(texture).is_some_and(is_unknown)
                && !materials[usize::from(texture)].is(TextureFlags::FORCE_FIELD)
            {
                materials[usize::from(texture)].flags |= TextureFlags::BREAKABLE;
            }
        }
    }
    materials
}

impl World {
    /// The state of the room with this number.
    pub fn room(&self, number: usize) -> Option<&RoomState> {
        self.rooms.get(number)?.as_ref()
    }

    /// The state of the room with this number, for changing.
    pub fn room_mut(&mut self, number: usize) -> Option<&mut RoomState> {
        self.rooms.get_mut(number)?.as_mut()
    }

    /// The number of the first room with this name, in any letter case.
    pub fn find_room(&self, name: &str) -> Option<usize> {
        let mut rooms = self.level().rooms.iter().filter(|_| !name.is_empty());
        rooms.find(|(_, room)| room.name.matches(name)).map(|(number, _)| number)
    }

    /// The present flags of one side of a portal.
    pub fn portal_flags(&self, room: usize, portal: usize) -> Option<PortalFlags> {
        let stored = self.level().rooms.get(room)?.portals.get(portal)?.flags;
        Some(self.portals.get(&(room, portal)).copied().unwrap_or(stored))
    }

    /// Sets or clears flags on one side of a portal, or on both. Clearing
    /// [`PortalFlags::RENDERED`] switches a force field off.
    pub fn set_portal_flags(
        &mut self,
        room: usize,
        portal: usize,
        flags: PortalFlags,
        on: bool,
        both_sides: bool,
    ) {
        let Some(side) = self.level().rooms.get(room).and_then(|r| r.portals.get(portal)) else {
            return;
        };
        let twin = side.room.zip(side.twin).filter(|_| both_sides);
        for (room, portal) in twin.into_iter().chain([(room, portal)]) {
            let Some(before) = self.portal_flags(room, portal) else { continue };
            let after = if on { before | flags } else { before - flags };
            self.portals.insert((room, portal), after);
            if (before ^ after).contains(PortalFlags::RENDERED) {
                self.report(Happening::PortalSwitched { room, portal, drawn: on });
            }
        }
    }

    /// Shatters the face of a portal, if it is drawn, and opens both of its sides.
    pub fn break_glass(&mut self, room: usize, portal: usize) {
        if !self.portal_flags(room, portal).is_some_and(|f| f.contains(PortalFlags::RENDERED)) {
            return;
        }
        self.set_portal_flags(room, portal, PortalFlags::RENDERED, false, true);
        let level = self.fixed.level.clone();
        let (stored, side) = (&level.rooms[room], &level.rooms[room].portals[portal]);
        let face = &stored.faces[side.face];
        self.scatter_shards(&stored.points(face).collect::<Vec<_>>(), -stored.normal(face));
        let center = stored.portal_center(side);
        self.play_sound_at(&self.glass_sound(), center, self.location_in(room, center), 1.0);
        self.report(Happening::GlassBroken { room, portal });
    }

    pub(crate) fn glass_sound(&self) -> String {
        let replaced = &self.level().sound_overrides.breaking_glass;
        if replaced.is_empty() { sounds::BREAKING_GLASS.into() } else { replaced.text().into() }
    }

    /// The name of the texture that a face now has.
    pub fn face_texture(&self, room: usize, face: usize) -> Option<String> {
        let stored = self.level().rooms.get(room)?.faces.get(face)?.texture;
        match self.faces.get(&(room, face)).and_then(|change| change.texture.as_deref()) {
            Some(name) => Some(name.into()),
            None => self.level().texture_name(stored).map(|name| name.text().into()),
        }
    }

    /// Gives a face another texture, which changes what it does as well as how it looks.
    pub fn set_face_texture(&mut self, room: usize, face: usize, texture: &str) {
        if self.level().rooms.get(room).is_some_and(|room| face < room.faces.len()) {
            self.faces.entry((room, face)).or_default().texture = Some(texture.into());
        }
    }

    pub(crate) fn face_material(&self, room: usize, face: usize) -> Material {
        match self.faces.get(&(room, face)).and_then(|change| change.texture.as_deref()) {
            Some(name) => Material::new(self.level(), self.data(), name),
            None => self.stored_material(self.level().rooms[room].faces[face].texture),
        }
    }

    pub(crate) fn stored_material(&self, texture: u16) -> Material {
        self.fixed.materials.get(usize::from(texture)).copied().unwrap_or_default()
    }

    /// Marks a face as destroyed, and says whether it was whole.
    pub(crate) fn destroy_face(&mut self, room: usize, face: usize) -> bool {
        !std::mem::replace(&mut self.faces.entry((room, face)).or_default().destroyed, true)
    }
}
