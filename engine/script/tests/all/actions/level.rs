//! Variables, timers, messages, sounds, goals, matcens and the pilot.

use adit_world::{Happening, Message, Outcome};

use super::{Case, case};
use crate::lab::{Run, forward};

const SHOW_VARIABLE: &str = r#"aShowHUDMessageF("%.1f", qUserVarValue(2))"#;
const ON_TIMER: &str = r#"script 1 "T" when level timer if event.timer == 4 then aEndLevel() end"#;
const ENTER_ANNEX: &str =
    r#"aStoreObjectInPositionClipboard("Pad") aMoveObjectToPositionClipboard($P)"#;
const KILL_PILOT: &str = "aObjApplyDamage($P, 500)";

fn has_ended(run: &Run) -> bool {
    run.world.outcome() == Some(Outcome::Won)
}

fn is_red(run: &Run) -> bool {
    run.happenings.contains(&Happening::Message(Message::colored("Hi", [255, 0, 9])))
}

fn beeps(run: &Run, volume: f32, on: Option<&str>) -> bool {
    let wanted = ("Beep", volume, on.map(|name| run.handle(name)));
    run.saw(|h| matches!(h, Happening::SoundStarted(s) if (&*s.name, s.volume, s.object) == wanted))
}

fn speaks(run: &Run) -> bool {
    run.happenings.contains(&Happening::Speech { file: "hi.osf".into(), volume: 0.5 })
}

fn products(run: &Run) -> usize {
    run.happenings.iter().filter(|h| matches!(h, Happening::ObjectCreated(_))).count()
}

fn carries(run: &Run, label: &str) -> bool {
    run.world.player().inventory().items().iter().any(|item| item.label == label)
}

fn has_stayed(run: &Run) -> bool {
    run.world.ship().position().z < -29.0
}

#[rustfmt::skip]
pub(super) fn cases() -> Vec<Case> {
    vec![
        case("aUserVarSet(2, 7.5)", |r| r.said("7.5")).then(SHOW_VARIABLE),
        case("aUserVarInc(2)", |r| r.said("1.0")).then(SHOW_VARIABLE),
        case("aUserVarDec(2)", |r| r.said("-1.0")).then(SHOW_VARIABLE),
        case("aUserVarAdd(3, 2)", |r| r.said("3.0")).then(SHOW_VARIABLE),
        case("aUserVarSub(3, 2)", |r| r.said("-3.0")).then(SHOW_VARIABLE),
        case("aUserFlagSet(31, true)", has_ended).then("if qUserFlag(31) then aEndLevel() end"),
        case(r#"aObjSaveHandle("Bot", 19)"#, |r| r.object("Bot").is_none())
            .then("aObjDelete(qObjSavedHandle(19))"),
        case("aMissionSetFlag(3, true)", has_ended).then("if aMissionGetFlag(3) then aEndLevel() end"),
        case(r#"aEnableShip("Phoenix")"#, |r| r.world.allowed_ships() == ["Pyro-GL", "Phoenix"]),
        case(r#"aDisableShip("pyro-gl")"#, |r| r.world.allowed_ships().is_empty()),
        case("aMissionSetSecretFlag(true)", |r| r.host.mission().take_secret_level()),

        case("aSetLevelTimer(0.4, 4)", has_ended).beside(ON_TIMER),
        case(r#"aSetObjectTimer("Bot", 0.4, 4)"#, |r| r.object("Bot").is_none())
            .beside(r#"script 1 "T" when object "Bot" timer do aObjDelete(ME) end"#),
        case("aCancelTimer(4)", |r| !has_ended(r)).following("aSetLevelTimer(0.4, 4)").beside(ON_TIMER),
        case("aTimerShow(4)", |r| r.world.countdown().is_some()).following("aSetLevelTimer(9, 4)"),
        case("aCancelTimer(4)", |r| r.world.countdown().is_none()).following("aSetLevelTimer(9, 4) aTimerShow(4)"),
        case("aEndLevel()", has_ended),
        case("aFailLevel()", |r| r.world.outcome() == Some(Outcome::Lost)),

        case(r#"aShowHUDMessage("guidebot:\"Hi\"")"#, |r| r.said("Guide-bot: Hi")),
        case(r#"aShowHUDMessageI("%d left", 3)"#, |r| r.said("3 left")),
        case(r#"aShowHUDMessageF("%.0f left", 2.9)"#, |r| r.said("3 left")),
        case(r#"aShowHUDMessageObj("Hi", $P)"#, |r| r.said("Hi")).then(r#"aShowHUDMessageObj("Hi", "Bot")"#),
        case(r#"aShowHUDMessageObjF("%.1f", $P, 2)"#, |r| r.said("2.0")),
        case(r#"aShowColoredHUDMessage(255, 0, 9, "Hi")"#, is_red),
        case(r#"aShowColoredHUDMessageObj(255, 0, 9, "Hi", $P)"#, is_red),
        case(r#"aAddGameMessage("Long", "Short")"#, |r| r.said("Short") && r.world.message_log()[0].1 == "Long"),
        case("aMusicSetRegion(2, $P)", |r| r.world.music_region() == 2),
        case("aMusicSetRegionAll(3)", |r| r.world.music_region() == 3),
        case(r#"aSoundPlaySteaming("hi.osf", 0.5)"#, speaks),
        case(r#"aSoundPlaySteamingText("hi.osf", 0.5)"#, speaks),
        case(r#"aSoundPlaySteamingObj("hi.osf", $P, 0.5)"#, speaks),

        case(r#"aSoundPlay2D("Beep", 0.5)"#, |r| beeps(r, 0.5, None)),
        case(r#"aSoundPlay2DObj("Beep", $P, 0.5)"#, |r| beeps(r, 0.5, None)),
        case(r#"aSoundPlayObject("Beep", "Bot", 0.5)"#, |r| beeps(r, 1.0, Some("Bot"))),
        case(r#"aSoundStopObj("Bot")"#, |r| r.happenings.contains(&Happening::ObjectSoundsStopped(r.handle("Bot")))),
        case(r#"aSoundVolumeObj("Bot", 0.5)"#, |r| r.happenings.contains(&Happening::ObjectSoundVolume(r.handle("Bot"), 0.5))),

        case(r#"aGoalCompleted("Enter", completed)"#, |r| r.said("Completed: Enter")),
        case(r#"aGoalFailed("Enter", failed)"#, |r| r.world.active_goals(false) == [1]),
        case(r#"aGoalEnableDisable(disable, "Enter")"#, |r| !r.said("Completed: Enter")).then(ENTER_ANNEX),
        case(r#"aGoalItemCompleted("Enter", 1, completed)"#, |r| !r.said("Completed: Enter")).then(ENTER_ANNEX),
        case(r#"aGoalSetGBKnowledge(cannot, "Enter")"#,
            |r| r.world.goals()[0].flags.contains(adit_level::GoalFlags::PLACE_UNKNOWN)),
        case(r#"aGoalSetPriority("Enter", 5)"#, |r| r.world.active_goals(false) == [1]),
        case(r#"aGoalSetCompletionMessage("Enter", "In")"#, |r| r.said("In")).then(ENTER_ANNEX),

        case(r#"aMatcenSetState(activate, "Forge")"#, |r| products(r) == 1),
        case(r#"aMatcenSetEnableState(disable, "Forge")"#, |r| products(r) == 0)
            .following(r#"aMatcenSetState(activate, "Forge")"#),
        case(r#"aMatcenSetValues("Forge", 5, 2, 3)"#, |r| products(r) == 3)
            .following(r#"aMatcenSetState(activate, "Forge")"#).lasting(1.0),

        case(r#"aObjectPlayerGiveKey($P, "Gem", 2, "Red key", yes)"#,
            |r| r.world.player().keys == 2 && r.said("Red key") && r.drawn("Gem").is_none()),
        case("aObjectPlayerGiveInvisibleKey($P, 3)", |r| r.world.player().keys == 4),
        case(r#"aAddObjectToInventory("Gem", $P, false)"#, |r| carries(r, "Jewel") && r.drawn("Gem").is_none()),
        case(r#"aAddObjectToInventoryNamed("Gem", $P, "Ruby", false)"#, |r| carries(r, "Ruby")),
        case(r#"aRemoveObjectFromInventory("Gem", $P)"#, |r| !carries(r, "Jewel"))
            .following(r#"aAddObjectToInventory("Gem", $P, false)"#),
        case("aTogglePlayerObjAllControls(disable, $P)", has_stayed).flying(forward()),
        case("aTogglePlayerObjControl(disable, 0x1, $P)", has_stayed).flying(forward()),
        case("aObjSetEnergy($P, 150)", |r| r.world.player().energy == 150.0),
        case("aStripWeaponsEnergy($P)", |r| r.world.player().missiles() == 0),
        case("aStripWeaponsEnergyFromAll()", |r| r.world.player().energy == 0.0),
        case("aSetWaypoint(1)", |r| r.world.ship().position().z > 100.0).then(KILL_PILOT)
            .flying({ let mut pressed = adit_world::Controls::default(); pressed.primary = true; pressed }).lasting(8.0),
    ]
}
