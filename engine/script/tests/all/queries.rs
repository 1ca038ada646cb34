//! Every working query, giving two different answers that decide what the pilot is shown.

use adit_script::Setup;
use adit_world::{Settings, World};
use glam::Vec3;

use crate::lab::{LEVEL, Run, at_start, interpreter, world};

/// A condition that is false at the start, what happens next, and one that is true a second later.
/// `Shot` is the pilot's laser shot and `Missile` a robot's missile, both hanging in the air.
#[rustfmt::skip]
const CASES: &[(&str, &str, &str)] = &[
    ("qUserVarValue(1) == 2.5", "aUserVarSet(1, 2.5)", ""),
    ("qUserVarValueInt(1) == -1", "aUserVarSet(1, -2)", ""),
    ("qUserFlag(0)", "aUserFlagSet(0, true)", ""),
    (r#"qObjSavedHandle(2) == "Bot""#, r#"aObjSaveHandle("Bot", 2)"#, ""),
    ("aMissionGetFlag(32)", "aMissionSetFlag(32, true)", ""),
    ("qScriptExecuted_DALLAS(0)", "", ""),
    ("qTimesScriptExecuted_DALLAS(0) == 1", "", ""),

    ("qRandomValue(2, 3) > 3", "", "qRandomValue(2, 3) != qRandomValue(2, 3) and qRandomValue(2, 3) >= 2"),
    ("qRandomChance(0)", "", "qRandomChance(1)"),
    ("qMathAddFloat(1, 2) == 0", "", "qMathAddFloat(1, 2) == 3"),
    ("qMathSubFloat(1, 2) == 1", "", "qMathSubFloat(1, 2) == -1"),
    ("qMathMulFloat(3, 2) == 5", "", "qMathMulFloat(3, 2) == 6"),
    ("qMathPercentage(50%, 8) == 8", "", "qMathPercentage(50%, 8) == 4"),
    ("qMathAddInt(2147483647, 1) > 0", "", "qMathAddInt(1, 2) == 3"),
    ("qMathSubInt(1, 2) == 1", "", "qMathSubInt(1, 2) == -1"),
    ("qMathAddPercent(0.75, 0.5) > 1", "", "qMathAddPercent(0.25, 0.5) == 0.75"),
    ("qMathSubPercent(0.25, 0.5) < 0", "", "qMathSubPercent(0.75, 0.5) == 0.25"),
    ("qMathIntToFloat(2) == 0", "", "qMathIntToFloat(2) == 2"),

    (r#"qObjIsPlayer("Shot")"#, "", "qObjIsPlayer($P)"),
    (r#"qObjIsPlayerWeapon($P) or qObjIsPlayerWeapon("Missile")"#, "", r#"qObjIsPlayerWeapon("Shot")"#),
    (r#"qObjIsPlayerOrPlayerWeapon("Missile")"#, "", r#"qObjIsPlayerOrPlayerWeapon("Shot") and qObjIsPlayerOrPlayerWeapon($P)"#),
    (r#"qObjIsEnergyWeapon("Missile")"#, "", r#"qObjIsEnergyWeapon("Shot")"#),
    (r#"qObjDamage("Bot") > 0"#, "", r#"qObjDamage("Shot") > 0"#),
    (r#"qObjParent("Shot") == "Bot""#, "", r#"qObjParent("Missile") == "Bot""#),
    (r#"qObjExists("Bot") == false"#, r#"aObjDelete("Bot")"#, ""),
    (r#"qObjType("Gem") == robot"#, "", r#"qObjType("Bot") == robot and qObjType("Nobody") == none"#),
    (r#"qObjType("Bot") == 21"#, r#"aObjGhostSet(ghost, "Bot")"#, ""),
    (r#"qObjType("Gem") == 21"#, r#"aAddObjectToInventory("Gem", $P, false)"#, ""),
    (r#"qObjIsType("Gem", robot)"#, "", r#"qObjIsType("Gem", powerup)"#),
    (r#"qObjCountTypeID(robot, "drone") == 1"#, r#"aObjDelete("Bot")"#, ""),
    (r#"qObjShields("Bot") == -1"#, r#"aObjDelete("Bot")"#, ""),
    ("qObjShieldsOriginal($P) > 0", r#"aObjApplyDamage("Bot", 1)"#, r#"qObjShieldsOriginal("Bot") == qMathAddFloat(qObjShields("Bot"), 1)"#),
    ("qObjEnergy($P) == 7", "aObjSetEnergy($P, 7)", ""),
    (r#"qHasObjectInInventory($P, "Gem")"#, r#"aAddObjectToInventory("Gem", $P, false)"#, ""),
    (r#"qObjAnimFrame("Bot") == 6"#, r#"aObjPlayAnim("Bot", 2, 6, 0.7, false)"#, ""),
    (r#"qGetAtachedChild("Bot", 0) == "Crate""#, r#"aAttachExistingObject("Crate", 0, "Bot", 0)"#, ""),
    (r#"qObjGetLightingDist("Bot") == 40"#, r#"aObjSetLightingDist("Bot", 40)"#, ""),
    (r#"qNegativeLight("Bot")"#, r#"aEnableNegativeLighting(enable, "Bot")"#, ""),
    (r#"qVirusInfected("Bot")"#, r#"aEnableVirusInfection(enable, "Bot")"#, ""),
    (r#"qObjectCloakTime("Bot") > 3"#, r#"aCloakObject("Bot", 5)"#, ""),
    (r#"qAIGetTarget("Bot") == "Twin""#, r#"aAISetTarget("Bot", "Twin")"#, ""),
    (r#"qAIIsObjectAware("Twin")"#, r#"aAIFlags(set, 0x20000040, "Twin") aAIGoalGotoRoom("Twin", "Hall", high, 0x100, 7)"#, ""),
    (r#"qAICloseToTarget("Bot")"#, r#"aAISetTarget("Bot", "Crate") aAttachExistingObject("Crate", 0, "Bot", 0)"#, ""),
    (r#"qAIQueryMaxSpeed("Bot") == 3"#, r#"aAISetMaxSpeed("Bot", 3)"#, ""),

    (r#"qObjRoom("Bot") == "Annex""#, "", r#"qObjRoom("Twin") == "Annex""#),
    (r#"qObjOnTerrain("Bot")"#, "", r#"qObjOnTerrain("Nobody")"#),
    (r#"qObjectPosition("Bot", y) == 30"#, "", r#"qObjectPosition("Bot", x) == 30"#),
    (r#"qObjGetDistance("Bot", "Gem") == 60"#, "", r#"qObjGetDistance("Bot", "Crate") == 60"#),
    (r#"qPlayerClosest("Bot", 3) == "Bot""#, "", r#"qPlayerClosest("Twin", 3) != none and qUserVarValue(3) > 140"#),
    (r#"qObjCanSeeObj("Twin", 90, "Bot")"#, "", r#"qObjCanSeeObj("Crate", 90, "Bot")"#),
    (r#"qObjCanSeePlayer(80, "Bot", 99) or qObjCanSeePlayer(99, "Bot", 9)"#, "", r#"qObjCanSeePlayer(100, "Bot", 99)"#),
    (r#"qObjCanSeeObjAdvanced("Crate", 90, "Eye", 0x1)"#, r#"aPortalBreakGlass(0, "Vault")"#, ""),
    (r#"qObjCanSeePlayerAdvanced(90, "Eye", 200, 0x1)"#, r#"aPortalBreakGlass(0, "Vault")"#, ""),
    (r#"qObjCanSeePlayerAdvancedWithStore(4, 90, "Eye", 200, 0x1) and qObjIsPlayer(qObjSavedHandle(4))"#, r#"aPortalBreakGlass(0, "Vault")"#, ""),

    (r#"qRoomHasPlayer("Annex")"#, "", r#"qRoomHasPlayer("Hall")"#),
    (r#"qRoomFogOn("Hall")"#, r#"aRoomToggleFog("Hall")"#, ""),
    (r#"qRoomGetDamage("Vault") == 4"#, r#"aRoomSetDamage("Vault", 4, 0)"#, ""),
    (r#"qPortalIsOn(0, "Vault") == false"#, r#"aPortalBreakGlass(0, "Vault")"#, ""),
    (r#"qDoorLocked("Hatch")"#, r#"aDoorLockUnlock(lock, "Hatch")"#, ""),
    (r#"qDoorGetPos("Hatch") > 0"#, r#"aDoorActivate("Hatch")"#, ""),
    (r#"qDoorOpenable("Hatch", $P) == false"#, r#"aDoorLockUnlock(lock, "Hatch")"#, ""),
    (r#"qTriggerGetState("Wire") == false"#, r#"aTriggerSetState(disable, "Wire")"#, ""),
    (r#"qGoalCompleted("Enter")"#, r#"aGoalCompleted("Enter", 1)"#, ""),
    (r#"qGoalFailed("Enter")"#, r#"aGoalFailed("Enter", 1)"#, ""),
    (r#"qGoalEnabled("Enter") == false"#, r#"aGoalEnableDisable(disable, "Enter")"#, ""),
    (r#"qIsShipEnabled("Phoenix")"#, r#"aEnableShip("phoenix")"#, ""),
    ("qGoalPrimariesComplete()", r#"aGoalCompleted("Enter", 1) aGoalCompleted("Leave", 1)"#, ""),
];

/// These cannot change during a level.
const SETTINGS: [&str; 2] = ["qGetDifficulty", "qFrametime"];

pub(crate) fn tested() -> Vec<&'static str> {
    CASES.iter().map(|case| case.0.split_once('(').unwrap().0).chain(SETTINGS).collect()
}

/// Whether the first condition held, and whether the second did.
fn answers(&(first, change, second): &(&str, &str, &str)) -> (bool, bool) {
    let second = if second.is_empty() { first } else { second };
    let start =
        format!(r#"if {first} then aShowHUDMessage("First") end {change} aSetLevelTimer(1, 0)"#);
    let later = format!(
        r#"script 1 "Later" when level timer if {second} then aShowHUDMessage("Second") end"#
    );
    let mut world = world();
    let shooters = [world.player().ship(), world.find_object("Bot").unwrap()];
    for (shooter, (name, weapon)) in
        shooters.into_iter().zip([("Shot", "Laser"), ("Missile", "Concussion")])
    {
        let shot = world.fire(shooter, weapon, None).unwrap();
        let shot = world.object_mut(shot).unwrap();
        (shot.name, shot.velocity) = (name.into(), Vec3::ZERO);
    }
    let mut run =
        Run::with(world, Setup::with_level_module(interpreter(&(at_start(&start) + &later))));
    run.wait(1.1);
    (run.said("First"), run.said("Second"))
}

#[test]
fn each_working_query_answers_by_the_state_of_the_world() {
    let outcomes = CASES.iter().map(|case| (case.0, answers(case)));
    let wrong: Vec<_> = outcomes.filter(|(_, answers)| *answers != (false, true)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_difficulty_is_the_one_that_the_level_was_started_with() {
    for difficulty in 0..5 {
        let mut settings = Settings::default();
        settings.difficulty = difficulty;
        let world = World::new(LEVEL.clone(), Default::default(), &settings).unwrap();
        let script = interpreter(&at_start(r#"aShowHUDMessageI("%d", qGetDifficulty())"#));
        let run = Run::with(world, Setup::with_level_module(script));
        assert_eq!(run.messages(), [difficulty.to_string()]);
    }
}

#[test]
fn the_frame_times_add_up_to_the_time_that_has_passed() {
    let mut run =
        Run::new(r#"script 0 "Sum" when level frame do aUserVarAdd(qFrametime(), 0) end"#);
    for _ in 0..2 {
        run.wait(0.75);
        let sum = run.host.context(&mut run.world).call("qUserVarValue", &[0.into()]).unwrap();
        assert!((sum.float() - run.world.time()).abs() < 1e-4, "{sum:?}");
    }
}
