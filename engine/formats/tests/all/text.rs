use adit_formats::messages::{Language, Messages, StringTable};
use adit_formats::mission::Mission;

const CLEAN: &str = "NAME Café Run\nNUMLEVELS 4\nSINGLE no\nKEYWORDS GOALS2,Race\n\n\
    LEVEL 1\nMINE a.d3l\nSECRET 3\nLEVEL 2\nMINE b.d3l\nENDMISSION\n\
    LEVEL 3\nMINE c.d3l\nBRANCH 2\nLEVEL 4\nMINE d.d3l\n";

fn clean() -> Mission {
    Mission::parse(CLEAN.as_bytes()).unwrap().value
}

#[test]
fn the_next_level_follows_the_games_rule() {
    let next = |number, secret| clean().next_level(number, secret).map(|level| level.number);
    let found = [next(1, false), next(1, true), next(2, false), next(3, false), next(4, false)];
    assert_eq!(found, [Some(2), Some(3), None, Some(2), None]);
}

#[test]
fn forms_that_the_game_accepts_draw_no_warning() {
    let saved =
        [CLEAN.replace('\n', "\r\n"), CLEAN.replace('\n', "\r"), CLEAN.replace("MINE ", "mine\t")];
    for bytes in saved.map(String::into_bytes).into_iter().chain([clean().to_bytes().unwrap()]) {
        let parsed = Mission::parse(&bytes).unwrap();
        assert_eq!((parsed.value, parsed.warnings), (clean(), vec![]));
    }
}

#[test]
fn forms_that_the_game_chokes_on_read_the_same_and_are_reported() {
    for (text, fault) in [
        (format!("\u{FEFF}{CLEAN}"), "byte-order mark"),
        (CLEAN.replace("MINE b", "  MINE b"), "line 10: the game loses the value of MINE"),
        (CLEAN.replace("\n\n", "\n \t\n"), "only spaces"),
        (format!("; notes\n{CLEAN}"), "unknown keyword"),
        (CLEAN.replace("2,Race", "2, Race"), "spaces around commas"),
        (CLEAN.replace("NUMLEVELS 4\n", ""), "no NUMLEVELS"),
        (CLEAN.replace("NUMLEVELS 4", "NUMLEVELS 5"), "4 have a MINE"),
        (CLEAN.replace("SINGLE", "AUTHOR\nSINGLE"), "AUTHOR has no value"),
    ] {
        let parsed = Mission::parse(text.as_bytes()).unwrap();
        assert_eq!((&parsed.value, parsed.warnings.len()), (&clean(), 1), "{fault}");
        assert!(parsed.warnings[0].to_string().contains(fault), "{}", parsed.warnings[0]);
    }
}

#[test]
fn real_mission_files_read_without_warnings() {
    let Some(bytes) = adit_testkit::real_file("data/levels/polaris.msn") else { return };
    let parsed = Mission::parse(&bytes).unwrap();
    assert_eq!((parsed.value.single_player, &parsed.warnings), (false, &vec![]));
    assert_eq!(parsed.value.next_level(1, false).unwrap().file, "Polaris.d3l");
    let messages = Messages::parse(&adit_testkit::real_file("data/levels/Polaris.msg").unwrap());
    assert_eq!(messages.unwrap().value.iter().map(|(name, _)| name).collect::<Vec<_>>(), ["Polar"]);
}

#[test]
fn strings_are_numbered_for_each_language() {
    let file = b"ignored\n!=!One\\T\\\"\\321\n\nmore\n!G!Eins\n!/!note\nignored\n!=!Two";
    let table = StringTable::parse(file).unwrap().value;
    assert_eq!(table.strings(Language::French), ["One\t\"A\nmore", "Two"]);
    assert_eq!(table.strings(Language::German), ["Eins"]);
}

#[test]
fn the_first_message_of_a_name_wins_and_exact_case_comes_first() {
    let parsed = Messages::parse(b"// a=b\r\n  Hi=x=caf\xE9\r\nhi=lower\r\nHi=again\r\n").unwrap();
    let found = ["Hi", "hi", "HI", "// a"].map(|name| parsed.value.get(name));
    assert_eq!(found, [Some("x=café"), Some("lower"), Some("x=café"), None]);
    assert_eq!(parsed.warnings.len(), 1);
    assert_eq!(Messages::parse(&parsed.value.to_bytes().unwrap()).unwrap().value, parsed.value);
}

#[test]
fn damage_never_panics() {
    crate::survives_damage(format!("{CLEAN}!=!a\\9\\\nb=c").as_bytes(), |bytes| {
        let others = Messages::parse(bytes).is_ok() & StringTable::parse(bytes).is_ok();
        Mission::parse(bytes).map(|parsed| parsed.value.to_bytes()).is_ok() && others
    });
}
