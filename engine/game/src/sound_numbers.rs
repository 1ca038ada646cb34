//! A demo stores a sound as a bare number. Only these mean the same under every game table.

use adit_bytes::text::same;

const FIXED: [&str; 49] = [
    "Default",
    "Refuel",
    "DefaultRobotExplode1",
    "DefaultRobotExplode2",
    "DefaultBuildingExplode",
    "BreakingGlass",
    "Tear01",
    "Tear02",
    "Afterburner",
    "Drop unknown ",
    "Missle lock",
    "Powerup pickup",
    "You don't have it BEEP",
    "Change primary weapon",
    "Change secondary weapon",
    "HitWall",
    "AftrBrnrTail",
    "Forcefield bounce",
    "Headlight1",
    "Cheater!",
    "Energy Converter",
    "CockpitSequenceTest1",
    "Metallic Door Hit",
    "Wall Fade ???",
    "Raindrop",
    "Lightning",
    "HitEnergy",
    "HitMatter",
    "HitConcussion",
    "HitFire",
    "Menu Slider Click",
    "Hostage pickup",
    "Briefstartup1",
    "BriefStatic",
    "Briefmonitoroff1",
    "Briefingrunning",
    "Briefbulb1",
    "Briefingtype",
    "ShpIdle",
    "ShpForwardThrust",
    "ShpForwardThrRelease",
    "GoalComplete",
    "DebrisExplosion",
    "GameMessageNotify",
    "Change countermeasure weapon",
    "Change inventory item",
    "VolatileHiss",
    "WeaponHitLava",
    "WeaponHitWater",
];

pub(crate) fn name(number: i32) -> Option<&'static str> {
    FIXED.get(usize::try_from(number).ok()?).copied()
}

pub(crate) fn number(name: &str) -> Option<i16> {
    (0..).zip(FIXED).find(|(_, fixed)| same(fixed, name)).map(|(number, _)| number)
}
