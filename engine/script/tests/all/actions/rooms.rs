//! Rooms, portals, doors, triggers and weather.

use adit_scene::{Camera, Fog, RoomChange, Scene};
use glam::Vec3;

use super::{Case, case};
use crate::lab::{HALL, LOCK, Run, VAULT, forward};

const FOG: &str = r#"aRoomSetFog("Hall", 1, 0, 0, 100)"#;
const RAIN: &str = "aRainTurnOn(0.5)";
const SNOW: &str = "aSnowTurnOn(0.5)";
const STORM: &str = "aLightningTurnOn(0.45, 1)";

fn outdoors(run: &Run) -> Scene {
    run.world.scene_from(Camera::new(Vec3::splat(300.0), glam::Mat3::IDENTITY, None), 1.0)
}

fn hall(run: &Run) -> RoomChange {
    run.scene().rooms.get(&HALL).cloned().unwrap_or_default()
}

fn fog(run: &Run) -> Option<Fog> {
    hall(run).fog.flatten()
}

fn drifts(run: &Run) -> bool {
    run.world.ship().position().x > 1.0
}

fn pane_is_gone(run: &Run) -> bool {
    run.scene().portals_drawn.values().filter(|drawn| !**drawn).count() == 2
        && run.scene().portals_drawn.contains_key(&(VAULT, 0))
}

fn opening(run: &Run) -> f32 {
    run.scene().doors[&LOCK]
}

#[rustfmt::skip]
pub(super) fn cases() -> Vec<Case> {
    vec![
        case(r#"aRoomSetWind("Hall", 1, 0, 0, 2)"#, drifts),
        case(r#"aRoomChangeWind("Hall", 1, 0, 0, 2, 0.2)"#, drifts),
        case(FOG, |r| fog(r) == Some(Fog { color: Vec3::X, depth: 100.0 })),
        case(r#"aRoomChangeFog("Hall", 1, 0, 0, 300, 1)"#, |r| (fog(r).unwrap().depth - 200.0).abs() < 5.0)
            .following(FOG),
        case(r#"aRoomFogSetState(off, "Hall")"#, |r| fog(r).is_none()).following(FOG),
        case(r#"aRoomToggleFog("Hall")"#, |r| fog(r).is_none()).following(FOG),
        case(r#"aRoomSetLightingFlicker(on, "Hall")"#, |r| hall(r).flicker == Some(true)),
        case(r#"aRoomSetLightingStrobe(on, "Hall")"#, |r| hall(r).strobe == Some(true)),
        case(r#"aRoomSetLightingPulse("Hall", 2, 0.5)"#, |r| hall(r).pulse == Some((2.0, 0.5))),
        case(r#"aRoomSetFaceTexture("Hall", 1, "Moss")"#,
            |r| r.scene().faces.get(&(HALL, 1)).is_some_and(|f| f.texture.as_deref() == Some("Moss"))),
        case(r#"aRoomSetDamage("Hall", 10, energy)"#, |r| r.world.ship().shields == 90.0),
        case(r#"aRoomSetFuelcen(on, "Hall")"#, |r| r.world.player().energy > 20.0)
            .following("aObjSetEnergy($P, 10)"),
        case(r#"aRemovePowerupsInRoom("Hall")"#, |r| r.object("Gem").is_none() && r.object("Crate").is_some()),

        case(r#"aPortalRenderSet(disable, 0, "Vault", true)"#, pane_is_gone),
        case(r#"aPortalRenderToggle(0, "Vault", true)"#, pane_is_gone),
        case(r#"aPortalBreakGlass(0, "Vault")"#, pane_is_gone),

        case(r#"aDoorLockUnlock(lock, "Hatch")"#, |r| opening(r) == 0.0).flying(forward()).lasting(2.5),
        case(r#"aDoorActivate("Hatch")"#, |r| opening(r) > 0.0),
        case(r#"aDoorSetPos("Hatch", 0.25)"#, |r| opening(r) == 0.25).lasting(2.0),
        case(r#"aDoorStop("Hatch")"#, |r| opening(r) == 0.0).following(r#"aDoorActivate("Hatch")"#),
        case(r#"aTriggerSetState(disable, "Wire")"#, |r| !r.said("Hi")).flying(forward()).lasting(1.0)
            .beside(r#"script 1 "W" when trigger "Wire" activated do aShowHUDMessage("Hi") end"#),

        case(RAIN, |r| !outdoors(r).lines.is_empty()),
        case("aRainTurnOff()", |r| outdoors(r).lines.is_empty()).following(RAIN),
        case(SNOW, |r| !outdoors(r).sprites.is_empty()),
        case("aSnowTurnOff()", |r| outdoors(r).sprites.is_empty()).following(SNOW),
        case(STORM, |r| outdoors(r).sky_flash > 0.0),
        case("aLightningTurnOff()", |r| outdoors(r).sky_flash == 0.0).following(STORM),
    ]
}
