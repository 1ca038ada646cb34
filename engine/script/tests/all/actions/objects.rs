//! Objects: their life, looks, movement and errands.

use adit_world::Happening;
use glam::{Vec3, vec3};

use super::{Case, case};
use crate::lab::{ANNEX, Run};

const SPEW: &str =
    r#"aTurnOnSpew("Bot", -2, grey-smoke, 0, 0, 0x10000, false, 1, 0.1, 0, 3, 20, false, 5)"#;
const LIGHT: &str = r#"aObjSetLightingDist("Bot", 40)"#;
const HURT_BOT: &str = r#"aObjApplyDamage("Bot", 5000)"#;
const THROW: &str = r#"aObjSetVelocity("Crate", 0, 0, 1, 30)"#;
const ATTACH: &str = r#"aAttachExistingObject("Crate", 0, "Bot", 0)"#;
const MOVE_BOT: &str =
    r#"aStoreObjectInPositionClipboard("Pad") aMoveObjectToPositionClipboard("Bot")"#;
const FOLLOW: &str = r#"aAIGoalFollowPathSimple("Bot", "Route", 0x1100, 7, high)"#;
const SPARE_BOT: &str = r#"aDestroyAllRobotsSpareHandle("Bot")"#;
const PURGE: &str = "aDestroyAllRobotsEnd()";
const ON_ARRIVAL: &str = r#"script 1 "A" when level ai-goal-complete if event.ai-goal == 7 then aShowHUDMessage("There") end"#;

const BOT: Vec3 = vec3(30.0, 0.0, 0.0);
const CRATE: Vec3 = vec3(-30.0, 0.0, 0.0);
const PAD: Vec3 = vec3(100.0, 0.0, -20.0);

fn bot_is_gone(run: &Run) -> bool {
    run.object("Bot").is_none()
}

fn bot_has_stayed(run: &Run) -> bool {
    run.distance("Bot", BOT) < 1.0
}

fn crate_was_left(run: &Run) -> bool {
    run.distance("Crate", PAD) > 50.0
}

fn is_shaken(run: &Run) -> bool {
    run.scene().camera.orientation != run.world.ship().orientation()
}

fn is_faint(run: &Run, name: &str) -> bool {
    run.drawn(name).unwrap().opacity < 0.9
}

fn ship_is_faint(run: &Run) -> bool {
    run.scene().objects.iter().any(|object| object.is_viewer && object.opacity < 0.9)
}

fn has_fired(run: &Run, name: &str) -> bool {
    run.saw(|h| matches!(h, Happening::ShotFired { weapon, .. } if &**weapon == name))
}

fn has_arrived(run: &Run, point: Vec3) -> bool {
    run.said("There") && run.distance("Bot", point) < 15.0
}

fn rides(run: &Run, child: &str, parent: &str) -> bool {
    run.said("There") && run.distance(child, run.object(parent).unwrap().position()) < 8.0
}

#[rustfmt::skip]
pub(super) fn cases() -> Vec<Case> {
    vec![
        case(r#"aObjGhostSet(ghost, "Bot")"#, |r| r.drawn("Bot").is_none() && !bot_is_gone(r)),
        case(r#"aObjHide("Bot")"#, |r| r.drawn("Bot").is_none() && !bot_is_gone(r)),
        case(r#"aObjDelete("Bot")"#, |r| bot_is_gone(r) && r.scene().sprites.is_empty()),
        case(r#"aObjDestroy("Bot")"#, |r| bot_is_gone(r) && !r.scene().sprites.is_empty()),
        case(r#"aObjKill("Bot", min-to-max, large, 0x400000, 1, 1)"#, |r| is_faint(r, "Bot")),
        case(HURT_BOT, bot_is_gone),
        case(r#"aObjSetShields("Bot", 9000)"#, |r| !bot_is_gone(r)).then(HURT_BOT),
        case(r#"aSetScriptedDeath("Bot", on)"#, |r| !bot_is_gone(r)).then(HURT_BOT),
        case(r#"aObjMakeInvuln("Bot", 0)"#, |r| !bot_is_gone(r)).then(HURT_BOT),
        case("aObjMakeInvuln($P, 5)", |r| r.world.ship().shields == 100.0).then("aObjApplyDamage($P, 5)"),
        case(r#"aObjMakeVulnerable("Bot")"#, bot_is_gone).following(r#"aObjMakeInvuln("Bot", 9)"#).then(HURT_BOT),
        case("aSetObjectOnFire($P, 5, 10)", |r| r.world.ship().shields < 100.0).lasting(1.5),
        case(PURGE, |r| r.object("Twin").is_none() && !bot_is_gone(r)).following(SPARE_BOT),
        case(SPARE_BOT, |r| r.object("Twin").is_none() && !bot_is_gone(r)).then(PURGE),
        case("aDestroyAllRobotsInit()", |r| r.object("Twin").is_some()).following(SPARE_BOT).then(PURGE),
        case(r#"aDestroyAllRobotsSpareType("drone")"#, |r| r.object("Twin").is_some()).following(SPARE_BOT).then(PURGE),
        case(r#"aObjFireWeapon("Laser", -1, "Bot")"#, |r| has_fired(r, "Laser")),
        case(r#"aObjFireFlare(-1, "Bot")"#, |r| has_fired(r, "Yellow flare")),

        case(r#"aObjPlayAnim("Bot", 2, 6, 1, false)"#,
            |r| r.drawn("Bot").unwrap().frame.is_some_and(|frame| (frame - 4.0).abs() < 0.1)),
        case(SPEW, |r| r.scene().sprites.iter().any(|puff| puff.position.x == BOT.x && puff.position.y > 3.0)),
        case("aTurnOffSpew(5)", |r| r.scene().sprites.is_empty()).following(SPEW),
        case(r#"aLightningCreate("Bot", "Crate", 1, 2, 1, "Arc", 0, 1, 255, 0, 0, false)"#,
            |r| r.scene().beams.iter().any(|b| b.ends == [BOT, CRATE] && b.half_width == 2.0 && b.color.y == 0.0)),
        case(r#"aLightningCreateGunpoints(0, 1, $P, 1, 2, 1, "Arc", 0, 1, 255, 0, 0, false)"#,
            |r| r.scene().beams.len() == 1),
        case(r#"aObjSpark("Bot", 50, 1)"#, |r| !r.scene().lines.is_empty()),
        case(r#"aObjDeform("Bot", 0.25, 1)"#, |r| r.drawn("Bot").unwrap().deform == 0.25),
        case("aMiscViewerShake(80)", is_shaken),
        case(r#"aMiscShakeArea("Bot", 120, 200)"#, is_shaken).then(r#"aMiscShakeArea("Twin", 120, 100)"#),
        case(LIGHT, |r| r.scene().lights.iter().any(|light| (light.position, light.radius) == (BOT, 40.0 * adit_scene::Light::OBJECT_REACH))),
        case(r#"aObjSetLightingColor("Bot", 0, 1, 0)"#, |r| r.scene().lights[0].color == Vec3::Y).following(LIGHT),
        case(r#"aEnableNegativeLighting(enable, "Bot")"#, |r| r.scene().lights[0].color.x < 0.0).following(LIGHT),
        case(r#"aEnableVirusInfection(enable, "Bot")"#, |r| r.scene().sprites.len() == 1),
        case(r#"aCloakObject("Bot", 5)"#, |r| is_faint(r, "Bot")),
        case(r#"aUnCloakObject("Bot")"#, |r| !is_faint(r, "Bot")).following(r#"aCloakObject("Bot", 5)"#),
        case("aCloakAllPlayers(5)", ship_is_faint),
        case("aUnCloakAllPlayers()", |r| !ship_is_faint(r)).following("aCloakAllPlayers(5)"),

        case(THROW, |r| r.distance("Crate", CRATE) > 2.0),
        case(r#"aObjSetMovementType("Crate", still)"#, |r| r.distance("Crate", CRATE) == 0.0).then(THROW),
        case("aPhysFlags(set, 0x8000, $P)", |r| r.world.ship().position().y > 1.0),
        case("aObjGravityEnable(enable, $P)", |r| r.world.ship().position().y < -1.0),
        case(r#"aStoreObjectInPositionClipboard("Pad")"#, |r| r.distance("Bot", PAD) == 0.0)
            .then(r#"aMoveObjectToPositionClipboard("Bot")"#),
        case(r#"aMoveObjectToPositionClipboard("Bot")"#, |r| r.drawn("Bot").unwrap().room == Some(ANNEX))
            .following(r#"aStoreObjectInPositionClipboard("Pad")"#),
        case(ATTACH, |r| !crate_was_left(r)).then(MOVE_BOT),
        case(r#"aAttachObject("Lamp", 0, "Bot", 0)"#,
            |r| r.world.objects().any(|o| o.kind_name() == "Lamp" && o.position() == PAD)).then(MOVE_BOT),
        case(r#"aUnAttachObject("Crate")"#, crate_was_left).following(ATTACH).then(MOVE_BOT),
        case(r#"aDropObjects("Bot")"#, crate_was_left).following(ATTACH).then(MOVE_BOT),

        case(FOLLOW, |r| has_arrived(r, vec3(40.0, 25.0, 40.0))).beside(ON_ARRIVAL).lasting(8.0),
        case(r#"aAIGoalFollowPath("Bot", "Route", 1, 2, 1, high, 0x1100, 7)"#,
            |r| has_arrived(r, vec3(40.0, 0.0, 40.0))).beside(ON_ARRIVAL).lasting(8.0),
        case(r#"aAIGoalGotoRoom("Bot", "Annex", high, 0x1100, 7)"#,
            |r| r.said("There") && r.drawn("Bot").unwrap().room == Some(ANNEX)).beside(ON_ARRIVAL).lasting(8.0),
        case(r#"aPortalBlockageSet(enable, 0, "Annex")"#,
            |r| !r.world.can_reach(r.object("Bot").unwrap().handle(), adit_world::Location::Room(ANNEX))),
        case(r#"aAIGoalGotoObject("Bot", "Pad", high, 0x1100, 7)"#,
            |r| r.said("There") && r.distance("Bot", PAD) < 30.0).beside(ON_ARRIVAL).lasting(8.0),
        case(r#"aAIGoalPickUpObject("Bot", 0, "Crate", 0, true, high, 0, 7)"#,
            |r| rides(r, "Crate", "Bot")).beside(ON_ARRIVAL).lasting(8.0),
        case(r#"aAIGoalPickUpObjectRad("Bot", 0, "Crate", 1, high, 0, 7)"#,
            |r| rides(r, "Crate", "Bot")).beside(ON_ARRIVAL).lasting(8.0),
        case(r#"aAIGoalLandOnObject("Bot", 0, "Crate", 0, high, 0, 7)"#,
            |r| rides(r, "Bot", "Crate")).beside(ON_ARRIVAL).lasting(8.0),
        case(r#"aAIGoalSetObjectOnObject("Bot", 0, "Twin", 0, high, 0x100, 7)"#,
            |r| rides(r, "Crate", "Twin")).following(ATTACH).beside(ON_ARRIVAL).lasting(8.0),
        case(r#"aAIGoalSetCircleDistance("Bot", high, 500)"#, |r| r.said("There"))
            .following(r#"aAIGoalGotoObject("Bot", "Pad", high, 0x1100, 7)"#).beside(ON_ARRIVAL),
        case(r#"aAISetState(off, "Bot")"#, bot_has_stayed).following(FOLLOW).lasting(1.0),
        case(r#"aAISetMaxSpeed("Bot", 0.5)"#, bot_has_stayed).following(FOLLOW).lasting(1.0),
        case(r#"aAIClearGoal(high, "Bot")"#, bot_has_stayed).following(FOLLOW).lasting(1.0),
    ]
}
