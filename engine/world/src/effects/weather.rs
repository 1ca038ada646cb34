//! Rain, snow and lightning in the sky.

use adit_scene::{Line, Picture, Scene, Sprite};
use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::{Bolt, BoltEnd};
use crate::{STEP_SECONDS, World, sounds};

/// Rain and snow fill a cube of this size around the camera, with this many drops at full density.
const VOLUME: f32 = 120.0;
const MOST_DROPS: f32 = 600.0;
const RAIN_VELOCITY: Vec3 = Vec3::new(6.0, -110.0, 0.0);
const RAIN_STREAK_SECONDS: f32 = 0.03;
const RAIN_COLOR: Vec4 = Vec4::new(0.7, 0.75, 0.9, 0.45);
const SNOW_VELOCITY: Vec3 = Vec3::new(2.0, -12.0, 1.0);
const SNOWFLAKE_SIZE: f32 = 0.35;
const FLASH_SECONDS: f32 = 0.15;
const STRIKE_DISTANCE: f32 = 900.0;
const STRIKE_JOINTS: usize = 8;
const CLOUD_HEIGHT: f32 = 800.0;

/// The weather outdoors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Weather {
    /// How hard it rains, from 0 to 1.
    pub rain: f32,
    /// How hard it snows, from 0 to 1.
    pub snow: f32,
    /// How often lightning strikes.
    pub lightning: Option<SkyLightning>,
}

/// A thunderstorm.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SkyLightning {
    /// The seconds between chances to strike.
    pub interval: f32,
    /// How likely it is to strike each time, from 0 to 1.
    pub chance: f32,
}

impl World {
    /// The weather.
    pub fn weather(&self) -> Weather {
        self.effects.weather
    }

    /// The weather, for changing.
    pub fn weather_mut(&mut self) -> &mut Weather {
        &mut self.effects.weather
    }

    pub(super) fn step_weather(&mut self) {
        let effects = &mut self.effects;
        effects.flash = (effects.flash - STEP_SECONDS / FLASH_SECONDS).max(0.0);
        let Some(storm) = effects.weather.lightning else { return };
        effects.calm += STEP_SECONDS;
        if effects.calm >= storm.interval.max(FLASH_SECONDS) {
            effects.calm = 0.0;
            if effects.random.f32() < storm.chance {
                self.strike();
            }
        }
    }

    fn strike(&mut self) {
        self.effects.flash = 1.0;
        let area = self.ship().location.room();
        if area.is_some() && !self.fixed.space.adjoins(area, None) {
            return;
        }
        let heard = [sounds::LIGHTNING, sounds::THUNDER[0], sounds::THUNDER[1]];
        if let Some(sound) = heard.get(self.effects.random.u8(0..7) as usize) {
            self.play_sound(sound, 1.0);
        }
        let away = self.effects.scatter().with_y(0.0).normalize_or(Vec3::Z) * STRIKE_DISTANCE;
        let mut joint = (self.ship().position() + away).with_y(CLOUD_HEIGHT);
        for _ in 0..STRIKE_JOINTS {
            let drop = CLOUD_HEIGHT / STRIKE_JOINTS as f32;
            let next = joint + (self.effects.scatter() / 2.0).with_y(-1.0) * drop;
            let bolt = Bolt::new([joint, next].map(BoltEnd::Point), FLASH_SECONDS);
            self.add_bolt(Bolt { thickness: 5.0, times_drawn: 2, ..bolt });
            joint = next;
        }
    }

    pub(super) fn draw_weather(&self, scene: &mut Scene) {
        scene.sky_flash = self.effects.flash;
        if scene.camera.room.is_some() {
            return;
        }
        let (corner, time) = (scene.camera.position - VOLUME / 2.0, scene.time);
        // The same drops in every frame, falling through a space that wraps around the camera.
        let drops = |density: f32, velocity: Vec3| {
            let mut random = fastrand::Rng::with_seed(0);
            (0..(density.clamp(0.0, 1.0) * MOST_DROPS) as usize).map(move |_| {
                let start = Vec3::from([(); 3].map(|()| random.f32())) * VOLUME;
                corner + (start + velocity * time - corner).rem_euclid(Vec3::splat(VOLUME))
            })
        };
        let Weather { rain, snow, .. } = self.effects.weather;
        let streak = |at| Line::new([at, at + RAIN_VELOCITY * RAIN_STREAK_SECONDS], RAIN_COLOR);
        scene.lines.extend(drops(rain, RAIN_VELOCITY).map(streak));
        let flake = |at| Sprite::new(at, SNOWFLAKE_SIZE, Picture::Blob);
        scene.sprites.extend(drops(snow, SNOW_VELOCITY).map(flake));
    }
}
