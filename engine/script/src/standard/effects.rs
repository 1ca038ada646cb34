//! What is only seen: spew, lightning, sparks, shake, lights, cloaks and weather.

use adit_dallas::Type;
use adit_formats::table::PhysicsFlags;
use adit_level::Handle;
use adit_world::{Bolt, BoltEnd, SkyLightning, Spew, SpewId, SpewOrigin, Timed};
use glam::Vec3;

use super::{Entry, rgb};
use crate::{Context, NONE};

pub(super) const FUNCTIONS: &[Entry] = functions! { cx;
    aTurnOnSpew(
        object: Handle, gun: i32, kind: i32, mass: f32, drag: f32, physics: u32, real: bool,
        life: f32, interval: f32, seconds: f32, size: f32, speed: f32, randomize: bool, slot: usize
    ) => {
        let mut spew = Spew::default();
        spew.origin = SpewOrigin::from_number(gun);
        spew.gravity = physics & PhysicsFlags::GRAVITY.bits() != 0;
        (spew.kind, spew.mass, spew.drag, spew.real) = (kind as u8, mass, drag, real);
        (spew.particle_seconds, spew.interval, spew.seconds) = (life, interval, seconds);
        (spew.size, spew.speed, spew.randomize) = (size, speed, randomize);
        let id = cx.world.start_spew(object, spew).map_or(NONE, |id| id.0.cast_signed());
        *cx.host.shared.borrow_mut().emitters.get_mut(slot)? = id;
    };
    aTurnOffSpew(slot: usize) => {
        let id = std::mem::replace(cx.host.shared.borrow_mut().emitters.get_mut(slot)?, NONE);
        cx.world.stop_spew(SpewId(id.try_into().ok()?));
    };

    aLightningCreate(
        from: Handle, to: Handle, seconds: f32, thickness: f32, tiles: f32, texture: i32,
        slide: f32, times: i32, red: i32, green: i32, blue: i32, auto_tile: bool
    ) => {
        cx.world.object(from).and(cx.world.object(to))?;
        let bolt = Bolt::new([from, to].map(BoltEnd::Object), seconds);
        let color = rgb(red, green, blue);
        Look { thickness, tiles, texture, slide, times, color, auto_tile }.show(cx, bolt)?
    };
    aLightningCreateGunpoints(
        from: usize, to: usize, object: Handle, seconds: f32, thickness: f32, tiles: f32,
        texture: i32, slide: f32, times: i32, red: i32, green: i32, blue: i32, auto_tile: bool
    ) => {
        cx.world.object(object)?;
        let bolt = Bolt::new([from, to].map(|gun| BoltEnd::Gun(object, gun)), seconds);
        let color = rgb(red, green, blue);
        Look { thickness, tiles, texture, slide, times, color, auto_tile }.show(cx, bolt)?
    };

    aObjSpark(object: Handle, amount: f32, seconds: f32) =>
        cx.world.object_mut(object)?.arcs = Timed { amount, seconds };
    aObjDeform(object: Handle, amount: f32, seconds: f32) =>
        cx.world.object_mut(object)?.deform = Timed { amount, seconds };
    aMiscViewerShake(amount: f32) => cx.world.shake(amount);
    aMiscShakeArea(object: Handle, amount: f32, reach: f32) =>
        cx.world.shake_near(object, amount, reach);

    aObjSetLightingDist(object: Handle, radius: f32) =>
        cx.world.object_mut(object)?.light.radius = Some(radius.max(0.0));
    qObjGetLightingDist(object: Handle) => cx.world.object(object)?.light_radius();
    aObjSetLightingColor(object: Handle, red: f32, green: f32, blue: f32) =>
        cx.world.object_mut(object)?.light.color = Some(Vec3::new(red, green, blue));
    aEnableNegativeLighting(on: bool, object: Handle) =>
        cx.world.object_mut(object)?.light.negative = on;
    qNegativeLight(object: Handle) => cx.world.object(object)?.light.negative;

    aEnableVirusInfection(on: bool, object: Handle) => cx.world.object_mut(object)?.infected = on;
    qVirusInfected(object: Handle) => cx.world.object(object)?.infected;
    aCloakObject(object: Handle, seconds: f32) =>
        cx.world.object_mut(object)?.cloak_seconds = seconds;
    aUnCloakObject(object: Handle) => cx.world.object_mut(object)?.cloak_seconds = 0.0;
    qObjectCloakTime(object: Handle) => cx.world.object(object)?.cloak_seconds.max(0.0);

    aRainTurnOn(density: f32) => cx.world.weather_mut().rain = density;
    aRainTurnOff() => cx.world.weather_mut().rain = 0.0;
    aSnowTurnOn(density: f32) => cx.world.weather_mut().snow = density;
    aSnowTurnOff() => cx.world.weather_mut().snow = 0.0;
    aLightningTurnOn(interval: f32, chance: f32) =>
        cx.world.weather_mut().lightning = Some(SkyLightning { interval, chance });
    aLightningTurnOff() => cx.world.weather_mut().lightning = None;
};

/// The arguments that the two kinds of bolt share.
struct Look {
    thickness: f32,
    tiles: f32,
    texture: i32,
    slide: f32,
    times: i32,
    color: [u8; 3],
    auto_tile: bool,
}

impl Look {
    fn show(self, cx: &mut Context, mut bolt: Bolt) -> Option<()> {
        bolt.set_color(self.color);
        bolt.texture = Some((*cx.name_of(Type::Texture, self.texture)?).into());
        (bolt.thickness, bolt.tiles, bolt.auto_tile) = (self.thickness, self.tiles, self.auto_tile);
        (bolt.slide_seconds, bolt.times_drawn) = (self.slide, (self.times as u8).into());
        cx.world.add_bolt(bolt);
        Some(())
    }
}
