//! Brightness, fog and haze.

use adit_level::terrain::SkyFlags;
use adit_level::{Level, RoomFlags};
use adit_scene::{Fog, Scene};
use glam::{Vec3, Vec4};

use super::{Frame, Shot};
use crate::gpu::layout::Record;
use crate::noise::{Dice, triangle_wave};

/// Where haze begins for rooms seen from indoors, as a share of the view distance.
const INDOOR_HAZE: f32 = 0.85;

/// A colour stored as `0x00RRGGBB`.
pub(super) fn color_of(stored: u32) -> Vec3 {
    let [_, red, green, blue] = stored.to_be_bytes();
    Vec3::new(red.into(), green.into(), blue.into()) / 255.0
}

/// The fog of a room in a scene.
pub(crate) fn fog_of(scene: &Scene, level: &Level, number: usize) -> Option<Fog> {
    let room = level.rooms.get(number)?;
    let stored = room
        .flags
        .contains(RoomFlags::FOG)
        .then_some(Fog { color: room.fog.color, depth: room.fog.depth });
    let fog = scene.rooms.get(&number).and_then(|change| change.fog).unwrap_or(stored);
    fog.filter(|fog| fog.color.is_finite() && !fog.depth.is_nan())
}

impl Frame<'_> {
    /// How bright a room is, from 0 to 1.
    pub(super) fn brightness(&self, number: usize) -> f32 {
        let (room, time) = (&self.stage.level.rooms[number], self.scene.time);
        let change = self.scene.rooms.get(&number).copied().unwrap_or_default();
        let strobes = change.strobe.unwrap_or(room.flags.contains(RoomFlags::STROBE));
        let flickers = change.flicker.unwrap_or(room.flags.contains(RoomFlags::FLICKER));
        let odd_tenth = ((10.0 * time).floor() as i64 ^ number as i64) & 1 == 1;
        if (strobes && odd_tenth) || (flickers && Dice::at(time, number).coin()) {
            return 0.0;
        }
        let seconds = |hundredths: u8| f32::from(hundredths) / 100.0;
        let (period, offset) =
            change.pulse.unwrap_or((seconds(room.pulse_time), seconds(room.pulse_offset)));
        if period > 0.0 { triangle_wave(time + offset, period) } else { 1.0 }
    }

    /// The fog and haze of something in a room or outdoors that reaches back to `farthest`.
    pub(super) fn air(&self, shot: Shot<'_>, room: Option<usize>, farthest: f32) -> Record {
        let level = &self.stage.level;
        let mut record = Record::PLAIN;
        if let Some(number) = room
            && let Some(fog) = fog_of(self.scene, level, number)
        {
            const THINNEST: f32 = 1e-3;
            let entry = shot.main.sights[number].entry.filter(|_| room != self.scene.camera.room);
            record.fog = fog.color.clamp(Vec3::ZERO, Vec3::ONE).extend(1.0);
            record.fog_plane = entry.unwrap_or(Vec4::W);
            record.fog_density = fog.depth.max(THINNEST).recip();
        }
        if !shot.main.outdoors.is_empty() && level.terrain.sky.flags.contains(SkyFlags::FOG) {
            let indoors = room.is_some_and(|room| !level.rooms[room].is_external());
            let share = match indoors && self.scene.camera.room.is_some() {
                true => INDOOR_HAZE,
                false => level.terrain.sky.fog_scale.clamp(0.0, 1.0),
            };
            let start = share * self.settings.view_distance;
            record.haze_start = if farthest > start { start } else { Record::NO_HAZE };
        }
        record
    }

    /// Stores the record of a room, or of the terrain as the room after the last.
    pub(super) fn store_record(&mut self, number: usize, record: &Record) {
        self.list.rows[number * Record::ROWS..][..Record::ROWS].copy_from_slice(&record.rows());
    }
}
